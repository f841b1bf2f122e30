#include "formats/run/people_file.h"

#include "formats/table/cells.h"
#include "formats/table/number.h"

bool throng_people_write(const ThrongRun *run, const ThrongOutput *output, ThrongError *error) {
    if (!run->simulated)
        return true;
    const ThrongOutcome *outcome = throng_simulated_outcome(run->simulated, 0);
    FILE *file = throng_output_open(output, "people.csv", error);
    if (!file)
        return false;
    fputs("id,kind,group,exit,desired_speed_m_s,due_s,entered_s,started_s,left_s,queued_s\n", file);
    for (guint i = 0; i < outcome->trips->len; i++) {
        ThrongTrip trip = g_array_index(outcome->trips, ThrongTrip, i);
        throng_number_write(file, trip.id, 0, ',');
        throng_cell_write(file, trip.kind ? run->simulated->kinds->pdata[trip.kind - 1] : "");
        throng_number_write(file, trip.group ? (double)trip.group : NAN, 0, ',');
        throng_cell_write(file,
                          trip.exit == THRONG_NONE ? "" : g_array_index(outcome->exits, ThrongExitUse, trip.exit).name);
        const double values[] = {trip.speed_m_s, trip.due_s,  trip.entered_s,
                                 trip.started_s, trip.left_s, isnan(trip.entered_s) ? NAN : trip.queued_s};
        for (size_t k = 0; k < G_N_ELEMENTS(values); k++)
            throng_number_write(file, values[k], 3, k + 1 < G_N_ELEMENTS(values) ? ',' : '\n');
    }
    return throng_output_close(output, "people.csv", file, error);
}
