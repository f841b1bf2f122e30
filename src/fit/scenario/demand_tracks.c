/* Demand from tracks: every person, with their start, their exit and their free speed. */
#include <gsl/gsl_statistics_double.h>

#include "core/statistics.h"
#include "fit/scenario/demand.h"
#include "fit/scenario/doorways.h"
#include "fit/scenario/journeys.h"
#include "fit/scenario/marked_exits.h"
#include "fit/scenario/standing.h"
#include "fit/scenario/trodden.h"
#include "run/wording.h"

static const double FLOOR_CELL_M = 0.125;
/* A strip of floor that this many tracks would have crossed, had it been open, is taken to be closed; within limits. */
static const double MISSING_TRACKS = 40, NARROWEST_GAP_M = 1, WIDEST_GAP_M = 8;
/* A track that comes this near the period's start or end was cut by it. */
static const double CUT_S = 1;
/* One that ends this far inside the ground that people use is broken; it is noted if this share of them are. */
static const double IN_THE_OPEN_M = 2, NOTABLY_BROKEN = 0.2;
/* So is one that another continues within this time and distance. Where this many broken tracks end together, and this
 * share of all, people do leave in mid-floor, as by a stair. */
static const double RESUMED_S = 3, RESUMED_M = 2, FEWEST_IN_THE_OPEN = 5, SHARE_IN_THE_OPEN = 0.15;
/* How much heading towards an exit counts against how much it is used, in the logarithm of its likelihood. */
static const double HEADING_WEIGHT = 5, LEAST_USE = 0.5;
/* An exit is set back by about half its depth, if this share of it is then still on the floor. */
static const double SETBACK_M = 0.4, LEAST_KEPT_SHARE = 0.8;
/* The free speeds of fewer people, or of a smaller share of them, do not speak for the rest. */
static const double FEWEST_FREE = 3, LEAST_FREE_SHARE = 0.15;
static const double SLOWEST_SHARE = 0.05;

typedef struct {
    ThrongScenario *scenario;
    const ThrongJourney *journeys;
    ThrongPerson *people; /* one for each journey */
    int count;
    ThrongScenarioSettings settings;
    const ThrongFloor *floor, *inner; /* the second is the ground that people use, without its rim */
} Demand;

/* The path lasts until `places` is next used. */
static ThrongPoints path_of(const ThrongJourney *journey, GArray *places) {
    g_array_append_val(g_array_set_size(places, 0), journey->first);
    for (guint i = 0; i < journey->moments->len; i++)
        g_array_append_val(places, g_array_index(journey->moments, ThrongJourneyStep, i).at);
    g_array_append_val(places, journey->last);
    return (ThrongPoints){(ThrongPoint *)places->data, (int)places->len};
}

static char *trace_floor(const GArray *journeys) {
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(ThrongPoint));
    ThrongPoint low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    double walked_m = 0;
    for (guint i = 0; i < journeys->len; i++) {
        ThrongPoints path = path_of(&g_array_index(journeys, ThrongJourney, i), places);
        walked_m += throng_path_length(path);
        for (int k = 0; k < path.count; k++)
            throng_extent_add(&low, &high, path.points[k]);
    }
    ThrongGrid grid = throng_grid_covering(low, high, FLOOR_CELL_M);
    g_autofree int *passes = g_new0(int, throng_grid_size(&grid));
    for (guint i = 0; i < journeys->len; i++)
        throng_trodden_add(&grid, path_of(&g_array_index(journeys, ThrongJourney, i), places), passes);
    double spacing_m = (high.x - low.x) * (high.y - low.y) / MAX(walked_m, 1);
    return throng_trodden_area(&grid, passes, CLAMP(MISSING_TRACKS * spacing_m, NARROWEST_GAP_M, WIDEST_GAP_M));
}

static bool is_cut(const Demand *demand, int index, bool at_end) {
    const ThrongOrigin *origin = &demand->scenario->origin;
    const ThrongJourney *journey = &demand->journeys[index];
    return (at_end ? origin->end_s - origin->start_s - journey->end_s : journey->start_s) < CUT_S;
}

