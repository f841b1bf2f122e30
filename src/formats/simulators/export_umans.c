/* For UMANS: one file, with its ORCA policy. Each agent has a single goal and walks straight at it. */
#include "formats/simulators/export.h"
#include "formats/simulators/xml.h"

#define N THRONG_XML_NUMBER

static const double WALL_M = 0.3, SPEED_RESERVE = 1.3, SAME_PLACE_M = 0.05;

static void add_world(ThrongXml *xml, const ThrongRoster *roster) {
    g_autoptr(GArray) solids = throng_roster_solids(roster, WALL_M);
    throng_xml_open(xml, "World type='Infinite'");
    throng_xml_open(xml, "Obstacles");
    for (guint i = 0; i < solids->len; i++) {
        ThrongPoints solid = g_array_index(solids, ThrongPoints, i);
        throng_xml_open(xml, "Obstacle");
        for (int k = 0; k < solid.count; k++)
            throng_xml_empty(xml, "Point x='%s' y='%s'", N(solid.points[k].x), N(solid.points[k].y));
        throng_xml_close(xml, 1);
    }
    throng_xml_close(xml, 2);
}

/* Of a wait where they start, such as that for the alarm. 0 for those who never go anywhere. */
static double first_wait_s(const ThrongEntrant *entrant) {
    const ThrongWaypoint *first = entrant->via->len ? &g_array_index(entrant->via, ThrongWaypoint, 0) : NULL;
    bool goes_on = entrant->exit != THRONG_NONE || entrant->via->len > 1;
    return first && goes_on && throng_distance(first->at, entrant->at) < SAME_PLACE_M ? first->wait_s : 0;
}

static void add_agent(ThrongXml *xml, const ThrongEntrant *entrant, guint index, double radius_m) {
    throng_xml_open(xml, "Agent id='%u' rad='%s' pref_speed='%s' max_speed='%s' start_time='%s' remove_at_goal='%s'",
                    index + 1, N(radius_m), N(entrant->speed_m_s), N(SPEED_RESERVE * entrant->speed_m_s),
                    N(entrant->start_s + first_wait_s(entrant)), entrant->stays ? "false" : "true");
    throng_xml_empty(xml, "pos x='%s' y='%s'", N(entrant->at.x), N(entrant->at.y));
    throng_xml_empty(xml, "goal x='%s' y='%s'", N(entrant->goal.x), N(entrant->goal.y));
    throng_xml_empty(xml, "Policy id='0'");
    throng_xml_close(xml, 1);
}

static void note_losses(const ThrongExport *export) {
    const ThrongRoster *roster = export->roster;
    const GEOSPreparedGeometry *floor = GEOSPrepare_r(throng_geos(), roster->floor);
    int walled = 0, wayward = 0, waiting = 0;
    for (guint i = 0; i < roster->entrants->len; i++) {
        const ThrongEntrant *entrant = &g_array_index(roster->entrants, ThrongEntrant, i);
        g_autoptr(ThrongShape) way = throng_shape_path((ThrongPoints){(ThrongPoint[]){entrant->at, entrant->goal}, 2});
        walled += !GEOSPreparedCovers_r(throng_geos(), floor, way);
        bool waits = first_wait_s(entrant) > 0;
        waiting += waits;
        wayward += (int)entrant->via->len - waits > (entrant->exit == THRONG_NONE);
    }
    GEOSPreparedGeom_destroy_r(throng_geos(), floor);
    if (walled)
        throng_export_note(export,
                           "UMANS plans no routes, and %d of the %u people have a wall between them and their goal: "
                           "they may get stuck. Vadere, Menge and JuPedSim find the way round.",
                           walled, roster->entrants->len);
    if (waiting)
        throng_export_note(export,
                           "No one can wait in UMANS, so those who wait at the start (%s) appear only when they set "
                           "off, and are missing from its counts until then.",
                           throng_words_counted(waiting, "person", "people").text);
    if (wayward)
        throng_export_note(
            export,
            "UMANS has one goal a person, so the waypoints and flows of %s are left out, with any waits on the way.",
            throng_words_counted(wayward, "person", "people").text);
}

bool throng_export_umans(const ThrongExport *export, ThrongError *error) {
    const ThrongRoster *roster = export->roster;
    ThrongXml *xml = throng_xml_new();
    throng_xml_open(xml, "Simulation delta_time='0.1' end_time='%s'", N(export->scenario->duration_s));
    add_world(xml, roster);
    throng_xml_open(xml, "Policies");
    throng_xml_open(xml, "Policy id='0' OptimizationMethod='global' RelaxationTime='0'");
    throng_xml_empty(xml, "costfunction name='ORCA' range='5'");
    throng_xml_close(xml, 2);
    throng_xml_open(xml, "Agents");
    for (guint i = 0; i < roster->entrants->len; i++)
        add_agent(xml, &g_array_index(roster->entrants, ThrongEntrant, i), i, roster->radius_m);
    note_losses(export);
    return throng_xml_write(xml, export->output, "simulation.xml", error);
}
