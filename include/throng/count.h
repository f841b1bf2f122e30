/* Counting the people in photographs. Of the options, "roi", "scene", "camera", "threads" and "force" apply. */
#pragma once

#include "throng/analyze.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A count, and an interval that holds the true number nine times in ten. All are NaN if it is unknown. */
typedef struct {
    double count, low, high;
} ThrongCountInterval;

typedef struct {
    char *name;
    ThrongCountInterval people;
    double area_m2; /* NaN unless ground points or a camera file give the scale */
} ThrongZoneCount;

typedef struct {
    char *file;
    char *problem; /* why it could not be counted, or NULL */
    ThrongCountInterval people;
    ThrongZoneCount *zones; /* those of the scene */
    int zone_count;
} ThrongPhotoCount;

/* Its content lasts until throng_counts_clear. */
typedef struct {
    ThrongPhotoCount *photos;
    int photo_count;
    char *notes; /* what to bear in mind, a line each; may be empty */
} ThrongCounts;

/* `inputs` are pictures and folders of pictures, and end with NULL. Unless `folder` is NULL, the tables, the marked
 * pictures and report.html are written there, whole or not at all. A picture that cannot be counted has a `problem`,
 * and the call fails only if every picture has one. */
bool throng_count(const char *const *inputs, const char *folder, const ThrongOptions *options, ThrongProgress progress,
                  ThrongCounts *counts, ThrongError *error);
void throng_counts_clear(ThrongCounts *counts);

#ifdef __cplusplus
}
#endif
