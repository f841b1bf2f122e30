/* A run: everything found in one input. The pipeline fills it; the run folder and the report are views of it. */
#pragma once

#include "core/field.h"
#include "core/files/spill.h"
#include "core/image.h"
#include "core/site.h"
#include "core/tracks.h"
#include "flow/paths/flows.h"
#include "flow/segments/segments.h"
#include "groups/groups.h"
#include "measure/alerts.h"
#include "measure/measures.h"
#include "run/simulated.h"
#include "run/stills.h"
#include "scene/camera.h"
#include "scene/split_screen.h"
#include "throng/results.h"
#include "tracking/quality.h"

typedef enum {
    THRONG_STAGE_DECODE,
    THRONG_STAGE_SURVEY,
    THRONG_STAGE_FOREGROUND,
    THRONG_STAGE_FLOW,
    THRONG_STAGE_SEGMENTS,
    THRONG_STAGE_COUNTS,
    THRONG_STAGE_FLOWS,
    THRONG_STAGE_TRACKS,
    THRONG_STAGE_GROUPS,
    THRONG_STAGE_MEASURES,
    THRONG_STAGE_REPORT,
    THRONG_STAGE_COUNT,
} ThrongStage;

typedef struct {
    double cpu_s;
    char *skipped; /* why it has no result, as a sentence for the user; NULL if it ran */
} ThrongStageOutcome;

/* The people in view in one frame, with a 90 % interval. NaN where the frame was not observed. */
typedef struct {
    int frame;
    float count, low, high;
    double time_s;
} ThrongCountRow;

/* A frame that is one of the scene's counted pictures. */
typedef struct {
    int index, frame;
    double shown; /* the count from the audits alone; NaN if it was not observed */
} ThrongSpotted;

enum {
    THRONG_AUDITED_FRAMES = 3
};

/* An audited frame that is kept as evidence. */
typedef struct {
    ThrongStill still; /* zeroed if there is none */
    GArray *heads;     /* of ThrongPoint: one for each person counted */
} ThrongAuditedFrame;

/* A period in which the camera showed something other than the run's view, for at least THRONG_LEAST_VIEW_S. */
typedef struct {
    double from_s, to_s;
} ThrongAbsence;
#define THRONG_LEAST_VIEW_S 5.0

typedef struct {
    char *path;
    char *format; /* the codec, or the trajectory format */
    bool is_video;
    int width, height;
    double fps;
    int first_frame, last_frame;
    double start_s, end_s; /* of the first and the last frame analysed */
    char *start_time;      /* the wall clock at 0 s, ISO 8601; or NULL */
} ThrongInput;

/* Owns everything that it points to. Pixels are the video's own. Whatever a skipped stage would fill is empty. */
typedef struct ThrongRun {
    ThrongInput input;
    GPtrArray *settings; /* of "name=value", as they were in effect */
    GPtrArray *warnings; /* of sentences for the user */
    char *partial;       /* how far it got before it was stopped, as sentences; NULL if it is whole */
    char *folder;        /* where it was saved, or NULL */
    ThrongStageOutcome stages[THRONG_STAGE_COUNT];
    ThrongCamera camera;
    ThrongPerspective perspective;
    ThrongSite site;

    ThrongTracks *boxes;        /* by the video's frame numbers */
    ThrongTracks *trajectories; /* same ids */
    ThrongTrackQuality track_quality;
    ThrongSpill *shakes;      /* of ThrongPoint, one for each frame that was tracked; see throng_run_shake */
    ThrongSpill *counts;      /* of ThrongCountRow, one for each frame */
    const char *count_method; /* a static phrase, such as "tracks" */
    double unsized_s;         /* when people first came whose size the survey had not learnt; else 0 */
    GArray *spotted;          /* of ThrongSpotted, by rising frame */
    ThrongField *field;
    ThrongSegments *segments;
    ThrongFlows flows;
    ThrongGroups groups;
    ThrongMeasures *measures;
    ThrongAlerts alerts;
    ThrongSimulated *simulated; /* NULL unless the people are the simulator's */

    ThrongPanes panes;   /* of a split screen */
    GArray *absences;    /* of ThrongAbsence, rising */
    ThrongBox kept_view; /* if the camera was knocked aside, the part of the first view that it still shows */
    ThrongAuditedFrame audited[THRONG_AUDITED_FRAMES]; /* the first, the fullest, and the last */
    ThrongStill busiest;
    ThrongStills *stills; /* spread over the run */
    ThrongPicture empty;  /* the scene without its people, at the working size and as far as the survey saw it */
    bool blur_people;     /* in every picture made of the footage */
} ThrongRun;

/* The word for it in `--only` and run.json. */
const char *throng_stage_name(ThrongStage stage);

ThrongRun *throng_run_new(void);
void throng_run_warn(ThrongRun *run, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Marks it as partial, also in the first of its warnings. The sentence says how far it got. */
void throng_run_stopped(ThrongRun *run, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* The first reason given stands. */
void throng_run_skip(ThrongRun *run, ThrongStage stage, const char *format, ...) G_GNUC_PRINTF(3, 4);
void throng_audited_frame_clear(ThrongAuditedFrame *audited);
/* Drops any tracks, and skips what builds on them. */
void throng_run_skip_tracks(ThrongRun *run, const char *reason);
/* The wall clock at that time of the input; NULL if the run has none. The caller releases it. */
GDateTime *throng_run_clock(const ThrongRun *run, double time_s);
/* Positions in a run are steadied. Add this to one to get its place in that frame as filmed. */
ThrongPoint throng_run_shake(const ThrongRun *run, int frame);

static inline bool throng_run_has(const ThrongRun *run, ThrongStage stage) {
    return !run->stages[stage].skipped;
}
