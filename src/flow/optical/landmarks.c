#include "flow/optical/landmarks.h"

enum {
    PIXELS = THRONG_PATCH * THRONG_PATCH,
    MOST_STEPS = 5,
    LEAST_AGREEING = 6,
    HYPOTHESES = 12
};

/* The mean squared slope, in grey levels a pixel, across a landmark's weakest direction. */
static const float LEAST_TEXTURE = 1;
/* A match leaves no more than this share of the landmark's variance unexplained. */
static const float MOST_UNEXPLAINED = 0.4F;
static const float SETTLED_PX = 0.04F;
static const double AGREEMENT_PX = 0.4;
/* The standard deviation of the agreeing landmarks' places, as a share of each side. A caption's are closer. */
static const double LEAST_SPREAD = 0.12;

THRONG_INLINE float mean_of(const ThrongLanes rows[THRONG_PATCH]) {
    ThrongLanes sum = {0};
    for (int y = 0; y < THRONG_PATCH; y++)
        sum += rows[y];
    return throng_lanes_sum(&sum) / PIXELS;
}

THRONG_INLINE float texture_of(const ThrongPatch *patch) {
    float half_gap = (patch->xx - patch->yy) / 2;
    return ((patch->xx + patch->yy) / 2 - sqrtf(half_gap * half_gap + patch->xy * patch->xy)) / PIXELS;
}

THRONG_INLINE float variance_of(const ThrongPatch *patch) {
    float mean = mean_of(patch->pixels);
    ThrongLanes squares = {0};
    for (int y = 0; y < THRONG_PATCH; y++)
        squares += (patch->pixels[y] - mean) * (patch->pixels[y] - mean);
    return throng_lanes_sum(&squares) / PIXELS;
}

THRONG_KERNEL void throng_landmarks_choose(ThrongLandmarks *landmarks, const ThrongPyramidLevel *level) {
    float best[THRONG_MOST_LANDMARKS] = {0};
    ThrongPatch patch;
    for (int y = 0; y < THRONG_PATCH; y++)
        patch.weights[y] = (ThrongLanes){0} + 1;
    int width = level->width - THRONG_PATCH, height = level->height - THRONG_PATCH;
    for (patch.top = 1; patch.top < height; patch.top += THRONG_PATCH / 2) {
        for (patch.left = 1; patch.left < width; patch.left += THRONG_PATCH / 2) {
            int tile = patch.top * THRONG_LANDMARK_ROWS / height * THRONG_LANDMARK_COLUMNS +
                       patch.left * THRONG_LANDMARK_COLUMNS / width;
            throng_patch_take(&patch, level);
            if (texture_of(&patch) > best[tile]) {
                best[tile] = texture_of(&patch);
                landmarks->patches[tile] = patch;
            }
        }
    }
    landmarks->count = 0;
    for (int tile = 0; tile < THRONG_MOST_LANDMARKS; tile++) {
        if (best[tile] >= LEAST_TEXTURE) {
            landmarks->variances[landmarks->count] = variance_of(&landmarks->patches[tile]);
            landmarks->patches[landmarks->count++] = landmarks->patches[tile];
        }
    }
}

/* Moves `shift` onto the best match nearby and returns its cost. Brightness is left out of the comparison. */
THRONG_KERNEL static float seek(const ThrongPatch *patch, const ThrongPyramidLevel *level, ThrongDisplacement *shift) {
    for (int step = 1;; step++) {
        ThrongFit fit;
        throng_patch_compare(patch, level, *shift, &fit);
        float brighter = mean_of(fit.difference);
        for (int y = 0; y < THRONG_PATCH; y++)
            fit.difference[y] -= brighter;
        *shift = throng_patch_step(patch, &fit);
        if (step == MOST_STEPS || throng_shift_gap(*shift, fit.shift) < SETTLED_PX)
            return fit.cost - brighter * brighter;
    }
}

typedef struct {
    ThrongPoint at, moved;
} Sighting;

static ThrongPoint movement(ThrongPose pose, ThrongPoint at) {
    return throng_add(pose.shift,
                      (ThrongPoint){pose.warp.x * at.x - pose.warp.y * at.y, pose.warp.x * at.y + pose.warp.y * at.x});
}

