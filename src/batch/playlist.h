/* A playlist plays consecutive files as one video, from one time on the clock to another. */
#pragma once

#include "batch/workers.h"
#include "throng/stream.h"

typedef struct {
    char *path;
    ThrongRecordingInfo facts;
    double given_fps;    /* 0: its own */
    double overlap_s;    /* at its start, by the clock */
    double from_s, to_s; /* on the clock, as in a ThrongSpan */
    double stop_s;       /* nothing is read from here on, as the decoder would crash; infinite for a sound file */
    /* Set by the playlist: */
    double missing_s; /* how much sooner it ended than it says */
    bool overruns;    /* it goes on after it says that it ends; that was not played */
    char *trouble;    /* the reader's sentence, or NULL */
} ThrongPlaylistPart;

typedef struct ThrongPlaylist ThrongPlaylist;

/* The parts and the worker status, on which the playlist notes where it is, outlive it. */
ThrongPlaylist *throng_playlist_open(ThrongPlaylistPart *parts, int count, double first_s, double last_s,
                                     ThrongWorkerStatus *worker_status);
ThrongFootage throng_playlist_footage(const ThrongPlaylist *playlist);
/* The frame lasts until the next call. Its time runs on evenly from file to file, and leaps where footage is missing.
 * False at the end, and if a file cannot be opened, which sets the worker status's error. */
bool throng_playlist_next(ThrongPlaylist *playlist, ThrongFrame *frame, double *clock_s);
/* As throng_reader_skip. */
void throng_playlist_skip(ThrongPlaylist *playlist, double time_s);
void throng_playlist_close(ThrongPlaylist *playlist);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongPlaylist, throng_playlist_close)
