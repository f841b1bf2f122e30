#include "app/seed_cache.h"

#include <glib/gstdio.h>

#include "core/files/digest.h"
#include "core/json.h"
#include "formats/scenario/plan_keys.h"

char *throng_seed_cache_home(const char *folder) {
    g_autofree char *whole = g_canonicalize_filename(folder, NULL);
    return g_strconcat(whole, ".slurm", NULL);
}

char *throng_seed_cache_path(const char *scenario, const char *folder, ThrongSimulateRequest request,
                             const ThrongOptions *options) {
    g_autofree char *files = throng_files_digest((const char *[]){scenario, request.plan, options->align}, 3);
    g_autoptr(GString) all = g_string_new(NULL);
    g_string_printf(all, "%s\n%s\n%s\n%s\n%s\n", THRONG_VERSION, files, scenario, request.trial ? request.trial : "",
                    request.layers ? request.layers : "");
    g_auto(GStrv) plans = throng_plan_keys_files(scenario);
    g_autofree char *drawn = throng_files_digest((const char **)plans, (int)g_strv_length(plans));
    g_string_append(all, drawn);
    ThrongRun *run = throng_run_new();
    throng_options_record(options, run);
    const GPtrArray *lists[] = {run->settings, options->simulation};
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++)
        for (guint i = 0; i < lists[list]->len; i++)
            g_string_append_printf(all, "%s\n", (const char *)lists[list]->pdata[i]);
    throng_run_free(run);
    for (int stage = 0; stage < THRONG_STAGE_COUNT; stage++)
        g_string_append_c(all, options->stages[stage] ? '+' : '-');
    g_autofree char *home = throng_seed_cache_home(folder);
    g_autofree char *key = g_compute_checksum_for_string(G_CHECKSUM_SHA256, all->str, -1);
    return g_strdup_printf("%s/%.16s", home, key);
}

/* Unlike run.json, the cache rounds nothing, so that the spread over the seeds is that of a local sweep. */
static json_t *exact(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

static double number(const json_t *list, size_t index) {
    return json_is_number(json_array_get(list, index)) ? json_number_value(json_array_get(list, index)) : NAN;
}

static char *outcome_path(const char *cache, const char *name) {
    return g_strdup_printf("%s/%s.json", cache, name);
}

static json_t *pack_uses(const GArray *uses) {
    json_t *list = json_array();
    for (guint i = 0; i < uses->len; i++) {
        ThrongExitUse use = g_array_index(uses, ThrongExitUse, i);
        json_array_append_new(
            list, json_pack("[oioo]", throng_json_text(use.name), use.people, exact(use.first_s), exact(use.last_s)));
    }
    return list;
}

static GArray *unpack_uses(const json_t *list) {
    GArray *uses = g_array_new(FALSE, FALSE, sizeof(ThrongExitUse));
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *row = json_array_get(list, i);
        ThrongExitUse use = {g_strdup(json_string_value(json_array_get(row, 0))), (int)number(row, 1), number(row, 2),
                             number(row, 3)};
        g_array_append_val(uses, use);
    }
    return uses;
}

bool throng_seed_cache_put(const char *cache, const char *name, const ThrongOutcome *outcome, ThrongError *error) {
    json_t *congestion = json_array(), *stalls = json_array();
    for (guint i = 0; i < outcome->congestion->len; i++) {
        ThrongCongestion square = g_array_index(outcome->congestion, ThrongCongestion, i);
        json_array_append_new(congestion, json_pack("[fff]", square.at.x, square.at.y, square.seconds));
    }
    for (guint i = 0; i < outcome->stalls->len; i++) {
        ThrongStall stall = g_array_index(outcome->stalls, ThrongStall, i);
        json_array_append_new(stalls, json_pack("[ooooii]", exact(stall.at.x), exact(stall.at.y), exact(stall.start_s),
                                                exact(stall.end_s), stall.people, stall.no_way));
    }
    g_autoptr(json_t) all = json_pack(
        "{s[iiiiiiiiii] s[ooooo] so so so so}", "counts", outcome->seed, outcome->end, outcome->due, outcome->left,
        outcome->inside, outcome->waiting, outcome->fallen, outcome->staying, outcome->not_yet_due, outcome->in_refuges,
        "times", exact(outcome->end_s), exact(outcome->alarm_s), exact(outcome->evacuation_s),
        exact(outcome->queued_mean_s), exact(outcome->queued_most_s), "exits", pack_uses(outcome->exits), "passages",
        pack_uses(outcome->passages), "congestion", congestion, "stalls", stalls);
    g_autofree char *path = outcome_path(cache, name), *text = json_dumps(all, JSON_COMPACT);
    g_autoptr(GError) failure = NULL;
    return g_file_set_contents(path, text, -1, &failure) || throng_fail(error, "%s", failure->message);
}

bool throng_seed_cache_has(const char *cache, const char *name) {
    g_autofree char *path = outcome_path(cache, name);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static void read_lists(const json_t *all, ThrongOutcome *outcome) {
    const json_t *congestion = json_object_get(all, "congestion"), *stalls = json_object_get(all, "stalls");
    outcome->exits = unpack_uses(json_object_get(all, "exits"));
    outcome->passages = unpack_uses(json_object_get(all, "passages"));
    outcome->congestion = g_array_new(FALSE, FALSE, sizeof(ThrongCongestion));
    outcome->stalls = g_array_new(FALSE, FALSE, sizeof(ThrongStall));
    for (size_t i = 0; i < json_array_size(congestion); i++) {
        const json_t *row = json_array_get(congestion, i);
        g_array_append_vals(outcome->congestion, &(ThrongCongestion){{number(row, 0), number(row, 1)}, number(row, 2)},
                            1);
    }
    for (size_t i = 0; i < json_array_size(stalls); i++) {
        const json_t *row = json_array_get(stalls, i);
        ThrongStall stall = {
            {number(row, 0), number(row, 1)}, number(row, 2), number(row, 3), (int)number(row, 4), number(row, 5) > 0};
        g_array_append_val(outcome->stalls, stall);
    }
}

bool throng_seed_cache_take(const char *cache, const char *name, const char *path, ThrongOutcome *outcome) {
    g_autofree char *record = outcome_path(cache, name), *run = g_build_filename(cache, name, NULL);
    g_autoptr(json_t) all = json_load_file(record, 0, NULL);
    json_t *times = NULL;
    ThrongOutcome taken = {0};
    int end = 0;
    g_remove(record);
    if (json_unpack(all, "{s[iiiiiiiiii] so}", "counts", &taken.seed, &end, &taken.due, &taken.left, &taken.inside,
                    &taken.waiting, &taken.fallen, &taken.staying, &taken.not_yet_due, &taken.in_refuges, "times",
                    &times) ||
        g_rename(run, path))
        return false;
    taken.end = end;
    taken.end_s = number(times, 0);
    taken.alarm_s = number(times, 1);
    taken.evacuation_s = number(times, 2);
    taken.queued_mean_s = number(times, 3);
    taken.queued_most_s = number(times, 4);
    read_lists(all, &taken);
    *outcome = taken;
    return true;
}
