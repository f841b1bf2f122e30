/* One look from the two networks of the reference.
 *
 * A box and a head that belong together are one person, who is surer than either. The box network measures better, so
 * its box is kept if it holds the whole person. Heads count people better than the density map does while they stand
 * out, and the density map adds those who are too packed for that. */
#pragma once

#include "detect/look.h"
#include "scene/perspective.h"

/* `boxes` is the box network's array of ThrongDetection, and `crowd` what the crowd network saw, in a picture of that
 * size. `sizes` may be NULL. Only people whom the box network confirms are THRONG_SURE. The caller clears the result.
 */
ThrongReferenceLook throng_ensemble(const GArray *boxes, const ThrongReferenceLook *crowd,
                                    const ThrongPerspective *sizes, int width, int height);
