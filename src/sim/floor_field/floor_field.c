/* The automaton as one of the engine's models. */
#include "core/limits.h"
#include "sim/floor_field/automaton.h"
#include "sim/model.h"

/* The trace is diffused this often; with the settings' limits, that is stable. */
static const double FADE_S = 0.2, LONG_AGO_S = -1e3;
/* The crowd is counted this often, or less where that would mean marching over more cells a second than its
 * size warrants. */
static const double COUNT_S = 2, MARCHED_A_PERSON = 30, FEWEST_MARCHED = 2e4, MOST_MARCHED = 3e5;
/* People also keep their distance from where a visitor will be in this time. */
static const double VISITOR_AHEAD_S = 1.2;

/* In two minutes of an even flow of 3 people/m² at 1 m/s, random steps raise the crowd pressure this high in a few
 * places of a hundred. */
static const double PRESSURE_NOISE_PER_S2 = 0.05;

enum {
    /* How many cells are tried for someone whose own is taken: one of the first crowd, and one who comes later. */
    FIRST_SEARCH = 4000,
    LATER_SEARCH = 9,
};

/* Returns how many there were. */
static int forget(const ThrongWorld *world, ThrongExitField *fields) {
    int count = 0;
    for (guint exit = 0; fields && exit < world->targets->len; exit++) {
        count += fields[exit].way_m != NULL;
        g_clear_pointer(&fields[exit].way_m, g_free);
    }
    return count;
}

static void clear_storeys(ThrongAutomaton *automaton) {
    for (int i = 0; i < automaton->world->floor_count; i++) {
        ThrongStorey *storey = &automaton->storeys[i];
        forget(automaton->world, storey->fields);
        forget(automaton->world, storey->detours);
        g_free(storey->fields);
        g_free(storey->detours);
        if (storey->lattice != automaton->site)
            throng_lattice_free(storey->lattice);
    }
}

static ThrongLattice *lay_cells(const ThrongWorld *world, const ThrongShape *floor, ThrongGrid grid) {
    ThrongLattice *lattice = throng_lattice_new(floor, grid);
    throng_necks_shut(lattice, 2 * world->settings.ways.clearance_m);
    return lattice;
}

static void refloor(void *state) {
    ThrongAutomaton *automaton = state;
    const ThrongWorld *world = automaton->world;
    clear_storeys(automaton);
    g_autoptr(ThrongShape) walkable = throng_shape_read(world->scenario->site.walkable_wkt);
    for (int i = 0; i < world->floor_count; i++) {
        const ThrongShape *floor = world->floors[i].shape;
        bool is_bare = GEOSEqualsExact_r(throng_geos(), floor, walkable, 0) == 1;
        automaton->storeys[i] =
            (ThrongStorey){is_bare ? automaton->site : lay_cells(world, floor, automaton->site->grid),
                           g_new0(ThrongExitField, world->targets->len), g_new0(ThrongExitField, world->targets->len)};
    }
}

static void *open_automaton(ThrongWorld *world, ThrongError *error) {
    const ThrongFloorFieldSettings *settings = &world->settings.floor_field;
    g_autoptr(ThrongShape) walkable = throng_shape_read(world->scenario->site.walkable_wkt);
    ThrongGrid grid;
    if (!throng_lattice_grid(walkable, settings->cell_m, &grid, error))
        return NULL;
    guint exits = world->targets->len;
    if ((double)throng_grid_size(&grid) * exits * world->floor_count > THRONG_MOST_EXIT_CELLS) {
        throng_fail(error,
                    "%u exits, stair ends and sides of gates on %d cells pass the floor field's limit of %d million "
                    "cells for all together; use "
                    "--model orca, or join exits",
                    exits, throng_grid_size(&grid), THRONG_MOST_EXIT_CELLS / 1000000);
        return NULL;
    }
    ThrongAutomaton *automaton = g_new(ThrongAutomaton, 1);
    *automaton = (ThrongAutomaton){
        .world = world,
        .settings = settings,
        .site = lay_cells(world, walkable, grid),
        .storeys = g_new0(ThrongStorey, world->floor_count),
        .seats = g_new(ThrongSeat, throng_grid_size(&grid)),
        .occupants = g_new(int, throng_grid_size(&grid)),
        .walkers = g_new0(ThrongCellWalker, world->agent_count),
        .headings = g_new0(ThrongHeading, world->agent_count),
        .shown = g_new0(ThrongPoint, world->agent_count),
        .descents = g_malloc0_n(world->agent_count, sizeof *automaton->descents),
        .deciders = g_new(int, world->agent_count),
        .time_gap_s = throng_time_gap_s(settings, 1),
        .trace = throng_trace_new(&grid),
        .crowding = throng_crowding_new(&grid),
        .ready = g_new0(uint64_t, throng_grid_size(&grid) / 64 + 1),
        .bids = g_array_new(FALSE, FALSE, sizeof(ThrongMove)),
        .stuck = g_array_new(FALSE, FALSE, sizeof(int)),
    };
    if (settings->true_widths)
        automaton->necks = throng_necks_find(automaton->site);
    automaton->room_around = throng_room_around(automaton->site);
    for (int cell = 0; cell < throng_grid_size(&grid); cell++) {
        automaton->seats[cell] = (ThrongSeat){.left_s = LONG_AGO_S};
        automaton->occupants[cell] = THRONG_NONE;
    }
    refloor(automaton);
    return automaton;
}

