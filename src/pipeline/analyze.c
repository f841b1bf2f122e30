/* A whole analysis of a file: of a video through the survey and the stream, of trajectories from their conclusion. */
#include "throng/analyze.h"

#include "core/threads.h"
#include "pipeline/conclude.h"
#include "pipeline/model.h"
#include "pipeline/save.h"
#include "pipeline/stream.h"
#include "pipeline/survey/file.h"
#include "pipeline/survey/stored.h"
#include "run/wording.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongReader, throng_reader_close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongStream, throng_stream_close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongRun, throng_run_free)

/* For the estimate of time left: what a second of the survey's window costs beside a second of the stream. */
static const double SURVEY_EFFORT = 0.6, STREAM_SHARE = 0.95;
static const double SURVEY_LEAD_S = 2;

typedef struct {
    const char *input;
    const ThrongOptions *options;
    const ThrongOutput *output;
    ThrongProgress progress;
    double survey_s, stream_s; /* of footage; NaN if unknown */
    ThrongError *error;
    bool is_stopped;
} Job;

static bool report(Job *job, const char *activity, double done) {
    job->is_stopped |= job->progress.report && !job->progress.report(activity, done, job->progress.user);
    return !job->is_stopped ||
           throng_fail(job->error, "%s: the analysis was stopped, and nothing was written", job->input);
}

/* Whether what is done is kept, although a report failed. */
static bool salvages(const Job *job) {
    return job->is_stopped && job->progress.keeps_partial;
}

static bool report_footage(Job *job, const char *activity, double surveyed_s, double streamed_s) {
    double effort = SURVEY_EFFORT * fmin(surveyed_s, job->survey_s) + fmin(streamed_s, job->stream_s);
    return report(job, activity, STREAM_SHARE * effort / (SURVEY_EFFORT * job->survey_s + job->stream_s));
}

static bool report_survey(void *user, const ThrongVideoInfo *info, double surveyed_s) {
    Job *job = user;
    const ThrongOptions *options = job->options;
    double end_s = MIN(options->end_s, options->frames ? options->start_s + options->frames / info->fps : INFINITY);
    job->stream_s = fmin(info->duration_s, isfinite(end_s) ? end_s : NAN);
    job->survey_s = fmin(info->duration_s, options->settings.survey.window_s);
    return report_footage(job, "Surveying", surveyed_s, 0);
}

static ThrongRun *stream_video(Job *job, const ThrongModel *model) {
    g_autoptr(ThrongStream) stream = throng_stream_open_into(model, job->options, job->output, job->error);
    g_autoptr(ThrongReader) reader =
        stream ? throng_reader_open(job->input, (ThrongReaderSettings){.fps = job->options->fps}, job->error) : NULL;
    if (!reader)
        return NULL;
    throng_reader_thin(reader, throng_stream_stride(stream));
    double decoding_s = 0;
    int analysed = 0;
    for (ThrongDecoded decoded; !job->is_stopped;) {
        double started_s = throng_thread_cpu_s();
        if (!throng_reader_next(reader, &decoded) || !throng_stream_wants(stream, decoded.time_s))
            break;
        decoding_s += throng_thread_cpu_s() - started_s;
        ThrongFrame frame = throng_frame_of(&decoded);
        analysed += frame.time_s >= job->options->start_s;
        if (!throng_stream_push(stream, &frame, job->error) ||
            !(report_footage(job, "Analysing", INFINITY, frame.time_s) || (salvages(job) && analysed > 1)))
            return NULL;
    }
    ThrongRun *run = throng_reader_check(reader, job->error) ? throng_stream_finish(stream, job->error) : NULL;
    if (!run)
        return NULL;
    run->stages[THRONG_STAGE_DECODE].cpu_s += decoding_s;
    if (job->is_stopped)
        throng_run_stopped(
            run, "The analysis was stopped at %s%s, and nothing after that is in it.",
            throng_words_duration(run->input.end_s).text,
            isfinite(job->stream_s) ? throng_words(" of %s", throng_words_duration(job->stream_s).text).text : "");
    g_free(run->input.format);
    run->input.format = g_strdup(throng_reader_info(reader).codec);
    char *trouble = throng_reader_trouble(reader);
    if (trouble)
        g_ptr_array_add(run->warnings, trouble);
    return run;
}

