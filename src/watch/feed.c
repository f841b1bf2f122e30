#include "watch/feed.h"

#include "video/live.h"
#include "watch/clock.h"
#include "watch/clock_sync.h"
#include "watch/lock.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongReader, throng_reader_close)

static const double FIRST_RETRY_S = 0.5, LONGEST_RETRY_S = 10;
/* A camera that keeps sending may take this long to send a key frame. */
static const double LONGEST_KEY_FRAME_S = 60;
/* Frames wait for the analysis through a short hold-up. If they keep waiting, only the newest is taken for a while. */
static const double LONGEST_WAIT_S = 2, NOTABLE_WAIT_S = 0.4, HOLD_UP_S = 2, HASTE_S = 5;
/* FFmpeg asks whether to give up after each 0.1 s in which nothing came. Such waits show that the camera is silent,
 * and not this machine slow. Frames that are lost soon after a long silence are not the machine's doing. */
static const double SHORTEST_POLL_S = 0.09, LONGEST_POLL_S = 0.3, STALL_S = 1, AFTER_STALL_S = 3;

struct ThrongFeed {
    const ThrongLiveSource *source;
    bool loops;
    GThread *thread;
    atomic_bool is_stopping;
    /* The thread's own. */
    double deadline_s, last_s;
    double polled_s, silent_s; /* when FFmpeg last asked, and how long it has waited for this frame */
    bool resumes;

    ThrongLock lock;
    GQueue waiting;
    ThrongLiveFrame *latest;
    ThrongFeedState state;
    bool has_ended;
    double prompt_s; /* when a frame was last taken in good time */
    double hasty_until_s;
    double stalled_s; /* when the camera last held frames back */
};

static ThrongLiveFrame *hold(ThrongLiveFrame *frame) {
    frame->holders++;
    return frame;
}

void throng_live_frame_release(ThrongLiveFrame *frame) {
    if (!frame || --frame->holders)
        return;
    throng_picture_clear(&frame->picture);
    g_free(frame);
}

static void note_drop(ThrongFeed *feed) {
    if (throng_now_s() < feed->stalled_s + AFTER_STALL_S)
        return;
    feed->state.dropped++;
    feed->state.dropped_s = throng_now_s();
}

/* With the lock held. A frame that resumes stays, to tell of the break. */
static void drop_older_than(ThrongFeed *feed, double time_s) {
    for (GList *link = feed->waiting.head, *next = NULL; link; link = next) {
        ThrongLiveFrame *frame = link->data;
        next = link->next;
        if (frame->time_s < time_s && (!frame->resumes || link != feed->waiting.head)) {
            g_queue_delete_link(&feed->waiting, link);
            throng_live_frame_release(frame);
            note_drop(feed);
        }
    }
}

static void hand_over(ThrongFeed *feed, const ThrongPicture *picture, ThrongLiveFrame facts) {
    ThrongLiveFrame *frame = hold(g_memdup2(&facts, sizeof facts));
    frame->picture = throng_picture_clone(picture);
    THRONG_LOCKED(&feed->lock);
    throng_live_frame_release(feed->latest);
    feed->latest = hold(frame);
    feed->state.fault = (ThrongError){0};
    feed->state.fps = frame->fps;
    if (throng_is_gap(throng_now_s() - MAX(feed->state.arrived_s, feed->state.dropped_s), frame->fps))
        feed->state.resumed_s = throng_now_s();
    feed->state.arrived_s = throng_now_s();
    feed->state.frames++;
    g_queue_push_tail(&feed->waiting, frame);
    drop_older_than(feed, frame->time_s - LONGEST_WAIT_S);
    throng_lock_wake(&feed->lock);
}

static void miss_late_frame(ThrongFeed *feed) {
    THRONG_LOCKED(&feed->lock);
    feed->state.frames++;
    note_drop(feed);
}

/* A stall lasts for as long as the frames after it are late. Returns whether there is one. */
static bool note_stall(ThrongFeed *feed, bool is_late) {
    THRONG_LOCKED(&feed->lock);
    bool is_stalled = feed->silent_s > STALL_S || (is_late && throng_now_s() < feed->stalled_s + AFTER_STALL_S);
    feed->stalled_s = is_stalled ? throng_now_s() : feed->stalled_s;
    feed->silent_s = 0;
    return is_stalled;
}

static void sleep_until(ThrongFeed *feed, double time_s) {
    THRONG_LOCKED(&feed->lock);
    while (!feed->is_stopping && throng_now_s() < time_s)
        throng_lock_wait(&feed->lock, time_s - throng_now_s());
}

static bool gives_up(void *opaque) {
    ThrongFeed *feed = opaque;
    double waited_s = throng_now_s() - feed->polled_s;
    feed->silent_s += waited_s > SHORTEST_POLL_S && waited_s < LONGEST_POLL_S ? waited_s : 0;
    feed->polled_s += waited_s;
    return feed->is_stopping || throng_now_s() > feed->deadline_s;
}

