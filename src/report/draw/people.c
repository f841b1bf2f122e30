/* Single people and their groups: paths over the whole run, and who is where at one moment. */
#include "report/draw/layers.h"

enum {
    MOST_PATHS = 250,       /* more only hide each other */
    MOST_PATH_POINTS = 400, /* of someone who wanders for hours */
    MOST_NUMBERED = 25,     /* people in view whose ids still leave the picture readable */
    MOST_BOXED = 60,        /* and whose boxes do */
    MOST_DOTTED = 3000,     /* people whose dots on a plan can be told apart */
    SIZE_CLASSES = 3,       /* pairs, threes, larger */
};

/* In the overlay, a smaller person would be hidden by the ids around them. */
static const double LEAST_NUMBERED_HEIGHT = 36;
static const double TRAIL_S = 3, BODY_RADIUS_M = 0.17;

/* Spreads at most MOST_PATHS choices evenly over `count`. */
static int nth_shown(int n, int count) {
    return count > MOST_PATHS ? (int)((int64_t)n * count / MOST_PATHS) : n;
}

static void draw_path(ThrongPen *pen, ThrongPoints path, ThrongColour colour, double width) {
    if (path.count < 2)
        return;
    int stride = 1 + path.count / MOST_PATH_POINTS;
    ThrongPoint end = path.points[path.count - 1];
    for (int i = 0; i < path.count - 1; i += stride)
        cairo_line_to(pen->cairo, path.points[i].x, path.points[i].y);
    cairo_line_to(pen->cairo, end.x, end.y);
    throng_pen_arrowhead(pen, end, throng_subtract(end, path.points[MAX(path.count - 4, 0)]), 2 + 2.5 * width);
    throng_pen_colour(pen, colour, 0.85);
    cairo_set_line_width(pen->cairo, width);
    cairo_stroke(pen->cairo);
}

/* What the nth person present covers on the sheet. */
static ThrongBox body_of(const ThrongSheet *sheet, const ThrongMoment *moment, int n) {
    if (!sheet->layout.is_plan)
        return throng_box_scaled(throng_moment_sighting(moment, n).box, sheet->layout.scale);
    const ThrongTrack *track = &moment->people.present[n];
    ThrongPoint at = {0, 0};
    throng_sheet_place(sheet, track->at[moment->frame - track->first_frame], &at);
    double radius = MAX(BODY_RADIUS_M * sheet->layout.scale, 2.5);
    return (ThrongBox){at.x - radius, at.y - radius, 2 * radius, 2 * radius};
}

static void draw_body(ThrongSheet *sheet, const ThrongMoment *moment, int n, ThrongColour colour) {
    ThrongBox box = body_of(sheet, moment, n);
    if (sheet->layout.is_plan) {
        double radius = box.width / 2;
        throng_pen_dot(&sheet->pen, (ThrongPoint){box.left + radius, box.top + radius}, radius, colour);
        return;
    }
    bool hidden = throng_moment_sighting(moment, n).confidence == 0;
    cairo_set_dash(sheet->pen.cairo, (double[]){3, 5}, hidden ? 2 : 0, 0);
    cairo_rectangle(sheet->pen.cairo, box.left, box.top, box.width, box.height);
    throng_pen_stroke(&sheet->pen, colour, 1.4);
    cairo_set_dash(sheet->pen.cairo, NULL, 0, 0);
}

static void draw_id(ThrongSheet *sheet, const ThrongMoment *moment, int n, double size, ThrongColour colour) {
    ThrongBox box = body_of(sheet, moment, n);
    throng_pen_label(&sheet->pen, throng_words("%d", moment->people.present[n].id).text,
                     (ThrongPoint){box.left + box.width / 2, box.top - 0.9 * size}, size, colour);
}

bool throng_draw_tracks(ThrongSheet *sheet, const ThrongMoment *moment) {
    const ThrongRun *run = sheet->run;
    int count = throng_tracks_count(run->trajectories), shown = MIN(count, MOST_PATHS);
    if (count == 0)
        return false;
    throng_sheet_veil(sheet);
    bool used[THRONG_MOST_FLOWS + 1] = {false};
    for (int n = 0; n < shown; n++) {
        ThrongTrack track = throng_tracks_load(run->trajectories, nth_shown(n, count));
        ThrongPoints path = throng_sheet_path(sheet, (ThrongPoints){track.at, track.count});
        if (path.count > 1) {
            int flow = throng_track_flow(&run->flows, nth_shown(n, count));
            used[flow] = true;
            draw_path(&sheet->pen, path, throng_flow_colour(flow), shown > 100 ? 1.1 : 1.8);
        }
        throng_points_clear(&path);
        throng_track_clear(&track);
    }
    throng_key_flows(sheet, THRONG_MARK_LINE, used);
    if (shown < count)
        g_string_append_printf(sheet->caption, "The paths of %d of the %d people, spread over the run.", shown, count);
    else
        g_string_append_printf(sheet->caption, "%s, each in the colour of its main flow.",
                               throng_words_counted(count, "path", "paths").text);
    if (sheet->layout.is_plan || moment->people.count > MOST_BOXED)
        return true;
    for (int n = 0; n < moment->people.count; n++)
        draw_body(sheet, moment, n, THRONG_WHITE);
    for (int n = 0; n < moment->people.count && moment->people.count <= MOST_NUMBERED; n++)
        draw_id(sheet, moment, n, 12, THRONG_WHITE);
    g_string_append_printf(sheet->caption, " Boxes show who was there at %s, dashed where hidden.",
                           throng_words_time(run, moment->time_s).text);
    return true;
}

