/* Where people who stand are jammed: where so many are around them that they may be unable to go on. Someone who stops
 * in the open has left their flow, but someone who is jammed has not. */
#pragma once

#include "core/field.h"

typedef struct ThrongJams ThrongJams;

/* For one slice, which is read only when it is first asked about. Borrows the field. */
ThrongJams *throng_jams_new(const ThrongField *field, int slice);
bool throng_jams_hold(ThrongJams *jams, ThrongPoint at);
void throng_jams_free(ThrongJams *jams);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongJams, throng_jams_free)
