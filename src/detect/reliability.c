#include "detect/reliability.h"

#include "detect/evidence.h"

/* Boxes that overlap this much hold the same person. */
static const double SAME_OVERLAP = 0.45;
/* The share of what earlier audits found that is kept at each new one. */
static const float KEPT = 0.75F;
/* A place that no audit has seen anyone at is taken as reliable, as if so many had matched there. */
static const double TRUSTED_PEOPLE = 2;
static const double LEAST_RELIABILITY = 0.25;

static int cell_of(double position, int length) {
    return (int)CLAMP(position * THRONG_RELIABILITY_CELLS / length, 0, THRONG_RELIABILITY_CELLS - 1);
}

static ThrongMatches *cell_at(ThrongReliability *reliability, ThrongPoint at) {
    return &reliability->cells[cell_of(at.y, reliability->height)][cell_of(at.x, reliability->width)];
}

/* `reliability` may be NULL. */
static ThrongMatches match(const GArray *people, const GArray *followed, ThrongReliability *reliability) {
    g_autofree bool *taken = g_new0(bool, people->len + 1);
    ThrongMatches all = {0}, unused = {0};
    for (guint i = 0; i < followed->len; i++) {
        const ThrongDetection *one = &g_array_index(followed, ThrongDetection, i);
        ThrongMatches *cell = reliability ? cell_at(reliability, throng_box_chest(one->box)) : &unused;
        if (one->confidence < THRONG_LIKELY)
            continue;
        float is_matched = throng_claim_partner(one->box, people, SAME_OVERLAP, taken) != NULL;
        all.matched += is_matched;
        all.followed++;
        cell->matched += is_matched;
        cell->followed++;
    }
    for (guint i = 0; i < people->len; i++)
        all.people += (float)(taken[i] || g_array_index(people, ThrongDetection, i).confidence >= THRONG_LIKELY);
    return all;
}

ThrongMatches throng_boxes_match(const GArray *people, const GArray *followed) {
    return match(people, followed, NULL);
}

ThrongMatches throng_reliability_audit(ThrongReliability *reliability, const ThrongReferenceLook *look,
                                       const GArray *followed) {
    for (int i = 0; i < THRONG_RELIABILITY_CELLS * THRONG_RELIABILITY_CELLS; i++) {
        ThrongMatches *cell = &reliability->cells[i / THRONG_RELIABILITY_CELLS][i % THRONG_RELIABILITY_CELLS];
        *cell = (ThrongMatches){KEPT * cell->matched, KEPT * cell->people, KEPT * cell->followed};
    }
    for (guint i = 0; i < look->masses->len; i++) {
        ThrongMass mass = g_array_index(look->masses, ThrongMass, i);
        cell_at(reliability, mass.at)->people += mass.people;
    }
    return match(look->boxes, followed, reliability);
}

double throng_reliability_at(const ThrongReliability *reliability, ThrongPoint at) {
    int column = cell_of(at.x, reliability->width), row = cell_of(at.y, reliability->height);
    ThrongMatches around = {0};
    for (int y = MAX(row - 1, 0); y <= MIN(row + 1, THRONG_RELIABILITY_CELLS - 1); y++) {
        for (int x = MAX(column - 1, 0); x <= MIN(column + 1, THRONG_RELIABILITY_CELLS - 1); x++) {
            float weight = (x == column ? 1 : 0.5F) * (y == row ? 1 : 0.5F);
            around.matched += weight * reliability->cells[y][x].matched;
            around.people += weight * reliability->cells[y][x].people;
            around.followed += weight * reliability->cells[y][x].followed;
        }
    }
    return (around.matched + TRUSTED_PEOPLE) / (MAX(around.people, around.followed) + TRUSTED_PEOPLE);
}

void throng_reliability_keep(const ThrongReliability *reliability, GArray *detections, double least_height) {
    ThrongDetection *all = (ThrongDetection *)detections->data;
    guint kept = 0;
    for (guint i = 0; i < detections->len; i++)
        if (all[i].box.height >= least_height &&
            throng_reliability_at(reliability, throng_box_chest(all[i].box)) >= LEAST_RELIABILITY)
            all[kept++] = all[i];
    g_array_set_size(detections, kept);
}
