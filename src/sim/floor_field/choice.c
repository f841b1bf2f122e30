/* Which step a person takes, and how long it lasts. */
#include "sim/floor_field/automaton.h"
#include "sim/floor_field/static_field.h"

/* The speed at which the flow in the settings is reached. */
static const double USUAL_M_S = THRONG_USUAL_M_S;
/* A step that gains less than this share of its length takes as long as if it gained that. */
static const double LEAST_GAIN = M_SQRT1_2;
/* As shares of the pull of a step straight ahead: what any step costs, and the pull back from a cell off one's line. */
static const double EFFORT = 0.25, STRAIGHTNESS = 0.6;
/* By a door, cells must be able to carry more than it does, however few fall in it. */
static const double DOOR_GAP_SHARE = 0.3;
/* Cells along a wall are of uneven sizes, and fewer steps lead to them. This makes up for what they lose by it. */
static const double WALL_ALLOWANCE = 1.25;
/* No one goes round a crowd this close to their exit, or for a turn of under 25°: that would only break up lanes. */
static const double NO_DETOUR_M = 1, DETOUR_COSINE = 0.906;
/* The floor ahead is loose up to the first fullness, and jammed from the second on. People follow more closely in time
 * while they can stride than when they shuffle, by these shares of the time gap. */
static const double LOOSE = 0.26, JAMMED = 0.5, STRIDING_GAP = 0.6, SHUFFLING_GAP = 1.38;
static const double LONG_WAIT_S = 2;
/* People keep to their own lane round corners while it is within this cosine of the shortest way. */
static const double LANE_COSINE = 0.6;
/* A step to a clearer line must gain this many cells, and its weight grows by no more than this logarithm. */
static const double OVERTAKING_GAIN = 0.25, MOST_ANTICIPATION = 12;
/* A step that is not open yet pulls less, by this power of the share of its time that is spent walking. */
static const double IMPATIENCE = 0.7;
/* People think again this often, however short the time step is. */
static const double THOUGHT_S = 0.1;

/* Without a field if there is no way. */
static ThrongPull pull_to_exit(ThrongAutomaton *automaton, int agent, bool by_crowd) {
    const ThrongAgent *person = &automaton->world->agents[agent];
    ThrongStorey *storey = &automaton->storeys[person->mask];
    ThrongExitField *field = &(by_crowd ? storey->detours : storey->fields)[person->target];
    if (!field->way_m)
        *field = (ThrongExitField){throng_static_field(storey->lattice,
                                                       throng_target(automaton->world, person->target)->polygon,
                                                       by_crowd ? automaton->crowding.slowness : NULL),
                                   ++automaton->fields_made};
    int cell = automaton->walkers[agent].cell;
    if (isinf(field->way_m[cell]))
        return (ThrongPull){.lattice = storey->lattice, .heading = person->wish};
    ThrongWayDown *known = &automaton->descents[agent][by_crowd];
    if (known->cell != cell || known->field != field->serial) {
        ThrongPoint descent = throng_static_descent(storey->lattice, field->way_m, cell);
        *known = (ThrongWayDown){cell, field->serial, throng_direction(descent), MAX(throng_length(descent), 1)};
    }
    return (ThrongPull){storey->lattice, field->way_m, known->heading, known->steepness, 0};
}

/* The way off an obstacle that has fallen on them. */
static ThrongPull escape(const ThrongAutomaton *automaton, int cell, const ThrongLattice *floor) {
    enum {
        SEARCHED_CELLS = 5000
    };
    ThrongPull pull = {.lattice = automaton->site};
    int step;
    if (throng_automaton_search(automaton, automaton->site, cell, floor, false, SEARCHED_CELLS, &step) >= 0) {
        pull.heading = throng_direction(throng_lattice_step(automaton->site, cell, step));
    }
    return pull;
}

