#include "batch/piece.h"

#include <glib/gstdio.h>

#include "batch/plan/settings.h"
#include "batch/playlist.h"
#include "batch/record.h"
#include "core/files/digest.h"
#include "core/threads.h"
#include "formats/run/run_write.h"
#include "pipeline/model.h"
#include "pipeline/options.h"
#include "pipeline/survey/cache.h"
#include "pipeline/survey/stored.h"
#include "report/page.h"
#include "report/report.h"
#include "run/wording.h"

typedef struct {
    const ThrongBatchStore *store;
    const json_t *unit, *task;
    ThrongWorkerStatus *worker_status;
    ThrongError *error; /* the worker status's */
    ThrongOptions *options;
    ThrongPlaylistPart *parts;
    int part_count;
    double from_s, to_s; /* the period that it counts for */
    char *name;
    GArray *frame_times;
    ThrongModel *model;
    ThrongRun *run;
} Piece;

static void clear_piece(Piece *piece) {
    throng_run_free(piece->run);
    throng_model_free(piece->model);
    throng_options_free(piece->options);
    for (int i = 0; i < piece->part_count; i++) {
        g_free(piece->parts[i].path);
        g_free(piece->parts[i].trouble);
    }
    g_free(piece->parts);
    g_free(piece->name);
    g_array_unref(piece->frame_times);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Piece, clear_piece)

/* NULL for null. */
static char *decoded(const json_t *text) {
    return g_uri_unescape_string(json_string_value(text), NULL);
}

static bool read_options(Piece *piece) {
    ThrongOptions *options = piece->options;
    const json_t *setup_files = json_object_get(piece->unit, "aids"),
                 *settings = json_object_get(piece->task, "settings");
    options->scene = decoded(json_object_get(setup_files, "scene"));
    options->camera = decoded(json_object_get(setup_files, "camera"));
    options->roi = decoded(json_object_get(setup_files, "roi"));
    options->model = decoded(json_object_get(setup_files, "model"));
    options->survey = decoded(json_object_get(setup_files, "survey"));
    for (size_t i = 0; i < json_array_size(settings); i++) {
        g_autofree char *setting = decoded(json_array_get(settings, i));
        g_auto(GStrv) sides = g_strsplit(setting, "=", 2);
        if (!throng_options_set(options, sides[0], sides[1], piece->error))
            return false;
    }
    g_autofree char *setup =
        throng_files_digest((const char *[]){options->scene, options->camera, options->roi}, THRONG_SETUP_COUNT);
    g_autofree char *model = throng_files_digest((const char *[]){options->model}, 1);
    return (!strcmp(setup, throng_text_at(piece->task, "setup")) &&
            !strcmp(model, throng_text_at(piece->task, "model"))) ||
           throng_fail(piece->error, "its scene, or a file that goes with it, changed during the batch; run it again");
}

static void read_parts(Piece *piece) {
    const json_t *parts = json_object_get(piece->task, "parts");
    piece->part_count = (int)json_array_size(parts);
    piece->parts = g_new0(ThrongPlaylistPart, piece->part_count);
    for (int i = 0; i < piece->part_count; i++) {
        ThrongPlaylistPart *part = &piece->parts[i];
        part->path = decoded(json_array_get(json_object_get(piece->unit, "paths"), i));
        part->stop_s = INFINITY;
        json_unpack(json_array_get(parts, i), "{si si sF sF sF sF sF sF s?F}", "width", &part->facts.width, "height",
                    &part->facts.height, "fps", &part->facts.fps, "duration_s", &part->facts.duration_s, "given_fps",
                    &part->given_fps, "overlap_s", &part->overlap_s, "from_s", &part->from_s, "to_s", &part->to_s,
                    "stop_s", &part->stop_s);
    }
}

static Piece piece_of(const ThrongBatchStore *store, const json_t *unit, int threads,
                      ThrongWorkerStatus *worker_status) {
    const json_t *task = json_object_get(unit, "task");
    Piece piece = {.store = store,
                   .unit = unit,
                   .task = task,
                   .worker_status = worker_status,
                   .error = &worker_status->error,
                   .options = throng_options_new(),
                   .from_s = throng_number_at(task, "from_s"),
                   .to_s = throng_number_at(task, "to_s"),
                   .frame_times = g_array_new(FALSE, FALSE, sizeof(ThrongFrameTime))};
    piece.options->threads = threads;
    piece.name =
        g_strdup_printf("%s, %s", throng_text_at(unit, "camera"), strrchr(throng_text_at(unit, "run"), '/') + 1);
    read_parts(&piece);
    return piece;
}

