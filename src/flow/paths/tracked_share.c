#include "flow/paths/tracked_share.h"

/* A square of this side is untracked if the tracks hold less than this share of its people. Such squares may hold the
 * last share of everyone. */
static const double SQUARE_M = 5, LEAST_LOCAL_SHARE = 0.2, MOST_UNTRACKED = 0.12;

double throng_tracked_share(const ThrongTracks *trajectories, const ThrongField *field) {
    double tracked_s = 0, present_s = 0;
    for (int i = 0; i < throng_tracks_count(trajectories); i++)
        tracked_s += throng_tracks_peek(trajectories, i).count / throng_tracks_clock(trajectories).fps;
    for (int slice = 0; slice < throng_field_slices(field); slice++)
        present_s += fmax(0, throng_field_people(field, slice)) * field->slice_s;
    return present_s > 0 ? tracked_s / present_s : 1;
}

bool throng_tracks_account_for(const ThrongTracks *trajectories, const ThrongField *field) {
    return throng_tracks_count(trajectories) > 0 &&
           throng_tracked_share(trajectories, field) >= THRONG_LEAST_TRACKED_SHARE;
}

/* Both arrays have one more place at the start, for what lies off the grid. */
static void add_time(const ThrongTracks *trajectories, const ThrongField *field, const ThrongGrid *squares,
                     double *tracked_s, double *present_s) {
    for (int i = 0; i < throng_tracks_count(trajectories); i++) {
        ThrongTrack track = throng_tracks_load(trajectories, i);
        for (int k = 0; k < track.count; k++)
            tracked_s[1 + throng_grid_cell(squares, track.at[k])] += 1 / throng_tracks_clock(trajectories).fps;
        throng_track_clear(&track);
    }
    g_autoptr(GArray) parcels = g_array_new(FALSE, FALSE, sizeof(ThrongParcel));
    for (int slice = 0; slice < throng_field_slices(field); slice++) {
        throng_field_parcels(field, slice, parcels);
        for (guint i = 0; i < parcels->len; i++) {
            const ThrongParcel *parcel = &g_array_index(parcels, ThrongParcel, i);
            present_s[1 + throng_grid_cell(squares, parcel->at)] += parcel->people * field->slice_s;
        }
    }
}

bool throng_tracks_cover(const ThrongTracks *trajectories, const ThrongField *field) {
    if (!throng_tracks_account_for(trajectories, field))
        return false;
    ThrongGrid squares = field->grid;
    int cells = (int)ceil(SQUARE_M / squares.cell_m);
    squares =
        (ThrongGrid){squares.origin, cells * squares.cell_m, squares.columns / cells + 1, squares.rows / cells + 1};
    g_autofree double *tracked_s = g_new0(double, throng_grid_size(&squares) + 1);
    g_autofree double *present_s = g_new0(double, throng_grid_size(&squares) + 1);
    add_time(trajectories, field, &squares, tracked_s, present_s);
    double all_s = 0, untracked_s = 0;
    for (int i = 0; i <= throng_grid_size(&squares); i++) {
        all_s += present_s[i];
        untracked_s += tracked_s[i] < LEAST_LOCAL_SHARE * present_s[i] ? present_s[i] : 0;
    }
    return untracked_s <= MOST_UNTRACKED * all_s;
}
