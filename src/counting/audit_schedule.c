#include "counting/audit_schedule.h"

#include <glib.h>
#include <math.h>

static const double EFFORTS[] = {[THRONG_EFFORT_NORMAL] = 1, [THRONG_EFFORT_QUICK] = 0.25, [THRONG_EFFORT_BEST] = 6};
static const double SHORTEST_WAIT_S = 0.3, FIRST_WAIT_S = 1, KNOWN_WAIT_S = 20, LONGEST_WAIT_S = 240;
static const double RELAXED_WAIT_S = 60;
/* The allowance, in tiles: the most that can be saved up, and what each second of footage adds. */
static const double MOST_CREDIT = 100, CREDIT_A_S = 0.12;
/* The savings last for at least this share of the footage. */
static const double LEAST_SPREAD = 0.2;
/* A count has changed when it has grown or fallen by this factor and by so many people more. */
static const double CHANGE = 1.3, FEW_PEOPLE = 3;
/* People walk out of view no faster than this halves their number. */
static const double HALVING_S = 8;

ThrongAuditSchedule throng_audit_schedule_new(ThrongAuditEffort effort, double duration_s, bool is_known) {
    return (ThrongAuditSchedule){.effort = EFFORTS[effort],
                                 .credit = MOST_CREDIT * EFFORTS[effort],
                                 .duration_s = duration_s,
                                 .wait_s = is_known ? KNOWN_WAIT_S : FIRST_WAIT_S,
                                 .waited_s = INFINITY};
}

static double followed(const ThrongCountReading *reading) {
    const float *people = reading->people;
    return isnan(people[THRONG_SOURCE_LEARNT]) ? people[THRONG_SOURCE_BLOBS] : people[THRONG_SOURCE_LEARNT];
}

bool throng_audit_schedule_step(ThrongAuditSchedule *schedule, const ThrongCountReading *reading, double people,
                                double elapsed_s) {
    double most_credit = MOST_CREDIT * schedule->effort;
    schedule->credit = CLAMP(schedule->credit + CREDIT_A_S * schedule->effort * elapsed_s, -most_credit, most_credit);
    schedule->waited_s += elapsed_s;
    schedule->fading = fmax(schedule->fading * exp2(-elapsed_s / HALVING_S), people);
    bool is_new = followed(reading) > CHANGE * schedule->most_audited + 0.7;
    bool has_vanished = schedule->fading > CHANGE * people + FEW_PEOPLE;
    /* What cannot wait may run into debt, and is only slowed by the deepest. Routine audits slow down as the credit
     * runs low, so that it lasts. */
    if ((is_new || has_vanished || isinf(schedule->waited_s)) && schedule->waited_s >= SHORTEST_WAIT_S)
        return schedule->credit > -most_credit || schedule->waited_s > HALVING_S;
    double affordable_s = schedule->cost / (CREDIT_A_S * schedule->effort) * pow(1 - schedule->credit / most_credit, 6);
    /* The first seconds of long footage tell no more than any others, so the savings are not all spent on them. */
    double spread_s = MIN(LEAST_SPREAD * schedule->duration_s * schedule->cost / most_credit, HALVING_S);
    double wait_s = MAX(schedule->wait_s / sqrt(schedule->effort), MAX(affordable_s, spread_s));
    /* On a grid of the footage's time, so that one audit more or less does not move all the later ones. */
    double grid_s = SHORTEST_WAIT_S * exp2(round(log2(wait_s / SHORTEST_WAIT_S)));
    return schedule->waited_s > grid_s / 3 &&
           floor(reading->time_s / grid_s + 1e-6) > floor((reading->time_s - elapsed_s) / grid_s + 1e-6);
}

void throng_audit_schedule_pay(ThrongAuditSchedule *schedule, double cost) {
    schedule->credit -= cost;
    schedule->cost = cost > 0 ? cost : schedule->cost;
}

void throng_audit_schedule_begin(ThrongAuditSchedule *schedule, const ThrongCountReading *reading) {
    schedule->waited_s = schedule->fading = 0;
    schedule->most_audited = MAX(schedule->most_audited, followed(reading));
}

void throng_audit_schedule_relax(ThrongAuditSchedule *schedule, double people) {
    schedule->wait_s = MAX(schedule->wait_s, RELAXED_WAIT_S);
    schedule->waited_s = 0;
    schedule->most_audited = MAX(schedule->most_audited, people);
}

void throng_audit_schedule_judge(ThrongAuditSchedule *schedule, bool agrees) {
    schedule->wait_s = CLAMP(schedule->wait_s * (agrees ? G_SQRT2 : 0.5), SHORTEST_WAIT_S, LONGEST_WAIT_S);
}

void throng_audit_schedule_interrupt(ThrongAuditSchedule *schedule) {
    schedule->waited_s = INFINITY;
}
