/* Visitors: real people in the simulated crowd, who are moved from outside. */
#include "sim/engine.h"

/* The room that a visitor starts with, and that which those who make way keep from the rest. */
static const double OWN_SPACE_M = 0.8, SPACING_M = 0.45, FURTHER_A_TRY_M = 0.02;
/* A visitor does not do their half of the avoiding, so others take them to be this many times as wide. */
static const float VISITOR_SIZE = 1.8F;

enum {
    TRIES = 200
};

static void put(ThrongSimulation *simulation, int index, ThrongSpot spot) {
    simulation->world.agents[index].triangle = spot.triangle;
    simulation->minds[index].before = simulation->minds[index].anchor = spot.at;
    simulation->minds[index].piece = throng_levels_piece_at(simulation->world.scenario->site.levels, spot.at);
}

/* In a crowd with no gap, they stay. */
static void make_way(ThrongSimulation *simulation, int index, ThrongPoint visitor) {
    ThrongAgent *agent = &simulation->world.agents[index];
    const ThrongSimModel *model = simulation->model;
    const ThrongMesh *mesh = throng_floor_of(simulation, index)->mesh;
    for (int attempt = 1; attempt <= TRIES; attempt++) {
        double angle = 2 * M_PI * throng_random_unit(&agent->random);
        ThrongPoint step = throng_scale((ThrongPoint){cos(angle), sin(angle)}, FURTHER_A_TRY_M * attempt);
        ThrongSpot spot = throng_mesh_slide(mesh, throng_spot_of(simulation, index), throng_add(agent->at, step));
        if (throng_distance(spot.at, visitor) < OWN_SPACE_M ||
            !throng_room_is_free(&simulation->room, spot.at, SPACING_M))
            continue;
        if (model->leave)
            model->leave(simulation->state, index);
        agent->at = spot.at;
        if (model->enter)
            model->enter(simulation->state, index);
        put(simulation, index, throng_mesh_slide(mesh, spot, agent->at));
        return;
    }
}

static void clear_space(ThrongSimulation *simulation, ThrongPoint visitor) {
    const ThrongWorld *world = &simulation->world;
    for (int i = 0; i < world->present_count; i++) {
        const ThrongAgent *agent = &world->agents[world->present[i]];
        if (throng_distance(agent->at, visitor) >= OWN_SPACE_M || agent->triangle == THRONG_NONE)
            continue;
        throng_room_empty(&simulation->room);
        for (int other = 0; other < world->present_count; other++)
            if (other != i)
                throng_room_take(&simulation->room, world->agents[world->present[other]].at);
        make_way(simulation, world->present[i], visitor);
    }
}

int throng_sim_visit(ThrongSimulation *simulation, ThrongPoint at) {
    const ThrongWorld *world = &simulation->world;
    int index = simulation->next_visitor;
    while (index < world->agent_count && world->agents[index].state != THRONG_AGENT_DUE)
        index++;
    ThrongSpot spot = throng_mesh_nearest(world->floors[0].mesh, at, NULL);
    if (index == world->agent_count || spot.triangle < 0)
        return THRONG_NONE;
    if (!world->step)
        clear_space(simulation, spot.at);
    if (!throng_arrivals_enter(simulation, index, spot))
        return THRONG_NONE;
    world->agents[index].size = VISITOR_SIZE;
    throng_trip_of(simulation, index)->due_s = world->time_s;
    throng_sim_steer(simulation, index, spot.at, (ThrongPoint){0, 0});
    return index;
}

void throng_sim_steer(ThrongSimulation *simulation, int agent, ThrongPoint at, ThrongPoint velocity) {
    ThrongAgent *visitor = &simulation->world.agents[agent];
    ThrongSpot spot = throng_mesh_nearest(throng_floor_of(simulation, agent)->mesh, at, NULL);
    if (spot.triangle < 0)
        return;
    visitor->at = spot.at;
    visitor->velocity = velocity;
    visitor->speed = (float)throng_length(velocity);
    visitor->wish = throng_direction(velocity);
    put(simulation, agent, spot);
    if (simulation->model->steer)
        simulation->model->steer(simulation->state, agent);
}
