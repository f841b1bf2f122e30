/* The participant on the floor. The page says where they are, and they get as far towards there as the walls allow. */
#pragma once

#include "vr/passages.h"

typedef struct {
    const ThrongWorld *world;
    ThrongMesh *mesh; /* the crowd's floor, without its gates, and without the bevels that no one can see */
    ThrongSpot spot;  /* on the sheet */
    ThrongGateWait gate;
    double time_s; /* of the spot */
    ThrongPoint velocity;
} ThrongVisitor;

/* Whether the scenario's floor is only where filmed people walked, so that its edges are no walls. */
bool throng_place_is_unwalled(const ThrongScenario *scenario);
/* What the participant can walk on: the scenario's floor or, in an unwalled place, its convex hull. */
ThrongShape *throng_place_ground(const ThrongScenario *scenario);

/* Puts them at the staging's start, or else where vr/start.h chooses. The caller clears `visitor` whatever happens. */
bool throng_visitor_start(ThrongVisitor *visitor, const ThrongWorld *world, double *heading_deg, ThrongError *error);
/* Takes up the world's floor after a change, and steps out from under whatever has come down on them. */
bool throng_visitor_refloor(ThrongVisitor *visitor, const ThrongWorld *world, ThrongError *error);
/* `to` is in the building's coordinates. Returns what stepping onto or off a stair has added to their place on the
 * sheet. */
ThrongPoint throng_visitor_move(ThrongVisitor *visitor, ThrongPoint to, double time_s);
/* Where a place of the sheet is in the building, with the height of the floor there. */
ThrongPoint3 throng_place_in_building(const ThrongWorld *world, ThrongPoint at);
/* Where they will be at `time_s`, and how they will be moving. */
ThrongPoint throng_visitor_expect(const ThrongVisitor *visitor, double time_s, ThrongPoint *velocity);
void throng_visitor_clear(ThrongVisitor *visitor);
