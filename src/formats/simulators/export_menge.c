/* For Menge: a project, scene, behaviour, view and road map, for its ORCA model.
 *
 * Its population is fixed, so each person has a parking place well off the floor, and a chain of states of their own:
 * parked until their time, teleported in, a state for each walk and each wait, and teleported back. */
#include "formats/simulators/road_map.h"
#include "formats/simulators/xml.h"

#define ROAD_MAP "roadmap.txt"
#define N THRONG_XML_NUMBER

static const double TIME_STEP_S = 0.1, PARKING_AWAY_M = 20, SPEED_RESERVE = 1.3;
static const double WAYPOINT_REACHED_M = 0.7, EXIT_REACHED_M = 0.3;

enum {
    PARKED_IN_A_ROW = 50
};

static const ThrongEntrant *entrant_at(const ThrongExport *export, guint index) {
    return &g_array_index(export->roster->entrants, ThrongEntrant, index);
}

static ThrongPoint parking_of(const ThrongExport *export, guint index) {
    guint row = index / PARKED_IN_A_ROW;
    return throng_add(export->shift.low, (ThrongPoint){index % PARKED_IN_A_ROW, -PARKING_AWAY_M - row});
}

static void add_agent(ThrongXml *xml, const ThrongExport *export, guint index) {
    const ThrongEntrant *entrant = entrant_at(export, index);
    ThrongPoint at = entrant->start_s > 0 ? parking_of(export, index) : entrant->at;
    throng_xml_open(xml, "AgentGroup");
    throng_xml_empty(xml, "ProfileSelector type='const' name='person%u'", index);
    throng_xml_empty(xml, "StateSelector type='const' name='person%u_0'", index);
    throng_xml_open(xml, "Generator type='explicit'");
    throng_xml_empty(xml, "Agent p_x='%s' p_y='%s'", N(at.x), N(at.y));
    throng_xml_close(xml, 2);
}

static void add_profile(ThrongXml *xml, const ThrongExport *export, guint index) {
    double speed = entrant_at(export, index)->speed_m_s;
    throng_xml_open(xml, "AgentProfile name='person%u'", index);
    throng_xml_empty(xml,
                     "Common class='1' obstacleSet='1' r='%s' pref_speed='%s' max_speed='%s' max_accel='5' "
                     "max_angle_vel='360' max_neighbors='10' neighbor_dist='5'",
                     N(export->roster->radius_m), N(speed), N(SPEED_RESERVE * speed));
    throng_xml_empty(xml, "ORCA tau='3' tauObst='0.15'");
    throng_xml_close(xml, 1);
}

/* Solids run anticlockwise and an enclosing wall clockwise: each is the reverse of a floor's ring. */
static void add_obstacles(ThrongXml *xml, const ThrongShape *floor) {
    g_autoptr(GArray) rings = throng_shape_rings(floor);
    throng_xml_open(xml, "ObstacleSet type='explicit' class='1'");
    for (guint i = 0; i < rings->len; i++) {
        ThrongPoints ring = g_array_index(rings, ThrongPoints, i);
        throng_xml_open(xml, "Obstacle closed='1'");
        for (int k = ring.count - 1; k >= 0; k--)
            throng_xml_empty(xml, "Vertex p_x='%s' p_y='%s'", N(ring.points[k].x), N(ring.points[k].y));
        throng_xml_close(xml, 1);
    }
    throng_xml_close(xml, 1);
}

static ThrongXml *describe_scene(const ThrongExport *export) {
    ThrongXml *xml = throng_xml_new();
    throng_xml_open(xml, "Experiment version='2.0'");
    throng_xml_empty(xml, "SpatialQuery type='kd-tree' test_visibility='false'");
    throng_xml_empty(xml, "Common time_step='%s'", N(TIME_STEP_S));
    for (guint i = 0; i < export->roster->entrants->len; i++)
        add_profile(xml, export, i);
    for (guint i = 0; i < export->roster->entrants->len; i++)
        add_agent(xml, export, i);
    add_obstacles(xml, export->roster->floor);
    return xml;
}

/* One person's states, as they are written. Their goals are the goal set of the same number. */
typedef struct {
    ThrongXml *xml;
    guint person;
    int states, goals;
    const ThrongPoint *leap; /* where the next state teleports them, or NULL */
} Chain;

static void add_state(Chain *chain, bool walks, bool is_final) {
    throng_xml_open(chain->xml, "State name='person%u_%d' final='%d'", chain->person, chain->states++, is_final);
    if (walks) {
        throng_xml_empty(chain->xml, "GoalSelector type='explicit' goal_set='%u' goal='%d'", chain->person,
                         chain->goals++);
        throng_xml_empty(chain->xml, "VelComponent type='road_map' file_name='" ROAD_MAP "'");
    } else {
        throng_xml_empty(chain->xml, "GoalSelector type='identity'");
        throng_xml_empty(chain->xml, "VelComponent type='zero'");
    }
    if (chain->leap)
        throng_xml_empty(chain->xml, "Action type='teleport' dist='c' x_value='%s' y_value='%s'", N(chain->leap->x),
                         N(chain->leap->y));
    chain->leap = NULL;
    throng_xml_close(chain->xml, 1);
    if (!is_final)
        throng_xml_open(chain->xml, "Transition from='person%u_%d' to='person%u_%d'", chain->person, chain->states - 1,
                        chain->person, chain->states);
}

