#include "watch/camera_worker.h"

#include <stdatomic.h>

#include "core/threads.h"
#include "pipeline/model.h"
#include "pipeline/reliability.h"
#include "pipeline/survey_file.h"
#include "watch/clock.h"
#include "watch/lock.h"
#include "watch/status_json.h"

static const double PATIENCE_S = 0.1, REOPEN_S = 5, USUAL_S = 10;

struct ThrongPost {
    ThrongPostSetup setup;
    GThread *thread;
    atomic_bool is_stopping;
    ThrongLiveSurvey *live_survey;
    ThrongLiveMeasures *live;
    ThrongStint *stint; /* NULL while there is no model */
    double roll_s, reopen_s;
    double listed_s; /* of the last frame in the stream, real or missing */
    bool is_in_gap;
    char *id; /* what its alerts' ids begin with */
    int shown_version;

    ThrongLock lock;
    ThrongPostState state;
};

static void sound_alarm(const ThrongAlert *alert, bool is_over, void *opaque) {
    ThrongPost *post = opaque;
    const ThrongStint *stint = post->stint;
    json_t *details = throng_live_alert_json(stint, alert, is_over);
    json_object_set_new(details, "time_s", throng_json_number(post->listed_s - stint->origin_s, 3));
    json_object_set_new(details, "id", json_sprintf("%s/%d", post->id, alert->id));
    g_autofree char *words = throng_live_alert_words(alert, is_over);
    throng_journal_tell(post->setup.archive->journal, is_over ? "alert_ended" : "alert_raised",
                        post->setup.source->name, details, "%s", words);
    THRONG_LOCKED(&post->lock);
    post->state.alerts[alert->kind] += !is_over;
}

static void set_fault(ThrongPost *post, const ThrongError *fault) {
    THRONG_LOCKED(&post->lock);
    post->state.fault = *fault;
}

static const char *hitch_of(const ThrongPost *post, const ThrongNow *now) {
    const char *illegible = throng_obstacle_to_counts(post->stint->lesson->model);
    if (illegible || now->is_observed)
        return illegible;
    if (throng_size_is_guessed(post->stint->lesson->model) && !now->has_moved)
        return "Something has come into view, and the size of people has yet to be learnt.";
    return now->has_moved ? "The camera has turned away from its view, or is blocked."
                          : "The light has changed, or the picture is dark or frozen.";
}

static void publish(ThrongPost *post) {
    const ThrongNow *now = throng_live_measures_now(post->live);
    if (now->version == post->shown_version)
        return;
    post->shown_version = now->version;
    json_t *figures = post->stint ? throng_figures_json(post->stint, now) : NULL;
    THRONG_LOCKED(&post->lock);
    ThrongPostState *state = &post->state;
    json_decref(state->figures);
    state->figures = figures;
    if (!post->stint)
        return;
    if (!isnan(now->density))
        state->usual_density += (now->density - state->usual_density) * MIN((now->time_s - state->time_s) / USUAL_S, 1);
    state->time_s = now->time_s;
    /* The frame that ends a gap is unobserved too, but nothing is wrong with it. */
    state->hitch = now->is_in_gap ? NULL : hitch_of(post, now);
    state->perspective = post->stint->so_far->perspective;
}

static void file_stint(ThrongPost *post, ThrongStint *stint) {
    const ThrongInput *input = &stint->so_far->input;
    ThrongFeedState feed = throng_feed_state(post->setup.feed);
    stint->frames = feed.frames - stint->frames;
    stint->dropped = feed.dropped - stint->dropped;
    if (throng_stream_run(stint->stream) && input->last_frame > input->first_frame)
        throng_outbox_post(post->setup.archive->outbox, stint);
    else
        throng_stint_free(stint);
}

static void end_stint(ThrongPost *post) {
    if (!post->stint)
        return;
    throng_live_measures_interrupt(post->live);
    file_stint(post, g_steal_pointer(&post->stint));
}

