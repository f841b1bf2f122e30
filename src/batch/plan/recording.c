#include "batch/plan/recording.h"

#include <math.h>

static void free_recording(void *item) {
    ThrongRecording *recording = item;
    char *texts[] = {recording->path,     recording->shown, recording->camera,  recording->content,
                     recording->identity, recording->setup, recording->problem, recording->repeats};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    for (int kind = 0; kind < THRONG_SETUP_COUNT; kind++)
        g_free(recording->setup_files[kind]);
    g_clear_pointer(&recording->zone, g_time_zone_unref);
    g_free(recording);
}

GPtrArray *throng_recordings_new(void) {
    return g_ptr_array_new_with_free_func(free_recording);
}

ThrongRecording *throng_recordings_add(GPtrArray *recordings, const char *base, const char *name, ThrongError *error) {
    if (recordings->len == THRONG_MOST_RECORDINGS) {
        throng_fail(error, "%s: a batch takes at most %d videos; make one for each group of cameras", name,
                    THRONG_MOST_RECORDINGS);
        return NULL;
    }
    ThrongRecording *recording = g_new(ThrongRecording, 1);
    *recording = (ThrongRecording){.path = g_canonicalize_filename(name, base),
                                   .shown = g_strdup(name),
                                   .start_s = NAN,
                                   .facts = {.duration_s = NAN, .created_s = NAN}};
    g_ptr_array_add(recordings, recording);
    return recording;
}

void throng_recording_refuse(ThrongRecording *recording, const char *format, ...) {
    va_list values;
    va_start(values, format);
    if (!recording->problem)
        recording->problem = g_strdup_vprintf(format, values);
    va_end(values);
}

const char *throng_setup_option(ThrongSetupFile kind) {
    static const char *const names[THRONG_SETUP_COUNT] = {"scene", "camera", "roi"};
    return names[kind];
}
