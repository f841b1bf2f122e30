#include "tracking/course.h"

#include <glib.h>

/* Standard deviations, in body heights and seconds. */
static const double ERROR_ACROSS = 0.055;
static const double ERROR_DOWN = 0.07;
static const double ERROR_OF_HEIGHT = 0.09;
static const double ERROR_OF_FLOW = 0.4;
static const double USUAL_SPEED = 0.7;
static const double USUAL_GROWTH = 0.06;
static const double SPEED_CHANGE = 0.32; /* in a second */
static const double GROWTH_CHANGE = 0.04;
/* The most that someone unseen departs from the mean of their velocities before and after: at once, and in a second. */
static const double DETOUR = 0.6;
static const double DETOUR_SPEED = 0.4;
/* Errors grow by these shares as confidence falls from 1 to 0, and as crowding rises from 0 to 1. */
static const double WEAK_ERROR = 1.25;
static const double CROWDED_ERROR = 0.5;
/* People stop and turn far more often than a Gaussian allows: departures follow Student's t with these degrees. */
static const double TAIL_DEGREES = 8;
/* Someone who stops or turns while hidden strays from where they vanished: by this much at once, and by this much
 * more in the first second. The distance grows with the root of time, as in a random walk. */
static const double STRAY_AT_ONCE = 0.15, STRAY_IN_A_S = 0.4;
/* Beyond this many standard deviations a detection pulls no harder. */
static const double OUTLIER_DEVIATIONS = 2.5;

ThrongAxis throng_axis_predict(ThrongAxis axis, float elapsed_s, float agility) {
    float gained = agility * fabsf(elapsed_s);
    axis.at += axis.velocity * elapsed_s;
    axis.at_variance += elapsed_s * (2 * axis.covariance + elapsed_s * (axis.velocity_variance + gained / 3));
    axis.covariance += elapsed_s * (axis.velocity_variance + gained / 2);
    axis.velocity_variance += gained;
    return axis;
}

void throng_axis_measure(ThrongAxis *axis, float at, float variance) {
    float weight = 1 / (axis->at_variance + variance), surprise = at - axis->at;
    axis->at += axis->at_variance * weight * surprise;
    axis->velocity += axis->covariance * weight * surprise;
    axis->velocity_variance -= axis->covariance * axis->covariance * weight;
    axis->covariance *= variance * weight;
    axis->at_variance *= variance * weight;
}

static float squared(double value) {
    return (float)(value * value);
}

static void measure_robustly(ThrongAxis *axis, float at, float variance) {
    float excess = squared(at - axis->at) / squared(OUTLIER_DEVIATIONS) - axis->at_variance;
    throng_axis_measure(axis, at, MAX(variance, excess));
}

void throng_axis_measure_velocity(ThrongAxis *axis, float velocity, float variance) {
    float weight = 1 / (axis->velocity_variance + variance), surprise = velocity - axis->velocity;
    axis->at += axis->covariance * weight * surprise;
    axis->velocity += axis->velocity_variance * weight * surprise;
    axis->at_variance -= axis->covariance * axis->covariance * weight;
    axis->covariance *= variance * weight;
    axis->velocity_variance *= variance * weight;
}

static double weakness(const ThrongObservation *observation) {
    return 1 + WEAK_ERROR * (1 - observation->detection.confidence) + CROWDED_ERROR * observation->crowding;
}

ThrongPoint throng_observation_error(const ThrongObservation *observation) {
    return throng_scale((ThrongPoint){ERROR_ACROSS, ERROR_DOWN}, weakness(observation));
}

static ThrongCourse predict(const ThrongCourse *course, double time_s, float foreshortening) {
    float elapsed_s = time_s - course->time_s, agility = squared(SPEED_CHANGE * course->height);
    return (ThrongCourse){
        .x = throng_axis_predict(course->x, elapsed_s, agility),
        .y = throng_axis_predict(course->y, elapsed_s, agility * squared(foreshortening)),
        .log_height = throng_axis_predict(course->log_height, elapsed_s, squared(GROWTH_CHANGE)),
        .height = course->height,
        .time_s = time_s,
    };
}

