/* How a simulation went, in sentences. */
#include "run/wording.h"

enum {
    NAMED_EXITS = 6,
    NAMED_STALLS = 3
};

/* Held back for longer than this, an arrival is worth a warning. */
static const double HELD_BACK_S = 10;

static ThrongWords people(int count) {
    return throng_words_counted(count, "person", "people");
}

static ThrongWords seconds(double time_s) {
    return throng_words("%s s", throng_words_number(time_s, 1).text);
}

static void tell_rest(const ThrongOutcome *outcome, GString *text) {
    g_string_append_printf(text, "Of the %s due, %d had left, %d %s inside and %d waiting to come in.",
                           people(outcome->due).text, outcome->left, outcome->inside,
                           outcome->inside == 1 ? "was" : "were", outcome->waiting);
}

static void tell_end(const ThrongOutcome *outcome, GString *text) {
    if (outcome->end == THRONG_END_STALLED) {
        g_string_append_printf(text, "The crowd stalled, and the run ended at %s with no evacuation time. ",
                               seconds(outcome->end_s).text);
        tell_rest(outcome, text);
    } else if (isnan(outcome->evacuation_s)) {
        g_string_append_printf(text, "%s at %s. ",
                               outcome->end == THRONG_END_EMPTIED   ? "No one had left by the end,"
                               : outcome->end == THRONG_END_NOT_YET ? "It was stopped"
                                                                    : "The time was up",
                               seconds(outcome->end_s).text);
        tell_rest(outcome, text);
    } else {
        g_string_append_printf(text, "%s left, %s%s after the %s.", people(outcome->left).text,
                               outcome->left == 1 ? "" : "the last ", seconds(outcome->evacuation_s).text,
                               outcome->alarm_s > 0 ? "alarm" : "start");
        if (outcome->in_refuges)
            g_string_append_printf(text, " Of those, %d reached only a refuge, and still need help to get out.",
                                   outcome->in_refuges);
        if (outcome->staying)
            g_string_append_printf(text, " %s stayed, as the scenario has it.", people(outcome->staying).text);
    }
    if (outcome->fallen)
        g_string_append_printf(text, " %s inside.",
                               throng_words_counted(outcome->fallen, "casualty lay", "casualties lay").text);
}

static void tell_exits(const ThrongOutcome *outcome, GString *text) {
    const GArray *exits = outcome->exits;
    for (guint i = 0; exits->len > 1 && exits->len <= NAMED_EXITS && i < exits->len; i++) {
        ThrongExitUse use = g_array_index(exits, ThrongExitUse, i);
        g_string_append_printf(text, "%s%d by \"%s\"%s", i ? ", " : "Use of the exits: ", use.people, use.name,
                               i + 1 == exits->len ? ".\n" : "");
    }
}

static void tell_seeds(const ThrongSimulated *simulated, GString *text) {
    int count = (int)simulated->outcomes->len, emptied = throng_simulated_count(simulated, THRONG_END_EMPTIED);
    ThrongSpread spread = throng_simulated_evacuation(simulated);
    if (isfinite(spread.mean))
        g_string_append_printf(text,
                               "Over %d seeds, leaving took %s on average (95 %% confidence interval %s to %s); "
                               "the quickest took %s and the slowest %s.",
                               count, seconds(spread.mean).text, throng_words_number(spread.low, 1).text,
                               seconds(spread.high).text, seconds(spread.least).text, seconds(spread.most).text);
    else
        g_string_append_printf(text, "Of %d seeds, %d emptied, %d stalled and %d ran out of time.", count, emptied,
                               throng_simulated_count(simulated, THRONG_END_STALLED),
                               throng_simulated_count(simulated, THRONG_END_TIME_UP));
    g_string_append_c(text, '\n');
}

