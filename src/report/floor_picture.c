#include "report/floor_picture.h"

#include "report/backdrop.h"
#include "video/writer.h"

static const char FILE_NAME[] = "floor.jpg";
static const double FINEST_M = 0.02, LONGEST_SIDE_PX = 1024;
/* Towards the edge of the footage, over this share of its height, the ground fades into a plain colour. */
static const double FADE = 0.03;

static ThrongPoint far_corner(const ThrongGrid *grid) {
    return throng_add(grid->origin, throng_scale((ThrongPoint){grid->columns, grid->rows}, grid->cell_m));
}

/* Of the scene's lower half, which is nearly always ground. */
static uint32_t plain_colour(ThrongRaster scene) {
    double sums[3] = {0}, count = 0;
    for (int y = scene.height / 2; y < scene.height; y++) {
        for (int x = 0; x < scene.width; x++, count++)
            for (int channel = 0; channel < 3; channel++)
                sums[channel] += throng_raster_row(scene, y)[x] >> 8 * channel & 0xff;
    }
    return (uint32_t)(sums[2] / count) << 16 | (uint32_t)(sums[1] / count) << 8 | (uint32_t)(sums[0] / count);
}

static uint32_t colour_at(const ThrongRun *run, ThrongRaster scene, uint32_t plain, ThrongPoint ground) {
    ThrongPoint px;
    if (!throng_camera_project(&run->camera, ground, 0, &px))
        return plain;
    double x = px.x * scene.width / run->input.width - 0.5, y = px.y * scene.height / run->input.height - 0.5;
    double inside = fmin(fmin(x, scene.width - 1 - x), fmin(y, scene.height - 1 - y));
    if (!(inside > 0))
        return plain;
    const uint32_t *upper = throng_raster_row(scene, (int)y) + (int)x,
                   *lower = throng_raster_row(scene, (int)y + 1) + (int)x;
    uint32_t seen = throng_colour_mix(throng_colour_mix(upper[0], upper[1], x - floor(x)),
                                      throng_colour_mix(lower[0], lower[1], x - floor(x)), y - floor(y));
    return throng_colour_mix(plain, seen, fmin(inside / (FADE * scene.height), 1));
}

bool throng_floor_picture_write(const ThrongRun *run, const ThrongOutput *output, ThrongError *error) {
    if (!run->empty.y.pixels || !run->field || run->camera.source < THRONG_SCALE_POINTS)
        return true;
    ThrongPoint low = run->field->grid.origin, size = throng_subtract(far_corner(&run->field->grid), low);
    double pixel_m = fmax(FINEST_M, fmax(size.x, size.y) / LONGEST_SIDE_PX);
    g_autoptr(cairo_surface_t) scene = throng_backdrop_empty(run);
    g_autoptr(cairo_surface_t) picture = cairo_image_surface_create(
        CAIRO_FORMAT_RGB24, 2 * (int)ceil(size.x / pixel_m / 2), 2 * (int)ceil(size.y / pixel_m / 2));
    ThrongRaster from = throng_surface_raster(scene), to = throng_surface_raster(picture);
    uint32_t plain = plain_colour(from);
    for (int y = 0; y < to.height; y++) {
        for (int x = 0; x < to.width; x++) {
            ThrongPoint offset = {size.x * (x + 0.5) / to.width, size.y * (1 - (y + 0.5) / to.height)};
            throng_raster_row(to, y)[x] = colour_at(run, from, plain, throng_add(low, offset));
        }
    }
    g_autoptr(GBytes) jpeg = throng_jpeg_encode(to, error);
    return jpeg && throng_output_bytes(output, FILE_NAME, g_bytes_get_data(jpeg, NULL), g_bytes_get_size(jpeg), error);
}

void throng_floor_picture_stage(const ThrongRun *run, const char *folder, ThrongStaging *staging) {
    g_autofree char *relative = g_build_filename(folder, FILE_NAME, NULL);
    g_autofree char *path = g_canonicalize_filename(relative, NULL);
    if (!run->field || !g_utf8_validate(path, -1, NULL) || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return;
    ThrongPoint low = run->field->grid.origin, high = far_corner(&run->field->grid);
    staging->source = json_pack("{s{ss so so}}", "floor_picture", "file", path, "from", throng_json_point(low), "to",
                                throng_json_point(high));
    staging->floor_picture = (ThrongFloorPicture){g_steal_pointer(&path), low, high};
}
