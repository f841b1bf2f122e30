/* The rule for a conflict, which serves flows.json, the alerts and the report alike.
 *
 * Two walkers oppose each other if they are within reach, their headings clash, and each is ahead of the other: so a
 * stream that turns a corner or forks does not oppose itself. In footage they must also be in different flow segments.
 * A contact is a connected set of such walkers with enough people on each side: two who pass each other make none. */
#pragma once

#include "core/field.h"
#include "core/settings.h"

typedef struct {
    double conflict_reach_m, conflict_people;
} ThrongConflictRule;

/* To be listed under "flows". */
extern const ThrongSetting throng_conflict_settings[];
ThrongConflictRule throng_conflict_defaults(void);

/* The part of a parcel that is in a contact. */
typedef struct {
    int parcel;
    int contact; /* the same for all of one contact */
    int side;    /* 0 for those who head like most of the contact, 1 for those who oppose them */
    float people;
} ThrongOpposed;

/* Refills `opposed`, an array of ThrongOpposed, contact by contact, from one slice's array of ThrongParcel. */
void throng_contacts_find(const GArray *parcels, const ThrongGrid *grid, ThrongConflictRule rule, GArray *opposed);
