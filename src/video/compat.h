/* What FFmpeg 5.1 to 8 spell differently. Version 6.1 moved these three, and 8 removed the old forms. */
#pragma once

#include <libavformat/avformat.h>
#include <stdbool.h>

#ifdef AV_FRAME_FLAG_KEY

static inline bool throng_av_is_key(const AVFrame *frame) {
    return frame->flags & AV_FRAME_FLAG_KEY;
}

static inline bool throng_av_is_interlaced(const AVFrame *frame) {
    return frame->flags & AV_FRAME_FLAG_INTERLACED;
}

/* NULL if the container has none. */
static inline const uint8_t *throng_av_display_matrix(const AVStream *stream) {
    const AVPacketSideData *data = av_packet_side_data_get(
        stream->codecpar->coded_side_data, stream->codecpar->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
    return data ? data->data : NULL;
}

#else

static inline bool throng_av_is_key(const AVFrame *frame) {
    return frame->key_frame;
}

static inline bool throng_av_is_interlaced(const AVFrame *frame) {
    return frame->interlaced_frame;
}

static inline const uint8_t *throng_av_display_matrix(const AVStream *stream) {
    return av_stream_get_side_data(stream, AV_PKT_DATA_DISPLAYMATRIX, NULL);
}

#endif
