#include "formats/gltf/walker.h"

#include "core/random.h"
#include "formats/gltf/figure.h"

/* A key is left out where the line between its neighbours comes this close. */
static const double PLACE_SLACK_M = 0.02, HEADING_SLACK = 0.07;
/* Between keys, the shorter way round must be the right one. */
static const double WIDEST_TURN = 2;
static const double QUICKEST_TURN_PER_S = 4.5;
/* Velocity is taken over this long to either side; at a shuffle, whose direction wavers, over the longer time. */
static const double WINDOW_S = 0.25, SHUFFLE_WINDOW_S = 1;
static const double STILL_M_S = 0.1, SHUFFLE_M_S = 0.5, JOG_M_S = 1.9, RUN_M_S = 2.4;
/* People lengthen their steps and quicken them about equally: a step is this many metres at 1 m/s. */
static const double STEP_AT_1_M_S = 0.62;
static const double SETTLING_S = 0.25, QUICKEST_POSES_PER_S = 10;
static const double FALLING_S = 0.7, LYING_M = 0.11;
static const double STATURE_M = 1.7, STATURE_SPREAD_M = 0.13;

typedef struct {
    ThrongGlb *glb;
    const ThrongGltfPerson *walker;
    json_t *animation;
    int node;
} Rig;

static float time_of(const ThrongGltfPerson *walker, double index) {
    return (float)((walker->track->first_frame - walker->first_frame + index) / walker->fps);
}

static ThrongPoint velocity_at(const ThrongGltfPerson *walker, int index, double window_s) {
    const ThrongTrack *track = walker->track;
    return track->count < 2 ? (ThrongPoint){0, 0}
                            : throng_track_velocity(track, track->first_frame + index,
                                                    MAX((int)lround(window_s * walker->fps), 1), walker->fps);
}

/* NaN while they stand. */
static double course_at(const ThrongGltfPerson *walker, int index) {
    ThrongPoint velocity = velocity_at(walker, index, WINDOW_S);
    if (throng_length(velocity) < SHUFFLE_M_S)
        velocity = velocity_at(walker, index, SHUFFLE_WINDOW_S);
    return throng_length(velocity) > STILL_M_S ? atan2(velocity.y, velocity.x) : NAN;
}

/* For each frame, without jumps at half a turn. The caller frees them. */
static double *headings_of(const ThrongGltfPerson *walker) {
    int count = walker->track->count;
    double *headings = g_new0(double, count), heading = walker->heading, most = QUICKEST_TURN_PER_S / walker->fps;
    for (int i = 0; i < count && isnan(heading); i++)
        heading = course_at(walker, i);
    heading = isnan(heading) ? 0 : heading;
    for (int i = 0; i < count; i++) {
        double turn = remainder(course_at(walker, i) - heading, 2 * M_PI);
        heading += isnan(turn) ? 0 : CLAMP(turn, -most, most);
        headings[i] = heading;
    }
    return headings;
}

static double height_at(const ThrongGltfPerson *walker, int index) {
    return walker->heights_m ? walker->heights_m[index] : 0;
}

static bool line_fits(const ThrongGltfPerson *walker, const double *headings, int from, int to) {
    const ThrongPoint *at = walker->track->at;
    double rise_m = height_at(walker, to) - height_at(walker, from);
    for (int i = from + 1; i < to; i++) {
        double share = (double)(i - from) / (to - from);
        if (throng_distance(at[i], throng_between(at[from], at[to], share)) > PLACE_SLACK_M ||
            fabs(height_at(walker, i) - height_at(walker, from) - share * rise_m) > PLACE_SLACK_M ||
            fabs(headings[i] - headings[from] - share * (headings[to] - headings[from])) > HEADING_SLACK)
            return false;
    }
    return fabs(headings[to] - headings[from]) < WIDEST_TURN;
}

/* A far frame that a line from `from` reaches: the stride doubles while it fits, and then halves. */
static int next_key(const ThrongGltfPerson *walker, const ThrongTrack *track, const double *headings, int from) {
    int to = from + 1, stride = 1;
    for (bool grows = true; stride > 0; stride = grows ? 2 * stride : stride / 2) {
        bool fits = to + stride < track->count && line_fits(walker, headings, from, to + stride);
        to += fits ? stride : 0;
        grows &= fits;
    }
    return to;
}

