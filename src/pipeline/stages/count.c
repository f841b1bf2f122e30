/* The run's counts: the packets' readings and the tracks, combined with hindsight and calibrated by every audit and
 * every frame that the user counted. */
#include "counting/count_series.h"
#include "formats/run/counts_file.h"
#include "pipeline/counted.h"
#include "pipeline/live_measures.h"
#include "pipeline/model.h"
#include "run/wording.h"

/* The share by which the reference's bias differs between two recordings of one camera. */
static const double CARRY_SD = 0.04;
/* A slice of the field is raised by no more than this, lest a speck become a crowd. */
static const double MOST_FIELD_FACTOR = 8;

typedef struct {
    const ThrongContext *context;
    GArray *counted; /* of ThrongCountedFrame */
    GArray *anchors; /* of ThrongAnchor */
    ThrongCountSeries *series;
    double live_factor; /* what the scene's counted frames tell of a live count; 0 until it is known */
} Counts;

static void *count_open(const ThrongContext *context, ThrongError *error) {
    const char *path = context->options->counts;
    GArray *counted = path ? throng_counts_read(path, error) : g_array_new(FALSE, FALSE, sizeof(ThrongCountedFrame));
    if (!counted)
        return NULL;
    Counts counts = {context, counted, g_array_new(FALSE, FALSE, sizeof(ThrongAnchor)), throng_count_series_new(), 0};
    return g_memdup2(&counts, sizeof counts);
}

static ThrongCountBias with_elsewhere(GArray *elsewhere, const ThrongCounter *counter, ThrongCountBias bias) {
    throng_user_counts_judge((ThrongUserCount *)elsewhere->data, (int)elsewhere->len);
    return throng_user_counts_bias((ThrongUserCount *)elsewhere->data, (int)elsewhere->len, counter, bias, CARRY_SD);
}

static double live_factor(const ThrongContext *context) {
    g_autoptr(GArray) elsewhere = throng_counted_elsewhere(context, NULL, &(int){0});
    ThrongCountBias usual = throng_bias_of_audits(NULL, 0);
    g_autoptr(ThrongCounter) counter = throng_counter_fit(NULL, 0, usual);
    return exp(with_elsewhere(elsewhere, counter, usual).log_ratio);
}

static bool count_push(void *state, ThrongPacket *packet, G_GNUC_UNUSED ThrongError *error) {
    Counts *counts = state;
    ThrongCountReading reading = packet->reading;
    reading.still = packet->unobserved ? NAN : reading.still;
    throng_count_series_add(counts->series, &reading, packet->unobserved ? 0 : throng_map_sum(&packet->people));
    if (packet->audit)
        g_array_append_val(counts->anchors, packet->audit->anchor);
    if (!counts->context->live)
        return true;
    counts->live_factor = counts->live_factor > 0 ? counts->live_factor : live_factor(counts->context);
    throng_live_measures_count(counts->context->live, packet, counts->live_factor);
    return true;
}

/* Reads the run's frames, in rising order. */
typedef struct {
    const ThrongRun *run;
    ThrongCountSeries *series;
    ThrongSweep sweep;
} Cursor;

static Cursor cursor_of(const Counts *counts, const ThrongRun *run) {
    return (Cursor){run, counts->series, {.tracks = run->boxes}};
}

static void cursor_clear(Cursor *cursor) {
    throng_sweep_clear(&cursor->sweep);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Cursor, cursor_clear)

/* Unobserved outside the run. */
static ThrongCountSample sample_at(Cursor *cursor, int frame) {
    const ThrongRun *run = cursor->run;
    if (frame < run->input.first_frame || frame > run->input.last_frame)
        return (ThrongCountSample){.smooth.still = NAN};
    ThrongCountRow row;
    throng_spill_get(run->counts, frame - run->input.first_frame, &row);
    ThrongCountSample sample = throng_count_series_at(cursor->series, row.time_s);
    if (run->boxes) {
        throng_sweep_to(&cursor->sweep, frame);
        sample.smooth.people[THRONG_SOURCE_TRACKS] = (float)cursor->sweep.count;
    }
    return sample;
}

/* Gives the audits the readings of hindsight. */
static void read_audits(Counts *counts, const ThrongRun *run) {
    g_auto(Cursor) cursor = cursor_of(counts, run);
    ThrongAnchor *anchors = (ThrongAnchor *)counts->anchors->data;
    guint kept = 0;
    for (guint i = 0; i < counts->anchors->len; i++) {
        anchors[i].reading = sample_at(&cursor, anchors[i].frame).smooth;
        if (!isnan(anchors[i].reading.still))
            anchors[kept++] = anchors[i];
    }
    g_array_set_size(counts->anchors, kept);
}

