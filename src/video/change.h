/* How much two pictures of one size differ. */
#pragma once

#include "core/image.h"

/* With fewer changed pixels than this, nothing can be said to have moved. */
enum {
    THRONG_LEAST_CHANGE = 40
};

/* The rows that are compared, as a plane that shares the pixels of `luma`. */
ThrongImagePlane throng_change_rows(const ThrongImagePlane *luma);
/* How many pixels of those rows differ by more than compression would make them. */
int throng_change_between(const ThrongImagePlane *rows, const ThrongImagePlane *other_rows);
