#include "counting/fixtures.h"

#include "detect/evidence.h"

/* A body with less foreground is still. Off the floor, as in a window or a screen, flicker alone gives some. */
static const double LEAST_COVER = 0.2, LEAST_COVER_OFF_FLOOR = 0.6;
/* So many still people within so many body heights are a crowd. */
static const double CROWD = 8, CROWD_REACH = 2;
/* Of the height that the perspective gives: from someone seated to someone tall on a step. */
static const double LEAST_SIZE = 0.5, MOST_SIZE = 1.5;

static bool is_on_floor(ThrongBox box, const ThrongPerspective *sizes) {
    double expected = sizes ? throng_height_at_foot(sizes, throng_box_foot(box)) : box.height;
    return box.height > LEAST_SIZE * expected && box.height < MOST_SIZE * expected &&
           (!sizes || expected > sizes->least);
}

static double still_people_near(const GArray *still, ThrongBox box) {
    double people = 0;
    for (guint i = 0; i < still->len && people < CROWD; i++) {
        ThrongMass mass = g_array_index(still, ThrongMass, i);
        people += throng_distance(mass.at, throng_box_chest(box)) < CROWD_REACH * box.height ? mass.people : 0;
    }
    return people;
}

void throng_drop_fixtures(ThrongReferenceLook *look, const ThrongImagePlane *mask, const ThrongPerspective *sizes) {
    g_autoptr(GArray) still = g_array_new(FALSE, FALSE, sizeof(ThrongMass));
    for (guint i = 0; i < look->masses->len; i++)
        if (throng_body_cover(mask, throng_mass_box(g_array_index(look->masses, ThrongMass, i))) < LEAST_COVER)
            g_array_append_vals(still, &g_array_index(look->masses, ThrongMass, i), 1);
    for (guint i = look->boxes->len; i-- > 0;) {
        ThrongDetection person = g_array_index(look->boxes, ThrongDetection, i);
        double cover = throng_body_cover(mask, person.box);
        bool is_person = is_on_floor(person.box, sizes) ? cover >= LEAST_COVER || person.confidence >= THRONG_CONFIRMED
                                                        : cover >= LEAST_COVER_OFF_FLOOR;
        if (is_person || still_people_near(still, person.box) >= CROWD)
            continue;
        g_array_remove_index(look->boxes, i);
        g_array_remove_index(look->masses, i);
    }
}
