#include "vr/place_messages.h"

#include "formats/room_layout.h"

json_t *throng_message_place(ThrongPoint3 at) {
    return isnan(at.x) ? json_null() : throng_json_numbers((double[]){at.x, at.y, at.z}, 3, 3);
}

static json_t *describe_storey(const ThrongRoomStorey *storey) {
    static const char *const keys[THRONG_EDGE_KINDS] = {"walls",     "openings", "wells", "risers",
                                                        "backdrops", "doors",    "gates"};
    json_t *object = json_pack("{sf so so so so}", "z_m", storey->z_m, "height_m",
                               throng_json_number(storey->height_m > 0 ? storey->height_m : NAN, 3), "walkable",
                               throng_room_rings_json(storey->rings), "cabinets",
                               throng_room_rings_json(storey->cabinets), "exits", throng_room_exits_json(storey));
    for (int kind = 0; kind < THRONG_EDGE_KINDS; kind++)
        json_object_set_new(object, keys[kind], throng_room_edges_json(storey->edges[kind]));
    return object;
}

static json_t *describe_flight(ThrongFlight flight) {
    const double *speeds_m_s = flight.stair->speed_m_s;
    return json_pack("{so sf sf sf si sf sf}", "corners", throng_json_points((ThrongPoints){flight.corners, 4}),
                     "bottom_m", flight.bottom_m, "top_m", flight.top_m, "height_m", flight.height_m, "steps",
                     flight.steps, "pace_down", speeds_m_s[THRONG_DOWN] / THRONG_USUAL_M_S, "pace_up",
                     speeds_m_s[THRONG_UP] / THRONG_USUAL_M_S);
}

static void add_layout(json_t *room, const ThrongScenario *scenario) {
    g_autoptr(ThrongShape) ground = throng_place_ground(scenario);
    g_auto(ThrongRoomLayout) layout = throng_room_layout(ground, scenario->site.levels, scenario);
    json_t *storeys = json_array(), *flights = json_array();
    for (int i = 0; i < layout.storey_count; i++)
        json_array_append_new(storeys, describe_storey(&layout.storeys[i]));
    for (int i = 0; i < layout.flight_count; i++)
        json_array_append_new(flights, describe_flight(layout.flights[i]));
    json_object_update_new(room, json_pack("{so so}", "storeys", storeys, "flights", flights));
}

static void add_fittings(json_t *room, const ThrongStaging *staging) {
    json_t *lights = json_array(), *signs = json_array();
    for (int i = 0; i < staging->spotlight_count; i++) {
        const ThrongSpotlight *light = &staging->spotlights[i];
        json_array_append_new(lights, json_pack("{so so ss}", "at", throng_message_place(light->at), "target",
                                                throng_message_place(light->target), "colour", light->colour));
    }
    for (int i = 0; i < staging->sign_count; i++)
        json_array_append_new(signs, json_pack("{so so}", "at", throng_message_place(staging->signs[i].at),
                                               "heading_deg", throng_json_number(staging->signs[i].heading_deg, 3)));
    json_object_update_new(room, json_pack("{so so}", "spotlights", lights, "exit_signs", signs));
}

json_t *throng_message_room(const ThrongLiveTrial *trial) {
    const ThrongScenario *scenario = trial->setup.crowd.simulation.scenario;
    const ThrongStaging *staging = &scenario->staging;
    ThrongStance robot = staging->robot;
    ThrongPoint to_start = throng_subtract(trial->visitor.spot.at, robot.at);
    if (isnan(robot.heading_deg))
        robot.heading_deg = atan2(to_start.y, to_start.x) * 180 / M_PI;
    json_t *stage = staging->stage.count ? json_pack("{so so}", "polygon", throng_json_points(staging->stage),
                                                     "height_m", throng_json_number(staging->stage_height_m, 3))
                                         : NULL;
    json_t *room = json_pack("{so? so? ss?}", "stage", stage, "robot",
                             robot.given ? json_pack("{so so}", "at", throng_json_point(robot.at), "heading_deg",
                                                     throng_json_number(robot.heading_deg, 3))
                                         : NULL,
                             "talk_url", trial->setup.talk_url);
    const ThrongFloorPicture *picture = &staging->floor_picture;
    json_object_set_new(room, "is_unwalled", json_boolean(throng_place_is_unwalled(scenario)));
    json_object_set_new(room, "floor_picture",
                        trial->setup.floor_url
                            ? json_pack("{ss so so}", "url", trial->setup.floor_url, "from",
                                        throng_json_point(picture->low), "to", throng_json_point(picture->high))
                            : json_null());
    add_layout(room, scenario);
    add_fittings(room, staging);
    return room;
}

