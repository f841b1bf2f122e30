#include "sim/orca/orca_move.h"

#include "sim/orca/anticipation.h"
#include "sim/orca/half_planes.h"
#include "sim/routing/mesh.h"

enum {
    USUAL_NEIGHBOURS = 10,
    MOST_NEIGHBOURS = 16,
    WALL_ROWS = THRONG_PLANE_ROWS - 2 * MOST_NEIGHBOURS / THRONG_LANES,
    BATCH = 16, /* people who go through the stages of a step together */
};

static const float SHORTEST_RANGE_M = 0.3F, LONGEST_RANGE_M = 4, RANGE_GAIN = 0.015F, NARROWING = 0.92F;
static const float DRIFT_M_S = 0.1F, MAKING_WAY_M_S = 0.6F, WALL_HORIZON_S = 0.25F, PUSH_S = 0.5F, LONG_WALL_M = 3;
/* Cosines. Someone further back than the first is left to look out; someone more ahead than the second is being queued
 * behind; two whose wishes differ by more than the third are opposed, and neither leads. */
static const float BEHIND = -0.2F, AHEAD = 0.7F, OPPOSED = -0.7F;
/* People begin to sidestep this long before they would be held up, to pass with this much to spare. Those who meet
 * within the last of head on keep to the right. */
static const float FORESIGHT_S = 3, BERTH_M = 0.3F, KEEP_RIGHT_M = 0.1F;
/* Being stuck is not getting this far. Time in a queue, within this gap of the person ahead, counts for less. */
static const float HEADWAY_M = 0.1F, QUEUE_GAP_M = 0.2F, QUEUE_PATIENCE = 12;
static const float THINNING_S = 1, RECOVERY_S = 2, NEAREST_M = 0.17F;
/* Someone slower than this, up against someone who faces them by this cosine, turns their shoulders in this time. */
static const float BLOCKED_M_S = 0.2F, FACING = -0.5F, EDGING_S = 2, SQUARING_S = 4;
/* A lane is chosen this often, and joined within this distance. */
static const float LANES_EVERY_S = 0.5F, JOINING_M = 2.5F;
/* Someone oncoming will step aside too, so only this share of the time gap is kept to them. */
static const float ONCOMING_GAP_SHARE = 0.27F;
static const float SWAY_S = 1, SQUEEZING_SWAY = 0.6F, TINY = 1e-12F;

/* The settings, as the step uses them. */
typedef struct {
    float step_s, per_horizon, per_time_gap, per_shortest_gap, eagerness, fading, kick;
    float sway, sidestep, yielding, wall_m, long_wall_m, passing, per_stride_m;
    unsigned steps_a_lane, lane_turn; /* people choose their lanes in turns */
    bool no_backwards, squeezing, edging;
} Rules;

/* One person's step. */
typedef struct {
    ThrongAgent *agent;
    ThrongOrcaWalker *walker;
    const ThrongMesh *mesh;
    ThrongBody own;
    ThrongVelocity velocity; /* preferred, and then chosen */
    float speed, edging;
    int slot, count;
    int slots[MOST_NEIGHBOURS + 2 * THRONG_LANES];
    /* What the neighbours add to the push, to the urge to turn left, and to being in a queue. */
    ThrongLanes push_x, push_y, urge;
    ThrongWholeLanes queue, faced;
    ThrongPlanes planes;
} Move;

/* A row of neighbours as the person sees them. */
typedef struct {
    ThrongLanes x, y, vx, vy, wish_x, wish_y;
    ThrongLanes to_x, to_y, per_m, reach_m, gap_m;
    ThrongLanes ahead;        /* the cosine between the wish and the direction to them */
    ThrongLanes onwards;      /* that between this direction and their wish */
    ThrongLanes agreement;    /* that between the two wishes */
    ThrongWholeLanes there;   /* the lane holds someone */
    ThrongWholeLanes follows; /* they go much the same way, and are further back: it is for them to keep clear */
} Meeting;

/* For each set of lanes, given as bits, their numbers. */
static ThrongWholeLanes lanes_in[1 << THRONG_LANES];

