/* One container and the decoder of its footage: frames as FFmpeg gives them. */
#pragma once

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <stdatomic.h>

#include "core/error.h"
#include "video/thinning.h"

/* Start from zero. It must not move while it is open. */
typedef struct {
    char *label;
    AVFormatContext *format;
    AVStream *stream;
    AVCodecContext *decoder;
    ThrongThinning thinning;
    GQueue held;           /* of packets that were read ahead */
    bool is_live;          /* a failed read is the end */
    int64_t wanted_stamp;  /* frames before this one are decoded only if others depend on them; 0 for all */
    int64_t packets;       /* of the footage, read so far */
    double reached_s;      /* the latest time of any stream that was read */
    int faults;            /* packets that could not be read or decoded; it goes on counting over a reopening */
    atomic_llong oversize; /* the size of a picture past the limit, as width << 32 | height; or 0 */
    /* The decoder has had something to say, in any of its threads. That comes before any frame that a fault spoils. */
    atomic_bool has_complained;
} ThrongDecoder;

/* For the whole process: FFmpeg prints nothing. */
void throng_ffmpeg_hush(void);

/* Only the file system is ever opened, whatever the name or the content say. With `is_picture`, nothing is read ahead
 * to learn about the streams. */
bool throng_decoder_open(ThrongDecoder *source, const char *path, int threads, bool is_picture, ThrongError *error);
/* Takes the container over, also on failure. */
bool throng_decoder_adopt(ThrongDecoder *source, AVFormatContext *format, const char *label, int threads,
                          ThrongError *error);
/* False at the end, and at a picture that is too large. */
bool throng_decoder_decode(ThrongDecoder *source, AVFrame *frame);
/* Fails if a picture was too large. */
bool throng_decoder_check(const ThrongDecoder *source, ThrongError *error);
/* Notes the size if it is past the limit. */
bool throng_decoder_admits(ThrongDecoder *source, int width, int height);
/* The footage's next packet in the container, which the caller frees; NULL at the end. */
AVPacket *throng_decoder_read(ThrongDecoder *source);
void throng_decoder_drop_held(ThrongDecoder *source);
void throng_decoder_close(ThrongDecoder *source);

/* NaN for no timestamp. */
static inline double throng_decoder_seconds(const ThrongDecoder *source, int64_t stamp) {
    return stamp == AV_NOPTS_VALUE ? NAN : (double)stamp * av_q2d(source->stream->time_base);
}
