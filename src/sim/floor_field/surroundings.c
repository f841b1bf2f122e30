/* What a person sees of the people in the cells ahead. */
#include "sim/floor_field/automaton.h"

enum {
    REACH_CELLS = 2 /* from the middle of the square in which fullness is measured */
};

/* How far along a line people look, and what someone straight ahead on it costs, in the logarithm of a move's weight.
 */
static const double LOOK_AHEAD_M = 3;
static const int ONCOMING_COST = 12, SAME_WAY_COST = 6;
/* The trace of oncoming people, averaged along the line, counts this many times as much as in the next cell. That
 * fades out towards this fullness, where people could no longer get to the lane that they want. */
static const double TRACE_AHEAD = 12, TOO_FULL_FOR_LANES = 0.35;
/* The cosine between the headings of two who queue together. */
static const double SAME_QUEUE = 0.7;

float *throng_room_around(const ThrongLattice *lattice) {
    int columns = lattice->grid.columns, cells = throng_grid_size(&lattice->grid);
    int corner = REACH_CELLS * (columns + 1);
    float *room = g_new0(float, cells);
    for (int row = -REACH_CELLS; row <= REACH_CELLS; row++)
        for (int column = -REACH_CELLS; column <= REACH_CELLS; column++)
            for (int cell = corner; cell < cells - corner; cell++)
                room[cell] += lattice->tiles[cell + row * columns + column].room;
    return room;
}

double throng_automaton_fullness(const ThrongAutomaton *automaton, int cell, ThrongPoint heading) {
    const ThrongGrid *grid = &automaton->site->grid;
    int column = cell % grid->columns + (int)lrint(REACH_CELLS * heading.x);
    int row = cell / grid->columns + (int)lrint(REACH_CELLS * heading.y);
    column = CLAMP(column, REACH_CELLS, grid->columns - 1 - REACH_CELLS);
    row = CLAMP(row, REACH_CELLS, grid->rows - 1 - REACH_CELLS);
    int middle = row * grid->columns + column, people = 0;
    for (int line = -REACH_CELLS; line <= REACH_CELLS; line++) {
        const int *occupants = automaton->occupants + middle + (ptrdiff_t)line * grid->columns;
        for (int beside = -REACH_CELLS; beside <= REACH_CELLS; beside++)
            people += occupants[beside] >= 0;
    }
    return people / (double)MAX(automaton->room_around[middle], 1);
}

double throng_automaton_line_cost(const ThrongAutomaton *automaton, const ThrongPull *pull, int cell, int step) {
    int cells = (int)(LOOK_AHEAD_M / automaton->settings->cell_m);
    double trace_weight =
        TRACE_AHEAD * automaton->settings->dynamic_weight * MAX(1 - pull->fullness / TOO_FULL_FOR_LANES, 0);
    double cost = 0;
    for (int i = 0; i < cells && throng_lattice_linked(pull->lattice, cell, step); i++) {
        cell += pull->lattice->stride[step];
        /* Who is where cannot be predicted, so an empty cell is looked at like any other, and counts for nothing. */
        int occupant = automaton->occupants[cell];
        bool is_oncoming = throng_heading_along(automaton->headings[MAX(occupant, 0)], pull->heading) < 0;
        cost += (occupant >= 0) * (SAME_WAY_COST + is_oncoming * (ONCOMING_COST - SAME_WAY_COST)) * (cells - i);
        if (throng_heading_along(automaton->trace.cells[cell], pull->heading) < 0)
            cost -= trace_weight * throng_trace_along(&automaton->trace, cell, pull->heading);
    }
    return cost / cells;
}

bool throng_automaton_is_last_gap(const ThrongAutomaton *automaton, const ThrongPull *pull, int cell) {
    ThrongPoint heading = pull->heading;
    int ahead = fabs(heading.x) > fabs(heading.y) ? (heading.x > 0 ? 0 : 4) : (heading.y > 0 ? 2 : 6);
    for (int turn = -2; turn <= 2; turn += 2) {
        int step = throng_step_turned(ahead, turn);
        bool is_linked = throng_lattice_linked(pull->lattice, cell, step);
        if (is_linked ? automaton->occupants[cell + pull->lattice->stride[step]] == THRONG_NONE : !turn)
            return false;
    }
    int leader = automaton->occupants[cell + pull->lattice->stride[ahead]];
    return throng_heading_along(automaton->headings[leader], heading) > SAME_QUEUE;
}
