#include "detect/reference/box_net.h"

#include "video/resample.h"

enum {
    LEAST_SIDE_PX = 32,
    MOST_SIDE_PX = 2560,
};

/* The network was trained on pictures of about the larger size, and sees people who are not there in tiny ones. */
static const double LEAST_PIXELS = 150000, MOST_PIXELS = 800 * 600;
static const double WANTED_HEIGHT_PX = 130, MOST_SCALE = 5;
static const float LEAST_SCORE = 0.2F;

/* The rows, or the columns, of the scaled picture that go into the network. */
typedef struct {
    int scaled, count; /* how many there are, and how many go in */
    int kept[MOST_SIDE_PX];
} Lines;

static bool is_searched(const ThrongSearchArea *area, const ThrongImagePlane *luma, bool is_row, double from,
                        double to) {
    ThrongBox strip = is_row ? (ThrongBox){0, (float)from, (float)luma->width, (float)(to - from)}
                             : (ThrongBox){(float)from, 0, (float)(to - from), (float)luma->height};
    return throng_search_area_touches(area, strip);
}

static void choose_lines(Lines *lines, const ThrongSearchArea *area, const ThrongImagePlane *luma, bool are_rows,
                         double scale) {
    int length = are_rows ? luma->height : luma->width;
    lines->scaled = CLAMP((int)lround(scale * length), LEAST_SIDE_PX, MOST_SIDE_PX);
    lines->count = 0;
    double line_px = (double)length / lines->scaled;
    for (int line = 0; line < lines->scaled; line++)
        if (is_searched(area, luma, are_rows, line * line_px, (line + 1) * line_px))
            lines->kept[lines->count++] = line;
}

/* From a share of the network's input to a share of the picture. */
static float restored(const Lines *lines, float share) {
    float place = share * (float)lines->count;
    int line = (int)CLAMP(place, 0, lines->count - 1);
    return ((float)lines->kept[line] + place - (float)line) / (float)lines->scaled;
}

static uint8_t *gather(const ThrongPicture *picture, const Lines *columns, const Lines *rows) {
    g_autofree uint8_t *scaled = throng_resample_rgb(picture, (ThrongCrop){0, 0, picture->y.width, picture->y.height},
                                                     columns->scaled, rows->scaled, columns->scaled, rows->scaled);
    uint8_t *pixels = g_malloc_n((size_t)columns->count * rows->count, 3), *to = pixels;
    for (int y = 0; y < rows->count; y++) {
        ptrdiff_t row = (ptrdiff_t)rows->kept[y] * columns->scaled;
        for (int x = 0; x < columns->count; x++, to += 3)
            memcpy(to, scaled + 3 * (row + columns->kept[x]), 3);
    }
    return pixels;
}

/* The lines of the picture at the scale at which the network sees its people best. */
static void plan(Lines *columns, Lines *rows, const ThrongSearchArea *area, const ThrongImagePlane *luma) {
    choose_lines(columns, area, luma, false, 1);
    choose_lines(rows, area, luma, true, 1);
    double kept = (double)luma->width * columns->count / columns->scaled * luma->height * rows->count / rows->scaled;
    double pixels = fmax(fmin(kept * throng_square(WANTED_HEIGHT_PX / area->person_px), MOST_PIXELS), LEAST_PIXELS);
    double scale = MIN(MIN(sqrt(pixels / kept), MOST_SCALE), (double)MOST_SIDE_PX / MAX(luma->width, luma->height));
    choose_lines(columns, area, luma, false, scale);
    choose_lines(rows, area, luma, true, scale);
}

bool throng_box_net_run(ThrongNet *net, const ThrongPicture *picture, const ThrongSearchArea *area,
                        ThrongReferenceLook *look, ThrongError *error) {
    Lines columns, rows;
    plan(&columns, &rows, area, &picture->y);
    if (!columns.count || !rows.count)
        return true;
    g_autofree uint8_t *pixels = gather(picture, &columns, &rows);
    g_autoptr(ThrongNetResult) result = throng_net_run(net, pixels, columns.count, rows.count, error);
    if (!result)
        return false;
    const ThrongNetOutput *scores = throng_net_output(result, "scores"), *boxes = throng_net_output(result, "boxes");
    if (!scores || !boxes || boxes->count != 4 * scores->count)
        return throng_fail(error, "boxes.onnx: lacks the outputs scores and boxes; remove it from the folder that "
                                  "THRONG_MODELS names");
    look->cost += 2 * columns.count * rows.count / MOST_PIXELS;
    for (size_t i = 0; i < scores->count; i++) {
        const float *shares = &boxes->values[4 * i];
        if (!(scores->values[i] > LEAST_SCORE) || !isfinite(shares[0] + shares[1] + shares[2] + shares[3]))
            continue;
        float width = (float)picture->y.width, height = (float)picture->y.height;
        float left = restored(&columns, shares[0] - shares[2] / 2), top = restored(&rows, shares[1] - shares[3] / 2);
        ThrongBox box = {left * width, top * height, (restored(&columns, shares[0] + shares[2] / 2) - left) * width,
                         (restored(&rows, shares[1] + shares[3] / 2) - top) * height};
        if (box.width > 0 && box.height > 0)
            g_array_append_val(look->boxes, ((ThrongDetection){box, scores->values[i], {NAN, NAN}}));
    }
    return true;
}
