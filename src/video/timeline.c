#include "video/timeline.h"

#include "video/change.h"

/* After this long, walkers have left the pixels that they covered. */
static const double LONG_AGO_S = 0.8;
/* A step tells how much time passed only while it changes less than this share of what a long time does. */
static const double TELLING_SHARE = 0.75;
static const double LIKE_A_STEP = 1.3;
/* No recorder pauses for longer: the date was set. */
static const double LONGEST_GAP_S = 7 * 86400;

static void keep(ThrongPastFrame *past, const AVFrame *frame, double time_s) {
    av_frame_free(&past->frame);
    *past = (ThrongPastFrame){frame ? av_frame_clone(frame) : NULL, time_s};
}

static double remember(ThrongTimeline *timeline, const AVFrame *frame, double time_s) {
    keep(&timeline->before, timeline->last.frame, timeline->last.time_s);
    keep(&timeline->last, frame, time_s);
    if (!timeline->recent.frame || time_s > timeline->recent.time_s + LONG_AGO_S) {
        keep(&timeline->long_ago, timeline->recent.frame, timeline->recent.time_s);
        keep(&timeline->recent, frame, time_s);
    }
    return timeline->time_s = time_s;
}

static int change(const AVFrame *from, const AVFrame *to) {
    ThrongImagePlane one =
        throng_change_rows(&(ThrongImagePlane){from->data[0], from->width, from->height, from->linesize[0]});
    ThrongImagePlane other =
        throng_change_rows(&(ThrongImagePlane){to->data[0], to->width, to->height, to->linesize[0]});
    return throng_change_between(&one, &other);
}

/* False also where the pictures cannot tell, as in an empty scene. */
static bool runs_on(const ThrongTimeline *timeline, const AVFrame *frame, const AVFrame *next) {
    if (!timeline->long_ago.frame || !next)
        return false;
    const AVFrame *last = timeline->last.frame;
    int before = change(timeline->before.frame, last), after = change(frame, next);
    return MIN(before, after) >= THRONG_LEAST_CHANGE &&
           before < TELLING_SHARE * change(timeline->long_ago.frame, last) &&
           change(last, frame) < LIKE_A_STEP * (before + after) / 2;
}

static double step_to(const ThrongTimeline *timeline, double stamp_s) {
    return stamp_s - timeline->stamp_at_zero_s - timeline->time_s;
}

bool throng_timeline_doubts(const ThrongTimeline *timeline, double stamp_s) {
    double step_s = step_to(timeline, stamp_s);
    return step_s > throng_leap_s(timeline->frame_s) || step_s < -2 * timeline->frame_s;
}

static double time_after_leap(ThrongTimeline *timeline, const AVFrame *frame, double stamp_s, const AVFrame *next) {
    double step_s = step_to(timeline, stamp_s);
    bool is_reset = runs_on(timeline, frame, next);
    if (!is_reset && step_s > 0 && step_s < LONGEST_GAP_S) {
        timeline->gaps++;
        return timeline->time_s + step_s;
    }
    timeline->first_leap_s = timeline->resets + timeline->splices ? timeline->first_leap_s : timeline->time_s;
    *(is_reset ? &timeline->resets : &timeline->splices) += 1;
    timeline->stamp_at_zero_s += step_s - timeline->frame_s;
    return timeline->time_s + timeline->frame_s;
}

double throng_timeline_advance(ThrongTimeline *timeline, const AVFrame *frame, double stamp_s, const AVFrame *next,
                               double next_stamp_s) {
    double step_s = step_to(timeline, stamp_s), two_steps_s = step_to(timeline, next_stamp_s);
    if (!throng_timeline_doubts(timeline, stamp_s)) {
        timeline->mistimed += !(step_s > 0);
        double assumed_s = isnan(step_s) ? timeline->frame_s : timeline->frame_s / 2;
        return remember(timeline, frame,
                        step_s > 0 ? stamp_s - timeline->stamp_at_zero_s : timeline->time_s + assumed_s);
    }
    bool is_lone = two_steps_s > 0 && !throng_timeline_doubts(timeline, next_stamp_s);
    timeline->mistimed += is_lone;
    return remember(timeline, frame,
                    is_lone ? timeline->time_s + two_steps_s / 2 : time_after_leap(timeline, frame, stamp_s, next));
}

double throng_timeline_restart(ThrongTimeline *timeline, const AVFrame *frame, double stamp_s) {
    throng_timeline_clear(timeline);
    double time_s = stamp_s - timeline->stamp_at_zero_s;
    return remember(timeline, frame, time_s >= 0 ? time_s : timeline->time_s + timeline->frame_s);
}

void throng_timeline_tell(const ThrongTimeline *timeline, GString *text) {
    int leaps = timeline->resets + timeline->splices;
    if (leaps)
        g_string_append_printf(
            text, " The video's clock jumps in %d place%s, first at %.0f s, and times run on over that. %s", leaps,
            leaps == 1 ? "" : "s", timeline->first_leap_s,
            timeline->splices ? "If footage is missing there, all later times are too early."
                              : "The pictures show that no footage is missing.");
    if (timeline->mistimed > 1) /* the last frame of a healthy file often has none */
        g_string_append_printf(text, " %d frames have a broken timestamp and were timed by the frame rate.",
                               timeline->mistimed);
}

void throng_timeline_clear(ThrongTimeline *timeline) {
    av_frame_free(&timeline->last.frame);
    av_frame_free(&timeline->before.frame);
    av_frame_free(&timeline->recent.frame);
    av_frame_free(&timeline->long_ago.frame);
}