/* The stream has the job's options, and the survey may have others. */
static ThrongRun *survey_and_stream(Job *job, const ThrongOptions *surveyed) {
    g_autoptr(ThrongModel) model = throng_survey_file(job->input, surveyed, report_survey, job, job->error);
    g_autoptr(ThrongRun) run = model ? stream_video(job, model) : NULL;
    /* The background may show people who stood in it, which blurring is meant to prevent. */
    bool keeps = run && job->output && !run->blur_people;
    return !keeps || throng_stored_survey_write(model, job->output, job->error) ? g_steal_pointer(&run) : NULL;
}

static bool report_overlay(void *job, double share) {
    return report(job, "Drawing the overlay", share);
}

/* Tracks and groups are known only at the end, so the overlay reads the footage again. */
static bool write_overlay(Job *job, ThrongRun *run) {
    double started_s = throng_process_cpu_s();
    g_autoptr(ThrongReader) reader =
        throng_reader_open(job->input, (ThrongReaderSettings){.fps = job->options->fps}, job->error);
    bool written = reader && throng_overlay_write(run, reader, job->output, report_overlay, job, job->error);
    run->stages[THRONG_STAGE_REPORT].cpu_s += throng_process_cpu_s() - started_s;
    if (written || !salvages(job))
        return written;
    g_autofree char *unfinished = throng_output_path(job->output, THRONG_OVERLAY_FILE);
    remove(unfinished);
    throng_run_stopped(run, "The analysis is whole, but was stopped before the overlay was drawn.");
    return true;
}

static const char *option_for_trajectories(const ThrongOptions *options) {
    return options->unit                    ? "--unit"
           : options->align                 ? "--align"
           : !isnan(options->time_offset_s) ? "--time-offset"
                                            : NULL;
}

static ThrongRun *analyze_video(Job *job) {
    if (option_for_trajectories(job->options)) {
        throng_misuse(job->error, "%s is for trajectory files, and %s is none; leave it out",
                      option_for_trajectories(job->options), job->input);
        return NULL;
    }
    /* Only so that a download shows its progress and can be stopped: the survey finds out by itself whether there are
     * weights. */
    bool unavailable = false;
    ThrongError failure;
    if (!throng_reference_open(&(ThrongReference){0}, job->progress, &unavailable, &failure) && !unavailable) {
        *job->error = failure;
        return NULL;
    }
    g_autoptr(ThrongRun) run = survey_and_stream(job, job->options);
    /* People who came only between the survey's windows are surveyed where the stream found them. */
    if (run && !run->partial && run->unsized_s > job->options->start_s + SURVEY_LEAD_S) {
        ThrongOptions later = *job->options;
        later.start_s = run->unsized_s - SURVEY_LEAD_S;
        throng_run_free(run);
        run = survey_and_stream(job, &later);
    }
    if (run && !run->partial && job->options->overlay && job->output && !write_overlay(job, run))
        return NULL;
    return g_steal_pointer(&run);
}

static const char *option_for_video(const ThrongOptions *options) {
    return options->counts       ? "--counts"
           : options->roi        ? "--roi"
           : options->detections ? "--detections"
           : options->model      ? "--model"
           : options->survey     ? "--survey"
           : options->save_flow  ? "--save-flow"
           : options->save_masks ? "--save-masks"
           : options->overlay    ? "--overlay"
                                 : NULL;
}

/* The scene's walls come before those that the trajectory file brought. */
static bool set_site(const ThrongScene *scene, ThrongRun *run, ThrongError *error) {
    g_autofree char *brought = g_steal_pointer(&run->site.walkable_wkt);
    if (!throng_scene_site(scene, &run->camera, &run->site, run->warnings, error))
        return false;
    if (!run->site.walkable_wkt)
        run->site.walkable_wkt = g_steal_pointer(&brought);
    return true;
}