static void *list_lanes(void *unused) {
    for (int bits = 0; bits < 1 << THRONG_LANES; bits++)
        for (int lane = 0, count = 0; lane < THRONG_LANES; lane++)
            if (bits >> lane & 1)
                lanes_in[bits][count++] = lane;
    return unused;
}

THRONG_INLINE float lesser(float a, float b) {
    return a < b ? a : b;
}

THRONG_INLINE float greater(float a, float b) {
    return a > b ? a : b;
}

/* Stops once it has found too many. */
THRONG_INLINE int search(const ThrongBodyGrid *bodies, int own, float range_m, int *restrict slots) {
    const float *xs = bodies->x, *ys = bodies->y;
    float x = xs[own], y = ys[own];
    ThrongCellRange cells = throng_bodies_around(bodies, x, y, range_m, range_m);
    int count = 0;
    for (int row = cells.bottom; row <= cells.top; row++) {
        const int *starts = bodies->starts + (size_t)row * bodies->columns;
        int slot = starts[cells.left], end = starts[cells.right + 1];
        /* Two vectors at a time, since whether a row needs the second cannot be predicted. */
        do {
            for (int half = 0; half < 2; half++, slot += THRONG_LANES) {
                ThrongLanes dx = throng_lanes_load(xs + slot) - x, dy = throng_lanes_load(ys + slot) - y;
                ThrongWholeLanes numbers = THRONG_LANE_NUMBERS + slot;
                int bits =
                    throng_lanes_bits((dx * dx + dy * dy < range_m * range_m) & (numbers < end) & (numbers != own));
                numbers = lanes_in[bits] + slot;
                memcpy(slots + count, &numbers, sizeof numbers);
                count += __builtin_popcount(bits);
            }
            if (count > MOST_NEIGHBOURS)
                return count;
        } while (slot < end);
    }
    return count;
}

/* The slots past the count are left as those of some body. */
THRONG_INLINE void find_neighbours(const ThrongBodyGrid *bodies, int own, ThrongOrcaWalker *walker, Move *move) {
    while ((move->count = search(bodies, own, walker->range_m, move->slots)) > MOST_NEIGHBOURS)
        walker->range_m *= NARROWING;
    float range_m = walker->range_m * (1 + RANGE_GAIN * (float)(USUAL_NEIGHBOURS - move->count));
    walker->range_m = greater(lesser(range_m, LONGEST_RANGE_M), SHORTEST_RANGE_M);
}

THRONG_INLINE Meeting meet(const Rules *rules, const ThrongBodyGrid *bodies, const Move *move, int first) {
    ThrongBody own = move->own;
    ThrongLanes seen[THRONG_LANES];
    for (int k = 0; k < THRONG_LANES; k++)
        seen[k] = throng_lanes_load((const float *)&bodies->seen[move->slots[first + k]]);
    throng_lanes_transpose(seen);
    Meeting met = {seen[0] - own.x,
                   seen[1] - own.y,
                   seen[2],
                   seen[3],
                   seen[4],
                   seen[5],
                   .there = THRONG_LANE_NUMBERS < move->count - first};
    ThrongLanes radius_m = seen[6], thinness = seen[7],
                distance_m = throng_lanes_root(met.x * met.x + met.y * met.y + TINY);
    met.per_m = 1 / distance_m;
    met.to_x = met.x * met.per_m;
    met.to_y = met.y * met.per_m;
    met.ahead = met.to_x * own.wish_x + met.to_y * own.wish_y;
    met.onwards = met.to_x * met.wish_x + met.to_y * met.wish_y;
    met.agreement = met.wish_x * own.wish_x + met.wish_y * own.wish_y;
    met.follows = (met.agreement > OPPOSED) & (met.ahead + met.onwards < 0) & -(move->speed > 0);
    /* Someone who squeezes counts on the thinness of others who do. The rest feel pushed. */
    ThrongLanes reach_m = own.radius_m + radius_m - own.thinness * (own.radius_m + thinness * radius_m);
    reach_m -= throng_lanes_if(met.agreement < FACING, reach_m * greater(move->edging, rules->passing));
    met.reach_m = throng_lanes_at_least(reach_m - throng_lanes_if(met.follows, reach_m * rules->yielding), NEAREST_M);
    met.gap_m = distance_m - met.reach_m;
    return met;
}

