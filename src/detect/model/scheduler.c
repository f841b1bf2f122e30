#include "detect/model/scheduler.h"

#include "detect/evidence.h"
#include "detect/look.h"
#include "foreground/masks.h"

const ThrongSetting throng_scheduler_settings[] = {
    THRONG_CHOICE(ThrongSchedulerSettings, input, THRONG_INPUT_NAMES,
                  "how the network wants its pixels; auto tries each on the first people seen"),
    THRONG_WHOLE(ThrongSchedulerSettings, person_class, 0, 0, 10000,
                 "which of the network's classes is a person, from 0"),
    THRONG_NUMBER(ThrongSchedulerSettings, megapixels_per_s, 1, 0.01, 1000,
                  "the network's input for a second of footage; more looks closer and at more frames, and is slower"),
    THRONG_NUMBER(ThrongSchedulerSettings, least_person_px, 70, 16, 400,
                  "how tall people are at least when they reach the network; more finds more, at fewer key frames"),
    {0},
};

/* The flow holds on to people no longer than this, so key frames come this often whatever they cost. */
static const double LONGEST_CARRY_S = 0.45;
static const double SWEEP_EVERY_S = 10;
/* Places where someone could be are this many body heights apart, and busy if so much of the body is foreground. */
static const double PLACE_SPACING = 0.25;
static const double BUSY_COVER = 0.55;
static const double SMALLEST_PERSON_PX = 14;
/* After a trial in which no convention finds anyone, the next waits this long. */
static const double FRUITLESS_WAIT_S = 1;

struct ThrongScheduler {
    ThrongTrackerView view;
    ThrongSchedulerSettings settings;
    ThrongNetwork *network;
    GArray *places, *busy; /* of ThrongBox */
    GArray *tiles, *found;
    double owed_px, since_key_s, since_sweep_s, wait_s;
    ThrongConventionTrial trial;
    ThrongMetSizes met;
};

static void lay_places(ThrongScheduler *scheduler) {
    const ThrongTrackerView *view = &scheduler->view;
    double least_step = PLACE_SPACING * SMALLEST_PERSON_PX, shortest = 0;
    for (ThrongPoint foot = {0, least_step}; foot.y - shortest / 2 < view->height && foot.y < 2 * view->height;) {
        double height = MIN(throng_height_at_foot(&view->perspective, foot), view->height);
        double width = height * view->perspective.aspect;
        ThrongBox box = {foot.x - width / 2, foot.y - height, width, height};
        if (height >= SMALLEST_PERSON_PX && throng_view_holds(view, throng_box_middle(box)))
            g_array_append_val(scheduler->places, box);
        shortest = foot.x == 0 ? height : MIN(shortest, height);
        foot.x += MAX(PLACE_SPACING * width, least_step);
        if (foot.x >= view->width)
            foot = (ThrongPoint){0, foot.y + MAX(PLACE_SPACING * shortest, least_step)};
    }
}

ThrongScheduler *throng_scheduler_new(ThrongNetwork *network, ThrongTrackerView view, ThrongSchedulerSettings settings,
                                      ThrongConventionTrial trial) {
    ThrongScheduler *scheduler = g_new(ThrongScheduler, 1);
    *scheduler = (ThrongScheduler){
        .view = view,
        .settings = settings,
        .network = network,
        .places = g_array_new(FALSE, FALSE, sizeof(ThrongBox)),
        .busy = g_array_new(FALSE, FALSE, sizeof(ThrongBox)),
        .tiles = g_array_new(FALSE, FALSE, sizeof(ThrongTile)),
        .found = g_array_new(FALSE, FALSE, sizeof(ThrongDetection)),
        .trial = trial,
        .since_sweep_s = SWEEP_EVERY_S,
    };
    lay_places(scheduler);
    return scheduler;
}

static void add_busy(ThrongScheduler *scheduler, const ThrongNetworkFrame *frame, ThrongBox box) {
    box = throng_box_scaled(throng_box_moved(box, frame->shake), frame->shrink);
    g_array_append_val(scheduler->busy, box);
}