/* A tracker that loses people makes sources and exits where there are none. */
static void doubt_ends(const Demand *demand) {
    const ThrongFloor *inner = demand->inner;
    int broken = 0;
    for (int i = 0; i < demand->count; i++)
        broken += (!is_cut(demand, i, false) && throng_floor_is_clear(inner, demand->journeys[i].first)) ||
                  (!is_cut(demand, i, true) && throng_floor_is_clear(inner, demand->journeys[i].last));
    if (broken > NOTABLY_BROKEN * demand->count)
        throng_scenario_note(
            demand->scenario,
            "%d of the %d tracks begin or end in the open, probably where someone was lost from sight. "
            "They come and go there too, which keeps the density right but may make too many people "
            "and sources; --set scenario.demand=flows uses only the dominant flows.",
            broken, demand->count);
}

/* The journeys are in order of their start. */
static bool is_resumed(const Demand *demand, int index) {
    const ThrongJourney *own = &demand->journeys[index], *end = demand->journeys + demand->count;
    for (const ThrongJourney *next = own + 1; next < end && next->start_s <= own->end_s + RESUMED_S; next++)
        if (next->start_s >= own->end_s - CUT_S && throng_distance(next->first, own->last) < RESUMED_M &&
            throng_dot(throng_journey_heading(own), throng_subtract(next->last, own->last)) > RESUMED_M / 2)
            return true;
    return false;
}

/* People leave as they touch an exit, but their tracks end in its middle. So it moves back, where there is floor. */
static void set_back(const Demand *demand, int exit) {
    ThrongPoints *polygon = &g_array_index(demand->scenario->exits, ThrongZone, exit).polygon;
    ThrongPoint headings = {0, 0};
    int people = 0;
    for (int i = 0; i < demand->count; i++) {
        if (demand->people[i].exit == exit) {
            headings = throng_add(headings, throng_journey_heading(&demand->journeys[i]));
            people++;
        }
    }
    ThrongPoints moved = throng_points_copy(polygon->points, polygon->count);
    for (int i = 0; i < moved.count; i++)
        moved.points[i] = throng_add(moved.points[i], throng_scale(headings, SETBACK_M / people));
    if (throng_floor_within(demand->floor, moved) >= LEAST_KEPT_SHARE * fabs(throng_polygon_area(moved))) {
        throng_points_clear(polygon);
        *polygon = throng_floor_gate(demand->floor, moved);
    }
    throng_points_clear(&moved);
}

/* Gives the scenario the exits that the user marked, and each person who used one its index. Returns them as doorways.
 */
static GArray *take_marked_exits(Demand *demand) {
    g_autofree ThrongDeparture *departures = g_new(ThrongDeparture, (guint)demand->count);
    int count = 0;
    for (int i = 0; i < demand->count; i++)
        if (!is_cut(demand, i, true))
            departures[count++] = (ThrongDeparture){
                demand->journeys[i].last, throng_journey_heading(&demand->journeys[i]), &demand->people[i].exit};
    return throng_marked_exits_add(demand->scenario, demand->floor, departures, count);
}

static int *gate_of(const Demand *demand, int index, bool at_end) {
    return at_end ? &demand->people[index].exit : &demand->people[index].source;
}

/* Gives the scenario its sources or its further exits, and each person who used one its index. Returns them as
 * doorways. */
static GArray *find_gates(Demand *demand, bool exits, bool in_the_open) {
    g_autofree ThrongPoint *places = g_new0(ThrongPoint, demand->count);
    g_autofree int *chosen = g_new(int, demand->count);
    g_autofree int *who = g_new(int, demand->count);
    int count = 0, first = exits ? (int)demand->scenario->exits->len : 0;
    for (int i = 0; i < demand->count; i++) {
        who[count] = i;
        bool is_free = !is_cut(demand, i, exits) && *gate_of(demand, i, exits) == THRONG_NONE;
        if (is_free && (!exits || (throng_floor_is_clear(demand->inner, demand->journeys[i].last) == in_the_open &&
                                   !is_resumed(demand, i))))
            places[count++] = exits ? demand->journeys[i].last : demand->journeys[i].first;
    }
    int fewest = in_the_open ? (int)fmax(FEWEST_IN_THE_OPEN, SHARE_IN_THE_OPEN * demand->count) : 1;
    GArray *doorways = throng_doorways_find(places, count, demand->settings.gate_m, fewest, demand->floor, chosen);
    for (guint i = 0; i < doorways->len; i++)
        (exits ? throng_scenario_add_exit
               : throng_scenario_add_source)(demand->scenario, g_array_index(doorways, ThrongDoorway, i).polygon);
    for (int k = 0; k < count; k++)
        *gate_of(demand, who[k], exits) = chosen[k] < 0 ? THRONG_NONE : first + chosen[k];
    return doorways;
}

