#include "tracking/tracker.h"

#include "detect/evidence.h"
#include "tracking/linker.h"
#include "tracking/overlap.h"
#include "tracking/review.h"

const ThrongSetting throng_tracker_settings[] = {
    THRONG_NUMBER(ThrongTrackerSettings, window_s, 0.4, 0, 2,
                  "the time over which a person is taken to walk straight; longer resists noise and misses turns"),
    THRONG_NUMBER(ThrongTrackerSettings, look_ahead_s, 6, 0, 30,
                  "how long a link between tracklets can still be changed; longer is slower and mends more mistakes"),
    THRONG_NUMBER(ThrongTrackerSettings, occlusion_s, 20, 0, 600,
                  "the longest time that a person may be hidden and keep their id; longer joins more strangers"),
    THRONG_NUMBER(ThrongTrackerSettings, least_seen_s, 0.8, 0, 60,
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

static const double LEAST_CONFIDENCE = 0.1;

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
        .window_frames = (int)CLAMP(round(settings.window_s / view.step_s), 1, THRONG_MOST_WINDOW_FRAMES),
        .nodes = g_array_new(FALSE, FALSE, sizeof(ThrongCliqueNode)),
        .tracklets = g_array_new(FALSE, FALSE, sizeof(ThrongTracklet)),
        .near = g_array_new(FALSE, FALSE, sizeof(int)),
        .archive = throng_archive_new(throng_review_least_s(settings.least_seen_s, 2) / view.step_s),
        .footage.spells = g_array_new(FALSE, FALSE, sizeof(ThrongSpell)),
    };
    tracker->linker = throng_linker_new(&tracker->view, settings, tracker->archive);
    return tracker;
}

/* `tracker->near` holds the detections that may touch this one. */
static void add_node(ThrongTracker *tracker, const ThrongTrackerFrame *frame, int index) {
    ThrongDetection detection = frame->detections[index];
    ThrongOverlap overlap = throng_overlap_find(frame->detections, index, tracker->near);
    detection.confidence = overlap.confidence;
    if (detection.confidence < LEAST_CONFIDENCE)
        return;
    ThrongCliqueNode node = {.observation = {detection, frame->frame, overlap.crowding, frame->time_s},
                             .cluster = tracker->frames_in_window};
    if (frame->picture)
        throng_look_describe(&node.look, frame->picture, frame->mask, detection.box, overlap.nearer,
                             overlap.nearer_count);
    g_array_append_val(tracker->nodes, node);
    tracker->footage.confidence_sum += detection.confidence;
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

/* Meanwhile anyone may have come or gone, so tracks that ended in mid-floor need not go on. */
static bool was_long_unobserved(const ThrongTracker *tracker, double time_s) {
    const GArray *spells = tracker->footage.spells;
    return !tracker->was_observed && spells->len > 0 &&
           time_s - g_array_index(spells, ThrongSpell, spells->len - 1).end_s > THRONG_LONGEST_LINK_S;
}

void throng_tracker_push(ThrongTracker *tracker, const ThrongTrackerFrame *frame) {
    if (frame->after_gap || was_long_unobserved(tracker, frame->time_s)) {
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
