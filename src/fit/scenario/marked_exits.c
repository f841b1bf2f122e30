#include "fit/scenario/marked_exits.h"

/* An exit lies ahead within this cosine of the heading. */
static const double AHEAD = 0.7;
static const double LEAST_ON_FLOOR_M2 = 0.02;

static int exit_ahead(const GArray *doorways, const bool *is_seen, const ThrongDeparture *departure) {
    int best = THRONG_NONE;
    double most = AHEAD;
    for (guint i = 0; i < doorways->len; i++) {
        ThrongPoint towards = throng_subtract(g_array_index(doorways, ThrongDoorway, i).middle, departure->at);
        double facing = is_seen[i] ? 0 : throng_dot(departure->heading, throng_direction(towards));
        best = facing > most ? (int)i : best;
        most = MAX(most, facing);
    }
    return best;
}

static ThrongDoorway add_exit(ThrongScenario *scenario, const ThrongFloor *floor, const ThrongZone *marked) {
    ThrongZone exit = {g_strdup(marked->name), throng_floor_gate(floor, marked->polygon)};
    g_array_append_val(scenario->exits, exit);
    if (!(throng_floor_within(floor, marked->polygon) > LEAST_ON_FLOOR_M2))
        throng_scenario_note(scenario, "The exit \"%s\" is off the floor, and was moved to its nearest edge.",
                             exit.name);
    ThrongDoorway doorway = {{0, 0}, exit.polygon};
    for (int i = 0; i < exit.polygon.count; i++)
        doorway.middle = throng_between(doorway.middle, exit.polygon.points[i], 1.0 / (i + 1));
    return doorway;
}

GArray *throng_marked_exits_add(ThrongScenario *scenario, const ThrongFloor *floor, const ThrongDeparture *departures,
                                int count) {
    const ThrongSite *site = &scenario->site;
    GArray *doorways = g_array_new(FALSE, FALSE, sizeof(ThrongDoorway));
    for (int i = 0; i < site->exit_count; i++) {
        ThrongDoorway doorway = add_exit(scenario, floor, &site->exits[i]);
        g_array_append_val(doorways, doorway);
    }
    g_autofree bool *is_seen = g_new0(bool, site->exit_count + 1);
    for (int i = 0; i < count; i++) {
        int near = throng_site_exit_near(site, departures[i].at);
        *departures[i].exit = near < 0 ? THRONG_NONE : near;
        is_seen[near < 0 ? site->exit_count : near] = true;
    }
    for (int i = 0; i < count; i++)
        if (*departures[i].exit == THRONG_NONE)
            *departures[i].exit = exit_ahead(doorways, is_seen, &departures[i]);
    return doorways;
}

static bool is_marked(const ThrongSite *site, const char *name) {
    for (int i = 0; i < site->exit_count; i++)
        if (g_str_equal(site->exits[i].name, name))
            return true;
    return false;
}

void throng_marked_exits_settle(ThrongScenario *scenario) {
    int marked = scenario->site.exit_count, all = (int)scenario->exits->len;
    if (!marked || all == marked)
        return;
    for (int i = marked, number = 1; i < all; i++) {
        char **name = &g_array_index(scenario->exits, ThrongZone, i).name;
        do {
            g_free(*name);
            *name = g_strdup_printf("unmarked exit %d", number++);
        } while (is_marked(&scenario->site, *name));
    }
    throng_scenario_note(
        scenario, "People also left the view away from the scene's exits, at %d %s; each is an \"unmarked exit\".",
        all - marked, all - marked > 1 ? "places" : "place");
}
