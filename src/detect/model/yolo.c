#include "detect/model/yolo.h"

#include "detect/evidence.h"
#include "detect/model/tiles.h"

enum {
    BOX_VALUES = 4,
    FINEST_STRIDE = 8,
};

static const double LEAST_SCORE = 0.1;
static const double LEAST_SIDE_PX = 1;
/* No logarithm of a size comes near this, and the mean size in pixels is far above it. */
static const double LEAST_MEAN_PIXELS = 6;
static const double SAME_PERSON_OVERLAP = 0.6;

static bool covers_grids(int candidates, int width, int height) {
    int cells = 0;
    for (int stride = FINEST_STRIDE; stride <= 2 * THRONG_INPUT_STEP_PX; stride *= 2) {
        cells += (width / stride) * (height / stride);
        if (stride >= THRONG_INPUT_STEP_PX && cells == candidates)
            return true;
    }
    return false;
}

static bool has_rows(ThrongYoloLayout layout) {
    return layout == THRONG_YOLOX || layout == THRONG_YOLOX_PIXELS;
}

static float value_of(const ThrongTensor *output, ThrongYoloLayout layout, int candidate, int index) {
    return has_rows(layout) ? output->values[(size_t)candidate * output->size[2] + index]
                            : output->values[(size_t)index * output->size[2] + candidate];
}

ThrongYoloLayout throng_yolo_layout(const ThrongTensor *output, int width, int height, bool gives_distances) {
    if (output->axes != 3 || output->size[0] != 1)
        return THRONG_YOLO_UNKNOWN;
    if (covers_grids(output->size[2], width, height) && output->size[1] > BOX_VALUES)
        return gives_distances ? THRONG_YOLOV8 : THRONG_YOLOV8_PIXELS;
    if (!covers_grids(output->size[1], width, height) || output->size[2] <= BOX_VALUES + 1)
        return THRONG_YOLO_UNKNOWN;
    double heights = 0;
    for (int i = 0; i < output->size[1]; i++)
        heights += value_of(output, THRONG_YOLOX, i, 3);
    return heights / output->size[1] > LEAST_MEAN_PIXELS ? THRONG_YOLOX_PIXELS : THRONG_YOLOX;
}

int throng_yolo_classes(const ThrongTensor *output, ThrongYoloLayout layout) {
    return has_rows(layout) ? output->size[2] - BOX_VALUES - 1 : output->size[1] - BOX_VALUES;
}

static ThrongBox box_around(float x, float y, float width, float height) {
    return (ThrongBox){x - width / 2, y - height / 2, width, height};
}

static ThrongBox box_of(const ThrongTensor *output, ThrongYoloLayout layout, int candidate, int width, int height) {
    float v[BOX_VALUES];
    for (int i = 0; i < BOX_VALUES; i++)
        v[i] = value_of(output, layout, candidate, i);
    int stride = FINEST_STRIDE;
    for (; candidate >= (width / stride) * (height / stride); stride *= 2)
        candidate -= (width / stride) * (height / stride);
    int column = candidate % (width / stride), row = candidate / (width / stride);
    if (layout == THRONG_YOLOX)
        return throng_box_scaled(box_around(column + v[0], row + v[1], expf(v[2]), expf(v[3])), stride);
    if (layout == THRONG_YOLOV8)
        return throng_box_scaled((ThrongBox){column + 0.5F - v[0], row + 0.5F - v[1], v[0] + v[2], v[1] + v[3]},
                                 stride);
    return box_around(v[0], v[1], v[2], v[3]);
}

void throng_yolo_decode(const ThrongTensor *output, ThrongYoloLayout layout, int width, int height, int class_index,
                        GArray *candidates) {
    for (int i = 0; i < output->size[has_rows(layout) ? 1 : 2]; i++) {
        float score = value_of(output, layout, i, BOX_VALUES + has_rows(layout) + class_index);
        if (has_rows(layout))
            score *= value_of(output, layout, i, BOX_VALUES);
        if (!(score >= LEAST_SCORE))
            continue;
        ThrongDetection candidate = {
            .box = box_of(output, layout, i, width, height), .confidence = MIN(score, 1), .velocity = {NAN, NAN}};
        ThrongBox box = candidate.box;
        if (box.width >= LEAST_SIDE_PX && box.height >= LEAST_SIDE_PX &&
            box.width + box.height < 2 * (width + height) && isfinite(box.left + box.top))
            g_array_append_val(candidates, candidate);
    }
}

static int by_falling_confidence(const void *a, const void *b) {
    float first = ((const ThrongDetection *)a)->confidence, second = ((const ThrongDetection *)b)->confidence;
    return (first < second) - (first > second);
}

/* Takes the confidence of those that it outvotes. */
static ThrongBox vote(ThrongDetection *candidates, ThrongBox winner, const GArray *near) {
    ThrongBox sum = {0};
    float weights = 0;
    for (guint i = 0; i < near->len; i++) {
        ThrongDetection *other = &candidates[g_array_index(near, int, i)];
        if (throng_box_overlap(winner, other->box) < SAME_PERSON_OVERLAP)
            continue;
        float weight = other->confidence * other->confidence;
        ThrongBox part = throng_box_scaled(other->box, weight);
        sum = (ThrongBox){sum.left + part.left, sum.top + part.top, sum.width + part.width, sum.height + part.height};
        weights += weight;
        other->confidence = 0;
    }
    return weights > 0 ? throng_box_scaled(sum, 1 / weights) : winner;
}

void throng_merge_candidates(GArray *candidates) {
    g_array_sort(candidates, by_falling_confidence);
    ThrongDetection *all = (ThrongDetection *)candidates->data;
    g_autoptr(ThrongNeighbours) neighbours = throng_detection_neighbours(all, (int)candidates->len);
    g_autoptr(GArray) near = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(GArray) winners = g_array_new(FALSE, FALSE, sizeof(ThrongDetection));
    for (guint i = 0; i < candidates->len; i++) {
        ThrongDetection winner = all[i];
        if (winner.confidence == 0)
            continue;
        throng_neighbours_within(neighbours, throng_box_middle(winner.box),
                                 MAX(winner.box.width, winner.box.height) / 2, near);
        winner.box = vote(all, winner.box, near);
        g_array_append_val(winners, winner);
    }
    g_array_append_vals(g_array_set_size(candidates, 0), winners->data, winners->len);
}
