#include "sim/orca/orca_move.h"

#include "sim/orca/half_planes.h"
#include "sim/orca/neighbourhood.h"
#include "sim/routing/mesh.h"

enum {
    MOST_WALL_PLANES = THRONG_MOST_PLANES - 2 * THRONG_MOST_NEIGHBOURS
};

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
/* A lane is joined within this distance. */
static const float JOINING_M = 2.5F;
/* Someone oncoming will step aside too, so only this share of the time gap is kept to them. */
static const float ONCOMING_GAP_SHARE = 0.27F;
static const float SWAY_S = 1, SQUEEZING_SWAY = 0.6F, TINY = 1e-12F;

/* The settings, as the step uses them. */
typedef struct {
    float step_s, per_horizon, per_time_gap, per_shortest_gap, eagerness, fading, kick;
    float sway, sidestep, yielding, wall_m, long_wall_m, passing, per_stride_m;
    bool no_backwards, squeezing, edging;
} Rules;

/* The step of a batch. Lanes past `count` keep what they held, and their results are not used. */
typedef struct {
    ThrongNeighbourhood near;
    ThrongLinearPrograms programs;
    ThrongBatchFloats distance_m[THRONG_MOST_NEIGHBOURS], per_m[THRONG_MOST_NEIGHBOURS];
    /* What each neighbour adds to the push, and to the urge to turn left. */
    ThrongBatchFloats push_x[THRONG_MOST_NEIGHBOURS], push_y[THRONG_MOST_NEIGHBOURS], urge[THRONG_MOST_NEIGHBOURS];
    ThrongBatchFloats speed, edging, sway, lane_m;
    ThrongBatchInts rides, queues, is_faced, slots, wall_cells;
    ThrongVelocities chosen;
    int count;
} Moves;

/* A neighbour as the person sees them. */
typedef struct {
    float x, y, vx, vy;
    float to_x, to_y, per_m, reach_m, gap_m;
    float ahead;     /* the cosine between the wish and the direction to them */
    float onwards;   /* that between this direction and their wish */
    float agreement; /* that between the two wishes */
    bool there;      /* the person has that many neighbours */
    bool follows;    /* they go much the same way, and are further back: it is for them to keep clear */
} Meeting;

/* Here and below, `i` is the person's lane and `k` the neighbour's number. All else waits for these roots and
 * divisions, so they are done ahead. */
THRONG_INLINE void measure_distances(Moves *moves) {
    const ThrongNeighbourhood *near = &moves->near;
    for (int k = 0; k < near->most; k++) {
        THRONG_FOR_BATCH (i) {
            float x = near->others[k].x[i] - near->own.x[i], y = near->others[k].y[i] - near->own.y[i];
            moves->distance_m[k][i] = sqrtf(x * x + y * y + TINY);
            moves->per_m[k][i] = 1 / moves->distance_m[k][i];
        }
    }
}

THRONG_INLINE Meeting meet(const Rules *rules, const Moves *moves, int k, int i) {
    const ThrongBatchBodies *own = &moves->near.own, *other = &moves->near.others[k];
    Meeting met = {other->x[i] - own->x[i], other->y[i] - own->y[i], other->vx[i], other->vy[i],
                   .there = k < moves->near.counts[i]};
    met.per_m = moves->per_m[k][i];
    met.to_x = met.x * met.per_m;
    met.to_y = met.y * met.per_m;
    met.ahead = met.to_x * own->wish_x[i] + met.to_y * own->wish_y[i];
    met.onwards = met.to_x * other->wish_x[i] + met.to_y * other->wish_y[i];
    met.agreement = other->wish_x[i] * own->wish_x[i] + other->wish_y[i] * own->wish_y[i];
    met.follows = (met.agreement > OPPOSED) & (met.ahead + met.onwards < 0) & (moves->speed[i] > 0);
    /* Someone who squeezes counts on the thinness of others who do. The rest feel pushed. */
    float reach_m = own->radius_m[i] + other->radius_m[i] -
                    own->thinness[i] * (own->radius_m[i] + other->thinness[i] * other->radius_m[i]);
    float turned = throng_greater(moves->edging[i], rules->passing);
    reach_m -= reach_m * (met.agreement < FACING ? turned : 0);
    met.reach_m = throng_greater(reach_m - reach_m * (met.follows ? rules->yielding : 0), NEAREST_M);
    met.gap_m = moves->distance_m[k][i] - met.reach_m;
    return met;
}

