/* A model of how people get round each other. Its results must not depend on the world's `threads`. */
#pragma once

#include "sim/outcome.h"
#include "sim/world.h"

/* A setting that calibration may vary, and between which values. */
typedef struct {
    const char *name;
    double least, most;
} ThrongFitRange;

typedef struct {
    const char *name;
    const ThrongFitRange *fitted; /* ends with {0} */
    /* It keeps people on their floor's mesh, and their `triangle` up to date. Otherwise the engine looks them up, and
     * the model itself moves those on whom an obstacle falls. */
    bool walks_on_mesh;

    /* Called with the floors and agents made, and no one present. The world outlives the state. NULL on failure. */
    void *(*open)(ThrongWorld *world, ThrongError *error);
    /* May be NULL. Someone is about to appear at their `at`, which it may move a little. False if there is no room:
     * they wait, and it is asked again. */
    bool (*enter)(void *state, int agent);
    /* May be NULL. They have left, or fallen. */
    void (*leave)(void *state, int agent);
    /* May be NULL. A visitor has been moved to their `at`, and is to be kept out of the way of. */
    void (*steer)(void *state, int agent);
    /* NULL for a model that walks on the mesh. Someone goes on from their place plus `shift`: to the same spot there,
     * or else to `to`, through whatever is between. False if there is no room. The engine shifts their `at`. */
    bool (*carry)(void *state, int agent, ThrongPoint shift, const ThrongPoint *to);
    /* With `carry`: the first is carried by `shift` to the second's place, and the second back to the first's. */
    void (*exchange)(void *state, int first, int second, ThrongPoint shift);
    /* May be NULL. The floors have changed. */
    void (*refloor)(void *state);
    /* May be NULL. */
    ThrongModelLimits (*limits)(const ThrongSimSettings *settings);
    /* Moves those present on by `step_s`. */
    void (*step)(void *state);
    void (*close)(void *state);
} ThrongSimModel;

extern const ThrongSimModel throng_orca_model, throng_floor_field_model;

const ThrongSimModel *throng_sim_model(ThrongModelKind kind);
