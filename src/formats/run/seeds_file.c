#include "formats/run/seeds_file.h"

#include "formats/table/cells.h"
#include "formats/table/number.h"

static void write_names(FILE *file, const GArray *uses) {
    for (guint i = 0; i < uses->len; i++) {
        g_autofree char *title = g_strconcat("by ", g_array_index(uses, ThrongExitUse, i).name, NULL);
        throng_cell_write(file, title);
    }
}

static void write_counts(FILE *file, const GArray *uses) {
    for (guint i = 0; i < uses->len; i++)
        throng_number_write(file, g_array_index(uses, ThrongExitUse, i).people, 0, ',');
}

bool throng_seeds_write(const ThrongRun *run, const ThrongOutput *output, ThrongError *error) {
    if (!run->simulated)
        return true;
    FILE *file = throng_output_open(output, "seeds.csv", error);
    if (!file)
        return false;
    fputs("seed,outcome,evacuation_s,due,left,inside,waiting,queued_mean_s,queued_max_s,", file);
    write_names(file, throng_simulated_outcome(run->simulated, 0)->exits);
    write_names(file, throng_simulated_outcome(run->simulated, 0)->passages);
    fputs("stalls\n", file);
    for (int i = 0; i < (int)run->simulated->outcomes->len; i++) {
        const ThrongOutcome *outcome = throng_simulated_outcome(run->simulated, i);
        fprintf(file, "%d,%s,", outcome->seed, throng_end_name(outcome->end));
        throng_number_write(file, outcome->evacuation_s, 1, ',');
        fprintf(file, "%d,%d,%d,%d,", outcome->due, outcome->left, outcome->inside, outcome->waiting);
        throng_number_write(file, outcome->queued_mean_s, 1, ',');
        throng_number_write(file, outcome->queued_most_s, 1, ',');
        write_counts(file, outcome->exits);
        write_counts(file, outcome->passages);
        fprintf(file, "%u\n", outcome->stalls->len);
    }
    return throng_output_close(output, "seeds.csv", file, error);
}