static void tell_queues(const ThrongSimulated *simulated, GString *text) {
    g_autoptr(GArray) hotspots = throng_simulated_hotspots(simulated);
    if (!hotspots->len)
        return;
    double mean_s = 0, most_s = 0;
    for (int i = 0; i < (int)simulated->outcomes->len; i++) {
        mean_s += throng_simulated_outcome(simulated, i)->queued_mean_s / simulated->outcomes->len;
        most_s = fmax(most_s, throng_simulated_outcome(simulated, i)->queued_most_s);
    }
    ThrongHotspot worst = g_array_index(hotspots, ThrongHotspot, 0);
    g_autofree char *place = throng_levels_describe(simulated->levels, worst.at);
    g_string_append_printf(text,
                           "People queued for %s on average, and for %s at most. The longest congestion, %s, was ",
                           seconds(mean_s).text, seconds(most_s).text, seconds(worst.mean_s).text);
    if (worst.near)
        g_string_append_printf(text, "by \"%s\", ", worst.near);
    g_string_append_printf(text, "near %s.\n", place);
}

void throng_simulated_tell(const ThrongSimulated *simulated, GString *text) {
    const ThrongOutcome *outcome = throng_simulated_outcome(simulated, 0);
    g_string_append_printf(text, "Simulated with %s, seed %d", outcome->model, outcome->seed);
    if (simulated->trial)
        g_string_append_printf(text, ", trial \"%s\"", simulated->trial);
    g_string_append(text, ". ");
    tell_end(outcome, text);
    g_string_append_c(text, '\n');
    if (simulated->outcomes->len > 1)
        tell_seeds(simulated, text);
    tell_queues(simulated, text);
    if (simulated->outcomes->len > 1)
        g_string_append(text, "All else here is of the first seed.\n");
    tell_exits(outcome, text);
}

static char *describe_stall(const ThrongLevels *levels, ThrongStall stall) {
    ThrongWords until = isnan(stall.end_s) ? throng_words("the end") : seconds(stall.end_s);
    g_autofree char *place = throng_levels_describe(levels, stall.at);
    return g_strdup_printf("A stall: %s %s near %s from %s until %s.", people(stall.people).text,
                           stall.no_way ? "had no way out" : "could not move", place, seconds(stall.start_s).text,
                           until.text);
}

static void warn_of_queues(const ThrongOutcome *outcome, GPtrArray *warnings) {
    int held = 0;
    double longest_s = 0;
    for (guint i = 0; i < outcome->trips->len; i++) {
        ThrongTrip trip = g_array_index(outcome->trips, ThrongTrip, i);
        double waited_s = (isnan(trip.entered_s) ? outcome->end_s : trip.entered_s) - trip.due_s;
        held += waited_s > HELD_BACK_S;
        longest_s = fmax(longest_s, waited_s);
    }
    if (held)
        g_ptr_array_add(warnings,
                        g_strdup_printf("%s found no room to come in, and waited for up to %s. That queue is outside "
                                        "the floor, and in none of the densities.",
                                        people(held).text, seconds(longest_s).text));
}

void throng_simulated_warn(const ThrongSimulated *simulated, GPtrArray *warnings) {
    const ThrongOutcome *outcome = throng_simulated_outcome(simulated, 0);
    for (guint i = 0; i < MIN(outcome->stalls->len, NAMED_STALLS); i++)
        g_ptr_array_add(warnings, describe_stall(simulated->levels, g_array_index(outcome->stalls, ThrongStall, i)));
    if (outcome->stalls->len > NAMED_STALLS)
        g_ptr_array_add(warnings,
                        g_strdup_printf("There were %u stalls in all; run.json lists them.", outcome->stalls->len));
    if (outcome->not_yet_due && outcome->end != THRONG_END_NOT_YET)
        g_ptr_array_add(warnings,
                        g_strdup_printf("%s would have come after the end; a longer duration_s takes them in.",
                                        people(outcome->not_yet_due).text));
    warn_of_queues(outcome, warnings);
    int others = 0;
    for (guint i = 1; i < simulated->outcomes->len; i++)
        others += throng_simulated_outcome(simulated, (int)i)->stalls->len > 0;
    if (others)
        g_ptr_array_add(warnings, g_strdup_printf("%s had a stall; run.json gives the places.",
                                                  throng_words_counted(others, "other seed", "other seeds").text));
}
