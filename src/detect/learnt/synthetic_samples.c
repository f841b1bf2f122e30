#include "detect/learnt/synthetic_samples.h"

#include "core/kernel.h"
#include "foreground/masks.h"

enum {
    COLOURLESS_EVERY = 6, /* frames */
    PARTY_TRIES = 150,
    LARGE_PARTY = 30,
    MOST_ACTORS = 1500,
};

static const double GOLDEN = 0.618034;
static const double LEAST_APART_M = 0.4, STATURE_SD = 0.055, LEAN_SD = 0.03;
/* Of the people: those who are cut-outs, given enough of them, and those who stand behind something. */
static const double CUT_OUT_SHARE = 0.5, HIDDEN_SHARE = 0.08;
static const double LUMP_SHARE = 0.4; /* of the things that are no people */
/* The share of the picture that bodies would cover if none hid another. */
static const double SPARSE_COVER = 0.25, DENSE_COVER = 1.2;
/* A blob of this many bodies means a scene with dense crowds. */
static const double DENSE_BODIES = 40;

typedef struct {
    ThrongPoint at;
    double radius_m;
} Party;

typedef struct {
    const ThrongSet *set;
    const ThrongCutouts *cutouts;
    GRand *random;
    ThrongSyntheticFrame *synthetic;
    const ThrongPicture *stage;
    GArray *feet; /* of ThrongPoint */
    uint16_t *owners;
    double turn; /* 0 to 1, and unlike that of the frames around */
} Composer;

static double between(const Composer *composer, double low, double high) {
    return g_rand_double_range(composer->random, low, high);
}

static double log_between(const Composer *composer, double low, double high) {
    return low * pow(high / low, g_rand_double(composer->random));
}

static bool chance(const Composer *composer, double share) {
    return g_rand_double(composer->random) < share;
}

#define ANY(composer, array, type)                                                                                     \
    g_array_index(array, type, g_rand_int_range((composer)->random, 0, (int)(array)->len))

static double denseness(const ThrongCutouts *cutouts) {
    return CLAMP(cutouts->largest_crowd / DENSE_BODIES - 0.5, 0, 1);
}

static double cover_px(const ThrongSet *set, const ThrongCutouts *cutouts) {
    return (SPARSE_COVER + (DENSE_COVER - SPARSE_COVER) * denseness(cutouts)) * set->region->width *
           set->region->height;
}

double throng_synthetic_frame_size(const ThrongSet *set, const ThrongCutouts *cutouts) {
    ThrongPlace usual =
        throng_place_at(&set->bodies, (ThrongPoint){set->region->width / 2.0, set->region->height / 2.0});
    return CLAMP(cover_px(set, cutouts) / throng_body_area(usual), 1, MOST_ACTORS);
}

/* From eye level, heads stay in the picture however near, and large, people get: that needs a limit. */
static double lowest_foot(const ThrongSet *set, double x) {
    return set->region->height + throng_place_at(&set->bodies, (ThrongPoint){x, set->region->height}).height;
}

/* Where people were seen, or anywhere that they could be. */
static ThrongPlace any_place(const Composer *composer) {
    const ThrongSet *set = composer->set;
    ThrongPoint foot;
    foot.x = between(composer, 0, set->region->width);
    foot.y = between(composer, 0.05, 1.1) * set->region->height;
    if (composer->cutouts->footholds->len && chance(composer, 0.5))
        foot = ANY(composer, composer->cutouts->footholds, ThrongPoint);
    foot.y = MIN(foot.y, lowest_foot(set, foot.x));
    return throng_place_at(&set->bodies, foot);
}

static bool is_in_sight(const ThrongSet *set, ThrongPlace place) {
    return place.height > set->bodies.heights.least && place.x > -0.3 * place.span && place.y > 0 &&
           place.x < (float)set->region->width + 0.3 * place.span && place.y < lowest_foot(set, place.x);
}

/* Returns the area of those who are in sight. */
static double place_party(Composer *composer, Party party, int size) {
    g_autofree ThrongPoint *taken = g_new(ThrongPoint, size);
    double area = 0;
    for (int count = 0, tries = 0; count < size && tries < 8 * size && composer->feet->len < MOST_ACTORS; tries++) {
        double angle = between(composer, 0, 2 * G_PI), reach = party.radius_m * sqrt(between(composer, 0, 1));
        ThrongPoint at = {party.at.x + reach * cos(angle), party.at.y + reach * sin(angle)}, foot;
        int other = 0;
        while (other < count && throng_dot(throng_subtract(at, taken[other]), throng_subtract(at, taken[other])) >
                                    throng_square(LEAST_APART_M))
            other++;
        if (other < count)
            continue;
        taken[count++] = at;
        if (!throng_camera_project(&composer->set->camera, at, 0, &foot))
            continue;
        ThrongPlace place = throng_place_at(&composer->set->bodies, foot);
        if (is_in_sight(composer->set, place)) {
            g_array_append_val(composer->feet, foot);
            area += throng_body_area(place);
        }
    }
    return area;
}

