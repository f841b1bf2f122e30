/* Counts: what the packets and the tracks show, calibrated by the frames that the user counted. */
#include "counting/blob_size.h"
#include "counting/count_series.h"
#include "formats/run/counts_file.h"
#include "pipeline/counted.h"
#include "pipeline/live_measures.h"
#include "pipeline/model.h"

/* What is known of a count's errors before any frame is counted, where it comes from the detector alone. Of people
 * found singly a small error of size does not matter; a crowd's count goes with its inverse square, and is the less
 * sure the more of it is packed, since one packed crowd looks much like another. */
static const double FOUND_BIAS = 0.13, CROWD_BIAS = 0.08, PACKED_BIAS = 0.34, NOISE = 0.35, UNTRACKED_NOISE = 0.55,
                    HARMLESS_SIZE = 0.05;
/* Without colour, a packed crowd is still harder to tell from a looser one. */
static const double COLOURLESS_BIAS = 0.2;
/* The bias of people who are found but not followed, as in frames too far apart to show who moves. */
static const double STILLS_BIAS = 0.25;
static const double UNSEEN_SHARE = 0.22, MOST_UNSEEN = 6;
/* Tracks that are wholly trusted leave this share of each error. */
static const double TRACKED_ERROR = 0.2;
/* Tracks are trusted wholly, and not at all, at these shares of their ends that lie in mid-floor. */
static const double FEW_LOOSE_ENDS = 0.3, MANY_LOOSE_ENDS = 0.7;
/* The more people, the more often tracks go wrong: among this many, they and the detector weigh the same. */
static const double EVEN_PEOPLE = 25;
/* The correlation between the errors of two recordings of one camera. */
static const double LIKENESS = 0.9;
/* A dense crowd's count also hangs on how dense it was in each recording's survey. */
static const double CROWD_CARRY_SD = 0.12;

typedef struct {
    const ThrongContext *context;
    GArray *counted; /* of ThrongCountedFrame */
    ThrongCountSeries *series;
    GArray *lessons; /* for a live count, once there is one */
} Counter;

static void count_close(void *state) {
    Counter *counter = state;
    g_array_unref(counter->counted);
    g_clear_pointer(&counter->lessons, g_array_unref);
    throng_count_series_free(counter->series);
    g_free(counter);
}

static void *count_open(const ThrongContext *context, ThrongError *error) {
    const char *path = context->options->counts;
    GArray *counted = path ? throng_counts_read(path, error) : g_array_new(FALSE, FALSE, sizeof(ThrongCountedFrame));
    return counted ? g_memdup2(&(Counter){context, counted, throng_count_series_new(), NULL}, sizeof(Counter)) : NULL;
}

/* Reads what shows in the run's frames, in rising order. */
typedef struct {
    const ThrongRun *run;
    ThrongCountSeries *series;
    ThrongSweep sweep;
    double trust; /* in the tracks, 0 to 1 */
} Reading;

static Reading start_reading(const Counter *counter, const ThrongRun *run) {
    double trust = (MANY_LOOSE_ENDS - run->track_quality.loose_share) / (MANY_LOOSE_ENDS - FEW_LOOSE_ENDS);
    return (Reading){run,
                     counter->series,
                     {.tracks = run->boxes},
                     run->boxes && !run->tracks_have_gaps ? fmin(fmax(trust, 0), 1) : 0};
}

static double weight_of_tracks(double trust, double shown) {
    return trust / (1 + shown / EVEN_PEOPLE);
}

static double shown_in(Reading *reading, int frame, ThrongCountRow *row) {
    throng_spill_get(reading->run->counts, frame - reading->run->input.first_frame, row);
    double shown = throng_count_series_at(reading->series, row->time_s).smooth;
    if (reading->trust == 0)
        return shown;
    throng_sweep_to(&reading->sweep, frame);
    return shown + weight_of_tracks(reading->trust, shown) * (reading->sweep.count - shown);
}

