/* What happens at a target. People leave, or are carried between a stair and a level. Where the target is metered, they
 * are held at its line until it is their turn, and the crowd behind them queues by itself. */
#include "sim/engine.h"

/* A metered target lets this many seconds' worth of people through abreast. */
static const double ABREAST_S = 1;
/* Two who have waited this long for each other's place at a stair's end change places. */
static const double EXCHANGE_S = 1;
/* Someone who is moved this far while they are held has to walk up again. */
static const double PUSHED_M = 0.45;
/* Those this near to a stair's edge are seen by the people on the other piece. */
static const double SEEN_ACROSS_M = 1.5;

enum {
    MOST_CHANGES_OF_PIECE = 2000 /* so that the ids of a track's parts fit an int */
};

void throng_passing_hold(ThrongSimulation *simulation, int index) {
    throng_goals_take_up(simulation, index, THRONG_PHASE_HELD, THRONG_GOAL_STAND);
    simulation->minds[index].until_s = simulation->world.time_s;
    g_array_append_val(simulation->turnstiles[simulation->world.agents[index].target].people, index);
}

void throng_passing_count(ThrongSimulation *simulation, const ThrongTarget *target) {
    const ThrongLevels *levels = simulation->world.scenario->site.levels;
    int index = target->index + (target->type == THRONG_TARGET_GATE && levels ? (int)levels->stairs->len : 0);
    throng_use_add(&g_array_index(simulation->outcome.passages, ThrongExitUse, index), simulation->world.time_s);
}

/* The model has moved them; the engine follows. */
static void arrive(ThrongSimulation *simulation, int index, const ThrongTarget *target) {
    ThrongWorld *world = &simulation->world;
    ThrongAgent *agent = &world->agents[index];
    ThrongMind *mind = &simulation->minds[index];
    const ThrongFloorPlan *floor = throng_floor_of(simulation, index);
    agent->at = throng_add(agent->at, target->shift);
    mind->sampled_at = throng_add(mind->sampled_at, target->shift);
    ThrongSpot spot =
        throng_mesh_slide(floor->mesh, throng_passage_graph_arrival(floor->passages, agent->target), agent->at);
    agent->at = simulation->model->walks_on_mesh ? spot.at : agent->at;
    agent->triangle = spot.triangle;
    mind->before = spot.at;
    mind->piece = throng_levels_piece_at(world->scenario->site.levels, spot.at);
    if (simulation->recorder)
        throng_recorder_end(simulation->recorder, index, agent->id);
    if (++mind->changes_of_piece > MOST_CHANGES_OF_PIECE)
        throng_fail(&simulation->failure, "person %d steps on and off stairs more than %d times; give fewer waypoints",
                    agent->id, MOST_CHANGES_OF_PIECE);
    if (target->type == THRONG_TARGET_ONTO_STAIR)
        throng_passing_count(simulation, target);
    throng_goals_go_on(simulation, index);
}

/* With someone who has been held as long on the other piece. */
static bool exchange(ThrongSimulation *simulation, int index, const ThrongTarget *target) {
    GArray *opposite = simulation->turnstiles[target->twin].people;
    double since_s = simulation->world.time_s - EXCHANGE_S;
    int other = opposite->len ? g_array_index(opposite, int, 0) : THRONG_NONE;
    if (other == THRONG_NONE || simulation->minds[index].until_s > since_s ||
        simulation->minds[other].until_s > since_s ||
        throng_passage_graph_arrival(throng_floor_of(simulation, other)->passages, target->twin).triangle < 0)
        return false;
    simulation->model->exchange(simulation->state, index, other, target->shift);
    g_array_remove_index(opposite, 0);
    arrive(simulation, other, throng_target(&simulation->world, target->twin));
    return true;
}

static bool pass(ThrongSimulation *simulation, int index, const ThrongTarget *target) {
    if (target->type == THRONG_TARGET_EXIT) {
        throng_goals_leave(simulation, index, target->index);
        return true;
    }
    const ThrongSimModel *model = simulation->model;
    if (model->carry && !model->carry(simulation->state, index, target->shift, NULL) &&
        !exchange(simulation, index, target))
        return false;
    arrive(simulation, index, target);
    return true;
}

static bool is_still_open(const ThrongSimulation *simulation, int index, int target) {
    const ThrongPassageGraph *passages = throng_floor_of(simulation, index)->passages;
    return target < passages->first_passage ? throng_target(&simulation->world, target)->is_open
                                            : throng_passage_graph_arrival(passages, target).triangle >= 0;
}

static bool is_pushed_back(const ThrongSimulation *simulation, int index) {
    return throng_distance(simulation->world.agents[index].at, simulation->minds[index].anchor) > PUSHED_M;
}

static void serve(ThrongSimulation *simulation, int target_index) {
    const ThrongWorld *world = &simulation->world;
    const ThrongTarget *target = throng_target(world, target_index);
    ThrongTurnstile *turnstile = &simulation->turnstiles[target_index];
    guint kept = 0;
    for (guint i = 0; i < turnstile->people->len; i++) {
        int index = g_array_index(turnstile->people, int, i);
        if (world->agents[index].state != THRONG_AGENT_INSIDE)
            continue;
        if (!is_still_open(simulation, index, target_index))
            throng_goals_pursue(simulation, index);
        else if (is_pushed_back(simulation, index))
            throng_goals_head_for(simulation, index, target_index);
        else if (turnstile->free_s > world->time_s + ABREAST_S || !pass(simulation, index, target))
            g_array_index(turnstile->people, int, kept++) = index;
        else if (target->is_metered)
            turnstile->free_s = fmax(turnstile->free_s, world->time_s) + 1 / target->per_s;
    }
    g_array_set_size(turnstile->people, kept);
}

void throng_passing_review(ThrongSimulation *simulation) {
    for (int i = 0; i < (int)simulation->world.targets->len; i++)
        if (throng_target(&simulation->world, i)->type != THRONG_TARGET_GATE)
            serve(simulation, i);
}

int throng_passing_images(const ThrongSimulation *simulation, int index, ThrongPoint shifts[THRONG_MOST_IMAGES]) {
    const ThrongWorld *world = &simulation->world;
    const GArray *ends = simulation->stair_ends ? simulation->stair_ends->pdata[simulation->minds[index].piece] : NULL;
    int count = 0;
    for (guint k = 0; ends && k < ends->len && count < THRONG_MOST_IMAGES; k++) {
        const ThrongTarget *end = throng_target(world, g_array_index(ends, int, k));
        double beyond_m = throng_target_beyond_m(end, world->agents[index].at);
        double share = throng_segment_share(end->from, end->to, world->agents[index].at);
        if (beyond_m >= -SEEN_ACROSS_M && beyond_m <= THRONG_APRON_M && share > 0 && share < 1)
            shifts[count++] = end->shift;
    }
    return count;
}

void throng_passing_list_images(ThrongSimulation *simulation) {
    ThrongWorld *world = &simulation->world;
    g_array_set_size(world->images, 0);
    for (int i = 0; i < world->present_count; i++) {
        ThrongPoint shifts[THRONG_MOST_IMAGES];
        for (int k = 0, count = throng_passing_images(simulation, world->present[i], shifts); k < count; k++)
            g_array_append_vals(world->images, &(ThrongAgentImage){world->present[i], shifts[k]}, 1);
    }
}
