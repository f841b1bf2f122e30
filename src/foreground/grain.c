#include "foreground/grain.h"

#include <gsl/gsl_fit.h>

#include "core/kernel.h"
#include "foreground/masks.h"

enum {
    BANDS = 8,
    LAGS = 20,
    FAR_LAGS = 3, /* the last ones, which stand for unrelated pixels */
    MOST_SAMPLES = 12,
    LEAST_PIXELS = 500, /* of a band */
    SMALLEST_PX = 8,
};

static const double UNRELATED_SHARE = 0.8, HEIGHT_IN_GRAINS = 6, USUAL_ASPECT = 0.42;

typedef struct {
    double differences[LAGS], pixels[LAGS];
} Band;

THRONG_KERNEL static void add_row(Band *band, const uint8_t *row, const uint8_t *mask, int width, const int *lags) {
    for (int k = 0; k < LAGS; k++) {
        int difference = 0, pixels = 0;
        for (int x = lags[k]; x < width; x++) {
            difference += abs(row[x] - row[x - lags[k]]) & mask[x];
            pixels += mask[x] & 1;
        }
        band->differences[k] += difference;
        band->pixels[k] += pixels;
    }
}

/* NaN if the band cannot tell. */
static double band_height(const Band *band, const int *lags) {
    if (band->pixels[LAGS - 1] < LEAST_PIXELS)
        return NAN;
    double wanted = 0, before = 0;
    for (int k = LAGS - FAR_LAGS; k < LAGS; k++)
        wanted += UNRELATED_SHARE * band->differences[k] / band->pixels[k] / FAR_LAGS;
    for (int k = 0; k < LAGS; k++) {
        double difference = band->differences[k] / band->pixels[k], lag_before = k ? lags[k - 1] : 0;
        if (difference > wanted)
            return HEIGHT_IN_GRAINS * (lag_before + (lags[k] - lag_before) * (wanted - before) / (difference - before));
        before = difference;
    }
    return NAN;
}

static bool fit_bands(const Band *bands, const int *lags, int height, ThrongPerspective *perspective) {
    double feet[BANDS], heights[BANDS], weights[BANDS], sum = 0, total = 0, least = INFINITY;
    size_t count = 0;
    for (int i = 0; i < BANDS; i++) {
        heights[count] = band_height(&bands[i], lags);
        if (isnan(heights[count]))
            continue;
        feet[count] = (i + 0.5) * height / BANDS + heights[count] / 2;
        weights[count] = bands[i].pixels[0];
        sum += weights[count] * heights[count];
        total += weights[count];
        least = MIN(least, heights[count]);
        count++;
    }
    if (!count)
        return false;
    double at_origin = 0, per_y = 0, unused[4];
    if (count > 2)
        gsl_fit_wlinear(feet, 1, weights, 1, heights, 1, count, &at_origin, &per_y, &unused[0], &unused[1], &unused[2],
                        &unused[3]);
    bool slopes = per_y > 0 && per_y < 1;
    *perspective = (ThrongPerspective){slopes ? at_origin : sum / total, 0, slopes ? per_y : 0,
                                       MAX(least / 2, SMALLEST_PX), USUAL_ASPECT};
    return true;
}

bool throng_grain_perspective(const ThrongSample *samples, int count, const ThrongImagePlane *region,
                              ThrongPerspective *perspective) {
    int lags[LAGS];
    for (int k = 0; k < LAGS; k++)
        lags[k] = MAX((int)pow(region->width / 8.0, k / (LAGS - 1.0)), k + 1);
    Band bands[BANDS] = {0};
    ThrongImagePlane mask = throng_plane_new(region->width, region->height);
    for (int i = 0; i < count; i += (count + MOST_SAMPLES - 1) / MOST_SAMPLES) {
        const ThrongImagePlane *luma = &samples[i].picture.y;
        throng_plane_copy(&mask, &samples[i].mask);
        throng_mask_keep(&mask, region);
        for (int y = 0; y < luma->height; y += 2)
            add_row(&bands[y * BANDS / luma->height], throng_row(luma, y), throng_row(&mask, y), luma->width, lags);
    }
    throng_plane_clear(&mask);
    return fit_bands(bands, lags, region->height, perspective);
}
