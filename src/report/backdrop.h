/* What pictures are drawn over: a frame of the footage, or the floor as if seen from above. */
#pragma once

#include "report/draw/sheet.h"
#include "report/moment.h"

/* Scales a frame to fill an RGB24 image surface, with the people blurred if the run asks for it. */
void throng_backdrop_footage(cairo_surface_t *surface, const ThrongPicture *picture, const ThrongMoment *moment);

/* The empty scene in colour, in a new surface. Someone who never moved is part of it, so a blurred run gets it blurred
 * whole. */
cairo_surface_t *throng_backdrop_empty(const ThrongRun *run);
/* The empty scene, pale, as it lies on the plan, in a new surface. NULL without footage. */
cairo_surface_t *throng_backdrop_floor(const ThrongRun *run, const ThrongLayout *plan);
