#include "pipeline/cadence.h"

#include <glib.h>

#include "video/change.h"

enum {
    TELLING_PICTURES = 16
};

static const double LONGEST_REPEAT_S = 1.25;
/* Of the usual change. Compression leaves a little even between copies. */
static const double REPEAT_SHARE = 0.1;
/* Fewer repeats than this are mishaps, and no habit. */
static const double LEAST_LENGTH = 1.03;

/* 0 if too little has been changing to tell. */
static int usual_change(const ThrongCadence *cadence) {
    const int *last = cadence->changes;
    int median = MAX(MIN(last[0], last[1]), MIN(MAX(last[0], last[1]), last[2]));
    return cadence->change_count >= 2 && median >= THRONG_LEAST_CHANGE ? median : 0;
}

static void note_change(ThrongCadence *cadence, int change, double time_s) {
    if (time_s > cadence->changed_s + LONGEST_REPEAT_S) {
        memset(cadence->changes, 0, sizeof cadence->changes);
        cadence->change_count = 0;
    }
    if (change < REPEAT_SHARE * THRONG_LEAST_CHANGE)
        return;
    memmove(cadence->changes + 1, cadence->changes, sizeof cadence->changes - sizeof *cadence->changes);
    cadence->changes[0] = change;
    cadence->change_count = MIN(cadence->change_count + 1, 2);
    cadence->changed_s = time_s;
}

bool throng_cadence_is_frozen(const ThrongCadence *cadence) {
    return cadence->offered_s - cadence->new_s > LONGEST_REPEAT_S;
}

ThrongNovelty throng_cadence_push(ThrongCadence *cadence, const ThrongImagePlane *luma, double time_s, double frame_s) {
    ThrongImagePlane rows = throng_change_rows(luma);
    bool follows = cadence->rows.pixels && time_s - cadence->offered_s < MAX(LONGEST_REPEAT_S, 1.5 * frame_s);
    bool is_next = time_s - cadence->offered_s < 1.5 * frame_s;
    int change = follows ? throng_change_between(&rows, &cadence->rows) : 0,
        usual = follows ? usual_change(cadence) : 0;
    cadence->offered_s = time_s;
    double lasted_s = time_s - cadence->new_s;
    if (change < REPEAT_SHARE * usual)
        return throng_cadence_is_frozen(cadence) ? THRONG_FRAME_FROZEN : THRONG_FRAME_REPEATED;
    if (usual && is_next && lasted_s <= LONGEST_REPEAT_S)
        cadence->lengths[CLAMP(lround(lasted_s / frame_s), 1, THRONG_LONGEST_REPEAT)]++;
    note_change(cadence, change, time_s);
    if (!cadence->rows.pixels)
        cadence->rows = throng_plane_new(rows.width, rows.height);
    throng_plane_copy(&cadence->rows, &rows);
    cadence->new_s = time_s;
    return THRONG_FRAME_NEW;
}

/* A steady rate gives lengths of at most two kinds, which differ by one frame. Returns the shorter. */
static int commonest(const ThrongCadence *cadence, int *pictures) {
    int best = 1;
    *pictures = 0;
    for (int length = 1; length < THRONG_LONGEST_REPEAT; length++) {
        if (cadence->lengths[length] + cadence->lengths[length + 1] > *pictures) {
            *pictures = cadence->lengths[length] + cadence->lengths[length + 1];
            best = length;
        }
    }
    return best;
}

double throng_cadence_length(const ThrongCadence *cadence) {
    int pictures = 0, shorter = commonest(cadence, &pictures);
    double length = pictures ? shorter + (double)cadence->lengths[shorter + 1] / pictures : 1;
    return length >= LEAST_LENGTH && (pictures >= TELLING_PICTURES || (shorter > 1 && pictures > 3)) ? length : 1;
}

bool throng_cadence_is_plain(const ThrongCadence *cadence) {
    return cadence->lengths[1] >= TELLING_PICTURES && throng_cadence_length(cadence) == 1;
}

void throng_cadence_hand_over(ThrongCadence *cadence, ThrongCadence *before, double earlier_s) {
    *cadence = *before;
    *before = (ThrongCadence){0};
    cadence->new_s -= earlier_s;
    cadence->offered_s -= earlier_s;
    cadence->changed_s -= earlier_s;
}

void throng_cadence_clear(ThrongCadence *cadence) {
    throng_plane_clear(&cadence->rows);
    *cadence = (ThrongCadence){0};
}
