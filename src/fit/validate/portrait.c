#include "fit/validate/portrait.h"

#include "core/statistics.h"
#include "fit/validate/patterns.h"
#include "fit/validate/series_traits.h"
#include "fit/validate/trips.h"

GArray *throng_portrait_new(const ThrongSubject *subject, const ThrongWindow *window, ThrongPart part,
                            ThrongPurpose purpose, ThrongError *error) {
    ThrongRun *excerpt = throng_excerpt_new(subject, window, part, error);
    if (!excerpt)
        return NULL;
    g_autoptr(GArray) traits = throng_traits_new(0);
    throng_figures_add(excerpt, purpose == THRONG_FOR_FITTING, window->lines_drawn, traits);
    throng_patterns_add(excerpt, traits);
    throng_trips_add(subject, window, part, traits);
    bool sound = purpose == THRONG_FOR_FITTING || throng_patterns_add_flows(excerpt, traits, error);
    throng_run_free(excerpt);
    return sound ? g_steal_pointer(&traits) : NULL;
}

/* Each half has twice the variance of the whole, so the two differ by about two standard errors of the whole. */
static bool compare_halves(const ThrongWindow *window, ThrongPurpose purpose, bool of_people, GArray *doubts,
                           ThrongError *error) {
    static const ThrongPart HALVES[2][2] = {
        {{THRONG_ODD_BLOCKS, THRONG_EVERYONE}, {THRONG_ALL_BLOCKS & ~THRONG_ODD_BLOCKS, THRONG_EVERYONE}},
        {{THRONG_ALL_BLOCKS, THRONG_ODD_PEOPLE}, {THRONG_ALL_BLOCKS, THRONG_EVEN_PEOPLE}}};
    g_autoptr(GArray) one = throng_portrait_new(window->reference, window, HALVES[of_people][0], purpose, error);
    g_autoptr(GArray) other =
        one ? throng_portrait_new(window->reference, window, HALVES[of_people][1], purpose, error) : NULL;
    for (guint i = 0; other && i < doubts->len; i++) {
        const ThrongTrait *trait = throng_portrait_trait(one, i);
        bool knows_own = trait->kind->form <= THRONG_TRAIT_COUNT_CURVE;
        if (!knows_own && of_people == (trait->kind->of_people && window->by_tracks))
            g_array_index(doubts, double, i) = throng_trait_error(trait, throng_portrait_trait(other, i));
    }
    return other;
}

GArray *throng_portrait_doubts(const GArray *portrait, const ThrongWindow *window, ThrongPurpose purpose,
                               ThrongError *error) {
    g_autoptr(GArray) doubts = throng_values_new();
    for (guint i = 0; i < portrait->len; i++) {
        const ThrongTrait *trait = throng_portrait_trait(portrait, i);
        throng_values_add(doubts, isnan(trait->doubt) ? NAN : trait->doubt / throng_trait_size(trait));
    }
    bool sound = compare_halves(window, purpose, false, doubts, error) &&
                 (!window->by_tracks || compare_halves(window, purpose, true, doubts, error));
    return sound ? g_steal_pointer(&doubts) : NULL;
}
