#include "formats/run/mask_file.h"

#include <png.h>

bool throng_mask_write(const ThrongOutput *output, int frame, const ThrongImagePlane *mask, int width, int height,
                       int shrink, ThrongError *error) {
    g_autofree char *name = g_strdup_printf("masks/%06d.png", frame);
    FILE *file = throng_output_open(output, name, error);
    if (!file)
        return false;
    ThrongImagePlane full = throng_plane_new(width, height);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            throng_row(&full, y)[x] =
                throng_row(mask, MIN(y / shrink, mask->height - 1))[MIN(x / shrink, mask->width - 1)];
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = width,
                       .height = height,
                       .format = PNG_FORMAT_GRAY,
                       .flags = PNG_IMAGE_FLAG_FAST};
    bool encoded = png_image_write_to_stdio(&image, file, 0, full.pixels, full.stride, NULL);
    throng_plane_clear(&full);
    return throng_output_close(output, name, file, error) &&
           (encoded || throng_fail(error, "%s: cannot be encoded (%s)", name, image.message));
}