/* Where the two fields take different ways, someone who heeds each in turn can go round in circles. */
static bool gets_nearer(ThrongCellWalker *walker, float way_m, double now_s) {
    static const double NEARER_M = 1, NEW_WAY_M = 3, WITHIN_S = 8;
    if (way_m < walker->marked_m - NEARER_M || way_m > walker->marked_m + NEW_WAY_M) {
        walker->marked_m = way_m;
        walker->marked_s = now_s;
    }
    return now_s - walker->marked_s < WITHIN_S;
}

/* The shortest ways all meet at a corner, where a stream would narrow to a file. The engine's wish takes it in lanes.
 */
static ThrongPull keep_lane(const ThrongAutomaton *automaton, const ThrongAgent *person, int cell,
                            ThrongPull shortest) {
    bool has_lane = throng_dot(person->wish, shortest.heading) > LANE_COSINE &&
                    throng_automaton_fullness(automaton, cell, shortest.heading) < JAMMED;
    return has_lane ? (ThrongPull){.lattice = shortest.lattice, .heading = person->wish} : shortest;
}

static ThrongPull find_pull(ThrongAutomaton *automaton, int agent) {
    const ThrongAgent *person = &automaton->world->agents[agent];
    int cell = automaton->walkers[agent].cell;
    ThrongPull pull = {.lattice = automaton->storeys[person->mask].lattice};
    if (!pull.lattice->tiles[cell].links)
        return escape(automaton, cell, pull.lattice);
    if (person->goal == THRONG_GOAL_STAND || person->speed <= 0)
        return pull;
    if (person->goal != THRONG_GOAL_TARGET)
        return (ThrongPull){.lattice = pull.lattice, .heading = person->wish};
    pull = pull_to_exit(automaton, agent, false);
    if (!pull.field || pull.field[cell] < NO_DETOUR_M ||
        !gets_nearer(&automaton->walkers[agent], pull.field[cell], automaton->end_s))
        return pull;
    ThrongPull detour = automaton->crowding.any ? pull_to_exit(automaton, agent, true) : pull;
    double cosine = throng_dot(detour.heading, pull.heading);
    /* They skirt a crowd, but do not turn their backs on a queue to try some other way round the building. */
    return cosine > 0 && cosine < DETOUR_COSINE ? detour : keep_lane(automaton, person, cell, pull);
}

ThrongPull throng_automaton_pull(ThrongAutomaton *automaton, int agent) {
    ThrongPull pull = find_pull(automaton, agent);
    pull.fullness = throng_automaton_fullness(automaton, automaton->walkers[agent].cell, pull.heading);
    return pull;
}

double throng_pull_gain(const ThrongPull *pull, int cell, int step) {
    /* The field is level inside the exit, and would undervalue the step into it. */
    int next = cell + pull->lattice->stride[step];
    if (pull->field && pull->field[next] > 0)
        return (pull->field[cell] - pull->field[next]) / pull->steepness;
    return throng_dot(pull->heading, throng_lattice_step(pull->lattice, cell, step));
}

/* Those who have no wish to walk may have to make way all the same. */
static double speed_of(const ThrongAutomaton *automaton, int agent) {
    const ThrongAgent *person = &automaton->world->agents[agent];
    return person->goal != THRONG_GOAL_STAND && person->speed > 0 ? person->speed : USUAL_M_S / 2;
}

double throng_time_gap_s(const ThrongFloorFieldSettings *settings, double room) {
    double gap_s = 1 / (settings->flow_per_m_s * settings->cell_m * room) - settings->cell_m / USUAL_M_S;
    return MAX(gap_s, 0);
}

static double room_of(const ThrongFloorFieldSettings *settings, const ThrongLatticeCell *tile) {
    if (!settings->true_widths)
        return 1;
    return tile->wall_m < settings->cell_m ? tile->room * WALL_ALLOWANCE : tile->room;
}

static double headway_s(const ThrongAutomaton *automaton, int agent) {
    return automaton->time_gap_s + automaton->settings->cell_m / speed_of(automaton, agent);
}

