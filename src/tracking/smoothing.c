#include "tracking/smoothing.h"

typedef enum {
    ACROSS,
    DOWN,
    LOG_HEIGHT,
    LOG_ASPECT,
    CHANNELS,
} Channel;

/* Standard deviations, in body heights and seconds. */
static const double SWERVE = 0.12; /* the change of velocity in a second */
static const double RESIZE = 0.03;
static const double RESHAPE = 0.1;
static const double SIZE_ERROR_RATIO = 1.6;
static const double SHAPE_ERROR_RATIO = 4;
static const double FLOW_ERROR_RATIO_ACROSS = 3.2, FLOW_ERROR_RATIO_DOWN = 2;
static const double FIRST_SPEED = 1;
static const double FIRST_GROWTH = 0.05;
/* A detection this many standard deviations off has half its weight. */
static const double HALF_WEIGHT_DEVIATIONS = 1;
/* Detectors differ in how loosely they draw a box, so its shape is drawn this far towards a person's usual one. */
static const double USUAL_SHAPE_SHARE = 0.65;
/* The usual shape is that of a walker who is seen from the level, unless the perspective's is clearly wider, as from
 * above. That comes from a few boxes, in which people may all be in mid-stride. */
static const double LEVEL_ASPECT = 0.39, TIGHTNESS = 0.85;
static const double SPLINE_SHARE = 0.5;
/* Someone who is hidden for longer than this has probably stopped, and did not walk on in a wide arc. */
static const double LONGEST_BEND_S = 3;

typedef struct {
    float value, error;
    float agility;                      /* as throng_axis_predict takes it */
    float doubt;                        /* multiplies the variance */
    float flow, flow_error, flow_doubt; /* the same for the velocity; `flow` is NaN if it is unknown */
    ThrongAxis axis;
} Sample;

static Sample new_sample(double value, double error, double change) {
    return (Sample){
        .value = value, .error = error, .agility = change * change, .doubt = 1, .flow = NAN, .flow_doubt = 1};
}

static Sample with_flow(Sample sample, double flow, double error_ratio) {
    sample.flow = (float)flow;
    sample.flow_error = (float)error_ratio * sample.error;
    return sample;
}

static Sample sample_of(const ThrongObservation *observation, Channel channel, const ThrongTrackerView *view) {
    ThrongBox box = observation->detection.box;
    ThrongPoint middle = throng_box_middle(box), error = throng_observation_error(observation);
    ThrongPoint flow = observation->detection.velocity;
    double swerve = SWERVE * box.height;
    switch (channel) {
    case ACROSS:
        return with_flow(new_sample(middle.x, error.x * box.height, swerve), flow.x, FLOW_ERROR_RATIO_ACROSS);
    case DOWN:
        return with_flow(new_sample(middle.y, error.y * box.height, swerve * view->foreshortening), flow.y,
                         FLOW_ERROR_RATIO_DOWN);
    case LOG_HEIGHT:
        return new_sample(logf(box.height), SIZE_ERROR_RATIO * error.y, RESIZE);
    default:
        return new_sample(logf(box.width / box.height), SHAPE_ERROR_RATIO * error.x, RESHAPE);
    }
}

/* Corrects the mean of a filtered state by what the smoothed one after it has learnt. */
static void look_back(Sample *sample, const Sample *next, float elapsed_s) {
    ThrongAxis *axis = &sample->axis, ahead = throng_axis_predict(*axis, elapsed_s, next->agility);
    double at = next->axis.at - ahead.at, velocity = next->axis.velocity - ahead.velocity;
    double determinant = (double)ahead.at_variance * ahead.velocity_variance - throng_square(ahead.covariance);
    double pull_at = (ahead.velocity_variance * at - ahead.covariance * velocity) / determinant;
    double pull_velocity = (ahead.at_variance * velocity - ahead.covariance * at) / determinant + elapsed_s * pull_at;
    axis->at += axis->at_variance * pull_at + axis->covariance * pull_velocity;
    axis->velocity += axis->covariance * pull_at + axis->velocity_variance * pull_velocity;
}

static void smooth(Sample *samples, const ThrongObservation *observations, int count, double first_speed) {
    for (int i = 0; i < count; i++) {
        Sample *sample = &samples[i];
        float variance = sample->error * sample->error * sample->doubt;
        if (i == 0) {
            sample->axis = (ThrongAxis){sample->value, 0, variance, 0, throng_square(first_speed)};
            continue;
        }
        sample->axis = throng_axis_predict(samples[i - 1].axis, observations[i].time_s - observations[i - 1].time_s,
                                           sample->agility);
        throng_axis_measure(&sample->axis, sample->value, variance);
        if (!isnan(sample->flow))
            throng_axis_measure_velocity(&sample->axis, sample->flow,
                                         sample->flow_error * sample->flow_error * sample->flow_doubt);
    }
    for (int i = count - 2; i >= 0; i--)
        look_back(&samples[i], &samples[i + 1], observations[i + 1].time_s - observations[i].time_s);
}

