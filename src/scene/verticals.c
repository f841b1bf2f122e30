#include "scene/verticals.h"

#include <glib.h>

#include "cv/edges.h"

enum {
    CONVERGENCES = 116,
    ROLLS = 41,
    SHORTEST_PX = 18
};

static const double LEAST_CONVERGENCE = -0.3, MOST_CONVERGENCE = 2, MOST_ROLL = 0.15;
/* Deviations: of an edge's end, in pixels, and of the builder's work, in radians. */
static const double END_SD = 0.5, PLUMB_SD = 0.012;
/* A lens bends all edges alike, and one wall gives many. So they do not average out as their number suggests. */
static const double LENS_SD = 0.04, EDGES_A_WITNESS = 4;
/* Of the picture's width. An edge nearer to its side may be that of a black border. */
static const double BORDER = 0.04;

/* From the picture's centre, in its longer side. `lean` is the step to the right for each step down. */
typedef struct {
    double x, y, lean, sd;
} Upright;

static GArray *uprights_in(const ThrongImagePlane *luma) {
    int count = 0;
    g_autofree ThrongPictureEdge *edges =
        throng_cv_edges(luma->pixels, luma->width, luma->height, luma->stride, &count);
    GArray *uprights = g_array_new(FALSE, FALSE, sizeof(Upright));
    double side = MAX(luma->width, luma->height);
    for (int i = 0; i < count; i++) {
        ThrongPictureEdge edge = edges[i];
        double across = edge.to_x - edge.from_x, down = edge.to_y - edge.from_y;
        double x = (edge.from_x + edge.to_x - (double)luma->width) / 2,
               y = (edge.from_y + edge.to_y - (double)luma->height) / 2;
        bool is_border = fabs(x) > (0.5 - BORDER) * luma->width || fabs(down) > (1 - BORDER) * luma->height;
        if (fabs(down) > SHORTEST_PX && fabs(across) < 0.7 * fabs(down) && !is_border)
            g_array_append_val(uprights,
                               ((Upright){x / side, y / side, across / down, hypot(END_SD / down, PLUMB_SD)}));
    }
    return uprights;
}

/* The logarithm of a likelihood in which each edge may as well lie on the floor, and aim anywhere. */
static double support(const GArray *uprights, double convergence, double roll) {
    double sum = 0;
    for (guint i = 0; i < uprights->len; i++) {
        Upright one = g_array_index(uprights, Upright, i);
        double miss = (one.lean + (roll + convergence * one.x) / MAX(1 - convergence * one.y, 0.1)) / one.sd;
        sum += fabs(miss) < 5 ? log1p(exp(-miss * miss / 2) / (2 * one.sd)) : 0;
    }
    return sum / EDGES_A_WITNESS;
}

ThrongVerticals throng_verticals_find(const ThrongImagePlane *luma) {
    g_autoptr(GArray) uprights = uprights_in(luma);
    double most = 0, total = 0;
    ThrongPoint sum = {0, 0}, squares = {0, 0};
    for (int i = 0; i < CONVERGENCES; i++) {
        for (int k = 0; k < ROLLS; k++) {
            ThrongPoint at = {LEAST_CONVERGENCE + (MOST_CONVERGENCE - LEAST_CONVERGENCE) * i / (CONVERGENCES - 1),
                              MOST_ROLL * (2.0 * k / (ROLLS - 1) - 1)};
            /* Weights are kept relative to the heaviest so far. */
            double own = support(uprights, at.x, at.y), kept = exp(MIN(most - own, 0)),
                   weight = exp(MIN(own - most, 0));
            most = MAX(most, own);
            total = kept * total + weight;
            sum = throng_add(throng_scale(sum, kept), throng_scale(at, weight));
            squares =
                throng_add(throng_scale(squares, kept), (ThrongPoint){weight * at.x * at.x, weight * at.y * at.y});
        }
    }
    ThrongPoint mean = throng_scale(sum, 1 / total);
    ThrongVerticals found = {mean.x, sqrt(squares.x / total - mean.x * mean.x + LENS_SD * LENS_SD), mean.y,
                             sqrt(squares.y / total - mean.y * mean.y + PLUMB_SD * PLUMB_SD)};
    /* Where no place stands out, the mean is only that of the range that was tried. */
    return found.convergence_sd < (MOST_CONVERGENCE - LEAST_CONVERGENCE) / 10 ? found : THRONG_NO_VERTICALS;
}
