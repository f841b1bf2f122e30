#include "sim/doubts.h"

#include "core/error.h"
#include "core/shape.h"
#include "sim/distribution.h"

/* A floor this wide with this much of it for each person was probably drawn in a smaller unit. */
static const double WIDE_FLOOR_M = 300, EMPTY_FLOOR_M2 = 1000;
/* Walking at 1.3 m/s is 4.7 km/h. */
static const double RUNNING_M_S = 3.5;
static const double IN_EXIT_SHARE = 0.25, FAR_OFF_FLOOR_M = 2;

typedef struct {
    const ThrongScenario *scenario;
    const ThrongShape *floor;
    GPtrArray *warnings;
} Review;

#define DOUBT(...) g_ptr_array_add(review->warnings, throng_format(__VA_ARGS__))

static void doubt_size(const Review *review) {
    ThrongPoint low, high;
    throng_shape_extent(review->floor, &low, &high);
    if (MAX(high.x - low.x, high.y - low.y) > WIDE_FLOOR_M && !review->scenario->origin.input &&
        throng_shape_area(review->floor) > EMPTY_FLOOR_M2 * throng_scenario_people(review->scenario))
        DOUBT("The floor is %.0f by %.0f m, for %d people. If it was drawn in cm or mm, give it in metres.",
              high.x - low.x, high.y - low.y, throng_scenario_people(review->scenario));
}

static bool doubt_speeds(const Review *review, ThrongSpeeds speeds, const char *list, guint index) {
    double usual = throng_distribution_middle(&speeds);
    g_autofree char *whose = list ? g_strdup_printf("%s[%u]", list, index) : g_strdup("the scenario");
    if (usual > RUNNING_M_S)
        DOUBT("The desired speed of %s is %g m/s, which is a fast run; walking is about 1.3 m/s. If it is in km/h, "
              "divide it by 3.6.",
              whose, usual);
    return usual > RUNNING_M_S;
}

static bool starts_in_exit(const Review *review, const ThrongCrowd *crowd, const ThrongZone *exit) {
    g_autoptr(ThrongShape) area = throng_shape_polygon(crowd->polygon);
    g_autoptr(ThrongShape) gate = throng_shape_polygon(exit->polygon);
    if (GEOSIntersects_r(throng_geos(), area, gate) != 1)
        return false;
    throng_shape_replace(&area, GEOSIntersection_r(throng_geos(), area, review->floor));
    throng_shape_replace(&gate, area ? GEOSIntersection_r(throng_geos(), area, gate) : NULL);
    return gate && throng_shape_area(gate) > IN_EXIT_SHARE * throng_shape_area(area);
}

/* Those with routes are bound for an exit of their own, and walk out of any other. */
static void doubt_crowds(const Review *review) {
    const ThrongScenario *scenario = review->scenario;
    bool doubted = doubt_speeds(review, scenario->speeds, NULL, 0), in_exit = false;
    for (guint i = 0; i < scenario->crowds->len; i++) {
        const ThrongCrowd *crowd = &g_array_index(scenario->crowds, ThrongCrowd, i);
        doubted = doubted || doubt_speeds(review, crowd->speeds, "crowds", i);
        for (guint k = 0; !in_exit && crowd->count && !crowd->routes->len && k < scenario->exits->len; k++) {
            const ThrongZone *exit = &g_array_index(scenario->exits, ThrongZone, k);
            in_exit = starts_in_exit(review, crowd, exit);
            if (in_exit)
                DOUBT("Much of crowds[%u] starts inside the exit \"%s\", and leaves at once. Draw the exit over the "
                      "doorway only.",
                      i, exit->name);
        }
    }
}

static void doubt_kinds(const Review *review) {
    const ThrongScenario *scenario = review->scenario;
    g_autofree bool *named = g_new0(bool, scenario->kinds->len + 1);
    for (guint i = 0; i < scenario->crowds->len; i++)
        named[g_array_index(scenario->crowds, ThrongCrowd, i).kind] = true;
    for (guint i = 0; i < scenario->sources->len; i++)
        named[g_array_index(scenario->sources, ThrongSource, i).kind] = true;
    for (guint i = 0; i < scenario->people->len; i++)
        named[g_array_index(scenario->people, ThrongPerson, i).kind] = true;
    for (guint i = 0; i < scenario->kinds->len; i++) {
        const ThrongKind *kind = &g_array_index(scenario->kinds, ThrongKind, i);
        doubt_speeds(review, kind->speeds, "kinds", i);
        if (!named[i + 1] && !(kind->share > 0))
            DOUBT("No one is of the kind \"%s\". Give it a share, or name it as the kind of a crowd.", kind->name);
    }
}

