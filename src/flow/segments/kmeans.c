#include "flow/segments/kmeans.h"

#include <glib.h>

enum {
    MOST_SAMPLES = 400,
    ROUNDS = 4,
    SEED_TRIALS = 12
};

/* The squared distance across the whole picture, against that between standing and walking. */
static const float PLACE_WEIGHT = 0.5F;
/* Shares of the samples that a centre needs to be added, and to stay. */
static const float FOUNDING_SHARE = 0.03F, LASTING_SHARE = 0.01F;
static const float MERGING_FACTOR = 0.75F;

typedef struct {
    ThrongFeature features[MOST_SAMPLES];
    int count;
} Samples;

static inline float motion_gap(ThrongFeature a, ThrongFeature b) {
    return (a.vx - b.vx) * (a.vx - b.vx) + (a.vy - b.vy) * (a.vy - b.vy);
}

static inline float gap(ThrongFeature a, ThrongFeature b) {
    return motion_gap(a, b) + PLACE_WEIGHT * ((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

int throng_means_nearest(const ThrongMeans *means, ThrongFeature feature) {
    int nearest = 0;
    float least = INFINITY;
    for (int k = 0; k < means->count; k++) {
        float distance = gap(means->centres[k], feature);
        nearest = distance < least ? k : nearest;
        least = MIN(least, distance);
    }
    return nearest;
}

/* Lloyd's rounds. `shares` becomes each centre's share of the samples. */
static void settle(ThrongMeans *means, const Samples *samples, float *shares) {
    for (int round = 0; round < ROUNDS; round++) {
        ThrongFeature sums[THRONG_MOST_SEGMENTS] = {0};
        float members[THRONG_MOST_SEGMENTS] = {0};
        for (int i = 0; i < samples->count; i++) {
            ThrongFeature one = samples->features[i];
            int k = throng_means_nearest(means, one);
            sums[k] = (ThrongFeature){sums[k].x + one.x, sums[k].y + one.y, sums[k].vx + one.vx, sums[k].vy + one.vy};
            members[k]++;
        }
        for (int k = 0; k < means->count; k++) {
            float n = members[k];
            shares[k] = n / (float)samples->count;
            if (n > 0)
                means->centres[k] = (ThrongFeature){sums[k].x / n, sums[k].y / n, sums[k].vx / n, sums[k].vy / n};
        }
    }
}

/* A centre that is too small, or the smaller of two that move alike; -1 if there is none. */
static int needless(const ThrongMeans *means, const float *shares, float least_share, float least_gap) {
    for (int k = 0; k < means->count; k++) {
        if (shares[k] < least_share)
            return k;
        for (int other = 0; other < k; other++)
            if (motion_gap(means->centres[k], means->centres[other]) < least_gap * least_gap)
                return shares[k] <= shares[other] ? k : other;
    }
    return -1;
}

/* Of a few samples, the one that would take most off the others' distances to their centres. */
static ThrongFeature best_seed(const ThrongMeans *means, const Samples *samples) {
    float distances[MOST_SAMPLES], total = 0, passed = 0, most = -1;
    for (int i = 0; i < samples->count; i++) {
        ThrongFeature one = samples->features[i];
        total += distances[i] = means->count ? gap(one, means->centres[throng_means_nearest(means, one)]) : 1;
    }
    ThrongFeature best = samples->features[0];
    for (int i = 0; i < samples->count; i++) {
        passed += distances[i];
        if (passed < total / SEED_TRIALS)
            continue;
        float gain = passed = 0;
        for (int j = 0; j < samples->count; j++)
            gain += fmaxf(0, distances[j] - gap(samples->features[i], samples->features[j]));
        best = gain > most ? samples->features[i] : best;
        most = MAX(most, gain);
    }
    return best;
}

void throng_means_update(ThrongMeans *means, const ThrongFeature *features, int count, double apart) {
    Samples samples = {.count = MIN(count, MOST_SAMPLES)};
    for (int i = 0; i < samples.count; i++)
        samples.features[i] = features[(int64_t)i * count / samples.count];
    if (!count)
        return;
    float shares[THRONG_MOST_SEGMENTS], chord = (float)(2 * sin(apart / 2));
    while (means->count) {
        settle(means, &samples, shares);
        int k = needless(means, shares, LASTING_SHARE, MERGING_FACTOR * chord);
        if (k < 0)
            break;
        means->centres[k] = means->centres[--means->count];
        means->ids[k] = means->ids[means->count];
    }
    while (means->count < THRONG_MOST_SEGMENTS) {
        ThrongMeans trial = *means;
        trial.centres[trial.count] = best_seed(means, &samples);
        trial.ids[trial.count++] = ++trial.last_id;
        settle(&trial, &samples, shares);
        if (needless(&trial, shares, FOUNDING_SHARE, chord) >= 0)
            break;
        *means = trial;
    }
}
