/* The files of data/networks, which the build compiles into the library. */
#pragma once

#include <stddef.h>

typedef struct {
    const char *name; /* without ".onnx"; NULL ends the table */
    const char *bytes;
    size_t size;
} ThrongGraph;

extern const ThrongGraph throng_graphs[];
