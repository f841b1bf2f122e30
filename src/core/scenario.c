#include "core/scenario.h"

static void clear_exit(void *item) {
    ThrongZone *zone = item;
    g_free(zone->name);
    throng_points_clear(&zone->polygon);
}

static void clear_source(void *item) {
    ThrongSource *source = item;
    g_free(source->name);
    throng_points_clear(&source->polygon);
    g_array_unref(source->arrivals);
    g_array_unref(source->routes);
}

static void clear_crowd(void *item) {
    ThrongCrowd *crowd = item;
    throng_points_clear(&crowd->polygon);
    g_array_unref(crowd->routes);
}

static void clear_person(void *item) {
    g_clear_pointer(&((ThrongPerson *)item)->via, g_array_unref);
}

static void clear_guide(void *item) {
    ThrongGuide *guide = item;
    g_free(guide->name);
    throng_points_clear(&guide->path);
}

static void clear_kind(void *item) {
    ThrongKind *kind = item;
    g_free(kind->name);
    g_clear_pointer(&kind->doors, g_array_unref);
    g_clear_pointer(&kind->exits, g_array_unref);
}

static void clear_door(void *item) {
    g_free(((ThrongDoor *)item)->name);
}

static void clear_gate(void *item) {
    ThrongServiceGate *gate = item;
    g_free(gate->name);
    g_free(gate->group);
}

static void clear_route(void *item) {
    g_clear_pointer(&((ThrongRoute *)item)->via, g_array_unref);
}

static void clear_event(void *item) {
    ThrongEvent *event = item;
    g_free(event->name);
    throng_points_clear(&event->polygon);
}

static GArray *list_of(size_t size, GDestroyNotify clear) {
    GArray *list = g_array_new(FALSE, TRUE, size);
    g_array_set_clear_func(list, clear);
    return list;
}

ThrongScenario *throng_scenario_new(void) {
    ThrongScenario *scenario = g_new(ThrongScenario, 1);
    *scenario = (ThrongScenario){
        .group_sizes = list_of(sizeof(double), NULL),
        .exits = list_of(sizeof(ThrongZone), clear_exit),
        .sources = list_of(sizeof(ThrongSource), clear_source),
        .crowds = list_of(sizeof(ThrongCrowd), clear_crowd),
        .people = list_of(sizeof(ThrongPerson), clear_person),
        .guides = list_of(sizeof(ThrongGuide), clear_guide),
        .kinds = list_of(sizeof(ThrongKind), clear_kind),
        .doors = list_of(sizeof(ThrongDoor), clear_door),
        .gates = list_of(sizeof(ThrongServiceGate), clear_gate),
        .refuges = list_of(sizeof(int), NULL),
        .events = list_of(sizeof(ThrongEvent), clear_event),
        .trials = g_ptr_array_new_with_free_func(g_free),
        .settings = g_ptr_array_new_with_free_func(g_free),
        .origin.notes = g_ptr_array_new_with_free_func(g_free),
    };
    return scenario;
}

void throng_scenario_free(ThrongScenario *scenario) {
    if (!scenario)
        return;
    throng_site_clear(&scenario->site);
    g_array_unref(scenario->group_sizes);
    g_array_unref(scenario->exits);
    g_array_unref(scenario->sources);
    g_array_unref(scenario->crowds);
    g_array_unref(scenario->people);
    g_array_unref(scenario->guides);
    g_array_unref(scenario->kinds);
    g_array_unref(scenario->doors);
    g_array_unref(scenario->gates);
    g_array_unref(scenario->refuges);
    g_array_unref(scenario->events);
    g_ptr_array_unref(scenario->trials);
    g_ptr_array_unref(scenario->settings);
    throng_staging_clear(&scenario->staging);
    g_free(scenario->origin.input);
    g_free(scenario->origin.failed_fit);
    g_ptr_array_unref(scenario->origin.notes);
    g_free(scenario);
}

int throng_scenario_add_exit(ThrongScenario *scenario, ThrongPoints polygon) {
    ThrongZone zone = {g_strdup_printf("exit %u", scenario->exits->len + 1), polygon};
    return (int)g_array_append_val(scenario->exits, zone)->len - 1;
}

int throng_scenario_add_source(ThrongScenario *scenario, ThrongPoints polygon) {
    ThrongSource source = {g_strdup_printf("source %u", scenario->sources->len + 1), polygon,
                           list_of(sizeof(ThrongArrivals), NULL), throng_routes_new(), 0};
    return (int)g_array_append_val(scenario->sources, source)->len - 1;
}

void throng_scenario_note(ThrongScenario *scenario, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_ptr_array_add(scenario->origin.notes, g_strdup_vprintf(format, values));
    va_end(values);
}

void throng_scenario_set(ThrongScenario *scenario, const char *name, const char *value) {
    g_autofree char *start = g_strconcat(name, "=", NULL);
    for (guint i = scenario->settings->len; i-- > 0;)
        if (g_str_has_prefix(scenario->settings->pdata[i], start))
            g_ptr_array_remove_index(scenario->settings, i);
    g_ptr_array_add(scenario->settings, g_strconcat(start, value, NULL));
}

const char *throng_event_type_name(ThrongEventType type) {
    static const char *const names[THRONG_EVENT_TYPES] = {"alarm", "close", "open", "casualty", "obstacle", "cue"};
    return names[type];
}

bool throng_indices_hold(const GArray *indices, int index) {
    for (guint i = 0; indices && i < indices->len; i++)
        if (g_array_index(indices, int, i) == index)
            return true;
    return false;
}

int throng_source_people(const ThrongSource *source) {
    gint64 count = 0;
    for (guint i = 0; i < source->arrivals->len; i++)
        count += g_array_index(source->arrivals, ThrongArrivals, i).count;
    return (int)MIN(count, INT_MAX);
}

int throng_scenario_people(const ThrongScenario *scenario) {
    gint64 count = 0;
    for (guint i = 0; i < scenario->sources->len; i++)
        count += throng_source_people(&g_array_index(scenario->sources, ThrongSource, i));
    for (guint i = 0; i < scenario->crowds->len; i++)
        count += g_array_index(scenario->crowds, ThrongCrowd, i).count;
    for (guint i = 0; i < scenario->people->len; i++)
        count += g_array_index(scenario->people, ThrongPerson, i).source == THRONG_NONE;
    return (int)MIN(count, G_MAXINT);
}

GArray *throng_routes_new(void) {
    return list_of(sizeof(ThrongRoute), clear_route);
}

void throng_routes_add(GArray *routes, ThrongRoute route) {
    for (guint i = 0; i < routes->len; i++) {
        ThrongRoute *known = &g_array_index(routes, ThrongRoute, i);
        if (known->exit == route.exit && known->flow == route.flow) {
            known->share += route.share;
            return;
        }
    }
    g_array_append_val(routes, route);
}

static int by_share(const void *a, const void *b) {
    double first = ((const ThrongRoute *)a)->share, second = ((const ThrongRoute *)b)->share;
    return (first < second) - (first > second);
}

void throng_routes_settle(GArray *routes, double least_share) {
    g_array_sort(routes, by_share);
    ThrongRoute *all = (ThrongRoute *)routes->data;
    double total = 0;
    guint kept = 0;
    while (kept < routes->len && all[kept].share > least_share * (total + all[kept].share))
        total += all[kept++].share;
    g_array_set_size(routes, kept);
    for (guint i = 0; i < kept; i++)
        all[i].share /= total;
}
