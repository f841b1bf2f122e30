#include "video/upright.h"

#include <glib.h>
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>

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
    /* By whether the result's x, and its y, run backwards. */
    static const char *const level[2][2] = {{NULL, "vflip,"}, {"hflip,", "hflip,vflip,"}};
    static const char *const crosswise[2][2] = {{"transpose=cclock_flip,", "transpose=cclock,"},
                                                {"transpose=clock,", "transpose=clock_flip,"}};
    const int32_t *matrix = display_matrix(stream, frame);
    bool sideways = llabs(matrix[1]) > llabs(matrix[0]);
    upright->turning = sideways ? crosswise[matrix[3] < 0][matrix[1] < 0] : level[matrix[0] < 0][matrix[4] < 0];
    /* Pixels are made square by stretching, so that no detail is lost. */
    double shape = av_q2d(av_guess_sample_aspect_ratio(format, stream, frame));
    upright->is_stretched = shape > 0 && fabs(shape - 1) > SQUARE_ENOUGH;
    shape = upright->is_stretched ? CLAMP(shape, 1 / MOST_STRETCH, MOST_STRETCH) : 1;
    int width = (int)lround(frame->width * MAX(shape, 1)), height = (int)lround(frame->height * MAX(1 / shape, 1));
    upright->width = sideways ? height : width;
    upright->height = sideways ? width : height;
}

static bool build_graph(ThrongUpright *upright, const AVFrame *frame) {
    /* One field, stretched, is free of combing and, unlike a temporal deinterlacer, holds no frame back. */
    g_autofree char *description =
        g_strdup_printf("buffer@source=video_size=%dx%d:pix_fmt=%d:time_base=1/1,%s%s"
                        "scale=%d:%d:flags=bilinear:out_range=limited,format=yuv420p,buffersink@sink",
                        frame->width, frame->height, frame->format, throng_av_is_interlaced(frame) ? "field=top," : "",
                        upright->turning ? upright->turning : "", upright->width, upright->height);
    upright->graph = avfilter_graph_alloc();
    upright->graph->nb_threads = 1;
    AVFilterInOut *inputs = NULL, *outputs = NULL;
    if (avfilter_graph_parse2(upright->graph, description, &inputs, &outputs) < 0 ||
        avfilter_graph_config(upright->graph, NULL) < 0)
        return false;
    upright->source = avfilter_graph_get_filter(upright->graph, "buffer@source");
    upright->sink = avfilter_graph_get_filter(upright->graph, "buffersink@sink");
    return true;
}

bool throng_upright(ThrongUpright *upright, AVFrame *frame) {
    struct ThrongFrameForm form = {frame->width, frame->height, frame->format, frame->color_range,
                                   throng_av_is_interlaced(frame)};
    if (memcmp(&form, &upright->form, sizeof form) != 0) {
        avfilter_graph_free(&upright->graph);
        bool ready = frame->format == AV_PIX_FMT_YUV420P && frame->color_range != AVCOL_RANGE_JPEG &&
                     !throng_av_is_interlaced(frame) && !upright->turning && frame->width == upright->width &&
                     frame->height == upright->height;
        upright->form.width = 0;
        if (!ready && !build_graph(upright, frame))
            return false;
        upright->form = form;
    }
    return !upright->graph ||
           (av_buffersrc_add_frame(upright->source, frame) >= 0 && av_buffersink_get_frame(upright->sink, frame) >= 0);
}

void throng_upright_clear(ThrongUpright *upright) {
    avfilter_graph_free(&upright->graph);
}