static void place_parties(Composer *composer) {
    const ThrongCutouts *cutouts = composer->cutouts;
    double largest = CLAMP(2 * cutouts->largest_crowd, 8, 160), area = 0, dense = denseness(cutouts);
    Party parties[PARTY_TRIES];
    for (int count = 0, large = 0, tries = 0; tries < PARTY_TRIES && area < cover_px(composer->set, cutouts); tries++) {
        ThrongPlace place = any_place(composer);
        /* Even an empty square may fill later. */
        int size = (int)(chance(composer, 0.01) ? 40 : log_between(composer, 1, largest));
        /* A few large parties set what density the detector expects, so theirs are spread evenly, not drawn. */
        double share =
            fmod(composer->turn + (size >= LARGE_PARTY ? GOLDEN * large : g_rand_double(composer->random)), 1);
        double least = 0.2 + 0.2 * dense, most = 1.2 + 3.6 * dense;
        double density = size < 4 ? between(composer, 0.5, 1.8) : least * pow(most / least, share);
        Party party = {.radius_m = sqrt(size / density / G_PI)};
        if (!throng_camera_locate(&composer->set->camera, (ThrongPoint){place.x, place.y}, 0, &party.at))
            continue;
        int other = 0;
        while (other < count &&
               throng_distance(party.at, parties[other].at) > party.radius_m + parties[other].radius_m + 0.3)
            other++;
        if (other == count) {
            parties[count++] = party;
            large += size >= LARGE_PARTY;
            area += place_party(composer, party, size);
        }
    }
}

/* Multiplies the brightness in a soft-edged ellipse, given by its centre and its two half axes. */
THRONG_KERNEL static void relight(ThrongImagePlane *plane, ThrongPoint centre, ThrongPoint first, ThrongPoint second,
                                  float factor) {
    double reach_x = hypot(first.x, second.x), reach_y = hypot(first.y, second.y), area = throng_cross(first, second);
    if (fabs(area) < 1)
        return;
    first = throng_scale(first, 1 / area);
    second = throng_scale(second, 1 / area);
    int left = MAX((int)(centre.x - reach_x), 0), right = MIN((int)(centre.x + reach_x + 1), plane->width);
    for (int y = MAX((int)(centre.y - reach_y), 0); y < MIN((int)(centre.y + reach_y + 1), plane->height); y++) {
        uint8_t *row = throng_row(plane, y);
        float dy = (float)(y - centre.y);
        for (int x = left; x < right; x++) {
            float dx = (float)x - (float)centre.x;
            float u = dx * (float)second.y - dy * (float)second.x, v = dx * (float)first.y - dy * (float)first.x;
            row[x] =
                throng_level(16 + ((float)row[x] - 16) * (1 + (factor - 1) * throng_unit(2.5F * (1 - u * u - v * v))));
        }
    }
}

/* Shadows all fall one way; straight down the picture, they stand for reflections in the floor. */
static void cast_shadows(Composer *composer) {
    double angle = chance(composer, 0.3) ? G_PI / 2 : between(composer, 0, 2 * G_PI),
           length = between(composer, 0.1, 0.8);
    double depth = chance(composer, 0.25) ? 0 : between(composer, 0.1, 0.7), flatness = between(composer, 0.3, 0.7);
    for (guint i = 0; i < composer->feet->len && depth > 0; i++) {
        ThrongPoint foot = g_array_index(composer->feet, ThrongPoint, i);
        double span = throng_place_at(&composer->set->bodies, foot).span;
        ThrongPoint along = {length * span * cos(angle), length * span * flatness * sin(angle)};
        ThrongPoint across = {-0.17 * span * sin(angle), 0.17 * span * flatness * cos(angle)};
        relight(&composer->synthetic->picture.y, throng_add(foot, throng_scale(along, 0.7)), along, across,
                (float)(1 - depth * between(composer, 0.5, 1)));
    }
}

/* Copies the box from a place `slip` pixels to its right and below. */
static void restore_plane(ThrongImagePlane *plane, const ThrongImagePlane *from, ThrongBox box, int slip) {
    int left = MAX((int)box.left, 0), right = MIN((int)(box.left + box.width + 1), plane->width - slip);
    for (int y = MAX((int)box.top, 0); y < MIN((int)(box.top + box.height), plane->height - slip) && left < right; y++)
        memcpy(throng_row(plane, y) + left, throng_row(from, y + slip) + left + slip, right - left);
}

