#include "flow/optical/steady.h"

#include <gsl/gsl_statistics_double.h>

#include "flow/optical/landmarks.h"

enum {
    LEVELS = 4,
    FINEST_SIDE_PX = 400, /* pictures are shrunk until their longer side is about this */
    RENEWAL_PICTURES = 10,
    STRANGE_PICTURES = 30,
    OUTLINE_SIDE = 12,
    OUTLINE_PROBES = 6 * OUTLINE_SIDE,
};

/* Shares of the picture's longer side: the largest shift that is undone, and how far a turn or a zoom, which is not
 * undone, may move the picture's edge. */
static const double MOST_SHIFT = 0.15, MOST_WARP = 0.01;
/* A smaller shift is not worth the blur of undoing it. */
static const double LEAST_SHAKE_PX = 0.35;
/* The support that it takes to believe that the camera moved. A recent picture has people in it, so it takes more. */
static const double HOME_QUORUM = 0.15, RECENT_QUORUM = 0.6;
/* A view with this support that has none in the next picture was not hidden by a crowd. */
static const double CLEAR_VIEW = 0.5;

/* From one picture to the next, the correlation of their outlines falls this low only at a cut. */
static const double CUT_CORRELATION = 0.45, SAME_CORRELATION = 0.6;
/* The deviation, in levels, below which an outline is only the noise of an even crowd. */
static const double CLEAR_OUTLINE = 15;

/* A picture's summed brightness in a few large cells. */
typedef struct {
    double cells[OUTLINE_SIDE * OUTLINE_SIDE];
} Outline;

/* The landmarks of one picture, and how they stood when they were last sought. */
typedef struct {
    ThrongLandmarks levels[LEVELS];
    ThrongConsensus seen;
    bool is_sweeping; /* it crossed the picture fast when last seen */
} Anchor;

struct ThrongSteady {
    Anchor home;   /* the reference */
    Anchor recent; /* stands in while the reference cannot be found */
    int recent_age, lost_pictures;
    ThrongPoint recent_shake; /* of the picture that `recent` was taken from */
    bool has_recent, was_home;
    Outline outline; /* of the last picture before any cut */
    bool is_cut;
    ThrongView view;
    int shrink;
    ThrongImagePlane small, spare;
    ThrongPyramidLevel levels[LEVELS];
    bool has_halvings;
};

static void load(ThrongSteady *steady, const ThrongImagePlane *luma) {
    throng_plane_shrink(&steady->small, luma, steady->shrink);
    throng_level_load(&steady->levels[0], &steady->small);
    steady->has_halvings = false;
}

static void halve(ThrongSteady *steady) {
    for (int level = 1; level < LEVELS && !steady->has_halvings; level++)
        throng_level_halve(&steady->levels[level], &steady->levels[level - 1]);
    steady->has_halvings = true;
}

static void drop_anchor(ThrongSteady *steady, Anchor *anchor) {
    halve(steady);
    for (int level = 0; level < LEVELS; level++)
        throng_landmarks_choose(&anchor->levels[level], &steady->levels[level]);
    anchor->seen = (ThrongConsensus){0};
    anchor->is_sweeping = false;
}

ThrongSteady *throng_steady_new(const ThrongImagePlane *reference) {
    ThrongSteady *steady = g_aligned_alloc0(1, sizeof *steady, sizeof(ThrongLanes));
    steady->shrink = MAX(1, (MAX(reference->width, reference->height) + FINEST_SIDE_PX * 3 / 4) / FINEST_SIDE_PX);
    steady->small =
        throng_plane_new(MAX(1, reference->width / steady->shrink), MAX(1, reference->height / steady->shrink));
    steady->spare = throng_plane_new(reference->width, reference->height);
    steady->levels[0] = throng_level_new(steady->small.width, steady->small.height);
    for (int level = 1; level < LEVELS; level++)
        steady->levels[level] = throng_level_new_half(&steady->levels[level - 1]);
    load(steady, reference);
    drop_anchor(steady, &steady->home);
    return steady;
}

void throng_steady_free(ThrongSteady *steady) {
    if (!steady)
        return;
    for (int level = 0; level < LEVELS; level++)
        throng_level_clear(&steady->levels[level]);
    throng_plane_clear(&steady->small);
    throng_plane_clear(&steady->spare);
    g_aligned_free(steady);
}

