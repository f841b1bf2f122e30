/* The parts of the picture that move together, each in the colour of its flow, with arrows for their motion. */
#include "flow/segments/footing.h"
#include "report/draw/layers.h"
#include "run/summary.h"

static const double TINT = 0.5, FAINT_TINT = 0.3, ARROW_LENGTH = 24, ARROW_GAP = 56;
/* Of a square of the arrows' lattice: a segment that covers less of it gets no arrow there. */
static const double LEAST_COVER = 0.1;

/* One segment can hold parts of several flows, so its flow is looked up anew in each square of this many cells. */
enum {
    LOOKUP_CELLS = 4
};

static int flow_in_square(const ThrongRun *run, const ThrongSegment *segment, int column, int row) {
    ThrongPoint px = {column + 0.5, row + 0.5}, ground;
    px = throng_scale(px, LOOKUP_CELLS * throng_segments_cell_px(run->segments));
    return throng_camera_locate(&run->camera, px, THRONG_CHEST_M, &ground)
               ? throng_flows_at(&run->flows, ground, segment->velocity)
               : 0;
}

/* Marks in `used` the ids of the flows that it draws. */
static void tint(ThrongSheet *sheet, const ThrongImagePlane *labels, const ThrongSegmentation *segmentation,
                 double opacity, bool *used) {
    size_t size = (size_t)(labels->width / LOOKUP_CELLS + 1) * THRONG_MOST_SEGMENTS;
    g_autofree uint8_t *flows = g_new0(uint8_t, size); /* for a row of squares, by label: one more than the id */
    g_autoptr(cairo_surface_t) tints = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, labels->width, labels->height);
    ThrongRaster raster = throng_surface_raster(tints);
    for (int y = 0; y < raster.height; y++) {
        uint32_t *row = throng_raster_row(raster, y);
        if (y % LOOKUP_CELLS == 0)
            memset(flows, 0, size);
        for (int x = 0; x < raster.width; x++) {
            int label = throng_row(labels, y)[x];
            if (!label)
                continue;
            uint8_t *flow = &flows[x / LOOKUP_CELLS * THRONG_MOST_SEGMENTS + label - 1];
            if (!*flow)
                *flow = (uint8_t)(1 + flow_in_square(sheet->run, &segmentation->segments[label - 1], x / LOOKUP_CELLS,
                                                     y / LOOKUP_CELLS));
            used[*flow - 1] = true;
            row[x] = 0xff000000 | throng_flow_colour(*flow - 1);
        }
    }
    cairo_surface_mark_dirty(tints);
    double cell = throng_segments_cell_px(sheet->run->segments) * sheet->layout.scale;
    throng_pen_image(&sheet->pen, tints, (ThrongBox){0, 0, raster.width * cell, raster.height * cell}, opacity);
}

/* Adds an arrow to the current path. */
static void trace_motion(ThrongSheet *sheet, ThrongPoint px, ThrongPoint velocity) {
    ThrongPoint ground, ahead, at = throng_scale(px, sheet->layout.scale);
    if (!(throng_length(velocity) >= THRONG_WALKING_M_S / 2) ||
        !throng_camera_locate(&sheet->run->camera, px, 0, &ground) ||
        !throng_sheet_place(sheet, throng_add(ground, throng_scale(velocity, 0.2)), &ahead) ||
        !(throng_distance(at, ahead) > 0.01))
        return;
    ThrongPoint half = throng_scale(throng_subtract(ahead, at), ARROW_LENGTH / 2 / throng_distance(at, ahead));
    throng_pen_trace(&sheet->pen, (ThrongPoint[]){throng_subtract(at, half), throng_add(at, half)}, 2);
    throng_pen_arrowhead(&sheet->pen, throng_add(at, half), half, 5);
}

