#include "editor/counted_frames.h"

#include <glib/gstdio.h>

#include "editor/store.h"
#include "pipeline/counted.h"

/* The analysis goes on for this long past the last counted frame, so that its tracks are whole. */
static const double AFTERMATH_S = 60;

ThrongLessons *throng_lessons_open(const char *path, const ThrongOptions *options, ThrongError *error) {
    g_autoptr(json_t) content = throng_json_load(path, THRONG_MOST_SCENE_MB, error);
    ThrongScene *scene =
        content ? throng_scene_of(content, path, options->camera, options->settings.camera, error) : NULL;
    if (!scene)
        return NULL;
    ThrongLessons lessons = {g_steal_pointer(&content), scene, throng_counted_basis(scene, options),
                             g_array_new(FALSE, FALSE, sizeof(double))};
    while (lessons.shown->len < throng_scene_counted(scene)->len)
        g_array_append_vals(lessons.shown, &(double){NAN}, 1);
    return g_memdup2(&lessons, sizeof lessons);
}

static const ThrongCountedPicture *picture_of(const ThrongLessons *lessons, guint index) {
    return &g_array_index(throng_scene_counted(lessons->scene), ThrongCountedPicture, index);
}

bool throng_lessons_has(const ThrongLessons *lessons, guint index) {
    return g_str_equal(picture_of(lessons, index)->learnt.basis.digits, lessons->basis.digits);
}

/* The time of the last picture that is still to be learnt: infinite if one does not tell it, negative if none is. */
static double last_wanted_s(const ThrongLessons *lessons) {
    double last_s = -1;
    for (guint i = 0; i < lessons->shown->len; i++)
        if (!throng_lessons_has(lessons, i))
            last_s = isnan(picture_of(lessons, i)->time_s) ? INFINITY : MAX(last_s, picture_of(lessons, i)->time_s);
    return last_s;
}

/* The analysis reads a copy of the scene, since the file may be saved again meanwhile. */
static ThrongRun *analyze_with(const json_t *content, ThrongSceneRequest request, ThrongOptions options,
                               ThrongProgress progress, ThrongError *error) {
    g_autoptr(GError) failure = NULL;
    g_autofree char *copy = NULL;
    int file = g_file_open_tmp("throng-scene-XXXXXX.json", &copy, &failure);
    if (file < 0) {
        throng_fail(error, "%s; set TMPDIR to a folder that you may write to", failure->message);
        return NULL;
    }
    bool is_copied = !json_dumpfd(content, file, JSON_COMPACT) || throng_fail(error, "%s: cannot be written", copy);
    g_close(file, NULL);
    options.scene = copy;
    options.unit = options.align = NULL; /* they are the plan's */
    ThrongRun *run = is_copied && throng_options_set(&options, "only", "counts", error)
                         ? throng_analyze(request.video, NULL, &options, progress, error)
                         : NULL;
    g_unlink(copy);
    if (!run && is_copied) {
        g_autoptr(GString) message = g_string_new(error->message);
        g_string_replace(message, copy, request.scene, 0);
        throng_fail(error, "%s", message->str);
    }
    return run;
}

bool throng_lessons_study(ThrongLessons *lessons, ThrongSceneRequest request, const ThrongOptions *options,
                          ThrongProgress progress, ThrongError *error) {
    ThrongOptions until_last = *options;
    if (last_wanted_s(lessons) < 0)
        return true;
    until_last.end_s = last_wanted_s(lessons) + AFTERMATH_S;
    ThrongRun *run = analyze_with(lessons->content, request, until_last, progress, error);
    if (!run)
        return false;
    for (guint i = 0; i < run->spotted->len; i++) {
        ThrongSpotted spotted = g_array_index(run->spotted, ThrongSpotted, i);
        g_array_index(lessons->shown, double, spotted.index) = spotted.shown;
    }
    const char *obstacle = throng_run_partial(run) ? throng_run_partial(run) : run->stages[THRONG_STAGE_COUNTS].skipped;
    bool is_done = !obstacle || throng_fail(error, "%s: nothing was learnt. %s", request.video, obstacle);
    throng_run_free(run);
    return is_done;
}

int throng_lessons_keep(const ThrongLessons *lessons, const char *path, ThrongError *error) {
    g_autoptr(json_t) content = throng_store_read(path, error);
    int kept = 0;
    for (guint i = 0; content && json_object_size(content) && i < lessons->shown->len; i++) {
        double shown = g_array_index(lessons->shown, double, i);
        if (!isnan(shown) && !throng_lessons_has(lessons, i)) {
            throng_learnt_set(content, picture_of(lessons, i)->picture, &(ThrongLearnt){lessons->basis, shown});
            kept++;
        }
    }
    throng_learnt_prune(content);
    return content && (!kept || throng_store_write(path, content, error)) ? kept : -1;
}

void throng_lessons_free(ThrongLessons *lessons) {
    throng_scene_free(lessons->scene);
    json_decref(lessons->content);
    g_array_unref(lessons->shown);
    g_free(lessons);
}

int throng_scene_learn(ThrongSceneRequest request, const ThrongOptions *options, ThrongProgress progress,
                       ThrongError *error) {
    g_autoptr(ThrongLessons) lessons = throng_lessons_open(request.scene, options, error);
    return lessons && throng_store_is_writable(request.scene, error) &&
                   throng_lessons_study(lessons, request, options, progress, error)
               ? throng_lessons_keep(lessons, request.scene, error)
               : -1;
}
