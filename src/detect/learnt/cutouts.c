#include "detect/learnt/cutouts.h"

#include "core/kernel.h"
#include "core/statistics.h"
#include "core/threads.h"
#include "foreground/masks.h"
#include "foreground/walkers.h"

enum {
    PROBES = 24000, /* places of all the samples that are tried for an outfit */
    STAGES = 12,
    CUT_MARGIN = 3,
    HOLE_PX = 3,
};

/* Blobs smaller than this share of a person stay on the stage, as the clutter that they are. */
static const double CLUTTER_BODIES = 0.08;
/* In levels: a foreground whose colour is on average nearer than this to that of the floor has none. */
static const double LEAST_COLOUR = 1;
static const float UNBLENDING = 0.7F;

typedef struct {
    GArray *cut_outs, *outfits, *footholds;
    double largest_crowd;
    bool is_colourless;
} Haul;

typedef struct {
    const ThrongSet *set;
    ThrongCutouts *cutouts;
    Haul hauls[THRONG_MOST_SAMPLES];
} Gathering;

static ThrongSprite cut_out(const ThrongPicture *picture, const ThrongBlobs *blobs, int label) {
    ThrongBlob blob = blobs->blobs[label];
    ThrongSprite sprite = throng_sprite_new(blob.width, blob.height, CUT_MARGIN);
    for (int y = 0; y < blob.height; y++) {
        int left = blob.width, right = 0;
        for (int x = 0; x < blob.width; x++) {
            if (throng_blob_at(blobs, blob.left + x, blob.top + y) == label) {
                left = MIN(left, x);
                right = x;
            }
        }
        for (int x = left; x <= right; x++) {
            /* Above the legs, a gap is cloth that matched the floor. The rim is half floor already. */
            bool is_body = y < blob.height / 2 || throng_blob_at(blobs, blob.left + x, blob.top + y) == label;
            float opacity = !is_body ? 0 : x == left || x == right || y == 0 ? 0.7F : 1;
            throng_sprite_row(&sprite, y + CUT_MARGIN)[x + CUT_MARGIN] =
                throng_paint_at(picture, blob.left + x, blob.top + y) * opacity;
        }
    }
    throng_sprite_fit_body(&sprite);
    return sprite;
}

static ThrongPlace place_around(const ThrongSet *set, ThrongPoint middle) {
    middle.y += throng_height_at_middle(&set->bodies.heights, middle) / 2;
    return throng_place_at(&set->bodies, middle);
}

/* A pixel is a blend of its cloth and whatever is next to it. Pasting will blend it again, so that is undone here. */
static ThrongPaint pure_paint(const ThrongPicture *picture, int x, int y, float unblending) {
    int left = MAX(x - 2, 0), right = MIN(x + 2, picture->y.width - 1), top = MAX(y - 2, 0),
        bottom = MIN(y + 2, picture->y.height - 1);
    ThrongPaint own = throng_paint_at(picture, x, y);
    ThrongPaint around = (throng_paint_at(picture, left, y) + throng_paint_at(picture, right, y) +
                          throng_paint_at(picture, x, top) + throng_paint_at(picture, x, bottom)) /
                         4;
    own += (own - around) * unblending;
    own[0] = CLAMP(own[0], 16, 235);
    return own;
}

/* Colours come from the top of a blob, which is a head, and from the body below it. */
static void take_outfits(const ThrongSet *set, int index, const ThrongImagePlane *mask, float unblending, Haul *haul) {
    g_autoptr(GRand) random = g_rand_new_with_seed(index);
    const ThrongPicture *picture = &set->samples[index].picture;
    for (int probe = 0; probe < PROBES / set->sample_count; probe++) {
        int x = g_rand_int_range(random, 0, mask->width), y = g_rand_int_range(random, 0, mask->height), top = y;
        if (!throng_row(mask, y)[x] || !throng_row(set->region, y)[x])
            continue;
        ThrongPlace place = place_around(set, (ThrongPoint){x, y});
        int head = (int)(0.06 * place.height), lower = (int)(0.35 * place.height);
        while (top > 0 && throng_mask_at(mask, (ThrongPoint){x, top - 1}))
            top--;
        if (y - top < 3 * head || !throng_mask_at(mask, (ThrongPoint){x, y + lower}))
            continue;
        ThrongOutfit outfit = {pure_paint(picture, x, top + head, unblending), pure_paint(picture, x, y, unblending),
                               pure_paint(picture, x, y + lower, unblending)};
        g_array_append_val(haul->outfits, outfit);
        g_array_append_val(haul->footholds, ((ThrongPoint){x, y + 0.65 * place.height}));
    }
}

