/* Conflicts: periods in which two flows that oppose or cross each other touch.
 *
 * Someone is in a conflict while a person of the other flow is within reach. A period needs several such people on
 * each side for some seconds: two who pass each other are no conflict. */
#pragma once

#include "flow/paths/flows.h"
#include "flow/paths/members.h"

typedef struct ThrongConflicts ThrongConflicts;

/* Borrows the field. */
ThrongConflicts *throng_conflicts_new(const ThrongField *field, int flow_count, ThrongFlowSettings settings);
/* Takes the members of each observed slice, in order. */
void throng_conflicts_add(ThrongConflicts *conflicts, int slice, const GArray *members);
/* Frees `conflicts`, and returns an array of ThrongConflict by start, whose flows are indices of bundles. */
GArray *throng_conflicts_finish(ThrongConflicts *conflicts);
