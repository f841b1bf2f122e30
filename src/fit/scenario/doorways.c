#include "fit/scenario/doorways.h"

#include "core/neighbours.h"
#include "core/statistics.h"

/* Fewer than this share of the tracks begin or end where the tracker lost someone. */
static const double LEAST_SHARE = 0.01;
/* A strip spans all but this share of its places at each end, and half of them in depth, with a margin all round. */
static const double FRINGE = 0.02, MARGIN_M = 0.4;

enum {
    MOST_DOORWAYS = 60,
    MOST_CANDIDATES = 400,
    CENTRING_ROUNDS = 3,
    FREE = -1
};

typedef struct {
    const ThrongPoint *places;
    int count, *chosen;
    double radius_m;
    ThrongNeighbours *neighbours;
    GArray *near;
} Search;

/* Leaves the free places round `middle` in `near`, and returns their mean. */
static ThrongPoint gather(Search *search, ThrongPoint middle) {
    throng_neighbours_within(search->neighbours, middle, search->radius_m, search->near);
    int *near = (int *)search->near->data, kept = 0;
    ThrongPoint sum = {0, 0};
    for (guint i = 0; i < search->near->len; i++) {
        if (search->chosen[near[i]] == FREE) {
            sum = throng_add(sum, search->places[near[i]]);
            near[kept++] = near[i];
        }
    }
    g_array_set_size(search->near, kept);
    return kept ? throng_scale(sum, 1.0 / kept) : middle;
}

static ThrongPoint gather_most(Search *search, int left) {
    ThrongPoint best = {0, 0};
    guint most = 0;
    for (int i = 0, seen = 0; i < search->count; i++) {
        if (search->chosen[i] != FREE || seen++ % (1 + left / MOST_CANDIDATES))
            continue;
        gather(search, search->places[i]);
        if (search->near->len > most) {
            most = search->near->len;
            best = search->places[i];
        }
    }
    for (int round = 0; round < CENTRING_ROUNDS; round++)
        best = gather(search, best);
    return best;
}

/* How far the places reach along `axis`: from x to y. */
static ThrongPoint span_of(const GArray *offsets, ThrongPoint axis, double fringe) {
    g_autoptr(GArray) values = throng_values_new();
    for (guint i = 0; i < offsets->len; i++)
        throng_values_add(values, throng_dot(g_array_index(offsets, ThrongPoint, i), axis));
    return (ThrongPoint){throng_values_quantile(values, fringe) - MARGIN_M,
                         throng_values_quantile(values, 1 - fringe) + MARGIN_M};
}

static ThrongPoints strip_along(const Search *search, ThrongPoint mean, const ThrongFloor *floor) {
    g_autoptr(GArray) offsets = g_array_new(FALSE, FALSE, sizeof(ThrongPoint));
    ThrongPoint doubled = {0, 0}; /* the offsets at twice their angles, so that opposite ones add up */
    for (guint i = 0; i < search->near->len; i++) {
        ThrongPoint offset = throng_subtract(search->places[g_array_index(search->near, int, i)], mean);
        doubled =
            throng_add(doubled, (ThrongPoint){offset.x * offset.x - offset.y * offset.y, 2 * offset.x * offset.y});
        g_array_append_val(offsets, offset);
    }
    double angle = atan2(doubled.y, doubled.x) / 2;
    ThrongPoint along = {cos(angle), sin(angle)}, across = {-along.y, along.x}, corners[4];
    ThrongPoint length = span_of(offsets, along, FRINGE), depth = span_of(offsets, across, 0.25);
    ThrongPoint shift =
        throng_add(throng_scale(along, (length.x + length.y) / 2), throng_scale(across, (depth.x + depth.y) / 2));
    throng_rectangle(throng_add(mean, shift), along, length.y - length.x, depth.y - depth.x, corners);
    return throng_floor_gate(floor, (ThrongPoints){corners, 4});
}

GArray *throng_doorways_find(const ThrongPoint *places, int count, double diameter_m, int fewest,
                             const ThrongFloor *floor, int *chosen) {
    GArray *doorways = g_array_new(FALSE, FALSE, sizeof(ThrongDoorway));
    g_autoptr(ThrongNeighbours) neighbours = throng_neighbours_new(places, count, diameter_m / 2);
    g_autoptr(GArray) near = g_array_new(FALSE, FALSE, sizeof(int));
    Search search = {places, count, chosen, diameter_m / 2, neighbours, near};
    for (int i = 0; i < count; i++)
        chosen[i] = FREE;
    for (int left = count; left > 0 && doorways->len < MOST_DOORWAYS; left -= (int)near->len) {
        ThrongDoorway doorway = {gather_most(&search, left), {0}};
        if (near->len <= LEAST_SHARE * count || (int)near->len < fewest)
            break;
        doorway.polygon = strip_along(&search, doorway.middle, floor);
        for (guint i = 0; i < near->len; i++)
            chosen[g_array_index(near, int, i)] = (int)doorways->len;
        g_array_append_val(doorways, doorway);
    }
    return doorways;
}
