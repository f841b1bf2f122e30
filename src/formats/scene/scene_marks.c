#include "formats/scene/scene_marks.h"

enum {
    CORNERS = 4
};

/* Two distances may fall short of a triangle by this share of the base, as they can for a point in line with it. */
static const double TAPE_SLACK = 0.02;
static const ThrongPoint NOWHERE = {NAN, NAN};

/* A camera above the floor keeps left and right: what turns left on the ground does so on the screen, whose y is down.
 */
static double turn_of(ThrongPoint a_px, ThrongPoint b_px, ThrongPoint c_px) {
    return throng_cross(throng_subtract(b_px, a_px), throng_subtract(c_px, a_px)) > 0 ? -1 : 1;
}

static bool read_size(ThrongNode node, ThrongPoint *size) {
    return (throng_node_point(node, size) && size->x > 0 && size->y > 0) ||
           throng_node_expect(node, "the lengths of its first two sides in metres, as [4.5, 3]");
}

static bool read_rectangle(ThrongNode node, const ThrongPlacing *placing, GArray *marks) {
    ThrongNode corners = throng_node_key(node, "corners_px");
    ThrongPoint px[CORNERS] = {0}, size = NOWHERE;
    if (!throng_placing_object(placing, node, "corners_px, size_m"))
        return false;
    if (json_array_size(corners.value) != CORNERS)
        return throng_node_expect(corners, "four pixels, in order round it");
    for (int i = 0; i < CORNERS; i++)
        if (!throng_node_point(throng_node_item(corners, i), &px[i]))
            return false;
    if (!read_size(throng_node_key(node, "size_m"), &size)) {
        if (!placing->is_draft)
            return false;
        size = NOWHERE;
    }
    double depth = turn_of(px[0], px[1], px[2]) * size.y;
    const ThrongMark found[CORNERS] = {
        {px[0], {0 * size.x, 0 * depth}}, {px[1], {size.x, 0 * depth}}, {px[2], {size.x, depth}}, {px[3], {0, depth}}};
    g_array_append_vals(marks, found, CORNERS);
    return true;
}

/* The first point is the origin and the second lies along x. Any other is measured from those two. */
static bool read_tape(ThrongNode node, const GArray *marks, ThrongMark *mark) {
    static const char *const wanted[] = {"[], for the first point", "its distance from point 1 in metres, as [4.2]",
                                         "its distances from points 1 and 2 in metres, as [4.2, 6.75]"};
    const ThrongMark *base = (const ThrongMark *)marks->data;
    int count = (int)MIN(marks->len, 2);
    double reach[2] = {0, 0};
    bool is_whole = json_is_array(node.value) && json_array_size(node.value) == (size_t)count;
    for (int i = 0; is_whole && i < count; i++)
        is_whole = throng_node_number(throng_node_item(node, i), &reach[i]) && reach[i] > 0;
    if (!is_whole)
        return throng_node_expect(node, wanted[count]);
    if (count < 2) {
        mark->m = throng_add(count ? base[0].m : (ThrongPoint){0, 0}, (ThrongPoint){reach[0], 0});
        return true;
    }
    double apart = throng_distance(base[0].m, base[1].m);
    if (MAX(apart - reach[0] - reach[1], fabs(reach[0] - reach[1]) - apart) > TAPE_SLACK * apart || apart == 0)
        return throng_node_fail(node, "cannot both be right, as points 1 and 2 are %.2f m apart; measure again", apart);
    double along = (throng_square(reach[0]) - throng_square(reach[1]) + throng_square(apart)) / (2 * apart);
    double left = turn_of(base[0].px, base[1].px, mark->px) * sqrt(fmax(reach[0] * reach[0] - along * along, 0));
    ThrongPoint way = throng_scale(throng_subtract(base[1].m, base[0].m), 1 / apart);
    mark->m = throng_add(base[0].m, (ThrongPoint){along * way.x - left * way.y, along * way.y + left * way.x});
    return true;
}

static bool read_place(ThrongNode point, const GArray *marks, ThrongMark *mark) {
    ThrongNode metres = throng_node_key(point, "m"), tape = throng_node_key(point, "distances_m");
    if (metres.value && tape.value)
        return throng_node_fail(point, "has both m and distances_m; keep one");
    return tape.value ? read_tape(tape, marks, mark) : throng_node_point(metres, &mark->m);
}

static bool read_point(ThrongNode point, const ThrongPlacing *placing, GArray *marks) {
    ThrongMark mark = {NOWHERE, NOWHERE};
    bool is_sound = throng_placing_object(placing, point, "px, m, distances_m, name") &&
                    throng_node_point(throng_node_key(point, "px"), &mark.px) && read_place(point, marks, &mark);
    mark.m = is_sound ? mark.m : NOWHERE;
    g_array_append_val(marks, mark);
    return is_sound || placing->is_draft;
}

GArray *throng_marks_from_json(ThrongNode camera, const ThrongPlacing *placing) {
    g_autoptr(GArray) marks = g_array_new(FALSE, FALSE, sizeof(ThrongMark));
    ThrongNode points = throng_node_key(camera, "points"), rectangle = throng_node_key(camera, "rectangle");
    int count = 0;
    if ((camera.value && !throng_placing_object(placing, camera, "points, rectangle")) ||
        (rectangle.value && !read_rectangle(rectangle, placing, marks)) ||
        !throng_node_list(points, THRONG_MOST_MARKS, &count))
        return NULL;
    for (int i = 0; i < count; i++)
        if (!read_point(throng_node_item(points, i), placing, marks))
            return NULL;
    return g_steal_pointer(&marks);
}
