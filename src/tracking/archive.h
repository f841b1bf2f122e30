/* The detections that are settled as one person's. They wait in a spill, so that someone who stands for hours takes
 * no more memory than a passer-by. */
#pragma once

#include "core/error.h"
#include "tracking/course.h"

/* One person in the archive. Start from zero. */
typedef struct {
    int64_t last_offset;
    int count, first_frame, last_frame;
    float confidence_sum;
} ThrongArchived;

typedef struct ThrongArchive ThrongArchive;

/* People whose detections' confidences sum to less than `least_confidence_sum` are forgotten. */
ThrongArchive *throng_archive_new(double least_confidence_sum);
/* Observations come in order of time. Those that are no later than the person's last are left out. */
void throng_archive_add(ThrongArchive *archive, ThrongArchived *person, const ThrongObservation *observations,
                        int count);
/* Nothing more will be added to the person. */
void throng_archive_close(ThrongArchive *archive, const ThrongArchived *person);

/* Orders the people by arrival, and returns how many there are. */
int throng_archive_finish(ThrongArchive *archive);
/* Refills `observations`, an array of ThrongObservation. It is left empty if the spill has failed. */
void throng_archive_load(const ThrongArchive *archive, int index, GArray *observations);
bool throng_archive_check(const ThrongArchive *archive, ThrongError *error);
void throng_archive_free(ThrongArchive *archive);
