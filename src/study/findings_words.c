#include "run/wording.h"
#include "study/findings.h"

enum {
    TRIALS_NAMED = 6,
    FEW_PAIRS = 10
};

static const struct {
    const char *remark, *consequence;
} FLAWS[THRONG_FLAWS] = {
    [THRONG_FLAW_SICK] = {"motion sickness was noted", "Such trials are pooled unless --exclude names them."},
    [THRONG_FLAW_REPEATED] = {"an earlier attempt had reached the onset", "The participant knew what was coming."},
    [THRONG_FLAW_UNDER_WAY] = {"the participant was on their way out before the onset",
                               "That is no response to it, so they have no delay there."},
    [THRONG_FLAW_STOOD] = {"the participant never set off",
                           "They have no delay there, so the mean delay is shorter than the truth."},
    [THRONG_FLAW_NO_CROWD_START] = {"the crowd’s start was not recorded", "Delay and speed are unknown there."},
    [THRONG_FLAW_LEFT_EARLY] = {"the participant was out before the crowd set off",
                                "They have no speed from the crowd’s start there; see the speed while walking."},
    [THRONG_FLAW_LAG] = {"the server fell behind",
                         "The crowd froze for a moment, which may have held the participant up."},
    [THRONG_FLAW_POSE_GAP] = {"the recording has a gap", "The page was hidden or hung, and that time is left out."},
    [THRONG_FLAW_SLOW_LOOKS] = {"too few directions were recorded a second",
                                "Fixations or head rests are unknown there."},
    [THRONG_FLAW_EYES_LOST] = {"the eyes were lost for over half of the time", "Gaze is unknown there."},
    [THRONG_FLAW_NO_FILE] = {"a sensor’s file is missing", "Its signals are unknown there."},
    [THRONG_FLAW_NOT_COVERED] = {"a sensor’s file does not reach the trial", "Its signals are unknown there."},
    [THRONG_FLAW_POOR_PULSE] = {"the pulse is unknown for over a fifth of the time",
                                "The signal is missing, noisy or irregular."},
    [THRONG_FLAW_OPTICAL_PULSE] = {"the pulse comes from a pulse wave",
                                   "If the sensor was shaken in step, the rate may be that of the steps."},
    [THRONG_FLAW_POOR_CONDUCTANCE] = {"skin conductance is unknown for over a fifth of the time",
                                      "The signal is missing, or an electrode was loose."},
};

char *throng_trial_remarks(const ThrongTrialFigures *trial) {
    GString *text = g_string_new(NULL);
    for (int flaw = 0; flaw < THRONG_FLAWS; flaw++)
        if (trial->flaws[flaw])
            g_string_append_printf(text, "%s%s", text->len ? "; " : "", FLAWS[flaw].remark);
    return g_string_free(text, FALSE);
}

static ThrongWords signed_number(double value, int decimals) {
    ThrongWords size = throng_words_number(fabs(value), decimals);
    return throng_words("%s%s", !strpbrk(size.text, "123456789") ? "" : value < 0 ? "−" : "+", size.text);
}

static ThrongWords plain_number(double value, int decimals) {
    return value < 0 ? signed_number(value, decimals) : throng_words_number(value, decimals);
}

static void tell_change(GString *text, const ThrongStudy *study, const ThrongCondition *condition, int measure) {
    const ThrongQuantity *quantity = &throng_study_measures[measure];
    ThrongEstimate change = condition->change[measure];
    int decimals = quantity->decimals;
    g_string_append_printf(text, "\n%s: %s %s in %s, %s in %s", quantity->title,
                           plain_number(condition->before[measure].mean, decimals).text, quantity->unit,
                           study->conditions[0].name, plain_number(condition->after[measure].mean, decimals).text,
                           condition->name);
    if (isnan(change.low))
        g_string_append_printf(text, " (n = %d, no interval).", change.count);
    else
        g_string_append_printf(text, " (difference %s, 95 %% interval %s to %s, n = %d).",
                               signed_number(change.mean, decimals).text, signed_number(change.low, decimals).text,
                               signed_number(change.high, decimals).text, change.count);
}

