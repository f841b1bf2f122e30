#include "core/limits.h"
#include "formats/scenario/levels_json.h"
#include "formats/scenario/plan_keys.h"
#include "formats/scenario/scenario_file.h"
#include "formats/scenario/scenario_values.h"
#include "formats/scenario/staging_read.h"
#include "formats/scene/site_json.h"
#include "formats/version.h"
#include "sim/settings.h"

enum {
    LARGEST_ID = 2000000000,
    LARGEST_GROUP_NUMBER = 10000000
};

static const double USUAL_DURATION_S = 3600, SLOWEST_M_S = 0.05, FASTEST_M_S = 10, LARGE = 1e9;
static const double NARROWEST_GATE_M = 0.45, USUAL_QUEUE_M = 6, QUICKEST_SERVICE_S = 0.5, LONGEST_SERVICE_S = 3600;

typedef struct {
    ThrongScenario *scenario;
    GHashTable *names; /* of the list being read */
    ThrongPlacing placing;
    int trial;
    bool needs_floor;
} Reader;

/* Fills in an item, which is zeroed and in its list already, so that it is freed whatever happens. */
typedef bool ReadItem(Reader *reader, ThrongNode node, void *item);

static bool read_list(Reader *reader, ThrongNode list, int most, GArray *items, ReadItem *read) {
    int count = 0;
    if (!throng_node_list(list, most, &count))
        return false;
    for (int i = 0; i < count; i++) {
        g_array_set_size(items, items->len + 1);
        if (!read(reader, throng_node_item(list, i),
                  items->data + (size_t)(items->len - 1) * g_array_get_element_size(items)))
            return false;
    }
    return true;
}

static bool read_speeds(ThrongNode node, ThrongSpeeds *speeds) {
    return throng_value_spread(node, "speed_m_s", SLOWEST_M_S, FASTEST_M_S, speeds);
}

static bool read_delays(ThrongNode node, ThrongDelays *delays) {
    return throng_value_spread(node, "delay_s", 0, THRONG_LONGEST_SIMULATION_S, delays);
}

static bool name_exit(Reader *reader, ThrongNode node, void *index) {
    return throng_value_reference(node, reader->scenario->exits, "exits", index);
}

static bool name_door(Reader *reader, ThrongNode node, void *index) {
    return throng_value_reference(node, reader->scenario->doors, "doors", index);
}

static bool name_kind(Reader *reader, ThrongNode object, int *number) {
    int index = THRONG_NONE;
    bool known = throng_value_reference(throng_node_key(object, "kind"), reader->scenario->kinds, "kinds", &index);
    *number = index + 1;
    return known;
}

static bool read_exit(Reader *reader, ThrongNode node, void *item) {
    ThrongZone *exit = item;
    bool is_refuge = false;
    if (!throng_node_object(node, "name, polygon, refuge") || !throng_value_switch(node, "refuge", &is_refuge))
        return false;
    g_array_append_vals(reader->scenario->refuges, &(int){(int)reader->scenario->exits->len - 1}, is_refuge);
    return throng_name_from_json(node, "exit", reader->names, &exit->name) &&
           throng_polygon_from_json(node, &reader->placing, &exit->polygon);
}

static bool read_gate(Reader *reader, ThrongNode node, void *item) {
    ThrongServiceGate *gate = item;
    gate->queue_m = USUAL_QUEUE_M;
    return throng_node_object(node, "name, from, to, service_s, one_way, group, queue_m") &&
           throng_name_from_json(node, "gate", reader->names, &gate->name) &&
           throng_node_point(throng_node_key(node, "from"), &gate->from) &&
           throng_node_point(throng_node_key(node, "to"), &gate->to) &&
           (throng_distance(gate->from, gate->to) >= NARROWEST_GATE_M ||
            throng_node_fail(node, "is %.2f m wide; draw it across the whole passage, at least %.2f m",
                             throng_distance(gate->from, gate->to), NARROWEST_GATE_M)) &&
           throng_value_required(node, "service_s", "the seconds from one person to the next while there is a queue") &&
           throng_value_spread(node, "service_s", QUICKEST_SERVICE_S, LONGEST_SERVICE_S, &gate->service_s) &&
           throng_value_switch(node, "one_way", &gate->is_one_way) && throng_value_text(node, "group", &gate->group) &&
           throng_value_number(node, "queue_m", 0, 100, &gate->queue_m);
}

