/* The traits of whole tracks: how long people take, where they leave, and where they had come from.
 *
 * Some people are still on their way when an observation ends. Leaving out those of each run would hide exactly the
 * slow people of a slow simulation. So every run gives the same share of its people, the first to get out, and they
 * are followed past the end of the period if they need longer. */
#pragma once

#include "fit/validate/excerpt.h"
#include "fit/validate/trait.h"

/* Gives the window its sources, its exits and its `finished_share`, from the tracks of these subjects together. */
void throng_trips_find_gates(ThrongWindow *window, const ThrongSubject *const *subjects, int count);
/* They are unknown unless the window is by tracks. The part's blocks are tenths of the people, in order of leaving. */
void throng_trips_add(const ThrongSubject *subject, const ThrongWindow *window, ThrongPart part, GArray *traits);
