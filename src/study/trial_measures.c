#include "study/trial_measures.h"

const ThrongQuantity throng_study_measures[THRONG_STUDY_MEASURES] = {
    {"delay_s", "Delay after the crowd’s start", "s", 1, "movement"},
    {"speed_m_s", "Speed from the crowd’s start", "m/s", 2, "movement"},
    {"walking_speed_m_s", "Speed while walking", "m/s", 2, "movement"},
    {"exit_time_s", "Time from the crowd’s start to the exit", "s", 1, "movement"},
    {"path_m", "Distance from their own start", "m", 1, "movement"},
    {"eye_turn_deg", "Angle between successive fixations", "°", 1, "eye"},
    {"eye_to_heading_deg", "Gaze against the body’s heading", "°", 1, "eye"},
    {"eye_to_walking_deg", "Gaze against walking direction", "°", 1, "eye"},
    {"eye_fixations_per_s", "Fixations", "/s", 2, "eye"},
    {"eye_fixation_s", "Length of a fixation", "s", 2, "eye"},
    {"head_turn_deg", "Angle between successive head rests", "°", 1, "head"},
    {"head_to_heading_deg", "Head against the body’s heading", "°", 1, "head"},
    {"head_to_walking_deg", "Head against walking direction", "°", 1, "head"},
    {"head_rests_per_s", "Head rests", "/s", 2, "head"},
    {"head_rest_s", "Length of a head rest", "s", 2, "head"},
    {"pulse_bpm", "Pulse over the trial", "bpm", 1, "body"},
    {"pulse_before_bpm", "Pulse before the onset", "bpm", 1, "body"},
    {"pulse_change_bpm", "Change in pulse at the onset", "bpm", 1, "body"},
    {"conductance_before_us", "Skin conductance before the onset", "µS", 2, "body"},
    {"conductance_change_us", "Change in skin conductance at the onset", "µS", 2, "body"},
    {"conductance_rise_us_s", "Mean rise of skin conductance", "µS/s", 3, "body"},
    {"conductance_steepest_us_s", "Steepest rise of skin conductance", "µS/s", 2, "body"},
};

const ThrongQuantity throng_study_curves[THRONG_CURVES] = {
    {"speed_m_s", "Speed", "m/s", 2, "movement"},
    {"pulse_bpm", "Pulse rate", "bpm", 1, "body"},
    {"conductance_us", "Skin conductance", "µS", 2, "body"},
    {"conductance_slope_us_s", "Derivative of skin conductance", "µS/s", 3, "body"},
};

const char *const throng_looker_names[THRONG_LOOKERS] = {"eye", "head"};

void throng_trial_figures_clear(ThrongTrialFigures *trial) {
    for (int looker = 0; looker < THRONG_LOOKERS; looker++)
        g_clear_pointer(&trial->looking[looker].fixations, g_array_unref);
    for (int curve = 0; curve < THRONG_CURVES; curve++)
        throng_curve_clear(&trial->curves[curve]);
    g_clear_pointer(&trial->beats, g_array_unref);
    throng_points_clear(&trial->path);
}

const char *throng_trial_status_name(ThrongTrialStatus status) {
    static const char *const NAMES[] = {"finished", "interrupted", "stopped", "left before the onset",
                                        "training", "excluded"};
    return NAMES[status];
}

const char *throng_trial_door(const ThrongTrialFigures *trial) {
    bool ran_out = trial->ended_by && !g_str_equal(trial->ended_by, "interrupted") && !trial->record->training;
    return trial->door ? trial->door : ran_out ? "none" : "";
}

double throng_degrees_from(double from_deg, double to_deg) {
    return remainder(to_deg - from_deg, 360);
}
