/* A whole simulation: from the scenario's file, through its seeds, to the run folder. */
#include "throng/simulate.h"

#include <glib/gstdio.h>
#include <stdatomic.h>

#include "app/seed_cache.h"
#include "core/limits.h"
#include "core/threads.h"
#include "fit/scenario/replan.h"
#include "formats/run/run_write.h"
#include "formats/scenario/scenario_file.h"
#include "pipeline/conclude.h"
#include "pipeline/save.h"
#include "report/simulation_video.h"
#include "run/wording.h"
#include "server/slurm.h"
#include "sim/doubts.h"
#include "sim/simulation.h"

/* Of a seed's work, for the estimate of time left. */
static const double SIMULATING_SHARE = 0.7;

typedef struct {
    const char *path;
    const ThrongOptions *options;
    ThrongScenario *scenario;
    GPtrArray *plan_notes; /* on what another plan changed, and what looks like a slip */
    ThrongSimSetup setup;
    const ThrongOutput *output;
    char *cache;     /* where Slurm's tasks leave their seeds; NULL if the sweep is done here */
    ThrongTask task; /* if this is one of those */
    ThrongProgress progress;
    GThread *caller;
    int runs;
    ThrongRun *first;
    ThrongOutcome *outcomes; /* of the other seeds; without exits if that one did not finish */
    atomic_int finished;
    atomic_bool failed, stopped;
    ThrongError *error; /* written by whoever fails first */
} Job;

static void clear_job(Job *job) {
    for (int i = 0; job->outcomes && i < job->runs; i++)
        throng_outcome_clear(&job->outcomes[i]);
    g_free(job->outcomes);
    g_free(job->cache);
    throng_run_free(job->first);
    throng_scenario_free(job->scenario);
    g_clear_pointer(&job->plan_notes, g_ptr_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Job, clear_job)

static bool choose_trial(Job *job, const char *name) {
    const GPtrArray *trials = job->scenario->trials;
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; name && i < trials->len; i++) {
        job->setup.trial = (int)i;
        if (!g_ascii_strcasecmp(name, trials->pdata[i]))
            return true;
        g_string_append_printf(names, "%s%s", i ? ", " : "; give one of ", (const char *)trials->pdata[i]);
    }
    return !name || throng_misuse(job->error, "%s has no trial \"%.40s\"%s", job->path, name,
                                  trials->len ? names->str : ", nor any other; leave out --trial");
}

static bool swap_plan(Job *job, ThrongSimulateRequest request) {
    ThrongPlanChoices choices = {request.layers, job->options->unit, job->options->align};
    job->plan_notes = g_ptr_array_new_with_free_func(g_free);
    return throng_scenario_take_plan(job->scenario, request.plan, choices, job->plan_notes, job->error);
}

static bool prepare(Job *job, ThrongSimulateRequest request) {
    job->runs = MAX(request.runs, 1);
    if (job->runs > THRONG_MOST_SEEDS)
        return throng_misuse(job->error, "--runs cannot be %d; give at most %d", job->runs, THRONG_MOST_SEEDS);
    job->scenario = (request.plan ? throng_scenario_read_for_plan : throng_scenario_read)(job->path, job->error);
    job->setup = (ThrongSimSetup){.scenario = job->scenario,
                                  .settings = throng_sim_defaults(),
                                  .threads = job->runs > 1 ? 1 : job->options->threads};
    if (!job->scenario || !choose_trial(job, request.trial) || !swap_plan(job, request) ||
        !throng_sim_apply(&job->setup.settings, job->scenario->settings, job->error) ||
        !throng_sim_apply(&job->setup.settings, job->options->simulation, job->error))
        return false;
    throng_scenario_doubts(job->scenario, job->plan_notes);
    throng_settings_doubts(&job->setup.settings, job->options->simulation, job->plan_notes);
    return true;
}

static ThrongSimulation *open_simulation(const Job *job, const ThrongSimSetup *setup, ThrongError *error) {
    ThrongError cause;
    ThrongSimulation *simulation = throng_sim_open(setup, &cause);
    if (!simulation)
        throng_fail(error, "%s: %s", job->path, cause.message);
    return simulation;
}

/* `done` is the share of one seed. Only the caller's thread reports. */
static bool goes_on(Job *job, const char *activity, double done, ThrongError *error) {
    bool reports = job->progress.report && g_thread_self() == job->caller;
    if (reports && !job->progress.report(activity, (job->finished + done) / job->runs, job->progress.user))
        job->stopped = true;
    return (!job->failed && !job->stopped) ||
           throng_fail(error, "%s: the simulation was stopped, and nothing was written", job->path);
}

