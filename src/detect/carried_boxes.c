#include "detect/carried_boxes.h"

#include "core/kernel.h"
#include "detect/evidence.h"
#include "detect/size_fit.h"
#include "foreground/masks.h"

enum {
    COLUMNS = 6,
    ROWS = 12,
    FOREGROUND_WEIGHT = 5, /* of a point of a patch; any other has 1 */
};

/* The part of a box that is compared: its middle across, and its top, since legs swing. */
static const float PATCH_WIDTH = 0.7F, PATCH_HEIGHT = 0.7F;
/* The mean difference, in levels, that noise explains; beyond it, differences count against the patch's contrast. */
static const float NOISE_LEVELS = 6;
/* How long a walker is carried; and how long anyone may be hidden before they are forgotten. */
static const double WALK_S = 1.3, HIDDEN_S = 2.5;
/* A figure is part of the background if it has less foreground than this in the top of its box; lower down, that may
 * be a passer-by. With so many others within its height, it is in a crowd. */
static const double LEAST_COVER = 0.15, CROWD = 8;
static const float TOP_SHARE = 0.3F;
/* A box of the follower's that overlaps a carried one this much holds the same person; this much, a part of them. */
static const double SAME_OVERLAP = 0.42, PART_OVERLAP = 0.25;
/* At an audit, a box of the follower's has this share in the box of the same person, and keeps this share of its
 * confidence if it stands alone. It is fully believed again after FRESH_S. */
static const float FIRST_SHARE = 0.4F, ALONE_SHARE = 0.6F;
static const double FRESH_S = 0.8;

typedef struct {
    uint8_t levels[ROWS * COLUMNS][3];
} Patch;

typedef struct {
    ThrongDetection person; /* with the reference's confidence */
    Patch patch;
    uint8_t weights[ROWS * COLUMNS];
    float contrast, likeness;
    float walked_s, hidden_s;
} Carried;

GArray *throng_carried_boxes_new(void) {
    return g_array_new(FALSE, FALSE, sizeof(Carried));
}

static ThrongPoint patch_point(const ThrongImagePlane *plane, ThrongBox box, int index) {
    int column = index % COLUMNS, row = index / COLUMNS;
    return throng_plane_nearest(
        plane, (ThrongPoint){box.left + box.width * (0.5 + PATCH_WIDTH * ((column + 0.5) / COLUMNS - 0.5)),
                             box.top + box.height * PATCH_HEIGHT * (row + 0.5) / ROWS});
}

static Patch patch_of(const ThrongPicture *picture, ThrongBox box) {
    Patch patch;
    for (int i = 0; i < ROWS * COLUMNS; i++) {
        ThrongPoint at = patch_point(&picture->y, box, i);
        int x = (int)at.x, y = (int)at.y;
        patch.levels[i][0] = throng_row(&picture->y, y)[x];
        patch.levels[i][1] = throng_row(&picture->cb, y / 2)[x / 2];
        patch.levels[i][2] = throng_row(&picture->cr, y / 2)[x / 2];
    }
    return patch;
}

/* How unlike its patch the box is, in levels. */
static float difference(const Carried *one, const ThrongPicture *picture, ThrongBox box) {
    Patch other = patch_of(picture, box);
    int sum = 0, weights = 0;
    for (int i = 0; i < ROWS * COLUMNS; i++) {
        weights += one->weights[i];
        for (int channel = 0; channel < 3; channel++)
            sum += one->weights[i] * abs(one->patch.levels[i][channel] - other.levels[i][channel]);
    }
    return (float)sum / (float)weights;
}

static void add(GArray *carried, ThrongDetection person, const ThrongPicture *picture, const ThrongImagePlane *mask) {
    Carried one = {.person = person, .patch = patch_of(picture, person.box), .likeness = 1};
    for (int i = 0; i < ROWS * COLUMNS; i++)
        one.weights[i] = throng_mask_at(mask, patch_point(mask, person.box, i)) ? FOREGROUND_WEIGHT : 1;
    for (int side = -1; side <= 1; side += 2)
        one.contrast +=
            difference(&one, picture, throng_box_moved(person.box, (ThrongPoint){side * 0.8 * person.box.width, 0})) /
            2;
    g_array_append_val(carried, one);
}

/* A lone figure in the background that the reference is unsure of is mostly a bush or a post. It would always look the
 * same, and so be carried for good. */
static bool is_fixture(const ThrongReferenceLook *look, guint index, const ThrongImagePlane *mask) {
    ThrongBox box = g_array_index(look->boxes, ThrongDetection, index).box;
    if (g_array_index(look->boxes, ThrongDetection, index).confidence >= THRONG_SURE ||
        throng_body_cover(mask, throng_box_upper_part(box, TOP_SHARE)) >= LEAST_COVER)
        return false;
    int near = 0;
    for (guint i = 0; i < look->boxes->len; i++)
        near += i != index &&
                throng_distance(throng_box_middle(box),
                                throng_box_middle(g_array_index(look->boxes, ThrongDetection, i).box)) < box.height;
    return near < CROWD;
}

