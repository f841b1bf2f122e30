/* People who are seen walking alone, and what they tell of the scene's perspective. */
#pragma once

#include "foreground/masks.h"
#include "foreground/mixture.h"
#include "scene/perspective.h"

/* A moving blob with the outline of one upright person. */
typedef struct {
    ThrongBox box;
    int sample;
} ThrongWalker;

/* Gives the sample its gain, and its mask: the foreground without shadows, and with small gaps closed. */
void throng_sample_classify(ThrongSample *sample, const ThrongBackground *background, const ThrongMixture *mixture);
/* Whether a blob of the sample at `index` is a walker, well inside `region`. */
bool throng_blob_walks(const ThrongSample *samples, int count, int index, const ThrongBlobs *blobs, int label,
                       const ThrongImagePlane *region);

typedef struct {
    ThrongPerspective perspective;
    double uncertainty;     /* of heights, as a share */
    int agreeing;           /* 0 if too few do for there to be a fit */
    ThrongPoint usual_foot; /* the mean of theirs */
    double usual_px;        /* their median height */
} ThrongWalkerFit;

/* Many blobs are half a person or two in line: the fit is the plane of heights that the most of them lie close to.
 * With a `guess`, it is the nearest such plane to that. */
ThrongWalkerFit throng_walkers_fit(const GArray *walkers, int height, const ThrongPerspective *guess);
/* Whether it is as tall as one person would be there. */
bool throng_walker_fits(const ThrongWalker *walker, const ThrongPerspective *perspective);
