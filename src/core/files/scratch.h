/* The hidden folder in which an output is built. Its maker holds a lock in it, so that one which a killed process left
 * behind can be told from one in use, and removed. */
#pragma once

#include <stdbool.h>

/* An entry of this name holds earlier results, and keeps the folder from ever being removed. */
#define THRONG_SCRATCH_PRECIOUS "old"

typedef struct {
    char *path;
    int lock;
} ThrongScratch;

/* Makes one in `parent`, after removing the abandoned ones there. Sets errno on failure. */
bool throng_scratch_make(ThrongScratch *scratch, const char *parent);
/* Removes it with what it holds. One that is all zero is left alone. */
void throng_scratch_clear(ThrongScratch *scratch);
