/* OpenVINO takes a second or two to compile a network, and a fraction of that to read back one that it has compiled.
 * It writes those files in place, where another process could read half of one. So it is given a hidden folder to
 * write in, which is renamed once it is whole. */
#pragma once

#include "core/files/scratch.h"

typedef struct {
    char *folder; /* for OpenVINO; "" if nothing can be kept */
    char *place;  /* where the folder belongs */
    ThrongScratch scratch;
} ThrongCompiledCache;

/* The cache lies beside the graph. It holds for this graph, this OpenVINO and this kind of CPU. */
ThrongCompiledCache throng_compiled_cache_open(const char *graph_path);
/* Puts a new folder in its place if `compiled`, and then removes the others that have long been unused. */
void throng_compiled_cache_close(ThrongCompiledCache *cache, bool compiled);
