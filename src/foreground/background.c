#include "foreground/background.h"

#include <string.h>

#include "core/kernel.h"
#include "core/threads.h"
#include "foreground/inpaint.h"
#include "foreground/masks.h"

enum {
    BLACK = 16,
    SAME_BRIGHTNESS = 11, /* levels within which two samples agree */
    SAME_COLOUR = 6,
    MOVED = 9, /* a change of this many levels between a sample's two frames is motion */
    STILL_VOTE = 4,
    MOVING_VOTE = 1,
};

/* Shares of the samples. */
static const double SEEN_SUPPORT = 0.1, RIVAL_SUPPORT = 0.08;

/* A sample at the size of its colour planes, with its exposure evened out. */
typedef struct {
    ThrongImagePlane y, votes;
    const ThrongImagePlane *cb, *cr;
    float gain;
} Voter;

typedef struct {
    const ThrongSample *samples;
    int count;
    Voter voters[THRONG_MOST_SAMPLES];
    ThrongImagePlane first, rival;                 /* the samples that stand for the two best supported colours */
    ThrongImagePlane first_support, rival_support; /* their votes */
    ThrongImagePlane whole;                        /* how many samples show the first colours all around */
    ThrongBackground *background;
} Election;

float throng_exposure_gain(const ThrongImagePlane *plane, const ThrongImagePlane *reference, float fallback) {
    enum {
        PER_UNIT = 64,
        BINS = 4 * PER_UNIT,
        PROBES = 48,
        DARK = 24,
        CLIPPED = 230
    };
    int counts[BINS] = {0}, total = 0;
    float sums[BINS] = {0};
    for (int row = 0; row < PROBES; row++) {
        int y = (2 * row + 1) * plane->height / (2 * PROBES);
        for (int column = 0; column < PROBES; column++) {
            int x = (2 * column + 1) * plane->width / (2 * PROBES);
            int now = throng_row(plane, y)[x], before = throng_row(reference, y)[x];
            if (before < BLACK + DARK || MAX(now, before) > CLIPPED || now < BLACK)
                continue;
            float ratio = (float)(now - BLACK) / (float)(before - BLACK);
            int bin = MIN((int)(ratio * PER_UNIT), BINS - 1);
            counts[bin]++;
            sums[bin] += ratio;
            total++;
        }
    }
    int most = MAX(total / 4, PROBES);
    for (int bin = PER_UNIT / 4; bin < BINS * 7 / 8; bin++) {
        int count = 0, reach = 1 + bin / 24;
        float sum = 0;
        for (int near = bin - reach; near <= bin + reach; near++) {
            count += counts[near];
            sum += sums[near];
        }
        if (count > most) {
            most = count;
            fallback = sum / (float)count;
        }
    }
    return fallback;
}

THRONG_INLINE uint8_t apart(uint8_t a, uint8_t b) {
    return (uint8_t)(MAX(a, b) - MIN(a, b));
}

THRONG_INLINE float evened(uint8_t level, float inverse_gain) {
    return BLACK + ((float)level - BLACK) * inverse_gain;
}

THRONG_KERNEL static void prepare_voter(void *shared, int index) {
    Election *election = shared;
    const ThrongSample *sample = &election->samples[index];
    Voter *voter = &election->voters[index];
    int width = sample->picture.cb.width, height = sample->picture.cb.height;
    *voter = (Voter){throng_plane_new(width, height), throng_plane_new(width, height), &sample->picture.cb,
                     &sample->picture.cr,
                     throng_exposure_gain(&sample->picture.y, &election->samples[election->count / 2].picture.y, 1)};
    throng_plane_shrink(&voter->y, &sample->picture.y, 2);
    throng_plane_shrink(&voter->votes, &sample->later, 2);
    float inverse_gain = 1 / voter->gain;
    for (int y = 0; y < height; y++) {
        uint8_t *restrict now = throng_row(&voter->y, y), *restrict change = throng_row(&voter->votes, y);
        for (int x = 0; x < width; x++) {
            change[x] = apart(now[x], change[x]);
            now[x] = throng_level(evened(now[x], inverse_gain));
        }
    }
    throng_mask_filter(&voter->votes, THRONG_CV_DILATE, 1, 1);
    for (int y = 0; y < height; y++) {
        uint8_t *votes = throng_row(&voter->votes, y);
        for (int x = 0; x < width; x++)
            votes[x] = votes[x] > MOVED ? MOVING_VOTE : STILL_VOTE;
    }
}

