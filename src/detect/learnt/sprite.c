#include "detect/learnt/sprite.h"

#include <glib.h>

#include "core/kernel.h"

enum {
    OPACITY = 3
};

ThrongSprite throng_sprite_new(double width, double height, int margin) {
    ThrongSprite sprite = {.width = (int)ceil(width) + 2 * margin,
                           .height = (int)ceil(height) + 2 * margin,
                           .body = {(float)margin, (float)margin, (float)width, (float)height}};
    sprite.pixels = g_malloc0_n((size_t)sprite.width * sprite.height, sizeof(ThrongPaint));
    return sprite;
}

void throng_sprite_clear(ThrongSprite *sprite) {
    g_clear_pointer((void **)&sprite->pixels, g_free);
}

THRONG_KERNEL void throng_sprite_stroke(ThrongSprite *sprite, ThrongPoint from, ThrongPoint to, double radius,
                                        ThrongPaint paint) {
    int left = MAX((int)(MIN(from.x, to.x) - radius - 0.5), 1), top = MAX((int)(MIN(from.y, to.y) - radius - 0.5), 1);
    int right = MIN((int)(MAX(from.x, to.x) + radius + 1.5), sprite->width - 1);
    int bottom = MIN((int)(MAX(from.y, to.y) + radius + 1.5), sprite->height - 1);
    float along_x = (float)(to.x - from.x), along_y = (float)(to.y - from.y);
    float per_length2 = 1 / (along_x * along_x + along_y * along_y + 1e-6F);
    for (int y = top; y < bottom; y++) {
        ThrongPaint *row = throng_sprite_row(sprite, y);
        for (int x = left; x < right; x++) {
            float dx = (float)x + 0.5F - (float)from.x, dy = (float)y + 0.5F - (float)from.y;
            float share = throng_unit((dx * along_x + dy * along_y) * per_length2);
            dx -= share * along_x;
            dy -= share * along_y;
            row[x] += (paint - row[x]) * throng_unit((float)radius + 0.5F - sqrtf(dx * dx + dy * dy));
        }
    }
}

void throng_sprite_fit_body(ThrongSprite *sprite) {
    int left = sprite->width, right = 0;
    for (int x = 0; x < sprite->width; x++) {
        float covered = 0;
        for (int y = 0; y < sprite->height; y++)
            covered += throng_sprite_row(sprite, y)[x][OPACITY];
        if (covered > 0.04F * sprite->body.height) {
            left = MIN(left, x);
            right = x + 1;
        }
    }
    if (left < right) {
        sprite->body.left = (float)left;
        sprite->body.width = (float)(right - left);
    }
}

/* `x` and `y` count from the centre of the first pixel. */
THRONG_INLINE ThrongPaint sample(const ThrongSprite *sprite, float x, float y) {
    if (!(x >= 0 && y >= 0 && x < (float)sprite->width - 1 && y < (float)sprite->height - 1))
        return (ThrongPaint){0};
    const ThrongPaint *above = throng_sprite_row(sprite, (int)y) + (int)x, *below = above + sprite->width;
    float across = x - (float)(int)x, down = y - (float)(int)y;
    ThrongPaint upper = above[0] + (above[1] - above[0]) * across, lower = below[0] + (below[1] - below[0]) * across;
    return upper + (lower - upper) * down;
}

THRONG_INLINE void blend(uint8_t *pixel, float level, float opacity) {
    *pixel = throng_level(level + (1 - opacity) * (float)*pixel);
}

THRONG_KERNEL int throng_sprite_paste(const ThrongSprite *sprite, ThrongSpritePose pose, ThrongPicture *picture,
                                      uint16_t *owners, uint16_t owner) {
    ThrongPoint foot = throng_box_foot(sprite->body);
    double reach = MAX(foot.x, sprite->width - foot.x) * fabs(pose.scale.x);
    int top = MAX((int)(pose.foot.y - foot.y * pose.scale.y), 0), covered = 0;
    int bottom = MIN((int)(pose.foot.y + (sprite->height - foot.y) * pose.scale.y), picture->y.height);
    float step_x = (float)(1 / pose.scale.x), step_y = (float)(1 / pose.scale.y);
    for (int y = top; y < bottom; y++) {
        double middle = pose.foot.x + pose.lean * (pose.foot.y - y);
        float v = (float)((y + 0.5 - pose.foot.y) * step_y + foot.y - 0.5);
        for (int x = MAX((int)(middle - reach), 0); x < MIN((int)(middle + reach), picture->y.width); x++) {
            float u = ((float)x + 0.5F - (float)middle) * step_x + (float)foot.x - 0.5F;
            ThrongPaint paint = sample(sprite, u, v);
            if (paint[OPACITY] == 0)
                continue;
            blend(&throng_row(&picture->y, y)[x], pose.light * paint[0], paint[OPACITY]);
            if (owners && paint[OPACITY] > 0.5F) {
                owners[(ptrdiff_t)y * picture->y.width + x] = owner;
                covered++;
            }
            if (x % 2 || y % 2)
                continue;
            paint = (paint + sample(sprite, u + step_x, v + step_y)) * 0.5F;
            blend(&throng_row(&picture->cb, y / 2)[x / 2], paint[1], paint[OPACITY]);
            blend(&throng_row(&picture->cr, y / 2)[x / 2], paint[2], paint[OPACITY]);
        }
    }
    return covered;
}
