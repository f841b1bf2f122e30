/* Users' text files: UTF-8, or UTF-16 with its byte order mark, and with any line ending. */
#pragma once

#include "core/error.h"

typedef struct ThrongText ThrongText;

ThrongText *throng_text_open(const char *path, ThrongError *error);
/* The next line without its ending, which the caller may change and which lasts until the next call. NULL at the end
 * and at a fault, which throng_text_finish then reports. */
char *throng_text_line(ThrongText *text);
bool throng_text_finish(const ThrongText *text, ThrongError *error);
void throng_text_close(ThrongText *text);

/* A whole file that is not empty, its lines ended by "\n". The caller frees it. */
char *throng_text_read(const char *path, int most_megabytes, ThrongError *error);
/* Whether the path is a file that begins as text does. */
bool throng_is_text(const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongText, throng_text_close)
