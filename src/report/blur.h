/* Hiding who people are. Each part of a frame is replaced by its means over cells that are sized by how large a person
 * would be there, so that no sharpening can bring a face back. */
#pragma once

#include "report/draw/pen.h"
#include "report/moment.h"

/* Fills an RGB24 image surface with the frame. The moment's boxes and whatever differs from the empty scene are
 * blurred until a head is one sample. Someone who never moves may be in neither, so the rest is softened until a head
 * is four samples high, where a face needs about twelve. If no one was tracked, all of it is blurred. */
void throng_blur_people(cairo_surface_t *surface, const ThrongPicture *picture, const ThrongMoment *moment);
/* Blurs all of it, as for the largest person that the view can hold. */
void throng_blur_whole(cairo_surface_t *surface, const ThrongPicture *picture, const ThrongRun *run);
