#include "fit/validate/courses.h"

static const double STANDING_M_S = 0.15;
/* Heading against a flow is as bad as being this many of its half widths from its middle. */
static const double AGAINST_WIDTHS = 6;

/* A cell's place by one guide. */
typedef struct {
    float aside; /* in half widths */
    float progress;
    float x, y; /* the heading there */
} Bearing;

struct ThrongCourses {
    ThrongGrid grid;
    const GArray *guides;
    Bearing **cells; /* for each cell that has been asked about, one for each guide */
};

ThrongCourses *throng_courses_new(const ThrongGrid *grid, const GArray *guides) {
    ThrongCourses *courses = g_new(ThrongCourses, 1);
    *courses = (ThrongCourses){*grid, guides, g_new0(Bearing *, throng_grid_size(grid))};
    return courses;
}

static Bearing bearing_by(const ThrongGuide *guide, ThrongPoint at) {
    Bearing best = {.aside = INFINITY};
    double behind_m = 0;
    for (int i = 0; i < guide->path.count - !guide->closed; i++) {
        ThrongPoint from = guide->path.points[i], to = guide->path.points[(i + 1) % guide->path.count];
        double share = throng_segment_share(from, to, at), length_m = throng_distance(from, to);
        double aside = throng_distance(at, throng_between(from, to, share)) / (guide->width_m / 2);
        if (length_m > 0 && aside < best.aside)
            best =
                (Bearing){aside, behind_m + share * length_m, (to.x - from.x) / length_m, (to.y - from.y) / length_m};
        behind_m += length_m;
    }
    best.progress /= behind_m;
    return best;
}

int throng_courses_match(ThrongCourses *courses, const ThrongParcel *parcel, double *progress) {
    int cell = throng_grid_cell(&courses->grid, parcel->at), count = (int)courses->guides->len, best = THRONG_NONE;
    if (cell < 0)
        return THRONG_NONE;
    if (!courses->cells[cell]) {
        courses->cells[cell] = g_new(Bearing, count);
        for (int i = 0; i < count; i++)
            courses->cells[cell][i] =
                bearing_by(&g_array_index(courses->guides, ThrongGuide, i), throng_grid_centre(&courses->grid, cell));
    }
    double speed = hypotf(parcel->vx, parcel->vy), least = speed < STANDING_M_S ? 1 : INFINITY;
    for (int i = 0; i < count; i++) {
        const Bearing *bearing = &courses->cells[cell][i];
        double agreement = speed >= STANDING_M_S ? (parcel->vx * bearing->x + parcel->vy * bearing->y) / speed : 1;
        double cost = bearing->aside + AGAINST_WIDTHS * (1 - agreement) / 2;
        if (cost < least) {
            least = cost;
            best = i;
            *progress = bearing->progress;
        }
    }
    return best;
}

void throng_courses_free(ThrongCourses *courses) {
    for (int cell = 0; cell < throng_grid_size(&courses->grid); cell++)
        g_free(courses->cells[cell]);
    g_free((void *)courses->cells);
    g_free(courses);
}
