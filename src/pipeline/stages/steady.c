/* Undoes camera shake, and marks the packets in which the camera has moved away. */
#include "flow/optical/steady.h"
#include "pipeline/stage.h"

/* Shake in fewer of the packets than this is not worth telling. */
static const double NOTABLE_SHARE = 0.05;
/* A camera has been knocked aside if it rests for some seconds further off than this share of the picture's width. */
static const double KNOCKED_SHARE = 0.02, SETTLING_S = 2;

typedef struct {
    const ThrongContext *context;
    ThrongSteady *steady;
    int shrink;
    int packets, shaken, lost;
    ThrongPoint slip, furthest; /* where the camera has rested of late, and the furthest that it has */
    double largest_px, first_lost_s, lost_s;
    GArray *absences; /* of ThrongAbsence; the last may be a short one */
} State;

static void *open_steady(const ThrongContext *context, G_GNUC_UNUSED ThrongError *error) {
    State *state = g_new(State, 1);
    *state = (State){.context = context,
                     .steady = throng_steady_new(&context->background.y),
                     .shrink = context->shrink,
                     .absences = g_array_new(FALSE, FALSE, sizeof(ThrongAbsence))};
    return state;
}

/* The part of the plane that the camera still shows when it has slipped by so much. */
static ThrongBox still_shown(const ThrongImagePlane *plane, ThrongPoint shake) {
    return (ThrongBox){(float)MAX(-shake.x, 0), (float)MAX(-shake.y, 0), (float)(plane->width - fabs(shake.x)),
                       (float)(plane->height - fabs(shake.y))};
}

/* Where the camera no longer looks, the picture gets the empty scene, so that no foreground is made up. */
static void fill_margin(ThrongImagePlane *plane, const ThrongImagePlane *empty, ThrongPoint shake) {
    ThrongBox shown = still_shown(plane, shake);
    int left = (int)shown.left, right = plane->width - (int)MAX(shake.x, 0);
    for (int y = 0; y < plane->height; y++) {
        bool is_shown = y >= (int)shown.top && y < plane->height - (int)MAX(shake.y, 0);
        memcpy(throng_row(plane, y), throng_row(empty, y), is_shown ? left : plane->width);
        memcpy(throng_row(plane, y) + right, throng_row(empty, y) + right, plane->width - right);
    }
}

static void undo_shake(State *state, ThrongPacket *packet) {
    const ThrongPicture *empty = &state->context->background;
    throng_steady_apply(state->steady, &packet->picture, packet->shake);
    fill_margin(&packet->picture.y, &empty->y, packet->shake);
    fill_margin(&packet->picture.cb, &empty->cb, throng_scale(packet->shake, 0.5));
    fill_margin(&packet->picture.cr, &empty->cr, throng_scale(packet->shake, 0.5));
    state->shaken++;
    state->largest_px = MAX(state->largest_px, throng_length(packet->shake) * state->shrink);
}

static void drop_if_short(GArray *absences) {
    const ThrongAbsence *last = absences->len ? &g_array_index(absences, ThrongAbsence, absences->len - 1) : NULL;
    if (last && last->to_s - last->from_s < THRONG_LEAST_VIEW_S)
        g_array_set_size(absences, absences->len - 1);
}

static void note_absence(GArray *absences, const ThrongPacket *packet) {
    ThrongAbsence *last = absences->len ? &g_array_index(absences, ThrongAbsence, absences->len - 1) : NULL;
    if (last && packet->time_s - last->to_s < 1.5 * packet->elapsed_s) {
        last->to_s = packet->time_s;
        return;
    }
    drop_if_short(absences);
    g_array_append_val(absences, ((ThrongAbsence){packet->time_s, packet->time_s}));
}

static bool push_steady(void *opaque, ThrongPacket *packet, G_GNUC_UNUSED ThrongError *error) {
    State *state = opaque;
    if (packet->after_gap)
        return true;
    ThrongView view = throng_steady_measure(state->steady, &packet->picture.y);
    packet->shake = view.shake;
    state->packets++;
    state->slip = throng_between(state->slip, view.shake, MIN(packet->elapsed_s / SETTLING_S, 1));
    if (throng_length(state->slip) > throng_length(state->furthest))
        state->furthest = state->slip;
    if (view.state == THRONG_VIEW_SHAKEN) {
        undo_shake(state, packet);
    } else if (view.state == THRONG_VIEW_LOST) {
        packet->unobserved = packet->has_moved = true;
        state->first_lost_s = state->lost++ ? state->first_lost_s : packet->time_s;
        state->lost_s += packet->elapsed_s;
        note_absence(state->absences, packet);
    }
    return true;
}

static bool finish_steady(void *opaque, ThrongRun *run, G_GNUC_UNUSED ThrongError *error) {
    const State *state = opaque;
    drop_if_short(state->absences);
    g_array_append_vals(run->absences, state->absences->data, state->absences->len);
    if (state->lost)
        throng_run_warn(
            run,
            "The camera moved away or was blocked for %ld s in all, first at %ld s. This view was not measured then.",
            MAX(1, lround(state->lost_s)), lround(state->first_lost_s));
    if (throng_length(state->furthest) > KNOCKED_SHARE * state->context->width) {
        run->kept_view =
            throng_box_scaled(still_shown(&state->context->background.y, state->furthest), (float)state->shrink);
        throng_run_warn(run,
                        "The camera was knocked aside by %ld pixels. Lines and zones stayed in their places on the "
                        "ground; any in the strip that left the view were not measured.",
                        lround(throng_length(state->furthest) * state->shrink));
    } else if (state->shaken > NOTABLE_SHARE * state->packets && state->largest_px >= 2)
        throng_run_warn(run, "The camera shook or drifted by up to %ld pixels, which was compensated.",
                        lround(state->largest_px));
    return true;
}

static void inherit_steady(void *opaque, void *earlier, G_GNUC_UNUSED double earlier_s) {
    State *state = opaque, *before = earlier;
    if (state->context->model == before->context->model) {
        throng_steady_free(state->steady);
        state->steady = g_steal_pointer(&before->steady);
    }
}

static void close_steady(void *opaque) {
    State *state = opaque;
    throng_steady_free(state->steady);
    g_array_unref(state->absences);
    g_free(state);
}

const ThrongStageKind throng_stage_steady = {
    .account = THRONG_STAGE_FLOW,
    .open = open_steady,
    .push = push_steady,
    .finish = finish_steady,
    .close = close_steady,
    .inherit = inherit_steady,
};
