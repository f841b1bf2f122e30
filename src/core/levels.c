#include "core/levels.h"

#include "core/error.h"

/* The room round each piece, so that no one senses the people on another. */
static const double MARGIN_M = 2.5;
/* Pieces are shifted by multiples of this, so that the cells of a grid fall alike on all of them. */
static const double PITCH_M = 2;
/* An apron reaches this far back over its edge, to close a gap of rounding, and has walls this thick. */
static const double OVERLAP_M = 0.06, WALL_M = 0.02;
/* A level that has this much floor beyond a stair's edge was drawn without the stair's well. */
static const double NO_WELL_M = 0.3;

static void clear_level(void *item) {
    ThrongLevel *level = item;
    g_free(level->name);
    g_free(level->walkable_wkt);
}

static void clear_stair(void *item) {
    g_free(((ThrongStair *)item)->name);
}

static void clear_levels(void *item) {
    ThrongLevels *levels = item;
    g_array_unref(levels->levels);
    g_array_unref(levels->stairs);
    g_array_unref(levels->pieces);
}

ThrongLevels *throng_levels_new(void) {
    ThrongLevels *levels = g_atomic_rc_box_new(ThrongLevels);
    *levels =
        (ThrongLevels){g_array_new(FALSE, TRUE, sizeof(ThrongLevel)), g_array_new(FALSE, TRUE, sizeof(ThrongStair)),
                       g_array_new(FALSE, TRUE, sizeof(ThrongPiece))};
    g_array_set_clear_func(levels->levels, clear_level);
    g_array_set_clear_func(levels->stairs, clear_stair);
    return levels;
}

ThrongLevels *throng_levels_ref(ThrongLevels *levels) {
    return levels ? g_atomic_rc_box_acquire(levels) : NULL;
}

void throng_levels_unref(ThrongLevels *levels) {
    if (levels)
        g_atomic_rc_box_release_full(levels, clear_levels);
}

double throng_stair_width_m(const ThrongStair *stair) {
    return fmin(throng_distance(stair->ends[0].from, stair->ends[0].to),
                throng_distance(stair->ends[1].from, stair->ends[1].to));
}

void throng_stair_corners(const ThrongStair *stair, ThrongPoint corners[4]) {
    ThrongStairEnd bottom = stair->ends[THRONG_DOWN], top = stair->ends[THRONG_UP];
    bool is_twisted = throng_segments_cross(bottom.from, top.from, bottom.to, top.to);
    corners[0] = bottom.from;
    corners[1] = bottom.to;
    corners[2] = is_twisted ? top.from : top.to;
    corners[3] = is_twisted ? top.to : top.from;
}

void throng_stair_strip(const ThrongStairEnd *end, double near_m, double far_m, ThrongPoint corners[4]) {
    corners[0] = throng_add(end->from, throng_scale(end->inwards, near_m));
    corners[1] = throng_add(end->to, throng_scale(end->inwards, near_m));
    corners[2] = throng_add(end->to, throng_scale(end->inwards, far_m));
    corners[3] = throng_add(end->from, throng_scale(end->inwards, far_m));
}

static double beyond_m(const ThrongStairEnd *end, ThrongPoint at) {
    return throng_dot(throng_subtract(at, end->from), end->inwards);
}

double throng_stair_depth_m(const ThrongStairEnd *end, ThrongPoint at) {
    double share = throng_segment_share(end->from, end->to, at);
    return share > 0 && share < 1 ? beyond_m(end, at) : NAN;
}

static ThrongShape *strip_of(const ThrongStairEnd *end, double near_m, double far_m) {
    ThrongPoint corners[4];
    throng_stair_strip(end, near_m, far_m, corners);
    return throng_shape_polygon((ThrongPoints){corners, 4});
}

static ThrongShape *footprint_of(const ThrongStair *stair) {
    ThrongPoint corners[4];
    throng_stair_corners(stair, corners);
    return throng_shape_polygon((ThrongPoints){corners, 4});
}

/* Takes over `other`. A failure leaves NULL, which later calls pass on. */
static void combine(ThrongShape **shape,
                    ThrongShape *(*operation)(GEOSContextHandle_t, const ThrongShape *, const ThrongShape *),
                    ThrongShape *other) {
    throng_shape_replace(shape, *shape && other ? operation(throng_geos(), *shape, other) : NULL);
    throng_shape_free(other);
}

