#include "study/movement.h"

#include "core/statistics.h"

/* A shorter halt does not end a walk. */
static const double LONGEST_HALT_S = 0.5;
/* Someone stands if they keep within the distance for this long. */
static const double PAUSE_S = 3, STANDING_M = 0.3;
/* A shorter walk may be only a step out of the way. */
static const double SIDESTEP_M = 3;
static const double PATH_STEP_M = 0.15;

static ThrongCurve curve_of(const GArray *poses, size_t member, double end_s) {
    g_autoptr(GArray) samples = g_array_sized_new(FALSE, FALSE, sizeof(ThrongTimed), poses->len);
    double last = 0;
    for (guint i = 0; i < poses->len; i++) {
        const ThrongRecordedPose *pose = &g_array_index(poses, ThrongRecordedPose, i);
        double value = G_STRUCT_MEMBER(double, pose, member);
        last = member == offsetof(ThrongRecordedPose, heading_deg) ? last + throng_degrees_from(last, value) : value;
        ThrongTimed sample = {pose->time_s, last};
        g_array_append_val(samples, sample);
    }
    ThrongCurve curve = throng_curve_new(0, end_s, THRONG_STUDY_RATE_HZ);
    throng_curve_fill(&curve, samples, THRONG_POSE_GAP_S);
    return curve;
}

static ThrongPoint place_at(const ThrongBodyMotion *motion, int index) {
    return (ThrongPoint){motion->x.values[index], motion->y.values[index]};
}

typedef struct {
    int first, last; /* steps of the speed curve */
} Walk;

/* The next walk that begins at or after that step. Its first step is -1 if there is none. */
static Walk next_walk(const ThrongCurve *speed, int from, double moving_m_s) {
    Walk walk = {-1, 0};
    for (int i = from; i < speed->count && (walk.first < 0 || (i - walk.last) / speed->rate_hz <= LONGEST_HALT_S); i++)
        if (speed->values[i] > moving_m_s)
            walk = (Walk){walk.first < 0 ? i : walk.first, i};
    return walk;
}

/* Whether it is far enough from where it began at some time after the onset. */
static bool goes_far(const ThrongTrialFigures *trial, const ThrongBodyMotion *motion, Walk walk, double least_m) {
    for (int i = walk.first; i <= walk.last; i++)
        if (!(throng_curve_time(&motion->x, i) < trial->onset_s) &&
            throng_distance(place_at(motion, walk.first), place_at(motion, i)) >= least_m)
            return true;
    return false;
}

static bool stands_after(const ThrongBodyMotion *motion, Walk walk) {
    int until = walk.last + (int)(PAUSE_S * motion->x.rate_hz);
    for (int i = walk.last; i <= until; i++)
        if (i >= motion->x.count || !(throng_distance(place_at(motion, walk.last), place_at(motion, i)) < STANDING_M))
            return false;
    return true;
}

/* Someone who steps back or aside, and then stands, has not set off. Once the crowd moves, they may be standing in a
 * queue instead; they have then set off if the walk was long, or led towards where they ended. */
static bool is_false_start(const ThrongTrialFigures *trial, const ThrongBodyMotion *motion, Walk walk) {
    if (!stands_after(motion, walk))
        return false;
    ThrongPoint from = place_at(motion, walk.first), to = place_at(motion, walk.last);
    ThrongPoint end = trial->path.points[trial->path.count - 1];
    double length_m = throng_distance(from, to), gain_m = throng_distance(from, end) - throng_distance(to, end);
    return throng_curve_time(&motion->x, walk.last) < trial->crowd_start_s ||
           (length_m < SIDESTEP_M && gain_m < length_m / 2);
}

/* The first step of the first walk that goes far and is no false start, or else of the one that ends at the exit. */
static int find_start(const ThrongTrialFigures *trial, const ThrongBodyMotion *motion,
                      const ThrongStudySettings *settings) {
    const ThrongCurve *speed = &trial->curves[THRONG_CURVE_SPEED];
    int latest = -1;
    for (Walk walk = {0, -1}; (walk = next_walk(speed, walk.last + 1, settings->moving_m_s)).first >= 0;) {
        latest = walk.first;
        if (goes_far(trial, motion, walk, settings->least_walk_m) && !is_false_start(trial, motion, walk))
            return latest;
    }
    return trial->exit ? latest : -1;
}