static ThrongCounter *fit(const Counts *counts, ThrongCountBias bias) {
    return throng_counter_fit((const ThrongAnchor *)counts->anchors->data, (int)counts->anchors->len, bias);
}

/* The scene's counted pictures join the frames of --counts, which go first where a frame is in both. */
static void add_spotted(Counts *counts, const ThrongCounter *counter, ThrongRun *run) {
    g_auto(Cursor) cursor = cursor_of(counts, run);
    GArray *counted = counts->counted;
    for (guint i = 0, place = 0; i < run->spotted->len; i++) {
        ThrongSpotted *spotted = &g_array_index(run->spotted, ThrongSpotted, i);
        ThrongCountSample sample = sample_at(&cursor, spotted->frame);
        spotted->shown = throng_counter_estimate(counter, &sample.smooth).count;
        while (place < counted->len && g_array_index(counted, ThrongCountedFrame, place).frame < spotted->frame)
            place++;
        ThrongCountedFrame frame = {spotted->frame, throng_counted_people(counts->context, spotted->index)};
        if (place == counted->len || g_array_index(counted, ThrongCountedFrame, place).frame > spotted->frame)
            g_array_insert_val(counted, place, frame);
    }
}

static void question(ThrongRun *run, int frame, ThrongUserCount count) {
    if (count.verdict != THRONG_COUNT_PLAUSIBLE)
        throng_run_warn(
            run, "Frame %d is counted as %s, but about %ld people are seen in it. That count was %s.", frame,
            throng_words_number(count.counted, count.counted == round(count.counted) ? 0 : 3).text, lround(count.seen),
            count.verdict == THRONG_COUNT_REFUSED ? "not used: check its digits and its frame number"
                                                  : "used, since the other counts are as far off: check it");
}

static int by_frame(const void *a, const void *b) {
    return ((const ThrongAnchor *)a)->frame - ((const ThrongAnchor *)b)->frame;
}

/* Makes anchors of the frames that the user counted, and returns the bias that they show. */
static ThrongCountBias add_users(Counts *counts, const ThrongCounter *counter, ThrongCountBias bias, ThrongRun *run) {
    g_auto(Cursor) cursor = cursor_of(counts, run);
    g_autofree ThrongAnchor *anchors = g_new(ThrongAnchor, counts->counted->len + 1);
    g_autofree ThrongUserCount *users = g_new(ThrongUserCount, counts->counted->len + 1);
    int usable = 0;
    for (guint i = 0; i < counts->counted->len; i++) {
        ThrongCountedFrame counted = g_array_index(counts->counted, ThrongCountedFrame, i);
        ThrongAnchor anchor = {sample_at(&cursor, counted.frame).smooth, counted.count, 0, counted.frame, true};
        users[usable] = (ThrongUserCount){counted.count, throng_counter_estimate(counter, &anchor.reading).count, 0};
        anchors[usable] = anchor;
        usable += !isnan(anchor.reading.still);
    }
    if (usable < (int)counts->counted->len)
        throng_run_warn(
            run, "%u of the %u counted frames were not used: they are outside frames %d to %d, or were not observed.",
            counts->counted->len - usable, counts->counted->len, run->input.first_frame, run->input.last_frame);
    throng_user_counts_judge(users, usable);
    for (int i = 0; i < usable; i++) {
        question(run, anchors[i].frame, users[i]);
        if (users[i].verdict != THRONG_COUNT_REFUSED)
            g_array_append_val(counts->anchors, anchors[i]);
    }
    g_array_sort(counts->anchors, by_frame);
    return throng_user_counts_bias(users, usable, counter, bias, 0);
}

