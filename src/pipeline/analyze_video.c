#include "pipeline/analyze_video.h"

#include "core/threads.h"
#include "counting/audit_schedule.h"
#include "pipeline/model.h"
#include "pipeline/stream.h"
#include "pipeline/survey/file.h"
#include "pipeline/survey/stored.h"
#include "run/wording.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongReader, throng_reader_close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongStream, throng_stream_close)

/* For the estimate of time left: what a second of the survey's window costs beside a second of the stream. */
static const double SURVEY_EFFORT = 0.6;
static const double SURVEY_LEAD_S = 2;
/* Above this, decoding sets the pace. Below it, the decoder's threads would only cost CPU. */
static const int LARGE_PIXELS = 600000;

bool throng_analysis_report(ThrongAnalysisJob *job, const char *activity, double done) {
    job->is_stopped |= job->progress.report && !job->progress.report(activity, done, job->progress.user);
    return !job->is_stopped ||
           throng_fail(job->error, "%s: the analysis was stopped, and nothing was written", job->input);
}

bool throng_analysis_salvages(const ThrongAnalysisJob *job) {
    return job->is_stopped && job->progress.keeps_partial;
}

static bool report_footage(ThrongAnalysisJob *job, const char *activity, double surveyed_s, double streamed_s) {
    double effort = SURVEY_EFFORT * fmin(surveyed_s, job->survey_s) + fmin(streamed_s, job->stream_s);
    return throng_analysis_report(job, activity,
                                  THRONG_STREAM_SHARE * effort / (SURVEY_EFFORT * job->survey_s + job->stream_s));
}

static bool report_survey(void *user, const ThrongVideoInfo *info, double surveyed_s) {
    ThrongAnalysisJob *job = user;
    const ThrongOptions *options = job->options;
    double end_s = MIN(options->end_s, options->frames ? options->start_s + options->frames / info->fps : INFINITY);
    job->stream_s = fmin(info->duration_s, isfinite(end_s) ? end_s : NAN);
    job->survey_s = fmin(info->duration_s, options->settings.survey.window_s);
    return report_footage(job, "Surveying", surveyed_s, 0);
}

static ThrongReader *open_reader(const ThrongAnalysisJob *job, int threads) {
    ThrongReaderSettings settings = {.fps = job->options->fps, .threads = threads, .pane = job->options->pane};
    return throng_reader_open(job->input, settings, job->error);
}

static int decoding_threads(const ThrongFootage *footage, int threads) {
    return footage->width * footage->height > LARGE_PIXELS ? threads : 1;
}

/* The decoder's own threads are seen only in the CPU time of the process. */
static void account_for_decoding(ThrongRun *run, double started_s) {
    double unaccounted_s = throng_process_cpu_s() - started_s;
    for (int stage = 0; stage < THRONG_STAGE_COUNT; stage++)
        unaccounted_s -= stage == THRONG_STAGE_SURVEY ? 0 : run->stages[stage].cpu_s;
    run->stages[THRONG_STAGE_DECODE].cpu_s += MAX(unaccounted_s, 0);
}

static ThrongRun *stream_video(ThrongAnalysisJob *job, const ThrongModel *model) {
    double started_s = throng_process_cpu_s();
    ThrongOptions options = *job->options;
    /* The counts of a split screen will come from its views. */
    options.effort = job->output && throng_is_split(model->panes) ? THRONG_EFFORT_QUICK : options.effort;
    g_autoptr(ThrongStream) stream = throng_stream_open_into(model, &options, job->output, job->error);
    g_autoptr(ThrongReader) reader =
        stream ? open_reader(job, decoding_threads(&model->footage, options.threads)) : NULL;
    if (!reader)
        return NULL;
    throng_reader_thin(reader, throng_stream_stride(stream));
    int analysed = 0;
    for (ThrongDecoded decoded; !job->is_stopped;) {
        if (!throng_reader_next(reader, &decoded) || !throng_stream_wants(stream, decoded.time_s))
            break;
        ThrongFrame frame = throng_frame_of(&decoded);
        analysed += frame.time_s >= job->options->start_s;
        if (!throng_stream_push(stream, &frame, job->error) ||
            !(report_footage(job, "Analysing", INFINITY, frame.time_s) ||
              (throng_analysis_salvages(job) && analysed > 1)))
            return NULL;
    }
    ThrongRun *run = throng_reader_check(reader, job->error) ? throng_stream_finish(stream, job->error) : NULL;
    if (!run)
        return NULL;
    account_for_decoding(run, started_s);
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
static ThrongRun *survey_and_stream(ThrongAnalysisJob *job, const ThrongOptions *surveyed) {
    g_autoptr(ThrongModel) model = throng_survey_file(job->input, surveyed, report_survey, job, job->error);
    g_autoptr(ThrongRun) run = model ? stream_video(job, model) : NULL;
    /* The background may show people who stood in it, which blurring is meant to prevent. */
    bool keeps = run && job->output && !run->blur_people;
    return !keeps || throng_stored_survey_write(model, job->output, job->error) ? g_steal_pointer(&run) : NULL;
}

static bool report_overlay(void *job, double share) {
    return throng_analysis_report(job, "Drawing the overlay", share);
}

/* Tracks and groups are known only at the end, so the overlay reads the footage again. */
static bool write_overlay(ThrongAnalysisJob *job, ThrongRun *run) {
    double started_s = throng_process_cpu_s();
    g_autoptr(ThrongReader) reader = open_reader(job, 1);
    bool written = reader && throng_overlay_write(run, reader, job->output, report_overlay, job, job->error);
    run->stages[THRONG_STAGE_REPORT].cpu_s += throng_process_cpu_s() - started_s;
    if (written || !throng_analysis_salvages(job))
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

/* While the survey decodes. It is told of any failure when it asks for them itself. */
static void *load_networks(void *unused) {
    throng_reference_open(&(ThrongReference){0}, (ThrongProgress){0}, &(bool){false}, &(ThrongError){0});
    return unused;
}

ThrongRun *throng_analyze_video(ThrongAnalysisJob *job) {
    if (option_for_trajectories(job->options)) {
        throng_misuse(job->error, "%s is for trajectory files, and %s is none; leave it out",
                      option_for_trajectories(job->options), job->input);
        return NULL;
    }
    /* Only so that a download shows its progress and can be stopped: the survey finds out by itself whether there are
     * weights. */
    bool unavailable = false;
    ThrongError failure;
    if (!throng_net_fetch(job->progress, &unavailable, &failure) && !unavailable) {
        *job->error = failure;
        return NULL;
    }
    GThread *loader = job->options->threads > 1 && !unavailable ? g_thread_new("networks", load_networks, NULL) : NULL;
    g_autoptr(ThrongRun) run = survey_and_stream(job, job->options);
    if (loader)
        g_thread_join(loader);
    /* People who came only between the survey's windows are surveyed where the stream found them. */
    if (run && !run->partial && run->unsized_s > job->options->start_s + SURVEY_LEAD_S) {
        ThrongOptions later = *job->options;
        later.start_s = run->unsized_s - SURVEY_LEAD_S;
        later.survey_end_s = later.survey_end_s > 0 ? later.start_s + THRONG_LEAST_VIEW_S : 0;
        throng_run_free(run);
        run = survey_and_stream(job, &later);
    }
    if (run && !run->partial && job->options->overlay && job->output && !write_overlay(job, run))
        return NULL;
    return g_steal_pointer(&run);
}
