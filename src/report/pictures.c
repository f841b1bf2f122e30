#include "report/pictures.h"

#include <cairo-svg.h>

#include "report/backdrop.h"
#include "report/data/data.h"
#include "report/draw/layers.h"
#include "report/draw/legend.h"
#include "report/draw/plan.h"
#include "report/png.h"
#include "video/writer.h"

/* A PNG of tall footage is widened to this, for its legend. */
static const double LEAST_WIDTH = 420;
static const double MOST_ZOOM = 1.6;
/* A group that has just come, or is about to go, is cut by the edge of the picture. */
static const double SETTLING_S = 1.5;

/* What a picture is drawn on. Trajectories have only the plan. */
typedef enum {
    PLAN,
    BUSIEST,
    SOCIABLE, /* the frame with the most people in groups */
    AUDITED,
    GROUNDS = AUDITED + THRONG_AUDITED_FRAMES,
} GroundKind;

typedef struct {
    const char *name, *title;
    bool (*draw)(ThrongSheet *sheet, const ThrongMoment *moment); /* NULL for the bare plan, which gets no file */
    GroundKind ground;
} Kind;

static const Kind KINDS[] = {
    {"flows", "Flows", throng_draw_flows, BUSIEST},
    {"segments", "Segments", throng_draw_segments, BUSIEST},
    {"tracks", "Tracks", throng_draw_tracks, BUSIEST},
    {"groups", "Groups", throng_draw_groups, SOCIABLE},
    {"alerts", "Alerts", throng_draw_alerts, BUSIEST},
    {"scale", "Scale", throng_draw_scale, BUSIEST},
    {"audit-1", "First audit", throng_draw_audit, AUDITED},
    {"audit-2", "A full audit", throng_draw_audit, AUDITED + 1},
    {"audit-3", "A late audit", throng_draw_audit, AUDITED + 2},
    {"density", "Mean density", throng_draw_density, PLAN},
    {"peak-density", "Highest density", throng_draw_peak_density, PLAN},
    {"speed", "Speed", throng_draw_speed, PLAN},
    {"congestion", "Congestion", throng_draw_congestion, PLAN},
    {"plan", "Plan", NULL, PLAN},
};

typedef struct {
    const char *name;
    ThrongLayout layout; /* zero if the run has no such thing */
    cairo_surface_t *backdrop;
    double zoom;
    ThrongMoment moment;
} Ground;

typedef struct {
    const ThrongRun *run;
    const ThrongOutput *output;
    Ground grounds[GROUNDS];
    json_t *pictures;
} Album;

static cairo_status_t collect(void *bytes, const unsigned char *data, unsigned size) {
    g_byte_array_append(bytes, data, size);
    return CAIRO_STATUS_SUCCESS;
}

static void replay(cairo_t *cairo, cairo_surface_t *drawing) {
    cairo_set_source_surface(cairo, drawing, 0, 0);
    cairo_paint(cairo);
}

static json_t *ramp_data(const ThrongRamp *ramp) {
    if (!ramp->colours)
        return json_null();
    json_t *colours = json_array(), *ticks = json_array();
    for (int i = 0; i < THRONG_RAMP_COLOURS; i++) {
        json_array_append_new(colours, throng_data_colour(ramp->colours[i]));
        json_array_append_new(ticks, json_string(throng_ramp_tick(ramp, i).text));
    }
    return json_pack("{so so ss}", "colours", colours, "ticks", ticks, "unit", ramp->unit.text);
}

static json_t *picture_data(const Kind *kind, const Ground *ground, const ThrongSheet *sheet, const GByteArray *svg) {
    static const char *const marks[] = {"line", "area", "ring"};
    json_t *keys = json_array();
    for (guint i = 0; i < sheet->keys->len; i++) {
        const ThrongKey *key = &g_array_index(sheet->keys, ThrongKey, i);
        json_array_append_new(keys, json_pack("{ss so ss}", "mark", marks[key->mark], "colour",
                                              throng_data_colour(key->colour), "label", key->label.text));
    }
    return json_pack("{ss ss ss sf sf so so so}", "title", kind->title, "caption", sheet->caption->str, "backdrop",
                     ground->name, "width", ground->layout.width, "height", ground->layout.height, "drawing",
                     json_stringn((char *)svg->data, svg->len), "keys", keys, "ramp", ramp_data(&sheet->ramp));
}

