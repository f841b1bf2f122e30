#include "app/count_marks.h"

#include "report/draw/pen.h"
#include "video/writer.h"

static const ThrongColour MARK_COLOUR = 0xffe600;
/* A dot's radius in pixels, and as a share of the distance between evenly spread people. */
static const double LEAST_RADIUS = 1.5, MOST_RADIUS = 6, RADIUS_IN_SPACINGS = 0.09;

static void darken_outside(ThrongRaster raster, const ThrongImagePlane *region) {
    for (int y = 0; y < raster.height; y++) {
        const uint8_t *inside = throng_row(region, y * region->height / raster.height);
        uint32_t *row = throng_raster_row(raster, y);
        for (int x = 0; x < raster.width; x++)
            if (!inside[x * region->width / raster.width])
                row[x] = row[x] >> 2 & 0x3f3f3f;
    }
}

GBytes *throng_photo_marked(const ThrongPhoto *photo, const GArray *heads, int side_px, ThrongError *error) {
    double scale = (double)side_px / MAX(photo->region.width, photo->region.height);
    int width = (int)ceil(scale * photo->region.width / 2) * 2,
        height = (int)ceil(scale * photo->region.height / 2) * 2;
    g_autoptr(cairo_surface_t) surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
    throng_surface_fill(surface, &photo->picture);
    darken_outside(throng_surface_raster(surface), &photo->region);
    cairo_surface_mark_dirty(surface);

    ThrongPen pen = throng_pen_new(surface, width, height, 1, THRONG_INK);
    double spacing = sqrt((double)width * height / (heads->len + 1));
    double radius = CLAMP(RADIUS_IN_SPACINGS * spacing, LEAST_RADIUS, MOST_RADIUS);
    for (guint i = 0; i < heads->len; i++)
        throng_pen_dot(&pen, throng_scale(g_array_index(heads, ThrongPoint, i), scale), radius, MARK_COLOUR);
    throng_pen_clear(&pen);
    return throng_jpeg_encode(throng_surface_raster(surface), error);
}