void throng_course_observe(ThrongCourse *course, const ThrongObservation *observation, float foreshortening) {
    const ThrongDetection *detection = &observation->detection;
    ThrongBox box = detection->box;
    ThrongPoint middle = throng_box_middle(box),
                error = throng_scale(throng_observation_error(observation), box.height);
    float height_variance = squared(ERROR_OF_HEIGHT * weakness(observation));
    if (course->height > 0) {
        *course = predict(course, observation->time_s, foreshortening);
        measure_robustly(&course->x, middle.x, squared(error.x));
        measure_robustly(&course->y, middle.y, squared(error.y));
        measure_robustly(&course->log_height, logf(box.height), height_variance);
    } else {
        float speed_variance = squared(USUAL_SPEED * box.height);
        *course = (ThrongCourse){
            .x = {middle.x, 0, squared(error.x), 0, speed_variance},
            .y = {middle.y, 0, squared(error.y), 0, speed_variance * squared(foreshortening)},
            .log_height = {logf(box.height), 0, height_variance, 0, squared(USUAL_GROWTH)},
            .time_s = observation->time_s,
        };
    }
    course->height = expf(course->log_height.at);
    if (!isnan(detection->velocity.x)) {
        float variance = squared(ERROR_OF_FLOW * weakness(observation) * course->height);
        throng_axis_measure_velocity(&course->x, detection->velocity.x, variance);
        throng_axis_measure_velocity(&course->y, detection->velocity.y, variance * squared(foreshortening));
    }
}

ThrongPoint throng_course_place(const ThrongCourse *course, double elapsed_s) {
    return (ThrongPoint){course->x.at + elapsed_s * course->x.velocity, course->y.at + elapsed_s * course->y.velocity};
}

float throng_course_reach(const ThrongCourse *past, float elapsed_s) {
    return past->height * (DETOUR + 2 * USUAL_SPEED * elapsed_s);
}

bool throng_course_may_lead(const ThrongCourse *past, const ThrongCourse *future, float foreshortening) {
    float elapsed_s = future->time_s - past->time_s;
    float across = future->x.at - past->x.at - elapsed_s * (past->x.velocity + future->x.velocity) / 2;
    float down = future->y.at - past->y.at - elapsed_s * (past->y.velocity + future->y.velocity) / 2;
    float wander = DETOUR_SPEED * elapsed_s;
    return fabsf(across) < past->height * (DETOUR + wander) &&
           fabsf(down) < past->height * (DETOUR + wander * foreshortening);
}

typedef struct {
    float departure; /* the squared Mahalanobis distance */
    float spread;    /* the determinant of the covariance, in units of the usual */
} Match;

static Match match_axes(ThrongAxis a, ThrongAxis b, float unit) {
    float at = a.at - b.at, velocity = a.velocity - b.velocity;
    float at_variance = a.at_variance + b.at_variance, covariance = a.covariance + b.covariance;
    float velocity_variance = a.velocity_variance + b.velocity_variance;
    float determinant = at_variance * velocity_variance - covariance * covariance;
    return (Match){(at * at * velocity_variance - 2 * at * velocity * covariance + velocity * velocity * at_variance) /
                       determinant,
                   determinant / squared(unit)};
}

static Match match_places(ThrongAxis a, ThrongAxis b, float straying, float unit) {
    float variance = a.at_variance + b.at_variance + straying;
    return (Match){squared(a.at - b.at) / variance, variance / unit};
}

static float log_likelihood(Match x, Match y, float height_departure, int dimensions) {
    return -0.5F * logf(x.spread * y.spread) -
           0.5F * (float)(TAIL_DEGREES + dimensions) *
               logf(1 + (x.departure + y.departure + height_departure) / (float)TAIL_DEGREES);
}

static float height_departure(ThrongAxis a, ThrongAxis b) {
    return squared(a.at - b.at) / (a.at_variance + b.at_variance + squared(ERROR_OF_HEIGHT));
}

float throng_course_agreement(const ThrongCourse *past, const ThrongCourse *future, float foreshortening) {
    ThrongCourse ahead = predict(past, future->time_s, foreshortening);
    float unit = past->height * future->height * (float)USUAL_SPEED;
    return log_likelihood(match_axes(ahead.x, future->x, unit),
                          match_axes(ahead.y, future->y, unit * squared(foreshortening)),
                          height_departure(ahead.log_height, future->log_height), 5);
}

float throng_course_nearness(const ThrongCourse *past, const ThrongCourse *future, float foreshortening) {
    float area = past->height * future->height, flat = squared(foreshortening);
    float straying =
        area * (squared(STRAY_AT_ONCE) + squared(STRAY_IN_A_S) * (float)fabs(future->time_s - past->time_s));
    return log_likelihood(match_places(past->x, future->x, straying, area),
                          match_places(past->y, future->y, straying * flat, area * flat),
                          height_departure(past->log_height, future->log_height), 3);
}
