/* The pretrained weights that the analysis of video needs. They are fetched on first use, or ahead of time here. */
#pragma once

#include <stdint.h>

#include "throng/analyze.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    const char *name;    /* on the Hugging Face hub */
    const char *licence; /* an SPDX identifier */
    int64_t size;        /* in bytes */
    char path[4096];     /* in the folder $THRONG_MODELS, or else in the user's cache */
    char address[1024];  /* where they are fetched from */
    bool is_present;     /* with the right SHA-256 */
} ThrongWeightsInfo;

/* Describes the files of weights, from index 0. False past the last. */
bool throng_models_describe(int index, ThrongWeightsInfo *info);
/* Fetches those that are missing, each whole or not at all. */
bool throng_models_fetch(ThrongProgress progress, ThrongError *error);

#ifdef __cplusplus
}
#endif
