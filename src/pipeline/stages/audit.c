/* Audits the follower, and completes each packet with what the audits tell: the people whom the follower misses, the
 * places where it cannot be relied on, and a calibrated count. */
#include "counting/audit_schedule.h"
#include "counting/counter.h"
#include "counting/still_people.h"
#include "detect/box_bias.h"
#include "detect/carried_boxes.h"
#include "detect/confidence_curve.h"
#include "detect/reliability.h"
#include "detect/supplied_boxes.h"
#include "foreground/masks.h"
#include "pipeline/model.h"
#include "pipeline/stage.h"

enum {
    RECENT_AUDITS = 32,    /* on which the running count rests */
    LEAST_TRACKED_PX = 18, /* of the video: a smaller person has no parts to tell them by */
};

static const double SMOOTHING_S = 0.5;
/* Of the uncertainty of people's size. */
static const double SURE_SIZE = 0.1;
/* An audit agrees if the count is within so many of its deviations, and enough of the boxes pair off. */
static const double AGREEING_SD = 2;
/* The detector's map is raised by no more than this. Further people are spread over the foreground. */
static const double MOST_MAP_FACTOR = 3;

/* What the audits have taught so far. It passes from one live stream to the next. */
typedef struct {
    ThrongAuditSchedule schedule;
    ThrongVacancy vacancy;
    GArray *anchors; /* the recent ones */
    ThrongCountBias bias;
    ThrongCounter *counter;
    GArray *still, *carried;
    ThrongReliability reliability;
    ThrongConfidenceCurve confidence; /* of the follower's boxes, or the supplied ones */
    ThrongBoxBias box_bias;
    ThrongTrust trust;        /* in the network of --model */
    ThrongCountReading usual; /* over the last moments */
} Findings;

typedef struct {
    const ThrongContext *context;
    Findings findings;
    ThrongAudit *pending;
    ThrongBoxCheck check;
    GArray *own; /* the packet's detections as they came */
} Auditor;

static const ThrongPerspective *sizes_of(const ThrongContext *context) {
    return context->model->is_sized ? &context->perspective : NULL;
}

static bool has_supplied_boxes(const ThrongContext *context) {
    return context->options->detections || context->options->model;
}

static void refit(Findings *findings) {
    const ThrongAnchor *anchors = (const ThrongAnchor *)findings->anchors->data;
    findings->bias = throng_bias_of_audits(anchors, (int)findings->anchors->len);
    throng_counter_free(findings->counter);
    findings->counter = throng_counter_fit(anchors, (int)findings->anchors->len, findings->bias);
}

static void relax_if_trusted(Findings *findings, double people) {
    if (throng_trust_is_earned(findings->trust))
        throng_audit_schedule_relax(&findings->schedule, people);
}

static void *audit_open(const ThrongContext *context, G_GNUC_UNUSED ThrongError *error) {
    Auditor auditor = {.context = context,
                       .findings = {.schedule = throng_audit_schedule_new(context->options->effort,
                                                                          fmax(context->model->footage.duration_s, 0),
                                                                          context->model->is_stored),
                                    .vacancy = throng_vacancy_copy(&context->model->vacancy),
                                    .anchors = g_array_new(FALSE, FALSE, sizeof(ThrongAnchor)),
                                    .still = throng_still_people_new(),
                                    .carried = throng_carried_boxes_new(),
                                    .reliability = {.width = context->width, .height = context->height},
                                    .usual.still = NAN},
                       .own = g_array_new(FALSE, FALSE, sizeof(ThrongDetection))};
    if (throng_model_has_network(context->model, context->options))
        auditor.findings.trust = context->model->trust;
    relax_if_trusted(&auditor.findings, auditor.findings.trust.people);
    refit(&auditor.findings);
    return g_memdup2(&auditor, sizeof auditor);
}

/* The packet's detections become the follower's, as the audits correct them, and the carried ones together. */
static void merge_boxes(Auditor *auditor, ThrongPacket *packet) {
    Findings *findings = &auditor->findings;
    bool are_supplied = has_supplied_boxes(auditor->context);
    g_array_append_vals(g_array_set_size(packet->detections, 0), auditor->own->data, auditor->own->len);
    throng_confidence_curve_apply(&findings->confidence, packet->detections, !are_supplied);
    throng_box_bias_remove(&findings->box_bias, packet->detections);
    if (!are_supplied)
        throng_carried_boxes_merge(findings->carried, packet->detections, findings->schedule.waited_s);
}

