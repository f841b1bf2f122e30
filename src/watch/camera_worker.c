#include "watch/camera_worker.h"

#include <stdatomic.h>

#include "core/threads.h"
#include "pipeline/model.h"
#include "pipeline/survey/file.h"
#include "watch/clock.h"
#include "watch/lock.h"
#include "watch/status_json.h"
#include "watch/wall/snapshot.h"

static const double POLL_S = 0.1, REOPEN_S = 5, USUAL_S = 10;
/* How often the run's log goes to the disk, which bounds what a crash can cost. */
static const double FLUSH_S = 2;
/* The log gets another picture when there are this many times the people of the last. */
static const double BUSIER = 1.5;

struct ThrongCameraWorker {
    ThrongCameraWorkerSetup setup;
    GThread *thread;
    atomic_bool is_stopping;
    ThrongLiveSurvey *live_survey;
    ThrongLiveMeasures *live;
    ThrongLiveRun *live_run; /* NULL while there is no model */
    double roll_s, reopen_s;
    double listed_s; /* of the last frame in the stream, real or missing */
    bool is_in_gap;
    char *id; /* what its alerts' ids begin with */
    int shown_version;
    const ThrongPicture *picture; /* while the stream has it; else NULL */
    double flush_s;               /* when the log is next due */
    double pictured_people;       /* in the log's last picture */

    ThrongLock lock;
    ThrongCameraWorkerState state;
};

static void announce_alert(const ThrongAlert *alert, bool is_over, void *opaque) {
    ThrongCameraWorker *worker = opaque;
    const ThrongLiveRun *live_run = worker->live_run;
    const ThrongLiveSource *source = worker->setup.source;
    json_t *details = throng_live_alert_json(live_run, alert, worker->id, is_over);
    json_object_set_new(details, "time_s", throng_json_number(worker->listed_s - live_run->origin_s, 3));
    g_autoptr(json_t) entry = throng_wall_alert_json(live_run, alert, json_deep_copy(details));
    json_object_set_new(entry, "camera", json_string(source->name));
    g_autofree char *words = throng_live_alert_words(alert, is_over);
    throng_journal_event(worker->setup.archive->journal, is_over ? "alert_ended" : "alert_raised", source->name,
                         details, "%s", words);
    if (is_over) {
        throng_alert_history_update(worker->setup.history, entry);
        return;
    }
    g_autoptr(GBytes) jpeg =
        worker->picture ? throng_snapshot(source, worker->picture, &live_run->so_far->perspective) : NULL;
    throng_alert_history_add(worker->setup.history, entry, jpeg);
    THRONG_LOCKED(&worker->lock);
    worker->state.alerts[alert->kind]++;
}

/* Footage that is to be blurred is never logged. */
static void log_slice(const ThrongField *field, ThrongPeriod period, const GArray *parcels, void *opaque) {
    ThrongCameraWorker *worker = opaque;
    const ThrongLiveRun *live_run = worker->live_run;
    ThrongCountEstimate count = throng_live_measures_now(worker->live)->count;
    period = (ThrongPeriod){period.start_s - live_run->origin_s, period.end_s - live_run->origin_s};
    throng_run_log_slice(live_run->log, field, period, count, parcels);
    if (worker->picture && count.count > BUSIER * worker->pictured_people + 1 &&
        !worker->setup.source->options.settings.overlay.blur) {
        throng_run_log_picture(live_run->log, worker->picture, worker->listed_s - live_run->origin_s);
        worker->pictured_people = count.count;
    }
}

static void log_people(const ThrongPacket *packet, void *opaque) {
    const ThrongCameraWorker *worker = opaque;
    const ThrongLiveRun *live_run = worker->live_run;
    throng_run_log_people(live_run->log, live_run->live_model->model, packet, worker->listed_s - live_run->origin_s);
}

static void flush_log(ThrongCameraWorker *worker) {
    if (!worker->live_run || throng_now_s() < worker->flush_s)
        return;
    worker->flush_s = throng_now_s() + FLUSH_S;
    throng_run_log_time(worker->live_run->log,
                        (worker->is_in_gap ? throng_now_s() : worker->listed_s) - worker->live_run->origin_s);
    throng_run_archive_flush(worker->setup.archive, worker->live_run->log);
}

static void set_fault(ThrongCameraWorker *worker, const ThrongError *fault) {
    THRONG_LOCKED(&worker->lock);
    worker->state.fault = *fault;
}

