/* What can be drawn on a sheet. Each call draws one finding with its keys and caption, and returns false, having
 * drawn nothing, if the run lacks it. */
#pragma once

#include "core/shape.h"
#include "report/draw/sheet.h"
#include "report/moment.h"

bool throng_draw_segments(ThrongSheet *sheet, const ThrongMoment *moment);
bool throng_draw_tracks(ThrongSheet *sheet, const ThrongMoment *moment);
bool throng_draw_groups(ThrongSheet *sheet, const ThrongMoment *moment);
bool throng_draw_flows(ThrongSheet *sheet, const ThrongMoment *moment);
/* The metre grid on the floor, with figures of mean stature. */
bool throng_draw_scale(ThrongSheet *sheet, const ThrongMoment *moment);
/* The moment is that of one of the run's audited frames. */
bool throng_draw_audit(ThrongSheet *sheet, const ThrongMoment *moment);
bool throng_draw_alerts(ThrongSheet *sheet, const ThrongMoment *moment);
bool throng_draw_density(ThrongSheet *sheet, const ThrongMoment *moment);
bool throng_draw_peak_density(ThrongSheet *sheet, const ThrongMoment *moment);
bool throng_draw_speed(ThrongSheet *sheet, const ThrongMoment *moment);
/* Of a simulation, over its seeds. */
bool throng_draw_congestion(ThrongSheet *sheet, const ThrongMoment *moment);

#define THRONG_EXIT_COLOUR 0x1b7f3b

/* Walls, exits, zones and lines, of which there may be none. */
void throng_draw_site(ThrongSheet *sheet);
/* A simulation's exits, and the places at which it stalled. */
void throng_draw_exits(ThrongSheet *sheet);
/* Adds the outlines of an area on the ground to the path. */
void throng_trace_shape(ThrongSheet *sheet, const ThrongShape *shape);
/* Greys out a plan beyond the walkable area. */
void throng_draw_obstacles(ThrongSheet *sheet);
/* Confines drawing to the walkable area, if there is one, until cairo_restore. */
void throng_clip_to_walkable(ThrongSheet *sheet);
/* The segments at the moment as tints: faint, or in full with arrows and keys. Returns the segments. */
ThrongSegmentation throng_draw_tints(ThrongSheet *sheet, const ThrongMoment *moment, bool in_full);
/* One frame of the overlay video: segments, trails, boxes and groups. */
void throng_draw_overlay(ThrongSheet *sheet, const ThrongMoment *moment);

/* A flow has this colour in every picture. Id 0 stands for everyone who is in no flow. */
ThrongColour throng_flow_colour(int id);
/* Adds a key for each id that `used` marks, with the others last. */
void throng_key_flows(ThrongSheet *sheet, ThrongLegendMark mark, const bool used[THRONG_MOST_FLOWS + 1]);