static ThrongConsensus search_widely(ThrongSteady *steady, const Anchor *anchor, ThrongPose guess) {
    halve(steady);
    ThrongConsensus found = {guess, 0};
    found.pose.shift = throng_scale(guess.shift, ldexp(1, -LEVELS));
    for (int level = LEVELS - 1; level >= 0; level--) {
        found.pose.shift = throng_scale(found.pose.shift, 2);
        found = throng_landmarks_find(&anchor->levels[level], &steady->levels[level], found.pose);
    }
    return found;
}

/* Looks where the anchor last was, and further afield only if much of its support has gone. */
static ThrongConsensus locate(ThrongSteady *steady, const Anchor *anchor) {
    ThrongConsensus best = throng_landmarks_find(&anchor->levels[0], &steady->levels[0], anchor->seen.pose);
    if (best.support > MAX(HOME_QUORUM, 0.8 * anchor->seen.support))
        return best;
    ThrongConsensus wide = search_widely(steady, anchor, anchor->seen.pose);
    best = wide.support > best.support ? wide : best;
    if (best.support > 0 || throng_length(anchor->seen.pose.shift) == 0)
        return best;
    return search_widely(steady, anchor, (ThrongPose){0});
}

static ThrongView view_of(const ThrongSteady *steady, ThrongPose pose, ThrongPoint earlier) {
    ThrongPoint shake = throng_add(earlier, throng_scale(pose.shift, steady->shrink));
    double side = MAX(steady->spare.width, steady->spare.height);
    if (throng_length(shake) > MOST_SHIFT * side || throng_length(pose.warp) / 2 > MOST_WARP)
        return (ThrongView){.state = THRONG_VIEW_LOST};
    if (throng_length(shake) < LEAST_SHAKE_PX)
        return (ThrongView){.state = THRONG_VIEW_STEADY};
    return (ThrongView){THRONG_VIEW_SHAKEN, shake};
}

/* Updates the anchor, and the view if the anchor vanished all at once or in a pan. Returns whether it was found. */
static bool follow(ThrongSteady *steady, Anchor *anchor, double quorum) {
    ThrongConsensus found = locate(steady, anchor);
    double step = throng_distance(found.pose.shift, anchor->seen.pose.shift);
    bool stayed = step * steady->shrink < LEAST_SHAKE_PX && !anchor->is_sweeping;
    bool believed = found.support >= quorum || (found.support > 0 && stayed);
    if ((found.support == 0 && anchor->seen.support >= MAX(CLEAR_VIEW, quorum)) || (!believed && anchor->is_sweeping))
        steady->view = (ThrongView){.state = THRONG_VIEW_LOST};
    if (believed)
        anchor->is_sweeping = step > MOST_WARP * MAX(steady->small.width, steady->small.height);
    anchor->seen = believed ? found : (ThrongConsensus){anchor->seen.pose, 0};
    return believed;
}

/* Without the reference, a recent picture tells whether the camera moves. Only the reference ends a lost view. */
static void measure_by_recent(ThrongSteady *steady) {
    bool found = steady->has_recent && follow(steady, &steady->recent, RECENT_QUORUM);
    steady->recent_age++;
    if (found && steady->view.state != THRONG_VIEW_LOST && steady->recent.seen.support >= RECENT_QUORUM) {
        /* A scene that holds still and in plain sight, yet never looked like the reference, is another scene. */
        bool strange = !steady->was_home && steady->recent_age >= STRANGE_PICTURES &&
                       steady->home.levels[0].count >= THRONG_MOST_LANDMARKS / 2;
        steady->view = strange ? (ThrongView){.state = THRONG_VIEW_LOST}
                               : view_of(steady, steady->recent.seen.pose, steady->recent_shake);
    } else if (!steady->has_recent || steady->recent_age >= RENEWAL_PICTURES) {
        drop_anchor(steady, &steady->recent);
        steady->has_recent = true;
        steady->recent_age = 0;
        steady->recent_shake = steady->view.shake;
    }
}

/* A camera that was knocked aside has moved further than a search from its last place reaches. */
static bool find_after_knock(ThrongSteady *steady) {
    const double step = 3 << (LEVELS - 1);
    int steps = (int)(MOST_SHIFT * MAX(steady->small.width, steady->small.height) / step + 0.5);
    for (int row = -steps; row <= steps; row++) {
        for (int column = -steps; column <= steps; column++) {
            ThrongConsensus found =
                search_widely(steady, &steady->home, (ThrongPose){.shift = {column * step, row * step}});
            if (found.support >= 2 * HOME_QUORUM) {
                steady->home.seen = found;
                steady->home.is_sweeping = true;
                return true;
            }
        }
    }
    return false;
}

