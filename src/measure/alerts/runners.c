#include "measure/alerts/runners.h"

/* People who flee in a crowd keep below the first speed, 14 km/h, and a person on foot below the second. */
static const double RIDING_M_S = 4, VEHICLE_M_S = 8;
/* The weight of someone who came into view at a running pace, and may be a jogger or a slow cyclist. */
static const double ARRIVAL_WEIGHT = 2.0 / 3;
static const double USUAL_WINDOW_S = 30, LEAST_USUAL_S = 2;
static const double RUNNING_FACTOR = 3;
static const double INSTANT_S = 1e-6;

typedef struct {
    double slow, fast, unknown; /* people */
    double at_running_pace;     /* of the fast */
    ThrongPoint middle;         /* of the fast */
} Census;

static Census take_census(const GArray *parcels, double running_m_s) {
    Census census = {0};
    for (guint i = 0; i < parcels->len; i++) {
        const ThrongParcel *parcel = &g_array_index(parcels, ThrongParcel, i);
        double speed = throng_length((ThrongPoint){parcel->vx, parcel->vy});
        census.unknown += isnan(speed) ? parcel->people : 0;
        census.slow += speed < running_m_s ? parcel->people : 0;
        if (speed >= running_m_s && speed < VEHICLE_M_S && parcel->people > 0) {
            census.fast += parcel->people;
            census.at_running_pace += speed < MAX(RIDING_M_S, running_m_s + 1) ? parcel->people : 0;
            census.middle = throng_between(census.middle, parcel->at, parcel->people / census.fast);
        }
    }
    return census;
}

/* People went from one class to the other as far as the two changed in opposite ways. */
static void count_starters(ThrongRunners *runners, Census census, ThrongPeriod slice) {
    double more_fast = census.fast - runners->fast, fewer_slow = runners->slow - census.slow;
    bool follows = runners->watched_s > 0 && slice.start_s < runners->until_s + INSTANT_S;
    if (follows && more_fast * fewer_slow > 0)
        runners->started += copysign(MIN(fabs(more_fast), fabs(fewer_slow)), more_fast);
    runners->started = CLAMP(runners->started, 0, census.fast);
    runners->fast = census.fast;
    runners->slow = census.slow;
    runners->until_s = slice.end_s;
}

bool throng_runners_push(ThrongRunners *runners, const GArray *parcels, ThrongPeriod slice,
                         const ThrongAlertSettings *settings, ThrongExceedance *exceedance) {
    Census census = take_census(parcels, settings->running_m_s);
    if (census.unknown > census.slow + census.fast)
        return false;
    count_starters(runners, census, slice);
    double arrivals = census.fast > 0 ? census.at_running_pace * (1 - runners->started / census.fast) : 0;
    double evidence = runners->started + ARRIVAL_WEIGHT * arrivals;
    double threshold = MAX(runners->usual + settings->runners, RUNNING_FACTOR * runners->usual);
    if (runners->watched_s >= LEAST_USUAL_S && evidence >= threshold - INSTANT_S) {
        *exceedance = (ThrongExceedance){census.middle, census.fast, threshold, slice.start_s};
        return true;
    }
    double slice_s = slice.end_s - slice.start_s;
    runners->watched_s += slice_s;
    runners->usual += (evidence - runners->usual) * MIN(slice_s / MIN(runners->watched_s, USUAL_WINDOW_S), 1);
    return false;
}
