#include "flow/optical/optical.h"

#include "flow/optical/search.h"

enum {
    MOST_LEVELS = 6,
    KEPT_PICTURES = 4,
    LIMB_CELLS = 2
};

/* The search runs at the smallest size at which a person mid-picture is still this tall. */
static const double LEAST_HEIGHT_PX = 32;
/* The longest shift left to the coarsest level. */
static const double STEP_REACH_PX = 8;
/* A slow crowd is compared with an earlier picture, for as long as no more than a few shifts get longer than this. */
static const float AMPLE_SHIFT_PX = 4, FEW = 0.1F;
/* Neighbouring matches are different motions if they differ by more than this, plus this share of the shift. */
static const float SAME_MOTION_PX = 0.2F, SAME_MOTION_SHARE = 1.3F;
/* A match gives way to a neighbour that is trusted this many times more. */
static const float OVERRULING_TRUST = 3;

const ThrongSetting throng_optical_settings[] = {
    THRONG_NUMBER(ThrongOpticalSettings, fastest_m_s, 7, 1, 30,
                  "The fastest motion that is sought. Larger values follow cyclists and admit more false matches."),
    THRONG_NUMBER(ThrongOpticalSettings, longest_step_s, 0.4, 0.05, 2,
                  "Frames further apart than this give no flow. Larger values give speeds for slow crowds at low frame "
                  "rates, and wrong ones for walkers."),
    THRONG_NUMBER(ThrongOpticalSettings, least_change, 3, 0, 50,
                  "Grey levels by which a place must change, beyond the noise, for its motion to be sought. Larger "
                  "values are quicker and lose faint or slow people."),
    {0},
};

ThrongOpticalSettings throng_optical_defaults(void) {
    ThrongOpticalSettings settings;
    throng_settings_reset(throng_optical_settings, &settings);
    return settings;
}

typedef struct {
    ThrongPyramidLevel levels[MOST_LEVELS];
    double age_s; /* infinite if it is not to be used */
} Pyramid;

struct ThrongOptical {
    ThrongOpticalSettings settings;
    int shrink;     /* of the finest level */
    double tallest; /* the height of the nearest person there */
    ThrongImagePlane small;
    ThrongMap spare;
    ThrongSearch levels[MOST_LEVELS];
    int level_count;
    Pyramid pictures[KEPT_PICTURES]; /* the newest first */
    double last_step_s;              /* 0 while there are no matches to start from */
};

ThrongOptical *throng_optical_new(int width, int height, const ThrongPerspective *perspective,
                                  ThrongOpticalSettings settings) {
    ThrongOptical *optical = g_new0(ThrongOptical, 1);
    double usual = throng_height_at_middle(perspective, (ThrongPoint){width / 2.0, height / 2.0});
    int shrink = (int)CLAMP(usual / LEAST_HEIGHT_PX, 1, 8);
    optical->settings = settings;
    optical->shrink = shrink;
    optical->tallest = MAX(usual, throng_height_at_foot(perspective, (ThrongPoint){width / 2.0, height})) / shrink;
    width = (width + shrink - 1) / shrink;
    height = (height + shrink - 1) / shrink;
    optical->spare = throng_map_new(width, height, THRONG_BLOCK);
    if (shrink > 1)
        optical->small = throng_plane_new(width, height);
    do {
        optical->levels[optical->level_count] = throng_search_new(width, height);
        for (int k = 0; k < KEPT_PICTURES; k++)
            optical->pictures[k].levels[optical->level_count] = throng_level_new(width, height);
        width = (width + 1) / 2;
        height = (height + 1) / 2;
    } while (++optical->level_count < MOST_LEVELS && MIN(width, height) >= THRONG_PATCH);
    throng_optical_reset(optical);
    return optical;
}

void throng_optical_reset(ThrongOptical *optical) {
    for (int k = 0; k < KEPT_PICTURES; k++)
        optical->pictures[k].age_s = INFINITY;
}

void throng_optical_free(ThrongOptical *optical) {
    if (!optical)
        return;
    for (int level = 0; level < optical->level_count; level++) {
        throng_search_clear(&optical->levels[level]);
        for (int k = 0; k < KEPT_PICTURES; k++)
            throng_level_clear(&optical->pictures[k].levels[level]);
    }
    throng_plane_clear(&optical->small);
    throng_map_clear(&optical->spare);
    g_free(optical);
}

static void take_picture(ThrongOptical *optical, const ThrongImagePlane *luma, double elapsed_s) {
    if (optical->shrink > 1) {
        throng_plane_shrink(&optical->small, luma, optical->shrink);
        luma = &optical->small;
    }
    Pyramid newest = optical->pictures[KEPT_PICTURES - 1];
    for (int k = KEPT_PICTURES - 1; k > 0; k--) {
        optical->pictures[k] = optical->pictures[k - 1];
        optical->pictures[k].age_s += elapsed_s;
    }
    newest.age_s = 0;
    throng_level_load(&newest.levels[0], luma);
    for (int level = 1; level < optical->level_count; level++)
        throng_level_halve(&newest.levels[level], &newest.levels[level - 1]);
    optical->pictures[0] = newest;
}

/* Whether the last pair's motion would still be small over so long. */
static bool stays_small(const ThrongOptical *optical, double seconds) {
    const ThrongSearch *search = &optical->levels[0];
    float limit = (float)throng_square(AMPLE_SHIFT_PX * optical->last_step_s / seconds);
    int moving = 0, beyond = 0;
    for (int index = 0; index < search->columns * search->rows; index++) {
        ThrongMatch match = search->matches[index];
        moving += match.trust > 0;
        beyond += match.shift.x * match.shift.x + match.shift.y * match.shift.y > limit;
    }
    return (float)beyond <= FEW * (float)moving;
}