static ThrongShape *with_walls(ThrongShape *taken) {
    g_autoptr(ThrongShape) shape = taken;
    return GEOSBufferWithStyle_r(throng_geos(), shape, WALL_M, 1, GEOSBUF_CAP_FLAT, GEOSBUF_JOIN_MITRE, 2);
}

static void cut_well(ThrongShape **floor, const ThrongStair *stair, const ThrongStairEnd *end) {
    ThrongPoint inside = throng_add(throng_between(end->from, end->to, 0.5), throng_scale(end->inwards, NO_WELL_M));
    g_autoptr(ThrongShape) probe = GEOSGeom_createPointFromXY_r(throng_geos(), inside.x, inside.y);
    if (*floor && GEOSContains_r(throng_geos(), *floor, probe) == 1)
        combine(floor, GEOSDifference_r, with_walls(footprint_of(stair)));
    combine(floor, GEOSDifference_r, with_walls(strip_of(end, WALL_M, THRONG_APRON_M)));
}

static ThrongShape *level_floor(const ThrongLevels *levels, int index) {
    ThrongShape *floor = throng_shape_read(throng_level_of(levels, index)->walkable_wkt);
    int ends = 2 * (int)levels->stairs->len;
    for (int i = 0; i < ends; i++)
        if (throng_stair_of(levels, i / 2)->ends[i % 2].level == index)
            cut_well(&floor, throng_stair_of(levels, i / 2), &throng_stair_of(levels, i / 2)->ends[i % 2]);
    for (int i = 0; i < ends; i++)
        if (throng_stair_of(levels, i / 2)->ends[i % 2].level == index)
            combine(&floor, GEOSUnion_r,
                    strip_of(&throng_stair_of(levels, i / 2)->ends[i % 2], -OVERLAP_M, THRONG_APRON_M));
    return floor;
}

static ThrongShape *stair_floor(const ThrongStair *stair) {
    ThrongShape *floor = footprint_of(stair);
    for (int way = 0; way < 2; way++)
        combine(&floor, GEOSUnion_r, strip_of(&stair->ends[way], -THRONG_APRON_M, WALL_M));
    return floor;
}

/* Fills columns from the bottom up, and keeps the sheet about square. Each piece has its own rectangle to begin with.
 */
static void arrange(GArray *list) {
    ThrongPiece *pieces = (ThrongPiece *)list->data;
    double area_m2 = 0;
    for (guint i = 0; i < list->len; i++)
        area_m2 += (pieces[i].high.x - pieces[i].low.x) * (pieces[i].high.y - pieces[i].low.y);
    ThrongPoint corner = pieces->low, next = corner;
    double right = corner.x;
    for (ThrongPiece *piece = pieces; piece < pieces + list->len; piece++) {
        if (next.y > corner.y && next.y - corner.y + (piece->high.y - piece->low.y) / 2 > sqrt(area_m2))
            next = (ThrongPoint){right, corner.y};
        piece->offset = (ThrongPoint){PITCH_M * ceil((next.x - piece->low.x) / PITCH_M),
                                      PITCH_M * ceil((next.y - piece->low.y) / PITCH_M)};
        piece->low = throng_add(piece->low, piece->offset);
        piece->high = throng_add(piece->high, piece->offset);
        next.y = piece->high.y;
        right = fmax(right, piece->high.x);
    }
}

ThrongShape *throng_levels_lay_out(ThrongLevels *levels) {
    g_autoptr(GPtrArray) floors = g_ptr_array_new_with_free_func((GDestroyNotify)throng_shape_free);
    for (int i = 0; i < (int)(levels->levels->len + levels->stairs->len); i++) {
        int stair = throng_piece_stair(levels, i);
        ThrongShape *floor = stair < 0 ? level_floor(levels, i) : stair_floor(throng_stair_of(levels, stair));
        if (!floor)
            return NULL;
        g_ptr_array_add(floors, floor);
        ThrongPiece piece = {0};
        throng_shape_extent(floor, &piece.low, &piece.high);
        piece.low = throng_subtract(piece.low, (ThrongPoint){MARGIN_M, MARGIN_M});
        piece.high = throng_add(piece.high, (ThrongPoint){MARGIN_M, MARGIN_M});
        g_array_append_val(levels->pieces, piece);
    }
    arrange(levels->pieces);
    ThrongShape *sheet = GEOSGeom_createEmptyPolygon_r(throng_geos());
    for (int i = 0; i < (int)floors->len; i++)
        combine(&sheet, GEOSUnion_r,
                throng_shape_mapped(floors->pdata[i], throng_affine_shift(throng_piece_of(levels, i)->offset)));
    return sheet;
}

