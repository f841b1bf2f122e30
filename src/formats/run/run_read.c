#include "formats/run/run_read.h"

#include "formats/run/field_file.h"
#include "formats/run/levels_file.h"
#include "formats/scenario/scenario_values.h"
#include "formats/scene/scene_file.h"
#include "formats/scene/scene_shapes.h"
#include "formats/table/text.h"
#include "formats/tracks/trajectory_file.h"
#include "formats/version.h"

static const double SLOWEST_FPS = 1e-5;

typedef bool Reader(const char *path, ThrongRun *run, ThrongError *error);

static const char *text_at(ThrongNode object, const char *key) {
    return json_string_value(throng_node_key(object, key).value);
}

/* NaN for null. */
static double number_at(ThrongNode object, const char *key) {
    return throng_number_at(object.value, key);
}

static int whole_at(ThrongNode object, const char *key) {
    double value = json_number_value(throng_node_key(object, key).value);
    return (int)CLAMP(value, INT_MIN, INT_MAX);
}

static bool read_input(ThrongNode node, ThrongInput *input) {
    input->path = g_strdup(text_at(node, "path"));
    input->format = g_strdup(text_at(node, "format"));
    input->start_time = g_strdup(text_at(node, "start_time"));
    input->is_video = !g_strcmp0(text_at(node, "kind"), "video");
    input->first_frame = whole_at(node, "first_frame");
    input->last_frame = whole_at(node, "last_frame");
    return throng_node_number(throng_node_key(node, "start_s"), &input->start_s) &&
           throng_node_number(throng_node_key(node, "end_s"), &input->end_s) &&
           throng_node_number(throng_node_key(node, "fps"), &input->fps) &&
           throng_value_number(node, "end_s", input->start_s, input->start_s + THRONG_LONGEST_RUN_S, &input->end_s) &&
           throng_value_number(node, "fps", SLOWEST_FPS, THRONG_FASTEST_FPS, &input->fps);
}

static bool read_run_json(const char *path, ThrongRun *run, ThrongError *error) {
    g_autoptr(json_t) content = throng_json_load(path, THRONG_MOST_SCENARIO_MB, error);
    ThrongNode root = throng_node_root(content, path, error);
    if (!content || !throng_node_version(root, THRONG_RUN_VERSION))
        return false;
    if (!throng_node_key(root, "format_version").value)
        return throng_node_fail(root, "has no format_version; give a folder that `throng analyze` wrote");
    ThrongNode scale = throng_node_key(root, "scale"), warnings = throng_node_key(root, "warnings");
    run->camera =
        (ThrongCamera){.uncertainty = number_at(scale, "uncertainty"), .residual_m = number_at(scale, "residual_m")};
    for (ThrongScaleSource source = THRONG_SCALE_NONE; source <= THRONG_SCALE_GUESSED; source++)
        if (!g_strcmp0(text_at(scale, "source"), throng_scale_name(source)))
            run->camera.source = source;
    /* Runs of release 0.1.0 have this word for a rough scale. */
    if (!g_strcmp0(text_at(scale, "source"), "texture"))
        run->camera.source = THRONG_SCALE_GUESSED;
    for (int stage = 0; stage < THRONG_STAGE_COUNT; stage++) {
        ThrongNode outcome = throng_node_key(throng_node_key(root, "stages"), throng_stage_name(stage));
        run->stages[stage].skipped = g_strdup(text_at(outcome, "skipped"));
    }
    for (size_t i = 0; i < json_array_size(warnings.value); i++)
        if (json_is_string(json_array_get(warnings.value, i)))
            throng_run_warn(run, "%s", json_string_value(json_array_get(warnings.value, i)));
    run->partial = g_strdup(text_at(root, "partial"));
    return read_input(throng_node_key(root, "input"), &run->input);
}

static bool read_scene(const char *path, ThrongRun *run, ThrongError *error) {
    g_autoptr(json_t) content = throng_json_load(path, THRONG_MOST_SCENARIO_MB, error);
    return content &&
           throng_scene_shapes_from_json(throng_node_root(content, path, error), &(ThrongPlacing){0}, &run->site);
}

static bool read_trajectories(const char *path, ThrongRun *run, ThrongError *error) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *by_level = g_build_filename(folder, THRONG_SHEET_TRAJECTORIES_FILE, NULL);
    return throng_trajectories_load(run->site.levels ? by_level : path, run->input.is_video, &run->trajectories, error);
}

static bool read_field(const char *path, ThrongRun *run, ThrongError *error) {
    run->field = throng_field_read(path, error);
    return run->field != NULL;
}

