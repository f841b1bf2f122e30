#include "formats/scenario/staging_read.h"

#include "core/limits.h"
#include "formats/scenario/scenario_values.h"
#include "formats/scene/site_json.h"

static const double USUAL_STAGE_M = 0.8, LONGEST_CUE_S = 86400;
static const char *const LIGHTS[] = {"house", "talk", "off", "flicker", NULL};
static const char *const SOUNDS[] = {"talk", "applause", "explosion", "alarm", "siren", "cries", NULL};
static const char *const REACTIONS[] = {"applaud", "startle", NULL};

static bool read_place(ThrongNode node, ThrongPoint3 *place) {
    return (json_array_size(node.value) == 3 || throng_node_expect(node, "[x, y, height] in metres")) &&
           throng_node_number(throng_node_item(node, 0), &place->x) &&
           throng_node_number(throng_node_item(node, 1), &place->y) &&
           throng_node_number(throng_node_item(node, 2), &place->z);
}

/* The key "level", which whatever has a place needs in a building of several. */
static bool read_level(ThrongNode node, const ThrongLevels *levels, int *level) {
    ThrongNode name = throng_node_key(node, "level");
    *level = 0;
    if (!levels)
        return !name.value || throng_node_fail(name, "names a level, but the scenario has none; remove it");
    return name.value ? throng_value_reference(name, levels->levels, "levels", level)
                      : levels->levels->len == 1 || throng_node_expect(name, "the name of the level that it is on");
}

/* The keys "at" and "level". */
static bool read_place_on_level(ThrongNode node, const ThrongLevels *levels, ThrongPoint3 *place) {
    int level = 0;
    if (!read_place(throng_node_key(node, "at"), place) || !read_level(node, levels, &level))
        return false;
    place->z += levels ? throng_level_of(levels, level)->z_m : 0;
    return true;
}

static bool read_heading(ThrongNode facing, ThrongPoint from, double *heading_deg) {
    ThrongPoint to;
    if (!throng_node_point(facing, &to))
        return false;
    *heading_deg = atan2(to.y - from.y, to.x - from.x) * 180 / M_PI;
    return true;
}

static bool read_stance(ThrongNode node, const ThrongLevels *levels, ThrongStance *stance) {
    ThrongNode facing = throng_node_key(node, "facing");
    *stance = (ThrongStance){.given = node.value, .heading_deg = NAN};
    return !node.value ||
           (throng_node_object(node, "at, facing, level") &&
            throng_node_point(throng_node_key(node, "at"), &stance->at) && read_level(node, levels, &stance->level) &&
            (!facing.value || read_heading(facing, stance->at, &stance->heading_deg)));
}

static bool read_stage(ThrongNode node, ThrongStaging *staging) {
    staging->stage_height_m = USUAL_STAGE_M;
    return !node.value || (throng_node_object(node, "polygon, height_m") &&
                           throng_polygon_from_json(node, &(ThrongPlacing){0}, &staging->stage) &&
                           throng_value_number(node, "height_m", 0, 10, &staging->stage_height_m));
}

static bool read_spotlight(ThrongNode node, ThrongSpotlight *light) {
    ThrongNode colour = throng_node_key(node, "colour");
    const char *text = colour.value ? json_string_value(colour.value) : "#ffffff";
    if (!throng_node_object(node, "at, target, colour"))
        return false;
    if (!text || !g_regex_match_simple("^#[0-9a-f]{6}\\z", text, G_REGEX_CASELESS, 0))
        return throng_node_expect(colour, "a colour such as \"#ffe0b0\"");
    g_strlcpy(light->colour, text, sizeof light->colour);
    return read_place(throng_node_key(node, "at"), &light->at) &&
           read_place(throng_node_key(node, "target"), &light->target);
}

static bool read_sign(ThrongNode node, const ThrongLevels *levels, ThrongExitSign *sign) {
    return throng_node_object(node, "at, facing, level") && read_place_on_level(node, levels, &sign->at) &&
           read_heading(throng_node_key(node, "facing"), (ThrongPoint){sign->at.x, sign->at.y}, &sign->heading_deg);
}

static bool read_fittings(ThrongNode node, const ThrongLevels *levels, ThrongStaging *staging) {
    ThrongNode lights = throng_node_key(node, "spotlights"), signs = throng_node_key(node, "exit_signs");
    bool read = throng_node_list(lights, THRONG_MOST_SPOTLIGHTS, &staging->spotlight_count) &&
                throng_node_list(signs, THRONG_MOST_SHAPES, &staging->sign_count);
    staging->spotlights = read ? g_new(ThrongSpotlight, staging->spotlight_count) : NULL;
    staging->signs = read ? g_new(ThrongExitSign, staging->sign_count) : NULL;
    for (int i = 0; read && i < staging->spotlight_count; i++)
        read = read_spotlight(throng_node_item(lights, i), &staging->spotlights[i]);
    for (int i = 0; read && i < staging->sign_count; i++)
        read = read_sign(throng_node_item(signs, i), levels, &staging->signs[i]);
    return read;
}

