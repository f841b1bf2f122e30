/* Where people are shown. Steps along the grid zigzag, which the measures would take for people who cross each other.
 * So each follows a move to the side only gradually, as far as the walls and their neighbours leave room for that. */
#include "core/kernel.h"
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
static ThrongPoint make_room(const ThrongAutomaton *automaton, const ThrongLattice *floor, int agent) {
    double spacing_m = SPACING * automaton->settings->cell_m;
    int cell = automaton->walkers[agent].cell;
    ThrongPoint offs[THRONG_STEPS], push = {0, 0};
    unsigned overlaps = 0;
    for (int step = 0; step < THRONG_STEPS; step++) {
        int other = automaton->occupants[cell + floor->stride[step]];
        offs[step] = throng_subtract(automaton->shown[agent], automaton->shown[MAX(other, 0)]);
        overlaps |= (unsigned)((other >= 0) & (throng_dot(offs[step], offs[step]) < spacing_m * spacing_m)) << step;
    }
    for (overlaps &= floor->tiles[cell].links; overlaps; overlaps &= overlaps - 1) {
        ThrongPoint off = offs[__builtin_ctz(overlaps)];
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
    double share = MIN((time_s - walker->start_s) / (walker->ready_s - walker->start_s), 1);
    return (1 - share) * floor->tiles[walker->came_from].wall_m + share * floor->tiles[walker->cell].wall_m -
           walker->bow_m - 2 * share * (1 - share) * throng_distance(walker->from, walker->to);
}

static void trail(const ThrongAutomaton *automaton, int agent) {
    const ThrongAgent *person = &automaton->world->agents[agent];
    ThrongCellWalker *walker = &automaton->walkers[agent];
    ThrongHeading heading = automaton->headings[agent];
    ThrongPoint at = position(walker, automaton->end_s), left = {-heading.y, heading.x};
    ThrongPoint moved = throng_subtract(throng_add(at, walker->trailing), person->at);
    ThrongPoint trailing = throng_subtract(walker->trailing, throng_scale(left, throng_dot(moved, left)));
    walker->trailing = throng_scale(trailing, 1 - automaton->world->step_s / TRAILING_S);
    automaton->shown[agent] = throng_add(at, walker->trailing);
}

static void settle(const ThrongAutomaton *automaton, int agent) {
    ThrongAgent *person = &automaton->world->agents[agent];
    const ThrongLattice *floor = automaton->storeys[person->mask].lattice;
    ThrongCellWalker *walker = &automaton->walkers[agent];
    ThrongPoint at = throng_subtract(automaton->shown[agent], walker->trailing);
    ThrongPoint trailing = throng_add(walker->trailing, make_room(automaton, floor, agent));
    double to_wall_m = least_wall_m(floor, walker, automaton->end_s) - CLEARANCE_M;
    double to_visitor_m = nearest_visitor_m(automaton->world, at) - THRONG_VISITOR_M;
    double spare_m = MIN(to_wall_m, to_visitor_m);
    double share = CLAMP((RUNNING_M_S - person->speed) / (RUNNING_M_S - THRONG_USUAL_M_S), 0, 1);
    double most_m = CLAMP(spare_m, 0, share * MOST_TRAILING * automaton->settings->cell_m),
           off_m = throng_length(trailing);
    walker->trailing = off_m > most_m ? throng_scale(trailing, most_m / off_m) : trailing;
    automaton->shown[agent] = throng_add(at, walker->trailing);
    person->velocity = throng_scale(throng_subtract(automaton->shown[agent], person->at), 1 / automaton->world->step_s);
    person->at = automaton->shown[agent];
    /* The static field may take another way than the engine's, which must know whom they wait behind. */
    ThrongHeading heading = automaton->headings[agent];
    if (person->goal == THRONG_GOAL_TARGET && (heading.x || heading.y))
        person->wish = (ThrongPoint){heading.x, heading.y};
}

/* Inlined, or the compiler would drop it for having no effect. */
THRONG_INLINE void prefetch_cells(const ThrongAutomaton *automaton, int agent) {
    const ThrongCellWalker *walker = &automaton->walkers[agent];
    const ThrongLattice *floor = automaton->storeys[automaton->world->agents[agent].mask].lattice;
    for (int row = -1; row <= 1; row++)
        __builtin_prefetch(&automaton->occupants[walker->cell + row * floor->grid.columns]);
    __builtin_prefetch(&floor->tiles[walker->cell].room);
    __builtin_prefetch(&floor->tiles[walker->came_from].wall_m);
}

void throng_automaton_show(ThrongAutomaton *automaton) {
    const ThrongWorld *world = automaton->world;
    for (int i = 0; i < world->present_count; i++)
        trail(automaton, world->present[i]);
    for (int i = 0; i < world->present_count; i++) {
        prefetch_cells(automaton, world->present[MIN(i + THRONG_PREFETCHED, world->present_count - 1)]);
        settle(automaton, world->present[i]);
    }
}
