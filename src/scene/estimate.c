/* A camera from people, and from the upright edges of the scene.
 *
 * Each focal length and tilt on a grid is given the camera height that makes people as tall as they appear. It is
 * then weighed by how usual such a camera is, by how well it explains the change of their height across the picture
 * and the shape of their boxes, by where it makes upright edges meet, and by how even it makes their speeds. A mean of
 * the heaviest is the estimate, since one alone would leap about with the least change to the footage; how far the
 * others' lengths differ from its own is the uncertainty. How fast people should walk is never used, so that a speed
 * measured through the estimate is still a measurement. */
#include "core/statistics.h"
#include "scene/camera.h"

enum {
    FOCALS = 41,
    TILTS = 400,
    MOST_STRIDES = 400,
    PROBES = 5
};

/* The focal length over the picture's longer side is log-normal: a view of 50°, and of 20° to 105° at two deviations.
 */
static const double USUAL_FOCAL = 1.07, FOCAL_SPREAD = 0.5, FOCAL_RANGE = 1.4;
static const double LEAST_TILT = -10 * G_PI / 180, USUAL_TILT = 20 * G_PI / 180, TILT_SPREAD = 30 * G_PI / 180;
static const double ROLL_SPREAD = 4 * G_PI / 180;
/* Standard deviations, as shares: of the fitted heights from place to place, of a box's aspect, of walking speeds, and
 * of a crowd's mean stature. */
static const double HEIGHT_SPREAD = 0.025, ASPECT_SPREAD = 0.25, SPEED_SPREAD = 0.2, STATURE_SPREAD = 0.04;
/* Strides repeat people, and a place may be walked faster one way than the other: many count as no more than this. */
static const double MOST_EVIDENCE = 40, STRIDES_A_WITNESS = 4;
/* A camera whose cost is this far above the least has no weight to speak of. */
static const double HOPELESS = 9;
/* The power of the weights in the mean. At 1, the long tail of narrow lenses would pull it off the peak. */
static const double PEAKING = 3;

typedef struct {
    int width, height;
    const ThrongPerspective *perspective;
    ThrongVerticals verticals;
    double roll;
    ThrongPoint probes[PROBES]; /* the middle of where people walk, and a deviation to each side of it */
    ThrongStride strides[MOST_STRIDES];
    int stride_count;
} Evidence;

typedef struct {
    double focal_px, tilt, height_m;
    double cost; /* the negative logarithm of its weight */
} Candidate;

static ThrongCamera camera_of(const Evidence *evidence, const Candidate *candidate) {
    return throng_camera_looking(evidence->width, evidence->height, candidate->focal_px, candidate->height_m,
                                 candidate->tilt, evidence->roll);
}

static bool is_sized(const ThrongPerspective *perspective, ThrongPoint foot) {
    return perspective->at_origin + perspective->per_x * foot.x + perspective->per_y * foot.y >= perspective->least;
}

static void place_probes(Evidence *evidence) {
    const ThrongPerspective *perspective = evidence->perspective;
    /* A few imagined walkers in the lower part of the picture stand in where real ones are scarce. */
    double count = 4;
    ThrongPoint sum = {count * evidence->width * 0.5, count * evidence->height * 0.7}, squares = {0, 0};
    for (int i = 0; i < evidence->stride_count; i++, count++)
        sum = throng_add(sum, evidence->strides[i].foot);
    ThrongPoint middle = throng_scale(sum, 1 / count);
    for (int i = 0; i < evidence->stride_count; i++) {
        ThrongPoint off = throng_subtract(evidence->strides[i].foot, middle);
        squares = throng_add(squares, (ThrongPoint){off.x * off.x, off.y * off.y});
    }
    double across = MAX(sqrt(squares.x / count), 0.1 * evidence->width);
    double along = MAX(sqrt(squares.y / count), 0.12 * evidence->height);
    /* No probe goes more than half way to the horizon. */
    double half = throng_height_at_foot(perspective, middle) / 2;
    across = fmin(across, half / fabs(perspective->per_x));
    along = fmin(along, half / fabs(perspective->per_y));
    const ThrongPoint offsets[PROBES] = {{0, 0}, {0, -along}, {0, along}, {-across, 0}, {across, 0}};
    for (int i = 0; i < PROBES; i++)
        evidence->probes[i] = throng_add(middle, offsets[i]);
}

/* Lines of equal height run along the horizon, but say little where height hardly changes. */
static double find_roll(const Evidence *evidence) {
    const ThrongPerspective *perspective = evidence->perspective;
    double noise = HEIGHT_SPREAD * throng_height_at_foot(perspective, evidence->probes[0]) /
                   (evidence->probes[4].x - evidence->probes[3].x);
    double slope = -perspective->per_x * perspective->per_y /
                   (throng_square(perspective->per_y) + throng_square(noise / ROLL_SPREAD));
    double roll = CLAMP(atan(slope), -3 * ROLL_SPREAD, 3 * ROLL_SPREAD);
    return roll + (evidence->verticals.roll - roll) / (1 + throng_square(evidence->verticals.roll_sd / ROLL_SPREAD));
}

