#include "fit/validate/window.h"

#include "core/levels.h"
#include "fit/validate/shared_area.h"
#include "fit/validate/tracked_trips.h"
#include "run/wording.h"

/* Runs must share this much of the reference's period, and this long. */
static const double LEAST_OVERLAP = 0.5, SHORTEST_S = 5;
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
    if (!rules.same_place && !isfinite(rules.period.start_s))
        rules.period.start_s = subjects->alarm_s + subjects->shift_s;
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

static bool have_levels_moved(const ThrongLevels *one, const ThrongLevels *other) {
    for (int i = 1; one && other && i < (int)MIN(one->levels->len, other->levels->len); i++)
        if (throng_distance(throng_piece_of(one, i)->offset, throng_piece_of(other, i)->offset) > 0.01)
            return true;
    return false;
}

static void clear_endpoint(void *endpoint) {
    g_free(((ThrongEndpoint *)endpoint)->name);
}

static GArray *endpoints_new(void) {
    GArray *endpoints = g_array_new(FALSE, FALSE, sizeof(ThrongEndpoint));
    g_array_set_clear_func(endpoints, clear_endpoint);
    return endpoints;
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
        window->levels_moved |= have_levels_moved(subjects->run->site.levels, run->site.levels);
        window->by_tracks &= !run->input.is_video || throng_tracks_give_trips(run);
    }
    if (window->levels_moved && rules.same_place) {
        throng_fail(error,
                    "%s: has other levels than the runs that it is to judge; use `throng compare` for two buildings",
                    subjects->name);
        return NULL;
    }
    if (!share_period(window, subjects, count, error) || !throng_window_share_area(window, subjects, count, error))
        return NULL;
    const ThrongRun *run = subjects->run;
    window->site = throng_site_copy(&run->site);
    for (int i = 0; i < run->flows.flow_count && !run->site.line_count; i++)
        if (i == 0 || carried_by(&run->flows.flows[i]) >= LINED_PEOPLE)
            draw_line(&window->site, &run->flows.flows[i]);
    window->lines_drawn = window->site.line_count > run->site.line_count;
    window->sources = endpoints_new();
    window->exits = endpoints_new();
    return g_steal_pointer(&window);
}

void throng_window_free(ThrongWindow *window) {
    if (!window)
        return;
    g_free(window->in_view);
    throng_site_clear(&window->site);
    g_clear_pointer(&window->sources, g_array_unref);
    g_clear_pointer(&window->exits, g_array_unref);
    g_free(window);
}

bool throng_window_sees(const ThrongWindow *window, ThrongPoint at) {
    int cell = throng_grid_cell(&window->grid, at);
    return cell >= 0 && window->in_view[cell];
}

bool throng_field_observed_at(const ThrongField *field, double time_s) {
    int slice = throng_field_slice_holding(field, time_s);
    return slice >= 0 && slice < throng_field_slices(field) && !isnan(throng_field_people(field, slice));
}

int throng_field_slice_holding(const ThrongField *field, double time_s) {
    return (int)CLAMP(floor((time_s - field->start_s) / field->slice_s), -1, throng_field_slices(field));
}

bool throng_window_is_blind(const ThrongWindow *window, double time_s) {
    const ThrongSubject *reference = window->reference;
    return reference->run->input.is_video &&
           !throng_field_observed_at(reference->run->field, time_s + window->period.start_s - reference->shift_s);
}
