/* The strip under a PNG picture: its title, caption, keys and colour bar. */
#pragma once

#include "report/draw/sheet.h"

/* Draws the sheet's legend with `pen`, from `top` down, and returns where it ends. */
double throng_legend_draw(ThrongPen *pen, const ThrongSheet *sheet, const char *title, double top);
/* The text of tick 0 to 4 of a colour bar. */
ThrongWords throng_ramp_tick(const ThrongRamp *ramp, int tick);
ThrongColour throng_ramp_colour(const ThrongRamp *ramp, double value);
