/* From rows to tracks, which have a position for every frame. */
#include "formats/tracks/trajectory_rows.h"
#include "formats/tracks/trajectory_vet.h"
#include "run/wording.h"

/* A step is a jump if it is longer, by more than jitter explains, than twice the person's pace around it could take
 * them. That pace counts as a brisk walk at least, and as a sprint at most. */
static const double BRISK_M_S = 2.5, SPRINT_M_S = 12, JITTER_M = 1, PACE_WINDOW_S = 1;
static const double MOST_JUMPS = 0.25; /* of the steps */
/* A time this close to a frame counts as that frame. */
static const double SLACK_FRAMES = 0.25;

/* What the whole file is like, before any track is made. */
typedef struct {
    double first, last; /* frames */
    double steps, gaps, jumps, positions;
    const ThrongRow *first_gap, *first_jump; /* the rows after them */
    int largest_id;
    bool cuts_jumps;
} Census;

static int id_of(const ThrongRows *rows, const ThrongRow *row) {
    return g_array_index(rows->people, ThrongRowPerson, row->person).id;
}

static bool is_gap(const ThrongRows *rows, const ThrongRow *after, ThrongImportSettings settings) {
    return !rows->is_unbroken &&
           after->frame - after[-1].frame > MAX(settings.longest_gap_s * rows->fps, 1 + 2 * SLACK_FRAMES);
}

/* Over the person's rows before `row` if `way` is -1, and after it if that is 1. 0 if there are none. */
static double pace_beside(const ThrongRows *rows, const ThrongRow *row, int way) {
    const ThrongRow *all = (const ThrongRow *)rows->rows->data, *last = way < 0 ? all : all + rows->rows->len - 1;
    const ThrongRow *far = row;
    while (far != last && far[way].person == row->person && fabs(far->frame - row->frame) < PACE_WINDOW_S * rows->fps)
        far += way;
    return far->frame == row->frame ? 0 : throng_distance(far->at, row->at) * rows->fps / fabs(far->frame - row->frame);
}

static bool is_jump(const ThrongRows *rows, const ThrongRow *from, const ThrongRow *to) {
    double seconds = (to->frame - from->frame) / rows->fps, beyond_m = throng_distance(from->at, to->at) - JITTER_M;
    return beyond_m > BRISK_M_S * seconds &&
           beyond_m > fmin(2 * fmax(pace_beside(rows, from, -1), pace_beside(rows, to, 1)), SPRINT_M_S) * seconds;
}

static bool is_break(const ThrongRows *rows, const ThrongRow *after, const ThrongImport *import, const Census *census) {
    return is_gap(rows, after, import->settings) || (census->cuts_jumps && is_jump(rows, after - 1, after));
}

/* One wrong position, from which the person comes straight back, is put between its neighbours. */
static void mend_outliers(const ThrongRows *rows, ThrongRun *run) {
    ThrongRow *all = (ThrongRow *)rows->rows->data;
    const ThrongRow *first = NULL;
    int count = 0;
    for (ThrongRow *row = all + 1; row + 1 < all + rows->rows->len; row++) {
        if (row[-1].person != row[1].person || !is_jump(rows, row - 1, row) || !is_jump(rows, row, row + 1) ||
            is_jump(rows, row - 1, row + 1) || row[1].frame == row[-1].frame)
            continue;
        row->at = throng_between(row[-1].at, row[1].at, (row->frame - row[-1].frame) / (row[1].frame - row[-1].frame));
        first = count++ ? first : row;
    }
    if (first)
        throng_run_warn(run,
                        "%s far off the person's way, the first on line %d (person %d). They were taken to walk "
                        "straight on.",
                        throng_words_counted(count, "position lies", "positions lie").text, first->line,
                        id_of(rows, first));
}

static bool take_census(const ThrongRows *rows, ThrongImportSettings settings, Census *census, ThrongError *error) {
    const ThrongRow *all = (const ThrongRow *)rows->rows->data;
    *census = (Census){.first = INFINITY, .last = -INFINITY};
    for (const ThrongRow *row = all; row < all + rows->rows->len; row++) {
        census->first = MIN(census->first, row->frame);
        census->last = MAX(census->last, row->frame);
        census->largest_id = MAX(census->largest_id, id_of(rows, row));
        if (row == all || row->person != row[-1].person)
            continue;
        double frames = row->frame - row[-1].frame, apart_m = throng_distance(row[-1].at, row->at);
        if (frames == 0 && apart_m > 0)
            return throng_fail(error,
                               "%s:%d: person %d is somewhere else at the same moment on line %d; give each person "
                               "an id of their own, and check the order of the columns (--format)",
                               rows->path, row->line, id_of(rows, row), row[-1].line);
        census->steps += frames > 0;
        if (is_gap(rows, row, settings)) {
            census->first_gap = census->gaps++ ? census->first_gap : row;
            continue;
        }
        census->positions += frames;
        if (is_jump(rows, row - 1, row))
            census->first_jump = census->jumps++ ? census->first_jump : row;
    }
    return true;
}

static bool check_census(const ThrongRows *rows, const Census *census, ThrongError *error) {
    if (!census->steps)
        return throng_fail(error, "%s: no one has two positions; check that the id stays with its person", rows->path);
    if (census->first_gap && 2 * census->gaps > census->steps)
        return throng_fail(
            error,
            "%s:%d: this row comes %s s after the person's last, and most are too far apart to join; "
            "check --fps and --format, or raise --set import.longest_gap_s",
            rows->path, census->first_gap->line,
            throng_words_number((census->first_gap->frame - census->first_gap[-1].frame) / rows->fps, 1).text);
    return census->positions <= THRONG_MOST_POSITIONS ||
           throng_fail(
               error,
               "%s: filling every frame would make %.0f positions, and the limit is %d; split the file, or lower --fps",
               rows->path, census->positions, THRONG_MOST_POSITIONS);
}

