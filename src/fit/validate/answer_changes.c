#include "fit/validate/answer.h"

static ThrongWords signed_words(double value) {
    return throng_words("%s%s", value > 0 ? "+" : "", throng_value_words(value).text);
}

/* Without the full stop. */
static void append_change(GString *text, const ThrongCheck *check) {
    const ThrongTrait *before = check->reference, *after = check->other;
    const char *unit = before->kind->unit;
    double change = after->values[0] - before->values[0];
    g_string_append_printf(text, "%s went from %s to %s %s", throng_trait_words(before).text,
                           throng_figure_words(before).text, throng_figure_words(after).text, unit);
    if ((change > 0 ? before : after)->at_least) {
        g_string_append(text, ", so the change is unknown");
        return;
    }
    bool is_bound = before->at_least || after->at_least;
    if (before->values[0] > before->kind->floor)
        g_string_append_printf(text, ", by %s%s", throng_error_words(before->kind, check->error).text,
                               is_bound ? " or more" : "");
    if (check->margin > 0 && !is_bound)
        g_string_append_printf(text, " (95 %% interval of the change: %s to %s %s)",
                               signed_words(change - check->margin).text, signed_words(change + check->margin).text,
                               unit);
    if (fabs(change) <= check->margin && !is_bound)
        g_string_append(text, ", which is within chance");
}

static void append_stranded(GString *text, const char *side, const ThrongSubject *subjects, int count) {
    int runs = 0, least = INT_MAX, most = 0;
    for (const ThrongSubject *subject = subjects; subject < subjects + count; subject++) {
        if (!subject->exits || subject->emptied)
            continue;
        runs++;
        least = MIN(least, subject->stranded);
        most = MAX(most, subject->stranded);
    }
    if (runs)
        g_string_append_printf(
            text, "%s the change, %d of %s ended before the place had emptied, with %s%s still to get out.\n", side,
            runs, throng_words_counted(count, "run", "runs").text,
            least < most ? throng_words("%d to ", least).text : "",
            throng_words_counted(most, "person", "people").text);
}

void throng_append_changes(GString *text, const ThrongComparison *comparison) {
    const ThrongComparisonSetup *setup = &comparison->setup;
    int others = setup->count - setup->reference_count, figures = 0, changed = 0, told = 0;
    const ThrongCheck *evacuation = throng_comparison_find(comparison, "last_out");
    if (evacuation && !isnan(evacuation->error)) {
        append_change(text, evacuation);
        g_string_append(text, ".\n");
    }
    append_stranded(text, "Before", setup->subjects, setup->reference_count);
    append_stranded(text, "After", setup->subjects + setup->reference_count, others);
    bool knows_chance = setup->count > 2;
    g_autoptr(GString) lines = g_string_new(NULL);
    for (guint i = 0; i < comparison->checks->len; i++) {
        const ThrongCheck *check = &g_array_index(comparison->checks, ThrongCheck, i);
        bool is_listed = knows_chance ? check->beyond_chance : throng_check_differs(check);
        figures += check->reference->kind->form == THRONG_TRAIT_FIGURE && !isnan(check->error);
        changed += is_listed;
        if (is_listed && check != evacuation && told++ < 2 * THRONG_MOST_TOLD) {
            append_change(g_string_append_c(lines, '\n'), check);
            g_string_append_c(lines, '.');
        }
    }
    if (knows_chance)
        g_string_append_printf(text, "%d of %d figures changed by more than chance, from %s to %s.", changed, figures,
                               throng_words_counted(setup->reference_count, "run", "runs").text,
                               throng_words_counted(others, "run", "runs").text);
    else
        g_string_append_printf(text, "%d of %d figures differ. With one run on each side, that may be chance.", changed,
                               figures);
    throng_append_stalls(text, comparison);
    g_string_append(text, lines->str);
}
