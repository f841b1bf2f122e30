#include "tracking/tracker.h"

#include "detect/evidence.h"
#include "tracking/linker.h"
#include "tracking/review.h"

const ThrongSetting throng_tracker_settings[] = {
    THRONG_NUMBER(ThrongTrackerSettings, window_s, 0.6, 0.1, 2,
                  "the time over which a person is taken to walk straight; longer resists noise and misses turns"),
    THRONG_NUMBER(ThrongTrackerSettings, occlusion_s, 5, 0, 30,
                  "the longest time that a person may be hidden and keep their id; longer is slower and joins more "
                  "strangers"),
    THRONG_NUMBER(ThrongTrackerSettings, least_seen_s, 0.6, 0, 60,
                  "a track needs this much time of sure detections; more drops false tracks and brief visitors"),
    THRONG_NUMBER(ThrongTrackerSettings, appearance_weight, 1, 0, 10,
                  "how much clothing counts beside motion; lower it where everyone dresses alike"),
    {0},
};

ThrongTrackerSettings throng_tracker_defaults(void) {
    ThrongTrackerSettings settings;
    throng_settings_reset(throng_tracker_settings, &settings);
    return settings;
}

enum {
    MOST_NEARER = 8
};

/* A detection that shares this much of its box with a surer one is the same person found twice. */
static const double TWIN_OVERLAP = 0.7;
static const double LEAST_CONFIDENCE = 0.1;
/* A detection whose box lies within surer ones is often those people over again: its confidence is raised to a
 * power that is higher by up to this much. */
static const double ECHO_POWER = 1.5;
static const double HIDING_CONFIDENCE = 0.4;

struct ThrongTracker {
    ThrongTrackerView view;
    ThrongTrackerSettings settings;
    int window_frames, frames_in_window;
    GArray *nodes, *tracklets, *near;
    ThrongArchive *archive;
    ThrongLinker *linker;
    ThrongObservedTime footage;
    bool was_observed;
    double time_s;
};

ThrongTracker *throng_tracker_new(ThrongTrackerView view, ThrongTrackerSettings settings) {
    ThrongTracker *tracker = g_new(ThrongTracker, 1);
    *tracker = (ThrongTracker){
        .view = view,
        .settings = settings,
        .window_frames = (int)CLAMP(round(settings.window_s / view.step_s), 2, THRONG_MOST_WINDOW_FRAMES),
        .nodes = g_array_new(FALSE, FALSE, sizeof(ThrongCliqueNode)),
        .tracklets = g_array_new(FALSE, FALSE, sizeof(ThrongTracklet)),
        .near = g_array_new(FALSE, FALSE, sizeof(int)),
        .archive = throng_archive_new(settings.least_seen_s / view.step_s),
        .footage.spells = g_array_new(FALSE, FALSE, sizeof(ThrongSpell)),
    };
    tracker->linker =
        throng_linker_new(&tracker->view, settings.occlusion_s, settings.appearance_weight, tracker->archive);
    return tracker;
}

/* `tracker->near` holds the detections that may touch this one. */
static void add_node(ThrongTracker *tracker, const ThrongTrackerFrame *frame, int index) {
    const ThrongDetection *detection = &frame->detections[index];
    ThrongBox nearer[MOST_NEARER];
    int nearer_count = 0;
    double echo = 0, crowding = 0;
    for (guint i = 0; i < tracker->near->len; i++) {
        int other_index = g_array_index(tracker->near, int, i);
        const ThrongDetection *other = &frame->detections[other_index];
        float overlap = throng_box_overlap(detection->box, other->box);
        if (other_index == index || overlap == 0)
            continue;
        bool surer = other->confidence > detection->confidence ||
                     (other->confidence == detection->confidence && other_index < index);
        if (overlap > TWIN_OVERLAP && surer)
            return;
        double covered = other->confidence * throng_box_shared_area(detection->box, other->box) /
                         (detection->box.width * detection->box.height);
        crowding += covered;
        echo += surer ? covered : 0;
        if (overlap <= TWIN_OVERLAP && other->confidence >= HIDING_CONFIDENCE && nearer_count < MOST_NEARER &&
            throng_box_foot(other->box).y > throng_box_foot(detection->box).y)
            nearer[nearer_count++] = other->box;
    }
    ThrongCliqueNode node = {.observation = {*detection, frame->frame, MIN(crowding, 1), frame->time_s},
                             .cluster = tracker->frames_in_window};
    node.observation.detection.confidence = pow(detection->confidence, 1 + ECHO_POWER * MIN(echo, 1));
    if (node.observation.detection.confidence < LEAST_CONFIDENCE)
        return;
    if (frame->picture)
        throng_look_describe(&node.look, frame->picture, frame->mask, detection->box, nearer, nearer_count);
    g_array_append_val(tracker->nodes, node);
    tracker->footage.confidence_sum += node.observation.detection.confidence;
}

