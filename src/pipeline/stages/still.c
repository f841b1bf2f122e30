/* Keeps frames for the report's pictures, from the packets that carry a portrait: the busiest, and a spread of others.
 * Of the audited frames, it keeps the first, the fullest and the last as evidence.
 */
#include "pipeline/stage.h"

/* What is drawn on it is steadied, so a frame shaken further than this is taken from the steadied picture. */
static const double MOST_SHAKE_PX = 0.75;
/* The gaps grow with the time gone by, so that a day keeps about 50 frames. */
static const double LEAST_GAP_S = 2, GAP_SHARE = 0.2;

typedef struct {
    ThrongStill busiest;
    float most_people;
    ThrongStills *stills;
    double start_s, next_s;
    ThrongAuditedFrame audited[THRONG_AUDITED_FRAMES];
    double most_audited;
} Keeper;

static void *still_open(const ThrongContext *context, ThrongError *error) {
    (void)error;
    double start_s = context->options->start_s;
    Keeper keeper = {.stills = throng_stills_new(), .start_s = start_s, .next_s = start_s + LEAST_GAP_S};
    return g_memdup2(&keeper, sizeof keeper);
}

/* The first packet ranks lowest, since it has no motion to show. */
static float people_in(const ThrongPacket *packet) {
    float people = 0;
    for (int i = 0; !packet->unobserved && i < packet->people.columns * packet->people.rows; i++)
        people += packet->people.values[i];
    return packet->previous_frame ? people : -1;
}

static void keep_audit(Keeper *keeper, const ThrongAudit *audit) {
    int place = !keeper->audited[0].heads ? 0 : audit->anchor.people > keeper->most_audited ? 1 : 2;
    ThrongAuditedFrame *kept = &keeper->audited[place];
    keeper->most_audited = place == 1 ? audit->anchor.people : keeper->most_audited;
    throng_audited_frame_clear(kept);
    const ThrongImagePlane *full = &audit->full.y;
    int shrink = (MAX(full->width, full->height) - 1) / THRONG_PORTRAIT_PX + 1;
    *kept = (ThrongAuditedFrame){{throng_picture_new(full->width / shrink, full->height / shrink), audit->anchor.frame,
                                  audit->anchor.reading.time_s},
                                 throng_look_heads(&audit->look)};
    throng_picture_shrink(&kept->still.picture, &audit->full, shrink);
    for (guint i = 0; i < kept->heads->len; i++) {
        ThrongPoint *head = &g_array_index(kept->heads, ThrongPoint, i);
        *head = throng_scale(throng_add(*head, audit->shake), audit->shrink);
    }
}

static bool still_push(void *state, ThrongPacket *packet, ThrongError *error) {
    (void)error;
    Keeper *keeper = state;
    if (packet->audit)
        keep_audit(keeper, packet->audit);
    if (!packet->has_portrait)
        return true;
    ThrongStill still = {throng_length(packet->shake) > MOST_SHAKE_PX ? packet->picture : packet->portrait,
                         packet->frame, packet->time_s};
    if (still.time_s >= keeper->next_s && !packet->unobserved) {
        throng_stills_add(keeper->stills, &still);
        keeper->next_s = still.time_s + fmax(LEAST_GAP_S, GAP_SHARE * (still.time_s - keeper->start_s));
    }
    float people = people_in(packet);
    if (!keeper->busiest.frame || people > keeper->most_people) {
        throng_picture_clear(&keeper->busiest.picture);
        keeper->busiest = (ThrongStill){throng_picture_clone(&still.picture), still.frame, still.time_s};
        keeper->most_people = people;
    }
    return true;
}

static bool still_finish(void *state, ThrongRun *run, ThrongError *error) {
    (void)error;
    Keeper *keeper = state;
    run->busiest = keeper->busiest;
    run->stills = keeper->stills;
    memcpy(run->audited, keeper->audited, sizeof run->audited);
    *keeper = (Keeper){0};
    return true;
}

static void still_close(void *state) {
    Keeper *keeper = state;
    throng_picture_clear(&keeper->busiest.picture);
    throng_stills_free(keeper->stills);
    for (int i = 0; i < THRONG_AUDITED_FRAMES; i++)
        throng_audited_frame_clear(&keeper->audited[i]);
    g_free(keeper);
}

const ThrongStageKind throng_stage_still = {
    .account = THRONG_STAGE_REPORT,
    .open = still_open,
    .push = still_push,
    .finish = still_finish,
    .close = still_close,
};
