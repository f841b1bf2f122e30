#include "fit/validate/answer.h"

static const ThrongCheck *check_at(const ThrongComparison *comparison, guint index) {
    return &g_array_index(comparison->checks, ThrongCheck, index);
}

bool throng_comparison_is_partial_pass(const ThrongComparison *comparison) {
    return comparison->verdict == THRONG_VERDICT_PASS &&
           comparison->tally[THRONG_VERDICT_UNDECIDED] + comparison->tally[THRONG_VERDICT_UNKNOWN] > 0;
}

/* The worst verdict of the checks of one kind, such as the flows at all lines. */
static ThrongVerdict verdict_of_kind(const ThrongComparison *comparison, const ThrongTraitKind *kind) {
    ThrongVerdict worst = THRONG_VERDICT_PASS;
    for (guint i = 0; i < comparison->checks->len && worst != THRONG_VERDICT_FAIL; i++) {
        const ThrongCheck *check = check_at(comparison, i);
        if (check->reference->kind == kind && check->verdict != THRONG_VERDICT_PASS)
            worst = check->verdict == THRONG_VERDICT_UNKNOWN ? THRONG_VERDICT_UNDECIDED : check->verdict;
    }
    return worst;
}

static void append_kinds(GString *text, const ThrongComparison *comparison, ThrongVerdict verdict,
                         const char *opening) {
    int listed = 0;
    for (guint i = 0; i < comparison->checks->len; i++) {
        const ThrongTraitKind *kind = check_at(comparison, i)->reference->kind;
        if (throng_comparison_find(comparison, kind->key) != check_at(comparison, i) ||
            verdict_of_kind(comparison, kind) != verdict)
            continue;
        bool is_symbol = !g_ascii_isalpha(kind->title[1]);
        g_string_append_printf(text, "%s%c%s", listed++ ? ", " : opening,
                               is_symbol ? *kind->title : g_ascii_tolower(*kind->title), kind->title + 1);
    }
    g_string_append(text, listed ? "." : "");
}

static void append_check(GString *text, const ThrongCheck *check) {
    const ThrongTraitKind *kind = check->reference->kind;
    g_string_append_printf(text, "\n%s: %s", check->verdict == THRONG_VERDICT_FAIL ? "Failed" : "Undecided",
                           throng_trait_words(check->reference).text);
    if (isnan(check->error)) {
        g_string_append(text, " was observed, and the simulation has nothing to set against it.");
        return;
    }
    g_string_append_printf(text, " is off by %s", throng_check_words(check, check->error, true).text);
    if (kind->form == THRONG_TRAIT_FIGURE)
        g_string_append_printf(text, " (%s simulated, %s %s observed)", throng_figure_words(check->other).text,
                               throng_figure_words(check->reference).text, kind->unit);
    g_string_append_printf(text, "; the tolerance is %s", throng_check_words(check, check->tolerance, false).text);
    if (check->other->at_least)
        g_string_append(text, ", and the simulation ended before its people were out");
    else if (check->verdict == THRONG_VERDICT_UNDECIDED)
        g_string_append_printf(text, ", but the observation is uncertain by %s",
                               throng_check_words(check, check->doubt, false).text);
    g_string_append_c(text, '.');
}

/* The error of the first failed check with that key, or 0 if none failed. */
static double failure(const ThrongComparison *comparison, const char *key) {
    for (guint i = 0; i < comparison->checks->len; i++) {
        const ThrongCheck *check = check_at(comparison, i);
        if (check->verdict == THRONG_VERDICT_FAIL && g_str_equal(check->reference->kind->key, key))
            return isnan(check->error) ? -1 : check->error;
    }
    return 0;
}

