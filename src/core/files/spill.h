/* A nameless temporary file for whatever grows with the length of the input, so that memory does not.
 *
 * As with a stdio stream, a failure is remembered: later calls do nothing (reads give zeros) and
 * throng_spill_check reports it. One thread may write; any number may read once the writing is over. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "core/error.h"

typedef struct ThrongSpill ThrongSpill;

ThrongSpill *throng_spill_new(void);
/* Returns the offset at which the bytes now stand. */
int64_t throng_spill_append(ThrongSpill *spill, const void *bytes, size_t size);
void throng_spill_read(const ThrongSpill *spill, int64_t offset, void *bytes, size_t size);
int64_t throng_spill_size(const ThrongSpill *spill);
bool throng_spill_check(const ThrongSpill *spill, ThrongError *error);
void throng_spill_free(ThrongSpill *spill);

/* For a spill that holds records of one type only. */
#define throng_spill_count(spill, type) ((int)(throng_spill_size(spill) / (int64_t)sizeof(type)))
#define throng_spill_get(spill, index, record)                                                                         \
    throng_spill_read(spill, (int64_t)(index) * (int64_t)sizeof *(record), record, sizeof *(record))
