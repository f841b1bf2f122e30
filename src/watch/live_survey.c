#include "watch/live_survey.h"

#include "core/threads.h"
#include "pipeline/model.h"
#include "pipeline/survey/cache.h"
#include "watch/archive/run_log.h"
#include "watch/clock.h"

enum {
    SURVEYS_AT_ONCE = THRONG_SAMPLING_TURNS - 1
};

/* Surveys that teach nothing new are tried ever more rarely. */
static const double FIRST_RETRY_S = 2, LONGEST_RETRY_S = 300;
static const double FINISHING_S = 10;
static const double LOST_S = 10;
/* A survey goes on over a break in the frames, or an overloaded camera would never be learnt. */
static const double LONGEST_STEP_S = 1, LONGEST_BREAK_S = 30;
/* Of the picture's share of foreground: there is much more than the last survey saw. */
static const double MANY_MORE = 0.01, MANY_TIMES = 4;
/* Of the uncertainty of people's size. */
static const double SURE_SIZE = 0.12, MUCH_SURER = 0.6;
/* A survey begun further from the old view would no longer fit the scene's ground points. */
static const double MOST_SLIP_PX = 1.5;

/* A survey under way. */
typedef struct {
    ThrongOptions options;
    ThrongSurvey *survey;
    ThrongSurveyTurns turns;
    bool has_sampling_turn;
    const char *cache;
    ThrongPicture first; /* if a stored survey is to be tried on it, in place of a new survey */
    int width, height;
    double last_s, seen_s, length_s, fps;
    bool is_brief, is_new_view, is_routine;
    GThread *thread;
    atomic_bool is_done, is_unwanted;
    ThrongModel *model;
    ThrongError error;
} Attempt;

struct ThrongLiveSurvey {
    const ThrongLiveSource *source;
    int place;
    ThrongSurveyTurns turns;
    char *cache;        /* the folder in which its survey is kept for the next watch */
    const char *stored; /* the survey that is yet to be tried, or NULL */
    ThrongLiveModel *current, *next;
    bool is_urgent;
    Attempt *attempt;
    double ended_s, retry_s; /* of the last survey; and how long to wait after it */
    double covered;          /* by people in it */
    double in_place_s;       /* when the camera last was */
};

void throng_live_model_release(ThrongLiveModel *live_model) {
    if (!live_model || --live_model->holders)
        return;
    throng_model_free(live_model->model);
    g_free(live_model);
}

const char *throng_live_model_caveat(const ThrongLiveModel *live_model) {
    return live_model->model->is_sized
               ? NULL
               : "It has seen no one yet, and cannot measure those who come until it has learnt "
                 "their size.";
}

static bool can_improve(const ThrongLiveModel *live_model) {
    return live_model->model->saw_people && (live_model->is_brief || live_model->model->size_uncertainty > SURE_SIZE);
}

/* Above 0 if `one` is much better than `other`, and below 0 if it is worse. */
static int compare(const ThrongLiveModel *one, const ThrongLiveModel *other) {
    if (!one->model->saw_people || !other->model->saw_people)
        return one->model->saw_people - other->model->saw_people;
    if (one->is_brief != other->is_brief)
        return other->is_brief - one->is_brief;
    double own = one->model->size_uncertainty, others = other->model->size_uncertainty;
    return (others > SURE_SIZE && own < MUCH_SURER * others) - (own > SURE_SIZE && others < MUCH_SURER * own);
}

static bool fits(const ThrongLiveModel *live_model, int width, int height) {
    return live_model && live_model->model->footage.width == width && live_model->model->footage.height == height;
}

static void end_sampling_turn(Attempt *attempt) {
    if (attempt->has_sampling_turn)
        throng_heavy_work_end(attempt->turns.sampling);
    attempt->has_sampling_turn = false;
}

static void keep_for_next_watch(const ThrongModel *model, const ThrongOptions *options, const char *cache) {
    if (model && !model->is_stored && throng_survey_cache_suits(model, options))
        throng_survey_cache_keep(model, cache, true);
}

/* A stored survey that fits the frame leaves the survey with nothing more to see. */
static bool stored_fits(Attempt *attempt) {
    ThrongFrame frame = throng_frame_of(&(ThrongDecoded){attempt->first, 1, 0});
    return throng_survey_push(attempt->survey, &frame, &attempt->error) && isinf(throng_survey_wants(attempt->survey));
}