static ThrongStint *open_stint(ThrongPost *post, ThrongLesson *lesson, double origin_s, const char *codec,
                               ThrongError *error) {
    ThrongStint *stint = g_new(ThrongStint, 1);
    ThrongFeedState feed = throng_feed_state(post->setup.feed);
    g_autoptr(GDateTime) start = throng_wall_time(origin_s);
    *stint = (ThrongStint){.lesson = lesson,
                           .name = g_date_time_format(start, "%Y-%m-%dT%H%M%S%z"),
                           .origin_s = origin_s,
                           .frames = feed.frames,
                           .dropped = feed.dropped};
    stint->stream = throng_stream_open_live(lesson->model, &post->setup.source->options, post->live, origin_s,
                                            post->stint ? post->stint->stream : NULL, error);
    if (!stint->stream) {
        throng_stint_free(stint);
        return NULL;
    }
    stint->so_far = throng_stream_run(stint->stream);
    ThrongInput *input = &throng_stream_run(stint->stream)->input;
    g_free(input->format);
    g_free(input->start_time);
    input->format = g_strdup(codec);
    input->start_time = throng_wall_text(origin_s);
    return stint;
}

/* The next stream begins at `origin_s`, with the best model that there is for frames like this one. */
static void roll(ThrongPost *post, const ThrongShot *like, double origin_s) {
    ThrongLesson *lesson = throng_live_survey_lesson(post->live_survey, like->picture.y.width, like->picture.y.height);
    if (post->stint && (!lesson || lesson->view != post->stint->lesson->view))
        end_stint(post);
    if (!lesson)
        return;
    ThrongError error = {0};
    ThrongStint *next = open_stint(post, lesson, origin_s, like->codec, &error);
    set_fault(post, &error);
    if (!next) {
        post->reopen_s = origin_s + REOPEN_S;
        end_stint(post);
        return;
    }
    if (post->stint)
        file_stint(post, post->stint);
    post->stint = next;
    post->roll_s = throng_next_multiple_s(origin_s, post->setup.source->options.settings.watch.roll_s);
    post->listed_s = -INFINITY;
    post->shown_version = -1;
}

/* A stream fails only if it cannot keep its working data. The next goes on from it, and so do the alerts. */
static void lose_stint(ThrongPost *post, const ThrongError *error) {
    ThrongError loss;
    throng_fail(&loss, "%s; the run %s of %s is lost", error->message, post->stint->name, post->setup.source->name);
    throng_journal_trouble(loss.message, post->setup.archive->journal);
    throng_outbox_forfeit(post->setup.archive->outbox, error);
    post->roll_s = post->listed_s;
}

/* A frame's number follows its time, so that those which never came have their rows. `picture` is NULL for such. */
static void list_frame(ThrongPost *post, const ThrongPicture *picture, double time_s) {
    ThrongStint *stint = post->stint;
    if (!stint || !throng_stream_run(stint->stream) || time_s <= post->listed_s)
        return;
    const ThrongInput *input = &stint->so_far->input;
    ThrongDecoded decoded = {.time_s = time_s - stint->origin_s};
    if (picture)
        decoded.picture = *picture;
    decoded.number = MAX(input->last_frame + 1, 1 + (int)lround(decoded.time_s * input->fps));
    ThrongFrame frame = throng_frame_of(&decoded);
    ThrongError error;
    post->listed_s = time_s;
    post->is_in_gap = !picture;
    if (!(picture ? throng_stream_push(stint->stream, &frame, &error)
                  : throng_stream_miss(stint->stream, frame.number, frame.time_s, &error)))
        lose_stint(post, &error);
}

/* Nothing came from the last frame until that time. Runs go on all the same, as gaps. */
static void miss_until(ThrongPost *post, const ThrongShot *last, double time_s) {
    double frame_s = 1 / last->fps;
    if (!post->is_in_gap)
        list_frame(post, NULL, MIN(post->listed_s + frame_s, (post->listed_s + time_s) / 2));
    while (post->stint && time_s >= post->roll_s) {
        double roll_s = post->roll_s;
        list_frame(post, NULL, roll_s - frame_s);
        /* Whole periods have gone by only if the machine was asleep. */
        double period_s = post->setup.source->options.settings.watch.roll_s;
        roll_s += period_s * floor((time_s - roll_s) / period_s);
        roll(post, last, roll_s);
        list_frame(post, NULL, roll_s);
    }
}

