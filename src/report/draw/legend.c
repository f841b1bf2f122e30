#include "report/draw/legend.h"

static const double MARGIN = 12, LINE = 19, TEXT = 12.5, MARK = 18, BAR = 260;

ThrongWords throng_ramp_tick(const ThrongRamp *ramp, int tick) {
    double step = ramp->most / (THRONG_RAMP_COLOURS - 1);
    int decimals = 0;
    while (tick && decimals < 6 && fabs(remainder(step * pow(10, decimals), 1)) > 1e-6)
        decimals++;
    return throng_words_number(tick * step, decimals);
}

ThrongColour throng_ramp_colour(const ThrongRamp *ramp, double value) {
    double along = CLAMP(value / ramp->most, 0, 1) * (THRONG_RAMP_COLOURS - 1);
    int below = MIN((int)along, THRONG_RAMP_COLOURS - 2);
    return throng_colour_mix(ramp->colours[below], ramp->colours[below + 1], along - below);
}

/* Takes `width` from the line, or from a new one, and returns where that room starts. */
static ThrongPoint take_room(const ThrongPen *pen, ThrongPoint *cursor, double width, double gap) {
    if (cursor->x > MARGIN && cursor->x + width > pen->width - MARGIN)
        *cursor = (ThrongPoint){MARGIN, cursor->y + LINE};
    ThrongPoint start = *cursor;
    cursor->x += width + gap;
    return start;
}

static void write_words(ThrongPen *pen, ThrongPoint *cursor, const char *text, bool bold, ThrongColour colour) {
    g_autofree char *joined = throng_words_unbroken(text);
    g_auto(GStrv) words = g_strsplit(joined, " ", -1);
    for (char **word = words; *word; word++) {
        ThrongPoint at = take_room(pen, cursor, throng_pen_measure(pen, *word, TEXT, bold), 0.35 * TEXT);
        throng_pen_text(pen, *word, at, 0, TEXT, bold, colour);
    }
}

static void draw_key(ThrongPen *pen, ThrongPoint *cursor, const ThrongKey *key) {
    ThrongPoint at = take_room(pen, cursor, MARK + 5 + throng_pen_measure(pen, key->label.text, TEXT, false), 16);
    throng_pen_text(pen, key->label.text, (ThrongPoint){at.x + MARK + 5, at.y}, 0, TEXT, false, THRONG_INK);
    if (key->mark == THRONG_MARK_RING) {
        cairo_arc(pen->cairo, at.x + MARK / 2, at.y, 5, 0, 2 * G_PI);
        throng_pen_stroke(pen, key->colour, 2.5);
    } else {
        double height = key->mark == THRONG_MARK_LINE ? 4 : 12;
        cairo_rectangle(pen->cairo, at.x, at.y - height / 2, MARK, height);
        throng_pen_fill(pen, key->colour);
    }
}

static double draw_ramp(ThrongPen *pen, const ThrongRamp *ramp, double y) {
    double left = MARGIN + 4;
    for (int x = 0; x < BAR; x++) {
        throng_pen_colour(pen, throng_ramp_colour(ramp, ramp->most * x / BAR), 1);
        cairo_rectangle(pen->cairo, left + x, y - 6, 2, 12);
        cairo_fill(pen->cairo);
    }
    for (int tick = 0; tick < THRONG_RAMP_COLOURS; tick++) {
        ThrongPoint at = {left + BAR * tick / (THRONG_RAMP_COLOURS - 1), y + 0.85 * LINE};
        throng_pen_text(pen, throng_ramp_tick(ramp, tick).text, at, 0.5, TEXT, false, THRONG_INK);
    }
    throng_pen_text(pen, ramp->unit.text, (ThrongPoint){left + BAR + 12, y}, 0, TEXT, false, THRONG_INK);
    return y + 0.85 * LINE;
}

double throng_legend_draw(ThrongPen *pen, const ThrongSheet *sheet, const char *title, double top) {
    ThrongPoint cursor = {MARGIN, top + MARGIN + TEXT / 2};
    write_words(pen, &cursor, throng_words("%s.", title).text, true, THRONG_INK);
    write_words(pen, &cursor, sheet->caption->str, false, THRONG_GREY);
    if (sheet->keys->len > 0)
        cursor = (ThrongPoint){MARGIN, cursor.y + LINE + 3};
    for (guint i = 0; i < sheet->keys->len; i++)
        draw_key(pen, &cursor, &g_array_index(sheet->keys, ThrongKey, i));
    if (sheet->ramp.colours)
        cursor.y = draw_ramp(pen, &sheet->ramp, cursor.y + LINE + 3);
    return cursor.y + TEXT / 2 + MARGIN;
}
