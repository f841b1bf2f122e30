/* The parallel update: everyone bids on the floor as it stands, and then the bids are settled. */
#include "core/kernel.h"
#include "sim/floor_field/automaton.h"
#include "sim/floor_field/static_field.h"

/* What a conflict at a door costs when friction holds everyone. In the open, one of them just goes first. */
static const double HESITATION_S = 0.6;
/* Someone who stands still is asked to make way only after this many times the patience. */
static const double COURTESY = 5;
/* In cells. */
static const double HEADWAY_MADE = 0.3, JOINT_GAIN = 0.5, MOST_DRIFT = 0.5, BOW = 0.3, ROOM_TO_BOW = 0.95;
/* Squeezing past takes this many times as long as a step. */
static const double SQUEEZING = 2;

void throng_automaton_vacate(ThrongAutomaton *automaton, int agent, double time_s) {
    int cell = automaton->walkers[agent].cell;
    automaton->occupants[cell] = THRONG_NONE;
    automaton->seats[cell] = (ThrongSeat){.left_s = time_s, .heading = automaton->headings[agent]};
}

/* Inlined, or the compiler would drop it for having no effect. */
THRONG_INLINE void prefetch_person(const ThrongAutomaton *automaton, int agent) {
    __builtin_prefetch(&automaton->world->agents[agent].wish);
    __builtin_prefetch(&automaton->world->agents[agent].goal);
    __builtin_prefetch(&automaton->walkers[agent].cell);
    __builtin_prefetch(&automaton->walkers[agent].bow_m);
}

THRONG_INLINE void prefetch_surroundings(const ThrongAutomaton *automaton, int agent) {
    const ThrongAgent *person = &automaton->world->agents[agent];
    const ThrongStorey *storey = &automaton->storeys[person->mask];
    bool has_field = person->goal == THRONG_GOAL_TARGET;
    const float *fields[] = {has_field ? storey->fields[person->target].way_m : NULL,
                             has_field ? storey->detours[person->target].way_m : NULL};
    for (int row = -1; row <= 1; row++) {
        int cell = automaton->walkers[agent].cell + row * storey->lattice->grid.columns;
        for (int column = -1; column <= 1; column += 2) {
            __builtin_prefetch(&automaton->seats[cell + column].left_s);
            __builtin_prefetch(&storey->lattice->tiles[cell + column]);
        }
        __builtin_prefetch(&automaton->trace.cells[cell]);
        for (size_t i = 0; i < G_N_ELEMENTS(fields) && fields[i]; i++)
            __builtin_prefetch(&fields[i][cell]);
    }
}

static void bid(ThrongAutomaton *automaton, const ThrongMove *move) {
    ThrongSeat *seat = &automaton->seats[move->cell];
    if (!seat->bidders++ || throng_random_unit(&automaton->world->random) * seat->bidders < 1)
        seat->bid = (int)automaton->bids->len;
    g_array_append_val(automaton->bids, *move);
}

static void decide(ThrongAutomaton *automaton, int agent) {
    ThrongCellWalker *walker = &automaton->walkers[agent];
    ThrongPull pull = throng_automaton_pull(automaton, agent);
    if (pull.field && throng_static_reached(pull.lattice, pull.field, walker->cell)) {
        automaton->world->agents[agent].arrived = true;
        return;
    }
    automaton->headings[agent] = (ThrongHeading){pull.heading.x, pull.heading.y};
    ThrongMove move;
    if (!pull.heading.x && !pull.heading.y)
        walker->advanced_s = automaton->end_s;
    else if (throng_automaton_choose(automaton, agent, &pull, &move))
        bid(automaton, &move);
    else if (automaton->end_s - walker->advanced_s > automaton->settings->patience_s)
        g_array_append_val(automaton->stuck, agent);
}

