/* What the flows held and carried, summed over the slices of the field. */
#pragma once

#include "flow/paths/flows.h"
#include "flow/paths/members.h"

/* Fills the flows, largest share first, with their people in each slice and their conflicts. For each flow, `ordered`
 * gets its bundle, and `carried` the people who passed along it. */
bool throng_flows_tally(ThrongFlows *flows, const ThrongField *field, ThrongMembers *members, const GArray *bundles,
                        ThrongFlowSettings settings, const ThrongBundle **ordered, double *carried, ThrongError *error);
