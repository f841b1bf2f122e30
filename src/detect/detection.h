/* One person seen in one frame, whichever detector saw them. */
#pragma once

#include "core/geometry.h"

typedef struct {
    ThrongBox box;        /* the whole person, hidden parts included; it may reach outside the picture */
    float confidence;     /* 0 to 1: roughly the chance that this is a person */
    ThrongPoint velocity; /* pixels a second, from optical flow; NaN if unknown */
} ThrongDetection;
