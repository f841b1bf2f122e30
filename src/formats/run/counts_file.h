/* People in a frame: the few frames that a user counted, and the run's counts.csv. */
#pragma once

#include "formats/run/run_write.h"

typedef struct {
    int frame; /* from 1 */
    double count;
} ThrongCountedFrame;

/* Reads a table of frame and count. Returns ThrongCountedFrame by rising frame: at least one, none twice. */
GArray *throng_counts_read(const char *path, ThrongError *error);

ThrongRunWriter throng_counts_write;
