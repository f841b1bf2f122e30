/* A recording for a page to play. */
#pragma once

#include "core/error.h"

/* The file's bytes, if it is of a kind that browsers play. */
GBytes *throng_sound_read(const char *path, ThrongError *error);
