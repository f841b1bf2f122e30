#include "fit/validate/findings.h"

/* Below this share, the part of the period or of the people that was compared is worth a note. */
static const double NEARLY_ALL = 0.95;
/* A figure that moved by less has not changed in any way that matters. */
static const double NOTABLE_CHANGE = 0.02;

enum {
    MOST_LISTED = 12,
    ENOUGH_RUNS = 5
};

ThrongWords throng_trait_words(const ThrongTrait *trait) {
    if (!trait->place)
        return throng_words("%s", trait->kind->title);
    g_autofree char *valid = g_utf8_make_valid(throng_words("%.56s", trait->place).text, -1);
    return throng_words("%s (%s)", trait->kind->title, valid);
}

static ThrongWords size_words(const ThrongTraitKind *kind, double error, int decimals) {
    return kind->form == THRONG_TRAIT_DIRECTIONS
               ? throng_words("%s°", throng_words_number(error, 0).text)
               : throng_words("%s %%", throng_words_number(100 * error, decimals).text);
}

ThrongWords throng_error_words(const ThrongTraitKind *kind, double error) {
    if (isnan(error))
        return throng_words("unknown");
    return throng_words("%s%s", kind->form == THRONG_TRAIT_FIGURE && error > 0 ? "+" : "",
                        size_words(kind, error, 1).text);
}

static ThrongWords value_words(double value) {
    return throng_words_number(value, fabs(value) < 0.2 ? 3 : fabs(value) < 10 ? 2 : 1);
}

static void append_check(GString *text, const ThrongCheck *check) {
    const ThrongTraitKind *kind = check->reference->kind;
    g_string_append_printf(text, "\n%s: %s", check->verdict == THRONG_VERDICT_FAIL ? "Failed" : "Undecided",
                           throng_trait_words(check->reference).text);
    if (isnan(check->error)) {
        g_string_append(text, " was observed, and the simulation has nothing to set against it.");
        return;
    }
    g_string_append_printf(text, " is off by %s", throng_error_words(kind, check->error).text);
    if (kind->form == THRONG_TRAIT_FIGURE)
        g_string_append_printf(text, " (%s for %s%s%s)", value_words(check->other->values[0]).text,
                               value_words(check->reference->values[0]).text, *kind->unit ? " " : "", kind->unit);
    g_string_append_printf(text, "; the tolerance is %s", size_words(kind, check->tolerance, 0).text);
    if (check->verdict == THRONG_VERDICT_UNDECIDED)
        g_string_append_printf(text, ", but the observation is uncertain by %s",
                               size_words(kind, check->doubt, 0).text);
    g_string_append_c(text, '.');
}

static void append_stalls(GString *text, const ThrongComparison *comparison) {
    const ThrongSubject *subject = comparison->setup.subjects;
    if (!comparison->stalled)
        return;
    while (!subject->stalled)
        subject++;
    g_string_append_printf(text, "\n%s: %s stalled%s %s; its report says where.",
                           comparison->setup.judged ? "Failed" : "Beware",
                           throng_words_counted(comparison->stalled, "run", "runs").text,
                           comparison->stalled > 1 ? ", such as" : ",", subject->name);
}

static void append_verdict(GString *text, const ThrongComparison *comparison) {
    static const char *const OPENINGS[THRONG_VERDICTS] = {[THRONG_VERDICT_PASS] = "Pass",
                                                          [THRONG_VERDICT_FAIL] = "Fail",
                                                          [THRONG_VERDICT_UNDECIDED] =
                                                              "No pass, because too little was observed"};
    const int *tally = comparison->tally;
    int passed = tally[THRONG_VERDICT_PASS], failed = tally[THRONG_VERDICT_FAIL],
        open = tally[THRONG_VERDICT_UNDECIDED];
    ThrongPeriod period = comparison->window->period;
    g_string_append_printf(text, "%s: of %d checks, %d passed, %d failed and %d %s undecided, over %s and %s.",
                           OPENINGS[comparison->verdict], passed + failed + open, passed, failed, open,
                           open == 1 ? "is" : "are", throng_words_duration(period.end_s - period.start_s).text,
                           throng_words_counted(comparison->setup.count - 1, "simulated run", "simulated runs").text);
    append_stalls(text, comparison);
    int listed = 0;
    for (ThrongVerdict verdict = THRONG_VERDICT_FAIL; verdict <= THRONG_VERDICT_UNDECIDED; verdict++)
        for (guint i = 0; i < comparison->checks->len; i++)
            if (g_array_index(comparison->checks, ThrongCheck, i).verdict == verdict && listed++ < MOST_LISTED)
                append_check(text, &g_array_index(comparison->checks, ThrongCheck, i));
    if (listed > MOST_LISTED)
        g_string_append_printf(text, "\nThe report has %d more.", listed - MOST_LISTED);
}