static bool fit_height(const Evidence *evidence, Candidate *candidate) {
    double wanted = throng_height_at_foot(evidence->perspective, evidence->probes[0]);
    /* From far up, size is inverse to the camera's height; nearer, to its height above people's heads or so. */
    double heights[2] = {1000, 0}, smallness[2];
    for (int i = 0; i < 2; i++) {
        ThrongPoint size;
        candidate->height_m = heights[i];
        ThrongCamera camera = camera_of(evidence, candidate);
        if (!throng_camera_body(&camera, evidence->probes[0], &size))
            return false;
        smallness[i] = wanted / size.y;
        if (i == 0)
            heights[1] = heights[0] / smallness[0] + THRONG_STATURE_M;
    }
    candidate->height_m = heights[1] + (1 - smallness[1]) * (heights[0] - heights[1]) / (smallness[0] - smallness[1]);
    return candidate->height_m > THRONG_STATURE_M / 4;
}

static double shape_cost(const Evidence *evidence, const Candidate *candidate) {
    ThrongCamera camera = camera_of(evidence, candidate);
    ThrongPoint sizes[PROBES];
    for (int i = 0; i < PROBES; i++)
        if (!throng_camera_body(&camera, evidence->probes[i], &sizes[i]))
            return INFINITY;
    double far = sizes[1].y / throng_height_at_foot(evidence->perspective, evidence->probes[1]);
    double near = sizes[2].y / throng_height_at_foot(evidence->perspective, evidence->probes[2]);
    double aspect = sizes[0].x / sizes[0].y / evidence->perspective->aspect;
    return (throng_square(log(near / far) / (2 * HEIGHT_SPREAD)) + throng_square(log(aspect) / ASPECT_SPREAD)) / 2;
}

/* Student's t with three degrees of freedom, since the edges may be of something that leans. */
static double convergence_cost(const Evidence *evidence, const Candidate *candidate) {
    double convergence = MAX(evidence->width, evidence->height) * tan(candidate->tilt) / candidate->focal_px;
    double miss = (MIN(convergence, 10) - evidence->verticals.convergence) / evidence->verticals.convergence_sd;
    return 2 * log1p(miss * miss / 3);
}

static GArray *list_candidates(const Evidence *evidence) {
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    for (int f = 0; f < FOCALS; f++) {
        double zoom = FOCAL_RANGE * (2.0 * f / (FOCALS - 1) - 1);
        for (int t = 0; t < TILTS; t++) {
            Candidate candidate = {.focal_px = USUAL_FOCAL * exp(zoom) * MAX(evidence->width, evidence->height),
                                   .tilt = LEAST_TILT + (G_PI_2 - LEAST_TILT) * t / (TILTS - 1)};
            if (!fit_height(evidence, &candidate))
                continue;
            candidate.cost = shape_cost(evidence, &candidate) + convergence_cost(evidence, &candidate) +
                             throng_square(zoom / FOCAL_SPREAD) / 2 +
                             log1p(throng_square((candidate.tilt - USUAL_TILT) / TILT_SPREAD));
            if (isfinite(candidate.cost))
                g_array_append_val(candidates, candidate);
        }
    }
    return candidates;
}

static int by_cost(const void *a, const void *b) {
    double first = ((const Candidate *)a)->cost, second = ((const Candidate *)b)->cost;
    return (first > second) - (first < second);
}

static void keep_likely(GArray *candidates) {
    g_array_sort(candidates, by_cost);
    const Candidate *all = (const Candidate *)candidates->data;
    guint kept = 1;
    while (kept < candidates->len && all[kept].cost < all[0].cost + HOPELESS)
        kept++;
    g_array_set_size(candidates, kept);
}

/* The ground covered by `step`, which is in pixels; NaN at the horizon. */
static double ground_length(const ThrongCamera *camera, ThrongPoint foot, ThrongPoint step) {
    const double share = 1e-3;
    ThrongPoint from, to;
    if (!throng_camera_locate(camera, foot, 0, &from) ||
        !throng_camera_locate(camera, throng_add(foot, throng_scale(step, share)), 0, &to))
        return NAN;
    return throng_distance(from, to) / share;
}

/* Those who stand or dawdle say nothing about the pace of walking. */
static void keep_walkers(Evidence *evidence, const ThrongCamera *camera) {
    g_autoptr(GArray) speeds = throng_values_new();
    for (int i = 0; i < evidence->stride_count; i++)
        throng_values_add(speeds,
                          fmax(ground_length(camera, evidence->strides[i].foot, evidence->strides[i].velocity), 0));
    double least = throng_values_quantile(speeds, 0.75) / 3;
    int kept = 0;
    for (int i = 0; i < evidence->stride_count; i++)
        if (ground_length(camera, evidence->strides[i].foot, evidence->strides[i].velocity) > least)
            evidence->strides[kept++] = evidence->strides[i];
    evidence->stride_count = kept;
}

