/* The list of what Throng wrote in a folder. Whatever else is there is the user's. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define THRONG_MANIFEST ".throng-files"

/* The content of the manifest for all that `folder` now holds. The caller frees it. */
char *throng_manifest_of(const char *folder);
/* Whether `path` lies in `folder` and is listed there. Neither has links in it. */
bool throng_manifest_lists(const char *folder, const char *path);
/* Moves all that the manifest of `from` does not list to the same place in `to`. Where that name is taken, it gets
 * "kept-" before it. False if anything had to stay. */
bool throng_manifest_carry_rest(const char *from, const char *to);
