#include "flow/paths/trail.h"

enum {
    SHORTEST_LOOP = 10 /* stations */
};

/* A lap may end this share of its length from where it began, as in a spiral. */
static const double LOOP_GAP_SHARE = 0.06;
static const double LOOP_ALIGNMENT = 0.8;

static ThrongPoint unit(ThrongPoint vector) {
    double length = throng_length(vector);
    return length > 0 ? throng_scale(vector, 1 / length) : (ThrongPoint){1, 0};
}

ThrongTrail throng_trail_new(const ThrongPoint *points, int count, bool closed, double weight) {
    ThrongTrail trail = {g_new(ThrongPathPoint, count), count, closed, weight, points[0], points[0], {0, 0}};
    for (int i = 0; i < count; i++) {
        int before = closed ? (i + count - 1) % count : CLAMP(i - 1, 0, MAX(count - 3, 0));
        int after = closed ? (i + 1) % count : MIN(before + 2, count - 1);
        trail.stations[i] = (ThrongPathPoint){points[i], unit(throng_subtract(points[after], points[before]))};
        throng_extent_add(&trail.low, &trail.high, points[i]);
    }
    /* An end has its neighbour's heading so far. In a bend that lags, and joined tracks would drift outwards. */
    for (int end = 0; end < 2 && !closed && count > 3; end++) {
        ThrongPathPoint *last = &trail.stations[end ? count - 1 : 0];
        last->heading = unit(throng_subtract(throng_scale(last->heading, 2), last[end ? -2 : 2].heading));
    }
    return trail;
}

void throng_trail_clear(ThrongTrail *trail) {
    g_free(trail->stations);
    *trail = (ThrongTrail){0};
}

int throng_trail_nearest(const ThrongTrail *trail, ThrongPoint at) {
    int nearest = 0;
    double least = INFINITY;
    for (int i = 0; i < trail->count; i++) {
        ThrongPoint apart = throng_subtract(trail->stations[i].at, at);
        nearest = throng_dot(apart, apart) < least ? i : nearest;
        least = MIN(least, throng_dot(apart, apart));
    }
    return nearest;
}

/* A closed trail has no beginning, so it is walked twice. */
double throng_trail_likeness(const ThrongTrail *a, const ThrongTrail *b, double reach_m, double turn, double slack) {
    if (a->low.x > b->high.x + reach_m || b->low.x > a->high.x + reach_m || a->low.y > b->high.y + reach_m ||
        b->low.y > a->high.y + reach_m)
        return 0;
    const ThrongTrail *outer = a->closed ? a : b, *inner = a->closed ? b : a;
    double common[THRONG_LONGEST_TRAIL + 1], per_reach = 1 / (reach_m * reach_m), per_turn = 1 / (1 - cos(turn));
    for (int j = 0; j <= inner->count; j++)
        common[j] = 0;
    for (int i = 0; i < outer->count * (outer->closed ? 2 : 1); i++) {
        ThrongPathPoint one = outer->stations[i % outer->count];
        double diagonal = 0;
        for (int j = 0; j < inner->count; j++) {
            ThrongPoint apart = throng_subtract(one.at, inner->stations[j].at);
            double miss = MAX(throng_dot(apart, apart) * per_reach,
                              (1 - throng_dot(one.heading, inner->stations[j].heading)) * per_turn);
            double matched = miss < 1 ? diagonal + 1 - slack * miss : 0;
            diagonal = common[j + 1];
            common[j + 1] = MAX(MAX(matched, diagonal), common[j]);
        }
    }
    return MIN(1, common[inner->count] / MIN(a->count, b->count));
}

void throng_points_advance(GArray *points, ThrongPoint to, double step_m) {
    if (!points->len)
        g_array_append_val(points, to);
    ThrongPoint last = g_array_index(points, ThrongPoint, points->len - 1);
    int steps = (int)MIN(throng_distance(last, to) / step_m, THRONG_LONGEST_TRAIL);
    for (int k = 0; k < steps; k++) {
        last = throng_add(last, throng_scale(unit(throng_subtract(to, last)), step_m));
        g_array_append_val(points, last);
    }
}

int throng_points_loop(const ThrongPoint *points, int count, double step_m) {
    for (int i = 0; i + SHORTEST_LOOP < count; i++) {
        ThrongPoint gap = throng_subtract(points[count - 1], points[i]);
        double reach = step_m * MAX(1.5, LOOP_GAP_SHARE * (count - i));
        if (throng_dot(gap, gap) > reach * reach)
            continue;
        ThrongPoint then = unit(throng_subtract(points[i + 2], points[i]));
        ThrongPoint now = unit(throng_subtract(points[count - 1], points[count - 3]));
        if (throng_dot(then, now) > LOOP_ALIGNMENT && throng_dot(gap, then) > -1.5 * step_m)
            return i;
    }
    return -1;
}

static void clear_element(void *trail) {
    throng_trail_clear(trail);
}

GArray *throng_trails_new(void) {
    GArray *trails = g_array_new(FALSE, FALSE, sizeof(ThrongTrail));
    g_array_set_clear_func(trails, clear_element);
    return trails;
}

/* One draw in each stride, at a random place in it: at a fixed place, streams that alternate would fall in step. */
void throng_weights_sample(double *first, size_t size, int count, int most) {
    if (count <= most)
        return;
    double total = 0, passed = 0;
    for (int i = 0; i < count; i++)
        total += *(double *)((char *)first + i * size);
    if (!(total > 0))
        return;
    g_autoptr(GRand) random = g_rand_new_with_seed(count);
    double stride = total / most, next = stride * g_rand_double(random);
    for (int i = 0, drawn = 0; i < count; i++) {
        double *weight = (double *)((char *)first + i * size);
        passed += *weight;
        for (*weight = 0; next < passed; *weight += stride)
            next = stride * (++drawn + g_rand_double(random));
    }
}

void throng_trails_thin(GArray *trails, int most) {
    if ((int)trails->len <= most)
        return;
    ThrongTrail *list = (ThrongTrail *)trails->data;
    throng_weights_sample(&list->weight, sizeof *list, (int)trails->len, most);
    guint kept = 0;
    for (guint i = 0; i < trails->len; i++) {
        if (list[i].weight > 0) {
            ThrongTrail dropped = list[kept];
            list[kept++] = list[i];
            list[i] = kept <= i ? dropped : list[i];
        }
    }
    g_array_set_size(trails, kept);
}
