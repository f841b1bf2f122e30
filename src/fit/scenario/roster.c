#include "fit/scenario/roster.h"

#include "fit/scenario/standing.h"
#include "run/wording.h"
#include "sim/routing/guidance.h"
#include "sim/routing/ways.h"

/* Beyond touching, so that rounding in the files brings no one back into contact. */
static const double SPARE_M = 0.02, NOTICED_M = 0.005;
static const double STRIDE_M = 0.25, RESHAPED_SHARE = 0.1, PASSAGE_M = 1.6;

enum {
    STRIDES_A_WAYPOINT = 12,
    MOST_WAYPOINTS = 500
};

typedef struct {
    const ThrongWorld *world;
    ThrongFloor *floor;
    GPtrArray *cores; /* of ThrongFloor: where in each exit a body fits */
    ThrongGuidance *courses;
    ThrongRoster *roster;
    GPtrArray *notes;
} Drawing;

static ThrongShape *walkable_part(const ThrongRoster *roster, ThrongPoints polygon) {
    g_autoptr(ThrongShape) whole = throng_shape_polygon(polygon);
    return GEOSIntersection_r(throng_geos(), roster->floor, whole);
}

/* Other simulators cannot meter an exit, so a door at which the floor ends is given a short passage to lead into. */
static ThrongPoints place_beyond_door(const ThrongWorld *world, int index, ThrongRoster *roster, GPtrArray *notes) {
    const ThrongTarget *target = throng_target(world, index);
    const ThrongZone *drawn = &g_array_index(world->scenario->exits, ThrongZone, index);
    g_auto(ThrongPoints) passage = throng_target_strip(target, -SPARE_M, PASSAGE_M);
    g_auto(ThrongPoints) outside = throng_target_strip(target, PASSAGE_M / 3, PASSAGE_M + 2 * SPARE_M);
    bool has_door = target->is_metered && throng_length(target->forwards) > 0;
    g_autoptr(ThrongShape) in_the_way = has_door ? walkable_part(roster, outside) : NULL;
    if (has_door && !(throng_shape_area(in_the_way) > 0)) {
        g_autoptr(ThrongShape) added = throng_shape_polygon(passage);
        throng_shape_replace(&roster->floor, GEOSUnion_r(throng_geos(), roster->floor, added));
        g_ptr_array_add(notes,
                        g_strdup_printf("The exit \"%s\" is at the end of a short passage that was added for it, "
                                        "so that its door limits the flow.",
                                        drawn->name));
        return throng_target_strip(target, PASSAGE_M / 2, PASSAGE_M);
    }
    if (throng_distance(target->polygon.points[0], drawn->polygon.points[0]) > 0)
        g_ptr_array_add(notes, g_strdup_printf("The exit \"%s\" was moved to beyond its door, so that the door limits "
                                               "the flow.",
                                               drawn->name));
    return throng_points_copy(target->polygon.points, target->polygon.count);
}

/* People stop short of an exit that is thinner than they are. */
static void add_exit(Drawing *drawing, const ThrongZone *exit) {
    ThrongRoster *roster = drawing->roster;
    g_autoptr(ThrongShape) area = walkable_part(roster, exit->polygon);
    throng_shape_replace(&area, GEOSBuffer_r(throng_geos(), area, -roster->radius_m, 1));
    bool is_thin = !(throng_shape_area(area) > 0);
    throng_shape_replace(&area, throng_shape_polygon(exit->polygon));
    if (is_thin) {
        throng_shape_replace(&area, GEOSBufferWithStyle_r(throng_geos(), area, 2 * roster->radius_m + SPARE_M, 1,
                                                          GEOSBUF_CAP_SQUARE, GEOSBUF_JOIN_MITRE, 2));
        g_ptr_array_add(drawing->notes, g_strdup_printf("The exit \"%s\" was made a body deep.", exit->name));
    }
    ThrongPoints outline = throng_shape_outline(area), gate = throng_floor_gate(drawing->floor, outline);
    if (!is_thin && fabs(throng_floor_within(drawing->floor, gate) / throng_floor_within(drawing->floor, outline) - 1) >
                        RESHAPED_SHARE)
        g_ptr_array_add(drawing->notes,
                        g_strdup_printf("The exit \"%s\" was reshaped, to be convex and have its middle on the floor.",
                                        exit->name));
    throng_points_clear(&outline);
    g_array_append_val(roster->exits, gate);
    throng_shape_replace(&area, walkable_part(roster, gate));
    g_autofree char *wkt = throng_shape_wkt(area);
    g_ptr_array_add(drawing->cores, throng_floor_new(wkt, roster->radius_m + SPARE_M));
}

