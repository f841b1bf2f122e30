#include "detect/learnt/vehicles.h"

#include "foreground/masks.h"

enum {
    SOLID_LEVEL = 160 /* of a cell's mean evidence */
};

/* From a small car to a tram, in the areas of lone people. */
static const double LEAST_BODIES = 4, MOST_BODIES = 200;
static const double LEAST_FILL = 0.4, MOST_PEOPLE_A_BODY = 0.55;

static double people_on(ThrongBlob blob, const ThrongMap *people) {
    double sum = 0;
    for (int y = blob.top; y < blob.top + blob.height; y++)
        for (int x = blob.left; x < blob.left + blob.width; x++)
            sum += throng_map_row(people, y)[x];
    return sum;
}

static double size_in_bodies(ThrongBlob blob, const ThrongBodySizes *bodies, int cell_px) {
    ThrongPoint foot = throng_box_foot(throng_box_scaled(throng_blob_box(blob), (float)cell_px));
    return blob.area * throng_square(cell_px) / throng_body_area(throng_place_at(bodies, foot));
}

static bool is_vehicle(ThrongBlob blob, double size, const ThrongMap *people) {
    return size > LEAST_BODIES && size < MOST_BODIES && blob.area > LEAST_FILL * blob.width * blob.height &&
           people_on(blob, people) < MOST_PEOPLE_A_BODY * size;
}

void throng_remove_vehicles(const ThrongImagePlane *solid, const ThrongBodySizes *bodies, ThrongMap *people,
                            ThrongImagePlane *vehicles) {
    throng_plane_shrink(vehicles, solid, people->cell_px);
    throng_mask_above(vehicles, vehicles, SOLID_LEVEL);
    ThrongBlobs blobs = throng_mask_blobs(vehicles);
    throng_plane_fill(vehicles, 0);
    bool any = false;
    for (int label = 1; label < blobs.count; label++) {
        ThrongBlob blob = blobs.blobs[label];
        if (!is_vehicle(blob, size_in_bodies(blob, bodies, people->cell_px), people))
            continue;
        any = true;
        for (int y = blob.top; y < blob.top + blob.height; y++)
            for (int x = blob.left; x < blob.left + blob.width; x++)
                throng_row(vehicles, y)[x] |= throng_blob_at(&blobs, x, y) == label ? 255 : 0;
    }
    throng_blobs_clear(&blobs);
    if (!any)
        return;
    throng_mask_filter(vehicles, THRONG_CV_DILATE, 1, 1);
    for (int y = 0; y < people->rows; y++)
        for (int x = 0; x < people->columns; x++)
            throng_map_row(people, y)[x] = throng_row(vehicles, y)[x] ? 0 : throng_map_row(people, y)[x];
}
