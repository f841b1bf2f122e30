#include "run/simulated.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>

#include "core/statistics.h"

static void clear_outcome(void *outcome) {
    throng_outcome_clear(outcome);
}

ThrongSimulated *throng_simulated_new(const ThrongScenario *scenario, int trial, ThrongOutcome outcome) {
    ThrongSimulated *simulated = g_new(ThrongSimulated, 1);
    *simulated = (ThrongSimulated){
        .trial = scenario->trials->len ? g_strdup(scenario->trials->pdata[trial]) : NULL,
        .observed_start_s = scenario->origin.demand ? scenario->origin.start_s : NAN,
        .observed_end_s = scenario->origin.demand ? scenario->origin.end_s : NAN,
        .kinds = g_ptr_array_new_with_free_func(g_free),
        .layout = throng_simulated_layout(scenario, trial, outcome.end_s),
        .exits = throng_rings_new(),
        .gates = throng_rings_new(),
        .landmarks = throng_simulated_landmarks(scenario),
        .levels = throng_levels_ref(scenario->site.levels),
        .outcomes = g_array_new(FALSE, FALSE, sizeof(ThrongOutcome)),
    };
    for (guint i = 0; i < scenario->kinds->len; i++)
        g_ptr_array_add(simulated->kinds, g_strdup(g_array_index(scenario->kinds, ThrongKind, i).name));
    for (guint i = 0; i < scenario->exits->len; i++) {
        ThrongPoints polygon = g_array_index(scenario->exits, ThrongZone, i).polygon;
        polygon = throng_points_copy(polygon.points, polygon.count);
        g_array_append_val(simulated->exits, polygon);
    }
    for (guint i = 0; i < scenario->gates->len; i++) {
        const ThrongServiceGate *gate = &g_array_index(scenario->gates, ThrongServiceGate, i);
        ThrongPoints line = throng_points_copy((ThrongPoint[]){gate->from, gate->to}, 2);
        g_array_append_val(simulated->gates, line);
    }
    g_array_set_clear_func(simulated->outcomes, clear_outcome);
    g_array_append_val(simulated->outcomes, outcome);
    return simulated;
}

void throng_simulated_free(ThrongSimulated *simulated) {
    if (!simulated)
        return;
    g_free(simulated->trial);
    g_ptr_array_unref(simulated->kinds);
    g_array_unref(simulated->gates);
    g_array_unref(simulated->landmarks);
    throng_levels_unref(simulated->levels);
    g_array_unref(simulated->exits);
    json_decref(simulated->layout);
    g_array_unref(simulated->outcomes);
    g_free(simulated);
}

/* By rank, so that it is never between a value and an unknown one. */
static double ranked(const GArray *sorted, double share) {
    double value = g_array_index(sorted, double, (guint)fmax(ceil(share * sorted->len - 1e-9) - 1, 0));
    return isfinite(value) ? value : NAN;
}

static ThrongSpread spread_of(GArray *values) {
    double median = throng_values_median(values);
    const double *all = (const double *)values->data;
    bool known = isfinite(all[values->len - 1]);
    double mean = known ? gsl_stats_mean(all, 1, values->len) : NAN;
    double sd = known && values->len > 1 ? gsl_stats_sd(all, 1, values->len) : NAN;
    double margin = isnan(sd) ? NAN : gsl_cdf_tdist_Pinv(0.975, values->len - 1) * sd / sqrt(values->len);
    return (ThrongSpread){mean,
                          sd,
                          ranked(values, 0),
                          isfinite(median) ? median : NAN,
                          ranked(values, 0.95),
                          ranked(values, 1),
                          mean - margin < 0 ? 0 : mean - margin,
                          mean + margin};
}

ThrongSpread throng_simulated_evacuation(const ThrongSimulated *simulated) {
    g_autoptr(GArray) values = throng_values_new();
    for (guint i = 0; i < simulated->outcomes->len; i++) {
        double time_s = throng_simulated_outcome(simulated, (int)i)->evacuation_s;
        throng_values_add(values, isnan(time_s) ? INFINITY : time_s);
    }
    return spread_of(values);
}

ThrongSpread throng_simulated_exit_use(const ThrongSimulated *simulated, int exit) {
    g_autoptr(GArray) values = throng_values_new();
    for (guint i = 0; i < simulated->outcomes->len; i++)
        throng_values_add(
            values, g_array_index(throng_simulated_outcome(simulated, (int)i)->exits, ThrongExitUse, exit).people);
    return spread_of(values);
}

int throng_simulated_count(const ThrongSimulated *simulated, ThrongEnd end) {
    int count = 0;
    for (guint i = 0; i < simulated->outcomes->len; i++)
        count += throng_simulated_outcome(simulated, (int)i)->end == end;
    return count;
}

ThrongGroups throng_simulated_groups(const ThrongSimulated *simulated, const ThrongTracks *trajectories) {
    const GArray *trips = throng_simulated_outcome(simulated, 0)->trips;
    int count = throng_tracks_count(trajectories);
    g_autofree int *groups = g_new0(int, count + 1);
    g_autofree int *parties = g_new(int, count + 1);
    for (guint i = 0; i < trips->len; i++) {
        int track = throng_tracks_find(trajectories, g_array_index(trips, ThrongTrip, i).id);
        if (track >= 0)
            groups[track] = g_array_index(trips, ThrongTrip, i).group;
    }
    g_autoptr(GHashTable) firsts = g_hash_table_new(g_int_hash, g_int_equal);
    for (int i = 0; i < count; i++) {
        const int *first = groups[i] ? g_hash_table_lookup(firsts, &groups[i]) : NULL;
        parties[i] = first ? (int)(first - groups) : i;
        if (!first)
            g_hash_table_add(firsts, &groups[i]);
    }
    return throng_groups_gather(trajectories, parties);
}

