/* Dominant flows as arrows, thicker for more people, with their sources, sinks and conflicts. */
#include "report/draw/layers.h"

enum {
    MOST_GATES = 12,
    MOST_CONFLICTS = 6,
};

static const ThrongColour SOURCE = 0x178a3f, SINK = 0x4b3aa8, OTHER = 0x9aa5b1;
static const double ARROW_GAP = 130, CONFLICT_RADIUS = 20;

ThrongColour throng_flow_colour(int id) {
    return id ? throng_palette(id - 1) : OTHER;
}

void throng_key_flows(ThrongSheet *sheet, ThrongLegendMark mark, const bool used[THRONG_MOST_FLOWS + 1]) {
    for (int id = 1; id <= THRONG_MOST_FLOWS; id++)
        if (used[id])
            throng_sheet_key(sheet, mark, throng_flow_colour(id), throng_words("flow %d", id));
    if (used[0])
        throng_sheet_key(sheet, mark, OTHER, throng_words("in no flow"));
}

/* The point `distance` along the path, and the direction there. */
static ThrongPoint walk_along(ThrongPoints path, double distance, ThrongPoint *direction) {
    int i = 1;
    for (; i < path.count - 1 && distance > throng_distance(path.points[i - 1], path.points[i]); i++)
        distance -= throng_distance(path.points[i - 1], path.points[i]);
    *direction = throng_subtract(path.points[i], path.points[i - 1]);
    double step = throng_length(*direction);
    return throng_between(path.points[i - 1], path.points[i], step > 0 ? MIN(distance / step, 1) : 0);
}

/* Moves a path to its own right, so that two flows that share a way in opposite directions both show. */
static void keep_right(ThrongPoints path, double distance) {
    ThrongPoint before = path.points[0];
    for (int i = 0; i < path.count; i++) {
        ThrongPoint along = throng_subtract(path.points[MIN(i + 1, path.count - 1)], before);
        before = path.points[i];
        if (throng_length(along) > 0)
            path.points[i] =
                throng_add(before, throng_scale((ThrongPoint){-along.y, along.x}, distance / throng_length(along)));
    }
}

/* Returns where its number belongs. */
static ThrongPoint draw_flow(ThrongSheet *sheet, const ThrongFlow *flow) {
    ThrongPoints path = throng_sheet_path(sheet, flow->path);
    ThrongPoint badge = {NAN, NAN}, direction;
    if (path.count > 1) {
        double width = 2 + 8 * sqrt(fmax(flow->share, 0));
        keep_right(path, width);
        if (flow->closed)
            path.points[path.count++] = path.points[0];
        double length = throng_path_length(path);
        throng_pen_trace(&sheet->pen, path.points, path.count);
        throng_pen_stroke(&sheet->pen, throng_flow_colour(flow->id), width);
        int arrows = CLAMP((int)(length / ARROW_GAP), 1, 12);
        for (int arrow = 1; arrow <= arrows; arrow++) {
            ThrongPoint at = walk_along(path, length * arrow / arrows, &direction);
            throng_pen_arrowhead(&sheet->pen, at, direction, 9 + 2 * width);
        }
        throng_pen_fill(&sheet->pen, throng_flow_colour(flow->id));
        badge = walk_along(path, length * (floor(arrows / 3.0) + 0.5) / arrows, &direction);
    }
    throng_points_clear(&path);
    return badge;
}

static void outline_gates(ThrongSheet *sheet, const ThrongGate *gates, int count, ThrongColour colour) {
    for (int i = 0; i < MIN(count, MOST_GATES); i++) {
        throng_sheet_trace(sheet, gates[i].outline, true);
        throng_pen_colour(&sheet->pen, colour, 0.22);
        cairo_fill_preserve(sheet->pen.cairo);
        throng_pen_colour(&sheet->pen, colour, 0.9);
        cairo_set_line_width(sheet->pen.cairo, 1.4);
        cairo_stroke(sheet->pen.cairo);
    }
}

/* A source and a sink often share a place, so their names stand `rise` off it. */
static void name_gates(ThrongSheet *sheet, const ThrongGate *gates, int count, const char *word, double rise,
                       ThrongColour colour) {
    ThrongPoint at;
    for (int i = 0; i < MIN(count, MOST_GATES); i++)
        if (throng_sheet_place(sheet, gates[i].at, &at))
            throng_pen_label(&sheet->pen, throng_words("%s %d", word, gates[i].id).text,
                             (ThrongPoint){at.x, at.y - rise}, 14, colour);
}

/* Flows that keep meeting at one place get one ring. */
static void ring_conflicts(ThrongSheet *sheet, const ThrongFlows *flows) {
    ThrongPoint rings[MOST_CONFLICTS];
    int count = 0;
    for (int i = 0; i < flows->conflict_count && count < MOST_CONFLICTS; i++) {
        bool is_new = throng_sheet_place(sheet, flows->conflicts[i].at, &rings[count]);
        for (int earlier = 0; is_new && earlier < count; earlier++)
            is_new = throng_distance(rings[earlier], rings[count]) > 2 * CONFLICT_RADIUS;
        if (!is_new)
            continue;
        throng_pen_ring(&sheet->pen, rings[count], CONFLICT_RADIUS, THRONG_DANGER);
        count++;
    }
    if (count > 0)
        throng_sheet_key(sheet, THRONG_MARK_RING, THRONG_DANGER, throng_words("conflict"));
}

bool throng_draw_flows(ThrongSheet *sheet, const ThrongMoment *moment) {
    (void)moment;
    const ThrongFlows *flows = &sheet->run->flows;
    if (!sheet->run->field || !throng_run_has(sheet->run, THRONG_STAGE_FLOWS))
        return false;
    throng_sheet_veil(sheet);
    outline_gates(sheet, flows->sources, flows->source_count, SOURCE);
    outline_gates(sheet, flows->sinks, flows->sink_count, SINK);
    int shown = flows->flow_count, percents[THRONG_MOST_FLOWS + 1];
    throng_flows_percents(flows, percents);
    ThrongPoint badges[THRONG_MOST_FLOWS];
    for (int i = shown - 1; i >= 0; i--)
        badges[i] = draw_flow(sheet, &flows->flows[i]);
    for (int i = 0; i < shown; i++) {
        const ThrongFlow *flow = &flows->flows[i];
        if (!isnan(badges[i].x))
            throng_pen_label(&sheet->pen, throng_words("%d", flow->id).text, badges[i], 16,
                             throng_flow_colour(flow->id));
        throng_sheet_key(sheet, THRONG_MARK_LINE, throng_flow_colour(flow->id),
                         throng_words("flow %d: %d %%", flow->id, percents[flow->id]));
    }
    if (shown && percents[0] > 0)
        throng_sheet_key(sheet, THRONG_MARK_LINE, OTHER, throng_words("other ways: %d %%", percents[0]));
    if (flows->source_count > 0)
        throng_sheet_key(sheet, THRONG_MARK_AREA, SOURCE, throng_words("source (In)"));
    if (flows->sink_count > 0)
        throng_sheet_key(sheet, THRONG_MARK_AREA, SINK, throng_words("sink (Out)"));
    ring_conflicts(sheet, flows);
    name_gates(sheet, flows->sources, flows->source_count, "In", 20, SOURCE);
    name_gates(sheet, flows->sinks, flows->sink_count, "Out", -20, SINK);
    g_string_append(sheet->caption, shown ? "The main routes, with their shares of the moving people."
                                          : "No route was taken often enough to be a flow.");
    return true;
}
