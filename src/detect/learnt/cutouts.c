#include "detect/learnt/cutouts.h"

#include "core/kernel.h"
#include "detect/evidence.h"
#include "detect/size_fit.h"
#include "foreground/masks.h"

enum {
    OUTFITS_A_LOOK = 300,
    CUT_MARGIN = 3,
};

static const float UNBLENDING = 0.7F;
/* A cut-out needs this much of its body in the foreground, and no more than this of its box inside others. */
static const double LEAST_COVER = 0.6, MOST_SHARED = 0.1;
/* A blob is someone's if the reference found so many people on it, for each body of its area. */
static const double LEAST_PEOPLE_A_BODY = 0.05;

/* The foreground in the box, which is inside the picture. */
static ThrongSprite cut_out(const ThrongSample *sample, ThrongBox box) {
    int first = (int)box.left, top = (int)box.top, width = (int)box.width + 1, height = (int)lroundf(box.height);
    ThrongSprite sprite = throng_sprite_new(width, height, CUT_MARGIN);
    for (int y = 0; y < height; y++) {
        int left = width, right = 0;
        for (int x = 0; x < width; x++) {
            if (throng_mask_at(&sample->mask, (ThrongPoint){first + x, top + y})) {
                left = MIN(left, x);
                right = x;
            }
        }
        for (int x = left; x <= right; x++) {
            /* Above the legs, a gap is cloth that matched the floor. The rim is half floor already. */
            bool is_body = y < height / 2 || throng_row(&sample->mask, top + y)[first + x];
            float opacity = !is_body ? 0 : x == left || x == right || y == 0 ? 0.7F : 1;
            throng_sprite_row(&sprite, y + CUT_MARGIN)[x + CUT_MARGIN] =
                throng_paint_at(&sample->picture, first + x, top + y) * opacity;
        }
    }
    throng_sprite_fit_body(&sprite);
    return sprite;
}

static void take_cut_outs(const ThrongSet *set, int index, GArray *cut_outs) {
    const ThrongSample *sample = &set->samples[index];
    const GArray *boxes = set->looks[index].boxes;
    for (guint i = 0; i < boxes->len; i++) {
        ThrongDetection person = g_array_index(boxes, ThrongDetection, i);
        double shared = 0;
        for (guint k = 0; k < boxes->len; k++)
            shared += k != i ? throng_box_shared_area(person.box, g_array_index(boxes, ThrongDetection, k).box) : 0;
        if (person.confidence < THRONG_SURE || shared > MOST_SHARED * person.box.width * person.box.height ||
            !throng_box_is_inside(person.box, sample->mask.width, sample->mask.height) ||
            !throng_box_fits(person.box, &set->bodies.heights) ||
            throng_body_cover(&sample->mask, person.box) < LEAST_COVER)
            continue;
        ThrongSprite sprite = cut_out(sample, person.box);
        g_array_append_val(cut_outs, sprite);
    }
}

/* A pixel is a blend of its cloth and whatever is next to it. Pasting will blend it again, so that is undone here. */
static ThrongPaint pure_paint(const ThrongPicture *picture, ThrongPoint at) {
    at = throng_plane_nearest(&picture->y, at);
    int x = (int)at.x, y = (int)at.y;
    int left = MAX(x - 2, 0), right = MIN(x + 2, picture->y.width - 1), top = MAX(y - 2, 0),
        bottom = MIN(y + 2, picture->y.height - 1);
    ThrongPaint own = throng_paint_at(picture, x, y);
    ThrongPaint around = (throng_paint_at(picture, left, y) + throng_paint_at(picture, right, y) +
                          throng_paint_at(picture, x, top) + throng_paint_at(picture, x, bottom)) /
                         4;
    own += (own - around) * UNBLENDING;
    own[0] = CLAMP(own[0], 16, 235);
    return own;
}

/* Spread evenly over the look's people. */
static void take_outfits(const ThrongPicture *picture, const ThrongReferenceLook *look, ThrongCutouts *cutouts) {
    g_autoptr(GRand) random = g_rand_new_with_seed(cutouts->outfits->len);
    double per_person = OUTFITS_A_LOOK / MAX(throng_look_count(look), 10), owed = 0;
    for (guint i = 0; i < look->masses->len; i++) {
        ThrongMass mass = g_array_index(look->masses, ThrongMass, i);
        ThrongBox box = throng_mass_box(mass);
        owed += per_person * mass.people;
        for (int count = (int)owed; count > 0; count--) {
            double x = mass.at.x + box.width * g_rand_double_range(random, -0.2, 0.2);
            double y = mass.at.y + box.height * g_rand_double_range(random, -0.1, 0.15);
            ThrongOutfit outfit = {pure_paint(picture, (ThrongPoint){mass.at.x, box.top + 0.06 * box.height}),
                                   pure_paint(picture, (ThrongPoint){x, y}),
                                   pure_paint(picture, (ThrongPoint){x, y + 0.3 * box.height})};
            g_array_append_val(cutouts->outfits, outfit);
            g_array_append_val(cutouts->footholds, ((ThrongPoint){x, y + THRONG_CHEST_SHARE * box.height}));
        }
        owed -= floor(owed);
    }
}

