/* Decoding: a video file, a folder of frames or a numbered pattern, as upright 4:2:0 pictures with their times. */
#pragma once

#include "core/error.h"
#include "core/image.h"

struct AVFormatContext;

typedef struct ThrongReader ThrongReader;

typedef struct {
    int width, height; /* upright */
    double fps;        /* the stated or given rate */
    double duration_s; /* an estimate, for progress and sampling; NaN if the file gives no hint */
    const char *codec;
} ThrongVideoInfo;

typedef struct {
    ThrongPicture picture; /* the reader's: valid until its next call */
    int number;            /* from 1 */
    double time_s;         /* from the first frame; always rises */
} ThrongDecoded;

typedef struct {
    double fps; /* overrides the file's timing; 0 for none */
    /* For the decoder; 0 is 1. What FFmpeg makes of damage depends on its threads, so at the first sign of it a file is
     * read again on one. That gives the same frames for any number, unless some were skipped. */
    int threads;
    ThrongCrop pane; /* the part of each picture that is wanted; zero for all of it */
} ThrongReaderSettings;

ThrongReader *throng_reader_open(const char *path, ThrongReaderSettings settings, ThrongError *error);
/* Reads a container that the caller has just opened, such as a live camera's, and takes it over, also on failure.
 * `label` is its name in errors. A failed or interrupted read is the end. */
ThrongReader *throng_reader_adopt(struct AVFormatContext *format, const char *label, ThrongReaderSettings settings,
                                  ThrongError *error);
ThrongVideoInfo throng_reader_info(const ThrongReader *reader);
/* Says that only frames 1, 1 + `stride`, 1 + 2 `stride` and so on, counted at the stated rate, are wanted. Of the
 * others, those that no frame depends on are then not decoded; the rest still come, and so does the last. Every frame
 * that comes has the number, the time and the pixels that it would have had. Call it once, before the first frame. */
void throng_reader_thin(ThrongReader *reader, int stride);
/* False at the end of what can be read. */
bool throng_reader_next(ThrongReader *reader, ThrongDecoded *frame);
/* Fails if reading ended at a picture that is past the limit, or because the file is gone. */
bool throng_reader_check(const ThrongReader *reader, ThrongError *error);
/* Lets the reader drop frames before `time_s`, where that is quicker. From then on, frame numbers mean nothing, and
 * a frame before that time may come twice. A leap of the clock among the dropped frames may go unnoticed. */
void throng_reader_skip(ThrongReader *reader, double time_s);
bool throng_reader_met_damage(const ThrongReader *reader);
/* Whether the timestamps have leapt so far, over a gap or not. If so, the duration is no guide. */
bool throng_reader_met_leap(const ThrongReader *reader);
/* Sentences on damage, broken timing or stretching met so far, or NULL. The caller frees them. */
char *throng_reader_trouble(const ThrongReader *reader);
void throng_reader_close(ThrongReader *reader);
