#include "vr/messages.h"

#include "vr/place_messages.h"

typedef struct {
    double time_s, origin_x, origin_y;
    uint32_t count, unused;
} FrameHeader;

typedef struct {
    int32_t id;
    float x, y, z;
    uint16_t heading, speed_mm_s, slot;
    uint8_t state, unused;
} FrameRecord;

_Static_assert(sizeof(FrameHeader) == 32 && sizeof(FrameRecord) == 24 && G_BYTE_ORDER == G_LITTLE_ENDIAN,
               "a frame is laid out as the page reads it");

static const char USUAL_INSTRUCTIONS[] = "Move with the crowd as you would in real life. The trial ends at an exit.";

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
        json_array_append_new(list, json_pack("{so ss ss? ss? so so}", "time_s", throng_json_number(event->time_s, 4),
                                              "name", event->name ? event->name : "alarm", "lights", cue->lights,
                                              "sound", cue->sound, "at", throng_message_place(cue->at), "until_s",
                                              throng_json_number(until_s, 4)));
    }
    return list;
}

static json_t *describe_whereabouts(const ThrongLiveTrial *trial) {
    const ThrongLevels *levels = trial->setup.crowd.simulation.scenario->site.levels;
    ThrongPoint at = trial->visitor.spot.at;
    return json_pack("{so si}", "at", throng_json_point(throng_levels_locate(levels, at).at), "piece",
                     throng_levels_piece_at(levels, at));
}

json_t *throng_message_correction(const ThrongLiveTrial *trial) {
    json_t *message = json_pack("{ss si}", "type", "correction", "serial", trial->correction);
    json_object_update_new(message, describe_whereabouts(trial));
    return message;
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
    json_t *start = describe_whereabouts(trial);
    json_object_set_new(start, "heading_deg", throng_json_number(trial->start_heading_deg, 3));
    json_object_update_new(message,
                           json_pack("{so so so so so}", "room", throng_message_room(trial), "floor",
                                     throng_message_floor(trial), "cues", describe_cues(&setup->crowd.simulation),
                                     "start", start, "targets", throng_json_points(setup->targets)));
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
        ThrongPoint3 at = throng_place_in_building(trial->visitor.world, slot->motion.at);
        FrameRecord record = {.id = slot->motion.id,
                              .x = (float)(at.x - origin.x),
                              .y = (float)(at.y - origin.y),
                              .z = (float)at.z,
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
