#include "core/statistics.h"
#include "report/data/data.h"

enum {
    STEPS = 300 /* of the curve */
};

static json_t *describe_departures(const ThrongOutcome *outcome) {
    g_autoptr(GArray) times = throng_values_new();
    for (guint i = 0; i < outcome->trips->len; i++)
        if (isfinite(g_array_index(outcome->trips, ThrongTrip, i).left_s))
            throng_values_add(times, g_array_index(outcome->trips, ThrongTrip, i).left_s);
    throng_values_median(times); /* which sorts them */
    double time_s[STEPS + 1], left[STEPS + 1];
    for (guint step = 0, gone = 0; step <= STEPS; step++) {
        time_s[step] = outcome->end_s * ((double)step / STEPS);
        while (gone < times->len && g_array_index(times, double, gone) <= time_s[step])
            gone++;
        left[step] = gone;
    }
    return json_pack("{so so}", "time_s", throng_json_numbers(time_s, STEPS + 1, 3), "left",
                     throng_json_numbers(left, STEPS + 1, 0));
}

json_t *throng_data_simulation(const ThrongRun *run) {
    if (!run->simulated)
        return json_null();
    json_t *data = throng_simulated_json(run->simulated),
           *runs = json_object_get(json_object_get(data, "seeds"), "runs");
    while (json_array_size(runs) > THRONG_MOST_ROWS)
        json_array_remove(runs, json_array_size(runs) - 1);
    json_object_set_new(data, "departures", describe_departures(throng_simulated_outcome(run->simulated, 0)));
    return data;
}
