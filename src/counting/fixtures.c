#include "counting/fixtures.h"

#include <gsl/gsl_statistics_double.h>

#include "core/kernel.h"
#include "detect/evidence.h"

enum {
    COLUMNS = 8,
    ROWS = 20
};

static const double LEAST_COVER = 0.15, BACKGROUND_CORRELATION = 0.8;
/* Someone who sits still shifts a little, and so matches the background less well than this. */
static const double RIGID_CORRELATION = 0.93;
/* So many people within so many body heights are a crowd. */
static const double CROWD = 10, CROWD_REACH = 2;
/* Of the height that the perspective gives: from someone seated to someone tall on a step. */
static const double LEAST_SIZE = 0.5, MOST_SIZE = 1.5;

static double correlation(ThrongBackdrop backdrop, ThrongBox box) {
    double now[ROWS * COLUMNS], empty[ROWS * COLUMNS];
    for (int row = 0, i = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++, i++) {
            ThrongPoint at = {box.left + box.width * (0.2 + 0.6 * (column + 0.5) / COLUMNS),
                              box.top + box.height * (row + 0.5) / ROWS};
            at = throng_plane_nearest(backdrop.luma, at);
            now[i] = throng_row(backdrop.luma, (int)at.y)[(int)at.x];
            empty[i] = throng_row(backdrop.background, (int)at.y)[(int)at.x];
        }
    }
    return gsl_stats_correlation(now, 1, empty, 1, G_N_ELEMENTS(now));
}

bool throng_box_is_background(ThrongBackdrop backdrop, ThrongBox box) {
    return throng_body_cover(backdrop.mask, box) < LEAST_COVER || correlation(backdrop, box) > BACKGROUND_CORRELATION;
}

static bool is_on_floor(ThrongBox box, const ThrongPerspective *sizes) {
    double expected = sizes ? throng_height_at_foot(sizes, throng_box_foot(box)) : box.height;
    return box.height > LEAST_SIZE * expected && box.height < MOST_SIZE * expected &&
           (!sizes || expected > sizes->least);
}

static double people_near(const GArray *masses, ThrongBox box) {
    double people = 0;
    for (guint i = 0; i < masses->len && people < CROWD; i++) {
        ThrongMass mass = g_array_index(masses, ThrongMass, i);
        people += throng_distance(mass.at, throng_box_chest(box)) < CROWD_REACH * box.height ? mass.people : 0;
    }
    return people;
}

static bool is_doubtful(const ThrongReferenceLook *look, guint index, const GArray *still, ThrongBackdrop backdrop,
                        const ThrongPerspective *sizes) {
    ThrongDetection person = g_array_index(look->boxes, ThrongDetection, index);
    /* A part of someone near, or a figure behind them, passes for foreground: off the floor, it must be sure. */
    bool is_off = !is_on_floor(person.box, sizes);
    ThrongMass mass = g_array_index(look->masses, ThrongMass, index);
    bool is_person = throng_box_is_background(backdrop, throng_box_upper_part(person.box, mass.shown))
                         ? !is_off && mass.is_confirmed && mass.shown > LEAST_SIZE
                         : !is_off || person.confidence >= THRONG_SURE;
    return !is_person && people_near(is_off ? look->masses : still, person.box) < CROWD;
}

void throng_drop_fixtures(ThrongReferenceLook *look, ThrongBackdrop backdrop, const ThrongPerspective *sizes) {
    g_autoptr(GArray) still = g_array_new(FALSE, FALSE, sizeof(ThrongMass));
    double moving = 0;
    for (guint i = 0; i < look->masses->len; i++) {
        ThrongMass mass = g_array_index(look->masses, ThrongMass, i);
        if (throng_box_is_background(backdrop, throng_mass_box(mass)))
            g_array_append_val(still, mass);
        else
            moving += mass.people;
    }
    /* Where many people walk, some also sit and wait, so the busier a place is, the less is doubted, but for what is
     * rigid. */
    float busy = throng_unit((float)(moving / CROWD - 1));
    for (guint i = look->boxes->len; i-- > 0;) {
        ThrongBox trunk = throng_box_upper_part(g_array_index(look->boxes, ThrongDetection, i).box, 0.5F);
        float kept = correlation(backdrop, trunk) > RIGID_CORRELATION ? 0 : busy;
        if (kept == 1 || !is_doubtful(look, i, still, backdrop, sizes))
            continue;
        g_array_index(look->boxes, ThrongDetection, i).confidence *= kept;
        g_array_index(look->masses, ThrongMass, i).people *= kept;
        if (kept == 0) {
            g_array_remove_index(look->boxes, i);
            g_array_remove_index(look->masses, i);
        }
    }
}
