#include "fit/validate/shared_area.h"

#include "measure/walkable.h"
#include "run/wording.h"

/* Runs must share the ground on which the reference's people spend this much of their time. */
static const double LEAST_OVERLAP = 0.5;
/* Where less than this is shared, people outside the shared area are worth leaving out. */
static const double WHOLE = 0.99;
/* A trajectory file without walls is taken to see this far beyond its outermost person. */
static const double MARGIN_M = 2, CELL_M = 0.5;
/* A camera's tracks can lie beyond the ground that its run measures. The window follows them this far. */
static const double FURTHEST_TRACK_M = 60;

static ThrongBounds extent_of(const ThrongRun *run) {
    const ThrongGrid *grid = &run->field->grid;
    ThrongPoint size = throng_scale((ThrongPoint){grid->columns, grid->rows}, grid->cell_m);
    ThrongPoint margin = {MARGIN_M, MARGIN_M};
    return (ThrongBounds){throng_subtract(grid->origin, margin), throng_add(throng_add(grid->origin, size), margin)};
}

/* The field's grid, with further cells of the same size wherever the run has tracks. */
static ThrongGrid grid_with_tracks(const ThrongRun *run) {
    ThrongGrid grid = run->field->grid;
    ThrongPoint low, high;
    throng_tracks_extent(run->trajectories, &low, &high);
    low = throng_scale(throng_subtract(low, grid.origin), 1 / grid.cell_m);
    high = throng_scale(throng_subtract(high, grid.origin), 1 / grid.cell_m);
    double most = FURTHEST_TRACK_M / grid.cell_m;
    int left = (int)CLAMP(ceil(-low.x), 0, most), below = (int)CLAMP(ceil(-low.y), 0, most);
    grid.origin = throng_subtract(grid.origin, throng_scale((ThrongPoint){left, below}, grid.cell_m));
    grid.columns += left + (int)CLAMP(ceil(high.x) - grid.columns, 0, most);
    grid.rows += below + (int)CLAMP(ceil(high.y) - grid.rows, 0, most);
    return grid;
}

static bool has_camera_tracks(const ThrongRun *run, const ThrongWindow *window) {
    return run->input.is_video && window->by_tracks && throng_tracks_count(run->trajectories);
}

static ThrongGrid grid_for(const ThrongSubject *subjects, int count, const ThrongWindow *window) {
    if (subjects->run->input.is_video)
        return has_camera_tracks(subjects->run, window) ? grid_with_tracks(subjects->run) : subjects->run->field->grid;
    ThrongBounds all = extent_of(subjects->run);
    for (int i = 1; i < count && !window->rules.same_place; i++) {
        throng_extent_add(&all.low, &all.high, extent_of(subjects[i].run).low);
        throng_extent_add(&all.low, &all.high, extent_of(subjects[i].run).high);
    }
    return throng_grid_covering(all.low, all.high, CELL_M);
}

static bool is_in_view(const ThrongField *field, ThrongPoint at) {
    int cell = throng_grid_cell(&field->grid, at);
    return cell >= 0 && field->in_view[cell];
}

/* A flag for each cell at or beside which the camera followed someone outside its field's view. */
static bool *cells_beyond_view(const ThrongRun *run, const ThrongWindow *window) {
    const ThrongGrid *grid = &window->grid;
    bool *tracked = g_new0(bool, throng_grid_size(grid));
    for (int index = 0; has_camera_tracks(run, window) && index < throng_tracks_count(run->trajectories); index++) {
        ThrongTrack track = throng_tracks_load(run->trajectories, index);
        for (int i = 0; i < track.count; i++) {
            for (int beside = 0; beside < 9 && !is_in_view(run->field, track.at[i]); beside++) {
                int across = beside % 3 - 1, along = beside / 3 - 1;
                ThrongPoint step = throng_scale((ThrongPoint){across, along}, grid->cell_m);
                int cell = throng_grid_cell(grid, throng_add(track.at[i], step));
                if (cell >= 0)
                    tracked[cell] = true;
            }
        }
        throng_track_clear(&track);
    }
    return tracked;
}

