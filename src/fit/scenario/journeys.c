#include "fit/scenario/journeys.h"

#include "core/neighbours.h"
#include "core/statistics.h"

static const double STEP_S = 1;
/* Hemmed: this many strangers this near. Led: one within this distance, and within this cosine of straight ahead. */
static const double HEMMING_STRANGERS = 3, HEMMING_M = 1.5, LEADING_M = 2, AHEAD = 0.8;
/* A free speed needs this long of walking, neither hemmed nor led. */
static const double SLOWEST_WALK_M_S = 0.5, FREE_S = 3;
/* A wait: within this distance for this long, and not creeping on as the edge of a queue does. */
static const double WAIT_M = 0.6, WAIT_S = 4, CREEP_M_S = 0.05;
/* A detour strays this far and is this many times the straight way; past a wall, this many times. */
static const double DETOUR_M = 2, DETOUR = 1.2, DETOUR_PAST_WALL = 2;
static const double HEADING_M = 2, QUICKEST_RANK = 0.9;

static void clear_journey(void *journey) {
    g_array_unref(((ThrongJourney *)journey)->moments);
}

static int by_arrival(const void *a, const void *b) {
    double first = ((const ThrongJourney *)a)->start_s, second = ((const ThrongJourney *)b)->start_s;
    return (first > second) - (first < second);
}

static ThrongPoint place_in(const ThrongTrack *track, int frame) {
    return track->at[CLAMP(frame - track->first_frame, 0, track->count - 1)];
}

/* `journeys` has one for each track. */
static void add_moments(const ThrongSweep *sweep, int frame, int step, ThrongJourney *journeys, GArray *near) {
    g_autofree ThrongPoint *places = g_new0(ThrongPoint, sweep->count);
    for (int i = 0; i < sweep->count; i++)
        places[i] = place_in(&sweep->present[i], frame);
    g_autoptr(ThrongNeighbours) neighbours = throng_neighbours_new(places, sweep->count, LEADING_M);
    for (int i = 0; i < sweep->count; i++) {
        ThrongJourney *journey = &journeys[sweep->indices[i]];
        ThrongPoint velocity =
            throng_track_velocity(&sweep->present[i], frame, (step + 1) / 2, throng_tracks_clock(sweep->tracks).fps);
        ThrongJourneyStep moment = {places[i], throng_length(velocity), false, false};
        int strangers = 0;
        throng_neighbours_within(neighbours, places[i], LEADING_M, near);
        for (guint k = 0; k < near->len; k++) {
            int other = g_array_index(near, int, k);
            if (other == i || (journey->group && journeys[sweep->indices[other]].group == journey->group))
                continue;
            ThrongPoint towards = throng_subtract(places[other], places[i]);
            strangers += throng_length(towards) < HEMMING_M;
            moment.led |= throng_dot(towards, velocity) > AHEAD * throng_length(towards) * moment.speed_m_s;
        }
        moment.hemmed = strangers >= HEMMING_STRANGERS;
        g_array_append_val(journey->moments, moment);
    }
}

GArray *throng_journeys_find(const ThrongTracks *tracks, const ThrongGroups *groups, double start_s, double end_s) {
    ThrongClock clock = throng_tracks_clock(tracks);
    int first = (int)MAX(ceil(start_s * clock.fps - 1e-3) + clock.frame_at_zero, throng_tracks_first_frame(tracks));
    int last = (int)MIN(ceil(end_s * clock.fps - 1e-3) - 1 + clock.frame_at_zero, throng_tracks_last_frame(tracks));
    int step = (int)MAX(round(STEP_S * clock.fps), 1), count = throng_tracks_count(tracks);
    g_autofree ThrongJourney *all = g_new0(ThrongJourney, count);
    for (int i = 0; i < count; i++) {
        ThrongTrack track = throng_tracks_load(tracks, i);
        int from = MAX(first, track.first_frame), to = MIN(last, throng_track_last_frame(&track));
        if (from <= to)
            all[i] = (ThrongJourney){.id = track.id,
                                     .start_s = MAX(throng_clock_time(clock, from) - start_s, 0),
                                     .end_s = throng_clock_time(clock, to) - start_s,
                                     .first = place_in(&track, from),
                                     .last = place_in(&track, to),
                                     .step_s = step / clock.fps,
                                     .moments = g_array_new(FALSE, FALSE, sizeof(ThrongJourneyStep))};
        throng_track_clear(&track);
    }
    for (int group = 0; group < groups->count; group++) {
        for (int member = 0; member < groups->groups[group].size; member++) {
            int index = throng_tracks_find(tracks, groups->groups[group].members[member]);
            if (index >= 0)
                all[index].group = group + 1;
        }
    }
    ThrongSweep sweep = {.tracks = tracks};
    g_autoptr(GArray) near = g_array_new(FALSE, FALSE, sizeof(int));
    for (int frame = first; frame <= last; frame += step) {
        throng_sweep_to(&sweep, frame);
        if (sweep.count)
            add_moments(&sweep, frame, step, all, near);
    }
    throng_sweep_clear(&sweep);
    GArray *journeys = g_array_new(FALSE, FALSE, sizeof(ThrongJourney));
    g_array_set_clear_func(journeys, clear_journey);
    for (int i = 0; i < count; i++)
        if (all[i].moments)
            g_array_append_val(journeys, all[i]);
    g_array_sort(journeys, by_arrival);
    return journeys;
}

