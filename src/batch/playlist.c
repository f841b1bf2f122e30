#include "batch/playlist.h"

#include "pipeline/survey/file.h"

enum {
    THUMB_SHRINK = 4
};

/* Containers round times, some to the millisecond. */
static const double ROUNDING_S = 0.002;
/* A stated length may be out by this much with no footage missing. */
static const double SLACK_S = 0.5;
/* How far from where the clock puts it the last picture of a file is looked for in the next. */
static const double SEARCH_S = 1.5;
/* It is found if it differs by less than this share of what the picture at the expected place does. */
static const double MATCH_SHARE = 0.25;

struct ThrongPlaylist {
    ThrongPlaylistPart *parts;
    int count, index;
    double first_s, last_s;
    ThrongWorkerStatus *worker_status;
    ThrongReader *reader;
    double begin_s;  /* the time in the file at which its frames begin to count */
    double origin_s; /* the playlist's time at the file's 0; NaN until it has given a frame */
    double read_s;   /* in the file, of the last frame decoded */
    double due_s;    /* the playlist's time for the file's `begin_s` */
    int number;
    double time_s, clock_s; /* of the last frame given */
    ThrongImagePlane thumb; /* of the last frame of the file before; empty if that ended early */
};

static double pace(const ThrongPlaylistPart *part) {
    return (part->to_s - part->from_s) / (part->facts.duration_s - part->overlap_s);
}

static double time_in(const ThrongPlaylistPart *part, double clock_s) {
    return part->overlap_s + (CLAMP(clock_s, part->from_s, part->to_s) - part->from_s) / pace(part);
}

static double on_the_beat(double time_s, double fps) {
    double beat_s = round(time_s * fps) / fps;
    return fabs(beat_s - time_s) < ROUNDING_S ? beat_s : time_s;
}

ThrongPlaylist *throng_playlist_open(ThrongPlaylistPart *parts, int count, double first_s, double last_s,
                                     ThrongWorkerStatus *worker_status) {
    ThrongPlaylist *playlist = g_new(ThrongPlaylist, 1);
    *playlist = (ThrongPlaylist){.parts = parts,
                                 .count = count,
                                 .first_s = first_s,
                                 .last_s = last_s,
                                 .worker_status = worker_status,
                                 .clock_s = first_s};
    return playlist;
}

ThrongFootage throng_playlist_footage(const ThrongPlaylist *playlist) {
    ThrongRecordingInfo facts = playlist->parts[0].facts;
    double duration_s = 0;
    for (const ThrongPlaylistPart *part = playlist->parts; part < playlist->parts + playlist->count; part++)
        duration_s += on_the_beat(time_in(part, playlist->last_s) - time_in(part, playlist->first_s), facts.fps);
    return (ThrongFootage){NULL, facts.width, facts.height, facts.fps, on_the_beat(duration_s, facts.fps)};
}

static bool open_reader(ThrongPlaylist *playlist) {
    const ThrongPlaylistPart *part = &playlist->parts[playlist->index];
    throng_reader_close(playlist->reader);
    playlist->read_s = playlist->worker_status->part_s = 0;
    playlist->reader =
        throng_reader_open(part->path, (ThrongReaderSettings){.fps = part->given_fps}, &playlist->worker_status->error);
    if (!playlist->reader)
        return false;
    ThrongVideoInfo info = throng_reader_info(playlist->reader);
    return (info.width == part->facts.width && info.height == part->facts.height) ||
           throng_fail(&playlist->worker_status->error, "%s: has changed since the batch began; run it again",
                       part->path);
}

/* The file's next frame from `from_s` on. */
static bool decode(ThrongPlaylist *playlist, double from_s, ThrongDecoded *decoded) {
    const ThrongPlaylistPart *part = &playlist->parts[playlist->index];
    while (throng_reader_next(playlist->reader, decoded) && decoded->time_s < part->stop_s) {
        playlist->worker_status->heartbeats++;
        playlist->read_s = playlist->worker_status->part_s = decoded->time_s;
        if (decoded->time_s > from_s - ROUNDING_S)
            return true;
        throng_reader_skip(playlist->reader, MIN(from_s, part->stop_s) - 2 * ROUNDING_S);
    }
    return false;
}

static void take_thumb(ThrongImagePlane *thumb, const ThrongImagePlane *picture) {
    if (!thumb->pixels)
        *thumb = throng_plane_new(picture->width / THUMB_SHRINK, picture->height / THUMB_SHRINK);
    throng_plane_shrink(thumb, picture, THUMB_SHRINK);
}

static double difference(const ThrongImagePlane *one, const ThrongImagePlane *other) {
    int64_t sum = 0;
    for (int y = 0; y < one->height; y++) {
        for (int x = 0; x < one->width; x++) {
            int apart = throng_row(one, y)[x] - throng_row(other, y)[x];
            sum += (int64_t)apart * apart;
        }
    }
    return (double)sum;
}