static int size_class(const ThrongGroup *group) {
    return CLAMP(group->size - 2, 0, SIZE_CLASSES - 1);
}

static ThrongColour class_colour(int size_class) {
    static const int palette_places[SIZE_CLASSES] = {1, 3, 2};
    return throng_palette(palette_places[size_class]);
}

/* Frames the members of the group who are present, if two or more are. */
static void draw_party(ThrongSheet *sheet, const ThrongMoment *moment, const ThrongGroup *group) {
    ThrongPoint low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    int present = 0;
    for (int n = 0; n < moment->people.count; n++) {
        if (throng_moment_group(moment, moment->people.present[n].id) != group)
            continue;
        ThrongBox box = body_of(sheet, moment, n);
        low = (ThrongPoint){MIN(low.x, box.left - 4), MIN(low.y, box.top - 4)};
        high = (ThrongPoint){MAX(high.x, box.left + box.width + 4), MAX(high.y, box.top + box.height + 4)};
        present++;
    }
    if (present < 2)
        return;
    ThrongColour colour = class_colour(size_class(group));
    cairo_rectangle(sheet->pen.cairo, low.x, low.y, high.x - low.x, high.y - low.y);
    throng_pen_colour(&sheet->pen, colour, 0.16);
    cairo_fill_preserve(sheet->pen.cairo);
    throng_pen_stroke(&sheet->pen, colour, 2);
    if (moment->people.count <= MOST_NUMBERED)
        throng_pen_label(&sheet->pen, throng_words("group %d", (int)(group - sheet->run->groups.groups) + 1).text,
                         (ThrongPoint){(low.x + high.x) / 2, high.y + 12}, 13, colour);
}

static void draw_parties(ThrongSheet *sheet, const ThrongMoment *moment) {
    g_autoptr(GHashTable) drawn = g_hash_table_new(NULL, NULL);
    for (int n = 0; n < moment->people.count; n++) {
        const ThrongGroup *group = throng_moment_group(moment, moment->people.present[n].id);
        if (group && g_hash_table_add(drawn, (void *)group))
            draw_party(sheet, moment, group);
    }
}

static void draw_company(ThrongSheet *sheet, const ThrongMoment *moment) {
    ThrongColour alone = sheet->layout.is_plan ? THRONG_GREY : THRONG_WHITE;
    for (int n = 0; n < moment->people.count; n++) {
        const ThrongGroup *group = throng_moment_group(moment, moment->people.present[n].id);
        if (group || sheet->layout.is_plan || moment->people.count <= MOST_BOXED)
            draw_body(sheet, moment, n, group ? class_colour(size_class(group)) : alone);
    }
    draw_parties(sheet, moment);
    throng_sheet_key(sheet, THRONG_MARK_AREA, alone, throng_words("alone"));
}

bool throng_draw_groups(ThrongSheet *sheet, const ThrongMoment *moment) {
    static const char *const names[SIZE_CLASSES] = {"pair", "group of three", "four or more"};
    const ThrongGroups *groups = &sheet->run->groups;
    if (throng_tracks_count(sheet->run->trajectories) == 0 || !throng_run_has(sheet->run, THRONG_STAGE_GROUPS))
        return false;
    int shown = MIN(groups->count, MOST_PATHS);
    for (int n = 0; n < shown; n++) {
        const ThrongGroup *group = &groups->groups[nth_shown(n, groups->count)];
        ThrongPoints path = throng_sheet_path(sheet, group->path);
        draw_path(&sheet->pen, path, class_colour(size_class(group)), shown > 20 ? 0.8 : 2);
        throng_points_clear(&path);
    }
    bool shows_people = moment->people.count <= MOST_DOTTED;
    if (shows_people)
        draw_company(sheet, moment);
    for (int size = 0; size < SIZE_CLASSES; size++)
        throng_sheet_key(sheet, THRONG_MARK_AREA, class_colour(size), throng_words("%s", names[size]));
    g_string_append_printf(sheet->caption, shows_people ? "Who was with whom at %s" : "Too many people to draw at %s",
                           throng_words_time(sheet->run, moment->time_s).text);
    if (shown == 0)
        g_string_append(sheet->caption, ". No groups were found.");
    else
        g_string_append_printf(sheet->caption,
                               shows_people ? ", and the %s over the run." : ", so only the %s over the run.",
                               shown == 1 ? "path of one group" : throng_words("paths of %d groups", shown).text);
    return true;
}

static void draw_trail(ThrongSheet *sheet, const ThrongMoment *moment, const ThrongTrack *track, ThrongColour colour) {
    int now = moment->frame - track->first_frame;
    for (int i = MAX(now - (int)(TRAIL_S * sheet->run->input.fps), 0); i <= now; i++) {
        ThrongPoint foot = throng_scale(throng_box_foot(track->seen[i].box), sheet->layout.scale);
        cairo_line_to(sheet->pen.cairo, foot.x, foot.y);
    }
    throng_pen_stroke(&sheet->pen, colour, 1.8);
}

void throng_draw_overlay(ThrongSheet *sheet, const ThrongMoment *moment) {
    throng_draw_tints(sheet, moment, false);
    for (int n = 0; n < moment->people.count; n++) {
        ThrongColour colour = throng_palette(moment->people.present[n].id);
        draw_trail(sheet, moment, &moment->people.present[n], colour);
        draw_body(sheet, moment, n, colour);
    }
    draw_parties(sheet, moment);
    for (int n = 0; n < moment->people.count; n++)
        if (body_of(sheet, moment, n).height >= LEAST_NUMBERED_HEIGHT)
            draw_id(sheet, moment, n, 9, throng_palette(moment->people.present[n].id));
}
