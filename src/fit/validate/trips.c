#include "fit/validate/trips.h"

#include <gsl/gsl_statistics_double.h>

#include "core/statistics.h"
#include "fit/validate/endpoints.h"
#include "fit/validate/passage.h"
#include "fit/validate/patterns.h"

/* Travel times are only a lower bound if the run ended before more than this share of them did. */
static const double MOST_UNFINISHED = 0.05;

#define TRIPS(key, title, unit, form, limit)                                                                           \
    { key, title, unit, THRONG_TRAIT_##form, THRONG_LIMIT_##limit, 0, true }
static const ThrongTraitKind MEAN_TIME = TRIPS("travel_time", "Travel time", "s", FIGURE, SPEED);
static const ThrongTraitKind TIMES =
    TRIPS("travel_time_distribution", "Distribution of travel times", "s", DISTRIBUTION, DETAIL);
static const ThrongTraitKind EVACUATION = TRIPS("last_out", "Evacuation time", "s", FIGURE, NONE);
static const ThrongTraitKind USE = TRIPS("exit_use", "Use of an exit", "people", FIGURE, NONE);
static const ThrongTraitKind EXITS = TRIPS("exit_shares", "Shares of the exits", "", SHARES, SHARES);
static const ThrongTraitKind PAIRS =
    TRIPS("origin_destination_shares", "Origin-destination shares", "", SHARES, SHARES);

/* A validation knows only what happened in its period; a comparison can use all that its runs tell. */
static bool is_seen_to_end(const ThrongPassage *passage, const ThrongWindow *window) {
    return window->rules.same_place ? throng_passage_is_within(passage, window) : passage->finished;
}

void throng_trips_find_gates(ThrongWindow *window, const ThrongSubject *const *subjects, int count) {
    g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(ThrongPoint));
    g_autoptr(GArray) ends = g_array_new(FALSE, FALSE, sizeof(ThrongPoint));
    window->own_exits = !window->rules.same_place;
    for (int subject = 0; subject < count; subject++) {
        g_autoptr(GArray) passages = throng_passages_new(subjects[subject], window, THRONG_EVERYONE);
        guint before = ends->len;
        for (guint i = 0; i < passages->len; i++) {
            const ThrongPassage *passage = &g_array_index(passages, ThrongPassage, i);
            g_array_append_vals(starts, &passage->from, passage->begins);
            g_array_append_vals(ends, &passage->to, is_seen_to_end(passage, window));
        }
        window->finished_share = fmax(window->finished_share, (double)(ends->len - before) / MAX(passages->len, 1));
        window->own_exits &= json_array_size(subjects[subject]->exits) > 0;
    }
    throng_endpoints_find(starts, window, window->sources);
    for (int subject = 0; subject < count && window->own_exits; subject++)
        throng_endpoints_add_own_exits(subjects[subject], window);
    if (!window->own_exits) {
        throng_endpoints_find(ends, window, window->exits);
        throng_endpoints_name_exits(window);
    }
}

/* The passages that the traits are of. Where too few finished, those who had been there longest make up the number. */
static GArray *choose(const GArray *all, const ThrongSubject *subject, const ThrongWindow *window, unsigned blocks) {
    GArray *chosen = g_array_new(FALSE, FALSE, sizeof(ThrongPassage));
    double length_s = window->period.end_s - window->period.start_s;
    int wanted = (int)round(window->finished_share * all->len), staying = subject->staying, rank = 0;
    for (guint i = 0; i < all->len && rank < wanted; i++) {
        const ThrongPassage *passage = &g_array_index(all, ThrongPassage, i);
        if (!passage->finished && staying-- > 0)
            continue;
        int block = (int)((rank++ + 0.5) / wanted * THRONG_BLOCKS);
        if (blocks >> block & 1 && !(passage->end_s < length_s && throng_window_is_blind(window, passage->end_s)))
            g_array_append_val(chosen, *passage);
    }
    return chosen;
}

static void add_times(const GArray *passages, bool stalled, GArray *traits) {
    g_autoptr(GArray) times = throng_values_new();
    int unfinished = 0;
    for (guint i = 0; i < passages->len; i++) {
        const ThrongPassage *passage = &g_array_index(passages, ThrongPassage, i);
        throng_values_add(times, passage->end_s - passage->start_s);
        unfinished += !passage->finished;
    }
    bool at_least = unfinished > (stalled ? 0 : MOST_UNFINISHED * times->len);
    const double *values = (const double *)times->data;
    ThrongTrait *trait = throng_traits_add(traits, &MEAN_TIME, NULL, 1);
    throng_trait_set(trait, 0, times->len ? gsl_stats_mean(values, 1, times->len) : NAN, 1);
    trait->doubt = times->len > 1 ? 2 * gsl_stats_sd(values, 1, times->len) / sqrt(times->len) : NAN;
    trait->at_least = at_least;
    trait = throng_traits_add(traits, &TIMES, NULL, THRONG_QUANTILES);
    for (int i = 0; i < THRONG_QUANTILES; i++)
        throng_trait_set(trait, i, throng_values_quantile(times, (i + 0.5) / THRONG_QUANTILES), 1);
    trait->at_least = at_least;
}

