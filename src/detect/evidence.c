#include "detect/evidence.h"

#include <gsl/gsl_statistics_double.h>

enum {
    TRUNK_COLUMNS = 3,
    TRUNK_ROWS = 3,
    BODY_COLUMNS = 5,
    BODY_ROWS = 10,
};

/* In body heights. */
static const double TRUNK_TOP = 0.1;
static const double TRUNK_HEIGHT = 0.45;
static const double TRUNK_WIDTH = 0.18;
static const double LEAST_WALKING_SPEED = 0.13; /* in a second */

ThrongNeighbours *throng_detection_neighbours(const ThrongDetection *detections, int count) {
    g_autofree ThrongPoint *middles = g_new(ThrongPoint, count);
    double heights = 0;
    for (int i = 0; i < count; i++) {
        middles[i] = throng_box_middle(detections[i].box);
        heights += detections[i].box.height;
    }
    return throng_neighbours_new(middles, count, heights / MAX(count, 1));
}

int throng_surest_first(const void *a, const void *b) {
    float one = ((const ThrongDetection *)a)->confidence, other = ((const ThrongDetection *)b)->confidence;
    return (one < other) - (one > other);
}

const ThrongDetection *throng_claim_partner(ThrongBox box, const GArray *people, double least_overlap, bool *taken) {
    int best = -1;
    for (guint i = 0; i < people->len; i++) {
        double overlap = taken[i] ? 0 : throng_box_overlap(box, g_array_index(people, ThrongDetection, i).box);
        best = overlap > least_overlap ? (int)i : best;
        least_overlap = MAX(least_overlap, overlap);
    }
    if (best < 0)
        return NULL;
    taken[best] = true;
    return &g_array_index(people, ThrongDetection, best);
}

ThrongBox throng_box_upper_part(ThrongBox box, float share) {
    return (ThrongBox){box.left, box.top, box.width, share * box.height};
}

bool throng_detection_stands(const ThrongDetection *detection) {
    return throng_length(detection->velocity) < LEAST_WALKING_SPEED * detection->box.height;
}

/* The middle of a cell of a grid over a strip as wide as the trunk. */
static ThrongPoint strip_point(ThrongBox box, double top, double height, int index, int columns, int rows) {
    int column = index % columns, row = index / columns;
    return (ThrongPoint){box.left + box.width / 2 + box.height * TRUNK_WIDTH * ((column + 0.5) / columns - 0.5),
                         box.top + box.height * (top + height * (row + 0.5) / rows)};
}

ThrongPoint throng_trunk_velocity(const ThrongMotion *motion, ThrongBox box) {
    double u[TRUNK_COLUMNS * TRUNK_ROWS], v[G_N_ELEMENTS(u)];
    for (size_t i = 0; i < G_N_ELEMENTS(u); i++) {
        ThrongPoint flow =
            throng_motion_sample(motion, strip_point(box, TRUNK_TOP, TRUNK_HEIGHT, (int)i, TRUNK_COLUMNS, TRUNK_ROWS));
        u[i] = flow.x;
        v[i] = flow.y;
    }
    return (ThrongPoint){gsl_stats_median(u, 1, G_N_ELEMENTS(u)), gsl_stats_median(v, 1, G_N_ELEMENTS(v))};
}

static ThrongBox moved(ThrongBox box, ThrongPoint velocity, double elapsed_s) {
    return throng_box_moved(box, throng_scale(velocity, elapsed_s));
}

ThrongPoint throng_flow_under(const ThrongMotion *motion, const ThrongDetection *person, double elapsed_s) {
    ThrongPoint guess = isnan(person->velocity.x) ? throng_trunk_velocity(motion, person->box) : person->velocity;
    return throng_trunk_velocity(motion, moved(person->box, guess, elapsed_s));
}

void throng_carry_detections(GArray *detections, const ThrongMotion *motion, double elapsed_s) {
    for (guint i = 0; i < detections->len; i++) {
        ThrongDetection *detection = &g_array_index(detections, ThrongDetection, i);
        detection->velocity = throng_flow_under(motion, detection, elapsed_s);
        detection->box = moved(detection->box, detection->velocity, elapsed_s);
    }
}

double throng_body_cover(const ThrongImagePlane *mask, ThrongBox box) {
    int inside = 0, covered = 0;
    for (int i = 0; i < BODY_COLUMNS * BODY_ROWS; i++) {
        ThrongPoint at = strip_point(box, 0, 1, i, BODY_COLUMNS, BODY_ROWS);
        if (at.x < 0 || at.y < 0 || at.x >= mask->width || at.y >= mask->height)
            continue;
        inside++;
        covered += throng_row(mask, (int)at.y)[(int)at.x] != 0;
    }
    return (double)covered / MAX(inside, 1);
}