THRONG_INLINE void add_planes(ThrongPlanes *planes, ThrongWholeLanes heeded, ThrongLanes x, ThrongLanes y,
                              ThrongLanes limit) {
    planes->x[planes->rows] = x;
    planes->y[planes->rows] = y;
    planes->limit[planes->rows++] = throng_lanes_either(heeded, limit, throng_lanes_of(INFINITY));
}

/* The velocity obstacle is a cone, cut off at the horizon. The half-plane touches it where it is nearest to the
 * relative velocity, and is moved half way back. */
THRONG_INLINE void avoid(const Rules *rules, Move *move, const Meeting *met) {
    ThrongLanes sine = met->reach_m * met->per_m,
                cosine = throng_lanes_root(throng_lanes_if(sine < 1, 1 - sine * sine));
    ThrongLanes wx = move->own.vx - met->vx - rules->per_horizon * met->x;
    ThrongLanes wy = move->own.vy - met->vy - rules->per_horizon * met->y;
    ThrongLanes against = -1 / throng_lanes_root(wx * wx + wy * wy + TINY);
    ThrongWholeLanes on_cap = (wx * met->to_x + wy * met->to_y) * against > sine;
    ThrongLanes side = throng_lanes_either(met->to_x * wy > met->to_y * wx, cosine, -cosine);
    ThrongLanes x = throng_lanes_either(on_cap, wx * against, sine * met->to_x + side * met->to_y);
    ThrongLanes y = throng_lanes_either(on_cap, wy * against, sine * met->to_y - side * met->to_x);
    ThrongLanes excess = wx * x + wy * y + met->reach_m * rules->per_horizon;
    add_planes(&move->planes, met->there & (met->gap_m > 0) & (met->ahead > BEHIND) & ~met->follows, x, y,
               move->own.vx * x + move->own.vy * y - excess * 0.5F);
}

/* The time gap shrinks as the room grows: people who have room for whole strides follow more closely in time than
 * those who shuffle. */
THRONG_INLINE void keep_gap(const Rules *rules, Move *move, const Meeting *met) {
    ThrongLanes per_s = rules->per_time_gap * (1 + met->gap_m * rules->per_stride_m);
    per_s = throng_lanes_either(met->agreement < FACING, per_s * (1 / ONCOMING_GAP_SHARE), per_s);
    per_s = throng_lanes_either(met->follows | -move->agent->rides | (per_s > rules->per_shortest_gap),
                                throng_lanes_of(rules->per_shortest_gap), per_s);
    add_planes(&move->planes, met->there, met->to_x, met->to_y, throng_lanes_if(met->gap_m > 0, met->gap_m * per_s));
    ThrongLanes push_m_s = throng_lanes_if(met->there & (met->gap_m < 0), met->gap_m * (1 / PUSH_S));
    move->push_x += push_m_s * met->to_x;
    move->push_y += push_m_s * met->to_y;
    ThrongWholeLanes blocks = met->there & (met->gap_m < QUEUE_GAP_M);
    move->queue |= blocks & (met->ahead > AHEAD) & (met->onwards > AHEAD);
    move->faced |= blocks & (met->ahead > AHEAD) & (met->agreement < FACING);
}

