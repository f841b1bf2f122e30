#include "detect/reference/search_area.h"

#include "core/statistics.h"
#include "detect/size_fit.h"
#include "foreground/light.h"
#include "foreground/masks.h"
#include "video/resample.h"

enum {
    CELLS = 60000,
    SAMPLED_CELLS = 23, /* one in so many tells the exposure */
};

/* A cell has changed if a colour differs by the factor of a soft shadow, and this share of the picture's contrast. */
static const double SHADOW = 1.1, CHANGE_SHARE = 0.2;
/* A greater factor is another light, in which every place is looked at afresh. */
static const double MOST_EXPOSURE = 1.4;
/* In body heights: the side of a head, which is the least change that counts, and the margin that the networks need. */
static const double HEAD = 0.11, MARGIN = 0.25;
/* Of the box of someone who is not in the map. */
static const float LEAST_CHANGED = 0.1F;

ThrongVacancy throng_vacancy_new(int width, int height) {
    double scale = MIN(sqrt((double)CELLS / width / height), 1);
    int columns = (int)ceil(scale * width), rows = (int)ceil(scale * height);
    return (ThrongVacancy){throng_plane_new(3 * columns, rows), throng_plane_new(columns, rows), 0};
}

ThrongVacancy throng_vacancy_copy(const ThrongVacancy *vacancy) {
    ThrongVacancy copy = {throng_plane_new(vacancy->colours.width, vacancy->colours.height),
                          throng_plane_new(vacancy->known.width, vacancy->known.height), vacancy->people};
    throng_plane_copy(&copy.colours, &vacancy->colours);
    throng_plane_copy(&copy.known, &vacancy->known);
    return copy;
}

void throng_vacancy_clear(ThrongVacancy *vacancy) {
    throng_plane_clear(&vacancy->colours);
    throng_plane_clear(&vacancy->known);
}

static const uint8_t *colour_at(const ThrongSearchArea *area, ptrdiff_t x, ptrdiff_t y) {
    return area->colours + 3 * (y * area->mask.width + x);
}

/* Undoes a change of exposure or white balance: each colour is brought back by the median factor over the known cells.
 */
static void match_exposure(ThrongSearchArea *area, const ThrongVacancy *vacancy) {
    int columns = area->mask.width, cells = columns * area->mask.height;
    for (int channel = 0; channel < 3; channel++) {
        g_autoptr(GArray) factors = throng_values_new();
        for (int i = 0; i < cells; i += SAMPLED_CELLS) {
            int x = i % columns, y = i / columns, then = throng_row(&vacancy->colours, y)[3 * x + channel];
            if (throng_row(&vacancy->known, y)[x])
                throng_values_add(factors, (then + 1.0) / (area->colours[3 * i + channel] + 1));
        }
        double factor = factors->len ? throng_values_median(factors) : 1;
        if (fabs(log(factor)) >= log(MOST_EXPOSURE))
            continue;
        for (int i = 0; i < cells; i++)
            area->colours[3 * i + channel] = (uint8_t)MIN(factor * area->colours[3 * i + channel] + 0.5, 255);
    }
}

/* Shake and noise make a cell look like its neighbours, so it may have any level between theirs. */
static bool has_changed(const uint8_t *colour, const ThrongVacancy *vacancy, int x, int y, double least) {
    for (int channel = 0; channel < 3; channel++) {
        double own = throng_row(&vacancy->colours, y)[3 * x + channel], low = own / SHADOW, high = own * SHADOW;
        for (int row = MAX(y - 1, 0); row <= MIN(y + 1, vacancy->known.height - 1); row++) {
            for (int column = MAX(x - 1, 0); column <= MIN(x + 1, vacancy->known.width - 1); column++) {
                bool is_known = throng_row(&vacancy->known, row)[column];
                double level = is_known ? throng_row(&vacancy->colours, row)[3 * column + channel] : own;
                low = MIN(low, level);
                high = MAX(high, level);
            }
        }
        if (colour[channel] < low - least || colour[channel] > high + least)
            return true;
    }
    return !throng_row(&vacancy->known, y)[x];
}

static ThrongImagePlane changed_cells(const ThrongSearchArea *area, const ThrongVacancy *vacancy, double least) {
    ThrongImagePlane changed = throng_plane_new(area->mask.width, area->mask.height);
    for (int y = 0; y < changed.height; y++)
        for (int x = 0; x < changed.width; x++)
            throng_row(&changed, y)[x] = has_changed(colour_at(area, x, y), vacancy, x, y, least);
    return changed;
}