static double legend_end(const ThrongSheet *sheet, const char *title, double width) {
    g_autoptr(cairo_surface_t) nowhere = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 1, 1);
    ThrongPen pen = throng_pen_new(nowhere, width, 0, 1, THRONG_INK);
    double end = throng_legend_draw(&pen, sheet, title, sheet->layout.height);
    throng_pen_clear(&pen);
    return end;
}

static bool write_png(const Album *album, const Kind *kind, const Ground *ground, const ThrongSheet *sheet,
                      cairo_surface_t *drawing, ThrongError *error) {
    double width = MAX(ground->layout.width, LEAST_WIDTH), height = legend_end(sheet, kind->title, width);
    g_autoptr(cairo_surface_t) surface =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)lround(width * ground->zoom), (int)(height * ground->zoom));
    g_autoptr(cairo_t) cairo = cairo_create(surface);
    cairo_set_source_rgb(cairo, 1, 1, 1);
    cairo_paint(cairo);
    ThrongPen pen = throng_pen_new(surface, width, height, ground->zoom, THRONG_GREY);
    if (ground->backdrop && ground->layout.is_plan)
        throng_pen_image(&pen, ground->backdrop, (ThrongBox){0, 0, ground->layout.width, ground->layout.height}, 1);
    else if (ground->backdrop)
        replay(cairo, ground->backdrop);
    replay(cairo, drawing);
    throng_legend_draw(&pen, sheet, kind->title, ground->layout.height);
    throng_pen_clear(&pen);
    return throng_png_write(album->output, throng_words("%s.png", kind->name).text, throng_surface_raster(surface),
                            !ground->layout.is_plan, error);
}

static bool add_picture(Album *album, const Kind *kind, ThrongError *error) {
    const ThrongRun *run = album->run;
    const Ground *ground = &album->grounds[run->input.is_video || kind->ground >= AUDITED ? kind->ground : PLAN];
    if (kind->ground == SOCIABLE && run->input.is_video && !ground->backdrop)
        ground = &album->grounds[BUSIEST];
    const ThrongLayout *layout = &ground->layout;
    if (layout->width == 0)
        return true;
    g_autoptr(GByteArray) svg = g_byte_array_new();
    g_autoptr(cairo_surface_t) drawing = cairo_svg_surface_create_for_stream(
        collect, svg, round(layout->width * ground->zoom), round(layout->height * ground->zoom));
    ThrongSheet sheet = throng_sheet_new(run, *layout, drawing, ground->zoom);
    if (layout->is_plan) {
        throng_plan_begin(&sheet);
        throng_draw_obstacles(&sheet);
    }
    bool written = true;
    if (!kind->draw || kind->draw(&sheet, &ground->moment)) {
        if (layout->is_plan) {
            throng_draw_site(&sheet);
            throng_draw_exits(&sheet);
        }
        written = !kind->draw || write_png(album, kind, ground, &sheet, drawing, error);
        cairo_surface_finish(drawing);
        json_object_set_new(album->pictures, kind->name, picture_data(kind, ground, &sheet, svg));
    }
    throng_sheet_clear(&sheet);
    return written;
}

static bool add_backdrop(json_t *backdrops, const Ground *ground, ThrongError *error) {
    if (!ground->backdrop)
        return true;
    g_autoptr(GBytes) jpeg = throng_jpeg_encode(throng_surface_raster(ground->backdrop), error);
    if (!jpeg)
        return false;
    g_autofree char *encoded = g_base64_encode(g_bytes_get_data(jpeg, NULL), g_bytes_get_size(jpeg));
    json_object_set_new(backdrops, ground->name, json_sprintf("data:image/jpeg;base64,%s", encoded));
    return true;
}

