#include "measure/headcount.h"

#include "measure/convex.h"

ThrongHeadcount throng_headcount_of(const GArray *parcels, const ThrongPoints *polygon) {
    ThrongBounds bounds = polygon ? throng_bounds_of(polygon->points, polygon->count) : (ThrongBounds){0};
    ThrongHeadcount count = {0};
    for (guint i = 0; i < parcels->len; i++) {
        const ThrongParcel *parcel = &g_array_index(parcels, ThrongParcel, i);
        if (!polygon || (throng_bounds_hold(bounds, parcel->at) && throng_polygon_contains(*polygon, parcel->at)))
            throng_headcount_add(&count, parcel->people, throng_length((ThrongPoint){parcel->vx, parcel->vy}));
    }
    return count;
}
