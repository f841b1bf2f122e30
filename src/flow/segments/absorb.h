/* Blob absorption: small patches of a flow segmentation join a neighbour.
 *
 * A blob that is small for its place in the picture takes the label that scores highest on its share of the blob's
 * border plus its share of the foreground. The background, label 0, counts as being as large as the largest segment. */
#pragma once

#include "core/image.h"
#include "scene/perspective.h"

/* Relabels in place until no blob is smaller than `least_bodies` times the box of a person. Labels go up to
 * THRONG_MOST_SEGMENTS, and `perspective` is in the pixels of `labels`. */
void throng_absorb_blobs(ThrongImagePlane *labels, const ThrongPerspective *perspective, double least_bodies);
