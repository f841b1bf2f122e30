#include "detect/carried_boxes.h"

#include "core/kernel.h"
#include "detect/evidence.h"
#include "detect/size_fit.h"

enum {
    COLUMNS = 6,
    ROWS = 12,
};

/* The part of a box that is compared: its middle across, and its top, since legs swing. */
static const float PATCH_WIDTH = 0.7F, PATCH_HEIGHT = 0.7F;
/* The mean difference, in levels, that noise explains; beyond it, differences count against the patch's contrast. */
static const float NOISE_LEVELS = 6;
/* How long a walker is carried; and how long anyone may be hidden before they are forgotten. */
static const double WALK_S = 1.5, HIDDEN_S = 2.5;
/* In body heights a second: anyone slower stands. */
static const double LEAST_SPEED = 0.1;
/* A box of the follower's that overlaps a carried one this much holds the same person; this much, a part of them. */
static const double SAME_OVERLAP = 0.45, PART_OVERLAP = 0.25;

typedef struct {
    uint8_t levels[ROWS * COLUMNS][3];
} Patch;

typedef struct {
    ThrongDetection person; /* with the reference's confidence */
    Patch patch;
    float contrast, likeness;
    float walked_s, hidden_s;
} Carried;

GArray *throng_carried_boxes_new(void) {
    return g_array_new(FALSE, FALSE, sizeof(Carried));
}

static Patch patch_of(const ThrongPicture *picture, ThrongBox box) {
    Patch patch;
    for (int row = 0, i = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++, i++) {
            ThrongPoint at = {box.left + box.width * (0.5 + PATCH_WIDTH * ((column + 0.5) / COLUMNS - 0.5)),
                              box.top + box.height * PATCH_HEIGHT * (row + 0.5) / ROWS};
            at = throng_plane_nearest(&picture->y, at);
            int x = (int)at.x, y = (int)at.y;
            patch.levels[i][0] = throng_row(&picture->y, y)[x];
            patch.levels[i][1] = throng_row(&picture->cb, y / 2)[x / 2];
            patch.levels[i][2] = throng_row(&picture->cr, y / 2)[x / 2];
        }
    }
    return patch;
}

static float difference(const Patch *one, const Patch *other) {
    int sum = 0;
    for (int i = 0; i < ROWS * COLUMNS; i++)
        for (int channel = 0; channel < 3; channel++)
            sum += abs(one->levels[i][channel] - other->levels[i][channel]);
    return (float)sum / (ROWS * COLUMNS);
}

static void add(GArray *carried, ThrongDetection person, const ThrongPicture *picture) {
    Carried one = {.person = person, .patch = patch_of(picture, person.box), .likeness = 1};
    /* How unlike the patch its surroundings are. */
    for (int side = -1; side <= 1; side += 2) {
        Patch beside = patch_of(picture, throng_box_moved(person.box, (ThrongPoint){side * 0.8 * person.box.width, 0}));
        one.contrast += difference(&one.patch, &beside) / 2;
    }
    g_array_append_val(carried, one);
}

static bool touches_anyone(ThrongBox box, const ThrongReferenceLook *look) {
    for (guint i = 0; i < look->masses->len; i++)
        if (throng_box_shared_area(box, throng_mass_box(g_array_index(look->masses, ThrongMass, i))) >
            PART_OVERLAP * box.width * box.height)
            return true;
    return false;
}

void throng_carried_boxes_take(GArray *carried, const ThrongReferenceLook *look, const GArray *own,
                               const ThrongPicture *picture) {
    g_array_set_size(carried, 0);
    for (guint i = 0; i < look->boxes->len; i++)
        add(carried, g_array_index(look->boxes, ThrongDetection, i), picture);
    for (guint i = 0; i < own->len; i++) {
        ThrongDetection no_one = g_array_index(own, ThrongDetection, i);
        no_one.confidence = 0;
        if (throng_box_is_inside(no_one.box, picture->y.width, picture->y.height) && !touches_anyone(no_one.box, look))
            add(carried, no_one, picture);
    }
}

/* Someone who comes nearer grows. */
static ThrongBox walked(ThrongBox box, ThrongPoint step, const ThrongPerspective *perspective) {
    ThrongPoint foot = throng_box_foot(box), middle = throng_add(throng_box_middle(box), step);
    float growth =
        (float)(throng_height_at_foot(perspective, throng_add(foot, step)) / throng_height_at_foot(perspective, foot));
    return (ThrongBox){(float)middle.x - growth * box.width / 2, (float)middle.y - growth * box.height / 2,
                       growth * box.width, growth * box.height};
}

