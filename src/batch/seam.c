#include "batch/seam.h"

#include "core/statistics.h"

/* Two pieces place one standing person within this distance along the line, and see them leave within this time. */
static const double SAME_PLACE_M = 0.75, SAME_TIME_S = 1;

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

/* The nearest of those whose arrival `after` did not see, and who were still there at `since_s` on its clock. */
static json_t *find_same_wait(const json_t *wait, ThrongLineRecord after, double since_s) {
    const json_t *waits = json_object_get(after.line, "waits");
    json_t *same = NULL;
    double nearest_m = SAME_PLACE_M;
    for (size_t i = 0; i < json_array_size(waits); i++) {
        json_t *other = json_array_get(waits, i);
        double apart_m = fabs(throng_number_at(other, "along") - throng_number_at(wait, "along")) *
                         throng_number_at(after.line, "length_m");
        if (throng_number_at(other, "from") == 0 && !(throng_number_at(other, "cleared_s") < since_s) &&
            apart_m < nearest_m) {
            nearest_m = apart_m;
            same = other;
        }
    }
    return same;
}

/* A list of crossings has two numbers for each: its time, and when it was complete. */
static void correct_crossings(const json_t *line, const json_t *wait) {
    double to = throng_number_at(wait, "to"), cleared_s = throng_number_at(wait, "cleared_s");
    bool crossed = to == -throng_number_at(wait, "from");
    if (to == 0 || crossed == json_is_true(json_object_get(wait, "is_counted")))
        return;
    json_t *crossings = json_object_get(line, to > 0 ? "forward" : "backward");
    size_t at = 0;
    while (at < json_array_size(crossings) &&
           (crossed ? item(crossings, at) < cleared_s : item(crossings, at + 1) != cleared_s))
        at += 2;
    for (int number = 0; number < 2; number++) {
        if (crossed)
            json_array_insert_new(crossings, at, json_real(cleared_s));
        else
            json_array_remove(crossings, at);
    }
}

void throng_seam_join_waits(ThrongLineRecord before, ThrongLineRecord after) {
    const json_t *waits = json_object_get(before.line, "waits"), *observed = json_object_get(before.line, "observed");
    double end_s = item(observed, json_array_size(observed) - 1) + before.origin_s - after.origin_s;
    for (size_t i = 0; i < json_array_size(waits); i++) {
        const json_t *wait = json_array_get(waits, i);
        bool is_pending = throng_number_at(wait, "to") == 0 && throng_number_at(wait, "from") != 0;
        json_t *same = is_pending ? find_same_wait(wait, after, end_s - SAME_TIME_S) : NULL;
        if (same) {
            json_object_set(same, "from", json_object_get(wait, "from"));
            correct_crossings(after.line, same);
        }
    }
}