static bool read_door(Reader *reader, ThrongNode node, void *item) {
    ThrongDoor *door = item;
    return throng_node_object(node, "name, from, to") &&
           throng_name_from_json(node, "door", reader->names, &door->name) &&
           throng_node_point(throng_node_key(node, "from"), &door->from) &&
           throng_node_point(throng_node_key(node, "to"), &door->to);
}

static bool read_kind(Reader *reader, ThrongNode node, void *item) {
    ThrongKind *kind = item;
    kind->doors = g_array_new(FALSE, TRUE, sizeof(int));
    kind->exits = g_array_new(FALSE, TRUE, sizeof(int));
    return throng_node_object(node,
                              "name, share, speed_m_s, delay_s, size, avoids_doors, avoids_exits, avoids_stairs") &&
           throng_value_switch(node, "avoids_stairs", &kind->avoids_stairs) &&
           throng_name_from_json(node, "kind", reader->names, &kind->name) &&
           throng_value_number(node, "share", 0, 1, &kind->share) && read_speeds(node, &kind->speeds) &&
           read_delays(node, &kind->delays) && throng_value_number(node, "size", 0.5, 2, &kind->size) &&
           read_list(reader, throng_node_key(node, "avoids_doors"), THRONG_MOST_SHAPES, kind->doors, name_door) &&
           read_list(reader, throng_node_key(node, "avoids_exits"), THRONG_MOST_SHAPES, kind->exits, name_exit);
}

static bool read_guide(Reader *reader, ThrongNode node, void *item) {
    ThrongGuide *guide = item;
    return throng_node_object(
               node, "name, path, closed, width_m, spiral, speed_m_s, share, people_per_s, observed_speed_m_s") &&
           throng_name_from_json(node, "flow", reader->names, &guide->name) &&
           throng_value_switch(node, "closed", &guide->closed) &&
           throng_node_points(throng_node_key(node, "path"), guide->closed ? 3 : 2, &guide->path) &&
           throng_value_required(node, "width_m", "the flow's width in metres") &&
           throng_value_number(node, "width_m", 0, LARGE, &guide->width_m) &&
           throng_value_number(node, "spiral", 0, 1, &guide->spiral) && read_speeds(node, &guide->speeds) &&
           throng_value_number(node, "share", 0, 1, &guide->share) &&
           throng_value_number(node, "people_per_s", 0, LARGE, &guide->people_per_s) &&
           throng_value_number(node, "observed_speed_m_s", 0, LARGE, &guide->observed_speed_m_s);
}

/* A group of gates, or else one gate. */
static bool name_gates(const GArray *gates, ThrongNode node, ThrongWaypoint *waypoint) {
    int index = THRONG_NONE;
    for (int i = (int)gates->len - 1; i >= 0; i--) {
        const char *group = g_array_index(gates, ThrongServiceGate, i).group;
        index = group && throng_node_means(node, group) ? i : index;
    }
    waypoint->takes_group = index != THRONG_NONE;
    bool is_known = waypoint->takes_group || throng_value_reference(node, gates, "gates or their groups", &index);
    waypoint->gate = index + 1;
    return is_known;
}

static bool read_waypoint(Reader *reader, ThrongNode node, void *item) {
    ThrongWaypoint *waypoint = item;
    if (!throng_node_object(node, "at, wait_s, gate"))
        return false;
    if (throng_node_key(node, "gate").value)
        return throng_node_object(node, "gate") &&
               name_gates(reader->scenario->gates, throng_node_key(node, "gate"), waypoint);
    return throng_node_point(throng_node_key(node, "at"), &waypoint->at) &&
           throng_value_number(node, "wait_s", 0, THRONG_LONGEST_SIMULATION_S, &waypoint->wait_s);
}

static bool read_via(Reader *reader, ThrongNode object, GArray **via) {
    ThrongNode list = throng_node_key(object, "via");
    *via = list.value ? g_array_new(FALSE, TRUE, sizeof(ThrongWaypoint)) : NULL;
    return read_list(reader, list, THRONG_MOST_ITEMS, *via, read_waypoint);
}