/* For someone who is still on their way when the period ends. `uses` has the people who left by each exit. */
static int likely_exit(const ThrongJourney *journey, const GArray *exits, const int *uses) {
    ThrongPoint heading = throng_journey_heading(journey);
    int best = THRONG_NONE;
    double most = -INFINITY;
    for (guint i = 0; i < exits->len; i++) {
        const ThrongDoorway *door = &g_array_index(exits, ThrongDoorway, i);
        ThrongPoint towards = throng_subtract(door->middle, journey->last);
        bool is_there = throng_polygon_contains(door->polygon, journey->last) ||
                        throng_length(towards) < CUT_S * THRONG_FREE_SPEED_M_S;
        double facing = is_there ? 2 : throng_dot(heading, towards) / throng_length(towards);
        double likelihood = log(uses[i] + LEAST_USE) + HEADING_WEIGHT * facing;
        best = likelihood > most ? (int)i : best;
        most = MAX(most, likelihood);
    }
    return best;
}

static void plan_ways(Demand *demand, const GArray *exits) {
    g_autofree int *uses = g_new0(int, exits->len + 1);
    for (int i = 0; i < demand->count; i++)
        uses[demand->people[i].exit + 1]++;
    int guessed = 0;
    for (int i = 0; i < demand->count; i++) {
        const ThrongJourney *journey = &demand->journeys[i];
        ThrongPerson *person = &demand->people[i];
        bool waiting = false, cut = is_cut(demand, i, true);
        person->via = demand->settings.waypoints ? throng_journey_waypoints(journey, demand->floor, &waiting)
                                                 : g_array_new(FALSE, FALSE, sizeof(ThrongWaypoint));
        if (cut && !waiting)
            person->exit = likely_exit(journey, exits, uses + 1);
        guessed += cut && person->exit != THRONG_NONE;
        person->stays = cut && person->exit == THRONG_NONE;
        if (person->exit == THRONG_NONE && !waiting)
            g_array_append_vals(person->via, &(ThrongWaypoint){.at = journey->last}, 1);
    }
    if (guessed > 1)
        throng_scenario_note(demand->scenario,
                             "%d people were still on their way at the end; each was given the exit "
                             "that they were heading for.",
                             guessed);
}

static void count_arrivals(Demand *demand) {
    ThrongScenario *scenario = demand->scenario;
    for (int i = 0; i < demand->count; i++) {
        const ThrongPerson *person = &demand->people[i];
        if (person->source == THRONG_NONE)
            continue;
        throng_demand_arrive(scenario, person->source, person->start_s, demand->settings.interval_s, 1);
        if (person->exit != THRONG_NONE)
            throng_routes_add(g_array_index(scenario->sources, ThrongSource, person->source).routes,
                              (ThrongRoute){.exit = person->exit, .flow = THRONG_NONE, .share = 1});
    }
    for (guint i = 0; i < scenario->sources->len; i++) {
        GArray *routes = g_array_index(scenario->sources, ThrongSource, i).routes;
        if (!scenario->exits->len)
            throng_routes_add(routes, (ThrongRoute){.exit = THRONG_NONE, .flow = THRONG_NONE, .share = 1});
        throng_routes_settle(routes, 0);
    }
}

static void find_speeds(Demand *demand) {
    ThrongScenario *scenario = demand->scenario;
    g_autoptr(GArray) chosen = throng_values_new();
    g_autoptr(GArray) seen = throng_values_new();
    for (int i = 0; i < demand->count; i++) {
        demand->people[i].speed_m_s = throng_journey_free_speed(&demand->journeys[i]);
        if (demand->people[i].speed_m_s > 0)
            throng_values_add(chosen, demand->people[i].speed_m_s);
        throng_values_add(seen, throng_journey_top_speed(&demand->journeys[i]));
    }
    if (chosen->len >= MAX(MIN(FEWEST_FREE, demand->count), LEAST_FREE_SHARE * demand->count)) {
        const double *speeds = (const double *)chosen->data;
        scenario->speeds = (ThrongSpeeds){.mean = gsl_stats_mean(speeds, 1, chosen->len),
                                          .sd = chosen->len > 1 ? gsl_stats_sd(speeds, 1, chosen->len) : 0,
                                          .least = gsl_stats_min(speeds, 1, chosen->len),
                                          .most = gsl_stats_max(speeds, 1, chosen->len)};
        scenario->origin.speed = "free_walking";
        return;
    }
    scenario->speeds = throng_speeds_around(fmax(THRONG_FREE_SPEED_M_S, throng_values_median(seen)));
    /* No one wants to go more slowly than they were seen to. */
    scenario->speeds.least = fmax(scenario->speeds.least, throng_values_quantile(seen, SLOWEST_SHARE));
    scenario->origin.speed = "assumed";
    throng_scenario_note(scenario,
                         "Only %u of %d people ever walked freely, and the speed in a jam is not the one that "
                         "people want, so a desired speed of %s m/s is assumed.",
                         chosen->len, demand->count, throng_words_number(scenario->speeds.mean, 2).text);
}

