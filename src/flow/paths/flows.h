/* Dominant flows: where the crowd comes from and goes to, by which paths, and where those meet. In metres. */
#pragma once

#include "core/field.h"
#include "core/files/spill.h"
#include "core/settings.h"
#include "core/tracks.h"
#include "flow/paths/tracked_share.h"
#include "measure/alerts/contacts.h"

enum {
    THRONG_MOST_FLOWS = 12
};

/* A source or a sink. */
typedef struct {
    int id; /* from 1 */
    ThrongPoint at;
    ThrongPoints outline; /* convex */
    double people;        /* who came or went here over the whole run; NaN if unknown */
} ThrongGate;

typedef struct {
    int id;            /* from 1, largest share first */
    ThrongPoints path; /* in walking order */
    bool closed;
    int source, sink; /* ids; 0 for none */
    double people;    /* in it, mean over the run */
    double share;     /* of all moving people */
    double speed_m_s, width_m, people_per_s;
    double start_s, end_s; /* when it was active */
} ThrongFlow;

typedef struct {
    int flows[2]; /* ids, the lower first; 0, and last, for people who are in no flow */
    ThrongPoint at;
    double start_s, end_s;
    double people; /* in it, mean over its period */
} ThrongConflict;

typedef struct {
    ThrongFlow *flows;
    ThrongGate *sources, *sinks;
    ThrongConflict *conflicts;
    int flow_count, source_count, sink_count, conflict_count;
    /* People from each source (row) to each sink (column), by id. Row and column 0 are "unknown". */
    double *trips;
    /* Of those in row 0, for each column: the people who were there when the recording began. And of those in
     * column 0, for each row: the people who were when it ended. `throughout` counts those who were both. */
    double *already_there, *still_there, throughout;
    uint8_t *track_flows; /* for each trajectory, the id of the flow in which it spent most time, or 0 */
    bool trips_from_tracks;
    bool from_tracks;    /* the paths are those of trajectories, not of particles */
    ThrongSpill *people; /* for each slice of the field, a float for each flow */
} ThrongFlows;

typedef struct {
    bool particles, join;
    double tracklet_s;
    double match_m, least_likeness, gap_m;
    double least_share;
    ThrongConflictRule conflict; /* not in the table: the alerts share it */
} ThrongFlowSettings;

extern const ThrongSetting throng_flow_settings[];
ThrongFlowSettings throng_flow_defaults(void);

/* Finds the flows of a field: along the trajectories if they cover it, and else, or if they are
 * NULL, along particles. Fails only if working data cannot be kept. */
bool throng_flows_find(ThrongFlows *flows, const ThrongField *field, const ThrongTracks *trajectories,
                       ThrongFlowSettings settings, ThrongError *error);
/* Fills a float for each flow: the people in it in one slice of the field, or NaN. */
void throng_flows_people(const ThrongFlows *flows, int slice, float *people);
void throng_flows_clear(ThrongFlows *flows);
/* The id of the flow in which the trajectory at `index` spent most time, or 0. */
static inline int throng_track_flow(const ThrongFlows *flows, int index) {
    return flows->track_flows ? flows->track_flows[index] : 0;
}

/* The share of the moving people who are in no flow. */
double throng_flows_other_share(const ThrongFlows *flows);
/* The shares in whole per cent, by id, with the others at 0. They are rounded so that they add up to 100. */
void throng_flows_percents(const ThrongFlows *flows, int percents[THRONG_MOST_FLOWS + 1]);
/* The id of the flow that passes a place in the direction of `velocity`, or 0. */
int throng_flows_at(const ThrongFlows *flows, ThrongPoint at, ThrongPoint velocity);