static bool has_changed(const ThrongCheck *check) {
    return check->reference->kind->form == THRONG_TRAIT_FIGURE && fabs(check->error) >= NOTABLE_CHANGE &&
           !(fabs(check->other->values[0] - check->reference->values[0]) <= check->margin);
}

static void append_change(GString *text, const ThrongCheck *check) {
    const ThrongTraitKind *kind = check->reference->kind;
    double from = check->reference->values[0], to = check->other->values[0];
    g_string_append_printf(text, "\n%s went from %s to %s%s%s", throng_trait_words(check->reference).text,
                           value_words(from).text, value_words(to).text, *kind->unit ? " " : "", kind->unit);
    if (from > kind->floor)
        g_string_append_printf(text, ", by %s", throng_error_words(kind, check->error).text);
    if (check->margin > 0)
        g_string_append_printf(text, " (95 %% interval of the change: %s to %s)",
                               value_words(to - from - check->margin).text,
                               value_words(to - from + check->margin).text);
    g_string_append_c(text, '.');
}

static void append_changes(GString *text, const ThrongComparison *comparison) {
    const ThrongComparisonSetup *setup = &comparison->setup;
    g_autoptr(GString) lines = g_string_new(NULL);
    int figures = 0, changed = 0;
    for (guint i = 0; i < comparison->checks->len; i++) {
        const ThrongCheck *check = &g_array_index(comparison->checks, ThrongCheck, i);
        figures += check->reference->kind->form == THRONG_TRAIT_FIGURE && !isnan(check->error);
        if (has_changed(check) && changed++ < 2 * MOST_LISTED)
            append_change(lines, check);
    }
    g_string_append_printf(text, "%d of %d figures changed, from %s to %s.", changed, figures,
                           throng_words_counted(setup->reference_count, "run", "runs").text,
                           throng_words_counted(setup->count - setup->reference_count, "run", "runs").text);
    append_stalls(text, comparison);
    g_string_append(text, lines->str);
}

char *throng_comparison_answer(const ThrongComparison *comparison) {
    GString *text = g_string_new(NULL);
    (comparison->setup.judged ? append_verdict : append_changes)(text, comparison);
    for (int i = 0; i < comparison->setup.count; i++) {
        const ThrongSubject *subject = &comparison->setup.subjects[i];
        if (subject->run->partial)
            g_string_append_printf(text, "\n%s is a partial run. %s", subject->name, subject->run->partial);
    }
    return g_string_free(text, FALSE);
}

#define NOTE(...) g_ptr_array_add(notes, g_strdup_printf(__VA_ARGS__))

static void note_window(const ThrongWindow *window, GPtrArray *notes) {
    if (window->period_share < NEARLY_ALL)
        NOTE("The runs share only %s of the period, from %s to %s s.", throng_words_share(window->period_share).text,
             throng_words_number(window->period.start_s, 1).text, throng_words_number(window->period.end_s, 1).text);
    if (window->partial && window->people_share < NEARLY_ALL)
        NOTE("The shared area holds only %s of the people.", throng_words_share(window->people_share).text);
    if (!window->by_tracks)
        NOTE("Not every run follows its people singly, so all are measured by their density and motion, and travel "
             "times and the shares of exits are unknown.");
    if (window->lines_drawn)
        NOTE("The scene has no lines, so one was drawn across the middle of each larger flow.");
}

static void note_validation(const ThrongComparisonSetup *setup, GPtrArray *notes) {
    const ThrongRun *observed = setup->subjects->run;
    if (throng_camera_is_estimated(&observed->camera))
        NOTE("The observation rests on an %s. %s", throng_words_estimate(observed).text,
             setup->settings.independent
                 ? "That is counted in the uncertainty of its speeds and densities."
                 : "A scenario made from it shares that error, which no comparison of the two can show.");
    if (setup->subjects->exits)
        NOTE("The run that was taken as the observed one is itself a simulation.");
    if (observed->input.is_video)
        NOTE("The simulation is held to the people that the analysis counted; an error in that count stays hidden.");
    ThrongValidationSettings usual = throng_validation_defaults();
    for (ThrongLimit limit = THRONG_LIMIT_FLOW; limit < THRONG_LIMITS; limit++) {
        if (throng_tolerance(&setup->settings, limit) > throng_tolerance(&usual, limit)) {
            NOTE("Some tolerances were set wider than the defaults.");
            return;
        }
    }
}

GPtrArray *throng_comparison_notes(const ThrongComparison *comparison) {
    const ThrongComparisonSetup *setup = &comparison->setup;
    GPtrArray *notes = g_ptr_array_new_with_free_func(g_free);
    note_window(comparison->window, notes);
    if (setup->judged)
        note_validation(setup, notes);
    if (setup->count - setup->reference_count < ENOUGH_RUNS)
        NOTE("With so few runs, chance is hard to tell from a real difference; simulate with --runs 10.");
    return notes;
}
