/* Everything that a user can choose for an analysis. */
#pragma once

#include "core/settings.h"
#include "detect/model/scheduler.h"
#include "fit/calibrate/effort.h"
#include "fit/scenario/derive.h"
#include "fit/validate/comparison.h"
#include "flow/optical/optical.h"
#include "flow/segments/segmenter.h"
#include "foreground/mixture.h"
#include "formats/scene/scene_file.h"
#include "formats/simulators/export.h"
#include "formats/tracks/trajectory_file.h"
#include "pipeline/survey/sampler.h"
#include "pipeline/watch_settings.h"
#include "report/overlay.h"
#include "run/run.h"
#include "study/settings.h"
#include "throng/options.h"
#include "tracking/tracker.h"

/* Each module's settings. A new member also needs a row in the list of tables in options.c. */
typedef struct {
    ThrongImportSettings import;
    ThrongExportSettings export;
    ThrongCameraSettings camera;
    ThrongSurveySettings survey;
    ThrongTrackerSettings tracking;
    ThrongSchedulerSettings model;
    ThrongForegroundSettings foreground;
    ThrongOpticalSettings optical;
    ThrongOverlaySettings overlay;
    ThrongSegmentSettings segments;
    ThrongFlowSettings flows;
    ThrongGroupSettings groups;
    ThrongMeasureSettings measures;
    ThrongAlertSettings alerts;
    ThrongWatchSettings watch;
    ThrongScenarioSettings scenario;
    ThrongFittingSettings calibration;
    ThrongValidationSettings validation;
    ThrongStudySettings study;
} ThrongSettings;

struct ThrongOptions {
    char *scene, *camera, *roi, *counts, *detections, *model, *survey; /* paths, or NULL */
    char *classes, *format, *columns, *unit, *align, *start_time;
    char *plan, *layers;   /* of an export */
    double time_offset_s;  /* NaN: none was given */
    double fps;            /* 0: the input's own */
    double start_s, end_s; /* the period to analyse */
    int frames;            /* 0: all */
    int threads;
    int effort; /* a ThrongAuditEffort */
    /* For a further view of the footage (views.h), and otherwise zero. */
    ThrongCrop pane;
    double survey_end_s; /* the camera turns away then */
    bool stages[THRONG_STAGE_COUNT];
    bool save_flow, save_masks, overlay, force;
    ThrongSettings settings;
    GPtrArray *simulation; /* of "name=value": the simulator's settings that were given, which overrule a scenario's */
};

/* Every option that was given and every setting, as "name=value". */
void throng_options_record(const ThrongOptions *options, ThrongRun *run);