static bool enter(void *state, int agent) {
    ThrongAutomaton *automaton = state;
    const ThrongWorld *world = automaton->world;
    ThrongAgent *person = &world->agents[agent];
    const ThrongLattice *floor = automaton->storeys[person->mask].lattice;
    int cell = throng_lattice_nearest(floor, person->at), step;
    if (cell >= 0 && (automaton->occupants[cell] != THRONG_NONE || automaton->seats[cell].left_s > world->time_s))
        cell = throng_automaton_search(automaton, floor, cell, floor, true, world->step ? LATER_SEARCH : FIRST_SEARCH,
                                       &step);
    if (cell < 0)
        return false;
    person->at = throng_lattice_point(floor, cell);
    automaton->occupants[cell] = agent;
    automaton->headings[agent] = (ThrongHeading){0, 0};
    automaton->walkers[agent] = (ThrongCellWalker){.cell = cell,
                                                   .came_from = cell,
                                                   .from = person->at,
                                                   .to = person->at,
                                                   .start_s = LONG_AGO_S,
                                                   .ready_s = world->time_s,
                                                   .advanced_s = world->time_s};
    return true;
}

/* Those behind keep their time gap, as if the other had walked on. */
static void leave(void *state, int agent) {
    ThrongAutomaton *automaton = state;
    throng_automaton_vacate(automaton, agent, fmax(automaton->walkers[agent].ready_s, automaton->world->time_s));
}

/* They glide from where they are to the cell. */
static void glide(ThrongAutomaton *automaton, int agent, ThrongPoint shift, int cell) {
    const ThrongWorld *world = automaton->world;
    ThrongCellWalker *walker = &automaton->walkers[agent];
    ThrongPoint from = throng_add(world->agents[agent].at, shift);
    ThrongPoint to = throng_lattice_point(automaton->storeys[world->agents[agent].mask].lattice, cell);
    double ready_s = world->time_s + throng_distance(from, to) / world->plans[agent].speed_m_s;
    automaton->occupants[cell] = agent;
    *walker = (ThrongCellWalker){.cell = cell,
                                 .came_from = cell,
                                 .from = from,
                                 .to = to,
                                 .start_s = world->time_s,
                                 .ready_s = fmax(ready_s, walker->ready_s),
                                 .advanced_s = ready_s};
}

static bool carry(void *state, int agent, ThrongPoint shift, const ThrongPoint *to) {
    ThrongAutomaton *automaton = state;
    const ThrongLattice *floor = automaton->storeys[automaton->world->agents[agent].mask].lattice;
    int cell = throng_lattice_nearest(floor, to ? *to : throng_add(automaton->walkers[agent].to, shift));
    if (cell < 0 || automaton->occupants[cell] != THRONG_NONE)
        return false;
    leave(state, agent);
    glide(automaton, agent, shift, cell);
    return true;
}

static void exchange(void *state, int first, int second, ThrongPoint shift) {
    ThrongAutomaton *automaton = state;
    int cell = automaton->walkers[first].cell;
    glide(automaton, first, shift, automaton->walkers[second].cell);
    glide(automaton, second, throng_scale(shift, -1), cell);
}

/* A visitor holds the nearest cell that is free, and is never ready to take a step of the automaton's. They stand
 * between cells, so those that they reach into count as only just left. */
static void steer(void *state, int agent) {
    ThrongAutomaton *automaton = state;
    const ThrongAgent *person = &automaton->world->agents[agent];
    const ThrongLattice *floor = automaton->storeys[person->mask].lattice;
    ThrongCellWalker *walker = &automaton->walkers[agent];
    automaton->occupants[walker->cell] = THRONG_NONE;
    int cell = throng_lattice_nearest(floor, person->at), step;
    if (cell >= 0 && automaton->occupants[cell] != THRONG_NONE)
        cell = throng_automaton_search(automaton, floor, cell, floor, true, LATER_SEARCH, &step);
    walker->cell = cell >= 0 ? cell : walker->cell;
    walker->came_from = walker->cell;
    walker->from = walker->to = person->at;
    walker->ready_s = INFINITY;
    automaton->occupants[walker->cell] = agent;
    ThrongPoint ahead = throng_add(person->at, throng_scale(person->velocity, VISITOR_AHEAD_S));
    for (step = 0; step < THRONG_STEPS; step++) {
        int beside = walker->cell + floor->stride[step];
        if (throng_lattice_linked(floor, walker->cell, step) &&
            throng_segment_distance(person->at, ahead, throng_lattice_point(floor, beside)) < THRONG_VISITOR_M)
            automaton->seats[beside].left_s =
                fmax(automaton->seats[beside].left_s, automaton->world->time_s + 2 * automaton->world->step_s);
    }
}