double throng_automaton_neck_s(const ThrongAutomaton *automaton, int agent, const ThrongNeck *neck) {
    return headway_s(automaton, agent) * automaton->settings->cell_m / throng_distance(neck->from, neck->to);
}

/* As many as fit abreast may cross at once. */
double throng_automaton_neck_opens_s(const ThrongAutomaton *automaton, int agent, const ThrongNeck *neck) {
    return neck->free_s - fmax(headway_s(automaton, agent) - throng_automaton_neck_s(automaton, agent, neck), 0);
}

ThrongMove throng_automaton_move(const ThrongAutomaton *automaton, int agent, const ThrongPull *pull, int step) {
    const ThrongFloorFieldSettings *settings = automaton->settings;
    const ThrongCellWalker *walker = &automaton->walkers[agent];
    ThrongPoint offset = throng_lattice_step(pull->lattice, walker->cell, step);
    ThrongMove move = {
        .agent = agent,
        .step = step,
        .cell = walker->cell + pull->lattice->stride[step],
        .gain_m = throng_pull_gain(pull, walker->cell, step),
        .aside_m = throng_cross(pull->heading, offset),
    };
    double paid_m = MAX(move.gain_m, LEAST_GAIN * throng_length(offset));
    move.lasts_s = paid_m / speed_of(automaton, agent);

    /* The gap grows with the ground gained, so that a crowd is as dense along a diagonal as along the grid. Those who
     * cross or meet need only let the other get clear. */
    const ThrongSeat *seat = &automaton->seats[move.cell];
    bool by_door = automaton->site->tiles[move.cell].by_door;
    double gap_s = throng_time_gap_s(settings, room_of(settings, &pull->lattice->tiles[move.cell]));
    gap_s *= STRIDING_GAP + (SHUFFLING_GAP - STRIDING_GAP) * CLAMP((pull->fullness - LOOSE) / (JAMMED - LOOSE), 0, 1);
    gap_s *= throng_heading_along(seat->heading, pull->heading) * MAX(move.gain_m, paid_m / 2) / settings->cell_m;
    double clearing_s = MIN(settings->cell_m / USUAL_M_S / 2, automaton->time_gap_s);
    gap_s = MAX(by_door ? gap_s * DOOR_GAP_SHARE : gap_s, clearing_s);
    move.opens_s = MAX(MAX(walker->ready_s, automaton->start_s), seat->left_s + gap_s);
    move.neck = by_door ? throng_neck_crossed(&automaton->necks, walker->cell, step) : NULL;
    if (move.neck)
        move.opens_s = fmax(move.opens_s, throng_automaton_neck_opens_s(automaton, agent, move.neck));
    return move;
}

bool throng_automaton_is_near(const ThrongAutomaton *automaton, const ThrongMove *move) {
    return move->opens_s < automaton->end_s + automaton->time_gap_s;
}

static bool is_stepping(const ThrongAutomaton *automaton, int from, int to) {
    int occupant = automaton->occupants[to];
    return occupant != THRONG_NONE && automaton->walkers[occupant].came_from == from &&
           automaton->walkers[occupant].ready_s > automaton->end_s;
}

bool throng_automaton_cuts_across(const ThrongAutomaton *automaton, int cell, int step) {
    int left = cell + automaton->site->stride[throng_step_turned(step, 1)];
    int right = cell + automaton->site->stride[throng_step_turned(step, -1)];
    return step % 2 && (is_stepping(automaton, left, right) || is_stepping(automaton, right, left));
}

static bool is_vacant(const ThrongAutomaton *automaton, int cell) {
    return (automaton->occupants[cell] == THRONG_NONE) & (automaton->seats[cell].left_s < automaton->end_s);
}

