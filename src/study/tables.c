#include "study/tables.h"

#include "formats/table/cells.h"
#include "formats/table/number.h"
#include "study/findings.h"
#include "study/looking.h"

#define TRIAL_COLUMNS "participant,number,attempt,trial,status,"

enum {
    EXTRA_DECIMALS = 2,
    STEPS_A_ROW = 2 /* of the curves */
};

static void put_number(FILE *file, double value, int decimals) {
    throng_number_write(file, value, decimals, ',');
}

static void put_text(FILE *file, const char *text) {
    throng_cell_write(file, text ? text : "");
}

static void put_trial(FILE *file, const ThrongTrialFigures *trial) {
    put_text(file, trial->record->participant);
    fprintf(file, "%d,%d,", trial->record->number, trial->record->attempt);
    put_text(file, trial->record->name);
    put_text(file, throng_trial_status_name(trial->status));
}

static void put_keys(FILE *file, const ThrongQuantity *quantities, int count) {
    for (int i = 0; i < count; i++)
        fprintf(file, "%s%c", quantities[i].key, i + 1 < count ? ',' : '\n');
}

static void put_last(FILE *file, const ThrongQuantity *quantities, const double *values, int count) {
    for (int i = 0; i < count; i++)
        throng_number_write(file, values[i], quantities[i].decimals + EXTRA_DECIMALS, i + 1 < count ? ',' : '\n');
}

static void write_trials(FILE *file, const ThrongStudy *study) {
    fputs(TRIAL_COLUMNS "device,ended_by,onset_s,crowd_start_s,start_s,end_s,door,exit,door_used_before,"
                        "motion_sickness,remarks,",
          file);
    put_keys(file, throng_study_measures, THRONG_STUDY_MEASURES);
    for (const ThrongTrialFigures *trial = study->trials; trial < study->trials + study->trial_count; trial++) {
        g_autofree char *remarks = throng_trial_remarks(trial);
        put_trial(file, trial);
        put_text(file, trial->record->device);
        put_text(file, trial->ended_by);
        put_number(file, trial->onset_s, 3);
        put_number(file, trial->crowd_start_s, 3);
        put_number(file, trial->start_s, 3);
        put_number(file, trial->end_s, 3);
        put_text(file, throng_trial_door(trial));
        put_text(file, trial->exit);
        put_text(file, !trial->door ? "" : trial->knew_this_door ? "yes" : "no");
        put_text(file, trial->flaws[THRONG_FLAW_SICK] ? "yes" : "no");
        put_text(file, remarks);
        put_last(file, throng_study_measures, trial->measures, THRONG_STUDY_MEASURES);
    }
}

static void write_participants(FILE *file, const ThrongStudy *study) {
    fputs("participant,trial,trials,", file);
    put_keys(file, throng_study_measures, THRONG_STUDY_MEASURES);
    for (int i = 0; i < study->participant_count; i++)
        for (int k = 0; k < study->condition_count; k++) {
            put_text(file, study->participants[i].id);
            put_text(file, study->conditions[k].name);
            put_number(file, study->conditions[k].own_trials[i], 0);
            put_last(file, throng_study_measures, study->conditions[k].means[i], THRONG_STUDY_MEASURES);
        }
}

static void put_estimate(FILE *file, ThrongEstimate estimate, int decimals) {
    put_number(file, estimate.mean, decimals);
    put_number(file, estimate.low, decimals);
    put_number(file, estimate.high, decimals);
    put_number(file, estimate.sd, decimals);
}

static void write_pooled(FILE *file, const ThrongStudy *study) {
    fputs("trial,measure,participants,mean,low,high,sd,median\n", file);
    for (int k = 0; k < study->condition_count; k++)
        for (int measure = 0; measure < THRONG_STUDY_MEASURES; measure++) {
            ThrongEstimate pooled = study->conditions[k].pooled[measure];
            int decimals = throng_study_measures[measure].decimals + EXTRA_DECIMALS;
            put_text(file, study->conditions[k].name);
            fprintf(file, "%s,%d,", throng_study_measures[measure].key, pooled.count);
            put_estimate(file, pooled, decimals);
            throng_number_write(file, pooled.median, decimals, '\n');
        }
}

static void write_comparison(FILE *file, const ThrongStudy *study) {
    fputs("reference,trial,measure,pairs,reference_mean,trial_mean,difference,low,high,sd,p,p_holm\n", file);
    for (int k = 1; k < study->condition_count; k++)
        for (int measure = 0; measure < THRONG_STUDY_MEASURES; measure++) {
            const ThrongCondition *condition = &study->conditions[k];
            int decimals = throng_study_measures[measure].decimals + EXTRA_DECIMALS;
            put_text(file, study->conditions[0].name);
            put_text(file, condition->name);
            fprintf(file, "%s,%d,", throng_study_measures[measure].key, condition->change[measure].count);
            put_number(file, condition->before[measure].mean, decimals);
            put_number(file, condition->after[measure].mean, decimals);
            put_estimate(file, condition->change[measure], decimals);
            put_number(file, condition->change[measure].p, 9);
            throng_number_write(file, condition->corrected_p[measure], 9, '\n');
        }
}

static void write_doors(FILE *file, const ThrongStudy *study) {
    fputs("trial,door,trials,share\n", file);
    for (int k = 0; k < study->condition_count; k++)
        for (guint i = 0; i < study->doors->len; i++) {
            int count = throng_condition_door_use(study, &study->conditions[k], study->doors->pdata[i]);
            put_text(file, study->conditions[k].name);
            put_text(file, study->doors->pdata[i]);
            put_number(file, count, 0);
            throng_number_write(file, (double)count / study->conditions[k].trials, 4, '\n');
        }
}

