#include "counting/counter.h"

#include "core/geometry.h"
#include "counting/count_curve.h"

static const double DEVIATIONS_90 = 1.645;
/* Standard deviations of the bias on a new camera, as shares: the reference's, and a follower's that works well. */
static const double REFERENCE_BIAS = 0.08, FOLLOWER_BIAS = 0.09;
/* Among many more people than this, the reference's is twice as large; among fewer than that, it is as many people. */
static const double CROWD = 40, FEW = 10;
/* In a crowd, about this share of the people are so hidden that the reference cannot see them. */
static const double HIDDEN_SHARE = 0.12;
/* Each source's noise before any anchor, in the unit of reading.h. This counts for as much as PRIOR_ANCHORS. */
static const double PRIOR_NOISE[THRONG_SOURCE_COUNT] = {0.2, 0.5, 0.2, 0.15}, PRIOR_ANCHORS = 4;
/* How long an error may last. The anchors choose among these. */
static const double LASTING_S[] = {2, 8, 32};

/* The remaining error at an anchor, in the unit of reading.h. */
typedef struct {
    double time_s, error, noise2;
    double mean, variance; /* as estimated from all the anchors */
} Residual;

struct ThrongCounter {
    ThrongCountBias bias;
    ThrongCountCurve curves[THRONG_SOURCE_COUNT];
    double weights[THRONG_SOURCE_COUNT];
    double usual_still, still_trust;
    double variance, lasting_s; /* of the remaining error */
    int count;
    Residual residuals[];
};

static double still_beside(const ThrongCounter *counter, const ThrongCountReading *reading, ThrongCountSource source) {
    return source <= THRONG_SOURCE_BLOBS
               ? counter->usual_still + counter->still_trust * (reading->still - counter->usual_still)
               : 0;
}

/* The still people rest on the last audit alone. As far as their number only flickers from one audit to the next, it is
 * drawn towards the usual one. Flicker is no greater than chance explains, so a crowd that halts is taken as it is. */
static void fit_still(ThrongCounter *counter, const ThrongAnchor *anchors) {
    double squares = 0, flicker = 0;
    for (int i = 0; i < counter->count; i++) {
        counter->usual_still += anchors[i].reading.still / (double)counter->count;
        squares += throng_square(anchors[i].reading.still) / counter->count;
        flicker += i ? throng_square(anchors[i].reading.still - anchors[i - 1].reading.still) / 2 / counter->count : 0;
    }
    double variance = squares - throng_square(counter->usual_still);
    counter->still_trust = variance > 0 ? MAX(1 - MIN(flicker, counter->usual_still) / variance, 0) : 1;
}

static double noise2_of(const ThrongAnchor *anchor) {
    return anchor->is_users ? 0 : throng_square(THRONG_AUDIT_NOISE);
}

ThrongCountBias throng_bias_of_audits(const ThrongAnchor *anchors, int count) {
    double followed = 1, audited = 1;
    for (const ThrongAnchor *anchor = anchors; anchor < anchors + count; anchor++) {
        const float *people = anchor->reading.people;
        double found = fmaxf(people[THRONG_SOURCE_TRACKS], people[THRONG_SOURCE_LEARNT] + anchor->reading.still);
        if (anchor->is_users || isnan(found))
            continue;
        followed += found;
        audited += anchor->people;
    }
    double people = audited / (count + 1), crowded = people / (people + CROWD);
    double hidden = HIDDEN_SHARE * crowded, own2 = throng_square(REFERENCE_BIAS * (1 + crowded));
    /* The follower's errors have long tails, so the further off it is, the less it is believed. It mostly errs by
     * missing people, so it is believed more where it finds more. */
    double apart = log(followed / audited) - hidden, tail = apart * apart / FOLLOWER_BIAS;
    double doubt2 = (throng_square(FOLLOWER_BIAS) + tail * tail) * (apart > 0 ? 1 : 4), share = own2 / (own2 + doubt2);
    return (ThrongCountBias){hidden + share * apart, sqrt(own2 + MIN(apart * apart, own2) / 2)};
}

ThrongCountBias throng_bias_corrected(ThrongCountBias bias, double estimated, double counted, double variance) {
    double apart = log((counted + 1) / (estimated + 1)), noise2 = variance / ((counted + 1) * (estimated + 1));
    /* A difference that neither doubt explains shows that the bias was less sure than it seemed. */
    double prior2 = MAX(throng_square(bias.sd), apart * apart - noise2), share = prior2 / (prior2 + noise2);
    return (ThrongCountBias){bias.log_ratio + share * apart, sqrt((1 - share) * prior2)};
}

