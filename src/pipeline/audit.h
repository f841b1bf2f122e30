/* An audit: the reference's look at one frame of the stream, beside what the follower saw in it. */
#pragma once

#include <stdatomic.h>

#include "counting/reading.h"
#include "detect/reference/reference.h"

/* Pixels are working pixels, except in `full`. */
typedef struct {
    /* The caller's, and they outlive the audit. */
    const ThrongReference *reference;
    const ThrongPerspective *sizes; /* NULL if they are not known */
    const ThrongImagePlane *region, *background;
    int shrink, threads;
    bool has_one_floor; /* the sizes hold well enough to tell who is not on it */

    /* The frame, as the audit's own copies. */
    ThrongPicture full, picture;
    ThrongImagePlane mask;
    ThrongVacancy vacancy; /* which the look brings up to date */
    ThrongPoint shake;
    GArray *own, *followed; /* of ThrongDetection: the follower's boxes alone, and with those that were carried */
    double expected;        /* the count before the audit */
    ThrongAnchor anchor;

    ThrongReferenceLook look; /* the caller may give one that was taken before */
    ThrongError error;
    GThread *thread;
    atomic_bool is_done, is_unwanted;
} ThrongAudit;

/* Takes the look: at once or, for a live camera that cannot wait, on a thread of its own. Such threads take turns. */
void throng_audit_start(ThrongAudit *audit, bool in_background);
/* Whether it has its look, or its error. */
bool throng_audit_has_ended(ThrongAudit *audit);
void throng_audit_free(ThrongAudit *audit);