static void add_nodes(ThrongTracker *tracker, const ThrongTrackerFrame *frame) {
    g_autoptr(ThrongNeighbours) neighbours = throng_detection_neighbours(frame->detections, frame->count);
    for (int i = 0; i < frame->count; i++) {
        ThrongBox box = frame->detections[i].box;
        if (frame->detections[i].confidence < LEAST_CONFIDENCE ||
            !throng_view_holds(&tracker->view, throng_box_middle(box)))
            continue;
        throng_neighbours_within(neighbours, throng_box_middle(box), box.height, tracker->near);
        add_node(tracker, frame, i);
    }
}

static void close_window(ThrongTracker *tracker) {
    throng_find_tracklets((const ThrongCliqueNode *)tracker->nodes->data, (int)tracker->nodes->len,
                          tracker->view.foreshortening, tracker->settings.appearance_weight, tracker->tracklets);
    throng_linker_add(tracker->linker, (const ThrongTracklet *)tracker->tracklets->data, (int)tracker->tracklets->len,
                      tracker->time_s);
    g_array_set_size(tracker->nodes, 0);
    tracker->frames_in_window = 0;
}

static void note_frame(ThrongTracker *tracker, const ThrongTrackerFrame *frame) {
    GArray *spells = tracker->footage.spells;
    if (!frame->unobserved && !tracker->was_observed) {
        ThrongSpell spell = {.first_frame = frame->frame, .start_s = frame->time_s};
        g_array_append_val(spells, spell);
    }
    if (!frame->unobserved) {
        ThrongSpell *spell = &g_array_index(spells, ThrongSpell, spells->len - 1);
        spell->last_frame = frame->frame;
        spell->end_s = frame->time_s;
    }
    tracker->was_observed = !frame->unobserved;
    tracker->time_s = frame->time_s;
}

void throng_tracker_push(ThrongTracker *tracker, const ThrongTrackerFrame *frame) {
    if (frame->after_gap) {
        close_window(tracker);
        throng_linker_flush(tracker->linker);
        tracker->was_observed = false;
    }
    /* No straight line reaches across a jump in the footage's time. */
    if (tracker->frames_in_window > 0 &&
        frame->time_s - tracker->time_s > 2 * MAX(tracker->settings.window_s, tracker->view.step_s))
        close_window(tracker);
    note_frame(tracker, frame);
    if (!frame->unobserved && frame->count > 0)
        add_nodes(tracker, frame);
    if (++tracker->frames_in_window == tracker->window_frames)
        close_window(tracker);
}

bool throng_tracker_finish(ThrongTracker *tracker, int last_frame, float scale, ThrongTracks *boxes,
                           ThrongTrackQuality *quality, ThrongError *error) {
    close_window(tracker);
    throng_linker_flush(tracker->linker);
    if (tracker->was_observed) {
        ThrongSpell *spell = &g_array_index(tracker->footage.spells, ThrongSpell, tracker->footage.spells->len - 1);
        spell->last_frame = MAX(spell->last_frame, last_frame);
    }
    *quality = throng_review_tracks(tracker->archive, &tracker->view, &tracker->footage, tracker->settings.least_seen_s,
                                    scale, boxes);
    return throng_archive_check(tracker->archive, error) && throng_tracks_finish(boxes, error);
}

void throng_tracker_free(ThrongTracker *tracker) {
    if (!tracker)
        return;
    throng_linker_free(tracker->linker);
    throng_archive_free(tracker->archive);
    g_array_unref(tracker->nodes);
    g_array_unref(tracker->tracklets);
    g_array_unref(tracker->near);
    g_array_unref(tracker->footage.spells);
    g_free(tracker);
}
