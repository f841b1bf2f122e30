#include "measure/lines.h"

#include "measure/coverage.h"
#include "measure/crossings.h"
#include "measure/track_coverage.h"

static const double WELL_SEEN_SHARE = 0.9;
static const double NOTABLE_UNFINISHED_SHARE = 0.05;
static const double INSTANT_S = 1e-6;

typedef struct {
    ThrongLineEvidence evidence;
    ThrongFluxCounter counter;
    double *observed_s; /* of each interval */
} Gauge;

typedef struct {
    const ThrongMeasureInput *input;
    ThrongMeasures *measures;
    Gauge *gauges;
    int intervals;
} Counting;

static int interval_of(const Counting *counting, double time_s) {
    double interval = (time_s - counting->input->start_s + INSTANT_S) / counting->input->settings.flow_interval_s;
    return (int)CLAMP(interval, 0, counting->intervals - 1);
}

static ThrongPeriod interval_period(const Counting *counting, int interval) {
    const ThrongMeasureInput *input = counting->input;
    double start_s = input->start_s + interval * input->settings.flow_interval_s;
    return (ThrongPeriod){start_s, MIN(start_s + input->settings.flow_interval_s, input->end_s)};
}

static void note_observed(const Counting *counting, Gauge *gauge, ThrongPeriod period) {
    for (int i = interval_of(counting, period.start_s); i <= interval_of(counting, period.end_s); i++) {
        ThrongPeriod interval = interval_period(counting, i);
        gauge->observed_s[i] += fmax(MIN(period.end_s, interval.end_s) - MAX(period.start_s, interval.start_s), 0);
    }
}

static void count_tracks(Counting *counting) {
    const ThrongMeasureInput *input = counting->input;
    for (int i = 0; i < throng_tracks_count(input->trajectories); i++) {
        ThrongTrack track = throng_tracks_load(input->trajectories, i);
        for (int line = 0; line < input->site->line_count; line++)
            throng_track_crossings(&track, input, line, counting->measures, &counting->gauges[line].evidence);
        throng_track_clear(&track);
    }
}

static void count_flux(Counting *counting, int line, const GArray *parcels, ThrongPeriod period) {
    const ThrongLine *ends = &counting->input->site->lines[line];
    ThrongFlux flux = throng_parcels_flux(parcels, ends->from, ends->to, counting->input->field->grid.cell_m);
    double seconds = period.end_s - period.start_s;
    int passed[2];
    if (throng_flux_counter_add(&counting->gauges[line].counter, flux, seconds, passed))
        note_observed(counting, &counting->gauges[line], period);
    for (int forward = 0; forward < 2; forward++) {
        for (int i = 0; i < passed[forward]; i++) {
            double time_s = MAX(period.start_s + seconds * (i + 0.5) / passed[forward], counting->input->start_s);
            ThrongCrossing crossing = {
                .line = line, .forward = forward, .time_s = time_s, .cleared_s = time_s, .from_field = true};
            g_array_append_val(counting->measures->crossings, crossing);
        }
    }
}

/* Notes the time in which each line was observed, and counts it from the field while the tracks do not. */
static void count_field(Counting *counting) {
    const ThrongMeasureInput *input = counting->input;
    g_autoptr(GArray) parcels = g_array_new(FALSE, FALSE, sizeof(ThrongParcel));
    for (int slice = 0; slice < throng_field_slices(input->field); slice++) {
        bool is_observed = !isnan(throng_field_people(input->field, slice)), is_loaded = false;
        for (int line = 0; is_observed && line < input->site->line_count; line++) {
            if (throng_is_tracked(input, input->site->zone_count + line, throng_field_time(input->field, slice))) {
                note_observed(counting, &counting->gauges[line], throng_coverage_slice(input, slice));
                continue;
            }
            is_loaded = is_loaded || throng_field_parcels(input->field, slice, parcels);
            count_flux(counting, line, parcels, throng_coverage_slice(input, slice));
        }
    }
}

static int by_line_and_time(const void *a, const void *b) {
    const ThrongCrossing *one = a, *other = b;
    return one->line != other->line ? one->line - other->line
                                    : (one->time_s > other->time_s) - (one->time_s < other->time_s);
}

