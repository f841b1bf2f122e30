#include "detect/reference/ensemble.h"

#include "core/kernel.h"
#include "detect/evidence.h"

enum {
    CELLS = 5 /* to a side, in which the density map is compared with the heads */
};

/* Between these scores, the share that are people rises from none to all. */
typedef struct {
    float none, all;
} Ramp;
static const Ramp BOX_WITH_HEAD = {0.3F, 0.95F}, BOX_ALONE = {0.82F, 0.98F}, HEAD_WITH_BOX = {0.07F, 0.3F};
/* The box network finds nearly everyone in a thin scene, so there a head without a box is doubtful. In a crowd it finds
 * few, and even a faint head is a person. THIN_TO_CROWD is over the logarithm of the number of heads: 6 to 120. */
static const Ramp HEAD_IF_THIN = {0.5F, 0.9F}, HEAD_IN_CROWD = {0.02F, 0.1F}, THIN_TO_CROWD = {1.8F, 4.8F};
/* A box with this share inside a surer one, and no head of its own, is a part of the same person. */
static const float PART_SHARE = 0.7F;
static const float CONFIRMED = 0.6F;
/* Of a body's height: a head and shoulders. */
static const float HEAD_SHOWN = 0.25F;

static float chance(Ramp ramp, float score) {
    return throng_unit((score - ramp.none) / (ramp.all - ramp.none));
}

static Ramp ramp_of_heads(const GArray *heads) {
    float crowded = sqrtf(chance(THIN_TO_CROWD, logf(1 + throng_likely_count(heads))));
    return (Ramp){HEAD_IF_THIN.none * powf(HEAD_IN_CROWD.none / HEAD_IF_THIN.none, crowded),
                  HEAD_IF_THIN.all * powf(HEAD_IN_CROWD.all / HEAD_IF_THIN.all, crowded)};
}

/* The free head that is nearest to the top of the box, or -1. */
static int head_of(ThrongBox box, const GArray *heads, const bool *taken) {
    int best = -1;
    double least = 1;
    for (guint i = 0; i < heads->len; i++) {
        ThrongBox head = g_array_index(heads, ThrongDetection, i).box;
        double apart = hypot((throng_box_middle(head).x - throng_box_middle(box).x) / (0.7 * box.width),
                             (head.top - box.top) / (0.25 * MAX(box.height, head.height)));
        if (!taken[i] && apart < least) {
            least = apart;
            best = (int)i;
        }
    }
    return best;
}

static bool is_part(ThrongBox box, const GArray *people) {
    for (guint i = 0; i < people->len; i++) {
        ThrongBox other = g_array_index(people, ThrongDetection, i).box;
        if (throng_box_shared_area(box, other) > PART_SHARE * MIN(box.width * box.height, other.width * other.height))
            return true;
    }
    return false;
}

/* The crowd network only guesses how far down a body reaches, and the perspective tells that too: unless the camera is
 * so low that all heads are level. */
static ThrongBox whole_body(ThrongBox box, const ThrongPerspective *sizes) {
    if (!sizes || sizes->per_y > 0.6)
        return box;
    ThrongPoint top = {throng_box_middle(box).x, box.top};
    double expected = MAX((sizes->at_origin + sizes->per_x * top.x + sizes->per_y * top.y) / (1 - sizes->per_y), 1);
    double ratio = expected / box.height;
    float factor = (float)pow(ratio, 0.75 * exp(-throng_square(2 * log(ratio)) / 2));
    return (ThrongBox){(float)top.x - factor * box.width / 2, box.top, factor * box.width, factor * box.height};
}

static void add_person(ThrongReferenceLook *look, ThrongBox box, float confidence, float people, float shown,
                       bool is_confirmed) {
    if (people <= 0)
        return;
    g_array_append_val(look->boxes, ((ThrongDetection){box, confidence, {NAN, NAN}}));
    ThrongMass mass = throng_box_mass(box, people);
    mass.shown = shown;
    mass.is_confirmed = is_confirmed;
    g_array_append_val(look->masses, mass);
}

