/* A whole analysis of a file: of a video through the survey and the stream, of trajectories from their conclusion. */
#include "throng/analyze.h"

#include "core/threads.h"
#include "pipeline/conclude.h"
#include "pipeline/save.h"
#include "pipeline/views.h"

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

static ThrongRun *analyze_trajectories(ThrongAnalysisJob *job) {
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
    if (!scene || !throng_analysis_report(job, "Reading", NAN) ||
        !throng_trajectories_read(job->input, &import, run, error) || !set_site(scene, run, error) ||
        !throng_analysis_report(job, "Analysing", NAN))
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
    ThrongAnalysisJob job = {input, options, output, progress, NAN, NAN, error, false};
    g_autoptr(ThrongRun) run = options->format || options->columns || throng_is_trajectory_file(input)
                                   ? analyze_trajectories(&job)
                                   : throng_analyze_video(&job);
    if (!run || !throng_analyze_views(&job, run) ||
        (output && !((throng_analysis_report(&job, "Writing", THRONG_STREAM_SHARE) || throng_analysis_salvages(&job)) &&
                     throng_save(run, output, error))))
        return NULL;
    return g_steal_pointer(&run);
}
