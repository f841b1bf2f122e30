#include "measure/alerts/episodes.h"

#include "measure/convex.h"

static const double INSTANT_S = 1e-6;

/* An alert's place reaches this far beyond the centres of its cells. */
static const double MARGIN_M = 1;
/* Someone who walks this fast is in no crush. Half of a lone person's local density shows that someone is there. */
static const float FREE_WALKING_M_S = 0.6F, SOMEONE_PER_M2 = 0.3F;
/* Below this density, a fall by half may be noise. */
static const float TELLING_PER_M2 = 1;
/* An alert is in force if its condition held this recently. */
static const double RECENT_S = 1.5;

typedef struct {
    ThrongAlert alert; /* its id is 0 until it is raised */
    double unbroken_since_s;
    double safe_s; /* for which the place has been seen without the condition since it last held */
    bool is_anywhere;
    bool is_disputed;
    float disputed_density; /* the first that the new model found; NaN until it has */
} Episode;

static ThrongBounds bounds_of(const Episode *episode) {
    return (ThrongBounds){episode->alert.low, episode->alert.high};
}

static bool is_near(const Episode *episode, ThrongPoint at, double within_m) {
    return episode->is_anywhere || throng_bounds_hold(throng_bounds_grown(bounds_of(episode), within_m), at);
}

/* `other` lasts until the end of the slice. */
static Episode joined(const Episode *episode, const Episode *other, ThrongPeriod slice) {
    const ThrongAlert *one = &episode->alert, *two = &other->alert;
    ThrongBounds bounds =
        episode->is_anywhere ? bounds_of(other) : throng_bounds_joined(bounds_of(episode), bounds_of(other));
    ThrongAlert alert = two->value > one->value ? *two : *one;
    alert.at = episode->is_anywhere ? two->at : alert.at;
    alert.id = one->id && two->id ? MIN(one->id, two->id) : one->id + two->id;
    alert.start_s = MIN(one->start_s, two->start_s);
    alert.end_s = slice.end_s;
    alert.unobserved_s =
        MAX(one->unobserved_s + fmax(slice.start_s - one->end_s - episode->safe_s, 0), two->unobserved_s);
    alert.low = bounds.low;
    alert.high = bounds.high;
    bool is_unbroken = one->end_s > slice.start_s - INSTANT_S;
    return (Episode){.alert = alert,
                     .unbroken_since_s =
                         MIN(is_unbroken ? episode->unbroken_since_s : INFINITY, other->unbroken_since_s)};
}

void throng_episodes_add(ThrongEpisodes *episodes, ThrongExceedance exceedance, ThrongPeriod slice) {
    if (!episodes->open)
        episodes->open = g_array_new(FALSE, FALSE, sizeof(Episode));
    ThrongAlert alert = {
        .kind = episodes->kind,
        .start_s = exceedance.since_s,
        .end_s = slice.end_s,
        .at = exceedance.at,
        .worst_s = (slice.start_s + slice.end_s) / 2,
        .low = exceedance.at,
        .high = exceedance.at,
        .value = exceedance.value,
        .threshold = exceedance.threshold,
    };
    Episode episode = {.alert = alert, .unbroken_since_s = slice.start_s};
    for (guint i = episodes->open->len; i-- > 0;) {
        const Episode *other = &g_array_index(episodes->open, Episode, i);
        bool is_stale = !other->alert.id && other->alert.end_s < slice.start_s - INSTANT_S;
        if (!is_stale && is_near(other, exceedance.at, episodes->gap_m)) {
            episode = joined(other, &episode, slice);
            g_array_remove_index_fast(episodes->open, i);
        }
    }
    if (!episode.alert.id && slice.end_s - episode.unbroken_since_s > episodes->hold_s - INSTANT_S)
        episode.alert.id = ++episodes->raised * THRONG_ALERT_KINDS + (int)episodes->kind;
    g_array_append_val(episodes->open, episode);
}