/* Least squares. `spread` becomes the variance of the places along each axis. */
static ThrongPose fit_pose(const Sighting *sightings, int count, ThrongPoint *spread) {
    Sighting mean = {0};
    for (int i = 0; i < count; i++) {
        mean.at = throng_between(mean.at, sightings[i].at, 1.0 / (i + 1));
        mean.moved = throng_between(mean.moved, sightings[i].moved, 1.0 / (i + 1));
    }
    ThrongPoint warp = {0, 0}, squares = {0, 0};
    for (int i = 0; i < count; i++) {
        ThrongPoint at = throng_subtract(sightings[i].at, mean.at);
        warp =
            throng_add(warp, (ThrongPoint){throng_dot(at, sightings[i].moved), throng_cross(at, sightings[i].moved)});
        squares = throng_add(squares, (ThrongPoint){at.x * at.x, at.y * at.y});
    }
    ThrongPose pose = {.warp = throng_scale(warp, 1 / (squares.x + squares.y))};
    pose.shift = throng_subtract(mean.moved, movement(pose, mean.at));
    *spread = throng_scale(squares, 1.0 / count);
    return pose;
}

static int gather(const Sighting *sightings, int count, ThrongPose pose, Sighting *agreeing) {
    int agreed = 0;
    for (int i = 0; i < count; i++) {
        ThrongPoint miss = throng_subtract(sightings[i].moved, movement(pose, sightings[i].at));
        agreeing[agreed] = sightings[i];
        agreed += throng_dot(miss, miss) < AGREEMENT_PX * AGREEMENT_PX;
    }
    return agreed;
}

/* The guess, or the pose of two landmarks far apart, whichever more of them agree with. */
static ThrongPose likeliest(const Sighting *sightings, int count, ThrongPose guess) {
    Sighting agreeing[THRONG_MOST_LANDMARKS];
    int most = gather(sightings, count, guess, agreeing);
    for (int k = 0; k < HYPOTHESES && 2 * most <= count; k++) {
        int first = k * count / (2 * HYPOTHESES);
        ThrongPoint spread;
        ThrongPose pose = fit_pose((Sighting[]){sightings[first], sightings[first + count / 2]}, 2, &spread);
        int agreed = gather(sightings, count, pose, agreeing);
        guess = agreed > most ? pose : guess;
        most = MAX(most, agreed);
    }
    return guess;
}

ThrongConsensus throng_landmarks_find(const ThrongLandmarks *landmarks, const ThrongPyramidLevel *level,
                                      ThrongPose guess) {
    Sighting sightings[THRONG_MOST_LANDMARKS], agreeing[THRONG_MOST_LANDMARKS];
    const ThrongConsensus none = {guess, 0};
    int count = 0, agreed = 0;
    for (int i = 0; i < landmarks->count; i++) {
        const ThrongPatch *patch = &landmarks->patches[i];
        ThrongPoint at = {patch->left + (THRONG_PATCH - level->width) / 2.0,
                          patch->top + (THRONG_PATCH - level->height) / 2.0};
        ThrongPoint expected = movement(guess, at);
        ThrongDisplacement shift = {(float)expected.x, (float)expected.y};
        if (seek(patch, level, &shift) < MOST_UNEXPLAINED * landmarks->variances[i])
            sightings[count++] = (Sighting){at, {shift.x, shift.y}};
    }
    if (count < LEAST_AGREEING)
        return none;
    ThrongPose pose = likeliest(sightings, count, guess);
    ThrongPoint spread = {0, 0};
    for (int round = 0; round < 2; round++) {
        agreed = gather(sightings, count, pose, agreeing);
        if (agreed < LEAST_AGREEING)
            return none;
        pose = fit_pose(agreeing, agreed, &spread);
    }
    if (sqrt(spread.x) < LEAST_SPREAD * level->width || sqrt(spread.y) < LEAST_SPREAD * level->height)
        return none;
    return (ThrongConsensus){pose, (double)agreed / landmarks->count};
}
