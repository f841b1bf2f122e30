/* What the user marked: walls, exits, zones and lines. */
#include "report/draw/layers.h"

enum {
    MOST_NAMED = 16, /* more names would cover the picture */
    STEPS_IN_EDGE = 12,
};

static const ThrongColour ZONE = 0x7a4fd0, LINE = 0x00788a;
static const double ARROW_LENGTH = 22;

/* Edges are traced in steps: a lens bends them, and their ends may lie behind the camera. */
static void trace_edges(ThrongSheet *sheet, const ThrongPoint *corners, int count, bool closed) {
    int steps = sheet->layout.is_plan ? 1 : STEPS_IN_EDGE;
    cairo_new_sub_path(sheet->pen.cairo);
    for (int i = 0; count > 0 && i <= (closed ? count : count - 1) * steps; i++) {
        int edge = i / steps;
        double share = (double)(i % steps) / steps;
        ThrongPoint at;
        if (throng_sheet_place(sheet, throng_between(corners[edge % count], corners[(edge + 1) % count], share), &at))
            cairo_line_to(sheet->pen.cairo, at.x, at.y);
        else
            cairo_new_sub_path(sheet->pen.cairo);
    }
}

void throng_trace_shape(ThrongSheet *sheet, const ThrongShape *shape) {
    g_autoptr(GArray) rings = throng_shape_rings(shape);
    for (guint i = 0; i < rings->len; i++) {
        const ThrongPoints *ring = &g_array_index(rings, ThrongPoints, i);
        trace_edges(sheet, ring->points, ring->count, true);
    }
}

/* False if there are none. */
static bool trace_walls(ThrongSheet *sheet) {
    if (!sheet->run->site.walkable_wkt)
        return false;
    g_autoptr(ThrongShape) area = throng_shape_read(sheet->run->site.walkable_wkt);
    throng_trace_shape(sheet, area);
    return true;
}

void throng_clip_to_walkable(ThrongSheet *sheet) {
    if (trace_walls(sheet))
        cairo_clip(sheet->pen.cairo);
}

void throng_draw_obstacles(ThrongSheet *sheet) {
    if (!trace_walls(sheet))
        return;
    cairo_rectangle(sheet->pen.cairo, 0, 0, sheet->layout.width, sheet->layout.height);
    cairo_set_fill_rule(sheet->pen.cairo, CAIRO_FILL_RULE_EVEN_ODD);
    throng_pen_colour(&sheet->pen, THRONG_GREY, 0.16);
    cairo_fill(sheet->pen.cairo);
    cairo_set_fill_rule(sheet->pen.cairo, CAIRO_FILL_RULE_WINDING);
}

/* The name goes above the zone, to leave what is in it in sight. */
static void draw_zone(ThrongSheet *sheet, const ThrongZone *zone, ThrongColour colour, bool named) {
    double left = 0, top = 0, right = 0, bottom = 0;
    trace_edges(sheet, zone->polygon.points, zone->polygon.count, true);
    cairo_path_extents(sheet->pen.cairo, &left, &top, &right, &bottom);
    throng_pen_stroke(&sheet->pen, colour, 1.6);
    if (named && right > left)
        throng_pen_label(&sheet->pen, zone->name, (ThrongPoint){(left + right) / 2, top - 12}, 14, colour);
}

static void draw_line(ThrongSheet *sheet, const ThrongLine *line, bool named) {
    ThrongPoint along = throng_subtract(line->to, line->from), middle = throng_between(line->from, line->to, 0.5);
    ThrongPoint forward = throng_scale((ThrongPoint){along.y, -along.x}, 0.1 / throng_length(along)), at, ahead, end;
    trace_edges(sheet, (ThrongPoint[]){line->from, line->to}, 2, false);
    throng_pen_stroke(&sheet->pen, LINE, 2.5);
    if (!throng_sheet_place(sheet, middle, &at) || !throng_sheet_place(sheet, throng_add(middle, forward), &ahead))
        return;
    throng_pen_arrow(&sheet->pen, at, throng_between(at, ahead, ARROW_LENGTH / throng_distance(at, ahead)), LINE, 2);
    if (named && throng_sheet_place(sheet, line->to, &end)) {
        double reach = 14 + 4.6 * (double)MIN(g_utf8_strlen(line->name, -1), 24);
        throng_pen_label(&sheet->pen, line->name, throng_between(at, end, 1 + reach / throng_distance(at, end)), 14,
                         LINE);
    }
}

void throng_draw_site(ThrongSheet *sheet) {
    const ThrongSite *site = &sheet->run->site;
    bool named = site->zone_count + site->line_count + site->exit_count <= MOST_NAMED;
    if (trace_walls(sheet))
        throng_pen_stroke(&sheet->pen, sheet->layout.is_plan ? THRONG_INK : THRONG_WHITE, 1.6);
    for (int i = 0; i < site->exit_count; i++)
        draw_zone(sheet, &site->exits[i], THRONG_EXIT_COLOUR, named);
    for (int i = 0; i < site->zone_count; i++)
        draw_zone(sheet, &site->zones[i], ZONE, named);
    for (int i = 0; i < site->line_count; i++)
        draw_line(sheet, &site->lines[i], named);
}
