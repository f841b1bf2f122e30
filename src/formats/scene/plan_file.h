/* Floor plans: WKT, GeoJSON and DXF. */
#pragma once

#include "core/error.h"
#include "core/shape.h"
#include "core/site.h"

/* In metres. It has a floor, something solid, or both. Owns everything that it points to. */
typedef struct {
    ThrongShape *floor; /* NULL: it is still to be found, between what is solid */
    ThrongShape *solid; /* walls and obstacles; or NULL */
    GArray *exits;      /* of ThrongZone, convex and perhaps without a name; empty if the plan marks none */
    bool unit_assumed;  /* nothing names a unit, and metres were taken */
} ThrongPlan;

/* The user's options; each may be NULL. */
typedef struct {
    const char *layers, *unit, *align;
} ThrongPlanChoices;

/* Adds sentences for the user to `notes`. The caller clears `plan`, whatever the outcome. */
bool throng_plan_read(const char *path, ThrongPlanChoices choices, ThrongPlan *plan, GPtrArray *notes,
                      ThrongError *error);
void throng_plan_clear(ThrongPlan *plan);

/* What is not solid, the insides of pillars included. Walls alone enclose whatever lies within their hull; one of the
 * `exits`, an array of ThrongZone, may lie beyond a door in them. */
ThrongShape *throng_plan_open_ground(const ThrongPlan *plan, const GArray *exits);
/* Lines, made solid. */
ThrongShape *throng_plan_walls(const ThrongShape *lines);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ThrongPlan, throng_plan_clear)
