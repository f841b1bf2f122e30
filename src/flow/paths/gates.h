/* Sources and sinks, and the trips between them.
 *
 * From each end of each flow, mean shift climbs to where tracks begin or end; that is a gate if enough do. Other places
 * where many trajectories begin or end are gates too. */
#pragma once

#include "flow/paths/bundles.h"
#include "flow/paths/flows.h"

/* Fills the gates and the trips, and gives the flows their sources and sinks: by where the trajectories begin and end
 * or, if they are NULL, by the bundles' tracks. For each flow in order, `bundles` has its own, and `carried` the people
 * who passed along it. */
void throng_gates_find(ThrongFlows *flows, const ThrongField *field, const ThrongBundle *const *bundles,
                       const double *carried, const ThrongTracks *trajectories, ThrongBundleRules rules);