/* Someone who must wait for a step takes it slowly instead. */
static void set_off(ThrongAutomaton *automaton, const ThrongMove *move) {
    const ThrongAgent *person = &automaton->world->agents[move->agent];
    ThrongCellWalker *walker = &automaton->walkers[move->agent];
    double cell_m = automaton->settings->cell_m, leaves_s = move->opens_s;
    if (move->neck) {
        leaves_s = fmax(leaves_s, throng_automaton_neck_opens_s(automaton, move->agent, move->neck));
        move->neck->free_s =
            fmax(move->neck->free_s, leaves_s) + throng_automaton_neck_s(automaton, move->agent, move->neck);
    }
    ThrongHeading heading = automaton->headings[move->agent];
    if (automaton->occupants[walker->cell] == move->agent)
        throng_automaton_vacate(automaton, move->agent, leaves_s);
    automaton->occupants[move->cell] = move->agent;
    throng_trace_leave(&automaton->trace, walker->cell, (ThrongPoint){heading.x, heading.y});

    const ThrongLattice *floor = automaton->storeys[person->mask].lattice;
    walker->came_from = walker->cell;
    walker->cell = move->cell;
    walker->from = walker->to;
    walker->to = throng_lattice_point(floor->tiles[move->cell].links ? floor : automaton->site, move->cell);
    walker->start_s = MAX(walker->ready_s, automaton->start_s);
    walker->ready_s = leaves_s + move->lasts_s;
    walker->drift_m = CLAMP(walker->drift_m + move->aside_m, -MOST_DRIFT * cell_m, MOST_DRIFT * cell_m);
    walker->bow_m = 0;
    if (move->gain_m > HEADWAY_MADE * cell_m)
        walker->advanced_s = walker->ready_s;
}

static void settle_bids(ThrongAutomaton *automaton) {
    for (int i = 0; i < (int)automaton->bids->len; i++) {
        const ThrongMove *move = &g_array_index(automaton->bids, ThrongMove, i);
        if (i + THRONG_PREFETCHED < (int)automaton->bids->len) {
            prefetch_person(automaton, move[THRONG_PREFETCHED].agent);
            __builtin_prefetch(&automaton->seats[move[THRONG_PREFETCHED].cell]);
        }
        ThrongSeat *seat = &automaton->seats[move->cell];
        if (seat->bid != i)
            continue;
        if (seat->bidders > 1 && automaton->site->tiles[move->cell].by_door &&
            throng_random_unit(&automaton->world->random) < automaton->settings->friction)
            seat->left_s = fmax(seat->left_s, automaton->start_s) + HESITATION_S;
        else if (!throng_automaton_cuts_across(automaton, automaton->walkers[move->agent].cell, move->step))
            set_off(automaton, move);
        seat->bidders = 0;
    }
}

static void change_places(ThrongAutomaton *automaton, ThrongMove moves[2], const ThrongLattice *floor) {
    double cell_m = automaton->settings->cell_m;
    bool roomy = fminf(floor->tiles[moves[0].cell].wall_m, floor->tiles[moves[1].cell].wall_m) > ROOM_TO_BOW * cell_m;
    for (int i = 0; i < 2; i++) {
        moves[i].lasts_s *= SQUEEZING;
        moves[i].opens_s = automaton->end_s;
        set_off(automaton, &moves[i]);
        automaton->walkers[moves[i].agent].bow_m = roomy ? BOW * cell_m : 0;
    }
}

/* Their lanes may cross, but neither is in the other's way for long. */
static bool follow_one_flow(const ThrongWorld *world, int first, int second) {
    const ThrongAgent *one = &world->agents[first], *other = &world->agents[second];
    return one->goal == THRONG_GOAL_FLOW && other->goal == THRONG_GOAL_FLOW &&
           world->plans[first].flow == world->plans[second].flow && throng_dot(one->wish, other->wish) > 0;
}

/* Two change places only if together they gain by it. Those in one queue never do, and every exchange brings the end of
 * a gridlock nearer. */