static void *finish_attempt(void *opaque) {
    Attempt *attempt = opaque;
    if (attempt->is_routine)
        throng_give_way();
    throng_work_alone();
    throng_heavy_work_begin(attempt->turns.finishing);
    if (!attempt->is_unwanted && (!attempt->options.survey || stored_fits(attempt)))
        attempt->model = throng_survey_finish(attempt->survey, &attempt->error);
    if (!attempt->is_brief)
        keep_for_next_watch(attempt->model, &attempt->options, attempt->cache);
    throng_survey_close(g_steal_pointer(&attempt->survey));
    throng_heavy_work_end(attempt->turns.finishing);
    end_sampling_turn(attempt);
    attempt->is_done = true;
    return NULL;
}

static void drop_attempt(ThrongLiveSurvey *live_survey) {
    Attempt *attempt = g_steal_pointer(&live_survey->attempt);
    if (!attempt)
        return;
    attempt->is_unwanted = true;
    if (attempt->thread)
        g_thread_join(attempt->thread);
    throng_survey_close(attempt->survey);
    end_sampling_turn(attempt);
    throng_model_free(attempt->model);
    throng_picture_clear(&attempt->first);
    g_free(attempt);
}

static void back_off(ThrongLiveSurvey *live_survey, double time_s, bool has_learnt) {
    live_survey->ended_s = time_s;
    live_survey->retry_s = has_learnt ? 0 : CLAMP(2 * live_survey->retry_s, FIRST_RETRY_S, LONGEST_RETRY_S);
}

/* Takes the model. Returns whether it is much better. */
static bool consider(ThrongLiveSurvey *live_survey, ThrongModel *model, bool is_brief, bool is_new_view) {
    const ThrongLiveModel *current = live_survey->current;
    ThrongLiveModel *live_model = g_new(ThrongLiveModel, 1);
    *live_model = (ThrongLiveModel){model, is_brief, current ? current->view + is_new_view : 0, 1};
    live_survey->covered = model->covered;
    int gain = 1;
    /* A covered lens shows no one either, and must not pass for an empty place. */
    if (fits(current, model->footage.width, model->footage.height))
        gain = !is_new_view ? compare(live_model, current) : model->saw_people ? 1 : -1;
    if (gain < 0) {
        throng_live_model_release(live_model);
        return false;
    }
    throng_live_model_release(live_survey->next);
    live_survey->next = live_model;
    live_survey->is_urgent = gain > 0;
    return live_survey->is_urgent;
}

static bool collect_attempt(ThrongLiveSurvey *live_survey, double time_s, ThrongStream *stream, ThrongError *error) {
    Attempt *attempt = live_survey->attempt;
    ThrongModel *model = g_steal_pointer(&attempt->model);
    bool has_failed = attempt->error.status;
    if (model)
        model->footage.fps = attempt->fps;
    else if (has_failed)
        *error = attempt->error;
    if (model && stream && !attempt->is_new_view)
        throng_stream_refresh(stream, model);
    if (model || has_failed)
        back_off(live_survey, time_s, model && consider(live_survey, model, attempt->is_brief, attempt->is_new_view));
    drop_attempt(live_survey);
    return !has_failed;
}

static bool is_tied_to_view(const ThrongOptions *options) {
    return options->scene || options->camera || options->roi;
}

/* The cameras take turns, a few at a time, in the minutes before the roll. */
static bool is_due_before_roll(const ThrongLiveSurvey *live_survey, double time_s, double roll_s) {
    const ThrongSettings *settings = &live_survey->source->options.settings;
    int turn = 1 + live_survey->place / SURVEYS_AT_ONCE;
    double lead_s = fmod(turn * (settings->survey.window_s + FINISHING_S), settings->watch.roll_s);
    return time_s > roll_s - lead_s &&
           time_s > live_survey->ended_s + settings->watch.roll_s / 2 - settings->survey.window_s &&
           live_survey->ended_s < roll_s - lead_s && !live_survey->next;
}