/* Causes are tried from the one that spoils most checks to the one that spoils fewest. */
static const char *likely_cause(const ThrongComparison *comparison) {
    double people = failure(comparison, "people"), flow = failure(comparison, "flow");
    double pace = failure(comparison, "speed") ? failure(comparison, "speed") : -failure(comparison, "travel_time");
    if (comparison->stalled)
        return "simulated people get stuck. Look at that place in the run's report for a gap that is too narrow, a "
               "closed door or an exit behind a wall, and mend the floor.";
    if (failure(comparison, "direction_field"))
        return "simulated people walk in other directions. Check the scenario's exits and routes, and that both runs "
               "have the same coordinates (see --align).";
    if (people * flow > 0 && !pace)
        return people > 0 ? "too many people come. Check the scenario's arrivals, and demand.scale."
                          : "too few people come. Check the scenario's arrivals, and demand.scale.";
    if (people * flow < 0)
        return flow < 0 ? "simulated people get through a narrow place too slowly, so their queue is too long. Check "
                          "its width on the floor, then fit the model with throng calibrate."
                        : "simulated people get through a narrow place too quickly, so their queue is too short. Check "
                          "its width on the floor, then fit the model with throng calibrate.";
    if (pace)
        return pace < 0 ? "simulated people move too slowly. Fit the model to this run with throng calibrate."
                        : "simulated people move too quickly. Fit the model to this run with throng calibrate.";
    if (failure(comparison, "exit_shares") || failure(comparison, "origin_destination_shares") ||
        failure(comparison, "dominant_flows"))
        return "simulated people take other ways. Calibration changes no one's goal, so check the scenario's exits, "
               "routes and walls.";
    return "simulated people space themselves differently. Compare the maps in the report: walls that the scene lacks "
           "show there. Then fit the model with throng calibrate, or try the other --model.";
}

static const char *opening_of(const ThrongComparison *comparison) {
    if (comparison->verdict == THRONG_VERDICT_PASS)
        return throng_comparison_is_partial_pass(comparison) ? "Confirmed in part" : "Pass";
    return comparison->verdict == THRONG_VERDICT_FAIL ? "Fail" : "No pass, because too little was observed";
}

void throng_append_verdict(GString *text, const ThrongComparison *comparison) {
    const int *tally = comparison->tally;
    int passed = tally[THRONG_VERDICT_PASS], failed = tally[THRONG_VERDICT_FAIL];
    int open = tally[THRONG_VERDICT_UNDECIDED] + tally[THRONG_VERDICT_UNKNOWN];
    ThrongPeriod period = comparison->window->period;
    g_string_append_printf(text, "%s: of %d checks, %d passed, %d failed and %d cannot be decided, over %s and %s.",
                           opening_of(comparison), passed + failed + open, passed, failed, open,
                           throng_words_duration(period.end_s - period.start_s).text,
                           throng_words_counted(comparison->setup.count - 1, "simulated run", "simulated runs").text);
    if (comparison->verdict == THRONG_VERDICT_FAIL)
        g_string_append_printf(text, "\nLikely cause: %s", likely_cause(comparison));
    append_kinds(text, comparison, THRONG_VERDICT_PASS, "\nConfirmed: ");
    append_kinds(text, comparison, THRONG_VERDICT_UNDECIDED, "\nThis observation cannot tell: ");
    if (tally[THRONG_VERDICT_UNDECIDED] && comparison->verdict != THRONG_VERDICT_FAIL)
        g_string_append(text, " A longer one, with more people, would decide more.");
    throng_append_stalls(text, comparison);
    int listed = 0;
    for (ThrongVerdict verdict = THRONG_VERDICT_FAIL; verdict <= THRONG_VERDICT_UNDECIDED; verdict++)
        for (guint i = 0; i < comparison->checks->len; i++)
            if (check_at(comparison, i)->verdict == verdict && listed++ < THRONG_MOST_TOLD)
                append_check(text, check_at(comparison, i));
    if (listed > THRONG_MOST_TOLD)
        g_string_append_printf(text, "\nThe report has %d more.", listed - THRONG_MOST_TOLD);
}
