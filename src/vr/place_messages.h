/* What the page is told of the place: `Room`, which stays as it is, and `Floor`, which changes. web/vr/protocol.ts
 * describes them. The page works in the building's coordinates, not the sheet's. */
#pragma once

#include "vr/trial.h"

json_t *throng_message_room(const ThrongLiveTrial *trial);
json_t *throng_message_floor(const ThrongLiveTrial *trial);
/* [x, y, z], or null if x is NaN. */
json_t *throng_message_place(ThrongPoint3 at);