static void write_angles(FILE *file, const ThrongStudy *study) {
    fputs("trial,measure,angle_deg,share\n", file);
    double shares[THRONG_ANGLE_BINS];
    for (int k = 0; k < study->condition_count; k++)
        for (int i = 0; i < THRONG_LOOKERS * THRONG_LOOK_ANGLES; i++) {
            int looker = i / THRONG_LOOK_ANGLES, angle = i % THRONG_LOOK_ANGLES;
            bool known = throng_condition_angles(study, &study->conditions[k], looker, angle, shares);
            for (int bin = 0; known && bin < THRONG_ANGLE_BINS; bin++) {
                put_text(file, study->conditions[k].name);
                put_text(file, throng_study_measures[throng_look_measure(looker, angle)].key);
                put_number(file, bin * 360.0 / (THRONG_ANGLE_BINS - 1) - 180, 0);
                throng_number_write(file, shares[bin], 4, '\n');
            }
        }
}

static void write_fixations(FILE *file, const ThrongTrialFigures *trial) {
    for (int looker = 0; looker < THRONG_LOOKERS; looker++) {
        const GArray *fixations = trial->looking[looker].fixations;
        for (guint i = 0; fixations && i < fixations->len; i++) {
            const ThrongFixation *fixation = &g_array_index(fixations, ThrongFixation, i);
            put_trial(file, trial);
            put_text(file, throng_looker_names[looker]);
            put_number(file, fixation->start_s, 4);
            put_number(file, fixation->end_s, 4);
            put_number(file, fixation->azimuth_deg, 2);
            put_number(file, fixation->elevation_deg, 2);
            throng_number_write(file, throng_fixation_turn(fixations, i, looker), 2, '\n');
        }
    }
}

static void write_curves(FILE *file, const ThrongTrialFigures *trial) {
    const ThrongCurve *clock = &trial->curves[THRONG_CURVE_SPEED];
    for (int i = 0; i < clock->count; i += STEPS_A_ROW) {
        double time_s = throng_curve_time(clock, i), values[THRONG_CURVES];
        for (int curve = 0; curve < THRONG_CURVES; curve++)
            values[curve] = throng_curve_at(&trial->curves[curve], time_s);
        put_trial(file, trial);
        put_number(file, time_s, 1);
        put_last(file, throng_study_curves, values, THRONG_CURVES);
    }
}

static void write_beats(FILE *file, const ThrongTrialFigures *trial) {
    for (guint i = 0; trial->beats && i < trial->beats->len; i++) {
        ThrongTimed beat = g_array_index(trial->beats, ThrongTimed, i);
        if (beat.time_s < 0 || beat.time_s > trial->end_s)
            continue;
        put_trial(file, trial);
        put_number(file, beat.time_s, 3);
        throng_number_write(file, beat.value, 2, '\n');
    }
}

static void write_events(FILE *file, const ThrongTrialFigures *trial) {
    for (guint i = 0; i < trial->record->events->len; i++) {
        const ThrongLogged *event = &g_array_index(trial->record->events, ThrongLogged, i);
        put_trial(file, trial);
        put_text(file, event->type);
        put_text(file, event->name);
        put_text(file, event->detail);
        throng_number_write(file, event->time_s, 3, '\n');
    }
}

static void write_sensors(FILE *file, const ThrongStudy *study) {
    fputs(TRIAL_COLUMNS "file,signals,offset_s\n", file);
    for (int i = 0; i < study->participant_count; i++)
        for (guint k = 0; k < study->participants[i].uses->len; k++) {
            const ThrongSensorUse *use = &g_array_index(study->participants[i].uses, ThrongSensorUse, k);
            put_trial(file, &study->participants[i].trials[use->trial]);
            put_text(file, use->path);
            put_text(file, use->signals);
            throng_number_write(file, use->offset_s, 4, '\n');
        }
}

/* A table is written whole, or a trial at a time below `header`. */
static const struct {
    const char *name;
    void (*whole)(FILE *file, const ThrongStudy *study);
    void (*each)(FILE *file, const ThrongTrialFigures *trial);
    const char *header;
} TABLES[] = {
    {"trials.csv", .whole = write_trials},
    {"participants.csv", .whole = write_participants},
    {"pooled.csv", .whole = write_pooled},
    {"comparison.csv", .whole = write_comparison},
    {"doors.csv", .whole = write_doors},
    {"angles.csv", .whole = write_angles},
    {"sensors.csv", .whole = write_sensors},
    {"fixations.csv", NULL, write_fixations, "source,start_s,end_s,yaw_deg,pitch_deg,turn_deg\n"},
    {"curves.csv", NULL, write_curves, "time_s,"},
    {"beats.csv", NULL, write_beats, "time_s,pulse_bpm\n"},
    {"events.csv", NULL, write_events, "type,name,detail,time_s\n"},
};

bool throng_study_tables_write(const ThrongStudy *study, const ThrongOutput *output, ThrongError *error) {
    for (size_t i = 0; i < G_N_ELEMENTS(TABLES); i++) {
        FILE *file = throng_output_open(output, TABLES[i].name, error);
        if (!file)
            return false;
        if (TABLES[i].whole)
            TABLES[i].whole(file, study);
        else
            fprintf(file, TRIAL_COLUMNS "%s", TABLES[i].header);
        if (TABLES[i].each == write_curves)
            put_keys(file, throng_study_curves, THRONG_CURVES);
        for (int k = 0; TABLES[i].each && k < study->trial_count; k++)
            TABLES[i].each(file, &study->trials[k]);
        if (!throng_output_close(output, TABLES[i].name, file, error))
            return false;
    }
    return true;
}
