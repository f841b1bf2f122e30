#include "flow/paths/legs.h"

enum {
    /* A turn is measured between the stations so many before and after it, or as many as there are. */
    ARM = 5,
    SHORTEST_ARM = 2
};

/* The cosine of the turn that ends a leg: 100°. */
static const double TURNING_BACK = -0.17;
/* A longer wait at one station does not add to a leg's weight. */
static const double LONGEST_STEP_S_PER_M = 10;

/* The cosine of the turn at a station. */
static double straightness(const ThrongPoint *points, int count, int at) {
    if (at < SHORTEST_ARM || at + SHORTEST_ARM >= count)
        return 1;
    ThrongPoint in = throng_subtract(points[at], points[MAX(at - ARM, 0)]),
                out = throng_subtract(points[MIN(at + ARM, count - 1)], points[at]);
    return throng_dot(in, out) / MAX(throng_length(in) * throng_length(out), 1e-9);
}

/* The number of stations in the leg that begins at the first. */
static int leg_length(const ThrongPoint *points, int count, double step_m, bool *closed) {
    *closed = false;
    for (int last = 1; last < MIN(count, THRONG_LONGEST_TRAIL); last++) {
        double turn = straightness(points, count, last);
        if (turn < TURNING_BACK && turn <= straightness(points, count, last + 1))
            return last + 1;
        int loop = throng_points_loop(points, last + 1, step_m);
        *closed = loop >= 0 && loop < THRONG_SHORTEST_TRAIL;
        if (loop >= 0)
            return *closed ? last + 1 : loop + 1;
    }
    return MIN(count, THRONG_LONGEST_TRAIL);
}

static ThrongTrail short_trail_of(const ThrongTrack *track, double fps) {
    ThrongPoint ends[2] = {track->at[0], track->at[track->count - 1]};
    bool walks = throng_distance(ends[0], ends[1]) > THRONG_MOVING_M_S * (track->count - 1) / fps;
    return walks ? throng_trail_new(ends, 2, false, 0) : (ThrongTrail){0};
}

void throng_track_legs(const ThrongTrack *track, ThrongClock clock, double step_m, GArray *trails) {
    g_autoptr(GArray) spaced = g_array_new(FALSE, FALSE, sizeof(ThrongPoint));
    g_autoptr(GArray) reached = g_array_new(FALSE, FALSE, sizeof(int));
    for (int i = 0, frame = track->first_frame; i < track->count; i++, frame++) {
        throng_points_advance(spaced, track->at[i], step_m);
        while (reached->len < spaced->len)
            g_array_append_val(reached, frame);
    }
    const ThrongPoint *points = (ThrongPoint *)spaced->data;
    const int *frames = (int *)reached->data;
    int first = 0;
    do {
        bool closed = false;
        int count = leg_length(points + first, (int)spaced->len - first, step_m, &closed);
        double seconds = 0;
        for (int i = first + 1; i < first + count; i++)
            seconds += MIN((frames[i] - frames[i - 1]) / clock.fps, LONGEST_STEP_S_PER_M * step_m);
        ThrongTrail trail = {0};
        if (count >= THRONG_SHORTEST_TRAIL)
            trail = throng_trail_new(points + first, count, closed, seconds);
        else if (first == 0)
            trail = short_trail_of(track, clock.fps);
        trail.times_s[0] = throng_clock_time(clock, frames[first]);
        first += count - 1;
        bool is_last = first + THRONG_SHORTEST_TRAIL > (int)spaced->len;
        trail.times_s[1] = throng_clock_time(clock, is_last ? throng_track_last_frame(track) : frames[first]);
        g_array_append_val(trails, trail);
    } while (first + THRONG_SHORTEST_TRAIL <= (int)spaced->len);
}