static void restore(Composer *composer, ThrongBox box, int slip) {
    ThrongPicture *picture = &composer->synthetic->picture;
    restore_plane(&picture->y, &composer->stage->y, box, slip);
    restore_plane(&picture->cb, &composer->stage->cb, throng_box_scaled(box, 0.5F), slip / 2);
    restore_plane(&picture->cr, &composer->stage->cr, throng_box_scaled(box, 0.5F), slip / 2);
}

/* Edges flicker where leaves sway, a sign shakes or the codec starts afresh. */
static void add_flicker(Composer *composer) {
    const ThrongImagePlane *luma = &composer->stage->y;
    ThrongBox box = {.width = (float)luma->width / 4, .height = (float)luma->height / 4};
    box.left = (float)between(composer, 0, 3 * box.width);
    box.top = (float)between(composer, 0, 3 * box.height);
    restore(composer, box, g_rand_int_range(composer->random, 1, 3));
}

static void add_distractions(Composer *composer) {
    ThrongPicture *picture = &composer->synthetic->picture;
    for (guint left = 1 + MIN(composer->feet->len / 8, 16); left > 0; left--) {
        ThrongPlace place = any_place(composer);
        ThrongPoint foot = {place.x, place.y};
        if (chance(composer, 0.3)) {
            ThrongPoint first = {log_between(composer, 0.2, 2) * place.span, 0}, second = {0, 0};
            second.x = between(composer, -0.5, 0.5) * place.span;
            second.y = log_between(composer, 0.2, 1.2) * place.height;
            relight(&picture->y, foot, first, second, (float)log_between(composer, 0.55, 1.6));
            continue;
        }
        ThrongSprite thing =
            chance(composer, LUMP_SHARE)
                ? throng_figure_lump(place, composer->stage, composer->random)
                : throng_figure_thing(place, ANY(composer, composer->cutouts->outfits, ThrongOutfit), composer->random);
        throng_sprite_paste(&thing, (ThrongSpritePose){foot, {1, 1}, 0, 1}, picture, NULL, 0);
        throng_sprite_clear(&thing);
    }
}

/* A cut-out is used only near its own size, where it is as sharp as it should be. */
static const ThrongSprite *any_cut_out(const Composer *composer, double height) {
    GArray *cut_outs = composer->cutouts->cut_outs;
    if (!chance(composer, MIN(cut_outs->len / 60.0, CUT_OUT_SHARE)))
        return NULL;
    for (int tries = 0; tries < 6; tries++) {
        const ThrongSprite *sprite = &ANY(composer, cut_outs, ThrongSprite);
        if (fabs(log(sprite->body.height / height)) < 0.45)
            return sprite;
    }
    return NULL;
}

/* Returns the box, and the pixels covered through `covered`. */
static ThrongBox draw_person(Composer *composer, ThrongPoint foot, ThrongPicture *picture, int owner, int *covered) {
    ThrongPlace place = throng_place_at(&composer->set->bodies, foot);
    float stature = (float)(1 + STATURE_SD * throng_random_normal(composer->random));
    place.height *= stature;
    place.span *= stature;
    const ThrongSprite *cut_out = any_cut_out(composer, place.height);
    ThrongSprite drawn = cut_out ? (ThrongSprite){0}
                                 : throng_figure_person(place, ANY(composer, composer->cutouts->outfits, ThrongOutfit),
                                                        composer->random);
    const ThrongSprite *sprite = cut_out ? cut_out : &drawn;
    double scale = place.height / sprite->body.height;
    ThrongSpritePose pose = {.foot = foot, .scale = {scale * between(composer, 0.92, 1.08), scale}};
    pose.lean = LEAN_SD * throng_random_normal(composer->random);
    pose.light = (float)log_between(composer, 0.8, 1.25);
    float width = (float)(sprite->body.width * pose.scale.x), middle = (float)(foot.x + pose.lean * place.height / 2);
    pose.scale.x *= chance(composer, 0.5) ? -1 : 1;
    *covered = throng_sprite_paste(sprite, pose, picture, owner ? composer->owners : NULL, (uint16_t)owner);
    throng_sprite_clear(&drawn);
    return (ThrongBox){middle - width / 2, place.y - place.height, width, place.height};
}

