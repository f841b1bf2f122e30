#include "target.h"

#include "formats/run/counts_file.h"
#include "formats/run/field_file.h"
#include "formats/run/run_read.h"
#include "formats/scenario/scenario_file.h"
#include "formats/scene/alignment.h"
#include "formats/scene/plan_file.h"
#include "formats/scene/roi_file.h"
#include "formats/table/number.h"
#include "formats/table/table.h"
#include "formats/tracks/mot_file.h"
#include "formats/tracks/trajectory_file.h"
#include "sim/doubts.h"
#include "sim/simulation.h"
#include "targets_lists.h"
#include "targets_study.h"
#include "throng/throng.h"

enum {
    WIDTH = 640,
    HEIGHT = 480,
    /* A few rows may ask for millions of frames or people. That is slow and no fault, so these keep the pace up. */
    MOST_FRAMES = 2000,
    MOST_PEOPLE = 300,
    STEPS = 5
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongRun, throng_run_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongOptions, throng_options_free)

static char *text_of(const char *path) {
    char *text = NULL;
    return path && g_file_get_contents(path, &text, NULL, NULL) ? text : NULL;
}

static GPtrArray *sentences_new(void) {
    return g_ptr_array_new_with_free_func(g_free);
}

/* What is plain enough for the C library must come out as it does there. */
static bool read_number(const char *const *paths, ThrongError *error) {
    g_autofree char *text = text_of(paths[0]);
    double value = 0;
    char mark = 0, *end = NULL, written[THRONG_NUMBER_SIZE];
    if (!throng_number_parse(g_strchomp(text), &value, &mark))
        return throng_fail(error, "no number");
    double expected = g_ascii_strtod(text, &end);
    g_assert_true(*end || value == expected);
    throng_number_put(written, value, 9, 0);
    g_assert_cmpfloat(fabs(g_ascii_strtod(written, NULL) - value), <=, 1e-9 + 1e-15 * fabs(value));
    return true;
}

static bool read_table(const char *const *paths, ThrongError *error) {
    g_autoptr(ThrongTable) table = throng_table_open(paths[0], error);
    if (!table)
        return false;
    throng_table_unit(table, throng_table_column(table, "x|count|time*"));
    for (int last_line = 0, whole = 0; throng_table_next(table); last_line = throng_table_line(table)) {
        g_assert_cmpint(throng_table_line(table), >, last_line);
        for (int column = 0; column < MIN(throng_table_columns(table), 8); column++) {
            double value = 0;
            g_assert_true(!throng_table_amount(table, column, "it", &value, error) || isfinite(value));
            g_assert_false(throng_table_is_missing(table, column) &&
                           throng_table_whole(table, column, "it", &whole, error));
        }
    }
    return throng_table_finish(table, error);
}

static bool read_list(const char *const *paths, ThrongError *error) {
    g_autoptr(ThrongTable) table = throng_table_open_list(paths[0], "file|video", error);
    if (!table)
        return false;
    int column = throng_table_column(table, "start");
    for (double start_s = 0; throng_table_next(table);)
        g_assert_true(column < 0 || !throng_table_time(table, column, "it", 1, &start_s, error) || isfinite(start_s));
    return throng_table_finish(table, error);
}

static bool read_counts(const char *const *paths, ThrongError *error) {
    g_autoptr(GArray) rows = throng_counts_read(paths[0], error);
    const ThrongCountedFrame *row = rows ? (const ThrongCountedFrame *)rows->data : NULL;
    g_assert_true(!rows || rows->len > 0);
    for (guint i = 0; rows && i < rows->len; i++)
        g_assert_true(row[i].count >= 0 && row[i].frame > (i ? row[i - 1].frame : 0));
    return rows != NULL;
}