/* The votes are counted a strip at a time, which then stays in the vector registers and the nearest cache. */
enum {
    STRIP = 64
};

typedef struct {
    uint8_t y[STRIP], cb[STRIP], cr[STRIP], votes[STRIP];
} Strip;

THRONG_INLINE void load_strips(const Election *election, int left, int y, Strip *strips) {
    for (int i = 0; i < election->count; i++) {
        const Voter *voter = &election->voters[i];
        memcpy(strips[i].y, throng_row(&voter->y, y) + left, STRIP);
        memcpy(strips[i].cb, throng_row(voter->cb, y) + left, STRIP);
        memcpy(strips[i].cr, throng_row(voter->cr, y) + left, STRIP);
        memcpy(strips[i].votes, throng_row(&voter->votes, y) + left, STRIP);
    }
}

/* 255 or 0. */
THRONG_INLINE uint8_t agree(const Strip *a, const Strip *b, int x, int slack) {
    uint8_t brightness = apart(a->y[x], b->y[x]) <= (uint8_t)(slack * SAME_BRIGHTNESS) ? 255 : 0;
    uint8_t cb = apart(a->cb[x], b->cb[x]), cr = apart(a->cr[x], b->cr[x]);
    return brightness & (MAX(cb, cr) <= (uint8_t)(slack * SAME_COLOUR) ? 255 : 0);
}

THRONG_INLINE Strip pick(const Strip *strips, const uint8_t *choice) {
    Strip picked = {0};
    for (int x = 0; x < STRIP; x++) {
        picked.y[x] = strips[choice[x]].y[x];
        picked.cb[x] = strips[choice[x]].cb[x];
        picked.cr[x] = strips[choice[x]].cr[x];
    }
    return picked;
}

THRONG_INLINE void keep_best(uint8_t *restrict choice, uint8_t *restrict best, const uint8_t *restrict support, int i) {
    for (int x = 0; x < STRIP; x++) {
        choice[x] = support[x] > best[x] ? (uint8_t)i : choice[x];
        best[x] = MAX(best[x], support[x]);
    }
}

/* In a crowd single pixels agree by chance, but not whole runs of them. */
THRONG_INLINE void count_whole_runs(uint8_t *counts, const Strip *strip, const Strip *winner) {
    uint8_t agrees[STRIP];
    uint64_t runs[STRIP / sizeof(uint64_t)];
    for (int x = 0; x < STRIP; x++)
        agrees[x] = agree(strip, winner, x, 1);
    memcpy(runs, agrees, STRIP);
    for (size_t run = 0; run < G_N_ELEMENTS(runs); run++)
        runs[run] = runs[run] == UINT64_MAX ? UINT64_MAX : 0;
    memcpy(agrees, runs, STRIP);
    for (int x = 0; x < STRIP; x++)
        counts[x] += agrees[x] & 1;
}

THRONG_KERNEL static void count_votes(void *shared, int y) {
    Election *election = shared;
    for (int left = 0; left < election->first.width; left += STRIP) {
        Strip strips[THRONG_MOST_SAMPLES] = {0};
        uint8_t support[THRONG_MOST_SAMPLES][STRIP] = {0};
        uint8_t *first = throng_row(&election->first, y) + left;
        load_strips(election, left, y, strips);
        for (int i = 0; i < election->count; i++) {
            for (int j = 0; j < election->count; j++)
                for (int x = 0; x < STRIP; x++)
                    support[i][x] += agree(&strips[i], &strips[j], x, 1) & strips[j].votes[x];
            keep_best(first, throng_row(&election->first_support, y) + left, support[i], i);
        }
        Strip winner = pick(strips, first);
        for (int i = 0; i < election->count; i++) {
            for (int x = 0; x < STRIP; x++)
                support[i][x] &= ~agree(&strips[i], &winner, x, 2);
            count_whole_runs(throng_row(&election->whole, y) + left, &strips[i], &winner);
            keep_best(throng_row(&election->rival, y) + left, throng_row(&election->rival_support, y) + left,
                      support[i], i);
        }
    }
}