/* The scene's counted pictures join the frames of --counts, which go first where a frame is in both. */
static void add_spotted(const Counter *counter, ThrongRun *run) {
    Reading reading = start_reading(counter, run);
    GArray *counted = counter->counted;
    for (guint i = 0, place = 0; i < run->spotted->len; i++) {
        ThrongSpotted *spotted = &g_array_index(run->spotted, ThrongSpotted, i);
        spotted->shown = shown_in(&reading, spotted->frame, &(ThrongCountRow){0});
        while (place < counted->len && g_array_index(counted, ThrongCountedFrame, place).frame < spotted->frame)
            place++;
        ThrongCountedFrame frame = {spotted->frame, throng_counted_people(counter->context, spotted->index)};
        if (place == counted->len || g_array_index(counted, ThrongCountedFrame, place).frame > spotted->frame)
            g_array_insert_val(counted, place, frame);
    }
    throng_sweep_clear(&reading.sweep);
}

static GArray *pair_counts(const Counter *counter, ThrongRun *run) {
    add_spotted(counter, run);
    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(ThrongCountPair));
    Reading reading = start_reading(counter, run);
    for (guint i = 0; i < counter->counted->len; i++) {
        ThrongCountedFrame counted = g_array_index(counter->counted, ThrongCountedFrame, i);
        ThrongCountRow row = {0};
        bool is_in = counted.frame >= run->input.first_frame && counted.frame <= run->input.last_frame;
        ThrongCountPair pair = {is_in ? shown_in(&reading, counted.frame, &row) : NAN, counted.count, 0};
        pair.time_s = row.time_s;
        if (!isnan(pair.shown))
            g_array_append_val(pairs, pair);
    }
    throng_sweep_clear(&reading.sweep);
    if (pairs->len < counter->counted->len)
        throng_run_warn(
            run, "%u of the %u counted frames were not used: they are outside frames %d to %d, or were not observed.",
            counter->counted->len - pairs->len, counter->counted->len, run->input.first_frame, run->input.last_frame);
    return pairs;
}

static ThrongCountPrior prior_of(const Counter *counter, const ThrongRun *run, double trust, const GArray *lessons) {
    const ThrongContext *context = counter->context;
    double size = context->model->size_uncertainty, mean = throng_count_series_mean(counter->series);
    double bias = 1 - trust * (1 - TRACKED_ERROR);
    double found = hypot(context->follows ? bias * FOUND_BIAS : STILLS_BIAS, 1.5 * MAX(size - HARMLESS_SIZE, 0));
    double crowd = hypot(CROWD_BIAS + PACKED_BIAS * throng_square(run->most_packed) +
                             (context->model->is_colourless ? COLOURLESS_BIAS : 0),
                         2 * size);
    bool is_found = context->finds && !run->tracks_have_gaps;
    return (ThrongCountPrior){
        .factor_sd = is_found ? found : crowd,
        .unseen_sd = bias * MIN(UNSEEN_SHARE * mean + 0.1, MOST_UNSEEN),
        .noise = (UNTRACKED_NOISE + trust * (NOISE - UNTRACKED_NOISE)) *
                 (1 - weight_of_tracks(trust, mean) * (1 - TRACKED_ERROR)),
        .lessons = (const ThrongCountPair *)lessons->data,
        .lesson_count = (int)lessons->len,
        .likeness = LIKENESS,
        .carry_sd = is_found ? 0 : CROWD_CARRY_SD,
    };
}

/* A live count rests on the detector alone. */
static bool count_push(void *state, ThrongPacket *packet, G_GNUC_UNUSED ThrongError *error) {
    Counter *counter = state;
    const ThrongContext *context = counter->context;
    throng_count_series_add(counter->series, packet->time_s, packet->unobserved ? NAN : packet->shown);
    if (!context->live)
        return true;
    if (!counter->lessons)
        counter->lessons = throng_counted_lessons(context, NULL, &(int){0});
    ThrongRun so_far = {.most_packed = packet->packed, .tracks_have_gaps = packet->is_crowded};
    ThrongBlobSize calibration = throng_calibrate_counts(prior_of(counter, &so_far, 0, counter->lessons), NULL, 0);
    throng_live_measures_count(context->live, packet, &calibration);
    return true;
}

