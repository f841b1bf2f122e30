#include "fit/scenario/demand.h"
#include "fit/scenario/marked_exits.h"
#include "fit/validate/tracked_trips.h"
#include "run/wording.h"

/* After the last arrival, a simulation gets this long, or this share of the period, to empty. */
static const double EMPTYING_S = 60, EMPTYING_SHARE = 0.5;
static const double SHORTEST_PERIOD_S = 1;

const ThrongSetting throng_scenario_settings[] = {
    THRONG_CHOICE(ThrongScenarioSettings, arrivals, "observed|resampled",
                  "list each tracked person as they came, or only how many came in each interval"),
    THRONG_CHOICE(
        ThrongScenarioSettings, demand, "best|tracks|flows",
        "what the demand is taken from; best is the tracks, if they hold 85 % of a crowd that does not circle"),
    THRONG_NUMBER(ThrongScenarioSettings, interval_s, 10, 1, 86400,
                  "the length of the intervals in which arrivals are counted; longer ones even out bursts"),
    THRONG_NUMBER(ThrongScenarioSettings, gate_m, 6, 1, 100,
                  "tracks that begin or end within a circle this wide share a source or an exit; wider gives fewer"),
    THRONG_SWITCH(ThrongScenarioSettings, waypoints, true,
                  "keep where tracked people chose to wait or turn back; without, all walk straight to their exits"),
    {0},
};

static bool choose_basis(const ThrongRun *run, ThrongDemandBasis *basis, ThrongError *error) {
    bool has_tracks = throng_tracks_count(run->trajectories) > 0, has_flows = run->field && run->flows.flow_count;
    if (*basis == THRONG_DEMAND_BEST && !has_tracks && !has_flows) {
        const char *why = run->stages[THRONG_STAGE_TRACKS].skipped;
        return throng_fail(error, "has no tracks and no flows, so nothing tells where people go. %s",
                           why ? why : "No one was seen.");
    }
    if (*basis == THRONG_DEMAND_BEST)
        *basis = !has_flows || throng_tracks_give_trips(run) ? THRONG_DEMAND_TRACKS : THRONG_DEMAND_FLOWS;
    return (*basis == THRONG_DEMAND_TRACKS ? has_tracks : has_flows) ||
           throng_fail(error, "has no %s; leave scenario.demand as it was",
                       *basis == THRONG_DEMAND_TRACKS ? "tracks" : "flows");
}

static bool set_origin(const ThrongRun *run, double start_s, double end_s, ThrongScenario *scenario,
                       ThrongError *error) {
    ThrongOrigin *origin = &scenario->origin;
    double last_s = run->input.end_s + 1 / run->input.fps;
    origin->start_s = start_s > 0 ? MAX(start_s, run->input.start_s) : run->input.start_s;
    origin->end_s = MIN(end_s, last_s);
    if (origin->end_s - origin->start_s < SHORTEST_PERIOD_S)
        return throng_fail(error, "runs from %s to %s s; choose a second or more of that with --start and --end",
                           throng_words_number(run->input.start_s, 1).text, throng_words_number(last_s, 1).text);
    origin->input = g_strdup(run->input.path);
    origin->scale = throng_scale_name(run->camera.source);
    origin->scale_estimated = throng_camera_is_estimated(&run->camera);
    origin->scale_uncertainty = run->camera.uncertainty;
    if (origin->scale_estimated)
        throng_scenario_note(scenario, "Every length and speed rests on an %s.", throng_words_estimate(run).text);
    for (guint i = 0; i < run->warnings->len; i++)
        throng_scenario_note(scenario, "From the analysis: %s", (const char *)run->warnings->pdata[i]);
    return true;
}

static void add_guides(const ThrongFlows *flows, ThrongScenario *scenario) {
    for (int i = 0; i < flows->flow_count; i++) {
        const ThrongFlow *flow = &flows->flows[i];
        ThrongGuide guide = {.name = g_strdup_printf("flow %d", i + 1),
                             .path = throng_points_copy(flow->path.points, flow->path.count),
                             .closed = flow->closed,
                             .width_m = flow->width_m,
                             .share = flow->share,
                             .people_per_s = flow->people_per_s,
                             .observed_speed_m_s = flow->speed_m_s};
        g_array_append_val(scenario->guides, guide);
    }
}

ThrongScenario *throng_scenario_derive(const ThrongRun *run, double start_s, double end_s,
                                       ThrongScenarioSettings settings, ThrongError *error) {
    if (run->site.levels) {
        throng_fail(error, "is a simulation with levels; use the scenario that it was simulated from");
        return NULL;
    }
    g_autoptr(ThrongScenario) scenario = throng_scenario_new();
    if (!choose_basis(run, &settings.demand, error) || !set_origin(run, start_s, end_s, scenario, error))
        return NULL;
    ThrongOrigin *origin = &scenario->origin;
    scenario->site = throng_site_copy(&run->site);
    origin->walkable = run->site.walkable_wkt ? "scene" : "derived";
    if (!run->site.walkable_wkt)
        throng_scenario_note(scenario, "The scene has no walls, so the walkable area is where people walked. Where a "
                                       "width matters, as at a door, give the walls with --scene.");
    add_guides(&run->flows, scenario);
    bool by_tracks = settings.demand == THRONG_DEMAND_TRACKS;
    origin->demand = by_tracks ? "tracks" : "flows";
    if (!(by_tracks ? throng_demand_from_tracks : throng_demand_from_flows)(run, settings, scenario, error))
        return NULL;
    throng_marked_exits_settle(scenario);
    double period_s = origin->end_s - origin->start_s;
    scenario->duration_s = period_s + (scenario->exits->len ? MAX(EMPTYING_S, EMPTYING_SHARE * period_s) : 0);
    return g_steal_pointer(&scenario);
}
