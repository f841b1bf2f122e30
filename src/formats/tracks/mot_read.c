#include "formats/tracks/mot_file.h"

#include "core/limits.h"
#include "core/statistics.h"
#include "formats/tracks/box_classes.h"

typedef enum {
    FRAME,
    LEFT,
    TOP,
    WIDTH,
    HEIGHT,
    SCORE,
    FIELDS,
} Field;

static const struct {
    const char *name, *headings;
    int column;
} LAYOUT[FIELDS] = {
    {"frame", THRONG_FRAME_NAMES, 0},
    {"left", "left|bb_left|bbox_left|x1|xmin|x_min|x", 2},
    {"top", "top|bb_top|bbox_top|y1|ymin|y_min|y", 3},
    {"width", "width|bb_width|bbox_width|w", 4},
    {"height", "height|bb_height|bbox_height|h", 5},
    {"score", "score|conf|confidence", 6},
};

enum {
    MOST_SAMPLED_SCORES = 1 << 16,
    FEWEST_TELLING_ROWS = 20,
};

static const double LARGEST_PX = 1e6;
/* The score that this share of the boxes stay below is taken to mean this confidence. */
static const double TOP_SHARE = 0.99;
static const double TOP_CONFIDENCE = 0.97;
/* Scores with a sign are log odds. Wider ones are first drawn in to this. */
static const double WIDEST_LOG_ODDS = 8;
static const double SMALLEST_PERSON_PX = 2;
static const double MOST_OUTSIDE_SHARE = 0.1;
static const double UNREMARKED_SHARE = 0.2; /* of the footage, before the first box and after the last */

typedef struct {
    ThrongBox box;
    float score;
} Row;

/* Successive rows of one frame. */
typedef struct {
    int frame, count;
    int64_t first;
} Batch;

struct ThrongMotFile {
    char *path;
    ThrongSpill *rows;
    GArray *batches;
    guint next_batch;
    bool from_zero;
    char *remark;      /* on its classes, or NULL */
    double odds_scale; /* 0 for scores without a sign */
    double top_score;  /* 0 where the scores say nothing */
};

typedef struct {
    int columns[FIELDS];
    bool corners; /* the width and the height are given as the right and the bottom */
    bool centres; /* the left and the top are given as the middle */
    bool in_mot_order;
    int width, height;
    int rows, tiny, outside, like_corners;
} Reading;

static bool find_named_columns(ThrongTable *table, Reading *reading) {
    int *columns = reading->columns;
    for (Field field = 0; field < FIELDS; field++)
        columns[field] = throng_table_column(table, LAYOUT[field].headings);
    reading->corners = columns[WIDTH] < 0 && columns[HEIGHT] < 0;
    reading->centres = !reading->corners && columns[LEFT] < 0 && columns[TOP] < 0;
    if (reading->corners) {
        columns[WIDTH] = throng_table_column(table, "right|x2|xmax|x_max");
        columns[HEIGHT] = throng_table_column(table, "bottom|y2|ymax|y_max");
    }
    if (reading->centres) {
        columns[LEFT] = throng_table_column(table, "xc|cx|xcenter|x_center|x_centre|center_x|centre_x");
        columns[TOP] = throng_table_column(table, "yc|cy|ycenter|y_center|y_centre|center_y|centre_y");
    }
    return MIN(MIN(MIN(columns[LEFT], columns[TOP]), MIN(columns[WIDTH], columns[HEIGHT])), columns[FRAME]) >= 0;
}

/* Without all the names, the order is MOTChallenge's, unless a name says otherwise. */
static bool find_columns(ThrongTable *table, const char *path, Reading *reading, ThrongError *error) {
    int *columns = reading->columns, width = throng_table_width(table);
    bool named = find_named_columns(table, reading);
    reading->in_mot_order = !named;
    if (named)
        return true;
    reading->corners &= columns[WIDTH] >= 0;
    reading->centres &= columns[LEFT] >= 0;
    for (Field field = 0; field < FIELDS; field++) {
        if (columns[field] >= 0 && columns[field] != LAYOUT[field].column)
            return throng_fail(error,
                               "%s: its header does not name every column that is needed; call them frame, left, top, "
                               "width, height and score",
                               path);
        columns[field] = LAYOUT[field].column < width ? LAYOUT[field].column : -1;
    }
    return width == 0 || columns[HEIGHT] >= 0 ||
           throng_fail(error, "%s: rows have %d cells; give frame,id,left,top,width,height,score", path, width);
}