/* Of a group of which only one is there in the period, that one is alone. */
static void count_parties(Demand *demand, int group_count) {
    g_autofree int *sizes = g_new0(int, group_count + 1);
    for (int i = 0; i < demand->count; i++)
        sizes[demand->people[i].group]++;
    GArray *shares = demand->scenario->group_sizes;
    double parties = 0;
    for (int i = 0; i < demand->count; i++) {
        int *group = &demand->people[i].group, size = *group ? sizes[*group] : 1;
        *group = size > 1 ? *group : 0;
        g_array_set_size(shares, MAX(shares->len, (guint)size));
        g_array_index(shares, double, size - 1) += 1.0 / size;
        parties += 1.0 / size;
    }
    for (guint i = 0; i < shares->len; i++)
        g_array_index(shares, double, i) /= parties;
}

static void forget_arrivals(Demand *demand) {
    int kept = 0;
    for (int i = 0; i < demand->count; i++) {
        ThrongPerson person = demand->people[i];
        if (person.source == THRONG_NONE) {
            demand->people[i] = demand->people[kept];
            demand->people[kept++] = person;
        }
    }
    g_array_set_size(demand->scenario->people, kept);
}

bool throng_demand_from_tracks(const ThrongRun *run, ThrongScenarioSettings settings, ThrongScenario *scenario,
                               ThrongError *error) {
    g_autoptr(GArray) journeys =
        throng_journeys_find(run->trajectories, &run->groups, scenario->origin.start_s, scenario->origin.end_s);
    if (!journeys->len)
        return throng_fail(error, "has no one in that period; choose another with --start and --end");
    g_autofree char *trodden_wkt = trace_floor(journeys);
    if (!scenario->site.walkable_wkt)
        scenario->site.walkable_wkt = g_strdup(trodden_wkt);
    g_autoptr(ThrongFloor) floor = throng_floor_new(scenario->site.walkable_wkt, THRONG_CLEARANCE_M);
    g_autoptr(ThrongFloor) inner = throng_floor_new(trodden_wkt, IN_THE_OPEN_M);
    Demand demand = {scenario,
                     (const ThrongJourney *)journeys->data,
                     (ThrongPerson *)g_array_set_size(scenario->people, journeys->len)->data,
                     (int)journeys->len,
                     settings,
                     floor,
                     inner};
    for (int i = 0; i < demand.count; i++) {
        const ThrongJourney *journey = &demand.journeys[i];
        demand.people[i] = (ThrongPerson){.id = journey->id,
                                          .at = journey->first,
                                          .start_s = journey->start_s,
                                          .source = THRONG_NONE,
                                          .exit = THRONG_NONE,
                                          .group = journey->group};
    }
    doubt_ends(&demand);
    g_array_unref(find_gates(&demand, false, false));
    g_autoptr(GArray) exits = take_marked_exits(&demand);
    for (int in_the_open = 0; in_the_open < 2; in_the_open++) {
        g_autoptr(GArray) found = find_gates(&demand, true, in_the_open);
        g_array_append_vals(exits, found->data, found->len);
    }
    plan_ways(&demand, exits);
    for (int exit = scenario->site.exit_count; exit < (int)exits->len; exit++)
        set_back(&demand, exit);
    count_arrivals(&demand);
    find_speeds(&demand);
    if (throng_run_has(run, THRONG_STAGE_GROUPS))
        count_parties(&demand, run->groups.count);
    if (!throng_people_stand(scenario, floor, error))
        return false;
    if (settings.arrivals == THRONG_ARRIVALS_RESAMPLED)
        forget_arrivals(&demand);
    return true;
}