THRONG_INLINE void set_plane(ThrongHalfPlanes *plane, int i, bool is_heeded, float x, float y, float limit) {
    plane->x[i] = x;
    plane->y[i] = y;
    plane->limit[i] = is_heeded ? limit : INFINITY;
}

/* The velocity obstacle is a cone, cut off at the horizon. The half-plane touches it where it is nearest to the
 * relative velocity, and is moved half way back. */
THRONG_INLINE void avoid(const Rules *rules, const Moves *moves, int i, const Meeting *met, ThrongHalfPlanes *plane) {
    float vx = moves->near.own.vx[i], vy = moves->near.own.vy[i];
    float sine = met->reach_m * met->per_m, cosine = sqrtf(throng_greater(1 - sine * sine, 0));
    float wx = vx - met->vx - rules->per_horizon * met->x, wy = vy - met->vy - rules->per_horizon * met->y;
    float against = -1 / sqrtf(wx * wx + wy * wy + TINY);
    bool on_cap = (wx * met->to_x + wy * met->to_y) * against > sine;
    float side = met->to_x * wy > met->to_y * wx ? cosine : -cosine;
    float x = on_cap ? wx * against : sine * met->to_x + side * met->to_y;
    float y = on_cap ? wy * against : sine * met->to_y - side * met->to_x;
    float excess = wx * x + wy * y + met->reach_m * rules->per_horizon;
    set_plane(plane, i, met->there & (met->gap_m > 0) & (met->ahead > BEHIND) & !met->follows, x, y,
              vx * x + vy * y - excess * 0.5F);
}

/* The time gap shrinks as the room grows: people who have room for whole strides follow more closely in time than
 * those who shuffle. */
THRONG_INLINE void keep_gap(const Rules *rules, Moves *moves, int k, int i, const Meeting *met,
                            ThrongHalfPlanes *plane) {
    float per_s = rules->per_time_gap * (1 + met->gap_m * rules->per_stride_m);
    per_s = throng_lesser(met->agreement < FACING ? per_s * (1 / ONCOMING_GAP_SHARE) : per_s, rules->per_shortest_gap);
    per_s = (met->follows | (moves->rides[i] != 0)) ? rules->per_shortest_gap : per_s;
    set_plane(plane, i, met->there, met->to_x, met->to_y, met->gap_m > 0 ? met->gap_m * per_s : 0);
    float push_m_s = (met->there & (met->gap_m < 0)) ? met->gap_m * (1 / PUSH_S) : 0;
    moves->push_x[k][i] = push_m_s * met->to_x;
    moves->push_y[k][i] = push_m_s * met->to_y;
    bool blocks = met->there & (met->gap_m < QUEUE_GAP_M) & (met->ahead > AHEAD);
    moves->queues[i] |= blocks & (met->onwards > AHEAD);
    moves->is_faced[i] |= blocks & (met->agreement < FACING);
}

