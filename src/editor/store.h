/* The scene file under the editor. The disk is the only truth: every call reads it afresh. */
#pragma once

#include "formats/scene/scene_file.h"

/* A missing file is an empty scene. What cannot be analysed yet is let through, but not what an edit could damage. */
json_t *throng_store_read(const char *path, ThrongError *error);
/* Of all that the user wrote in it: what was learnt does not count. */
ThrongDigest throng_store_revision(const json_t *scene);
/* Fails unless `edited` is fit to be stored. */
bool throng_store_accepts(json_t *edited, const char *path, ThrongError *error);
/* `edited`, with what `stored` has learnt, and with its exact numbers wherever a browser could only have rounded them.
 */
json_t *throng_store_merge(json_t *stored, json_t *edited);
/* Replaces the file at one stroke, with its permissions, and through a link. */
bool throng_store_write(const char *path, const json_t *scene, ThrongError *error);
/* Finds out, before any work is done, that the file could not be written. */
bool throng_store_is_writable(const char *path, ThrongError *error);
