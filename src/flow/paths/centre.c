#include "flow/paths/centre.h"

#include <gsl/gsl_multifit.h>

enum {
    OVERHANG = THRONG_LONGEST_TRAIL / 2, /* bins beyond either end, into which the centre can grow */
    BINS = THRONG_LONGEST_TRAIL + 2 * OVERHANG,
    STATIONS_A_DEGREE = 7,
    HIGHEST_DEGREE = 7,
    HARMONICS = 3,
    SUBSTEPS = 4
};

/* The centre ends where fewer than this share of the tracks at its fullest place go on. */
static const double LEAST_SUPPORT = 0.4;
/* The cosine of the angle beyond which a track has turned off. */
static const double ALONG = 0.5;

typedef struct {
    ThrongPoint sum, across; /* weighted: of places, and of the unit vector to the centre's left */
    double weight;
    double passing; /* the weight of the tracks that pass, however many of their stations fall in it */
} Bin;

static ThrongPoint left_of(ThrongPoint heading) {
    return (ThrongPoint){-heading.y, heading.x};
}

/* Adds a track to the bins, moved sideways onto the centre. Returns how far to the centre's left it ran; NaN if it
 * nowhere goes the centre's way. */
static double add_track(Bin *bins, const ThrongTrail *centre, const ThrongTrail *track, double step_m) {
    int nearest[THRONG_LONGEST_TRAIL], counted = 0;
    double left_m = 0;
    for (int i = 0; i < track->count; i++) {
        nearest[i] = throng_trail_nearest(centre, track->stations[i].at);
        ThrongPathPoint station = centre->stations[nearest[i]];
        if (throng_dot(station.heading, track->stations[i].heading) <= ALONG) {
            nearest[i] = -1;
            continue;
        }
        left_m += throng_cross(station.heading, throng_subtract(track->stations[i].at, station.at));
        counted++;
    }
    left_m /= counted;
    int first = BINS, last = -1;
    for (int i = 0; i < track->count; i++) {
        if (nearest[i] < 0)
            continue;
        ThrongPathPoint station = centre->stations[nearest[i]];
        double along = throng_dot(station.heading, throng_subtract(track->stations[i].at, station.at)) / step_m;
        int index = OVERHANG + nearest[i] + (centre->closed ? 0 : (int)lround(CLAMP(along, -OVERHANG, OVERHANG)));
        ThrongPoint left = throng_scale(left_of(station.heading), track->weight);
        Bin *bin = &bins[index];
        bin->sum = throng_add(bin->sum, throng_scale(track->stations[i].at, track->weight));
        bin->sum = throng_subtract(bin->sum, throng_scale(left, left_m));
        bin->across = throng_add(bin->across, left);
        bin->weight += track->weight;
        first = MIN(first, index);
        last = MAX(last, index);
    }
    for (int index = first; index <= last; index++)
        bins[index].passing += track->weight;
    return left_m;
}

/* Term `k` at `share` of the way along. Chebyshev's polynomials keep the fit well conditioned. */
static double term(int k, double share, bool closed) {
    if (!closed)
        return cos(k * acos(2 * share - 1));
    int harmonic = (k + 1) / 2;
    return k % 2 ? sin(2 * G_PI * harmonic * share) : cos(2 * G_PI * harmonic * share);
}

/* The step is adjusted so that the last point falls just short of the end, or about a step before the beginning. */
static void space_evenly(ThrongPoints curve, bool closed, double step_m, GArray *points) {
    double length_m = throng_path_length(curve), steps = round(length_m / step_m);
    for (int i = 0; i < curve.count && steps > 0; i++)
        throng_points_advance(points, curve.points[i], length_m / (steps + (closed ? -0.25 : 0.25)));
}

