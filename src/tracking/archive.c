#include "tracking/archive.h"

#include <string.h>

#include "core/files/spill.h"
#include "tracking/tracklets.h"

/* A person's records are chained from the last to the first. */
typedef struct {
    int64_t previous_offset, count;
    ThrongObservation observations[THRONG_MOST_WINDOW_FRAMES];
} Record;

struct ThrongArchive {
    double least_confidence_sum;
    ThrongSpill *records;
    GArray *people; /* of ThrongArchived */
};

ThrongArchive *throng_archive_new(double least_confidence_sum) {
    ThrongArchive *archive = g_new(ThrongArchive, 1);
    *archive =
        (ThrongArchive){least_confidence_sum, throng_spill_new(), g_array_new(FALSE, FALSE, sizeof(ThrongArchived))};
    return archive;
}

void throng_archive_add(ThrongArchive *archive, ThrongArchived *person, const ThrongObservation *observations,
                        int count) {
    Record record = {.previous_offset = person->last_offset};
    for (int i = 0; i < count; i++) {
        if (person->count > 0 && observations[i].frame <= person->last_frame)
            continue;
        record.observations[record.count++] = observations[i];
        person->first_frame = person->count++ ? person->first_frame : observations[i].frame;
        person->last_frame = observations[i].frame;
        person->confidence_sum += observations[i].detection.confidence;
    }
    if (record.count > 0)
        person->last_offset = throng_spill_append(archive->records, &record, sizeof record);
}

void throng_archive_close(ThrongArchive *archive, const ThrongArchived *person) {
    if (person->confidence_sum >= archive->least_confidence_sum)
        g_array_append_val(archive->people, *person);
}

static int by_arrival(const void *a, const void *b) {
    return ((const ThrongArchived *)a)->first_frame - ((const ThrongArchived *)b)->first_frame;
}

int throng_archive_finish(ThrongArchive *archive) {
    g_array_sort(archive->people, by_arrival);
    return (int)archive->people->len;
}

void throng_archive_load(const ThrongArchive *archive, int index, GArray *observations) {
    const ThrongArchived *person = &g_array_index(archive->people, ThrongArchived, index);
    g_array_set_size(observations, person->count);
    Record record = {.previous_offset = person->last_offset};
    for (int left = person->count; left > 0; left -= (int)record.count) {
        throng_spill_read(archive->records, record.previous_offset, &record, sizeof record);
        if (record.count == 0) {
            g_array_set_size(observations, 0);
            return;
        }
        memcpy(&g_array_index(observations, ThrongObservation, left - record.count), record.observations,
               record.count * sizeof(ThrongObservation));
    }
}

bool throng_archive_check(const ThrongArchive *archive, ThrongError *error) {
    return throng_spill_check(archive->records, error);
}

void throng_archive_free(ThrongArchive *archive) {
    throng_spill_free(archive->records);
    g_array_unref(archive->people);
    g_free(archive);
}
