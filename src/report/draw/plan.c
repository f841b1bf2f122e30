#include "report/draw/plan.h"

static const double WIDTH = 800, LEAST_HEIGHT = 260, MOST_HEIGHT = 560;
static const double LEFT = 52, TOP = 10, RIGHT = 14, BOTTOM = 50, TEXT = 16;
static const double LEAST_SIDE_M = 3, MARGIN_SHARE = 0.04, TICK_GAP = 70;
/* Near the horizon a pixel is many metres, so a few stray people would shrink the plan to nothing. */
static const double STRAY_SHARE = 0.004;
static const ThrongColour RULE = 0x8794a1;

/* The first and the last of `count` sums between which all but the strays lie. */
static void trim_strays(const double *people, int count, int *first, int *last) {
    double total = 0;
    for (int i = 0; i < count; i++)
        total += people[i];
    *first = 0;
    *last = count - 1;
    for (double spare = STRAY_SHARE * total; *first < *last && spare >= people[*first];)
        spare -= people[(*first)++];
    for (double spare = STRAY_SHARE * total; *last > *first && spare >= people[*last];)
        spare -= people[(*last)--];
}

static void add_crowd(const ThrongMeasureMaps *maps, ThrongPoint *low, ThrongPoint *high) {
    const ThrongGrid *grid = &maps->grid;
    g_autofree double *by_column = g_new0(double, grid->columns), *by_row = g_new0(double, grid->rows);
    bool anyone = false;
    for (int cell = 0; cell < throng_grid_size(grid); cell++) {
        if (!(maps->density[cell] > 0))
            continue;
        by_column[cell % grid->columns] += maps->density[cell];
        by_row[cell / grid->columns] += maps->density[cell];
        anyone = true;
    }
    if (!anyone)
        return;
    int left = 0, right = 0, bottom = 0, top = 0;
    trim_strays(by_column, grid->columns, &left, &right);
    trim_strays(by_row, grid->rows, &bottom, &top);
    throng_extent_add(low, high, throng_add(grid->origin, throng_scale((ThrongPoint){left, bottom}, grid->cell_m)));
    throng_extent_add(low, high,
                      throng_add(grid->origin, throng_scale((ThrongPoint){right + 1, top + 1}, grid->cell_m)));
}

static void add_marks(const ThrongRun *run, ThrongPoint *low, ThrongPoint *high) {
    const ThrongSite *site = &run->site;
    for (int i = 0; i < site->line_count; i++) {
        throng_extent_add(low, high, site->lines[i].from);
        throng_extent_add(low, high, site->lines[i].to);
    }
    for (int i = 0; i < site->zone_count; i++)
        for (int corner = 0; corner < site->zones[i].polygon.count; corner++)
            throng_extent_add(low, high, site->zones[i].polygon.points[corner]);
    for (int i = 0; site->levels && i < (int)site->levels->pieces->len; i++) {
        throng_extent_add(low, high, throng_piece_of(site->levels, i)->low);
        throng_extent_add(low, high, throng_piece_of(site->levels, i)->high);
    }
    for (int i = 0; i < run->alerts.count; i++)
        throng_extent_add(low, high, run->alerts.alerts[i].at);
}

bool throng_plan_layout(const ThrongRun *run, ThrongLayout *layout) {
    ThrongPoint low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    if (run->input.is_video && run->measures)
        add_crowd(&run->measures->maps, &low, &high);
    else if (throng_tracks_count(run->trajectories) > 0)
        throng_tracks_extent(run->trajectories, &low, &high);
    if (!(low.x <= high.x))
        return false;
    add_marks(run, &low, &high);
    ThrongPoint size = throng_subtract(high, low), centre = throng_between(low, high, 0.5);
    double margin = 2 * MARGIN_SHARE * fmax(size.x, size.y);
    size = (ThrongPoint){fmax(size.x + margin, LEAST_SIDE_M), fmax(size.y + margin, LEAST_SIDE_M)};
    double width = WIDTH - LEFT - RIGHT, scale = fmin(width / size.x, MOST_HEIGHT / size.y);
    double height = round(fmax(size.y * scale, LEAST_HEIGHT));
    *layout = (ThrongLayout){
        .is_plan = true,
        .width = WIDTH,
        .height = TOP + height + BOTTOM,
        .scale = scale,
        .origin = {LEFT + width / 2 - centre.x * scale, TOP + height / 2 + centre.y * scale},
        .plot = {LEFT, TOP, width, height},
    };
    return true;
}

ThrongPoint throng_plan_ground(const ThrongLayout *layout, ThrongPoint at) {
    return (ThrongPoint){(at.x - layout->origin.x) / layout->scale, (layout->origin.y - at.y) / layout->scale};
}

static void draw_ticks(ThrongSheet *sheet, bool is_x) {
    const ThrongLayout *layout = &sheet->layout;
    ThrongBox plot = layout->plot;
    ThrongPoint corner = {plot.left, plot.top + plot.height}, least = throng_plan_ground(layout, corner);
    /* Map coordinates have many digits, and need the room. */
    double gap = throng_length(least) > 1e4 ? 1.5 * TICK_GAP : TICK_GAP, step = throng_round_step(gap / layout->scale);
    double from = is_x ? least.x : least.y, first = ceil(from / step);
    for (int tick = 0;; tick++) {
        double metres = (first + tick) * step, along = (metres - from) * layout->scale;
        if (!(along <= (is_x ? plot.width : plot.height)))
            break;
        ThrongPoint at = throng_add(corner, is_x ? (ThrongPoint){along, 0} : (ThrongPoint){0, -along});
        ThrongPoint end = is_x ? (ThrongPoint){at.x, plot.top} : (ThrongPoint){plot.left + plot.width, at.y};
        throng_pen_trace(&sheet->pen, (ThrongPoint[]){at, end}, 2);
        throng_pen_colour(&sheet->pen, RULE, 0.28);
        cairo_stroke(sheet->pen.cairo);
        ThrongWords number = throng_words_number(metres, step < 1);
        double size = is_x ? TEXT : fmin(TEXT, 1.55 * (LEFT - 6) / (double)strlen(number.text));
        throng_pen_text(&sheet->pen, number.text, throng_add(at, is_x ? (ThrongPoint){0, 14} : (ThrongPoint){-6, 0}),
                        is_x ? 0.5 : 1, size, false, THRONG_GREY);
    }
}

void throng_plan_begin(ThrongSheet *sheet) {
    ThrongPen *pen = &sheet->pen;
    ThrongBox plot = sheet->layout.plot;
    cairo_set_line_width(pen->cairo, 1);
    draw_ticks(sheet, true);
    draw_ticks(sheet, false);
    ThrongWords estimate = throng_words_estimate(sheet->run);
    ThrongWords title =
        *estimate.text ? throng_words("x and y in metres (%s)", estimate.text) : throng_words("x and y in metres");
    if (sheet->run->site.levels)
        title = throng_words("metres; the levels and stairs are drawn side by side");
    throng_pen_text(pen, title.text, (ThrongPoint){plot.left + plot.width / 2, plot.top + plot.height + 37}, 0.5, TEXT,
                    false, THRONG_GREY);
    cairo_rectangle(pen->cairo, plot.left, plot.top, plot.width, plot.height);
    throng_pen_colour(pen, RULE, 1);
    cairo_stroke_preserve(pen->cairo);
    cairo_clip(pen->cairo);
    pen->room = plot;
}
