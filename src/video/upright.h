/* Brings whatever the decoder gives to one form: progressive, upright, square pixels, 8-bit 4:2:0, at the size of the
 * first frame. */
#pragma once

#include <libavformat/avformat.h>
#include <stdbool.h>

/* Start from zero, and aim it. */
typedef struct {
    bool is_sideways;            /* the result's rows are the frame's columns */
    bool reverses_x, reverses_y; /* of the result */
    bool is_stretched;           /* its pixels are not square */
    int width, height;           /* of the results */
    struct ThrongFrameForm {
        int width, height, format, range, interlaced;
    } form;                    /* of the frames that the scaler takes */
    struct SwsContext *scaler; /* NULL while frames need no scaling */
} ThrongUpright;

/* Settles the turn and the size, by the first frame. */
void throng_upright_aim(ThrongUpright *upright, AVFormatContext *format, AVStream *stream, AVFrame *frame);
/* Converts the frame in place. */
bool throng_upright(ThrongUpright *upright, AVFrame *frame);
void throng_upright_clear(ThrongUpright *upright);
