#include "detect/size_fit.h"

#include <gsl/gsl_linalg.h>

#include "core/statistics.h"
#include "detect/look.h"

enum {
    TRIALS = 400,
    REFITS = 12,
    LEAST_HEIGHT_PX = 4,
};

/* Stature, stride and the detector's own error together, as a share of height. */
static const double HEIGHT_SD = 0.08;
/* The part of that error which many boxes do not average out: of sure boxes, and of those guessed from a head. */
static const double SURE_BIAS = 0.03, GUESSED_BIAS = 0.13;
/* Height grows down the picture by stature over the camera's height, which is a metre at the least. */
static const double MOST_SLOPE = 1.7;
/* Cameras are mounted nearly level, so height hardly changes along a row. */
static const double ROLL_SD = 0.08;
/* Of the likely boxes: fewer than this do not stand for the rest. */
static const double MEASURED_SHARE = 0.2;
/* In its own heights. */
static const double EDGE_MARGIN = 0.03;

bool throng_box_is_inside(ThrongBox box, int width, int height) {
    double edge = EDGE_MARGIN * box.height;
    return MIN(box.left, box.top) > edge && box.left + box.width < width - edge && box.top + box.height < height - edge;
}

/* A fit's `least` is half the height of its far people. */
double throng_seen_height_at_middle(const ThrongPerspective *sizes, ThrongPoint middle) {
    return MAX(throng_height_at_middle(sizes, middle), 2 * sizes->least);
}

/* In standard deviations. */
static double misfit(ThrongBox box, const ThrongPerspective *perspective) {
    double height = throng_height_at_foot(perspective, throng_box_foot(box));
    return height > perspective->least ? (box.height / height - 1) / HEIGHT_SD : INFINITY;
}

bool throng_box_fits(ThrongBox box, const ThrongPerspective *perspective) {
    return fabs(misfit(box, perspective)) < 2;
}

/* Tukey's biweight, times the confidence. */
static double agreement(const ThrongDetection *person, const ThrongPerspective *perspective) {
    return person->confidence * throng_square(MAX(1 - throng_square(misfit(person->box, perspective) / 3), 0));
}

static double support(const GArray *people, const ThrongPerspective *perspective) {
    double sum = 0;
    for (guint i = 0; i < people->len; i++)
        sum += agreement(&g_array_index(people, ThrongDetection, i), perspective);
    return sum;
}

static ThrongPerspective best_guess(const GArray *people) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    ThrongPerspective best = {0};
    double most = -INFINITY;
    for (int trial = 0; trial < TRIALS; trial++) {
        ThrongBox a = g_array_index(people, ThrongDetection, g_rand_int_range(random, 0, (int)people->len)).box;
        ThrongBox b = g_array_index(people, ThrongDetection, g_rand_int_range(random, 0, (int)people->len)).box;
        double slope = (a.height - b.height) / (throng_box_foot(a).y - throng_box_foot(b).y);
        slope = slope > 0 && slope < MOST_SLOPE ? slope : 0;
        ThrongPerspective guess = {a.height - slope * throng_box_foot(a).y, 0, slope, LEAST_HEIGHT_PX, 0};
        double score = support(people, &guess);
        if (score > most) {
            most = score;
            best = guess;
        }
    }
    return best;
}

