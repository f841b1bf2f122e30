/* The box network, DETR (Carion et al., 2020): up to 100 boxes in a whole picture, for people of any size. */
#pragma once

#include "detect/look.h"
#include "net/net.h"

/* Adds its boxes to `look`, in the picture's pixels. They hold only what shows of each person. */
bool throng_box_net_run(ThrongNet *net, const ThrongPicture *picture, ThrongReferenceLook *look, ThrongError *error);