/* The label that covers most of a square of cells, if it covers enough, and its centre there in cells. */
static int main_label(const ThrongImagePlane *labels, int left, int top, int side, ThrongPoint *centre) {
    int cells[THRONG_MOST_SEGMENTS + 1] = {0}, best = 1;
    ThrongPoint sums[THRONG_MOST_SEGMENTS + 1] = {{0}};
    for (int y = top; y < MIN(top + side, labels->height); y++) {
        for (int x = left; x < MIN(left + side, labels->width); x++) {
            int label = throng_row(labels, y)[x];
            sums[label] = throng_add(sums[label], (ThrongPoint){x + 0.5, y + 0.5});
            if (++cells[label] > cells[best] && label)
                best = label;
        }
    }
    if (cells[best] <= LEAST_COVER * side * side)
        return 0;
    *centre = throng_scale(sums[best], 1.0 / cells[best]);
    return best;
}

static void draw_arrows(ThrongSheet *sheet, const ThrongImagePlane *labels, const ThrongSegmentation *segmentation) {
    int cell_px = throng_segments_cell_px(sheet->run->segments);
    int side = (int)ceil(ARROW_GAP / sheet->layout.scale / cell_px);
    for (int top = 0; top < labels->height; top += side) {
        for (int left = 0; left < labels->width; left += side) {
            ThrongPoint centre;
            int label = main_label(labels, left, top, side, &centre);
            if (label)
                trace_motion(sheet, throng_scale(centre, cell_px), segmentation->segments[label - 1].velocity);
        }
    }
    throng_pen_stroke(&sheet->pen, THRONG_WHITE, 2.2);
}

ThrongSegmentation throng_draw_tints(ThrongSheet *sheet, const ThrongMoment *moment, bool in_full) {
    const ThrongSegments *segments = sheet->run->segments;
    int index = throng_segments_count(segments) > 0 ? throng_segments_find(segments, moment->time_s) : -1;
    if (index < 0)
        return (ThrongSegmentation){0};
    ThrongSegmentation segmentation = throng_segments_get(segments, index);
    ThrongImagePlane labels = throng_segments_labels(segments, index);
    bool used[THRONG_MOST_FLOWS + 1] = {false};
    tint(sheet, &labels, &segmentation, in_full ? TINT : FAINT_TINT, used);
    if (in_full) {
        draw_arrows(sheet, &labels, &segmentation);
        throng_key_flows(sheet, THRONG_MARK_AREA, used);
    }
    throng_plane_clear(&labels);
    return segmentation;
}

/* The calibrated count of the moment's frame; NaN if there is none. */
static double people_in_view(const ThrongMoment *moment) {
    const ThrongRun *run = moment->run;
    ThrongCountRow row = {0};
    int index = moment->frame - run->input.first_frame;
    if (throng_run_has(run, THRONG_STAGE_COUNTS) && index >= 0 &&
        index < throng_spill_count(run->counts, ThrongCountRow))
        throng_spill_get(run->counts, index, &row);
    return row.frame == moment->frame ? row.count : NAN;
}

bool throng_draw_segments(ThrongSheet *sheet, const ThrongMoment *moment) {
    const ThrongRun *run = sheet->run;
    if (throng_segments_count(run->segments) == 0)
        return false;
    throng_sheet_veil(sheet);
    ThrongSegmentation segmentation = throng_draw_tints(sheet, moment, true);
    double calibration = people_in_view(moment) / segmentation.people;
    g_string_append_printf(sheet->caption, "%s at %s",
                           segmentation.count ? "The people who moved together" : "No motion was found",
                           throng_words_time(run, moment->time_s).text);
    for (int i = 0; i < segmentation.count; i++) {
        const ThrongSegment *segment = &segmentation.segments[i];
        int people = (int)fmin(fmax(round(calibration * segment->people), 1), 1e6);
        g_string_append(sheet->caption, i ? ", " : ": ");
        if (isfinite(calibration))
            g_string_append_printf(sheet->caption, "about %s ", throng_words_counted(people, "person", "people").text);
        g_string_append_printf(sheet->caption, "at %s m/s",
                               throng_words_number(throng_length(segment->velocity), 1).text);
    }
    g_string_append_c(sheet->caption, '.');
    if (segmentation.count > 0 && throng_camera_is_estimated(&run->camera))
        g_string_append_printf(sheet->caption, " Speeds rest on an %s.", throng_words_estimate(run).text);
    return true;
}