/* Those who go the same way and hardly move are queued behind, not passed. */
THRONG_INLINE void wish_to_pass(const Rules *rules, Move *move, const Meeting *met) {
    ThrongBody own = move->own;
    ThrongLanes theirs = met->vx * own.wish_x + met->vy * own.wish_y, closing = move->speed - theirs;
    ThrongLanes aside_m = met->y * own.wish_x - met->x * own.wish_y;
    ThrongLanes off_m = throng_lanes_either(aside_m > 0, aside_m, -aside_m);
    ThrongLanes soon =
        throng_lanes_unit(1 - (met->gap_m - move->speed / rules->per_time_gap) / (closing * FORESIGHT_S));
    ThrongLanes across = throng_lanes_unit(2 - 2 * off_m / (met->reach_m + BERTH_M));
    ThrongLanes moving = throng_lanes_either(met->agreement > 0, throng_lanes_unit(theirs * (2 / (move->speed + TINY))),
                                             throng_lanes_of(1));
    ThrongLanes urge =
        throng_lanes_if(met->there & (met->ahead > 0) & (closing > 0) & ~met->follows, soon * across * moving);
    move->urge += throng_lanes_either(aside_m + throng_lanes_if(met->agreement < 0, throng_lanes_of(KEEP_RIGHT_M)) > 0,
                                      -urge, urge);
}

THRONG_INLINE void heed_neighbours(const Rules *rules, const ThrongBodyGrid *bodies, Move *moves, int count) {
    Meeting rows[BATCH * MOST_NEIGHBOURS / THRONG_LANES];
    Move *owners[G_N_ELEMENTS(rows)];
    int total = 0;
    for (Move *move = moves; move < moves + count; move++) {
        move->push_x = move->push_y = move->urge = throng_lanes_of(0);
        move->queue = move->faced = (ThrongWholeLanes){0};
        for (int first = 0; first < move->count; first += THRONG_LANES) {
            owners[total] = move;
            rows[total++] = meet(rules, bodies, move, first);
        }
    }
    for (int i = 0; i < total; i++)
        avoid(rules, owners[i], &rows[i]);
    for (int i = 0; i < total; i++) {
        keep_gap(rules, owners[i], &rows[i]);
        wish_to_pass(rules, owners[i], &rows[i]);
    }
}

/* The first plane is the one against walking backwards. */
THRONG_INLINE void avoid_walls(const Rules *rules, const ThrongMesh *mesh, ThrongPoint at, Move *move) {
    ThrongPlanes *planes = &move->planes;
    const ThrongWholeLanes is_first = THRONG_LANE_NUMBERS == 0;
    add_planes(planes, is_first & -(rules->no_backwards && move->speed > 0), throng_lanes_of(-move->own.wish_x),
               throng_lanes_of(-move->own.wish_y), throng_lanes_of(DRIFT_M_S));
    const int *near = NULL;
    for (int i = throng_mesh_walls_near(mesh, at, &near), count = 1; i-- > 0 && count < WALL_ROWS * THRONG_LANES;) {
        ThrongWall wall = g_array_index(mesh->walls, ThrongWall, near[i]);
        ThrongPoint along = throng_subtract(wall.to, wall.from), off = throng_subtract(at, wall.from);
        if (throng_cross(along, off) < 0)
            continue;
        double share = throng_dot(along, off) / throng_dot(along, along);
        ThrongPoint to = throng_subtract(throng_scale(along, CLAMP(share, 0, 1)), off);
        double distance_m = throng_length(to) + TINY;
        double longness = fmin(throng_length(along) / LONG_WALL_M, 1);
        double margin_m = (rules->wall_m + longness * rules->long_wall_m) * (1 - move->own.thinness);
        double limit = MAX(distance_m - margin_m, 0) / WALL_HORIZON_S;
        if (distance_m > THRONG_WALL_REACH_M || limit > planes->speed)
            continue;
        int row = count / THRONG_LANES, lane = count++ % THRONG_LANES;
        if (lane == 0)
            add_planes(planes, is_first, planes->x[0], planes->y[0], planes->limit[0]);
        planes->x[row][lane] = (float)(to.x / distance_m);
        planes->y[row][lane] = (float)(to.y / distance_m);
        planes->limit[row][lane] = (float)limit;
    }
}