/* The people of each slice of the field, which are as they showed, become as many as were counted. */
static void rescale_field(const Counter *counter, const ThrongBlobSize *calibration, ThrongRun *run) {
    Reading reading = start_reading(counter, run);
    int frame = run->input.first_frame;
    for (int slice = 0; run->field && slice < throng_field_slices(run->field); slice++) {
        double counted = 0, shown = 0, end_s = throng_field_time(run->field, slice) + run->field->slice_s / 2;
        for (ThrongCountRow row; frame <= run->input.last_frame; frame++) {
            double blended = shown_in(&reading, frame, &row);
            if (row.time_s + 0.5 / run->input.fps >= end_s)
                break;
            counted += isnan(blended) ? 0 : throng_estimate_count(calibration, blended, row.time_s).count;
            shown += isnan(blended) ? 0 : throng_count_series_at(reading.series, row.time_s).shown;
        }
        if (shown > 0)
            throng_field_rescale(run->field, slice, (float)throng_field_factor(calibration, counted, shown));
    }
    throng_sweep_clear(&reading.sweep);
}

static const char *method_of(const Counter *counter, double trust, guint pairs, guint lessons) {
    static const char *const sources[] = {"the crowd's density", "the people detected", "the tracks"};
    g_autofree char *method = g_strconcat(sources[trust > 0.5 ? 2 : counter->context->finds],
                                          pairs     ? ", calibrated by the counted frames"
                                          : lessons ? ", calibrated by frames counted in other footage of the camera"
                                                    : "",
                                          NULL);
    return g_intern_string(method);
}

static GArray *find_lessons(const Counter *counter, ThrongRun *run) {
    int unlearnt = 0;
    GArray *lessons = throng_counted_lessons(counter->context, run->spotted, &unlearnt);
    if (unlearnt)
        throng_run_warn(
            run,
            "%d of the scene's counted frames were not used: they are of other footage, and were not learnt "
            "from with these ground points, ignored areas and options. Run `throng scene --learn` on that "
            "footage.",
            unlearnt);
    return lessons;
}

static bool count_finish(void *state, ThrongRun *run, ThrongError *error) {
    Counter *counter = state;
    if (!throng_count_series_finish(counter->series, error))
        return false;
    g_autoptr(GArray) pairs = pair_counts(counter, run);
    Reading reading = start_reading(counter, run);
    g_autoptr(GArray) lessons = find_lessons(counter, run);
    ThrongBlobSize calibration = throng_calibrate_counts(prior_of(counter, run, reading.trust, lessons),
                                                         (ThrongCountPair *)pairs->data, (int)pairs->len);
    const ThrongContext *context = counter->context;
    if (context->model->is_colourless &&
        (context->model->largest_crowd > THRONG_DENSE_CROWD || run->tracks_have_gaps) && !pairs->len && !lessons->len)
        throng_run_warn(run,
                        "The footage has no colour, and in a packed crowd that makes counts and densities too low, "
                        "by up to a third. Count a few frames, with `throng scene` or --counts.");
    rescale_field(counter, &calibration, run);
    ThrongSpill *counts = throng_spill_new();
    for (int frame = run->input.first_frame; frame <= run->input.last_frame; frame++) {
        ThrongCountRow row;
        double shown = shown_in(&reading, frame, &row);
        ThrongCountEstimate estimate = throng_estimate_count(&calibration, shown, row.time_s);
        if (!isnan(shown))
            row = (ThrongCountRow){frame, (float)round(estimate.count), (float)round(estimate.low),
                                   (float)round(estimate.high), row.time_s};
        throng_spill_append(counts, &row, sizeof row);
    }
    throng_sweep_clear(&reading.sweep);
    throng_spill_free(run->counts);
    run->counts = counts;
    run->count_method = method_of(counter, reading.trust, pairs->len, lessons->len);
    return throng_spill_check(counts, error);
}

const ThrongStageKind throng_stage_count = {
    .account = THRONG_STAGE_COUNTS,
    .open = count_open,
    .push = count_push,
    .finish = count_finish,
    .close = count_close,
};
