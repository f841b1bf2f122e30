#include "fit/scenario/replan.h"

#include "fit/scenario/standing.h"
#include "run/wording.h"

/* The plan is not of this place if this share of people start this far from it. */
static const double ASTRAY_SHARE = 0.5, ASTRAY_M = 3;
static const double NOTICED_M = 0.1, CLOSEST_M = 0.3, LEAST_GATE_M2 = 0.02;
/* A crowd that keeps less of its floor than this spreads out, by steps of that, until it has as much again. */
static const double KEPT_SHARE = 0.9, SPREAD_STEP_M = 0.25, FURTHEST_SPREAD_M = 50;
/* A closed room that holds this much of a crowd's area, and this share of it, is no mere kiosk in their way. */
static const double CLOSED_ROOM_M2 = 50, CLOSED_SHARE = 0.25;
/* A plan in centimetres that is read as metres can cover everyone, and have no wall near them. */
static const double MOST_GROWTH = 40;

enum {
    NAMED_AT_MOST = 10
};

typedef struct {
    ThrongScenario *scenario;
    const ThrongFloor *old, *floor;
    GPtrArray *notes;
    int astray;     /* people */
    char *homeless; /* the first who have no floor where they were put; or NULL */
} Change;

#define NOTE(change, ...) g_ptr_array_add((change)->notes, g_strdup_printf(__VA_ARGS__))
// NOLINTBEGIN(bugprone-macro-parentheses): a type and a declared name cannot stand in parentheses
#define EACH(type, item, list)                                                                                         \
    for (type *item = (type *)(list)->data, *item##_end = item ? item + (list)->len : NULL; item != item##_end; item++)
// NOLINTEND(bugprone-macro-parentheses)

static ThrongPoint middle_of(ThrongPoints polygon) {
    ThrongPoint middle = {0, 0};
    for (int i = 0; i < polygon.count; i++)
        middle = throng_between(middle, polygon.points[i], 1.0 / (i + 1));
    return middle;
}

static double off_floor_m(const Change *change, ThrongPoint at) {
    return throng_distance(throng_floor_nearest(change->floor, at), at);
}

static void note_homeless(Change *change, const char *list, int index, ThrongPoint at) {
    if (!change->homeless)
        change->homeless = throng_format("%s[%d], near (%.1f, %.1f)", list, index, at.x, at.y);
}

static double people_in(const ThrongScenario *scenario, const ThrongFloor *room) {
    double people = 0;
    EACH(const ThrongPerson, person, scenario->people)
    people += person->source == THRONG_NONE && throng_floor_is_clear(room, person->at);
    EACH(const ThrongCrowd, crowd, scenario->crowds)
    people += crowd->count * throng_floor_within(room, crowd->polygon) / fabs(throng_polygon_area(crowd->polygon));
    EACH(const ThrongSource, source, scenario->sources)
    people += throng_source_people(source) * throng_floor_within(room, source->polygon) /
              fabs(throng_polygon_area(source->polygon));
    return people;
}

static bool has_exit(const GArray *exits, const ThrongFloor *room) {
    bool found = false;
    EACH(const ThrongZone, exit, exits)
    found |= throng_floor_within(room, exit->polygon) > LEAST_GATE_M2;
    return found;
}

/* Walls also enclose the insides of pillars and kiosks. The floor is the room that holds most people, and every other
 * that has both people and an exit. NULL if no one is in any. */
static char *find_floor(const ThrongScenario *scenario, const ThrongPlan *plan) {
    GEOSContextHandle_t geos = throng_geos();
    const GArray *exits = plan->exits->len ? plan->exits : scenario->exits;
    g_autoptr(ThrongShape) ground = throng_plan_open_ground(plan, exits);
    if (!(throng_shape_area(ground) > 0))
        return NULL;
    if (!plan->solid)
        return throng_shape_wkt(ground);
    g_autoptr(ThrongShape) floor = GEOSGeom_createEmptyPolygon_r(geos);
    const ThrongShape *fullest = NULL;
    double most = 0;
    for (int i = 0; i < GEOSGetNumGeometries_r(geos, ground); i++) {
        const ThrongShape *part = GEOSGetGeometryN_r(geos, ground, i);
        g_autofree char *wkt = throng_shape_wkt(part);
        g_autoptr(ThrongFloor) room = throng_floor_new(wkt, 0);
        double people = people_in(scenario, room);
        if (people > 0 && has_exit(exits, room))
            throng_shape_replace(&floor, GEOSUnion_r(geos, floor, part));
        fullest = people > most ? part : fullest;
        most = MAX(most, people);
    }
    if (!fullest)
        return NULL;
    throng_shape_replace(&floor, GEOSUnion_r(geos, floor, fullest));
    return throng_shape_wkt(floor);
}

static int nearest_exit(const GArray *exits, ThrongPoint at) {
    int nearest = 0;
    const ThrongZone *all = (const ThrongZone *)exits->data;
    for (int i = 1; i < (int)exits->len; i++)
        if (throng_distance(middle_of(all[i].polygon), at) < throng_distance(middle_of(all[nearest].polygon), at))
            nearest = i;
    return nearest;
}

static int exit_named(const GArray *exits, const char *name) {
    for (int i = 0; i < (int)exits->len; i++)
        if (!g_strcmp0(g_array_index(exits, ThrongZone, i).name, name))
            return i;
    return THRONG_NONE;
}

/* Makes the scenario's exits those of `wanted` that are on the floor. */
static void lay_exits(Change *change, const GArray *wanted, const GArray *old) {
    GArray *exits = change->scenario->exits;
    EACH(const ThrongZone, exit, wanted) {
        if (!(throng_floor_within(change->floor, exit->polygon) > LEAST_GATE_M2)) {
            if (wanted != old)
                NOTE(change, "The plan's exit \"%s\" is off its floor, and is left out.", exit->name ? exit->name : "");
            continue;
        }
        bool keeps_name = exit->name && exit_named(exits, exit->name) == THRONG_NONE;
        ThrongZone zone = {keeps_name ? g_strdup(exit->name) : g_strdup_printf("new exit %u", exits->len + 1),
                           throng_points_copy(exit->polygon.points, exit->polygon.count)};
        g_array_append_val(exits, zone);
    }
}

static void reroute(GArray *routes, const int *successors) {
    EACH(ThrongRoute, route, routes)
    route->exit = route->exit == THRONG_NONE ? THRONG_NONE : successors[route->exit];
}

/* `same` is each old exit's new index, if it still exists; `successors` is where its people go in any case. */
static void renumber_exits(ThrongScenario *scenario, const int *same, const int *successors) {
    EACH(ThrongSource, source, scenario->sources)
    reroute(source->routes, successors);
    EACH(ThrongCrowd, crowd, scenario->crowds)
    reroute(crowd->routes, successors);
    EACH(ThrongPerson, person, scenario->people)
    person->exit = person->exit == THRONG_NONE ? THRONG_NONE : successors[person->exit];
    EACH(ThrongKind, kind, scenario->kinds) {
        for (guint i = kind->exits ? kind->exits->len : 0; i-- > 0;) {
            int *exit = &g_array_index(kind->exits, int, i);
            *exit = same[*exit];
            if (*exit == THRONG_NONE)
                g_array_remove_index(kind->exits, i);
        }
    }
    for (guint i = scenario->events->len; i-- > 0;) {
        ThrongEvent *event = &g_array_index(scenario->events, ThrongEvent, i);
        if ((event->type != THRONG_EVENT_CLOSE && event->type != THRONG_EVENT_OPEN) || event->exit == THRONG_NONE)
            continue;
        event->exit = same[event->exit];
        if (event->exit == THRONG_NONE)
            g_array_remove_index(scenario->events, i);
    }
}

static bool replace_exits(Change *change, const ThrongPlan *plan, ThrongError *error) {
    ThrongScenario *scenario = change->scenario;
    g_autoptr(ThrongScenario) before = throng_scenario_new();
    GArray *old = scenario->exits, *exits = before->exits;
    before->exits = old;
    scenario->exits = exits;
    lay_exits(change, plan->exits->len ? plan->exits : old, old);
    if (old->len && !exits->len)
        return throng_fail(
            error, "has none of the scenario's exits on its floor; leave a way to one, or mark new ones in GeoJSON "
                   "with the role \"exit\"");
    g_autofree int *same = g_new(int, old->len + 1);
    g_autofree int *successors = g_new(int, old->len + 1);
    g_autofree bool *inherits = g_new0(bool, exits->len + 1);
    for (guint i = 0; i < old->len; i++) {
        const ThrongZone *exit = &g_array_index(old, ThrongZone, i);
        same[i] = exit_named(exits, exit->name);
        successors[i] = same[i] == THRONG_NONE ? nearest_exit(exits, middle_of(exit->polygon)) : same[i];
        inherits[successors[i]] = true;
        if (same[i] == THRONG_NONE)
            NOTE(change, "The exit \"%s\" is not in the plan; those bound for it take \"%s\".", exit->name,
                 g_array_index(exits, ThrongZone, successors[i]).name);
    }
    for (guint i = 0; i < exits->len; i++)
        if (!inherits[i])
            NOTE(change, "The exit \"%s\" is new: only those who take the nearest exit use it.",
                 g_array_index(exits, ThrongZone, i).name);
    renumber_exits(scenario, same, successors);
    return true;
}

/* Returns whether any of the routes goes round a closed flow. */
static bool aim_routes(const ThrongScenario *scenario, GArray *routes, bool forgets_open) {
    bool circles = false;
    EACH(ThrongRoute, route, routes) {
        const ThrongGuide *flow =
            route->flow == THRONG_NONE ? NULL : &g_array_index(scenario->guides, ThrongGuide, route->flow);
        circles |= flow && flow->closed;
        if (!flow || flow->closed || !scenario->exits->len)
            continue;
        if (route->exit == THRONG_NONE)
            route->exit = nearest_exit(scenario->exits, flow->path.points[flow->path.count - 1]);
        route->flow = forgets_open ? THRONG_NONE : route->flow;
    }
    return circles;
}

static bool aim_all_routes(ThrongScenario *scenario, bool forgets_open) {
    bool circles = false;
    EACH(ThrongSource, source, scenario->sources)
    circles |= aim_routes(scenario, source->routes, forgets_open);
    EACH(ThrongCrowd, crowd, scenario->crowds)
    circles |= aim_routes(scenario, crowd->routes, forgets_open);
    return circles;
}

/* Routes still name their flows, which hold their speeds. Going round and round is no way to somewhere but the wish
 * itself. */
static void drop_flows(Change *change) {
    ThrongScenario *scenario = change->scenario;
    if (aim_all_routes(scenario, false)) {
        aim_all_routes(scenario, true);
        NOTE(change, "Those who circle still follow their closed flow, as far as the new walls let them.");
    } else if (scenario->exits->len) {
        throng_scenario_set(scenario, "ways.guidance", "false");
    }
}

/* A stop is something that they came for, and a corner only the way that they took. Returns the stops that moved. */
static int drop_corners(const Change *change, ThrongPerson *person) {
    int moved = 0;
    for (guint count = person->via ? person->via->len : 0, i = count; i-- > 0;) {
        ThrongWaypoint *waypoint = &g_array_index(person->via, ThrongWaypoint, i);
        if (waypoint->gate)
            continue;
        if (!(waypoint->wait_s > 0) && (i + 1 < count || person->exit != THRONG_NONE)) {
            g_array_remove_index(person->via, i);
            continue;
        }
        moved += off_floor_m(change, waypoint->at) > NOTICED_M;
        waypoint->at = throng_floor_nearest(change->floor, waypoint->at);
    }
    return moved;
}

static void move_people(Change *change) {
    GArray *list = change->scenario->people;
    ThrongPerson *people = (ThrongPerson *)list->data;
    g_autofree ThrongPoint *at_start = g_new(ThrongPoint, list->len + 1);
    g_autoptr(GString) ids = g_string_new(NULL);
    int displaced = 0, stops = 0, starting = 0;
    double furthest_m = 0;
    for (guint i = 0; i < list->len; i++) {
        double move_m = off_floor_m(change, people[i].at);
        bool is_displaced =
            move_m >
            NOTICED_M + fmin(throng_distance(throng_floor_nearest(change->old, people[i].at), people[i].at), ASTRAY_M);
        if (is_displaced && displaced++ < NAMED_AT_MOST)
            g_string_append_printf(ids, "%s%d", ids->len ? ", " : "", people[i].id);
        furthest_m = MAX(furthest_m, move_m);
        change->astray += move_m > ASTRAY_M && people[i].source == THRONG_NONE;
        if (is_displaced && move_m > ASTRAY_M && people[i].source == THRONG_NONE)
            note_homeless(change, "people", (int)i, people[i].at);
        if (is_displaced)
            people[i].at = throng_floor_nearest(change->floor, people[i].at);
        if (people[i].start_s <= 0)
            at_start[starting++] = people[i].at;
        stops += drop_corners(change, &people[i]);
    }
    if (displaced) {
        throng_places_part(at_start, starting, CLOSEST_M, change->floor);
        for (guint i = 0, k = 0; i < list->len; i++)
            people[i].at = people[i].start_s <= 0 ? at_start[k++] : people[i].at;
        NOTE(change, "The plan displaces %s from where they start, by up to %s m: %s%s.",
             throng_words_counted(displaced, "person", "people").text, throng_words_number(furthest_m, 1).text,
             ids->str, displaced > NAMED_AT_MOST ? " and others" : "");
    }
    if (stops)
        NOTE(change, "The plan displaces %s where people stop.", throng_words_counted(stops, "place", "places").text);
}

/* Grows the area until it has as much floor as before. Returns by how far. */
static double spread(Change *change, ThrongPoints *polygon, int people) {
    double before_m2 = throng_floor_within(change->old, *polygon), by_m = 0;
    g_autoptr(ThrongShape) area = throng_shape_polygon(*polygon);
    bool is_off = !(throng_floor_within(change->floor, *polygon) > 0);
    change->astray += is_off && off_floor_m(change, middle_of(*polygon)) > ASTRAY_M ? people : 0;
    while (throng_floor_within(change->floor, *polygon) < KEPT_SHARE * before_m2 && by_m < FURTHEST_SPREAD_M) {
        by_m += SPREAD_STEP_M;
        g_autoptr(ThrongShape) grown =
            GEOSBufferWithStyle_r(throng_geos(), area, by_m, 1, GEOSBUF_CAP_SQUARE, GEOSBUF_JOIN_MITRE, 2);
        throng_points_clear(polygon);
        *polygon = throng_shape_outline(grown);
    }
    return by_m;
}

/* The area of the polygon that is open ground in the plan, but cut off from the floor. */
static double closed_off_m2(const Change *change, const ThrongShape *ground, ThrongPoints polygon) {
    g_autoptr(ThrongShape) area = throng_shape_polygon(polygon);
    throng_shape_replace(&area, GEOSIntersection_r(throng_geos(), area, ground));
    return throng_shape_area(area) - throng_floor_within(change->floor, polygon);
}

static void move_areas(Change *change, const ThrongShape *ground) {
    int index = 0;
    EACH(ThrongCrowd, crowd, change->scenario->crowds) {
        ThrongPoint middle = middle_of(crowd->polygon);
        bool is_off =
            !(throng_floor_within(change->floor, crowd->polygon) > 0) && off_floor_m(change, middle) > ASTRAY_M;
        double closed_m2 = closed_off_m2(change, ground, crowd->polygon);
        if (crowd->count &&
            (is_off || closed_m2 > fmax(CLOSED_ROOM_M2, CLOSED_SHARE * fabs(throng_polygon_area(crowd->polygon)))))
            note_homeless(change, "crowds", index, middle);
        double by_m = spread(change, &crowd->polygon, crowd->count);
        if (by_m > 0)
            NOTE(change, "The plan displaces %s of crowds[%d], who spread up to %s m further.",
                 crowd->count == 1 ? "the person" : throng_words("some of the %d people", crowd->count).text, index,
                 throng_words_number(by_m, 2).text);
        index++;
    }
    EACH(ThrongSource, source, change->scenario->sources) {
        if (throng_floor_within(change->floor, source->polygon) > LEAST_GATE_M2)
            continue;
        double move_m = off_floor_m(change, middle_of(source->polygon));
        ThrongPoints gate = throng_floor_gate(change->floor, source->polygon);
        throng_points_clear(&source->polygon);
        source->polygon = gate;
        change->astray += move_m > ASTRAY_M ? throng_source_people(source) : 0;
        NOTE(change, "The plan displaces the source \"%s\" and its %d people by %s m.", source->name,
             throng_source_people(source), throng_words_number(move_m, 1).text);
    }
}

static double across_m(const ThrongShape *shape) {
    ThrongPoint low, high;
    throng_shape_extent(shape, &low, &high);
    return throng_distance(low, high);
}

static bool check_growth(const ThrongScenario *scenario, const ThrongPlan *plan, ThrongError *error) {
    g_autoptr(ThrongShape) old = throng_shape_read(scenario->site.walkable_wkt);
    double growth = across_m(plan->floor ? plan->floor : plan->solid) / across_m(old);
    return !plan->unit_assumed || growth <= MOST_GROWTH ||
           throng_fail(error,
                       "read as metres, it is %.0f times as wide as the scenario's floor; give its unit with --unit",
                       growth);
}

static bool move_everyone(Change *change, const ThrongPlan *plan, ThrongError *error) {
    const ThrongScenario *scenario = change->scenario;
    g_autoptr(ThrongShape) ground = throng_plan_open_ground(plan, plan->exits->len ? plan->exits : scenario->exits);
    if (change->floor) {
        move_people(change);
        move_areas(change, ground);
    }
    g_autofree char *homeless = change->homeless;
    if (!change->floor || change->astray > ASTRAY_SHARE * throng_scenario_people(scenario))
        return throng_fail(
            error, "does not lie where the scenario's people are; check --unit, or bring it there with --align");
    return !homeless || throng_fail(error,
                                    "has no floor with a way out for %s; open a door there or move them. If that is "
                                    "another storey, make it one of the scenario's \"levels\"",
                                    homeless);
}

static bool replan(ThrongScenario *scenario, const ThrongPlan *plan, GPtrArray *notes, ThrongError *error) {
    if (scenario->site.levels)
        return throng_fail(error, "cannot replace a floor of several levels; give each level the key \"plan\" instead");
    if (scenario->site.walkable_wkt && !check_growth(scenario, plan, error))
        return false;
    g_autofree char *wkt = find_floor(scenario, plan);
    const char *old_wkt = scenario->site.walkable_wkt ? scenario->site.walkable_wkt : wkt;
    g_autoptr(ThrongFloor) old = old_wkt ? throng_floor_new(old_wkt, THRONG_CLEARANCE_M) : NULL;
    g_autoptr(ThrongFloor) floor = wkt ? throng_floor_new(wkt, THRONG_CLEARANCE_M) : NULL;
    Change change = {scenario, old, floor, notes, 0, NULL};
    if (!move_everyone(&change, plan, error))
        return false;
    if (!replace_exits(&change, plan, error))
        return false;
    drop_flows(&change);
    scenario->origin.walkable = "plan";
    g_free(scenario->site.walkable_wkt);
    scenario->site.walkable_wkt = g_steal_pointer(&wkt);
    return true;
}

bool throng_scenario_take_plan(ThrongScenario *scenario, const char *path, ThrongPlanChoices choices, GPtrArray *notes,
                               ThrongError *error) {
    if (!path)
        return !(choices.layers || choices.unit || choices.align) ||
               throng_misuse(error, "--layers, --unit and --align describe a plan; add --plan, or leave them out");
    g_auto(ThrongPlan) plan = {0};
    ThrongError cause;
    if (scenario->site.walkable_wkt)
        g_ptr_array_add(notes, g_strdup_printf("The floor is that of %s, not the scenario's.", path));
    return throng_plan_read(path, choices, &plan, notes, error) &&
           (replan(scenario, &plan, notes, &cause) || throng_fail(error, "%s: %s", path, cause.message));
}