/* Whether the stream has been seeing the old view, or can tell nothing of that. */
static bool shows_old_view(const ThrongLiveSurvey *live_survey, const ThrongLiveFigures *now) {
    const ThrongModel *model = live_survey->current->model;
    return now->is_observed || (!model->is_sized && !now->has_moved);
}

/* Whether people may have come to a camera that saw no one. */
static bool has_changed(const ThrongLiveSurvey *live_survey, const ThrongLiveFigures *now, bool has_rested) {
    bool is_empty = now->is_observed && now->count.count < 0.5;
    return !live_survey->current->model->saw_people &&
           (has_rested ? !is_empty : now->covered > MANY_TIMES * live_survey->covered + MANY_MORE);
}

static bool is_due(const ThrongLiveSurvey *live_survey, const ThrongLiveFrame *live_frame, const ThrongLiveFigures *now,
                   double roll_s, Attempt *attempt) {
    const ThrongLiveModel *current = live_survey->current;
    bool has_rested = live_frame->time_s >= live_survey->ended_s + live_survey->retry_s,
         is_tied = is_tied_to_view(&attempt->options);
    attempt->is_brief = attempt->is_new_view = !fits(current, attempt->width, attempt->height) ||
                                               (!is_tied && live_frame->time_s > live_survey->in_place_s + LOST_S);
    if (attempt->is_new_view)
        return has_rested;
    if (!shows_old_view(live_survey, now) || (is_tied && now->shake_px > MOST_SLIP_PX))
        return false;
    attempt->is_brief = has_changed(live_survey, now, has_rested);
    if (attempt->is_brief || (has_rested && can_improve(current)))
        return true;
    attempt->is_routine = true;
    return is_due_before_roll(live_survey, live_frame->time_s, roll_s);
}

static bool begin_attempt(ThrongLiveSurvey *live_survey, const ThrongLiveFrame *live_frame,
                          const ThrongLiveFigures *now, double roll_s, ThrongError *error) {
    Attempt attempt = {.options = live_survey->source->options,
                       .turns = live_survey->turns,
                       .cache = live_survey->cache,
                       .width = live_frame->picture.y.width,
                       .height = live_frame->picture.y.height,
                       .last_s = live_frame->time_s};
    if (live_survey->is_urgent || !is_due(live_survey, live_frame, now, roll_s, &attempt))
        return true;
    attempt.has_sampling_turn = !live_survey->stored;
    if (attempt.has_sampling_turn && !throng_heavy_work_try(live_survey->turns.sampling, !attempt.is_brief))
        return true;
    ThrongSettings *settings = &attempt.options.settings;
    attempt.options.survey = (char *)g_steal_pointer(&live_survey->stored);
    attempt.is_brief &= !attempt.options.survey && settings->watch.first_survey_s < settings->survey.window_s;
    attempt.length_s = attempt.is_brief ? settings->watch.first_survey_s : settings->survey.window_s;
    /* A window that filled up would be processed within the push, and hold up the camera. */
    settings->survey.window_s = 2 * attempt.length_s;
    live_survey->attempt = g_memdup2(&attempt, sizeof attempt);
    ThrongFootage footage = {live_survey->source->label, attempt.width, attempt.height, live_frame->fps, 0};
    live_survey->attempt->survey = throng_survey_open(footage, &live_survey->attempt->options, error);
    if (live_survey->attempt->survey)
        return true;
    drop_attempt(live_survey);
    back_off(live_survey, live_frame->time_s, false);
    return false;
}

static bool is_spoilt(const ThrongLiveSurvey *live_survey, const ThrongLiveFrame *live_frame,
                      const ThrongLiveFigures *now) {
    const Attempt *attempt = live_survey->attempt;
    if (live_frame->picture.y.width != attempt->width || live_frame->picture.y.height != attempt->height ||
        live_frame->time_s > attempt->last_s + LONGEST_BREAK_S)
        return true;
    if (attempt->is_new_view)
        return now->is_observed;
    /* A long survey would end long after the change, and show half of each side of it. */
    bool is_long = attempt->length_s > attempt->options.settings.watch.first_survey_s;
    return (is_long && has_changed(live_survey, now, false)) || !(now->is_in_gap || shows_old_view(live_survey, now));
}

