#include "batch/seam.h"

#include "core/statistics.h"

static double item(const json_t *list, size_t index) {
    return json_number_value(json_array_get(list, index));
}

static bool observed_all(ThrongLineRecord record, double seam_s, double reach_s) {
    const json_t *periods = json_object_get(record.line, "observed");
    double at_s = seam_s - record.origin_s;
    for (size_t i = 0; i + 1 < json_array_size(periods); i += 2)
        if (item(periods, i) <= at_s - reach_s && item(periods, i + 1) >= at_s + reach_s)
            return true;
    return false;
}

static void add_passages(GArray *times, ThrongLineRecord record, const char *direction, double seam_s, double reach_s) {
    const json_t *crossings = json_object_get(record.line, direction);
    for (size_t i = 1; i < json_array_size(crossings); i += 2) {
        double time_s = record.origin_s - seam_s + item(crossings, i);
        if (fabs(time_s) < 3 * reach_s)
            throng_values_add(times, time_s);
    }
}

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double throng_seam_handover(ThrongLineRecord before, ThrongLineRecord after, const char *direction, double reach_s) {
    double seam_s = after.origin_s, best_s = 0, widest_s = -INFINITY;
    if (!observed_all(before, seam_s, reach_s) || !observed_all(after, seam_s, reach_s))
        return NAN;
    g_autoptr(GArray) times = throng_values_new();
    throng_values_add(times, -3 * reach_s);
    throng_values_add(times, 3 * reach_s);
    add_passages(times, before, direction, seam_s, reach_s);
    add_passages(times, after, direction, seam_s, reach_s);
    g_array_sort(times, by_value);
    for (guint i = 1; i < times->len; i++) {
        double from_s = g_array_index(times, double, i - 1), to_s = g_array_index(times, double, i);
        double at_s = CLAMP((from_s + to_s) / 2, -reach_s, reach_s), room_s = MIN(at_s - from_s, to_s - at_s);
        if (room_s > widest_s) {
            widest_s = room_s;
            best_s = at_s;
        }
    }
    return seam_s + best_s;
}