static void warn_of_census(const ThrongRows *rows, const Census *census, ThrongRun *run) {
    if (census->first_gap)
        throng_run_warn(run,
                        "Tracks were cut at %s longer than import.longest_gap_s, the first before line %d (person %d). "
                        "The later parts count as new people, with ids from %d.",
                        throng_words_counted((int)census->gaps, "gap", "gaps").text, census->first_gap->line,
                        id_of(rows, census->first_gap), census->largest_id + 1);
    if (census->cuts_jumps && census->first_jump)
        throng_run_warn(run,
                        "Tracks were cut at %s that no one could have walked, the first before line %d (person %d). "
                        "The later parts count as new people, with ids from %d.",
                        throng_words_counted((int)census->jumps, "jump", "jumps").text, census->first_jump->line,
                        id_of(rows, census->first_jump), census->largest_id + 1);
}

/* Gives the track those of the frames from `first` to `last` that the rows span. */
static void interpolate(const ThrongRow *row, const ThrongRow *last_row, double first, double last,
                        ThrongTrack *track) {
    first = MAX(first, ceil(row->frame - SLACK_FRAMES));
    last = MIN(last, floor(last_row->frame + SLACK_FRAMES));
    if (last < first)
        return;
    track->first_frame = (int)first;
    track->count = (int)(last - first) + 1;
    track->at = g_new(ThrongPoint, track->count);
    for (int i = 0; i < track->count; i++) {
        double frame = first + i;
        while (row < last_row && row[1].frame <= frame)
            row++;
        bool between = row < last_row && frame > row->frame;
        track->at[i] =
            between ? throng_between(row->at, row[1].at, (frame - row->frame) / (row[1].frame - row->frame)) : row->at;
    }
}

static bool choose_period(const ThrongRows *rows, const Census *census, const ThrongImport *import, double *first,
                          double *last, ThrongError *error) {
    *first = ceil(census->first - SLACK_FRAMES) + 0.0; /* never -0 */
    *last = floor(census->last + SLACK_FRAMES);
    if (import->start_s > 0)
        *first = MAX(*first, ceil(import->start_s * rows->fps - 1e-6));
    if (import->end_s > 0)
        *last = MIN(*last, floor(import->end_s * rows->fps + 1e-6));
    if (import->frames > 0)
        *last = MIN(*last, *first + import->frames - 1);
    if (*last < *first)
        return true;
    if (!(MAX(-*first, *last) <= THRONG_LARGEST_WHOLE))
        return throng_fail(error,
                           "%s: its frames run from %.0f to %.0f, and the limit is %d; look for a stray row, or "
                           "bring the times nearer to 0 with --time-offset",
                           rows->path, *first, *last, THRONG_LARGEST_WHOLE);
    return (*last - *first <= THRONG_MOST_FRAMES && (*last - *first) / rows->fps <= THRONG_LONGEST_RUN_S) ||
           throng_fail(error,
                       "%s: its frames run from %.0f to %.0f, over %s, and the limits are %d frames and a year; check "
                       "--fps, look "
                       "for a stray row, or choose a period with --start and --end",
                       rows->path, *first, *last, throng_words_duration((*last - *first) / rows->fps).text,
                       THRONG_MOST_FRAMES);
}

bool throng_rows_assemble(const ThrongRows *rows, const ThrongImport *import, ThrongRun *run, ThrongError *error) {
    Census census;
    double first = 0, last = 0;
    if (!take_census(rows, import->settings, &census, error) || !check_census(rows, &census, error) ||
        !choose_period(rows, &census, import, &first, &last, error))
        return false;
    /* Where many steps are too long, the unit or the rate is wrong, which the check of the pace names. */
    if (!import->is_own && census.jumps > 0 && census.jumps < MOST_JUMPS * census.steps) {
        mend_outliers(rows, run);
        take_census(rows, import->settings, &census, error);
        census.cuts_jumps = true;
    }
    warn_of_census(rows, &census, run);
    run->trajectories = throng_tracks_new(THRONG_GROUND, (ThrongClock){rows->fps, import->frame_at_zero});
    const ThrongRow *all = (const ThrongRow *)rows->rows->data, *end = all + rows->rows->len;
    for (const ThrongRow *from = all, *to = all; from < end; from = ++to) {
        while (to + 1 < end && to[1].person == to->person && !is_break(rows, to + 1, import, &census))
            to++;
        const ThrongRowPerson *person = &g_array_index(rows->people, ThrongRowPerson, from->person);
        bool resumed = from > all && from[-1].person == from->person;
        ThrongTrack track = {.id = resumed ? ++census.largest_id : person->id, .z_m = person->z_m};
        interpolate(from, to, first, last, &track);
        if (track.count)
            throng_tracks_add(run->trajectories, &track);
        throng_track_clear(&track);
    }
    if (!throng_tracks_count(run->trajectories))
        return throng_fail(error, "%s: no one is there in the period asked for; its people are seen from %s to %s s",
                           rows->path, throng_words_number(census.first / rows->fps, 1).text,
                           throng_words_number(census.last / rows->fps, 1).text);
    return throng_tracks_finish(run->trajectories, error) &&
           (import->is_own || throng_tracks_vet(rows->path, run, error));
}
