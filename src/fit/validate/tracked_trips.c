#include "fit/validate/tracked_trips.h"

#include "flow/paths/tracked_share.h"

static const double LEAST_TRACKED_SHARE = 0.85, MOST_CIRCLING_SHARE = 0.5;

bool throng_tracks_give_trips(const ThrongRun *run) {
    double circling = 0;
    for (int i = 0; i < run->flows.flow_count; i++)
        circling += run->flows.flows[i].closed ? run->flows.flows[i].share : 0;
    return circling <= MOST_CIRCLING_SHARE && throng_tracks_count(run->trajectories) > 0 &&
           throng_tracked_share(run->trajectories, run->field) >= LEAST_TRACKED_SHARE;
}
