#include "tracking/review.h"

#include "detect/evidence.h"
#include "tracking/smoothing.h"

/* Mean confidences below which a track is no one: if it walks, and if it never moves by STILL_HEIGHTS. A thing that is
 * taken for a person is weakly detected for as long as it is there, so the second limit only holds for long tracks;
 * one of DOUBTFUL_S is about two thirds of the way to it. */
static const double LEAST_WALKING_CONFIDENCE = 0.4, LEAST_STILL_CONFIDENCE = 0.5;
static const double STILL_HEIGHTS = 0.5;
/* What appears without walking in is mostly a door, a shadow or a thing put down, unless it is surely seen this long.
 */
static const double DOUBTFUL_S = 5;
/* A detection weaker than this speaks against its track. So does each second unseen, by this much, up to a limit. */
static const double EVEN_CONFIDENCE = 0.22;
static const double HIDDEN_WORTH = 0.25, LONGEST_COUNTED_GAP_S = 3;
/* Someone found this soon after the scene came into view, or lost this shortly before it went, was there all along. */
static const double PRESENT_WITHIN_S = 0.7;
/* A track that is detected for less than the second share of its time, and then has the first share of its box under
 * other people's, is strung together from their parts. */
static const double COVERED = 0.6, SELDOM_SEEN = 0.5;
static const double LOOSE_DEPTH = 0.5;
/* Someone has come into the picture, or has not yet left it, while this share of their box is inside. */
static const double LEAST_SHOWN = 0.6;

typedef struct {
    const ThrongObservation *observations;
    int count;
} Person;

/* The time unseen before an observation that is not the first. */
static double counted_gap_s(const ThrongObservation *observation, double step_s) {
    return CLAMP(observation->time_s - observation[-1].time_s - step_s, 0, LONGEST_COUNTED_GAP_S);
}

/* The stretch of the track that speaks most for a person, and how much: as seconds of sure detections. */
static Person best_stretch(Person whole, double step_s, double *worth_s) {
    Person best = {whole.observations, 0};
    double running = 0;
    *worth_s = 0;
    for (int i = 0, start = 0; i < whole.count; i++) {
        const ThrongObservation *observation = &whole.observations[i];
        if (i > 0)
            running -= HIDDEN_WORTH * counted_gap_s(observation, step_s);
        if (running <= 0) {
            running = 0;
            start = i;
        }
        running += step_s * (observation->detection.confidence - EVEN_CONFIDENCE) / (1 - EVEN_CONFIDENCE);
        if (running > *worth_s) {
            *worth_s = running;
            best = (Person){whole.observations + start, i - start + 1};
        }
    }
    return best;
}

static double confidence_sum(Person person) {
    double sum = 0;
    for (int i = 0; i < person.count; i++)
        sum += person.observations[i].detection.confidence;
    return sum;
}

/* A frame in which the person was missed counts as that share of a detection with no confidence. */
static double mean_confidence(Person person, double step_s, double missed_share) {
    double missed_s = 0;
    for (int i = 1; i < person.count; i++)
        missed_s += counted_gap_s(&person.observations[i], step_s);
    return confidence_sum(person) / (person.count + missed_share * missed_s / step_s);
}

/* Compares the mean places of runs of detections, because one wrong box can lie anywhere. */
static bool moves(Person person) {
    int run = MIN(person.count / 2, 3);
    ThrongPoint first = {0, 0}, place = {0, 0};
    for (int i = 0; i < person.count; i++) {
        ThrongBox box = person.observations[i].detection.box;
        place = throng_add(place, throng_box_middle(box));
        if (i >= run)
            place = throng_subtract(place, throng_box_middle(person.observations[i - run].detection.box));
        first = i < run ? place : first;
        if (throng_distance(place, first) > run * STILL_HEIGHTS * box.height)
            return true;
    }
    return false;
}

static const ThrongSpell *spell_of(const ThrongObservedTime *footage, int frame) {
    const ThrongSpell *spell = (const ThrongSpell *)footage->spells->data;
    while (spell->last_frame < frame)
        spell++;
    return spell;
}

double throng_review_least_s(double least_seen_s, int cut_ends) {
    return ldexp(least_seen_s, -cut_ends);
}

static bool walks_at_edge(const ThrongDetection *detection, const ThrongTrackerView *view) {
    return !throng_detection_stands(detection) &&
           throng_view_depth(view, throng_box_middle(detection->box), detection->box.height) == 0;
}

static bool is_part_of_others(Person person, double step_s) {
    double crowding = 0, span_s = person.observations[person.count - 1].time_s - person.observations->time_s + step_s;
    for (int i = 0; i < person.count; i++)
        crowding += person.observations[i].crowding / (double)person.count;
    return crowding > COVERED && person.count * step_s < SELDOM_SEEN * span_s;
}