static bool read_route(Reader *reader, ThrongNode node, void *item) {
    ThrongRoute *route = item;
    *route = (ThrongRoute){.exit = THRONG_NONE, .flow = THRONG_NONE, .share = 1};
    bool stays = false;
    const GArray *guides = reader->scenario->guides;
    if (!throng_node_object(node, "share, exit, flow, laps, stay, via") || !read_via(reader, node, &route->via) ||
        !name_exit(reader, throng_node_key(node, "exit"), &route->exit) ||
        !throng_value_reference(throng_node_key(node, "flow"), guides, "flows", &route->flow) ||
        !throng_value_number(node, "share", 0, LARGE, &route->share) ||
        !throng_value_number(node, "laps", 0, LARGE, &route->laps) || !throng_value_switch(node, "stay", &stays))
        return false;
    if (route->laps > 0 && (route->flow == THRONG_NONE || !g_array_index(guides, ThrongGuide, route->flow).closed))
        return throng_node_fail(node, "has laps, but no closed flow; name one, or leave them out");
    bool has_end = route->exit != THRONG_NONE || route->flow != THRONG_NONE;
    route->chooses_exit = route->via && !has_end && !stays;
    return stays != has_end || route->chooses_exit ||
           throng_node_expect(node, "an exit, a flow, waypoints or several of these, or else \"stay\": true");
}

static bool read_routes(Reader *reader, ThrongNode object, GArray *routes) {
    ThrongNode list = throng_node_key(object, "routes");
    if (!read_list(reader, list, THRONG_MOST_ITEMS, routes, read_route))
        return false;
    double total = 0;
    for (guint i = 0; i < routes->len; i++)
        total += g_array_index(routes, ThrongRoute, i).share;
    return !routes->len || total > 0 || throng_node_expect(list, "one of them a share above 0");
}

static bool read_count(ThrongNode node, int *count) {
    return throng_value_required(node, "count", "the number of people") &&
           throng_value_whole(node, "count", 0, THRONG_MOST_AGENTS, count);
}

static bool read_arrivals(G_GNUC_UNUSED Reader *reader, ThrongNode node, void *item) {
    ThrongArrivals *arrivals = item;
    return throng_node_object(node, "start_s, end_s, count") &&
           throng_value_number(node, "start_s", 0, THRONG_LONGEST_SIMULATION_S, &arrivals->start_s) &&
           throng_value_required(node, "end_s", "the time by which they have all come") &&
           throng_value_number(node, "end_s", arrivals->start_s, THRONG_LONGEST_SIMULATION_S, &arrivals->end_s) &&
           read_count(node, &arrivals->count);
}

static bool read_source(Reader *reader, ThrongNode node, void *item) {
    ThrongSource *source = item;
    source->arrivals = g_array_new(FALSE, TRUE, sizeof(ThrongArrivals));
    source->routes = throng_routes_new();
    return throng_node_object(node, "name, polygon, arrivals, routes, kind") &&
           throng_name_from_json(node, "source", reader->names, &source->name) &&
           throng_polygon_from_json(node, &reader->placing, &source->polygon) &&
           name_kind(reader, node, &source->kind) &&
           read_list(reader, throng_node_key(node, "arrivals"), THRONG_MOST_ITEMS, source->arrivals, read_arrivals) &&
           read_routes(reader, node, source->routes);
}

static bool read_crowd(Reader *reader, ThrongNode node, void *item) {
    ThrongCrowd *crowd = item;
    crowd->routes = throng_routes_new();
    crowd->faces = throng_node_key(node, "facing").value;
    return throng_node_object(node, "polygon, count, routes, kind, speed_m_s, delay_s, facing") &&
           throng_polygon_from_json(node, &reader->placing, &crowd->polygon) && read_count(node, &crowd->count) &&
           read_speeds(node, &crowd->speeds) && read_delays(node, &crowd->delays) &&
           name_kind(reader, node, &crowd->kind) &&
           (!crowd->faces || throng_node_point(throng_node_key(node, "facing"), &crowd->facing)) &&
           read_routes(reader, node, crowd->routes);
}

static bool read_person(Reader *reader, ThrongNode node, void *item) {
    ThrongPerson *person = item;
    *person = (ThrongPerson){.id = (int)reader->scenario->people->len, .source = THRONG_NONE, .exit = THRONG_NONE};
    int largest_id = reader->scenario->site.levels ? THRONG_PART_ID_STRIDE / 2 : LARGEST_ID;
    return throng_node_object(node, "id, at, start_s, speed_m_s, kind, group, source, via, exit, stay") &&
           throng_value_whole(node, "id", reader->scenario->site.levels ? 0 : -largest_id, largest_id, &person->id) &&
           throng_node_point(throng_node_key(node, "at"), &person->at) &&
           throng_value_number(node, "start_s", 0, THRONG_LONGEST_SIMULATION_S, &person->start_s) &&
           throng_value_number(node, "speed_m_s", SLOWEST_M_S, FASTEST_M_S, &person->speed_m_s) &&
           name_kind(reader, node, &person->kind) &&
           throng_value_whole(node, "group", 0, LARGEST_GROUP_NUMBER, &person->group) &&
           throng_value_reference(throng_node_key(node, "source"), reader->scenario->sources, "sources",
                                  &person->source) &&
           read_via(reader, node, &person->via) && name_exit(reader, throng_node_key(node, "exit"), &person->exit) &&
           throng_value_switch(node, "stay", &person->stays);
}

