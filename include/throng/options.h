/* Options of an analysis. Their names and values are those of the command line. */
#pragma once

#include "throng/error.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ThrongOptions ThrongOptions;

/* With every default. */
ThrongOptions *throng_options_new(void);
void throng_options_free(ThrongOptions *options);

/* `name` is an option without its dashes ("fps", "scene", "save-flow") or a setting ("overlay.blur"). A switch takes
 * "true" or "false". Both strings are copied. Files are read when the work starts. */
bool throng_options_set(ThrongOptions *options, const char *name, const char *value, ThrongError *error);

typedef struct {
    char name[64];
    const char *placeholder; /* such as "FILE"; NULL for a switch */
    const char *help;
    bool is_setting;  /* given with --set on the command line */
    char initial[32]; /* a setting's default */
} ThrongOptionInfo;

/* Describes the options and then the settings, from index 0. False past the last. */
bool throng_options_describe(int index, ThrongOptionInfo *info);

#ifdef __cplusplus
}
#endif