static bool is_person(Person person, double worth_s, double least_seen_s, const ThrongTrackerView *view,
                      const ThrongObservedTime *footage) {
    if (person.count < 2 || is_part_of_others(person, view->step_s))
        return false;
    const ThrongObservation *first = person.observations, *last = &first[person.count - 1];
    bool was_there = first->time_s - spell_of(footage, first->frame)->start_s <= PRESENT_WITHIN_S;
    bool stays = spell_of(footage, last->frame)->end_s - last->time_s <= PRESENT_WITHIN_S;
    /* Someone who is walking out as the footage begins, or in as it ends, could not have been seen for longer. */
    int cut_ends = (was_there || (stays && walks_at_edge(&first->detection, view))) +
                   (stays || (was_there && walks_at_edge(&last->detection, view)));
    if (worth_s < throng_review_least_s(least_seen_s, cut_ends))
        return false;
    /* Someone who walks passes behind others, so being missed says less against them. */
    if (moves(person))
        return mean_confidence(person, view->step_s, 0.5) >= LEAST_WALKING_CONFIDENCE;
    double span_s = last->time_s - first->time_s;
    double least =
        LEAST_STILL_CONFIDENCE + (LEAST_WALKING_CONFIDENCE - LEAST_STILL_CONFIDENCE) * exp(-span_s / DOUBTFUL_S);
    return mean_confidence(person, view->step_s, 1) >= least && (was_there || worth_s >= DOUBTFUL_S);
}

typedef struct {
    int frame;
    bool loose;
} End;

/* `direction` is -1 for the start of a track and 1 for its end. */
static End find_end(Person person, int direction, const ThrongTrackerView *view, const ThrongObservedTime *footage) {
    const ThrongObservation *first = person.observations, *last = &first[person.count - 1];
    const ThrongObservation *end = direction < 0 ? first : last;
    const ThrongSpell *spell = spell_of(footage, end->frame);
    int limit = direction < 0 ? spell->first_frame : spell->last_frame;
    double spare_s = direction < 0 ? end->time_s - spell->start_s : spell->end_s - end->time_s;
    double depth = throng_view_depth(view, throng_box_middle(end->detection.box), end->detection.box.height);
    if (spare_s <= (depth > 0 ? PRESENT_WITHIN_S : 0))
        return (End){limit, false};
    /* The person came or went at some time between two frames that were looked at. */
    double step_frames = view->step_s * (last->frame - first->frame) / (last->time_s - first->time_s);
    int frames = MIN((int)(step_frames / 2 + 0.25), abs(limit - end->frame));
    return (End){end->frame + direction * frames, depth > LOOSE_DEPTH};
}

static bool is_in_picture(ThrongBox box, const ThrongTrackerView *view) {
    ThrongBox picture = {0, 0, (float)view->width, (float)view->height};
    return throng_box_shared_area(box, picture) >=
           LEAST_SHOWN * MIN(box.width, picture.width) * MIN(box.height, picture.height);
}

/* The result shares the track's samples. Someone who is never well inside keeps their whole track. */
static ThrongTrack part_in_picture(ThrongTrack track, const ThrongTrackerView *view) {
    ThrongTrack part = track;
    while (part.count > 0 && !is_in_picture(part.seen[part.count - 1].box, view))
        part.count--;
    for (; part.count > 0 && !is_in_picture(part.seen->box, view); part.count--) {
        part.seen++;
        part.first_frame++;
    }
    return part.count > 1 ? part : track;
}

ThrongTrackQuality throng_review_tracks(ThrongArchive *archive, const ThrongTrackerView *view,
                                        const ThrongObservedTime *footage, double least_seen_s, float scale,
                                        ThrongTracks *boxes) {
    g_autoptr(GArray) observations = g_array_new(FALSE, FALSE, sizeof(ThrongObservation));
    ThrongTrackQuality quality = {0};
    double explained = 0, seen_s = 0;
    for (int index = 0, count = throng_archive_finish(archive); index < count; index++) {
        throng_archive_load(archive, index, observations);
        double worth_s = 0;
        Person whole = {(const ThrongObservation *)observations->data, (int)observations->len};
        Person person = best_stretch(whole, view->step_s, &worth_s);
        if (!is_person(person, worth_s, least_seen_s, view, footage))
            continue;
        End start = find_end(person, -1, view, footage), end = find_end(person, 1, view, footage);
        ThrongTrack track = {.id = ++quality.tracks, .first_frame = start.frame, .count = end.frame - start.frame + 1};
        track.seen = g_new(ThrongSighting, track.count);
        throng_smooth_track(person.observations, person.count, view, &track);
        ThrongTrack shown = part_in_picture(track, view);
        for (int i = 0; i < shown.count; i++)
            shown.seen[i].box = throng_box_scaled(shown.seen[i].box, scale);
        throng_tracks_add(boxes, &shown);
        throng_track_clear(&track);
        quality.loose_ends += start.loose + end.loose;
        quality.person_s += person.observations[person.count - 1].time_s - person.observations[0].time_s + view->step_s;
        explained += confidence_sum(person);
        seen_s += person.count * view->step_s;
    }
    bool any = quality.tracks > 0;
    quality.loose_share = any ? quality.loose_ends / (2.0 * quality.tracks) : NAN;
    quality.explained_share = any ? explained / footage->confidence_sum : NAN;
    quality.seen_share = any ? MIN(seen_s / quality.person_s, 1) : NAN;
    return quality;
}