static double people_at(const ThrongCounter *counter, const ThrongAnchor *anchor) {
    return anchor->people * (anchor->is_users ? 1 : exp(counter->bias.log_ratio));
}

static double by_source(const ThrongCounter *counter, const ThrongCountReading *reading, ThrongCountSource source) {
    return throng_count_curve_people(&counter->curves[source], reading->people[source]) +
           exp(counter->bias.log_ratio) * still_beside(counter, reading, source);
}

static double combined(const ThrongCounter *counter, const ThrongCountReading *reading) {
    double sum = 0, total = 0;
    for (ThrongCountSource source = 0; source < THRONG_SOURCE_COUNT; source++) {
        if (!isnan(reading->people[source])) {
            sum += counter->weights[source] * by_source(counter, reading, source);
            total += counter->weights[source];
        }
    }
    return isnan(reading->still) ? NAN : sum / total;
}

/* The variance that the anchors show beyond their own noise, drawn towards a prior. */
typedef struct {
    double excess, anchors;
} Scatter;

static void add_miss(Scatter *scatter, double estimate, double people, double noise2) {
    if (isnan(estimate))
        return;
    scatter->excess += throng_square(people - estimate) / throng_count_unit2(MAX(people, estimate)) - noise2;
    scatter->anchors++;
}

static double variance_of(Scatter scatter, double prior) {
    return MAX((scatter.excess + PRIOR_ANCHORS * prior) / (scatter.anchors + PRIOR_ANCHORS), prior / 2);
}

static void fit_source(ThrongCounter *counter, const ThrongAnchor *anchors, ThrongCountSource source) {
    double prior = throng_square(PRIOR_NOISE[source]), ratio = exp(counter->bias.log_ratio);
    for (const ThrongAnchor *anchor = anchors; anchor < anchors + counter->count; anchor++) {
        double people = people_at(counter, anchor), found = anchor->reading.people[source];
        if (!isnan(found))
            throng_count_curve_add(&counter->curves[source], found,
                                   people - ratio * still_beside(counter, &anchor->reading, source),
                                   (noise2_of(anchor) + prior) * throng_count_unit2(people));
    }
    Scatter scatter = {0};
    for (const ThrongAnchor *anchor = anchors; anchor < anchors + counter->count; anchor++)
        add_miss(&scatter, by_source(counter, &anchor->reading, source), people_at(counter, anchor), noise2_of(anchor));
    bool vouches = counter->count || source > THRONG_SOURCE_BLOBS;
    counter->weights[source] = vouches / variance_of(scatter, prior);
}

static double likeness(const ThrongCounter *counter, double apart_s) {
    return exp(-fabs(apart_s) / counter->lasting_s);
}

/* The forward pass of the Kalman filter. Returns the logarithm of how likely the errors were. */
static double filter(ThrongCounter *counter) {
    double mean = 0, variance = counter->variance, likelihood = 0;
    for (Residual *at = counter->residuals; at < counter->residuals + counter->count; at++) {
        double kept = at > counter->residuals ? likeness(counter, at->time_s - at[-1].time_s) : 0;
        variance = MAX(kept * kept * variance + (1 - kept * kept) * counter->variance, 1e-9);
        double surprise = at->error - kept * mean, spread2 = variance + at->noise2;
        likelihood -= (surprise * surprise / spread2 + log(spread2)) / 2;
        at->mean = mean = kept * mean + variance / spread2 * surprise;
        at->variance = variance = variance * at->noise2 / spread2;
    }
    return likelihood;
}

/* The backward pass (Rauch, Tung and Striebel). */
static void smooth(ThrongCounter *counter) {
    for (int i = counter->count - 2; i >= 0; i--) {
        Residual *at = &counter->residuals[i];
        double kept = likeness(counter, at[1].time_s - at->time_s);
        double ahead = MAX(kept * kept * at->variance + (1 - kept * kept) * counter->variance, 1e-9);
        double gain = kept * at->variance / ahead;
        at->mean += gain * (at[1].mean - kept * at->mean);
        at->variance += gain * gain * (at[1].variance - ahead);
    }
}

