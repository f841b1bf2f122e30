/* Whose turn it is to leave (after Nicás Miquel), and who changes their way.
 *
 * Subscription: those bound for an exit are its subscribers, and no more set off while it has its fill.
 * Staggering: someone sets off once 5 - sum(2 / r^2) - min(0.1 d, 1) + min(0.2 t, 1) passes a threshold, where r are
 * the distances to the people in their way, d is that to the exit, and t the time that they have waited.
 * Switching: people who face a queue, and are not yet close to its head, change to a way that gets them out sooner. */
#include "core/heap.h"
#include "sim/engine.h"

static const double TURNS_EVERY_S = 0.2, SWITCHES_EVERY_S = 2;
static const double RAY_M = 6, RAY_HALF_WIDTH_M = 0.3;
/* Those further back in the file at a gate may still change to another. */
static const double AT_GATE_M = 1.2;

typedef struct {
    int *counts;   /* for each exit */
    bool *is_full; /* likewise */
} Subscriptions;

double throng_leaving_hindrance(ThrongSimulation *simulation, int index, ThrongPoint aim) {
    const ThrongWorld *world = &simulation->world;
    if (!simulation->onlookers) {
        g_autofree ThrongPoint *places = g_new(ThrongPoint, world->present_count);
        for (int i = 0; i < world->present_count; i++)
            places[i] = world->agents[world->present[i]].at;
        simulation->onlookers = throng_neighbours_new(places, world->present_count, RAY_M / 2);
    }
    ThrongPoint at = world->agents[index].at, ray = throng_direction(throng_subtract(aim, at));
    double half_m = fmin(RAY_M, throng_distance(aim, at)) / 2, sum = 0;
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(int));
    throng_neighbours_within(simulation->onlookers, throng_add(at, throng_scale(ray, half_m)),
                             half_m + RAY_HALF_WIDTH_M, found);
    for (guint k = 0; k < found->len; k++) {
        ThrongPoint off = throng_subtract(world->agents[world->present[g_array_index(found, int, k)]].at, at);
        if (throng_dot(off, ray) > 0 && fabs(throng_cross(ray, off)) < RAY_HALF_WIDTH_M)
            sum += 2 / throng_dot(off, off);
    }
    return sum;
}

static bool is_under_way(const ThrongSimulation *simulation, int index) {
    ThrongPhase phase = simulation->minds[index].phase;
    return (phase == THRONG_PHASE_WALKING || phase == THRONG_PHASE_HELD) &&
           simulation->world.agents[index].target != THRONG_NONE;
}

static void consider_switch(ThrongSimulation *simulation, int index) {
    const ThrongWorld *world = &simulation->world;
    const ThrongAgent *agent = &world->agents[index];
    const ThrongMind *mind = &simulation->minds[index];
    const ThrongTarget *target = throng_target(world, agent->target);
    bool is_committed = target->type == THRONG_TARGET_GATE
                            ? mind->line == THRONG_LINE_IN && throng_target_beyond_m(target, agent->at) > -AT_GATE_M
                            : mind->way_m < world->settings.leaving.committed_m;
    if (mind->phase != THRONG_PHASE_WALKING || is_committed || target->type == THRONG_TARGET_OFF_STAIR)
        return;
    int given = throng_goals_given_exit(simulation, index);
    ThrongRoutePlan course = {.target = THRONG_NONE};
    if (mind->errand == THRONG_ERRAND_LEAVE && given != THRONG_NONE && given != agent->exit)
        course = throng_route_shortest(simulation, index, given);
    if (course.target == THRONG_NONE)
        course = throng_route_better(simulation, index, given == agent->exit ? given : THRONG_NONE, NULL);
    if (course.target == THRONG_NONE)
        return;
    throng_route_book(simulation, index, -1);
    double anchored_s = mind->anchored_s;
    throng_goals_take_course(simulation, index, &course);
    simulation->minds[index].anchored_s = anchored_s;
    throng_route_book(simulation, index, 1);
}