/* Whether what is done is kept, although the job does not go on. */
static bool salvages(const Job *job) {
    return job->stopped && !job->failed && job->progress.keeps_partial;
}

static void record_settings(const Job *job, const ThrongSimSettings *settings, ThrongRun *run) {
    ThrongSimSetting found;
    for (int i = 0; throng_sim_setting_at(i, &found); i++) {
        g_autofree char *value = throng_setting_format(found.setting, (const char *)settings + found.section);
        g_ptr_array_add(run->settings, g_strdup_printf("%s=%s", found.name, value));
    }
    throng_options_record(job->options, run);
    for (ThrongStage stage = THRONG_STAGE_SURVEY; stage <= THRONG_STAGE_SEGMENTS; stage++)
        throng_run_skip(run, stage, "The input is a scenario, not video.");
}

static void describe_input(const Job *job, ThrongRun *run) {
    ThrongClock clock = throng_tracks_clock(run->trajectories);
    int last_frame = MAX(throng_tracks_last_frame(run->trajectories), 0);
    run->input = (ThrongInput){.path = g_strdup(job->path),
                               .format = g_strdup("scenario"),
                               .fps = clock.fps,
                               .last_frame = last_frame,
                               .end_s = throng_clock_time(clock, last_frame)};
    run->camera = (ThrongCamera){.source = THRONG_SCALE_TRACKS, .uncertainty = NAN, .residual_m = NAN};
    run->site = throng_site_copy(&job->scenario->site);
    const ThrongOrigin *origin = &job->scenario->origin;
    for (guint i = 0; i < job->plan_notes->len; i++)
        throng_run_warn(run, "%s", (const char *)job->plan_notes->pdata[i]);
    if (origin->failed_fit)
        throng_run_warn(run,
                        "This scenario failed its calibration, so it does not behave as the observed crowd did. %s",
                        origin->failed_fit);
    if (origin->scale_estimated)
        throng_run_warn(run, "The scenario was made from footage with an estimated scale, and every length, speed and "
                             "density here is as uncertain as that.");
    if (!g_strcmp0(origin->walkable, "derived"))
        throng_run_warn(run, "The floor is where people were seen to walk, not the real walls. Draw no conclusions "
                             "about capacity from it.");
}

static bool simulate_seed(Job *job, int index, ThrongRun *run, ThrongError *error) {
    ThrongSimSetup setup = job->setup;
    setup.settings.simulation.seed += index;
    double (*cpu_s)(void) = setup.threads > 1 ? throng_process_cpu_s : throng_thread_cpu_s;
    double started_s = cpu_s();
    g_autoptr(ThrongSimulation) simulation = open_simulation(job, &setup, error);
    if (!simulation)
        return false;
    bool is_cut = false;
    while (!is_cut && throng_sim_step(simulation))
        is_cut = !goes_on(job, "Simulating", SIMULATING_SHARE * throng_sim_done(simulation), error);
    if (is_cut && !(salvages(job) && index == 0))
        return false;
    ThrongOutcome outcome;
    bool finished = throng_sim_finish(simulation, &outcome, &run->trajectories, error);
    run->simulated = throng_simulated_new(job->scenario, setup.trial, outcome);
    if (!finished || (is_cut && !throng_tracks_count(run->trajectories)))
        return false;
    if (!throng_tracks_count(run->trajectories))
        return throng_fail(
            error, "%s: no one came onto the floor; add crowds, sources or people, or a longer duration_s", job->path);
    run->stages[THRONG_STAGE_DECODE].cpu_s = cpu_s() - started_s;
    describe_input(job, run);
    record_settings(job, &setup.settings, run);
    return true;
}

static ThrongWords seed_name(const Job *job, int index) {
    return throng_words("seed-%d", job->setup.settings.simulation.seed + index);
}

/* Another seed's run has everything but the report. */
static bool save_seed(const Job *job, int index, ThrongRun *run, ThrongError *error) {
    ThrongWords name = seed_name(job, index);
    g_autofree char *path =
        job->output ? throng_output_path(job->output, name.text) : g_build_filename(job->cache, name.text, NULL);
    g_autoptr(ThrongOutput) output = throng_output_folder(path, THRONG_RUN_FILE, !job->output, error);
    throng_run_skip(run, THRONG_STAGE_REPORT, "Only the first seed gets a report.");
    throng_simulated_warn(run->simulated, run->warnings);
    return output && throng_conclude(run, job->options, error) && throng_save(run, output, error);
}

