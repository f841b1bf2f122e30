#include "sim/orca/half_planes.h"

#include <math.h>
#include <string.h>

static const float SLACK = 1e-4F;

enum {
    NUMBER_BITS = 63
};

/* For each, a mark whose NUMBER_BITS are those of the plane that the velocity breaks worst; 0 if it breaks none.
 * Positive floats sort as their bits do. */
THRONG_INLINE void find_worst(const ThrongLinearPrograms *programs, const ThrongVelocities *tried,
                              int *restrict worst) {
    THRONG_FOR_BATCH (i)
        worst[i] = 0;
    for (int number = 0; number < programs->count; number++) {
        const ThrongHalfPlanes *plane = &programs->planes[number];
        THRONG_FOR_BATCH (i) {
            float excess = plane->x[i] * tried->x[i] + plane->y[i] * tried->y[i] - plane->limit[i];
            int bits;
            memcpy(&bits, &excess, sizeof bits);
            int mark = excess > SLACK ? (bits & ~NUMBER_BITS) | number : 0;
            worst[i] = mark > worst[i] ? mark : worst[i];
        }
    }
}

/* The best velocity on the edge of `taken[last]` that the planes before it allow, if there is one. */
THRONG_INLINE void solve_on_edge(const ThrongLinearPrograms *programs, const ThrongHalfPlanes *taken, int last,
                                 ThrongVelocities *restrict best, int *restrict feasible) {
    const ThrongHalfPlanes *edge = &taken[last];
    ThrongBatchFloats least, most;
    THRONG_FOR_BATCH (i) {
        float chord = programs->speed[i] * programs->speed[i] - edge->limit[i] * edge->limit[i];
        feasible[i] = chord >= 0;
        most[i] = sqrtf(throng_greater(chord, 0));
        least[i] = -most[i];
    }
    for (const ThrongHalfPlanes *other = taken; other < edge; other++) {
        THRONG_FOR_BATCH (i) {
            float slope = other->y[i] * edge->x[i] - other->x[i] * edge->y[i];
            float room =
                other->limit[i] - edge->limit[i] * (other->x[i] * edge->x[i] + other->y[i] * edge->y[i]) + SLACK / 4;
            float end = room / (slope == 0 ? 1e-20F : slope);
            most[i] = throng_lesser(slope >= 0 ? end : INFINITY, most[i]);
            least[i] = throng_greater(slope < 0 ? end : -INFINITY, least[i]);
        }
    }
    THRONG_FOR_BATCH (i) {
        float along = programs->wish.y[i] * edge->x[i] - programs->wish.x[i] * edge->y[i];
        along = throng_lesser(throng_greater(along, least[i]), most[i]);
        best->x[i] = edge->limit[i] * edge->x[i] - along * edge->y[i];
        best->y[i] = edge->limit[i] * edge->y[i] + along * edge->x[i];
        feasible[i] &= least[i] <= most[i];
    }
}

THRONG_KERNEL bool throng_planes_solve(const ThrongLinearPrograms *programs, ThrongBatchInts open,
                                       ThrongVelocities *best) {
    ThrongHalfPlanes taken[THRONG_MOST_PLANES];
    ThrongVelocities tried = programs->wish, solved = *best;
    ThrongBatchInts worst, feasible, going, unsolved;
    THRONG_FOR_BATCH (i)
        going[i] = unsolved[i] = open[i];
    for (int count = 0; count < THRONG_MOST_PLANES; count++) {
        find_worst(programs, &tried, worst);
        int any = 0;
        THRONG_FOR_BATCH (i) {
            int is_solved = going[i] & (worst[i] == 0);
            float x = tried.x[i], y = tried.y[i], x_before = solved.x[i], y_before = solved.y[i];
            solved.x[i] = is_solved ? x : x_before;
            solved.y[i] = is_solved ? y : y_before;
            unsolved[i] ^= is_solved;
            any |= going[i] ^= is_solved;
        }
        if (!any)
            break;
        THRONG_FOR_BATCH (i) {
            const ThrongHalfPlanes *plane = &programs->planes[worst[i] & NUMBER_BITS];
            taken[count].x[i] = plane->x[i];
            taken[count].y[i] = plane->y[i];
            taken[count].limit[i] = plane->limit[i];
        }
        solve_on_edge(programs, taken, count, &tried, feasible);
        THRONG_FOR_BATCH (i)
            going[i] &= feasible[i];
    }
    *best = solved;
    int any = 0;
    THRONG_FOR_BATCH (i)
        any |= open[i] = unsolved[i];
    return any;
}
