#include "study/participant.h"

#include "run/wording.h"
#include "study/alignment.h"
#include "study/arousal.h"
#include "study/looking.h"

/* Signals are read this far beyond a trial, so that its first beats have neighbours. */
static const double MARGIN_S = 10;

typedef struct {
    ThrongParticipant *participant;
    const ThrongSensorList *sensors;
    GArray **poses, **eyes; /* for each trial */
} Work;

static double time_of(const ThrongRecord *record, const char *type) {
    const ThrongLogged *event = throng_record_find(record, type);
    return event && g_str_equal(event->type, type) ? event->time_s : NAN;
}

/* Returns when they left, or NaN. Someone who steps through a door and back has not left by it. */
static double read_events(ThrongTrialFigures *trial) {
    const GArray *events = trial->record->events;
    const char *door = NULL;
    bool is_beyond = false;
    double door_s = NAN;
    for (guint i = 0; i < events->len; i++) {
        const ThrongLogged *event = &g_array_index(events, ThrongLogged, i);
        if (g_str_equal(event->type, "door")) {
            is_beyond = !is_beyond || !g_str_equal(door, event->name);
            door = event->name;
            door_s = event->time_s;
        } else if (g_str_equal(event->type, "exit")) {
            trial->exit = event->name;
        } else if (g_str_equal(event->type, "end")) {
            trial->ended_by = event->name;
        } else if (g_str_equal(event->type, "lag")) {
            trial->flaws[THRONG_FLAW_LAG] = true;
        } else if (g_str_equal(event->type, "note")) {
            trial->flaws[THRONG_FLAW_SICK] |= g_str_equal(event->name, "motion sickness");
        }
    }
    trial->door = trial->record->training ? NULL : is_beyond ? door : trial->exit;
    return !trial->exit ? NAN : is_beyond ? door_s : time_of(trial->record, "exit");
}

static void begin_trial(ThrongTrialFigures *trial, const GArray *poses) {
    const ThrongRecord *record = trial->record;
    for (int measure = 0; measure < THRONG_STUDY_MEASURES; measure++)
        trial->measures[measure] = NAN;
    double left_s = read_events(trial);
    trial->start_s = NAN;
    trial->crowd_start_s = time_of(record, "crowd_start");
    trial->onset_s = isnan(time_of(record, "onset")) ? trial->crowd_start_s : time_of(record, "onset");
    trial->end_s = time_of(record, "end");
    if (isnan(trial->end_s))
        trial->end_s = poses->len ? g_array_index(poses, ThrongRecordedPose, poses->len - 1).time_s : 0;
    if (record->training)
        trial->status = THRONG_TRIAL_TRAINING;
    else if (!trial->ended_by || g_str_equal(trial->ended_by, "interrupted"))
        trial->status = THRONG_TRIAL_INTERRUPTED;
    else if (g_str_equal(trial->ended_by, "stopped"))
        trial->status = THRONG_TRIAL_STOPPED;
    else if (left_s < trial->onset_s)
        trial->status = THRONG_TRIAL_LEFT_BEFORE_ONSET;
    /* The crowd's start stands for an onset only if the trial got that far; the script's own may have come first. */
    if (isnan(time_of(record, "onset")) && trial->end_s < trial->crowd_start_s)
        trial->onset_s = NAN;
    trial->flaws[THRONG_FLAW_LEFT_EARLY] = trial->exit && trial->end_s <= trial->crowd_start_s;
    trial->flaws[THRONG_FLAW_NO_CROWD_START] = isnan(trial->crowd_start_s) && !record->training;
}

static void recall(ThrongTrialFigures *trial, const ThrongTrialFigures *earlier) {
    trial->known_doors += earlier->door && !earlier->knew_this_door;
    trial->knew_this_door |= trial->door && !g_strcmp0(trial->door, earlier->door);
    trial->flaws[THRONG_FLAW_REPEATED] |=
        earlier->record->number == trial->record->number && earlier->onset_s <= earlier->end_s;
}

static void note_use(Work *work, int trial, int sensor, const char *path, const ThrongSignals *signals,
                     double offset_s) {
    ThrongSensorUse use = {.trial = trial, .sensor = sensor, .path = g_strdup(path), .offset_s = offset_s};
    for (int channel = 0; channel <= THRONG_CHANNEL_GAZE_X; channel++) {
        if (!throng_signals_have(signals, channel))
            continue;
        g_strlcat(use.signals, *use.signals ? " " : "", sizeof use.signals);
        g_strlcat(use.signals, channel == THRONG_CHANNEL_GAZE_X ? "gaze" : throng_channel_name(channel),
                  sizeof use.signals);
    }
    g_strlcpy(use.unused, throng_signals_unused(signals) ? throng_signals_unused(signals) : "", sizeof use.unused);
    g_array_append_val(work->participant->uses, use);
}

