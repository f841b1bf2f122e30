/* The analysis of one participant's trials. */
#pragma once

#include "study/sensors/sensor_list.h"
#include "study/trial_measures.h"

/* A sensor's file, as it was set against a trial. */
typedef struct {
    int trial; /* among the participant's */
    int sensor;
    char *path;
    char signals[96];
    char unused[800]; /* the names of the columns that were not read */
    double offset_s;
} ThrongSensorUse;

typedef struct {
    const char *id;
    ThrongTrialFigures *trials; /* in order; not owned */
    int count;
    GArray *uses; /* of ThrongSensorUse */
} ThrongParticipant;

/* The trials come with their record, and with their status if they are excluded. */
bool throng_participant_analyse(ThrongParticipant *participant, const ThrongSensorList *sensors,
                                const ThrongStudySettings *settings, ThrongError *error);
void throng_participant_clear(ThrongParticipant *participant);
