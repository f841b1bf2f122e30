#include "pipeline/views.h"

#include "foreground/light.h"
#include "pipeline/save.h"
#include "run/summary.h"
#include "run/wording.h"

enum {
    MOST_TRIES = 12 /* each reads the footage again */
};

/* A camera comes to rest, and finds its exposure, within this time. */
static const double SETTLING_S = 0.5;
/* In levels. A pane with less contrast has no camera. */
static const double BLANK_CONTRAST = 2;

typedef struct {
    ThrongAnalysisJob *job;
    ThrongRun *run;
    ThrongOptions options;
} Views;

static double observed_s(const ThrongRun *run) {
    ThrongSummary summary = throng_summarize(run);
    return summary.observed_share * summary.duration_s;
}

/* It is saved, and so has its `folder`, unless it observed less than `least_s`. */
static ThrongRun *analyze_view(Views *views, int number, double least_s, ThrongError *error) {
    ThrongAnalysisJob job = *views->job;
    job.error = error;
    g_autofree char *folder = throng_output_path(job.output, throng_words("views/%d", number).text);
    g_autoptr(ThrongOutput) output = throng_output_folder(folder, THRONG_RUN_FILE, false, job.error);
    job.options = &views->options;
    job.output = output;
    job.progress.keeps_partial = false;
    g_autoptr(ThrongRun) view = output ? throng_analyze_video(&job) : NULL;
    views->job->is_stopped = job.is_stopped;
    return view && (observed_s(view) < least_s || throng_save(view, output, job.error)) ? g_steal_pointer(&view) : NULL;
}

static ThrongCrop pane_of(ThrongPanes panes, int index, int width, int height) {
    int column = index % panes.columns, row = index / panes.columns;
    return (ThrongCrop){column * width / panes.columns / 2 * 2, row * height / panes.rows / 2 * 2,
                        width / panes.columns, height / panes.rows};
}

static bool is_blank(const ThrongRun *run, int index) {
    const ThrongImagePlane *luma = &run->empty.y;
    ThrongCrop pane = pane_of(run->panes, index, luma->width, luma->height);
    ThrongImagePlane inner = {throng_row(luma, pane.top + pane.height / 4) + pane.left + pane.width / 4, pane.width / 2,
                              pane.height / 2, luma->stride};
    return throng_contrast(&inner) < BLANK_CONTRAST;
}

/* The views share one reference, whose errors may all lie to one side, so the intervals' ends are added too. */
static ThrongSpill *sum_of(ThrongSpill *some, ThrongSpill *others) {
    ThrongSpill *sum = throng_spill_new();
    for (int i = 0; i < throng_spill_count(others, ThrongCountRow); i++) {
        ThrongCountRow one = {0}, other;
        if (some)
            throng_spill_get(some, i, &one);
        throng_spill_get(others, i, &other);
        ThrongCountRow row = {other.frame, one.count + other.count, one.low + other.low, one.high + other.high,
                              other.time_s};
        throng_spill_append(sum, &row, sizeof row);
    }
    throng_spill_free(some);
    return sum;
}

static bool analyze_panes(Views *views) {
    ThrongRun *run = views->run;
    int count = run->panes.columns * run->panes.rows;
    ThrongSpill *counts = NULL;
    for (int index = 0; index < count; index++) {
        if (is_blank(run, index))
            continue;
        views->options.pane = pane_of(run->panes, index, run->input.width, run->input.height);
        g_autoptr(ThrongRun) view = analyze_view(views, index + 1, 0, views->job->error);
        if (!view) {
            throng_spill_free(counts);
            return false;
        }
        counts = sum_of(counts, view->counts);
    }
    if (!counts)
        return true;
    throng_spill_free(run->counts);
    run->counts = counts;
    run->count_method = "the sum of the views";
    throng_run_warn(run,
                    "The picture is split into %d views. Each is measured by itself, in views/1 to views/%d of this "
                    "folder, numbered row by row.",
                    count, count);
    return throng_spill_check(counts, views->job->error);
}

/* What two rising lists of ThrongAbsence have in common. It takes the first. */
static GArray *shared_absences(GArray *some, const GArray *others) {
    GArray *shared = g_array_new(FALSE, FALSE, sizeof(ThrongAbsence));
    for (guint i = 0, k = 0; i < some->len && k < others->len;) {
        ThrongAbsence one = g_array_index(some, ThrongAbsence, i), other = g_array_index(others, ThrongAbsence, k);
        ThrongAbsence both = {MAX(one.from_s, other.from_s), MIN(one.to_s, other.to_s)};
        if (both.to_s - both.from_s >= THRONG_LEAST_VIEW_S)
            g_array_append_val(shared, both);
        *(one.to_s < other.to_s ? &i : &k) += 1;
    }
    g_array_unref(some);
    return shared;
}

/* Each view is surveyed in the first period that none of the views so far has observed. */
static bool analyze_tour(Views *views) {
    ThrongRun *run = views->run;
    views->options.end_s = run->input.end_s;
    views->options.frames = 0;
    g_autoptr(GArray) unseen = g_array_copy(run->absences);
    for (int tries = 0, number = 2; unseen->len && tries < MOST_TRIES; tries++) {
        ThrongAbsence period = g_array_index(unseen, ThrongAbsence, 0);
        views->options.start_s = period.from_s + SETTLING_S;
        views->options.survey_end_s = period.to_s - SETTLING_S;
        /* A camera that never comes to rest, or is covered, has no view to measure. */
        ThrongError failure;
        g_autoptr(ThrongRun) view = analyze_view(views, number, THRONG_LEAST_VIEW_S / 2, &failure);
        if (!view && views->job->is_stopped)
            return throng_fail(views->job->error, "%s", failure.message);
        if (!view) {
            throng_run_warn(run, "What the camera shows after %s could not be measured: %s.",
                            throng_words_time(run, period.from_s).text, failure.message);
        } else if (view->folder) {
            throng_run_warn(run,
                            "After %s the camera shows another view, for %s in all. It is measured by itself, in "
                            "views/%d of this folder.",
                            throng_words_time(run, period.from_s).text, throng_words_duration(observed_s(view)).text,
                            number++);
            unseen = shared_absences(unseen, view->absences);
        }
        const ThrongAbsence *left = (const ThrongAbsence *)unseen->data;
        if (unseen->len && left->from_s - period.from_s + fabs(period.to_s - left->to_s) < THRONG_LEAST_VIEW_S / 2)
            g_array_remove_index(unseen, 0);
    }
    return true;
}

bool throng_analyze_views(ThrongAnalysisJob *job, ThrongRun *run) {
    if (!job->output || run->partial)
        return true;
    Views views = {job, run, *job->options};
    /* These files were made for the first view. */
    views.options.scene = views.options.camera = views.options.roi = views.options.counts = views.options.survey = NULL;
    if (throng_is_split(run->panes) ? analyze_panes(&views) : analyze_tour(&views))
        return true;
    if (throng_analysis_salvages(job))
        throng_run_stopped(run, "The analysis was stopped before each view of the footage was measured by itself.");
    return throng_analysis_salvages(job);
}