static Outline outline_of(const ThrongImagePlane *luma) {
    Outline outline = {0};
    for (int y = 0; y < OUTLINE_PROBES; y++) {
        const uint8_t *row = throng_row(luma, y * luma->height / OUTLINE_PROBES);
        for (int x = 0; x < OUTLINE_PROBES; x++) {
            int level = row[x * luma->width / OUTLINE_PROBES];
            outline.cells[y * OUTLINE_SIDE / OUTLINE_PROBES * OUTLINE_SIDE + x * OUTLINE_SIDE / OUTLINE_PROBES] +=
                level;
        }
    }
    return outline;
}

static bool is_clear(const Outline *outline) {
    return gsl_stats_sd(outline->cells, 1, G_N_ELEMENTS(outline->cells)) >
           CLEAR_OUTLINE * OUTLINE_PROBES * OUTLINE_PROBES / OUTLINE_SIDE / OUTLINE_SIDE;
}

/* A view that a crowd fills has no landmarks to lose, but a cut to another still changes its outline. */
static void look_for_cut(ThrongSteady *steady, const Outline *outline) {
    double alike = gsl_stats_correlation(outline->cells, 1, steady->outline.cells, 1, G_N_ELEMENTS(outline->cells));
    if (steady->is_cut ? alike > SAME_CORRELATION
                       : alike < CUT_CORRELATION && is_clear(outline) && is_clear(&steady->outline) &&
                             steady->view.state != THRONG_VIEW_LOST) {
        steady->is_cut = !steady->is_cut;
        steady->view = (ThrongView){.state = steady->is_cut ? THRONG_VIEW_LOST : THRONG_VIEW_STEADY};
    }
}

ThrongView throng_steady_measure(ThrongSteady *steady, const ThrongImagePlane *luma) {
    load(steady, luma);
    Outline outline = outline_of(&steady->small);
    if (follow(steady, &steady->home, HOME_QUORUM) ||
        (steady->view.state == THRONG_VIEW_LOST && steady->lost_pictures++ % RENEWAL_PICTURES == 0 &&
         find_after_knock(steady))) {
        steady->lost_pictures = 0;
        steady->view = view_of(steady, steady->home.seen.pose, (ThrongPoint){0, 0});
        steady->was_home = true;
        steady->has_recent = steady->is_cut = false;
    } else {
        look_for_cut(steady, &outline);
        if (steady->view.state != THRONG_VIEW_LOST)
            measure_by_recent(steady);
    }
    steady->outline = steady->is_cut ? steady->outline : outline;
    return steady->view;
}

enum {
    WHOLE = 256
};

THRONG_KERNEL static void blend_rows(uint8_t *restrict to, const uint8_t *first, const uint8_t *second, int width,
                                     uint16_t share) {
    for (int x = 0; x < width; x++)
        to[x] = (uint16_t)(first[x] * (WHOLE - share) + second[x] * share + WHOLE / 2) / WHOLE;
}

static void shift_plane(ThrongImagePlane *plane, ThrongImagePlane *spare, ThrongPoint by) {
    int left = (int)floor(by.x), top = (int)floor(by.y), width = plane->width, last = plane->height - 1;
    int begin = CLAMP(-left, 0, width), end = CLAMP(width - 1 - left, begin, width);
    for (int y = 0; y <= last; y++)
        blend_rows(throng_row(spare, y), throng_row(plane, CLAMP(y + top, 0, last)),
                   throng_row(plane, CLAMP(y + top + 1, 0, last)), width, (uint16_t)lround((by.y - top) * WHOLE));
    for (int y = 0; y <= last; y++) {
        const uint8_t *from = throng_row(spare, y);
        uint8_t *to = throng_row(plane, y);
        memset(to, from[0], begin);
        if (end > begin)
            blend_rows(to + begin, from + begin + left, from + begin + left + 1, end - begin,
                       (uint16_t)lround((by.x - left) * WHOLE));
        memset(to + end, from[width - 1], width - end);
    }
}

void throng_steady_apply(ThrongSteady *steady, ThrongPicture *picture, ThrongPoint shake) {
    shift_plane(&picture->y, &steady->spare, shake);
    shift_plane(&picture->cb, &steady->spare, throng_scale(shake, 0.5));
    shift_plane(&picture->cr, &steady->spare, throng_scale(shake, 0.5));
}
