/* For JuPedSim: the floor as WKT, a script that replays each person, and a scenario for its web app and
 * jupedsim-scenarios. That scenario knows areas and numbers but no single people. It takes a folder only if that has
 * one .json file, so the people are in JSON lines. */
#include "formats/json.h"
#include "formats/simulators/export.h"
#include "run/wording.h"

extern const char throng_run_py[];

/* The web app keeps a body's radius from an area's edge, and packs people loosely. */
static const double AREA_MARGIN_M = 0.6;
static const double LONE_ARRIVAL_S = 1;

typedef struct {
    const ThrongExport *export;
    ThrongSpeeds speeds;
    json_t *distributions;
} Demand;

static ThrongWords exit_key(int exit) {
    return throng_words("jps-exits_%d", exit);
}

static ThrongWords journey_key(int exit) {
    return throng_words("journey_%d", exit);
}

static json_t *describe_area(const char *name, ThrongPoints polygon) {
    return json_pack("{ss so so}", "type", "polygon", "name", throng_json_text(name), "coordinates",
                     throng_json_ring(polygon));
}

static json_t *describe_weights(const GArray *routes) {
    json_t *weights = json_array();
    for (guint i = 0; i < routes->len; i++) {
        const ThrongRoute *route = &g_array_index(routes, ThrongRoute, i);
        if (route->exit != THRONG_NONE)
            json_array_append_new(weights, json_pack("{ss so}", "journey_id", journey_key(route->exit).text, "weight",
                                                     throng_json_number(100 * route->share, 3)));
    }
    return weights;
}

/* People who are there from the start have a period that ends at 0 s. The speed goes under its old name and its new. */
static void add_distribution(Demand *demand, const char *name, ThrongPoints polygon, ThrongArrivals period,
                             ThrongSpeeds speeds, const GArray *routes) {
    if (!period.count)
        return;
    speeds = speeds.mean > 0 ? speeds : demand->speeds;
    json_t *area = describe_area(name, polygon);
    json_t *parameters = json_pack(
        "{si ss so so so ss so sb so so}", "number", period.count, "distribution_mode", "by_number", "radius",
        throng_json_number(demand->export->roster->radius_m, 3), "v0", throng_json_number(speeds.mean, 3),
        "desired_speed", throng_json_number(speeds.mean, 3), "v0_distribution", speeds.sd > 0 ? "gaussian" : "constant",
        "v0_std", throng_json_number(speeds.sd, 3), "use_flow_spawning", period.end_s > 0, "flow_start_time",
        throng_json_number(period.start_s, 3), "flow_end_time", throng_json_number(period.end_s, 3));
    json_object_update_new(area,
                           json_pack("{so so}", "parameters", parameters, "journey_weights", describe_weights(routes)));
    json_object_set_new(demand->distributions,
                        throng_words("jps-distributions_%zu", json_object_size(demand->distributions)).text, area);
}

static void add_those_in(Demand *demand, const GPtrArray *people, ThrongPoints area, ThrongArrivals period) {
    g_autoptr(GArray) routes = throng_routes_new();
    for (guint i = 0; i < people->len; i++) {
        const ThrongPerson *person = people->pdata[i];
        if (!throng_polygon_contains(area, person->at))
            continue;
        throng_routes_add(routes, (ThrongRoute){.exit = person->exit, .flow = THRONG_NONE, .share = 1});
        period.count++;
    }
    throng_routes_settle(routes, 0);
    add_distribution(demand, period.end_s > 0 ? "late arrival" : "there at the start", area, period, demand->speeds,
                     routes);
}

/* Single people who name no source, as an area round them all. Where walls divide it, each part stands alone. */
static void add_people(Demand *demand, const GPtrArray *people, ThrongArrivals period) {
    if (!people->len)
        return;
    GEOSContextHandle_t geos = throng_geos();
    g_autofree ThrongPoint *places = g_new(ThrongPoint, people->len + 1);
    for (guint i = 0; i < people->len; i++)
        places[i] = places[people->len] = ((const ThrongPerson *)people->pdata[i])->at;
    g_autoptr(ThrongShape) area = throng_shape_path((ThrongPoints){places, (int)people->len + 1});
    throng_shape_replace(&area, GEOSConvexHull_r(geos, area));
    throng_shape_replace(&area, GEOSBuffer_r(geos, area, AREA_MARGIN_M, 2));
    throng_shape_replace(&area, GEOSIntersection_r(geos, area, demand->export->roster->floor));
    for (int i = 0; i < GEOSGetNumGeometries_r(geos, area); i++) {
        ThrongPoints part = throng_shape_outline(GEOSGetGeometryN_r(geos, area, i));
        add_those_in(demand, people, part, period);
        throng_points_clear(&part);
    }
}

static void add_single_people(Demand *demand) {
    const GArray *people = demand->export->scenario->people;
    g_autoptr(GPtrArray) at_start = g_ptr_array_new();
    for (guint i = 0; i < people->len; i++) {
        ThrongPerson *person = &g_array_index(people, ThrongPerson, i);
        if (person->source != THRONG_NONE)
            continue;
        g_autoptr(GPtrArray) alone = g_ptr_array_new();
        g_ptr_array_add(person->start_s > 0 ? alone : at_start, person);
        add_people(demand, alone, (ThrongArrivals){person->start_s, person->start_s + LONE_ARRIVAL_S, 0});
    }
    add_people(demand, at_start, (ThrongArrivals){0});
}

