#include "throng/pixels.h"

#include <libavutil/frame.h>
#include <libavutil/imgutils.h>
#include <libswscale/swscale.h>

#include "core/error.h"

/* FFmpeg reads and writes whole vectors past the end of a row, so both pictures have rows of its own making. */
struct ThrongConverter {
    struct SwsContext *scaler;
    AVFrame *from, *to;
};

static AVFrame *new_frame(int width, int height, enum AVPixelFormat format) {
    AVFrame *frame = av_frame_alloc();
    frame->width = width;
    frame->height = height;
    frame->format = format;
    if (av_frame_get_buffer(frame, 0) < 0)
        av_frame_free(&frame);
    return frame;
}

ThrongConverter *throng_converter_new(int width, int height, ThrongPixelOrder order, ThrongError *error) {
    enum AVPixelFormat format = order == THRONG_PIXELS_GREY  ? AV_PIX_FMT_GRAY8
                                : order == THRONG_PIXELS_BGR ? AV_PIX_FMT_BGR24
                                                             : AV_PIX_FMT_RGB24;
    ThrongConverter *converter = g_new0(ThrongConverter, 1);
    if (width > 0 && height > 0 && (converter->from = new_frame(width, height, format)) &&
        (converter->to = new_frame(width, height, AV_PIX_FMT_YUV420P)))
        converter->scaler = sws_getContext(width, height, format, width, height, AV_PIX_FMT_YUV420P,
                                           SWS_BILINEAR | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INP, NULL, NULL, NULL);
    if (converter->scaler)
        return converter;
    throng_converter_free(converter);
    throng_misuse(error, "a frame cannot be %d by %d pixels; give the pictures' width and height", width, height);
    return NULL;
}

ThrongFrame throng_converter_frame(ThrongConverter *converter, const uint8_t *pixels, int stride, int number,
                                   double time_s) {
    const AVFrame *from = converter->from, *to = converter->to;
    av_image_copy_plane(from->data[0], from->linesize[0], pixels, stride,
                        av_image_get_linesize(from->format, from->width, 0), from->height);
    sws_scale(converter->scaler, (const uint8_t *const *)from->data, from->linesize, 0, from->height, to->data,
              to->linesize);
    return (ThrongFrame){
        {to->data[0], to->data[1], to->data[2]}, {to->linesize[0], to->linesize[1], to->linesize[2]}, number, time_s};
}

void throng_converter_free(ThrongConverter *converter) {
    if (!converter)
        return;
    sws_freeContext(converter->scaler);
    av_frame_free(&converter->from);
    av_frame_free(&converter->to);
    g_free(converter);
}
