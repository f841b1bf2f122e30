#include "fit/scenario/standing.h"

#include "core/neighbours.h"
#include "run/wording.h"

/* Bodies in the densest crowd are this far apart, centre to centre. */
static const double CLOSEST_M = 0.3;
/* The floor is not theirs if this share of people start this far from it. */
static const double ASTRAY_SHARE = 0.25, ASTRAY_M = 1.5;
static const double NOTICED_M = 0.005;

enum {
    PARTING_ROUNDS = 50
};

/* Returns whether anyone had to move. */
static bool part(ThrongPoint *places, int count, double closest_m, const ThrongFloor *floor) {
    g_autoptr(ThrongNeighbours) neighbours = throng_neighbours_new(places, count, closest_m);
    g_autoptr(GArray) near = g_array_new(FALSE, FALSE, sizeof(int));
    bool moved = false;
    for (int i = 0; i < count; i++) {
        throng_neighbours_within(neighbours, places[i], closest_m, near);
        for (guint k = 0; k < near->len; k++) {
            int other = g_array_index(near, int, k);
            double apart_m = throng_distance(places[i], places[other]);
            if (other == i || apart_m >= closest_m)
                continue;
            ThrongPoint away = apart_m > 0 ? throng_scale(throng_subtract(places[i], places[other]), 1 / apart_m)
                                           : (ThrongPoint){cos(i), sin(i)};
            ThrongPoint push = throng_scale(away, (closest_m - apart_m) / 2 + NOTICED_M);
            places[i] = throng_floor_nearest(floor, throng_add(places[i], push));
            places[other] = throng_floor_nearest(floor, throng_subtract(places[other], push));
            moved = true;
        }
    }
    return moved;
}

bool throng_places_part(ThrongPoint *places, int count, double closest_m, const ThrongFloor *floor) {
    for (int round = 0; round < PARTING_ROUNDS; round++)
        if (!part(places, count, closest_m, floor))
            return true;
    return false;
}

bool throng_people_stand(ThrongScenario *scenario, const ThrongFloor *floor, ThrongError *error) {
    ThrongPerson *people = (ThrongPerson *)scenario->people->data;
    int count = (int)scenario->people->len, at_start = 0, moved = 0, astray = 0, furthest = 0;
    g_autofree ThrongPoint *places = g_new(ThrongPoint, count);
    for (int i = 0; i < count; i++) {
        places[i] = throng_floor_nearest(floor, people[i].at);
        at_start += people[i].start_s == people[0].start_s;
        for (guint k = 0; people[i].via && k < people[i].via->len; k++) {
            ThrongWaypoint *waypoint = &g_array_index(people[i].via, ThrongWaypoint, k);
            waypoint->at = throng_floor_nearest(floor, waypoint->at);
        }
    }
    throng_places_part(places, at_start, CLOSEST_M, floor);
    double furthest_m = 0;
    for (int i = 0; i < count; i++) {
        double move_m = throng_distance(places[i], people[i].at);
        moved += move_m > NOTICED_M;
        astray += move_m > ASTRAY_M;
        furthest = move_m > furthest_m ? i : furthest;
        furthest_m = MAX(furthest_m, move_m);
        people[i].at = places[i];
    }
    if (astray > ASTRAY_SHARE * count)
        return throng_fail(error,
                           "has %d of its %d people start well outside the walkable area, person %d by %s m; correct "
                           "walkable in the scene, and analyse again",
                           astray, count, people[furthest].id, throng_words_number(furthest_m, 1).text);
    if (moved)
        throng_scenario_note(scenario,
                             "%s moved clear of a wall or of another person; the furthest is that of person "
                             "%d at %s s, by %s m.",
                             throng_words_counted(moved, "start was", "starts were").text, people[furthest].id,
                             throng_words_number(people[furthest].start_s, 1).text,
                             throng_words_number(furthest_m, 2).text);
    return true;
}