/* One step of reweighted least squares, with weak pulls that keep it solvable when everyone stands along one line. */
static void refit(const GArray *people, int height, ThrongPerspective *perspective) {
    double normal[3][3] = {{1e-12}}, sums[3] = {0}, plane[3], usual = 0, agreeing = support(people, perspective);
    if (agreeing == 0)
        return;
    normal[1][1] = 1 / throng_square(ROLL_SD * MAX(perspective->per_y, 0.02));
    for (guint i = 0; i < people->len; i++) {
        const ThrongDetection *person = &g_array_index(people, ThrongDetection, i);
        ThrongPoint foot = throng_box_foot(person->box);
        double share = agreement(person, perspective);
        double weight = share / throng_square(HEIGHT_SD * throng_height_at_foot(perspective, foot));
        const double place[3] = {1, foot.x, foot.y};
        usual += share * person->box.height / agreeing;
        for (int row = 0; row < 3; row++) {
            sums[row] += weight * place[row] * person->box.height;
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
    if (plane[2] >= -0.1 && plane[2] <= MOST_SLOPE)
        *perspective = (ThrongPerspective){plane[0], plane[1], plane[2], perspective->least, 0};
}

static void describe(const GArray *people, ThrongSizeFit *fit) {
    g_autoptr(GArray) aspects = throng_values_new(), heights = throng_values_new(), misfits = throng_values_new();
    for (guint i = 0; i < people->len; i++) {
        const ThrongDetection *person = &g_array_index(people, ThrongDetection, i);
        throng_values_add(misfits, MIN(fabs(misfit(person->box, &fit->perspective)) * HEIGHT_SD, 1));
        if (!throng_box_fits(person->box, &fit->perspective))
            continue;
        throng_values_add(aspects, person->box.width / person->box.height);
        throng_values_add(heights, person->box.height);
        fit->usual_foot = throng_between(fit->usual_foot, throng_box_foot(person->box), 1.0 / heights->len);
        fit->agreeing += person->confidence;
    }
    fit->perspective.aspect = throng_values_median(aspects);
    fit->is_guessed = fit->agreeing < THRONG_SURE * heights->len;
    /* Boxes that scatter more than people do are not all of people on one floor. */
    double excess = MAX(throng_values_median(misfits) - HEIGHT_SD, 0);
    fit->uncertainty =
        hypot(hypot(2 * HEIGHT_SD / sqrt(fit->agreeing), fit->is_guessed ? GUESSED_BIAS : SURE_BIAS), excess);
}

/* The boxes that measure best, if there are enough of them. */
static GArray *choose(const GArray *boxes, int width, int height) {
    GArray *people = g_array_new(FALSE, FALSE, sizeof(ThrongDetection));
    const struct {
        float least_confidence;
        bool is_inside;
    } passes[] = {{THRONG_SURE, true}, {THRONG_LIKELY, true}, {THRONG_LIKELY, false}};
    double enough = MAX(MEASURED_SHARE * throng_likely_count(boxes), 1);
    for (size_t pass = 0; pass < G_N_ELEMENTS(passes) && people->len < enough; pass++) {
        g_array_set_size(people, 0);
        for (guint i = 0; i < boxes->len; i++) {
            const ThrongDetection *person = &g_array_index(boxes, ThrongDetection, i);
            if (person->confidence >= passes[pass].least_confidence && person->box.height > LEAST_HEIGHT_PX &&
                (!passes[pass].is_inside || throng_box_is_inside(person->box, width, height)))
                g_array_append_vals(people, person, 1);
        }
    }
    return people;
}

ThrongSizeFit throng_size_fit(const GArray *boxes, int width, int height) {
    g_autoptr(GArray) people = choose(boxes, width, height);
    ThrongSizeFit fit = {0};
    if (!people->len)
        return fit;
    fit.perspective = best_guess(people);
    for (int step = 0; step < REFITS; step++)
        refit(people, height, &fit.perspective);
    describe(people, &fit);
    if (!(fit.agreeing > 0))
        return (ThrongSizeFit){0};
    /* Far people are seldom among those who measure best. */
    g_autoptr(GArray) heights = throng_values_new();
    for (guint i = 0; i < boxes->len; i++) {
        const ThrongDetection *person = &g_array_index(boxes, ThrongDetection, i);
        if (person->confidence >= THRONG_LIKELY && throng_box_fits(person->box, &fit.perspective))
            throng_values_add(heights, person->box.height);
    }
    fit.far_px = fmax(throng_values_quantile(heights, 0.05), throng_values_median(heights) / 2);
    fit.perspective.least = fit.far_px / 2;
    return fit;
}
