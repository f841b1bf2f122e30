#include "sim/distribution.h"

/* A normal distribution without limits of its own is cut off here. A log-normal one keeps its tail. */
static const double DEVIATIONS = 2.5;

enum {
    REDRAWS = 100,
    TABLE_SAMPLES = 50
};

static double look_up(const ThrongDistribution *distribution, double share) {
    int row = 0;
    while (row + 1 < distribution->rows && distribution->table[row].share <= share)
        row++;
    if (row == 0)
        return distribution->table[0].value;
    ThrongPoint before = {distribution->table[row - 1].value, distribution->table[row - 1].share};
    ThrongPoint after = {distribution->table[row].value, distribution->table[row].share};
    return before.x + (after.x - before.x) * (share - before.y) / (after.y - before.y);
}

/* The mean and the deviation are those of the values themselves, not of their logarithms. */
static double draw_uncut(const ThrongDistribution *distribution, ThrongRandom *random) {
    if (!distribution->is_lognormal)
        return distribution->mean + distribution->sd * throng_random_normal(random);
    double variance = log1p(throng_square(distribution->sd / distribution->mean));
    return distribution->mean * exp(sqrt(variance) * throng_random_normal(random) - variance / 2);
}

double throng_distribution_draw(const ThrongDistribution *distribution, ThrongRandom *random) {
    if (distribution->rows)
        return look_up(distribution, throng_random_unit(random));
    if (!(distribution->mean > 0))
        return throng_random_between(random, distribution->least, fmax(distribution->least, distribution->most));
    double reach = distribution->is_lognormal ? INFINITY : DEVIATIONS * distribution->sd;
    double least = distribution->least > 0 ? distribution->least : fmax(distribution->mean - reach, 0);
    double most = distribution->most > 0 ? distribution->most : distribution->mean + reach;
    for (int i = 0; i < REDRAWS; i++) {
        double value = draw_uncut(distribution, random);
        if (value >= least && value <= most)
            return value;
    }
    return isfinite(most) ? throng_random_between(random, least, most) : least;
}

double throng_distribution_middle(const ThrongDistribution *distribution) {
    double sum = 0;
    for (int i = 0; distribution->rows && i < TABLE_SAMPLES; i++)
        sum += look_up(distribution, (i + 0.5) / TABLE_SAMPLES);
    return distribution->rows       ? sum / TABLE_SAMPLES
           : distribution->mean > 0 ? distribution->mean
                                    : (distribution->least + distribution->most) / 2;
}
