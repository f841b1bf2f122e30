#include "report/simulation_video.h"

#include "report/draw/layers.h"
#include "report/draw/plan.h"
#include "video/writer.h"

static const double ZOOM = 1.5, CAPTION_HEIGHT = 28, BODY_M = 0.21, SMALLEST_DOT = 1.2;
/* A longer run is shown faster, by a whole factor, at no more than this frame rate. */
static const double LONGEST_VIDEO_S = 120, MOST_FPS = 20;
static const double SPEED_WINDOW_S = 0.5;

/* People are coloured by the first band whose speed they do not reach. */
static const struct {
    double below_m_s;
    ThrongColour colour;
    const char *label;
} BANDS[] = {{0.25, 0xcf2a3a, "under 0.25 m/s"}, {0.6, 0xf5a03c, "under 0.6 m/s"}, {INFINITY, 0x2466b4, "quicker"}};

static void draw_background(const ThrongRun *run, const ThrongLayout *layout, cairo_surface_t *surface) {
    ThrongSheet sheet = throng_sheet_new(run, *layout, surface, ZOOM);
    ThrongPen *pen = &sheet.pen;
    throng_pen_colour(pen, THRONG_WHITE, 1);
    cairo_paint(pen->cairo);
    ThrongPoint at = {layout->width, layout->height + CAPTION_HEIGHT / 3};
    for (int i = G_N_ELEMENTS(BANDS) - 1; i >= 0; i--) {
        at.x -= throng_pen_measure(pen, BANDS[i].label, 14, false) + 14;
        throng_pen_text(pen, BANDS[i].label, at, 0, 14, false, THRONG_GREY);
        at.x -= 10;
        throng_pen_dot(pen, at, 5, BANDS[i].colour);
    }
    throng_plan_begin(&sheet);
    throng_draw_obstacles(&sheet);
    throng_draw_site(&sheet);
    throng_draw_exits(&sheet);
    throng_sheet_clear(&sheet);
}

static void draw_people(ThrongSheet *sheet, const ThrongSweep *people, int frame) {
    double fps = throng_tracks_clock(people->tracks).fps, radius = fmax(BODY_M * sheet->layout.scale, SMALLEST_DOT);
    for (const ThrongTrack *track = people->present; track < people->present + people->count; track++) {
        double speed_m_s = throng_length(throng_track_velocity(track, frame, (int)ceil(SPEED_WINDOW_S * fps), fps));
        size_t band = 0;
        while (speed_m_s >= BANDS[band].below_m_s)
            band++;
        ThrongPoint at;
        throng_sheet_place(sheet, track->at[frame - track->first_frame], &at);
        throng_pen_colour(&sheet->pen, BANDS[band].colour, 1);
        cairo_arc(sheet->pen.cairo, at.x, at.y, radius, 0, 2 * M_PI);
        cairo_fill(sheet->pen.cairo);
    }
}

bool throng_simulation_video_write(const ThrongRun *run, const ThrongOutput *output, ThrongOverlayProgress *progress,
                                   void *user, ThrongError *error) {
    ThrongLayout layout;
    if (!throng_plan_layout(run, &layout))
        return true;
    /* H.264 wants even sides. */
    int width = 2 * (int)ceil(layout.width * ZOOM / 2),
        height = 2 * (int)ceil((layout.height + CAPTION_HEIGHT) * ZOOM / 2);
    double fps = run->input.fps, speed_up = fmax(ceil(run->input.end_s / LONGEST_VIDEO_S), 1);
    int stride = (int)ceil(fps * speed_up / MOST_FPS);
    g_autofree char *path = throng_output_path(output, THRONG_OVERLAY_FILE);
    g_autoptr(ThrongWriter) writer =
        throng_writer_open(path, THRONG_OVERLAY_FILE, width, height, fps * speed_up / stride, error);
    g_autoptr(cairo_surface_t) background = cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
    g_autoptr(cairo_surface_t) surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
    draw_background(run, &layout, background);
    ThrongSweep people = {.tracks = run->trajectories};
    bool written = writer;
    for (int frame = 0; written && frame <= run->input.last_frame; frame += stride) {
        throng_sweep_to(&people, frame);
        g_autoptr(cairo_t) cairo = cairo_create(surface);
        cairo_set_source_surface(cairo, background, 0, 0);
        cairo_paint(cairo);
        ThrongSheet sheet = throng_sheet_new(run, layout, surface, ZOOM);
        draw_people(&sheet, &people, frame);
        ThrongWords pace = speed_up > 1 ? throng_words(", shown %.0f times as fast", speed_up) : throng_words("%s", "");
        throng_pen_text(&sheet.pen, throng_words("%.0f s, %d inside%s", frame / fps, people.count, pace.text).text,
                        (ThrongPoint){layout.plot.left, layout.height + CAPTION_HEIGHT / 3}, 0, 15, true, THRONG_INK);
        throng_sheet_clear(&sheet);
        written = progress(user, (double)frame / MAX(run->input.last_frame, 1)) &&
                  throng_writer_push(writer, throng_surface_raster(surface), frame / fps / speed_up, error);
    }
    throng_sweep_clear(&people);
    return written && throng_writer_finish(writer, error);
}
