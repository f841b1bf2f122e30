/* What a simulated run has beyond any other: how the simulation went, and how other seeds did. */
#pragma once

#include "core/json.h"
#include "core/scenario.h"
#include "groups/groups.h"
#include "sim/outcome.h"

/* An exit, a door, a gate or the end of a stair, by which to name a place. */
typedef struct {
    char *name;
    ThrongPoint at;
} ThrongLandmark;

/* Owns everything that it points to. */
typedef struct {
    char *trial;             /* or NULL */
    double observed_start_s; /* on the clock of the run that the scenario was made from; NaN if there was none */
    double observed_end_s;
    GPtrArray *kinds; /* of names */
    GArray *exits;    /* of ThrongPoints: their polygons */
    json_t *layout;   /* the exits, and what had been shut by the end, as run.json has them */
    GArray *gates;    /* of ThrongPoints: their lines */
    GArray *landmarks;
    ThrongLevels *levels; /* or NULL */
    GArray *outcomes; /* of ThrongOutcome, for each seed. The first is the run's own, and the only one with trips. */
} ThrongSimulated;

json_t *throng_simulated_layout(const ThrongScenario *scenario, int trial, double end_s);
/* An array of ThrongLandmark. */
GArray *throng_simulated_landmarks(const ThrongScenario *scenario);

/* Takes over the outcome. */
ThrongSimulated *throng_simulated_new(const ThrongScenario *scenario, int trial, ThrongOutcome outcome);
void throng_simulated_free(ThrongSimulated *simulated);

static inline const ThrongOutcome *throng_simulated_outcome(const ThrongSimulated *simulated, int index) {
    return &g_array_index(simulated->outcomes, ThrongOutcome, index);
}

/* Over the seeds. A seed that did not empty has no evacuation time, and counts as slower than any that did: a figure
 * that it would bear on is NaN. */
typedef struct {
    double mean, sd, least, median, p95, most;
    double low, high; /* the 95 % confidence interval of the mean, by Student's t */
} ThrongSpread;

ThrongSpread throng_simulated_evacuation(const ThrongSimulated *simulated);
ThrongSpread throng_simulated_exit_use(const ThrongSimulated *simulated, int exit);
int throng_simulated_count(const ThrongSimulated *simulated, ThrongEnd end);

/* An array of ThrongCongestion: each square's mean over the seeds, the longest first. */
GArray *throng_simulated_congestion(const ThrongSimulated *simulated);

enum {
    THRONG_MOST_HOTSPOTS = 20
};

/* The head of a queue. */
typedef struct {
    ThrongPoint at;
    const char *near;      /* the name of a landmark; or NULL */
    double mean_s, most_s; /* for how long it was congested, over the seeds */
    int seeds;             /* in which that was notable */
} ThrongHotspot;

/* An array of them, the longest first. */
GArray *throng_simulated_hotspots(const ThrongSimulated *simulated);

/* The groups that the scenario made. */
ThrongGroups throng_simulated_groups(const ThrongSimulated *simulated, const ThrongTracks *trajectories);
/* As run.json and the report have it. */
json_t *throng_simulated_json(const ThrongSimulated *simulated);
/* The answer's first lines. */
void throng_simulated_tell(const ThrongSimulated *simulated, GString *text);
/* Adds a sentence for each thing that limits the result. */
void throng_simulated_warn(const ThrongSimulated *simulated, GPtrArray *warnings);
