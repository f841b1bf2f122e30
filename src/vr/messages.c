#include "vr/messages.h"

typedef struct {
    double time_s, origin_x, origin_y;
    uint32_t count, unused;
} FrameHeader;

typedef struct {
    int32_t id;
    float x, y;
    uint16_t heading, speed_mm_s, slot;
    uint8_t state, unused;
} FrameRecord;

_Static_assert(sizeof(FrameHeader) == 32 && sizeof(FrameRecord) == 20 && G_BYTE_ORDER == G_LITTLE_ENDIAN,
               "a frame is laid out as the page reads it");

static const char USUAL_INSTRUCTIONS[] = "Move with the crowd as you would in real life. The trial ends at an exit.";

static json_t *describe_place(ThrongPoint3 at) {
    return isnan(at.x) ? json_null() : throng_json_numbers((double[]){at.x, at.y, at.z}, 3, 3);
}

static json_t *describe_stance(ThrongPoint at, double heading_deg) {
    return json_pack("{so so}", "at", throng_json_point(at), "heading_deg", throng_json_number(heading_deg, 3));
}

static json_t *describe_walkable(const ThrongScenario *scenario) {
    g_autoptr(ThrongShape) shape = throng_place_ground(scenario);
    g_autoptr(GArray) rings = throng_shape_rings(shape);
    json_t *list = json_array();
    for (guint i = 0; i < rings->len; i++)
        json_array_append_new(list, throng_json_points(g_array_index(rings, ThrongPoints, i)));
    return list;
}

static void add_ways_out(json_t *room, const ThrongScenario *scenario) {
    json_t *exits = json_array(), *doors = json_array();
    for (guint i = 0; i < scenario->exits->len; i++) {
        const ThrongZone *exit = &g_array_index(scenario->exits, ThrongZone, i);
        json_array_append_new(exits,
                              json_pack("{ss so}", "name", exit->name, "polygon", throng_json_points(exit->polygon)));
    }
    for (guint i = 0; i < scenario->doors->len; i++) {
        const ThrongDoor *door = &g_array_index(scenario->doors, ThrongDoor, i);
        json_array_append_new(doors, json_pack("{ss so so}", "name", door->name, "from", throng_json_point(door->from),
                                               "to", throng_json_point(door->to)));
    }
    json_object_update_new(room, json_pack("{so so}", "exits", exits, "doors", doors));
}

static void add_fittings(json_t *room, const ThrongStaging *staging) {
    json_t *lights = json_array(), *signs = json_array();
    for (int i = 0; i < staging->spotlight_count; i++) {
        const ThrongSpotlight *light = &staging->spotlights[i];
        json_array_append_new(lights, json_pack("{so so ss}", "at", describe_place(light->at), "target",
                                                describe_place(light->target), "colour", light->colour));
    }
    for (int i = 0; i < staging->sign_count; i++)
        json_array_append_new(signs, json_pack("{so so}", "at", describe_place(staging->signs[i].at), "heading_deg",
                                               throng_json_number(staging->signs[i].heading_deg, 3)));
    json_object_update_new(room, json_pack("{so so}", "spotlights", lights, "exit_signs", signs));
}

static json_t *describe_room(const ThrongLiveTrial *trial) {
    const ThrongScenario *scenario = trial->setup.crowd.simulation.scenario;
    const ThrongStaging *staging = &scenario->staging;
    ThrongStance robot = staging->robot;
    ThrongPoint to_start = throng_subtract(trial->visitor.spot.at, robot.at);
    if (isnan(robot.heading_deg))
        robot.heading_deg = atan2(to_start.y, to_start.x) * 180 / M_PI;
    json_t *stage = staging->stage.count ? json_pack("{so so}", "polygon", throng_json_points(staging->stage),
                                                     "height_m", throng_json_number(staging->stage_height_m, 3))
                                         : NULL;
    json_t *room =
        json_pack("{so so so? so? ss?}", "walkable", describe_walkable(scenario), "height_m",
                  throng_json_number(staging->height_m > 0 ? staging->height_m : NAN, 3), "stage", stage, "robot",
                  robot.given ? describe_stance(robot.at, robot.heading_deg) : NULL, "talk_url", trial->setup.talk_url);
    const ThrongFloorPicture *picture = &staging->floor_picture;
    json_object_set_new(room, "is_unwalled", json_boolean(throng_place_is_unwalled(scenario)));
    json_object_set_new(room, "floor_picture",
                        trial->setup.floor_url
                            ? json_pack("{ss so so}", "url", trial->setup.floor_url, "from",
                                        throng_json_point(picture->low), "to", throng_json_point(picture->high))
                            : json_null());
    add_ways_out(room, scenario);
    add_fittings(room, staging);
    return room;
}

/* A talk ends at the next cue to which the crowd reacts. */
static double end_of_talk(const ThrongSimSetup *setup, guint next) {
    for (const ThrongEvent *event = NULL; (event = throng_script_next(setup, &next, INFINITY));) {
        const ThrongCue *cue = throng_staging_cue(&setup->scenario->staging, event->name);
        if (cue && cue->reaction)
            return event->time_s;
    }
    return NAN;
}