static bool read_row(ThrongTable *table, const Reading *reading, int *frame, Row *row, ThrongError *error) {
    if (!throng_table_whole(table, reading->columns[FRAME], LAYOUT[FRAME].name, frame, error))
        return false;
    if (*frame < 0)
        return throng_table_fail(table, error, "the frame is %d; frames count from 1", *frame);
    double cells[FIELDS] = {0};
    for (Field field = LEFT; field < FIELDS; field++) {
        int column = reading->columns[field];
        if (column >= 0 && !throng_table_number(table, column, LAYOUT[field].name, &cells[field], error))
            return false;
        if (fabs(cells[field]) > (field == SCORE ? G_MAXFLOAT : LARGEST_PX))
            return throng_table_fail(table, error, "the %s is %g, which is too large; check the columns",
                                     LAYOUT[field].name, cells[field]);
    }
    for (Field field = WIDTH; field <= HEIGHT; field++) {
        cells[field] -= reading->corners ? cells[field - WIDTH + LEFT] : 0;
        if (cells[field] < 0)
            return throng_table_fail(table, error, "the %s is %g; give frame,id,left,top,width,height,score",
                                     LAYOUT[field].name, cells[field]);
        cells[field - WIDTH + LEFT] -= reading->centres ? cells[field] / 2 : 0;
    }
    *row = (Row){{cells[LEFT] - 1, cells[TOP] - 1, cells[WIDTH], cells[HEIGHT]}, cells[SCORE]};
    return true;
}

static void add_row(ThrongMotFile *file, Reading *reading, int frame, Row row) {
    ThrongBox box = row.box;
    bool tiny = box.height < SMALLEST_PERSON_PX || box.width < SMALLEST_PERSON_PX / 4;
    bool outside = throng_box_shared_area(box, (ThrongBox){0, 0, reading->width, reading->height}) == 0;
    reading->rows++;
    reading->tiny += tiny;
    reading->outside += outside && !tiny;
    reading->like_corners += box.width > box.left && box.height > box.top && box.left + box.top > box.height / 2;
    if (tiny || outside)
        return;
    GArray *batches = file->batches;
    int64_t index = throng_spill_append(file->rows, &row, sizeof row) / (int64_t)sizeof row;
    if (!batches->len || g_array_index(batches, Batch, batches->len - 1).frame != frame)
        g_array_append_vals(batches, &(Batch){frame, 0, index}, 1);
    g_array_index(batches, Batch, batches->len - 1).count++;
}

static bool check_boxes(const char *path, const Reading *reading, ThrongError *error) {
    if (reading->rows == 0)
        return throng_fail(error, "%s: there are no boxes in it; give rows of frame,id,left,top,width,height,score",
                           path);
    if (reading->tiny > reading->rows / 2)
        return throng_fail(error, "%s: most boxes are under %g pixels tall; give pixels, not shares of the picture",
                           path, SMALLEST_PERSON_PX);
    if (reading->rows >= FEWEST_TELLING_ROWS && reading->like_corners > 0.8 * reading->rows)
        return throng_fail(error, "%s: cells 5 and 6 look like the right and the bottom; give the width and the height",
                           path);
    if (reading->outside > MOST_OUTSIDE_SHARE * reading->rows)
        return throng_fail(error, "%s: %d of %d boxes lie outside the video's %dx%d pixels; give boxes at that size",
                           path, reading->outside, reading->rows, reading->width, reading->height);
    return true;
}

static int by_frame(const void *a, const void *b) {
    return ((const Batch *)a)->frame - ((const Batch *)b)->frame;
}

static bool order_frames(ThrongMotFile *file, ThrongError *error) {
    g_array_sort(file->batches, by_frame);
    Batch *batches = (Batch *)file->batches->data;
    for (guint i = 0, boxes = 0; i < file->batches->len; i++) {
        batches[i].frame += file->from_zero;
        boxes = batches[i].count + (i > 0 && batches[i - 1].frame == batches[i].frame ? boxes : 0);
        if (boxes > THRONG_MOST_BOXES)
            return throng_fail(error, "%s: frame %d has more than %d boxes; raise the detector's threshold", file->path,
                               batches[i].frame - file->from_zero, THRONG_MOST_BOXES);
    }
    return true;
}

static double unsigned_score(const ThrongMotFile *file, double score) {
    return file->odds_scale > 0 ? 1 / (1 + exp(-score * file->odds_scale)) : score;
}

static void learn_scores(ThrongMotFile *file) {
    g_autoptr(GArray) scores = throng_values_new();
    int count = throng_spill_count(file->rows, Row);
    for (int i = 0; i < count; i += 1 + count / MOST_SAMPLED_SCORES) {
        Row row;
        throng_spill_get(file->rows, i, &row);
        throng_values_add(scores, row.score);
    }
    double least = throng_values_quantile(scores, 0), top = throng_values_quantile(scores, TOP_SHARE);
    if (!(top > least))
        return;
    if (least < 0)
        file->odds_scale = WIDEST_LOG_ODDS / MAX(fabs(top), WIDEST_LOG_ODDS);
    file->top_score = unsigned_score(file, top);
}