/* Fits the bins, moved `left_m` sideways, and appends evenly spaced points of the curve. */
static void fit_curve(const Bin *bins, int count, double left_m, bool closed, double step_m, GArray *points) {
    int terms = closed ? 1 + 2 * HARMONICS : 2 + MIN(count / STATIONS_A_DEGREE, HIGHEST_DEGREE - 1);
    int spans = closed ? count : count - 1;
    terms = MIN(terms, count);
    double design[BINS * (HIGHEST_DEGREE + 1)], weights[BINS], values[2][BINS], fitted[2][HIGHEST_DEGREE + 1];
    double covariance[(HIGHEST_DEGREE + 1) * (HIGHEST_DEGREE + 1)], residual = 0;
    for (int i = 0; i < count; i++) {
        ThrongPoint sum = throng_add(bins[i].sum, throng_scale(bins[i].across, left_m));
        weights[i] = bins[i].weight;
        values[0][i] = weights[i] > 0 ? sum.x / weights[i] : 0;
        values[1][i] = weights[i] > 0 ? sum.y / weights[i] : 0;
        for (int k = 0; k < terms; k++)
            design[i * terms + k] = term(k, (double)i / spans, closed);
    }
    gsl_multifit_linear_workspace *work = gsl_multifit_linear_alloc(count, terms);
    for (int axis = 0; axis < 2; axis++) {
        gsl_matrix_view x = gsl_matrix_view_array(design, count, terms);
        gsl_matrix_view spread = gsl_matrix_view_array(covariance, terms, terms);
        gsl_vector_view w = gsl_vector_view_array(weights, count), y = gsl_vector_view_array(values[axis], count);
        gsl_vector_view c = gsl_vector_view_array(fitted[axis], terms);
        gsl_multifit_wlinear(&x.matrix, &w.vector, &y.vector, &c.vector, &spread.matrix, &residual, work);
    }
    gsl_multifit_linear_free(work);
    ThrongPoint curve[BINS * SUBSTEPS + 1] = {0};
    ThrongPoints path = {curve, spans * SUBSTEPS + 1};
    for (int i = 0; i < path.count; i++)
        for (int k = 0; k < terms; k++)
            curve[i] = throng_add(curve[i], throng_scale((ThrongPoint){fitted[0][k], fitted[1][k]},
                                                         term(k, (double)i / (path.count - 1), closed)));
    space_evenly(path, closed, step_m, points);
}

static void find_ends(const Bin *bins, int *first, int *last) {
    double fullest = 0;
    for (int i = 0; i < BINS; i++)
        fullest = MAX(fullest, bins[i].passing);
    for (*first = 0; bins[*first].passing < LEAST_SUPPORT * fullest;)
        ++*first;
    for (*last = BINS - 1; bins[*last].passing < LEAST_SUPPORT * fullest;)
        --*last;
}

double throng_centre_refit(ThrongTrail *centre, const GPtrArray *members, double step_m) {
    Bin bins[BINS] = {0};
    double weight = 0, sum = 0, squares = 0;
    for (guint i = 0; i < members->len; i++) {
        const ThrongTrail *track = members->pdata[i];
        double left_m = add_track(bins, centre, track, step_m);
        if (!isnan(left_m)) {
            weight += track->weight;
            sum += track->weight * left_m;
            squares += track->weight * left_m * left_m;
        }
    }
    if (!(weight > 0))
        return 0;
    int first = OVERHANG, last = OVERHANG + centre->count - 1;
    if (!centre->closed)
        find_ends(bins, &first, &last);
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(ThrongPoint));
    if (last - first + 1 >= THRONG_SHORTEST_TRAIL)
        fit_curve(bins + first, last - first + 1, sum / weight, centre->closed, step_m, points);
    if (points->len >= THRONG_SHORTEST_TRAIL) {
        ThrongTrail fitted = throng_trail_new((ThrongPoint *)points->data, MIN(points->len, THRONG_LONGEST_TRAIL),
                                              centre->closed, centre->weight);
        throng_trail_clear(centre);
        *centre = fitted;
    }
    return throng_band_width(weight, sum, squares);
}
