/* Least squares for a noisy model, in the unit cube.
 *
 * Each round tries a cloud of points round the centre, each pair with a seed of its own. A plane through every
 * residual, weighted towards the centre, averages the noise out and gives a Jacobian; a damped Gauss-Newton step then
 * moves the centre, and the cloud shrinks. This is an iterative ensemble smoother with a trust region. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "core/random.h"

enum {
    THRONG_MOST_PARAMETERS = 12
};

typedef struct {
    double at[THRONG_MOST_PARAMETERS];
} ThrongGuess;

typedef struct {
    ThrongGuess guess;
    int seed;
    GArray *residuals; /* of double, as many in every attempt; NULL if it could not be run */
} ThrongAttempt;

typedef struct {
    int dimensions;
    ThrongGuess prior; /* where whatever the data leave open is drawn to */
    ThrongGuess centre;
    double radius;
    GArray *attempts; /* of ThrongAttempt */
    ThrongRandom random;
    int seeds_used;
} ThrongDescent;

ThrongDescent throng_descent_new(int dimensions, ThrongGuess prior, int seed);
void throng_descent_clear(ThrongDescent *search);
/* Adds attempts and returns the first, for the caller to give them residuals: the prior and others from all over the
 * cube if `widely`, else a cloud round the centre. */
ThrongAttempt *throng_descent_propose(ThrongDescent *search, int count, bool widely);
/* Moves the centre to the best attempt so far. False if none could be run. */
bool throng_descent_jump(ThrongDescent *search);
/* Takes a step, and multiplies the radius by `shrink`. */
void throng_descent_step(ThrongDescent *search, double shrink);
/* How far each parameter can go from the centre, with the others making up for it, before the sum of squares grows by
 * 1. */
ThrongGuess throng_descent_leeway(const ThrongDescent *search);
/* Drops the attempts, as is needed when the residuals come to mean something else. */
void throng_descent_forget(ThrongDescent *search);

/* Infinite for NULL. */
double throng_sum_of_squares(const GArray *residuals);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ThrongDescent, throng_descent_clear)