static void doubt_sources(const Review *review) {
    for (guint i = 0; i < review->scenario->sources->len; i++) {
        const ThrongSource *source = &g_array_index(review->scenario->sources, ThrongSource, i);
        if (!source->arrivals->len && !review->scenario->origin.input)
            DOUBT("No one comes from the source \"%s\". Give it arrivals.", source->name);
    }
}

static bool is_off_floor(const Review *review, ThrongShape *taken, double by_m) {
    g_autoptr(ThrongShape) shape = taken;
    double distance_m = 0;
    return GEOSDistance_r(throng_geos(), shape, review->floor, &distance_m) && distance_m > by_m;
}

static void doubt_event(const Review *review, const ThrongEvent *event) {
    const char *type = throng_event_type_name(event->type);
    if (event->time_s > review->scenario->duration_s)
        DOUBT("The %s event at %g s never happens, since the run ends at %g s. Give its time in seconds, or a longer "
              "duration_s.",
              type, event->time_s, review->scenario->duration_s);
    if (event->type == THRONG_EVENT_OBSTACLE && is_off_floor(review, throng_shape_polygon(event->polygon), 0))
        DOUBT("The obstacle at %g s lies off the floor, and blocks nothing.", event->time_s);
    if (event->type == THRONG_EVENT_CASUALTY &&
        is_off_floor(review, GEOSGeom_createPointFromXY_r(throng_geos(), event->at.x, event->at.y), FAR_OFF_FLOOR_M))
        DOUBT("The casualty at %g s is placed off the floor, at (%g, %g); whoever is nearest falls all the same.",
              event->time_s, event->at.x, event->at.y);
}

static bool is_ever_closed(const GArray *events, const ThrongEvent *opening) {
    for (guint i = 0; i < events->len; i++) {
        const ThrongEvent *event = &g_array_index(events, ThrongEvent, i);
        if (event->type == THRONG_EVENT_CLOSE && event->door == opening->door && event->exit == opening->exit &&
            event->stair == opening->stair && event->gate == opening->gate)
            return true;
    }
    return false;
}

static void doubt_events(const Review *review) {
    const GArray *events = review->scenario->events;
    for (guint i = 0; i < events->len; i++) {
        const ThrongEvent *event = &g_array_index(events, ThrongEvent, i);
        doubt_event(review, event);
        if (event->type == THRONG_EVENT_OPEN && !is_ever_closed(events, event))
            DOUBT("The open event at %g s does nothing, since doors and exits are open from the start. Add a close "
                  "event at 0 s.",
                  event->time_s);
    }
}

static void doubt_site(const Review *review) {
    const ThrongSite *site = &review->scenario->site;
    for (int i = 0; i < site->line_count; i++) {
        ThrongPoints ends = {(ThrongPoint[]){site->lines[i].from, site->lines[i].to}, 2};
        if (is_off_floor(review, throng_shape_path(ends), 0))
            DOUBT("The line \"%s\" lies off the floor, so no one can cross it.", site->lines[i].name);
    }
    for (int i = 0; i < site->zone_count; i++)
        if (is_off_floor(review, throng_shape_polygon(site->zones[i].polygon), 0))
            DOUBT("The zone \"%s\" lies off the floor, so no one can be in it.", site->zones[i].name);
}

void throng_scenario_doubts(const ThrongScenario *scenario, GPtrArray *warnings) {
    g_autoptr(ThrongShape) floor = throng_shape_read(scenario->site.walkable_wkt);
    if (!floor)
        return;
    Review review = {scenario, floor, warnings};
    doubt_size(&review);
    doubt_crowds(&review);
    doubt_kinds(&review);
    doubt_sources(&review);
    doubt_events(&review);
    doubt_site(&review);
}

void throng_settings_doubts(const ThrongSimSettings *settings, const GPtrArray *assignments, GPtrArray *warnings) {
    bool is_orca = settings->simulation.model == THRONG_MODEL_ORCA;
    for (guint i = 0; i < assignments->len; i++)
        if (g_str_has_prefix(assignments->pdata[i], is_orca ? "floor_field." : "orca."))
            g_ptr_array_add(warnings,
                            g_strdup_printf("The setting %s has no effect without --model %s.",
                                            (const char *)assignments->pdata[i], is_orca ? "floor-field" : "orca"));
}
