/* The frames that the user counted: those of --counts, and the scene's, which may be of this footage or of other. */
#pragma once

#include "counting/user_counts.h"
#include "pipeline/stage.h"

/* Of everything that the user can choose and that changes how many people the analysis sees. What was learnt on another
 * basis does not hold. */
ThrongDigest throng_counted_basis(const ThrongScene *scene, const ThrongOptions *options);

/* Notes in the run that the frame is one of the scene's counted pictures, if it is. */
void throng_counted_spot(const ThrongScene *scene, const ThrongPicture *picture, int frame, ThrongRun *run);
/* The people counted in that one of the scene's pictures who stand in the analysed part of it. */
double throng_counted_people(const ThrongContext *context, int index);

/* An array of ThrongUserCount: what was learnt of the scene's pictures, but for those that are `spotted`, an array of
 * ThrongSpotted that may be NULL. `unlearnt` gets the number of the rest. */
GArray *throng_counted_elsewhere(const ThrongContext *context, const GArray *spotted, int *unlearnt);
