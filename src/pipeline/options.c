#include "pipeline/options.h"

#include "counting/audit_schedule.h"
#include "sim/settings.h"

typedef struct {
    const char *prefix;
    const ThrongSetting *table;
    size_t offset;
} Module;

#define MODULE(member, table)                                                                                          \
    { #member, table, offsetof(ThrongOptions, settings.member) }

// clang-format off
static const Module MODULES[] = {
    MODULE(import, throng_import_settings),
    MODULE(export, throng_export_settings),
    MODULE(camera, throng_camera_settings),
    MODULE(scenario, throng_scenario_settings),
    MODULE(calibration, throng_fitting_settings),
    MODULE(validation, throng_validation_settings),
    MODULE(study, throng_study_settings),
    MODULE(survey, throng_survey_settings),
    MODULE(tracking, throng_tracker_settings),
    MODULE(model, throng_scheduler_settings),
    MODULE(foreground, throng_foreground_settings),
    MODULE(optical, throng_optical_settings),
    MODULE(overlay, throng_overlay_settings),
    MODULE(segments, throng_segment_settings),
    MODULE(flows, throng_flow_settings),
    {"flows", throng_conflict_settings, offsetof(ThrongOptions, settings.alerts.conflict)},
    MODULE(groups, throng_group_settings),
    MODULE(measures, throng_measure_settings),
    MODULE(alerts, throng_alert_settings),
    MODULE(watch, throng_watch_settings),
};
// clang-format on

typedef enum {
    TEXT,
    VALUE,
    STAGES,
} Kind;

typedef struct {
    const char *name, *placeholder;
    Kind kind;
    ThrongSetting setting;
} Option;

#define TEXT_OPTION(name, placeholder, member, text)                                                                   \
    {                                                                                                                  \
        name, placeholder, TEXT, {                                                                                     \
            .offset = offsetof(ThrongOptions, member), .help = (text)                                                  \
        }                                                                                                              \
    }

static const Option OPTIONS[] = {
    TEXT_OPTION("scene", "FILE", scene, "ground points, walls, lines and zones"),
    TEXT_OPTION("camera", "FILE", camera, "a Tsai XML, OpenCV YAML or homography file"),
    TEXT_OPTION("counts", "FILE", counts, "CSV of frame,count: a few frames that you counted"),
    TEXT_OPTION("roi", "MASK.png", roi, "analyse only where the mask is white"),
    TEXT_OPTION("detections", "FILE", detections, "track another detector's boxes (MOTChallenge)"),
    TEXT_OPTION("classes", "LIST", classes, "those of --detections that are people, as 0 or 1,7 or all"),
    TEXT_OPTION("model", "FILE.onnx", model, "detect people with your own YOLO or DETR network"),
    TEXT_OPTION("survey", "RUN", survey, "start from what an earlier run learnt of this camera"),
    {"effort", "LEVEL", VALUE,
     THRONG_CHOICE(ThrongOptions, effort, THRONG_EFFORT_NAMES,
                   "how often the reference network looks: quick, normal or best")},
    {"fps", "N", VALUE,
     THRONG_NUMBER(ThrongOptions, fps, 0, 0.001, 10000, "frames a second, if the file lacks or misstates it")},
    {"start", "SECONDS", VALUE, THRONG_NUMBER(ThrongOptions, start_s, 0, 0, 1e9, "where in the input to begin")},
    {"end", "SECONDS", VALUE, THRONG_NUMBER(ThrongOptions, end_s, INFINITY, 0, 1e9, "where in the input to stop")},
    {"frames", "N", VALUE, THRONG_WHOLE(ThrongOptions, frames, 0, 2, 2e9, "analyse at most this many frames")},
    TEXT_OPTION("start-time", "TIME", start_time, "the clock at the input's start, as 2026-05-01T17:30:00+02:00"),
    TEXT_OPTION("format", "NAME", format, "of trajectories: csv, juelich, eth, ucy, jupedsim, vadere, umans or menge"),
    TEXT_OPTION("columns", "LIST", columns, "of a CSV file, as id=agent,time=t,x=3,y=4 or frame,id,-,x,y"),
    TEXT_OPTION("plan", "FILE", plan, "another floor for the same people: WKT, GeoJSON or DXF"),
    TEXT_OPTION("layers", "A,B", layers, "the layers of a DXF plan that hold the walls"),
    TEXT_OPTION("unit", "UNIT", unit, "of a trajectory file or a plan: m, cm, mm or ft"),
    TEXT_OPTION("align", "POINTS", align,
                "CSV of from_x,from_y,to_x,to_y: places in a trajectory file or a plan, and ours"),
    {"time-offset", "SECONDS", VALUE,
     THRONG_NUMBER(ThrongOptions, time_offset_s, NAN, -1e11, 1e11, "add this to the times of a trajectory file")},
    {"only",
     "STAGES",
     STAGES,
     {.help = "run only these, and what they need: foreground, flow, segments, counts, flows, tracks, groups, "
              "measures, report"}},
    {"save-flow", NULL, VALUE, THRONG_SWITCH(ThrongOptions, save_flow, false, "write the optical flow to flow/")},
    {"save-masks", NULL, VALUE, THRONG_SWITCH(ThrongOptions, save_masks, false, "write the foreground to masks/")},
    {"overlay", NULL, VALUE,
     THRONG_SWITCH(ThrongOptions, overlay, false,
                   "write overlay.mp4: the findings drawn on the footage, or a simulation from above")},
    {"threads", "N", VALUE,
     THRONG_WHOLE(ThrongOptions, threads, 1, 1, 1024, "how many to use (default: the cores, up to 8)")},
    {"force", NULL, VALUE, THRONG_SWITCH(ThrongOptions, force, false, "replace earlier output")},
};

enum {
    MOST_THREADS_BY_DEFAULT = 8
};

static char **text_of(const ThrongOptions *options, const Option *option) {
    return (char **)((char *)options + option->setting.offset);
}

ThrongOptions *throng_options_new(void) {
    ThrongOptions *options = g_new0(ThrongOptions, 1);
    options->end_s = INFINITY;
    options->simulation = g_ptr_array_new_with_free_func(g_free);
    options->time_offset_s = NAN;
    options->threads = (int)MIN(g_get_num_processors(), MOST_THREADS_BY_DEFAULT);
    for (int stage = 0; stage < THRONG_STAGE_COUNT; stage++)
        options->stages[stage] = true;
    for (size_t i = 0; i < G_N_ELEMENTS(MODULES); i++)
        throng_settings_reset(MODULES[i].table, (char *)options + MODULES[i].offset);
    return options;
}

void throng_options_free(ThrongOptions *options) {
    for (size_t i = 0; options && i < G_N_ELEMENTS(OPTIONS); i++)
        if (OPTIONS[i].kind == TEXT)
            g_free(*text_of(options, &OPTIONS[i]));
    if (options)
        g_ptr_array_unref(options->simulation);
    g_free(options);
}

/* A stage comes with whatever it builds on. */
static void choose_stage(bool *stages, ThrongStage stage) {
    static const unsigned needs[THRONG_STAGE_COUNT] = {
        [THRONG_STAGE_FOREGROUND] = 1 << THRONG_STAGE_FLOW,
        [THRONG_STAGE_SEGMENTS] = 1 << THRONG_STAGE_FOREGROUND,
        [THRONG_STAGE_COUNTS] = 1 << THRONG_STAGE_TRACKS,
        [THRONG_STAGE_FLOWS] = 1 << THRONG_STAGE_SEGMENTS | 1 << THRONG_STAGE_COUNTS,
        [THRONG_STAGE_TRACKS] = 1 << THRONG_STAGE_FOREGROUND,
        [THRONG_STAGE_GROUPS] = 1 << THRONG_STAGE_TRACKS,
        [THRONG_STAGE_MEASURES] = 1 << THRONG_STAGE_SEGMENTS | 1 << THRONG_STAGE_COUNTS,
    };
    stages[stage] = true;
    for (int other = 0; other < THRONG_STAGE_COUNT; other++)
        if (needs[stage] & 1U << other)
            choose_stage(stages, other);
}

static bool choose_stages(ThrongOptions *options, const Option *option, const char *list, ThrongError *error) {
    bool stages[THRONG_STAGE_COUNT] = {[THRONG_STAGE_DECODE] = true, [THRONG_STAGE_SURVEY] = true};
    g_auto(GStrv) names = g_strsplit(*list ? list : " ", ",", -1);
    for (char **name = names; *name; name++) {
        int stage = 0;
        while (stage < THRONG_STAGE_COUNT && g_ascii_strcasecmp(g_strstrip(*name), throng_stage_name(stage)))
            stage++;
        if (stage == THRONG_STAGE_COUNT)
            return throng_misuse(error, "--only: \"%s\" is not a stage; separate with commas any of%s", *name,
                                 strchr(option->setting.help, ':') + 1);
        choose_stage(stages, stage);
    }
    memcpy(options->stages, stages, sizeof stages);
    return true;
}

static bool set_option(ThrongOptions *options, const Option *option, const char *value, ThrongError *error) {
    g_autofree char *label = g_strconcat("--", option->name, NULL);
    if (option->kind == STAGES)
        return choose_stages(options, option, value, error);
    if (option->kind == VALUE)
        return throng_setting_parse(&option->setting, options, label, value, error);
    if (!*value)
        return throng_misuse(error, "%s is empty; give its %s, or leave it out", label, option->placeholder);
    char **text = text_of(options, option);
    if (text == &options->start_time) {
        g_autoptr(GTimeZone) local = g_time_zone_new_local();
        g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(value, local);
        if (!time)
            return throng_misuse(error, "%s cannot be \"%s\"; write it as 2026-05-01T17:30:00+02:00", label, value);
        g_free(*text);
        *text = g_date_time_format_iso8601(time);
        return true;
    }
    g_free(*text);
    *text = g_strdup(value);
    return true;
}

/* The nth setting of all the modules, with its full name and where its module's values stand in the options. */
static const ThrongSetting *nth_setting(int n, char name[64], size_t *offset) {
    for (size_t i = 0; i < G_N_ELEMENTS(MODULES); i++) {
        for (const ThrongSetting *setting = MODULES[i].table; setting->name; setting++) {
            if (!n--) {
                g_snprintf(name, 64, "%s.%s", MODULES[i].prefix, setting->name);
                *offset = MODULES[i].offset;
                return setting;
            }
        }
    }
    return NULL;
}

/* How many letters must be added, removed or changed. Both texts are shorter than a setting's name may be. */
static int edits_between(const char *one, const char *other) {
    int row[65], length = (int)strlen(other);
    for (int k = 0; k <= length; k++)
        row[k] = k;
    for (int i = 0; one[i]; i++) {
        int diagonal = row[0]++;
        for (int k = 1; k <= length; k++) {
            int changed = diagonal + (g_ascii_tolower(one[i]) != other[k - 1]);
            diagonal = row[k];
            row[k] = MIN(changed, MIN(row[k], row[k - 1]) + 1);
        }
    }
    return row[length];
}

/* The nearest name may also be one whose section was left out. */
static bool refuse_name(const char *name, ThrongError *error) {
    char typed[64], nearest[64] = "";
    g_strlcpy(typed, name, sizeof typed);
    int fewest = (int)strlen(typed) / 3 + 1;
    ThrongOptionInfo info;
    for (int i = 0; throng_options_describe(i, &info); i++) {
        const char *dot = strchr(info.name, '.');
        int edits = dot ? MIN(edits_between(typed, info.name), edits_between(typed, dot + 1)) : INT_MAX;
        if (edits < fewest) {
            fewest = edits;
            g_strlcpy(nearest, info.name, sizeof nearest);
        }
    }
    return throng_misuse(error, "there is no setting \"%s\"; %s%s%s`throng settings` lists them", typed,
                         *nearest ? "the nearest is " : "", nearest, *nearest ? ", and " : "");
}

bool throng_options_set(ThrongOptions *options, const char *name, const char *value, ThrongError *error) {
    for (size_t i = 0; i < G_N_ELEMENTS(OPTIONS); i++)
        if (!strcmp(name, OPTIONS[i].name))
            return set_option(options, &OPTIONS[i], value, error);
    char known[64];
    size_t offset = 0;
    const ThrongSetting *setting = NULL;
    for (int n = 0; (setting = nth_setting(n, known, &offset)); n++)
        if (!g_ascii_strcasecmp(name, known))
            return throng_setting_parse(setting, (char *)options + offset, known, value, error);
    ThrongSimSetting found;
    if (!throng_sim_setting_named(name, &found))
        return refuse_name(name, error);
    ThrongSimSettings trial = throng_sim_defaults();
    if (!throng_sim_set(&trial, name, value, error))
        return false;
    g_autofree char *lower = g_ascii_strdown(name, -1);
    g_ptr_array_add(options->simulation, g_strconcat(lower, "=", value, NULL));
    return true;
}

/* The simulator's settings come after the modules'. */
static bool describe_simulator(int index, ThrongOptionInfo *info) {
    for (size_t i = 0; i < G_N_ELEMENTS(MODULES); i++)
        for (const ThrongSetting *setting = MODULES[i].table; setting->name; setting++)
            index--;
    ThrongSimSetting found;
    if (index < 0 || !throng_sim_setting_at(index, &found))
        return false;
    ThrongSimSettings defaults = throng_sim_defaults();
    g_autofree char *initial = throng_setting_format(found.setting, (char *)&defaults + found.section);
    g_strlcpy(info->name, found.name, sizeof info->name);
    g_strlcpy(info->initial, initial, sizeof info->initial);
    info->help = found.setting->help;
    return true;
}

bool throng_options_describe(int index, ThrongOptionInfo *info) {
    int option_count = G_N_ELEMENTS(OPTIONS);
    if (index >= 0 && index < option_count) {
        *info = (ThrongOptionInfo){.placeholder = OPTIONS[index].placeholder, .help = OPTIONS[index].setting.help};
        g_strlcpy(info->name, OPTIONS[index].name, sizeof info->name);
        return true;
    }
    *info = (ThrongOptionInfo){.is_setting = true, .placeholder = "VALUE"};
    size_t offset = 0;
    const ThrongSetting *setting = nth_setting(index - option_count, info->name, &offset);
    if (!setting)
        return describe_simulator(index - option_count, info);
    ThrongOptions *defaults = throng_options_new();
    g_autofree char *initial = throng_setting_format(setting, (char *)defaults + offset);
    throng_options_free(defaults);
    g_strlcpy(info->initial, initial, sizeof info->initial);
    info->help = setting->help;
    return true;
}

static bool changes_results(const Option *option) {
    return option->placeholder && option->kind != STAGES && option->setting.offset != offsetof(ThrongOptions, threads);
}

void throng_options_record(const ThrongOptions *options, ThrongRun *run) {
    ThrongOptions *defaults = throng_options_new();
    for (const Option *option = OPTIONS; option < OPTIONS + G_N_ELEMENTS(OPTIONS); option++) {
        if (!changes_results(option))
            continue;
        bool is_text = option->kind == TEXT;
        g_autofree char *value =
            is_text ? g_strdup(*text_of(options, option)) : throng_setting_format(&option->setting, options);
        g_autofree char *initial = is_text ? NULL : throng_setting_format(&option->setting, defaults);
        if (g_strcmp0(value, initial))
            g_ptr_array_add(run->settings, g_strdup_printf("%s=%s", option->name, value));
    }
    throng_options_free(defaults);
    char name[64];
    size_t offset = 0;
    const ThrongSetting *setting = NULL;
    for (int n = 0; (setting = nth_setting(n, name, &offset)); n++) {
        g_autofree char *value = throng_setting_format(setting, (const char *)options + offset);
        g_ptr_array_add(run->settings, g_strdup_printf("%s=%s", name, value));
    }
    for (int stage = 0; stage < THRONG_STAGE_COUNT; stage++)
        if (!options->stages[stage])
            throng_run_skip(run, stage, "It was left out by --only.");
    run->input.start_time = g_strdup(options->start_time);
}