/* A box that is wrong in one way, as when it holds two people or half of one, is doubted in all. */
static void doubt_outliers(Sample *const *samples, int count) {
    for (int i = 0; i < count; i++) {
        double deviations = 0;
        for (Channel channel = 0; channel < CHANNELS; channel++) {
            Sample *sample = &samples[channel][i];
            deviations += throng_square((sample->value - sample->axis.at) / sample->error);
            /* While someone passes in front, the flow is theirs. */
            if (!isnan(sample->flow))
                sample->flow_doubt = 1 + throng_square((sample->flow - sample->axis.velocity) / sample->flow_error);
        }
        for (Channel channel = 0; channel < CHANNELS; channel++)
            samples[channel][i].doubt = 1 + deviations / throng_square(HALF_WEIGHT_DEVIATIONS);
    }
}

/* Between two states, a blend of the straight line and the cubic that keeps their velocities. */
static double interpolate(const ThrongAxis *from, const ThrongAxis *to, double share, double span_s) {
    double rise = to->at - from->at;
    double bend = (1 - share) * (from->velocity * span_s - rise) - share * (to->velocity * span_s - rise);
    return from->at + share * rise +
           SPLINE_SHARE * MIN(throng_square(LONGEST_BEND_S / span_s), 1) * share * (1 - share) * bend;
}

static ThrongBox box_of(const double *values, const ThrongTrackerView *view) {
    double height = exp(values[LOG_HEIGHT]);
    double aspect = exp(values[LOG_ASPECT]);
    double width =
        height * (aspect + USUAL_SHAPE_SHARE * (MAX(LEVEL_ASPECT, TIGHTNESS * view->perspective.aspect) - aspect));
    return (ThrongBox){values[ACROSS] - width / 2, values[DOWN] - height / 2, width, height};
}

static void fill(Sample *const *samples, const ThrongObservation *observations, int count,
                 const ThrongTrackerView *view, ThrongTrack *track) {
    const ThrongObservation *first = observations, *last = &observations[count - 1];
    double frame_s = count > 1 ? (last->time_s - first->time_s) / (last->frame - first->frame) : 0;
    for (int frame = track->first_frame, i = 0; frame <= throng_track_last_frame(track); frame++) {
        while (i + 1 < count && observations[i + 1].frame <= frame)
            i++;
        const ThrongObservation *from = &observations[i];
        bool inside = frame >= from->frame && from != last;
        double span_s = inside ? from[1].time_s - from->time_s : 0, values[CHANNELS];
        double share = inside ? (double)(frame - from->frame) / (from[1].frame - from->frame) : 0;
        for (Channel channel = 0; channel < CHANNELS; channel++) {
            const Sample *sample = &samples[channel][i];
            values[channel] = inside ? interpolate(&sample->axis, &sample[1].axis, share, span_s)
                                     : sample->axis.at + sample->axis.velocity * (frame - from->frame) * frame_s;
        }
        /* Frames that were passed over count as seen, unless a frame that was looked at lacks the person. */
        bool seen = inside ? frame == from->frame || span_s < 1.5 * view->step_s
                           : abs(frame - from->frame) * frame_s < 0.9 * view->step_s;
        track->seen[frame - track->first_frame] =
            (ThrongSighting){box_of(values, view), seen ? from->detection.confidence : 0};
    }
}

void throng_smooth_track(const ThrongObservation *observations, int count, const ThrongTrackerView *view,
                         ThrongTrack *track) {
    enum {
        PASSES = 3
    };
    g_autofree Sample *all = g_new(Sample, (size_t)CHANNELS * count);
    Sample *samples[CHANNELS];
    for (Channel channel = 0; channel < CHANNELS; channel++) {
        samples[channel] = all + (size_t)channel * count;
        for (int i = 0; i < count; i++)
            samples[channel][i] = sample_of(&observations[i], channel, view);
    }
    for (int pass = 0; pass < PASSES; pass++) {
        if (pass > 0)
            doubt_outliers(samples, count);
        for (Channel channel = 0; channel < CHANNELS; channel++)
            smooth(samples[channel], observations, count,
                   channel <= DOWN ? FIRST_SPEED * observations->detection.box.height : FIRST_GROWTH);
    }
    fill(samples, observations, count, view, track);
}
