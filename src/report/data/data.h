/* The data that the page draws, as web/report/data.ts describes it. Every function gives a new reference. */
#pragma once

#include "core/json.h"
#include "report/draw/sheet.h"
#include "run/summary.h"

/* A page lists no more than this of anything; the run's other files have the rest. */
enum {
    THRONG_MOST_ROWS = 200
};

/* The headline figures, what limits them, and how they were found. */
json_t *throng_data_overview(const ThrongRun *run, const ThrongSummary *summary);
/* Flows, conflicts, origins and destinations, and groups. */
json_t *throng_data_movement(const ThrongRun *run);
/* Alerts, lines, zones and the fundamental diagram. */
json_t *throng_data_measures(const ThrongRun *run);
/* Null unless the run was simulated. */
json_t *throng_data_simulation(const ThrongRun *run);
json_t *throng_data_timeline(const ThrongRun *run);
/* `plan` may be NULL. */
json_t *throng_data_playback(const ThrongRun *run, const ThrongSummary *summary, const ThrongLayout *plan);

static inline json_t *throng_data_colour(ThrongColour colour) {
    return json_sprintf("#%06x", colour);
}

/* Takes `items`, which are the first of `total`. */
static inline json_t *throng_data_excerpt(json_t *items, int total) {
    return json_pack("{so si}", "items", items, "total", total);
}

/* Adds a period to the object, and returns the object. */
static inline json_t *throng_data_during(json_t *object, double start_s, double end_s) {
    json_object_set_new(object, "start_s", throng_json_number(start_s, 3));
    json_object_set_new(object, "end_s", throng_json_number(end_s, 3));
    return object;
}
