#include "support/staged.h"

#include "formats/scenario/scenario_file.h"
#include "support/check.h"
#include "support/files.h"

ThrongScenario *staged_scenario(const char *json, ThrongError *error) {
    g_autofree char *text = g_strdelimit(g_strdup(json), "'", '"');
    return throng_scenario_read(scratch_text("scenario.json", text), error);
}

ThrongSimSetup staged_setup(const ThrongScenario *scenario, const char *settings) {
    ThrongSimSetup setup = {.scenario = scenario, .settings = throng_sim_defaults()};
    ThrongError error;
    assert_true(throng_sim_apply(&setup.settings, scenario->settings, &error));
    g_auto(GStrv) words = g_strsplit_set(settings, " =", -1);
    for (char **word = words; *word; word += 2)
        assert_true(throng_sim_set(&setup.settings, word[0], word[1], &error));
    return setup;
}

Staged stage(const char *json, const char *settings) {
    ThrongError error;
    Staged staged = {0};
    g_autoptr(ThrongScenario) scenario = staged_scenario(json, &error);
    ThrongSimSetup setup = scenario ? staged_setup(scenario, settings) : (ThrongSimSetup){0};
    if (!scenario || !throng_sim_run(&setup, &staged.outcome, &staged.tracks, &error)) {
        fail_msg("%s", error.message);
        return staged;
    }
    const ThrongOutcome *outcome = &staged.outcome;
    assert_int_equal(outcome->due, outcome->left + outcome->inside + outcome->waiting);
    assert_int_equal(throng_levels_people(scenario->site.levels, staged.tracks), outcome->left + outcome->inside);
    return staged;
}

const char *staged_refusal(const char *json) {
    static ThrongError error;
    g_autoptr(ThrongScenario) scenario = staged_scenario(json, &error);
    if (!scenario)
        return error.message;
    ThrongSimSetup setup = staged_setup(scenario, "");
    g_autoptr(ThrongSimulation) simulation = throng_sim_open(&setup, &error);
    return simulation ? "" : error.message;
}

void staged_clear(Staged *staged) {
    throng_outcome_clear(&staged->outcome);
    g_clear_pointer(&staged->tracks, throng_tracks_free);
}

ThrongTrip staged_trip(const Staged *staged, int index) {
    return g_array_index(staged->outcome.trips, ThrongTrip, index);
}

ThrongExitUse staged_exit(const Staged *staged, int index) {
    return g_array_index(staged->outcome.exits, ThrongExitUse, index);
}

ThrongPoint staged_place(const Staged *staged, int index, double time_s) {
    ThrongTrack track = throng_tracks_load(staged->tracks, index);
    double sample = round(time_s * throng_tracks_clock(staged->tracks).fps) - track.first_frame;
    ThrongPoint at = track.at[(int)CLAMP(sample, 0, track.count - 1)];
    throng_track_clear(&track);
    return at;
}
