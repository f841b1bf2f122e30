/* What a track tells of its person's wishes: where to go, where to wait, and how fast to walk when free to choose. */
#pragma once

#include "core/scenario.h"
#include "fit/scenario/floor.h"
#include "groups/groups.h"

typedef struct {
    ThrongPoint at;
    float speed_m_s;
    bool hemmed; /* by strangers on all sides */
    bool led;    /* by a stranger just ahead */
} ThrongJourneyStep;

typedef struct {
    int id, group;
    double start_s, end_s; /* from the period's start */
    ThrongPoint first, last;
    double step_s;
    GArray *moments; /* of ThrongJourneyStep, one each step */
} ThrongJourney;

/* An array that clears its journeys itself: one for each person who is there in the period, in order of arrival. */
GArray *throng_journeys_find(const ThrongTracks *tracks, const ThrongGroups *groups, double start_s, double end_s);
/* 0 if the person never walked freely for long enough. */
double throng_journey_free_speed(const ThrongJourney *journey);
/* The speed that they reached in their quickest moments; 0 if they were hardly seen. */
double throng_journey_top_speed(const ThrongJourney *journey);
/* The way that they were last going; its length is 1, or 0 if they never moved. */
ThrongPoint throng_journey_heading(const ThrongJourney *journey);
/* An array of ThrongWaypoint: where they waited of their own will, and the corners of detours that no wall explains.
 * `waiting` tells whether the last wait lasts to the journey's end. */
GArray *throng_journey_waypoints(const ThrongJourney *journey, const ThrongFloor *floor, bool *waiting);
