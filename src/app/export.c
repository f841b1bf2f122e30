/* An export: reads a run or a scenario, makes of it what the writer needs, and writes the result whole or not at all.
 */
#include "throng/export.h"

#include "fit/scenario/replan.h"
#include "fit/scenario/roster.h"
#include "formats/run/run_read.h"
#include "formats/scenario/scenario_file.h"
#include "pipeline/options.h"
#include "report/floor_picture.h"
#include "run/wording.h"

/* Round the tracks of a run that has no walls. */
static const double FRAME_M = 1;

typedef struct {
    const char *source;
    const ThrongExportKind *kind;
    const ThrongOptions *options;
    ThrongRun *run;
    ThrongScenario *scenario;
    ThrongTracks *simulated;
    ThrongRoster roster;
    ThrongExport export;
    GString *summary;
} Job;

static void clear_job(Job *job) {
    throng_run_free(job->run);
    throng_scenario_free(job->scenario);
    throng_tracks_free(job->simulated);
    throng_roster_clear(&job->roster);
    g_ptr_array_unref(job->export.notes);
    g_string_free(job->summary, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Job, clear_job)

static void describe_scenario(Job *job) {
    const ThrongScenario *scenario = job->scenario;
    const ThrongOrigin *origin = &scenario->origin;
    g_string_append_printf(job->summary, "%s over %s, from the %s; %s and %s.\n",
                           throng_words_counted(throng_scenario_people(scenario), "person", "people").text,
                           throng_words_duration(origin->end_s - origin->start_s).text, origin->demand,
                           throng_words_counted((int)scenario->sources->len, "source", "sources").text,
                           throng_words_counted((int)scenario->exits->len, "exit", "exits").text);
    throng_export_note(&job->export, "Their desired speed is %s ± %s m/s.",
                       throng_words_number(scenario->speeds.mean, 2).text,
                       throng_words_number(scenario->speeds.sd, 2).text);
    for (guint i = 0; i < origin->notes->len; i++)
        throng_export_note(&job->export, "%s", (const char *)origin->notes->pdata[i]);
}

static bool read_source(Job *job, ThrongError *error) {
    const ThrongOptions *options = job->options;
    if (!g_file_test(job->source, G_FILE_TEST_IS_REGULAR)) {
        job->run = throng_run_read(job->source, error);
        if (job->run && job->run->partial)
            g_string_append_printf(job->summary, "%s is a partial run. %s\n", job->source, job->run->partial);
        return job->run != NULL;
    }
    if (options->start_s > 0 || isfinite(options->end_s))
        return throng_misuse(error, "--start and --end choose a period of a run, and %s is a scenario; leave them out",
                             job->source);
    job->scenario = (options->plan ? throng_scenario_read_for_plan : throng_scenario_read)(job->source, error);
    if (job->scenario)
        g_string_append_printf(job->summary, "%s and %s.\n",
                               throng_words_counted(throng_scenario_people(job->scenario), "person", "people").text,
                               throng_words_counted((int)job->scenario->exits->len, "exit", "exits").text);
    return job->scenario != NULL;
}

static void set_shift(Job *job) {
    const char *wkt = job->scenario ? job->scenario->site.walkable_wkt : job->run->site.walkable_wkt;
    ThrongPoint low = {0, 0}, high = {0, 0};
    if (job->roster.floor) {
        throng_shape_extent(job->roster.floor, &low, &high);
    } else if (wkt) {
        g_autoptr(ThrongShape) floor = throng_shape_read(wkt);
        throng_shape_extent(floor, &low, &high);
    } else if (job->run && throng_tracks_count(job->run->trajectories)) {
        throng_tracks_extent(job->run->trajectories, &low, &high);
        low = throng_subtract(low, (ThrongPoint){FRAME_M, FRAME_M});
        high = throng_add(high, (ThrongPoint){FRAME_M, FRAME_M});
    }
    job->export.shift = throng_export_shift(job->kind, low, high);
    job->export.shift.has_walls = wkt != NULL;
    job->export.shift.start_s = job->scenario ? job->scenario->origin.start_s : 0;
}

static bool set_up(const Job *job, ThrongSimSetup *setup, ThrongError *error) {
    *setup = (ThrongSimSetup){.scenario = job->scenario,
                              .trial = job->export.trial,
                              .settings = throng_sim_defaults(),
                              .threads = job->options->threads};
    const GPtrArray *trials = job->scenario->trials;
    if (setup->trial >= MAX((int)trials->len, 1))
        return throng_fail(error, "has %s, and export.trial is %d; lower it",
                           throng_words_counted((int)trials->len, "trial", "trials").text, setup->trial + 1);
    if (trials->len > 1)
        throng_export_note(&job->export, "The trial is \"%s\"; --set export.trial=N takes another, from 1 to %u.",
                           (const char *)trials->pdata[setup->trial], trials->len);
    return throng_sim_apply(&setup->settings, job->scenario->settings, error) &&
           throng_sim_apply(&setup->settings, job->options->simulation, error);
}

static bool draw_roster(Job *job, ThrongError *error) {
    ThrongSimSetup setup;
    if (!set_up(job, &setup, error) ||
        !throng_roster_draw(&setup, job->options->settings.export, &job->roster, job->export.notes, error))
        return false;
    set_shift(job);
    throng_roster_move(&job->roster, throng_scale(job->export.shift.origin, -1));
    job->export.roster = &job->roster;
    job->export.shift.people = (int)job->roster.entrants->len;
    return true;
}

static bool simulate(Job *job, ThrongError *error) {
    ThrongSimSetup setup;
    ThrongOutcome outcome = {0};
    bool done = set_up(job, &setup, error) && throng_sim_run(&setup, &outcome, &job->simulated, error);
    if (done)
        throng_export_note(&job->export, "A scenario has no tracks, so these were simulated, with %s and seed %d%s.",
                           outcome.model, outcome.seed, outcome.end == THRONG_END_STALLED ? "; that run stalled" : "");
    throng_outcome_clear(&outcome);
    return done;
}

static bool choose_tracks(Job *job, ThrongError *error) {
    ThrongExport *export = &job->export;
    const ThrongTracks *tracks = export->tracks = job->run ? job->run->trajectories : job->simulated;
    bool needed = job->kind->needs == THRONG_NEEDS_TRACKS;
    if (!throng_tracks_count(tracks))
        return !needed ||
               throng_fail(error, "has no tracks; export it --to scenario, and export that to have them simulated");
    ThrongClock clock = throng_tracks_clock(tracks);
    double first = ceil(job->options->start_s * clock.fps - 1e-6), last = floor(job->options->end_s * clock.fps + 1e-6);
    first = job->options->start_s > 0 ? first : throng_tracks_first_frame(tracks) - clock.frame_at_zero;
    export->first_frame = (int)CLAMP(first + clock.frame_at_zero, throng_tracks_first_frame(tracks), INT_MAX);
    export->last_frame = (int)MIN(last + clock.frame_at_zero, throng_tracks_last_frame(tracks));
    export->shift.start_s += throng_clock_time(clock, export->first_frame);
    for (int i = 0; i < throng_tracks_count(tracks); i++) {
        ThrongTrack track = throng_tracks_peek(tracks, i);
        export->shift.people +=
            MAX(track.first_frame, export->first_frame) <= MIN(throng_track_last_frame(&track), export->last_frame);
    }
    if (job->run)
        g_string_append_printf(job->summary, "The tracks of %s.\n",
                               throng_words_counted(export->shift.people, "person", "people").text);
    if (job->run && throng_camera_is_estimated(&job->run->camera))
        throng_export_note(export, "The metres come from an %s.", throng_words_estimate(job->run).text);
    return export->shift.people || !needed ||
           throng_fail(error, "has no one in the period asked for; check --start and --end");
}

static bool check_people(const Job *job, int people, const char *remedy, ThrongError *error) {
    int most = job->kind->most_people;
    return !most || people <= most ||
           throng_fail(error, "has %d people, and %s takes at most %d; %s", people, job->kind->name, most, remedy);
}

/* An error's message is to follow the source's name. */
static bool prepare(Job *job, ThrongError *error) {
    const ThrongOptions *options = job->options;
    ThrongExportNeed needs = job->kind->needs;
    if (job->run && (needs == THRONG_NEEDS_SCENARIO || needs == THRONG_NEEDS_ROSTER)) {
        job->scenario =
            throng_scenario_derive(job->run, options->start_s, options->end_s, options->settings.scenario, error);
        if (!job->scenario)
            return false;
        throng_floor_picture_stage(job->run, job->source, &job->scenario->staging);
        describe_scenario(job);
    }
    ThrongPlanChoices choices = {options->layers, options->unit, options->align};
    if (!job->scenario && options->plan)
        return throng_misuse(error,
                             "is a run, whose tracks keep their own floor; export it --to scenario with --plan first");
    if (!throng_scenario_take_plan(job->scenario, options->plan, choices, job->export.notes, error))
        return false;
    job->export.run = job->run;
    job->export.scenario = job->scenario;
    set_shift(job);
    if (needs == THRONG_NEEDS_SCENARIO)
        return true;
    if (throng_export_site(&job->export)->levels && job->kind->write != throng_export_gltf)
        throng_export_note(&job->export, "This format is flat, so the levels and stairs lie side by side, and a track "
                                         "is cut where it changes from one to another.");
    if (needs == THRONG_NEEDS_ROSTER)
        return draw_roster(job, error);
    if (!job->run && needs != THRONG_NEEDS_NOTHING &&
        !(check_people(job, throng_scenario_people(job->scenario), "simulate it, and export a period of the run",
                       error) &&
          simulate(job, error)))
        return false;
    return choose_tracks(job, error) &&
           check_people(job, job->export.shift.people, "choose a shorter period with --start and --end", error);
}

static bool write_export(Job *job, const char *path, ThrongError *error) {
    const ThrongExportKind *kind = job->kind;
    bool force = job->options->force;
    g_autoptr(ThrongOutput) output = kind->is_folder ? throng_output_folder(path, THRONG_SHIFT_FILE, force, error)
                                                     : throng_output_file(path, force, error);
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    g_autofree char *name = g_path_get_basename(whole);
    g_autofree char *record =
        throng_shift_record(&job->export.shift, kind->write == throng_export_sqlite ? "jupedsim" : kind->name);
    ThrongExport export = job->export;
    export.name = name;
    export.record = record;
    export.output = output;
    return output && throng_output_spare(output, job->source, error) && kind->write(&export, error) &&
           (!kind->is_folder || throng_output_bytes(output, THRONG_SHIFT_FILE, record, strlen(record), error)) &&
           throng_output_commit(output, error);
}

static char *summarize(const Job *job) {
    ThrongPoint origin = job->export.shift.origin;
    GPtrArray *notes = job->export.notes;
    if (throng_length(origin) > 0)
        throng_export_note(&job->export, "Its (0, 0) is our (%s, %s), as %s records.",
                           throng_words_number(origin.x, 2).text, throng_words_number(origin.y, 2).text,
                           job->kind->is_folder ? THRONG_SHIFT_FILE : "the file");
    if (job->kind->next)
        throng_export_note(&job->export, "%s", job->kind->next);
    for (guint i = 0; i < notes->len; i++)
        g_string_append_printf(job->summary, "%s\n", (const char *)notes->pdata[i]);
    return g_strchomp(g_strdup(job->summary->str));
}

char *throng_export(const char *source, const char *kind, const char *path, const ThrongOptions *options,
                    ThrongError *error) {
    g_auto(Job) job = {.source = source,
                       .kind = throng_export_kind(kind, error),
                       .options = options,
                       .export.trial = options->settings.export.trial - 1,
                       .export.notes = g_ptr_array_new_with_free_func(g_free),
                       .summary = g_string_new(NULL)};
    ThrongError cause;
    if (!job.kind || !read_source(&job, error))
        return NULL;
    if (!prepare(&job, &cause)) {
        throng_fail(error, "%s: %s", source, cause.message);
        return NULL;
    }
    return write_export(&job, path, error) ? summarize(&job) : NULL;
}
