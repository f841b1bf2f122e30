/* The first level of GMCP. In a short window, detections are nodes and frames are clusters. A person is the cheapest
 * clique with a node from each cluster: its cost is how unlike its nodes look, pair by pair, plus how far they depart
 * from one constant velocity. A hypothetical node, on that line and at a fixed penalty, stands in where the person is
 * hidden. Local search finds the cheapest clique through each detection; the best of all is removed, and so on. */
#pragma once

#include <glib.h>

#include "tracking/appearance.h"
#include "tracking/course.h"

enum {
    THRONG_MOST_WINDOW_FRAMES = 8
};

typedef struct {
    ThrongObservation observation;
    ThrongLook look;
    int cluster; /* the frame's place in the window, from 0 */
} ThrongCliqueNode;

/* The real nodes of a clique, in order of time. */
typedef struct {
    ThrongObservation observations[THRONG_MOST_WINDOW_FRAMES];
    int count;
    ThrongLook look;
} ThrongTracklet;

/* Refills `tracklets`, an array of ThrongTracklet, in order of their starts. Every node ends up in one, if need be
 * alone. */
void throng_find_tracklets(const ThrongCliqueNode *nodes, int count, float foreshortening, float appearance_weight,
                           GArray *tracklets);