static void tell_condition(GString *text, const ThrongStudy *study, const ThrongCondition *condition) {
    static const int HEADLINES[] = {THRONG_STUDY_DELAY, THRONG_STUDY_SPEED, THRONG_STUDY_PULSE_CHANGE,
                                    THRONG_STUDY_CONDUCTANCE_CHANGE};
    for (size_t i = 0; i < G_N_ELEMENTS(HEADLINES); i++) {
        const ThrongQuantity *quantity = &throng_study_measures[HEADLINES[i]];
        ThrongEstimate pooled = condition->pooled[HEADLINES[i]];
        if (condition != study->conditions && condition->change[HEADLINES[i]].count)
            tell_change(text, study, condition, HEADLINES[i]);
        else if (pooled.count)
            g_string_append_printf(text, "\n%s: %s %s in %s (n = %d).", quantity->title,
                                   plain_number(pooled.mean, quantity->decimals).text, quantity->unit, condition->name,
                                   pooled.count);
    }
    if (condition->could_return)
        g_string_append_printf(
            text, "\nIn %s, %d of %d left by a door that they had used before; chance would give %s.", condition->name,
            condition->returned, condition->could_return, throng_words_number(condition->returned_by_chance, 1).text);
}

char *throng_study_answer(const ThrongStudy *study) {
    GString *text = g_string_new(NULL);
    int participants = 0;
    for (int i = 0; i < study->participant_count; i++) {
        int trials = 0;
        for (int k = 0; k < study->condition_count; k++)
            trials += study->conditions[k].own_trials[i];
        participants += trials > 0;
    }
    if (!participants)
        return g_string_free(g_string_append(text, "No finished trial is there to be pooled."), FALSE);
    g_string_append_printf(text, "%s finished ",
                           throng_words_counted(participants, "participant", "participants").text);
    for (int k = 0, last = study->condition_count - 1; k <= last; k++)
        g_string_append_printf(text, "%s%d %s",
                               !k         ? ""
                               : k < last ? ", "
                                          : " and ",
                               study->conditions[k].trials, study->conditions[k].name);
    /* The one script of a scenario that names none is itself called "trial". */
    g_string_append(text, g_str_has_suffix(text->str, " trial") ? "" : " trial");
    g_string_append(text, study->conditions[study->condition_count - 1].trials == 1 ? "." : "s.");
    for (int k = study->condition_count > 1; k < study->condition_count; k++)
        tell_condition(text, study, &study->conditions[k]);
    return g_string_free(text, FALSE);
}

static bool is_same_trial(const ThrongStudy *study, int index, int other) {
    return other >= 0 && other < study->trial_count &&
           study->trials[index].record->number == study->trials[other].record->number &&
           g_str_equal(study->trials[index].record->participant, study->trials[other].record->participant);
}

/* "P01/2, P04/3 (attempt 1) and 5 more": the trials of that status, and with that flaw unless it is -1. NULL for none.
 */
static char *name_trials(const ThrongStudy *study, ThrongTrialStatus status, int flaw) {
    g_autoptr(GString) names = g_string_new(NULL);
    int count = 0;
    for (int i = 0; i < study->trial_count; i++) {
        const ThrongTrialFigures *trial = &study->trials[i];
        if (trial->status != status || (flaw >= 0 && !trial->flaws[flaw]) || count++ >= TRIALS_NAMED)
            continue;
        g_string_append_printf(names, "%s%s/%d", names->len ? ", " : "", trial->record->participant,
                               trial->record->number);
        if (is_same_trial(study, i, i - 1) || is_same_trial(study, i, i + 1))
            g_string_append_printf(names, " (attempt %d)", trial->record->attempt);
    }
    if (count > TRIALS_NAMED)
        g_string_append_printf(names, " and %d more", count - TRIALS_NAMED);
    return count ? g_strdup(names->str) : NULL;
}

