/* What is found about one trial, and the tables that describe each measure and curve. */
#pragma once

#include "formats/scenario/study_folder.h"
#include "study/curve.h"
#include "study/settings.h"

/* Of the curves, and of the steps in which movement is followed. */
#define THRONG_STUDY_RATE_HZ 20
/* Poses further apart have a gap between them: the page was hidden, or hung. */
#define THRONG_POSE_GAP_S 1.5

/* Each is measured for the eyes and for the head, and the two are never mixed. */
typedef enum {
    THRONG_LOOK_TURN, /* the three angles come first */
    THRONG_LOOK_HEADING,
    THRONG_LOOK_WALKING,
    THRONG_LOOK_ANGLES,
    THRONG_LOOK_RATE = THRONG_LOOK_ANGLES,
    THRONG_LOOK_DURATION,
    THRONG_LOOK_MEASURES,
} ThrongLookMeasure;

typedef enum {
    THRONG_EYES,
    THRONG_HEAD,
    THRONG_LOOKERS,
} ThrongLooker;

typedef enum {
    THRONG_STUDY_DELAY,
    THRONG_STUDY_SPEED,
    THRONG_STUDY_WALKING_SPEED,
    THRONG_STUDY_EXIT_TIME,
    THRONG_STUDY_PATH,
    THRONG_STUDY_LOOKING, /* see throng_look_measure */
    THRONG_STUDY_PULSE = THRONG_STUDY_LOOKING + THRONG_LOOKERS * THRONG_LOOK_MEASURES,
    THRONG_STUDY_PULSE_BEFORE,
    THRONG_STUDY_PULSE_CHANGE,
    THRONG_STUDY_CONDUCTANCE_BEFORE,
    THRONG_STUDY_CONDUCTANCE_CHANGE,
    THRONG_STUDY_CONDUCTANCE_RISE,
    THRONG_STUDY_CONDUCTANCE_STEEPEST,
    THRONG_STUDY_MEASURES,
} ThrongStudyMeasure;

static inline int throng_look_measure(int looker, int measure) {
    return THRONG_STUDY_LOOKING + looker * THRONG_LOOK_MEASURES + measure;
}

typedef enum {
    THRONG_CURVE_SPEED,
    THRONG_CURVE_PULSE,
    THRONG_CURVE_CONDUCTANCE,
    THRONG_CURVE_CONDUCTANCE_SLOPE,
    THRONG_CURVES,
} ThrongStudyCurve;

typedef struct {
    const char *key; /* in files */
    const char *title, *unit;
    int decimals; /* for reading; files have two more */
    const char *topic;
} ThrongQuantity;

extern const ThrongQuantity throng_study_measures[THRONG_STUDY_MEASURES], throng_study_curves[THRONG_CURVES];
/* "eye" and "head". */
extern const char *const throng_looker_names[THRONG_LOOKERS];

enum {
    THRONG_ANGLE_BINS = 37 /* of 10°, centred on -180° to 180° */
};

typedef struct {
    GArray *fixations;                                    /* of ThrongFixation; NULL if they cannot be known */
    double shares[THRONG_LOOK_ANGLES][THRONG_ANGLE_BINS]; /* of each angle, if its measure is known */
} ThrongLooking;

typedef enum {
    THRONG_TRIAL_FINISHED, /* only these are pooled */
    THRONG_TRIAL_INTERRUPTED,
    THRONG_TRIAL_STOPPED,
    THRONG_TRIAL_LEFT_BEFORE_ONSET,
    THRONG_TRIAL_TRAINING,
    THRONG_TRIAL_EXCLUDED,
} ThrongTrialStatus;

/* What may be amiss with a trial. */
typedef enum {
    THRONG_FLAW_SICK,
    THRONG_FLAW_REPEATED,
    THRONG_FLAW_UNDER_WAY,
    THRONG_FLAW_STOOD,
    THRONG_FLAW_LEFT_EARLY,
    THRONG_FLAW_NO_CROWD_START,
    THRONG_FLAW_LAG,
    THRONG_FLAW_POSE_GAP,
    THRONG_FLAW_SLOW_LOOKS,
    THRONG_FLAW_EYES_LOST,
    THRONG_FLAW_NO_FILE,
    THRONG_FLAW_NOT_COVERED,
    THRONG_FLAW_POOR_PULSE,
    THRONG_FLAW_OPTICAL_PULSE,
    THRONG_FLAW_POOR_CONDUCTANCE,
    THRONG_FLAWS,
} ThrongFlaw;

/* Times are on the trial's clock, and NaN if there is none. The texts belong to the record. */
typedef struct {
    const ThrongRecord *record;
    ThrongTrialStatus status;
    const char *ended_by;
    double onset_s, crowd_start_s, start_s, end_s;
    const char *door, *exit; /* NULL for none */
    int known_doors;         /* the different ones by which they had left before */
    bool knew_this_door;
    bool flaws[THRONG_FLAWS];
    double measures[THRONG_STUDY_MEASURES];
    ThrongLooking looking[THRONG_LOOKERS];
    ThrongCurve curves[THRONG_CURVES];
    GArray *beats; /* as throng_pulse_beats gives them, or NULL */
    ThrongPoints path;
} ThrongTrialFigures;

void throng_trial_figures_clear(ThrongTrialFigures *trial);
const char *throng_trial_status_name(ThrongTrialStatus status);
/* "none" if they left by none, and "" if that is not known. */
const char *throng_trial_door(const ThrongTrialFigures *trial);
/* From -180 to 180. */
double throng_degrees_from(double from_deg, double to_deg);
