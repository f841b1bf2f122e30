/* Where and when a video's tracks hold its people.
 *
 * A video's field always holds the whole count, but its tracks may not: they fail in the far part of a view, or while
 * a crowd is packed. So each zone and line is measured from the tracks while they hold most of the field's people
 * around it, and otherwise from the field. The choice is made for each block of ten seconds. */
#pragma once

#include "measure/measures.h"

/* Places are numbered as the site's zones, and then its lines. */
typedef struct ThrongTrackCoverage ThrongTrackCoverage;

/* The input has trajectories. */
ThrongTrackCoverage *throng_track_coverage_new(const ThrongMeasureInput *input);
/* Whether the place is measured from the input's trajectories at that time. */
bool throng_is_tracked(const ThrongMeasureInput *input, int place, double time_s);
/* The share of the time for which it is. */
double throng_tracked_time_share(const ThrongMeasureInput *input, int place);
void throng_track_coverage_free(ThrongTrackCoverage *coverage);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongTrackCoverage, throng_track_coverage_free)