static const char *obstacle_of(const ThrongCameraWorker *worker, const ThrongLiveFigures *now) {
    if (now->is_observed)
        return NULL;
    if (!worker->live_run->live_model->model->is_sized && !now->has_moved)
        return "Something has come into view, and the size of people has yet to be learnt.";
    return now->has_moved ? "The camera has turned away from its view, or is blocked."
                          : "The light has changed, or the picture is dark or frozen.";
}

static void publish(ThrongCameraWorker *worker) {
    const ThrongLiveFigures *now = throng_live_measures_now(worker->live);
    if (now->version == worker->shown_version)
        return;
    worker->shown_version = now->version;
    json_t *figures = worker->live_run ? throng_figures_json(worker->live_run, now, worker->id) : NULL;
    THRONG_LOCKED(&worker->lock);
    ThrongCameraWorkerState *state = &worker->state;
    json_decref(state->figures);
    state->figures = figures;
    if (!worker->live_run)
        return;
    if (!isnan(now->readings->density))
        state->usual_density +=
            (now->readings->density - state->usual_density) * MIN((now->time_s - state->time_s) / USUAL_S, 1);
    state->time_s = now->time_s;
    /* The frame that ends a gap is unobserved too, but nothing is wrong with it. */
    state->obstacle = now->is_in_gap ? NULL : obstacle_of(worker, now);
    state->perspective = worker->live_run->so_far->perspective;
}

static void file_live_run(ThrongCameraWorker *worker, ThrongLiveRun *live_run) {
    const ThrongInput *input = &live_run->so_far->input;
    ThrongFeedState feed = throng_feed_state(worker->setup.feed);
    live_run->frames = feed.frames - live_run->frames;
    live_run->dropped = feed.dropped - live_run->dropped;
    if (input->last_frame > input->first_frame || live_run->stream_origin_s > live_run->origin_s) {
        throng_run_log_time(live_run->log, live_run->stream_origin_s + input->end_s - live_run->origin_s);
        throng_run_archive_add(worker->setup.archive, live_run);
    } else {
        throng_run_log_discard(live_run->log);
        throng_live_run_free(live_run);
    }
}

/* No run of the same view follows. */
static void end_live_run(ThrongCameraWorker *worker) {
    if (!worker->live_run)
        return;
    throng_live_measures_cut_short(worker->live);
    file_live_run(worker, g_steal_pointer(&worker->live_run));
}

/* The new stream goes on from the worker's current one, if there is one. */
static bool open_stream(ThrongCameraWorker *worker, ThrongLiveRun *live_run, double origin_s, ThrongError *error) {
    ThrongStream *stream =
        throng_stream_open_live(live_run->live_model->model, &worker->setup.source->options, worker->live, origin_s,
                                worker->live_run ? worker->live_run->stream : NULL, error);
    if (!stream)
        return false;
    throng_stream_close(live_run->stream);
    live_run->stream = stream;
    live_run->so_far = throng_stream_run(stream);
    live_run->stream_origin_s = origin_s;
    return true;
}

static ThrongLiveRun *open_live_run(ThrongCameraWorker *worker, ThrongLiveModel *live_model, double origin_s,
                                    const char *codec, ThrongError *error) {
    ThrongLiveRun *live_run = g_new(ThrongLiveRun, 1);
    ThrongFeedState feed = throng_feed_state(worker->setup.feed);
    ThrongClockText start = throng_wall_text(origin_s);
    *live_run = (ThrongLiveRun){.live_model = live_model,
                                .name = throng_clock_file_name(start),
                                .origin_s = origin_s,
                                .frames = feed.frames,
                                .dropped = feed.dropped};
    if (!open_stream(worker, live_run, origin_s, error)) {
        throng_live_run_free(live_run);
        return NULL;
    }
    ThrongInput *input = &throng_stream_run(live_run->stream)->input;
    g_free(input->format);
    g_free(input->start_time);
    input->format = g_strdup(codec);
    input->start_time = g_strdup(start.text);
    live_run->log =
        throng_run_log_new(worker->setup.archive->folder, worker->setup.source->name, live_run->name, live_run->so_far);
    return live_run;
}

