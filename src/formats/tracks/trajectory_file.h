/* Trajectory files: other tools' as input, and the run's trajectories.txt. */
#pragma once

#include "core/limits.h"
#include "core/settings.h"
#include "formats/scene/scene_file.h"

/* With levels: the tracks as the measures have them, in parts on the sheet (core/levels.h). */
#define THRONG_SHEET_TRAJECTORIES_FILE "trajectories-sheet.txt"
#define THRONG_TRAJECTORIES_FILE "trajectories.txt"
/* Stands in its header if the metres are an estimate. */
#define THRONG_ESTIMATED_REMARK "scale: estimated"

typedef struct {
    double longest_gap_s;
    int ucy_width, ucy_height;
} ThrongImportSettings;

/* To be listed under "import". */
extern const ThrongSetting throng_import_settings[];
ThrongImportSettings throng_import_defaults(void);

typedef struct {
    const char *format, *unit;   /* NULL: as the file shows */
    double fps;                  /* 0: as the file states */
    double start_s, end_s;       /* the period to keep; an end of 0 is none */
    int frames;                  /* how many frame numbers to keep; 0 is all */
    int frame_at_zero;           /* as in a ThrongClock */
    const char *columns, *align; /* as --columns and --align give them, or NULL */
    double offset_s;             /* added to the file's times, if it `is_offset` */
    bool is_offset;
    bool is_own;              /* a run's file, whose empty times were observed */
    const ThrongScene *scene; /* for files in pixels; may be NULL */
    ThrongImportSettings settings;
} ThrongImport;

/* Whether the path is text or another simulator's result, and so no video. */
bool throng_is_trajectory_file(const char *path);
/* Fills the run's trajectories, input (but for its start time) scale source and, if the file has one, walkable area,
 * and adds warnings. The caller checks the pace. */
bool throng_trajectories_read(const char *path, const ThrongImport *import, ThrongRun *run, ThrongError *error);

ThrongRunWriter throng_trajectories_write;
/* Reads what that wrote. `tracks` stays NULL if there was no one. */
bool throng_trajectories_load(const char *path, int frame_at_zero, ThrongTracks **tracks, ThrongError *error);