static void wipe(ThrongImagePlane *plane, const ThrongImagePlane *with, const ThrongImagePlane *mask, int step,
                 float zero, float gain) {
    for (int y = 0; y < plane->height; y++)
        for (int x = 0; x < plane->width; x++)
            if (throng_row(mask, y * step)[(ptrdiff_t)x * step])
                throng_row(plane, y)[x] = throng_level(zero + gain * ((float)throng_row(with, y)[x] - zero));
}

static double bodies_in(const ThrongSet *set, ThrongBlob blob) {
    ThrongPoint middle = throng_box_middle(throng_blob_box(blob));
    middle.y += throng_height_at_middle(&set->bodies.heights, middle) / 2;
    return blob.area / throng_body_area(throng_place_at(&set->bodies, middle));
}

/* Sets `mask` on the blobs that are people. Returns the area of the largest, in lone people. */
static double mask_people(const ThrongSet *set, int index, ThrongImagePlane *mask) {
    const GArray *masses = set->looks[index].masses;
    ThrongBlobs blobs = throng_mask_blobs(&set->samples[index].mask);
    g_autofree uint8_t *is_people = g_new0(uint8_t, blobs.count);
    double largest = 0;
    for (int label = 1; label < blobs.count; label++) {
        double people = 0, bodies = bodies_in(set, blobs.blobs[label]);
        for (guint i = 0; i < masses->len; i++) {
            ThrongMass mass = g_array_index(masses, ThrongMass, i);
            people += throng_box_shared_area(throng_mass_box(mass), throng_blob_box(blobs.blobs[label])) > 0
                          ? mass.people
                          : 0;
        }
        is_people[label] = people > LEAST_PEOPLE_A_BODY * MAX(bodies, 1) ? 255 : 0;
        largest = MAX(largest, is_people[label] ? MIN(bodies, 2 * people) : 0);
    }
    for (int y = 0; y < mask->height; y++)
        for (int x = 0; x < mask->width; x++)
            throng_row(mask, y)[x] = is_people[throng_blob_at(&blobs, x, y)];
    throng_blobs_clear(&blobs);
    return largest;
}

static void take_stage(const ThrongSet *set, int index, ThrongCutouts *cutouts) {
    const ThrongSample *sample = &set->samples[index];
    ThrongPicture stage = throng_picture_clone(&sample->picture);
    ThrongImagePlane people = throng_plane_new(stage.y.width, stage.y.height);
    cutouts->largest_crowd = fmax(cutouts->largest_crowd, mask_people(set, index, &people));
    throng_mask_filter(&people, THRONG_CV_DILATE, 4, 6);
    wipe(&stage.y, &set->background->picture.y, &people, 1, 16, sample->gain);
    wipe(&stage.cb, &set->background->picture.cb, &people, 2, 128, sample->gain);
    wipe(&stage.cr, &set->background->picture.cr, &people, 2, 128, sample->gain);
    throng_plane_clear(&people);
    cutouts->gains[cutouts->stage_count] = sample->gain;
    cutouts->stages[cutouts->stage_count++] = stage;
}

/* For a scene that showed too few people to tell. */
static void add_plain_outfits(GArray *outfits) {
    enum {
        LEAST_OUTFITS = 100
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint extra = MAX(LEAST_OUTFITS - (int)outfits->len, (int)outfits->len / 8); extra > 0; extra--) {
        ThrongPaint paints[3];
        for (int part = 0; part < 3; part++) {
            paints[part][0] = (float)(25 + (part == 1 ? 190 : 110) * throng_square(g_rand_double(random)));
            for (int colour = 1; colour < 3; colour++)
                paints[part][colour] = (float)(128 + (part == 1 ? 12 : 5) * throng_random_normal(random));
            paints[part][3] = 1;
        }
        g_array_append_val(outfits, ((ThrongOutfit){paints[0], paints[1], paints[2]}));
    }
}

ThrongCutouts throng_cutouts_gather(const ThrongSet *set) {
    ThrongCutouts cutouts = {.cut_outs = g_array_new(FALSE, FALSE, sizeof(ThrongSprite)),
                             .outfits = g_array_new(FALSE, FALSE, sizeof(ThrongOutfit)),
                             .footholds = g_array_new(FALSE, FALSE, sizeof(ThrongPoint))};
    for (int i = 0; i < set->sample_count; i++) {
        if (set->looks[i].boxes) {
            take_cut_outs(set, i, cutouts.cut_outs);
            take_outfits(&set->samples[i].picture, &set->looks[i], &cutouts);
            take_stage(set, i, &cutouts);
        }
    }
    add_plain_outfits(cutouts.outfits);
    return cutouts;
}

void throng_cutouts_clear(ThrongCutouts *cutouts) {
    for (guint i = 0; i < cutouts->cut_outs->len; i++)
        throng_sprite_clear(&g_array_index(cutouts->cut_outs, ThrongSprite, i));
    g_array_unref(cutouts->cut_outs);
    g_array_unref(cutouts->outfits);
    g_array_unref(cutouts->footholds);
    for (int i = 0; i < cutouts->stage_count; i++)
        throng_picture_clear(&cutouts->stages[i]);
}