/* The next stream begins at `origin_s`, with the best model that there is for frames like this one. */
static void roll(ThrongCameraWorker *worker, const ThrongLiveFrame *like, double origin_s) {
    ThrongLiveModel *live_model =
        throng_live_survey_model(worker->live_survey, like->picture.y.width, like->picture.y.height);
    if (worker->live_run && (!live_model || live_model->view != worker->live_run->live_model->view))
        end_live_run(worker);
    if (!live_model)
        return;
    ThrongError error = {0};
    ThrongLiveRun *next = open_live_run(worker, live_model, origin_s, like->codec, &error);
    set_fault(worker, &error);
    if (!next) {
        worker->reopen_s = origin_s + REOPEN_S;
        end_live_run(worker);
        return;
    }
    if (worker->live_run)
        file_live_run(worker, worker->live_run);
    worker->live_run = next;
    worker->roll_s = throng_next_multiple_s(origin_s, worker->setup.source->options.settings.watch.roll_s);
    worker->listed_s = -INFINITY;
    worker->shown_version = -1;
    worker->pictured_people = -1;
}

/* A stream fails only if it cannot keep its working data. Another takes its place, and the run's log goes on. */
static void note_failed_stream(ThrongCameraWorker *worker, const ThrongError *error) {
    const ThrongLiveRun *live_run = worker->live_run;
    if (live_run->stream_origin_s == live_run->origin_s)
        throng_journal_event(worker->setup.archive->journal, "output_failed", worker->setup.source->name, NULL,
                             "%s; the run %s will be made from its log", error->message, live_run->name);
}

/* A frame's number follows its time, so that those which never came have their rows. `picture` is NULL for such. */
static void list_frame(ThrongCameraWorker *worker, const ThrongPicture *picture, double time_s) {
    ThrongLiveRun *live_run = worker->live_run;
    ThrongError error;
    if (!live_run || time_s <= worker->listed_s)
        return;
    if (!throng_stream_run(live_run->stream) && !open_stream(worker, live_run, time_s, &error)) {
        worker->roll_s = time_s;
        return;
    }
    const ThrongInput *input = &live_run->so_far->input;
    ThrongDecoded decoded = {.time_s = time_s - live_run->stream_origin_s};
    if (picture)
        decoded.picture = *picture;
    decoded.number = MAX(input->last_frame + 1, 1 + (int)lround(decoded.time_s * input->fps));
    ThrongFrame frame = throng_frame_of(&decoded);
    worker->picture = picture;
    worker->listed_s = time_s;
    worker->is_in_gap = !picture;
    if (!(picture ? throng_stream_push(live_run->stream, &frame, &error)
                  : throng_stream_miss(live_run->stream, frame.number, frame.time_s, &error)))
        note_failed_stream(worker, &error);
    worker->picture = NULL;
}

/* Nothing came from the last frame until that time. Runs go on all the same, as gaps. */
static void miss_until(ThrongCameraWorker *worker, const ThrongLiveFrame *last, double time_s) {
    double frame_s = 1 / last->fps;
    if (!worker->is_in_gap)
        list_frame(worker, NULL, MIN(worker->listed_s + frame_s, (worker->listed_s + time_s) / 2));
    while (worker->live_run && time_s >= worker->roll_s) {
        double roll_s = worker->roll_s;
        list_frame(worker, NULL, roll_s - frame_s);
        /* Whole periods have gone by only if the machine was asleep. */
        double period_s = worker->setup.source->options.settings.watch.roll_s;
        roll_s += period_s * floor((time_s - roll_s) / period_s);
        roll(worker, last, roll_s);
        list_frame(worker, NULL, roll_s);
    }
}

static void take_frame(ThrongCameraWorker *worker, const ThrongLiveFrame *frame, const ThrongLiveFrame *last) {
    const ThrongImagePlane *luma = &frame->picture.y;
    if (last && (frame->resumes || worker->is_in_gap || throng_is_gap(frame->time_s - last->time_s, last->fps)))
        miss_until(worker, last, frame->time_s);
    bool is_resized = last && (luma->width != last->picture.y.width || luma->height != last->picture.y.height);
    bool is_due = worker->live_run
                      ? frame->time_s >= worker->roll_s || throng_live_survey_is_urgent(worker->live_survey)
                      : frame->time_s >= worker->reopen_s;
    if (is_resized || is_due)
        roll(worker, frame, frame->time_s);
    list_frame(worker, &frame->picture, frame->time_s);
    ThrongError error;
    if (throng_live_survey_offer(worker->live_survey, frame, worker->live_run ? worker->live_run->stream : NULL,
                                 throng_live_measures_now(worker->live), worker->roll_s, &error))
        return;
    if (worker->live_run)
        throng_journal_event(worker->setup.archive->journal, "survey_failed", worker->setup.source->name, NULL,
                             "keeps its model, as a survey failed: %s", error.message);
    else
        set_fault(worker, &error);
}

