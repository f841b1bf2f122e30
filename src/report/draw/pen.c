#include "report/draw/pen.h"

enum {
    LONGEST_LABEL = 24, /* characters */
    LABEL_TRIES = 9,
};

static const double CASING_WIDTH = 1.6, CASING_OPACITY = 0.7;

ThrongPen throng_pen_new(cairo_surface_t *surface, double width, double height, double zoom, ThrongColour casing) {
    cairo_t *cairo = cairo_create(surface);
    cairo_scale(cairo, zoom, zoom);
    cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
    cairo_set_line_cap(cairo, CAIRO_LINE_CAP_ROUND);
    cairo_set_tolerance(cairo, 0.25);
    cairo_font_options_t *font = cairo_font_options_create();
    cairo_font_options_set_antialias(font, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_metrics(font, CAIRO_HINT_METRICS_OFF);
    cairo_set_font_options(cairo, font);
    cairo_font_options_destroy(font);
    return (ThrongPen){
        cairo, width, height, casing, {0, 0, width, height}, g_array_new(FALSE, FALSE, sizeof(ThrongBox))};
}

void throng_pen_clear(ThrongPen *pen) {
    g_clear_pointer(&pen->cairo, cairo_destroy);
    g_clear_pointer(&pen->labels, g_array_unref);
}

ThrongColour throng_palette(int index) {
    static const ThrongColour colours[] = {0x1f8fff, 0xff9500, 0x00bf8f, 0xe857c4, 0xe8d21d, 0x9467f0,
                                           0x3fd2ee, 0xb5713a, 0x9bd13b, 0xff9aa2, 0x2f6f73, 0x8c2d5b};
    return colours[(unsigned)index % G_N_ELEMENTS(colours)];
}

ThrongColour throng_colour_mix(ThrongColour from, ThrongColour to, double share) {
    ThrongColour mixed = 0;
    for (int shift = 0; shift < 24; shift += 8)
        mixed |= (ThrongColour)((from >> shift & 255) * (1 - share) + (to >> shift & 255) * share + 0.001) << shift;
    return mixed;
}

ThrongRaster throng_surface_raster(cairo_surface_t *surface) {
    cairo_surface_flush(surface);
    return (ThrongRaster){cairo_image_surface_get_data(surface), cairo_image_surface_get_width(surface),
                          cairo_image_surface_get_height(surface), cairo_image_surface_get_stride(surface)};
}

void throng_surface_fill(cairo_surface_t *surface, const ThrongPicture *picture) {
    throng_raster_fill(throng_surface_raster(surface), picture);
    cairo_surface_mark_dirty(surface);
}

static double channel(ThrongColour colour, int shift) {
    return (colour >> shift & 255) / 255.0;
}

void throng_pen_colour(ThrongPen *pen, ThrongColour colour, double opacity) {
    cairo_set_source_rgba(pen->cairo, channel(colour, 16), channel(colour, 8), channel(colour, 0), opacity);
}

void throng_pen_trace(ThrongPen *pen, const ThrongPoint *points, int count) {
    cairo_new_sub_path(pen->cairo);
    for (int i = 0; i < count; i++)
        cairo_line_to(pen->cairo, points[i].x, points[i].y);
}

static void case_path(ThrongPen *pen, double width) {
    throng_pen_colour(pen, pen->casing, CASING_OPACITY);
    cairo_set_line_width(pen->cairo, width + CASING_WIDTH);
    cairo_stroke_preserve(pen->cairo);
}

void throng_pen_stroke(ThrongPen *pen, ThrongColour colour, double width) {
    case_path(pen, width);
    throng_pen_colour(pen, colour, 1);
    cairo_set_line_width(pen->cairo, width);
    cairo_stroke(pen->cairo);
}

void throng_pen_fill(ThrongPen *pen, ThrongColour colour) {
    case_path(pen, 0);
    throng_pen_colour(pen, colour, 1);
    cairo_fill(pen->cairo);
}

void throng_pen_dot(ThrongPen *pen, ThrongPoint at, double radius, ThrongColour colour) {
    cairo_new_sub_path(pen->cairo);
    cairo_arc(pen->cairo, at.x, at.y, radius, 0, 2 * G_PI);
    throng_pen_fill(pen, colour);
}

void throng_pen_ring(ThrongPen *pen, ThrongPoint at, double radius, ThrongColour colour) {
    cairo_new_sub_path(pen->cairo);
    cairo_arc(pen->cairo, at.x, at.y, radius, 0, 2 * G_PI);
    throng_pen_colour(pen, THRONG_WHITE, 1);
    cairo_set_line_width(pen->cairo, 7);
    cairo_stroke_preserve(pen->cairo);
    throng_pen_colour(pen, colour, 1);
    cairo_set_line_width(pen->cairo, 3.5);
    cairo_stroke(pen->cairo);
}

void throng_pen_arrowhead(ThrongPen *pen, ThrongPoint at, ThrongPoint direction, double size) {
    double length = throng_length(direction);
    if (!(length > 0))
        return;
    ThrongPoint along = throng_scale(direction, size / 2 / length), across = {-0.85 * along.y, 0.85 * along.x};
    ThrongPoint base = throng_subtract(at, along);
    ThrongPoint corners[] = {throng_add(at, along), throng_add(base, across), throng_subtract(base, across)};
    throng_pen_trace(pen, corners, 3);
    cairo_close_path(pen->cairo);
}

void throng_pen_arrow(ThrongPen *pen, ThrongPoint from, ThrongPoint to, ThrongColour colour, double width) {
    throng_pen_trace(pen, (ThrongPoint[]){from, to}, 2);
    throng_pen_stroke(pen, colour, width);
    throng_pen_arrowhead(pen, to, throng_subtract(to, from), 3 + 2.5 * width);
    throng_pen_fill(pen, colour);
}

double throng_pen_measure(ThrongPen *pen, const char *text, double size, bool bold) {
    cairo_select_font_face(pen->cairo, "DejaVu Sans", CAIRO_FONT_SLANT_NORMAL,
                           bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(pen->cairo, size);
    cairo_text_extents_t extents;
    cairo_text_extents(pen->cairo, text, &extents);
    return extents.x_advance;
}

void throng_pen_text(ThrongPen *pen, const char *text, ThrongPoint at, double anchor, double size, bool bold,
                     ThrongColour colour) {
    double width = throng_pen_measure(pen, text, size, bold);
    throng_pen_colour(pen, colour, 1);
    cairo_move_to(pen->cairo, at.x - anchor * width, at.y + 0.36 * size);
    cairo_show_text(pen->cairo, text);
    cairo_new_path(pen->cairo);
}

static bool is_free(const ThrongPen *pen, ThrongBox box) {
    for (guint i = 0; i < pen->labels->len; i++)
        if (throng_box_shared_area(box, g_array_index(pen->labels, ThrongBox, i)) > 0)
            return false;
    return true;
}

/* Tries the place itself, then ever further below and above it. */
static ThrongBox find_room(const ThrongPen *pen, ThrongPoint at, double width, double height) {
    ThrongBox first = {0}, room = pen->room;
    for (int try = 0; try < LABEL_TRIES; try++) {
        int rows = try % 2 ? (try + 1) / 2 : -try / 2;
        double left = at.x - width / 2, top = at.y - height / 2 + rows * (height + 2);
        ThrongBox box = {CLAMP(left, room.left + 2, room.left + room.width - width - 2),
                         CLAMP(top, room.top + 2, room.top + room.height - height - 2), width, height};
        if (is_free(pen, box))
            return box;
        if (try == 0)
            first = box;
    }
    return first;
}

/* One character that Cairo refuses would end all drawing, and names come from users. */
static char *printable(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *shown = g_string_new(NULL);
    const char *next = valid;
    for (int i = 0; *next && i < LONGEST_LABEL; i++, next = g_utf8_next_char(next)) {
        gunichar character = g_utf8_get_char(next);
        g_string_append_unichar(shown, g_unichar_isprint(character) ? character : ' ');
    }
    return g_string_free(g_string_append(shown, *next ? "…" : ""), FALSE);
}

void throng_pen_label(ThrongPen *pen, const char *text, ThrongPoint at, double size, ThrongColour plate) {
    g_autofree char *shown = printable(text);
    double height = 1.45 * size, width = MAX(throng_pen_measure(pen, shown, size, true) + 0.7 * size, height);
    ThrongBox box = find_room(pen, at, width, height);
    g_array_append_val(pen->labels, box);
    cairo_rectangle(pen->cairo, box.left, box.top, width, height);
    throng_pen_fill(pen, plate);
    bool is_light = 0.3 * channel(plate, 16) + 0.59 * channel(plate, 8) + 0.11 * channel(plate, 0) > 0.56;
    throng_pen_text(pen, shown, (ThrongPoint){box.left + width / 2, box.top + height / 2}, 0.5, size, true,
                    is_light ? THRONG_INK : THRONG_WHITE);
}

void throng_pen_image(ThrongPen *pen, cairo_surface_t *image, ThrongBox place, double opacity) {
    cairo_save(pen->cairo);
    cairo_translate(pen->cairo, place.left, place.top);
    cairo_scale(pen->cairo, place.width / (double)cairo_image_surface_get_width(image),
                place.height / (double)cairo_image_surface_get_height(image));
    cairo_set_source_surface(pen->cairo, image, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(pen->cairo), CAIRO_FILTER_BILINEAR);
    cairo_paint_with_alpha(pen->cairo, opacity);
    cairo_restore(pen->cairo);
}
