#include "fit/validate/trips.h"

#include <gsl/gsl_statistics_double.h>

#include "core/statistics.h"
#include "fit/scenario/doorways.h"
#include "fit/validate/excerpt.h"
#include "fit/validate/patterns.h"
#include "run/wording.h"

/* A track that comes this near the window's start or end was cut by it. */
static const double CUT_S = 1;

#define TRIPS(key, title, unit, form, limit)                                                                           \
    { key, title, unit, THRONG_TRAIT_##form, THRONG_LIMIT_##limit, 0, true }
static const ThrongTraitKind MEAN_TIME = TRIPS("travel_time", "Travel time", "s", FIGURE, SPEED);
static const ThrongTraitKind TIMES =
    TRIPS("travel_time_distribution", "Distribution of travel times", "s", DISTRIBUTION, DETAIL);
static const ThrongTraitKind LAST = TRIPS("last_out", "Last person out", "s", FIGURE, NONE);
static const ThrongTraitKind USE = TRIPS("exit_use", "People who left", "", FIGURE, NONE);
static const ThrongTraitKind EXITS = TRIPS("exit_shares", "Shares of the exits", "", SHARES, SHARES);
static const ThrongTraitKind PAIRS =
    TRIPS("origin_destination_shares", "Origin-destination shares", "", SHARES, SHARES);

typedef struct {
    ThrongPoint from, to;
    double start_s, end_s;
    bool begins, ends; /* within the window's period */
} Trip;

static Trip trip_of(const ThrongTracks *tracks, int index, const ThrongWindow *window) {
    ThrongTrack track = throng_tracks_load(tracks, index);
    ThrongClock clock = throng_tracks_clock(tracks);
    Trip trip = {.from = track.at[0],
                 .to = track.at[track.count - 1],
                 .start_s = throng_clock_time(clock, track.first_frame),
                 .end_s = throng_clock_time(clock, track.first_frame + track.count)};
    trip.begins = trip.start_s >= CUT_S;
    trip.ends = trip.end_s <= window->period.end_s - window->period.start_s - CUT_S;
    throng_track_clear(&track);
    return trip;
}

static void add_gates(const GArray *places, const ThrongWindow *window, GArray *gates) {
    if (!places->len)
        return;
    ThrongPoint size = throng_scale((ThrongPoint){window->grid.columns, window->grid.rows}, window->grid.cell_m);
    ThrongPoint corners[4];
    throng_rectangle(throng_add(window->grid.origin, throng_scale(size, 0.5)), (ThrongPoint){1, 0}, size.x, size.y,
                     corners);
    g_autoptr(ThrongShape) shape = throng_shape_polygon((ThrongPoints){corners, 4});
    g_autofree char *wkt = throng_shape_wkt(shape);
    g_autoptr(ThrongFloor) floor = throng_floor_new(wkt, 0);
    g_autofree int *chosen = g_new(int, places->len);
    g_autoptr(GArray) doorways =
        throng_doorways_find((const ThrongPoint *)places->data, (int)places->len, window->rules.gate_m, floor, chosen);
    for (guint i = 0; i < doorways->len; i++) {
        ThrongDoorway *doorway = &g_array_index(doorways, ThrongDoorway, i);
        g_array_append_val(gates, doorway->middle);
        throng_points_clear(&doorway->polygon);
    }
}

static const char *exit_name(const ThrongSubject *subject, size_t index) {
    const char *name = json_string_value(json_object_get(json_array_get(subject->exits, index), "name"));
    return name ? name : "";
}

static GPtrArray *name_exits(const ThrongSubject *const *subjects, int count) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < count; i++) {
        if (!subjects[i]->exits)
            return NULL;
        for (size_t k = 0; k < json_array_size(subjects[i]->exits); k++)
            if (!g_ptr_array_find_with_equal_func(names, exit_name(subjects[i], k), g_str_equal, NULL))
                g_ptr_array_add(names, g_strdup(exit_name(subjects[i], k)));
    }
    return g_steal_pointer(&names);
}

bool throng_trips_find_gates(ThrongWindow *window, const ThrongSubject *const *subjects, int count,
                             ThrongError *error) {
    g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(ThrongPoint));
    g_autoptr(GArray) ends = g_array_new(FALSE, FALSE, sizeof(ThrongPoint));
    for (int subject = 0; subject < count && window->by_tracks; subject++) {
        ThrongTracks *tracks = throng_excerpt_tracks(subjects[subject], window, THRONG_EVERYONE, error);
        if (!tracks)
            return false;
        for (int i = 0; i < throng_tracks_count(tracks); i++) {
            Trip trip = trip_of(tracks, i, window);
            g_array_append_vals(starts, &trip.from, trip.begins);
            g_array_append_vals(ends, &trip.to, trip.ends);
        }
        throng_tracks_free(tracks);
    }
    window->exit_names = name_exits(subjects, count);
    add_gates(starts, window, window->sources);
    add_gates(ends, window, window->exits);
    return true;
}

