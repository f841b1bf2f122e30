#include "core/image.h"

#include <glib.h>
#include <string.h>

#include "core/kernel.h"

enum {
    ROW_ALIGNMENT = 64
};

ThrongImagePlane throng_plane_new(int width, int height) {
    int stride = (width + ROW_ALIGNMENT - 1) / ROW_ALIGNMENT * ROW_ALIGNMENT;
    return (ThrongImagePlane){g_malloc0((size_t)stride * height + ROW_ALIGNMENT), width, height, stride};
}

void throng_plane_copy(ThrongImagePlane *to, const ThrongImagePlane *from) {
    for (int y = 0; y < to->height; y++)
        memcpy(throng_row(to, y), throng_row(from, y), to->width);
}

void throng_plane_fill(ThrongImagePlane *plane, uint8_t value) {
    for (int y = 0; y < plane->height; y++)
        memset(throng_row(plane, y), value, plane->width);
}

THRONG_KERNEL static void add_row(uint16_t *restrict sums, const uint8_t *restrict row, int width) {
    for (int x = 0; x < width; x++)
        sums[x] += row[x];
}

THRONG_INLINE void average_runs(uint8_t *restrict to, const uint16_t *restrict sums, int width, int factor) {
    unsigned area = factor * factor;
    for (ptrdiff_t x = 0; x < width; x++) {
        unsigned sum = area / 2;
        for (int k = 0; k < factor; k++)
            sum += sums[x * factor + k];
        to[x] = (uint8_t)(sum / area);
    }
}

/* The common factors are spelt out, so that their loops have a constant stride and vectorise. */
THRONG_KERNEL static void average_row(uint8_t *restrict to, const uint16_t *restrict sums, int width, int factor) {
    if (factor == 2)
        average_runs(to, sums, width, 2);
    else if (factor == 3)
        average_runs(to, sums, width, 3);
    else if (factor == 4)
        average_runs(to, sums, width, 4);
    else
        average_runs(to, sums, width, factor);
}

void throng_plane_shrink(ThrongImagePlane *to, const ThrongImagePlane *from, int factor) {
    if (factor == 1) {
        throng_plane_copy(to, from);
        return;
    }
    int span = to->width * factor, present = MIN(span, from->width);
    g_autofree uint16_t *sums = g_new(uint16_t, span);
    for (int y = 0; y < to->height; y++) {
        memset(sums, 0, span * sizeof *sums);
        for (int k = 0; k < factor; k++)
            add_row(sums, throng_row(from, MIN(y * factor + k, from->height - 1)), present);
        for (int x = present; x < span; x++)
            sums[x] = sums[present - 1];
        average_row(throng_row(to, y), sums, to->width, factor);
    }
}

void throng_plane_clear(ThrongImagePlane *plane) {
    g_free(plane->pixels);
    *plane = (ThrongImagePlane){0};
}

ThrongPicture throng_picture_new(int width, int height) {
    int half_width = (width + 1) / 2, half_height = (height + 1) / 2;
    return (ThrongPicture){throng_plane_new(width, height), throng_plane_new(half_width, half_height),
                           throng_plane_new(half_width, half_height)};
}

ThrongPicture throng_picture_clone(const ThrongPicture *from) {
    ThrongPicture picture = throng_picture_new(from->y.width, from->y.height);
    throng_picture_shrink(&picture, from, 1);
    return picture;
}

void throng_picture_shrink(ThrongPicture *to, const ThrongPicture *from, int factor) {
    throng_plane_shrink(&to->y, &from->y, factor);
    throng_plane_shrink(&to->cb, &from->cb, factor);
    throng_plane_shrink(&to->cr, &from->cr, factor);
}

static ThrongImagePlane cropped(const ThrongImagePlane *plane, ThrongCrop crop, int halvings) {
    return (ThrongImagePlane){throng_row(plane, crop.top >> halvings) + (crop.left >> halvings),
                              (crop.width + halvings) >> halvings, (crop.height + halvings) >> halvings, plane->stride};
}

ThrongPicture throng_picture_cropped(const ThrongPicture *picture, ThrongCrop crop) {
    return (ThrongPicture){cropped(&picture->y, crop, 0), cropped(&picture->cb, crop, 1),
                           cropped(&picture->cr, crop, 1)};
}

void throng_picture_clear(ThrongPicture *picture) {
    throng_plane_clear(&picture->y);
    throng_plane_clear(&picture->cb);
    throng_plane_clear(&picture->cr);
}

ThrongMap throng_map_new(int width, int height, int cell_px) {
    int columns = (width + cell_px - 1) / cell_px, rows = (height + cell_px - 1) / cell_px;
    return (ThrongMap){g_malloc0_n((size_t)columns * rows, sizeof(float)), columns, rows, cell_px};
}

float throng_map_sample(const ThrongMap *map, ThrongPoint px) {
    float x = (float)(px.x / map->cell_px - 0.5), y = (float)(px.y / map->cell_px - 0.5);
    x = CLAMP(x, 0, (float)(map->columns - 1));
    y = CLAMP(y, 0, (float)(map->rows - 1));
    int left = (int)x, top = (int)y, right = MIN(left + 1, map->columns - 1);
    const float *above = throng_map_row(map, top), *below = throng_map_row(map, MIN(top + 1, map->rows - 1));
    float across = x - (float)left, down = y - (float)top;
    float upper = above[left] + across * (above[right] - above[left]);
    float lower = below[left] + across * (below[right] - below[left]);
    return upper + down * (lower - upper);
}

double throng_map_sum(const ThrongMap *map) {
    double sum = 0;
    for (int i = 0; i < map->columns * map->rows; i++)
        sum += map->values[i];
    return sum;
}

void throng_map_clear(ThrongMap *map) {
    g_free(map->values);
    *map = (ThrongMap){0};
}

ThrongPoint throng_motion_sample(const ThrongMotion *motion, ThrongPoint px) {
    return (ThrongPoint){throng_map_sample(&motion->u, px), throng_map_sample(&motion->v, px)};
}