/* Logarithms of speeds follow Student's t with three degrees of freedom, about whichever centre suits them. */
static double speed_cost(const Evidence *evidence, const Candidate *candidate) {
    ThrongCamera camera = camera_of(evidence, candidate);
    const double width2 = 3 * SPEED_SPREAD * SPEED_SPREAD;
    int count = evidence->stride_count;
    double logs[MOST_STRIDES], centre = 0, cost = 0;
    for (int i = 0; i < count; i++) {
        double speed = ground_length(&camera, evidence->strides[i].foot, evidence->strides[i].velocity);
        logs[i] = logf((float)fmin(speed, 1e3));
        centre += logs[i] / count;
    }
    for (int round = 0; round < 3; round++) {
        double sum = 0, total = 0;
        for (int i = 0; i < count; i++) {
            double weight = 1 / (width2 + throng_square(logs[i] - centre));
            sum += weight * logs[i];
            total += weight;
        }
        centre = sum / total;
    }
    for (int i = 0; i < count; i++)
        cost += 2 * logf((float)(1 + throng_square(logs[i] - centre) / width2));
    return cost / count * MIN(count / STRIDES_A_WITNESS, MOST_EVIDENCE);
}

static Candidate mean_of(const Evidence *evidence, const GArray *candidates) {
    const Candidate *all = (const Candidate *)candidates->data;
    double zoom = 0, tilt = 0, total = 0;
    for (guint i = 0; i < candidates->len; i++) {
        double weight = exp(PEAKING * (all[0].cost - all[i].cost));
        zoom += weight * log(all[i].focal_px);
        tilt += weight * all[i].tilt;
        total += weight;
    }
    Candidate mean = {.focal_px = exp(zoom / total), .tilt = tilt / total};
    return fit_height(evidence, &mean) && shape_cost(evidence, &mean) < all[0].cost + HOPELESS ? mean : all[0];
}

/* The weighted root mean square, over the candidates, of how lengths across and along the view differ from the best. */
static double disagreement(const Evidence *evidence, const GArray *candidates, const ThrongCamera *best) {
    const Candidate *all = (const Candidate *)candidates->data;
    double sum = 0, total = 0;
    for (guint i = 0; i < candidates->len; i++) {
        ThrongCamera other = camera_of(evidence, &all[i]);
        double weight = exp(all[0].cost - all[i].cost);
        for (int axis = 0; axis < 2; axis++) {
            ThrongPoint foot = evidence->probes[0], step = {axis, 1 - axis};
            sum += weight * throng_square(log(ground_length(&other, foot, step) / ground_length(best, foot, step)));
            total += weight;
        }
    }
    return sqrt(sum / total);
}

/* For heights that no camera explains: one that is right about their size in one place. */
static ThrongCamera usual_camera(const Evidence *evidence) {
    double focal_px = USUAL_FOCAL * MAX(evidence->width, evidence->height), tilt = USUAL_TILT + TILT_SPREAD;
    double distance_m =
        focal_px * THRONG_STATURE_M * cos(tilt) / throng_height_at_foot(evidence->perspective, evidence->probes[0]);
    ThrongCamera camera = throng_camera_looking(evidence->width, evidence->height, focal_px,
                                                fmax(distance_m * sin(tilt), 2 * THRONG_STATURE_M), tilt, 0);
    camera.source = THRONG_SCALE_HEIGHTS;
    camera.uncertainty = 1;
    return camera;
}

ThrongCamera throng_camera_estimate(int width, int height, const ThrongPerspective *perspective,
                                    double height_uncertainty, ThrongVerticals verticals, const ThrongStride *strides,
                                    int stride_count) {
    Evidence evidence = {.width = width, .height = height, .perspective = perspective, .verticals = verticals};
    int taken = MIN(stride_count, MOST_STRIDES);
    for (int i = 0; i < taken; i++) {
        ThrongStride stride = strides[(int64_t)i * stride_count / taken];
        if (is_sized(perspective, stride.foot) && throng_length(stride.velocity) > 0)
            evidence.strides[evidence.stride_count++] = stride;
    }
    place_probes(&evidence);
    evidence.roll = find_roll(&evidence);

    g_autoptr(GArray) candidates = list_candidates(&evidence);
    if (!candidates->len)
        return usual_camera(&evidence);
    keep_likely(candidates);
    Candidate *all = (Candidate *)candidates->data;
    ThrongCamera camera = camera_of(&evidence, &all[0]);
    keep_walkers(&evidence, &camera);
    for (guint i = 0; evidence.stride_count && i < candidates->len; i++)
        all[i].cost += speed_cost(&evidence, &all[i]);
    keep_likely(candidates);

    Candidate mean = mean_of(&evidence, candidates);
    camera = camera_of(&evidence, &mean);
    camera.source = THRONG_SCALE_HEIGHTS;
    camera.uncertainty = hypot(hypot(height_uncertainty, STATURE_SPREAD), disagreement(&evidence, candidates, &camera));
    return camera;
}
