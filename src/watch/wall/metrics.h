/* A status in Prometheus's text format. What is unknown is left out, and is never 0. */
#pragma once

#include "core/json.h"

#define THRONG_METRICS_TYPE "text/plain; version=0.0.4; charset=utf-8"

/* The caller frees it. */
char *throng_metrics_text(const json_t *status);