/* Also names the method. */
static ThrongCounter *calibrate(Counts *counts, ThrongRun *run) {
    read_audits(counts, run);
    guint audits = counts->anchors->len;
    ThrongCountBias bias = throng_bias_of_audits((const ThrongAnchor *)counts->anchors->data, (int)audits);
    g_autoptr(ThrongCounter) audited = fit(counts, bias);
    add_spotted(counts, audited, run);
    int unlearnt = 0;
    g_autoptr(GArray) elsewhere = throng_counted_elsewhere(counts->context, run->spotted, &unlearnt);
    if (unlearnt)
        throng_run_warn(
            run,
            "%d of the scene's counted frames were not used: they are of other footage, and were not learnt "
            "from with these ground points, ignored areas and options. Run `throng scene --learn` on that "
            "footage.",
            unlearnt);
    bias = with_elsewhere(elsewhere, audited, bias);
    g_autoptr(ThrongCounter) carried = fit(counts, bias);
    ThrongCounter *counter = fit(counts, add_users(counts, carried, bias, run));

    static const char *const sources[] = {"the people detected", "the foreground's area", "the boxes given",
                                          "the tracks"};
    g_auto(Cursor) cursor = cursor_of(counts, run);
    int frame = counts->anchors->len ? g_array_index(counts->anchors, ThrongAnchor, 0).frame : run->input.first_frame;
    ThrongCountSample sample = sample_at(&cursor, frame);
    g_autofree char *method = g_strconcat(
        sources[throng_counter_source(counter, &sample.smooth)], audits ? ", audited by the reference network" : "",
        counts->anchors->len > audits ? ", calibrated by the counted frames"
        : elsewhere->len              ? ", calibrated by frames counted in other footage of the camera"
                                      : "",
        NULL);
    run->count_method = g_intern_string(method);
    return counter;
}

/* The people of each slice of the field become as many as were counted. */
static void rescale_field(const Counts *counts, const ThrongCounter *counter, ThrongRun *run) {
    g_auto(Cursor) cursor = cursor_of(counts, run);
    int frame = run->input.first_frame;
    for (int slice = 0; run->field && slice < throng_field_slices(run->field); slice++) {
        double counted = 0, mapped = 0, end_s = throng_field_time(run->field, slice) + run->field->slice_s / 2;
        for (; frame <= run->input.last_frame; frame++) {
            ThrongCountSample sample = sample_at(&cursor, frame);
            if (sample.smooth.time_s + 0.5 / run->input.fps >= end_s)
                break;
            counted += isnan(sample.smooth.still) ? 0 : throng_counter_estimate(counter, &sample.smooth).count;
            mapped += isnan(sample.smooth.still) ? 0 : sample.mapped;
        }
        if (mapped > 0 || isnan(counted))
            throng_field_rescale(run->field, slice,
                                 isnan(counted) ? NAN : (float)MIN(counted / mapped, MOST_FIELD_FACTOR));
    }
}

/* People can be counted without knowing their size, but not placed in metres. */
static void give_up_metres(ThrongRun *run, const char *reason) {
    throng_run_skip_tracks(run, reason);
    throng_field_free(g_steal_pointer(&run->field));
    throng_segments_free(g_steal_pointer(&run->segments));
    const ThrongStage stages[] = {THRONG_STAGE_SEGMENTS, THRONG_STAGE_FLOWS, THRONG_STAGE_MEASURES};
    for (size_t i = 0; i < G_N_ELEMENTS(stages); i++)
        throng_run_skip(run, stages[i], "%s", reason);
}

static bool count_finish(void *state, ThrongRun *run, ThrongError *error) {
    Counts *counts = state;
    if (!throng_count_series_finish(counts->series, error))
        return false;
    g_autoptr(ThrongCounter) counter = calibrate(counts, run);
    rescale_field(counts, counter, run);
    ThrongSpill *rows = throng_spill_new();
    double first_s = NAN;
    Cursor cursor = cursor_of(counts, run);
    for (int frame = run->input.first_frame; frame <= run->input.last_frame; frame++) {
        ThrongCountReading reading = sample_at(&cursor, frame).smooth;
        ThrongCountEstimate estimate = throng_counter_estimate(counter, &reading);
        ThrongCountRow row = {frame, (float)round(estimate.count), (float)round(estimate.low),
                              (float)round(estimate.high), reading.time_s};
        throng_spill_append(rows, &row, sizeof row);
        first_s = row.count > 0 ? fmin(first_s, row.time_s) : first_s;
    }
    cursor_clear(&cursor);
    throng_spill_free(run->counts);
    run->counts = rows;
    if (throng_is_split(run->panes)) {
        give_up_metres(run, "The picture is split into the views of several cameras, which share no scale; `throng "
                            "analyze` measures each by itself.");
    } else if (!counts->context->model->is_sized && !isnan(first_s)) {
        run->unsized_s = first_s;
        give_up_metres(run, "The survey saw no one whose height it could measure, so nothing can be told in metres; "
                            "give ground points with --scene.");
    }
    return throng_spill_check(rows, error);
}

static void count_close(void *state) {
    Counts *counts = state;
    g_array_unref(counts->counted);
    g_array_unref(counts->anchors);
    throng_count_series_free(counts->series);
    g_free(counts);
}

const ThrongStageKind throng_stage_count = {
    .account = THRONG_STAGE_COUNTS,
    .open = count_open,
    .push = count_push,
    .finish = count_finish,
    .close = count_close,
};
