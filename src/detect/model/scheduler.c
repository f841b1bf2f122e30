#include "detect/model/scheduler.h"

#include "detect/evidence.h"
#include "detect/model/decode.h"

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
static const double SURE_CONFIDENCE = 0.5;
/* A convention has won when it leads by this many sure people on the foreground, or after this many trials. */
static const double WINNING_LEAD = 5;
static const int MOST_TRIALS = 6;
/* After a trial in which no convention finds anyone, the next waits this long. */
static const double FRUITLESS_WAIT_S = 1;

struct ThrongScheduler {
    ThrongTrackerView view;
    ThrongSchedulerSettings settings;
    ThrongNetwork *network;
    GArray *places, *busy; /* of ThrongBox */
    GArray *tiles, *found, *tried;
    double owed_px, since_key_s, since_sweep_s, wait_s;
    double merits[THRONG_INPUT_COUNT];
    int trials;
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

ThrongScheduler *throng_scheduler_new(const char *path, ThrongTrackerView view, ThrongSchedulerSettings settings,
                                      ThrongError *error) {
    ThrongNetwork *network = throng_network_open(path, settings.person_class, error);
    if (!network)
        return NULL;
    if (throng_network_takes_bytes(network))
        settings.input = THRONG_INPUT_RGB_1;
    ThrongScheduler *scheduler = g_new(ThrongScheduler, 1);
    *scheduler = (ThrongScheduler){
        .view = view,
        .settings = settings,
        .network = network,
        .places = g_array_new(FALSE, FALSE, sizeof(ThrongBox)),
        .busy = g_array_new(FALSE, FALSE, sizeof(ThrongBox)),
        .tiles = g_array_new(FALSE, FALSE, sizeof(ThrongTile)),
        .found = g_array_new(FALSE, FALSE, sizeof(ThrongDetection)),
        .tried = g_array_new(FALSE, FALSE, sizeof(ThrongDetection)),
        .since_sweep_s = SWEEP_EVERY_S,
    };
    lay_places(scheduler);
    return scheduler;
}

static void add_busy(ThrongScheduler *scheduler, const ThrongSchedulerFrame *frame, ThrongBox box) {
    box = throng_box_scaled(throng_box_moved(box, frame->shake), frame->shrink);
    g_array_append_val(scheduler->busy, box);
}

static void plan(ThrongScheduler *scheduler, const ThrongSchedulerFrame *frame) {
    bool sweep = scheduler->since_sweep_s >= SWEEP_EVERY_S;
    if (sweep)
        scheduler->since_sweep_s = 0;
    g_array_set_size(scheduler->busy, 0);
    for (guint i = 0; i < scheduler->places->len; i++) {
        ThrongBox place = g_array_index(scheduler->places, ThrongBox, i);
        if (sweep || throng_body_cover(frame->mask, place) >= BUSY_COVER)
            add_busy(scheduler, frame, place);
    }
    for (guint i = 0; i < scheduler->found->len; i++)
        if (g_array_index(scheduler->found, ThrongDetection, i).confidence >= SURE_CONFIDENCE)
            add_busy(scheduler, frame, g_array_index(scheduler->found, ThrongDetection, i).box);
    ThrongTiling tiling = {
        .width = frame->full->y.width,
        .height = frame->full->y.height,
        .fixed_size = throng_network_fixed_size(scheduler->network),
        .least_person_px = scheduler->settings.least_person_px,
        .affordable_px = 1e6 * scheduler->settings.megapixels_per_s * scheduler->view.step_s,
    };
    scheduler->owed_px += throng_plan_tiles(&tiling, scheduler->busy, scheduler->tiles);
}

static bool look(ThrongScheduler *scheduler, const ThrongSchedulerFrame *frame, ThrongNetworkInput input, GArray *found,
                 ThrongError *error) {
    g_array_set_size(found, 0);
    for (guint i = 0; i < scheduler->tiles->len; i++)
        if (!throng_network_detect(scheduler->network, frame->full, &g_array_index(scheduler->tiles, ThrongTile, i),
                                   input, found, error))
            return false;
    throng_merge_candidates(found);
    for (guint i = 0; i < found->len; i++) {
        ThrongDetection *detection = &g_array_index(found, ThrongDetection, i);
        detection->box =
            throng_box_moved(throng_box_scaled(detection->box, 1.0F / frame->shrink), throng_scale(frame->shake, -1));
    }
    return true;
}

/* Wrong pixels give few boxes, or many that lie anywhere. */
static double merit_of(const GArray *found, const ThrongImagePlane *mask) {
    double merit = 0;
    for (guint i = 0; i < found->len; i++) {
        const ThrongDetection *detection = &g_array_index(found, ThrongDetection, i);
        double cover = throng_body_cover(mask, detection->box);
        merit += throng_square(detection->confidence) * MIN(cover / BUSY_COVER - 0.25, 1);
    }
    return merit;
}

static ThrongNetworkInput leader(const ThrongScheduler *scheduler, ThrongNetworkInput but) {
    ThrongNetworkInput best = THRONG_INPUT_AUTO;
    for (ThrongNetworkInput input = best + 1; input < THRONG_INPUT_COUNT; input++)
        if (input != but && scheduler->merits[input] > scheduler->merits[best])
            best = input;
    return best;
}

static bool try_conventions(ThrongScheduler *scheduler, const ThrongSchedulerFrame *frame, ThrongError *error) {
    g_array_set_size(scheduler->found, 0);
    double most = 0;
    for (ThrongNetworkInput input = THRONG_INPUT_AUTO + 1; input < THRONG_INPUT_COUNT; input++) {
        if (!look(scheduler, frame, input, scheduler->tried, error))
            return false;
        double merit = merit_of(scheduler->tried, frame->mask);
        most = MAX(most, merit);
        scheduler->merits[input] += merit;
        if (leader(scheduler, THRONG_INPUT_AUTO) == input)
            g_array_append_vals(g_array_set_size(scheduler->found, 0), scheduler->tried->data, scheduler->tried->len);
    }
    bool telling = most >= throng_square(SURE_CONFIDENCE);
    scheduler->trials += telling;
    scheduler->wait_s = telling || scheduler->tiles->len == 0 ? 0 : FRUITLESS_WAIT_S;
    ThrongNetworkInput first = leader(scheduler, THRONG_INPUT_AUTO);
    if (scheduler->trials >= MOST_TRIALS ||
        scheduler->merits[first] - scheduler->merits[leader(scheduler, first)] >= WINNING_LEAD)
        scheduler->settings.input = first;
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
    plan(scheduler, frame);
    if (scheduler->settings.input == THRONG_INPUT_AUTO
            ? !try_conventions(scheduler, frame, error)
            : !look(scheduler, frame, scheduler->settings.input, scheduler->found, error))
        return NULL;
    if (frame->motion)
        throng_carry_detections(scheduler->found, frame->motion, 0);
    return scheduler->found;
}

ThrongSchedulerSettings throng_scheduler_settled(const ThrongScheduler *scheduler) {
    ThrongSchedulerSettings settings = scheduler->settings;
    if (settings.input == THRONG_INPUT_AUTO)
        settings.input = leader(scheduler, THRONG_INPUT_AUTO);
    return settings;
}

void throng_scheduler_free(ThrongScheduler *scheduler) {
    if (!scheduler)
        return;
    throng_network_free(scheduler->network);
    GArray *arrays[] = {scheduler->places, scheduler->busy, scheduler->tiles, scheduler->found, scheduler->tried};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    g_free(scheduler);
}
