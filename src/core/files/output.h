/* Output that appears whole or not at all: it is built under a hidden name beside its place, and renamed last. */
#pragma once

#include <stdio.h>

#include "core/error.h"

typedef struct ThrongOutput ThrongOutput;

/* Fails if `path` holds anything, unless `force` is set and it is a folder that was committed here, with a file called
 * `marker`. Files that were put in it since then are kept. */
ThrongOutput *throng_output_folder(const char *path, const char *marker, bool force, ThrongError *error);
/* The same for a single file, which is then created under the name NULL. */
ThrongOutput *throng_output_file(const char *path, bool force, ThrongError *error);
/* Fails if the commit would replace `input`, or a part of it. Either may be NULL. */
bool throng_output_spare(const ThrongOutput *output, const char *input, ThrongError *error);
/* The same for a list that ends in NULL. */
bool throng_output_spare_all(const ThrongOutput *output, const char *const *inputs, ThrongError *error);
/* For a result that must not replace an earlier one: if there is one, `suffix` is added to the output's name. */
void throng_output_divert(ThrongOutput *output, const char *suffix);
/* As it was given, unless it was diverted. */
const char *throng_output_name(const ThrongOutput *output);

/* Where `name` (which may have a folder, made here) stands until the commit. The caller frees it. */
char *throng_output_path(const ThrongOutput *output, const char *name);
FILE *throng_output_open(const ThrongOutput *output, const char *name, ThrongError *error);
/* Closes the file, and reports any write to it that failed. */
bool throng_output_close(const ThrongOutput *output, const char *name, FILE *file, ThrongError *error);
/* Opens, writes and closes. */
bool throng_output_bytes(const ThrongOutput *output, const char *name, const void *bytes, size_t size,
                         ThrongError *error);

/* The commit will wait for the disk, so that the output is whole or absent even after a power cut. */
void throng_output_make_durable(ThrongOutput *output);
bool throng_output_commit(ThrongOutput *output, ThrongError *error);
/* Removes whatever was not committed. */
void throng_output_free(ThrongOutput *output);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongOutput, throng_output_free)
