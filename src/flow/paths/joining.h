/* Long tracks: a tracklet is continued, both ways and again and again, by one that begins near its end and points the
 * same way. One that comes round to itself is closed.
 *
 * While there is time left, the next tracklet must begin when the last ended: it is then the same people's. Once time
 * runs out, other people's tracklets are borrowed, and may turn the track only where a crowd turns. Pieces of a few
 * people's walks would otherwise add up to a way that no one takes. */
#pragma once

#include "flow/paths/trail.h"

typedef struct {
    double times_s[2]; /* the period that the tracklets come from */
    double step_m;     /* between the stations of the long tracks */
    bool whole;        /* the tracklets are legs, which nothing but the period's limits cuts short */
    int most;          /* about so many tracklets are sampled and extended */
    bool extend;       /* if not, each long track is one tracklet */
} ThrongJoining;

/* Appends the long tracks to `tracks`. */
void throng_tracklets_join(const GArray *tracklets, ThrongJoining joining, GArray *tracks);
