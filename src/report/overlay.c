#include "report/overlay.h"

#include "report/backdrop.h"
#include "report/draw/layers.h"
#include "video/writer.h"

const ThrongSetting throng_overlay_settings[] = {
    THRONG_SWITCH(
        ThrongOverlaySettings, blur, false,
        "blur the people in overlay.mp4, the pictures and the report, and soften the rest enough to hide a face"),
    {0},
};

/* In small footage, text shrinks with the picture only this far. */
static const double LEAST_ZOOM = 0.85;

static void draw_frame(cairo_surface_t *surface, const ThrongPicture *picture, const ThrongMoment *moment) {
    const ThrongRun *run = moment->run;
    double zoom = fmax(1 / throng_layout_footage(run).scale, LEAST_ZOOM);
    ThrongLayout layout = {.width = run->input.width / zoom, .height = run->input.height / zoom, .scale = 1 / zoom};
    throng_backdrop_footage(surface, picture, moment);
    ThrongSheet sheet = throng_sheet_new(run, layout, surface, zoom);
    ThrongPoint shake = throng_scale(throng_run_shake(run, moment->frame), layout.scale);
    cairo_save(sheet.pen.cairo);
    cairo_translate(sheet.pen.cairo, shake.x, shake.y);
    throng_draw_overlay(&sheet, moment);
    cairo_restore(sheet.pen.cairo);
    throng_pen_label(&sheet.pen, throng_words_time(run, moment->time_s).text, (ThrongPoint){0, layout.height}, 13,
                     THRONG_INK);
    throng_sheet_clear(&sheet);
}

bool throng_overlay_write(const ThrongRun *run, ThrongReader *reader, const ThrongOutput *output,
                          ThrongOverlayProgress *progress, void *user, ThrongError *error) {
    const ThrongInput *input = &run->input;
    /* H.264 wants even sides. */
    int width = input->width + input->width % 2, height = input->height + input->height % 2;
    g_autofree char *path = throng_output_path(output, THRONG_OVERLAY_FILE);
    g_autoptr(ThrongWriter) writer = throng_writer_open(path, THRONG_OVERLAY_FILE, width, height, input->fps, error);
    g_autoptr(cairo_surface_t) surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
    ThrongMoment moment = throng_moment_new(run);
    ThrongDecoded frame;
    bool written = writer;
    while (written && throng_reader_next(reader, &frame) && frame.number <= input->last_frame) {
        written = progress(user, (double)frame.number / input->last_frame);
        if (!written || frame.number < input->first_frame)
            continue;
        throng_moment_advance(&moment, frame.number, frame.time_s);
        draw_frame(surface, &frame.picture, &moment);
        written = throng_writer_push(writer, throng_surface_raster(surface), frame.time_s - input->start_s, error);
    }
    throng_moment_clear(&moment);
    return written && throng_writer_finish(writer, error);
}
