#include "targets_lists.h"

#include <math.h>

#include "batch/plan/list.h"
#include "watch/sources.h"

/* An instant that is written and read again is the same. */
static void check_stamp(ThrongStamp stamp) {
    g_autoptr(GTimeZone) zone = throng_zone_named("Europe/Berlin");
    double instants_s[2], again_s[2];
    if (!throng_stamp_order(&stamp, THRONG_DAY_FIRST) || !throng_stamp_instants(&stamp, zone, instants_s))
        return;
    ThrongStamp again;
    g_assert_true(isfinite(*instants_s));
    if (!throng_stamp_read(throng_clock_text(zone, *instants_s).text, &again) &&
        throng_stamp_instants(&again, zone, again_s))
        g_assert_cmpfloat(fabs(*again_s - *instants_s), <, 0.002);
}

/* The text as a cell, and as a file's name. */
bool fuzz_stamp(const char *const *paths, ThrongError *error) {
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(paths[0], &text, NULL, NULL));
    ThrongStamp stamp;
    const char *cause = throng_stamp_read(text, &stamp);
    if (cause && !throng_stamp_find(text, &stamp))
        return throng_fail(error, "%s", cause);
    g_assert_true(stamp.first >= 0 && stamp.first <= stamp.after && stamp.after <= (int)strlen(text));
    check_stamp(stamp);
    return true;
}

bool fuzz_batch_list(const char *const *paths, ThrongError *error) {
    g_autoptr(GPtrArray) recordings = throng_recordings_new();
    if (!throng_batch_list_read(paths[0], recordings, error))
        return false;
    for (guint i = 0; i < recordings->len; i++) {
        const ThrongRecording *recording = recordings->pdata[i];
        if (recording->time_source)
            check_stamp(recording->stamp);
    }
    return true;
}

/* A label is what gets shown, so it holds nothing from before an address's @ or from its path. */
bool fuzz_camera_list(const char *const *paths, ThrongError *error) {
    ThrongOptions *options = throng_options_new();
    GPtrArray *sources = throng_sources_gather(&(ThrongWatchJob){.list = paths[0]}, options, error);
    for (guint i = 0; sources && i < sources->len; i++) {
        const ThrongLiveSource *source = sources->pdata[i];
        g_assert_true(source->is_file || !strpbrk(source->label + strlen("rtsp://"), "@/?#="));
        g_assert_true(*source->name && *source->name != '.' && !strchr(source->name, '/'));
    }
    if (sources)
        g_ptr_array_unref(sources);
    throng_options_free(options);
    return sources != NULL;
}
