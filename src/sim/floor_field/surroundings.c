/* What a person sees of the people in the cells ahead. */
#include "sim/floor_field/automaton.h"

enum {
    REACH_CELLS = 2 /* from the middle of the square in which fullness is measured */
};

/* How far along a line people look, and what someone straight ahead on it costs, in the logarithm of a move's weight.
 */
static const double LOOK_AHEAD_M = 3, ONCOMING_COST = 12, SAME_WAY_COST = 6;
/* The trace of oncoming people, averaged along the line, counts this many times as much as in the next cell. That
 * fades out towards this fullness, where people could no longer get to the lane that they want. */
static const double TRACE_AHEAD = 12, TOO_FULL_FOR_LANES = 0.35;
/* The cosine between the headings of two who queue together. */
static const double SAME_QUEUE = 0.7;

double throng_automaton_fullness(const ThrongAutomaton *automaton, int cell, ThrongPoint heading) {
    const ThrongGrid *grid = &automaton->site->grid;
    int column = cell % grid->columns + (int)lrint(REACH_CELLS * heading.x);
    int row = cell / grid->columns + (int)lrint(REACH_CELLS * heading.y);
    column = CLAMP(column, REACH_CELLS, grid->columns - 1 - REACH_CELLS);
    row = CLAMP(row, REACH_CELLS, grid->rows - 1 - REACH_CELLS);
    int people = 0;
    float room = 0;
    for (int line = row - REACH_CELLS; line <= row + REACH_CELLS; line++) {
        int middle = line * grid->columns + column;
        for (int other = middle - REACH_CELLS; other <= middle + REACH_CELLS; other++) {
            people += automaton->seats[other].occupant != THRONG_NONE;
            room += automaton->site->tiles[other].room;
        }
    }
    return people / (double)MAX(room, 1);
}

/* The cosine between the pull and the heading of whoever holds the cell. */
static double agreement_with(const ThrongAutomaton *automaton, const ThrongPull *pull, int cell) {
    ThrongHeading theirs = automaton->walkers[automaton->seats[cell].occupant].heading;
    return theirs.x * pull->heading.x + theirs.y * pull->heading.y;
}

double throng_automaton_line_cost(const ThrongAutomaton *automaton, const ThrongPull *pull, int cell, int step) {
    int cells = (int)(LOOK_AHEAD_M / automaton->settings->cell_m);
    double trace_weight =
        TRACE_AHEAD * automaton->settings->dynamic_weight * fmax(1 - pull->fullness / TOO_FULL_FOR_LANES, 0);
    double cost = 0;
    for (int i = 0; i < cells && throng_lattice_linked(pull->lattice, cell, step); i++) {
        cell += pull->lattice->stride[step];
        if (automaton->seats[cell].occupant != THRONG_NONE)
            cost += (agreement_with(automaton, pull, cell) < 0 ? ONCOMING_COST : SAME_WAY_COST) * (cells - i);
        double trace = throng_trace_along(&automaton->trace, cell, pull->heading);
        cost -= trace_weight * MIN(trace, 0);
    }
    return cost / cells;
}

bool throng_automaton_is_last_gap(const ThrongAutomaton *automaton, const ThrongPull *pull, int cell) {
    ThrongPoint heading = pull->heading;
    int ahead = fabs(heading.x) > fabs(heading.y) ? (heading.x > 0 ? 0 : 4) : (heading.y > 0 ? 2 : 6);
    for (int turn = -2; turn <= 2; turn += 2) {
        int step = throng_step_turned(ahead, turn);
        bool is_linked = throng_lattice_linked(pull->lattice, cell, step);
        if (is_linked ? automaton->seats[cell + pull->lattice->stride[step]].occupant == THRONG_NONE : !turn)
            return false;
    }
    return agreement_with(automaton, pull, cell + pull->lattice->stride[ahead]) > SAME_QUEUE;
}
