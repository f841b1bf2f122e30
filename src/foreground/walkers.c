#include "foreground/walkers.h"

#include <gsl/gsl_linalg.h>

#include "core/statistics.h"

enum {
    LEAST_HEIGHT_PX = 10,
    MOVED_LEVELS = 12,
    LEAST_AGREEING = 6,
    TRIALS = 400,
    REFITS = 12,
};

/* The outline of one person, seen from level to steeply above: width over height, and area over the box's. */
static const double LEAST_ASPECT = 0.2, MOST_ASPECT = 0.62, LEAST_FILL = 0.36, MOST_FILL = 0.9;
static const double LEAST_MOVED_SHARE = 0.2;
/* Stature, stride and a ragged outline together, as a share of height. */
static const double HEIGHT_SD = 0.07;
/* Height grows down the picture by stature over the camera's height, which is a metre at the least. */
static const double MOST_SLOPE = 1.7;
/* What is known of a box's shape beforehand counts as this many walkers. */
static const double USUAL_ASPECT = 0.37, ASPECT_WITNESSES = 30;
/* The spread of that shape, and what a blob far outside it is still worth. */
static const double ASPECT_SD = 0.07, ODD_SHAPE = 0.25;
/* Cameras are mounted nearly level, so height hardly changes along a row. */
static const double ROLL_SD = 0.08;

bool throng_blob_walks(const ThrongSample *samples, int count, int index, const ThrongBlobs *blobs, int label,
                       const ThrongImagePlane *region) {
    ThrongBlob blob = blobs->blobs[label];
    double aspect = (double)blob.width / blob.height, fill = (double)blob.area / blob.width / blob.height;
    if (blob.height < LEAST_HEIGHT_PX || aspect < LEAST_ASPECT || aspect > MOST_ASPECT || fill < LEAST_FILL ||
        fill > MOST_FILL)
        return false;
    for (int corner = 0; corner < 4; corner++)
        if (!throng_mask_at(region, (ThrongPoint){blob.left - 2 + corner % 2 * (blob.width + 3),
                                                  blob.top - 2 + (corner > 1) * (blob.height + 3)}))
            return false;
    /* Someone slow has hardly moved by the sample's second frame, but has by another sample. */
    const ThrongImagePlane *now = &samples[index].picture.y;
    const ThrongImagePlane *other =
        count > 2 ? &samples[index + 2 < count ? index + 2 : MAX(index - 2, 0)].later : &samples[index].later;
    int moved = 0;
    for (int y = blob.top; y < blob.top + blob.height; y++)
        for (int x = blob.left; x < blob.left + blob.width; x++)
            moved += throng_blob_at(blobs, x, y) == label &&
                     abs(throng_row(now, y)[x] - throng_row(other, y)[x]) > MOVED_LEVELS;
    return moved > LEAST_MOVED_SHARE * blob.area;
}

void throng_sample_classify(ThrongSample *sample, const ThrongBackground *background, const ThrongMixture *mixture) {
    sample->gain = throng_exposure_gain(&sample->picture.y, &background->picture.y, 1);
    ThrongEvidence evidence = throng_evidence_new(sample->later.width, sample->later.height);
    throng_mixture_classify(mixture, &sample->picture, sample->gain, &evidence);
    throng_plane_clear(&evidence.shade);
    throng_mask_above(&evidence.solid, &evidence.solid, 127);
    throng_mask_filter(&evidence.solid, THRONG_CV_CLOSE, 1, MAX(sample->later.height / 160, 1));
    sample->mask = evidence.solid;
}

/* In standard deviations. */
static double misfit(const ThrongWalker *walker, const ThrongPerspective *perspective) {
    double height = throng_height_at_foot(perspective, throng_box_foot(walker->box));
    return height > perspective->least ? (walker->box.height / height - 1) / HEIGHT_SD : INFINITY;
}

bool throng_walker_fits(const ThrongWalker *walker, const ThrongPerspective *perspective) {
    return fabs(misfit(walker, perspective)) < 2;
}

static double agreement(const ThrongWalker *walker, const ThrongPerspective *perspective) {
    return throng_square(MAX(1 - throng_square(misfit(walker, perspective) / 3), 0));
}

/* A person with their reflection is thinner than usual, and a couple wider. No shape is ruled out, since all are stubby
 * from above. */
static double shapeliness(const ThrongWalker *walker) {
    double oddness = (walker->box.width / walker->box.height - USUAL_ASPECT) / ASPECT_SD;
    return ODD_SHAPE + (1 - ODD_SHAPE) * exp(-oddness * oddness / 2);
}

/* Scraps of foreground outnumber people, so each blob counts by its height. A blob much taller than the plane counts
 * against it, but only a little: it may be people in file. */
static double support(const GArray *walkers, const double *shapes, const ThrongPerspective *perspective) {
    double sum = 0;
    for (guint i = 0; i < walkers->len; i++) {
        const ThrongWalker *walker = &g_array_index(walkers, ThrongWalker, i);
        double height = throng_height_at_foot(perspective, throng_box_foot(walker->box));
        sum += height * shapes[i] * (agreement(walker, perspective) - (walker->box.height > 1.4 * height ? 0.2 : 0));
    }
    return sum;
}

