/* A sheet: one picture in the making, over the footage or on a plan, with its legend.
 *
 * Everything is drawn in the sheet's own units, about 800 to its longer side whatever the size of the video, so that
 * lines and text keep their proportions. */
#pragma once

#include "report/draw/pen.h"
#include "run/run.h"
#include "run/wording.h"

typedef struct {
    bool is_plan;
    double width, height;
    double scale;       /* units to a pixel of the video, or to a metre of the plan */
    ThrongPoint origin; /* of a plan: where the ground's (0, 0) lies; y runs up from there */
    ThrongBox plot;     /* the part inside a plan's axes; all of the footage */
} ThrongLayout;

typedef enum {
    THRONG_MARK_LINE,
    THRONG_MARK_AREA,
    THRONG_MARK_RING,
} ThrongLegendMark;

typedef struct {
    ThrongLegendMark mark;
    ThrongColour colour;
    ThrongWords label;
} ThrongKey;

enum {
    THRONG_RAMP_COLOURS = 5
};

/* A colour bar from 0 to `most`, with a colour and a tick at each quarter. */
typedef struct {
    const ThrongColour *colours; /* NULL for none */
    double most;
    ThrongWords unit;
} ThrongRamp;

typedef struct {
    const ThrongRun *run;
    ThrongLayout layout;
    ThrongPen pen;
    GArray *keys; /* of ThrongKey */
    ThrongRamp ramp;
    GString *caption;
} ThrongSheet;

ThrongLayout throng_layout_footage(const ThrongRun *run);

/* Draws on the surface, `zoom` of its pixels to a unit. */
ThrongSheet throng_sheet_new(const ThrongRun *run, ThrongLayout layout, cairo_surface_t *surface, double zoom);
void throng_sheet_clear(ThrongSheet *sheet);
void throng_sheet_key(ThrongSheet *sheet, ThrongLegendMark mark, ThrongColour colour, ThrongWords label);
/* Darkens the footage, so that what is drawn next stands out. A plan stays as it is. */
void throng_sheet_veil(ThrongSheet *sheet);

/* Where a point of the ground lies on the sheet. False if the camera cannot see it. */
bool throng_sheet_place(const ThrongSheet *sheet, ThrongPoint ground, ThrongPoint *at);
/* The same for a path, leaving out points that cannot be seen or add nothing. The caller clears the result. */
ThrongPoints throng_sheet_path(const ThrongSheet *sheet, ThrongPoints ground);
/* Adds a ground path or polygon to the pen's current path. */
void throng_sheet_trace(ThrongSheet *sheet, ThrongPoints ground, bool closed);

/* The least of 1, 2, 5, 10, 20 and so on, or their fractions, that is at least `value`. */
double throng_round_step(double value);
