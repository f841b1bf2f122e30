#include "video/writer.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libswscale/swscale.h>

#include "core/plain_locale.h"
#include "video/source.h"

enum {
    TICKS_PER_S = 90000,
    JPEG_QUANTISER = 4, /* 2 is the finest and 31 the coarsest */
};

typedef struct {
    AVCodecContext *codec;
    struct SwsContext *converter;
    AVFrame *frame;
    AVPacket *packet;
} Encoder;

struct ThrongWriter {
    char *label;
    Encoder encoder;
    AVFormatContext *format;
    int64_t frame_ticks, next_tick;
};

/* Encoders run on one thread, since their output depends on how many they have. */
static int encoder_open(Encoder *encoder, enum AVCodecID id, int width, int height, double fps) {
    throng_ffmpeg_hush();
    const AVCodec *kind = avcodec_find_encoder(id);
    if (!kind)
        return AVERROR_ENCODER_NOT_FOUND;
    bool is_jpeg = id == AV_CODEC_ID_MJPEG;
    AVCodecContext *codec = encoder->codec = avcodec_alloc_context3(kind);
    AVFrame *frame = encoder->frame = av_frame_alloc();
    encoder->packet = av_packet_alloc();
    frame->width = codec->width = width;
    frame->height = codec->height = height;
    frame->format = codec->pix_fmt = AV_PIX_FMT_YUV420P;
    frame->quality = codec->global_quality = is_jpeg ? JPEG_QUANTISER * FF_QP2LAMBDA : 0;
    codec->color_range = is_jpeg ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    codec->colorspace = AVCOL_SPC_SMPTE170M;
    codec->time_base = (AVRational){1, TICKS_PER_S};
    codec->framerate = av_d2q(fps, TICKS_PER_S);
    codec->thread_count = 1;
    codec->flags |= AV_CODEC_FLAG_BITEXACT | (is_jpeg ? AV_CODEC_FLAG_QSCALE : AV_CODEC_FLAG_GLOBAL_HEADER);
    encoder->converter =
        sws_getContext(width, height, AV_PIX_FMT_RGB32, width, height,
                       is_jpeg ? AV_PIX_FMT_YUVJ420P : AV_PIX_FMT_YUV420P, SWS_BILINEAR, NULL, NULL, NULL);
    AVDictionary *options = NULL;
    av_dict_set(&options, "preset", "veryfast", 0);
    /* Reordered frames would shift the first one's time, and looking ahead holds many frames in memory. */
    av_dict_set(&options, "x264-params", "bframes=0:rc-lookahead=4", 0);
    /* x264 prints its settings into the file. */
    locale_t own = throng_locale_plain();
    int status = encoder->converter ? avcodec_open2(codec, kind, &options) : AVERROR(EINVAL);
    throng_locale_restore(own);
    av_dict_free(&options);
    return status < 0 ? status : av_frame_get_buffer(frame, 0);
}

static int encoder_send(Encoder *encoder, ThrongRaster raster, int64_t tick) {
    int status = av_frame_make_writable(encoder->frame);
    if (status < 0)
        return status;
    const uint8_t *planes[4] = {raster.pixels};
    int strides[4] = {raster.stride};
    sws_scale(encoder->converter, planes, strides, 0, raster.height, encoder->frame->data, encoder->frame->linesize);
    encoder->frame->pts = tick;
    return avcodec_send_frame(encoder->codec, encoder->frame);
}

static void encoder_clear(Encoder *encoder) {
    avcodec_free_context(&encoder->codec);
    sws_freeContext(encoder->converter);
    av_frame_free(&encoder->frame);
    av_packet_free(&encoder->packet);
}

static bool succeeded(const ThrongWriter *writer, int status, ThrongError *error) {
    return status >= 0 || throng_fail(error, "%s: cannot write the video: %s", writer->label, av_err2str(status));
}

static int start_file(ThrongWriter *writer, const char *path) {
    g_autofree char *address = g_strconcat("file:", path, NULL);
    int status = avformat_alloc_output_context2(&writer->format, NULL, "mp4", address);
    if (status < 0)
        return status;
    AVStream *stream = avformat_new_stream(writer->format, NULL);
    stream->time_base = writer->encoder.codec->time_base;
    avcodec_parameters_from_context(stream->codecpar, writer->encoder.codec);
    writer->format->flags |= AVFMT_FLAG_BITEXACT;
    status = avio_open(&writer->format->pb, address, AVIO_FLAG_WRITE);
    return status < 0 ? status : avformat_write_header(writer->format, NULL);
}

ThrongWriter *throng_writer_open(const char *path, const char *label, int width, int height, double fps,
                                 ThrongError *error) {
    g_autoptr(ThrongWriter) writer = g_new0(ThrongWriter, 1);
    writer->label = g_strdup(label);
    writer->frame_ticks = llround(TICKS_PER_S / fps);
    bool opened = succeeded(writer, encoder_open(&writer->encoder, AV_CODEC_ID_H264, width, height, fps), error) &&
                  succeeded(writer, start_file(writer, path), error);
    return opened ? g_steal_pointer(&writer) : NULL;
}

/* Moves every packet that the encoder has ready into the file. */
static int drain(ThrongWriter *writer) {
    AVPacket *packet = writer->encoder.packet;
    int status = 0;
    while (status >= 0 && (status = avcodec_receive_packet(writer->encoder.codec, packet)) >= 0) {
        packet->duration = writer->frame_ticks;
        av_packet_rescale_ts(packet, writer->encoder.codec->time_base, writer->format->streams[0]->time_base);
        status = av_interleaved_write_frame(writer->format, packet);
    }
    return status == AVERROR(EAGAIN) || status == AVERROR_EOF ? 0 : status;
}

bool throng_writer_push(ThrongWriter *writer, ThrongRaster raster, double time_s, ThrongError *error) {
    int64_t tick = MAX(llround(time_s * TICKS_PER_S), writer->next_tick);
    writer->next_tick = tick + 1;
    return succeeded(writer, encoder_send(&writer->encoder, raster, tick), error) &&
           succeeded(writer, drain(writer), error);
}

bool throng_writer_finish(ThrongWriter *writer, ThrongError *error) {
    return succeeded(writer, avcodec_send_frame(writer->encoder.codec, NULL), error) &&
           succeeded(writer, drain(writer), error) && succeeded(writer, av_write_trailer(writer->format), error) &&
           succeeded(writer, avio_closep(&writer->format->pb), error);
}

void throng_writer_free(ThrongWriter *writer) {
    if (!writer)
        return;
    if (writer->format)
        avio_closep(&writer->format->pb);
    avformat_free_context(writer->format);
    encoder_clear(&writer->encoder);
    g_free(writer->label);
    g_free(writer);
}

GBytes *throng_jpeg_encode(ThrongRaster raster, ThrongError *error) {
    Encoder encoder = {0};
    int status = encoder_open(&encoder, AV_CODEC_ID_MJPEG, raster.width, raster.height, 1);
    if (status >= 0)
        status = encoder_send(&encoder, raster, 0);
    if (status >= 0)
        status = avcodec_receive_packet(encoder.codec, encoder.packet);
    GBytes *jpeg = status >= 0 && encoder.packet ? g_bytes_new(encoder.packet->data, encoder.packet->size) : NULL;
    if (!jpeg)
        throng_fail(error, "cannot encode a %dx%d picture as JPEG: %s", raster.width, raster.height,
                    av_err2str(status));
    encoder_clear(&encoder);
    return jpeg;
}
