/* The headline figures of a run, and the answer that they add up to. Whatever the run cannot tell is NaN. */
#pragma once

#include "run/run.h"

enum {
    THRONG_GROUP_SIZES = 6, /* alone, pairs, and so on; the last holds that size and more */
    THRONG_SPEED_BINS = 40, /* the last holds everyone faster too */
};

#define THRONG_SPEED_BIN_M_S 0.1
/* Slower people count as standing, and stay out of the walking speed. */
#define THRONG_WALKING_M_S 0.2

/* Counts are doubles too, so that they can be unknown. */
typedef struct {
    double duration_s;
    double observed_share; /* of the time */

    /* People in view over the observed frames, with 90 % intervals. */
    double people_mean, people_mean_low, people_mean_high;
    double people_peak, people_peak_low, people_peak_high, people_peak_time_s;
    double people_tracked;

    /* Over every walking person and moment: the median, and the 10th and 90th percentile. */
    double speed_median_m_s, speed_slow_m_s, speed_fast_m_s;
    double standing_share;
    double speed_shares[THRONG_SPEED_BINS]; /* of all people whose motion was seen, standing ones included */

    double groups, largest_group;
    double grouped_share, grouped_share_low, grouped_share_high; /* of the people tracked */
    double group_sizes[THRONG_GROUP_SIZES];                      /* how many parties there are of each size, from 1 */

    double flows, conflicts;
    double density_peak_per_m2, density_peak_time_s;
    double alerts;
} ThrongSummary;

typedef struct {
    const char *name;
    size_t offset;
} ThrongFigure;

/* Every single number of a summary under its member's name, for writers. Ends with {0}. */
extern const ThrongFigure throng_summary_figures[];

/* Reads the counts and the field once. */
ThrongSummary throng_summarize(const ThrongRun *run);
double throng_summary_figure(const ThrongSummary *summary, const ThrongFigure *figure);
/* The same, with counts no more exact than their intervals warrant: for people to read. */
ThrongSummary throng_summary_rounded(ThrongSummary summary);

/* How many people, going where, how fast, in what groups, and any alerts: a few plain sentences, a line each.
 * The caller frees it. */
char *throng_summary_answer(const ThrongRun *run, const ThrongSummary *summary);