ThrongMotFile *throng_mot_read(const char *path, int width, int height, const char *wanted, ThrongError *error) {
    g_autoptr(ThrongTable) table = throng_table_open(path, error);
    Reading reading = {.width = width, .height = height};
    if (!table || !find_columns(table, path, &reading, error))
        return NULL;
    g_autoptr(ThrongMotFile) file = g_new0(ThrongMotFile, 1);
    file->path = g_strdup(path);
    file->rows = throng_spill_new();
    file->batches = g_array_new(FALSE, FALSE, sizeof(Batch));
    g_autoptr(ThrongBoxClasses) classes = throng_box_classes_new(table, reading.in_mot_order, wanted);
    while (throng_table_next(table)) {
        int frame = 0;
        Row row = {0};
        if (!read_row(table, &reading, &frame, &row, error))
            return NULL;
        file->from_zero |= frame == 0;
        if (throng_box_classes_keep(classes, table))
            add_row(file, &reading, frame, row);
    }
    if (!throng_table_finish(table, error) || !throng_box_classes_finish(classes, path, &file->remark, error) ||
        !check_boxes(path, &reading, error) || !order_frames(file, error))
        return NULL;
    learn_scores(file);
    return throng_spill_check(file->rows, error) ? g_steal_pointer(&file) : NULL;
}

int throng_mot_take(ThrongMotFile *file, int previous_frame, int frame, GArray *detections) {
    const Batch *batches = (const Batch *)file->batches->data;
    g_array_set_size(detections, 0);
    guint first = file->next_batch;
    while (file->next_batch < file->batches->len && batches[file->next_batch].frame <= frame)
        file->next_batch++;
    int taken = file->next_batch > first ? batches[file->next_batch - 1].frame : 0;
    if (taken <= previous_frame)
        return 0;
    for (const Batch *batch = batches + first; batch < batches + file->next_batch; batch++) {
        for (int i = 0; batch->frame == taken && i < batch->count; i++) {
            Row row;
            throng_spill_get(file->rows, batch->first + i, &row);
            double share = file->top_score > 0 ? unsigned_score(file, row.score) / file->top_score : 1;
            ThrongDetection detection = {
                .box = row.box, .confidence = TOP_CONFIDENCE * CLAMP(share, 0, 1), .velocity = {NAN, NAN}};
            g_array_append_val(detections, detection);
        }
    }
    return taken;
}

int throng_mot_stride(const ThrongMotFile *file) {
    const Batch *batches = (const Batch *)file->batches->data;
    g_autoptr(GArray) strides = throng_values_new();
    for (guint i = 1; i < file->batches->len && strides->len < MOST_SAMPLED_SCORES; i++)
        if (batches[i].frame > batches[i - 1].frame)
            throng_values_add(strides, batches[i].frame - batches[i - 1].frame);
    return strides->len ? (int)throng_values_median(strides) : 1;
}

bool throng_mot_finish(const ThrongMotFile *file, ThrongRun *run, ThrongError *error) {
    const ThrongInput *input = &run->input;
    int first = g_array_index(file->batches, Batch, 0).frame;
    int last = g_array_index(file->batches, Batch, file->batches->len - 1).frame;
    int uncovered = MAX(first - input->first_frame, 0) + MAX(input->last_frame - last, 0);
    if (first > input->last_frame || last < input->first_frame)
        return throng_fail(error,
                           "%s: its boxes are in frames %d to %d, and frames %d to %d were analysed; check that it "
                           "belongs to this video",
                           file->path, first, last, input->first_frame, input->last_frame);
    if (file->remark)
        throng_run_warn(run, "%s", file->remark);
    if (file->from_zero)
        throng_run_warn(run, "%s has a frame 0, which was taken to be the video's first.", file->path);
    if (uncovered > UNREMARKED_SHARE * (input->last_frame - input->first_frame))
        throng_run_warn(run,
                        "%s has boxes in frames %d to %d only, so no one is tracked in the rest of frames %d to %d.",
                        file->path, first, last, input->first_frame, input->last_frame);
    return throng_spill_check(file->rows, error);
}

void throng_mot_free(ThrongMotFile *file) {
    if (!file)
        return;
    g_free(file->path);
    g_free(file->remark);
    throng_spill_free(file->rows);
    g_array_unref(file->batches);
    g_free(file);
}
