#include "fit/validate/passage.h"

#include "core/levels.h"

/* A track that comes this near the start or the end of a period was cut by it. */
static const double CUT_S = 1;

bool throng_passage_is_within(const ThrongPassage *passage, const ThrongWindow *window) {
    return passage->finished && passage->end_s <= window->period.end_s - window->period.start_s - CUT_S;
}

static int by_leaving(const void *a, const void *b) {
    const ThrongPassage *one = a, *other = b;
    if (one->finished != other->finished)
        return other->finished - one->finished;
    double gap_s = one->finished ? one->end_s - other->end_s : one->start_s - other->start_s;
    return (gap_s > 0) - (gap_s < 0);
}

static double time_of(double frame, const ThrongSubject *subject, const ThrongWindow *window) {
    return throng_clock_time(throng_tracks_clock(subject->run->trajectories), frame) + subject->shift_s -
           window->period.start_s;
}

/* The run tells of nothing after `known_s`. */
static void add_passage(const ThrongTrack *track, double known_s, const ThrongSubject *subject,
                        const ThrongWindow *window, GArray *passages) {
    double alarm_s = subject->alarm_s + subject->shift_s - window->period.start_s;
    double from_s = window->rules.same_place ? 0 : fmax(alarm_s, 0);
    int first = 0, last = track->count - 1;
    while (first <= last && (time_of(track->first_frame + first + 0.5, subject, window) < from_s ||
                             !throng_window_sees(window, track->at[first])))
        first++;
    while (first <= last && !throng_window_sees(window, track->at[last]))
        last--;
    double start_s = time_of(track->first_frame + first, subject, window);
    if (first > last || start_s >= window->period.end_s - window->period.start_s)
        return;
    ThrongPassage passage = {.from = track->at[first],
                             .to = track->at[last],
                             .start_s = start_s,
                             .end_s = time_of(track->first_frame + last + 1, subject, window),
                             .begins = start_s >= from_s + CUT_S};
    if (subject->departures)
        passage.exit = g_hash_table_lookup(subject->departures, &track->id);
    passage.finished = subject->departures ? passage.exit || last < track->count - 1 : passage.end_s <= known_s - CUT_S;
    g_array_append_val(passages, passage);
}

GArray *throng_passages_new(const ThrongSubject *subject, const ThrongWindow *window, ThrongPeopleChoice people) {
    GArray *passages = g_array_new(FALSE, FALSE, sizeof(ThrongPassage));
    const ThrongTracks *tracks = subject->run->trajectories;
    if (!window->by_tracks || !throng_tracks_count(tracks))
        return passages;
    double offset_s = subject->shift_s - window->period.start_s,
           length_s = window->period.end_s - window->period.start_s;
    double known_s = fmax(fmax(time_of(throng_tracks_last_frame(tracks) + 1, subject, window), length_s),
                          subject->run->input.end_s + offset_s);
    const ThrongLevels *levels = subject->run->site.levels;
    for (int i = 0, count = throng_levels_people(levels, tracks); i < count; i++) {
        ThrongTrack track = throng_tracks_peek(tracks, i);
        if (!throng_people_include(people, i) || time_of(track.first_frame, subject, window) >= length_s)
            continue;
        track = throng_levels_whole_track(levels, tracks, i);
        add_passage(&track, known_s, subject, window, passages);
        throng_track_clear(&track);
    }
    g_array_sort(passages, by_leaving);
    return passages;
}
