#include "batch/plan/stretch.h"

#include "run/wording.h"

/* The mean rate of a camera's files wavers by less than this share. */
static const double SAME_RATE = 0.1;

static int compare(double one, double other) {
    return (one > other) - (one < other);
}

/* Of two files with one start, the longer leads. */
static int by_camera_and_time(const void *a, const void *b, void *list) {
    const GPtrArray *recordings = list;
    const ThrongRecording *one = recordings->pdata[*(const int *)a], *other = recordings->pdata[*(const int *)b];
    int order = strcmp(one->camera, other->camera);
    order = order ? order : compare(!!isnan(one->start_s), !!isnan(other->start_s));
    order = order ? order : compare(one->start_s, other->start_s);
    order = order || isnan(one->start_s) ? order : compare(other->facts.duration_s, one->facts.duration_s);
    order = order ? order : compare(other->facts.width, one->facts.width);
    order = order ? order : compare((double)strlen(one->shown), (double)strlen(other->shown));
    return order ? order : strcmp(one->shown, other->shown);
}

static bool is_alike(const ThrongRecording *one, const ThrongRecording *other) {
    return one->facts.width == other->facts.width && one->facts.height == other->facts.height &&
           fabs(one->facts.fps / other->facts.fps - 1) < SAME_RATE && !strcmp(one->setup, other->setup);
}

/* `before` is the camera's file that reaches furthest so far, or NULL. Returns whether this one was placed. */
static bool place(GPtrArray *stretches, const ThrongRecording *before, ThrongRecording *recording, int file) {
    double start_s = isnan(recording->start_s) ? 0 : recording->start_s;
    ThrongSpan span = {file, start_s, start_s + recording->facts.duration_s};
    GArray *stretch = before ? stretches->pdata[stretches->len - 1] : NULL;
    ThrongSpan *last = stretch ? &g_array_index(stretch, ThrongSpan, stretch->len - 1) : NULL;
    double shared_s = last ? last->to_s - start_s : -INFINITY;
    if (last && span.to_s < last->to_s + THRONG_JOIN_S) {
        recording->repeats = g_strdup(before->shown);
        return false;
    }
    if (last && (shared_s > THRONG_JOIN_S || (shared_s > 0 && start_s <= last->from_s))) {
        recording->overlap_s = shared_s;
        span.from_s = last->to_s;
    } else if (last && shared_s > -THRONG_JOIN_S) {
        last->to_s = start_s;
    }
    if (!last || shared_s <= -THRONG_JOIN_S || !is_alike(before, recording))
        g_ptr_array_add(stretches, stretch = g_array_new(FALSE, FALSE, sizeof(ThrongSpan)));
    g_array_append_val(stretch, span);
    return true;
}

typedef struct {
    int count;
    const ThrongRecording *example, *other;
} Finding;

static void find(Finding *finding, const ThrongRecording *example, const ThrongRecording *other) {
    if (!finding->count++)
        *finding = (Finding){1, example, other};
}

static void tell(Finding finding, const char *one, const char *many, const char *outcome, GPtrArray *notes) {
    if (finding.count)
        g_ptr_array_add(notes, g_strdup_printf("%s, as %s does with %s. %s",
                                               throng_words_counted(finding.count, one, many).text,
                                               finding.example->shown, finding.other->shown, outcome));
}

GPtrArray *throng_stretches_find(GPtrArray *recordings, GPtrArray *notes) {
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(int));
    for (int i = 0; i < (int)recordings->len; i++)
        if (throng_recording_counts(recordings->pdata[i]))
            g_array_append_val(order, i);
    g_array_sort_with_data(order, by_camera_and_time, recordings);
    GPtrArray *stretches = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GHashTable) contents = g_hash_table_new(g_str_hash, g_str_equal);
    Finding overlaps = {0}, twins = {0};
    const ThrongRecording *before = NULL;
    for (guint i = 0; i < order->len; i++) {
        int file = g_array_index(order, int, i);
        ThrongRecording *recording = recordings->pdata[file];
        const ThrongRecording *twin = g_hash_table_lookup(contents, recording->content);
        if (isnan(recording->start_s) && twin && !strcmp(twin->camera, recording->camera)) {
            recording->repeats = g_strdup(twin->shown);
            continue;
        }
        if (before && (strcmp(before->camera, recording->camera) != 0 || isnan(recording->start_s)))
            before = NULL;
        bool is_placed = place(stretches, before, recording, file);
        if (before && (!is_placed || recording->overlap_s > 0))
            find(&overlaps, recording, before);
        if (!is_placed)
            continue;
        if (twin)
            find(&twins, recording, twin);
        g_hash_table_insert(contents, recording->content, recording);
        before = recording;
    }
    tell(overlaps, "file shares time with another of its camera", "files share time with others of their camera",
         "That time is counted once. If they are of different cameras, name those in a list.", notes);
    tell(twins, "file shares its content with one of another time or camera",
         "files share their content with one of another time or camera", "Each is counted; remove any that is a copy.",
         notes);
    return stretches;
}