static ThrongPerspective best_guess(const GArray *walkers) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    ThrongPerspective best = {.least = LEAST_HEIGHT_PX};
    double most = -INFINITY;
    g_autofree double *shapes = g_new(double, walkers->len);
    for (guint i = 0; i < walkers->len; i++)
        shapes[i] = shapeliness(&g_array_index(walkers, ThrongWalker, i));
    for (int trial = 0; trial < TRIALS; trial++) {
        ThrongBox a = g_array_index(walkers, ThrongWalker, g_rand_int_range(random, 0, (int)walkers->len)).box;
        ThrongBox b = g_array_index(walkers, ThrongWalker, g_rand_int_range(random, 0, (int)walkers->len)).box;
        double slope = (a.height - b.height) / (throng_box_foot(a).y - throng_box_foot(b).y);
        slope = slope > 0 && slope < MOST_SLOPE ? slope : 0;
        ThrongPerspective guess = {a.height - slope * throng_box_foot(a).y, 0, slope, best.least, 0};
        double score = support(walkers, shapes, &guess);
        if (score > most) {
            most = score;
            best = guess;
        }
    }
    return best;
}

/* One step of reweighted least squares, with weak pulls that keep it solvable when everyone walks along one line. */
static void refit(const GArray *walkers, int height, ThrongPerspective *perspective) {
    double normal[3][3] = {{1e-12}}, sums[3] = {0}, plane[3], usual = 0, agreeing = 0;
    for (guint i = 0; i < walkers->len; i++) {
        const ThrongWalker *walker = &g_array_index(walkers, ThrongWalker, i);
        usual += agreement(walker, perspective) * walker->box.height;
        agreeing += agreement(walker, perspective);
    }
    usual /= agreeing;
    normal[1][1] = 1 / throng_square(ROLL_SD * MAX(perspective->per_y, 0.02));
    for (guint i = 0; i < walkers->len; i++) {
        const ThrongWalker *walker = &g_array_index(walkers, ThrongWalker, i);
        ThrongPoint foot = throng_box_foot(walker->box);
        /* The same few people are seen again and again, so a sighting is worth a fraction of a witness; and a scrap
         * near the horizon that happens to fit is worth no more than another. */
        double weight =
            agreement(walker, perspective) / throng_square(1.5 * HEIGHT_SD * MAX(walker->box.height, usual / 2));
        const double place[3] = {1, foot.x, foot.y};
        for (int row = 0; row < 3; row++) {
            sums[row] += weight * place[row] * walker->box.height;
            for (int column = 0; column < 3; column++)
                normal[row][column] += weight * place[row] * place[column];
        }
    }
    /* Commonly, people at the bottom are taller than those at the top by about the mean height. */
    double usual_slope = usual / height, pull = 1 / throng_square(1.5 * usual_slope);
    normal[2][2] += pull;
    sums[2] += pull * usual_slope;
    gsl_matrix_view matrix = gsl_matrix_view_array(normal[0], 3, 3);
    gsl_vector_view right = gsl_vector_view_array(sums, 3), result = gsl_vector_view_array(plane, 3);
    gsl_linalg_HH_solve(&matrix.matrix, &right.vector, &result.vector);
    *perspective = (ThrongPerspective){plane[0], plane[1], CLAMP(plane[2], -0.1, MOST_SLOPE), perspective->least, 0};
}

static bool any_fits(const GArray *walkers, const ThrongPerspective *perspective) {
    for (guint i = 0; i < walkers->len; i++)
        if (throng_walker_fits(&g_array_index(walkers, ThrongWalker, i), perspective))
            return true;
    return false;
}

ThrongWalkerFit throng_walkers_fit(const GArray *walkers, int height, const ThrongPerspective *guess) {
    ThrongWalkerFit fit = {0};
    if (walkers->len < LEAST_AGREEING)
        return fit;
    fit.perspective = guess ? *guess : best_guess(walkers);
    fit.perspective.least = LEAST_HEIGHT_PX;
    for (int step = 0; step < REFITS && any_fits(walkers, &fit.perspective); step++)
        refit(walkers, height, &fit.perspective);
    g_autoptr(GArray) aspects = throng_values_new(), heights = throng_values_new();
    for (guint i = 0; i < walkers->len; i++) {
        const ThrongWalker *walker = &g_array_index(walkers, ThrongWalker, i);
        if (throng_walker_fits(walker, &fit.perspective)) {
            throng_values_add(aspects, walker->box.width / walker->box.height);
            throng_values_add(heights, walker->box.height);
            fit.usual_foot = throng_between(fit.usual_foot, throng_box_foot(walker->box), 1.0 / heights->len);
        }
    }
    /* Blobs that are barely large enough to be taken are the largest of the scraps, not people. */
    if (heights->len < LEAST_AGREEING || throng_values_median(heights) < 1.4 * LEAST_HEIGHT_PX)
        return fit;
    fit.agreeing = (int)heights->len;
    fit.usual_px = throng_values_median(heights);
    fit.perspective.aspect = (fit.agreeing * throng_values_median(aspects) + ASPECT_WITNESSES * USUAL_ASPECT) /
                             (fit.agreeing + ASPECT_WITNESSES);
    fit.perspective.least = MAX(throng_values_quantile(heights, 0.02) / 2, LEAST_HEIGHT_PX);
    /* An outline is good to about a pixel, however many there are. */
    fit.uncertainty = hypot(2 * HEIGHT_SD / sqrt(heights->len), 1 / fit.usual_px);
    return fit;
}
