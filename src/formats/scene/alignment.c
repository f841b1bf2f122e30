#include "formats/scene/alignment.h"

#include "core/limits.h"
#include "formats/table/table.h"
#include "run/wording.h"

/* A place that is further off than this after the fit is a mistake. */
static const double WORST_M = 0.5;
/* Places must be this far from their middle, on average, to fix a turn. */
static const double LEAST_SPREAD_M = 0.25;
/* One handedness is the right one if it fits better by this much. */
static const double CLEARLY_M = 0.05;
/* A stretch this close to a unit's is that unit, with error in the places. */
static const double UNIT_SLACK = 0.03, UNITS_M[] = {1, 0.01, 0.001, 0.3048};

typedef struct {
    ThrongPoint from, to;
    int line;
} Place;

typedef struct {
    ThrongAffine map;
    double spread_m, best_stretch, stretch, turn;
    double residual_m, worst_m;
    int worst_line;
} Fit;

static bool find_columns(ThrongTable *table, int columns[4], ThrongError *error) {
    static const char *const names[] = {"from_x|their_x|source_x|src_x|sim_x|x_from",
                                        "from_y|their_y|source_y|src_y|sim_y|y_from", "to_x|our_x|target_x|dst_x|x_to",
                                        "to_y|our_y|target_y|dst_y|y_to"};
    bool named = true;
    for (int i = 0; i < 4; i++) {
        columns[i] = throng_table_has_header(table) ? throng_table_column(table, names[i]) : i;
        named &= columns[i] >= 0;
    }
    return (named && (throng_table_has_header(table) || throng_table_width(table) == 4)) ||
           throng_table_fail(table, error,
                             "give a row for each place under the header from_x,from_y,to_x,to_y: where it "
                             "is in the other file, and where in our metres");
}

static bool read_places(const char *path, double metres, GArray *places, ThrongError *error) {
    g_autoptr(ThrongTable) table = throng_table_open(path, error);
    int columns[4];
    if (!table || !find_columns(table, columns, error))
        return false;
    while (throng_table_next(table)) {
        Place place = {.line = throng_table_line(table)};
        if (!throng_table_point(table, columns[0], columns[1], &place.from, error) ||
            !throng_table_point(table, columns[2], columns[3], &place.to, error))
            return false;
        place.from = throng_scale(place.from, metres);
        if (g_array_append_val(places, place)->len > THRONG_MOST_ALIGNED)
            return throng_table_fail(table, error, "the limit is %d places; a few are enough", THRONG_MOST_ALIGNED);
    }
    return throng_table_finish(table, error);
}

static double nearest_unit(double stretch) {
    for (size_t i = 0; i < G_N_ELEMENTS(UNITS_M); i++)
        if (fabs(stretch / UNITS_M[i] - 1) < UNIT_SLACK)
            return UNITS_M[i];
    return stretch;
}

static void measure_misses(const Place *places, int count, Fit *fit) {
    double squares = 0;
    for (int i = 0; i < count; i++) {
        double miss_m = throng_distance(throng_affine_apply(&fit->map, places[i].from), places[i].to);
        squares += miss_m * miss_m;
        fit->worst_line = miss_m > fit->worst_m ? places[i].line : fit->worst_line;
        fit->worst_m = MAX(fit->worst_m, miss_m);
    }
    fit->residual_m = sqrt(squares / count);
}

/* `hand` is 1, or -1 for a mirror. */
static Fit fit_places(const Place *places, int count, double hand, bool stretches) {
    ThrongPoint from = {0, 0}, to = {0, 0}, agreement = {0, 0};
    for (int i = 0; i < count; i++) {
        from = throng_between(from, places[i].from, 1.0 / (i + 1));
        to = throng_between(to, places[i].to, 1.0 / (i + 1));
    }
    double their_squares = 0, our_squares = 0;
    for (int i = 0; i < count; i++) {
        ThrongPoint theirs = throng_subtract(places[i].from, from), ours = throng_subtract(places[i].to, to);
        theirs.y *= hand;
        agreement = throng_add(agreement, (ThrongPoint){throng_dot(theirs, ours), throng_cross(theirs, ours)});
        their_squares += throng_dot(theirs, theirs);
        our_squares += throng_dot(ours, ours);
    }
    Fit fit = {.spread_m = their_squares > 0 ? sqrt(our_squares / count) : 0,
               .best_stretch = sqrt(our_squares / their_squares),
               .turn = atan2(agreement.y, agreement.x)};
    fit.stretch = stretches ? nearest_unit(fit.best_stretch) : 1;
    fit.map.along_x = throng_scale((ThrongPoint){cos(fit.turn), sin(fit.turn)}, fit.stretch);
    fit.map.along_y = throng_scale((ThrongPoint){-sin(fit.turn), cos(fit.turn)}, fit.stretch * hand);
    fit.map.origin = throng_subtract(to, throng_affine_apply(&fit.map, from));
    measure_misses(places, count, &fit);
    return fit;
}

static bool check_fit(const char *path, const Fit *fit, ThrongError *error) {
    if (!(fit->spread_m >= LEAST_SPREAD_M && isfinite(fit->residual_m)))
        return throng_fail(error, "%s: its places fix no direction; give three or more, far apart and not on one line",
                           path);
    return fit->worst_m <= WORST_M ||
           throng_fail(error, "%s:%d: this place is %s m off after the best turn and shift; correct it%s", path,
                       fit->worst_line, throng_words_number(fit->worst_m, 2).text,
                       fabs(fit->best_stretch / fit->stretch - 1) < UNIT_SLACK
                           ? ""
                           : throng_words(", or --unit: our distances are %s times the file's",
                                          throng_words_number(fit->best_stretch, 3).text)
                                 .text);
}

static char *describe_fit(const Fit *fit, int count, bool mirrors) {
    ThrongWords scaled = throng_words("scaled by %s, ", throng_words_number(fit->stretch, 4).text);
    return g_strdup_printf("Aligned on %d places: %s%sturned by %s°, with a residual of %s m and at worst %s m.", count,
                           mirrors ? "mirrored, " : "", fit->stretch == 1 ? "" : scaled.text,
                           throng_words_number(fit->turn * 180 / G_PI, 1).text,
                           throng_words_number(fit->residual_m, 3).text, throng_words_number(fit->worst_m, 3).text);
}

bool throng_alignment_fit(const char *points_path, ThrongAlignment *alignment, GPtrArray *notes, ThrongError *error) {
    g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(Place));
    if (!read_places(points_path, alignment->metres, list, error))
        return false;
    const Place *places = (const Place *)list->data;
    int count = (int)list->len;
    Fit plain = fit_places(places, count, 1, alignment->unit_assumed);
    Fit mirrored = fit_places(places, count, -1, alignment->unit_assumed);
    bool mirrors = mirrored.residual_m < plain.residual_m - CLEARLY_M;
    const Fit *fit = mirrors ? &mirrored : &plain;
    if (!check_fit(points_path, fit, error))
        return false;
    g_ptr_array_add(notes, describe_fit(fit, count, mirrors));
    if (fabs(mirrored.residual_m - plain.residual_m) <= CLEARLY_M)
        g_ptr_array_add(notes,
                        g_strdup("These places lie on one line, so they cannot show whether the file is mirrored; "
                                 "it was taken not to be. Add a place to one side."));
    alignment->map = fit->map;
    alignment->residual_m = fit->residual_m;
    return true;
}
