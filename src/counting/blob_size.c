#include "counting/blob_size.h"

#include <glib.h>

double throng_blob_area(const ThrongImagePlane *mask, const ThrongBodySizes *sizes, ThrongMap *bodies) {
    ThrongImagePlane cells = throng_plane_new(bodies->columns, bodies->rows);
    throng_plane_shrink(&cells, mask, bodies->cell_px);
    double sum = 0;
    for (int row = 0; row < bodies->rows; row++) {
        ThrongPoint foot = {mask->width / 2.0, (row + 0.5) * bodies->cell_px};
        foot.y += throng_height_at_middle(&sizes->heights, foot) / 2;
        ThrongPlace place = throng_place_at(sizes, foot);
        /* No one stands above the horizon. */
        float per_level = place.height <= (float)sizes->heights.least
                              ? 0
                              : (float)(throng_square(bodies->cell_px) / 255 / throng_body_area(place));
        for (int column = 0; column < bodies->columns; column++)
            sum += throng_map_row(bodies, row)[column] = per_level * (float)throng_row(&cells, row)[column];
    }
    throng_plane_clear(&cells);
    return sum;
}

/* How much a frame with so much in it belongs to the knot. */
static double nearness(double found, int knot) {
    return MAX(1 - fabs(MIN(log2(1 + found), THRONG_BLOB_SIZE_KNOTS - 1) - knot), 0);
}

static void add_share(ThrongBlobSums *sums, ThrongBlobSums frame, double share) {
    sums->found += share * frame.found;
    sums->counted += share * frame.counted;
    sums->variance += share * share * frame.variance;
}

void throng_blob_size_add(ThrongBlobSize *size, double found, double counted, double variance) {
    ThrongBlobSums frame = {found, counted, variance};
    add_share(&size->all, frame, 1);
    for (int knot = 0; knot < THRONG_BLOB_SIZE_KNOTS; knot++)
        add_share(&size->knots[knot], frame, nearness(found, knot));
}

/* The non-negative garrote (Breiman, 1995): a small difference is dropped, and a large one is kept nearly whole. */
static double factor_of(ThrongBlobSums sums, double expected) {
    double excess = sums.counted - expected * sums.found;
    if (throng_square(excess) <= sums.variance)
        return expected;
    return MAX(expected + (excess - sums.variance / excess) / MAX(sums.found, 1), 0);
}

double throng_blob_size_people(const ThrongBlobSize *size, double found) {
    /* What has never been counted as anyone is no one, however little of it there was. */
    double mean = size->all.found > 0 && size->all.counted <= 0 ? 0 : factor_of(size->all, 1), factor = 0;
    for (int knot = 0; knot < THRONG_BLOB_SIZE_KNOTS; knot++)
        if (nearness(found, knot) > 0)
            factor += nearness(found, knot) * factor_of(size->knots[knot], mean);
    return factor * found;
}
