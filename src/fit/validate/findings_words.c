#include "core/levels.h"
#include "fit/validate/answer.h"

/* Below this share, the part of the period or of the people that was compared is worth a note. */
static const double NEARLY_ALL = 0.95;

enum {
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

ThrongWords throng_value_words(double value) {
    return throng_words_number(value, value == 0 ? 0 : fabs(value) < 0.2 ? 3 : fabs(value) < 10 ? 2 : 1);
}

ThrongWords throng_figure_words(const ThrongTrait *trait) {
    return throng_words("%s%s", trait->at_least ? "at least " : "", throng_value_words(trait->values[0]).text);
}

ThrongWords throng_check_words(const ThrongCheck *check, double share, bool is_error) {
    const ThrongTraitKind *kind = check->reference->kind;
    if (!throng_trait_is_floored(check->reference, check->other))
        return is_error ? throng_error_words(kind, share) : size_words(kind, share, 0);
    return throng_words("%s%s %s", is_error && kind->form == THRONG_TRAIT_FIGURE && share > 0 ? "+" : "",
                        throng_value_words(share * kind->floor).text, kind->unit);
}

void throng_append_stalls(GString *text, const ThrongComparison *comparison) {
    const ThrongSubject *subject = comparison->setup.subjects;
    if (!comparison->stalled)
        return;
    while (!throng_comparison_counts_stall(comparison, subject))
        subject++;
    g_string_append_printf(
        text, "\n%s: %s stalled%s %s, at (%s, %s) m from %s s on.", comparison->setup.judged ? "Failed" : "Beware",
        throng_words_counted(comparison->stalled, "run", "runs").text, comparison->stalled > 1 ? ", such as" : ",",
        subject->name, throng_words_number(subject->stall_at.x, 1).text,
        throng_words_number(subject->stall_at.y, 1).text, throng_words_number(subject->stall_s, 0).text);
}

const ThrongCheck *throng_comparison_find(const ThrongComparison *comparison, const char *key) {
    for (guint i = 0; i < comparison->checks->len; i++)
        if (g_str_equal(g_array_index(comparison->checks, ThrongCheck, i).reference->kind->key, key))
            return &g_array_index(comparison->checks, ThrongCheck, i);
    return NULL;
}

char *throng_comparison_answer(const ThrongComparison *comparison) {
    GString *text = g_string_new(NULL);
    (comparison->setup.judged ? throng_append_verdict : throng_append_changes)(text, comparison);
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
        NOTE("Not every run follows its people singly from a source to an exit, so all are measured by their density "
             "and motion, and travel "
             "times and the shares of exits are unknown.");
    if (window->by_tracks && window->finished_share > 0 && window->finished_share < NEARLY_ALL)
        NOTE("Travel times and shares are of the first %s of each run's people to get out, because the others were "
             "still there at the end.",
             throng_words_share(window->finished_share).text);
    if (window->levels_moved)
        NOTE("The two buildings' levels differ in size or order, so maps, lines and zones are left out. Each run's own "
             "report has them.");
    else if (window->lines_drawn)
        NOTE("The scene has no lines, so one was drawn across the middle of each larger flow.");
}

static void note_validation(const ThrongComparisonSetup *setup, GPtrArray *notes) {
    const ThrongRun *observed = setup->subjects->run;
    if (throng_camera_is_estimated(&observed->camera))
        NOTE("The observation rests on an %s. %s", throng_words_estimate(observed).text,
             setup->settings.independent
                 ? "That is counted in the uncertainty of its speeds and densities."
                 : "A scenario made from it shares that error, which no comparison of the two can show.");
    const ThrongLevels *levels = setup->subjects[setup->reference_count].run->site.levels;
    if (levels && !observed->site.levels)
        NOTE("The observation is taken to be of the simulation's first level, \"%s\".",
             throng_level_of(levels, 0)->name);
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

static void note_late_stalls(const ThrongComparison *comparison, GPtrArray *notes) {
    int late = -comparison->stalled;
    for (int i = 0; i < comparison->setup.count; i++)
        late += comparison->setup.subjects[i].stalled;
    if (late)
        NOTE("%s stalled after the judged period. That does not count here, but look into it before you simulate for "
             "longer.",
             throng_words_counted(late, "run", "runs").text);
}

static void note_alarms(const ThrongComparisonSetup *setup, GPtrArray *notes) {
    double before_s = setup->subjects->alarm_s, after_s = setup->subjects[setup->reference_count].alarm_s;
    if (before_s != after_s)
        NOTE("Each side's times count from its own alarm, or its start if it has none: from %s s before the change, "
             "and from %s s after it.",
             throng_words_number(before_s, 1).text, throng_words_number(after_s, 1).text);
    else if (before_s > 0)
        NOTE("Times count from the alarm, at %s s.", throng_words_number(before_s, 1).text);
}

GPtrArray *throng_comparison_notes(const ThrongComparison *comparison) {
    const ThrongComparisonSetup *setup = &comparison->setup;
    GPtrArray *notes = g_ptr_array_new_with_free_func(g_free);
    note_window(comparison->window, notes);
    note_late_stalls(comparison, notes);
    (setup->judged ? note_validation : note_alarms)(setup, notes);
    int fewest = MIN(setup->count - setup->reference_count, setup->judged ? INT_MAX : setup->reference_count);
    if (fewest < ENOUGH_RUNS)
        NOTE("With so few runs, chance is hard to tell from a real difference; simulate with --runs 10.");
    return notes;
}
