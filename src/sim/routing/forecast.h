/* A forecast of the queues at every bottleneck: each opening, stair, gate and exit.
 *
 * Everyone's route is booked at the bottlenecks along it, by how far they still have to go there. Each bottleneck is
 * then a point queue, which serves people in that order at its capacity. A route takes as long as its worst bottleneck
 * makes it: time lost in one queue is not lost again in the next. */
#pragma once

#include "sim/routing/passage_graph.h"
#include "sim/routing/ways.h"

/* A way to a destination, by way of the next target. */
typedef struct {
    int target, destination; /* the same, unless it leads over stairs or through gates */
    int detour;              /* THRONG_NONE, or the side of an opening to pass first: twice its index, plus 0 or 1 */
    ThrongLeg leg;           /* towards the target; not used with a detour */
    double least_m;          /* the way to the target counts as no shorter: that far back begins its queue */
} ThrongRoutePlan;

typedef struct {
    double length_m;  /* of level walking */
    double time_s;    /* with the waits */
    bool is_squeezed; /* it leads through a gap that people do not take by choice */
} ThrongProspect;

typedef struct ThrongForecast ThrongForecast;

/* It holds on to the world's floors, and is made anew when they change. `openings` is an array of ThrongWall. */
ThrongForecast *throng_forecast_new(const ThrongWorld *world, const GArray *openings);
void throng_forecast_free(ThrongForecast *forecast);
void throng_forecast_empty(ThrongForecast *forecast);
/* `people` is 1, or -1 to take a booking back. */
void throng_forecast_book(ThrongForecast *forecast, int mask, ThrongPoint from, const ThrongRoutePlan *course,
                          int people);
/* Its length is infinite for a detour from which the shortest way leads back through the same opening. */
ThrongProspect throng_forecast_weigh(ThrongForecast *forecast, int mask, ThrongPoint from,
                                     const ThrongRoutePlan *course, double speed_m_s);
/* The length of the way to the target of a course with a detour. */
double throng_forecast_detour_m(ThrongForecast *forecast, int mask, ThrongPoint from, const ThrongRoutePlan *course);
/* The point just beyond an opening, on that side. */
ThrongPoint throng_detour_point(const ThrongForecast *forecast, int detour);