static void add_wait(Chain *chain, double wait_s) {
    if (!(wait_s > 0))
        return;
    add_state(chain, false, false);
    throng_xml_empty(chain->xml, "Condition type='timer' per_agent='1' dist='c' value='%s'", N(wait_s));
    throng_xml_close(chain->xml, 1);
}

static void add_walk(Chain *chain, double reached_m) {
    add_state(chain, true, false);
    throng_xml_empty(chain->xml, "Condition type='goal_reached' distance='%s'", N(reached_m));
    throng_xml_close(chain->xml, 1);
}

/* Menge stops once everyone is in a final state, and the end of its output is lost. So everyone idles for that long. */
static double unwritten_s(const ThrongExport *export) {
    double frame_bytes = export->roster->entrants->len * 4.0 * sizeof(float);
    return (ceil(THRONG_MENGE_UNWRITTEN_BYTES / frame_bytes) + 2) * TIME_STEP_S;
}

static void add_chain(ThrongXml *xml, const ThrongExport *export, guint index) {
    const ThrongEntrant *entrant = entrant_at(export, index);
    ThrongPoint parking = parking_of(export, index);
    Chain chain = {.xml = xml, .person = index};
    add_wait(&chain, entrant->start_s);
    chain.leap = entrant->start_s > 0 ? &entrant->at : NULL;
    for (guint i = 0; i < entrant->via->len; i++) {
        add_walk(&chain, WAYPOINT_REACHED_M);
        add_wait(&chain, g_array_index(entrant->via, ThrongWaypoint, i).wait_s);
    }
    if (entrant->exit != THRONG_NONE)
        add_walk(&chain, EXIT_REACHED_M);
    if (!entrant->stays)
        chain.leap = &parking;
    add_wait(&chain, unwritten_s(export));
    add_state(&chain, false, true);
}

static void add_goals(ThrongXml *xml, const ThrongEntrant *entrant, guint index) {
    throng_xml_open(xml, "GoalSet id='%u'", index);
    for (guint i = 0; i <= entrant->via->len; i++) {
        ThrongPoint at = i < entrant->via->len ? g_array_index(entrant->via, ThrongWaypoint, i).at : entrant->goal;
        throng_xml_empty(xml, "Goal type='point' id='%u' x='%s' y='%s'", i, N(at.x), N(at.y));
    }
    throng_xml_close(xml, 1);
}

static ThrongXml *describe_behaviour(const ThrongExport *export) {
    ThrongXml *xml = throng_xml_new();
    throng_xml_open(xml, "BFSM");
    for (guint i = 0; i < export->roster->entrants->len; i++)
        add_goals(xml, entrant_at(export, i), i);
    for (guint i = 0; i < export->roster->entrants->len; i++)
        add_chain(xml, export, i);
    return xml;
}

static ThrongXml *describe_view(const ThrongShift *shift) {
    ThrongPoint middle = throng_between(shift->low, shift->high, 0.5);
    double size_m = throng_distance(shift->low, shift->high);
    ThrongXml *xml = throng_xml_new();
    throng_xml_open(xml, "View width='1024' height='768' z_up='1'");
    throng_xml_empty(xml,
                     "Camera xpos='%s' ypos='%s' zpos='%s' xtgt='%s' ytgt='%s' ztgt='0' far='%s' near='0.1' fov='45'",
                     N(middle.x), N(middle.y - size_m / 2), N(size_m), N(middle.x), N(middle.y), N(10 * size_m));
    throng_xml_empty(xml, "Light x='0' y='0' z='1' type='directional' space='world' diffR='1' diffG='1' diffB='1'");
    return xml;
}

/* It names no view, so that Menge runs without a window. */
static ThrongXml *describe_project(const ThrongExport *export) {
    ThrongXml *xml = throng_xml_new();
    throng_xml_empty(xml,
                     "Project scene='scene.xml' behavior='behavior.xml' model='orca' output='trajectories.scb' "
                     "scbVersion='2.1' duration='%s' timeStep='%s' random='1'",
                     N(export->scenario->duration_s + unwritten_s(export)), N(TIME_STEP_S));
    return xml;
}

bool throng_export_menge(const ThrongExport *export, ThrongError *error) {
    const ThrongOutput *output = export->output;
    return throng_road_map_write(export, ROAD_MAP, error) &&
           throng_xml_write(describe_project(export), output, "project.xml", error) &&
           throng_xml_write(describe_scene(export), output, "scene.xml", error) &&
           throng_xml_write(describe_behaviour(export), output, "behavior.xml", error) &&
           throng_xml_write(describe_view(&export->shift), output, "view.xml", error);
}