/* So many that the quickest need not wait for the next tick after a step. */
static int ticks_a_step(const ThrongAutomaton *automaton) {
    const ThrongWorld *world = automaton->world;
    float quickest = 0;
    for (int i = 0; i < world->present_count; i++)
        quickest = MAX(quickest, world->agents[world->present[i]].speed);
    return 1 + (int)(world->step_s * quickest / (M_SQRT1_2 * automaton->settings->cell_m));
}

static void count_crowd(ThrongAutomaton *automaton) {
    const ThrongWorld *world = automaton->world;
    for (int i = 0; i < world->present_count; i++)
        throng_crowding_count(&automaton->crowding, automaton->walkers[world->present[i]].cell);
    throng_crowding_update(&automaton->crowding, automaton->site, automaton->settings->crowding_weight);
    double cells = 0;
    for (int i = 0; i < world->floor_count; i++)
        cells += (double)throng_grid_size(&automaton->site->grid) * forget(world, automaton->storeys[i].detours);
    double marched_per_s = CLAMP(MARCHED_A_PERSON * world->present_count, FEWEST_MARCHED, MOST_MARCHED);
    automaton->next_count_s = world->time_s + fmax(COUNT_S, cells / marched_per_s);
}

static void step(void *state) {
    ThrongAutomaton *automaton = state;
    const ThrongWorld *world = automaton->world;
    const ThrongFloorFieldSettings *settings = automaton->settings;
    /* Going round a crowd leads to other doors, which people who know only one way do not take. */
    if (settings->crowding_weight > 0 && world->settings.leaving.switching && world->time_s >= automaton->next_count_s)
        count_crowd(automaton);
    int ticks = ticks_a_step(automaton);
    for (int tick = 0; tick < ticks; tick++) {
        automaton->start_s = world->time_s + world->step_s * tick / ticks;
        automaton->end_s = world->time_s + world->step_s * (tick + 1) / ticks;
        throng_automaton_tick(automaton);
    }
    for (; settings->dynamic_weight > 0 && automaton->faded_s < automaton->end_s; automaton->faded_s += FADE_S)
        throng_trace_fade(&automaton->trace, automaton->site, exp(-FADE_S / settings->trace_life_s),
                          4 * settings->trace_spread_m2_s * FADE_S / throng_square(settings->cell_m));
    throng_automaton_show(automaton);
}

static void close_automaton(void *state) {
    ThrongAutomaton *automaton = state;
    clear_storeys(automaton);
    throng_lattice_free(automaton->site);
    throng_necks_clear(&automaton->necks);
    throng_trace_clear(&automaton->trace);
    throng_crowding_clear(&automaton->crowding);
    g_array_unref(automaton->bids);
    g_array_unref(automaton->stuck);
    void *blocks[] = {automaton->storeys,
                      automaton->ready,
                      automaton->deciders,
                      automaton->seats,
                      automaton->occupants,
                      automaton->room_around,
                      automaton->walkers,
                      automaton->headings,
                      automaton->shown,
                      automaton->descents,
                      automaton};
    for (size_t i = 0; i < G_N_ELEMENTS(blocks); i++)
        g_free(blocks[i]);
}

static ThrongModelLimits limits(const ThrongSimSettings *settings) {
    return (ThrongModelLimits){1 / throng_square(settings->floor_field.cell_m), PRESSURE_NOISE_PER_S2};
}

static const ThrongFitRange FITTED[] = {
    {"floor_field.flow_per_m_s", 0.8, 12},
    {"floor_field.cell_m", 0.3, 0.6},
    {"floor_field.wall_weight", 0, 12},
    {"floor_field.dynamic_weight", 0, 25},
    {"demand.speed_factor", 0.7, 1.4},
    {"demand.speed_spread", 0, 1.5},
    {0},
};

const ThrongSimModel throng_floor_field_model = {
    .name = "floor-field",
    .fitted = FITTED,
    .open = open_automaton,
    .enter = enter,
    .leave = leave,
    .steer = steer,
    .carry = carry,
    .exchange = exchange,
    .refloor = refloor,
    .limits = limits,
    .step = step,
    .close = close_automaton,
};