/* The velocity that they would take if no one stood in the way. Bodies that overlap push, as a wish and not a must. */
THRONG_INLINE ThrongVelocity prefer(const Rules *rules, ThrongRandom *random, ThrongOrcaWalker *walker,
                                    const Move *move) {
    ThrongBody own = move->own;
    walker->sway += rules->kick * ((float)throng_random_unit(random) - 0.5F) - rules->fading * walker->sway;
    /* Those who squeeze try to the right more than the left, which lets two who meet head on pass. */
    float turn = rules->sway * walker->sway + SQUEEZING_SWAY * own.thinness * (walker->sway - 0.5F) +
                 rules->sidestep * greater(lesser(throng_lanes_sum(&move->urge), 1), -1);
    turn += walker->lane_m / JOINING_M;
    float scale = move->speed / sqrtf(1 + turn * turn), share = move->speed > 0 ? rules->eagerness : 0.5F;
    float x = own.vx + share * (scale * (own.wish_x - turn * own.wish_y) - own.vx) + throng_lanes_sum(&move->push_x);
    float y = own.vy + share * (scale * (own.wish_y + turn * own.wish_x) - own.vy) + throng_lanes_sum(&move->push_y);
    float within = lesser(move->planes.speed / sqrtf(x * x + y * y + TINY), 1);
    return (ThrongVelocity){x * within, y * within};
}

THRONG_INLINE ThrongVelocity choose_velocity(ThrongPlanes *planes, ThrongVelocity preferred) {
    ThrongVelocity best;
    if (throng_planes_solve(planes, preferred, &best))
        return best;
    /* When nothing avoids everyone, standing still is allowed. */
    for (int i = 0; i < planes->rows; i++)
        planes->limit[i] = throng_lanes_at_least(planes->limit[i], 0);
    return throng_planes_solve(planes, preferred, &best) ? best : (ThrongVelocity){0, 0};
}

THRONG_INLINE void lose_patience(const Rules *rules, ThrongOrcaWalker *walker, const Move *move, float headway_m_s) {
    float step_s = rules->step_s;
    walker->headway_m = greater(walker->headway_m + headway_m_s * step_s, -HEADWAY_M);
    if (walker->headway_m > HEADWAY_M || move->speed == 0)
        walker->headway_m = walker->stuck_s = 0;
    else
        walker->stuck_s += throng_lanes_bits(move->queue) ? step_s / QUEUE_PATIENCE : step_s;
    bool edges = rules->edging && headway_m_s < BLOCKED_M_S && throng_lanes_bits(move->faced);
    walker->edging = throng_unit(walker->edging + (edges ? step_s / EDGING_S : -step_s / SQUARING_S));
    bool squeezes = walker->stuck_s > walker->patience_s && rules->squeezing;
    walker->thinness = throng_unit(walker->thinness + (squeezes ? step_s / THINNING_S : -step_s / RECOVERY_S));
}

static Rules rules_of(const ThrongWorld *world) {
    ThrongOrcaSettings settings = world->settings.orca;
    /* Two steps is the shortest time gap with which two who walk at each other cannot overlap. */
    double step_s = world->step_s, shortest_gap_s = 2 * step_s;
    unsigned steps_a_lane = (unsigned)fmax(round(LANES_EVERY_S / step_s), 1);
    return (Rules){.step_s = (float)step_s,
                   .per_horizon = (float)(1 / settings.horizon_s),
                   .per_time_gap = (float)(1 / fmax(settings.time_gap_s, shortest_gap_s)),
                   .per_shortest_gap = (float)(1 / shortest_gap_s),
                   .eagerness = (float)(step_s / fmax(settings.reaction_s, step_s)),
                   .fading = (float)step_s / SWAY_S,
                   .kick = sqrtf(24 * (float)step_s / SWAY_S),
                   .sway = (float)settings.sway,
                   .sidestep = (float)settings.sidestep,
                   .yielding = (float)settings.yielding,
                   .wall_m = (float)settings.wall_m,
                   .long_wall_m = (float)settings.long_wall_m,
                   .passing = (float)settings.passing,
                   .per_stride_m = (float)(1 / settings.stride_m),
                   .steps_a_lane = steps_a_lane,
                   .lane_turn = (unsigned)(world->step % steps_a_lane),
                   .no_backwards = settings.no_backwards,
                   .squeezing = settings.squeezing,
                   .edging = settings.edging};
}

