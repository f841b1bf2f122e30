/* Conflicts: the contacts of measure/alerts/contacts.h, followed through time and named after the flows that meet in
 * them. */
#pragma once

#include "flow/paths/flows.h"
#include "flow/paths/members.h"

typedef struct ThrongConflicts ThrongConflicts;

/* Borrows the field. */
ThrongConflicts *throng_conflicts_new(const ThrongField *field, ThrongConflictRule rule);
/* Takes each slice in order, with its array of ThrongMember. */
void throng_conflicts_add(ThrongConflicts *conflicts, int slice, const GArray *members);
/* Frees `conflicts`, and returns an array of ThrongConflict by start. `ids` has the id of each bundle's flow, or 0. */
GArray *throng_conflicts_finish(ThrongConflicts *conflicts, const int *ids);
