/* What the plan view plays: the tracks or, if they leave many people out or are too many, the field. A long run plays
 * only around its peak. */
#include "report/data/data.h"
#include "report/moment.h"

enum {
    GRAIN = 2,            /* places are whole numbers of this fraction of a sheet unit */
    MOST_SAMPLES = 90000, /* of tracks, at about 6 bytes each */
    MOST_PARCELS = 22000, /* at about 20 bytes each */
    MOST_STEPS = 7200,
    MOST_DOTS = 5000, /* people at once; more would use up the samples in a few steps */
};

static const double SHORTEST_STEP_S = 0.25, LONGEST_STEP_S = 1, LEAST_CELL = 18;

typedef struct {
    double start_s, step_s;
    int steps;
    bool is_whole;
} Window;

/* Steps as short as `budget` items allow, given how many items one moment holds on average and at the peak. */
static Window choose_window(const ThrongRun *run, const ThrongSummary *summary, double tick_s, double budget,
                            double mean_items, double peak_items) {
    double duration_s = run->input.end_s - run->input.start_s;
    double wanted_s = fmax(duration_s * mean_items / budget, duration_s / MOST_STEPS);
    double step_s = tick_s * ceil(CLAMP(wanted_s, SHORTEST_STEP_S, LONGEST_STEP_S) / tick_s - 1e-6);
    /* One step falls on the peak. */
    double peak_s = isnan(summary->people_peak_time_s) ? run->input.start_s : summary->people_peak_time_s;
    double lead_s = fmod(tick_s * floor((peak_s - run->input.start_s) / tick_s + 0.25) + 1e-6, step_s);
    Window window = {run->input.start_s + lead_s, step_s,
                     (int)fmin(fmax(duration_s - lead_s + 1e-5, 0) / step_s, INT_MAX - 1) + 1, wanted_s <= step_s};
    if (window.is_whole)
        return window;
    int steps = (int)CLAMP(budget / fmax(peak_items, 1), 2, MIN(window.steps, MOST_STEPS));
    window.start_s += step_s * round(CLAMP((peak_s - window.start_s) / step_s - steps / 2.0, 0, window.steps - steps));
    window.is_whole = steps == window.steps;
    window.steps = steps;
    return window;
}

/* For each step, the count of the nearest frame. */
static json_t *counts_data(const ThrongRun *run, Window window) {
    json_t *counts = json_array();
    int rows = throng_run_has(run, THRONG_STAGE_COUNTS) ? throng_spill_count(run->counts, ThrongCountRow) : 0;
    ThrongCountRow row = {.count = NAN, .time_s = -INFINITY};
    for (int step = 0, next = 0; step < window.steps; step++) {
        while (next < rows && row.time_s < window.start_s + step * window.step_s - 0.5 / run->input.fps)
            throng_spill_get(run->counts, next++, &row);
        json_array_append_new(counts, throng_json_number(roundf(row.count), 0));
    }
    return counts;
}

static json_t *window_data(const ThrongRun *run, Window window, const ThrongLayout *plan) {
    return json_pack("{so so so si si so sb}", "people", counts_data(run, window), "start_s",
                     throng_json_number(window.start_s, 3), "step_s", throng_json_number(window.step_s, 6), "steps",
                     window.steps, "grain", GRAIN, "metre", throng_json_number(GRAIN * plan->scale, 4), "is_whole",
                     window.is_whole);
}

static ThrongPoint in_grains(const ThrongLayout *plan, ThrongPoint ground) {
    ThrongPoint at = throng_add(plan->origin, throng_scale((ThrongPoint){ground.x, -ground.y}, plan->scale));
    return (ThrongPoint){round(GRAIN * at.x), round(GRAIN * at.y)};
}

static void add_pair(json_t *list, ThrongPoint pair) {
    json_array_append_new(list, json_integer(llround(pair.x)));
    json_array_append_new(list, json_integer(llround(pair.y)));
}

/* NULL if the person is there at no step of the window. */
static json_t *track_data(const ThrongMoment *moment, int index, Window window, const ThrongLayout *plan) {
    const ThrongTracks *tracks = moment->run->trajectories;
    ThrongClock clock = throng_tracks_clock(tracks);
    ThrongTrack track = throng_tracks_peek(tracks, index);
    double start = round(window.start_s * clock.fps) + clock.frame_at_zero, stride = round(window.step_s * clock.fps);
    double first = fmax(ceil((track.first_frame - start) / stride), 0);
    double last = fmin(floor((throng_track_last_frame(&track) - start) / stride), window.steps - 1);
    if (last < first)
        return NULL;
    track = throng_tracks_load(tracks, index);
    json_t *moves = json_array();
    ThrongPoint before = {0, 0};
    for (int step = (int)first; step <= last; step++) {
        ThrongPoint at = in_grains(plan, track.at[(int)(start + step * stride - track.first_frame)]);
        add_pair(moves, throng_subtract(at, before));
        before = at;
    }
    bool grouped = throng_moment_group(moment, track.id);
    throng_track_clear(&track);
    return json_pack("{si si sb so}", "first", (int)first, "flow", throng_track_flow(&moment->run->flows, index),
                     "grouped", grouped, "moves", moves);
}