static void add_waypoint(const Drawing *drawing, ThrongEntrant *entrant, ThrongPoint at, double wait_s) {
    ThrongWaypoint waypoint = {.at = throng_floor_nearest(drawing->floor, at), .wait_s = wait_s};
    g_array_append_val(entrant->via, waypoint);
    entrant->goal = waypoint.at;
}

/* Their lane of the flow becomes waypoints, for as far as they can get. Returns whether they circle for ever. */
static bool follow_flow(const Drawing *drawing, int index, ThrongEntrant *entrant) {
    const ThrongItinerary *plan = &drawing->world->plans[index];
    const ThrongGuidance *course = &drawing->courses[plan->flow];
    ThrongRandom random = drawing->world->agents[index].random;
    ThrongPoint at = entrant->goal;
    ThrongBearing bearing =
        throng_guidance_join(course, at, plan->laps > 0 ? plan->laps : plan->exit != THRONG_NONE, &random);
    double reach_m =
        plan->speed_m_s * (drawing->world->scenario->duration_s - plan->due_s) + STRIDES_A_WAYPOINT * STRIDE_M;
    for (int stride = 1;
         bearing.gone_m < bearing.goal_m && stride * STRIDE_M <= reach_m && entrant->via->len < MOST_WAYPOINTS;
         stride++) {
        at = throng_add(at, throng_scale(throng_guidance_follow(course, &bearing, at), STRIDE_M));
        if (stride % STRIDES_A_WAYPOINT == 0)
            add_waypoint(drawing, entrant, at, 0);
    }
    return isinf(bearing.goal_m);
}

/* Their own if they may use it, and else the nearest on foot. */
static int choose_exit(const ThrongWorld *world, int index, ThrongPoint from) {
    const ThrongItinerary *plan = &world->plans[index];
    if (plan->exit != THRONG_NONE &&
        throng_target_admits(world->scenario, throng_target(world, plan->exit), throng_kind_of(world, index)))
        return plan->exit;
    const ThrongFloorPlan *floor = &world->floors[world->agents[index].mask];
    ThrongSpot spot = throng_mesh_nearest(floor->mesh, from, NULL);
    int nearest = THRONG_NONE;
    double least_m = INFINITY;
    for (int exit = 0; exit < (int)world->scenario->exits->len; exit++) {
        double way_m = throng_ways_to_target(floor->ways, spot, exit).length_m;
        if (way_m < least_m &&
            throng_target_admits(world->scenario, throng_target(world, exit), throng_kind_of(world, index))) {
            least_m = way_m;
            nearest = exit;
        }
    }
    return nearest;
}

static double first_alarm_s(const ThrongScenario *scenario) {
    for (guint i = 0; i < scenario->events->len; i++)
        if (g_array_index(scenario->events, ThrongEvent, i).type == THRONG_EVENT_ALARM)
            return g_array_index(scenario->events, ThrongEvent, i).time_s;
    return 0;
}