static void move_one(Carried *one, const ThrongPicture *picture, const ThrongMotion *motion,
                     const ThrongPerspective *perspective, double elapsed_s) {
    ThrongDetection *person = &one->person;
    ThrongPoint before = isnan(person->velocity.x) ? (ThrongPoint){0, 0} : person->velocity;
    ThrongPoint flow = motion ? throng_flow_under(motion, person, elapsed_s) : before;
    const ThrongPoint velocities[] = {flow, before, {0, 0}};
    ThrongPoint chosen = flow;
    float least = INFINITY;
    for (size_t i = 0; i < G_N_ELEMENTS(velocities); i++) {
        Patch patch = patch_of(picture, walked(person->box, throng_scale(velocities[i], elapsed_s), perspective));
        float apart = difference(&one->patch, &patch);
        chosen = apart < least ? velocities[i] : chosen;
        least = MIN(least, apart);
    }
    one->likeness = throng_unit(2 * (1 - (least - NOISE_LEVELS) / (one->contrast + 1)) - 0.3F);
    /* While someone passes in front, the flow is theirs. */
    person->velocity = one->likeness < 0.5F ? before : chosen;
    person->box = walked(person->box, throng_scale(person->velocity, elapsed_s), perspective);
    one->hidden_s = one->likeness < 0.5F ? one->hidden_s + (float)elapsed_s : 0;
    one->walked_s += throng_length(person->velocity) > LEAST_SPEED * person->box.height ? (float)elapsed_s : 0;
}

void throng_carried_boxes_move(GArray *carried, const ThrongPicture *picture, const ThrongMotion *motion,
                               const ThrongPerspective *perspective, double elapsed_s) {
    Carried *all = (Carried *)carried->data;
    guint kept = 0;
    for (guint i = 0; i < carried->len; i++) {
        move_one(&all[i], picture, motion, perspective, elapsed_s);
        ThrongBox whole = {0, 0, (float)picture->y.width, (float)picture->y.height}, box = all[i].person.box;
        bool is_in_view = throng_box_shared_area(box, whole) > box.width * box.height / 4;
        if (is_in_view && all[i].walked_s < WALK_S && all[i].hidden_s < HIDDEN_S)
            all[kept++] = all[i];
    }
    g_array_set_size(carried, kept);
}

static float mix(float from, float to, float share) {
    return from + share * (to - from);
}

/* The follower's box that holds the same person, or NULL. Those that hold a part of them are marked. */
static ThrongDetection *partner_of(ThrongBox box, GArray *detections, guint own, bool *is_part) {
    ThrongDetection *partner = NULL;
    double most = SAME_OVERLAP;
    for (guint i = 0; i < own; i++) {
        double overlap = throng_box_overlap(box, g_array_index(detections, ThrongDetection, i).box);
        is_part[i] |= overlap > PART_OVERLAP;
        partner = overlap > most ? &g_array_index(detections, ThrongDetection, i) : partner;
        most = MAX(most, overlap);
    }
    return partner;
}

void throng_carried_boxes_merge(GArray *carried, GArray *detections, double trust, double audited_s) {
    guint own = detections->len, kept = 0;
    g_autofree bool *is_part = g_new0(bool, own + 1);
    g_autoptr(GArray) merged = g_array_new(FALSE, FALSE, sizeof(ThrongDetection));
    for (Carried *one = (Carried *)carried->data; one < (Carried *)carried->data + carried->len; one++) {
        if (one->likeness < 0.5F)
            continue;
        ThrongDetection person = one->person, *partner = partner_of(person.box, detections, own, is_part);
        person.confidence *= one->likeness;
        if (partner && person.confidence > 0) {
            float support = (float)trust * partner->confidence,
                  share = support * mix(0.4F, 1, one->walked_s / (float)WALK_S);
            ThrongBox a = person.box, b = partner->box;
            person.box = (ThrongBox){mix(a.left, b.left, share), mix(a.top, b.top, share), mix(a.width, b.width, share),
                                     mix(a.height, b.height, share)};
            person.confidence = mix(person.confidence, 1, support);
            person.velocity = isnan(person.velocity.x) ? partner->velocity : person.velocity;
        }
        if (partner)
            partner->box.width = 0;
        if (person.confidence > 0)
            g_array_append_val(merged, person);
    }
    ThrongDetection *all = (ThrongDetection *)detections->data;
    for (guint i = 0; i < own; i++) {
        all[i].confidence *= (float)trust * mix(is_part[i] ? 0 : 0.5F, 1, throng_unit((float)(audited_s / WALK_S)));
        if (all[i].box.width > 0)
            all[kept++] = all[i];
    }
    g_array_append_vals(g_array_set_size(detections, kept), merged->data, merged->len);
}