/* The survey's look at this very frame, or NULL. */
static const ThrongReferenceLook *surveyed_look(const ThrongContext *context, const ThrongPacket *packet) {
    const GArray *looks = context->model->looks;
    for (guint i = 0; i < looks->len; i++) {
        const ThrongSurveyedLook *surveyed = &g_array_index(looks, ThrongSurveyedLook, i);
        if (fabs(surveyed->time_s - packet->time_s) < context->step_s &&
            g_str_equal(surveyed->digest.digits, throng_picture_digest(&packet->full).digits))
            return &surveyed->look;
    }
    return NULL;
}

static void begin_audit(Auditor *auditor, const ThrongPacket *packet, const ThrongReferenceLook *look,
                        double expected) {
    const ThrongContext *context = auditor->context;
    auditor->pending = g_new(ThrongAudit, 1);
    *auditor->pending = (ThrongAudit){.reference = &context->model->reference,
                                      .sizes = sizes_of(context),
                                      .region = &context->region,
                                      .background = &context->background.y,
                                      .shrink = context->shrink,
                                      .threads = context->options->threads,
                                      .full = throng_picture_clone(&packet->full),
                                      .picture = throng_picture_clone(&packet->picture),
                                      .mask = throng_mask_shrunk(&packet->mask, 1),
                                      .vacancy = throng_vacancy_copy(&auditor->findings.vacancy),
                                      .shake = packet->shake,
                                      .own = g_array_copy(auditor->own),
                                      .followed = g_array_copy(packet->detections),
                                      .expected = expected,
                                      .look = look ? throng_look_copy(look) : (ThrongReferenceLook){0},
                                      .has_one_floor = context->model->size_uncertainty < SURE_SIZE,
                                      .anchor = {.reading = packet->reading, .frame = packet->frame}};
    throng_audit_schedule_begin(&auditor->findings.schedule, &packet->reading);
    throng_audit_start(auditor->pending, context->live);
}

static bool agrees(const Auditor *auditor, const ThrongAudit *audit, ThrongMatches boxes) {
    const ThrongContext *context = auditor->context;
    double people = audit->anchor.people * exp(auditor->findings.bias.log_ratio);
    double deviation = THRONG_AUDIT_NOISE * sqrt(throng_count_unit2(people));
    bool needs_boxes = context->follows && !has_supplied_boxes(context) && !context->live && 2 * boxes.people > people;
    return fabs(audit->expected - people) < AGREEING_SD * deviation && (!needs_boxes || throng_matches_agree(boxes));
}

static void learn_from(Auditor *auditor, ThrongAudit *audit) {
    Findings *findings = &auditor->findings;
    ThrongAnchor *anchor = &audit->anchor;
    bool is_first = !findings->anchors->len;
    throng_audit_schedule_pay(&findings->schedule, audit->look.cost);
    throng_vacancy_clear(&findings->vacancy);
    findings->vacancy = audit->vacancy;
    audit->vacancy = (ThrongVacancy){0};
    throng_still_people_take(findings->still, &audit->look, &audit->mask);
    float still = (float)throng_still_people_update(findings->still, &audit->mask, 0);
    anchor->newly_still = is_first ? 0 : still - anchor->reading.still;
    anchor->reading.still = still;

    throng_confidence_curve_learn(&findings->confidence, audit->own, audit->look.boxes);
    throng_box_bias_learn(&findings->box_bias, audit->own, audit->look.boxes);
    /* Until the first audit nothing was carried, so the reference's own boxes show who can be told apart. */
    const GArray *followed = is_first && !has_supplied_boxes(auditor->context) ? audit->look.boxes : audit->followed;
    ThrongMatches boxes = throng_reliability_audit(&findings->reliability, &audit->look, followed);
    throng_carried_boxes_take(findings->carried, &audit->look, audit->own, &audit->picture, &audit->mask);
    if (!is_first)
        throng_audit_schedule_judge(&findings->schedule, agrees(auditor, audit, boxes));
    /* The survey's own looks, which cost nothing now, are already in the trust. */
    if (auditor->context->options->model && audit->look.cost > 0) {
        throng_trust_add(&findings->trust, &audit->look, audit->followed);
        relax_if_trusted(findings, boxes.matched);
    }

    if (g_array_append_vals(findings->anchors, anchor, 1)->len > RECENT_AUDITS)
        g_array_remove_index(findings->anchors, 0);
    refit(findings);
}

static bool end_audit(Auditor *auditor, ThrongPacket *packet, ThrongError *error) {
    ThrongAudit *audit = packet->audit = g_steal_pointer(&auditor->pending);
    const char *supplied = auditor->context->options->detections;
    if (audit->error.status) {
        *error = audit->error;
        return false;
    }
    if (supplied && !throng_box_check_add(&auditor->check, &audit->look, audit->own, supplied, error))
        return false;
    learn_from(auditor, audit);
    packet->reading.still = (float)throng_still_people_update(auditor->findings.still, &packet->mask, 0);
    auditor->findings.usual = packet->reading;
    merge_boxes(auditor, packet);
    return true;
}