static bool take_from_cache(Job *job, int index) {
    g_autofree char *path = job->cache && index ? throng_output_path(job->output, seed_name(job, index).text) : NULL;
    bool is_taken = path && throng_seed_cache_take(job->cache, seed_name(job, index).text, path, &job->outcomes[index]);
    job->finished += is_taken;
    return is_taken;
}

static void run_seed(void *shared, int index) {
    Job *job = shared;
    ThrongError error;
    if (job->failed || (job->stopped && index > 0) || take_from_cache(job, index))
        return;
    ThrongRun *run = throng_run_new();
    bool simulated = simulate_seed(job, index, run, &error);
    bool done =
        simulated && (goes_on(job, "Measuring", SIMULATING_SHARE, &error) || salvages(job)) &&
        (index == 0 ? throng_conclude(run, job->options, &error) : !job->output || save_seed(job, index, run, &error));
    bool is_dropped = !simulated && index > 0 && salvages(job);
    if (!done && !is_dropped && !atomic_exchange(&job->failed, true))
        *job->error = error;
    job->finished++;
    if (index == 0) {
        job->first = run;
        return;
    }
    if (done) {
        ThrongOutcome *outcome = &g_array_index(run->simulated->outcomes, ThrongOutcome, 0);
        g_clear_pointer(&outcome->trips, g_array_unref);
        job->outcomes[index] = *outcome;
        *outcome = (ThrongOutcome){0};
    }
    throng_run_free(run);
}

/* Adds the other seeds that finished to the first one's run. */
static void gather_seeds(Job *job) {
    GArray *outcomes = job->first->simulated->outcomes;
    for (int i = 1; i < job->runs; i++)
        if (job->outcomes[i].exits)
            g_array_append_val(outcomes, job->outcomes[i]);
    g_clear_pointer(&job->outcomes, g_free);
    throng_simulated_warn(job->first->simulated, job->first->warnings);
    if (throng_simulated_outcome(job->first->simulated, 0)->end == THRONG_END_NOT_YET)
        throng_run_stopped(job->first, "The simulation was stopped at %s, and nothing after that is in it.",
                           throng_words_duration(job->first->input.end_s).text);
    else if ((int)outcomes->len < job->runs)
        throng_run_stopped(job->first, "The simulation was stopped after %u of %d seeds.", outcomes->len, job->runs);
}

static bool report_video(void *shared, double share) {
    Job *job = shared;
    job->finished = 0;
    return goes_on(job, "Drawing the video", share * job->runs, job->error);
}

/* A run that is stopped while its video is drawn is kept without one. */
static bool write_video(Job *job) {
    if (!job->options->overlay || !job->output || job->stopped ||
        throng_simulation_video_write(job->first, job->output, report_video, job, job->error))
        return true;
    g_autofree char *unfinished = throng_output_path(job->output, THRONG_OVERLAY_FILE);
    g_remove(unfinished);
    throng_run_stopped(job->first, "The simulation is whole, but was stopped before the video was drawn.");
    return salvages(job);
}

static ThrongRun *simulate_all(Job *job, const char *folder, ThrongSimulateRequest request) {
    const ThrongOptions *options = job->options;
    ThrongError *error = job->error;
    if (!prepare(job, request))
        return NULL;
    g_autoptr(ThrongOutput) output =
        folder ? throng_output_folder(folder, THRONG_RUN_FILE, options->force, error) : NULL;
    if ((folder && !output) || !throng_output_spare_all(output, (const char *[]){job->path, request.plan, NULL}, error))
        return NULL;
    job->output = output;
    job->outcomes = g_new0(ThrongOutcome, job->runs);
    throng_for_each(options->threads, job->runs, run_seed, job);
    if (job->failed || !(goes_on(job, "Writing", 0, error) || salvages(job)))
        return NULL;
    gather_seeds(job);
    return !output || (write_video(job) && throng_save(job->first, output, error)) ? g_steal_pointer(&job->first)
                                                                                   : NULL;
}

ThrongRun *throng_simulate(const char *scenario, const char *folder, ThrongSimulateRequest request,
                           const ThrongOptions *options, ThrongProgress progress, ThrongError *error) {
    g_auto(Job)
        job = {.path = scenario, .options = options, .progress = progress, .caller = g_thread_self(), .error = error};
    return simulate_all(&job, folder, request);
}