static ThrongBox square_around(int x, int y, double reach) {
    float whole = (float)round(reach);
    return (ThrongBox){(float)x - whole, (float)y - whole, 2 * whole + 1, 2 * whole + 1};
}

/* The box is in cells. Counting stops at `enough`. */
static int count_set(const ThrongImagePlane *mask, ThrongBox box, int enough) {
    int count = 0, right = (int)MIN(ceilf(box.left + box.width), mask->width);
    for (int y = (int)MAX(box.top, 0); count < enough && y < MIN(ceilf(box.top + box.height), mask->height); y++)
        for (int x = (int)MAX(box.left, 0); x < right; x++)
            count += throng_row(mask, y)[x] != 0;
    return count;
}

static void mark_changes(ThrongSearchArea *area, const ThrongPerspective *sizes) {
    const ThrongImagePlane *changed = &area->changed;
    double bodies = 0, heights = 0;
    for (int y = 0; y < changed->height; y++) {
        for (int x = 0; x < changed->width; x++) {
            if (!throng_row(changed, y)[x])
                continue;
            ThrongPoint px = {(x + 0.5) * area->cell_px.x, (y + 0.5) * area->cell_px.y};
            double height_px = throng_seen_height_at_middle(sizes, px), height = height_px / area->cell_px.y;
            int head = (int)ceil(throng_square(HEAD * height));
            if (count_set(changed, square_around(x, y, HEAD * height), head) < head)
                continue;
            throng_mask_paint(&area->mask, square_around(x, y, MAX(MARGIN * height, 1)), 255);
            bodies += 1 / throng_square(height_px);
            heights += 1 / height_px;
        }
    }
    area->person_px = heights / bodies;
}

ThrongSearchArea throng_search_area(const ThrongPicture *picture, const ThrongPerspective *sizes,
                                    const ThrongVacancy *vacancy) {
    if (!vacancy)
        return (ThrongSearchArea){.person_px = NAN};
    int columns = vacancy->known.width, rows = vacancy->known.height;
    ThrongCrop whole = {0, 0, picture->y.width, picture->y.height};
    ThrongSearchArea area = {.mask = throng_plane_new(columns, rows),
                             .cell_px = {(double)whole.width / columns, (double)whole.height / rows},
                             .person_px = NAN,
                             .colours = throng_resample_rgb(picture, whole, columns, rows, columns, rows)};
    match_exposure(&area, vacancy);
    area.changed = changed_cells(&area, vacancy, CHANGE_SHARE * throng_contrast(&picture->y));
    if (sizes)
        mark_changes(&area, sizes);
    else
        throng_plane_fill(&area.mask, 255);
    return area;
}

static ThrongBox in_cells(const ThrongSearchArea *area, ThrongBox box) {
    float across = (float)area->cell_px.x, down = (float)area->cell_px.y;
    return (ThrongBox){box.left / across, box.top / down, box.width / across, box.height / down};
}

bool throng_search_area_touches(const ThrongSearchArea *area, ThrongBox box) {
    return !area->mask.pixels || count_set(&area->mask, in_cells(area, box), 1);
}

void throng_search_area_recall(const ThrongSearchArea *area, ThrongBox person, ThrongVacancy *vacancy) {
    ThrongBox box = in_cells(area, person);
    int least = (int)ceilf(LEAST_CHANGED * box.width * box.height);
    if (count_set(&area->changed, box, least) < least)
        throng_mask_paint(&vacancy->known, box, 0);
}

void throng_search_area_vacate(const ThrongSearchArea *area, const GArray *suspects, ThrongVacancy *vacancy) {
    ThrongImagePlane vacant = throng_mask_shrunk(&area->mask, 1);
    for (guint i = 0; i < suspects->len; i++)
        throng_mask_paint(&vacant, in_cells(area, g_array_index(suspects, ThrongBox, i)), 0);
    for (int y = 0; y < vacant.height; y++) {
        for (int x = 0; x < vacant.width; x++) {
            if (throng_row(&vacant, y)[x]) {
                memcpy(throng_row(&vacancy->colours, y) + 3 * (ptrdiff_t)x, colour_at(area, x, y), 3);
                throng_row(&vacancy->known, y)[x] = 255;
            }
        }
    }
    throng_plane_clear(&vacant);
}

void throng_search_area_clear(ThrongSearchArea *area) {
    throng_plane_clear(&area->mask);
    throng_plane_clear(&area->changed);
    g_clear_pointer(&area->colours, g_free);
}