static ThrongRun *analyze_trajectories(Job *job) {
    const ThrongOptions *options = job->options;
    ThrongError *error = job->error;
    if (option_for_video(options)) {
        throng_misuse(error, "%s needs a video, and %s is read as trajectories; leave it out",
                      option_for_video(options), job->input);
        return NULL;
    }
    g_autoptr(ThrongScene) scene = throng_scene_read(options->scene, options->camera, options->settings.camera, error);
    g_autoptr(ThrongRun) run = throng_run_new();
    ThrongImport import = {.format = options->format,
                           .unit = options->unit,
                           .fps = options->fps,
                           .start_s = options->start_s,
                           .end_s = options->end_s,
                           .frames = options->frames,
                           .columns = options->columns,
                           .align = options->align,
                           .offset_s = options->time_offset_s,
                           .is_offset = !isnan(options->time_offset_s),
                           .scene = scene,
                           .settings = options->settings.import};
    double started_s = throng_process_cpu_s();
    if (!scene || !report(job, "Reading", NAN) || !throng_trajectories_read(job->input, &import, run, error) ||
        !set_site(scene, run, error) || !report(job, "Analysing", NAN))
        return NULL;
    run->stages[THRONG_STAGE_DECODE].cpu_s = throng_process_cpu_s() - started_s;
    static const ThrongStage of_video[] = {THRONG_STAGE_SURVEY, THRONG_STAGE_FOREGROUND, THRONG_STAGE_FLOW,
                                           THRONG_STAGE_SEGMENTS};
    for (size_t i = 0; i < G_N_ELEMENTS(of_video); i++)
        throng_run_skip(run, of_video[i], "The input is trajectories, not video.");
    throng_options_record(options, run);
    return throng_conclude(run, options, error) ? g_steal_pointer(&run) : NULL;
}

static bool spare_inputs(const ThrongOutput *output, const char *input, const ThrongOptions *options,
                         ThrongError *error) {
    const char *inputs[] = {input,           options->scene,      options->camera, options->roi,
                            options->counts, options->detections, options->model};
    for (size_t i = 0; i < G_N_ELEMENTS(inputs); i++)
        if (!throng_output_spare(output, inputs[i], error))
            return false;
    return true;
}

/* A run folder would pass for frames, since it holds pictures. */
static bool check_input(const char *input, const ThrongOptions *options, ThrongError *error) {
    g_autofree char *marker = g_build_filename(input, THRONG_RUN_FILE, NULL);
    if (g_file_test(marker, G_FILE_TEST_IS_REGULAR))
        return throng_fail(error, "%s: is a run folder; to measure it again, give its " THRONG_TRAJECTORIES_FILE,
                           input);
    if (g_regex_match_simple("\\.(xlsx?|ods|numbers)$", input, G_REGEX_CASELESS | G_REGEX_RAW, 0))
        return throng_fail(error, "%s: is a workbook; save its sheet as CSV", input);
    if (options->classes && !options->detections)
        return throng_misuse(error, "--classes is for --detections; a network's is --set model.person_class");
    return options->end_s > options->start_s ||
           throng_misuse(error, "--end %g is not after --start %g", options->end_s, options->start_s);
}

ThrongRun *throng_analyze(const char *input, const char *folder, const ThrongOptions *options, ThrongProgress progress,
                          ThrongError *error) {
    if (!check_input(input, options, error))
        return NULL;
    g_autoptr(ThrongOutput) output =
        folder ? throng_output_folder(folder, THRONG_RUN_FILE, options->force, error) : NULL;
    if ((folder && !output) || !spare_inputs(output, input, options, error))
        return NULL;
    Job job = {input, options, output, progress, NAN, NAN, error, false};
    g_autoptr(ThrongRun) run = options->format || options->columns || throng_is_trajectory_file(input)
                                   ? analyze_trajectories(&job)
                                   : analyze_video(&job);
    if (!run ||
        (output && !((report(&job, "Writing", STREAM_SHARE) || salvages(&job)) && throng_save(run, output, error))))
        return NULL;
    return g_steal_pointer(&run);
}
