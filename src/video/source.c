#include "video/source.h"

#include "core/limits.h"

/* Decoders round the sides up a little. */
static const int64_t MOST_PIXELS = (int64_t)(THRONG_MOST_SIDE_PX + 128) * (THRONG_MOST_SIDE_PX + 128);

enum {
    MOST_FAILED_READS = 100, /* in a row */
    /* A decoder's thread mostly waits for the frames that its own depends on. */
    THREADS_A_CORE = 3,
    MOST_THREADS = 8,
    /* Thinning starts once the first frame is out. How many packets have gone in by then depends on the threads. */
    UNTHINNED_PACKETS = 24,
};

/* Cover art is not always marked as such, so a stream of single pictures comes after any other. */
static int64_t promise(const AVStream *stream) {
    const AVCodecDescriptor *codec = avcodec_descriptor_get(stream->codecpar->codec_id);
    bool is_still = stream->nb_frames == 1 || (codec && codec->mime_types &&
                                               g_str_has_prefix(*codec->mime_types, "image/") && !stream->nb_frames);
    return (int64_t)!is_still << 32 | stream->codecpar->width;
}

static AVStream *find_footage(const AVFormatContext *format) {
    AVStream *best = NULL;
    for (unsigned i = 0; i < format->nb_streams; i++) {
        AVStream *stream = format->streams[i];
        const AVCodecParameters *codec = stream->codecpar;
        /* FFmpeg would render any text file as a film of a terminal. */
        bool is_text = codec->codec_id == AV_CODEC_ID_ANSI || codec->codec_id == AV_CODEC_ID_BINTEXT;
        bool is_footage =
            codec->codec_type == AVMEDIA_TYPE_VIDEO && !is_text && !(stream->disposition & AV_DISPOSITION_ATTACHED_PIC);
        if (is_footage && (!best || promise(stream) > promise(best)))
            best = stream;
    }
    return best;
}

bool throng_decoder_admits(ThrongDecoder *source, int width, int height) {
    if (MAX(width, height) > THRONG_MOST_SIDE_PX)
        source->oversize = (long long)width << 32 | height;
    return MAX(width, height) <= THRONG_MOST_SIDE_PX;
}

bool throng_decoder_check(const ThrongDecoder *source, ThrongError *error) {
    long long size = source->oversize;
    return !size || throng_fail(error, "%s: %lldx%lld is over the limit of %dx%d pixels; scale the video down",
                                source->label, size >> 32, size & INT32_MAX, THRONG_MOST_SIDE_PX, THRONG_MOST_SIDE_PX);
}

/* FFmpeg's own limit would not tell an oversize picture from a damaged one. */
static int allocate_picture(AVCodecContext *decoder, AVFrame *frame, int flags) {
    return throng_decoder_admits(decoder->opaque, decoder->width, decoder->height)
               ? avcodec_default_get_buffer2(decoder, frame, flags)
               : AVERROR(EINVAL);
}

/* With several threads, FFmpeg 5 can lose a frame's mark of damage, and its log is the only sign. */
static void hear_log(void *speaker, int level, G_GNUC_UNUSED const char *format, G_GNUC_UNUSED va_list arguments) {
    const AVCodecContext *decoder = speaker;
    if (level <= AV_LOG_INFO && speaker && *(const AVClass **)speaker == avcodec_get_class() &&
        decoder->get_buffer2 == allocate_picture)
        ((ThrongDecoder *)decoder->opaque)->has_complained = true;
}

static void *take_over_log(void *unused) {
    av_log_set_level(AV_LOG_QUIET);
    av_log_set_callback(hear_log);
    return unused;
}

void throng_ffmpeg_hush(void) {
    static GOnce once = G_ONCE_INIT;
    g_once(&once, take_over_log, NULL);
}

static bool open_decoder(ThrongDecoder *source, int threads, ThrongError *error) {
    const AVCodecParameters *parameters = source->stream->codecpar;
    if (!throng_decoder_admits(source, parameters->width, parameters->height))
        return throng_decoder_check(source, error);
    const AVCodec *codec = avcodec_find_decoder(parameters->codec_id);
    AVCodecContext *decoder = source->decoder = avcodec_alloc_context3(codec);
    avcodec_parameters_to_context(decoder, parameters);
    decoder->opaque = source;
    decoder->get_buffer2 = allocate_picture;
#if LIBAVCODEC_VERSION_MAJOR < 60
    G_GNUC_BEGIN_IGNORE_DEPRECATIONS
    decoder->thread_safe_callbacks = 1;
    G_GNUC_END_IGNORE_DEPRECATIONS
#endif
    if (codec && !(codec->capabilities & AV_CODEC_CAP_DR1))
        decoder->max_pixels = MOST_PIXELS;
    /* Film grain is noise that the decoder would add on purpose. */
    decoder->export_side_data |= AV_CODEC_EXPORT_DATA_FILM_GRAIN;
    /* These notice a picture that ends early. HEVC leaves in it what its buffer held, which depends on the threads. */
    bool tells_damage = parameters->codec_id == AV_CODEC_ID_H264 || parameters->codec_id == AV_CODEC_ID_MPEG4;
    decoder->thread_count = tells_damage && threads > 1 ? MIN(THREADS_A_CORE * threads, MOST_THREADS) : 1;
    if (codec && avcodec_open2(decoder, codec, NULL) >= 0)
        return true;
    avcodec_free_context(&source->decoder);
    return throng_fail(error, "%s: FFmpeg cannot decode its %s video; convert it to H.264", source->label,
                       avcodec_get_name(parameters->codec_id));
}