/* The picture to compare the newest with. A shift of a fraction of a pixel would drown in the noise. */
static const Pyramid *choose_older(const ThrongOptical *optical) {
    const Pyramid *older = &optical->pictures[1];
    while (older + 1 < optical->pictures + KEPT_PICTURES && older[1].age_s <= optical->settings.longest_step_s &&
           optical->last_step_s > 0 && stays_small(optical, older[1].age_s))
        older++;
    return older;
}

static void match_levels(ThrongOptical *optical, const Pyramid *older) {
    double elapsed_s = older->age_s;
    double reach = optical->settings.fastest_m_s / THRONG_STATURE_M * optical->tallest * elapsed_s;
    int top = 0;
    while (top + 1 < optical->level_count && ldexp(STEP_REACH_PX, top) < reach)
        top++;
    for (int level = top; level >= 0; level--) {
        ThrongSearch *search = &optical->levels[level];
        search->newer = optical->pictures[0].levels[level];
        search->older = older->levels[level];
        throng_search_expect(search, optical->last_step_s > 0 ? (float)(elapsed_s / optical->last_step_s) : 0);
        throng_search_run(search, level < top ? search + 1 : NULL, (float)optical->settings.least_change,
                          (float)ldexp(reach, -level) + 1);
    }
}

/* The mean of the matches around a cell, by their trust, leaving out those that belong to another motion. */
static ThrongDisplacement blend(const ThrongSearch *search, int column, int row) {
    const ThrongMatch *own = &search->matches[row * search->columns + column], *leader = own, *around[9];
    int count = 0;
    for (int y = MAX(row - 1, 0); y <= MIN(row + 1, search->rows - 1); y++)
        for (int x = MAX(column - 1, 0); x <= MIN(column + 1, search->columns - 1); x++)
            around[count++] = &search->matches[y * search->columns + x];
    float most = own->trust * OVERRULING_TRUST;
    for (int k = 0; k < count; k++) {
        leader = around[k]->trust > most ? around[k] : leader;
        most = MAX(most, around[k]->trust);
    }
    ThrongDisplacement sum = {0, 0};
    float total = 0, limit = SAME_MOTION_PX + SAME_MOTION_SHARE * throng_shift_gap(leader->shift, sum);
    for (int k = 0; k < count; k++) {
        float weight = throng_shift_gap(around[k]->shift, leader->shift) < limit ? around[k]->trust : 0;
        sum.x += weight * around[k]->shift.x;
        sum.y += weight * around[k]->shift.y;
        total += weight;
    }
    return (ThrongDisplacement){sum.x / total, sum.y / total};
}

static void densify(const ThrongSearch *search, float to_velocity, ThrongMotion *motion) {
    for (int row = 0, index = 0; row < search->rows; row++) {
        for (int column = 0; column < search->columns; column++, index++) {
            if (search->matches[index].trust == 0)
                continue;
            ThrongDisplacement shift = blend(search, column, row);
            motion->u.values[index] = shift.x * to_velocity;
            motion->v.values[index] = shift.y * to_velocity;
        }
    }
}

/* A still neighbour has no say. */
THRONG_KERNEL static void take_medians(float *restrict to, const float *before, const float *own, const float *after,
                                       int count) {
    for (int i = 0; i < count; i++) {
        float a = before[i] != 0 ? before[i] : own[i], b = after[i] != 0 ? after[i] : own[i];
        to[i] = MAX(MIN(a, b), MIN(MAX(a, b), own[i]));
    }
}

/* Medians of three, down and then across, overrule false matches and swinging limbs, and keep a stream's edge sharp. */
static void remove_outliers(ThrongMap *map, ThrongMap *spare) {
    for (int row = 0; row < map->rows; row++)
        take_medians(throng_map_row(spare, row), throng_map_row(map, MAX(row - LIMB_CELLS, 0)),
                     throng_map_row(map, row), throng_map_row(map, MIN(row + LIMB_CELLS, map->rows - 1)), map->columns);
    for (int row = 0; row < map->rows; row++) {
        const float *from = throng_map_row(spare, row);
        take_medians(throng_map_row(map, row) + 1, from, from + 1, from + 2, map->columns - 2);
    }
}

bool throng_optical_push(ThrongOptical *optical, const ThrongImagePlane *luma, double elapsed_s, ThrongMotion *motion) {
    if (!motion->u.values) {
        motion->u = throng_map_new(luma->width, luma->height, THRONG_BLOCK * optical->shrink);
        motion->v = throng_map_new(luma->width, luma->height, THRONG_BLOCK * optical->shrink);
    }
    size_t size = sizeof(float) * motion->u.columns * motion->u.rows;
    memset(motion->u.values, 0, size);
    memset(motion->v.values, 0, size);
    take_picture(optical, luma, elapsed_s);
    const Pyramid *older = choose_older(optical);
    bool paired = elapsed_s > 0 && older->age_s <= optical->settings.longest_step_s;
    if (paired) {
        match_levels(optical, older);
        densify(&optical->levels[0], (float)(-optical->shrink / older->age_s), motion);
        remove_outliers(&motion->u, &optical->spare);
        remove_outliers(&motion->v, &optical->spare);
    }
    optical->last_step_s = paired ? older->age_s : 0;
    return paired;
}
