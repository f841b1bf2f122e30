/* The cameras to watch, from the command line and from a list. An address may hold a password anywhere, so nothing but
 * its label is ever shown or stored. */
#pragma once

#include "pipeline/options.h"
#include "throng/watch.h"

typedef struct {
    char *address;
    char *label; /* a file's path, or a camera's scheme, host and port */
    char *name;
    bool is_file;
    ThrongOptions options; /* the job's, with one thread and this source's own scene, camera and roi */
} ThrongLiveSource;

/* An array of ThrongLiveSource pointers with distinct names, whose files can be read. `options` outlive it. */
GPtrArray *throng_sources_gather(const ThrongWatchJob *job, const ThrongOptions *options, ThrongError *error);
/* The scheme, host and port of a network address, or the scheme alone if it is unclear where a password ends; NULL if
 * it is no such address. The caller frees it. */
char *throng_address_label(const char *address);
