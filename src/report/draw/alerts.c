/* Where the alerts were raised. */
#include "report/draw/layers.h"

enum {
    MOST_ALERTS = 12,
    MOST_TITLED = 3, /* more titles would hide each other's rings */
};

static const double RING_RADIUS = 14;

static void outline(ThrongSheet *sheet, const ThrongAlert *alert) {
    ThrongPoint corners[] = {alert->low, {alert->high.x, alert->low.y}, alert->high, {alert->low.x, alert->high.y}};
    throng_sheet_trace(sheet, (ThrongPoints){corners, G_N_ELEMENTS(corners)}, true);
    throng_pen_colour(&sheet->pen, THRONG_DANGER, 0.14);
    cairo_fill_preserve(sheet->pen.cairo);
    throng_pen_stroke(&sheet->pen, THRONG_DANGER, 1.5);
}

static void ring(ThrongSheet *sheet, const ThrongAlert *alert, int id) {
    ThrongPoint at;
    if (!throng_sheet_place(sheet, alert->at, &at))
        return;
    throng_pen_ring(&sheet->pen, at, RING_RADIUS, THRONG_DANGER);
    bool is_titled = sheet->run->alerts.count <= MOST_TITLED;
    ThrongWords label =
        is_titled ? throng_words("%d: %s", id, throng_alert_words(alert->kind)->title) : throng_words("%d", id);
    throng_pen_label(&sheet->pen, label.text, (ThrongPoint){at.x, at.y - RING_RADIUS - 17}, 16, THRONG_DANGER);
}

bool throng_draw_alerts(ThrongSheet *sheet, const ThrongMoment *moment) {
    (void)moment;
    const ThrongAlerts *alerts = &sheet->run->alerts;
    int shown = MIN(alerts->count, MOST_ALERTS);
    if (shown == 0)
        return false;
    for (int i = 0; i < shown; i++)
        outline(sheet, &alerts->alerts[i]);
    for (int i = 0; i < shown; i++)
        ring(sheet, &alerts->alerts[i], i + 1);
    g_string_append(sheet->caption,
                    "A rectangle of floor holds all that each covered, and a ring marks where it was worst.");
    if (shown < alerts->count)
        g_string_append_printf(sheet->caption, " The first %d of %d are drawn.", shown, alerts->count);
    return true;
}