static ThrongEntrant draw_entrant(const Drawing *drawing, int index, ThrongPoint at) {
    const ThrongWorld *world = drawing->world;
    const ThrongItinerary *plan = &world->plans[index];
    ThrongEntrant entrant = {world->agents[index].id,
                             at,
                             plan->due_s,
                             plan->speed_m_s,
                             g_array_new(FALSE, FALSE, sizeof(ThrongWaypoint)),
                             THRONG_NONE,
                             at,
                             plan->stays};
    double wait_s = plan->due_s > 0 ? 0 : first_alarm_s(world->scenario) + plan->delay_s;
    if (wait_s > 0)
        add_waypoint(drawing, &entrant, at, wait_s);
    for (guint i = 0; plan->via && i < plan->via->len; i++) {
        const ThrongWaypoint *waypoint = &g_array_index(plan->via, ThrongWaypoint, i);
        add_waypoint(drawing, &entrant, waypoint->at, waypoint->wait_s);
    }
    if (plan->flow != THRONG_NONE && world->settings.ways.guidance)
        entrant.stays |= follow_flow(drawing, index, &entrant);
    if (plan->exit != THRONG_NONE || !(entrant.stays || plan->ends_at_waypoint))
        entrant.exit = choose_exit(world, index, entrant.goal);
    if (entrant.exit != THRONG_NONE)
        entrant.goal = throng_floor_nearest(drawing->cores->pdata[entrant.exit], entrant.goal);
    entrant.stays = entrant.exit == THRONG_NONE && (entrant.stays || !entrant.via->len);
    return entrant;
}

static int by_start(const void *a, const void *b, void *plans) {
    double first = ((ThrongItinerary *)plans)[*(const int *)a].due_s,
           second = ((ThrongItinerary *)plans)[*(const int *)b].due_s;
    return (first > second) - (first < second);
}

/* Where the scenario has them, if it lists them: our own simulator has already made room for its own bodies. */
static ThrongPoint start_of(const ThrongWorld *world, int index) {
    int listed = world->plans[index].person;
    const ThrongPerson *person =
        listed == THRONG_NONE ? NULL : &g_array_index(world->scenario->people, ThrongPerson, listed);
    return person && person->id == world->agents[index].id ? person->at : world->agents[index].at;
}

static void note_moves(const Drawing *drawing, const int *order, const ThrongPoint *places) {
    const ThrongAgent *agents = drawing->world->agents;
    int moved = 0, furthest = 0;
    double furthest_m = 0;
    for (int i = 0; i < drawing->world->agent_count; i++) {
        double move_m = throng_distance(places[i], start_of(drawing->world, order[i]));
        moved += move_m > NOTICED_M;
        furthest = move_m > furthest_m ? order[i] : furthest;
        furthest_m = MAX(furthest_m, move_m);
    }
    if (moved)
        g_ptr_array_add(drawing->notes,
                        g_strdup_printf("With a radius of %s m, %s touched a wall or each other and had to be moved "
                                        "apart; the furthest is person %d, by %s m.",
                                        throng_words_number(drawing->roster->radius_m, 2).text,
                                        throng_words_counted(moved, "person", "people").text, agents[furthest].id,
                                        throng_words_number(furthest_m, 2).text));
}

static void add_entrants(const Drawing *drawing) {
    const ThrongWorld *world = drawing->world;
    int count = world->agent_count;
    g_autofree int *order = g_new(int, count);
    g_autofree ThrongPoint *places = g_new(ThrongPoint, count);
    for (int i = 0; i < count; i++)
        order[i] = i;
    g_qsort_with_data(order, count, sizeof *order, by_start, world->plans);
    bool parted = true;
    for (int first = 0, end = 0; first < count; first = end) {
        for (; end < count && world->plans[order[end]].due_s == world->plans[order[first]].due_s; end++)
            places[end] = throng_floor_nearest(drawing->floor, start_of(world, order[end]));
        parted &=
            throng_places_part(places + first, end - first, 2 * drawing->roster->radius_m + SPARE_M, drawing->floor);
    }
    note_moves(drawing, order, places);
    if (!parted)
        g_ptr_array_add(
            drawing->notes,
            g_strdup("Some still touch, for lack of room, and will enter late or overlap; lower export.radius_m."));
    for (int i = 0; i < count; i++) {
        ThrongEntrant entrant = draw_entrant(drawing, order[i], places[i]);
        g_array_append_val(drawing->roster->entrants, entrant);
    }
}

