#include "fit/validate/window.h"

#include "measure/walkable.h"
#include "run/wording.h"

/* Runs must share this much of the reference's period and of its people's time, and this long. */
static const double LEAST_OVERLAP = 0.5, SHORTEST_S = 5;
/* Where less than this is shared, people outside the shared area are worth leaving out. */
static const double WHOLE = 0.99;
/* A trajectory file without walls is taken to see this far beyond its outermost person. */
static const double MARGIN_M = 2, CELL_M = 0.5;
/* A period runs on this long after the last person has left, so that their trip is seen to end. */
static const double AFTERMATH_S = 2;
/* The largest flow gets a line, and so does each that carries enough people to tell a flow from chance. */
static const double LINED_PEOPLE = 20, LINE_WIDENING = 1.2;

static ThrongPeriod period_of(const ThrongSubject *subject) {
    const ThrongInput *input = &subject->run->input;
    return (ThrongPeriod){input->start_s + subject->shift_s, input->end_s + 1 / input->fps + subject->shift_s};
}

static ThrongPeriod wanted_period(const ThrongSubject *subjects, int count, ThrongWindowRules rules) {
    ThrongPeriod wanted = period_of(subjects);
    for (int i = 0; i < count; i++) {
        if (subjects->emptied && !rules.same_place)
            wanted.end_s = MAX(wanted.end_s, period_of(&subjects[i]).end_s + (subjects[i].emptied ? AFTERMATH_S : 0));
        /* A scenario that was made of a part of the observation stands for that part. */
        double from_s = subjects[i].shift_s, to_s = subjects[i].demand_end_s;
        if (isfinite(to_s) && !isfinite(subjects->demand_end_s) && from_s < wanted.end_s && to_s > wanted.start_s)
            rules.period = (ThrongPeriod){MAX(rules.period.start_s, from_s), MIN(rules.period.end_s, to_s)};
    }
    return (ThrongPeriod){MAX(wanted.start_s, rules.period.start_s), MIN(wanted.end_s, rules.period.end_s)};
}

/* A stalled run is not refused for having stopped early: it is to fail. */
static bool share_period(ThrongWindow *window, const ThrongSubject *subjects, int count, ThrongError *error) {
    ThrongPeriod wanted = wanted_period(subjects, count, window->rules), *shared = &window->period;
    double wanted_s = wanted.end_s - wanted.start_s;
    if (!(wanted_s >= SHORTEST_S))
        return throng_fail(error,
                           "%s: runs from %s to %s s, and a comparison needs %.0f s of it; see --start and --end",
                           subjects->name, throng_words_number(period_of(subjects).start_s, 1).text,
                           throng_words_number(period_of(subjects).end_s, 1).text, SHORTEST_S);
    *shared = wanted;
    double least_s = MAX(LEAST_OVERLAP * wanted_s, SHORTEST_S);
    for (const ThrongSubject *subject = subjects; subject < subjects + count; subject++) {
        ThrongPeriod own = period_of(subject);
        shared->start_s = MAX(shared->start_s, own.start_s);
        if (!subject->emptied)
            shared->end_s =
                MIN(shared->end_s, subject->stalled ? MAX(own.end_s, shared->start_s + least_s) : own.end_s);
        if (shared->end_s < shared->start_s + least_s)
            return throng_fail(error,
                               "%s: runs from %s to %s s, which leaves too little of the %s to %s s of %s to compare; "
                               "analyse it with --time-offset, or pick a period with --start and --end",
                               subject->name, throng_words_number(own.start_s, 1).text,
                               throng_words_number(own.end_s, 1).text, throng_words_number(wanted.start_s, 1).text,
                               throng_words_number(wanted.end_s, 1).text, subjects->name);
    }
    window->period_share = (shared->end_s - shared->start_s) / wanted_s;
    return true;
}

static ThrongBounds extent_of(const ThrongRun *run) {
    const ThrongGrid *grid = &run->field->grid;
    ThrongPoint size = throng_scale((ThrongPoint){grid->columns, grid->rows}, grid->cell_m);
    ThrongPoint margin = {MARGIN_M, MARGIN_M};
    return (ThrongBounds){throng_subtract(grid->origin, margin), throng_add(throng_add(grid->origin, size), margin)};
}

static ThrongGrid grid_for(const ThrongSubject *subjects, int count, bool same_place) {
    if (subjects->run->input.is_video)
        return subjects->run->field->grid;
    ThrongBounds all = extent_of(subjects->run);
    for (int i = 1; i < count && !same_place; i++) {
        throng_extent_add(&all.low, &all.high, extent_of(subjects[i].run).low);
        throng_extent_add(&all.low, &all.high, extent_of(subjects[i].run).high);
    }
    return throng_grid_covering(all.low, all.high, CELL_M);
}