/* Those who go the same way and hardly move are queued behind, not passed. */
THRONG_INLINE float urge_to_pass(const Rules *rules, const Moves *moves, int i, const Meeting *met) {
    float wish_x = moves->near.own.wish_x[i], wish_y = moves->near.own.wish_y[i], speed = moves->speed[i];
    float theirs = met->vx * wish_x + met->vy * wish_y, closing = speed - theirs;
    float aside_m = met->y * wish_x - met->x * wish_y;
    float soon = throng_unit(1 - (met->gap_m - speed / rules->per_time_gap) / (closing * FORESIGHT_S));
    float across = throng_unit(2 - 2 * fabsf(aside_m) / (met->reach_m + BERTH_M));
    float moving = throng_unit(met->agreement > 0 ? theirs * (2 / (speed + TINY)) : 1);
    bool is_in_way = met->there & (met->ahead > 0) & (closing > 0) & !met->follows;
    float urge = is_in_way ? soon * across * moving : 0;
    return aside_m + (met->agreement < 0 ? KEEP_RIGHT_M : 0) > 0 ? -urge : urge;
}

/* Adds the terms in pairs, into the first. */
THRONG_INLINE void sum_up(ThrongBatchFloats terms[THRONG_MOST_NEIGHBOURS], int count) {
    for (int half = THRONG_MOST_NEIGHBOURS / 2; half > 0; count = MIN(count, half), half /= 2)
        for (int k = half; k < count; k++)
            THRONG_FOR_BATCH (i)
                terms[k - half][i] += terms[k][i];
}

THRONG_INLINE void heed_neighbours(const Rules *rules, Moves *moves) {
    int most = moves->near.most;
    ThrongHalfPlanes *planes = moves->programs.planes + moves->programs.count;
    moves->programs.count += 2 * most;
    THRONG_FOR_BATCH (i) {
        moves->push_x[0][i] = moves->push_y[0][i] = moves->urge[0][i] = 0;
        moves->queues[i] = moves->is_faced[i] = 0;
    }
    for (int k = 0; k < most; k++) {
        THRONG_FOR_BATCH (i) {
            Meeting met = meet(rules, moves, k, i);
            avoid(rules, moves, i, &met, &planes[k]);
            keep_gap(rules, moves, k, i, &met, &planes[most + k]);
            moves->urge[k][i] = urge_to_pass(rules, moves, i, &met);
        }
    }
    sum_up(moves->push_x, most);
    sum_up(moves->push_y, most);
    sum_up(moves->urge, most);
}

THRONG_INLINE void face_forwards(const Rules *rules, Moves *moves) {
    const ThrongBatchBodies *own = &moves->near.own;
    float drift_m_s = rules->no_backwards ? DRIFT_M_S : INFINITY;
    THRONG_FOR_BATCH (i) {
        moves->programs.speed[i] = moves->speed[i] > 0 ? moves->speed[i] : MAKING_WAY_M_S;
        set_plane(moves->programs.planes, i, moves->speed[i] > 0, -own->wish_x[i], -own->wish_y[i], drift_m_s);
    }
    moves->programs.count = 1;
}

/* The walls' planes follow the one against walking backwards. */
THRONG_INLINE void avoid_walls(const Rules *rules, const ThrongMesh *mesh, ThrongPoint at, Moves *moves, int i) {
    ThrongLinearPrograms *programs = &moves->programs;
    const int *near = NULL;
    for (int k = throng_mesh_walls_near(mesh, moves->wall_cells[i], &near), count = 1;
         k-- > 0 && count < MOST_WALL_PLANES;) {
        ThrongWall wall = g_array_index(mesh->walls, ThrongWall, near[k]);
        ThrongPoint along = throng_subtract(wall.to, wall.from), off = throng_subtract(at, wall.from);
        if (throng_cross(along, off) < 0)
            continue;
        double share = throng_dot(along, off) / throng_dot(along, along);
        ThrongPoint to = throng_subtract(throng_scale(along, CLAMP(share, 0, 1)), off);
        double distance_m = throng_length(to) + TINY;
        double longness = MIN(throng_length(along) / LONG_WALL_M, 1);
        double margin_m = (rules->wall_m + longness * rules->long_wall_m) * (1 - moves->near.own.thinness[i]);
        double limit = MAX(distance_m - margin_m, 0) / WALL_HORIZON_S;
        if (distance_m > THRONG_WALL_REACH_M || limit > programs->speed[i])
            continue;
        ThrongHalfPlanes *plane = &programs->planes[count++];
        if (count > programs->count) {
            programs->count = count;
            THRONG_FOR_BATCH (lane)
                set_plane(plane, lane, false, 0, 0, 0);
        }
        set_plane(plane, i, true, (float)(to.x / distance_m), (float)(to.y / distance_m), (float)limit);
    }
}

