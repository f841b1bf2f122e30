/* NumPy's .npz: a zip file of arrays, written and read piece by piece. It is not compressed: that would cost more time
 * than finding the numbers did. */
#pragma once

#include "core/files/output.h"

typedef struct ThrongNpz ThrongNpz;

typedef struct {
    const char *name;
    const char *type; /* as NumPy describes it, such as "'<f4'" */
    size_t item_size;
    int dimensions; /* 0 to 2 */
    int64_t shape[2];
} ThrongArray;

/* A failure is remembered until throng_npz_finish, and later calls do nothing. */
ThrongNpz *throng_npz_create(FILE *file);
/* Begins an array, whose items follow through throng_npz_put. */
void throng_npz_begin(ThrongNpz *npz, const ThrongArray *array);
void throng_npz_put(ThrongNpz *npz, const void *bytes, size_t size);

ThrongNpz *throng_npz_open(const char *path);
/* Moves on to the array of that name, type and dimensions, and fills in its shape. Arrays are read in their order. */
bool throng_npz_find(ThrongNpz *npz, ThrongArray *array);
bool throng_npz_get(ThrongNpz *npz, void *bytes, size_t size);

/* Frees it, and tells whether everything succeeded. */
bool throng_npz_finish(ThrongNpz *npz);