double throng_journey_free_speed(const ThrongJourney *journey) {
    g_autoptr(GArray) speeds = throng_values_new();
    for (guint i = 0; i < journey->moments->len; i++) {
        const ThrongJourneyStep *moment = &g_array_index(journey->moments, ThrongJourneyStep, i);
        if (!moment->hemmed && !moment->led && moment->speed_m_s > SLOWEST_WALK_M_S)
            throng_values_add(speeds, moment->speed_m_s);
    }
    return (speeds->len + 0.5) * journey->step_s > FREE_S ? throng_values_median(speeds) : 0;
}

double throng_journey_top_speed(const ThrongJourney *journey) {
    g_autoptr(GArray) speeds = throng_values_new();
    for (guint i = 0; i < journey->moments->len; i++)
        throng_values_add(speeds, fmax(g_array_index(journey->moments, ThrongJourneyStep, i).speed_m_s, 0));
    return fmax(throng_values_quantile(speeds, QUICKEST_RANK), 0);
}

ThrongPoint throng_journey_heading(const ThrongJourney *journey) {
    ThrongPoint way = throng_subtract(journey->last, journey->first);
    for (guint i = 0; i < journey->moments->len; i++) {
        ThrongPoint since = throng_subtract(journey->last, g_array_index(journey->moments, ThrongJourneyStep, i).at);
        way = throng_length(since) > HEADING_M ? since : way;
    }
    return throng_length(way) > 0 ? throng_scale(way, 1 / throng_length(way)) : way;
}

/* `leg` has the places from one wait to the next. */
static void add_detour(const GArray *leg, const ThrongFloor *floor, GArray *waypoints) {
    GEOSContextHandle_t geos = throng_geos();
    ThrongPoints path = {(ThrongPoint *)leg->data, (int)leg->len};
    ThrongPoint from = path.points[0], to = path.points[path.count - 1];
    double straight_m = throng_distance(from, to), length_m = throng_path_length(path);
    if (length_m <= DETOUR * straight_m)
        return;
    g_autoptr(ThrongShape) walked = throng_shape_path(path);
    g_autoptr(ThrongShape) corners = GEOSSimplify_r(geos, walked, DETOUR_M);
    GEOSLength_r(geos, corners, &length_m);
    if (length_m <= (throng_floor_is_open(floor, from, to) ? DETOUR : DETOUR_PAST_WALL) * straight_m)
        return;
    for (int i = 1; i < GEOSGeomGetNumPoints_r(geos, corners) - 1; i++) {
        ThrongWaypoint corner = {0};
        GEOSCoordSeq_getXY_r(geos, GEOSGeom_getCoordSeq_r(geos, corners), i, &corner.at.x, &corner.at.y);
        g_array_append_val(waypoints, corner);
    }
}

/* For how many steps the person waits from that moment on; 0 if they walk on, or are only held up. */
static int steps_of_wait(const ThrongJourney *journey, int from) {
    const ThrongJourneyStep *moments = (const ThrongJourneyStep *)journey->moments->data;
    int to = from, hemmed = moments[from].hemmed;
    while (to + 1 < (int)journey->moments->len && throng_distance(moments[from].at, moments[to + 1].at) < WAIT_M)
        hemmed += moments[++to].hemmed;
    int steps = to - from, quarter = steps / 4;
    double drift_m = throng_distance(moments[from + quarter].at, moments[to - quarter].at);
    bool creeps = drift_m > CREEP_M_S * (steps - 2 * quarter) * journey->step_s;
    return (steps + 0.5) * journey->step_s > WAIT_S && 2 * hemmed <= steps && !creeps ? steps : 0;
}

GArray *throng_journey_waypoints(const ThrongJourney *journey, const ThrongFloor *floor, bool *waiting) {
    GArray *waypoints = g_array_new(FALSE, FALSE, sizeof(ThrongWaypoint));
    g_autoptr(GArray) leg = g_array_append_val(g_array_new(FALSE, FALSE, sizeof(ThrongPoint)), journey->first);
    *waiting = false;
    for (int i = 0; i < (int)journey->moments->len; i++) {
        int steps = steps_of_wait(journey, i);
        ThrongWaypoint wait = {.at = g_array_index(journey->moments, ThrongJourneyStep, i + steps / 2).at,
                               .wait_s = steps * journey->step_s};
        g_array_append_val(leg, wait.at);
        *waiting = steps > 0 || (*waiting && throng_distance(wait.at, g_array_index(leg, ThrongPoint, 0)) < 2 * WAIT_M);
        if (!steps)
            continue;
        add_detour(leg, floor, waypoints);
        g_array_append_val(waypoints, wait);
        g_array_remove_range(leg, 0, leg->len - 1);
        i += steps;
    }
    add_detour(g_array_append_val(leg, journey->last), floor, waypoints);
    return waypoints;
}