static bool keep_surveying(void *worker, G_GNUC_UNUSED const ThrongVideoInfo *info, G_GNUC_UNUSED double surveyed_s) {
    return !((ThrongCameraWorker *)worker)->is_stopping;
}

static bool look_ahead(ThrongCameraWorker *worker) {
    const ThrongLiveSource *source = worker->setup.source;
    if (!source->is_file || !source->options.settings.watch.look_ahead)
        return true;
    ThrongError error = {0};
    bool is_surveyed = throng_live_survey_look_ahead(worker->live_survey, keep_surveying, worker, &error);
    set_fault(worker, &error);
    return is_surveyed;
}

static void keep_watch(ThrongCameraWorker *worker) {
    ThrongFeed *feed = worker->setup.feed;
    g_autoptr(ThrongLiveFrame) last = NULL;
    throng_feed_start(feed);
    while (!worker->is_stopping && !throng_feed_state(feed).is_over) {
        ThrongLiveFrame *frame = throng_feed_take(feed, POLL_S);
        if (frame) {
            take_frame(worker, frame, last);
            throng_live_frame_release(last);
            last = frame;
        } else if (last && throng_is_gap(throng_now_s() - last->time_s - POLL_S, last->fps)) {
            miss_until(worker, last, throng_now_s());
            throng_live_survey_yield(worker->live_survey);
        }
        publish(worker);
        flush_log(worker);
    }
    throng_live_survey_yield(worker->live_survey);
    if (last && worker->is_in_gap)
        list_frame(worker, NULL, throng_now_s());
    if (!worker->is_stopping && !worker->live_run && !worker->state.fault.status &&
        !throng_feed_state(feed).fault.status) {
        ThrongError error;
        throng_fail(&error, "%s: ended before it was surveyed; leave watch.look_ahead on", worker->setup.source->label);
        set_fault(worker, &error);
    }
    end_live_run(worker);
}

static void *run_worker(void *opaque) {
    ThrongCameraWorker *worker = opaque;
    throng_work_alone();
    if (look_ahead(worker))
        keep_watch(worker);
    publish(worker);
    THRONG_LOCKED(&worker->lock);
    worker->state.is_over = true;
    return NULL;
}

ThrongCameraWorker *throng_camera_worker_start(ThrongCameraWorkerSetup setup) {
    ThrongCameraWorker *worker = g_new(ThrongCameraWorker, 1);
    *worker = (ThrongCameraWorker){
        .setup = setup,
        .live_survey = throng_live_survey_new(setup.source, setup.place, setup.archive->folder, setup.surveys),
        .live = throng_live_measures_new(&setup.source->options.settings,
                                         (ThrongLiveListener){announce_alert, log_slice, log_people, worker}),
        .id = g_uuid_string_random(),
    };
    throng_lock_init(&worker->lock);
    worker->thread = g_thread_new("worker", run_worker, worker);
    return worker;
}

ThrongCameraWorkerState throng_camera_worker_state(ThrongCameraWorker *worker) {
    THRONG_LOCKED(&worker->lock);
    ThrongCameraWorkerState state = worker->state;
    state.figures = json_deep_copy(state.figures);
    return state;
}

void throng_camera_worker_stop(ThrongCameraWorker *worker) {
    worker->is_stopping = true;
    throng_feed_stop(worker->setup.feed);
}

bool throng_camera_worker_finish(ThrongCameraWorker *worker, ThrongError *error) {
    throng_camera_worker_stop(worker);
    g_thread_join(worker->thread);
    ThrongError unread = worker->setup.source->is_file ? throng_feed_state(worker->setup.feed).fault : (ThrongError){0};
    ThrongError fault = unread.status ? unread : worker->state.fault;
    if (fault.status)
        *error = fault;
    throng_live_survey_free(worker->live_survey);
    throng_live_measures_free(worker->live);
    json_decref(worker->state.figures);
    throng_lock_clear(&worker->lock);
    g_free(worker->id);
    g_free(worker);
    return !fault.status;
}
