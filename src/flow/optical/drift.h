/* Drift: optical flow averaged over the last moments along each point's own path.
 *
 * Sway, gestures and false matches cancel, which in a slow crowd outweigh its progress. An average at a fixed place
 * would also cancel people who pass each other. */
#pragma once

#include "core/image.h"
#include "scene/perspective.h"

/* Starts from all zero. */
typedef struct {
    ThrongMotion motion;
    ThrongMap seen_s; /* how long each cell's average runs back */
    ThrongMotion spare_motion;
    ThrongMap spare_seen_s;
} ThrongDrift;

/* Updates `drift->motion`. `elapsed_s` is the time since the last call. */
void throng_drift_push(ThrongDrift *drift, const ThrongMotion *motion, const ThrongPerspective *perspective,
                       double elapsed_s);
void throng_drift_clear(ThrongDrift *drift);
