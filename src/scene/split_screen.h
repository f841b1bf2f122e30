/* A recorder's split screen: several cameras side by side in one picture, as a grid of equal panes.
 *
 * It is told by its seams. Each must be a sharp edge along much of its length, exactly where such a grid has it. */
#pragma once

#include <stdbool.h>

#include "core/image.h"

typedef struct {
    int columns, rows; /* 1 by 1 for the picture of a single camera */
} ThrongPanes;

static inline bool throng_is_split(ThrongPanes panes) {
    return panes.columns * panes.rows > 1;
}

/* `luma` is the empty scene, or any frame. */
ThrongPanes throng_split_screen(const ThrongImagePlane *luma);