static void note_losses(const ThrongWorld *world, GPtrArray *notes) {
    const ThrongScenario *scenario = world->scenario;
    int grouped = 0, events = 0;
    for (int i = 0; i < world->agent_count; i++)
        grouped += world->plans[i].group != 0;
    for (guint i = 0; i < scenario->events->len; i++) {
        ThrongEvent event = g_array_index(scenario->events, ThrongEvent, i);
        events += event.type != THRONG_EVENT_CUE && (event.type != THRONG_EVENT_ALARM || event.speed_factor != 1);
    }
    if (grouped)
        g_ptr_array_add(notes, g_strdup_printf("Groups are left out: their %d members walk singly.", grouped));
    if (events)
        g_ptr_array_add(notes, g_strdup("Events are left out, but for the wait for the first alarm."));
    if (scenario->kinds->len)
        g_ptr_array_add(notes,
                        g_strdup("Kinds of people keep their speeds and exits, but not their sizes or barred doors."));
}

void throng_roster_move(ThrongRoster *roster, ThrongPoint by) {
    throng_shape_replace(&roster->floor, throng_shape_mapped(roster->floor, throng_affine_shift(by)));
    for (guint i = 0; i < roster->exits->len; i++) {
        ThrongPoints exit = g_array_index(roster->exits, ThrongPoints, i);
        for (int k = 0; k < exit.count; k++)
            exit.points[k] = throng_add(exit.points[k], by);
    }
    for (guint i = 0; i < roster->entrants->len; i++) {
        ThrongEntrant *entrant = &g_array_index(roster->entrants, ThrongEntrant, i);
        ThrongWaypoint *via = (ThrongWaypoint *)entrant->via->data;
        entrant->at = throng_add(entrant->at, by);
        entrant->goal = throng_add(entrant->goal, by);
        for (guint k = 0; k < entrant->via->len; k++)
            via[k].at = throng_add(via[k].at, by);
    }
}

bool throng_roster_draw(const ThrongSimSetup *setup, ThrongExportSettings settings, ThrongRoster *roster,
                        GPtrArray *notes, ThrongError *error) {
    const ThrongScenario *scenario = setup->scenario;
    if (scenario->site.levels || scenario->gates->len)
        return throng_fail(error,
                           "has %s, which this export cannot hold, and without which its crowd would leave too soon; "
                           "run it with `throng simulate`",
                           scenario->site.levels ? "levels" : "gates");
    g_autoptr(ThrongSimulation) simulation = throng_sim_open(setup, error);
    if (!simulation)
        return false;
    const ThrongWorld *world = throng_sim_world(simulation);
    if (!world->agent_count)
        return throng_fail(error, "has no one in it; add a crowd, a source or people");
    *roster = (ThrongRoster){throng_shape_read(scenario->site.walkable_wkt), throng_rings_new(),
                             g_array_new(FALSE, FALSE, sizeof(ThrongEntrant)), settings.radius_m};
    g_autoptr(GArray) exits = throng_rings_new();
    for (int i = 0; i < (int)scenario->exits->len; i++) {
        ThrongPoints place = place_beyond_door(world, i, roster, notes);
        g_array_append_val(exits, place);
    }
    g_autofree char *wkt = throng_shape_wkt(roster->floor);
    g_autoptr(ThrongFloor) floor = throng_floor_new(wkt, settings.radius_m + SPARE_M);
    g_autoptr(GPtrArray) cores = g_ptr_array_new_with_free_func((GDestroyNotify)throng_floor_free);
    g_autofree ThrongGuidance *courses = g_new(ThrongGuidance, scenario->guides->len);
    Drawing drawing = {world, floor, cores, courses, roster, notes};
    for (guint i = 0; i < scenario->guides->len; i++)
        courses[i] = throng_guidance_new(&g_array_index(scenario->guides, ThrongGuide, i));
    for (guint i = 0; i < scenario->exits->len; i++)
        add_exit(&drawing, &(ThrongZone){g_array_index(scenario->exits, ThrongZone, i).name,
                                         g_array_index(exits, ThrongPoints, i)});
    add_entrants(&drawing);
    for (guint i = 0; i < scenario->guides->len; i++)
        throng_guidance_clear(&courses[i]);
    note_losses(world, notes);
    return true;
}
