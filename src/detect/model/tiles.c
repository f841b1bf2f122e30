#include "detect/model/tiles.h"

enum {
    LARGEST_INPUT_PX = 1024, /* of a side; the network's memory grows with the input */
    MOST_BANDS = 8,
};

/* The tallest person of a band over the shortest. */
static const double BAND_RATIO = 3.2;
/* Networks gain nothing from people taller than this, or from a picture enlarged more than this. */
static const double BEST_PERSON_PX = 130;
static const double MOST_ENLARGEMENT = 3;
/* A size of input that the network has not met takes twice as long. One that it has met is used if it has at most so
 * many times the area, and at least this share of each side. */
static const double SIZE_SLACK = 1.3, LEAST_SIDE_SHARE = 0.92;
/* In body heights. */
static const double MARGIN = 0.25;
static const ThrongPoint OVERLAP = {0.6, 1.1};

/* The people of about one size, and the rectangle that holds them. */
typedef struct {
    ThrongPoint low, high;
    double shortest, tallest;
} Band;

static int by_falling_height(const void *a, const void *b) {
    float first = ((const ThrongBox *)a)->height, second = ((const ThrongBox *)b)->height;
    return (first < second) - (first > second);
}

static int find_bands(const ThrongTiling *tiling, GArray *people, Band *bands) {
    g_array_sort(people, by_falling_height);
    const ThrongBox *boxes = (const ThrongBox *)people->data;
    double range = logf(boxes[0].height / boxes[people->len - 1].height) + 1e-3;
    double each = range / MIN(ceil(range / log(BAND_RATIO)), MOST_BANDS);
    int count = 0, current = 0;
    for (const ThrongBox *box = boxes; box < boxes + people->len; box++) {
        int index = (int)(logf(boxes[0].height / box->height) / each);
        if (count == 0 || index != current)
            bands[count++] = (Band){{tiling->width, tiling->height}, {0, 0}, 0, box->height};
        current = index;
        Band *band = &bands[count - 1];
        double margin = MARGIN * box->height;
        band->low = (ThrongPoint){CLAMP(box->left - margin, 0, band->low.x), CLAMP(box->top - margin, 0, band->low.y)};
        band->high = (ThrongPoint){CLAMP(box->left + box->width + margin, band->high.x, tiling->width),
                                   CLAMP(box->top + box->height + margin, band->high.y, tiling->height)};
        band->shortest = box->height;
    }
    return count;
}

static double scale_of(const Band *band, double person_px) {
    return MIN(person_px / sqrt(band->shortest * band->tallest), MOST_ENLARGEMENT);
}

/* Equal pieces along one axis. */
typedef struct {
    int count;
    double first, step, length;
} Pieces;

static Pieces cut(double low, double high, double longest, double overlap) {
    overlap = MIN(overlap, longest / 2);
    int count = MAX((int)ceil((high - low - overlap) / (longest - overlap)), 1);
    double step = (high - low - overlap) / count;
    return (Pieces){count, low, step, step + overlap};
}

/* Widens a piece to `length` about its middle, and keeps it even and inside the picture. */
static void place(Pieces pieces, int index, double length, int limit, int *start, int *size) {
    *size = MIN((int)ceil(MAX(length, pieces.length) / 2) * 2, limit & ~1);
    int wanted = (int)(pieces.first + index * pieces.step + (pieces.length - *size) / 2);
    *start = CLAMP(wanted, 0, limit - *size) & ~1;
}

static int input_side(double length) {
    return MAX((int)round(length / THRONG_INPUT_STEP_PX), 2) * THRONG_INPUT_STEP_PX;
}

static bool suits(ThrongInputSize size, ThrongInputSize wanted) {
    return size.width >= LEAST_SIDE_SHARE * wanted.width && size.height >= LEAST_SIDE_SHARE * wanted.height &&
           size.width * size.height <= SIZE_SLACK * wanted.width * wanted.height;
}

/* The latest size that the network has met and that suits. Else the wanted one, which it then has met. */
static ThrongInputSize familiar(ThrongInputSize wanted, ThrongMetSizes *met) {
    int found = 0;
    while (found < THRONG_MET_SIZES - 1 && !suits(met->sizes[found], wanted))
        found++;
    ThrongInputSize size = suits(met->sizes[found], wanted) ? met->sizes[found] : wanted;
    memmove(met->sizes + 1, met->sizes, found * sizeof *met->sizes);
    met->sizes[0] = size;
    return size;
}

static void add_tiles(const ThrongTiling *tiling, const Band *band, double person_px, GArray *tiles) {
    bool fixed = tiling->fixed_size.width > 0;
    ThrongInputSize input = fixed ? tiling->fixed_size : (ThrongInputSize){LARGEST_INPUT_PX, LARGEST_INPUT_PX};
    double scale = scale_of(band, person_px);
    Pieces across = cut(band->low.x, band->high.x, input.width / scale, OVERLAP.x * band->tallest);
    Pieces down = cut(band->low.y, band->high.y, input.height / scale, OVERLAP.y * band->tallest);
    if (!fixed)
        input = familiar((ThrongInputSize){input_side(scale * across.length), input_side(scale * down.length)},
                         tiling->met);
    /* Input that is left over shows more of the surroundings. */
    scale = MIN(MIN(input.width / across.length, input.height / down.length), scale_of(band, BEST_PERSON_PX));
    for (int i = 0; i < across.count * down.count; i++) {
        ThrongTile tile = {.input = input};
        place(across, i % across.count, input.width / scale, tiling->width, &tile.left, &tile.width);
        place(down, i / across.count, input.height / scale, tiling->height, &tile.top, &tile.height);
        g_array_append_val(tiles, tile);
    }
}

double throng_plan_tiles(const ThrongTiling *tiling, GArray *people, GArray *tiles) {
    g_array_set_size(tiles, 0);
    if (people->len == 0)
        return 0;
    Band bands[MOST_BANDS] = {0};
    int count = find_bands(tiling, people, bands);
    double square_heights = 0, pixels = 0;
    for (const Band *band = bands; band < bands + count; band++)
        square_heights +=
            (band->high.x - band->low.x) * (band->high.y - band->low.y) / (band->shortest * band->tallest);
    double affordable = tiling->fixed_size.width ? 0 : sqrt(tiling->affordable_px / square_heights);
    for (const Band *band = bands; band < bands + count; band++)
        if (band->high.x > band->low.x && band->high.y > band->low.y)
            add_tiles(tiling, band, MAX(MIN(affordable, BEST_PERSON_PX), tiling->least_person_px), tiles);
    for (guint i = 0; i < tiles->len; i++)
        pixels += g_array_index(tiles, ThrongTile, i).input.width * g_array_index(tiles, ThrongTile, i).input.height;
    return pixels;
}
