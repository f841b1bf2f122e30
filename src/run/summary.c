#include "run/summary.h"

#include "measure/headcount.h"
#include "run/gaps.h"

#define FIGURE(member)                                                                                                 \
    { #member, offsetof(ThrongSummary, member) }

const ThrongFigure throng_summary_figures[] = {
    FIGURE(duration_s),
    FIGURE(observed_share),
    FIGURE(people_mean),
    FIGURE(people_mean_low),
    FIGURE(people_mean_high),
    FIGURE(people_peak),
    FIGURE(people_peak_low),
    FIGURE(people_peak_high),
    FIGURE(people_peak_time_s),
    FIGURE(people_tracked),
    FIGURE(speed_median_m_s),
    FIGURE(speed_slow_m_s),
    FIGURE(speed_fast_m_s),
    FIGURE(standing_share),
    FIGURE(groups),
    FIGURE(largest_group),
    FIGURE(grouped_share),
    FIGURE(grouped_share_low),
    FIGURE(grouped_share_high),
    FIGURE(flows),
    FIGURE(conflicts),
    FIGURE(density_peak_per_m2),
    FIGURE(density_peak_time_s),
    FIGURE(alerts),
    {0},
};

enum {
    FINE_BINS_IN_BIN = 20, /* percentiles are read from a finer histogram than the one shown */
    FINE_BINS = 3 * THRONG_SPEED_BINS * FINE_BINS_IN_BIN,
};

/* A count is shown in steps that are at least this much finer than its interval. */
static const double STEPS_IN_INTERVAL = 10;
static const double FINE_BIN_M_S = THRONG_SPEED_BIN_M_S / FINE_BINS_IN_BIN;

double throng_summary_figure(const ThrongSummary *summary, const ThrongFigure *figure) {
    return *(const double *)((const char *)summary + figure->offset);
}

static ThrongSummary unknown_summary(void) {
    ThrongSummary summary;
    for (const ThrongFigure *figure = throng_summary_figures; figure->name; figure++)
        *(double *)((char *)&summary + figure->offset) = NAN;
    for (int bin = 0; bin < THRONG_SPEED_BINS; bin++)
        summary.speed_shares[bin] = NAN;
    for (int size = 0; size < THRONG_GROUP_SIZES; size++)
        summary.group_sizes[size] = NAN;
    return summary;
}

/* A count's errors last for many frames, so the interval of the mean is the mean of the intervals. */
static void summarize_counts(const ThrongRun *run, ThrongSummary *summary) {
    int rows = throng_spill_count(run->counts, ThrongCountRow), observed = 0;
    double count = 0, low = 0, high = 0;
    ThrongCountRow peak = {.count = -1};
    for (int i = 0; i < rows; i++) {
        ThrongCountRow row;
        throng_spill_get(run->counts, i, &row);
        if (isnan(row.count))
            continue;
        observed++;
        count += row.count;
        low += row.low;
        high += row.high;
        if (row.count > peak.count)
            peak = row;
    }
    g_autoptr(GArray) gaps = throng_run_gaps(run);
    if (gaps)
        summary->observed_share = observed > 0;
    for (guint i = 0; gaps && observed > 0 && i < gaps->len; i++) {
        ThrongPeriod gap = g_array_index(gaps, ThrongPeriod, i);
        summary->observed_share -= (gap.end_s - gap.start_s) / summary->duration_s;
    }
    if (observed == 0)
        return;
    summary->people_mean = count / observed;
    summary->people_mean_low = low / observed;
    summary->people_mean_high = high / observed;
    summary->people_peak = peak.count;
    summary->people_peak_low = peak.low;
    summary->people_peak_high = peak.high;
    summary->people_peak_time_s = peak.time_s;
}

/* Adds the people of every slice to the bin of their speed, and returns their sum. */
static double bin_speeds(const ThrongField *field, double *people) {
    g_autoptr(GArray) parcels = g_array_new(FALSE, FALSE, sizeof(ThrongParcel));
    double total = 0;
    for (int slice = 0; slice < throng_field_slices(field); slice++) {
        if (!(throng_field_people(field, slice) >= THRONG_SOMEONE))
            continue;
        throng_field_parcels(field, slice, parcels);
        for (guint i = 0; i < parcels->len; i++) {
            const ThrongParcel *parcel = &g_array_index(parcels, ThrongParcel, i);
            double speed = throng_length((ThrongPoint){parcel->vx, parcel->vy});
            if (isnan(speed))
                continue;
            people[(int)MIN(speed / FINE_BIN_M_S, FINE_BINS - 1)] += parcel->people;
            total += parcel->people;
        }
    }
    return total;
}

/* The speed below which there are `wanted` people. */
static double speed_at_rank(const double *people, double wanted) {
    int bin = 0;
    for (; bin < FINE_BINS - 1 && wanted > people[bin]; bin++)
        wanted -= people[bin];
    return (bin + 0.5) * FINE_BIN_M_S;
}

static void summarize_speeds(const ThrongField *field, ThrongSummary *summary) {
    g_autofree double *people = g_new0(double, FINE_BINS);
    double total = bin_speeds(field, people), standing = 0, walking = 0;
    if (!(total > 0))
        return;
    for (int bin = 0; bin < THRONG_SPEED_BINS; bin++)
        summary->speed_shares[bin] = 0;
    for (int bin = 0; bin < FINE_BINS; bin++) {
        summary->speed_shares[MIN(bin / FINE_BINS_IN_BIN, THRONG_SPEED_BINS - 1)] += people[bin] / total;
        *((bin + 0.5) * FINE_BIN_M_S < THRONG_WALKING_M_S ? &standing : &walking) += people[bin];
    }
    summary->standing_share = standing / (standing + walking);
    if (!(walking > 0))
        return;
    summary->speed_slow_m_s = speed_at_rank(people, standing + 0.1 * walking);
    summary->speed_median_m_s = speed_at_rank(people, standing + 0.5 * walking);
    summary->speed_fast_m_s = speed_at_rank(people, standing + 0.9 * walking);
}

static void summarize_groups(const ThrongRun *run, ThrongSummary *summary) {
    int people = throng_levels_people(run->site.levels, run->trajectories), grouped = 0, largest = 0;
    for (int size = 0; size < THRONG_GROUP_SIZES; size++)
        summary->group_sizes[size] = 0;
    for (int i = 0; i < run->groups.count; i++) {
        int size = run->groups.groups[i].size;
        summary->group_sizes[MIN(size, THRONG_GROUP_SIZES) - 1]++;
        grouped += size;
        largest = MAX(largest, size);
    }
    summary->group_sizes[0] = people - grouped;
    summary->groups = run->groups.count;
    summary->largest_group = largest > 0 ? (double)largest : NAN;
    summary->grouped_share = (double)grouped / people;
    summary->grouped_share_low = (double)(grouped - run->groups.maybe_alone) / people;
    summary->grouped_share_high = (double)(grouped + run->groups.maybe_grouped) / people;
}

ThrongSummary throng_summarize(const ThrongRun *run) {
    ThrongSummary summary = unknown_summary();
    summary.duration_s = run->input.end_s - run->input.start_s + 1 / run->input.fps;
    summarize_counts(run, &summary);
    if (summary.observed_share == 0)
        return summary;
    if (run->field)
        summarize_speeds(run->field, &summary);
    if (run->trajectories && throng_run_has(run, THRONG_STAGE_TRACKS))
        summary.people_tracked = throng_levels_people(run->site.levels, run->trajectories);
    if (throng_tracks_count(run->trajectories) > 0 && throng_run_has(run, THRONG_STAGE_GROUPS))
        summarize_groups(run, &summary);
    if (run->field && throng_run_has(run, THRONG_STAGE_FLOWS)) {
        summary.flows = run->flows.flow_count;
        summary.conflicts = run->flows.conflict_count;
    }
    if (run->measures) {
        summary.density_peak_per_m2 = run->measures->density_peak;
        summary.density_peak_time_s = run->measures->density_peak_time_s;
        summary.alerts = run->alerts.count;
    }
    return summary;
}

/* 3609, between 1799 and 7243, becomes 3600, between 1700 and 7300. */
static void round_count(double *count, double *low, double *high) {
    double step = pow(10, floor(log10((*high - *low) / STEPS_IN_INTERVAL)));
    if (!(step > 1))
        return;
    *count = step * round(*count / step);
    *low = step * floor(*low / step);
    *high = step * ceil(*high / step);
}

ThrongSummary throng_summary_rounded(ThrongSummary summary) {
    round_count(&summary.people_mean, &summary.people_mean_low, &summary.people_mean_high);
    round_count(&summary.people_peak, &summary.people_peak_low, &summary.people_peak_high);
    /* The two may have been rounded in different steps. */
    summary.people_peak = summary.people_peak < summary.people_mean ? summary.people_mean : summary.people_peak;
    return summary;
}