/* A few pixels without a clear colour are a flicker or a leaf; a whole region of them is a floor under a crowd. */
static void find_seen_floor(Election *election) {
    ThrongImagePlane *seen = &election->background->seen;
    int enough = MAX((int)(SEEN_SUPPORT * election->count), MIN(election->count - 1, 2)),
        reach = MAX(seen->width / 50, 3);
    throng_mask_above(seen, &election->whole, (uint8_t)enough);
    throng_mask_filter(seen, THRONG_CV_MEAN, reach, reach);
    throng_mask_above(seen, seen, 150);
}

static int colour_distance(const Election *election, int sample, int x, int y, const int colour[3]) {
    const Voter *voter = &election->voters[sample];
    return abs(throng_row(&voter->y, y)[x] - colour[0]) + 2 * abs(throng_row(voter->cb, y)[x] - colour[1]) +
           2 * abs(throng_row(voter->cr, y)[x] - colour[2]);
}

/* Decides a contested pixel by the settled ones around it. False if there are none. */
static bool settle(Election *election, const ThrongImagePlane *contested, int x, int y) {
    uint8_t *first = &throng_row(&election->first, y)[x], rival = throng_row(&election->rival, y)[x];
    int first_cost = 0, rival_cost = 0, neighbours = 0;
    for (int v = MAX(y - 2, 0); v <= MIN(y + 2, contested->height - 1); v++) {
        for (int u = MAX(x - 2, 0); u <= MIN(x + 2, contested->width - 1); u++) {
            if (throng_row(contested, v)[u])
                continue;
            const Voter *voter = &election->voters[throng_row(&election->first, v)[u]];
            int colour[3] = {throng_row(&voter->y, v)[u], throng_row(voter->cb, v)[u], throng_row(voter->cr, v)[u]};
            first_cost += colour_distance(election, *first, x, y, colour);
            rival_cost += colour_distance(election, rival, x, y, colour);
            neighbours++;
        }
    }
    if (2 * rival_cost < first_cost)
        *first = rival;
    return neighbours > 0;
}

/* Contested regions are settled from their rim inwards. */
static void settle_contests(Election *election) {
    ThrongImagePlane contested = throng_plane_new(election->first.width, election->first.height);
    int enough = MAX((int)(RIVAL_SUPPORT * STILL_VOTE * election->count), STILL_VOTE);
    throng_mask_above(&contested, &election->rival_support, (uint8_t)enough);
    g_autoptr(GArray) waiting = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(GArray) settled = g_array_new(FALSE, FALSE, sizeof(int));
    for (int y = 0; y < contested.height; y++)
        for (int x = 0, at = y * contested.stride; x < contested.width; x++, at++)
            if (contested.pixels[at] && throng_row(&election->background->seen, y)[x])
                g_array_append_val(waiting, at);
    do {
        guint kept = 0;
        g_array_set_size(settled, 0);
        for (guint i = 0; i < waiting->len; i++) {
            int at = g_array_index(waiting, int, i);
            if (settle(election, &contested, at % contested.stride, at / contested.stride))
                g_array_append_val(settled, at);
            else
                g_array_index(waiting, int, kept++) = at;
        }
        g_array_set_size(waiting, kept);
        for (guint i = 0; i < settled->len; i++)
            contested.pixels[g_array_index(settled, int, i)] = 0;
    } while (settled->len);
    throng_plane_clear(&contested);
}

typedef struct {
    float weight[STRIP], cb[STRIP], cr[STRIP], near[STRIP], squares[STRIP];
    float y[2][2 * STRIP];
} Sums;

THRONG_INLINE void add_voter(Sums *restrict sums, const Strip *strip, const Strip *winner, const uint8_t *const luma[2],
                             float gain) {
    float weights[STRIP];
    for (int x = 0; x < STRIP; x++) {
        weights[x] = (float)(agree(strip, winner, x, 1) & strip->votes[x]);
        sums->weight[x] += weights[x];
        sums->cb[x] += weights[x] * (float)strip->cb[x];
        sums->cr[x] += weights[x] * (float)strip->cr[x];
        float near = (float)(agree(strip, winner, x, 2) & strip->votes[x]), off = (float)(strip->y[x] - winner->y[x]);
        sums->near[x] += near;
        sums->squares[x] += near * off * off;
    }
    for (int row = 0; row < 2; row++) {
        for (ptrdiff_t x = 0; x < STRIP; x++) {
            sums->y[row][2 * x] += weights[x] * evened(luma[row][2 * x], 1 / gain);
            sums->y[row][2 * x + 1] += weights[x] * evened(luma[row][2 * x + 1], 1 / gain);
        }
    }
}