static void fit_residuals(ThrongCounter *counter, const ThrongAnchor *anchors) {
    Scatter scatter = {0};
    for (int i = 0; i < counter->count; i++) {
        const ThrongAnchor *anchor = &anchors[i];
        double estimate = combined(counter, &anchor->reading), people = people_at(counter, anchor);
        counter->residuals[i] = (Residual){.time_s = anchor->reading.time_s,
                                           .error = (people - estimate) / sqrt(throng_count_unit2(estimate)),
                                           .noise2 = noise2_of(anchor)};
        /* Until just before an audit, the count lacked the still people whom that audit found. */
        add_miss(&scatter, MAX(estimate - anchor->newly_still, 0), people, noise2_of(anchor));
    }
    counter->variance = variance_of(scatter, throng_square(PRIOR_NOISE[THRONG_SOURCE_LEARNT]));
    double most = -INFINITY, best_s = LASTING_S[0];
    for (size_t i = 0; i < G_N_ELEMENTS(LASTING_S); i++) {
        counter->lasting_s = LASTING_S[i];
        double likelihood = filter(counter) - (double)i;
        best_s = likelihood > most ? LASTING_S[i] : best_s;
        most = MAX(most, likelihood);
    }
    counter->lasting_s = best_s;
    filter(counter);
    smooth(counter);
}

ThrongCounter *throng_counter_fit(const ThrongAnchor *anchors, int count, ThrongCountBias bias) {
    ThrongCounter *counter = g_malloc0(sizeof *counter + count * sizeof(Residual));
    counter->bias = bias;
    counter->count = count;
    fit_still(counter, anchors);
    for (ThrongCountSource source = 0; source < THRONG_SOURCE_COUNT; source++)
        fit_source(counter, anchors, source);
    fit_residuals(counter, anchors);
    return counter;
}

/* From the anchors before and after that time. */
static Residual residual_at(const ThrongCounter *counter, double time_s) {
    int after = 0;
    for (int end = counter->count; after < end;) {
        int middle = (after + end) / 2;
        if (counter->residuals[middle].time_s <= time_s)
            after = middle + 1;
        else
            end = middle;
    }
    Residual sides[2] = {{.time_s = -INFINITY}, {.time_s = INFINITY}};
    if (after > 0)
        sides[0] = counter->residuals[after - 1];
    if (after < counter->count)
        sides[1] = counter->residuals[after];
    double near = likeness(counter, time_s - sides[0].time_s), next = likeness(counter, sides[1].time_s - time_s);
    double apart = 1 - throng_square(near * next);
    double shares[2] = {near * (1 - next * next) / apart, next * (1 - near * near) / apart};
    return (Residual){.mean = shares[0] * sides[0].mean + shares[1] * sides[1].mean,
                      .variance = counter->variance * (1 - near * near) * (1 - next * next) / apart +
                                  shares[0] * sides[0].variance + shares[1] * sides[1].variance};
}

ThrongCountEstimate throng_counter_estimate(const ThrongCounter *counter, const ThrongCountReading *reading) {
    double sources = combined(counter, reading);
    if (isnan(sources))
        return (ThrongCountEstimate){NAN, NAN, NAN};
    Residual residual = residual_at(counter, reading->time_s);
    double count = MAX(sources + residual.mean * sqrt(throng_count_unit2(sources)), 0);
    /* Among a few people, the bias is one of them who is always missed, or one dummy. */
    double bias2 = residual.variance > 1e-6
                       ? throng_square(counter->bias.sd) * (count * count + throng_square(FEW) * MIN(count, 1))
                       : 0;
    double reach = DEVIATIONS_90 * sqrt(MAX(residual.variance, 0) * throng_count_unit2(count) + bias2);
    /* The interval is symmetric in log(count), because most errors multiply the count. */
    return (ThrongCountEstimate){count, count > 0 ? count * count / (count + reach) : 0, count + reach};
}

double throng_counter_variance(const ThrongCounter *counter, double people) {
    return counter->variance * throng_count_unit2(people);
}

ThrongCountSource throng_counter_source(const ThrongCounter *counter, const ThrongCountReading *reading) {
    ThrongCountSource best = THRONG_SOURCE_BLOBS;
    for (ThrongCountSource source = 0; source < THRONG_SOURCE_COUNT; source++)
        best = !isnan(reading->people[source]) && counter->weights[source] > counter->weights[best] ? source : best;
    return best;
}

void throng_counter_free(ThrongCounter *counter) {
    g_free(counter);
}