/* Makes the map of people add up to the count. */
static void calibrate_map(const Findings *findings, ThrongPacket *packet) {
    const ThrongCountReading *usual = &findings->usual;
    /* Where nothing vouches for a count yet, the user's counts may: the map then holds bodies until the end. */
    double count = isnan(packet->count.count) ? usual->people[THRONG_SOURCE_BLOBS] : packet->count.count;
    double learnt = fmax(usual->people[THRONG_SOURCE_LEARNT], 0), all = learnt + usual->still;
    double factor = all > 0 ? MIN(count / all, MOST_MAP_FACTOR) : 0;
    double per_body = MAX(count - factor * all, 0) / MAX(usual->people[THRONG_SOURCE_BLOBS], 0.1);
    for (int i = 0; i < packet->people.columns * packet->people.rows; i++)
        packet->people.values[i] =
            (learnt > 0 ? (float)factor * packet->people.values[i] : 0) + (float)per_body * packet->bodies.values[i];
    throng_still_people_draw(findings->still, factor, &packet->people);
}

static void follow(Auditor *auditor, ThrongPacket *packet) {
    Findings *findings = &auditor->findings;
    packet->reading.still = (float)throng_still_people_update(findings->still, &packet->mask, packet->elapsed_s);
    if (isnan(findings->usual.still))
        findings->usual = packet->reading;
    throng_reading_approach(&findings->usual, &packet->reading, MIN(packet->elapsed_s / SMOOTHING_S, 1));
    findings->usual.time_s = packet->time_s;
    g_array_append_vals(g_array_set_size(auditor->own, 0), packet->detections->data, packet->detections->len);
    throng_carried_boxes_move(findings->carried, &packet->picture, packet->has_motion ? &packet->motion : NULL,
                              &auditor->context->perspective, packet->elapsed_s);
    merge_boxes(auditor, packet);
}

static bool audit_push(void *state, ThrongPacket *packet, ThrongError *error) {
    Auditor *auditor = state;
    Findings *findings = &auditor->findings;
    const ThrongContext *context = auditor->context;
    if (packet->unobserved) {
        throng_audit_schedule_interrupt(&findings->schedule);
        findings->usual.still = NAN;
        return true;
    }
    follow(auditor, packet);
    double expected = throng_counter_estimate(findings->counter, &findings->usual).count;
    bool is_due = throng_audit_schedule_step(&findings->schedule, &findings->usual, expected, packet->elapsed_s);
    const ThrongReferenceLook *look = surveyed_look(context, packet);
    if ((is_due || look) && context->model->reference.crowd && !auditor->pending)
        begin_audit(auditor, packet, look, expected);
    if (auditor->pending && throng_audit_has_ended(auditor->pending) && !end_audit(auditor, packet, error))
        return false;
    packet->count = throng_counter_estimate(findings->counter, &findings->usual);
    calibrate_map(findings, packet);
    if (!has_supplied_boxes(context))
        throng_reliability_keep(&findings->reliability, packet->detections, (double)LEAST_TRACKED_PX / context->shrink);
    /* A live camera tells nothing before its first audit; and without people's size, only that the place is empty. */
    if (context->live && !(context->model->is_sized ? packet->count.count >= 0 : packet->count.count < 0.5))
        packet->unobserved = true;
    return true;
}

static void audit_inherit(void *state, void *earlier, double earlier_s) {
    Auditor *auditor = state, *before = earlier;
    const ThrongContext *context = auditor->context;
    if (context->width != before->context->width || context->height != before->context->height ||
        context->model->is_sized != before->context->model->is_sized)
        return;
    Findings *findings = &auditor->findings, fresh = *findings;
    *findings = before->findings;
    before->findings = fresh;
    findings->usual.still = NAN;
    for (guint i = 0; i < findings->anchors->len; i++)
        g_array_index(findings->anchors, ThrongAnchor, i).reading.time_s -= earlier_s;
    refit(findings);
    /* Each run is calibrated by its own audits. */
    findings->schedule = fresh.schedule;
}

static void audit_close(void *state) {
    Auditor *auditor = state;
    throng_audit_free(auditor->pending);
    throng_vacancy_clear(&auditor->findings.vacancy);
    g_array_unref(auditor->findings.anchors);
    throng_counter_free(auditor->findings.counter);
    g_array_unref(auditor->findings.still);
    g_array_unref(auditor->findings.carried);
    g_array_unref(auditor->own);
    g_free(auditor);
}

const ThrongStageKind throng_stage_audit = {
    .account = THRONG_STAGE_FOREGROUND,
    .open = audit_open,
    .push = audit_push,
    .close = audit_close,
    .inherit = audit_inherit,
};
