/* What it costs to make one person of two partial tracks: the costs of the second level of GMCP, as negative log
 * likelihoods. */
#pragma once

#include "detect/view.h"
#include "tracking/metric.h"
#include "tracking/tracklets.h"

/* A chain of tracklets from one of its ends up to, and with, one of its tracklets: the past of that tracklet, or its
 * future. */
typedef struct {
    ThrongCourse course;
    ThrongLook look;
    ThrongEmbedding embedding;
    int tracklets;
    float evidence; /* that it is a person at all */
    float depth;    /* of its near end, as throng_view_depth gives it */
} ThrongPartialTrack;

typedef struct {
    const ThrongTrackerView *view;
    ThrongMetric *metric;
    double appearance_weight;
} ThrongLinkModel;

/* Adds a tracklet to `from`, which may be NULL. `direction` is 1 for a past, and -1 for a future. */
void throng_partial_extend(ThrongPartialTrack *partial, const ThrongPartialTrack *from, const ThrongTracklet *tracklet,
                           int direction, const ThrongLinkModel *model);
/* Whether it is surely a person, whose near end lies where no one can leave or enter the view. */
bool throng_partial_is_loose(const ThrongPartialTrack *partial);

/* What a link saves, beside ending the one and starting the other. Hypothetical nodes stand in for the time between
 * them, at a fixed cost for each second. Not above 0 if they are better left apart. */
double throng_link_gain(const ThrongPartialTrack *past, const ThrongPartialTrack *future, const ThrongLinkModel *model);
/* The same for two loose ends that no link has taken. Time costs far less here, because both are surely people, and
 * people do not vanish in mid-floor. The person may also have stopped or turned. */
double throng_resume_gain(const ThrongPartialTrack *past, const ThrongPartialTrack *future,
                          const ThrongLinkModel *model);