bool throng_live_survey_offer(ThrongLiveSurvey *live_survey, const ThrongLiveFrame *live_frame, ThrongStream *stream,
                              const ThrongLiveFigures *now, double roll_s, ThrongError *error) {
    live_survey->in_place_s = now->has_moved ? live_survey->in_place_s : live_frame->time_s;
    if (live_survey->attempt && live_survey->attempt->thread)
        return !live_survey->attempt->is_done || collect_attempt(live_survey, live_frame->time_s, stream, error);
    if (live_survey->attempt && is_spoilt(live_survey, live_frame, now))
        drop_attempt(live_survey);
    if (!live_survey->attempt && !begin_attempt(live_survey, live_frame, now, roll_s, error))
        return false;
    Attempt *attempt = live_survey->attempt;
    if (!attempt)
        return true;
    attempt->fps = live_frame->fps;
    if (attempt->options.survey) {
        attempt->first = throng_picture_clone(&live_frame->picture);
        attempt->thread = g_thread_new("survey", finish_attempt, attempt);
        return true;
    }
    attempt->seen_s += MIN(live_frame->time_s - attempt->last_s, MAX(LONGEST_STEP_S, 1.5 / live_frame->fps));
    attempt->last_s = live_frame->time_s;
    ThrongFrame frame = throng_frame_of(&(ThrongDecoded){live_frame->picture, 1, attempt->seen_s});
    if (!throng_survey_push(attempt->survey, &frame, error))
        return false;
    if (frame.time_s >= attempt->length_s)
        attempt->thread = g_thread_new("survey", finish_attempt, attempt);
    return true;
}

ThrongLiveSurvey *throng_live_survey_new(const ThrongLiveSource *source, int place, const char *folder,
                                         ThrongSurveyTurns turns) {
    ThrongLiveSurvey *live_survey = g_new(ThrongLiveSurvey, 1);
    char *cache = g_build_filename(folder, THRONG_WATCH_STATE, "surveys", source->name, NULL);
    const char *stored = source->options.survey             ? source->options.survey
                         : throng_survey_cache_holds(cache) ? cache
                                                            : NULL;
    *live_survey = (ThrongLiveSurvey){
        .source = source, .place = place, .turns = turns, .cache = cache, .stored = stored, .ended_s = -INFINITY};
    return live_survey;
}

bool throng_live_survey_look_ahead(ThrongLiveSurvey *live_survey, ThrongSurveyProgress *progress, void *user,
                                   ThrongError *error) {
    ThrongOptions options = live_survey->source->options;
    options.survey = (char *)g_steal_pointer(&live_survey->stored);
    throng_heavy_work_begin(live_survey->turns.finishing);
    ThrongModel *model = throng_survey_file(live_survey->source->address, &options, progress, user, error);
    throng_heavy_work_end(live_survey->turns.finishing);
    if (!model)
        return false;
    if (options.survey == live_survey->cache)
        throng_survey_cache_excuse(model);
    keep_for_next_watch(model, &options, live_survey->cache);
    consider(live_survey, model, false, true);
    live_survey->ended_s = throng_now_s();
    live_survey->retry_s = options.settings.survey.window_s;
    return true;
}

void throng_live_survey_yield(ThrongLiveSurvey *live_survey) {
    if (live_survey->attempt && !live_survey->attempt->thread)
        end_sampling_turn(live_survey->attempt);
}

bool throng_live_survey_is_urgent(const ThrongLiveSurvey *live_survey) {
    return live_survey->is_urgent;
}

ThrongLiveModel *throng_live_survey_model(ThrongLiveSurvey *live_survey, int width, int height) {
    if (fits(live_survey->next, width, height)) {
        throng_live_model_release(live_survey->current);
        live_survey->current = g_steal_pointer(&live_survey->next);
    }
    g_clear_pointer(&live_survey->next, throng_live_model_release);
    live_survey->is_urgent = false;
    if (!fits(live_survey->current, width, height))
        return NULL;
    live_survey->current->holders++;
    return live_survey->current;
}

void throng_live_survey_free(ThrongLiveSurvey *live_survey) {
    drop_attempt(live_survey);
    throng_live_model_release(live_survey->current);
    throng_live_model_release(live_survey->next);
    g_free(live_survey->cache);
    g_free(live_survey);
}
