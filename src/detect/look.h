/* A look: who is in one picture, as a detector that knows people saw it. */
#pragma once

#include "core/image.h"
#include "detect/detection.h"

#include <glib.h>

/* A box with this confidence is more likely a person than not; one with the second is good enough to measure. */
#define THRONG_LIKELY 0.5F
#define THRONG_SURE 0.8F
/* How far up a person their chest is, as a share of their height. People are counted where it is. */
#define THRONG_CHEST_SHARE 0.7

/* A piece of a density map: so many people, often a fraction, have their chest here. */
typedef struct {
    ThrongPoint at;
    float people;
    float height;      /* of one of them */
    float shown;       /* the share of that height, from the top, that the networks saw; the rest is a guess */
    bool is_confirmed; /* both networks of the reference see this person clearly */
} ThrongMass;

typedef struct {
    GArray *boxes;  /* of ThrongDetection: the people who can be told apart */
    GArray *masses; /* of ThrongMass: one for each box, in their order; then those who have no box */
    double cost;    /* of the networks' work, in whole tiles of the crowd network */
} ThrongReferenceLook;

ThrongReferenceLook throng_look_new(void);
ThrongReferenceLook throng_look_copy(const ThrongReferenceLook *look);
/* May be called on a zeroed look. */
void throng_look_clear(ThrongReferenceLook *look);
double throng_look_count(const ThrongReferenceLook *look);
/* For a look that has only boxes: gives each likely one a mass of one person, and the rest none. */
void throng_look_weigh_boxes(ThrongReferenceLook *look);
/* An array of ThrongPoint: a head for each whole person of the count. */
GArray *throng_look_heads(const ThrongReferenceLook *look);
/* Multiplies every position by `factor`, and then moves it by `shift`. */
void throng_look_transform(ThrongReferenceLook *look, double factor, ThrongPoint shift);
/* Drops those whose chest is outside the mask, or well beyond its edge. */
void throng_look_keep(ThrongReferenceLook *look, const ThrongImagePlane *region);

/* How many of an array of ThrongDetection are likely to be people. */
float throng_likely_count(const GArray *detections);

static inline ThrongPoint throng_box_chest(ThrongBox box) {
    return (ThrongPoint){box.left + box.width / 2, box.top + (1 - THRONG_CHEST_SHARE) * box.height};
}

static inline ThrongMass throng_box_mass(ThrongBox box, float people) {
    return (ThrongMass){throng_box_chest(box), people, box.height, 1, false};
}

/* The box of one of its people, at the usual width. */
ThrongBox throng_mass_box(ThrongMass mass);

/* The nearest point to `at` that has a pixel in the plane. */
static inline ThrongPoint throng_plane_nearest(const ThrongImagePlane *plane, ThrongPoint at) {
    return (ThrongPoint){CLAMP(at.x, 0, plane->width - 1), CLAMP(at.y, 0, plane->height - 1)};
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ThrongReferenceLook, throng_look_clear)
