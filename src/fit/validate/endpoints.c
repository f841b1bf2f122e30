#include "fit/validate/endpoints.h"

#include "core/levels.h"
#include "fit/scenario/doorways.h"
#include "run/wording.h"

void throng_endpoints_find(const GArray *places, const ThrongWindow *window, GArray *endpoints) {
    if (!places->len)
        return;
    ThrongPoint size = throng_scale((ThrongPoint){window->grid.columns, window->grid.rows}, window->grid.cell_m);
    ThrongPoint corners[4];
    throng_rectangle(throng_add(window->grid.origin, throng_scale(size, 0.5)), (ThrongPoint){1, 0}, size.x, size.y,
                     corners);
    g_autoptr(ThrongShape) shape = throng_shape_polygon((ThrongPoints){corners, 4});
    g_autofree char *wkt = throng_shape_wkt(shape);
    g_autoptr(ThrongFloor) floor = throng_floor_new(wkt, 0);
    g_autofree int *chosen = g_new(int, places->len);
    g_autoptr(GArray) doorways = throng_doorways_find((const ThrongPoint *)places->data, (int)places->len,
                                                      window->rules.gate_m, 1, floor, chosen);
    for (guint i = 0; i < doorways->len; i++) {
        ThrongDoorway *doorway = &g_array_index(doorways, ThrongDoorway, i);
        ThrongEndpoint endpoint = {doorway->middle,
                                   window->site.levels
                                       ? throng_levels_describe(window->site.levels, doorway->middle)
                                       : g_strdup_printf("(%s, %s)", throng_words_number(doorway->middle.x, 1).text,
                                                         throng_words_number(doorway->middle.y, 1).text)};
        g_array_append_val(endpoints, endpoint);
        throng_points_clear(&doorway->polygon);
    }
}

void throng_endpoints_name_exits(ThrongWindow *window) {
    for (guint i = 0; i < window->exits->len; i++) {
        ThrongEndpoint *endpoint = &g_array_index(window->exits, ThrongEndpoint, i);
        int marked = throng_site_exit_near(&window->site, endpoint->at);
        const char *name = marked < 0 ? NULL : window->site.exits[marked].name;
        if (!name)
            continue;
        g_autofree char *place = endpoint->name;
        bool is_taken = throng_endpoint_named(window->exits, name) < window->exits->len;
        endpoint->name = is_taken ? g_strdup_printf("%s %s", name, place) : g_strdup(name);
    }
}

const char *throng_exit_name(const json_t *exit) {
    const char *name = json_string_value(json_object_get(exit, "name"));
    return name ? name : "";
}

static ThrongPoint middle_of(const json_t *polygon) {
    ThrongPoint sum = {0, 0};
    for (size_t i = 0; i < json_array_size(polygon); i++) {
        const json_t *corner = json_array_get(polygon, i);
        sum.x += json_number_value(json_array_get(corner, 0));
        sum.y += json_number_value(json_array_get(corner, 1));
    }
    return throng_scale(sum, json_array_size(polygon) ? 1.0 / (double)json_array_size(polygon) : NAN);
}

void throng_endpoints_add_own_exits(const ThrongSubject *subject, ThrongWindow *window) {
    const json_t *drawn = json_object_get(subject->layout, "exits");
    for (size_t i = 0; i < json_array_size(subject->exits); i++) {
        const char *name = throng_exit_name(json_array_get(subject->exits, i));
        if (throng_endpoint_named(window->exits, name) < window->exits->len)
            continue;
        ThrongEndpoint endpoint = {middle_of(json_object_get(json_array_get(drawn, i), "polygon_m")), g_strdup(name)};
        g_array_append_val(window->exits, endpoint);
    }
}

guint throng_endpoint_named(const GArray *endpoints, const char *name) {
    guint index = 0;
    while (index < endpoints->len && !g_str_equal(g_array_index(endpoints, ThrongEndpoint, index).name, name))
        index++;
    return index;
}

guint throng_endpoint_near(const GArray *endpoints, ThrongPoint at, double reach_m) {
    guint nearest = endpoints->len;
    for (guint i = 0; i < endpoints->len; i++) {
        double distance_m = throng_distance(g_array_index(endpoints, ThrongEndpoint, i).at, at);
        nearest = distance_m < reach_m ? i : nearest;
        reach_m = fmin(reach_m, distance_m);
    }
    return nearest;
}