/* A gap is crossed in a straight line. */
static void measure_walk(ThrongTrialFigures *trial, const ThrongBodyMotion *motion, int first, double moving_m_s) {
    const ThrongCurve *speed = &trial->curves[THRONG_CURVE_SPEED];
    g_autoptr(GArray) walking = throng_values_new();
    double path_m = 0;
    for (int i = first, last = first; i < speed->count; i++) {
        if (isnan(speed->values[i]))
            continue;
        path_m += throng_distance(place_at(motion, last), place_at(motion, i));
        last = i;
        if (speed->values[i] > moving_m_s)
            throng_values_add(walking, speed->values[i]);
    }
    /* The step before may lie in a gap, and the start anywhere in that. */
    trial->start_s = first && isnan(speed->values[first - 1]) ? NAN : throng_curve_time(speed, first + 0.5);
    trial->flaws[THRONG_FLAW_UNDER_WAY] = trial->start_s < trial->onset_s && throng_record_find(trial->record, "onset");
    if (!trial->flaws[THRONG_FLAW_UNDER_WAY] && trial->status != THRONG_TRIAL_LEFT_BEFORE_ONSET)
        trial->measures[THRONG_STUDY_DELAY] = trial->start_s - trial->crowd_start_s;
    trial->measures[THRONG_STUDY_WALKING_SPEED] = throng_values_median(walking);
    trial->measures[THRONG_STUDY_PATH] = isnan(trial->start_s) ? NAN : path_m;
}

static void follow_poses(ThrongTrialFigures *trial, const GArray *poses) {
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(ThrongPoint));
    double last_s = 0;
    for (guint i = 0; i < poses->len && last_s < trial->end_s; i++) {
        const ThrongRecordedPose *pose = &g_array_index(poses, ThrongRecordedPose, i);
        trial->flaws[THRONG_FLAW_POSE_GAP] |= pose->time_s - last_s > THRONG_POSE_GAP_S;
        last_s = pose->time_s;
        if (!i || throng_distance(g_array_index(points, ThrongPoint, points->len - 1), pose->at) >= PATH_STEP_M)
            g_array_append_val(points, pose->at);
    }
    trial->flaws[THRONG_FLAW_POSE_GAP] |= trial->end_s - last_s > THRONG_POSE_GAP_S;
    trial->path = throng_points_copy((ThrongPoint *)points->data, (int)points->len);
}

ThrongBodyMotion throng_movement_measure(ThrongTrialFigures *trial, const GArray *poses,
                                         const ThrongStudySettings *settings) {
    ThrongBodyMotion motion = {.x = curve_of(poses, offsetof(ThrongRecordedPose, at.x), trial->end_s),
                               .y = curve_of(poses, offsetof(ThrongRecordedPose, at.y), trial->end_s),
                               .heading_deg = curve_of(poses, offsetof(ThrongRecordedPose, heading_deg), trial->end_s)};
    motion.along_x = throng_curve_slope(&motion.x);
    motion.along_y = throng_curve_slope(&motion.y);
    ThrongCurve *speed = &trial->curves[THRONG_CURVE_SPEED];
    *speed = throng_curve_copy(&motion.along_x);
    for (int i = 0; i < speed->count; i++)
        speed->values[i] = hypot(speed->values[i], motion.along_y.values[i]);
    follow_poses(trial, poses);
    int first = find_start(trial, &motion, settings);
    if (first >= 0)
        measure_walk(trial, &motion, first, settings->moving_m_s);
    trial->flaws[THRONG_FLAW_STOOD] = first < 0 && !isnan(throng_curve_summary(speed, 0, trial->end_s).mean);
    trial->measures[THRONG_STUDY_SPEED] = throng_curve_summary(speed, trial->crowd_start_s, trial->end_s).mean;
    trial->measures[THRONG_STUDY_EXIT_TIME] = trial->exit ? trial->end_s - trial->crowd_start_s : NAN;
    return motion;
}

void throng_body_motion_clear(ThrongBodyMotion *motion) {
    throng_curve_clear(&motion->x);
    throng_curve_clear(&motion->y);
    throng_curve_clear(&motion->heading_deg);
    throng_curve_clear(&motion->along_x);
    throng_curve_clear(&motion->along_y);
}
