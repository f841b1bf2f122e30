#include "report/draw/layers.h"

enum {
    MOST_NAMED = 8 /* more names would cover the picture */
};

static const ThrongColour EXIT = THRONG_EXIT_COLOUR, STALL = 0xc62828;
static const double LABEL_SIZE = 14;

static void draw_exit(ThrongSheet *sheet, ThrongPoints polygon, const char *name) {
    ThrongPoint at, middle = {0, 0};
    cairo_new_path(sheet->pen.cairo);
    for (int i = 0; i < polygon.count && throng_sheet_place(sheet, polygon.points[i], &at); i++) {
        cairo_line_to(sheet->pen.cairo, at.x, at.y);
        middle = throng_between(middle, at, 1.0 / (i + 1));
    }
    cairo_close_path(sheet->pen.cairo);
    throng_pen_colour(&sheet->pen, EXIT, 0.35);
    cairo_fill(sheet->pen.cairo);
    if (name)
        throng_pen_label(&sheet->pen, name, middle, LABEL_SIZE, EXIT);
}

void throng_draw_exits(ThrongSheet *sheet) {
    const ThrongSimulated *simulated = sheet->run->simulated;
    if (!simulated)
        return;
    const ThrongOutcome *outcome = throng_simulated_outcome(simulated, 0);
    for (guint i = 0; i < simulated->exits->len; i++)
        draw_exit(sheet, g_array_index(simulated->exits, ThrongPoints, i),
                  simulated->exits->len <= MOST_NAMED ? g_array_index(outcome->exits, ThrongExitUse, i).name : NULL);
    ThrongPoint at;
    for (guint i = 0; i < MIN(outcome->stalls->len, MOST_NAMED); i++)
        if (throng_sheet_place(sheet, g_array_index(outcome->stalls, ThrongStall, i).at, &at))
            throng_pen_label(&sheet->pen, "stall", at, LABEL_SIZE, STALL);
}
