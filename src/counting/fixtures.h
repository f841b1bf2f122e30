/* Fixtures: dummies, posters, reflections and clutter, which the reference takes for people now and then.
 *
 * They are part of the background. So a figure that the background holds needs more evidence than one that it does not:
 * both networks must be sure of it, and its size must be that of a person on this floor. That is asked only of figures
 * that are nearly alone, and in a busy place only of those that have not stirred at all, since a great many doubtful
 * people in one place are a crowd that stands. */
#pragma once

#include "detect/look.h"
#include "scene/perspective.h"

/* The frame of a look, all of one size: its brightness, its foreground, and the brightness of the empty scene. */
typedef struct {
    const ThrongImagePlane *luma, *mask, *background;
} ThrongBackdrop;

/* Whether the box shows no foreground, or shows the background's own pattern however that flickers. */
bool throng_box_is_background(ThrongBackdrop backdrop, ThrongBox box);
/* `sizes` is NULL if they are not known. */
void throng_drop_fixtures(ThrongReferenceLook *look, ThrongBackdrop backdrop, const ThrongPerspective *sizes);
