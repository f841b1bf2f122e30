#include "batch/plan/pieces.h"

#include "batch/plan/stretch.h"
#include "batch/store.h"
#include "core/files/digest.h"
#include "pipeline/options.h"

enum {
    LONGEST_NAME = 80,
    HOUR_S = 3600,
};

typedef struct {
    const GPtrArray *recordings;
    const ThrongBatchSettings *batch;
    GTimeZone *zone;
    json_t *settings;
    char *model, *model_digest;
    char *survey, *survey_digest; /* NULL unless one is given */
    GHashTable *runs;             /* the names that are taken */
    json_t *firsts;               /* the first unit of each view, and of each of its hours */
    ThrongBatchPlan *plan;
} Cutter;

static json_t *encoded(const char *text) {
    g_autofree char *escaped = text ? g_uri_escape_string(text, "/=", FALSE) : NULL;
    return throng_json_text(escaped);
}

/* Those that differ from their defaults, less the sections that no analysis reads. */
static json_t *changed_settings(const ThrongOptions *options) {
    ThrongOptions *defaults = throng_options_new();
    ThrongRun *own = throng_run_new(), *usual = throng_run_new();
    throng_options_record(options, own);
    throng_options_record(defaults, usual);
    json_t *settings = json_array();
    for (guint i = 0; i < own->settings->len; i++) {
        const char *setting = own->settings->pdata[i];
        if (g_regex_match_simple("^(?!import|export|scenario|calibration|validation|study)[a-z]+\\.", setting,
                                 G_REGEX_RAW, 0) &&
            !g_ptr_array_find_with_equal_func(usual->settings, setting, g_str_equal, NULL))
            json_array_append_new(settings, encoded(setting));
    }
    throng_run_free(own);
    throng_run_free(usual);
    throng_options_free(defaults);
    return settings;
}

/* A name that any file system takes. Where it had to change, a digest keeps it apart from others. */
static char *folder_name(const char *name) {
    g_autofree char *plain = g_strndup(name, LONGEST_NAME),
                    *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, name, -1);
    g_strcanon(plain, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-", '_');
    return strcmp(plain, name) != 0 || !*name ? g_strdup_printf("%s-%.6s", plain, digest) : g_steal_pointer(&plain);
}

static const char *run_name(const Cutter *cutter, const ThrongRecording *recording, double from_s) {
    g_autofree char *camera = folder_name(recording->camera), *file = folder_name(recording->shown);
    g_autoptr(GString) name = g_string_new(NULL);
    if (isnan(recording->start_s))
        g_string_printf(name, "runs/%s/%s-%.0fs", camera, file, from_s);
    else
        g_string_printf(name, "runs/%s/%s", camera, throng_clock_text(cutter->zone, floor(from_s)).text);
    g_string_replace(name, ":", "", 0);
    while (g_hash_table_contains(cutter->runs, name->str))
        g_string_append_c(name, '_');
    char *taken = g_strdup(name->str);
    g_hash_table_add(cutter->runs, taken);
    return taken;
}

static json_t *describe_part(const ThrongRecording *recording, ThrongSpan span) {
    ThrongRecordingInfo facts = recording->facts;
    return json_pack("{ss si si sf sf sf sf sf sf}", "identity", recording->identity, "width", facts.width, "height",
                     facts.height, "fps", facts.fps, "given_fps", recording->fps, "duration_s", facts.duration_s,
                     "overlap_s", recording->overlap_s, "from_s", span.from_s, "to_s", span.to_s);
}

static json_t *describe_setup_files(const Cutter *cutter, const ThrongRecording *recording) {
    json_t *setup_files = json_pack("{so so}", "model", encoded(cutter->model), "survey", encoded(cutter->survey));
    for (int kind = 0; kind < THRONG_SETUP_COUNT; kind++)
        json_object_set_new(setup_files, throng_setup_option(kind), encoded(recording->setup_files[kind]));
    return setup_files;
}

/* The unit that came first under that name, or NULL if this one does. */
static json_t *first_of(const Cutter *cutter, const char *name, json_t *unit) {
    json_t *first = json_object_get(cutter->firsts, name);
    if (!first)
        json_object_set(cutter->firsts, name, unit);
    return first;
}

/* A piece starts from the survey of the first piece of its hour, and that one from the first of its view. The plan
 * decides this, so that no result depends on which piece is finished first. */
static void choose_survey(const Cutter *cutter, const ThrongRecording *recording, double from_s, json_t *unit) {
    ThrongRecordingInfo facts = recording->facts;
    g_autofree char *view =
        g_strdup_printf("%s/%s/%dx%d/%.0f", recording->camera, recording->setup, facts.width, facts.height, facts.fps);
    g_autofree char *hour = g_strdup_printf("%s/%s/%.0f", view, isnan(recording->start_s) ? recording->identity : "",
                                            floor(from_s / HOUR_S));
    json_t *source = first_of(cutter, hour, unit);
    source = source ? source : first_of(cutter, view, unit);
    if (!source)
        return;
    g_autofree char *origins =
        g_strconcat(throng_text_at(source, "key"), throng_text_at(json_object_get(source, "survey_from"), "key"), NULL);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, origins, -1);
    json_object_set_new(source, "survey_kept", json_sprintf(THRONG_SURVEYS_FOLDER "/%s", digest));
    json_object_set_new(unit, "survey_from", json_deep_copy(source));
}

