#include "formats/scenario/scenario_file.h"

#include "formats/json.h"
#include "formats/scenario/levels_json.h"
#include "formats/scene/site_json.h"

typedef json_t *Describe(const ThrongScenario *scenario, const void *item);

/* NULL, so that the key is left out, if there are no items. */
static json_t *describe_list(const ThrongScenario *scenario, const GArray *items, Describe *describe) {
    json_t *list = items && items->len ? json_array() : NULL;
    for (guint i = 0; list && i < items->len; i++)
        json_array_append_new(list, describe(scenario, items->data + i * g_array_get_element_size((GArray *)items)));
    return list;
}

#define NAME_IN(list, type, index) ((index) == THRONG_NONE ? NULL : g_array_index(list, type, index).name)

/* Leaves the key out if there is no value. */
static void put(json_t *object, const char *key, json_t *value) {
    if (value)
        json_object_set_new(object, key, value);
}

static json_t *if_positive(double value, int decimals) {
    return value > 0 ? throng_json_number(value, decimals) : NULL;
}

static json_t *describe_speeds(ThrongSpeeds speeds) {
    json_t *table = speeds.rows ? json_array() : NULL;
    for (int i = 0; i < speeds.rows; i++)
        json_array_append_new(table,
                              throng_json_numbers((double[]){speeds.table[i].value, speeds.table[i].share}, 2, 4));
    if (table)
        return json_pack("{so}", "table", table);
    if (!(speeds.mean > 0))
        return speeds.most > 0 ? json_pack("{so so}", "min", throng_json_number(speeds.least, 3), "max",
                                           throng_json_number(speeds.most, 3))
                               : NULL;
    return json_pack("{ss* so so so* so*}", "distribution", speeds.is_lognormal ? "lognormal" : NULL, "mean",
                     throng_json_number(speeds.mean, 3), "sd", throng_json_number(speeds.sd, 3), "min",
                     if_positive(speeds.least, 3), "max", if_positive(speeds.most, 3));
}

static const char *kind_name(const ThrongScenario *scenario, int kind) {
    return NAME_IN(scenario->kinds, ThrongKind, kind - 1);
}

static json_t *describe_exit(const ThrongScenario *scenario, const void *item) {
    json_t *object = throng_zone_to_json(item);
    int index = (int)((const ThrongZone *)item - (const ThrongZone *)scenario->exits->data);
    put(object, "refuge", throng_indices_hold(scenario->refuges, index) ? json_true() : NULL);
    return object;
}

static json_t *describe_gate(G_GNUC_UNUSED const ThrongScenario *scenario, const void *item) {
    const ThrongServiceGate *gate = item;
    return json_pack("{ss ss* so so so sb so}", "name", gate->name, "group", gate->group, "from",
                     throng_json_point(gate->from), "to", throng_json_point(gate->to), "service_s",
                     describe_speeds(gate->service_s), "one_way", gate->is_one_way, "queue_m",
                     throng_json_number(gate->queue_m, 2));
}

static json_t *describe_waypoint(const ThrongScenario *scenario, const void *item) {
    const ThrongWaypoint *waypoint = item;
    if (!waypoint->gate)
        return json_pack("{so so*}", "at", throng_json_point(waypoint->at), "wait_s", if_positive(waypoint->wait_s, 1));
    const ThrongServiceGate *gate = &g_array_index(scenario->gates, ThrongServiceGate, waypoint->gate - 1);
    return json_pack("{ss}", "gate", waypoint->takes_group ? gate->group : gate->name);
}

static json_t *describe_route(const ThrongScenario *scenario, const void *item) {
    const ThrongRoute *route = item;
    bool stays = route->exit == THRONG_NONE && route->flow == THRONG_NONE && !route->chooses_exit;
    json_t *object = json_pack("{ss* ss* so* so}", "exit", NAME_IN(scenario->exits, ThrongZone, route->exit), "flow",
                               NAME_IN(scenario->guides, ThrongGuide, route->flow), "stay", stays ? json_true() : NULL,
                               "share", throng_json_number(route->share, 6));
    put(object, "via",
        route->chooses_exit && !route->via->len ? json_array()
                                                : describe_list(scenario, route->via, describe_waypoint));
    put(object, "laps", if_positive(route->laps, 3));
    return object;
}