/* A post, a sign or a low wall in front of the person. */
static void hide_part(Composer *composer, ThrongBox person) {
    bool is_post = chance(composer, 0.4);
    ThrongBox box = {.width = person.height *
                              (float)(is_post ? between(composer, 0.04, 0.16) : between(composer, 0.3, 0.8))};
    box.height = person.height * (float)(is_post ? 1.3 : between(composer, 0.25, 0.55));
    box.left = person.left + person.width * (float)between(composer, 0, 1) - box.width / 2;
    box.top = person.top + person.height * 1.1F - box.height;
    box.top -= !is_post && chance(composer, 0.4) ? person.height * (float)between(composer, 0, 0.6) : 0;
    restore(composer, box, 0);
}

static int far_first(const void *a, const void *b) {
    double first = ((const ThrongPoint *)a)->y, second = ((const ThrongPoint *)b)->y;
    return (first > second) - (first < second);
}

static void draw_people(Composer *composer) {
    ThrongPicture *picture = &composer->synthetic->picture;
    int count = (int)composer->feet->len, size = picture->y.width * picture->y.height;
    g_autofree ThrongBox *boxes = g_new(ThrongBox, count + 1);
    g_autofree int *covered = g_new0(int, count + 1), *showing = g_new0(int, count + 1);
    g_array_sort(composer->feet, far_first);
    for (int i = 1; i <= count; i++) {
        boxes[i] = draw_person(composer, g_array_index(composer->feet, ThrongPoint, i - 1), picture, i, &covered[i]);
        if (chance(composer, HIDDEN_SHARE * (1 - denseness(composer->cutouts))))
            hide_part(composer, boxes[i]);
    }
    for (int k = 0; k < size; k++)
        if (composer->owners[k])
            showing[composer->owners[k]]++;
    for (int i = 1; i <= count; i++) {
        ThrongPoint middle = throng_box_middle(boxes[i]);
        ThrongActor actor = {boxes[i], (float)showing[i] / (float)MAX(covered[i], 1)};
        if (middle.x >= 0 && middle.y >= 0 && middle.x < picture->y.width && middle.y < picture->y.height)
            g_array_append_val(composer->synthetic->actors, actor);
    }
}

/* Where someone stood while the background was learnt, and has left, there is foreground without an outline. */
static void add_ghosts(Composer *composer, float gain) {
    ThrongSyntheticFrame *synthetic = composer->synthetic;
    ThrongPicture with_ghosts = throng_picture_clone(&synthetic->picture);
    for (int covered = 0, left = 1 + (int)MIN(composer->feet->len / 25, 6); left > 0; left--) {
        ThrongPlace place = any_place(composer);
        if (!composer->feet->len || chance(composer, 0.7))
            draw_person(composer, (ThrongPoint){place.x + 0.4 * place.span, place.y}, &with_ghosts, 0, &covered);
    }
    throng_mixture_classify(composer->set->mixture, &with_ghosts, gain, &synthetic->evidence);
    throng_picture_clear(&with_ghosts);
}

ThrongSyntheticFrame throng_synthetic_frame_make(const ThrongSet *set, const ThrongCutouts *cutouts, int number) {
    int stage = number % cutouts->stage_count, width = set->region->width, height = set->region->height;
    ThrongSyntheticFrame synthetic = {throng_picture_clone(&cutouts->stages[stage]), throng_evidence_new(width, height),
                                      g_array_new(FALSE, FALSE, sizeof(ThrongActor))};
    g_autoptr(GRand) random = g_rand_new_with_seed(number);
    g_autoptr(GArray) feet = g_array_new(FALSE, FALSE, sizeof(ThrongPoint));
    g_autofree uint16_t *owners = g_malloc0_n((size_t)width * height, sizeof(uint16_t));
    Composer composer = {
        set, cutouts, random, &synthetic, &cutouts->stages[stage], feet, owners, fmod(number * G_SQRT2, 1)};
    place_parties(&composer);
    add_flicker(&composer);
    cast_shadows(&composer);
    add_distractions(&composer);
    draw_people(&composer);
    /* At night a camera may lose its colour, and by day clothes may have the floor's. */
    if (number % COLOURLESS_EVERY == COLOURLESS_EVERY - 1) {
        throng_plane_copy(&synthetic.picture.cb, &composer.stage->cb);
        throng_plane_copy(&synthetic.picture.cr, &composer.stage->cr);
    }
    add_ghosts(&composer, cutouts->gains[stage]);
    return synthetic;
}

void throng_synthetic_frame_clear(ThrongSyntheticFrame *synthetic) {
    throng_picture_clear(&synthetic->picture);
    throng_evidence_clear(&synthetic->evidence);
    g_array_unref(synthetic->actors);
}
