/* Errors. A call that can fail returns false or NULL and fills the ThrongError that it was given. */
#pragma once

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The values are the command line's exit codes. */
typedef enum {
    THRONG_OK = 0,
    THRONG_FAILED = 1,  /* bad input or a failed write */
    THRONG_MISUSED = 2, /* an option or argument that makes no sense */
} ThrongStatus;

typedef struct {
    ThrongStatus status;
    char message[1024]; /* one line of UTF-8: the file, the line, the value and the remedy */
} ThrongError;

#ifdef __cplusplus
}
#endif
