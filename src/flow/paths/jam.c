#include "flow/paths/jam.h"

#include "flow/paths/particles.h"

/* More than a party, within this distance. */
static const double LEAST_PEOPLE = 4.5, REACH_M = 1.5;

struct ThrongJams {
    const ThrongField *field;
    int slice;
    GArray *parcels, *near;
    ThrongNeighbours *neighbours; /* NULL until needed */
};

ThrongJams *throng_jams_new(const ThrongField *field, int slice) {
    ThrongJams jams = {field, slice, g_array_new(FALSE, FALSE, sizeof(ThrongParcel)),
                       g_array_new(FALSE, FALSE, sizeof(int)), NULL};
    return g_memdup2(&jams, sizeof jams);
}

bool throng_jams_hold(ThrongJams *jams, ThrongPoint at) {
    double reach_m = MAX(REACH_M, jams->field->grid.cell_m), people = 0;
    if (!jams->neighbours) {
        throng_field_parcels(jams->field, jams->slice, jams->parcels);
        jams->neighbours = throng_parcel_neighbours(jams->parcels, reach_m);
    }
    throng_neighbours_within(jams->neighbours, at, reach_m, jams->near);
    for (guint i = 0; i < jams->near->len; i++)
        people += g_array_index(jams->parcels, ThrongParcel, g_array_index(jams->near, int, i)).people;
    return people >= LEAST_PEOPLE * throng_square(reach_m / REACH_M);
}

void throng_jams_free(ThrongJams *jams) {
    g_clear_pointer(&jams->neighbours, throng_neighbours_free);
    g_array_unref(jams->parcels);
    g_array_unref(jams->near);
    g_free(jams);
}