/* The velocity that they would take if no one stood in the way. Bodies that overlap push, as a wish and not a must. */
THRONG_INLINE void prefer(const Rules *rules, Moves *moves) {
    const ThrongBatchBodies *own = &moves->near.own;
    THRONG_FOR_BATCH (i) {
        /* Those who squeeze try to the right more than the left, which lets two who meet head on pass. */
        float turn = rules->sway * moves->sway[i] + SQUEEZING_SWAY * own->thinness[i] * (moves->sway[i] - 0.5F) +
                     rules->sidestep * throng_greater(throng_lesser(moves->urge[0][i], 1), -1);
        turn += moves->lane_m[i] / JOINING_M;
        float scale = moves->speed[i] / sqrtf(1 + turn * turn), share = moves->speed[i] > 0 ? rules->eagerness : 0.5F;
        float x =
            own->vx[i] + share * (scale * (own->wish_x[i] - turn * own->wish_y[i]) - own->vx[i]) + moves->push_x[0][i];
        float y =
            own->vy[i] + share * (scale * (own->wish_y[i] + turn * own->wish_x[i]) - own->vy[i]) + moves->push_y[0][i];
        float within = throng_lesser(moves->programs.speed[i] / sqrtf(x * x + y * y + TINY), 1);
        moves->programs.wish.x[i] = x * within;
        moves->programs.wish.y[i] = y * within;
    }
}

THRONG_INLINE void choose_velocities(Moves *moves) {
    ThrongLinearPrograms *programs = &moves->programs;
    ThrongBatchInts open;
    THRONG_FOR_BATCH (i) {
        open[i] = i < moves->count;
        moves->chosen.x[i] = moves->chosen.y[i] = 0;
    }
    if (!throng_planes_solve(programs, open, &moves->chosen))
        return;
    /* When nothing avoids everyone, standing still is allowed. */
    for (int k = 0; k < programs->count; k++)
        THRONG_FOR_BATCH (i)
            programs->planes[k].limit[i] = throng_greater(programs->planes[k].limit[i], 0);
    throng_planes_solve(programs, open, &moves->chosen);
}

THRONG_INLINE void lose_patience(const Rules *rules, ThrongOrcaWalker *walker, const Moves *moves, int i,
                                 float headway_m_s) {
    float step_s = rules->step_s;
    walker->headway_m = throng_greater(walker->headway_m + headway_m_s * step_s, -HEADWAY_M);
    if (walker->headway_m > HEADWAY_M || moves->speed[i] == 0)
        walker->headway_m = walker->stuck_s = 0;
    else
        walker->stuck_s += moves->queues[i] ? step_s / QUEUE_PATIENCE : step_s;
    bool edges = rules->edging && headway_m_s < BLOCKED_M_S && moves->is_faced[i];
    walker->edging = throng_unit(walker->edging + (edges ? step_s / EDGING_S : -step_s / SQUARING_S));
    bool squeezes = walker->stuck_s > walker->patience_s && rules->squeezing;
    walker->thinness = throng_unit(walker->thinness + (squeezes ? step_s / THINNING_S : -step_s / RECOVERY_S));
}

static Rules rules_of(const ThrongWorld *world) {
    ThrongOrcaSettings settings = world->settings.orca;
    /* Two steps is the shortest time gap with which two who walk at each other cannot overlap. */
    double step_s = world->step_s, shortest_gap_s = 2 * step_s;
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
                   .no_backwards = settings.no_backwards,
                   .squeezing = settings.squeezing,
                   .edging = settings.edging};
}