char *throng_check_scenario(const char *scenario, ThrongSimulateRequest request, const ThrongOptions *options,
                            ThrongError *error) {
    g_auto(Job) job = {.path = scenario, .options = options, .error = error};
    if (!prepare(&job, request))
        return NULL;
    job.setup.unrecorded = true;
    g_autoptr(ThrongSimulation) simulation = open_simulation(&job, &job.setup, error);
    g_ptr_array_add(job.plan_notes, NULL);
    return simulation ? g_strjoinv("\n", (char **)job.plan_notes->pdata) : NULL;
}

bool throng_sweep_submit(const char *scenario, const char *folder, ThrongSimulateRequest request,
                         const ThrongOptions *options, ThrongSlurm slurm, ThrongSlurmJobs *jobs, ThrongError *error) {
    g_autofree char *warnings = throng_check_scenario(scenario, request, options, error);
    if (!warnings)
        return false;
    g_autoptr(ThrongOutput) trial = throng_output_folder(folder, THRONG_RUN_FILE, options->force, error);
    g_autofree char *home = throng_seed_cache_home(folder);
    return trial && throng_slurm_check_idle(home, folder, error) &&
           throng_slurm_submit(slurm, "throng-simulate", home, MAX(request.runs, 1) - 1, jobs, error);
}

/* The first seed is the gathering job's, since the report is made from it. */
static void cache_seed(void *shared, int nth) {
    Job *job = shared;
    int index = 1 + job->task.index + nth * job->task.count;
    ThrongWords name = seed_name(job, index);
    if (job->failed || throng_seed_cache_has(job->cache, name.text))
        return;
    ThrongError error;
    ThrongRun *run = throng_run_new();
    bool done = simulate_seed(job, index, run, &error) && save_seed(job, index, run, &error) &&
                throng_seed_cache_put(job->cache, name.text, throng_simulated_outcome(run->simulated, 0), &error);
    if (!done && !atomic_exchange(&job->failed, true))
        *job->error = error;
    job->finished += job->task.count;
    throng_run_free(run);
}

bool throng_sweep_task(const char *scenario, const char *folder, ThrongSimulateRequest request,
                       const ThrongOptions *options, ThrongTask task, ThrongProgress progress, ThrongError *error) {
    progress.keeps_partial = false;
    g_auto(Job) job = {.path = scenario,
                       .options = options,
                       .task = task,
                       .progress = progress,
                       .caller = g_thread_self(),
                       .error = error};
    job.cache = throng_seed_cache_path(scenario, folder, request, options);
    if (!throng_task_check(task, error) || !prepare(&job, request))
        return false;
    int left = job.runs - 1 - task.index;
    if (left > 0)
        throng_for_each(options->threads, 1 + (left - 1) / task.count, cache_seed, &job);
    return !job.failed;
}

ThrongRun *throng_sweep_gather(const char *scenario, const char *folder, ThrongSimulateRequest request,
                               const ThrongOptions *options, ThrongProgress progress, ThrongError *error) {
    g_auto(Job)
        job = {.path = scenario, .options = options, .progress = progress, .caller = g_thread_self(), .error = error};
    job.cache = throng_seed_cache_path(scenario, folder, request, options);
    ThrongRun *run = simulate_all(&job, folder, request);
    g_rmdir(job.cache); /* if it is empty */
    return run;
}

bool throng_run_simulation(const ThrongRun *run, int index, ThrongSimulationResult *result) {
    if (!run->simulated || index < 0 || index >= (int)run->simulated->outcomes->len)
        return false;
    const ThrongOutcome *own = throng_simulated_outcome(run->simulated, index);
    *result = (ThrongSimulationResult){
        own->seed, own->end == THRONG_END_STALLED, own->evacuation_s, own->due, own->left, own->inside, own->waiting};
    return true;
}

bool throng_run_exit(const ThrongRun *run, int index, ThrongExitResult *exit) {
    const GArray *exits = run->simulated ? throng_simulated_outcome(run->simulated, 0)->exits : NULL;
    if (!exits || index < 0 || index >= (int)exits->len)
        return false;
    ThrongExitUse use = g_array_index(exits, ThrongExitUse, index);
    *exit = (ThrongExitResult){use.name, use.people, use.first_s, use.last_s};
    return true;
}