/* Where no cues are staged, an alarm is heard. */
static json_t *describe_cues(const ThrongSimSetup *setup) {
    static const ThrongCue alarm = {.sound = "alarm", .at.x = NAN, .duration_s = NAN};
    const ThrongStaging *staging = &setup->scenario->staging;
    json_t *list = json_array();
    guint next = 0;
    for (const ThrongEvent *event = NULL; (event = throng_script_next(setup, &next, INFINITY));) {
        const ThrongCue *cue = !staging->cue_count && event->type == THRONG_EVENT_ALARM
                                   ? &alarm
                                   : throng_staging_cue(staging, event->name);
        if (!cue)
            continue;
        double until_s =
            fmin(event->time_s + cue->duration_s, g_strcmp0(cue->sound, "talk") ? NAN : end_of_talk(setup, next));
        json_array_append_new(list,
                              json_pack("{so ss ss? ss? so so}", "time_s", throng_json_number(event->time_s, 4), "name",
                                        event->name ? event->name : "alarm", "lights", cue->lights, "sound", cue->sound,
                                        "at", describe_place(cue->at), "until_s", throng_json_number(until_s, 4)));
    }
    return list;
}

json_t *throng_message_floor(const ThrongLiveTrial *trial) {
    const ThrongWorld *world = throng_crowd_world(trial->crowd);
    const GArray *walls = trial->visitor.mesh->walls, *doors = world->scenario->doors;
    json_t *bounds = json_array(), *shut = json_array(), *obstacles = json_array();
    for (guint i = 0; i < walls->len; i++) {
        ThrongWall wall = g_array_index(walls, ThrongWall, i);
        json_array_append_new(bounds,
                              throng_json_numbers((double[]){wall.from.x, wall.from.y, wall.to.x, wall.to.y}, 4, 4));
    }
    for (guint i = 0; i < doors->len; i++)
        if (trial->doors_shut[i])
            json_array_append_new(shut, json_string(g_array_index(doors, ThrongDoor, i).name));
    for (guint i = 0; i < trial->obstacles->len; i++)
        json_array_append_new(obstacles, throng_json_points(*(const ThrongPoints *)trial->obstacles->pdata[i]));
    return json_pack("{ss so so so so}", "type", "floor", "time_s", throng_json_number(world->time_s, 4), "bounds",
                     bounds, "shut_doors", shut, "obstacles", obstacles);
}

json_t *throng_message_trial(const ThrongLiveTrial *trial) {
    const ThrongTrialSetup *setup = &trial->setup;
    const ThrongTrialHeading *heading = &setup->heading;
    const ThrongStaging *staging = &setup->crowd.simulation.scenario->staging;
    json_t *message = json_pack(
        "{ss ss si si ss sb ss si si sf sf sf}", "type", "trial", "participant", heading->participant, "number",
        heading->number, "count", setup->count, "name", heading->name, "training", heading->training, "instructions",
        staging->instructions ? staging->instructions : USUAL_INSTRUCTIONS, "seed", heading->seed, "people",
        trial->crowd->people, "step_s", heading->step_s, "walk_m_s", setup->walk_m_s, "run_m_s", setup->run_m_s);
    json_object_update_new(message,
                           json_pack("{so so so so so}", "room", describe_room(trial), "floor",
                                     throng_message_floor(trial), "cues", describe_cues(&setup->crowd.simulation),
                                     "start", describe_stance(trial->visitor.spot.at, trial->start_heading_deg),
                                     "targets", throng_json_points(setup->targets)));
    json_object_set_new(message, "solid_people", json_boolean(!staging->passable));
    json_object_set_new(message, "follows", throng_json_text(setup->follows));
    return message;
}

GByteArray *throng_message_frame(const ThrongLiveTrial *trial) {
    const GArray *slots = trial->crowd->slots;
    /* A float cannot hold a map's coordinates. */
    ThrongPoint origin = {round(trial->visitor.mesh->origin.x), round(trial->visitor.mesh->origin.y)};
    FrameHeader header = {trial->crowd->frame * trial->setup.heading.step_s, origin.x, origin.y, 0, 0};
    GByteArray *frame = g_byte_array_sized_new(sizeof header + slots->len * sizeof(FrameRecord));
    g_byte_array_set_size(frame, sizeof header);
    for (guint i = 0; i < slots->len; i++) {
        const ThrongSlot *slot = &g_array_index(slots, ThrongSlot, i);
        if (!slot->taken)
            continue;
        FrameRecord record = {.id = slot->motion.id,
                              .x = (float)(slot->motion.at.x - origin.x),
                              .y = (float)(slot->motion.at.y - origin.y),
                              .heading = (uint16_t)lround(slot->figure.heading / (2 * M_PI) * (UINT16_MAX + 1)),
                              .speed_mm_s = (uint16_t)fmin(1000 * slot->figure.speed_m_s, UINT16_MAX),
                              .slot = (uint16_t)i,
                              .state = (uint8_t)slot->figure.state};
        g_byte_array_append(frame, (const guint8 *)&record, sizeof record);
        header.count++;
    }
    memcpy(frame->data, &header, sizeof header);
    return frame;
}

static bool read_numbers(ThrongNode list, double *const *values, int count) {
    if (json_array_size(list.value) != (size_t)count)
        return throng_node_fail(list, "is not a list of %d numbers", count);
    for (int i = 0; i < count; i++)
        if (!throng_node_number(throng_node_item(list, i), values[i]))
            return false;
    return true;
}

bool throng_message_read_pose(ThrongNode node, ThrongPoseSample *pose) {
    return throng_node_number(throng_node_key(node, "time_s"), &pose->time_s) &&
           throng_node_point(throng_node_key(node, "at"), &pose->at) &&
           throng_node_number(throng_node_key(node, "heading_deg"), &pose->heading) &&
           read_numbers(
               throng_node_key(node, "head"),
               (double *[]){&pose->head.x, &pose->head.y, &pose->head.z, &pose->yaw, &pose->pitch, &pose->roll}, 6);
}