/* Clears the flag of each cell of which the run can tell nothing. */
static void narrow_to(const ThrongRun *run, const ThrongWindow *window, bool *covered) {
    const ThrongGrid *grid = &window->grid;
    g_autofree bool *tracked = cells_beyond_view(run, window);
    g_autoptr(ThrongWalkable) floor = run->input.is_video ? NULL : throng_walkable_new(run->site.walkable_wkt);
    ThrongBounds bounds = floor ? throng_walkable_bounds(floor) : extent_of(run);
    ThrongPoint slack = {grid->cell_m, grid->cell_m};
    bounds = (ThrongBounds){throng_subtract(bounds.low, slack), throng_add(bounds.high, slack)};
    for (int cell = 0; cell < throng_grid_size(grid); cell++) {
        ThrongPoint centre = throng_grid_centre(grid, cell);
        covered[cell] &=
            run->input.is_video ? tracked[cell] || is_in_view(run->field, centre) : throng_bounds_hold(bounds, centre);
    }
}

static void map_tracks(const ThrongWindow *window, double *people) {
    const ThrongTracks *tracks = window->reference->run->trajectories;
    for (int index = 0; index < throng_tracks_count(tracks); index++) {
        ThrongTrack track = throng_tracks_load(tracks, index);
        for (int i = 0; i < track.count; i++) {
            double time_s =
                throng_clock_time(throng_tracks_clock(tracks), track.first_frame + i) + window->reference->shift_s;
            int cell = throng_grid_cell(&window->grid, track.at[i]);
            if (cell >= 0 && time_s >= window->period.start_s && time_s <= window->period.end_s)
                people[cell]++;
        }
        throng_track_clear(&track);
    }
}

static void map_parcels(const ThrongWindow *window, double *people) {
    const ThrongField *field = window->reference->run->field;
    g_autoptr(GArray) parcels = g_array_new(FALSE, FALSE, sizeof(ThrongParcel));
    for (int slice = 0; slice < throng_field_slices(field); slice++) {
        double time_s = throng_field_time(field, slice) + window->reference->shift_s;
        if (time_s < window->period.start_s || time_s > window->period.end_s)
            continue;
        throng_field_parcels(field, slice, parcels);
        for (guint i = 0; i < parcels->len; i++) {
            const ThrongParcel *parcel = &g_array_index(parcels, ThrongParcel, i);
            int cell = throng_grid_cell(&window->grid, parcel->at);
            if (cell >= 0)
                people[cell] += parcel->people;
        }
    }
}

/* For each cell, a number in proportion to the time that the reference's people spent there. */
static double *map_people(const ThrongWindow *window) {
    double *people = g_new0(double, throng_grid_size(&window->grid));
    (has_camera_tracks(window->reference->run, window) ? map_tracks : map_parcels)(window, people);
    return people;
}

static double people_within(const ThrongGrid *grid, const double *people, const bool *covered) {
    double sum = 0;
    for (int cell = 0; cell < throng_grid_size(grid); cell++)
        sum += covered[cell] ? people[cell] : 0;
    return sum;
}

bool throng_window_share_area(ThrongWindow *window, const ThrongSubject *subjects, int count, ThrongError *error) {
    window->grid = grid_for(subjects, count, window);
    const ThrongGrid *grid = &window->grid;
    size_t size = throng_grid_size(grid) * sizeof(bool);
    g_autofree double *people = map_people(window);
    window->in_view = memset(g_malloc(size), true, size);
    for (int i = 0; i < count; i++) {
        window->partial |= subjects[i].run->input.is_video;
        if (i == 0 && window->partial)
            narrow_to(subjects->run, window, window->in_view);
    }
    double everyone = people_within(grid, people, window->in_view);
    if (!(everyone > 0))
        return throng_fail(error, "%s: has no one in that period; choose another with --start and --end",
                           subjects->name);
    g_autofree bool *covered = g_memdup2(window->in_view, size);
    for (int i = 1; i < count; i++) {
        narrow_to(subjects[i].run, window, covered);
        window->people_share = people_within(grid, people, covered) / everyone;
        if (window->people_share < LEAST_OVERLAP && !subjects[i].stalled && !window->levels_moved)
            return throng_fail(error,
                               "%s: covers only %s of the ground that people use in %s, which is too little to "
                               "compare; if it has other coordinates, analyse it with --align",
                               subjects[i].name, throng_words_share(window->people_share).text, subjects->name);
    }
    window->partial |= window->rules.same_place && window->people_share < WHOLE;
    if (window->partial)
        memcpy(window->in_view, covered, size);
    return true;
}
