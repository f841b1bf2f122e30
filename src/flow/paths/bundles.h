/* LCS clustering: long tracks gather in bundles around polynomial centres.
 *
 * Tracks are taken by length; each joins the centre that it is most like, or founds a bundle. Bundles that run side by
 * side, or one into the other, then merge, so that a wide stream, or one in lanes, is one flow; and the tracks choose
 * again. */
#pragma once

#include "flow/paths/trail.h"

typedef struct {
    ThrongTrail centre; /* its weight is that of all the members */
    double width_m;
    GPtrArray *members; /* of ThrongTrail, borrowed */
} ThrongBundle;

typedef struct {
    double step_m;  /* between stations */
    double match_m; /* stations match within this, beyond a bundle's own width */
    double gap_m;   /* parallel bundles with no more than this between them merge */
    double least_likeness;
} ThrongBundleRules;

/* Sorts the tracks. Returns an array of ThrongBundle that owns them, heaviest first. */
GArray *throng_bundles_find(GArray *tracks, ThrongBundleRules rules);
/* The index of the bundle that a track is most like, or -1 if it is like none. */
int throng_bundles_match(const GArray *bundles, const ThrongTrail *track, ThrongBundleRules rules);