/* Clears the flag of each cell of which the run can tell nothing. */
static void narrow_to(const ThrongRun *run, const ThrongGrid *grid, bool *covered) {
    g_autoptr(ThrongWalkable) floor = run->input.is_video ? NULL : throng_walkable_new(run->site.walkable_wkt);
    ThrongBounds bounds = floor ? throng_walkable_bounds(floor) : extent_of(run);
    ThrongPoint slack = {grid->cell_m, grid->cell_m};
    bounds = (ThrongBounds){throng_subtract(bounds.low, slack), throng_add(bounds.high, slack)};
    for (int cell = 0; cell < throng_grid_size(grid); cell++) {
        ThrongPoint centre = throng_grid_centre(grid, cell);
        int own = throng_grid_cell(&run->field->grid, centre);
        covered[cell] &=
            run->input.is_video ? own >= 0 && run->field->in_view[own] : throng_bounds_hold(bounds, centre);
    }
}

/* The reference's people in each cell, summed over the period's slices. */
static double *map_people(const ThrongWindow *window) {
    const ThrongField *field = window->reference->run->field;
    g_autoptr(GArray) parcels = g_array_new(FALSE, FALSE, sizeof(ThrongParcel));
    double *people = g_new0(double, throng_grid_size(&window->grid));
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
    return people;
}

static double people_within(const ThrongGrid *grid, const double *people, const bool *covered) {
    double sum = 0;
    for (int cell = 0; cell < throng_grid_size(grid); cell++)
        sum += covered[cell] ? people[cell] : 0;
    return sum;
}

static bool share_area(ThrongWindow *window, const ThrongSubject *subjects, int count, ThrongError *error) {
    const ThrongGrid *grid = &window->grid;
    size_t size = throng_grid_size(grid) * sizeof(bool);
    g_autofree double *people = map_people(window);
    window->in_view = memset(g_malloc(size), true, size);
    for (int i = 0; i < count; i++) {
        window->partial |= subjects[i].run->input.is_video;
        if (i == 0 && window->partial)
            narrow_to(subjects->run, grid, window->in_view);
    }
    double everyone = people_within(grid, people, window->in_view);
    if (!(everyone > 0))
        return throng_fail(error, "%s: has no one in that period; choose another with --start and --end",
                           subjects->name);
    g_autofree bool *covered = g_memdup2(window->in_view, size);
    for (int i = 1; i < count; i++) {
        narrow_to(subjects[i].run, grid, covered);
        window->people_share = people_within(grid, people, covered) / everyone;
        if (window->people_share < LEAST_OVERLAP && !subjects[i].stalled)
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

static double carried_by(const ThrongFlow *flow) {
    return flow->people_per_s * (flow->end_s - flow->start_s);
}

static void draw_line(ThrongSite *site, const ThrongFlow *flow) {
    int middle = flow->path.count / 2;
    ThrongPoint at = flow->path.points[middle], along = throng_subtract(at, flow->path.points[middle - 1]);
    if (!(throng_length(along) > 0))
        return;
    ThrongPoint left =
        throng_scale((ThrongPoint){-along.y, along.x}, LINE_WIDENING * flow->width_m / 2 / throng_length(along));
    site->lines = g_renew(ThrongLine, site->lines, site->line_count + 1);
    site->lines[site->line_count++] =
        (ThrongLine){g_strdup_printf("across flow %d", flow->id), throng_subtract(at, left), throng_add(at, left)};
}

ThrongWindow *throng_window_new(const ThrongSubject *subjects, int count, ThrongWindowRules rules, ThrongError *error) {
    g_autoptr(ThrongWindow) window = g_new(ThrongWindow, 1);
    *window = (ThrongWindow){.reference = subjects, .rules = rules, .by_tracks = true, .people_share = 1};
    for (int i = 0; i < count; i++) {
        const ThrongRun *run = subjects[i].run;
        if (!run->field) {
            throng_fail(error, "%s: has no one to compare; give a run in which people were seen", subjects[i].name);
            return NULL;
        }
        window->by_tracks &= !run->input.is_video || throng_tracks_account_for(run->trajectories, run->field);
    }
    window->grid = grid_for(subjects, count, rules.same_place);
    if (!share_period(window, subjects, count, error) || !share_area(window, subjects, count, error))
        return NULL;
    const ThrongRun *run = subjects->run;
    window->site = throng_site_copy(&run->site);
    for (int i = 0; i < run->flows.flow_count && !run->site.line_count; i++)
        if (i == 0 || carried_by(&run->flows.flows[i]) >= LINED_PEOPLE)
            draw_line(&window->site, &run->flows.flows[i]);
    window->lines_drawn = window->site.line_count > run->site.line_count;
    window->sources = g_array_new(FALSE, FALSE, sizeof(ThrongPoint));
    window->exits = g_array_new(FALSE, FALSE, sizeof(ThrongPoint));
    return g_steal_pointer(&window);
}

void throng_window_free(ThrongWindow *window) {
    if (!window)
        return;
    g_free(window->in_view);
    throng_site_clear(&window->site);
    g_clear_pointer(&window->sources, g_array_unref);
    g_clear_pointer(&window->exits, g_array_unref);
    g_clear_pointer(&window->exit_names, g_ptr_array_unref);
    g_free(window);
}

bool throng_window_sees(const ThrongWindow *window, ThrongPoint at) {
    int cell = throng_grid_cell(&window->grid, at);
    return cell >= 0 && window->in_view[cell];
}
