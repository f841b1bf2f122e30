#include "throng/count.h"

#include "app/count_report.h"
#include "pipeline/options.h"
#include "video/folder.h"

typedef struct {
    const ThrongOptions *options;
    ThrongProgress progress;
    const ThrongScene *scene;
    ThrongCountReport *report; /* NULL if nothing is to be written */
    GPtrArray *warnings;
    ThrongReference reference; /* opened for the first picture that can be read */
} Job;

static bool list_photos(const char *const *inputs, GPtrArray *paths, ThrongError *error) {
    for (const char *const *input = inputs; *input; input++) {
        if (!g_file_test(*input, G_FILE_TEST_EXISTS))
            return throng_fail(error, "%s: there is no such file or folder; check the name", *input);
        if (!g_file_test(*input, G_FILE_TEST_IS_DIR)) {
            g_ptr_array_add(paths, g_strdup(*input));
            continue;
        }
        guint before = paths->len;
        g_ptr_array_extend_and_steal(paths, throng_folder_pictures(*input));
        if (paths->len == before)
            return throng_fail(error, "%s: the folder holds no JPEG, PNG, BMP, TIFF or WebP pictures", *input);
    }
    return paths->len || throng_misuse(error, "there is nothing to count; give a photograph or a folder of them");
}

/* A picture that cannot be read is no failure: it gets a problem. */
static bool count_photo(Job *job, ThrongPhotoCount *result, ThrongError *error) {
    g_auto(ThrongPhoto) photo = {0};
    ThrongError problem;
    if (!throng_photo_read(result->file, job->options->roi, job->scene, &photo, job->warnings, &problem)) {
        result->problem = g_str_has_prefix(problem.message, result->file)
                              ? g_strdup(problem.message)
                              : g_strdup_printf("%s: %s", result->file, problem.message);
        return true;
    }
    bool unavailable;
    return (job->reference.crowd || throng_reference_open(&job->reference, job->progress, &unavailable, error)) &&
           throng_photo_count(&photo, &job->reference, job->scene, job->options->threads, result, job->warnings,
                              error) &&
           (!job->report || throng_count_report_add(job->report, &photo, result, error));
}

static bool count_photos(Job *job, const GPtrArray *paths, ThrongCounts *counts, ThrongError *error) {
    bool is_any_counted = false;
    counts->photos = g_new0(ThrongPhotoCount, paths->len);
    for (guint i = 0; i < paths->len; i++) {
        ThrongProgress progress = job->progress;
        if (progress.report && !progress.report("counting", (double)i / paths->len, progress.user))
            return throng_fail(error, "stopped before the end; nothing was written");
        ThrongPhotoCount *result = &counts->photos[counts->photo_count++];
        *result = (ThrongPhotoCount){.file = g_strdup(paths->pdata[i]), .people = {NAN, NAN, NAN}};
        if (!count_photo(job, result, error))
            return false;
        is_any_counted |= !result->problem;
    }
    return is_any_counted || throng_fail(error, "%s", counts->photos[0].problem);
}

/* Every picture brings the same warnings about the scene. */
static char *distinct_lines(GPtrArray *lines) {
    g_autoptr(GPtrArray) distinct = g_ptr_array_new();
    for (guint i = 0; i < lines->len; i++)
        if (!g_ptr_array_find_with_equal_func(distinct, lines->pdata[i], g_str_equal, NULL))
            g_ptr_array_add(distinct, lines->pdata[i]);
    g_ptr_array_add(distinct, NULL);
    return g_strjoinv("\n", (char **)distinct->pdata);
}

static char *heading_for(const char *const *inputs) {
    g_autofree char *whole = g_canonicalize_filename(inputs[0], NULL), *name = g_path_get_basename(whole);
    return g_strconcat(name, inputs[1] ? " and others" : "", NULL);
}

static ThrongOutput *open_output(const char *folder, const char *const *inputs, const ThrongOptions *options,
                                 ThrongError *error) {
    g_autoptr(ThrongOutput) output = throng_output_folder(folder, THRONG_PHOTO_COUNTS_FILE, options->force, error);
    bool is_safe =
        output && throng_output_spare_all(output, inputs, error) && throng_output_spare(output, options->roi, error) &&
        throng_output_spare(output, options->scene, error) && throng_output_spare(output, options->camera, error);
    return is_safe ? g_steal_pointer(&output) : NULL;
}

bool throng_count(const char *const *inputs, const char *folder, const ThrongOptions *options, ThrongProgress progress,
                  ThrongCounts *counts, ThrongError *error) {
    *counts = (ThrongCounts){0};
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(ThrongScene) scene = throng_scene_read(options->scene, options->camera, options->settings.camera, error);
    if (!scene || !list_photos(inputs, paths, error))
        return false;
    g_autoptr(ThrongOutput) output = folder ? open_output(folder, inputs, options, error) : NULL;
    if (folder && !output)
        return false;
    g_autoptr(ThrongCountReport) report = output ? throng_count_report_new(output) : NULL;
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    Job job = {.options = options, .progress = progress, .scene = scene, .report = report, .warnings = warnings};
    bool is_done = count_photos(&job, paths, counts, error);
    counts->notes = distinct_lines(warnings);
    if (is_done && output) {
        g_autofree char *heading = heading_for(inputs);
        is_done = throng_count_report_finish(report, counts, heading, error) && throng_output_commit(output, error);
    }
    if (!is_done)
        throng_counts_clear(counts);
    return is_done;
}

void throng_counts_clear(ThrongCounts *counts) {
    for (int i = 0; i < counts->photo_count; i++) {
        ThrongPhotoCount *photo = &counts->photos[i];
        for (int k = 0; k < photo->zone_count; k++)
            g_free(photo->zones[k].name);
        g_free(photo->zones);
        g_free(photo->problem);
        g_free(photo->file);
    }
    g_free(counts->photos);
    g_free(counts->notes);
    *counts = (ThrongCounts){0};
}
