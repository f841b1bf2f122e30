/* The crowd network: a density map, and a box for each head that stands out. docs/networks.md describes it. */
#pragma once

#include "detect/reference/search_area.h"
#include "detect/reference/tiling.h"
#include "net/net.h"

/* Adds the tile's heads to the boxes of `look`, and its density map to the masses, in the picture's pixels. Patches of
 * the tile outside the search area are left out, and cost nothing. */
bool throng_crowd_net_run(ThrongNet *net, const ThrongPicture *picture, const ThrongCrowdTile *tile,
                          const ThrongSearchArea *area, ThrongReferenceLook *look, ThrongError *error);