/* False for an image, and for someone whom the engine moves. */
THRONG_INLINE bool begin(const ThrongWorld *world, const ThrongBodyGrid *bodies, ThrongOrcaWalker *walkers, int slot,
                         Move *move) {
    ThrongAgent *agent = &world->agents[bodies->agents[slot]];
    move->slot = slot;
    move->agent = agent;
    move->walker = &walkers[bodies->agents[slot]];
    move->mesh = world->floors[agent->mask].mesh;
    move->own = bodies->seen[slot];
    move->speed = agent->speed;
    move->edging = move->walker->edging;
    move->planes.rows = 0;
    move->planes.speed = agent->speed > 0 ? agent->speed : MAKING_WAY_M_S;
    return !bodies->is_image[slot] && agent->triangle != THRONG_NONE;
}

THRONG_INLINE void walk(const ThrongWorld *world, const Move *move, ThrongPoint velocity) {
    ThrongAgent *agent = move->agent;
    ThrongSpot spot = throng_mesh_slide(move->mesh, (ThrongSpot){agent->at, agent->triangle},
                                        throng_add(agent->at, throng_scale(velocity, world->step_s)));
    agent->velocity = throng_scale(throng_subtract(spot.at, agent->at), 1 / world->step_s);
    agent->at = spot.at;
    agent->triangle = spot.triangle;
}

/* One person's step is a long chain of roots and divisions. Taking each stage for several people in turn lets the
 * processor work on their chains at once. */
THRONG_INLINE void move_batch(const ThrongWorld *world, const Rules *rules, const ThrongBodyGrid *bodies, Move *moves,
                              int count) {
    Move *end = moves + count;
    for (Move *move = moves; move < end; move++)
        if ((rules->lane_turn + (unsigned)bodies->agents[move->slot]) % rules->steps_a_lane == 0)
            move->walker->lane_m =
                throng_anticipation_offset(bodies, move->slot, move->mesh,
                                           (ThrongSpot){move->agent->at, move->agent->triangle}, &world->settings.orca);
    for (Move *move = moves; move < end; move++)
        find_neighbours(bodies, move->slot, move->walker, move);
    for (Move *move = moves; move < end; move++)
        avoid_walls(rules, move->mesh, move->agent->at, move);
    heed_neighbours(rules, bodies, moves, count);
    for (Move *move = moves; move < end; move++)
        move->velocity = prefer(rules, &move->agent->random, move->walker, move);
    for (Move *move = moves; move < end; move++)
        move->velocity = choose_velocity(&move->planes, move->velocity);
    for (Move *move = moves; move < end; move++) {
        ThrongVelocity chosen = move->velocity;
        if (move->walker->lane_m != 0)
            move->walker->lane_m -= (chosen.y * move->own.wish_x - chosen.x * move->own.wish_y) * rules->step_s;
        lose_patience(rules, move->walker, move, chosen.x * move->own.wish_x + chosen.y * move->own.wish_y);
        walk(world, move, (ThrongPoint){chosen.x, chosen.y});
    }
}

THRONG_KERNEL void throng_orca_move(const ThrongWorld *world, const ThrongBodyGrid *bodies, ThrongOrcaWalker *walkers,
                                    int first, int end) {
    const Rules rules = rules_of(world);
    static GOnce listed = G_ONCE_INIT;
    g_once(&listed, list_lanes, NULL);
    Move moves[BATCH] = {0};
    for (int slot = first, count = 0; slot < end; slot++) {
        int later = bodies->agents[MIN(slot + BATCH, end - 1)];
        __builtin_prefetch(&world->agents[later].at);
        __builtin_prefetch(&world->agents[later].goal);
        __builtin_prefetch(&walkers[later]);
        Move *move = &moves[count];
        bool moves_on = begin(world, bodies, walkers, slot, move);
        if (moves_on && move->agent->goal == THRONG_GOAL_STEERED)
            walk(world, move, throng_scale(move->agent->wish, move->agent->speed));
        else
            count += moves_on;
        if (count == BATCH || slot == end - 1) {
            move_batch(world, &rules, bodies, moves, count);
            count = 0;
        }
    }
}