static void take_shot(ThrongPost *post, const ThrongShot *shot, const ThrongShot *last) {
    const ThrongImagePlane *luma = &shot->picture.y;
    if (last && (shot->resumes || post->is_in_gap || throng_is_gap(shot->time_s - last->time_s, last->fps)))
        miss_until(post, last, shot->time_s);
    bool is_resized = last && (luma->width != last->picture.y.width || luma->height != last->picture.y.height);
    bool is_due = post->stint ? shot->time_s >= post->roll_s || throng_live_survey_is_urgent(post->live_survey)
                              : shot->time_s >= post->reopen_s;
    if (is_resized || is_due)
        roll(post, shot, shot->time_s);
    list_frame(post, &shot->picture, shot->time_s);
    ThrongError error;
    if (throng_live_survey_offer(post->live_survey, shot, post->stint ? post->stint->stream : NULL,
                                 throng_live_measures_now(post->live), post->roll_s, &error))
        return;
    if (post->stint)
        throng_journal_tell(post->setup.archive->journal, "survey_failed", post->setup.source->name, NULL,
                            "keeps its model, as a survey failed: %s", error.message);
    else
        set_fault(post, &error);
}

static bool keep_surveying(void *post, G_GNUC_UNUSED const ThrongVideoInfo *info, G_GNUC_UNUSED double surveyed_s) {
    return !((ThrongPost *)post)->is_stopping;
}

static bool look_ahead(ThrongPost *post) {
    const ThrongLiveSource *source = post->setup.source;
    if (!source->is_file || !source->options.settings.watch.look_ahead)
        return true;
    ThrongError error = {0};
    throng_heavy_work_begin(post->setup.surveys);
    ThrongModel *model = throng_survey_file(source->address, &source->options, keep_surveying, post, &error);
    throng_heavy_work_end(post->setup.surveys);
    if (model)
        throng_live_survey_teach(post->live_survey, model, throng_now_s());
    set_fault(post, &error);
    return model;
}

static void keep_watch(ThrongPost *post) {
    ThrongFeed *feed = post->setup.feed;
    g_autoptr(ThrongShot) last = NULL;
    throng_feed_start(feed);
    while (!post->is_stopping && !throng_feed_state(feed).is_over) {
        ThrongShot *shot = throng_feed_take(feed, PATIENCE_S);
        if (shot) {
            take_shot(post, shot, last);
            throng_shot_release(last);
            last = shot;
        } else if (last && throng_is_gap(throng_now_s() - last->time_s - PATIENCE_S, last->fps)) {
            miss_until(post, last, throng_now_s());
        }
        publish(post);
    }
    if (last && post->is_in_gap)
        list_frame(post, NULL, throng_now_s());
    if (!post->is_stopping && !post->stint && !post->state.fault.status && !throng_feed_state(feed).fault.status) {
        ThrongError error;
        throng_fail(&error, "%s: ended before it was surveyed; leave watch.look_ahead on", post->setup.source->label);
        set_fault(post, &error);
    }
    end_stint(post);
}

static void *run_post(void *opaque) {
    ThrongPost *post = opaque;
    throng_work_alone();
    if (look_ahead(post))
        keep_watch(post);
    publish(post);
    THRONG_LOCKED(&post->lock);
    post->state.is_over = true;
    return NULL;
}

ThrongPost *throng_post_start(ThrongPostSetup setup) {
    ThrongPost *post = g_new(ThrongPost, 1);
    *post = (ThrongPost){
        .setup = setup,
        .live_survey = throng_live_survey_new(setup.source, setup.place, setup.surveys),
        .live = throng_live_measures_new(setup.source->options.settings.alerts, sound_alarm, post),
        .id = g_uuid_string_random(),
    };
    throng_lock_init(&post->lock);
    post->thread = g_thread_new("post", run_post, post);
    return post;
}

ThrongPostState throng_post_state(ThrongPost *post) {
    THRONG_LOCKED(&post->lock);
    ThrongPostState state = post->state;
    state.figures = json_deep_copy(state.figures);
    return state;
}

void throng_post_stop(ThrongPost *post) {
    post->is_stopping = true;
    throng_feed_stop(post->setup.feed);
}

bool throng_post_finish(ThrongPost *post, ThrongError *error) {
    throng_post_stop(post);
    g_thread_join(post->thread);
    ThrongError unread = post->setup.source->is_file ? throng_feed_state(post->setup.feed).fault : (ThrongError){0};
    ThrongError fault = unread.status ? unread : post->state.fault;
    if (fault.status)
        *error = fault;
    throng_live_survey_free(post->live_survey);
    throng_live_measures_free(post->live);
    json_decref(post->state.figures);
    throng_lock_clear(&post->lock);
    g_free(post->id);
    g_free(post);
    return !fault.status;
}