static json_t *describe_arrivals(const ThrongScenario *scenario, const void *item) {
    (void)scenario;
    const ThrongArrivals *arrivals = item;
    return json_pack("{so so si}", "start_s", throng_json_number(arrivals->start_s, 3), "end_s",
                     throng_json_number(arrivals->end_s, 3), "count", arrivals->count);
}

static json_t *describe_source(const ThrongScenario *scenario, const void *item) {
    const ThrongSource *source = item;
    json_t *object = json_pack("{ss so so* so*}", "name", source->name, "polygon", throng_json_points(source->polygon),
                               "routes", describe_list(scenario, source->routes, describe_route), "arrivals",
                               describe_list(scenario, source->arrivals, describe_arrivals));
    put(object, "kind", json_string(kind_name(scenario, source->kind)));
    return object;
}

static json_t *describe_crowd(const ThrongScenario *scenario, const void *item) {
    const ThrongCrowd *crowd = item;
    json_t *object =
        json_pack("{so si so* so*}", "polygon", throng_json_points(crowd->polygon), "count", crowd->count, "speed_m_s",
                  describe_speeds(crowd->speeds), "routes", describe_list(scenario, crowd->routes, describe_route));
    put(object, "kind", json_string(kind_name(scenario, crowd->kind)));
    put(object, "delay_s", describe_speeds(crowd->delays));
    put(object, "facing", crowd->faces ? throng_json_point(crowd->facing) : NULL);
    return object;
}

static json_t *describe_person(const ThrongScenario *scenario, const void *item) {
    const ThrongPerson *person = item;
    json_t *object = json_pack(
        "{si so so so* so* ss* so* ss* so*}", "id", person->id, "at", throng_json_point(person->at), "start_s",
        throng_json_number(person->start_s, 3), "speed_m_s", if_positive(person->speed_m_s, 2), "group",
        if_positive(person->group, 0), "source", NAME_IN(scenario->sources, ThrongSource, person->source), "via",
        describe_list(scenario, person->via, describe_waypoint), "exit",
        NAME_IN(scenario->exits, ThrongZone, person->exit), "stay", person->stays ? json_true() : NULL);
    put(object, "kind", json_string(kind_name(scenario, person->kind)));
    return object;
}

static json_t *describe_guide(const ThrongScenario *scenario, const void *item) {
    (void)scenario;
    const ThrongGuide *guide = item;
    json_t *object =
        json_pack("{ss sb so so* so* so* so* so}", "name", guide->name, "closed", guide->closed, "width_m",
                  throng_json_number(guide->width_m, 2), "share", if_positive(guide->share, 3), "people_per_s",
                  if_positive(guide->people_per_s, 3), "observed_speed_m_s", if_positive(guide->observed_speed_m_s, 3),
                  "speed_m_s", describe_speeds(guide->speeds), "path", throng_json_points(guide->path));
    put(object, "spiral", if_positive(guide->spiral, 3));
    return object;
}

static json_t *describe_door(const ThrongScenario *scenario, const void *item) {
    (void)scenario;
    const ThrongDoor *door = item;
    return json_pack("{ss so so}", "name", door->name, "from", throng_json_point(door->from), "to",
                     throng_json_point(door->to));
}

static json_t *name_door(const ThrongScenario *scenario, const void *item) {
    return json_string(NAME_IN(scenario->doors, ThrongDoor, *(const int *)item));
}

static json_t *name_exit(const ThrongScenario *scenario, const void *item) {
    return json_string(NAME_IN(scenario->exits, ThrongZone, *(const int *)item));
}

static json_t *describe_kind(const ThrongScenario *scenario, const void *item) {
    const ThrongKind *kind = item;
    return json_pack("{ss so* so* so* so* so* so* so*}", "name", kind->name, "share", if_positive(kind->share, 6),
                     "speed_m_s", describe_speeds(kind->speeds), "delay_s", describe_speeds(kind->delays), "size",
                     if_positive(kind->size, 3), "avoids_doors", describe_list(scenario, kind->doors, name_door),
                     "avoids_exits", describe_list(scenario, kind->exits, name_exit), "avoids_stairs",
                     kind->avoids_stairs ? json_true() : NULL);
}