static void add_channel(const Rig *rig, const char *path, int times, int values, bool jumps) {
    json_t *samplers = json_object_get(rig->animation, "samplers");
    json_array_append_new(json_object_get(rig->animation, "channels"),
                          json_pack("{si s{si ss}}", "sampler", (int)json_array_size(samplers), "target", "node",
                                    rig->node, "path", path));
    json_array_append_new(
        samplers, json_pack("{si si ss*}", "input", times, "output", values, "interpolation", jumps ? "STEP" : NULL));
}

static int store_floats(const Rig *rig, ThrongGlbData kind, const GArray *values, int width) {
    return throng_glb_store(rig->glb, kind, values->data, (int)values->len / width, width);
}

static GArray *floats_new(void) {
    return g_array_new(FALSE, FALSE, sizeof(float));
}

/* Single precision cannot tell all frames of a long recording apart. */
static bool add_time(GArray *times, float time_s) {
    if (times->len && time_s <= g_array_index(times, float, times->len - 1))
        return false;
    g_array_append_val(times, time_s);
    return true;
}

/* They tip over backwards, until their middle lies where they stood. */
static void add_fall(ThrongPoint at, double height_m, double heading, GArray *places, GArray *turns) {
    ThrongPoint feet = throng_add(at, throng_scale((ThrongPoint){cos(heading), sin(heading)}, STATURE_M / 2));
    ThrongVertex place = throng_glb_place(feet, height_m + LYING_M);
    float turn[4], half = (float)M_SQRT1_2;
    throng_glb_turn(heading, turn);
    g_array_append_vals(places, &place, 3);
    g_array_append_vals(turns, (float[]){-half * turn[3], half * turn[1], half * turn[1], half * turn[3]}, 4);
}

static void add_way(const Rig *rig, json_t *node) {
    ThrongTrack upright = *rig->walker->track, *track = &upright;
    bool falls = rig->walker->fall_frame <= throng_track_last_frame(track);
    upright.count = falls ? rig->walker->fall_frame - track->first_frame + 1 : track->count;
    g_autofree double *headings = headings_of(rig->walker);
    g_autoptr(GArray) times = floats_new(), places = floats_new(), turns = floats_new();
    for (int i = 0; i < track->count; i = next_key(rig->walker, track, headings, i)) {
        ThrongVertex place = throng_glb_place(track->at[i], height_at(rig->walker, i));
        float turn[4];
        throng_glb_turn(headings[i], turn);
        if (!add_time(times, time_of(rig->walker, i)))
            continue;
        g_array_append_vals(places, &place, 3);
        g_array_append_vals(turns, turn, 4);
    }
    int last = track->count - 1;
    if (falls && add_time(times, time_of(rig->walker, last + FALLING_S * rig->walker->fps)))
        add_fall(track->at[last], height_at(rig->walker, last), headings[last], places, turns);
    json_object_set_new(node, "translation", throng_glb_floats((float *)places->data, 3));
    json_object_set_new(node, "rotation", throng_glb_floats((float *)turns->data, 4));
    int clock = store_floats(rig, THRONG_GLB_TIMES, times, 1);
    add_channel(rig, "translation", clock, store_floats(rig, THRONG_GLB_KEYS, places, 3), false);
    add_channel(rig, "rotation", clock, store_floats(rig, THRONG_GLB_KEYS, turns, 4), false);
}

/* glTF cannot hide a node, so those who are not there have no size. */
static void add_presence(const Rig *rig, json_t *node, float size) {
    const ThrongGltfPerson *walker = rig->walker;
    float moments[] = {0, time_of(walker, 0), time_of(walker, walker->track->count - 0.5)};
    bool comes = moments[1] > 0,
         goes = throng_track_last_frame(walker->track) < walker->last_frame && walker->fall_frame == INT_MAX;
    g_autoptr(GArray) times = floats_new(), sizes = floats_new();
    for (int i = !comes; i <= 1 + goes; i++) {
        float now = i == 1 ? size : 0;
        add_time(times, i == 2 ? fmaxf(moments[i], nextafterf(moments[1], INFINITY)) : moments[i]);
        g_array_append_vals(sizes, (float[]){now, now, now}, 3);
    }
    json_object_set_new(node, "scale", throng_glb_floats((float *)sizes->data, 3));
    if (!comes && !goes)
        return;
    int clock = store_floats(rig, THRONG_GLB_TIMES, times, 1);
    add_channel(rig, "scale", clock, store_floats(rig, THRONG_GLB_KEYS, sizes, 3), true);
}

