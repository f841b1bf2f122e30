#include "foreground/mend.h"

#include "foreground/masks.h"

enum {
    BLACK = 16,
    POINTS = 4,            /* to a side */
    LEAST_DIFFERENCE = 14, /* in levels */
    EDGE_PX = 2,           /* to either side of an outline */
};

/* An outline must be this much stronger in one picture than in the other. */
static const double CLEARLY = 1.3;

typedef struct {
    double own_edges, other_edges;
    int own_seen, other_seen; /* pixels */
} Verdict;

/* Each pixel is the mean of a lattice of points in it, which serves for any ratio of sizes. */
static ThrongImagePlane resized(const ThrongImagePlane *from, const ThrongImagePlane *like) {
    ThrongImagePlane to = throng_plane_new(like->width, like->height);
    g_autofree int *columns = g_new(int, (size_t)POINTS *to.width);
    for (int x = 0; x < POINTS * to.width; x++)
        columns[x] = (2 * x + 1) * from->width / (2 * POINTS * to.width);
    for (int y = 0; y < to.height; y++) {
        const uint8_t *rows[POINTS];
        for (int i = 0; i < POINTS; i++)
            rows[i] = throng_row(from, (2 * (POINTS * y + i) + 1) * from->height / (2 * POINTS * to.height));
        for (int x = 0; x < to.width; x++) {
            int sum = POINTS * POINTS / 2;
            for (int i = 0; i < POINTS * POINTS; i++)
                sum += rows[i / POINTS][columns[POINTS * x + i % POINTS]];
            throng_row(&to, y)[x] = (uint8_t)(sum / (POINTS * POINTS));
        }
    }
    return to;
}

static ThrongBackground sized_like(const ThrongBackground *background, const ThrongBackground *like) {
    const ThrongPicture *from = &background->picture, *to = &like->picture;
    return (ThrongBackground){{resized(&from->y, &to->y), resized(&from->cb, &to->cb), resized(&from->cr, &to->cr)},
                              .seen = resized(&background->seen, &like->seen)};
}

/* At its own size, with no more detail than `other` has. */
static ThrongBackground as_coarse_as(const ThrongBackground *background, const ThrongBackground *other) {
    ThrongBackground small = sized_like(background, other->seen.width < background->seen.width ? other : background);
    ThrongBackground coarse = sized_like(&small, background);
    throng_background_clear(&small);
    return coarse;
}

static void expose_like(ThrongImagePlane *luma, const ThrongImagePlane *like) {
    float gain = throng_exposure_gain(like, luma, 1);
    for (int y = 0; y < luma->height; y++)
        for (uint8_t *level = throng_row(luma, y); level < throng_row(luma, y) + luma->width; level++)
            *level = (uint8_t)CLAMP(lroundf(gain * (float)(*level - BLACK)) + BLACK, 0, 255);
}

static int distance(const ThrongPicture *one, int x, int y, const ThrongPicture *other, int u, int v) {
    return abs(throng_row(&one->y, y)[x] - throng_row(&other->y, v)[u]) +
           abs(throng_row(&one->cb, y / 2)[x / 2] - throng_row(&other->cb, v / 2)[u / 2]) +
           abs(throng_row(&one->cr, y / 2)[x / 2] - throng_row(&other->cr, v / 2)[u / 2]);
}

static ThrongImagePlane differences(const ThrongPicture *one, const ThrongPicture *other) {
    ThrongImagePlane mask = throng_plane_new(one->y.width, one->y.height);
    for (int y = 0; y < mask.height; y++)
        for (int x = 0; x < mask.width; x++)
            throng_row(&mask, y)[x] = distance(one, x, y, other, x, y) > LEAST_DIFFERENCE ? 255 : 0;
    throng_mask_filter(&mask, THRONG_CV_OPEN, 1, 1);
    throng_mask_filter(&mask, THRONG_CV_CLOSE, EDGE_PX, EDGE_PX);
    throng_mask_filter(&mask, THRONG_CV_DILATE, 1, 1);
    return mask;
}

