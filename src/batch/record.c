#include "batch/record.h"

#include "run/gaps.h"

static const double INSTANT_S = 1e-3;

static double clock_at(const GArray *frame_times, double time_s) {
    const ThrongFrameTime *tick = (const ThrongFrameTime *)frame_times->data;
    guint low = 0, high = frame_times->len;
    while (high - low > 1) {
        guint middle = (low + high) / 2;
        *(tick[middle].time_s <= time_s + INSTANT_S ? &low : &high) = middle;
    }
    return tick[low].clock_s + (time_s - tick[low].time_s);
}

static int by_start(const void *a, const void *b) {
    const ThrongPeriod *one = a, *other = b;
    return (one->start_s > other->start_s) - (one->start_s < other->start_s);
}

static void add(GArray *periods, double start_s, double end_s) {
    g_array_append_vals(periods, &(ThrongPeriod){start_s, end_s}, 1);
}

static GArray *blind_periods(const ThrongRun *run) {
    GArray *blind = run->field ? throng_run_gaps(run) : NULL;
    if (!blind)
        add(blind = g_array_new(FALSE, FALSE, sizeof(ThrongPeriod)), 0, INFINITY);
    return blind;
}

/* The rest of the run, which sorts `blind`. */
static json_t *observed_periods(const ThrongRun *run, const GArray *frame_times, GArray *blind) {
    double from_s = run->input.start_s, end_s = run->input.end_s + 1 / run->input.fps;
    add(blind, end_s, INFINITY);
    g_array_sort(blind, by_start);
    json_t *periods = json_array();
    for (guint i = 0; i < blind->len; i++) {
        ThrongPeriod period = g_array_index(blind, ThrongPeriod, i);
        if (period.start_s > from_s + INSTANT_S) {
            json_array_append_new(periods, throng_json_number(clock_at(frame_times, from_s), 3));
            json_array_append_new(periods, throng_json_number(clock_at(frame_times, period.start_s), 3));
        }
        from_s = MAX(from_s, period.end_s);
    }
    return periods;
}

static json_t *describe_waits(const ThrongRun *run, const GArray *frame_times, int index) {
    json_t *waits = json_array();
    for (guint i = 0; run->measures && i < run->measures->waits->len; i++) {
        const ThrongLineWait *wait = &g_array_index(run->measures->waits, ThrongLineWait, i);
        if (wait->line == index)
            json_array_append_new(
                waits, json_pack("{so si si so sb}", "along", throng_json_number(wait->along, 4), "from", wait->from,
                                 "to", wait->to, "cleared_s",
                                 throng_json_number(wait->to ? clock_at(frame_times, wait->cleared_s) : NAN, 3),
                                 "is_counted", wait->is_counted));
    }
    return waits;
}

static json_t *describe_line(const ThrongRun *run, const GArray *frame_times, GArray *camera_blind, int index) {
    const ThrongLineCount *line = run->measures ? &run->measures->lines[index] : NULL;
    g_autoptr(GArray) blind = g_array_copy(camera_blind);
    json_t *crossings[2] = {json_array(), json_array()};
    if (!line || isnan(line->forward))
        add(blind, 0, INFINITY);
    /* Counted from the crowd's motion, a line is also unknown while the motion at it is. */
    for (int i = 0; line && line->tracked_share < 1 && i < line->sample_count; i++)
        if (isnan(line->samples[i].forward))
            add(blind, line->samples[i].start_s, line->samples[i].end_s);
    for (int i = 0; line && i < line->crossing_count; i++) {
        const ThrongCrossing *crossing = &line->crossings[i];
        json_array_append_new(crossings[crossing->forward],
                              throng_json_number(clock_at(frame_times, crossing->time_s), 3));
        json_array_append_new(crossings[crossing->forward],
                              throng_json_number(clock_at(frame_times, crossing->cleared_s), 3));
    }
    return json_pack("{so so so so so so}", "name", throng_json_text(run->site.lines[index].name), "observed",
                     observed_periods(run, frame_times, blind), "forward", crossings[1], "backward", crossings[0],
                     "length_m", throng_json_number(line ? line->length_m : NAN, 3), "waits",
                     describe_waits(run, frame_times, index));
}

json_t *throng_record_of(const ThrongRun *run, const GArray *frame_times, double length_s) {
    g_autoptr(GArray) blind = blind_periods(run);
    json_t *lines = json_array(), *warnings = json_array();
    for (int i = 0; i < run->site.line_count; i++)
        json_array_append_new(lines, describe_line(run, frame_times, blind, i));
    for (guint i = 0; i < run->warnings->len; i++)
        json_array_append_new(warnings, throng_json_text(run->warnings->pdata[i]));
    if (run->stages[THRONG_STAGE_MEASURES].skipped)
        json_array_append_new(warnings, throng_json_text(run->stages[THRONG_STAGE_MEASURES].skipped));
    else if (run->stages[THRONG_STAGE_TRACKS].skipped && run->site.line_count)
        json_array_append_new(warnings, json_sprintf("%s Lines are counted from the crowd's density and motion.",
                                                     run->stages[THRONG_STAGE_TRACKS].skipped));
    int alerts = 0;
    for (int i = 0; i < run->alerts.count; i++) {
        double start_s = clock_at(frame_times, run->alerts.alerts[i].start_s);
        alerts += start_s >= 0 && start_s < length_s;
    }
    return json_pack("{so so si so}", "lines", lines, "seen", observed_periods(run, frame_times, blind), "alerts",
                     alerts, "warnings", warnings);
}
