#include "formats/tracks/trajectory_rows.h"

#include "core/limits.h"
#include "core/statistics.h"
#include "run/wording.h"

/* Later times are dates, and are counted from the first of them. */
static const double LATEST_S = 1e6;

enum {
    STEPS_FOR_RATE = 100000
};

ThrongRows throng_rows_new(const char *path, const char *format) {
    return (ThrongRows){.path = path,
                        .format = format,
                        .metres = 1,
                        .shift = throng_shift_none(),
                        .people = g_array_new(FALSE, FALSE, sizeof(ThrongRowPerson)),
                        .rows = g_array_new(FALSE, FALSE, sizeof(ThrongRow)),
                        .indices = g_hash_table_new(NULL, NULL)};
}

ThrongRowPerson *throng_rows_person(ThrongRows *rows, int id) {
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(rows->indices, GINT_TO_POINTER(id)));
    if (!number) {
        number = g_array_append_vals(rows->people, &(ThrongRowPerson){.id = id}, 1)->len;
        g_hash_table_insert(rows->indices, GINT_TO_POINTER(id), GUINT_TO_POINTER(number));
    }
    return &g_array_index(rows->people, ThrongRowPerson, number - 1);
}

bool throng_rows_add(ThrongRows *rows, int id, double moment, ThrongPoint at, int line, ThrongError *error) {
    ThrongRowPerson *person = throng_rows_person(rows, id);
    ThrongRow row = {moment, throng_scale(at, rows->metres), (int)(person - (ThrongRowPerson *)rows->people->data),
                     line};
    if (!(fabs(row.at.x) < THRONG_FURTHEST_M && fabs(row.at.y) < THRONG_FURTHEST_M))
        return throng_fail(
            error,
            "%s:%d: person %d is at (%g, %g), past the limit of 100,000 km from the origin; correct or remove the row",
            rows->path, line, id, at.x, at.y);
    if (rows->rows->len == THRONG_MOST_ROWS || rows->people->len > THRONG_MOST_PEOPLE)
        return throng_fail(error, "%s:%d: the limit is %d rows and %d people; split the file", rows->path, line,
                           THRONG_MOST_ROWS, THRONG_MOST_PEOPLE);
    person->rows++;
    g_array_append_val(rows->rows, row);
    return true;
}

static int by_frame(const void *a, const void *b) {
    const ThrongRow *first = a, *second = b;
    return first->frame != second->frame ? (first->frame > second->frame ? 1 : -1) : first->line - second->line;
}

/* In place: each row is swapped straight to the next free place of its person. */
static void group_by_person(ThrongRows *rows) {
    ThrongRow *all = (ThrongRow *)rows->rows->data;
    const ThrongRowPerson *people = (const ThrongRowPerson *)rows->people->data;
    g_autofree int *next = g_new0(int, rows->people->len + 1);
    g_autofree int *places = g_new(int, rows->rows->len + 1);
    for (guint person = 0; person < rows->people->len; person++)
        next[person + 1] = next[person] + people[person].rows;
    for (guint i = 0; i < rows->rows->len; i++)
        places[i] = next[all[i].person]++;
    for (int i = 0; i < (int)rows->rows->len; i++) {
        for (int to = places[i]; to != i; to = places[i]) {
            ThrongRow displaced = all[to];
            all[to] = all[i];
            all[i] = displaced;
            places[i] = places[to];
            places[to] = to;
        }
    }
}

static void sort_rows(ThrongRows *rows) {
    group_by_person(rows);
    ThrongRow *own = (ThrongRow *)rows->rows->data;
    for (guint person = 0; person < rows->people->len; person++) {
        int count = g_array_index(rows->people, ThrongRowPerson, person).rows, sorted = 1;
        while (sorted < count && own[sorted - 1].frame <= own[sorted].frame)
            sorted++;
        if (sorted < count)
            qsort(own, count, sizeof *own, by_frame);
        own += count;
    }
}

/* Times are rounded in the file, so the rate is the mean over the usual steps. */
static double rate_of_steps(const GArray *rows) {
    const ThrongRow *all = (const ThrongRow *)rows->data;
    g_autoptr(GArray) steps = throng_values_new();
    for (guint i = 1; i < rows->len && steps->len < STEPS_FOR_RATE; i++)
        if (all[i].person == all[i - 1].person && all[i].frame > all[i - 1].frame)
            throng_values_add(steps, all[i].frame - all[i - 1].frame);
    double median = throng_values_median(steps), sum = 0, count = 0;
    for (guint i = 0; i < steps->len; i++) {
        double step = g_array_index(steps, double, i);
        if (fabs(step / median - 1) < 0.4) {
            sum += step;
            count++;
        }
    }
    return count / sum;
}

static double date_of_start(const GArray *rows) {
    double earliest_s = INFINITY;
    for (guint i = 0; i < rows->len; i++)
        earliest_s = MIN(earliest_s, g_array_index(rows, ThrongRow, i).frame);
    return fabs(earliest_s) > LATEST_S ? earliest_s : 0;
}

bool throng_rows_settle(ThrongRows *rows, double offset_s, ThrongRun *run, ThrongError *error) {
    sort_rows(rows);
    if (!rows->fps && rows->in_seconds)
        rows->fps = round(1000 * rate_of_steps(rows->rows)) / 1000;
    if (!(rows->fps > 0 && rows->fps <= THRONG_FASTEST_FPS))
        return throng_fail(error, "%s: its times give no frame rate; they must be seconds, or else add --fps",
                           rows->path);
    double date_s = rows->in_seconds && !offset_s ? date_of_start(rows->rows) : 0;
    if (date_s)
        throng_run_warn(run, "Times are counted from the file's first, %s s.", throng_words_number(date_s, 3).text);
    for (guint i = 0; i < rows->rows->len; i++) {
        double *frame = &g_array_index(rows->rows, ThrongRow, i).frame;
        *frame = rows->in_seconds ? (*frame - date_s + offset_s) * rows->fps : *frame + offset_s * rows->fps;
    }
    rows->in_seconds = false;
    return true;
}

void throng_rows_clear(ThrongRows *rows) {
    g_clear_pointer(&rows->people, g_array_unref);
    g_clear_pointer(&rows->rows, g_array_unref);
    g_clear_pointer(&rows->indices, g_hash_table_unref);
    g_clear_pointer(&rows->walkable, throng_shape_free);
}