/* Until the source ends, which for a camera is a failure. */
static bool read_source(ThrongFeed *feed, ThrongError *error) {
    const ThrongLiveSource *source = feed->source;
    ThrongReaderSettings settings = {.fps = source->options.fps};
    ThrongLiveTimeout timeout = {source->options.settings.watch.timeout_s, gives_up, feed};
    feed->deadline_s = throng_now_s() + LONGEST_KEY_FRAME_S;
    g_autoptr(ThrongReader) reader = source->is_file
                                         ? throng_reader_open(source->address, settings, error)
                                         : throng_live_open(source->address, source->label, settings, &timeout, error);
    if (!reader)
        return false;
    ThrongVideoInfo info = throng_reader_info(reader);
    ThrongClockSync sync = throng_clock_sync_new(info.fps, source->is_file);
    for (ThrongDecoded decoded; !feed->is_stopping && throng_reader_next(reader, &decoded);) {
        feed->deadline_s = throng_now_s() + LONGEST_KEY_FRAME_S;
        ThrongTiming timing = throng_clock_sync_take(&sync, decoded.time_s, throng_now_s());
        feed->resumes |= timing.resumes;
        bool is_stalled = note_stall(feed, timing.is_late);
        if (timing.is_hopeless)
            return throng_fail(error, "%s: its frames come ever later; check %s", source->label,
                               is_stalled ? "the camera and the network" : "the network, and the load on this machine");
        if (timing.is_late) {
            miss_late_frame(feed);
        } else if (timing.time_s > feed->last_s + 0.25 / timing.fps) {
            sleep_until(feed, source->is_file ? timing.time_s : 0);
            hand_over(feed, &decoded.picture,
                      (ThrongLiveFrame){
                          .time_s = timing.time_s, .fps = timing.fps, .codec = info.codec, .resumes = feed->resumes});
            feed->last_s = timing.time_s;
            feed->resumes = false;
        }
    }
    /* The last frame lasts as long as the others. */
    sleep_until(feed, source->is_file ? feed->last_s + 1 / info.fps : 0);
    return source->is_file ||
           throng_fail(error, "%s: has stopped sending; check the camera and the network", source->label);
}

static void *run_feed(void *opaque) {
    ThrongFeed *feed = opaque;
    for (double retry_s = FIRST_RETRY_S; !feed->is_stopping;) {
        ThrongError error = {0};
        double started_s = throng_now_s();
        bool ended_well = read_source(feed, &error) || feed->is_stopping;
        throng_lock_take(&feed->lock);
        feed->state.fault = ended_well ? (ThrongError){0} : error;
        feed->state.failures += !ended_well;
        bool has_ended = feed->has_ended = feed->source->is_file && !(ended_well && feed->loops);
        throng_lock_give(&feed->lock);
        if (has_ended)
            break;
        retry_s = feed->last_s > started_s + LONGEST_RETRY_S ? FIRST_RETRY_S : retry_s;
        /* Cameras that went down together do not all come back at once. */
        sleep_until(feed, ended_well ? 0 : throng_now_s() + retry_s * g_random_double_range(0.8, 1));
        retry_s = MIN(2 * retry_s, LONGEST_RETRY_S);
    }
    return NULL;
}

ThrongFeed *throng_feed_new(const ThrongLiveSource *source, bool loops) {
    ThrongFeed *feed = g_new(ThrongFeed, 1);
    *feed = (ThrongFeed){.source = source,
                         .loops = loops,
                         .stalled_s = -INFINITY,
                         .state = {.arrived_s = -INFINITY, .dropped_s = -INFINITY}};
    throng_lock_init(&feed->lock);
    return feed;
}

void throng_feed_start(ThrongFeed *feed) {
    feed->thread = g_thread_new("feed", run_feed, feed);
}

ThrongLiveFrame *throng_feed_take(ThrongFeed *feed, double timeout_s) {
    THRONG_LOCKED(&feed->lock);
    if (g_queue_is_empty(&feed->waiting))
        throng_lock_wait(&feed->lock, timeout_s);
    const ThrongLiveFrame *oldest = g_queue_peek_head(&feed->waiting), *newest = g_queue_peek_tail(&feed->waiting);
    double now_s = throng_now_s();
    if (!oldest || newest->time_s - oldest->time_s < NOTABLE_WAIT_S)
        feed->prompt_s = now_s;
    else if (now_s > feed->prompt_s + HOLD_UP_S || now_s < feed->hasty_until_s)
        feed->hasty_until_s = now_s + HASTE_S;
    if (oldest && now_s < feed->hasty_until_s)
        drop_older_than(feed, newest->time_s);
    return g_queue_pop_head(&feed->waiting);
}

ThrongLiveFrame *throng_feed_latest(ThrongFeed *feed) {
    THRONG_LOCKED(&feed->lock);
    return feed->latest ? hold(feed->latest) : NULL;
}

ThrongFeedState throng_feed_state(ThrongFeed *feed) {
    THRONG_LOCKED(&feed->lock);
    feed->state.is_over = feed->has_ended && g_queue_is_empty(&feed->waiting);
    return feed->state;
}

void throng_feed_stop(ThrongFeed *feed) {
    THRONG_LOCKED(&feed->lock);
    feed->is_stopping = true;
    throng_lock_wake(&feed->lock);
}

void throng_feed_free(ThrongFeed *feed) {
    throng_feed_stop(feed);
    if (feed->thread)
        g_thread_join(feed->thread);
    while (!g_queue_is_empty(&feed->waiting))
        throng_live_frame_release(g_queue_pop_head(&feed->waiting));
    throng_live_frame_release(feed->latest);
    throng_lock_clear(&feed->lock);
    g_free(feed);
}