static bool read_detections(const char *const *paths, ThrongError *error) {
    g_autofree char *wanted = text_of(paths[1]);
    g_autoptr(ThrongMotFile) file = throng_mot_read(paths[0], WIDTH, HEIGHT, wanted, error);
    if (!file)
        return false;
    g_assert_cmpint(throng_mot_stride(file), >=, 1);
    g_autoptr(GArray) detections = g_array_new(FALSE, FALSE, sizeof(ThrongDetection));
    for (int frame = 1; frame < 10; frame++) {
        throng_mot_take(file, frame - 1, frame, detections);
        for (guint i = 0; i < detections->len; i++) {
            const ThrongDetection *detection = &g_array_index(detections, ThrongDetection, i);
            g_assert_true(detection->box.height > 0 && detection->confidence >= 0 && detection->confidence <= 1);
        }
    }
    g_autoptr(ThrongRun) run = throng_run_new();
    run->input = (ThrongInput){.first_frame = 1, .last_frame = 9};
    return throng_mot_finish(file, run, error);
}

static void check_tracks(const ThrongTracks *tracks) {
    for (int i = 0; i < throng_tracks_count(tracks); i++) {
        ThrongTrack track = throng_tracks_load(tracks, i);
        g_assert_true(!i || throng_tracks_peek(tracks, i - 1).id < track.id);
        for (int k = 0; k < track.count; k++)
            g_assert_true(isfinite(track.at[k].x) && isfinite(track.at[k].y));
        throng_track_clear(&track);
    }
}

static bool import(const char *path, ThrongImport options, ThrongError *error) {
    g_autoptr(ThrongRun) run = throng_run_new();
    options.settings = throng_import_defaults();
    options.frames = MOST_FRAMES;
    if (!throng_trajectories_read(path, &options, run, error))
        return false;
    check_tracks(run->trajectories);
    return true;
}

static bool read_trajectories(const char *const *paths, ThrongError *error) {
    g_autofree char *columns = text_of(paths[1]);
    return import(paths[0], (ThrongImport){.columns = columns, .fps = columns ? 5 : 0}, error);
}

/* The name of the file tells its format. */
static bool read_simulated(const char *const *paths, ThrongError *error) {
    return import(paths[0], (ThrongImport){0}, error);
}

static bool read_umans(const char *const *paths, ThrongError *error) {
    g_autofree char *folder = g_path_get_dirname(paths[0]);
    return import(folder, (ThrongImport){0}, error);
}

static bool read_ucy(const char *const *paths, ThrongError *error) {
    g_autoptr(ThrongScene) scene = throng_scene_read(NULL, paths[1], (ThrongCameraSettings){THRONG_AXES_X_Y}, error);
    return scene && import(paths[0], (ThrongImport){.scene = scene}, error);
}

static bool read_alignment(const char *const *paths, ThrongError *error) {
    g_autoptr(GPtrArray) notes = sentences_new();
    ThrongAlignment alignment = {.metres = 1, .unit_assumed = true};
    if (!throng_alignment_fit(paths[0], &alignment, notes, error))
        return false;
    g_assert_true(isfinite(throng_length(throng_affine_apply(&alignment.map, (ThrongPoint){1, 1}))));
    return true;
}

static bool place_scene(const char *scene_path, const char *camera_path, ThrongError *error) {
    g_autoptr(ThrongScene) scene = throng_scene_read(scene_path, camera_path, throng_camera_defaults(), error);
    g_autoptr(GPtrArray) warnings = sentences_new();
    ThrongCamera camera;
    ThrongSite site = {0};
    bool placed = scene && throng_scene_camera(scene, WIDTH, HEIGHT, &camera, warnings, error) &&
                  throng_scene_site(scene, &camera, &site, warnings, error);
    throng_site_clear(&site);
    return placed;
}

static bool read_scene(const char *const *paths, ThrongError *error) {
    return place_scene(paths[0], paths[1], error);
}

static bool read_camera(const char *const *paths, ThrongError *error) {
    return place_scene(NULL, paths[0], error);
}

static bool read_roi(const char *const *paths, ThrongError *error) {
    ThrongImagePlane mask = throng_plane_new(32, 24);
    bool read = throng_roi_read(paths[0], WIDTH, HEIGHT, &mask, error);
    throng_plane_clear(&mask);
    return read;
}

static bool read_scenario(const char *const *paths, ThrongError *error) {
    g_autoptr(ThrongScenario) scenario = throng_scenario_read(paths[0], error);
    return scenario != NULL;
}

