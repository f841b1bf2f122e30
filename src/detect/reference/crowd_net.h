/* The crowd network: a density map, and a box for each head that stands out. docs/networks.md describes it. */
#pragma once

#include "detect/look.h"
#include "detect/reference/tiling.h"
#include "net/net.h"

/* Adds the tile's heads to the boxes of `look`, and its whole density map to the masses, in the picture's pixels. */
bool throng_crowd_net_run(ThrongNet *net, const ThrongPicture *picture, const ThrongCrowdTile *tile,
                          ThrongReferenceLook *look, ThrongError *error);
