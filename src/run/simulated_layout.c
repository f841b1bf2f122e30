/* What a simulated run keeps of its scenario's place, for maps and for naming places. */
#include "run/simulated.h"

/* Whether the event has been played by `end_s`. */
static bool is_played(const ThrongEvent *event, int trial, double end_s) {
    return (event->trial == THRONG_NONE || event->trial == trial) && event->time_s <= end_s;
}

static bool is_reopened(const GArray *events, guint index, int trial, double end_s) {
    const ThrongEvent *closing = &g_array_index(events, ThrongEvent, index);
    for (const ThrongEvent *event = closing + 1; event < (const ThrongEvent *)events->data + events->len; event++)
        if (event->type == THRONG_EVENT_OPEN && event->door == closing->door && event->exit == closing->exit &&
            event->stair == closing->stair && event->gate == closing->gate && is_played(event, trial, end_s))
            return true;
    return false;
}

static json_t *describe_closure(const ThrongScenario *scenario, const ThrongEvent *event) {
    const char *type = "obstacle", *name = event->name;
    ThrongPoints outline = event->polygon;
    ThrongPoint ends[4];
    if (event->type == THRONG_EVENT_CLOSE && event->door != THRONG_NONE) {
        const ThrongDoor *door = &g_array_index(scenario->doors, ThrongDoor, event->door);
        type = "door";
        name = door->name;
        ends[0] = door->from;
        ends[1] = door->to;
        outline = (ThrongPoints){ends, 2};
    } else if (event->type == THRONG_EVENT_CLOSE && event->gate != THRONG_NONE) {
        const ThrongServiceGate *gate = &g_array_index(scenario->gates, ThrongServiceGate, event->gate);
        type = "door";
        name = gate->name;
        ends[0] = gate->from;
        ends[1] = gate->to;
        outline = (ThrongPoints){ends, 2};
    } else if (event->type == THRONG_EVENT_CLOSE && event->stair != THRONG_NONE) {
        const ThrongLevels *levels = scenario->site.levels;
        name = throng_stair_of(levels, event->stair)->name;
        throng_stair_corners(throng_stair_of(levels, event->stair), ends);
        for (int i = 0; i < 4; i++)
            ends[i] = throng_add(ends[i], throng_piece_of(levels, (int)levels->levels->len + event->stair)->offset);
        outline = (ThrongPoints){ends, 4};
    } else if (event->type == THRONG_EVENT_CLOSE) {
        type = "exit";
        name = g_array_index(scenario->exits, ThrongZone, event->exit).name;
        outline = g_array_index(scenario->exits, ThrongZone, event->exit).polygon;
    }
    return json_pack("{ss so so so}", "type", type, "name", throng_json_text(name), "since_s",
                     throng_json_number(event->time_s, 2), "outline_m", throng_json_points(outline));
}

json_t *throng_simulated_layout(const ThrongScenario *scenario, int trial, double end_s) {
    json_t *exits = json_array(), *closures = json_array();
    for (guint i = 0; i < scenario->exits->len; i++) {
        const ThrongZone *exit = &g_array_index(scenario->exits, ThrongZone, i);
        json_array_append_new(exits, json_pack("{so so}", "name", throng_json_text(exit->name), "polygon_m",
                                               throng_json_points(exit->polygon)));
    }
    for (guint i = 0; i < scenario->events->len; i++) {
        const ThrongEvent *event = &g_array_index(scenario->events, ThrongEvent, i);
        bool shuts = event->type == THRONG_EVENT_OBSTACLE ||
                     (event->type == THRONG_EVENT_CLOSE && !is_reopened(scenario->events, i, trial, end_s));
        if (shuts && is_played(event, trial, end_s))
            json_array_append_new(closures, describe_closure(scenario, event));
    }
    return json_pack("{so so}", "exits", exits, "closures", closures);
}

static void clear_landmark(void *landmark) {
    g_free(((ThrongLandmark *)landmark)->name);
}

static void add_landmark(GArray *landmarks, const char *name, ThrongPoint from, ThrongPoint to) {
    g_array_append_vals(landmarks, &(ThrongLandmark){g_strdup(name), throng_between(from, to, 0.5)}, 1);
}

GArray *throng_simulated_landmarks(const ThrongScenario *scenario) {
    GArray *landmarks = g_array_new(FALSE, FALSE, sizeof(ThrongLandmark));
    g_array_set_clear_func(landmarks, clear_landmark);
    for (guint i = 0; i < scenario->exits->len; i++) {
        const ThrongZone *exit = &g_array_index(scenario->exits, ThrongZone, i);
        add_landmark(landmarks, exit->name, exit->polygon.points[0], exit->polygon.points[exit->polygon.count / 2]);
    }
    for (guint i = 0; i < scenario->doors->len; i++) {
        const ThrongDoor *door = &g_array_index(scenario->doors, ThrongDoor, i);
        add_landmark(landmarks, door->name, door->from, door->to);
    }
    for (guint i = 0; i < scenario->gates->len; i++) {
        const ThrongServiceGate *gate = &g_array_index(scenario->gates, ThrongServiceGate, i);
        add_landmark(landmarks, gate->group ? gate->group : gate->name, gate->from, gate->to);
    }
    const ThrongLevels *levels = scenario->site.levels;
    for (int i = 0; levels && i < 2 * (int)levels->stairs->len; i++) {
        const ThrongStairEnd *end = &throng_stair_of(levels, i / 2)->ends[i % 2];
        ThrongPoint offset = throng_piece_of(levels, end->level)->offset;
        add_landmark(landmarks, throng_stair_of(levels, i / 2)->name, throng_add(end->from, offset),
                     throng_add(end->to, offset));
    }
    return landmarks;
}