static bool squeeze_past(ThrongAutomaton *automaton, int agent, const ThrongPull *pull, int step) {
    const ThrongFloorFieldSettings *settings = automaton->settings;
    const ThrongCellWalker *walker = &automaton->walkers[agent];
    int cell = walker->cell + pull->lattice->stride[step], back = throng_step_turned(step, THRONG_STEPS / 2);
    int other = automaton->occupants[cell];
    if (other == THRONG_NONE || automaton->walkers[other].ready_s >= automaton->end_s)
        return false;
    ThrongHeading heading = automaton->headings[other], own = automaton->headings[agent];
    ThrongPoint apart = {own.x - heading.x, own.y - heading.y};
    /* Most neighbours in a jam are bound the same way, which is quick to see. */
    if (throng_dot(apart, throng_lattice_step(pull->lattice, walker->cell, step)) <= 0 ||
        (!heading.x && !heading.y && automaton->end_s - walker->advanced_s < COURTESY * settings->patience_s))
        return false;
    if (follow_one_flow(automaton->world, agent, other))
        return false;
    ThrongPull theirs = throng_automaton_pull(automaton, other);
    if (!throng_lattice_linked(theirs.lattice, cell, back) || automaton->world->agents[other].arrived ||
        throng_pull_gain(pull, walker->cell, step) + throng_pull_gain(&theirs, cell, back) <
            JOINT_GAIN * settings->cell_m)
        return false;
    ThrongMove moves[2] = {throng_automaton_move(automaton, agent, pull, step),
                           throng_automaton_move(automaton, other, &theirs, back)};
    if (!throng_automaton_is_near(automaton, &moves[0]) || throng_automaton_cuts_across(automaton, walker->cell, step))
        return false;
    change_places(automaton, moves, pull->lattice);
    return true;
}

static void break_gridlock(ThrongAutomaton *automaton, int agent) {
    const ThrongCellWalker *walker = &automaton->walkers[agent];
    if (walker->ready_s >= automaton->end_s)
        return;
    ThrongPull pull = throng_automaton_pull(automaton, agent);
    for (int i = 0; i < THRONG_STEPS; i++) {
        int step = throng_step_nearest_first(i);
        if (throng_lattice_linked(pull.lattice, walker->cell, step) &&
            throng_pull_gain(&pull, walker->cell, step) > HEADWAY_MADE * automaton->settings->cell_m &&
            squeeze_past(automaton, agent, &pull, step))
            return;
    }
}

/* In the order of their cells, so that in a large crowd each finds their surroundings in the cache. */
static void decide_all(ThrongAutomaton *automaton) {
    const ThrongWorld *world = automaton->world;
    uint64_t *ready = automaton->ready;
    for (int i = 0; i < world->present_count; i++) {
        const ThrongCellWalker *walker = &automaton->walkers[world->present[i]];
        ready[walker->cell / 64] |= (uint64_t)(walker->ready_s < automaton->end_s) << walker->cell % 64;
    }
    int *deciders = automaton->deciders, count = 0;
    for (int word = 0; word <= throng_grid_size(&automaton->site->grid) / 64; word++)
        for (; ready[word]; ready[word] &= ready[word] - 1)
            deciders[count++] = automaton->occupants[64 * word + __builtin_ctzll(ready[word])];
    for (int i = 0; i < count; i++) {
        int later = deciders[MIN(i + THRONG_PREFETCHED, count - 1)];
        prefetch_person(automaton, later);
        __builtin_prefetch(automaton->descents[later]);
        prefetch_surroundings(automaton, deciders[MIN(i + THRONG_PREFETCHED / 2, count - 1)]);
        decide(automaton, deciders[i]);
    }
}

void throng_automaton_tick(ThrongAutomaton *automaton) {
    g_array_set_size(automaton->bids, 0);
    g_array_set_size(automaton->stuck, 0);
    decide_all(automaton);
    settle_bids(automaton);
    for (guint i = 0; i < automaton->stuck->len; i++)
        break_gridlock(automaton, g_array_index(automaton->stuck, int, i));
}
