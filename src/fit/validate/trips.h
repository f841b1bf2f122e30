/* The traits of whole tracks: how long people take, where they leave, and where they had come from. */
#pragma once

#include "fit/validate/trait.h"
#include "fit/validate/window.h"

/* Gives the window its sources and exits: the doorways of the tracks of these subjects together. */
bool throng_trips_find_gates(ThrongWindow *window, const ThrongSubject *const *subjects, int count, ThrongError *error);
/* They are unknown if the excerpt has no trajectories. */
void throng_trips_add(const ThrongSubject *subject, const ThrongRun *excerpt, const ThrongWindow *window,
                      GArray *traits);
