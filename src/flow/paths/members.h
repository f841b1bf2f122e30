/* Who is in which flow, slice by slice.
 *
 * A trajectory's leg is in the flow that it is most like. Without trajectories, the flows claim the field's people
 * (claims.h). */
#pragma once

#include "core/field.h"
#include "core/tracks.h"
#include "flow/paths/bundles.h"
#include "flow/paths/flows.h"

typedef struct {
    ThrongPoint at, heading;
    float people, speed_m_s;
    int flow;    /* the index of a bundle */
    int station; /* the nearest on its centre */
} ThrongMember;

typedef struct ThrongMembers ThrongMembers;

/* Borrows all that it is given. There are at most THRONG_MOST_FLOWS bundles. `trajectories` may be NULL, unless
 * `by_tracks` says that they are the members. */
ThrongMembers *throng_members_new(const ThrongField *field, const ThrongTracks *trajectories, bool by_tracks,
                                  const GArray *bundles, ThrongBundleRules rules);
/* The index of the bundle in which the trajectory at `index` spends most time, or -1. */
int throng_members_main_flow(const ThrongMembers *members, int index);
/* Refills `list`, an array of ThrongMember, and returns how many people move, in a flow or not. NaN if the slice or its
 * motion was not observed. Slices come in order. */
double throng_members_list(ThrongMembers *members, int slice, GArray *list);
void throng_members_free(ThrongMembers *members);