static bool touches_anyone(ThrongBox box, const ThrongReferenceLook *look) {
    for (guint i = 0; i < look->masses->len; i++)
        if (throng_box_shared_area(box, throng_mass_box(g_array_index(look->masses, ThrongMass, i))) >
            PART_OVERLAP * box.width * box.height)
            return true;
    return false;
}

void throng_carried_boxes_take(GArray *carried, const ThrongReferenceLook *look, const GArray *own,
                               const ThrongPicture *picture, const ThrongImagePlane *mask) {
    g_array_set_size(carried, 0);
    for (guint i = 0; i < look->boxes->len; i++)
        if (!is_fixture(look, i, mask))
            add(carried, g_array_index(look->boxes, ThrongDetection, i), picture, mask);
    for (guint i = 0; i < own->len; i++) {
        ThrongDetection no_one = g_array_index(own, ThrongDetection, i);
        no_one.confidence = 0;
        if (throng_box_is_inside(no_one.box, picture->y.width, picture->y.height) && !touches_anyone(no_one.box, look))
            add(carried, no_one, picture, mask);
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
        float apart =
            difference(one, picture, walked(person->box, throng_scale(velocities[i], elapsed_s), perspective));
        chosen = apart < least ? velocities[i] : chosen;
        least = MIN(least, apart);
    }
    one->likeness = throng_unit(2 * (1 - (least - NOISE_LEVELS) / (one->contrast + 1)) - 0.4F);
    /* While someone passes in front, the flow is theirs. */
    person->velocity = one->likeness < 0.5F ? before : chosen;
    person->box = walked(person->box, throng_scale(person->velocity, elapsed_s), perspective);
    one->hidden_s = one->likeness < 0.5F ? one->hidden_s + (float)elapsed_s : 0;
    one->walked_s += throng_detection_stands(person) ? 0 : (float)elapsed_s;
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

/* The follower's box that holds the same person, or NULL. Those that hold a part of someone are marked. */
static ThrongDetection *partner_of(ThrongDetection person, GArray *detections, bool *is_part) {
    ThrongDetection *partner = NULL;
    double most = SAME_OVERLAP;
    for (guint i = 0; i < detections->len; i++) {
        double overlap = throng_box_overlap(person.box, g_array_index(detections, ThrongDetection, i).box);
        is_part[i] |= person.confidence > 0 && overlap > PART_OVERLAP;
        partner = overlap > most ? &g_array_index(detections, ThrongDetection, i) : partner;
        most = MAX(most, overlap);
    }
    return partner;
}

/* The further the carried box has walked, the more the follower's counts. */
static void blend(ThrongDetection *person, float walked_s, const ThrongDetection *own) {
    float share = own->confidence * mix(FIRST_SHARE, 1, walked_s / (float)WALK_S);
    ThrongBox a = person->box, b = own->box;
    person->box = (ThrongBox){mix(a.left, b.left, share), mix(a.top, b.top, share), mix(a.width, b.width, share),
                              mix(a.height, b.height, share)};
    person->confidence = mix(person->confidence, 1, own->confidence);
    person->velocity = isnan(person->velocity.x) ? own->velocity : person->velocity;
}

void throng_carried_boxes_merge(GArray *carried, GArray *detections, double audited_s) {
    g_autofree bool *is_part = g_new0(bool, detections->len + 1);
    g_autoptr(GArray) merged = g_array_new(FALSE, FALSE, sizeof(ThrongDetection));
    for (Carried *one = (Carried *)carried->data; one < (Carried *)carried->data + carried->len; one++) {
        if (one->likeness < 0.5F)
            continue;
        ThrongDetection person = one->person, *partner = partner_of(person, detections, is_part);
        person.confidence *= one->likeness;
        if (partner && person.confidence > 0)
            blend(&person, one->walked_s, partner);
        if (person.confidence > 0)
            g_array_append_val(merged, person);
        /* What walks where the reference saw no one is only doubted: it misses people behind glass, for one. */
        if (partner && (person.confidence > 0 || throng_detection_stands(partner)))
            partner->box.width = 0;
    }
    ThrongDetection *all = (ThrongDetection *)detections->data;
    guint kept = 0;
    for (guint i = 0; i < detections->len; i++) {
        all[i].confidence *= mix(is_part[i] ? 0 : ALONE_SHARE, 1, throng_unit((float)(audited_s / FRESH_S)));
        if (all[i].box.width > 0)
            all[kept++] = all[i];
    }
    g_array_append_vals(g_array_set_size(detections, kept), merged->data, merged->len);
}