const char *throng_piece_name(const ThrongLevels *levels, int piece) {
    int stair = throng_piece_stair(levels, piece);
    return stair < 0 ? throng_level_of(levels, piece)->name : throng_stair_of(levels, stair)->name;
}

int throng_levels_piece_at(const ThrongLevels *levels, ThrongPoint at) {
    int nearest = 0;
    double least_m = INFINITY;
    for (int i = 0; levels && i < (int)levels->pieces->len && least_m > 0; i++) {
        const ThrongPiece *piece = throng_piece_of(levels, i);
        double off_m =
            MAX(MAX(piece->low.x - at.x, at.x - piece->high.x), MAX(piece->low.y - at.y, at.y - piece->high.y));
        nearest = off_m < least_m ? i : nearest;
        least_m = MIN(off_m, least_m);
    }
    return nearest;
}

static double height_on(const ThrongLevels *levels, const ThrongStair *stair, ThrongPoint at) {
    double risen_m = fmax(beyond_m(&stair->ends[THRONG_DOWN], at), 0);
    double left_m = fmax(beyond_m(&stair->ends[THRONG_UP], at), 0);
    double bottom_m = throng_level_of(levels, stair->ends[THRONG_DOWN].level)->z_m;
    double top_m = throng_level_of(levels, stair->ends[THRONG_UP].level)->z_m;
    return bottom_m + (top_m - bottom_m) * risen_m / (risen_m + left_m);
}

ThrongLocation throng_levels_locate(const ThrongLevels *levels, ThrongPoint at) {
    if (!levels)
        return (ThrongLocation){NULL, at, 0};
    int piece = throng_levels_piece_at(levels, at), stair = throng_piece_stair(levels, piece);
    at = throng_subtract(at, throng_piece_of(levels, piece)->offset);
    for (int i = 0; stair < 0 && i < 2 * (int)levels->stairs->len; i++) {
        const ThrongStairEnd *end = &throng_stair_of(levels, i / 2)->ends[i % 2];
        double depth_m = end->level == piece ? throng_stair_depth_m(end, at) : NAN;
        stair = depth_m > 0 && depth_m < THRONG_APRON_M ? i / 2 : stair;
    }
    return (ThrongLocation){throng_piece_name(levels, piece), at,
                            stair < 0 ? throng_level_of(levels, piece)->z_m
                                      : height_on(levels, throng_stair_of(levels, stair), at)};
}

char *throng_levels_describe(const ThrongLevels *levels, ThrongPoint at) {
    ThrongLocation location = throng_levels_locate(levels, at);
    return location.name ? throng_format("(%.2f, %.2f) on \"%s\"", location.at.x, location.at.y, location.name)
                         : throng_format("(%.2f, %.2f)", at.x, at.y);
}

int throng_levels_people(const ThrongLevels *levels, const ThrongTracks *tracks) {
    int low = 0, high = throng_tracks_count(tracks);
    while (levels && low < high) {
        int middle = low + (high - low) / 2;
        if (throng_tracks_peek(tracks, middle).id < THRONG_PART_ID_STRIDE)
            low = middle + 1;
        else
            high = middle;
    }
    return high;
}

ThrongTrack throng_levels_whole_track(const ThrongLevels *levels, const ThrongTracks *tracks, int person) {
    ThrongTrack whole = throng_tracks_load(tracks, person);
    for (int id = whole.id; levels && id <= INT_MAX - THRONG_PART_ID_STRIDE;) {
        int index = throng_tracks_find(tracks, id += THRONG_PART_ID_STRIDE);
        if (index < 0)
            break;
        ThrongTrack part = throng_tracks_load(tracks, index);
        whole.at = g_renew(ThrongPoint, whole.at, (size_t)whole.count + part.count);
        memcpy(whole.at + whole.count, part.at, part.count * sizeof(ThrongPoint));
        whole.count += part.count;
        throng_track_clear(&part);
    }
    return whole;
}
