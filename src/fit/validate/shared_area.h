/* The ground that all runs of a comparison can tell of. */
#pragma once

#include "fit/validate/window.h"

/* Fills the window's `grid`, `in_view`, `partial` and `people_share`, once it has its period and `by_tracks`. */
bool throng_window_share_area(ThrongWindow *window, const ThrongSubject *subjects, int count, ThrongError *error);
