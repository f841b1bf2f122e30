/* The box network, DETR (Carion et al., 2020): up to 100 boxes in a whole picture, for people of any size.
 *
 * Rows and columns of the picture that miss the search area are cut out, and the rest is pushed together. */
#pragma once

#include "detect/reference/search_area.h"
#include "net/net.h"

/* Adds its boxes to `look`, in the picture's pixels. They hold only what shows of each person. */
bool throng_box_net_run(ThrongNet *net, const ThrongPicture *picture, const ThrongSearchArea *area,
                        ThrongReferenceLook *look, ThrongError *error);
