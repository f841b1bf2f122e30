/* For Vadere: a project with one scenario, in release 2.4's format, for its Optimal Steps Model.
 *
 * Each person has a source of their own with a single event, which Vadere repeats until there is room. Every target
 * costs it a floor field, so waypoints that lie close together share one, unless someone waits there. */
#include "formats/json.h"
#include "formats/simulators/export.h"
#include "run/wording.h"

#define MODELS "org.vadere.simulator.models."
#define PROCESSING "org.vadere.simulator.projects.dataprocessing."
#define ATTRIBUTES "org.vadere.state.attributes."

static const double SOURCE_SLACK_M = 0.05, WAYPOINT_SIDE_M = 1, SHARED_WITHIN_M = 1;
static const double TIME_STEP_S = 0.4;
/* Its people keep clear of walls, and so stop about 0.15 m short of a shallow exit. */
static const double EXIT_REACHED_M = 0.3, WAYPOINT_REACHED_M = 0.1;

typedef struct {
    ThrongWaypoint waypoint;
    bool absorbs;
    int id;
} Stop;

/* Ids are unique among all the elements, and the exits have the first. */
typedef struct {
    const ThrongRoster *roster;
    json_t *targets, *sources, *obstacles;
    GArray *stops;
    int last_id;
} Topography;

static json_t *metres(double value) {
    return throng_json_number(value, 4);
}

static json_t *describe_polygon(ThrongPoints polygon) {
    json_t *points = json_array();
    for (int i = 0; i < polygon.count; i++)
        json_array_append_new(points,
                              json_pack("{so so}", "x", metres(polygon.points[i].x), "y", metres(polygon.points[i].y)));
    return json_pack("{ss so}", "type", "POLYGON", "points", points);
}

static json_t *describe_square(ThrongPoint middle, double side_m) {
    return json_pack("{ss so so so so}", "type", "RECTANGLE", "x", metres(middle.x - side_m / 2), "y",
                     metres(middle.y - side_m / 2), "width", metres(side_m), "height", metres(side_m));
}

static json_t *describe_constant(double seconds) {
    return json_pack("{ss so}", "type", ATTRIBUTES "distributions.AttributesConstantDistribution", "updateFrequency",
                     throng_json_number(seconds, 3));
}

/* With "parallelEvents" at 0, Vadere sets the leaving time anew at every step, and no wait ever ends. */
static int add_target(Topography *topography, json_t *shape, bool absorbs, double wait_s) {
    json_array_append_new(topography->targets,
                          json_pack("{si so s{sb sf} s{sb so?} sf si}", "id", ++topography->last_id, "shape", shape,
                                    "absorber", "enabled", absorbs, "deletionDistance",
                                    absorbs ? EXIT_REACHED_M : WAYPOINT_REACHED_M, "waiter", "enabled", wait_s > 0,
                                    "distribution", wait_s > 0 ? describe_constant(wait_s) : NULL, "leavingSpeed", -1.0,
                                    "parallelEvents", wait_s > 0));
    return topography->last_id;
}

static int target_at(Topography *topography, ThrongWaypoint waypoint, bool absorbs) {
    for (guint i = 0; i < topography->stops->len; i++) {
        const Stop *stop = &g_array_index(topography->stops, Stop, i);
        if (stop->absorbs == absorbs && !(stop->waypoint.wait_s > 0 || waypoint.wait_s > 0) &&
            throng_distance(stop->waypoint.at, waypoint.at) <= SHARED_WITHIN_M)
            return stop->id;
    }
    Stop stop = {waypoint, absorbs,
                 add_target(topography, describe_square(waypoint.at, WAYPOINT_SIDE_M), absorbs, waypoint.wait_s)};
    g_array_append_val(topography->stops, stop);
    return stop.id;
}

static json_t *describe_way(Topography *topography, const ThrongEntrant *entrant) {
    json_t *ids = json_array();
    for (guint i = 0; i < entrant->via->len; i++) {
        bool absorbs = i + 1 == entrant->via->len && entrant->exit == THRONG_NONE && !entrant->stays;
        json_array_append_new(
            ids, json_integer(target_at(topography, g_array_index(entrant->via, ThrongWaypoint, i), absorbs)));
    }
    if (entrant->exit != THRONG_NONE)
        json_array_append_new(ids, json_integer(entrant->exit + 1));
    return ids;
}

static void add_source(Topography *topography, const ThrongEntrant *entrant) {
    json_t *way = describe_way(topography, entrant);
    json_t *spawner =
        json_pack("{ss si so so sb sb sb si sn so}", "type", ATTRIBUTES "spawner.AttributesRegularSpawner",
                  "constraintsElementsMax", 1, "constraintsTimeStart", throng_json_number(entrant->start_s, 3),
                  "constraintsTimeEnd", throng_json_number(entrant->start_s, 3), "eventPositionRandom", true,
                  "eventPositionGridCA", false, "eventPositionFreeSpace", true, "eventElementCount", 1, "eventElement",
                  "distribution", describe_constant(1));
    json_t *shape = describe_square(entrant->at, 2 * (topography->roster->radius_m + SOURCE_SLACK_M));
    json_array_append_new(topography->sources,
                          json_pack("{si so so so s[f]}", "id", ++topography->last_id, "shape", shape, "targetIds", way,
                                    "spawner", spawner, "groupSizeDistribution", 1.0));
}