static bool read_closure(Reader *reader, ThrongNode node, ThrongEvent *event) {
    const ThrongLevels *levels = reader->scenario->site.levels;
    g_autoptr(GArray) none = g_array_new(FALSE, FALSE, sizeof(ThrongStair));
    if (!throng_node_object(node, "time_s, type, name, door, exit, stair, gate") ||
        !name_door(reader, throng_node_key(node, "door"), &event->door) ||
        !name_exit(reader, throng_node_key(node, "exit"), &event->exit) ||
        !throng_value_reference(throng_node_key(node, "stair"), levels ? levels->stairs : none, "stairs",
                                &event->stair) ||
        !throng_value_reference(throng_node_key(node, "gate"), reader->scenario->gates, "gates", &event->gate))
        return false;
    return (event->door >= 0) + (event->exit >= 0) + (event->stair >= 0) + (event->gate >= 0) == 1 ||
           throng_node_expect(node, "either a door or an exit, a stair or a gate");
}

static bool read_details(Reader *reader, ThrongNode node, ThrongEvent *event) {
    switch (event->type) {
    case THRONG_EVENT_ALARM:
        return throng_node_object(node, "time_s, type, name, speed_factor") &&
               throng_value_number(node, "speed_factor", 0.1, 4, &event->speed_factor);
    case THRONG_EVENT_CASUALTY:
        return throng_node_object(node, "time_s, type, name, at") &&
               throng_node_point(throng_node_key(node, "at"), &event->at);
    case THRONG_EVENT_OBSTACLE:
        return throng_node_object(node, "time_s, type, name, polygon") &&
               throng_polygon_from_json(node, &reader->placing, &event->polygon);
    case THRONG_EVENT_CUE:
        return throng_node_object(node, "time_s, type, name");
    default:
        return read_closure(reader, node, event);
    }
}

static bool read_event(Reader *reader, ThrongNode node, void *item) {
    ThrongEvent *event = item;
    *event = (ThrongEvent){
        .trial = reader->trial, .door = THRONG_NONE, .exit = THRONG_NONE, .stair = THRONG_NONE, .gate = THRONG_NONE};
    if (!throng_node_object(node, "time_s, type, name, speed_factor, door, exit, stair, gate, at, polygon"))
        return false;
    ThrongNode type = throng_node_key(node, "type");
    while (event->type < THRONG_EVENT_TYPES && !throng_node_means(type, throng_event_type_name(event->type)))
        event->type++;
    if (event->type == THRONG_EVENT_TYPES)
        return throng_node_expect(type, "alarm, close, open, casualty, obstacle or cue");
    return throng_value_text(node, "name", &event->name) &&
           throng_value_required(node, "time_s", "its time in seconds") &&
           throng_value_number(node, "time_s", 0, THRONG_LONGEST_SIMULATION_S, &event->time_s) &&
           read_details(reader, node, event);
}

static int by_time(const void *a, const void *b) {
    double first = ((const ThrongEvent *)a)->time_s, second = ((const ThrongEvent *)b)->time_s;
    return (first > second) - (first < second);
}

static bool read_script(Reader *reader, ThrongNode root) {
    ThrongScenario *scenario = reader->scenario;
    ThrongNode trials = throng_node_key(root, "trials");
    int count = 0;
    reader->trial = THRONG_NONE;
    g_hash_table_remove_all(reader->names);
    if (!read_list(reader, throng_node_key(root, "events"), THRONG_MOST_SHAPES, scenario->events, read_event) ||
        !throng_node_list(trials, THRONG_MOST_SHAPES, &count))
        return false;
    g_ptr_array_set_size(scenario->trials, count);
    for (reader->trial = 0; reader->trial < count; reader->trial++) {
        ThrongNode trial = throng_node_item(trials, reader->trial);
        if (!throng_node_object(trial, "name, events") ||
            !throng_name_from_json(trial, "trial", reader->names, (char **)&scenario->trials->pdata[reader->trial]) ||
            !read_list(reader, throng_node_key(trial, "events"), THRONG_MOST_SHAPES, scenario->events, read_event))
            return false;
    }
    g_array_sort(scenario->events, by_time);
    return true;
}