static void review_routes(ThrongSimulation *simulation) {
    const ThrongWorld *world = &simulation->world;
    throng_forecast_empty(simulation->forecast);
    for (int i = 0; i < world->present_count; i++)
        if (is_under_way(simulation, world->present[i]))
            throng_route_book(simulation, world->present[i], 1);
    for (int i = 0; i < world->present_count; i++)
        if (is_under_way(simulation, world->present[i]))
            consider_switch(simulation, world->present[i]);
}

static void subscribe(const ThrongSimulation *simulation, Subscriptions *subscriptions, int exit) {
    if (exit != THRONG_NONE)
        subscriptions->is_full[exit] =
            ++subscriptions->counts[exit] >= simulation->world.settings.leaving.subscribers &&
            simulation->world.settings.leaving.subscribers;
}

static bool has_clear_way(ThrongSimulation *simulation, int index, const ThrongRoutePlan *course) {
    ThrongLeavingSettings settings = simulation->world.settings.leaving;
    double waited_s = simulation->world.time_s - simulation->minds[index].until_s;
    return !settings.staggered || waited_s >= settings.longest_wait_s ||
           5 - throng_leaving_hindrance(simulation, index, course->leg.to) - fmin(0.1 * course->leg.length_m, 1) +
                   fmin(0.2 * waited_s, 1) >=
               settings.threshold;
}

static void consider_start(ThrongSimulation *simulation, Subscriptions *subscriptions, int index) {
    const ThrongWorld *world = &simulation->world;
    const ThrongAgent *agent = &world->agents[index];
    const ThrongItinerary *plan = &world->plans[index];
    bool follows = plan->leader != index && world->settings.ways.groups &&
                   world->agents[plan->leader].state != THRONG_AGENT_FALLEN;
    if (follows && simulation->minds[plan->leader].phase == THRONG_PHASE_READY)
        return;
    ThrongRoutePlan course = throng_route_shortest(simulation, index, agent->exit);
    if (!follows && course.target != THRONG_NONE && subscriptions->is_full[agent->exit]) {
        if (!world->settings.leaving.switching || plan->exit != THRONG_NONE)
            return;
        course = throng_route_better(simulation, index, THRONG_NONE, subscriptions->is_full);
        if (course.target == THRONG_NONE)
            return;
    }
    if (!follows && course.target != THRONG_NONE && !has_clear_way(simulation, index, &course))
        return;
    throng_goals_set_off(simulation, index);
    if (!follows && course.target != THRONG_NONE)
        throng_goals_take_course(simulation, index, &course);
    subscribe(simulation, subscriptions, agent->exit);
}

static void give_turns(ThrongSimulation *simulation) {
    const ThrongWorld *world = &simulation->world;
    g_auto(ThrongHeap) nearest_first = {0};
    g_autofree int *counts = g_new0(int, world->scenario->exits->len);
    g_autofree bool *is_full = g_new0(bool, world->scenario->exits->len);
    Subscriptions subscriptions = {counts, is_full};
    for (int i = 0; i < world->present_count; i++) {
        int index = world->present[i];
        if (simulation->minds[index].phase == THRONG_PHASE_READY)
            throng_heap_push(&nearest_first, simulation->minds[index].way_m, index);
        else
            subscribe(simulation, &subscriptions, world->agents[index].exit);
    }
    for (ThrongHeapItem next; throng_heap_pop(&nearest_first, &next);)
        consider_start(simulation, &subscriptions, next.value);
}

void throng_leaving_review(ThrongSimulation *simulation) {
    const ThrongWorld *world = &simulation->world;
    ThrongLeavingSettings settings = world->settings.leaving;
    if ((settings.staggered || settings.subscribers) && throng_every(world, TURNS_EVERY_S))
        give_turns(simulation);
    bool has_choice = world->targets->len > 1 || simulation->openings->len > 1;
    if (settings.switching && has_choice && world->step && throng_every(world, SWITCHES_EVERY_S))
        review_routes(simulation);
    g_clear_pointer(&simulation->onlookers, throng_neighbours_free);
}
