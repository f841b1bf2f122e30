#include "formats/scene/roi_file.h"

#include <png.h>

#include "core/limits.h"
#include "scene/camera.h"

enum {
    LIGHT = 128
};

static bool check_size(const char *path, const png_image *image, int width, int height, ThrongError *error) {
    if ((double)image->width * image->height > THRONG_MOST_MASK_PIXELS)
        return throng_fail(error, "%s: has %u×%u pixels; make it the size of the video, %d×%d", path, image->width,
                           image->height, width, height);
    return throng_same_shape((int)image->width, (int)image->height, width, height) ||
           throng_fail(error, "%s: is %u×%u, which is not the shape of the video, %d×%d; draw it over a whole frame",
                       path, image->width, image->height, width, height);
}

/* Returns how many pixels are in. */
static int resample(const png_image *image, const uint8_t *grey, ThrongImagePlane *mask) {
    int inside = 0;
    for (int y = 0; y < mask->height; y++) {
        const uint8_t *row = grey + (size_t)((y + 0.5) * image->height / mask->height) * image->width;
        for (int x = 0; x < mask->width; x++) {
            bool light = row[(size_t)((x + 0.5) * image->width / mask->width)] >= LIGHT;
            throng_row(mask, y)[x] = light ? 255 : 0;
            inside += light;
        }
    }
    return inside;
}

bool throng_roi_read(const char *path, int width, int height, ThrongImagePlane *mask, ThrongError *error) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_file(&image, path))
        return throng_fail(error, "%s: cannot be read as a PNG picture (%s)", path, image.message);
    if (!check_size(path, &image, width, height, error)) {
        png_image_free(&image);
        return false;
    }
    image.format = PNG_FORMAT_GRAY;
    g_autofree uint8_t *grey = g_malloc0(PNG_IMAGE_SIZE(image));
    if (!png_image_finish_read(&image, &(png_color){0}, grey, 0, NULL))
        return throng_fail(error, "%s: is damaged (%s); save it again", path, image.message);
    return resample(&image, grey, mask) > 0 ||
           throng_fail(error, "%s: has no white in it; paint the part to analyse white, and the rest black", path);
}
