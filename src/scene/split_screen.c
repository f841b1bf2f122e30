#include "scene/split_screen.h"

#include <glib.h>

enum {
    MOST_PANES_A_SIDE = 4,
    LEAST_PANE_PX = 64,
    SEAM_PX = 2,   /* a seam, or the line that is drawn on it, lies within this of its place */
    BESIDE_PX = 6, /* as far as the picture's own edges are compared with it */
    NOISE_LEVELS = 4,
};

/* A pane's width over its height: from a little under 5:4 to a little over 16:9. */
static const double LEAST_ASPECT = 1.15, MOST_ASPECT = 1.9;
/* Two views differ by chance at most places, and a line through one view meets a sharp edge at few. */
static const double SHARP_SHARE = 0.25;

/* `across` and `along` are steps in bytes. */
static bool is_seam(const uint8_t *start, ptrdiff_t across, ptrdiff_t along, int length, double share) {
    int sharp = 0, shown = 0;
    for (const uint8_t *at = start; at < start + length * along; at += along) {
        int on = 0, beside = 0;
        for (ptrdiff_t step = -BESIDE_PX; step <= BESIDE_PX; step++) {
            int edge = abs(at[step * across] - at[(step - 1) * across]);
            on = labs(step) <= SEAM_PX ? MAX(on, edge) : on;
            beside = labs(step) > SEAM_PX ? MAX(beside, edge) : beside;
        }
        sharp += on > 2 * beside + NOISE_LEVELS;
        /* Between two panes without a camera there is nothing to see. */
        shown += on + beside > 0;
    }
    return sharp > share * shown && shown > length / MOST_PANES_A_SIDE;
}

static bool has_seams(const ThrongImagePlane *luma, ThrongPanes panes) {
    double width = (double)luma->width / panes.columns, height = (double)luma->height / panes.rows;
    /* A single seam could be a horizon or a post. */
    double share = panes.columns * panes.rows > 2 ? SHARP_SHARE : 2 * SHARP_SHARE;
    bool has_all = width > LEAST_ASPECT * height && width < MOST_ASPECT * height && height >= LEAST_PANE_PX;
    for (int column = 1; column < panes.columns; column++)
        has_all = has_all && is_seam(luma->pixels + lround(column * width), 1, luma->stride, luma->height, share);
    for (int row = 1; row < panes.rows; row++)
        has_all = has_all && is_seam(throng_row(luma, (int)lround(row * height)), luma->stride, 1, luma->width, share);
    return has_all;
}

ThrongPanes throng_split_screen(const ThrongImagePlane *luma) {
    for (int columns = MOST_PANES_A_SIDE; columns > 0; columns--)
        for (int rows = MOST_PANES_A_SIDE; rows > 0; rows--)
            if (has_seams(luma, (ThrongPanes){columns, rows}))
                return (ThrongPanes){columns, rows};
    return (ThrongPanes){1, 1};
}