static json_t *play_tracks(const ThrongRun *run, const ThrongSummary *summary, const ThrongLayout *plan) {
    int count = throng_tracks_count(run->trajectories);
    double fps = throng_tracks_clock(run->trajectories).fps, person_s = 0;
    for (int i = 0; i < count; i++)
        person_s += throng_tracks_peek(run->trajectories, i).count / fps;
    double mean = person_s / summary->duration_s;
    Window window = choose_window(run, summary, 1 / fps, MOST_SAMPLES, mean, fmax(summary->people_peak, mean));
    ThrongMoment moment = throng_moment_new(run);
    json_t *data = window_data(run, window, plan), *tracks = json_array();
    for (int i = 0; i < count; i++) {
        json_t *track = track_data(&moment, i, window, plan);
        if (track)
            json_array_append_new(tracks, track);
    }
    throng_moment_clear(&moment);
    json_object_set_new(data, "tracks", tracks);
    return data;
}

/* Refills `parcels` with those of the field at that time, merged on the coarser grid of `merger`. */
static bool merged_parcels(const ThrongField *field, double time_s, ThrongField *merger, GArray *parcels) {
    double slice = CLAMP((time_s - field->start_s) / field->slice_s + 0.25, 0, throng_field_slices(field) - 1);
    if (!throng_field_parcels(field, (int)slice, parcels))
        return false;
    throng_field_append(merger, (ThrongParcel *)parcels->data, (int)parcels->len);
    return throng_field_parcels(merger, throng_field_slices(merger) - 1, parcels);
}

static json_t *parcel_data(const GArray *parcels, const ThrongFlows *flows, const ThrongLayout *plan) {
    json_t *list = json_array();
    for (guint i = 0; i < parcels->len; i++) {
        const ThrongParcel *parcel = &g_array_index(parcels, ThrongParcel, i);
        ThrongPoint velocity = {parcel->vx, -parcel->vy};
        long hundredths = lround(100.0 * parcel->people);
        if (hundredths < 5)
            continue;
        add_pair(list, in_grains(plan, parcel->at));
        add_pair(list, throng_length(velocity) >= THRONG_WALKING_M_S ? throng_scale(velocity, GRAIN * plan->scale)
                                                                     : (ThrongPoint){0, 0});
        json_array_append_new(list, json_integer(hundredths));
        json_array_append_new(list,
                              json_integer(throng_flows_at(flows, parcel->at, (ThrongPoint){parcel->vx, parcel->vy})));
    }
    return list;
}

static json_t *play_field(const ThrongRun *run, const ThrongSummary *summary, const ThrongLayout *plan) {
    const ThrongField *field = run->field;
    ThrongGrid grid = field->grid;
    int factor = (int)ceil(LEAST_CELL / (grid.cell_m * plan->scale));
    grid = (ThrongGrid){grid.origin, grid.cell_m * factor, grid.columns / factor + 1, grid.rows / factor + 1};
    ThrongField *merger = throng_field_new(grid, 0, 1);
    g_autoptr(GArray) parcels = g_array_new(FALSE, FALSE, sizeof(ThrongParcel));
    merged_parcels(field, isnan(summary->people_peak_time_s) ? 0 : summary->people_peak_time_s, merger, parcels);
    double peak = MAX(parcels->len, 1);
    Window window = choose_window(run, summary, field->slice_s, MOST_PARCELS, peak, peak);
    json_t *data = window_data(run, window, plan), *steps = json_array();
    for (int step = 0; step < window.steps; step++)
        json_array_append_new(steps, merged_parcels(field, window.start_s + step * window.step_s, merger, parcels)
                                         ? parcel_data(parcels, &run->flows, plan)
                                         : json_null());
    throng_field_free(merger);
    json_object_set_new(data, "parcels", steps);
    json_object_set_new(data, "cell", throng_json_number(GRAIN * grid.cell_m * plan->scale, 1));
    return data;
}

json_t *throng_data_playback(const ThrongRun *run, const ThrongSummary *summary, const ThrongLayout *plan) {
    if (plan && throng_tracks_count(run->trajectories) > 0 &&
        (!run->field ||
         (!(summary->people_peak > MOST_DOTS) && throng_tracks_account_for(run->trajectories, run->field))))
        return play_tracks(run, summary, plan);
    return plan && run->field && throng_field_slices(run->field) > 0 ? play_field(run, summary, plan) : json_null();
}
