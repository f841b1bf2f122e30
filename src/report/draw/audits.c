/* An audited frame, with a mark on each person who was counted in it. */
#include "report/draw/layers.h"

bool throng_draw_audit(ThrongSheet *sheet, const ThrongMoment *moment) {
    const ThrongAuditedFrame *audited = sheet->run->audited;
    while (audited->still.frame != moment->frame)
        audited++;
    const GArray *heads = audited->heads;
    double radius = CLAMP(0.1 * sqrt(sheet->layout.width * sheet->layout.height / (heads->len + 1)), 1.2, 4);
    const ThrongColour colour = 0xffd400;
    for (guint i = 0; i < heads->len; i++)
        throng_pen_dot(&sheet->pen, throng_scale(g_array_index(heads, ThrongPoint, i), sheet->layout.scale), radius,
                       colour);
    throng_sheet_key(sheet, THRONG_MARK_AREA, colour, throng_words("A person counted"));
    g_string_append_printf(sheet->caption, "Frame %d, at %s: the reference network counted %s.", moment->frame,
                           throng_words_time(sheet->run, moment->time_s).text,
                           throng_words_counted((int)heads->len, "person", "people").text);
    return true;
}
