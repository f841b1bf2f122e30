#include "groups/evidence.h"

#include "core/statistics.h"
#include "groups/association.h"
#include "groups/encounters.h"

/* The log odds of a pair that takes none of the allowance. */
static const double SUREST_LOG_ODDS = 14, LEAST_LOG_ODDS = -5;
/* The share of the allowance that unrelated sources take, and unrelated sinks, and a time together that is e times
 * shorter than is usual here. */
static const double QUARTER = 0.25;
/* Beyond this, more time says no more. */
static const double LONGEST_TIME_S = 30;
/* Following counts a little even with no one else in the lane. */
static const double EMPTY_LANE = 0.5;
/* More people at one pace than this are a stream or a waiting crowd rather than a party. */
static const double LARGEST_PARTY = 8;
/* From this many, their pace and place are the crowd's; at twice as many, that takes the whole allowance. */
static const double CROWD = 10;
/* Two who came separately must stand as close as couples walk; this much further takes the whole allowance. */
static const double STANDING_SLACK_M = 1;

/* How couples behave here: medians. Spacing differs with the place and with any error of scale; time, with the size of
 * the view. */
typedef struct {
    double spacing_m;
    double time_s; /* for which they are seen */
} Habits;

static const Habits USUAL = {0.75, 12};
static const int USUAL_COUPLES = 8; /* how many observed couples the usual habits are worth */

/* Two who plainly walk side by side, in free space, from start to end. */
static bool is_plain_couple(const ThrongEncounter *pair) {
    return pair->overlap > 0.7 && pair->slip_m_s < 0.3 && pair->spacing_m < 1.5 && pair->shared_s > 4 &&
           pair->standing_share < 0.5 && pair->lead_m < pair->spacing_m / 2 && pair->company < LARGEST_PARTY;
}

static Habits habits_of(const GArray *encounters) {
    g_autoptr(GArray) spacings = throng_values_new();
    g_autoptr(GArray) times = throng_values_new();
    for (guint i = 0; i < encounters->len; i++) {
        const ThrongEncounter *pair = &g_array_index(encounters, ThrongEncounter, i);
        if (is_plain_couple(pair)) {
            throng_values_add(spacings, pair->spacing_m);
            throng_values_add(times, MIN(pair->shared_s, LONGEST_TIME_S));
        }
    }
    if (!spacings->len)
        return USUAL;
    double trust = (double)spacings->len / (spacings->len + USUAL_COUPLES);
    return (Habits){USUAL.spacing_m + trust * (throng_values_median(spacings) - USUAL.spacing_m),
                    USUAL.time_s + trust * (throng_values_median(times) - USUAL.time_s)};
}

/* Strangers wait side by side for any length of time, so standing adds nothing beyond the usual time. */
static double telling_time_s(const ThrongEncounter *pair, Habits habits) {
    double walking_s = pair->shared_s * (1 - pair->standing_share);
    return fmin(fmin(pair->shared_s, fmax(walking_s, habits.time_s)), LONGEST_TIME_S);
}

/* In a stream strangers follow in each other's wake; on an empty path, only companions do. */
static double allowance_taken(const ThrongEncounter *pair, Habits habits, ThrongGroupSettings settings) {
    double spacing_m = pair->spacing_m * USUAL.spacing_m / habits.spacing_m;
    double sources = fmin(pair->source_gap / settings.ends_m, 1), sinks = fmin(pair->sink_gap / settings.ends_m, 1);
    double brevity = log(habits.time_s / telling_time_s(pair, habits));
    double following = pair->lead_m * (pair->lane + EMPTY_LANE) / settings.following_m;
    double waiting = pair->standing_share * sources * fmax(spacing_m - USUAL.spacing_m, 0) / STANDING_SLACK_M;
    double crowding = fmax(pair->company / CROWD - 1, 0);
    return spacing_m / settings.spacing_m + (1 - pair->together_share) + QUARTER * (sources + sinks + brevity) +
           following + waiting + crowding;
}

GArray *throng_evidence_links(const GArray *encounters, ThrongGroupSettings settings, double leniency) {
    Habits habits = habits_of(encounters);
    GArray *links = g_array_new(FALSE, FALSE, sizeof(ThrongLink));
    for (guint i = 0; i < encounters->len; i++) {
        const ThrongEncounter *pair = &g_array_index(encounters, ThrongEncounter, i);
        double value = SUREST_LOG_ODDS * (1 + leniency - allowance_taken(pair, habits, settings));
        ThrongLink link = {pair->first, pair->second, (float)exp(value)};
        if (value > LEAST_LOG_ODDS)
            g_array_append_val(links, link);
    }
    return links;
}