typedef struct {
    double step_m;
    double weights[2]; /* of the walk and the run */
} Gait;

static Gait gait_at(double speed_m_s, double size) {
    double running = CLAMP((speed_m_s - JOG_M_S) / (RUN_M_S - JOG_M_S), 0, 1), step_m = STEP_AT_1_M_S * sqrt(speed_m_s);
    double walking = fmin(step_m / THRONG_WALK_STEP_M, 1);
    return (Gait){size * fmin(step_m, THRONG_WALK_STEP_M + running * (THRONG_RUN_STEP_M - THRONG_WALK_STEP_M)),
                  {(1 - running) * walking, running}};
}

static void add_pose(GArray *times, GByteArray *weights, float time_s, int pose, Gait gait) {
    guint8 values[THRONG_FIGURE_POSES] = {0};
    for (int kind = 0; kind < 2; kind++)
        values[kind * THRONG_STRIDE_POSES + pose % THRONG_STRIDE_POSES] = (guint8)lround(255 * gait.weights[kind]);
    if (add_time(times, time_s))
        g_byte_array_append(weights, values, sizeof values);
}

/* The stride goes on with the distance walked, so that the foot on the ground stays put. It has a key at each pose. */
static void add_strides(const Rig *rig, double size, double phase) {
    const ThrongGltfPerson *walker = rig->walker;
    g_autoptr(GArray) times = floats_new();
    g_autoptr(GByteArray) weights = g_byte_array_new();
    bool walks = false;
    for (int i = 0; i + 1 < walker->track->count; i++) {
        double speed_m_s = throng_length(velocity_at(walker, i, WINDOW_S));
        Gait gait = gait_at(speed_m_s, size);
        bool walked = walks;
        walks = speed_m_s > STILL_M_S;
        double settled = fmin(i + SETTLING_S * walker->fps, walker->track->count - 1);
        if (!i && walks)
            add_pose(times, weights, time_of(walker, i), (int)phase, gait);
        else if (walks != walked)
            add_pose(times, weights, time_of(walker, walked ? settled : i), 0, (Gait){0});
        phase = walks == walked ? phase : floor(phase);
        double advance = walks ? fmin(2 * speed_m_s / gait.step_m, QUICKEST_POSES_PER_S) / walker->fps : 0;
        for (int pose = (int)phase + 1; pose <= phase + advance; pose++)
            add_pose(times, weights, time_of(walker, i + (pose - phase) / advance), pose, gait);
        phase = fmod(phase + advance, THRONG_STRIDE_POSES);
    }
    if (!times->len)
        return;
    int clock = store_floats(rig, THRONG_GLB_TIMES, times, 1);
    add_channel(rig, "weights", clock,
                throng_glb_store(rig->glb, THRONG_GLB_WEIGHTS, weights->data, (int)weights->len, 1), false);
}

int throng_walker_add(ThrongGlb *glb, const ThrongGltfPerson *walker, json_t *animation) {
    ThrongRandom random = throng_random_new(1, (guint)walker->track->id);
    double spread = throng_random_unit(&random);
    double size = (STATURE_M + STATURE_SPREAD_M * (spread + throng_random_unit(&random) - 1)) / THRONG_FIGURE_HEIGHT_M;
    g_autofree char *name = g_strdup_printf("person_%d", walker->track->id);
    json_t *node = json_pack("{ss si}", "name", name, "mesh", walker->mesh);
    Rig rig = {glb, walker, animation, throng_glb_add(glb, "nodes", node)};
    add_way(&rig, node);
    add_presence(&rig, node, (float)size);
    add_strides(&rig, size, throng_random_unit(&random) * THRONG_STRIDE_POSES);
    return rig.node;
}