/* This decodes the first frames of each stream, so it too needs the limit. */
static bool learn_streams(AVFormatContext *format) {
    unsigned count = format->nb_streams;
    g_autofree AVDictionary **options = g_new0(AVDictionary *, count);
    for (unsigned i = 0; i < count; i++)
        av_dict_set_int(&options[i], "max_pixels", MOST_PIXELS, 0);
    int status = avformat_find_stream_info(format, options);
    for (unsigned i = 0; i < count; i++)
        av_dict_free(&options[i]);
    return status >= 0;
}

static bool open_footage(ThrongDecoder *source, int threads, bool is_picture, ThrongError *error) {
    source->stream =
        source->format && (is_picture || learn_streams(source->format)) ? find_footage(source->format) : NULL;
    if (!source->stream)
        return throng_fail(error,
                           "%s: holds no video that FFmpeg can read; give a video file, a folder of frames, "
                           "or a trajectory file with its --format",
                           source->label);
    return open_decoder(source, threads, error);
}

static bool begins_as_mp4(const char *path) {
    char head[8] = {0};
    FILE *file = fopen(path, "rb");
    bool is_mp4 = file && fread(head, sizeof head, 1, file) && !memcmp(head + 4, "ftyp", 4);
    if (file)
        fclose(file);
    return is_mp4;
}

bool throng_decoder_open(ThrongDecoder *source, const char *path, int threads, bool is_picture, ThrongError *error) {
    source->label = g_strdup(path);
    g_autofree char *address = g_strconcat("file:", path, NULL);
    AVDictionary *options = NULL;
    av_dict_set(&options, "protocol_whitelist", "file", 0);
    bool is_file = g_file_test(path, G_FILE_TEST_IS_REGULAR);
    if (is_file)
        av_dict_set(&options, "pattern_type", "none", 0);
    int status = avformat_open_input(&source->format, address, NULL, &options);
    av_dict_free(&options);
    if ((!is_file && status == AVERROR(ENOENT)) || status == AVERROR(EACCES))
        return throng_fail(error, "%s: cannot be opened (%s); check the name and its permissions", path,
                           g_strerror(AVUNERROR(status)));
    if (status < 0 && is_file && begins_as_mp4(path))
        return throng_fail(error,
                           "%s: this MP4 file is cut off before its index, without which no frame can be found; copy "
                           "or export it again, or rebuild the index with a repair tool such as untrunc",
                           path);
    return open_footage(source, threads, is_picture, error);
}

bool throng_decoder_adopt(ThrongDecoder *source, AVFormatContext *format, const char *label, int threads,
                          ThrongError *error) {
    source->label = g_strdup(label);
    source->format = format;
    source->is_live = true;
    return open_footage(source, threads, false, error);
}

AVPacket *throng_decoder_read(ThrongDecoder *source) {
    AVPacket *packet = av_packet_alloc();
    for (int failed = 0; failed < MOST_FAILED_READS; av_packet_unref(packet)) {
        int status = av_read_frame(source->format, packet);
        if (status == AVERROR_EOF || (status < 0 && source->is_live))
            break;
        failed = status < 0 ? failed + 1 : 0;
        source->faults += failed == 1;
        if (failed)
            continue;
        int64_t stamp = MAX(packet->pts, packet->dts);
        double tick_s = av_q2d(source->format->streams[packet->stream_index]->time_base);
        source->reached_s = fmax(source->reached_s, ((double)stamp + (double)packet->duration) * tick_s);
        if (packet->stream_index == source->stream->index) {
            source->packets++;
            return packet;
        }
    }
    av_packet_free(&packet);
    return NULL;
}

static AVPacket *next_packet(ThrongDecoder *source) {
    return source->held.length ? g_queue_pop_head(&source->held) : throng_decoder_read(source);
}

/* In Motion JPEG and its like, no frame depends on another. The last is decoded, so that the length stays. */
static bool can_drop(ThrongDecoder *source) {
    const AVCodecDescriptor *codec = avcodec_descriptor_get(source->decoder->codec_id);
    AVPacket *next = codec && (codec->props & AV_CODEC_PROP_INTRA_ONLY) ? next_packet(source) : NULL;
    if (next)
        g_queue_push_head(&source->held, next);
    return next;
}

static void feed_decoder(ThrongDecoder *source) {
    AVPacket *packet = next_packet(source);
    bool is_unwanted =
        packet && source->packets > UNTHINNED_PACKETS && throng_thinning_passes_over(&source->thinning, packet);
    if (is_unwanted && can_drop(source)) {
        av_packet_free(&packet);
        return;
    }
    bool is_early =
        packet && source->wanted_stamp && packet->pts != AV_NOPTS_VALUE && packet->pts < source->wanted_stamp;
    source->decoder->skip_frame = is_early || is_unwanted ? AVDISCARD_NONREF : AVDISCARD_DEFAULT;
    source->faults += avcodec_send_packet(source->decoder, packet) < 0 && packet;
    av_packet_free(&packet);
}

bool throng_decoder_decode(ThrongDecoder *source, AVFrame *frame) {
    while (source->decoder && !source->oversize) {
        int status = avcodec_receive_frame(source->decoder, frame);
        if (!throng_decoder_admits(source, source->decoder->width, source->decoder->height) || status == AVERROR_EOF)
            break;
        if (status >= 0)
            return true;
        source->faults += status != AVERROR(EAGAIN);
        feed_decoder(source);
    }
    return false;
}

void throng_decoder_drop_held(ThrongDecoder *source) {
    for (AVPacket *packet; (packet = g_queue_pop_head(&source->held));)
        av_packet_free(&packet);
}

void throng_decoder_close(ThrongDecoder *source) {
    throng_decoder_drop_held(source);
    throng_thinning_clear(&source->thinning);
    avcodec_free_context(&source->decoder);
    avformat_close_input(&source->format);
    g_clear_pointer(&source->label, g_free);
    source->stream = NULL;
}
