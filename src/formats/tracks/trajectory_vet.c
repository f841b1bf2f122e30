#include "formats/tracks/trajectory_vet.h"

#include "core/limits.h"
#include "run/wording.h"

/* A lull is pointed out if it is this long, and this share of the whole. */
static const double LONG_LULL_S = 600, LULL_SHARE = 0.5;

typedef struct {
    int id, first_frame, last_frame;
    ThrongPoint square; /* the square metre in which they start */
} Stay;

static int by_start(const void *a, const void *b) {
    const Stay *one = a, *other = b;
    if (one->first_frame != other->first_frame)
        return one->first_frame < other->first_frame ? -1 : 1;
    double order = one->square.x != other->square.x ? one->square.x - other->square.x : one->square.y - other->square.y;
    return (order > 0) - (order < 0);
}

static GArray *list_stays(const ThrongTracks *tracks, double *positions) {
    GArray *stays = g_array_new(FALSE, FALSE, sizeof(Stay));
    for (int i = 0; i < throng_tracks_count(tracks); i++) {
        ThrongTrack track = throng_tracks_load(tracks, i);
        Stay stay = {
            track.id, track.first_frame, throng_track_last_frame(&track), {floor(track.at->x), floor(track.at->y)}};
        g_array_append_val(stays, stay);
        *positions += track.count;
        throng_track_clear(&track);
    }
    g_array_sort(stays, by_start);
    return stays;
}

static bool check_heaps(const char *path, const Stay *stays, int count, ThrongError *error) {
    for (int i = THRONG_MOST_ON_A_SPOT; i < count; i++)
        if (!by_start(&stays[i - THRONG_MOST_ON_A_SPOT], &stays[i]))
            return throng_fail(error,
                               "%s: more than the limit of %d people begin in frame %d within the square metre at "
                               "(%.0f, %.0f); check --unit and the columns, and remove placeholder positions",
                               path, THRONG_MOST_ON_A_SPOT, stays[i].first_frame, stays[i].square.x, stays[i].square.y);
    return true;
}

static bool check_lulls(const char *path, const Stay *stays, int count, double positions, ThrongRun *run,
                        ThrongError *error) {
    const Stay *latest = stays, *before = stays, *after = stays;
    for (const Stay *stay = stays; stay < stays + count; stay++) {
        if (stay->first_frame - latest->last_frame > after->first_frame - before->last_frame) {
            before = latest;
            after = stay;
        }
        latest = stay->last_frame > latest->last_frame ? stay : latest;
    }
    double frames = latest->last_frame - stays->first_frame, lull = after->first_frame - before->last_frame;
    double lull_s = lull / throng_tracks_clock(run->trajectories).fps;
    g_autofree char *when = g_strdup_printf("for %s, between person %d in frame %d and person %d in frame %d",
                                            throng_words_duration(MAX(lull_s, 0)).text, before->id, before->last_frame,
                                            after->id, after->first_frame);
    if (frames > THRONG_MOST_EMPTY_FRAMES && frames > THRONG_MOST_FRAMES_A_POSITION * positions)
        return throng_fail(error,
                           "%s: has %.0f frames for %.0f positions, and the limit is %d for each: no one is there %s; "
                           "look for a stray row, or choose a period with --start and --end",
                           path, frames, positions, THRONG_MOST_FRAMES_A_POSITION, when);
    if (lull_s > LONG_LULL_S && lull > LULL_SHARE * frames)
        throng_run_warn(run,
                        "No one is there %s, which lowers every mean. If that was not observed, or a row is a stray, "
                        "choose a period with --start and --end.",
                        when);
    return true;
}

bool throng_tracks_vet(const char *path, ThrongRun *run, ThrongError *error) {
    double positions = 0;
    g_autoptr(GArray) list = list_stays(run->trajectories, &positions);
    const Stay *stays = (const Stay *)list->data;
    return check_heaps(path, stays, (int)list->len, error) &&
           check_lulls(path, stays, (int)list->len, positions, run, error);
}
