#include "report/blur.h"

enum {
    LEVELS = 5,       /* each has cells half as large as the one before */
    LUMA_CHANGE = 12, /* grey levels that noise does not explain */
    CHROMA_CHANGE = 6,
    MARGIN_CELLS = 2, /* of the grid of needs, which is as fine as level 1 */
};

/* A head is about a seventh of a person. */
static const double CELLS_IN_BODY = 6, SOFT_CELLS_IN_BODY = 28;
static const double LEAST_CELL_PX = 6, LEAST_SOFT_CELL_PX = 2, LEAST_CELL_SHARE = 1.0 / 60;
static const double CHANGED_SHARE = 0.1;

/* The least size of cell, in the video's pixels, that each part of the frame needs. */
typedef struct {
    const ThrongRun *run;
    ThrongMap cell_px;
} Needs;

/* Of a person whose head is at `px`. */
static double body_px(const ThrongRun *run, ThrongPoint px) {
    px.y += throng_height_at_middle(&run->perspective, px);
    return throng_height_at_foot(&run->perspective, px);
}

static double coarsest_px(const ThrongRun *run) {
    double width = run->input.width, height = run->input.height, tallest = 0;
    for (int corner = 0; corner < 4; corner++)
        tallest = fmax(tallest, body_px(run, (ThrongPoint){corner & 1 ? width : 0, corner & 2 ? height : 0}));
    return fmax(fmin(tallest, 2 * height) / CELLS_IN_BODY, fmax(LEAST_CELL_PX, LEAST_CELL_SHARE * height));
}

static void need(Needs *needs, ThrongBox box, double cell_px) {
    const ThrongMap *map = &needs->cell_px;
    double left = box.left / (double)map->cell_px, right = (box.left + box.width) / (double)map->cell_px;
    double top = box.top / (double)map->cell_px, bottom = (box.top + box.height) / (double)map->cell_px;
    for (int y = (int)fmax(top - MARGIN_CELLS, 0); y <= fmin(bottom + MARGIN_CELLS, map->rows - 1); y++)
        for (int x = (int)fmax(left - MARGIN_CELLS, 0); x <= fmin(right + MARGIN_CELLS, map->columns - 1); x++)
            throng_map_row(map, y)[x] = fmaxf(throng_map_row(map, y)[x], (float)cell_px);
}

static int difference(const ThrongImagePlane *a, const ThrongImagePlane *b, int x, int y) {
    return abs(throng_row(a, y)[x] - throng_row(b, y)[x]);
}

/* Adds to each cell the share of it that differs from the empty scene. */
static void add_changes(ThrongMap *shares, const ThrongPicture *picture, const ThrongRun *run) {
    const ThrongPicture *scene = &run->empty;
    int width = scene->y.width, height = scene->y.height;
    ThrongPicture seen = throng_picture_new(width, height);
    throng_picture_shrink(&seen, picture, (int)lround((double)picture->y.width / width));
    double across = (double)run->input.width / width / shares->cell_px;
    double down = (double)run->input.height / height / shares->cell_px;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            if (difference(&seen.y, &scene->y, x, y) > LUMA_CHANGE ||
                difference(&seen.cb, &scene->cb, x / 2, y / 2) > CHROMA_CHANGE ||
                difference(&seen.cr, &scene->cr, x / 2, y / 2) > CHROMA_CHANGE)
                throng_map_row(shares, (int)(y * down))[(int)(x * across)] += (float)(across * down);
    throng_picture_clear(&seen);
}

static Needs find_needs(const ThrongPicture *picture, const ThrongMoment *moment) {
    const ThrongRun *run = moment->run;
    int side = (int)(coarsest_px(run) / 2);
    Needs needs = {run, throng_map_new(run->input.width, run->input.height, side)};
    ThrongMap changes = throng_map_new(run->input.width, run->input.height, side);
    add_changes(&changes, picture, run);
    for (int y = 0; y < changes.rows; y++) {
        for (int x = 0; x < changes.columns; x++) {
            ThrongPoint px = {(x + 0.5) * side, (y + 0.5) * side};
            double body = body_px(run, px);
            need(&needs, (ThrongBox){px.x, px.y, 0, 0},
                 throng_map_row(&changes, y)[x] > CHANGED_SHARE ? fmax(body / CELLS_IN_BODY, LEAST_CELL_PX)
                                                                : fmax(body / SOFT_CELLS_IN_BODY, LEAST_SOFT_CELL_PX));
        }
    }
    throng_map_clear(&changes);
    for (int n = 0; n < moment->people.count; n++) {
        ThrongBox box = throng_moment_sighting(moment, n).box;
        /* The picture may be steadied, like the box, or as filmed. */
        double cell_px = fmax(box.height / CELLS_IN_BODY, LEAST_CELL_PX);
        need(&needs, box, cell_px);
        need(&needs, throng_box_moved(box, throng_run_shake(run, moment->frame)), cell_px);
    }
    return needs;
}