static bool read_settings(ThrongNode node, ThrongScenario *scenario) {
    if (node.value && !json_is_object(node.value))
        return throng_node_expect(node, "an object, as {\"orca.time_gap_s\": 0.5}");
    ThrongSimSettings settings = throng_sim_defaults();
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(node.value, key, value) {
        g_autofree char *name = g_ascii_strdown(key, -1);
        g_autofree char *dumped = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(10));
        const char *text = json_is_string(value) ? json_string_value(value) : dumped;
        ThrongError cause;
        if (g_str_equal(key, "comment"))
            continue;
        ThrongSimSetting found;
        if (!throng_sim_setting_named(name, &found))
            return throng_node_fail(
                node,
                "has the key \"%.60s\", which is not one of the simulator's; write each in full, as "
                "\"simulation.model\" or \"orca.time_gap_s\", and give those of the analysis with --set",
                key);
        if (!throng_sim_set(&settings, name, text, &cause))
            return throng_fail(node.error, "%s: in settings, %s", node.path, cause.message);
        throng_scenario_set(scenario, name, text);
    }
    return true;
}

static const char *phrase_at(ThrongNode object, const char *key) {
    return g_intern_string(json_string_value(throng_node_key(object, key).value));
}

static bool read_origin(ThrongNode node, ThrongOrigin *origin) {
    ThrongNode scale = throng_node_key(node, "scale"), notes = throng_node_key(node, "notes");
    int count = 0;
    origin->input = g_strdup(json_string_value(throng_node_key(node, "input").value));
    origin->demand = phrase_at(node, "demand");
    origin->walkable = phrase_at(node, "walkable");
    origin->speed = phrase_at(node, "speed");
    origin->scale = phrase_at(scale, "source");
    origin->scale_uncertainty = NAN;
    if ((node.value &&
         !throng_node_object(node, "input, start_s, end_s, scale, demand, walkable, speed, notes, failed_fit")) ||
        !throng_value_text(node, "failed_fit", &origin->failed_fit) ||
        !throng_node_list(notes, THRONG_MOST_ITEMS, &count))
        return false;
    for (int i = 0; i < count; i++)
        if (json_is_string(throng_node_item(notes, i).value))
            g_ptr_array_add(origin->notes, g_strdup(json_string_value(throng_node_item(notes, i).value)));
    return throng_value_number(node, "start_s", -10 * LARGE, 10 * LARGE, &origin->start_s) &&
           throng_value_number(node, "end_s", -10 * LARGE, 10 * LARGE, &origin->end_s) &&
           throng_value_switch(scale, "estimated", &origin->scale_estimated) &&
           throng_value_number(scale, "uncertainty", 0, LARGE, &origin->scale_uncertainty);
}

static bool read_share(G_GNUC_UNUSED Reader *reader, ThrongNode node, void *share) {
    return throng_node_number(node, share) &&
           (*(double *)share >= 0 || throng_node_expect(node, "a share of 0 or more"));
}

/* In the order in which they refer to each other. */
static bool read_lists(Reader *reader, ThrongNode root) {
    ThrongScenario *scenario = reader->scenario;
    const struct {
        const char *key;
        int most;
        GArray *items;
        ReadItem *read;
    } lists[] = {
        {"group_sizes", THRONG_LARGEST_GROUP, scenario->group_sizes, read_share},
        {"exits", THRONG_MOST_SHAPES, scenario->exits, read_exit},
        {"doors", THRONG_MOST_SHAPES, scenario->doors, read_door},
        {"gates", THRONG_MOST_GATES, scenario->gates, read_gate},
        {"kinds", THRONG_MOST_KINDS, scenario->kinds, read_kind},
        {"flows", THRONG_MOST_SHAPES, scenario->guides, read_guide},
        {"sources", THRONG_MOST_SHAPES, scenario->sources, read_source},
        {"crowds", THRONG_MOST_CROWDS, scenario->crowds, read_crowd},
        {"people", THRONG_MOST_ITEMS, scenario->people, read_person},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        g_hash_table_remove_all(reader->names);
        if (!read_list(reader, throng_node_key(root, lists[i].key), lists[i].most, lists[i].items, lists[i].read))
            return false;
    }
    return true;
}