static json_t *describe_line(const ThrongLevels *levels, ThrongWall line) {
    ThrongPoint from = throng_levels_locate(levels, line.from).at, to = throng_levels_locate(levels, line.to).at;
    return throng_json_numbers((double[]){from.x, from.y, to.x, to.y}, 4, 4);
}

/* Adds the item to a list of the piece that holds that place of the sheet. */
static void add_to(json_t *pieces, const ThrongLevels *levels, ThrongPoint at, const char *key, json_t *item) {
    json_array_append_new(json_object_get(json_array_get(pieces, throng_levels_piece_at(levels, at)), key), item);
}

/* A stair or a gate that the script has closed is barred. One that is merely one-way is only marked. */
static bool is_closed(const ThrongWorld *world, const ThrongTarget *target) {
    const ThrongLevels *levels = world->scenario->site.levels;
    if (levels && target->type != THRONG_TARGET_GATE)
        return throng_stair_of(levels, target->index)->allows[target->way];
    return !throng_target(world, target->twin)->is_open;
}

static void add_passages(json_t *pieces, const ThrongVisitor *visitor) {
    const ThrongWorld *world = visitor->world;
    const ThrongLevels *levels = world->scenario->site.levels;
    for (int i = 0; i < (int)world->targets->len; i++) {
        const ThrongTarget *target = throng_target(world, i);
        ThrongWall barrier;
        if (throng_passage_leads_on(target))
            add_to(pieces, levels, target->from, "passages",
                   json_pack("{so si}", "line", describe_line(levels, throng_passage_line(target, 0)), "into",
                             throng_levels_piece_at(levels, throng_add(target->from, target->shift))));
        if (!throng_passage_barrier(world, &visitor->gate, i, &barrier))
            continue;
        add_to(pieces, levels, target->from, "bounds", describe_line(levels, barrier));
        if (!target->is_open)
            add_to(pieces, levels, target->from, is_closed(world, target) ? "barred" : "no_entry",
                   describe_line(levels, barrier));
    }
}

static void add_obstacle(json_t *pieces, const ThrongLevels *levels, const ThrongPoints *polygon) {
    json_t *corners = json_array();
    for (int i = 0; i < polygon->count; i++)
        json_array_append_new(corners, throng_json_point(throng_levels_locate(levels, polygon->points[i]).at));
    add_to(pieces, levels, polygon->points[0], "obstacles", corners);
}

json_t *throng_message_floor(const ThrongLiveTrial *trial) {
    const ThrongVisitor *visitor = &trial->visitor;
    const ThrongWorld *world = visitor->world;
    const ThrongLevels *levels = world->scenario->site.levels;
    const GArray *walls = visitor->mesh->walls, *doors = world->scenario->doors;
    json_t *pieces = json_array(), *shut = json_array();
    for (guint i = 0; i < (levels ? levels->pieces->len : 1); i++)
        json_array_append_new(
            pieces, json_pack("{s[] s[] s[] s[] s[]}", "bounds", "passages", "obstacles", "barred", "no_entry"));
    for (guint i = 0; i < walls->len; i++) {
        ThrongWall wall = g_array_index(walls, ThrongWall, i);
        add_to(pieces, levels, wall.from, "bounds", describe_line(levels, wall));
    }
    add_passages(pieces, visitor);
    for (guint i = 0; i < trial->obstacles->len; i++)
        add_obstacle(pieces, levels, trial->obstacles->pdata[i]);
    for (guint i = 0; i < doors->len; i++)
        if (trial->doors_shut[i])
            json_array_append_new(shut, json_string(g_array_index(doors, ThrongDoor, i).name));
    const char *open_gate = visitor->gate.is_open ? g_array_index(world->scenario->gates, ThrongServiceGate,
                                                                  throng_target(world, visitor->gate.target)->index)
                                                        .name
                                                  : NULL;
    return json_pack("{ss so so so ss?}", "type", "floor", "time_s", throng_json_number(world->time_s, 4), "pieces",
                     pieces, "shut_doors", shut, "open_gate", open_gate);
}