/* Stretches the cells, `across` by `down` of which cover the surface. */
static cairo_pattern_t *stretched(cairo_surface_t *cells, double across, double down, cairo_surface_t *over) {
    cairo_pattern_t *pattern = cairo_pattern_create_for_surface(cells);
    cairo_matrix_t matrix;
    cairo_matrix_init_scale(&matrix, across / cairo_image_surface_get_width(over),
                            down / cairo_image_surface_get_height(over));
    cairo_pattern_set_matrix(pattern, &matrix);
    cairo_pattern_set_filter(pattern, CAIRO_FILTER_BILINEAR);
    cairo_pattern_set_extend(pattern, CAIRO_EXTEND_PAD);
    return pattern;
}

/* Where cells of `finer_px` are not enough. */
static cairo_pattern_t *mask_beyond(const Needs *needs, double finer_px, cairo_surface_t *over) {
    const ThrongMap *map = &needs->cell_px;
    g_autoptr(cairo_surface_t) cells = cairo_image_surface_create(CAIRO_FORMAT_A8, map->columns, map->rows);
    ThrongRaster mask = throng_surface_raster(cells);
    for (int y = 0; y < map->rows; y++)
        for (int x = 0; x < map->columns; x++)
            mask.pixels[y * mask.stride + x] = throng_map_row(map, y)[x] > finer_px ? 255 : 0;
    cairo_surface_mark_dirty(cells);
    const ThrongInput *input = &needs->run->input;
    return stretched(cells, (double)input->width / map->cell_px, (double)input->height / map->cell_px, over);
}

/* The picture's means over cells of that size. */
static cairo_surface_t *means_new(const ThrongPicture *picture, const ThrongRun *run, double cell_px) {
    cairo_surface_t *means = cairo_image_surface_create(CAIRO_FORMAT_RGB24, MAX((int)(run->input.width / cell_px), 4),
                                                        MAX((int)(run->input.height / cell_px), 4));
    throng_surface_fill(means, picture);
    return means;
}

/* Stretches the cells over the surface, through `mask` if there is one. */
static void paint(cairo_surface_t *surface, cairo_surface_t *cells, cairo_pattern_t *mask) {
    g_autoptr(cairo_t) cairo = cairo_create(surface);
    g_autoptr(cairo_pattern_t) source =
        stretched(cells, cairo_image_surface_get_width(cells), cairo_image_surface_get_height(cells), surface);
    cairo_set_source(cairo, source);
    if (mask)
        cairo_mask(cairo, mask);
    else
        cairo_paint(cairo);
}

void throng_blur_whole(cairo_surface_t *surface, const ThrongPicture *picture, const ThrongRun *run) {
    g_autoptr(cairo_surface_t) means = means_new(picture, run, coarsest_px(run));
    paint(surface, means, NULL);
}

void throng_blur_people(cairo_surface_t *surface, const ThrongPicture *picture, const ThrongMoment *moment) {
    const ThrongRun *run = moment->run;
    if (throng_tracks_count(run->boxes) == 0 || !run->empty.y.pixels) {
        throng_blur_whole(surface, picture, run);
        return;
    }
    Needs needs = find_needs(picture, moment);
    double coarsest = coarsest_px(run);
    int finest = MIN((int)log2(coarsest / LEAST_SOFT_CELL_PX), LEVELS - 1);
    g_autoptr(cairo_surface_t) blurred = means_new(picture, run, ldexp(coarsest, -finest));
    for (int level = finest - 1; level >= 0; level--) {
        double cell_px = ldexp(coarsest, -level);
        g_autoptr(cairo_surface_t) means = means_new(picture, run, cell_px);
        g_autoptr(cairo_pattern_t) mask = mask_beyond(&needs, cell_px / 2, blurred);
        paint(blurred, means, mask);
    }
    paint(surface, blurred, NULL);
    throng_map_clear(&needs.cell_px);
}