/* The clock gives an overlap only to the second, and hides a shorter one. The pictures give it to the frame. */
static double find_continuation(ThrongPlaylist *playlist) {
    const ThrongPlaylistPart *part = &playlist->parts[playlist->index];
    double frame_s = 1 / part->facts.fps, least = INFINITY, least_s = 0, expected = NAN;
    ThrongImagePlane thumb = {0};
    for (ThrongDecoded decoded;
         decode(playlist, part->overlap_s - SEARCH_S, &decoded) && decoded.time_s < part->overlap_s + SEARCH_S;) {
        take_thumb(&thumb, &decoded.picture.y);
        double apart = difference(&thumb, &playlist->thumb);
        if (isnan(expected) && decoded.time_s > part->overlap_s - 1.5 * frame_s)
            expected = apart;
        if (apart < least) {
            least = apart;
            least_s = decoded.time_s;
        }
    }
    throng_plane_clear(&thumb);
    return least < MATCH_SHARE * expected ? least_s + frame_s / 2 : part->overlap_s;
}

static bool begin_part(ThrongPlaylist *playlist) {
    playlist->begin_s = time_in(&playlist->parts[playlist->index], playlist->first_s);
    playlist->origin_s = NAN;
    if (!playlist->thumb.pixels)
        return open_reader(playlist);
    if (!open_reader(playlist))
        return false;
    playlist->begin_s = find_continuation(playlist);
    return open_reader(playlist);
}

static void close_reader(ThrongPlaylist *playlist) {
    ThrongPlaylistPart *part = &playlist->parts[playlist->index];
    if (playlist->reader) {
        g_free(part->trouble);
        part->trouble = throng_reader_trouble(playlist->reader);
    }
    throng_reader_close(g_steal_pointer(&playlist->reader));
}

static void end_part(ThrongPlaylist *playlist) {
    ThrongPlaylistPart *part = &playlist->parts[playlist->index];
    double frame_s = 1 / part->facts.fps,
           missing_s = part->facts.duration_s - (playlist->reader ? playlist->read_s + frame_s : 0);
    bool has_given = playlist->reader && !isnan(playlist->origin_s);
    part->missing_s = missing_s > SLACK_S ? missing_s : 0;
    part->overruns = missing_s < -SLACK_S - frame_s;
    if (has_given)
        playlist->due_s = playlist->time_s + frame_s + part->missing_s;
    else if (playlist->number)
        playlist->due_s += part->facts.duration_s - part->overlap_s;
    if (!has_given || part->missing_s > 0)
        throng_plane_clear(&playlist->thumb);
    close_reader(playlist);
    playlist->index++;
}

/* Returns whether the frame is new: after a skip, some come twice. */
static bool give(ThrongPlaylist *playlist, const ThrongDecoded *decoded, ThrongFrame *frame) {
    const ThrongPlaylistPart *part = &playlist->parts[playlist->index];
    double fps = playlist->parts[0].facts.fps, late_s = decoded->time_s - playlist->begin_s;
    if (isnan(playlist->origin_s))
        playlist->origin_s =
            playlist->due_s - decoded->time_s + (playlist->number && late_s > SLACK_S + 1 / fps ? late_s : 0);
    double time_s = on_the_beat(playlist->origin_s + decoded->time_s, fps), step_s = time_s - playlist->time_s;
    if (playlist->number && step_s <= 0)
        return false;
    playlist->number += step_s > 2 * THRONG_JOIN_S ? (int)MAX(round(step_s * fps), 1) : 1;
    playlist->time_s = time_s;
    *frame =
        throng_frame_of(&(ThrongDecoded){.picture = decoded->picture, .number = playlist->number, .time_s = time_s});
    if (playlist->index + 1 < playlist->count && decoded->time_s > part->facts.duration_s - SLACK_S - 2 / fps)
        take_thumb(&playlist->thumb, &decoded->picture.y);
    return true;
}

static bool next_frame(ThrongPlaylist *playlist, ThrongFrame *frame) {
    while (playlist->index < playlist->count) {
        const ThrongPlaylistPart *part = &playlist->parts[playlist->index];
        playlist->worker_status->part = playlist->index;
        if (!playlist->reader && part->stop_s > 0 && !begin_part(playlist))
            return false;
        ThrongDecoded decoded;
        if (!playlist->reader || !decode(playlist, playlist->begin_s, &decoded) ||
            decoded.time_s > part->facts.duration_s + SLACK_S) {
            end_part(playlist);
            continue;
        }
        double clock_s = part->from_s + (decoded.time_s - part->overlap_s) * pace(part);
        if (clock_s > playlist->last_s - ROUNDING_S && playlist->last_s < part->to_s)
            return false;
        playlist->clock_s = MAX(playlist->clock_s, clock_s);
        if (give(playlist, &decoded, frame))
            return true;
    }
    return false;
}

bool throng_playlist_next(ThrongPlaylist *playlist, ThrongFrame *frame, double *clock_s) {
    bool has_frame = next_frame(playlist, frame);
    playlist->worker_status->part = -1;
    *clock_s = playlist->clock_s;
    return has_frame;
}

/* A file's last frames are never skipped, so that the next file joins as it would have. */
void throng_playlist_skip(ThrongPlaylist *playlist, double time_s) {
    if (!playlist->reader || isnan(playlist->origin_s))
        return;
    const ThrongPlaylistPart *part = &playlist->parts[playlist->index];
    double latest_s = MIN(part->facts.duration_s, part->stop_s) - 2 * SLACK_S;
    playlist->worker_status->part = playlist->index;
    throng_reader_skip(playlist->reader, MIN(time_s - playlist->origin_s - ROUNDING_S, latest_s));
}

void throng_playlist_close(ThrongPlaylist *playlist) {
    if (!playlist)
        return;
    if (playlist->index < playlist->count)
        close_reader(playlist);
    throng_plane_clear(&playlist->thumb);
    g_free(playlist);
}