static bool always_follows(const ThrongStudy *study, const ThrongCondition *condition) {
    for (int i = 0; i < study->participant_count; i++) {
        bool has_come = false;
        for (int k = 0; k < study->participants[i].count; k++) {
            const ThrongTrialFigures *trial = &study->participants[i].trials[k];
            if (has_come && throng_trial_is_in(trial, study->conditions))
                return false;
            has_come |= throng_trial_is_in(trial, condition);
        }
    }
    return true;
}

static void note_design(GString *text, const ThrongStudy *study, const ThrongCondition *condition) {
    int pairs = 0;
    for (int i = 0; i < study->participant_count; i++)
        pairs += condition->own_trials[i] && study->conditions[0].own_trials[i];
    if (pairs < FEW_PAIRS)
        g_string_append_printf(text, "%s finished both %s and %s. %s\n",
                               pairs ? throng_words("Only %d", pairs).text : "No one", study->conditions[0].name,
                               condition->name,
                               pairs > 1 ? "The intervals assume normal differences, which so few cannot show."
                                         : "An interval for the difference needs at least two.");
    if (pairs && always_follows(study, condition))
        g_string_append_printf(text, "Everyone did %s after %s, so practice and fatigue are part of each difference.\n",
                               condition->name, study->conditions[0].name);
}

static void note_devices(GString *text, const ThrongStudy *study) {
    int finished = 0, with_eyes = 0, on_desktop = 0;
    for (const ThrongTrialFigures *trial = study->trials; trial < study->trials + study->trial_count; trial++)
        if (trial->status == THRONG_TRIAL_FINISHED) {
            finished++;
            with_eyes += !isnan(trial->measures[throng_look_measure(THRONG_EYES, THRONG_LOOK_HEADING)]);
            on_desktop += g_str_equal(trial->record->device, "desktop");
        }
    if (with_eyes < finished)
        g_string_append_printf(text,
                               "Eye gaze is known in %d of %d finished trials. The head’s direction is given apart, "
                               "and is not gaze.\n",
                               with_eyes, finished);
    if (on_desktop && on_desktop < finished)
        g_string_append_printf(text, "Trials at a desktop (%d) are pooled with those in a headset (%d).\n", on_desktop,
                               finished - on_desktop);
}

/* Files of one kind have the same columns, and get one note between them. */
static void note_unused_columns(GString *text, const ThrongStudy *study) {
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    for (int i = 0; i < study->participant_count; i++) {
        for (guint k = 0; k < study->participants[i].uses->len; k++) {
            ThrongSensorUse *use = &g_array_index(study->participants[i].uses, ThrongSensorUse, k);
            if (!*use->unused || !g_hash_table_add(named, use->unused))
                continue;
            g_autofree char *file = g_filename_display_basename(use->path);
            g_string_append_printf(
                text,
                "These columns of %s, and of any file like it, are not used: %s. To use one, list it "
                "with the others in \"columns\".\n",
                file, use->unused);
        }
    }
}

char *throng_study_notes(const ThrongStudy *study) {
    GString *text = g_string_new(NULL);
    for (ThrongTrialStatus status = THRONG_TRIAL_INTERRUPTED; status <= THRONG_TRIAL_EXCLUDED; status++) {
        g_autofree char *names = name_trials(study, status, -1);
        if (names && status == THRONG_TRIAL_TRAINING)
            g_string_append(text, "Training trials are listed, but not pooled.\n");
        else if (names)
            g_string_append_printf(text, "Listed but not pooled, as %s: %s.\n", throng_trial_status_name(status),
                                   names);
    }
    for (int flaw = 0; flaw < THRONG_FLAWS; flaw++) {
        g_autofree char *names = name_trials(study, THRONG_TRIAL_FINISHED, flaw);
        if (names)
            g_string_append_printf(text, "In %s, %s. %s\n", names, FLAWS[flaw].remark, FLAWS[flaw].consequence);
    }
    note_devices(text, study);
    note_unused_columns(text, study);
    for (int k = 1; k < study->condition_count; k++)
        note_design(text, study, &study->conditions[k]);
    return g_strchomp(g_string_free(text, FALSE));
}