/* The piece is read from `lead_s` before its period until half as long after. `*next` is the first span that it may
 * need, and is moved on for the next piece. */
static void add_piece(const Cutter *cutter, const GArray *stretch, guint *next, double from_s, double to_s) {
    const ThrongSpan *spans = (const ThrongSpan *)stretch->data;
    double first_s = MAX(from_s - cutter->batch->lead_s, spans[0].from_s);
    double last_s = MIN(to_s + cutter->batch->lead_s / 2.0, spans[stretch->len - 1].to_s);
    while (spans[*next].to_s <= first_s)
        ++*next;
    json_t *parts = json_array(), *paths = json_array(), *files = json_array(), *own = json_array();
    for (guint i = *next; i < stretch->len && spans[i].from_s < last_s; i++) {
        const ThrongRecording *recording = cutter->recordings->pdata[spans[i].file];
        json_array_append_new(parts, describe_part(recording, spans[i]));
        json_array_append_new(paths, encoded(recording->path));
        json_array_append_new(files, json_integer(spans[i].file));
        if (spans[i].from_s < to_s && spans[i].to_s > from_s)
            json_array_append_new(own, json_integer(spans[i].file));
    }
    const ThrongRecording *recording = cutter->recordings->pdata[spans[*next].file];
    json_t *task = json_pack("{ss sf sf sf sf ss ss sO so}", "version", THRONG_VERSION, "from_s", from_s, "to_s", to_s,
                             "first_s", first_s, "last_s", last_s, "setup", recording->setup, "model",
                             cutter->model_digest, "settings", cutter->settings, "parts", parts);
    if (cutter->survey)
        json_object_set_new(task, "survey", json_string(cutter->survey_digest));
    g_autofree char *text = json_dumps(task, JSON_COMPACT),
                    *key = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    const char *run = run_name(cutter, recording, from_s);
    bool is_timed = !isnan(recording->start_s);
    json_t *unit =
        json_pack("{ss ss ss ss? si so so so}", "run", run, "key", key, "camera", recording->camera, "time_zone",
                  is_timed ? g_time_zone_get_identifier(cutter->zone) : NULL, "keep", cutter->batch->keep, "aids",
                  describe_setup_files(cutter, recording), "paths", paths, "task", task);
    json_array_append_new(cutter->plan->units, unit);
    choose_survey(cutter, recording, from_s, unit);
    json_array_append_new(json_object_get(cutter->plan->outline, "pieces"),
                          json_pack("{ss ss ss sb sb sf sf so so}", "run", run, "key", key, "camera", recording->camera,
                                    "is_timed", is_timed, "follows", from_s > spans[0].from_s, "from_s", from_s, "to_s",
                                    to_s, "files", files, "own_files", own));
}

/* No cut leaves less than a third of a piece, and a stretch that is hardly longer than one stays whole. */
static void cut_stretch(const Cutter *cutter, const GArray *stretch) {
    double piece_s = cutter->batch->piece_s, from_s = g_array_index(stretch, ThrongSpan, 0).from_s;
    double end_s = g_array_index(stretch, ThrongSpan, stretch->len - 1).to_s;
    bool is_short = end_s - from_s < piece_s * 4 / 3;
    for (guint next = 0; from_s < end_s;) {
        double to_s = ceil(from_s / piece_s + 1.0 / 3) * piece_s;
        if (is_short || end_s - to_s < piece_s / 3)
            to_s = end_s;
        add_piece(cutter, stretch, &next, from_s, to_s);
        from_s = to_s;
    }
}

void throng_pieces_cut(const GPtrArray *recordings, const GPtrArray *stretches, const ThrongBatchSettings *batch,
                       GTimeZone *zone, const ThrongOptions *options, ThrongBatchPlan *plan) {
    g_autoptr(json_t) settings = changed_settings(options);
    g_autofree char *model = options->model ? g_canonicalize_filename(options->model, NULL) : NULL;
    g_autofree char *digest = throng_files_digest((const char *[]){model}, 1);
    g_autoptr(GHashTable) runs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *survey = options->survey ? g_canonicalize_filename(options->survey, NULL) : NULL;
    g_autofree char *survey_run = survey ? g_build_filename(survey, THRONG_RUN_FILE, NULL) : NULL;
    g_autofree char *survey_digest = throng_files_digest((const char *[]){survey_run}, 1);
    g_autoptr(json_t) firsts = json_object();
    Cutter cutter = {recordings, batch, zone, settings, model, digest, survey, survey_digest, runs, firsts, plan};
    plan->units = json_array();
    json_object_set_new(plan->outline, "pieces", json_array());
    for (guint i = 0; i < stretches->len; i++)
        cut_stretch(&cutter, stretches->pdata[i]);
}
