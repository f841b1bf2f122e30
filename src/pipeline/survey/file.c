/* A sound file is surveyed with skips, on all threads. One that turns out to be damaged, cut off or to have leaps in
 * its clock is surveyed anew with care: its stated length is no guide to where the footage lies, and what a decoder
 * makes of damage depends on its threads. */
#include "pipeline/survey/file.h"

#include "core/threads.h"
#include "pipeline/model.h"
#include "pipeline/options.h"
#include "video/timeline.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongReader, throng_reader_close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongSurvey, throng_survey_close)

/* Of the stated length. */
static const double NEARLY_ALL = 0.8;
static const double ABOUT_S = 3;

typedef struct {
    const char *path;
    const ThrongOptions *options;
    ThrongSurveyProgress *progress;
    void *user;
    ThrongError *error;
    bool needs_care;
} Job;

/* Frames with the gaps after the start closed up, so that the survey's window is full of footage. */
typedef struct {
    ThrongReader *reader;
    ThrongVideoInfo info;
    double start_s, closed_s;
    ThrongFrame frame;
} Playlist;

static void playlist_clear(Playlist *playlist) {
    throng_reader_close(g_steal_pointer(&playlist->reader));
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Playlist, playlist_clear)

ThrongFrame throng_frame_of(const ThrongDecoded *decoded) {
    const ThrongPicture *picture = &decoded->picture;
    return (ThrongFrame){{picture->y.pixels, picture->cb.pixels, picture->cr.pixels},
                         {picture->y.stride, picture->cb.stride, picture->cr.stride},
                         decoded->number,
                         decoded->time_s};
}

static bool playlist_open(Playlist *playlist, const Job *job) {
    const ThrongOptions *options = job->options;
    ThrongReaderSettings settings = {
        .fps = options->fps, .threads = job->needs_care ? 1 : options->threads, .pane = options->pane};
    *playlist = (Playlist){.reader = throng_reader_open(job->path, settings, job->error),
                           .start_s = job->needs_care ? options->start_s : INFINITY};
    if (playlist->reader)
        playlist->info = throng_reader_info(playlist->reader);
    return playlist->reader;
}

static bool playlist_next(Playlist *playlist) {
    ThrongDecoded decoded;
    if (!throng_reader_next(playlist->reader, &decoded))
        return false;
    double last_s = playlist->frame.time_s, frame_s = 1 / playlist->info.fps;
    double step_s = decoded.time_s - playlist->closed_s - MAX(last_s, playlist->start_s);
    playlist->closed_s += step_s > throng_leap_s(frame_s) ? step_s - frame_s : 0;
    playlist->frame = throng_frame_of(&decoded);
    playlist->frame.time_s -= playlist->closed_s;
    return true;
}

/* 0 if the footage outlasts the first window. */
static bool measure_length(const Job *job, double *length_s) {
    g_auto(Playlist) playlist = {0};
    if (!playlist_open(&playlist, job))
        return false;
    *length_s = 0;
    while (playlist_next(&playlist)) {
        if (!job->progress(job->user, &playlist.info, 0))
            return false;
        if (playlist.frame.time_s > playlist.start_s + job->options->settings.survey.window_s)
            return true;
    }
    *length_s = playlist.frame.time_s + 1 / playlist.info.fps;
    return throng_reader_check(playlist.reader, job->error);
}

static bool is_unsound(const Playlist *playlist, bool has_ended) {
    return throng_reader_met_damage(playlist->reader) || throng_reader_met_leap(playlist->reader) ||
           playlist->frame.time_s > playlist->info.duration_s + ABOUT_S ||
           (has_ended && playlist->frame.time_s + 1 / playlist->info.fps < NEARLY_ALL * playlist->info.duration_s);
}

/* A survey that reaches the stated end reads on, to see whether the file ends there. */
static bool is_near_end(const Playlist *playlist) {
    return playlist->frame.time_s > playlist->info.duration_s - ABOUT_S;
}

/* Gives up, setting `needs_care`, if it is not set and should be. */
static ThrongModel *survey(Job *job) {
    bool is_careful = job->needs_care;
    g_auto(Playlist) playlist = {0};
    ThrongFootage footage = {.name = job->path};
    if ((is_careful && !measure_length(job, &footage.duration_s)) || !playlist_open(&playlist, job))
        return NULL;
    footage.width = playlist.info.width;
    footage.height = playlist.info.height;
    footage.fps = playlist.info.fps;
    footage.duration_s = is_careful ? footage.duration_s : fmax(playlist.info.duration_s, 0);
    g_autoptr(ThrongSurvey) survey = throng_survey_open(footage, job->options, job->error);
    if (!survey)
        return NULL;
    double first_s = throng_survey_wants(survey);
    for (bool has_ended = false;
         !has_ended && (isfinite(throng_survey_wants(survey)) || (!is_careful && is_near_end(&playlist)));) {
        if (!is_careful && isfinite(throng_survey_wants(survey)))
            throng_reader_skip(playlist.reader, throng_survey_wants(survey));
        has_ended = !playlist_next(&playlist);
        if (!throng_reader_check(playlist.reader, job->error))
            return NULL;
        if (!is_careful && is_unsound(&playlist, has_ended)) {
            job->needs_care = true;
            return NULL;
        }
        if (!has_ended && !(throng_survey_push(survey, &playlist.frame, job->error) &&
                            job->progress(job->user, &playlist.info, MAX(playlist.frame.time_s - first_s, 0))))
            return NULL;
    }
    playlist_clear(&playlist);
    return throng_survey_finish(survey, job->error);
}

ThrongModel *throng_survey_file(const char *path, const ThrongOptions *options, ThrongSurveyProgress *progress,
                                void *user, ThrongError *error) {
    double started_s = throng_process_cpu_s();
    Job job = {path, options, progress, user, error, false};
    ThrongModel *model = survey(&job);
    if (job.needs_care)
        model = survey(&job);
    if (model)
        model->cpu_s = throng_process_cpu_s() - started_s;
    return model;
}
