#include "measure/crossings.h"

#include "measure/track_coverage.h"

static const double ON_LINE_M = 1e-5;
/* A track that ends this near the end of the run was there to the last. */
static const double LAST_S = 2;
static const double SWAYING_M_S = 0.25, SWAY_M = 0.1;

/* Coordinates along a line from its start, and across it to its right. */
typedef struct {
    ThrongPoint origin, along;
    double length;
} Axes;

static Axes axes_of(ThrongPoint from, ThrongPoint to) {
    double length = throng_distance(from, to);
    return (Axes){from, throng_scale(throng_subtract(to, from), 1 / length), length};
}

static ThrongPoint in_axes(const Axes *axes, ThrongPoint at) {
    ThrongPoint offset = throng_subtract(at, axes->origin);
    return (ThrongPoint){throng_dot(offset, axes->along), throng_cross(offset, axes->along)};
}

static bool between_ends(const Axes *axes, double along) {
    return along >= -ON_LINE_M && along <= axes->length + ON_LINE_M;
}

static int side_of(ThrongPoint at, double band_m) {
    return (at.y >= band_m) - (at.y <= -band_m);
}

/* Whether the step, which changes sides, does so between the line's ends. */
static bool steps_through(const Axes *axes, ThrongPoint before, ThrongPoint after) {
    return between_ends(axes, throng_between(before, after, before.y / (before.y - after.y)).x);
}

void throng_track_crossings(const ThrongTrack *track, const ThrongMeasureInput *input, int line,
                            ThrongMeasures *measures, ThrongLineEvidence *evidence) {
    Axes axes = axes_of(input->site->lines[line].from, input->site->lines[line].to);
    ThrongClock clock = throng_tracks_clock(input->trajectories);
    double band_m = MAX(input->settings.dead_band_m, ON_LINE_M);
    bool with_run = throng_clock_time(clock, track->first_frame - 0.5) < input->start_s;
    ThrongPoint at = in_axes(&axes, track->at[0]);
    int confirmed = side_of(at, with_run ? ON_LINE_M : band_m), side = 0; /* -1 is left, 1 is right, 0 is not known */
    int net = 0, first_over = 0; /* steps through the line since the side was last confirmed, and the first of them */
    bool begins_in_band = !confirmed && between_ends(&axes, at.x), left_band = false;
    int place = input->site->zone_count + line;
    double first_along = at.x / axes.length;
    bool is_waiting = !side_of(at, band_m) && between_ends(&axes, at.x);
    for (int i = 0; i < track->count; i++) {
        ThrongPoint before = at;
        at = in_axes(&axes, track->at[i]);
        int now = side_of(at, ON_LINE_M), clear = side_of(at, band_m);
        if (now && now == -side && steps_through(&axes, before, at)) {
            net += now;
            first_over = first_over ? first_over : i;
        }
        side = now ? now : side;
        if (!clear)
            continue;
        int frame = track->first_frame + first_over;
        double time_s = throng_clock_time(clock, frame), cleared_s = throng_clock_time(clock, track->first_frame + i);
        bool crosses = clear == -confirmed && net * clear > 0 && throng_is_tracked(input, place, time_s);
        if (crosses)
            g_array_append_vals(measures->crossings,
                                &(ThrongCrossing){line, track->id, frame, clear > 0, time_s, cleared_s, false}, 1);
        if (is_waiting && !left_band && throng_is_tracked(input, place, cleared_s))
            g_array_append_vals(measures->waits, &(ThrongLineWait){line, first_along, 0, clear, cleared_s, crosses}, 1);
        evidence->reached[clear > 0] |= between_ends(&axes, at.x);
        left_band = true;
        confirmed = clear;
        net = first_over = 0;
    }
    double end_s = throng_clock_time(clock, throng_track_last_frame(track));
    bool ends_in_band = !side_of(at, band_m) && between_ends(&axes, at.x);
    if (!throng_is_tracked(input, place, end_s))
        return;
    evidence->unfinished += left_band && (begins_in_band || ends_in_band);
    if (ends_in_band && end_s > input->end_s - LAST_S)
        g_array_append_vals(measures->waits,
                            &(ThrongLineWait){.line = line, .along = at.x / axes.length, .from = left_band * confirmed},
                            1);
}

/* A parcel stands for people anywhere in its cell, so it fades in over a cell, across the line and at its ends. */
ThrongFlux throng_parcels_flux(const GArray *parcels, ThrongPoint from, ThrongPoint to, double cell_m) {
    Axes axes = axes_of(from, to);
    ThrongFlux flux = {0};
    double people = 0, unknown = 0;
    for (guint i = 0; i < parcels->len; i++) {
        const ThrongParcel *parcel = &g_array_index(parcels, ThrongParcel, i);
        ThrongPoint at = in_axes(&axes, parcel->at), velocity = {parcel->vx, parcel->vy};
        double covered_m = MIN(at.x + cell_m / 4, axes.length) - MAX(at.x - cell_m / 4, 0);
        if (!(fabs(at.y) < cell_m && covered_m > 0))
            continue;
        double per_m = parcel->people * (1 - fabs(at.y) / cell_m) / cell_m * covered_m / (cell_m / 2);
        double across = throng_cross(velocity, axes.along);
        people += per_m;
        if (isnan(across))
            unknown += per_m;
        else if (fabs(across) < SWAYING_M_S)
            flux.creep += per_m * across;
        else
            *(across > 0 ? &flux.forward : &flux.backward) += per_m * fabs(across);
    }
    flux.play = people * SWAY_M;
    return unknown > people / 2 ? (ThrongFlux){NAN, NAN, NAN, NAN} : flux;
}

bool throng_flux_counter_add(ThrongFluxCounter *counter, ThrongFlux flux, double seconds, int passed[2]) {
    passed[0] = passed[1] = 0;
    if (isnan(flux.forward))
        return false;
    /* Creep has some play to either side, as a track has its dead band. */
    double creep = counter->creep + flux.creep * seconds, play = MAX(flux.play, 0.5);
    counter->creep = CLAMP(creep, -play, play);
    counter->owed[0] += flux.backward * seconds + MAX(counter->creep - creep, 0);
    counter->owed[1] += flux.forward * seconds + MAX(creep - counter->creep, 0);
    for (int forward = 0; forward < 2; forward++) {
        passed[forward] = (int)floor(counter->owed[forward] + 0.5);
        counter->owed[forward] -= passed[forward];
    }
    return true;
}
