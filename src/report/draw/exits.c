/* What a simulation adds to a plan: levels, exits, gates, stalls and congestion. */
#include "report/draw/layers.h"
#include "report/draw/legend.h"

enum {
    MOST_NAMED = 8 /* more names would cover the picture */
};

static const ThrongColour EXIT = THRONG_EXIT_COLOUR, STALL = 0xc62828, GATE = 0x7a4fd0;
static const ThrongColour CONGESTION[THRONG_RAMP_COLOURS] = {0xfff3e0, 0xffcc80, 0xfb8c00, 0xd84315, 0x6d1b00};
static const double LABEL_SIZE = 14, STAIR_LABEL_SIZE = 10, ABOVE_LEVEL_M = 1.2;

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

/* Each level is named above its top left corner, and each stair where there is room. */
static void name_pieces(ThrongSheet *sheet, const ThrongLevels *levels) {
    for (int i = 0; levels && i < (int)levels->pieces->len; i++) {
        const ThrongPiece *piece = throng_piece_of(levels, i);
        const char *name = throng_piece_name(levels, i);
        double size = throng_piece_stair(levels, i) < 0 ? LABEL_SIZE : STAIR_LABEL_SIZE;
        size = fmin(size, size * (piece->high.x - piece->low.x) * sheet->layout.scale /
                              throng_pen_measure(&sheet->pen, name, size, true));
        ThrongPoint at;
        if (throng_sheet_place(sheet, (ThrongPoint){(piece->low.x + piece->high.x) / 2, piece->high.y - ABOVE_LEVEL_M},
                               &at))
            throng_pen_text(&sheet->pen, name, at, 0.5, size, true, THRONG_INK);
    }
}

bool throng_draw_congestion(ThrongSheet *sheet, G_GNUC_UNUSED const ThrongMoment *moment) {
    const ThrongSimulated *simulated = sheet->run->simulated;
    g_autoptr(GArray) squares = simulated ? throng_simulated_congestion(simulated) : NULL;
    if (!squares || !squares->len || !sheet->run->site.walkable_wkt)
        return false;
    double quarter_s =
        throng_round_step(g_array_index(squares, ThrongCongestion, 0).seconds / (THRONG_RAMP_COLOURS - 1));
    sheet->ramp = (ThrongRamp){CONGESTION, quarter_s * (THRONG_RAMP_COLOURS - 1), throng_words("s")};
    g_autoptr(ThrongShape) walkable = throng_shape_read(sheet->run->site.walkable_wkt);
    for (guint i = 0; i < squares->len; i++) {
        ThrongCongestion square = g_array_index(squares, ThrongCongestion, i);
        double half_m = THRONG_CONGESTION_CELL_M / 2.0;
        /* With Cairo's clip, an SVG would repeat all the walls for each square. */
        g_autoptr(ThrongShape) floor =
            GEOSClipByRect_r(throng_geos(), walkable, square.at.x - half_m, square.at.y - half_m, square.at.x + half_m,
                             square.at.y + half_m);
        if (floor)
            throng_trace_shape(sheet, floor);
        throng_pen_colour(&sheet->pen, throng_ramp_colour(&sheet->ramp, square.seconds), 1);
        cairo_fill(sheet->pen.cairo);
    }
    g_string_append(sheet->caption, "For how long three or more people queued in each square of 2 m");
    g_string_append(sheet->caption, simulated->outcomes->len > 1 ? ", as the mean over the seeds." : ".");
    return true;
}

void throng_draw_exits(ThrongSheet *sheet) {
    const ThrongSimulated *simulated = sheet->run->simulated;
    if (!simulated)
        return;
    const ThrongOutcome *outcome = throng_simulated_outcome(simulated, 0);
    name_pieces(sheet, simulated->levels);
    for (guint i = 0; i < simulated->gates->len; i++) {
        throng_sheet_trace(sheet, g_array_index(simulated->gates, ThrongPoints, i), false);
        throng_pen_stroke(&sheet->pen, GATE, 2);
    }
    for (guint i = 0; i < simulated->exits->len; i++)
        draw_exit(sheet, g_array_index(simulated->exits, ThrongPoints, i),
                  simulated->exits->len <= MOST_NAMED ? g_array_index(outcome->exits, ThrongExitUse, i).name : NULL);
    ThrongPoint at;
    for (guint i = 0; i < MIN(outcome->stalls->len, MOST_NAMED); i++)
        if (throng_sheet_place(sheet, g_array_index(outcome->stalls, ThrongStall, i).at, &at))
            throng_pen_label(&sheet->pen, "stall", at, LABEL_SIZE, STALL);
}
