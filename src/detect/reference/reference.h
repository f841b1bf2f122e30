/* The reference: two pretrained networks that know what people look like. A look costs seconds, so it is given only a
 * few frames. The box network finds people who show well, at any size, and measures them exactly; the crowd network
 * also counts those who are small, or hidden but for their head. */
#pragma once

#include "detect/reference/search_area.h"
#include "net/net.h"
#include "scene/perspective.h"

/* The networks last as long as the process, so a copy needs no freeing. Zeroed, it stands for having no weights. */
typedef struct {
    ThrongNet *boxes, *crowd;
} ThrongReference;

/* `unavailable` is as for throng_net_builtin. */
bool throng_reference_open(ThrongReference *reference, ThrongProgress progress, bool *unavailable, ThrongError *error);

/* Fills `look`, which the caller clears, in the picture's pixels. `sizes` tells how tall people are in it. If it is
 * NULL, a first pass finds that out, which takes up to twice as long. `vacancy`, which is brought up to date, spares
 * the places that are as empty as before; it is NULL for a photograph. The result does not depend on `threads`. */
bool throng_reference_look(const ThrongReference *reference, const ThrongPicture *picture,
                           const ThrongPerspective *sizes, ThrongVacancy *vacancy, int threads,
                           ThrongReferenceLook *look, ThrongError *error);
