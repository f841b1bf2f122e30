/* A stall is a knot of people who want to move, none of whom has for a while. The back of a long queue can stand as
 * long, but the people ahead of it lead to a front that moves. Those who merely walk past a knot do not excuse it,
 * unless it is only one or two people, who may long miss their turn at the side of a busy door. */
#include "core/neighbours.h"
#include "sim/engine.h"

enum {
    LEAST_KNOT = 3
};

static const double LINK_M = 1.5, SAME_PLACE_M = 5;
/* One or two who get on at this speed are only the last of a queue to set off. */
static const double SETTING_OFF_M_S = 0.1;
/* The cosine between someone's wish and the direction of those whom they may be waiting for. */
static const double AHEAD = 0.2;

typedef struct {
    const ThrongSimulation *simulation;
    GArray *wanting, *places, *knot, *found;
    ThrongNeighbours *grid;
    bool *seen; /* those who move or queue, and those who have been put in a knot */
} Search;

static bool is_stuck(const ThrongSimulation *simulation, int index) {
    return simulation->world.time_s - simulation->minds[index].anchored_s >=
           simulation->world.settings.simulation.stall_s;
}

/* Someone across a stair's edge may be off this piece's mesh, and is in sight all the same. */
static bool waits_for(const ThrongSimulation *simulation, int index, ThrongPoint other, bool is_across) {
    const ThrongAgent *agent = &simulation->world.agents[index];
    const ThrongMind *mind = &simulation->minds[index];
    bool is_ahead = throng_dot(throng_direction(throng_subtract(other, agent->at)), agent->wish) > AHEAD;
    return mind->phase != THRONG_PHASE_TRAPPED && (is_ahead || throng_length(agent->wish) == 0) &&
           (is_across ||
            throng_mesh_sight(throng_floor_of(simulation, index)->mesh, throng_spot_of(simulation, index), other) >= 0);
}

static void excuse_behind(Search *search, ThrongPoint ahead, bool is_across, GArray *excused) {
    throng_neighbours_within(search->grid, ahead, LINK_M, search->found);
    for (guint k = 0; k < search->found->len; k++) {
        int other = g_array_index(search->found, int, k), index = g_array_index(search->wanting, int, other);
        if (!search->seen[other] && (search->seen[other] = waits_for(search->simulation, index, ahead, is_across)))
            g_array_append_val(excused, other);
    }
}

/* Marks as seen those who move, then whoever waits for one of them, and so on back through each queue. */
static void excuse_queues(Search *search) {
    const int *wanting = (const int *)search->wanting->data;
    g_autoptr(GArray) excused = g_array_new(FALSE, FALSE, sizeof(int));
    for (int i = 0; i < (int)search->wanting->len; i++)
        if ((search->seen[i] = !is_stuck(search->simulation, wanting[i])))
            g_array_append_val(excused, i);
    for (guint i = 0; i < excused->len; i++) {
        int index = wanting[g_array_index(excused, int, i)];
        ThrongPoint ahead = search->simulation->minds[index].before, shifts[THRONG_MOST_IMAGES];
        excuse_behind(search, ahead, false, excused);
        for (int k = throng_passing_images(search->simulation, index, shifts); k-- > 0;)
            excuse_behind(search, throng_add(ahead, shifts[k]), true, excused);
    }
}

/* The stall's place is that of the person nearest to their goal, where it is blocked. It has no people if the knot is
 * only waiting its turn. */