static json_t *describe_spread(ThrongSpread spread) {
    return json_pack("{so so so so so so so so}", "mean", throng_json_number(spread.mean, 2), "low",
                     throng_json_number(spread.low, 2), "high", throng_json_number(spread.high, 2), "sd",
                     throng_json_number(spread.sd, 2), "min", throng_json_number(spread.least, 2), "median",
                     throng_json_number(spread.median, 2), "p95", throng_json_number(spread.p95, 2), "max",
                     throng_json_number(spread.most, 2));
}

static json_t *describe_uses(const GArray *uses) {
    json_t *list = json_array();
    for (guint i = 0; i < uses->len; i++) {
        ThrongExitUse use = g_array_index(uses, ThrongExitUse, i);
        json_array_append_new(list, json_pack("{so si so so so}", "name", throng_json_text(use.name), "people",
                                              use.people, "first_s", throng_json_number(use.first_s, 2), "last_s",
                                              throng_json_number(use.last_s, 2), "people_per_s",
                                              throng_json_number((use.people - 1) / (use.last_s - use.first_s), 3)));
    }
    return list;
}

static json_t *describe_hotspots(const ThrongSimulated *simulated) {
    g_autoptr(GArray) hotspots = throng_simulated_hotspots(simulated);
    json_t *list = json_array();
    for (guint i = 0; i < hotspots->len; i++) {
        ThrongHotspot hotspot = g_array_index(hotspots, ThrongHotspot, i);
        ThrongLocation place = throng_levels_locate(simulated->levels, hotspot.at);
        json_array_append_new(list, json_pack("{so so so so so si}", "at_m", throng_json_point(place.at), "level",
                                              throng_json_text(place.name), "near", throng_json_text(hotspot.near),
                                              "mean_s", throng_json_number(hotspot.mean_s, 1), "max_s",
                                              throng_json_number(hotspot.most_s, 1), "seeds", hotspot.seeds));
    }
    return list;
}

static json_t *describe_outcome(const ThrongSimulated *simulated, int index) {
    const ThrongOutcome *outcome = throng_simulated_outcome(simulated, index);
    json_t *stalls = json_array();
    for (guint i = 0; i < outcome->stalls->len; i++) {
        ThrongStall stall = g_array_index(outcome->stalls, ThrongStall, i);
        ThrongLocation place = throng_levels_locate(simulated->levels, stall.at);
        json_array_append_new(
            stalls, json_pack("{so so so so si sb}", "at_m", throng_json_point(place.at), "level",
                              throng_json_text(place.name), "start_s", throng_json_number(stall.start_s, 2), "end_s",
                              throng_json_number(stall.end_s, 2), "people", stall.people, "no_way_out", stall.no_way));
    }
    json_t *people =
        json_pack("{si si si si si si si si}", "due", outcome->due, "left", outcome->left, "inside", outcome->inside,
                  "waiting", outcome->waiting, "fallen", outcome->fallen, "staying", outcome->staying, "not_yet_due",
                  outcome->not_yet_due, "in_refuges", outcome->in_refuges);
    return json_pack("{si ss sb so so so so s{so so} so so so}", "seed", outcome->seed, "outcome",
                     throng_end_name(outcome->end), "stalled", outcome->end == THRONG_END_STALLED, "end_s",
                     throng_json_number(outcome->end_s, 2), "alarm_s", throng_json_number(outcome->alarm_s, 2),
                     "evacuation_s", throng_json_number(outcome->evacuation_s, 2), "people", people, "queued_s", "mean",
                     throng_json_number(outcome->queued_mean_s, 1), "max",
                     throng_json_number(outcome->queued_most_s, 1), "exits", describe_uses(outcome->exits), "passages",
                     describe_uses(outcome->passages), "stalls", stalls);
}

static json_t *describe_seeds(const ThrongSimulated *simulated) {
    json_t *exits = json_array(), *runs = json_array();
    const GArray *uses = throng_simulated_outcome(simulated, 0)->exits;
    for (guint i = 0; i < uses->len; i++)
        json_array_append_new(exits,
                              json_pack("{so so}", "name", throng_json_text(g_array_index(uses, ThrongExitUse, i).name),
                                        "people", describe_spread(throng_simulated_exit_use(simulated, (int)i))));
    for (guint i = 0; i < simulated->outcomes->len; i++)
        json_array_append_new(runs, describe_outcome(simulated, (int)i));
    return json_pack("{si si si si so so so}", "count", (int)simulated->outcomes->len, "emptied",
                     throng_simulated_count(simulated, THRONG_END_EMPTIED), "time_up",
                     throng_simulated_count(simulated, THRONG_END_TIME_UP), "stalled",
                     throng_simulated_count(simulated, THRONG_END_STALLED), "evacuation_s",
                     describe_spread(throng_simulated_evacuation(simulated)), "exits", exits, "runs", runs);
}

json_t *throng_simulated_json(const ThrongSimulated *simulated) {
    const ThrongOutcome *own = throng_simulated_outcome(simulated, 0);
    json_t *object = json_pack("{ss so so so}", "model", own->model, "trial", throng_json_text(simulated->trial),
                               "observed_start_s", throng_json_number(simulated->observed_start_s, 3), "observed_end_s",
                               throng_json_number(simulated->observed_end_s, 3));
    json_object_set(object, "layout", simulated->layout);
    json_object_update_new(object, describe_outcome(simulated, 0));
    json_object_set_new(object, "congestion", describe_hotspots(simulated));
    json_object_set_new(object, "agent_steps", json_integer(own->agent_steps));
    json_object_set_new(object, "seeds", simulated->outcomes->len > 1 ? describe_seeds(simulated) : json_null());
    return object;
}
