#include "sim/outcome.h"

const char *throng_end_name(ThrongEnd end) {
    static const char *const names[] = {"stopped", "emptied", "time_up", "stalled"};
    return names[end];
}

void throng_use_add(ThrongExitUse *use, double time_s) {
    *use = (ThrongExitUse){use->name, use->people + 1, fmin(use->first_s, time_s), fmax(use->last_s, time_s)};
}

static void free_uses(GArray *uses) {
    for (guint i = 0; i < uses->len; i++)
        g_free(g_array_index(uses, ThrongExitUse, i).name);
    g_array_unref(uses);
}

void throng_outcome_clear(ThrongOutcome *outcome) {
    g_clear_pointer(&outcome->exits, free_uses);
    g_clear_pointer(&outcome->passages, free_uses);
    g_clear_pointer(&outcome->congestion, g_array_unref);
    g_clear_pointer(&outcome->stalls, g_array_unref);
    g_clear_pointer(&outcome->trips, g_array_unref);
}
