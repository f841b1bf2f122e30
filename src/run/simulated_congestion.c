/* Where the crowd queued, over all seeds. */
#include "run/simulated.h"

/* A place is the most congested square within this distance, and is named after what is within the second. */
static const double APART_M = 6, NAMED_WITHIN_M = 5;
/* Shorter congestion is not worth a line. */
static const double NOTABLE_S = 5;

static int by_place(const void *a, const void *b) {
    ThrongPoint first = ((const ThrongCongestion *)a)->at, second = ((const ThrongCongestion *)b)->at;
    return first.y != second.y ? (first.y > second.y) - (first.y < second.y)
                               : (first.x > second.x) - (first.x < second.x);
}

static int longest_first(const void *a, const void *b) {
    double first = ((const ThrongCongestion *)a)->seconds, second = ((const ThrongCongestion *)b)->seconds;
    return (first < second) - (first > second);
}

GArray *throng_simulated_congestion(const ThrongSimulated *simulated) {
    GArray *squares = g_array_new(FALSE, FALSE, sizeof(ThrongCongestion));
    for (int i = 0; i < (int)simulated->outcomes->len; i++) {
        const GArray *own = throng_simulated_outcome(simulated, i)->congestion;
        g_array_append_vals(squares, own->data, own->len);
    }
    g_array_sort(squares, by_place);
    ThrongCongestion *all = (ThrongCongestion *)squares->data;
    guint kept = 0;
    for (guint i = 0; i < squares->len; i++) {
        double share_s = all[i].seconds / simulated->outcomes->len;
        if (kept && !by_place(&all[kept - 1], &all[i]))
            all[kept - 1].seconds += share_s;
        else
            all[kept++] = (ThrongCongestion){all[i].at, share_s};
    }
    g_array_sort(g_array_set_size(squares, kept), longest_first);
    return squares;
}

static bool is_beside(const ThrongLevels *levels, ThrongPoint a, ThrongPoint b, double within_m) {
    return throng_distance(a, b) <= within_m && throng_levels_piece_at(levels, a) == throng_levels_piece_at(levels, b);
}

static const char *nearest_landmark(const ThrongSimulated *simulated, ThrongPoint at) {
    const char *nearest = NULL;
    double least_m = NAMED_WITHIN_M;
    for (guint i = 0; i < simulated->landmarks->len; i++) {
        const ThrongLandmark *landmark = &g_array_index(simulated->landmarks, ThrongLandmark, i);
        if (is_beside(simulated->levels, landmark->at, at, least_m)) {
            least_m = throng_distance(landmark->at, at);
            nearest = landmark->name;
        }
    }
    return nearest;
}

/* In each seed, the longest that any square of the place was congested. */
static ThrongHotspot measure_place(const ThrongSimulated *simulated, ThrongPoint at) {
    ThrongHotspot hotspot = {.at = at, .near = nearest_landmark(simulated, at)};
    for (int seed = 0; seed < (int)simulated->outcomes->len; seed++) {
        const GArray *squares = throng_simulated_outcome(simulated, seed)->congestion;
        double longest_s = 0;
        for (guint i = 0; i < squares->len; i++) {
            ThrongCongestion square = g_array_index(squares, ThrongCongestion, i);
            if (is_beside(simulated->levels, square.at, at, APART_M / 2))
                longest_s = fmax(longest_s, square.seconds);
        }
        hotspot.mean_s += longest_s / simulated->outcomes->len;
        hotspot.most_s = fmax(hotspot.most_s, longest_s);
        hotspot.seeds += longest_s >= NOTABLE_S;
    }
    return hotspot;
}

static int longest_mean_first(const void *a, const void *b) {
    double first = ((const ThrongHotspot *)a)->mean_s, second = ((const ThrongHotspot *)b)->mean_s;
    return (first < second) - (first > second);
}

/* The squares further back in a queue are congested for less long than its head, and belong to it. */
static bool is_peak(const ThrongSimulated *simulated, const GArray *squares, guint index) {
    const ThrongCongestion *all = (const ThrongCongestion *)squares->data;
    for (guint i = 0; i < index; i++)
        if (is_beside(simulated->levels, all[i].at, all[index].at, APART_M / 2))
            return false;
    return true;
}

GArray *throng_simulated_hotspots(const ThrongSimulated *simulated) {
    g_autoptr(GArray) squares = throng_simulated_congestion(simulated);
    GArray *hotspots = g_array_new(FALSE, FALSE, sizeof(ThrongHotspot));
    for (guint i = 0; i < squares->len && hotspots->len < THRONG_MOST_HOTSPOTS; i++) {
        if (!is_peak(simulated, squares, i))
            continue;
        ThrongHotspot hotspot = measure_place(simulated, g_array_index(squares, ThrongCongestion, i).at);
        g_array_append_vals(hotspots, &hotspot, hotspot.seeds > 0);
    }
    g_array_sort(hotspots, longest_mean_first);
    return hotspots;
}
