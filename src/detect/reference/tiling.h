/* Cutting a picture into the square tiles that the crowd network takes.
 *
 * Tiles lie in bands. Each band has its own scale, so that the smallest people in it reach the network at a height
 * that it counts well. Tiles overlap, and every pixel belongs to one of them. */
#pragma once

#include <glib.h>

#include "scene/perspective.h"
#include "video/resample.h"

enum {
    THRONG_MOST_CROWD_TILES = 24,
    THRONG_CROWD_TILE_PX = 392
};

typedef struct {
    ThrongCrop crop;
    ThrongBox owned; /* a person belongs to the tile if their head is in this part of the picture */
    double scale;    /* the tile's pixels for one of the picture's */
} ThrongCrowdTile;

/* An array of ThrongCrowdTile. `sizes` is NULL if people's size is not known yet. About `people` are expected. */
GArray *throng_crowd_tiles(int width, int height, const ThrongPerspective *sizes, double people);
