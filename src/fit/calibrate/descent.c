#include "fit/calibrate/descent.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_linalg.h>

#include "core/geometry.h"

static const double FIRST_RADIUS = 0.14;
/* A step is at most this many radii long. */
static const double LONGEST_STEP = 2;
/* A parameter this far from its prior costs as much as a residual of 1. */
static const double PRIOR_REACH = 0.6;
/* Attempts count with a bell of this many radii in each dimension. */
static const double KERNEL_RADII = 1.5;
/* An attempt that is many times worse than the best lies beyond a cliff, such as a jam, that no plane describes. It
 * counts less from this sum of squares above the best on. */
static const double CLIFF = 100;
/* One over the variance of a value that may be anywhere in its range: the others can make up for one only so far. */
static const double RANGE_INFORMATION = 12;
static const double RIDGE = 1e-6;

/* Seeds of a search lie far from those that people type. */
enum {
    FIRST_SEED = 1000000000,
    SEEDS_A_SEARCH = 100000,
    SEARCHES = 9973
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(gsl_matrix, gsl_matrix_free)

static void clear_attempt(void *attempt) {
    g_clear_pointer(&((ThrongAttempt *)attempt)->residuals, g_array_unref);
}

ThrongDescent throng_descent_new(int dimensions, ThrongGuess prior, int seed) {
    GArray *attempts = g_array_new(FALSE, TRUE, sizeof(ThrongAttempt));
    g_array_set_clear_func(attempts, clear_attempt);
    return (ThrongDescent){dimensions,
                           prior,
                           prior,
                           FIRST_RADIUS,
                           attempts,
                           throng_random_new(seed, 0),
                           FIRST_SEED + seed % SEARCHES * SEEDS_A_SEARCH};
}

void throng_descent_clear(ThrongDescent *search) {
    g_clear_pointer(&search->attempts, g_array_unref);
}

void throng_descent_forget(ThrongDescent *search) {
    g_array_set_size(search->attempts, 0);
}

double throng_sum_of_squares(const GArray *residuals) {
    double sum = residuals ? 0 : INFINITY;
    for (guint i = 0; residuals && i < residuals->len; i++)
        sum += throng_square(g_array_index(residuals, double, i));
    return sum;
}

/* A Latin hypercube, after the prior. */
static void spread_widely(ThrongDescent *search, ThrongAttempt *attempts, int count) {
    attempts[0].guess = search->prior;
    for (int d = 0; d < search->dimensions; d++) {
        for (int i = 1; i < count; i++) {
            int other = 1 + (int)(throng_random_unit(&search->random) * i);
            attempts[i].guess.at[d] = attempts[other].guess.at[d];
            attempts[other].guess.at[d] = (i - throng_random_unit(&search->random)) / (count - 1);
        }
    }
}

ThrongAttempt *throng_descent_propose(ThrongDescent *search, int count, bool widely) {
    guint first = search->attempts->len;
    ThrongAttempt *attempts = &g_array_index(g_array_set_size(search->attempts, first + count), ThrongAttempt, first);
    ThrongGuess offset = {{0}};
    for (int i = 0; i < count; i++) {
        search->seeds_used += i % 2 == 0;
        attempts[i].seed = search->seeds_used;
        for (int d = 0; d < search->dimensions && !widely; d++) {
            offset.at[d] = i % 2 ? -offset.at[d] : search->radius * throng_random_normal(&search->random);
            attempts[i].guess.at[d] = CLAMP(search->centre.at[d] + offset.at[d], 0, 1);
        }
    }
    if (widely)
        spread_widely(search, attempts, count);
    return attempts;
}

static double distance_squared(const ThrongDescent *search, const ThrongGuess *one, const ThrongGuess *other) {
    double sum = 0;
    for (int d = 0; d < search->dimensions; d++)
        sum += throng_square(one->at[d] - other->at[d]);
    return sum;
}

static double cost_of(const ThrongDescent *search, const ThrongAttempt *attempt) {
    return throng_sum_of_squares(attempt->residuals) +
           distance_squared(search, &attempt->guess, &search->prior) / throng_square(PRIOR_REACH);
}

static const ThrongAttempt *best_attempt(const ThrongDescent *search) {
    const ThrongAttempt *best = NULL;
    for (guint i = 0; i < search->attempts->len; i++) {
        const ThrongAttempt *attempt = &g_array_index(search->attempts, ThrongAttempt, i);
        best = attempt->residuals && (!best || cost_of(search, attempt) < cost_of(search, best)) ? attempt : best;
    }
    return best;
}

bool throng_descent_jump(ThrongDescent *search) {
    const ThrongAttempt *best = best_attempt(search);
    if (best)
        search->centre = best->guess;
    return best;
}

/* Solves in place for each column. `matrix` is symmetric and positive definite, and is lost. */
static void solve(gsl_matrix *matrix, gsl_matrix *columns) {
    gsl_linalg_cholesky_decomp1(matrix);
    gsl_linalg_cholesky_svx_mat(matrix, columns);
}

/* A column for each residual: its slope in each dimension, then its value at the centre. NULL without attempts. */
static gsl_matrix *fit_planes(const ThrongDescent *search, double radius) {
    const ThrongAttempt *best = best_attempt(search);
    if (!best)
        return NULL;
    size_t terms = search->dimensions + 1;
    g_autoptr(gsl_matrix) normal = gsl_matrix_calloc(terms, terms);
    gsl_matrix *planes = gsl_matrix_calloc(terms, best->residuals->len);
    for (guint i = 0; i < search->attempts->len; i++) {
        const ThrongAttempt *attempt = &g_array_index(search->attempts, ThrongAttempt, i);
        if (!attempt->residuals)
            continue;
        double row[THRONG_MOST_PARAMETERS + 1];
        for (size_t d = 0; d < terms; d++)
            row[d] = d + 1 < terms ? attempt->guess.at[d] - search->centre.at[d] : 1;
        double nearness = exp(-distance_squared(search, &attempt->guess, &search->centre) /
                              (2 * throng_square(KERNEL_RADII * radius)));
        double weight = nearness / (1 + (cost_of(search, attempt) - cost_of(search, best)) / CLIFF);
        gsl_vector_view place = gsl_vector_view_array(row, terms);
        gsl_vector_view residuals = gsl_vector_view_array((double *)attempt->residuals->data, attempt->residuals->len);
        gsl_blas_dger(weight, &place.vector, &place.vector, normal);
        gsl_blas_dger(weight, &place.vector, &residuals.vector, planes);
    }
    gsl_matrix_add_diagonal(normal, RIDGE);
    solve(normal, planes);
    return planes;
}

/* The Jacobian's square, with the gradient as one more row and column. */
static gsl_matrix *curvature_of(const ThrongDescent *search, double radius) {
    g_autoptr(gsl_matrix) planes = fit_planes(search, radius);
    gsl_matrix *square = gsl_matrix_calloc(search->dimensions + 1, search->dimensions + 1);
    if (planes)
        gsl_blas_dgemm(CblasNoTrans, CblasTrans, 1, planes, planes, 0, square);
    return square;
}

/* Coordinate descent on the damped quadratic, which keeps to the cube where a plain solution would leave it. */
static ThrongGuess descend(const ThrongDescent *search, const gsl_matrix *square, double damping) {
    enum {
        SWEEPS = 200
    };
    int count = search->dimensions;
    double pull = 1 / throng_square(PRIOR_REACH);
    ThrongGuess next = search->centre;
    for (int turn = 0; turn < SWEEPS * count; turn++) {
        int d = turn % count;
        double slope = gsl_matrix_get(square, d, count) + pull * (next.at[d] - search->prior.at[d]) +
                       damping * (next.at[d] - search->centre.at[d]);
        for (int k = 0; k < count; k++)
            slope += gsl_matrix_get(square, d, k) * (next.at[k] - search->centre.at[k]);
        next.at[d] = CLAMP(next.at[d] - slope / (gsl_matrix_get(square, d, d) + pull + damping), 0, 1);
    }
    return next;
}

void throng_descent_step(ThrongDescent *search, double shrink) {
    g_autoptr(gsl_matrix) square = curvature_of(search, search->radius);
    ThrongGuess next = descend(search, square, 0);
    for (int power = 0; distance_squared(search, &next, &search->centre) > throng_square(LONGEST_STEP * search->radius);
         power++)
        next = descend(search, square, exp2(power));
    search->centre = next;
    search->radius *= shrink;
}

ThrongGuess throng_descent_leeway(const ThrongDescent *search) {
    g_autoptr(gsl_matrix) square = curvature_of(search, FIRST_RADIUS);
    gsl_matrix_view information = gsl_matrix_submatrix(square, 0, 0, search->dimensions, search->dimensions);
    gsl_matrix_add_diagonal(&information.matrix, RANGE_INFORMATION);
    gsl_linalg_cholesky_decomp1(&information.matrix);
    gsl_linalg_cholesky_invert(&information.matrix);
    ThrongGuess leeway = {{0}};
    for (int d = 0; d < search->dimensions; d++)
        leeway.at[d] = 1 / sqrt(fmax(1 / gsl_matrix_get(square, d, d) - RANGE_INFORMATION, RIDGE));
    return leeway;
}
