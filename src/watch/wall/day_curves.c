#include "watch/wall/day_curves.h"

#include "formats/table/cells.h"
#include "formats/times/iso_time.h"
#include "watch/journal.h"
#include "watch/sources.h"

enum {
    STEP_S = 120,
    STEPS = 86400 / STEP_S,
    /* A day of one camera in figures.csv takes no more. */
    DAY_BYTES = 8640 * 200,
};

enum {
    TIME_COLUMN = 0,
    CAMERA_COLUMN = 1,
    COUNT_COLUMN = 3,
    DENSITY_COLUMN = 6
};

typedef struct {
    int64_t step; /* since 1970 */
    float people, density;
} Point;

struct ThrongDayCurves {
    const GPtrArray *sources;
    Point (*points)[STEPS]; /* a ring for each source */
};

static void add_point(ThrongDayCurves *curves, const char *camera, const char *time, double people, double density) {
    double instant_s = 0;
    if (isnan(people) || !throng_iso_time_parse(time, &instant_s) || instant_s < 0)
        return;
    int64_t step = (int64_t)instant_s / STEP_S;
    for (guint i = 0; i < curves->sources->len; i++) {
        Point *point = &curves->points[i][step % STEPS];
        if (!g_str_equal(((const ThrongLiveSource *)curves->sources->pdata[i])->name, camera))
            continue;
        if (point->step != step)
            *point = (Point){step, NAN, NAN};
        *point = (Point){step, fmaxf(point->people, (float)people), fmaxf(point->density, (float)density)};
    }
}

static double number_in(const ThrongCells *cells, int column) {
    const char *text = throng_cells_get(cells, column);
    return *text ? g_ascii_strtod(text, NULL) : NAN;
}

/* The first line that is read is the header or a torn one, and has no time. */
ThrongDayCurves *throng_day_curves_open(const char *folder, const GPtrArray *sources) {
    ThrongDayCurves *curves = g_new(ThrongDayCurves, 1);
    *curves = (ThrongDayCurves){sources, g_malloc0_n(sources->len, sizeof *curves->points)};
    g_autofree char *path = g_build_filename(folder, THRONG_FIGURES_LOG, NULL), *line = NULL;
    FILE *file = fopen(path, "re");
    if (!file)
        return curves;
    fseeko(file, -(off_t)DAY_BYTES * sources->len, SEEK_END); /* a shorter file stays at its start */
    for (size_t room = 0; getline(&line, &room, file) > 0;) {
        g_auto(ThrongCells) cells = {0};
        throng_cells_init(&cells, ',');
        throng_cells_cut(&cells, g_strchomp(line));
        add_point(curves, throng_cells_get(&cells, CAMERA_COLUMN), throng_cells_get(&cells, TIME_COLUMN),
                  number_in(&cells, COUNT_COLUMN), number_in(&cells, DENSITY_COLUMN));
    }
    fclose(file);
    return curves;
}

void throng_day_curves_add(ThrongDayCurves *curves, const json_t *status) {
    const json_t *camera = NULL;
    size_t index = 0;
    json_array_foreach(json_object_get(status, "cameras"), index, camera) {
        add_point(curves, throng_text_at(camera, "name"), throng_text_at(status, "time"),
                  throng_number_at(camera, "count"), throng_number_at(camera, "density_per_m2"));
    }
}

json_t *throng_day_curves_json(const ThrongDayCurves *curves, int camera) {
    int64_t now = g_get_real_time() / G_USEC_PER_SEC / STEP_S;
    json_t *people = json_array(), *density = json_array();
    for (int64_t step = MAX(now - STEPS + 1, 1); step <= now; step++) {
        Point point = curves->points[camera][step % STEPS];
        json_array_append_new(people, throng_json_number(point.step == step ? point.people : NAN, 0));
        json_array_append_new(density, throng_json_number(point.step == step ? point.density : NAN, 1));
    }
    return json_pack("{si so so}", "step_s", STEP_S, "people", people, "density_per_m2", density);
}

void throng_day_curves_free(ThrongDayCurves *curves) {
    g_free((void *)curves->points);
    g_free(curves);
}
