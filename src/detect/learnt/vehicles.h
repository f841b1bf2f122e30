/* What is too large to be the people that it seems to hold.
 *
 * Parts of a vehicle can look like someone. But people who fill a solid blob hide each other, so there are more of
 * them than its area would hold side by side; in a vehicle the detector finds far fewer. */
#pragma once

#include "core/image.h"
#include "detect/learnt/body_sizes.h"

/* Empties the cells of `people` that lie on such blobs of `solid`, and marks them in `vehicles`, a mask with a pixel
 * for each cell. */
void throng_remove_vehicles(const ThrongImagePlane *solid, const ThrongBodySizes *bodies, ThrongMap *people,
                            ThrongImagePlane *vehicles);
