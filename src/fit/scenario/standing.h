/* Observed places as places to start from: a simulator refuses people who stand in a wall or in each other. */
#pragma once

#include "core/error.h"
#include "core/scenario.h"
#include "fit/scenario/floor.h"

/* Pushes places on the floor apart until none are closer than that. False if there is no room for it. */
bool throng_places_part(ThrongPoint *places, int count, double closest_m, const ThrongFloor *floor);
/* Moves the scenario's people and their waypoints as little as it takes, and notes what moved. Fails if so many are far
 * from the floor that it cannot be theirs. */
bool throng_people_stand(ThrongScenario *scenario, const ThrongFloor *floor, ThrongError *error);
