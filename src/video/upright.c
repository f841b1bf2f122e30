#include "video/upright.h"

#include <glib.h>
#include <libavutil/opt.h>
#include <libswscale/swscale.h>

#include "video/compat.h"

static const double MOST_STRETCH = 4;

/* Scaling to an even size leaves pixels this far from square. */
static const double SQUARE_ENOUGH = 0.02;

/* The container's, or else the picture's own. It takes (x, y) to (m[0] x + m[3] y, m[1] x + m[4] y). */
static const int32_t *display_matrix(const AVStream *stream, const AVFrame *frame) {
    static const int32_t unturned[5] = {1, 0, 0, 0, 1};
    const AVFrameSideData *own = av_frame_get_side_data(frame, AV_FRAME_DATA_DISPLAYMATRIX);
    const uint8_t *matrix = throng_av_display_matrix(stream);
    return matrix ? (const int32_t *)matrix : own ? (const int32_t *)own->data : unturned;
}

void throng_upright_aim(ThrongUpright *upright, AVFormatContext *format, AVStream *stream, AVFrame *frame) {
    const int32_t *matrix = display_matrix(stream, frame);
    bool sideways = upright->is_sideways = llabs(matrix[1]) > llabs(matrix[0]);
    upright->reverses_x = matrix[sideways ? 3 : 0] < 0;
    upright->reverses_y = matrix[sideways ? 1 : 4] < 0;
    /* Pixels are made square by stretching, so that no detail is lost. */
    double shape = av_q2d(av_guess_sample_aspect_ratio(format, stream, frame));
    upright->is_stretched = shape > 0 && fabs(shape - 1) > SQUARE_ENOUGH;
    shape = upright->is_stretched ? CLAMP(shape, 1 / MOST_STRETCH, MOST_STRETCH) : 1;
    int width = (int)lround(frame->width * MAX(shape, 1)), height = (int)lround(frame->height * MAX(1 / shape, 1));
    upright->width = sideways ? height : width;
    upright->height = sideways ? width : height;
}

/* One field, stretched, is free of combing and, unlike a temporal deinterlacer, holds no frame back. */
static int rows_taken(const AVFrame *frame) {
    return throng_av_is_interlaced(frame) ? (frame->height + 1) / 2 : frame->height;
}

static struct SwsContext *new_scaler(const AVFrame *frame, int width, int height) {
    const struct {
        const char *name;
        int value;
    } options[] = {
        {"srcw", frame->width},
        {"srch", rows_taken(frame)},
        {"src_format", frame->format},
        {"src_range", frame->color_range == AVCOL_RANGE_JPEG},
        {"dstw", width},
        {"dsth", height},
        {"dst_format", AV_PIX_FMT_YUV420P},
        {"sws_flags", SWS_BILINEAR},
    };
    struct SwsContext *scaler = sws_alloc_context();
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
        av_opt_set_int(scaler, options[i].name, options[i].value, 0);
    if (sws_init_context(scaler, NULL, NULL) < 0)
        g_clear_pointer(&scaler, sws_freeContext);
    return scaler;
}

typedef void Filling(const ThrongUpright *upright, const AVFrame *from, AVFrame *to);

static void scale(const ThrongUpright *upright, const AVFrame *from, AVFrame *to) {
    int strides[4];
    for (int plane = 0; plane < 4; plane++)
        strides[plane] = from->linesize[plane] * (throng_av_is_interlaced(from) ? 2 : 1);
    sws_scale(upright->scaler, (const uint8_t *const *)from->data, strides, 0, rows_taken(from), to->data,
              to->linesize);
}

static void turn(const ThrongUpright *upright, const AVFrame *from, AVFrame *to) {
    for (int plane = 0; plane < 3; plane++) {
        int width = AV_CEIL_RSHIFT(to->width, plane > 0), height = AV_CEIL_RSHIFT(to->height, plane > 0);
        ptrdiff_t across = upright->is_sideways ? from->linesize[plane] : 1,
                  down = upright->is_sideways ? 1 : from->linesize[plane];
        const uint8_t *first = from->data[plane] + (upright->reverses_x ? (width - 1) * across : 0) +
                               (upright->reverses_y ? (height - 1) * down : 0);
        across *= upright->reverses_x ? -1 : 1;
        down *= upright->reverses_y ? -1 : 1;
        for (ptrdiff_t y = 0; y < height; y++) {
            uint8_t *row = to->data[plane] + y * to->linesize[plane];
            for (int x = 0; x < width; x++)
                row[x] = first[y * down + x * across];
        }
    }
}

static bool refill(const ThrongUpright *upright, AVFrame *frame, int width, int height, Filling *fill) {
    AVFrame *made = av_frame_alloc();
    made->width = width;
    made->height = height;
    made->format = AV_PIX_FMT_YUV420P;
    bool is_made = av_frame_get_buffer(made, 0) >= 0 && av_frame_copy_props(made, frame) >= 0;
    if (is_made) {
        fill(upright, frame, made);
        av_frame_unref(frame);
        av_frame_move_ref(frame, made);
    }
    av_frame_free(&made);
    return is_made;
}

bool throng_upright(ThrongUpright *upright, AVFrame *frame) {
    struct ThrongFrameForm form = {frame->width, frame->height, frame->format, frame->color_range,
                                   throng_av_is_interlaced(frame)};
    int width = upright->is_sideways ? upright->height : upright->width;
    int height = upright->is_sideways ? upright->width : upright->height;
    if (memcmp(&form, &upright->form, sizeof form) != 0) {
        throng_upright_clear(upright);
        bool is_ready = form.format == AV_PIX_FMT_YUV420P && form.range != AVCOL_RANGE_JPEG && !form.interlaced &&
                        form.width == width && form.height == height;
        upright->scaler = is_ready ? NULL : new_scaler(frame, width, height);
        if (!is_ready && !upright->scaler)
            return false;
        upright->form = form;
    }
    bool is_turned = upright->is_sideways || upright->reverses_x || upright->reverses_y;
    return (!upright->scaler || refill(upright, frame, width, height, scale)) &&
           (!is_turned || refill(upright, frame, upright->width, upright->height, turn));
}

void throng_upright_clear(ThrongUpright *upright) {
    g_clear_pointer(&upright->scaler, sws_freeContext);
    upright->form.width = 0;
}
