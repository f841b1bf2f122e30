#include "core/threads.h"
#include "sim/model.h"
#include "sim/orca/anticipation.h"
#include "sim/orca/orca_move.h"

enum {
    BLOCK = 1024 /* agents for a thread at a time */
};

static const float FIRST_RANGE_M = 1.5F;

typedef struct {
    ThrongWorld *world;
    ThrongOrcaWalker *walkers;
    ThrongBodyGrid bodies;
} Orca;

static void move_block(void *shared, int block) {
    const Orca *orca = shared;
    int first = block * BLOCK, end = MIN(first + BLOCK, orca->bodies.count);
    throng_anticipation_choose(orca->world, &orca->bodies, orca->walkers, first, end);
    throng_orca_move(orca->world, &orca->bodies, orca->walkers, first, end);
}

static void step(void *state) {
    Orca *orca = state;
    const ThrongWorld *world = orca->world;
    ThrongBodyGrid *bodies = &orca->bodies;
    throng_bodies_sort(bodies, world, orca->walkers);
    throng_for_each(world->threads, (bodies->count + BLOCK - 1) / BLOCK, move_block, orca);
}

static void *open_orca(ThrongWorld *world, G_GNUC_UNUSED ThrongError *error) {
    Orca *orca = g_new(Orca, 1);
    *orca = (Orca){world, g_new(ThrongOrcaWalker, world->agent_count),
                   throng_bodies_new(world->agent_count * (world->scenario->site.levels ? 1 + THRONG_MOST_IMAGES : 1))};
    for (int i = 0; i < world->agent_count; i++) {
        double patience_s = world->settings.orca.patience_s * throng_random_between(&world->agents[i].random, 0.5, 1.5);
        orca->walkers[i] = (ThrongOrcaWalker){.range_m = FIRST_RANGE_M, .patience_s = (float)patience_s};
    }
    return orca;
}

static void close_orca(void *state) {
    Orca *orca = state;
    throng_bodies_clear(&orca->bodies);
    g_free(orca->walkers);
    g_free(orca);
}

static const ThrongFitRange FITTED[] = {
    {"orca.time_gap_s", 0.25, 1.5},  {"orca.radius_m", 0.13, 0.32},
    {"orca.yielding", 0, 0.5},       {"orca.long_wall_m", 0, 0.25},
    {"orca.reaction_s", 0.1, 0.8},   {"demand.speed_factor", 0.7, 1.4},
    {"demand.speed_spread", 0, 1.5}, {0},
};

const ThrongSimModel throng_orca_model = {
    .name = "orca", .fitted = FITTED, .walks_on_mesh = true, .open = open_orca, .step = step, .close = close_orca};