/* The index of the nearest within reach; past the last stands for everywhere else. */
static guint gate_at(const GArray *gates, ThrongPoint at, double reach_m) {
    guint nearest = gates->len;
    for (guint i = 0; i < gates->len; i++) {
        double distance_m = throng_distance(g_array_index(gates, ThrongPoint, i), at);
        nearest = distance_m < reach_m ? i : nearest;
        reach_m = MIN(reach_m, distance_m);
    }
    return nearest;
}

static ThrongWords gate_name(const GArray *gates, guint index) {
    if (index >= gates->len)
        return throng_words("%s", index == gates->len ? "elsewhere" : "there at the start");
    ThrongPoint at = g_array_index(gates, ThrongPoint, index);
    return throng_words("(%s, %s)", throng_words_number(at.x, 1).text, throng_words_number(at.y, 1).text);
}

static void add_times(GArray *times, double last_s, GArray *traits) {
    const double *values = (const double *)times->data;
    ThrongTrait *trait = throng_traits_add(traits, &MEAN_TIME, NULL, 1);
    throng_trait_set(trait, 0, times->len ? gsl_stats_mean(values, 1, times->len) : NAN, 1);
    trait->doubt = times->len > 1 ? 2 * gsl_stats_sd(values, 1, times->len) / sqrt(times->len) : NAN;
    throng_trait_set(throng_traits_add(traits, &LAST, NULL, 1), 0, last_s, 1);
    trait = throng_traits_add(traits, &TIMES, NULL, THRONG_QUANTILES);
    for (int i = 0; i < THRONG_QUANTILES; i++)
        throng_trait_set(trait, i, throng_values_quantile(times, (i + 0.5) / THRONG_QUANTILES), 1);
}

/* `people` has a row for each origin and a column for each destination. */
static void add_shares(const int *people, int total, const ThrongWindow *window, GArray *traits) {
    guint origins = window->sources->len + 2, destinations = window->exits->len + 1;
    g_autofree int *uses = g_new0(int, destinations);
    ThrongTrait *trait = throng_traits_add(traits, &PAIRS, NULL, (int)(origins * destinations));
    trait->labels = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < trait->count; i++) {
        uses[i % destinations] += people[i];
        throng_trait_set(trait, i, people[i] / (double)total, 1);
        g_ptr_array_add(trait->labels, g_strdup_printf("%s → %s", gate_name(window->sources, i / destinations).text,
                                                       gate_name(window->exits, i % destinations).text));
    }
    trait = throng_traits_add(traits, &EXITS, NULL, (int)destinations);
    trait->labels = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < trait->count; i++) {
        throng_trait_set(trait, i, uses[i] / (double)total, 1);
        g_ptr_array_add(trait->labels, g_strdup(gate_name(window->exits, i).text));
    }
    for (guint i = 0; i < window->exits->len && !window->exit_names; i++) {
        ThrongWords place = throng_words("exit at %s", gate_name(window->exits, i).text);
        throng_trait_set(throng_traits_add(traits, &USE, place.text, 1), 0, uses[i], 1);
    }
}

/* A simulator knows who took which exit, however close together they are. */
static void add_named_exits(const ThrongSubject *subject, const GPtrArray *names, GArray *traits) {
    for (guint i = 0; i < names->len; i++) {
        double people = subject->exits ? 0 : NAN;
        for (size_t k = 0; k < json_array_size(subject->exits); k++)
            if (g_str_equal(exit_name(subject, k), names->pdata[i]))
                people = json_number_value(json_object_get(json_array_get(subject->exits, k), "people"));
        throng_trait_set(throng_traits_add(traits, &USE, names->pdata[i], 1), 0, people, 1);
    }
}

void throng_trips_add(const ThrongSubject *subject, const ThrongRun *excerpt, const ThrongWindow *window,
                      GArray *traits) {
    size_t destinations = window->exits->len + 1;
    g_autofree int *people = g_new0(int, (window->sources->len + 2) * destinations);
    g_autoptr(GArray) times = throng_values_new();
    double last_s = 0;
    for (int i = 0; i < throng_tracks_count(excerpt->trajectories); i++) {
        Trip trip = trip_of(excerpt->trajectories, i, window);
        last_s = trip.ends ? MAX(last_s, trip.end_s) : INFINITY;
        if (!trip.ends || !throng_field_observed_at(excerpt->field, trip.end_s))
            continue;
        throng_values_add(times, trip.end_s - trip.start_s);
        guint origin =
            trip.begins ? gate_at(window->sources, trip.from, window->rules.gate_m) : window->sources->len + 1;
        people[origin * destinations + gate_at(window->exits, trip.to, window->rules.gate_m)]++;
    }
    add_times(times, times->len ? last_s : NAN, traits);
    add_shares(people, (int)times->len, window, traits);
    if (window->exit_names)
        add_named_exits(subject, window->exit_names, traits);
}
