#include "detect/model/decode.h"

#include "detect/evidence.h"

enum {
    BOX_VALUES = 4,
    RANKED_VALUES = BOX_VALUES + 2,
    FINEST_STRIDE = 8,
    /* Networks that keep the COCO data set's own numbers have this many classes. There is no class 0, and 1 is a
     * person. */
    COCO_NUMBERS = 91,
};

static const double LEAST_SCORE = 0.1;
static const double LEAST_SIDE_PX = 1;
/* Neither the logarithm of a size nor a share of the input comes near this, and a mean size in pixels is far above. */
static const double LEAST_MEAN_PIXELS = 6;
static const double SAME_PERSON_OVERLAP = 0.6;

/* An output as a row of values for each candidate, whichever way round it is stored. */
typedef struct {
    const float *values;
    int rows, columns;
    bool is_transposed;
} Table;

static float value_at(Table table, int row, int column) {
    g_assert(table.values);
    return table.values[table.is_transposed ? (size_t)column * table.rows + row : (size_t)row * table.columns + column];
}

/* Empty unless the output is 1 x rows x columns, or 1 x rows. */
static Table table_of(const ThrongNetResult *result, int index, bool is_transposed) {
    const ThrongNetOutput *output = index < result->count ? &result->outputs[index] : NULL;
    if (!output || output->axes < 2 || output->axes > 3 || output->size[0] != 1 || output->count == 0)
        return (Table){0};
    int first = output->size[1], second = output->axes == 3 ? output->size[2] : 1;
    return (Table){output->values, is_transposed ? second : first, is_transposed ? first : second, is_transposed};
}

static bool has_two_outputs(ThrongOutputLayout layout) {
    return layout >= THRONG_LAYOUT_DETR_SOFTMAX;
}

static bool is_ranked(ThrongOutputLayout layout) {
    return layout == THRONG_LAYOUT_YOLO26 || layout == THRONG_LAYOUT_RTDETR_RANKED;
}

static bool has_objectness(ThrongOutputLayout layout) {
    return layout == THRONG_LAYOUT_YOLOX || layout == THRONG_LAYOUT_YOLOX_PIXELS;
}

bool throng_layout_has_grid(ThrongOutputLayout layout) {
    return has_objectness(layout) || layout == THRONG_LAYOUT_YOLOV8;
}

/* A DETR's two outputs come in either order. If both have four columns, the boxes are the second, as is usual. */
static int box_output(ThrongOutputLayout layout, const ThrongNetResult *result) {
    return has_two_outputs(layout) && table_of(result, 1, false).columns == BOX_VALUES;
}

static Table boxes_of(ThrongOutputLayout layout, const ThrongNetResult *result) {
    return table_of(result, box_output(layout, result), layout == THRONG_LAYOUT_YOLOV8);
}

static Table scores_of(ThrongOutputLayout layout, const ThrongNetResult *result) {
    return has_two_outputs(layout) ? table_of(result, 1 - box_output(layout, result), false) : boxes_of(layout, result);
}

static bool covers_grids(int candidates, ThrongInputSize input) {
    int cells = 0;
    for (int stride = FINEST_STRIDE; stride <= 2 * THRONG_INPUT_STEP_PX; stride *= 2) {
        cells += (input.width / stride) * (input.height / stride);
        if (stride >= THRONG_INPUT_STEP_PX && cells == candidates)
            return true;
    }
    return false;
}

bool throng_layout_fits(ThrongOutputLayout layout, const ThrongNetResult *result, ThrongInputSize input) {
    Table boxes = boxes_of(layout, result);
    if (has_two_outputs(layout))
        return boxes.columns == BOX_VALUES && scores_of(layout, result).rows == boxes.rows;
    if (is_ranked(layout))
        return boxes.columns == RANKED_VALUES;
    return boxes.columns > BOX_VALUES + has_objectness(layout) &&
           (!throng_layout_has_grid(layout) || covers_grids(boxes.rows, input));
}

static double column_mean(Table table, int column) {
    double sum = 0;
    for (int row = 0; row < table.rows; row++)
        sum += value_at(table, row, column);
    return sum / table.rows;
}

static bool are_shares(Table table, int first_column, int columns) {
    for (int row = 0; row < table.rows; row++)
        for (int column = first_column; column < first_column + columns; column++)
            if (!(value_at(table, row, column) >= 0 && value_at(table, row, column) <= 1))
                return false;
    return true;
}

static bool are_class_numbers(Table table, int column) {
    for (int row = 0; row < table.rows; row++)
        if (value_at(table, row, column) != fabsf(roundf(value_at(table, row, column))))
            return false;
    return true;
}

/* In a blank picture every independent logit is negative, while that of "no object" is positive. */
static ThrongOutputLayout detr_layout(const ThrongNetResult *blank) {
    Table scores = scores_of(THRONG_LAYOUT_DETR_SOFTMAX, blank);
    if (!are_shares(boxes_of(THRONG_LAYOUT_DETR_SOFTMAX, blank), 0, BOX_VALUES))
        return THRONG_LAYOUT_UNKNOWN;
    if (are_shares(scores, 0, scores.columns))
        return scores.columns == 1 ? THRONG_LAYOUT_DETR_PEOPLE : THRONG_LAYOUT_UNKNOWN;
    return scores.columns > 1 && column_mean(scores, scores.columns - 1) > 0 ? THRONG_LAYOUT_DETR_SOFTMAX
                                                                             : THRONG_LAYOUT_DETR_SIGMOID;
}

