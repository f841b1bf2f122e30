/* Reading what `throng vr` recorded, as docs/study-folder.md describes it. A file may end in half a line. */
#pragma once

#include "core/error.h"
#include "core/geometry.h"

typedef struct {
    double time_s;
    char *type, *name, *detail;
} ThrongLogged;

/* One attempt at a trial. Owns everything that it points to. */
typedef struct {
    char *folder;
    char *participant, *name, *device;
    int number, attempt;
    bool training;
    double origin_unix_s, utc_offset_s;
    GArray *events; /* of ThrongLogged, in order of time */
} ThrongRecord;

typedef struct {
    double time_s;
    ThrongPoint at;
    double heading_deg, yaw_deg, pitch_deg, roll_deg; /* the body's, and the head's */
} ThrongRecordedPose;

/* Angles are anticlockwise from x seen from above, and up from the horizon. */
typedef struct {
    double time_s, azimuth_deg, elevation_deg;
} ThrongGaze;

/* Of ThrongRecord, by participant, number and attempt. There is at least one. */
GPtrArray *throng_records_read(const char *study, ThrongError *error);
/* The first event of that type or name, or NULL. */
const ThrongLogged *throng_record_find(const ThrongRecord *record, const char *word);
/* Of ThrongRecordedPose. */
GArray *throng_record_poses(const ThrongRecord *record, ThrongError *error);
/* Of ThrongGaze: what the device's eye tracker gave, with gaps where it lost the eyes. Empty without one. */
GArray *throng_record_eyes(const ThrongRecord *record, ThrongError *error);
