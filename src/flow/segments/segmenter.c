#include "flow/segments/segmenter.h"

#include "flow/segments/absorb.h"
#include "flow/segments/footing.h"
#include "flow/segments/kmeans.h"

/* From this speed up, only the direction counts. */
static const float WALKING_M_S = 0.4F;

const ThrongSetting throng_segment_settings[] = {
    THRONG_NUMBER(
        ThrongSegmentSettings, apart_degrees, 55, 10, 180,
        "How far headings must differ to make a new segment. Larger values give fewer segments, and 180 gives one."),
    THRONG_NUMBER(ThrongSegmentSettings, least_bodies, 0.3, 0, 50,
                  "Blobs smaller than this many people's boxes are absorbed. Larger values give cleaner segments and "
                  "lose lone walkers."),
    {0},
};

ThrongSegmentSettings throng_segment_defaults(void) {
    ThrongSegmentSettings settings;
    throng_settings_reset(throng_segment_settings, &settings);
    return settings;
}

struct ThrongSegmenter {
    ThrongSegmentSettings settings;
    ThrongPerspective perspective; /* in cells */
    ThrongFooting footing;
    ThrongMeans means;
    ThrongImagePlane labels;
    ThrongFeature *features; /* of the foreground's cells, row by row */
};

ThrongSegmenter *throng_segmenter_new(const ThrongCamera *camera, const ThrongPerspective *perspective,
                                      const ThrongMotion *motion, ThrongSegmentSettings settings) {
    ThrongSegmenter *segmenter = g_new(ThrongSegmenter, 1);
    *segmenter = (ThrongSegmenter){
        .settings = settings,
        .perspective = throng_perspective_scaled(*perspective, 1.0 / motion->u.cell_px),
        .footing = throng_footing_new(camera, &motion->u),
        .labels = throng_plane_new(motion->u.columns, motion->u.rows),
        .features = g_new(ThrongFeature, (size_t)motion->u.columns * motion->u.rows),
    };
    return segmenter;
}

void throng_segmenter_free(ThrongSegmenter *segmenter) {
    if (!segmenter)
        return;
    throng_footing_clear(&segmenter->footing);
    throng_plane_clear(&segmenter->labels);
    g_free(segmenter->features);
    g_free(segmenter);
}

static ThrongParcel parcel_at(const ThrongSegmenter *segmenter, const ThrongMotion *motion, int x, int y) {
    int cell = y * motion->u.columns + x;
    return throng_foothold_parcel(&segmenter->footing.cells[cell], motion->u.values[cell], motion->v.values[cell], 1);
}

/* Labels the foreground 1, and lists its features. */
static int list_features(ThrongSegmenter *segmenter, const ThrongMotion *motion, const ThrongImagePlane *foreground) {
    ThrongImagePlane *labels = &segmenter->labels;
    float per_cell = 1 / hypotf((float)labels->width, (float)labels->height);
    int count = 0, size = motion->u.cell_px;
    throng_plane_fill(labels, 0);
    for (int y = 0; y < labels->height; y++) {
        const uint8_t *mask = throng_row(foreground, MIN(y * size + size / 2, foreground->height - 1));
        for (int x = 0; x < labels->width; x++) {
            if (!mask[MIN(x * size + size / 2, foreground->width - 1)])
                continue;
            ThrongParcel parcel = parcel_at(segmenter, motion, x, y);
            if (isnan(parcel.at.x))
                continue;
            float speed = MAX(WALKING_M_S, sqrtf(parcel.vx * parcel.vx + parcel.vy * parcel.vy));
            segmenter->features[count++] =
                (ThrongFeature){x * per_cell, y * per_cell, parcel.vx / speed, parcel.vy / speed};
            throng_row(labels, y)[x] = 1;
        }
    }
    return count;
}

typedef struct {
    int cells;
    ThrongPoint at, velocity;
} Sums;

