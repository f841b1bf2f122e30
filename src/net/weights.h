/* The pretrained weights that the built-in networks use. They are others' work and large, so they are fetched from the
 * Hugging Face hub, or from the mirror that $HF_ENDPOINT names, at a pinned revision and checked by their SHA-256. */
#pragma once

#include "core/error.h"
#include "throng/analyze.h"

typedef struct {
    const char *file; /* its name here, by which graphs refer to it */
    const char *repository, *revision, *sha256, *licence;
    int64_t size;
} ThrongWeights;

enum {
    THRONG_WEIGHTS_COUNT = 2
};
extern const ThrongWeights throng_weights[THRONG_WEIGHTS_COUNT];

/* $THRONG_MODELS, or NULL. */
const char *throng_own_models_folder(void);
/* The caller frees each of these. */
char *throng_models_cache(void);
char *throng_models_folder(void); /* the user's own, or else the cache */
char *throng_weights_address(const ThrongWeights *weights);

/* Whether `folder` holds exactly these weights. Their sum is taken only when the file has changed. */
bool throng_weights_present(const ThrongWeights *weights, const char *folder);
/* Puts them in `folder`, whole or not at all, unless they are there or another process is about to put them there.
 * On failure, `*abandoned` tells whether `progress` asked to stop. */
bool throng_weights_fetch(const ThrongWeights *weights, const char *folder, ThrongProgress progress, bool *abandoned,
                          ThrongError *error);
/* The same, from a folder that holds them. */
bool throng_weights_copy(const ThrongWeights *weights, const char *from, const char *folder, ThrongError *error);
