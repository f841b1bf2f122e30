/* How likely the two people of an encounter are to be together.
 *
 * Each sign that they are strangers takes a share of one allowance: their spacing, one following the other, time spent
 * apart, different sources and sinks, and a short acquaintance. The odds are even when the allowance is used up. */
#pragma once

#include <glib.h>

#include "groups/groups.h"

/* From an array of ThrongEncounter, one of ThrongLink. Pairs that are surely strangers are left out. `leniency` is
 * added to the allowance, which is 1. */
GArray *throng_evidence_links(const GArray *encounters, ThrongGroupSettings settings, double leniency);