/* Vadere draws each speed until it lies between the limits, which must therefore differ. */
static json_t *describe_pedestrian(const ThrongRoster *roster) {
    static const double SLACK_M_S = 0.01;
    ThrongSpeeds speeds = throng_roster_speeds(roster);
    return json_pack("{so so so so so}", "radius", metres(roster->radius_m), "speedDistributionMean",
                     metres(speeds.mean), "speedDistributionStandardDeviation", metres(speeds.sd), "minimumSpeed",
                     metres(MAX(speeds.least - SLACK_M_S, 0)), "maximumSpeed", metres(speeds.most + SLACK_M_S));
}

static json_t *describe_topography(const ThrongExport *export) {
    const ThrongRoster *roster = export->roster;
    g_autoptr(GArray) stops = g_array_new(FALSE, FALSE, sizeof(Stop));
    g_autoptr(GArray) solids = throng_roster_solids(roster, 0);
    Topography topography = {roster, json_array(), json_array(), json_array(), stops, 0};
    for (guint i = 0; i < roster->exits->len; i++)
        add_target(&topography, describe_polygon(g_array_index(roster->exits, ThrongPoints, i)), true, 0);
    for (guint i = 0; i < roster->entrants->len; i++)
        add_source(&topography, &g_array_index(roster->entrants, ThrongEntrant, i));
    for (guint i = 0; i < solids->len; i++)
        json_array_append_new(topography.obstacles,
                              json_pack("{si so}", "id", ++topography.last_id, "shape",
                                        describe_polygon(g_array_index(solids, ThrongPoints, i))));
    json_t *bounds =
        json_pack("{sf sf so so}", "x", 0.0, "y", 0.0, "width", metres(export->shift.high.x + THRONG_VADERE_BORDER_M),
                  "height", metres(export->shift.high.y + THRONG_VADERE_BORDER_M));
    return json_pack("{s{so sf sb} so so so s[] so}", "attributes", "bounds", bounds, "boundingBoxWidth",
                     THRONG_VADERE_BORDER_M, "bounded", true, "obstacles", topography.obstacles, "targets",
                     topography.targets, "sources", topography.sources, "dynamicElements", "attributesPedestrian",
                     describe_pedestrian(roster));
}

static json_t *describe_writers(void) {
    return json_pack("{s[{ss ss s[ii]}] s[{ss si}{ss si}] sb sb}", "files", "type",
                     PROCESSING "outputfile.EventtimePedestrianIdOutputFile", "filename", "postvis.traj", "processors",
                     1, 2, "processors", "type", PROCESSING "processor.FootStepProcessor", "id", 1, "type",
                     PROCESSING "processor.FootStepTargetIDProcessor", "id", 2, "isTimestamped", true,
                     "isWriteMetaData", false);
}

/* What is left out takes Vadere's default. */
static json_t *describe_models(void) {
    return json_pack("{s{ss ss ss} s{} s{}}", ATTRIBUTES "models.AttributesOSM", "targetPotentialModel",
                     MODELS "potential.fields.PotentialFieldTargetGrid", "pedestrianPotentialModel",
                     MODELS "potential.PotentialFieldPedestrianCompactSoftshell", "obstaclePotentialModel",
                     MODELS "potential.PotentialFieldObstacleCompactSoftshell",
                     ATTRIBUTES "models.AttributesFloorField", ATTRIBUTES "models.AttributesPotentialCompactSoftshell");
}

static json_t *describe_psychology(void) {
    return json_pack("{sb s{ss ss s{s{} s{}}}}", "usePsychologyLayer", false, "psychologyLayer", "perception",
                     "SimplePerceptionModel", "cognition", "CooperativeCognitionModel", "attributesModel",
                     ATTRIBUTES "models.psychology.perception.AttributesSimplePerceptionModel",
                     ATTRIBUTES "models.psychology.cognition.AttributesCooperativeCognitionModel");
}

bool throng_export_vadere(const ThrongExport *export, ThrongError *error) {
    json_t *simulation = json_pack("{so sf sb si}", "finishTime", throng_json_number(export->scenario->duration_s, 3),
                                   "simTimeStepLength", TIME_STEP_S, "useFixedSeed", true, "fixedSeed", 1);
    json_t *scenario = json_pack("{ss so so so so s[]}", "mainModel", MODELS "osm.OptimalStepsModel", "attributesModel",
                                 describe_models(), "attributesSimulation", simulation, "attributesPsychology",
                                 describe_psychology(), "topography", describe_topography(export), "stimulusInfos");
    json_t *root = json_pack("{ss ss ss so so}", "name", "throng", "description", export->record, "release", "2.4",
                             "processWriters", describe_writers(), "scenario", scenario);
    throng_export_note(export, "Vadere draws the speeds anew, from the same mean and spread.");
    return throng_json_write(export->output, "scenarios/throng.scenario", root, error) &&
           throng_output_bytes(export->output, "vadere.project", export->name, strlen(export->name), error);
}