static ThrongPlaylist *open_playlist(const Piece *piece) {
    return throng_playlist_open(piece->parts, piece->part_count, throng_number_at(piece->task, "first_s"),
                                throng_number_at(piece->task, "last_s"), piece->worker_status);
}

static bool survey_footage(Piece *piece) {
    double started_s = throng_process_cpu_s(), clock_s = 0;
    g_autoptr(ThrongPlaylist) playlist = open_playlist(piece);
    ThrongFootage footage = throng_playlist_footage(playlist);
    footage.name = piece->name;
    ThrongSurvey *survey = throng_survey_open(footage, piece->options, piece->error);
    for (ThrongFrame frame; survey && isfinite(throng_survey_wants(survey));) {
        throng_playlist_skip(playlist, throng_survey_wants(survey));
        if (!throng_playlist_next(playlist, &frame, &clock_s) || !throng_survey_push(survey, &frame, piece->error))
            break;
    }
    piece->model = piece->error->status ? NULL : throng_survey_finish(survey, piece->error);
    throng_survey_close(survey);
    if (piece->model)
        piece->model->cpu_s = throng_process_cpu_s() - started_s;
    return piece->model;
}

static bool survey_piece(Piece *piece);

/* The folder of the survey that the piece starts from, or NULL. If no one has made that survey yet, this does: it comes
 * out the same whoever makes it. */
static char *earlier_survey(const Piece *piece) {
    const json_t *source = json_object_get(piece->unit, "survey_from");
    if (!source)
        return NULL;
    g_autofree char *folder = throng_batch_store_path(piece->store, throng_text_at(source, "survey_kept"));
    if (!g_file_test(folder, G_FILE_TEST_EXISTS)) {
        g_auto(Piece) earlier = piece_of(piece->store, source, piece->options->threads, piece->worker_status);
        survey_piece(&earlier);
        *piece->error = (ThrongError){0};
    }
    return throng_survey_cache_holds(folder) ? g_steal_pointer(&folder) : NULL;
}

static bool survey_piece(Piece *piece) {
    if (!read_options(piece))
        return false;
    g_autofree char *earlier = earlier_survey(piece);
    if ((earlier && !throng_options_set(piece->options, "survey", earlier, piece->error)) || !survey_footage(piece))
        return false;
    if (earlier) {
        throng_survey_cache_excuse(piece->model);
        g_clear_pointer(&piece->options->survey, g_free);
    }
    g_autofree char *kept = throng_batch_store_path(piece->store, throng_text_at(piece->unit, "survey_kept"));
    if (json_object_get(piece->unit, "survey_kept"))
        throng_survey_cache_keep(throng_survey_cache_suits(piece->model, piece->options) ? piece->model : NULL, kept,
                                 false);
    return true;
}

static bool stream_piece(Piece *piece) {
    g_autoptr(ThrongPlaylist) playlist = open_playlist(piece);
    ThrongStream *stream = throng_stream_open(piece->model, piece->options, piece->error);
    double clock_s = 0, decoding_s = 0;
    for (ThrongFrame frame; stream;) {
        double started_s = throng_thread_cpu_s();
        if (!throng_playlist_next(playlist, &frame, &clock_s))
            break;
        decoding_s += throng_thread_cpu_s() - started_s;
        if (!throng_stream_push(stream, &frame, piece->error))
            break;
        g_array_append_vals(piece->frame_times, &(ThrongFrameTime){frame.time_s, clock_s - piece->from_s}, 1);
        piece->worker_status->done = frame.time_s / piece->model->footage.duration_s;
    }
    piece->run = piece->error->status ? NULL : throng_stream_finish(stream, piece->error);
    throng_stream_close(stream);
    if (piece->run)
        piece->run->stages[THRONG_STAGE_DECODE].cpu_s += decoding_s;
    return piece->run;
}