static bool read_flow(ThrongNode node, ThrongFlow *flow) {
    *flow = (ThrongFlow){.id = whole_at(node, "id"),
                         .closed = json_is_true(throng_node_key(node, "closed").value),
                         .source = whole_at(node, "source"),
                         .sink = whole_at(node, "sink"),
                         .people = number_at(node, "people"),
                         .share = number_at(node, "share"),
                         .speed_m_s = number_at(node, "speed_m_s"),
                         .people_per_s = number_at(node, "people_per_s"),
                         .start_s = number_at(node, "start_s"),
                         .end_s = number_at(node, "end_s")};
    ThrongNode width = throng_node_key(node, "width_m");
    return throng_node_points(throng_node_key(node, "path_m"), 2, &flow->path) &&
           throng_node_number(width, &flow->width_m) &&
           ((flow->width_m > 0 && throng_path_length(flow->path) > 0) ||
            throng_node_fail(node, "has no width or no length; analyse the input again"));
}

static bool read_flows(const char *path, ThrongRun *run, ThrongError *error) {
    g_autoptr(json_t) content = throng_json_load(path, THRONG_MOST_SCENARIO_MB, error);
    ThrongNode list = throng_node_key(throng_node_root(content, path, error), "flows");
    int count = 0;
    if (!content || !throng_node_list(list, THRONG_MOST_FLOWS, &count))
        return false;
    run->flows.flows = g_new(ThrongFlow, count);
    for (int i = 0; i < count; i++)
        if (!read_flow(throng_node_item(list, i), &run->flows.flows[run->flows.flow_count++]))
            return false;
    return true;
}

static bool read_members(char *line, GArray *members) {
    char *rest = NULL;
    for (const char *word = strtok_r(line, " \t", &rest); word; word = strtok_r(NULL, " \t", &rest)) {
        gint64 id = 0;
        if (!g_ascii_string_to_signed(word, 10, INT_MIN, INT_MAX, &id, NULL))
            return false;
        g_array_append_vals(members, &(int){(int)id}, 1);
    }
    return true;
}

static bool read_groups(const char *path, ThrongRun *run, ThrongError *error) {
    g_autoptr(ThrongText) text = throng_text_open(path, error);
    ThrongGroups *groups = &run->groups;
    char *line = NULL;
    for (int number = 1; text && (line = throng_text_line(text)); number++) {
        g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(int));
        if (!read_members(line, members))
            return throng_fail(error, "%s:%d: should hold only ids, separated by spaces", path, number);
        if (members->len < 2)
            continue;
        ThrongGroup group = {.size = (int)members->len};
        group.members = g_array_steal(members, NULL);
        groups->groups = g_renew(ThrongGroup, groups->groups, groups->count + 1);
        groups->groups[groups->count++] = group;
    }
    return text && throng_text_finish(text, error);
}

/* A file may be missing only if its stage was skipped. */
static const struct {
    const char *name;
    ThrongStage stage; /* THRONG_STAGE_COUNT: it may always be */
    Reader *read;
} FILES[] = {
    {THRONG_RUN_FILE, THRONG_STAGE_COUNT, read_run_json},
    {THRONG_SCENE_FILE, THRONG_STAGE_COUNT, read_scene},
    {THRONG_LEVELS_FILE, THRONG_STAGE_COUNT, throng_levels_read},
    {THRONG_TRAJECTORIES_FILE, THRONG_STAGE_TRACKS, read_trajectories},
    {THRONG_FIELD_FILE, THRONG_STAGE_FLOWS, read_field},
    {"flows.json", THRONG_STAGE_FLOWS, read_flows},
    {"groups.txt", THRONG_STAGE_GROUPS, read_groups},
};

static bool read_files(const char *folder, ThrongRun *run, ThrongError *error) {
    for (size_t i = 0; i < G_N_ELEMENTS(FILES); i++) {
        g_autofree char *path = g_build_filename(folder, FILES[i].name, NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS)) {
            if (!FILES[i].read(path, run, error))
                return false;
        } else if (i == 0) {
            return throng_fail(error, "%s: is not a run folder (it has no %s); give one that `throng analyze` wrote",
                               folder, THRONG_RUN_FILE);
        } else if (FILES[i].stage < THRONG_STAGE_COUNT && throng_run_has(run, FILES[i].stage)) {
            return throng_fail(error, "%s: is missing from the run; put it back, or analyse the input again", path);
        }
    }
    return true;
}

/* A copy that broke off at the end of a line reads well, but has lost people. */
static bool check_people(const char *folder, const ThrongRun *run, ThrongError *error) {
    g_autofree char *path = g_build_filename(folder, THRONG_RUN_FILE, NULL);
    g_autoptr(json_t) content = throng_json_load(path, THRONG_MOST_SCENARIO_MB, error);
    int stated = whole_at(throng_node_key(throng_node_root(content, path, error), "summary"), "people_tracked");
    return content &&
           (throng_tracks_count(run->trajectories) >= stated ||
            throng_fail(error,
                        "%s: its " THRONG_TRAJECTORIES_FILE " has %d of the run's %d people; copy it again or, "
                        "if you edited it, analyse it into a new run",
                        folder, throng_tracks_count(run->trajectories), stated));
}

ThrongRun *throng_run_read(const char *folder, ThrongError *error) {
    ThrongRun *run = throng_run_new();
    if (read_files(folder, run, error) && check_people(folder, run, error))
        return run;
    throng_run_free(run);
    return NULL;
}
