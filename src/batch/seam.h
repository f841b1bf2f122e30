/* Where one piece's count of a line ends and the next one's begins.
 *
 * Both pieces see the moments round their seam, and may time a passage a little differently. So the count changes hands
 * at the quietest moment near the seam, and a passage goes by when it was complete. */
#pragma once

#include "core/json.h"

/* A line of a piece's record, and the instant from which its times count. The line is NULL if there is none. */
typedef struct {
    const json_t *line;
    double origin_s;
} ThrongLineRecord;

/* The instant within `reach_s` of the start of `after` that is furthest from any passage in that direction, which is
 * "forward" or "backward". NaN unless both observed all that time. */
double throng_seam_handover(ThrongLineRecord before, ThrongLineRecord after, const char *direction, double reach_s);
/* Someone who stands on a line for longer than the pieces overlap is seen arriving by the first and leaving by the
 * second, so neither can tell whether they crossed. This pairs the two by their place on the line, and corrects the
 * crossings of `after`. Whoever is still there at its end keeps their side for the next seam. */
void throng_seam_join_waits(ThrongLineRecord before, ThrongLineRecord after);