static void assign(ThrongSegmenter *segmenter, const ThrongMotion *motion, Sums *sums) {
    const ThrongFeature *feature = segmenter->features;
    for (int y = 0; y < segmenter->labels.height; y++) {
        uint8_t *row = throng_row(&segmenter->labels, y);
        for (int x = 0; x < segmenter->labels.width; x++) {
            if (!row[x])
                continue;
            row[x] = (uint8_t)(1 + throng_means_nearest(&segmenter->means, *feature++));
            ThrongParcel parcel = parcel_at(segmenter, motion, x, y);
            sums[row[x]].velocity = throng_add(sums[row[x]].velocity, (ThrongPoint){parcel.vx, parcel.vy});
            sums[row[x]].cells++;
        }
    }
    for (int label = 1; label <= segmenter->means.count; label++)
        sums[label] = (Sums){.velocity = throng_scale(sums[label].velocity, 1.0 / MAX(sums[label].cells, 1))};
}

/* Lists the segments that outlived absorption, and numbers their labels anew without gaps. */
static void describe(ThrongSegmenter *segmenter, Sums *sums, ThrongSegmentation *segmentation) {
    uint8_t renamed[THRONG_MOST_SEGMENTS + 1] = {0};
    segmentation->count = 0;
    segmentation->people = 0;
    for (int y = 0; y < segmenter->labels.height; y++) {
        uint8_t *row = throng_row(&segmenter->labels, y);
        for (int x = 0; x < segmenter->labels.width; x++) {
            if (!row[x])
                continue;
            Sums *sum = &sums[row[x]];
            if (!sum->cells++)
                renamed[row[x]] = (uint8_t)++segmentation->count;
            sum->at = throng_add(sum->at, (ThrongPoint){x + 0.5, y + 0.5});
            row[x] = renamed[row[x]];
        }
    }
    for (int label = 1; label <= segmenter->means.count; label++)
        if (renamed[label])
            segmentation->segments[renamed[label] - 1] = (ThrongSegment){
                .id = segmenter->means.ids[label - 1],
                .at_px = throng_scale(sums[label].at, (double)segmenter->footing.cell_px / sums[label].cells),
                .velocity = sums[label].velocity,
            };
}

/* The velocity is that of the people, if there are any: the flow that spills around them is slower. */
static void count_people(const ThrongSegmenter *segmenter, const ThrongMotion *motion, const ThrongMap *people,
                         ThrongSegmentation *segmentation) {
    for (int row = 0, cell = 0; row < people->rows; row++) {
        for (int column = 0; column < people->columns; column++, cell++) {
            if (!(people->values[cell] > 0))
                continue;
            int there = throng_map_cell_under(&motion->u, people, column, row);
            int label = throng_row(&segmenter->labels, there / motion->u.columns)[there % motion->u.columns];
            segmentation->people += people->values[cell];
            ThrongParcel parcel = parcel_at(segmenter, motion, there % motion->u.columns, there / motion->u.columns);
            if (!label || isnan(parcel.at.x))
                continue;
            ThrongSegment *segment = &segmentation->segments[label - 1];
            segment->people += people->values[cell];
            segment->velocity = throng_between(segment->velocity, (ThrongPoint){parcel.vx, parcel.vy},
                                               people->values[cell] / segment->people);
        }
    }
}

const ThrongImagePlane *throng_segmenter_push(ThrongSegmenter *segmenter, const ThrongMotion *motion,
                                              const ThrongImagePlane *foreground, const ThrongMap *people,
                                              ThrongSegmentation *segmentation) {
    Sums sums[THRONG_MOST_SEGMENTS + 1] = {0};
    int count = list_features(segmenter, motion, foreground);
    throng_means_update(&segmenter->means, segmenter->features, count, segmenter->settings.apart_degrees * G_PI / 180);
    assign(segmenter, motion, sums);
    throng_absorb_blobs(&segmenter->labels, &segmenter->perspective, segmenter->settings.least_bodies);
    describe(segmenter, sums, segmentation);
    count_people(segmenter, motion, people, segmentation);
    return &segmenter->labels;
}