static void wipe(ThrongImagePlane *plane, const ThrongImagePlane *with, const ThrongImagePlane *mask, int step,
                 float zero, float gain) {
    for (int y = 0; y < plane->height; y++)
        for (int x = 0; x < plane->width; x++)
            if (throng_row(mask, y * step)[(ptrdiff_t)x * step])
                throng_row(plane, y)[x] = throng_level(zero + gain * ((float)throng_row(with, y)[x] - zero));
}

static ThrongPicture empty_stage(const ThrongSet *set, int index, const ThrongBlobs *blobs, float gain) {
    ThrongPicture stage = throng_picture_clone(&set->samples[index].picture);
    ThrongImagePlane taken = throng_plane_new(stage.y.width, stage.y.height);
    g_autofree uint8_t *is_large = g_new0(uint8_t, blobs->count);
    for (int label = 1; label < blobs->count; label++) {
        ThrongBlob blob = blobs->blobs[label];
        ThrongPlace place = place_around(set, (ThrongPoint){blob.left, blob.top + blob.height / 2.0});
        is_large[label] = blob.area > CLUTTER_BODIES * throng_body_area(place) ? 255 : 0;
    }
    for (int y = 0; y < taken.height; y++)
        for (int x = 0; x < taken.width; x++)
            throng_row(&taken, y)[x] = is_large[throng_blob_at(blobs, x, y)];
    throng_mask_filter(&taken, THRONG_CV_DILATE, 4, 6);
    wipe(&stage.y, &set->background->picture.y, &taken, 1, 16, gain);
    wipe(&stage.cb, &set->background->picture.cb, &taken, 2, 128, gain);
    wipe(&stage.cr, &set->background->picture.cr, &taken, 2, 128, gain);
    throng_plane_clear(&taken);
    return stage;
}

static bool is_colourless(const ThrongSample *sample, const ThrongPicture *empty) {
    const ThrongPicture *seen = &sample->picture;
    int64_t apart = 0, count = 0;
    for (int y = 0; y < seen->y.height / 2; y++) {
        for (int x = 0; x < seen->y.width / 2; x++) {
            if (!throng_row(&sample->mask, 2 * y)[2 * (ptrdiff_t)x])
                continue;
            apart += abs(throng_row(&seen->cb, y)[x] - throng_row(&empty->cb, y)[x]) +
                     abs(throng_row(&seen->cr, y)[x] - throng_row(&empty->cr, y)[x]);
            count++;
        }
    }
    return (double)apart < LEAST_COLOUR * (double)count;
}

/* Without colour, as at night, much of people's clothing passes for shadow or for floor. The caller clears the mask. */
static ThrongImagePlane mask_with_shade(const ThrongSet *set, const ThrongSample *sample) {
    ThrongEvidence evidence = throng_evidence_new(sample->mask.width, sample->mask.height);
    throng_mixture_classify(set->mixture, &sample->picture, sample->gain, &evidence);
    ThrongImagePlane mask = throng_mask_shrunk(&sample->mask, 1);
    for (int y = 0; y < mask.height; y++)
        for (int x = 0; x < mask.width; x++)
            if (throng_row(&evidence.solid, y)[x] + throng_row(&evidence.shade, y)[x] > 127)
                throng_row(&mask, y)[x] = 255;
    throng_evidence_clear(&evidence);
    throng_mask_filter(&mask, THRONG_CV_CLOSE, HOLE_PX, HOLE_PX);
    return mask;
}

