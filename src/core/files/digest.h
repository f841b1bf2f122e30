/* Telling whether files have changed. */
#pragma once

/* A digest of the content of the files, any of which may be NULL. The caller frees it. */
char *throng_files_digest(const char *const *paths, int count);
