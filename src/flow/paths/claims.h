/* Sharing the field's people between flows, where there are no trajectories.
 *
 * A flow claims the ground along its long tracks, for people who go its way. The people of each flow segment are shared
 * between the flows that claim them, by how full each flow is in that segment. They go the segment's way even if their
 * own motion is noise. People who walked in a flow stay in it when it jams. */
#pragma once

#include "flow/paths/members.h"

typedef struct ThrongClaims ThrongClaims;

/* Borrows the field and the array of ThrongBundle. */
ThrongClaims *throng_claims_new(const ThrongField *field, const GArray *bundles, double step_m);
/* Appends to `list`, an array of ThrongMember, all but their stations. Returns as throng_members_list does. */
double throng_claims_share(ThrongClaims *claims, int slice, GArray *list);
void throng_claims_free(ThrongClaims *claims);
