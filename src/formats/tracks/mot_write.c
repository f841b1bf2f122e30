#include "formats/tracks/mot_file.h"

#include "formats/table/number.h"

static void write_row(FILE *file, int frame, int id, ThrongSighting seen) {
    const double cells[] = {seen.box.left + 1, seen.box.top + 1, seen.box.width, seen.box.height, seen.confidence};
    throng_number_write(file, frame, 0, ',');
    throng_number_write(file, id, 0, ',');
    for (size_t i = 0; i < G_N_ELEMENTS(cells); i++)
        throng_number_write(file, cells[i], 2, ',');
    fputs("-1,-1,-1\n", file);
}

bool throng_mot_write(const ThrongRun *run, const ThrongOutput *output, ThrongError *error) {
    static const char name[] = "tracks.mot.txt";
    if (!run->boxes)
        return true;
    FILE *file = throng_output_open(output, name, error);
    if (!file)
        return false;
    ThrongSweep sweep = {.tracks = run->boxes};
    for (int frame = throng_tracks_first_frame(run->boxes); frame <= throng_tracks_last_frame(run->boxes); frame++) {
        throng_sweep_to(&sweep, frame);
        ThrongPoint shake = throng_run_shake(run, frame);
        for (int i = 0; i < sweep.count; i++) {
            const ThrongTrack *track = &sweep.present[i];
            ThrongSighting seen = track->seen[frame - track->first_frame];
            seen.box = throng_box_moved(seen.box, shake);
            write_row(file, frame, track->id, seen);
        }
    }
    throng_sweep_clear(&sweep);
    return throng_output_close(output, name, file, error);
}
