/* Where people are shown. Steps along the grid zigzag, which the measures would take for people who cross each other.
 * So each follows a move to the side only gradually, as far as the walls and their neighbours leave room for that. */
#include "sim/floor_field/automaton.h"

/* A move to the side is followed within this time, and no one is shown nearer to a wall than this. */
static const double TRAILING_S = 1.5, CLEARANCE_M = 0.12;
/* The quicker someone is, the less they trail, and from this speed not at all: near a wall they must catch up at once.
 */
static const double RUNNING_M_S = 2.5;
/* In cells: how far someone is shown from their step at most, and the distance that they keep from a neighbour. */
static const double MOST_TRAILING = 0.8, SPACING = 0.75;

static ThrongPoint position(const ThrongCellWalker *walker, double time_s) {
    if (time_s >= walker->ready_s)
        return walker->to;
    double share = (time_s - walker->start_s) / (walker->ready_s - walker->start_s);
    ThrongPoint at = throng_between(walker->from, walker->to, share);
    if (!walker->bow_m)
        return at;
    ThrongPoint along = throng_subtract(walker->to, walker->from);
    double bow = walker->bow_m * 4 * share * (1 - share) / throng_length(along);
    return throng_add(at, throng_scale((ThrongPoint){along.y, -along.x}, bow));
}

/* The move that makes good half of each overlap with those in the cells around. */
static ThrongPoint make_room(const ThrongAutomaton *automaton, const ThrongLattice *floor, int cell, ThrongPoint from) {
    double spacing_m = SPACING * automaton->settings->cell_m;
    ThrongPoint push = {0, 0};
    for (int step = 0; step < THRONG_STEPS; step++) {
        int other = automaton->seats[cell + floor->stride[step]].occupant;
        if (other == THRONG_NONE || !throng_lattice_linked(floor, cell, step))
            continue;
        ThrongPoint off = throng_subtract(from, automaton->walkers[other].shown);
        if (throng_dot(off, off) < spacing_m * spacing_m)
            push = throng_add(push, throng_scale(throng_direction(off), (spacing_m - throng_length(off)) / 2));
    }
    return push;
}

/* Visitors are the last of the agents. */
static double nearest_visitor_m(const ThrongWorld *world, ThrongPoint at) {
    double least_m = INFINITY;
    for (int i = world->agent_count - 1; i >= 0 && isinf(world->plans[i].due_s); i--)
        if (world->agents[i].state == THRONG_AGENT_INSIDE)
            least_m = fmin(least_m, throng_distance(at, world->agents[i].at));
    return least_m;
}

/* No wall is nearer than this to their place on the step. */
static double least_wall_m(const ThrongLattice *floor, const ThrongCellWalker *walker, double time_s) {
    /* Someone who is carried through a gate or onto a stair sets off from no cell. */
    if (walker->came_from == walker->cell)
        return 0;
    double share = fmin((time_s - walker->start_s) / (walker->ready_s - walker->start_s), 1);
    return (1 - share) * floor->tiles[walker->came_from].wall_m + share * floor->tiles[walker->cell].wall_m -
           walker->bow_m - 2 * share * (1 - share) * throng_distance(walker->from, walker->to);
}

static void trail(const ThrongAutomaton *automaton, int agent) {
    const ThrongAgent *person = &automaton->world->agents[agent];
    ThrongCellWalker *walker = &automaton->walkers[agent];
    ThrongPoint at = position(walker, automaton->end_s), left = {-walker->heading.y, walker->heading.x};
    ThrongPoint moved = throng_subtract(throng_add(at, walker->trailing), person->at);
    ThrongPoint trailing = throng_subtract(walker->trailing, throng_scale(left, throng_dot(moved, left)));
    walker->trailing = throng_scale(trailing, 1 - automaton->world->step_s / TRAILING_S);
    walker->shown = throng_add(at, walker->trailing);
}

static void settle(const ThrongAutomaton *automaton, int agent) {
    ThrongAgent *person = &automaton->world->agents[agent];
    const ThrongLattice *floor = automaton->storeys[person->mask].lattice;
    ThrongCellWalker *walker = &automaton->walkers[agent];
    ThrongPoint at = throng_subtract(walker->shown, walker->trailing);
    ThrongPoint trailing = throng_add(walker->trailing, make_room(automaton, floor, walker->cell, walker->shown));
    double spare_m = fmin(least_wall_m(floor, walker, automaton->end_s) - CLEARANCE_M,
                          nearest_visitor_m(automaton->world, at) - THRONG_VISITOR_M);
    double share = CLAMP((RUNNING_M_S - person->speed) / (RUNNING_M_S - THRONG_USUAL_M_S), 0, 1);
    double most_m = CLAMP(spare_m, 0, share * MOST_TRAILING * automaton->settings->cell_m),
           off_m = throng_length(trailing);
    walker->trailing = off_m > most_m ? throng_scale(trailing, most_m / off_m) : trailing;
    walker->shown = throng_add(at, walker->trailing);
    person->velocity = throng_scale(throng_subtract(walker->shown, person->at), 1 / automaton->world->step_s);
    person->at = walker->shown;
    /* The static field may take another way than the engine's, which must know whom they wait behind. */
    if (person->goal == THRONG_GOAL_TARGET && (walker->heading.x || walker->heading.y))
        person->wish = (ThrongPoint){walker->heading.x, walker->heading.y};
}

void throng_automaton_show(ThrongAutomaton *automaton) {
    const ThrongWorld *world = automaton->world;
    for (int i = 0; i < world->present_count; i++)
        trail(automaton, world->present[i]);
    for (int i = 0; i < world->present_count; i++)
        settle(automaton, world->present[i]);
}
