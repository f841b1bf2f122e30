#include "formats/run/flo_file.h"

static const float UNKNOWN = 1e10F;

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

bool throng_flo_write(const ThrongOutput *output, int frame, const ThrongMotion *motion, double seconds, int width,
                      int height, int shrink, ThrongError *error) {
    g_autofree char *name = g_strdup_printf("flow/%06d.flo", frame);
    FILE *file = throng_output_open(output, name, error);
    if (!file)
        return false;
    fputs("PIEH", file);
    fwrite((int32_t[]){width, height}, sizeof(int32_t), 2, file);
    g_autofree float *row = g_new(float, 2 * (size_t)width);
    for (int y = 0; y < height; y++) {
        for (size_t x = 0; x < (size_t)width; x++) {
            ThrongPoint at = {(x + 0.5) / shrink, (y + 0.5) / shrink}, moved = {UNKNOWN, UNKNOWN};
            if (motion)
                moved = throng_scale(throng_motion_sample(motion, at), seconds * shrink);
            row[2 * x] = (float)moved.x;
            row[2 * x + 1] = (float)moved.y;
        }
        fwrite(row, 2 * sizeof(float), width, file);
    }
    return throng_output_close(output, name, file, error);
}