static void settle_dispute(Episode *episode, const ThrongSliceEvidence *evidence) {
    float peak = 0;
    for (guint i = 0; i < evidence->locals->len; i++) {
        const ThrongLocal *local = &g_array_index(evidence->locals, ThrongLocal, i);
        ThrongPoint at = throng_grid_centre(evidence->grid, local->cell);
        if (is_near(episode, at, MARGIN_M))
            peak = MAX(peak, local->density);
        if ((episode->is_anywhere || throng_distance(at, episode->alert.at) < 2 * MARGIN_M) &&
            local->density >= SOMEONE_PER_M2 && local->speed >= FREE_WALKING_M_S)
            episode->is_disputed = false;
    }
    if (isnan(episode->disputed_density))
        episode->disputed_density = peak;
    if (episode->disputed_density >= TELLING_PER_M2 && peak < episode->disputed_density / 2)
        episode->is_disputed = false;
}

static bool is_seen_safe(Episode *episode, const ThrongSliceEvidence *evidence) {
    if (episode->is_disputed)
        settle_dispute(episode, evidence);
    for (guint i = 0; i < evidence->locals->len; i++) {
        const ThrongLocal *local = &g_array_index(evidence->locals, ThrongLocal, i);
        if (evidence->is_undecided(episode->alert.kind, local, evidence->settings) &&
            is_near(episode, throng_grid_centre(evidence->grid, local->cell), MARGIN_M))
            return false;
    }
    return !episode->is_disputed;
}

void throng_episodes_advance(ThrongEpisodes *episodes, const ThrongSliceEvidence *evidence, GArray *alerts) {
    ThrongPeriod slice = evidence->period;
    for (guint i = episodes->open ? episodes->open->len : 0; i-- > 0;) {
        Episode *episode = &g_array_index(episodes->open, Episode, i);
        ThrongAlert *alert = &episode->alert;
        if (alert->end_s > slice.end_s - INSTANT_S || (alert->id && !is_seen_safe(episode, evidence)))
            continue;
        /* For all that is known, it lasted until the place was first seen to be safe. */
        if (episode->safe_s == 0) {
            alert->unobserved_s += fmax(slice.start_s - alert->end_s, 0);
            alert->end_s = MAX(alert->end_s, slice.start_s);
        }
        episode->safe_s += slice.end_s - slice.start_s;
        if (alert->id && episode->safe_s < episodes->quiet_s - INSTANT_S)
            continue;
        if (alert->id)
            g_array_append_val(alerts, *alert);
        g_array_remove_index_fast(episodes->open, i);
    }
}

void throng_episodes_change_model(ThrongEpisodes *episodes, double now_s) {
    for (guint i = 0; episodes->open && i < episodes->open->len; i++) {
        Episode *episode = &g_array_index(episodes->open, Episode, i);
        if (episode->safe_s == 0 || now_s - episode->alert.end_s < RECENT_S) {
            episode->is_disputed = true;
            episode->disputed_density = NAN;
        }
    }
}

void throng_episodes_lose_places(ThrongEpisodes *episodes) {
    for (guint i = 0; episodes->open && i < episodes->open->len; i++)
        g_array_index(episodes->open, Episode, i).is_anywhere = true;
}

void throng_episodes_cut_short(ThrongEpisodes *episodes, GArray *alerts) {
    guint first = alerts->len;
    throng_episodes_list_open(episodes, alerts);
    for (guint i = first; i < alerts->len; i++)
        g_array_index(alerts, ThrongAlert, i).cut_short = true;
    throng_episodes_clear(episodes);
}

void throng_episodes_list_open(const ThrongEpisodes *episodes, GArray *alerts) {
    for (guint i = 0; episodes->open && i < episodes->open->len; i++)
        if (g_array_index(episodes->open, Episode, i).alert.id)
            g_array_append_val(alerts, g_array_index(episodes->open, Episode, i).alert);
}

void throng_episodes_clear(ThrongEpisodes *episodes) {
    g_clear_pointer(&episodes->open, g_array_unref);
}
