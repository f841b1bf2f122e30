/* Marks that stay legible on any background: cased lines, arrows and labels. Lengths are in the units of a view. */
#pragma once

#include <cairo.h>
#include <glib.h>

#include "core/geometry.h"
#include "video/raster.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cairo_t, cairo_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cairo_pattern_t, cairo_pattern_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cairo_surface_t, cairo_surface_destroy)

/* 0xRRGGBB */
typedef uint32_t ThrongColour;

enum {
    THRONG_WHITE = 0xffffff,
    THRONG_INK = 0x17212b,
    THRONG_GREY = 0x5b6875,
    THRONG_DANGER = 0xd7191c,
};

typedef struct {
    cairo_t *cairo;
    double width, height;
    ThrongColour casing; /* the rim that sets a line off from what is under it */
    ThrongBox room;      /* where labels may stand */
    GArray *labels;      /* of ThrongBox: where labels stand already */
} ThrongPen;

/* Draws on the surface, `zoom` of its pixels to a unit. */
ThrongPen throng_pen_new(cairo_surface_t *surface, double width, double height, double zoom, ThrongColour casing);
void throng_pen_clear(ThrongPen *pen);

/* Colours that are told apart easily; the series repeats. */
ThrongColour throng_palette(int index);
/* `share` of the way from one colour to the other. */
ThrongColour throng_colour_mix(ThrongColour from, ThrongColour to, double share);
/* The pixels of an image surface. Mark the surface as dirty after changing them. */
ThrongRaster throng_surface_raster(cairo_surface_t *surface);
/* Scales the picture to fill an RGB24 image surface. */
void throng_surface_fill(cairo_surface_t *surface, const ThrongPicture *picture);

void throng_pen_colour(ThrongPen *pen, ThrongColour colour, double opacity);
/* Adds the points to the current path. */
void throng_pen_trace(ThrongPen *pen, const ThrongPoint *points, int count);
/* Strokes the current path, with a casing. */
void throng_pen_stroke(ThrongPen *pen, ThrongColour colour, double width);
/* Fills the current path, with a casing. */
void throng_pen_fill(ThrongPen *pen, ThrongColour colour);
void throng_pen_dot(ThrongPen *pen, ThrongPoint at, double radius, ThrongColour colour);
/* On a white rim, so that it shows on any colour. */
void throng_pen_ring(ThrongPen *pen, ThrongPoint at, double radius, ThrongColour colour);
/* Adds to the current path an arrowhead centred on `at`. */
void throng_pen_arrowhead(ThrongPen *pen, ThrongPoint at, ThrongPoint direction, double size);
void throng_pen_arrow(ThrongPen *pen, ThrongPoint from, ThrongPoint to, ThrongColour colour, double width);
/* Stretches an image surface smoothly over the place. */
void throng_pen_image(ThrongPen *pen, cairo_surface_t *image, ThrongBox place, double opacity);

/* Sets the font, and returns the text's width in it. */
double throng_pen_measure(ThrongPen *pen, const char *text, double size, bool bold);
/* `at` is halfway up the text, and `anchor` of the way along it. */
void throng_pen_text(ThrongPen *pen, const char *text, ThrongPoint at, double anchor, double size, bool bold,
                     ThrongColour colour);
/* Text on a coloured plate, as near to `at` as the picture's edges and earlier labels allow. Long text is cut. */
void throng_pen_label(ThrongPen *pen, const char *text, ThrongPoint at, double size, ThrongColour plate);