/* Across an outline, from a little inside to a little outside. */
static void weigh_edge(Verdict *verdict, const ThrongPicture *own, const ThrongPicture *other, int x, int y, int dx,
                       int dy) {
    int right = own->y.width - 1, bottom = own->y.height - 1;
    int in_x = CLAMP(x - EDGE_PX * dx, 0, right), in_y = CLAMP(y - EDGE_PX * dy, 0, bottom);
    verdict->own_edges += distance(own, in_x, in_y, own, x + dx, y + dy);
    verdict->other_edges += distance(other, in_x, in_y, other, x + dx, y + dy);
}

static Verdict *judge(const ThrongBlobs *blobs, const ThrongBackground *own, const ThrongBackground *other) {
    static const int sides[4][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    Verdict *verdicts = g_new0(Verdict, blobs->count);
    int width = own->picture.y.width, height = own->picture.y.height;
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            int label = throng_blob_at(blobs, x, y);
            verdicts[label].own_seen += throng_row(&own->seen, y / 2)[x / 2] > 0;
            verdicts[label].other_seen += throng_row(&other->seen, y / 2)[x / 2] > 0;
            for (int side = 0; label && side < 4; side++) {
                int u = x + sides[side][0], v = y + sides[side][1];
                if (u >= 0 && u < width && v >= 0 && v < height && !throng_blob_at(blobs, u, v))
                    weigh_edge(&verdicts[label], &own->picture, &other->picture, x, y, u - x, v - y);
            }
        }
    }
    return verdicts;
}

static bool is_floor_of_other(const Verdict *verdict, int area, bool is_deserted) {
    return 2 * verdict->other_seen > area &&
           (verdict->own_edges > CLEARLY * verdict->other_edges || (is_deserted && 2 * verdict->own_seen < area));
}

static void take_pixel(ThrongBackground *to, const ThrongPicture *from, int x, int y) {
    throng_row(&to->picture.y, y)[x] = throng_row(&from->y, y)[x];
    throng_row(&to->picture.cb, y / 2)[x / 2] = throng_row(&from->cb, y / 2)[x / 2];
    throng_row(&to->picture.cr, y / 2)[x / 2] = throng_row(&from->cr, y / 2)[x / 2];
    throng_row(&to->seen, y / 2)[x / 2] = 255;
}

bool throng_background_mend(ThrongBackground *background, const ThrongBackground *other, bool is_deserted) {
    ThrongBackground match = sized_like(other, background), coarse = as_coarse_as(background, other);
    expose_like(&match.picture.y, &coarse.picture.y);
    ThrongImagePlane mask = differences(&coarse.picture, &match.picture);
    ThrongBlobs blobs = throng_mask_blobs(&mask);
    g_autofree Verdict *verdicts = judge(&blobs, &coarse, &match);
    bool changed = false;
    for (int y = 0; y < mask.height; y++) {
        for (int x = 0; x < mask.width; x++) {
            int label = throng_blob_at(&blobs, x, y);
            if (label && is_floor_of_other(&verdicts[label], blobs.blobs[label].area, is_deserted)) {
                take_pixel(background, &match.picture, x, y);
                changed = true;
            }
        }
    }
    throng_blobs_clear(&blobs);
    throng_plane_clear(&mask);
    throng_background_clear(&match);
    throng_background_clear(&coarse);
    return changed;
}

/* `seen` is `halving` times halved beside the planes. */
static void follow_plane(ThrongImagePlane *plane, const ThrongImagePlane *coarse, const ThrongImagePlane *later,
                         const ThrongImagePlane *seen, int halving) {
    for (int y = 0; y < plane->height; y++) {
        for (int x = 0; x < plane->width; x++) {
            int level = throng_row(plane, y)[x] + throng_row(later, y)[x] - throng_row(coarse, y)[x];
            if (throng_row(seen, y >> halving)[x >> halving])
                throng_row(plane, y)[x] = (uint8_t)CLAMP(level, 0, 255);
        }
    }
}

void throng_background_follow(ThrongBackground *background, const ThrongBackground *later) {
    ThrongBackground match = sized_like(later, background), coarse = as_coarse_as(background, later);
    expose_like(&match.picture.y, &coarse.picture.y);
    follow_plane(&background->picture.y, &coarse.picture.y, &match.picture.y, &match.seen, 1);
    follow_plane(&background->picture.cb, &coarse.picture.cb, &match.picture.cb, &match.seen, 0);
    follow_plane(&background->picture.cr, &coarse.picture.cr, &match.picture.cr, &match.seen, 0);
    throng_background_clear(&match);
    throng_background_clear(&coarse);
}