static json_t *describe_event(const ThrongScenario *scenario, const ThrongEvent *event) {
    bool moves_leaf = event->type == THRONG_EVENT_CLOSE || event->type == THRONG_EVENT_OPEN;
    return json_pack("{so ss ss* ss* ss* ss* ss* so* so* so*}", "time_s", throng_json_number(event->time_s, 3), "type",
                     throng_event_type_name(event->type), "name", event->name, "door",
                     moves_leaf ? NAME_IN(scenario->doors, ThrongDoor, event->door) : NULL, "exit",
                     moves_leaf ? NAME_IN(scenario->exits, ThrongZone, event->exit) : NULL, "stair",
                     moves_leaf ? NAME_IN(scenario->site.levels->stairs, ThrongStair, event->stair) : NULL, "gate",
                     moves_leaf ? NAME_IN(scenario->gates, ThrongServiceGate, event->gate) : NULL, "at",
                     event->type == THRONG_EVENT_CASUALTY ? throng_json_point(event->at) : NULL, "polygon",
                     event->polygon.count ? throng_json_points(event->polygon) : NULL, "speed_factor",
                     if_positive(event->speed_factor, 3));
}

static json_t *describe_events(const ThrongScenario *scenario, int trial) {
    g_autoptr(json_t) list = json_array();
    for (guint i = 0; i < scenario->events->len; i++)
        if (g_array_index(scenario->events, ThrongEvent, i).trial == trial)
            json_array_append_new(list, describe_event(scenario, &g_array_index(scenario->events, ThrongEvent, i)));
    return json_array_size(list) ? g_steal_pointer(&list) : NULL;
}

static json_t *describe_trials(const ThrongScenario *scenario) {
    json_t *list = scenario->trials->len ? json_array() : NULL;
    for (guint i = 0; i < scenario->trials->len; i++)
        json_array_append_new(list, json_pack("{ss so*}", "name", scenario->trials->pdata[i], "events",
                                              describe_events(scenario, (int)i)));
    return list;
}

static json_t *describe_origin(const ThrongOrigin *origin) {
    json_t *notes = json_array();
    for (guint i = 0; i < origin->notes->len; i++)
        json_array_append_new(notes, throng_json_text(origin->notes->pdata[i]));
    json_t *scale = json_pack("{ss* sb so}", "source", origin->scale, "estimated", origin->scale_estimated,
                              "uncertainty", throng_json_number(origin->scale_uncertainty, 3));
    return json_pack("{so so so so ss* ss* ss* so ss*}", "input", throng_json_text(origin->input), "start_s",
                     throng_json_number(origin->start_s, 3), "end_s", throng_json_number(origin->end_s, 3), "scale",
                     scale, "demand", origin->demand, "walkable", origin->walkable, "speed", origin->speed, "notes",
                     notes, "failed_fit", origin->failed_fit);
}

json_t *throng_scenario_json(const ThrongScenario *scenario) {
    const GArray *sizes = scenario->group_sizes;
    json_t *root = json_pack(
        "{si so* so so* so*}", "format_version", THRONG_SCENARIO_VERSION, "observed",
        scenario->origin.demand || scenario->origin.failed_fit ? describe_origin(&scenario->origin) : NULL,
        "duration_s", throng_json_number(scenario->duration_s, 3), "speed_m_s", describe_speeds(scenario->speeds),
        "group_sizes", sizes->len ? throng_json_numbers((const double *)sizes->data, (int)sizes->len, 6) : NULL);
    put(root, "delay_s", describe_speeds(scenario->delays));
    put(root, "settings", scenario->settings->len ? throng_json_settings(scenario->settings) : NULL);
    put(root, "kinds", describe_list(scenario, scenario->kinds, describe_kind));
    put(root, "events", describe_events(scenario, THRONG_NONE));
    put(root, "trials", describe_trials(scenario));
    put(root, "staging", json_incref(scenario->staging.source));
    throng_site_to_json(&scenario->site, root);
    put(root, "doors", describe_list(scenario, scenario->doors, describe_door));
    put(root, "gates", describe_list(scenario, scenario->gates, describe_gate));
    json_object_update_new(root, json_pack("{so* so* so* so* so*}", "exits",
                                           describe_list(scenario, scenario->exits, describe_exit), "sources",
                                           describe_list(scenario, scenario->sources, describe_source), "flows",
                                           describe_list(scenario, scenario->guides, describe_guide), "crowds",
                                           describe_list(scenario, scenario->crowds, describe_crowd), "people",
                                           describe_list(scenario, scenario->people, describe_person)));
    throng_levels_to_json(scenario->site.levels, root);
    return root;
}

bool throng_scenario_write(const ThrongScenario *scenario, const ThrongOutput *output, ThrongError *error) {
    return throng_json_write(output, NULL, throng_scenario_json(scenario), error);
}
