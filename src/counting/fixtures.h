/* Fixtures: dummies, posters, reflections and clutter, which the reference takes for people now and then.
 *
 * They are part of the background. So someone who shows no foreground needs more evidence than someone who does: both
 * networks must be sure of them, and their size must be that of a person on this floor. That is asked only of those who
 * are nearly alone, since a great many doubtful people in one place are a crowd that stands. */
#pragma once

#include "detect/look.h"
#include "scene/perspective.h"

/* `mask` is the foreground of the look's frame. `sizes` is NULL if they are not known. */
void throng_drop_fixtures(ThrongReferenceLook *look, const ThrongImagePlane *mask, const ThrongPerspective *sizes);