/* What the reader lets through must not trouble the simulator. */
static bool simulate(const char *const *paths, ThrongError *error) {
    g_autoptr(ThrongScenario) scenario = throng_scenario_read(paths[0], error);
    ThrongSimSetup setup = {.scenario = scenario, .settings = throng_sim_defaults(), .unrecorded = true};
    if (!scenario || !throng_sim_apply(&setup.settings, scenario->settings, error))
        return false;
    if (throng_scenario_people(scenario) * setup.settings.demand.scale > MOST_PEOPLE)
        return true;
    g_autoptr(GPtrArray) doubts = sentences_new();
    throng_scenario_doubts(scenario, doubts);
    g_autoptr(ThrongSimulation) simulation = throng_sim_open(&setup, error);
    for (int step = 0; simulation && step < STEPS && throng_sim_step(simulation);)
        step++;
    return simulation != NULL;
}

static bool read_plan(const char *const *paths, ThrongError *error) {
    g_auto(ThrongPlan) plan = {0};
    g_autoptr(GPtrArray) notes = sentences_new();
    return throng_plan_read(paths[0], (ThrongPlanChoices){0}, &plan, notes, error);
}

static bool read_field(const char *const *paths, ThrongError *error) {
    ThrongField *field = throng_field_read(paths[0], error);
    if (!field)
        return false;
    g_autofree ThrongCell *cells = g_new(ThrongCell, throng_grid_size(&field->grid));
    if (throng_field_slices(field))
        throng_field_cells(field, 0, cells);
    throng_field_free(field);
    return true;
}

static bool read_run(const char *const *paths, ThrongError *error) {
    g_autofree char *folder = g_path_get_dirname(paths[0]);
    g_autoptr(ThrongRun) run = throng_run_read(folder, error);
    return run != NULL;
}

/* Lines of name=value. */
static bool read_options(const char *const *paths, ThrongError *error) {
    g_autofree char *text = text_of(paths[0]);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(ThrongOptions) options = throng_options_new();
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) sides = g_strsplit(*line, "=", 2);
        if (g_strv_length(sides) == 2 && !throng_options_set(options, sides[0], sides[1], error))
            return false;
    }
    return true;
}

const FuzzTarget fuzz_targets[] = {
    {"number", read_number, {"number.txt"}},
    {"table", read_table, {"table.csv"}},
    {"list", read_list, {"list.csv"}},
    {"counts", read_counts, {"counts.csv"}},
    {"detections", read_detections, {"det.txt", "classes"}},
    {"trajectories", read_trajectories, {"tracks.txt", "columns"}},
    {"ucy", read_ucy, {"crowd.vsp", "H.txt"}},
    {"vadere", read_simulated, {"postvis.traj", "own.scenario"}},
    {"menge", read_simulated, {"out.scb", "throng-export.ini"}},
    {"jupedsim", read_simulated, {"out.sqlite"}},
    {"umans", read_umans, {"output_0.csv", "output_1.csv", "throng-export.ini"}},
    {"alignment", read_alignment, {"points.csv"}},
    {"scene", read_scene, {"scene.json", "camera"}},
    {"camera", read_camera, {"camera"}},
    {"roi", read_roi, {"mask.png"}},
    {"scenario", read_scenario, {"scenario.json"}},
    {"simulation", simulate, {"scenario.json"}},
    {"plan", read_plan, {"plan"}},
    {"dxf", read_plan, {"plan.dxf"}},
    {"field", read_field, {"field.npz"}},
    {"run", read_run, {"run.json", "scene.json", "trajectories.txt", "flows.json", "groups.txt", "field.npz"}},
    {"options", read_options, {"options"}},
    {"study_plan", fuzz_study_plan, {"study.json"}},
    {"poses", fuzz_poses, {"message.json"}},
    {"sensors", fuzz_sensors, {"sensors.json", "signals.csv"}},
    {"study",
     fuzz_study,
     {"P01/01-a/trial.json", "P01/01-a/events.csv", "P01/01-a/pose.csv", "P01/01-a/gaze.csv", "signals.csv"}},
    {"stamp", fuzz_stamp, {"stamp"}},
    {"batch_list", fuzz_batch_list, {"list.csv"}},
    {"camera_list", fuzz_camera_list, {"cameras.csv", "north.json"}},
    {0},
};
