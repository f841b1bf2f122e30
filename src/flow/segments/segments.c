#include "flow/segments/segments.h"

#include <string.h>

#include "core/files/spill.h"

static const double FARTHEST_S = 1;

typedef struct {
    ThrongSegmentation segmentation;
    int64_t offset, size; /* of its labels in `maps` */
} Record;

struct ThrongSegments {
    int columns, rows, cell_px;
    ThrongSpill *records, *maps;
    GByteArray *runs;
};

ThrongSegments *throng_segments_new(int columns, int rows, int cell_px) {
    ThrongSegments *segments = g_new(ThrongSegments, 1);
    *segments = (ThrongSegments){columns, rows, cell_px, throng_spill_new(), throng_spill_new(), g_byte_array_new()};
    return segments;
}

/* Rows are kept as pairs of a label and the length of its run, so that a day's maps stay small. */
void throng_segments_append(ThrongSegments *segments, const ThrongSegmentation *segmentation,
                            const ThrongImagePlane *labels) {
    GByteArray *runs = g_byte_array_set_size(segments->runs, 0);
    for (int y = 0; y < segments->rows; y++) {
        const uint8_t *row = throng_row(labels, y);
        for (int x = 0; x < segments->columns;) {
            uint8_t run[2] = {row[x], 0};
            for (; x < segments->columns && row[x] == run[0] && run[1] < UINT8_MAX; x++)
                run[1]++;
            g_byte_array_append(runs, run, sizeof run);
        }
    }
    Record record = {*segmentation, throng_spill_append(segments->maps, runs->data, runs->len), runs->len};
    throng_spill_append(segments->records, &record, sizeof record);
}

bool throng_segments_check(const ThrongSegments *segments, ThrongError *error) {
    return throng_spill_check(segments->records, error) && throng_spill_check(segments->maps, error);
}

void throng_segments_free(ThrongSegments *segments) {
    if (!segments)
        return;
    throng_spill_free(segments->records);
    throng_spill_free(segments->maps);
    g_byte_array_unref(segments->runs);
    g_free(segments);
}

int throng_segments_count(const ThrongSegments *segments) {
    return segments ? throng_spill_count(segments->records, Record) : 0;
}

int throng_segments_cell_px(const ThrongSegments *segments) {
    return segments->cell_px;
}

ThrongSegmentation throng_segments_get(const ThrongSegments *segments, int index) {
    Record record;
    throng_spill_get(segments->records, index, &record);
    return record.segmentation;
}

static double time_of(const ThrongSegments *segments, int index) {
    return throng_segments_get(segments, index).time_s;
}

int throng_segments_find(const ThrongSegments *segments, double time_s) {
    int low = 0, high = throng_segments_count(segments) - 1;
    if (high < 0)
        return -1;
    while (low < high) {
        int middle = (low + high) / 2;
        if (time_s < (time_of(segments, middle) + time_of(segments, middle + 1)) / 2)
            high = middle;
        else
            low = middle + 1;
    }
    return fabs(time_of(segments, low) - time_s) <= FARTHEST_S ? low : -1;
}

ThrongImagePlane throng_segments_labels(const ThrongSegments *segments, int index) {
    Record record;
    throng_spill_get(segments->records, index, &record);
    g_autofree uint8_t *runs = g_malloc(record.size);
    throng_spill_read(segments->maps, record.offset, runs, record.size);
    ThrongImagePlane labels = throng_plane_new(segments->columns, segments->rows);
    int done = 0;
    for (int64_t i = 0; i < record.size; i += 2) {
        memset(throng_row(&labels, done / labels.width) + done % labels.width, runs[i], runs[i + 1]);
        done += runs[i + 1];
    }
    return labels;
}
