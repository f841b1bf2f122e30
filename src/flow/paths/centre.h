/* The centre of a bundle of tracks: a least-squares polynomial in the distance along it, or for a closed bundle a
 * trigonometric one.
 *
 * Each track counts with its own mean distance from the centre taken off. The centre then runs parallel to the tracks
 * even at an end where only those of one side go on, as when the edge of the picture cuts a wide stream at a slant. */
#pragma once

#include "flow/paths/trail.h"

/* Replaces `centre`, which is the first guess, and returns the width of the bundle. `members` holds ThrongTrail. */
double throng_centre_refit(ThrongTrail *centre, const GPtrArray *members, double step_m);

/* The width of an evenly filled band with the same spread as some offsets, from their weighted sums of powers. */
static inline double throng_band_width(double weight, double sum, double squares) {
    return sqrt(12 * fmax(0, squares / weight - throng_square(sum / weight)));
}
