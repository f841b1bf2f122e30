#include "batch/plan/plan.h"

#include "batch/plan/list.h"
#include "batch/plan/names.h"
#include "batch/plan/pieces.h"
#include "batch/plan/probe.h"
#include "batch/plan/recording_times.h"
#include "batch/plan/stretch.h"
#include "batch/store.h"
#include "pipeline/options.h"

/* An option serves every file that the list gives nothing, and comes before what merely lies beside the file. */
static void apply_options(GPtrArray *recordings, const ThrongOptions *options) {
    const char *given[THRONG_SETUP_COUNT] = {options->scene, options->camera, options->roi};
    for (guint i = 0; i < recordings->len; i++) {
        ThrongRecording *recording = recordings->pdata[i];
        recording->fps = recording->fps > 0 ? recording->fps : options->fps;
        for (int kind = 0; kind < THRONG_SETUP_COUNT; kind++)
            if (!recording->setup_files[kind] && given[kind])
                recording->setup_files[kind] = g_canonicalize_filename(given[kind], NULL);
    }
}

static bool gather(const char *list, const char *top, const ThrongBatchSettings *batch, const ThrongOptions *options,
                   GPtrArray *recordings, ThrongError *error) {
    bool is_folder = g_file_test(list, G_FILE_TEST_IS_DIR);
    if (!(is_folder ? throng_batch_folder_read : throng_batch_list_read)(list, recordings, error))
        return false;
    throng_names_stamp(recordings);
    if (!throng_clock_order(recordings, batch->order, list, error))
        return false;
    throng_names_cameras(recordings);
    apply_options(recordings, options);
    throng_names_setup_files(recordings, top);
    return true;
}

static void note_shared_scene(const GPtrArray *recordings, GPtrArray *notes) {
    g_autoptr(GHashTable) cameras = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < recordings->len; i++) {
        const ThrongRecording *recording = recordings->pdata[i];
        char *scene = recording->problem ? NULL : recording->setup_files[THRONG_SETUP_SCENE];
        const char *other = scene ? g_hash_table_lookup(cameras, scene) : NULL;
        if (other && strcmp(other, recording->camera) != 0) {
            g_ptr_array_add(
                notes, g_strdup_printf("Cameras %s and %s share the scene %s. Its lines and metres fit only one view.",
                                       other, recording->camera, strrchr(scene, '/') + 1));
            return;
        }
        if (scene)
            g_hash_table_insert(cameras, scene, recording->camera);
    }
}

static json_t *describe_file(const ThrongRecording *recording, const char *top) {
    const char *scene = recording->setup_files[THRONG_SETUP_SCENE];
    if (scene && g_str_has_prefix(scene, top) && scene[strlen(top)] == '/')
        scene += strlen(top) + 1;
    return json_pack("{so ss so ss? so ss? so so so so}", "video", throng_json_text(recording->shown), "camera",
                     recording->camera, "scene", throng_json_text(scene), "content", recording->content, "start_s",
                     throng_json_number(recording->start_s, 3), "time_source", recording->time_source, "duration_s",
                     throng_json_number(recording->facts.duration_s, 3), "overlap_s",
                     throng_json_number(recording->overlap_s, 3), "repeats", throng_json_text(recording->repeats),
                     "problem", throng_json_text(recording->problem));
}

bool throng_batch_plan(const char *list, const ThrongBatchSettings *batch, const ThrongOptions *options, json_t *known,
                       ThrongProgress progress, ThrongBatchPlan *plan, ThrongError *error) {
    g_autofree char *whole = g_canonicalize_filename(list, NULL), *name = g_path_get_basename(whole);
    g_autofree char *top = g_file_test(whole, G_FILE_TEST_IS_DIR) ? g_strdup(whole) : g_path_get_dirname(whole);
    g_autoptr(GPtrArray) recordings = throng_recordings_new(), notes = g_ptr_array_new_with_free_func(g_free);
    if (!gather(list, top, batch, options, recordings, error) ||
        !throng_probe_videos(recordings, known, options->threads, progress, error))
        return false;
    throng_probe_setup_files(recordings, options);
    g_autoptr(GTimeZone) zone = throng_clock_zone(recordings, batch->zone, notes);
    throng_clock_settle(recordings, zone, notes);
    note_shared_scene(recordings, notes);
    g_autoptr(GPtrArray) stretches = throng_stretches_find(recordings, notes);
    json_t *files = json_array(), *sentences = json_array();
    for (guint i = 0; i < recordings->len; i++)
        json_array_append_new(files, describe_file(recordings->pdata[i], top));
    for (guint i = 0; i < notes->len; i++)
        json_array_append_new(sentences, throng_json_text(notes->pdata[i]));
    plan->outline =
        json_pack("{si so so ss si si so so}", "format_version", THRONG_BATCH_VERSION, "name", throng_json_text(name),
                  "list", throng_json_text(whole), "time_zone", g_time_zone_get_identifier(zone), "bin_s", batch->bin_s,
                  "lead_s", batch->lead_s, "notes", sentences, "files", files);
    throng_pieces_cut(recordings, stretches, batch, zone, options, plan);
    return true;
}

void throng_batch_plan_clear(ThrongBatchPlan *plan) {
    json_decref(plan->outline);
    json_decref(plan->units);
    *plan = (ThrongBatchPlan){0};
}