/* Arrivals are spread evenly over a distribution's whole period, so each interval gets its own. */
static json_t *describe_distributions(const ThrongExport *export) {
    const ThrongScenario *scenario = export->scenario;
    Demand demand = {export, throng_roster_speeds(export->roster), json_object()};
    for (guint i = 0; i < scenario->crowds->len; i++) {
        const ThrongCrowd *crowd = &g_array_index(scenario->crowds, ThrongCrowd, i);
        add_distribution(&demand, "crowd", crowd->polygon, (ThrongArrivals){.count = crowd->count}, crowd->speeds,
                         crowd->routes);
    }
    add_single_people(&demand);
    for (guint i = 0; i < scenario->sources->len; i++) {
        const ThrongSource *source = &g_array_index(scenario->sources, ThrongSource, i);
        for (guint k = 0; k < source->arrivals->len; k++)
            add_distribution(&demand, source->name, source->polygon, g_array_index(source->arrivals, ThrongArrivals, k),
                             demand.speeds, source->routes);
    }
    return demand.distributions;
}

static json_t *describe_scenario(const ThrongExport *export, const char *wkt) {
    json_t *exits = json_object(), *journeys = json_array();
    for (int i = 0; i < (int)export->roster->exits->len; i++) {
        const char *name = g_array_index(export->scenario->exits, ThrongZone, i).name;
        json_object_set_new(exits, exit_key(i).text,
                            describe_area(name, g_array_index(export->roster->exits, ThrongPoints, i)));
        json_array_append_new(journeys,
                              json_pack("{ss so ss s[s]}", "id", journey_key(i).text, "name", throng_json_text(name),
                                        "color", "#1f77b4", "sequence", exit_key(i).text));
    }
    return json_pack("{s{s{si s{ss so}}} ss so so so s{} s{}}", "config", "simulation_settings", "baseSeed", 1,
                     "simulationParams", "model_type", "CollisionFreeSpeedModel", "max_simulation_time",
                     throng_json_number(export->scenario->duration_s, 3), "walkable_area_wkt", wkt, "exits", exits,
                     "distributions", describe_distributions(export), "journeys_v2", journeys, "checkpoints", "zones");
}

static json_t *describe_entrant(const ThrongEntrant *entrant, double radius_m) {
    json_t *via = json_array();
    for (guint i = 0; i < entrant->via->len; i++) {
        const ThrongWaypoint *waypoint = &g_array_index(entrant->via, ThrongWaypoint, i);
        json_array_append_new(via, json_pack("{so so}", "at", throng_json_point(waypoint->at), "wait_s",
                                             throng_json_number(waypoint->wait_s, 2)));
    }
    return json_pack("{si so so so so ss? sb so}", "id", entrant->id, "at", throng_json_point(entrant->at), "start_s",
                     throng_json_number(entrant->start_s, 3), "speed_m_s", throng_json_number(entrant->speed_m_s, 3),
                     "radius_m", throng_json_number(radius_m, 3), "exit",
                     entrant->exit == THRONG_NONE ? NULL : exit_key(entrant->exit).text, "stay", entrant->stays, "via",
                     via);
}

static bool write_people(const ThrongExport *export, ThrongError *error) {
    static const char name[] = "people.jsonl";
    const ThrongRoster *roster = export->roster;
    FILE *file = throng_output_open(export->output, name, error);
    int wayward = 0;
    for (guint i = 0; file && i < roster->entrants->len; i++) {
        const ThrongEntrant *entrant = &g_array_index(roster->entrants, ThrongEntrant, i);
        throng_json_put(file, describe_entrant(entrant, roster->radius_m), "\n");
        wayward += entrant->via->len || entrant->exit == THRONG_NONE;
    }
    if (!roster->exits->len)
        throng_export_note(export, "There is no exit, which the web app needs: only run.py can run this.");
    else if (wayward)
        throng_export_note(export,
                           "In scenario.json everyone walks straight to an exit; only run.py keeps the waypoints, "
                           "flows and stays of %s.",
                           throng_words_counted(wayward, "person", "people").text);
    return file && throng_output_close(export->output, name, file, error);
}

bool throng_export_jupedsim(const ThrongExport *export, ThrongError *error) {
    const ThrongShape *floor = export->roster->floor;
    int pieces = GEOSGetNumGeometries_r(throng_geos(), floor);
    if (pieces > 1)
        return throng_fail(error,
                           "the walkable area is in %d pieces, and JuPedSim takes one; join them, or export each alone",
                           pieces);
    g_autofree char *wkt = throng_shape_wkt(GEOSGetGeometryN_r(throng_geos(), floor, 0));
    return throng_output_bytes(export->output, "geometry.wkt", wkt, strlen(wkt), error) &&
           throng_json_write(export->output, "scenario.json", describe_scenario(export, wkt), error) &&
           write_people(export, error) &&
           throng_output_bytes(export->output, "run.py", throng_run_py, strlen(throng_run_py), error);
}