static bool check_floor(const ThrongScenario *scenario, ThrongNode root) {
    g_autoptr(ThrongShape) floor = scenario->site.walkable_wkt ? throng_shape_read(scenario->site.walkable_wkt) : NULL;
    ThrongPoint low = {0, 0}, high = {0, 0};
    if (floor)
        throng_shape_extent(floor, &low, &high);
    return MAX(high.x - low.x, high.y - low.y) <= THRONG_WIDEST_FLOOR_M ||
           throng_node_fail(throng_node_key(root, "walkable"),
                            "is %.0f by %.0f m, and the limit is %d m; give it in metres, not in mm or cm",
                            high.x - low.x, high.y - low.y, THRONG_WIDEST_FLOOR_M);
}

static bool read_site(Reader *reader, ThrongNode root) {
    ThrongSite *site = &reader->scenario->site;
    ThrongSite sheet = {0};
    bool is_sound = throng_plan_keys_expand(root) && throng_levels_from_json(root, &sheet) &&
                    throng_places_to_sheet(root, sheet.levels) &&
                    (sheet.levels || !reader->needs_floor ||
                     throng_value_required(root, "walkable",
                                           "the floor as WKT, such as \"POLYGON ((0 0, 9 0, 9 4, 0 4, "
                                           "0 0))\", or else levels, a plan or --plan")) &&
                    throng_site_from_json(root, &reader->placing, site);
    if (sheet.levels) {
        site->levels = sheet.levels;
        site->walkable_wkt = sheet.walkable_wkt;
    }
    return is_sound && check_floor(reader->scenario, root);
}

static bool check_totals(const ThrongScenario *scenario, ThrongNode root) {
    g_autoptr(GHashTable) ids = g_hash_table_new(g_int_hash, g_int_equal);
    for (guint i = 0; i < scenario->people->len; i++)
        if (!g_hash_table_add(ids, &g_array_index(scenario->people, ThrongPerson, i).id))
            return throng_node_fail(root, "people[%u] has the id %d, as has another; give each their own", i,
                                    g_array_index(scenario->people, ThrongPerson, i).id);
    double shares = 0;
    for (guint i = 0; i < scenario->kinds->len; i++)
        shares += g_array_index(scenario->kinds, ThrongKind, i).share;
    if (shares > 1.001)
        return throng_node_fail(throng_node_key(root, "kinds"), "have shares that come to more than 1; lower them");
    return throng_scenario_people(scenario) <= THRONG_MOST_AGENTS ||
           throng_node_fail(root, "has more than %d people, which is the limit; lower the counts", THRONG_MOST_AGENTS);
}

static ThrongScenario *read_scenario(const char *path, bool needs_floor, ThrongError *error) {
    g_autoptr(json_t) content = throng_json_load(path, THRONG_MOST_SCENARIO_MB, error);
    g_autoptr(ThrongScenario) scenario = throng_scenario_new();
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    ThrongNode root = throng_node_root(content, path, error);
    Reader reader = {.scenario = scenario, .names = names, .needs_floor = needs_floor};
    scenario->duration_s = USUAL_DURATION_S;
    if (!content || !throng_node_version(root, THRONG_SCENARIO_VERSION))
        return NULL;
    bool read =
        throng_node_object(
            root, "walkable, exits, crowds, sources, people, duration_s, speed_m_s, delay_s, kinds, group_sizes, "
                  "doors, events, trials, flows, lines, zones, settings, staging, observed, plan, levels, stairs, "
                  "gates, format_version") &&
        read_site(&reader, root) &&
        throng_value_number(root, "duration_s", 0.1, THRONG_LONGEST_SIMULATION_S, &scenario->duration_s) &&
        read_speeds(root, &scenario->speeds) && read_delays(root, &scenario->delays) && read_lists(&reader, root) &&
        read_script(&reader, root) && read_settings(throng_node_key(root, "settings"), scenario) &&
        throng_staging_read(throng_node_key(root, "staging"), scenario) &&
        read_origin(throng_node_key(root, "observed"), &scenario->origin) && check_totals(scenario, root);
    return read ? g_steal_pointer(&scenario) : NULL;
}

ThrongScenario *throng_scenario_read(const char *path, ThrongError *error) {
    return read_scenario(path, true, error);
}

ThrongScenario *throng_scenario_read_for_plan(const char *path, ThrongError *error) {
    return read_scenario(path, false, error);
}