/* Whether the line can be counted at all. */
static bool judge(const Counting *counting, int index, GPtrArray *warnings) {
    const ThrongMeasureInput *input = counting->input;
    const ThrongLineCount *line = &counting->measures->lines[index];
    const ThrongLineEvidence *evidence = &counting->gauges[index].evidence;
    double band_m = input->settings.dead_band_m;
    double seen = throng_coverage_of_line(input, &input->site->lines[index], band_m);
    bool one_sided = evidence->unfinished && !(evidence->reached[0] && evidence->reached[1]);
    if (!line->crossing_count && (seen == 0 || one_sided)) {
        g_ptr_array_add(warnings,
                        g_strdup_printf("Line \"%s\" is not counted: people cannot be observed for %.0f cm to "
                                        "both sides of it. Move it further into the view.",
                                        line->name, 100 * band_m));
        return false;
    }
    if (seen < WELL_SEEN_SHARE)
        g_ptr_array_add(warnings, g_strdup_printf("Only %.0f %% of line \"%s\" has both its sides in view; people who "
                                                  "cross the rest are not counted.",
                                                  100 * seen, line->name));
    if (evidence->unfinished > NOTABLE_UNFINISHED_SHARE * line->crossing_count + 1)
        g_ptr_array_add(warnings,
                        g_strdup_printf("%d tracks begin or end within %.0f cm of line \"%s\", so its count "
                                        "of %d may be up to that many too low.",
                                        evidence->unfinished, 100 * band_m, line->name, line->crossing_count));
    return true;
}

static void fill_samples(const Counting *counting, ThrongLineCount *line, const double *observed_s) {
    line->sample_count = counting->intervals;
    line->samples = g_new0(ThrongLineSample, counting->intervals);
    for (const ThrongCrossing *crossing = line->crossings; crossing < line->crossings + line->crossing_count;
         crossing++) {
        ThrongLineSample *sample = &line->samples[interval_of(counting, crossing->time_s)];
        *(crossing->forward ? &sample->forward : &sample->backward) += 1;
        *(crossing->forward ? &line->forward : &line->backward) += 1;
    }
    for (int i = 0; i < counting->intervals; i++) {
        ThrongLineSample *sample = &line->samples[i];
        ThrongPeriod period = interval_period(counting, i);
        double people = sample->forward + sample->backward;
        bool known = observed_s[i] >= (period.end_s - period.start_s) / 2;
        *sample = (ThrongLineSample){period.start_s, period.end_s, known ? sample->forward : NAN,
                                     known ? sample->backward : NAN, known ? people / observed_s[i] : NAN};
    }
}

static void conclude_line(const Counting *counting, int index, GPtrArray *warnings) {
    ThrongLineCount *line = &counting->measures->lines[index];
    double *observed_s = counting->gauges[index].observed_s, total_s = 0;
    if (!judge(counting, index, warnings))
        memset(observed_s, 0, counting->intervals * sizeof *observed_s);
    fill_samples(counting, line, observed_s);
    line->peak_flow_per_s = NAN;
    for (int i = 0; i < counting->intervals; i++) {
        total_s += observed_s[i];
        if (observed_s[i] >= counting->input->settings.flow_interval_s / 2)
            line->peak_flow_per_s = fmax(line->peak_flow_per_s, line->samples[i].flow_per_s);
    }
    line->observed_share = total_s / (counting->input->end_s - counting->input->start_s);
    /* Where motion is never seen, only the moments with no one at the line are known, and they say nothing. */
    if (!line->crossing_count && line->observed_share < WELL_SEEN_SHARE)
        line->forward = line->backward = line->peak_flow_per_s = NAN;
    line->flow_per_s = (line->forward + line->backward) / total_s;
    int last = line->crossing_count - 1;
    double used_s = last > 0 ? line->crossings[last].time_s - line->crossings[0].time_s : 0;
    line->flow_in_use_per_s = used_s > 0 ? last / used_s : NAN;
}

void throng_lines_measure(const ThrongMeasureInput *input, ThrongMeasures *measures, GPtrArray *warnings) {
    int count = input->site->line_count;
    if (!count)
        return;
    int intervals = (int)fmax(ceil((input->end_s - input->start_s - INSTANT_S) / input->settings.flow_interval_s), 1);
    g_autofree Gauge *gauges = g_new0(Gauge, count);
    g_autofree double *observed_s = g_new0(double, (size_t)count *intervals);
    for (int i = 0; i < count; i++)
        gauges[i].observed_s = observed_s + (size_t)i * intervals;
    Counting counting = {input, measures, gauges, intervals};
    if (input->trajectories)
        count_tracks(&counting);
    count_field(&counting);
    GArray *crossings = measures->crossings;
    g_array_sort(crossings, by_line_and_time);
    measures->lines = g_new0(ThrongLineCount, count);
    measures->line_count = count;
    for (int i = 0, next = 0; i < count; i++) {
        ThrongLineCount *line = &measures->lines[i];
        line->name = g_strdup(input->site->lines[i].name);
        line->length_m = throng_distance(input->site->lines[i].from, input->site->lines[i].to);
        line->tracked_share = throng_tracked_time_share(input, input->site->zone_count + i);
        line->unfinished = gauges[i].evidence.unfinished;
        line->crossings = &g_array_index(crossings, ThrongCrossing, next);
        for (; next < (int)crossings->len && g_array_index(crossings, ThrongCrossing, next).line == i; next++)
            line->crossing_count++;
        conclude_line(&counting, i, warnings);
    }
}
