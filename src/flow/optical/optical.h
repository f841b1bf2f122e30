/* Dense optical flow by inverse search (Kroeger, Timofte, Dai and Van Gool, 2016).
 *
 * Overlapping patches of the newer picture are sought in the older one, coarse to fine, by Gauss-Newton steps from the
 * best of several guesses. Each cell then takes the mean of the matches around it, weighted by how much better they
 * explain the pictures than no motion does. Patches in which nothing changed are not searched: their flow is exactly
 * zero. Where everything moves slowly, the older picture is one from further back.
 * Flow spills up to a patch beyond a person's outline, and over the floor that they have just left. */
#pragma once

#include "core/image.h"
#include "core/settings.h"
#include "scene/perspective.h"

typedef struct {
    double fastest_m_s;
    double longest_step_s;
    double least_change;
} ThrongOpticalSettings;

extern const ThrongSetting throng_optical_settings[];
ThrongOpticalSettings throng_optical_defaults(void);

typedef struct ThrongOptical ThrongOptical;

/* `perspective` may be a guess: it sets the resolution and the reach of the search. */
ThrongOptical *throng_optical_new(int width, int height, const ThrongPerspective *perspective,
                                  ThrongOpticalSettings settings);
/* Takes the next picture, `elapsed_s` after the one before, and fills `motion` with the flow between them, placed in
 * this one. An empty `motion` is allocated first; the caller clears its two maps in the end. Returns false, with
 * `motion` all zero, if there is no picture before or it is more than `longest_step_s` old. */
bool throng_optical_push(ThrongOptical *optical, const ThrongImagePlane *luma, double elapsed_s, ThrongMotion *motion);
/* Forgets the picture and the flow before, so that the next two pictures are a pair of their own. */
void throng_optical_reset(ThrongOptical *optical);
void throng_optical_free(ThrongOptical *optical);