THRONG_INLINE void walk(const ThrongWorld *world, ThrongAgent *agent, ThrongPoint velocity) {
    ThrongSpot spot = throng_mesh_slide(world->floors[agent->mask].mesh, (ThrongSpot){agent->at, agent->triangle},
                                        throng_add(agent->at, throng_scale(velocity, world->step_s)));
    agent->velocity = throng_scale(throng_subtract(spot.at, agent->at), 1 / world->step_s);
    agent->at = spot.at;
    agent->triangle = spot.triangle;
}

THRONG_INLINE void join(const Rules *rules, const ThrongMesh *mesh, ThrongAgent *agent, ThrongOrcaWalker *walker,
                        int slot, Moves *moves) {
    int i = moves->count++;
    walker->sway += rules->kick * ((float)throng_random_unit(&agent->random) - 0.5F) - rules->fading * walker->sway;
    moves->slots[i] = slot;
    moves->wall_cells[i] = throng_mesh_cell(mesh, agent->at);
    __builtin_prefetch(&mesh->cell_starts[moves->wall_cells[i]]);
    moves->speed[i] = agent->speed;
    moves->rides[i] = agent->rides;
    moves->edging[i] = walker->edging;
    moves->sway[i] = walker->sway;
    moves->lane_m[i] = walker->lane_m;
}

THRONG_INLINE void move_batch(const ThrongWorld *world, const Rules *rules, const ThrongBodyGrid *bodies,
                              ThrongOrcaWalker *walkers, Moves *moves) {
    throng_neighbourhood_find(bodies, moves->slots, moves->count, walkers, &moves->near);
    face_forwards(rules, moves);
    for (int i = 0; i < moves->count; i++) {
        const ThrongAgent *agent = &world->agents[bodies->agents[moves->slots[i]]];
        avoid_walls(rules, world->floors[agent->mask].mesh, agent->at, moves, i);
    }
    measure_distances(moves);
    heed_neighbours(rules, moves);
    prefer(rules, moves);
    choose_velocities(moves);
    for (int i = 0; i < moves->count; i++) {
        int index = bodies->agents[moves->slots[i]];
        float x = moves->chosen.x[i], y = moves->chosen.y[i], lane_m = moves->lane_m[i];
        float wish_x = moves->near.own.wish_x[i], wish_y = moves->near.own.wish_y[i];
        walkers[index].lane_m = lane_m != 0 ? lane_m - (y * wish_x - x * wish_y) * rules->step_s : 0;
        lose_patience(rules, &walkers[index], moves, i, x * wish_x + y * wish_y);
        walk(world, &world->agents[index], (ThrongPoint){x, y});
    }
}

THRONG_KERNEL void throng_orca_move(const ThrongWorld *world, const ThrongBodyGrid *bodies, ThrongOrcaWalker *walkers,
                                    int first, int end) {
    const Rules rules = rules_of(world);
    Moves moves = {0};
    for (int slot = first; slot < end; slot++) {
        int index = bodies->agents[slot], later = bodies->agents[MIN(slot + THRONG_BATCH, end - 1)];
        __builtin_prefetch(&world->agents[later].at);
        __builtin_prefetch(&world->agents[later].random);
        __builtin_prefetch(&world->agents[later].rides);
        __builtin_prefetch(&walkers[later]);
        ThrongAgent *agent = &world->agents[index];
        /* Someone off the mesh is moved by the engine. */
        bool moves_here = !bodies->is_image[slot] && agent->triangle != THRONG_NONE;
        if (moves_here && agent->goal == THRONG_GOAL_STEERED)
            walk(world, agent, throng_scale(agent->wish, agent->speed));
        else if (moves_here)
            join(&rules, world->floors[agent->mask].mesh, agent, &walkers[index], slot, &moves);
        if (moves.count == THRONG_BATCH || slot == end - 1) {
            move_batch(world, &rules, bodies, walkers, &moves);
            moves.count = 0;
        }
    }
}
