#include "editor/plan_view.h"

#include "editor/outlines.h"
#include "formats/scene/site_json.h"

/* No one fits into a smaller room. */
static const double SMALLEST_ROOM_M2 = 0.25;

static int larger_first(const void *a, const void *b) {
    double first = throng_shape_area(*(const ThrongShape *const *)a);
    double second = throng_shape_area(*(const ThrongShape *const *)b);
    return (first < second) - (first > second);
}

/* Of a plan that is only walls, nothing tells a room from the inside of a pillar, so only the largest is floor at
 * first.
 */
static json_t *rooms_of(const ThrongPlan *plan) {
    g_autoptr(ThrongShape) ground = throng_plan_open_ground(plan, plan->exits);
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    for (int i = 0; ground && i < GEOSGetNumGeometries_r(throng_geos(), ground); i++)
        if (throng_shape_area(GEOSGetGeometryN_r(throng_geos(), ground, i)) >= SMALLEST_ROOM_M2)
            g_ptr_array_add(parts, (void *)GEOSGetGeometryN_r(throng_geos(), ground, i));
    g_ptr_array_sort(parts, larger_first);
    json_t *rooms = json_array();
    for (guint i = 0; i < MIN(parts->len, THRONG_MOST_SHAPES); i++) {
        g_autofree char *wkt = throng_shape_wkt(parts->pdata[i]);
        json_array_append_new(rooms,
                              json_pack("{ss so sb}", "wkt", wkt, "rings", throng_outlines_on_plan(parts->pdata[i]),
                                        "is_floor", plan->floor || !i));
    }
    return rooms;
}

json_t *throng_plan_view(const char *path, ThrongPlanChoices choices, ThrongError *error) {
    g_auto(ThrongPlan) plan = {0};
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    if (!throng_plan_read(path, choices, &plan, notes, error))
        return NULL;
    if (plan.unit_assumed)
        g_ptr_array_add(notes, g_strdup("The plan names no unit and is taken to be in metres. If the scale bar says "
                                        "otherwise, start again with --unit."));
    json_t *exits = json_array(), *sentences = json_array();
    for (guint i = 0; i < plan.exits->len; i++)
        json_array_append_new(exits, throng_zone_to_json(&g_array_index(plan.exits, ThrongZone, i)));
    for (guint i = 0; i < notes->len; i++)
        json_array_append_new(sentences, throng_json_text(notes->pdata[i]));
    g_autofree char *name = g_path_get_basename(path);
    return json_pack("{so so so so so}", "name", throng_json_text(name), "rooms", rooms_of(&plan), "solid",
                     throng_outlines_on_plan(plan.solid), "exits", exits, "notes", sentences);
}