ThrongOutputLayout throng_layout_of(const ThrongNetResult *blank, ThrongInputSize input) {
    Table table = table_of(blank, 0, false);
    if (throng_layout_fits(THRONG_LAYOUT_YOLOV8, blank, input))
        return THRONG_LAYOUT_YOLOV8;
    if (throng_layout_fits(THRONG_LAYOUT_YOLOX, blank, input))
        return column_mean(table, 3) > LEAST_MEAN_PIXELS ? THRONG_LAYOUT_YOLOX_PIXELS : THRONG_LAYOUT_YOLOX;
    if (throng_layout_fits(THRONG_LAYOUT_DETR_SOFTMAX, blank, input))
        return detr_layout(blank);
    /* A YOLO with NMS built in pads its list with zeros. */
    if (table.columns == RANKED_VALUES && are_shares(table, BOX_VALUES, 1) && are_class_numbers(table, BOX_VALUES + 1))
        return are_shares(table, 0, BOX_VALUES) && column_mean(table, 3) > 0 ? THRONG_LAYOUT_RTDETR_RANKED
                                                                             : THRONG_LAYOUT_YOLO26;
    return table.rows > 1 && table.columns > BOX_VALUES && are_shares(table, 0, table.columns) ? THRONG_LAYOUT_RTDETR
                                                                                               : THRONG_LAYOUT_UNKNOWN;
}

int throng_layout_classes(ThrongOutputLayout layout, const ThrongNetResult *result) {
    int columns = scores_of(layout, result).columns;
    return is_ranked(layout)         ? G_MAXINT
           : has_two_outputs(layout) ? columns - (layout == THRONG_LAYOUT_DETR_SOFTMAX)
                                     : columns - BOX_VALUES - has_objectness(layout);
}

static float softmax(Table logits, int row, int column) {
    float sum = 0;
    for (int other = 0; other < logits.columns; other++)
        sum += expf(value_at(logits, row, other) - value_at(logits, row, column));
    return 1 / sum;
}

static float score_of(ThrongOutputLayout layout, Table scores, int row, int class_index) {
    switch (layout) {
    case THRONG_LAYOUT_YOLOX:
    case THRONG_LAYOUT_YOLOX_PIXELS:
        return value_at(scores, row, BOX_VALUES) * value_at(scores, row, BOX_VALUES + 1 + class_index);
    case THRONG_LAYOUT_YOLO26:
    case THRONG_LAYOUT_RTDETR_RANKED:
        return value_at(scores, row, BOX_VALUES + 1) == class_index ? value_at(scores, row, BOX_VALUES) : 0;
    case THRONG_LAYOUT_DETR_SOFTMAX:
        return softmax(scores, row, class_index);
    case THRONG_LAYOUT_DETR_SIGMOID:
        return 1 / (1 + expf(-value_at(scores, row, class_index)));
    case THRONG_LAYOUT_DETR_PEOPLE:
        return value_at(scores, row, 0);
    default:
        return value_at(scores, row, BOX_VALUES + class_index);
    }
}

static ThrongBox box_around(float x, float y, float width, float height) {
    return (ThrongBox){x - width / 2, y - height / 2, width, height};
}

static ThrongBox box_in_cell(const float *v, int cell, ThrongInputSize input) {
    int stride = FINEST_STRIDE;
    for (; cell >= (input.width / stride) * (input.height / stride); stride *= 2)
        cell -= (input.width / stride) * (input.height / stride);
    int column = cell % (input.width / stride), row = cell / (input.width / stride);
    return throng_box_scaled(box_around(column + v[0], row + v[1], expf(v[2]), expf(v[3])), stride);
}

static ThrongBox box_of(ThrongOutputLayout layout, Table boxes, int row, ThrongInputSize input) {
    float v[BOX_VALUES];
    for (int i = 0; i < BOX_VALUES; i++)
        v[i] = value_at(boxes, row, i);
    switch (layout) {
    case THRONG_LAYOUT_YOLOX:
        return box_in_cell(v, row, input);
    case THRONG_LAYOUT_YOLOX_PIXELS:
    case THRONG_LAYOUT_YOLOV8:
        return box_around(v[0], v[1], v[2], v[3]);
    case THRONG_LAYOUT_YOLO26:
        return (ThrongBox){v[0], v[1], v[2] - v[0], v[3] - v[1]};
    default:
        return box_around(v[0] * input.width, v[1] * input.height, v[2] * input.width, v[3] * input.height);
    }
}

void throng_decode_candidates(ThrongOutputLayout layout, const ThrongNetResult *result, ThrongInputSize input,
                              int class_index, GArray *candidates) {
    Table boxes = boxes_of(layout, result), scores = scores_of(layout, result);
    if (class_index == 0 && has_two_outputs(layout) && throng_layout_classes(layout, result) == COCO_NUMBERS)
        class_index = 1;
    for (int row = 0; row < boxes.rows; row++) {
        float score = score_of(layout, scores, row, class_index);
        if (!(score >= LEAST_SCORE))
            continue;
        ThrongBox box = box_of(layout, boxes, row, input);
        ThrongDetection candidate = {.box = box, .confidence = MIN(score, 1), .velocity = {NAN, NAN}};
        if (box.width >= LEAST_SIDE_PX && box.height >= LEAST_SIDE_PX &&
            box.width + box.height < 2 * (input.width + input.height) && isfinite(box.left + box.top))
            g_array_append_val(candidates, candidate);
    }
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
    g_array_sort(candidates, throng_surest_first);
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