/* The logarithm of the move's weight, against 0 for staying. */
static double appeal(const ThrongAutomaton *automaton, const ThrongPull *pull, const ThrongMove *move,
                     double own_trace) {
    const ThrongFloorFieldSettings *settings = automaton->settings;
    const ThrongCellWalker *walker = &automaton->walkers[move->agent];
    double length_m = throng_length(throng_lattice_step(pull->lattice, walker->cell, move->step));
    double slope = (move->gain_m - STRAIGHTNESS * move->aside_m * walker->drift_m / settings->cell_m) / length_m;
    double wait_s = MAX(move->opens_s - automaton->end_s, 0);
    if (slope > 0 && wait_s > 0)
        slope *= pow(move->lasts_s / (move->lasts_s + wait_s), IMPATIENCE);
    double trace = throng_trace_along(&automaton->trace, move->cell, pull->heading) - own_trace;
    double wall_m = pull->lattice->tiles[move->cell].wall_m - pull->lattice->tiles[walker->cell].wall_m;
    return settings->static_weight * (slope - EFFORT) + settings->dynamic_weight * trace +
           settings->wall_weight * wall_m;
}

/* The anticipation field: how much clearer the line ahead is after the move than `own_cost`. A jam has no clear line.
 */
static double anticipation(const ThrongAutomaton *automaton, const ThrongPull *pull, const ThrongMove *move, int ahead,
                           double own_cost) {
    if (move->step == ahead || pull->fullness > JAMMED || move->gain_m < OVERTAKING_GAIN * automaton->settings->cell_m)
        return 0;
    double saved = own_cost - throng_automaton_line_cost(automaton, pull, move->cell, ahead);
    return CLAMP(saved, -MOST_ANTICIPATION, MOST_ANTICIPATION);
}

/* Except at a door, people leave the last gap of a jam's row open, so that a jam is less dense than the cells. Those
 * who have long waited do follow someone who moves up, or the middle of a jam would never get its turn. */
static bool leaves_open(const ThrongAutomaton *automaton, int agent, const ThrongPull *pull, int cell) {
    if (pull->fullness < JAMMED || automaton->site->tiles[cell].by_door)
        return false;
    bool follows = automaton->seats[cell].left_s > automaton->walkers[agent].advanced_s + LONG_WAIT_S;
    return !follows && throng_automaton_is_last_gap(automaton, pull, cell);
}

bool throng_automaton_choose(ThrongAutomaton *automaton, int agent, const ThrongPull *pull, ThrongMove *move) {
    int cell = automaton->walkers[agent].cell, count = 0;
    unsigned free_steps = 0;
    for (int step = 0; step < THRONG_STEPS; step++)
        free_steps |= (unsigned)is_vacant(automaton, cell + pull->lattice->stride[step]) << step;
    free_steps &= pull->lattice->tiles[cell].links;
    if (!free_steps)
        return false;
    int ahead = throng_step_turned((int)lrint(atan2(pull->heading.y, pull->heading.x) / M_PI_4), 0);
    double own_cost = pull->fullness > JAMMED ? 0 : throng_automaton_line_cost(automaton, pull, cell, ahead);
    double own_trace = throng_trace_along(&automaton->trace, cell, pull->heading);
    ThrongMove moves[THRONG_STEPS];
    double sums[THRONG_STEPS], sum = 0;
    for (; free_steps; free_steps &= free_steps - 1) {
        int step = __builtin_ctz(free_steps);
        if (throng_automaton_cuts_across(automaton, cell, step) ||
            leaves_open(automaton, agent, pull, cell + pull->lattice->stride[step]))
            continue;
        moves[count] = throng_automaton_move(automaton, agent, pull, step);
        if (!throng_automaton_is_near(automaton, &moves[count]))
            continue;
        sum += exp(appeal(automaton, pull, &moves[count], own_trace) +
                   anticipation(automaton, pull, &moves[count], ahead, own_cost));
        sums[count++] = sum;
    }
    if (!count)
        return false;
    double staying = THOUGHT_S / (automaton->end_s - automaton->start_s);
    double drawn = throng_random_unit(&automaton->world->agents[agent].random) * (sum + staying);
    for (int i = 0; i < count; i++) {
        if (drawn < sums[i]) {
            *move = moves[i];
            return true;
        }
    }
    return false;
}
