/* A person's course through the picture: a Kalman filter of nearly constant velocity for the middle of the box and
 * for the logarithm of its height. Noise is in body heights, so it follows the perspective. It runs either way in
 * time, which lets the past of one track be compared with the future of another. */
#pragma once

#include "detect/detection.h"

/* A detection in its place in time. */
typedef struct {
    ThrongDetection detection;
    int frame;
    float crowding; /* how much of the box other people's cover: 0 to 1 */
    double time_s;
} ThrongObservation;

typedef struct {
    float at, velocity;
    float at_variance, covariance, velocity_variance;
} ThrongAxis;

/* All zero is a course that has seen nothing. */
typedef struct {
    ThrongAxis x, y, log_height;
    float height;
    double time_s;
} ThrongCourse;

/* Moves on by `elapsed_s`, which may be negative. `agility` is the variance that velocity gains in a second. */
ThrongAxis throng_axis_predict(ThrongAxis axis, float elapsed_s, float agility);
void throng_axis_measure(ThrongAxis *axis, float at, float variance);
void throng_axis_measure_velocity(ThrongAxis *axis, float velocity, float variance);

/* One standard deviation of the middle of a detection, in body heights. */
ThrongPoint throng_observation_error(const ThrongObservation *observation);

/* `foreshortening` is that of ThrongTrackerView. */
void throng_course_observe(ThrongCourse *course, const ThrongObservation *observation, float foreshortening);
/* The middle of the box `elapsed_s` later, at the present velocity. */
ThrongPoint throng_course_place(const ThrongCourse *course, double elapsed_s);
/* How far from where `past` leads, in pixels, the person may be `elapsed_s` later. */
float throng_course_reach(const ThrongCourse *past, float elapsed_s);
/* A quick test that spares most pairs the next call. */
bool throng_course_may_lead(const ThrongCourse *past, const ThrongCourse *future, float foreshortening);
/* The log likelihood, up to a constant, that the course which ran forwards to `past` is the one which ran backwards
 * to `future`. */
float throng_course_agreement(const ThrongCourse *past, const ThrongCourse *future, float foreshortening);
/* The same for someone who stopped or turned in between, so that only their places and sizes tell. */
float throng_course_nearness(const ThrongCourse *past, const ThrongCourse *future, float foreshortening);
