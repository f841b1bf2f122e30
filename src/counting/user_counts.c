#include "counting/user_counts.h"

#include "core/geometry.h"
#include "core/statistics.h"

/* Two counts are far apart beyond this ratio, once so many people are added to each. */
static const double FAR_RATIO = 2.2, FEW_PEOPLE = 3;

static double log_ratio(const ThrongUserCount *count) {
    return log((count->counted + FEW_PEOPLE) / (count->seen + FEW_PEOPLE));
}

void throng_user_counts_judge(ThrongUserCount *counts, int count) {
    g_autoptr(GArray) ratios = throng_values_new();
    for (int i = 0; i < count; i++)
        if (!isnan(counts[i].seen))
            throng_values_add(ratios, log_ratio(&counts[i]));
    /* What is seen has a vote of its own, and another where the votes would be tied. */
    do
        throng_values_add(ratios, 0);
    while (ratios->len % 2 == 0);
    double usual = throng_values_median(ratios);
    for (ThrongUserCount *one = counts; one < counts + count; one++) {
        bool is_far = fabs(log_ratio(one)) > log(FAR_RATIO), is_odd = fabs(log_ratio(one) - usual) > log(FAR_RATIO);
        one->verdict = !is_far ? THRONG_COUNT_PLAUSIBLE : is_odd ? THRONG_COUNT_REFUSED : THRONG_COUNT_SURPRISING;
    }
}

ThrongCountBias throng_user_counts_bias(const ThrongUserCount *counts, int count, const ThrongCounter *counter,
                                        ThrongCountBias bias, double carry_sd) {
    double seen = 0, counted = 0, variance = 0;
    for (const ThrongUserCount *one = counts; one < counts + count; one++) {
        if (one->verdict != THRONG_COUNT_REFUSED && !isnan(one->seen)) {
            seen += one->seen;
            counted += one->counted;
            variance += throng_counter_variance(counter, sqrt(one->seen * one->counted));
        }
    }
    return variance > 0
               ? throng_bias_corrected(bias, seen, counted, variance + throng_square(carry_sd) * seen * counted)
               : bias;
}