/* For each part, why it is not all there; or null. */
static json_t *describe_losses(const Piece *piece) {
    json_t *losses = json_array();
    for (int i = 0; i < piece->part_count; i++) {
        const ThrongPlaylistPart *part = &piece->parts[i];
        const char *crash = throng_text_at(json_array_get(json_object_get(piece->task, "parts"), i), "crash");
        g_autofree char *loss = NULL;
        if (*crash)
            loss = g_strdup_printf("the decoder %s; it was read up to %s", crash,
                                   throng_words_duration(MAX(part->stop_s, 0)).text);
        else if (part->missing_s > 2 * THRONG_JOIN_S)
            loss = g_strdup_printf("is cut short: only %s of its %s can be read",
                                   throng_words_duration(part->facts.duration_s - part->missing_s).text,
                                   throng_words_duration(part->facts.duration_s).text);
        else if (part->overruns)
            loss = g_strdup_printf("goes on past the %s that it states, and the rest is not counted; mend it with "
                                   "`ffmpeg -i FILE -c copy NEW.mp4`",
                                   throng_words_duration(part->facts.duration_s).text);
        else if (part->trouble)
            throng_run_warn(piece->run, "%s (%s)", part->trouble, strrchr(part->path, '/') + 1);
        json_array_append_new(losses, throng_json_text(loss));
    }
    return losses;
}

static void place_run(const Piece *piece) {
    double first_s = g_array_index(piece->frame_times, ThrongFrameTime, 0).clock_s;
    double after_s = throng_number_at(piece->task, "last_s") - piece->to_s;
    g_autoptr(GTimeZone) zone = *throng_text_at(piece->unit, "time_zone")
                                    ? g_time_zone_new_identifier(throng_text_at(piece->unit, "time_zone"))
                                    : NULL;
    if (zone)
        piece->run->input.start_time = g_strdup(throng_clock_text(zone, piece->from_s + first_s).text);
    if (first_s < 0 || after_s > 0)
        throng_run_warn(piece->run,
                        "This run is a piece of a batch, and shares its first %.0f s and its last %.0f s with its "
                        "neighbours. Take totals from the batch, which counts that time once.",
                        MAX(-first_s, 0), after_s);
}

static void prune(const ThrongOutput *output) {
    static const char *const kept[] = {THRONG_RUN_FILE,  THRONG_PAGE_FILE, THRONG_SCENE_FILE, "crossings.csv",
                                       "line_flows.csv", "measures.json",  "alerts.jsonl",    NULL};
    g_autofree char *folder = throng_output_path(output, NULL);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (!g_strv_contains(kept, name))
            g_remove(path);
    }
}

static bool save_piece(const Piece *piece) {
    ThrongKeep keep = (ThrongKeep)throng_number_at(piece->unit, "keep");
    json_t *losses = describe_losses(piece);
    g_autoptr(json_t) record = json_pack("{si ss si so}", "format_version", THRONG_BATCH_VERSION, "key",
                                         throng_text_at(piece->unit, "key"), "keep", keep, "losses", losses);
    json_object_update_new(record, throng_record_of(piece->run, piece->frame_times, piece->to_s - piece->from_s));
    place_run(piece);
    if (keep == THRONG_KEEP_COUNTS)
        throng_run_skip(piece->run, THRONG_STAGE_REPORT, "It was left out by --keep counts.");
    g_autofree char *folder = throng_batch_store_path(piece->store, throng_text_at(piece->unit, "run"));
    g_autoptr(ThrongOutput) output = throng_output_folder(folder, THRONG_RUN_FILE, true, piece->error);
    if (!output || (keep != THRONG_KEEP_COUNTS && !throng_report_write(piece->run, output, piece->error)) ||
        !throng_run_write(piece->run, output, piece->error))
        return false;
    if (keep != THRONG_KEEP_ALL)
        prune(output);
    else if (!piece->run->blur_people && !throng_stored_survey_write(piece->model, output, piece->error))
        return false;
    g_autofree char *text = json_dumps(record, JSON_COMPACT | JSON_REAL_PRECISION(12));
    return throng_output_bytes(output, THRONG_PIECE_FILE, text, strlen(text), piece->error) &&
           throng_output_commit(output, piece->error);
}

bool throng_piece_analyze(const ThrongBatchStore *store, const json_t *unit, int threads,
                          ThrongWorkerStatus *worker_status) {
    g_auto(Piece) piece = piece_of(store, unit, threads, worker_status);
    if (!survey_piece(&piece) || !stream_piece(&piece))
        return false;
    worker_status->stops_all = !save_piece(&piece);
    return !worker_status->stops_all;
}