/* Returns whether the signals reach into the trial. A tracker's own file overrules what the page recorded. */
static bool take_signals(Work *work, int index, const ThrongSignals *signals, double offset_s) {
    ThrongTrialFigures *trial = &work->participant->trials[index];
    const ThrongSensorClock *clock = throng_signals_clock(signals);
    if (clock->last_s + offset_s <= 0 || clock->first_s + offset_s >= trial->end_s)
        return false;
    g_autoptr(GArray) readings =
        throng_signals_between(signals, -MARGIN_S - offset_s, trial->end_s + MARGIN_S - offset_s);
    for (guint i = 0; i < readings->len; i++)
        g_array_index(readings, ThrongReading, i).time_s += offset_s;
    throng_arousal_take(trial, signals, readings);
    if (throng_signals_have(signals, THRONG_CHANNEL_GAZE_X)) {
        g_autoptr(GArray) looks = throng_looks_of_tracker(readings, work->poses[index]);
        trial->flaws[THRONG_FLAW_EYES_LOST] = !looks->len && !work->eyes[index]->len;
        if (looks->len) {
            g_array_unref(work->eyes[index]);
            work->eyes[index] = g_steal_pointer(&looks);
        }
    }
    return true;
}

/* One file, which spans the trials from `first` up to `end`. */
static bool import_file(Work *work, int index, int first, int end, ThrongError *error) {
    const ThrongSensor *sensor = &work->sensors->sensors[index];
    ThrongTrialFigures *trials = work->participant->trials;
    g_autofree char *path =
        throng_sensor_path(work->sensors, sensor, work->participant->id, trials[first].record->number);
    if (strchr(sensor->file, '{') && !g_file_test(path, G_FILE_TEST_EXISTS)) {
        for (int i = first; i < end; i++)
            trials[i].flaws[THRONG_FLAW_NO_FILE] = true;
        return true;
    }
    g_autofree const ThrongRecord **records = g_new(const ThrongRecord *, end - first);
    g_autofree double *offsets_s = g_new(double, end - first);
    for (int i = first; i < end; i++)
        records[i - first] = trials[i].record;
    g_autoptr(ThrongSignals) signals = throng_signals_read(path, sensor, error);
    if (!signals || !throng_sensor_align(sensor, signals, path, records, end - first, offsets_s, error))
        return false;
    guint uses = work->participant->uses->len;
    for (int i = first; i < end; i++)
        if (take_signals(work, i, signals, offsets_s[i - first]))
            note_use(work, i, index, path, signals, offsets_s[i - first]);
        else
            trials[i].flaws[THRONG_FLAW_NOT_COVERED] = true;
    const ThrongSensorClock *clock = throng_signals_clock(signals);
    return work->participant->uses->len > uses ||
           throng_fail(error, "%s: runs from %s to %s s on the clock of %s, and so misses %s; check how it is aligned",
                       path, throng_words_number(clock->first_s + offsets_s[0], 1).text,
                       throng_words_number(clock->last_s + offsets_s[0], 1).text, records[0]->folder,
                       end - first > 1 ? "every trial" : "that trial");
}

/* A file for one trial is for the last attempt at it. */
static bool import_sensor(Work *work, int index, ThrongError *error) {
    const ThrongSensor *sensor = &work->sensors->sensors[index];
    const ThrongParticipant *participant = work->participant;
    if (sensor->participant && !g_str_equal(sensor->participant, participant->id))
        return true;
    if (!sensor->trial && !throng_sensor_is_for_each(sensor, "{trial}"))
        return import_file(work, index, 0, participant->count, error);
    for (int i = 0; i < participant->count; i++) {
        const ThrongRecord *record = participant->trials[i].record;
        bool is_last = i + 1 == participant->count || participant->trials[i + 1].record->number != record->number;
        bool is_meant = sensor->trial ? sensor->trial == record->number : !record->training;
        if (is_last && is_meant && !import_file(work, index, i, i + 1, error))
            return false;
    }
    return true;
}

static bool gather(Work *work, ThrongError *error) {
    ThrongTrialFigures *trials = work->participant->trials;
    for (int i = 0; i < work->participant->count; i++) {
        if (!(work->poses[i] = throng_record_poses(trials[i].record, error)) ||
            !(work->eyes[i] = throng_record_eyes(trials[i].record, error)))
            return false;
        begin_trial(&trials[i], work->poses[i]);
        for (int earlier = 0; earlier < i; earlier++)
            recall(&trials[i], &trials[earlier]);
    }
    for (int i = 0; i < work->sensors->count; i++)
        if (!import_sensor(work, i, error))
            return false;
    return true;
}

static void clear_use(void *use) {
    g_free(((ThrongSensorUse *)use)->path);
}

bool throng_participant_analyse(ThrongParticipant *participant, const ThrongSensorList *sensors,
                                const ThrongStudySettings *settings, ThrongError *error) {
    g_autofree GArray **poses = g_new0(GArray *, participant->count), **eyes = g_new0(GArray *, participant->count);
    participant->uses = g_array_new(FALSE, FALSE, sizeof(ThrongSensorUse));
    g_array_set_clear_func(participant->uses, clear_use);
    bool done = gather(&(Work){participant, sensors, poses, eyes}, error);
    for (int i = 0; i < participant->count; i++) {
        ThrongTrialFigures *trial = &participant->trials[i];
        g_autoptr(GArray) own_poses = poses[i], own_eyes = eyes[i];
        if (!done)
            continue;
        g_auto(ThrongBodyMotion) motion = throng_movement_measure(trial, own_poses, settings);
        g_autoptr(GArray) head = throng_looks_of_head(own_poses);
        throng_looking_measure(trial, THRONG_EYES, own_eyes, &motion, settings);
        throng_looking_measure(trial, THRONG_HEAD, head, &motion, settings);
        throng_arousal_measure(trial, settings);
    }
    return done;
}

void throng_participant_clear(ThrongParticipant *participant) {
    g_clear_pointer(&participant->uses, g_array_unref);
}