/* Two pixels settle most places. */
static bool is_busy(const ThrongImagePlane *mask, ThrongBox place) {
    ThrongPoint chest = throng_plane_nearest(mask, throng_box_chest(place));
    ThrongPoint hips = throng_plane_nearest(mask, throng_box_middle(place));
    return (throng_mask_at(mask, chest) || throng_mask_at(mask, hips)) && throng_body_cover(mask, place) >= BUSY_COVER;
}

static void plan(ThrongScheduler *scheduler, const ThrongNetworkFrame *frame) {
    bool sweep = scheduler->since_sweep_s >= SWEEP_EVERY_S;
    if (sweep)
        scheduler->since_sweep_s = 0;
    g_array_set_size(scheduler->busy, 0);
    for (guint i = 0; i < scheduler->places->len; i++) {
        ThrongBox place = g_array_index(scheduler->places, ThrongBox, i);
        if (sweep || is_busy(frame->mask, place))
            add_busy(scheduler, frame, place);
    }
    for (guint i = 0; i < scheduler->found->len; i++)
        if (g_array_index(scheduler->found, ThrongDetection, i).confidence >= THRONG_LIKELY)
            add_busy(scheduler, frame, g_array_index(scheduler->found, ThrongDetection, i).box);
    ThrongTiling tiling = {
        .width = frame->full->y.width,
        .height = frame->full->y.height,
        .fixed_size = throng_network_fixed_size(scheduler->network),
        .least_person_px = scheduler->settings.least_person_px,
        .affordable_px = 1e6 * scheduler->settings.megapixels_per_s * scheduler->view.step_s,
        .met = &scheduler->met,
    };
    scheduler->owed_px += throng_plan_tiles(&tiling, scheduler->busy, scheduler->tiles);
}

static bool look(ThrongScheduler *scheduler, const ThrongNetworkFrame *frame, ThrongError *error) {
    ThrongConventionTrial *trial = &scheduler->trial;
    int telling = trial->telling, count = (int)scheduler->tiles->len;
    if (!throng_convention_detect(trial, scheduler->network, frame, (const ThrongTile *)scheduler->tiles->data, count,
                                  scheduler->found, error))
        return false;
    bool is_fruitless = trial->input == THRONG_INPUT_AUTO && trial->telling == telling && count > 0;
    scheduler->wait_s = is_fruitless ? FRUITLESS_WAIT_S : 0;
    return true;
}

const GArray *throng_scheduler_push(ThrongScheduler *scheduler, const ThrongSchedulerFrame *frame, ThrongError *error) {
    double allowance = 1e6 * scheduler->settings.megapixels_per_s;
    scheduler->owed_px =
        CLAMP(scheduler->owed_px - allowance * frame->elapsed_s, -allowance * scheduler->view.step_s, allowance);
    scheduler->since_key_s += frame->elapsed_s;
    scheduler->since_sweep_s += frame->elapsed_s;
    if (frame->motion)
        throng_carry_detections(scheduler->found, frame->motion, frame->elapsed_s);
    if (frame->motion &&
        scheduler->since_key_s < (scheduler->owed_px > 0 ? MAX(LONGEST_CARRY_S, scheduler->wait_s) : scheduler->wait_s))
        return scheduler->found;
    scheduler->since_key_s = 0;
    plan(scheduler, &frame->view);
    if (!look(scheduler, &frame->view, error))
        return NULL;
    if (frame->motion)
        throng_carry_detections(scheduler->found, frame->motion, 0);
    return scheduler->found;
}

ThrongSchedulerSettings throng_scheduler_settled(const ThrongScheduler *scheduler) {
    ThrongSchedulerSettings settings = scheduler->settings;
    settings.input = throng_convention_leader(&scheduler->trial);
    return settings;
}

void throng_scheduler_free(ThrongScheduler *scheduler) {
    if (!scheduler)
        return;
    GArray *arrays[] = {scheduler->places, scheduler->busy, scheduler->tiles, scheduler->found};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    g_free(scheduler);
}
