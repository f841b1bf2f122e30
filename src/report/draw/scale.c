/* A metre grid on the floor and figures of mean stature, so that a wrong scale is obvious. */
#include "report/draw/layers.h"
#include "scene/ground.h"

static const ThrongColour GRID = 0x7dfaff, FIGURE = 0xffe11a;

static void draw_paths(ThrongSheet *sheet, const GArray *paths, double opacity, double width) {
    for (guint i = 0; i < paths->len; i++) {
        const ThrongPoints *path = &g_array_index(paths, ThrongPoints, i);
        cairo_new_sub_path(sheet->pen.cairo);
        for (const ThrongPoint *px = path->points; px < path->points + path->count; px++)
            cairo_line_to(sheet->pen.cairo, px->x * sheet->layout.scale, px->y * sheet->layout.scale);
    }
    throng_pen_colour(&sheet->pen, GRID, opacity);
    cairo_set_line_width(sheet->pen.cairo, width);
    cairo_stroke(sheet->pen.cairo);
}

/* Returns the size of its squares; NaN if none can be made out. */
static double draw_grid(ThrongSheet *sheet) {
    ThrongMetreGrid grid = throng_metre_grid(&sheet->run->camera);
    draw_paths(sheet, grid.minor, 0.55, 0.7);
    draw_paths(sheet, grid.major, 0.95, 1.5);
    throng_metre_grid_clear(&grid);
    return grid.step_m;
}

/* A standing person, with the feet at `foot_px`. */
static bool draw_figure(ThrongSheet *sheet, ThrongPoint foot_px) {
    /* The right half from the neck down, in statures. */
    static const ThrongPoint half[] = {{0.03, 0.86}, {0.12, 0.82}, {0.15, 0.46}, {0.11, 0.46},
                                       {0.09, 0.70}, {0.08, 0.00}, {0.02, 0.00}, {0.00, 0.46}};
    const ThrongCamera *camera = &sheet->run->camera;
    ThrongPoint ground, head, foot = throng_scale(foot_px, sheet->layout.scale);
    double least = 0, most = 0;
    if (!throng_camera_locate(camera, foot_px, 0, &ground) ||
        !throng_camera_project(camera, ground, THRONG_STATURE_M, &head) ||
        !throng_ground_steps(camera, ground, 0.1, &least, &most))
        return false;
    head = throng_scale(head, sheet->layout.scale);
    ThrongPoint up = throng_subtract(head, foot);
    double height = throng_length(up);
    if (!(height > 2 && height < 2 * sheet->layout.height))
        return false;
    /* Seen from above, a person is foreshortened but no narrower. */
    double breadth = MAX(height, 0.7 * most * sheet->layout.scale * THRONG_STATURE_M / 0.1);
    ThrongPoint right = throng_scale((ThrongPoint){-up.y, up.x}, breadth / height);
    int count = G_N_ELEMENTS(half);
    for (int i = 0; i < 2 * count; i++) {
        ThrongPoint part = i < count ? half[i] : (ThrongPoint){-half[2 * count - 1 - i].x, half[2 * count - 1 - i].y};
        ThrongPoint at = throng_add(foot, throng_add(throng_scale(right, part.x), throng_scale(up, part.y)));
        cairo_line_to(sheet->pen.cairo, at.x, at.y);
    }
    cairo_close_path(sheet->pen.cairo);
    throng_pen_fill(&sheet->pen, FIGURE);
    throng_pen_dot(&sheet->pen, throng_add(foot, throng_scale(up, 0.935)), 0.065 * breadth, FIGURE);
    throng_pen_label(&sheet->pen, throng_words("%s m", throng_words_number(THRONG_STATURE_M, 2).text).text,
                     (ThrongPoint){foot.x, MIN(head.y, foot.y) - 12}, 11, FIGURE);
    return true;
}

/* Beside the nearest and the farthest person who is wholly in view, where the two are easily compared. */
static int draw_figures(ThrongSheet *sheet, const ThrongMoment *moment) {
    double width = sheet->run->input.width, height = sheet->run->input.height;
    ThrongPoint near = {0, 0}, far = {0, height};
    for (int n = 0; n < moment->people.count; n++) {
        ThrongBox box = throng_moment_sighting(moment, n).box;
        ThrongPoint beside = throng_box_foot(box);
        beside.x += (beside.x < width / 2 ? 1.2 : -1.2) * box.width;
        if (box.top < 0 || beside.y > height)
            continue;
        near = beside.y > near.y ? beside : near;
        far = beside.y < far.y ? beside : far;
    }
    if (near.y == 0)
        near = (ThrongPoint){0.35 * width, 0.88 * height};
    if (far.y >= near.y)
        far = (ThrongPoint){0.62 * width, 0.45 * height};
    int drawn = draw_figure(sheet, far);
    return drawn + draw_figure(sheet, near);
}

bool throng_draw_scale(ThrongSheet *sheet, const ThrongMoment *moment) {
    const ThrongRun *run = sheet->run;
    if (sheet->layout.is_plan || run->camera.source == THRONG_SCALE_NONE)
        return false;
    double step = draw_grid(sheet);
    if (isnan(step))
        g_string_append(sheet->caption, "The floor is too far off to draw a grid on, so the scale is probably wrong. ");
    else
        throng_sheet_key(sheet, THRONG_MARK_LINE, GRID, throng_words("%d m squares on the floor", (int)step));
    throng_draw_site(sheet);
    if (run->camera.knows_height && draw_figures(sheet, moment) > 0)
        throng_sheet_key(sheet, THRONG_MARK_AREA, FIGURE, throng_words("a person of average height"));
    g_string_append(sheet->caption,
                    "The grid should lie flat on the floor, and the figures match the people near them.");
    if (throng_camera_is_estimated(&run->camera))
        g_string_append_printf(sheet->caption, " This is an %s.", throng_words_estimate(run).text);
    return true;
}
