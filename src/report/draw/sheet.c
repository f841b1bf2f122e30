#include "report/draw/sheet.h"

static const double LONGER_SIDE = 800, VEIL_OPACITY = 0.2;
/* Points of a path that are closer than this add nothing to the picture. */
static const double LEAST_STEP = 5;

ThrongLayout throng_layout_footage(const ThrongRun *run) {
    double scale = LONGER_SIDE / MAX(run->input.width, run->input.height);
    double width = run->input.width * scale, height = run->input.height * scale;
    return (ThrongLayout){.width = width, .height = height, .scale = scale, .plot = {0, 0, width, height}};
}

ThrongSheet throng_sheet_new(const ThrongRun *run, ThrongLayout layout, cairo_surface_t *surface, double zoom) {
    return (ThrongSheet){
        .run = run,
        .layout = layout,
        .pen = throng_pen_new(surface, layout.width, layout.height, zoom, layout.is_plan ? THRONG_WHITE : THRONG_INK),
        .keys = g_array_new(FALSE, FALSE, sizeof(ThrongKey)),
        .caption = g_string_new(NULL),
    };
}

void throng_sheet_clear(ThrongSheet *sheet) {
    throng_pen_clear(&sheet->pen);
    g_array_unref(sheet->keys);
    g_string_free(sheet->caption, TRUE);
}

void throng_sheet_key(ThrongSheet *sheet, ThrongLegendMark mark, ThrongColour colour, ThrongWords label) {
    ThrongKey key = {mark, colour, label};
    g_array_append_val(sheet->keys, key);
}

void throng_sheet_veil(ThrongSheet *sheet) {
    if (sheet->layout.is_plan)
        return;
    throng_pen_colour(&sheet->pen, THRONG_INK, VEIL_OPACITY);
    cairo_paint(sheet->pen.cairo);
}

bool throng_sheet_place(const ThrongSheet *sheet, ThrongPoint ground, ThrongPoint *at) {
    const ThrongLayout *layout = &sheet->layout;
    ThrongPoint seen = {ground.x, -ground.y};
    if (!layout->is_plan && !throng_camera_project(&sheet->run->camera, ground, 0, &seen))
        return false;
    *at = throng_add(layout->origin, throng_scale(seen, layout->scale));
    /* Cairo's fixed-point coordinates wrap round far outside the sheet. */
    return throng_length(*at) < 40 * LONGER_SIDE;
}

ThrongPoints throng_sheet_path(const ThrongSheet *sheet, ThrongPoints ground) {
    ThrongPoints path = {g_new(ThrongPoint, ground.count + 1), 0};
    for (int i = 0; i < ground.count; i++) {
        ThrongPoint at;
        if (!throng_sheet_place(sheet, ground.points[i], &at))
            continue;
        bool is_end = path.count == 0 || i == ground.count - 1;
        if (is_end || throng_distance(at, path.points[path.count - 1]) >= LEAST_STEP)
            path.points[path.count++] = at;
    }
    return path;
}

void throng_sheet_trace(ThrongSheet *sheet, ThrongPoints ground, bool closed) {
    ThrongPoints path = throng_sheet_path(sheet, ground);
    throng_pen_trace(&sheet->pen, path.points, path.count);
    if (closed)
        cairo_close_path(sheet->pen.cairo);
    throng_points_clear(&path);
}

double throng_round_step(double value) {
    double decade = pow(10, floor(log10(value)));
    return decade * (value <= decade ? 1 : value <= 2 * decade ? 2 : value <= 5 * decade ? 5 : 10);
}