static int cell_of(ThrongPoint at, int width, int height) {
    return (int)CLAMP(at.y * CELLS / height, 0, CELLS - 1) * CELLS + (int)CLAMP(at.x * CELLS / width, 0, CELLS - 1);
}

static void add_unresolved(ThrongReferenceLook *look, const GArray *density, int width, int height) {
    double resolved[CELLS * CELLS] = {0}, dense[CELLS * CELLS] = {0};
    float all = 0;
    for (guint i = 0; i < look->masses->len; i++) {
        ThrongMass mass = g_array_index(look->masses, ThrongMass, i);
        resolved[cell_of(mass.at, width, height)] += mass.people;
    }
    for (guint i = 0; i < density->len; i++) {
        ThrongMass mass = g_array_index(density, ThrongMass, i);
        dense[cell_of(mass.at, width, height)] += mass.people;
        all += mass.people;
    }
    /* Only a crowd can be too packed for its heads to stand out. */
    float crowded = chance(THIN_TO_CROWD, logf(1 + all));
    for (guint i = 0; i < density->len; i++) {
        ThrongMass mass = g_array_index(density, ThrongMass, i);
        int cell = cell_of(mass.at, width, height);
        /* An excess of a few people is the map's own noise. */
        double excess = dense[cell] - resolved[cell];
        mass.people *= crowded * (float)(excess / dense[cell]) * throng_unit((float)(excess - 2) / 3);
        if (mass.people > 0)
            g_array_append_val(look->masses, mass);
    }
}

ThrongReferenceLook throng_ensemble(const GArray *boxes, const ThrongReferenceLook *crowd,
                                    const ThrongPerspective *sizes, int width, int height) {
    ThrongReferenceLook look = throng_look_new();
    g_autoptr(GArray) sorted = g_array_copy((GArray *)boxes);
    g_array_sort(sorted, throng_surest_first);
    g_autofree bool *taken = g_new0(bool, crowd->boxes->len + 1);
    Ramp head_alone = ramp_of_heads(crowd->boxes);
    for (guint i = 0; i < sorted->len; i++) {
        ThrongDetection person = g_array_index(sorted, ThrongDetection, i);
        float alone = chance(BOX_ALONE, person.confidence), with_head = chance(BOX_WITH_HEAD, person.confidence);
        int index = head_of(person.box, crowd->boxes, taken);
        if (index < 0) {
            add_person(&look, person.box, 0.95F * alone, is_part(person.box, look.boxes) ? 0 : alone, 1, false);
            continue;
        }
        taken[index] = true;
        ThrongDetection head = g_array_index(crowd->boxes, ThrongDetection, index);
        ThrongBox body = whole_body(head.box, sizes);
        float people = 1 - (1 - with_head) *
                               (1 - fmaxf(chance(HEAD_WITH_BOX, head.confidence), chance(head_alone, head.confidence)));
        /* A box that is short but slim holds a child, and not the top of an adult. */
        bool is_whole =
            alone > 0 && person.box.height > (person.box.height > 2 * person.box.width ? 0.55F : 0.75F) * body.height;
        add_person(&look, is_whole ? person.box : body, people * (is_whole ? 0.98F : 0.75F), people,
                   is_whole ? 1 : CLAMP(person.box.height / body.height, HEAD_SHOWN, 1),
                   with_head > CONFIRMED && head.confidence > CONFIRMED);
    }
    for (guint i = 0; i < crowd->boxes->len; i++) {
        ThrongDetection head = g_array_index(crowd->boxes, ThrongDetection, i);
        float people = taken[i] ? 0 : chance(head_alone, head.confidence);
        add_person(&look, whole_body(head.box, sizes), people * MIN(0.5F + head.confidence / 2, 0.75F), people,
                   HEAD_SHOWN, false);
    }
    add_unresolved(&look, crowd->masses, width, height);
    return look;
}