static void take_cut_outs(const ThrongSet *set, int index, const ThrongBlobs *blobs, Haul *haul) {
    for (int label = 1; label < blobs->count; label++) {
        ThrongWalker walker = {throng_blob_box(blobs->blobs[label]), index};
        if (throng_walker_fits(&walker, &set->bodies.heights) &&
            throng_blob_walks(set->samples, set->sample_count, index, blobs, label, set->region)) {
            ThrongSprite sprite = cut_out(&set->samples[index].picture, blobs, label);
            g_array_append_val(haul->cut_outs, sprite);
        }
    }
}

static double largest_crowd_of(const ThrongSet *set, const ThrongBlobs *blobs) {
    double largest = 0;
    for (int label = 1; label < blobs->count; label++) {
        ThrongBox box = throng_blob_box(blobs->blobs[label]);
        ThrongPoint foot = throng_box_foot(box), middle = {foot.x, foot.y - box.height / 2};
        if (throng_mask_at(set->region, middle))
            largest = MAX(largest, blobs->blobs[label].area / throng_body_area(place_around(set, middle)));
    }
    return largest;
}

/* The foreground of a dense crowd without colour is only its lightest and darkest scraps. Actors made of those would
 * stand out more than people do, and the crowd be undercounted. Returns whether it is one, and then has its `blobs`. */
static bool take_grey_crowd(const ThrongSet *set, int index, ThrongBlobs *blobs, Haul *haul) {
    ThrongImagePlane mask = mask_with_shade(set, &set->samples[index]);
    *blobs = throng_mask_blobs(&mask);
    bool is_dense = largest_crowd_of(set, blobs) > 2 * THRONG_DENSE_CROWD;
    if (is_dense)
        take_outfits(set, index, &mask, 0, haul);
    else
        throng_blobs_clear(blobs);
    throng_plane_clear(&mask);
    return is_dense;
}

static void gather_sample(void *shared, int index) {
    Gathering *gathering = shared;
    const ThrongSet *set = gathering->set;
    const ThrongSample *sample = &set->samples[index];
    Haul *haul = &gathering->hauls[index];
    *haul = (Haul){g_array_new(FALSE, FALSE, sizeof(ThrongSprite)), g_array_new(FALSE, FALSE, sizeof(ThrongOutfit)),
                   g_array_new(FALSE, FALSE, sizeof(ThrongPoint)), 0, is_colourless(sample, &set->background->picture)};
    ThrongBlobs blobs;
    if (!haul->is_colourless || !take_grey_crowd(set, index, &blobs, haul)) {
        blobs = throng_mask_blobs(&sample->mask);
        take_outfits(set, index, &sample->mask, UNBLENDING, haul);
        take_cut_outs(set, index, &blobs, haul);
    }
    haul->largest_crowd = largest_crowd_of(set, &blobs);
    int every = (set->sample_count + STAGES - 1) / STAGES;
    if (index % every == 0) {
        gathering->cutouts->stages[index / every] = empty_stage(set, index, &blobs, sample->gain);
        gathering->cutouts->gains[index / every] = sample->gain;
    }
    throng_blobs_clear(&blobs);
}

static void pour(GArray **into, GArray *from) {
    if (!*into) {
        *into = from;
        return;
    }
    g_array_append_vals(*into, from->data, from->len);
    g_array_unref(from);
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

ThrongCutouts throng_cutouts_gather(const ThrongSet *set, int threads) {
    ThrongCutouts cutouts = {0};
    Gathering gathering = {.set = set, .cutouts = &cutouts};
    throng_for_each(threads, set->sample_count, gather_sample, &gathering);
    g_autoptr(GArray) crowds = throng_values_new();
    int colourless = 0;
    for (int i = 0; i < set->sample_count; i++) {
        colourless += gathering.hauls[i].is_colourless;
        pour(&cutouts.cut_outs, gathering.hauls[i].cut_outs);
        pour(&cutouts.outfits, gathering.hauls[i].outfits);
        pour(&cutouts.footholds, gathering.hauls[i].footholds);
        throng_values_add(crowds, gathering.hauls[i].largest_crowd);
        cutouts.stage_count += cutouts.stages[i].y.pixels != NULL;
    }
    cutouts.largest_crowd = throng_values_quantile(crowds, 0.9);
    cutouts.is_colourless = 2 * colourless > set->sample_count;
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