/* Of a run that is not Throng's simulation, it is known only if everyone left. */
static void add_evacuation(const GArray *all, const ThrongSubject *subject, const ThrongWindow *window,
                           GArray *traits) {
    ThrongTrait *trait = throng_traits_add(traits, &EVACUATION, NULL, 1);
    const ThrongPassage *last = all->len ? &g_array_index(all, ThrongPassage, all->len - 1) : NULL;
    if (subject->exits && !window->rules.same_place) {
        throng_trait_set(trait, 0, subject->evacuation_s, 1);
        trait->at_least = !subject->emptied;
    } else if (last && last->finished) {
        throng_trait_set(trait, 0, last->end_s, 1);
    }
}

static const char *endpoint_name(const GArray *endpoints, guint index) {
    if (index >= endpoints->len)
        return index == endpoints->len ? "elsewhere" : "there at the start";
    return g_array_index(endpoints, ThrongEndpoint, index).name;
}

static guint origin_of(const ThrongPassage *passage, const ThrongWindow *window) {
    return passage->begins ? throng_endpoint_near(window->sources, passage->from, window->rules.gate_m)
                           : window->sources->len + 1;
}

/* The simulator knows who took which exit, however close together the exits are. */
static guint destination_of(const ThrongPassage *passage, const ThrongWindow *window) {
    return window->own_exits && passage->exit ? throng_endpoint_named(window->exits, passage->exit)
                                              : throng_endpoint_near(window->exits, passage->to, window->rules.gate_m);
}

static void add_shares(const GArray *passages, const ThrongWindow *window, GArray *traits) {
    guint origins = window->sources->len + 2, destinations = window->exits->len + 1;
    g_autofree int *people = g_new0(int, (size_t)origins *destinations);
    g_autofree int *uses = g_new0(int, destinations);
    double total = 0;
    for (guint i = 0; i < passages->len && g_array_index(passages, ThrongPassage, i).finished; i++) {
        const ThrongPassage *passage = &g_array_index(passages, ThrongPassage, i);
        people[origin_of(passage, window) * destinations + destination_of(passage, window)]++;
        total++;
    }
    ThrongTrait *trait = throng_traits_add(traits, &PAIRS, NULL, (int)(origins * destinations));
    trait->labels = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < trait->count; i++) {
        uses[i % destinations] += people[i];
        throng_trait_set(trait, i, people[i] / total, 1);
        g_ptr_array_add(trait->labels, g_strdup_printf("%s → %s", endpoint_name(window->sources, i / destinations),
                                                       endpoint_name(window->exits, i % destinations)));
    }
    trait = throng_traits_add(traits, &EXITS, NULL, (int)destinations);
    trait->labels = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < trait->count; i++) {
        throng_trait_set(trait, i, uses[i] / total, 1);
        g_ptr_array_add(trait->labels, g_strdup(endpoint_name(window->exits, i)));
    }
}

static void add_exit_use(const GArray *all, const ThrongWindow *window, GArray *traits) {
    g_autofree int *uses = g_new0(int, window->exits->len + 1);
    for (guint i = 0; i < all->len; i++) {
        const ThrongPassage *passage = &g_array_index(all, ThrongPassage, i);
        uses[destination_of(passage, window)] += is_seen_to_end(passage, window);
    }
    for (guint i = 0; i < window->exits->len; i++)
        throng_trait_set(throng_traits_add(traits, &USE, endpoint_name(window->exits, i), 1), 0, uses[i],
                         window->by_tracks);
}

void throng_trips_add(const ThrongSubject *subject, const ThrongWindow *window, ThrongPart part, GArray *traits) {
    g_autoptr(GArray) all = throng_passages_new(subject, window, part.people);
    g_autoptr(GArray) chosen = choose(all, subject, window, part.blocks);
    add_evacuation(all, subject, window, traits);
    add_times(chosen, subject->stalled, traits);
    add_shares(chosen, window, traits);
    add_exit_use(all, window, traits);
}