static ThrongStall trace_knot(Search *search, int first) {
    const ThrongSimulation *simulation = search->simulation;
    const ThrongPoint *places = (const ThrongPoint *)search->places->data;
    ThrongStall stall = {.at = places[first], .end_s = NAN};
    double least_m = INFINITY;
    bool has_movers = false;
    g_array_set_size(search->knot, 0);
    g_array_append_val(search->knot, first);
    search->seen[first] = true;
    for (guint i = 0; i < search->knot->len; i++) {
        int member = g_array_index(search->knot, int, i), index = g_array_index(search->wanting, int, member);
        const ThrongMind *mind = &simulation->minds[index];
        const ThrongAgent *agent = &simulation->world.agents[index];
        has_movers |= throng_dot(agent->velocity, agent->wish) > SETTING_OFF_M_S;
        stall.no_way |= mind->phase == THRONG_PHASE_TRAPPED;
        stall.start_s = fmax(stall.start_s, mind->anchored_s);
        stall.at = mind->way_m < least_m ? places[member] : stall.at;
        least_m = fmin(least_m, mind->way_m);
        throng_neighbours_within(search->grid, places[member], LINK_M, search->found);
        for (guint k = 0; k < search->found->len; k++) {
            int other = g_array_index(search->found, int, k);
            has_movers |= !is_stuck(simulation, g_array_index(search->wanting, int, other));
            if (!search->seen[other])
                g_array_append_val(search->knot, other);
            search->seen[other] = true;
        }
    }
    stall.people = has_movers && !stall.no_way && search->knot->len < LEAST_KNOT ? 0 : (int)search->knot->len;
    return stall;
}

/* Stalls that were open until this review have its time as their end. */
static void note(GArray *stalls, ThrongStall stall, double now_s) {
    for (guint i = 0; i < stalls->len; i++) {
        ThrongStall *known = &g_array_index(stalls, ThrongStall, i);
        if (!(known->end_s < stall.start_s) && known->no_way == stall.no_way && known->end_s <= now_s &&
            throng_distance(known->at, stall.at) < SAME_PLACE_M) {
            *known = (ThrongStall){known->at, known->start_s, NAN, stall.people, stall.no_way};
            return;
        }
        if (isnan(known->end_s) && known->no_way && stall.no_way) {
            known->people += stall.people;
            return;
        }
    }
    g_array_append_val(stalls, stall);
}

static int find_stalls(ThrongSimulation *simulation, GArray *wanting) {
    g_autoptr(GArray) places = g_array_sized_new(FALSE, FALSE, sizeof(ThrongPoint), wanting->len);
    for (guint i = 0; i < wanting->len; i++)
        g_array_append_val(places, simulation->world.agents[g_array_index(wanting, int, i)].at);
    g_autoptr(ThrongNeighbours) grid = throng_neighbours_new((ThrongPoint *)places->data, (int)places->len, LINK_M);
    g_autoptr(GArray) knot = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(int));
    g_autofree bool *seen = g_new0(bool, wanting->len);
    Search search = {simulation, wanting, places, knot, found, grid, seen};
    excuse_queues(&search);
    int people = 0;
    for (guint i = 0; i < wanting->len; i++) {
        if (seen[i])
            continue;
        ThrongStall stall = trace_knot(&search, (int)i);
        people += stall.people;
        if (stall.people)
            note(simulation->outcome.stalls, stall, simulation->world.time_s);
    }
    return people;
}

int throng_stalls_review(ThrongSimulation *simulation) {
    const ThrongWorld *world = &simulation->world;
    GArray *stalls = simulation->outcome.stalls;
    for (guint i = 0; i < stalls->len; i++)
        if (isnan(g_array_index(stalls, ThrongStall, i).end_s))
            g_array_index(stalls, ThrongStall, i).end_s = world->time_s;
    g_autoptr(GArray) wanting = g_array_new(FALSE, FALSE, sizeof(int));
    bool any = false;
    for (int i = 0; i < world->present_count; i++) {
        ThrongPhase phase = simulation->minds[world->present[i]].phase;
        if (phase != THRONG_PHASE_WALKING && phase != THRONG_PHASE_HELD && phase != THRONG_PHASE_TRAPPED)
            continue;
        g_array_append_vals(wanting, &world->present[i], 1);
        any |= is_stuck(simulation, world->present[i]);
    }
    return any ? find_stalls(simulation, wanting) : 0;
}
