/* Undoes camera shake, and marks the packets in which the camera has moved away. */
#include "flow/optical/steady.h"
#include "pipeline/stage.h"

/* Shake in fewer of the packets than this is not worth telling. */
static const double NOTABLE_SHARE = 0.05;

typedef struct {
    const ThrongContext *context;
    ThrongSteady *steady;
    int shrink;
    int packets, shaken, lost;
    double largest_px, first_lost_s, lost_s;
} State;

static void *open_steady(const ThrongContext *context, G_GNUC_UNUSED ThrongError *error) {
    State *state = g_new(State, 1);
    *state =
        (State){.context = context, .steady = throng_steady_new(&context->background.y), .shrink = context->shrink};
    return state;
}

static bool push_steady(void *opaque, ThrongPacket *packet, G_GNUC_UNUSED ThrongError *error) {
    State *state = opaque;
    if (packet->after_gap)
        return true;
    ThrongView view = throng_steady_measure(state->steady, &packet->picture.y);
    packet->shake = view.shake;
    state->packets++;
    if (view.state == THRONG_VIEW_SHAKEN) {
        throng_steady_apply(state->steady, &packet->picture, view.shake);
        state->shaken++;
        state->largest_px = MAX(state->largest_px, throng_length(view.shake) * state->shrink);
    } else if (view.state == THRONG_VIEW_LOST) {
        packet->unobserved = packet->has_moved = true;
        state->first_lost_s = state->lost++ ? state->first_lost_s : packet->time_s;
        state->lost_s += packet->elapsed_s;
    }
    return true;
}

static bool finish_steady(void *opaque, ThrongRun *run, G_GNUC_UNUSED ThrongError *error) {
    const State *state = opaque;
    if (state->lost)
        throng_run_warn(run,
                        "The camera moved away or was blocked for %ld s in all, first at %ld s. Nothing was measured "
                        "then. If it came to rest on another view, analyse that part by itself with --start and --end.",
                        MAX(1, lround(state->lost_s)), lround(state->first_lost_s));
    if (state->shaken > NOTABLE_SHARE * state->packets && state->largest_px >= 2)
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
