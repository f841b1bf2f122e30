/* UCY's splines (.vsp): their number, and for each the number of its points and rows of x, y, frame and gaze.
 *
 * Points are in pixels from the picture's centre with y up, and seconds apart; between them people walk straight. The
 * walls that may follow the splines are not read. */
#include "formats/table/number.h"
#include "formats/table/text.h"
#include "formats/tracks/importer.h"

static const double FPS = 25;

enum {
    MOST_CELLS = 4,
    LARGEST_COUNT = 100000000
};

typedef struct {
    ThrongText *text;
    ThrongRows *rows;
    ThrongCamera camera; /* without a source if --align gives the metres */
    int line, count;
    double cells[MOST_CELLS];
} Reader;

/* The numbers at the start of the next line that has any. What follows them, from a lone dash on, is a comment. */
static bool next_numbers(Reader *reader) {
    reader->count = 0;
    for (char *line = NULL; !reader->count && (line = throng_text_line(reader->text));) {
        reader->line++;
        char *rest = NULL, mark = 0;
        for (const char *word = strtok_r(line, " \t", &rest);
             word && reader->count < MOST_CELLS && throng_number_parse(word, &reader->cells[reader->count], &mark);
             word = strtok_r(NULL, " \t", &rest))
            reader->count++;
    }
    return reader->count > 0;
}

static bool expect(Reader *reader, bool is_count, const char *what, ThrongError *error) {
    if (!next_numbers(reader))
        return throng_text_finish(reader->text, error) &&
               throng_fail(error, "%s:%d: ends before %s; the file is cut off, or is not UCY splines",
                           reader->rows->path, MAX(reader->line, 1), what);
    double first = reader->cells[0];
    return (is_count ? reader->count == 1 && first >= 0 && first <= LARGEST_COUNT && first == floor(first)
                     : reader->count >= 3) ||
           throng_fail(error, "%s:%d: should hold %s; correct the line, or the count above it", reader->rows->path,
                       reader->line, what);
}

static bool read_point(Reader *reader, int id, ThrongError *error) {
    if (!expect(reader, false, "a point's x, y and frame", error))
        return false;
    const ThrongCamera *camera = &reader->camera;
    ThrongPoint at = {reader->cells[0], reader->cells[1]};
    if (camera->source &&
        !throng_camera_locate(camera, (ThrongPoint){camera->width / 2.0 + at.x, camera->height / 2.0 - at.y}, 0, &at))
        return throng_fail(
            error, "%s:%d: the camera has this point above the horizon; check --camera and camera.homography_axes",
            reader->rows->path, reader->line);
    return throng_rows_add(reader->rows, id, reader->cells[2], at, reader->line, error);
}

static bool find_camera(Reader *reader, const ThrongImport *import, ThrongRun *run, ThrongError *error) {
    if (import->unit)
        return throng_misuse(error, "--unit does not apply to UCY splines, which are in pixels; leave it out");
    if (import->scene && !throng_scene_camera(import->scene, import->settings.ucy_width, import->settings.ucy_height,
                                              &reader->camera, run->warnings, error))
        return false;
    reader->rows->unit_assumed = !reader->camera.source;
    return reader->camera.source || import->align ||
           throng_fail(error,
                       "%s: UCY splines are in pixels; add --camera with the video's homography, or --scene with "
                       "ground points",
                       reader->rows->path);
}

bool throng_import_ucy(ThrongRows *rows, const ThrongImport *import, ThrongRun *run, ThrongError *error) {
    g_autoptr(ThrongText) text = throng_text_open(rows->path, error);
    Reader reader = {.text = text, .rows = rows};
    if (!text || !expect(&reader, true, "the number of splines", error) || !find_camera(&reader, import, run, error))
        return false;
    for (int id = 1, people = (int)reader.cells[0]; id <= people; id++) {
        if (!expect(&reader, true, "the number of a spline's points", error))
            return false;
        for (int points = (int)reader.cells[0]; points > 0; points--)
            if (!read_point(&reader, id, error))
                return false;
    }
    rows->fps = import->fps > 0 ? import->fps : FPS;
    rows->is_unbroken = true;
    return true;
}
