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