THRONG_KERNEL static void average_winners(void *shared, int y) {
    Election *election = shared;
    ThrongBackground *background = election->background;
    ThrongPicture *picture = &background->picture;
    int rows[2] = {2 * y, MIN(2 * y + 1, picture->y.height - 1)};
    for (int left = 0; left < picture->cb.width; left += STRIP) {
        Strip strips[THRONG_MOST_SAMPLES] = {0};
        load_strips(election, left, y, strips);
        Strip winner = pick(strips, throng_row(&election->first, y) + left);
        Sums sums = {0};
        for (int i = 0; i < election->count; i++) {
            const ThrongImagePlane *luma = &election->samples[i].picture.y;
            const uint8_t *const pair[2] = {throng_row(luma, rows[0]) + 2L * left,
                                            throng_row(luma, rows[1]) + 2L * left};
            add_voter(&sums, &strips[i], &winner, pair, election->voters[i].gain);
        }
        for (int x = 0; x < MIN(STRIP, picture->cb.width - left); x++) {
            throng_row(&picture->cb, y)[left + x] = throng_level(sums.cb[x] / sums.weight[x]);
            throng_row(&picture->cr, y)[left + x] = throng_level(sums.cr[x] / sums.weight[x]);
            throng_row(&background->spread, y)[left + x] = throng_level(4 * sqrtf(sums.squares[x] / sums.near[x]));
        }
        for (int row = 0; row < 2; row++)
            for (int x = 0; x < MIN(2 * STRIP, picture->y.width - 2 * left); x++)
                throng_row(&picture->y, rows[row])[2 * left + x] = throng_level(sums.y[row][x] / sums.weight[x / 2]);
    }
}

ThrongBackground throng_background_new(int width, int height) {
    ThrongPicture picture = throng_picture_new(width, height);
    return (ThrongBackground){picture, throng_plane_new(picture.cb.width, picture.cb.height),
                              throng_plane_new(picture.cb.width, picture.cb.height)};
}

ThrongBackground throng_background_learn(const ThrongSample *samples, int count, int threads) {
    ThrongBackground background = throng_background_new(samples->picture.y.width, samples->picture.y.height);
    Election election = {.samples = samples, .count = count, .background = &background};
    ThrongImagePlane *tallies[] = {&election.first, &election.rival, &election.first_support, &election.rival_support,
                                   &election.whole};
    for (size_t i = 0; i < G_N_ELEMENTS(tallies); i++)
        *tallies[i] = throng_plane_new(background.seen.width, background.seen.height);

    throng_for_each(threads, count, prepare_voter, &election);
    throng_for_each(threads, background.seen.height, count_votes, &election);
    find_seen_floor(&election);
    settle_contests(&election);
    throng_for_each(threads, background.seen.height, average_winners, &election);
    ThrongImagePlane *planes[] = {&background.picture.y, &background.picture.cb, &background.picture.cr,
                                  &background.spread};
    for (size_t i = 0; i < G_N_ELEMENTS(planes); i++)
        throng_inpaint(planes[i], &background.seen);

    for (size_t i = 0; i < G_N_ELEMENTS(tallies); i++)
        throng_plane_clear(tallies[i]);
    for (int i = 0; i < count; i++) {
        throng_plane_clear(&election.voters[i].y);
        throng_plane_clear(&election.voters[i].votes);
    }
    return background;
}

ThrongBackground throng_background_shrunk(const ThrongBackground *background, int factor) {
    ThrongBackground shrunk =
        throng_background_new(background->picture.y.width / factor, background->picture.y.height / factor);
    throng_picture_shrink(&shrunk.picture, &background->picture, factor);
    throng_plane_shrink(&shrunk.spread, &background->spread, factor);
    throng_plane_shrink(&shrunk.seen, &background->seen, factor);
    throng_mask_above(&shrunk.seen, &shrunk.seen, 127);
    return shrunk;
}

void throng_background_clear(ThrongBackground *background) {
    throng_picture_clear(&background->picture);
    throng_plane_clear(&background->spread);
    throng_plane_clear(&background->seen);
}
