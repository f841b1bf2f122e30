#include "targets_study.h"

#include "study/sensors/sensor_file.h"
#include "support/files.h"
#include "throng/study.h"
#include "vr/messages.h"
#include "vr/programme.h"

enum {
    MOST_POSES = 50
};

/* The server takes no pose from further ahead of its own clock. */
static const double LATEST_POSE_S = 5;

/* A room with a pillar, a door, a few people and two trials. */
static const ThrongProgramme *programme(void) {
    static const char room[] = "{\"walkable\": \"POLYGON ((0 0, 8 0, 8 4, 0 4, 0 0), (3 1, 4 1, 4 2, 3 2, 3 1))\","
                               " \"exits\": [{\"polygon\": [[7, 0], [8, 0], [8, 4], [7, 4]]}], \"doors\": [{\"from\": "
                               "[5, 0], \"to\": [5, 4]}],"
                               " \"crowds\": [{\"polygon\": [[0, 0], [2, 0], [2, 4], [0, 4]], \"count\": 3}],"
                               " \"trials\": [{\"name\": \"baseline\"}, {\"name\": \"emergency\"}]}";
    static ThrongProgramme kept;
    if (kept.scenario)
        return &kept;
    ThrongError error;
    ThrongOptions *options = throng_options_new();
    int participant = 0;
    g_assert_true(throng_options_set(options, "threads", "1", &error) &&
                  throng_programme_open(&kept, scratch_text("room.json", room), scratch_path("study"),
                                        (ThrongVrRequest){.trials = "baseline"}, options, &error) &&
                  throng_programme_call(&kept, &participant, &error));
    throng_options_free(options);
    return &kept;
}

bool fuzz_study_plan(const char *const *paths, ThrongError *error) {
    g_autoptr(ThrongStudyPlan) plan = throng_study_plan_read(paths[0], programme()->scenario, error);
    if (!plan)
        return false;
    throng_study_plan_settle(plan);
    json_decref(throng_study_plan_json(plan));
    return true;
}

static void drop_json(json_t *message, G_GNUC_UNUSED void *user) {
    g_assert_nonnull(message);
    json_decref(message);
}

static void drop_frame(G_GNUC_UNUSED const GByteArray *frame, G_GNUC_UNUSED void *user) {
}

/* A page's message of poses, in a running trial. Whatever it says, the participant stays in the room. */
bool fuzz_poses(const char *const *paths, ThrongError *error) {
    g_autoptr(json_t) message = throng_json_load(paths[0], 1, error);
    ThrongNode poses = throng_node_key(throng_node_root(message, paths[0], error), "poses");
    int count = 0;
    if (!message || !throng_node_list(poses, MOST_POSES, &count))
        return false;
    g_autoptr(ThrongOutput) output = throng_output_folder(scratch_path("recording"), "none", false, error);
    g_autofree char *folder = throng_output_path(output, "study");
    g_autoptr(ThrongLiveTrial) trial = throng_programme_trial(programme(), 0, 0, error);
    throng_trial_show(trial, (ThrongPageLink){drop_json, drop_frame, NULL});
    g_assert_true(throng_trial_begin(trial, folder, "desktop", 0, error));
    for (int i = 0; i < count && !trial->reason; i++) {
        ThrongPoseSample pose;
        if (!throng_message_read_pose(throng_node_item(poses, i), &pose))
            return false;
        if (pose.time_s > LATEST_POSE_S)
            continue;
        throng_trial_pose(trial, &pose, trial->correction);
        g_assert_true(throng_trial_advance(trial, pose.time_s, error));
        ThrongPoint at = trial->visitor.spot.at;
        g_assert_true(at.x >= 0 && at.x <= 8 && at.y >= 0 && at.y <= 4);
    }
    return true;
}

/* The signals are read from the second file, whichever the list names. */
bool fuzz_sensors(const char *const *paths, ThrongError *error) {
    ThrongSensorList list;
    bool read = throng_sensor_list_read(paths[0], &list, error);
    if (read && list.count && paths[1]) {
        g_free(throng_sensor_path(&list, list.sensors, "P01", 1));
        g_autoptr(ThrongSignals) signals = throng_signals_read(paths[1], list.sensors, error);
        read = signals != NULL;
        if (signals) {
            g_array_unref(throng_signals_between(signals, -INFINITY, INFINITY));
            if (throng_signals_have(signals, THRONG_CHANNEL_MARKER))
                g_array_unref(throng_signals_markers(signals));
        }
    }
    throng_sensor_list_clear(&list);
    return read;
}

/* One trial's files and a sensor's, through the whole analysis. */
bool fuzz_study(const char *const *paths, ThrongError *error) {
    g_autofree char *trial = g_path_get_dirname(paths[0]), *study = g_canonicalize_filename("../..", trial);
    g_autofree char *list =
        g_strdup_printf("{\"sensors\": [{\"file\": \"%s\", \"participant\": \"P01\", \"offset_s\": 0}]}", paths[4]);
    ThrongStudyChoices choices = {.sensors = paths[4] ? scratch_text("sensors.json", list) : NULL};
    ThrongOptions *options = throng_options_new();
    ThrongFindings findings;
    bool read = throng_options_set(options, "threads", "1", error) &&
                throng_study(study, choices, NULL, options, &findings, error);
    if (read)
        throng_findings_clear(&findings);
    throng_options_free(options);
    return read;
}
