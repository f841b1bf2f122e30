/* The reference: two pretrained networks that know what people look like. A look costs seconds, so it is given only a
 * few frames. The box network finds people who show well, at any size, and measures them exactly; the crowd network
 * also counts those who are small, or hidden but for their head. */
#pragma once

#include "detect/look.h"
#include "net/net.h"
#include "scene/perspective.h"

/* The networks last as long as the process, so a copy needs no freeing. Zeroed, it stands for having no weights. */
typedef struct {
    ThrongNet *boxes, *crowd;
} ThrongReference;

/* `unavailable` is as for throng_net_builtin. */
bool throng_reference_open(ThrongReference *reference, ThrongProgress progress, bool *unavailable, ThrongError *error);

/* Fills `look`, which the caller clears, in the picture's pixels. `sizes` tells how tall people are in it. If it is
 * NULL, a first pass finds that out, which takes up to twice as long. The result does not depend on `threads`. */
bool throng_reference_look(const ThrongReference *reference, const ThrongPicture *picture,
                           const ThrongPerspective *sizes, int threads, ThrongReferenceLook *look, ThrongError *error);
/* What such a look costs, in tiles of the crowd network. */
double throng_reference_cost(int width, int height, const ThrongPerspective *sizes);
