/* Fetching a file of a known size over HTTP, through the proxy that $https_proxy names, if any. */
#pragma once

#include <stdio.h>

#include "core/error.h"
#include "throng/analyze.h"

typedef enum {
    THRONG_DOWNLOADED,
    THRONG_DOWNLOAD_FAILED, /* the error holds only the reason, as a phrase */
    THRONG_DOWNLOAD_ABANDONED,
} ThrongDownload;

/* The caller checks `to` for failed writes. */
ThrongDownload throng_download(const char *address, int64_t size, FILE *to, ThrongProgress progress,
                               ThrongError *error);
