#include "detect/reference/tiling.h"

#include "detect/size_fit.h"

enum {
    SIDE_MARGIN_PX = 14, /* of a tile, and the same at its top */
    FOOT_MARGIN_PX = 42, /* wider, so that some of the body shows under every head */
    FIRST_LOOK_PX = 760, /* the picture's longer side, while people's size is unknown */
};

/* How tall the smallest people of a band should be in its tiles. */
static const double WANTED_HEIGHT_PX = 76;
/* Enlarged further, a picture shows only blur. */
static const double MOST_SCALE = 4;
/* The network was trained on packed crowds at about their own size, and sees too many heads in one that is enlarged.
 * A picture of so many people is enlarged to so many pixels at most, or by the small factor if it has them already. */
static const double PACKED_PEOPLE = 250, PACKED_PIXELS = 1e6, PACKED_SCALE = 1.2;
/* A band is shrunk a little, rather than take another tile for less than this share of one. */
static const double SPARED_SHARE = 0.3;

static int even(double position) {
    return (int)(position / 2) * 2;
}

/* Returns where the band's part of the picture ends. */
static double add_band(GArray *tiles, int width, int height, double top, double scale) {
    const double core = THRONG_CROWD_TILE_PX - 2 * SIDE_MARGIN_PX;
    int columns = (int)MAX(ceil((width * scale - 2 * SIDE_MARGIN_PX) / core - SPARED_SHARE), 1);
    double filling = (columns * core + 2 * SIDE_MARGIN_PX) / width;
    scale = columns > 1 ? filling : MIN(filling, scale / (1 - SPARED_SHARE));
    int side = (int)(THRONG_CROWD_TILE_PX / scale), across = MIN(side, width), down = MIN(side, height);
    int crop_top = even(CLAMP(top - SIDE_MARGIN_PX / scale, 0, height - down));
    double bottom = crop_top + down >= height - 1 ? height : crop_top + down - FOOT_MARGIN_PX / scale;
    for (int column = 0; column < columns; column++) {
        double left = column ? (column * core + SIDE_MARGIN_PX) / scale : 0;
        double right = column + 1 < columns ? ((column + 1) * core + SIDE_MARGIN_PX) / scale : width;
        ThrongCrowdTile tile = {{even(MIN(column * core / scale, width - across)), crop_top, across, down},
                                {(float)left, (float)top, (float)(right - left), (float)(bottom - top)},
                                scale};
        g_array_append_val(tiles, tile);
    }
    return bottom;
}

static double scale_at(const ThrongPerspective *sizes, int width, int height, double people, double top) {
    if (!sizes)
        return (double)FIRST_LOOK_PX / MAX(width, height);
    double smallest = throng_seen_height_at_middle(sizes, (ThrongPoint){width / 2.0, top});
    double most_pixels = PACKED_PIXELS * MAX(PACKED_PEOPLE / (people + 1), 1);
    return MIN(WANTED_HEIGHT_PX / smallest, CLAMP(sqrt(most_pixels / width / height), PACKED_SCALE, MOST_SCALE));
}

GArray *throng_crowd_tiles(int width, int height, const ThrongPerspective *sizes, double people) {
    GArray *tiles = g_array_new(FALSE, FALSE, sizeof(ThrongCrowdTile));
    double thrift = 1;
    do {
        g_array_set_size(tiles, 0);
        double top = 0;
        while (top < height && tiles->len <= THRONG_MOST_CROWD_TILES)
            top = add_band(tiles, width, height, top, thrift * scale_at(sizes, width, height, people, top));
        thrift *= 0.9;
    } while (tiles->len > THRONG_MOST_CROWD_TILES);
    return tiles;
}
