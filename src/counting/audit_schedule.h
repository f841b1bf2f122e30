/* When the reference audits the follower.
 *
 * The wait doubles with every two audits that agree with the follower, and halves after one that does not. An audit
 * comes sooner when the follower finds more than at any audit so far, or when people vanish faster than they walk out
 * of view, as when a crowd halts. All of them are paid from an allowance that grows with the footage's time. The wall
 * clock plays no part, so results repeat. */
#pragma once

#include "counting/reading.h"

typedef enum {
    THRONG_EFFORT_NORMAL,
    THRONG_EFFORT_QUICK,
    THRONG_EFFORT_BEST,
} ThrongAuditEffort;
#define THRONG_EFFORT_NAMES "normal|quick|best"

typedef struct {
    double effort; /* a factor on the allowance, and on how often audits come */
    double cost;   /* of the last look, in tiles */
    double credit; /* what is left of the allowance */
    double duration_s;
    double wait_s, waited_s;
    double most_audited; /* the most that the follower found in any audited frame */
    double fading;       /* the highest count of late, fading with time */
} ThrongAuditSchedule;

/* `duration_s` is that of the footage, or 0 if it is unknown. For a camera that `is_known` from an earlier run, audits
 * begin further apart. */
ThrongAuditSchedule throng_audit_schedule_new(ThrongAuditEffort effort, double duration_s, bool is_known);
/* Takes the next observed frame, in which the count is `people`. Returns whether it should be audited. */
bool throng_audit_schedule_step(ThrongAuditSchedule *schedule, const ThrongCountReading *reading, double people,
                                double elapsed_s);
/* An audit of that frame begins. */
void throng_audit_schedule_begin(ThrongAuditSchedule *schedule, const ThrongCountReading *reading);
void throng_audit_schedule_pay(ThrongAuditSchedule *schedule, double cost);
void throng_audit_schedule_judge(ThrongAuditSchedule *schedule, bool agrees);
/* A network that looks at every frame is as good as the reference, up to so many people, so audits can be rare. */
void throng_audit_schedule_relax(ThrongAuditSchedule *schedule, double people);
/* The view was lost, or the light changed: the next observed frame is audited. */
void throng_audit_schedule_interrupt(ThrongAuditSchedule *schedule);