static Ground footage_ground(const ThrongRun *run, const char *name, const ThrongStill *still) {
    if (!still->picture.y.pixels)
        return (Ground){0};
    Ground ground = {name, throng_layout_footage(run), .moment = throng_moment_new(run)};
    ground.zoom = CLAMP(still->picture.y.width / ground.layout.width, 1, MOST_ZOOM);
    ground.backdrop = cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)lround(ground.layout.width * ground.zoom),
                                                 (int)lround(ground.layout.height * ground.zoom));
    throng_moment_advance(&ground.moment, still->frame, still->time_s);
    throng_backdrop_footage(ground.backdrop, &still->picture, &ground.moment);
    return ground;
}

/* The members of the groups that are together at that time. */
static int people_in_groups(const ThrongGroups *groups, double time_s) {
    int people = 0;
    for (int i = 0; i < groups->count; i++)
        if (groups->groups[i].start_s + SETTLING_S <= time_s && time_s <= groups->groups[i].end_s - SETTLING_S)
            people += groups->groups[i].size;
    return people;
}

/* Nothing, if the busiest frame shows as many in groups as any other. */
static Ground sociable_ground(const ThrongRun *run) {
    int best = -1, most = people_in_groups(&run->groups, run->busiest.time_s);
    for (int i = 0; i < throng_stills_count(run->stills); i++) {
        int people = people_in_groups(&run->groups, throng_stills_peek(run->stills, i).time_s);
        best = people > most ? i : best;
        most = MAX(most, people);
    }
    if (best < 0)
        return (Ground){0};
    ThrongStill still = throng_stills_load(run->stills, best);
    Ground ground = footage_ground(run, "sociable", &still);
    throng_picture_clear(&still.picture);
    return ground;
}

/* Imported tracks are shown as they were at the peak. */
static Ground plan_ground(const ThrongRun *run, const ThrongSummary *summary, const ThrongLayout *plan) {
    if (!plan)
        return (Ground){0};
    Ground ground = {"floor", *plan, throng_backdrop_floor(run, plan), 1, throng_moment_new(run)};
    if (!run->input.is_video) {
        ThrongClock clock = throng_tracks_clock(run->trajectories);
        double time_s = isnan(summary->people_peak_time_s) ? run->input.start_s : summary->people_peak_time_s;
        throng_moment_advance(&ground.moment, (int)lround(time_s * clock.fps) + clock.frame_at_zero, time_s);
    }
    return ground;
}

bool throng_pictures_write(const ThrongRun *run, const ThrongSummary *summary, const ThrongLayout *plan,
                           const ThrongOutput *output, json_t *page, ThrongError *error) {
    Album album = {.run = run, .output = output, .pictures = json_object()};
    album.grounds[PLAN] = plan_ground(run, summary, plan);
    album.grounds[BUSIEST] = footage_ground(run, "footage", &run->busiest);
    album.grounds[SOCIABLE] = sociable_ground(run);
    static const char *const audit_names[THRONG_AUDITED_FRAMES] = {"audit-1", "audit-2", "audit-3"};
    for (int i = 0; i < THRONG_AUDITED_FRAMES; i++)
        album.grounds[AUDITED + i] = footage_ground(run, audit_names[i], &run->audited[i].still);
    json_t *backdrops = json_object();
    json_object_set_new(page, "backdrops", backdrops);
    json_object_set_new(page, "pictures", album.pictures);
    bool written = true;
    for (size_t i = 0; written && i < G_N_ELEMENTS(KINDS); i++)
        written = add_picture(&album, &KINDS[i], error);
    for (Ground *ground = album.grounds; ground < album.grounds + GROUNDS; ground++) {
        written = written && add_backdrop(backdrops, ground, error);
        cairo_surface_destroy(ground->backdrop);
        throng_moment_clear(&ground->moment);
    }
    return written;
}
