/* Small pictures with transparency, to be drawn or cut out, and pasted onto footage. */
#pragma once

#include "core/image.h"

/* Y, Cb, Cr and opacity. */
typedef float ThrongPaint __attribute__((vector_size(4 * sizeof(float))));

typedef struct {
    ThrongPaint *pixels; /* multiplied by their opacity; the outermost ones stay clear */
    int width, height;
    ThrongBox body; /* what a detector should find in it */
} ThrongSprite;

/* Clear, with `margin` pixels around a body of that size. */
ThrongSprite throng_sprite_new(double width, double height, int margin);
void throng_sprite_clear(ThrongSprite *sprite);

static inline ThrongPaint *throng_sprite_row(const ThrongSprite *sprite, int y) {
    return sprite->pixels + (ptrdiff_t)y * sprite->width;
}

static inline ThrongPaint throng_paint_at(const ThrongPicture *picture, int x, int y) {
    uint8_t cb = throng_row(&picture->cb, y / 2)[x / 2], cr = throng_row(&picture->cr, y / 2)[x / 2];
    return (ThrongPaint){throng_row(&picture->y, y)[x], cb, cr, 1};
}

/* A line with round ends. */
void throng_sprite_stroke(ThrongSprite *sprite, ThrongPoint from, ThrongPoint to, double radius, ThrongPaint paint);
/* Narrows `body` to the columns that are well covered. */
void throng_sprite_fit_body(ThrongSprite *sprite);

/* Where a sprite goes: the middle of its body's bottom edge at `foot`. */
typedef struct {
    ThrongPoint foot;
    ThrongPoint scale; /* a negative x mirrors it */
    double lean;       /* to the right, for each pixel up */
    float light;       /* a factor on its brightness */
} ThrongSpritePose;

/* `owners`, which may be NULL, has an entry for each pixel, and takes `owner` wherever the sprite covers it. Returns
 * the number of those pixels. */
int throng_sprite_paste(const ThrongSprite *sprite, ThrongSpritePose pose, ThrongPicture *picture, uint16_t *owners,
                        uint16_t owner);