static bool names_event(const ThrongScenario *scenario, const char *name) {
    for (guint i = 0; name && i < scenario->events->len; i++) {
        const char *other = g_array_index(scenario->events, ThrongEvent, i).name;
        if (other && !g_ascii_strcasecmp(other, name))
            return true;
    }
    return false;
}

static bool read_cue(ThrongNode node, ThrongScenario *scenario) {
    ThrongStaging *staging = &scenario->staging;
    ThrongNode name = throng_node_key(node, "name"), at = throng_node_key(node, "at");
    ThrongCue cue = {.at.x = NAN, .duration_s = NAN};
    const char *reaction = NULL, *text = json_string_value(name.value);
    if (!throng_node_object(node, "name, lights, sound, at, level, crowd, duration_s") ||
        !throng_value_word(node, "lights", LIGHTS, &cue.lights) ||
        !throng_value_word(node, "sound", SOUNDS, &cue.sound) ||
        !throng_value_word(node, "crowd", REACTIONS, &reaction) ||
        (at.value && !read_place_on_level(node, scenario->site.levels, &cue.at)) ||
        !throng_value_number(node, "duration_s", 0.1, LONGEST_CUE_S, &cue.duration_s))
        return false;
    if (!names_event(scenario, text) || throng_staging_cue(staging, text))
        return throng_node_expect(name, "the name of one of the script's events, and one that no other cue has");
    cue.name = g_strdup(text);
    cue.reaction = !reaction                  ? THRONG_REACTION_NONE
                   : reaction == REACTIONS[0] ? THRONG_REACTION_APPLAUD
                                              : THRONG_REACTION_STARTLE;
    staging->cues[staging->cue_count++] = cue;
    return true;
}

static bool read_cues(ThrongNode list, ThrongScenario *scenario) {
    int count = 0;
    bool read = throng_node_list(list, THRONG_MOST_SHAPES, &count);
    scenario->staging.cues = read ? g_new(ThrongCue, count) : NULL;
    for (int i = 0; read && i < count; i++)
        read = read_cue(throng_node_item(list, i), scenario);
    return read;
}

static bool read_training(ThrongNode node, ThrongTraining *training) {
    if (!node.value)
        return true;
    ThrongSite site = {0};
    bool read = throng_node_object(node, "walkable, start, targets, instructions") &&
                throng_value_required(node, "walkable", "the training room's floor as WKT") &&
                throng_site_from_json(node, &(ThrongPlacing){0}, &site);
    training->walkable_wkt = g_steal_pointer(&site.walkable_wkt);
    throng_site_clear(&site);
    return read && read_stance(throng_node_key(node, "start"), NULL, &training->start) &&
           throng_node_points(throng_node_key(node, "targets"), 1, &training->targets) &&
           throng_value_text(node, "instructions", &training->instructions);
}

static bool read_floor_picture(ThrongNode node, ThrongFloorPicture *picture) {
    ThrongNode high = throng_node_key(node, "to");
    return !node.value ||
           (throng_node_object(node, "file, from, to") && throng_value_required(node, "file", "a JPEG file") &&
            throng_value_text(node, "file", &picture->file) &&
            throng_node_point(throng_node_key(node, "from"), &picture->low) &&
            throng_node_point(high, &picture->high) &&
            ((picture->high.x > picture->low.x && picture->high.y > picture->low.y) ||
             throng_node_expect(high, "the picture's top right corner, with a larger x and y than \"from\"")));
}

static bool suits_levels(ThrongNode node) {
    static const char *const of_one_hall[] = {"stage", "robot", "spotlights", "floor_picture", NULL};
    for (const char *const *key = of_one_hall; *key; key++)
        if (throng_node_key(node, *key).value)
            return throng_node_fail(throng_node_key(node, *key), "is for a scenario without levels; remove it");
    return true;
}

bool throng_staging_read(ThrongNode node, ThrongScenario *scenario) {
    const ThrongLevels *levels = scenario->site.levels;
    ThrongStaging *staging = &scenario->staging;
    staging->source = json_incref(node.value);
    bool solid = true, read = throng_value_switch(node, "solid_people", &solid);
    staging->passable = !solid;
    return !node.value || (read && (!levels || suits_levels(node)) &&
                           throng_node_object(node, "height_m, start, instructions, solid_people, stage, robot, talk, "
                                                    "spotlights, exit_signs, cues, floor_picture, training") &&
                           throng_value_number(node, "height_m", 2, 100, &staging->height_m) &&
                           read_stance(throng_node_key(node, "start"), levels, &staging->start) &&
                           throng_value_text(node, "instructions", &staging->instructions) &&
                           read_stage(throng_node_key(node, "stage"), staging) &&
                           read_stance(throng_node_key(node, "robot"), NULL, &staging->robot) &&
                           throng_value_text(node, "talk", &staging->talk) && read_fittings(node, levels, staging) &&
                           read_cues(throng_node_key(node, "cues"), scenario) &&
                           read_floor_picture(throng_node_key(node, "floor_picture"), &staging->floor_picture) &&
                           read_training(throng_node_key(node, "training"), &staging->training));
}
