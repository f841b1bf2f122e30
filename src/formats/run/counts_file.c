#include "formats/run/counts_file.h"

#include "core/limits.h"
#include "formats/table/number.h"
#include "formats/table/table.h"

/* More than any one picture shows. */
static const double MOST_PEOPLE = 1e6;

static bool find_columns(ThrongTable *table, int *frame, int *count, ThrongError *error) {
    *frame = throng_table_column(table, THRONG_FRAME_NAMES);
    *count = throng_table_column(table, "count|counts|people|persons|people_count|number_of_people");
    bool is_pair = throng_table_width(table) == 2;
    if (is_pair && !throng_table_has_header(table))
        *frame = 0;
    if (is_pair && *count < 0 && (*frame == 0 || *frame == 1))
        *count = 1 - *frame;
    return MIN(*frame, *count) >= 0 ||
           throng_table_fail(table, error, "no column is named \"%s\"; put the header frame,count above the rows",
                             *frame < 0 ? "frame" : "count");
}

static bool read_row(ThrongTable *table, int frame, int count, ThrongCountedFrame *row, ThrongError *error) {
    if (!throng_table_amount(table, frame, "the frame", &row->count, error) ||
        !throng_table_whole(table, frame, "the frame", &row->frame, error) ||
        !throng_table_amount(table, count, "the count", &row->count, error))
        return false;
    if (row->frame < 1)
        return throng_table_fail(table, error, "the frame is %d, but frames count from 1; add 1 to each", row->frame);
    return (row->count >= 0 && row->count <= MOST_PEOPLE) ||
           throng_table_fail(table, error, "the count is %s; give the people in view, from 0 to a million",
                             throng_table_text(table, count));
}

static int by_frame(const void *a, const void *b) {
    return ((const ThrongCountedFrame *)a)->frame - ((const ThrongCountedFrame *)b)->frame;
}

static bool read_rows(ThrongTable *table, GArray *rows, ThrongError *error) {
    int frame = 0, count = 0;
    if (!find_columns(table, &frame, &count, error))
        return false;
    g_autoptr(GHashTable) lines = g_hash_table_new(NULL, NULL);
    while (throng_table_next(table)) {
        ThrongCountedFrame row;
        if (!read_row(table, frame, count, &row, error))
            return false;
        int earlier = GPOINTER_TO_INT(g_hash_table_lookup(lines, GINT_TO_POINTER(row.frame)));
        if (earlier)
            return throng_table_fail(table, error, "frame %d is counted on line %d too; keep one of them", row.frame,
                                     earlier);
        g_hash_table_insert(lines, GINT_TO_POINTER(row.frame), GINT_TO_POINTER(throng_table_line(table)));
        if (g_array_append_val(rows, row)->len > THRONG_MOST_COUNTED)
            return throng_table_fail(table, error, "the limit is %d counted frames; a few are enough",
                                     THRONG_MOST_COUNTED);
    }
    g_array_sort(rows, by_frame);
    return throng_table_finish(table, error);
}

GArray *throng_counts_read(const char *path, ThrongError *error) {
    g_autoptr(ThrongTable) table = throng_table_open(path, error);
    if (!table)
        return NULL;
    if (!throng_table_width(table)) {
        throng_fail(error, "%s: has no rows of numbers; write a frame and its count on each, such as 81,16", path);
        return NULL;
    }
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(ThrongCountedFrame));
    return read_rows(table, rows, error) ? g_steal_pointer(&rows) : NULL;
}

bool throng_counts_write(const ThrongRun *run, const ThrongOutput *output, ThrongError *error) {
    int rows = throng_spill_count(run->counts, ThrongCountRow);
    if (!rows)
        return true;
    FILE *file = throng_output_open(output, "counts.csv", error);
    if (!file)
        return false;
    fputs("frame,time_s,count,low,high\n", file);
    for (int i = 0; i < rows; i++) {
        ThrongCountRow row;
        throng_spill_get(run->counts, i, &row);
        throng_number_write(file, row.frame, 0, ',');
        throng_number_write(file, row.time_s, 4, ',');
        throng_number_write(file, row.count, 2, ',');
        throng_number_write(file, row.low, 2, ',');
        throng_number_write(file, row.high, 2, '\n');
    }
    return throng_output_close(output, "counts.csv", file, error) && throng_spill_check(run->counts, error);
}
