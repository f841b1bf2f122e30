/* The tracker, on scripted detections. */
#include "support/check.h"
#include "tracking/assignment.h"
#include "tracking/metric.h"
#include "tracking/tracker.h"

enum {
    WIDTH = 640,
    HEIGHT = 240,
    FPS = 10,
    MOST_PEOPLE = 4,
};

static const float BODY_PX = 60;

/* Gives the middle of a person at that time and a confidence, which is 0 while they are not detected. */
typedef float (*Script)(int person, double time_s, ThrongPoint *middle);

typedef struct {
    Script script;
    int people;
    double duration_s;
    bool painted;
    double lost_from_s, lost_to_s;
} Play;

static ThrongBox box_at(ThrongPoint middle) {
    return (ThrongBox){middle.x - 0.18F * BODY_PX, middle.y - BODY_PX / 2, 0.36F * BODY_PX, BODY_PX};
}

static void paint(ThrongPicture *picture, ThrongBox box, int person) {
    for (int y = MAX((int)box.top, 0); y < MIN(box.top + box.height, HEIGHT); y++) {
        for (int x = MAX((int)box.left, 0); x < MIN(box.left + box.width, WIDTH); x++) {
            throng_row(&picture->y, y)[x] = 50 + 120 * person;
            throng_row(&picture->cb, y / 2)[x / 2] = 100 + 60 * person;
        }
    }
}

static ThrongTracks *follow(Play play, ThrongTrackQuality *quality) {
    ThrongTrackerView view = {WIDTH, HEIGHT, {BODY_PX, 0, 0, BODY_PX, 0.4}, 0.5, 1.0 / FPS, NULL};
    ThrongTracker *tracker = throng_tracker_new(view, throng_tracker_defaults());
    ThrongPicture picture = throng_picture_new(WIDTH, HEIGHT);
    int frames = (int)(play.duration_s * FPS);
    for (int frame = 1; frame <= frames; frame++) {
        ThrongDetection detections[MOST_PEOPLE];
        double time_s = (frame - 1.0) / FPS;
        ThrongTrackerFrame pushed = {frame,
                                     time_s,
                                     time_s >= play.lost_from_s && time_s < play.lost_to_s,
                                     play.painted ? &picture : NULL,
                                     NULL,
                                     detections,
                                     0,
                                     false};
        for (int person = 0; person < play.people; person++) {
            ThrongPoint middle;
            float confidence = play.script(person, time_s, &middle);
            if (confidence == 0)
                continue;
            detections[pushed.count++] =
                (ThrongDetection){.box = box_at(middle), .confidence = confidence, .velocity = {NAN, NAN}};
            paint(&picture, box_at(middle), person);
        }
        throng_tracker_push(tracker, &pushed);
    }
    ThrongTracks *boxes = throng_tracks_new(THRONG_BOXES, (ThrongClock){FPS, 1});
    ThrongError error;
    assert_true(throng_tracker_finish(tracker, frames, 1, boxes, quality, &error));
    throng_tracker_free(tracker);
    throng_picture_clear(&picture);
    return boxes;
}

/* Every track spans the whole play, and stays by the scripted person with whom it starts. */
static ThrongTrackQuality check_followed(Play play, double tolerance_px) {
    ThrongTrackQuality quality;
    ThrongTracks *boxes = follow(play, &quality);
    assert_int_equal(throng_tracks_count(boxes), play.people);
    for (int i = 0; i < play.people; i++) {
        ThrongTrack track = throng_tracks_load(boxes, i);
        assert_int_equal(track.count, (int)(play.duration_s * FPS));
        ThrongPoint middle = {0};
        play.script(0, 0, &middle);
        int person = throng_distance(middle, throng_box_middle(track.seen[0].box)) > BODY_PX;
        for (int frame = 0; frame < track.count; frame++) {
            play.script(person, (double)frame / FPS, &middle);
            assert_near(throng_distance(middle, throng_box_middle(track.seen[frame].box)), 0, tolerance_px);
        }
        throng_track_clear(&track);
    }
    throng_tracks_free(boxes);
    return quality;
}

static ThrongTrackQuality quality_of(Play play) {
    ThrongTrackQuality quality;
    throng_tracks_free(follow(play, &quality));
    return quality;
}

static float crossing(int person, double time_s, ThrongPoint *middle) {
    *middle = (ThrongPoint){320 + (person ? -45 : 45) * (time_s - 4), 120 + 3 * person};
    return person == 0 && fabs(time_s - 4) < 0.4 ? 0 : 0.9F;
}

static void people_who_cross_keep_their_ids_by_motion_alone(void **state) {
    (void)state;
    assert_int_equal(check_followed((Play){.script = crossing, .people = 2, .duration_s = 8}, 1).loose_ends, 0);
}

static float turning_back(int person, double time_s, ThrongPoint *middle) {
    *middle = (ThrongPoint){320 + (person ? -1 : 1) * (5 + 30 * fabs(time_s - 4)), 120};
    return fabs(time_s - 4) < 0.7 ? 0 : 0.9F;
}

static void clothes_tell_that_two_people_met_unseen_and_turned_back(void **state) {
    (void)state;
    check_followed((Play){.script = turning_back, .people = 2, .duration_s = 8, .painted = true}, 25);
}

static float hidden_four_seconds(int person, double time_s, ThrongPoint *middle) {
    *middle = (ThrongPoint){100 + 40 * time_s, 120 + person};
    return time_s > 3 && time_s < 7 ? 0 : 0.9F;
}

static void a_person_hidden_for_four_seconds_keeps_their_id(void **state) {
    (void)state;
    Play play = {.script = hidden_four_seconds, .people = 1, .duration_s = 10, .painted = true};
    assert_near(check_followed(play, 1).seen_share, 0.6, 0.02);
}

static float hidden_eight_seconds(int person, double time_s, ThrongPoint *middle) {
    return hidden_four_seconds(person, time_s / 2, middle);
}

static float stopping_unseen(int person, double time_s, ThrongPoint *middle) {
    *middle = (ThrongPoint){200 + 40 * MIN(time_s, 3.5) - 40 * MAX(time_s - 14.5, 0), 120 + person};
    return time_s > 3 && time_s < 15 ? 0 : 0.9F;
}

static void a_person_who_waits_behind_a_pillar_and_turns_back_keeps_their_id(void **state) {
    (void)state;
    Play play = {.script = stopping_unseen, .people = 1, .duration_s = 19, .painted = true};
    assert_int_equal(check_followed(play, BODY_PX).loose_ends, 0);
}

static float one_in_another_out(int person, double time_s, ThrongPoint *middle) {
    return stopping_unseen(0, time_s, middle) * (float)(person == (time_s > 10));
}

static void someone_else_who_comes_out_of_the_same_door_gets_a_new_id(void **state) {
    (void)state;
    Play play = {.script = one_in_another_out, .people = 2, .duration_s = 19, .painted = true};
    assert_int_equal(quality_of(play).tracks, 2);
}

static double jump_s;

/* The person turns, and their box jumps as when a sign hides half of them. */
static float jumping_and_turning(int person, double time_s, ThrongPoint *middle) {
    *middle = (ThrongPoint){400 - 50 * fabs(time_s - jump_s), 120 + person + (time_s > jump_s ? 22 : 0)};
    return 0.9F;
}

static void a_track_that_breaks_in_mid_floor_goes_on_wherever_in_a_window_the_break_falls(void **state) {
    (void)state;
    for (int frame = 0; frame < 6; frame++) {
        jump_s = 3.05 + (double)frame / FPS;
        assert_int_equal(quality_of((Play){.script = jumping_and_turning, .people = 1, .duration_s = 7}).tracks, 1);
    }
}

static float hidden_half_a_minute(int person, double time_s, ThrongPoint *middle) {
    return hidden_four_seconds(person, time_s / 7.5, middle);
}

static void a_longer_absence_gives_two_tracks_with_loose_ends(void **state) {
    (void)state;
    ThrongTrackQuality quality = quality_of((Play){.script = hidden_half_a_minute, .people = 1, .duration_s = 75});
    assert_int_equal(quality.tracks, 2);
    assert_int_equal(quality.loose_ends, 2);
}

static void a_time_in_which_the_view_was_lost_leaves_no_loose_ends(void **state) {
    (void)state;
    ThrongTrackQuality quality = quality_of((Play){hidden_eight_seconds, 1, 20, false, 6.1, 13.9});
    assert_int_equal(quality.tracks, 2);
    assert_int_equal(quality.loose_ends, 0);
}

static float standing(int person, double time_s, ThrongPoint *middle) {
    *middle = (ThrongPoint){200 + 200 * person + sin(9 * time_s), 120};
    return person == 0 ? 0.9F : 0.4F;
}

static void someone_who_stands_is_kept_and_a_doubtful_thing_that_never_moves_is_not(void **state) {
    (void)state;
    check_followed((Play){.script = standing, .people = 1, .duration_s = 60}, 1.5);
    assert_int_equal(quality_of((Play){.script = standing, .people = 2, .duration_s = 60}).tracks, 1);
}

static float appearing(int person, double time_s, ThrongPoint *middle) {
    *middle = (ThrongPoint){300, 120 + person};
    return time_s > 3 ? 0.9F : 0;
}

static void what_appears_without_walking_in_must_stay_to_count(void **state) {
    (void)state;
    assert_int_equal(quality_of((Play){.script = appearing, .people = 1, .duration_s = 6}).tracks, 0);
    assert_int_equal(quality_of((Play){.script = appearing, .people = 1, .duration_s = 12}).tracks, 1);
}

static float flickering(int person, double time_s, ThrongPoint *middle) {
    *middle = (ThrongPoint){200 + 10 * time_s, 120 + person};
    return lround(time_s * FPS) % 15 == 0 ? 0.9F : 0;
}

static void stray_detections_are_not_joined_into_a_person(void **state) {
    (void)state;
    ThrongTrackQuality quality =
        quality_of((Play){.script = flickering, .people = 1, .duration_s = 20, .painted = true});
    assert_int_equal(quality.tracks, 0);
    assert_true(isnan(quality.loose_share));
}

static float found_twice(int person, double time_s, ThrongPoint *middle) {
    *middle = (ThrongPoint){100 + 40 * time_s + 2 * person, 120};
    return person ? 0.7F : 0.9F;
}

static void a_person_found_twice_has_one_track(void **state) {
    (void)state;
    assert_int_equal(quality_of((Play){.script = found_twice, .people = 2, .duration_s = 5}).tracks, 1);
}

static float echoed(int person, double time_s, ThrongPoint *middle) {
    *middle = (ThrongPoint){100 + 40 * time_s, 120 + 20 * person};
    return person ? 0.55F : 0.95F;
}

static void a_doubtful_box_that_goes_along_inside_a_sure_one_is_no_second_person(void **state) {
    (void)state;
    assert_int_equal(quality_of((Play){.script = echoed, .people = 2, .duration_s = 5}).tracks, 1);
}

static float glimpsed_inside(int person, double time_s, ThrongPoint *middle) {
    *middle = (ThrongPoint){100 + 40 * time_s, 120 - 18 * person};
    return !person ? 0.95F : lround(time_s * FPS) % 10 < 4 ? 0.9F : 0;
}

static void glimpses_inside_another_box_are_not_strung_into_a_person(void **state) {
    (void)state;
    assert_int_equal(quality_of((Play){.script = glimpsed_inside, .people = 2, .duration_s = 8}).tracks, 1);
}

static float behind_a_shoulder(int person, double time_s, ThrongPoint *middle) {
    *middle = (ThrongPoint){300 + 6 * person + sin(9 * time_s), 120 - 16 * person};
    return person ? 0.3F : 0.95F;
}

static void a_weak_box_with_its_own_head_behind_a_sure_one_is_a_person_even_in_two_seconds(void **state) {
    (void)state;
    assert_int_equal(quality_of((Play){.script = behind_a_shoulder, .people = 2, .duration_s = 2}).tracks, 2);
}

/* The light, from 0 to 1, changes a look far more than clothes differ. */
static ThrongLook look_in_light(int person, double light) {
    ThrongPicture picture = throng_picture_new(WIDTH, HEIGHT);
    throng_plane_fill(&picture.y, (uint8_t)(40 + 160 * light));
    throng_plane_fill(&picture.cb, (uint8_t)(120 + 4 * person));
    throng_plane_fill(&picture.cr, 128);
    ThrongLook look;
    throng_look_describe(&look, &picture, NULL, box_at((ThrongPoint){100, 100}), NULL, 0);
    throng_picture_clear(&picture);
    return look;
}

static float similarity(const ThrongMetric *metric, ThrongLook a, ThrongLook b) {
    ThrongEmbedding first, second;
    throng_metric_embed(metric, &a, &first);
    throng_metric_embed(metric, &b, &second);
    return throng_embedding_similarity(&first, &second);
}

static void the_metric_learns_that_light_changes_and_clothes_do_not(void **state) {
    (void)state;
    ThrongMetric *metric = throng_metric_new();
    ThrongLook sunny = look_in_light(0, 0.9), shaded = look_in_light(0, 0.1), other = look_in_light(4, 0.9);
    assert_true(similarity(metric, sunny, shaded) < similarity(metric, sunny, other));
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int pair = 0; pair < 200; pair++) {
        ThrongLook earlier = look_in_light(pair % 5, g_rand_double(random));
        ThrongLook later = look_in_light(pair % 5, g_rand_double(random));
        throng_metric_add_pair(metric, &earlier, &later, 1);
    }
    assert_true(throng_metric_refit(metric));
    assert_true(similarity(metric, sunny, shaded) > similarity(metric, sunny, other) + 0.5);
    throng_metric_free(metric);
}

static float jumping_box(int person, double time_s, ThrongPoint *middle) {
    *middle = (ThrongPoint){100 + 40 * time_s, 120 + person + (lround(time_s * FPS) == 25 ? 10 : 0)};
    return 0.9F;
}

static void one_wrong_box_hardly_bends_the_track(void **state) {
    (void)state;
    ThrongTrackQuality quality;
    ThrongTracks *boxes = follow((Play){.script = jumping_box, .people = 1, .duration_s = 5}, &quality);
    ThrongTrack track = throng_tracks_load(boxes, 0);
    assert_near(throng_box_middle(track.seen[25].box).y, 120, 0.5);
    throng_track_clear(&track);
    throng_tracks_free(boxes);
}

enum {
    SIDE = 5
};

static double best_gain(float gains[SIDE][SIDE], int row, unsigned taken) {
    if (row == SIDE)
        return 0;
    double best = best_gain(gains, row + 1, taken);
    for (int column = 0; column < SIDE; column++)
        if (!(taken >> column & 1))
            best = fmax(best, gains[row][column] + best_gain(gains, row + 1, taken | 1U << column));
    return best;
}

static void the_assignment_gains_as_much_as_trying_every_one(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 200; trial++) {
        float gains[SIDE][SIDE] = {0};
        ThrongOffer offers[SIDE * SIDE];
        int count = 0, matches[SIDE];
        for (int i = 0; i < SIDE * SIDE; i++)
            if (g_rand_boolean(random))
                offers[count++] =
                    (ThrongOffer){i / SIDE, i % SIDE, gains[i / SIDE][i % SIDE] = g_rand_int_range(random, 1, 9)};
        throng_assign(offers, count, SIDE, SIDE, matches);
        double gain = 0;
        for (unsigned row = 0, taken = 0; row < SIDE; row++) {
            if (matches[row] < 0)
                continue;
            assert_false(taken >> matches[row] & 1);
            taken |= 1U << matches[row];
            gain += gains[row][matches[row]];
        }
        assert_near(gain, best_gain(gains, 0, 0), 1e-6);
    }
}

/* Their middle is in the picture from 0.95 s to 8.95 s. */
static float passing_through(int person, double time_s, ThrongPoint *middle) {
    (void)person;
    *middle = (ThrongPoint){80 * (time_s - 0.95), 120};
    return middle->x > -15 && middle->x < WIDTH + 15 ? 0.9F : 0;
}

static void a_track_holds_only_the_time_in_which_most_of_the_person_shows(void **state) {
    (void)state;
    ThrongTrackQuality quality;
    ThrongTracks *boxes = follow((Play){.script = passing_through, .people = 1, .duration_s = 11}, &quality);
    assert_int_equal(throng_tracks_count(boxes), 1);
    assert_int_equal(throng_tracks_first_frame(boxes), 11);
    assert_int_equal(throng_tracks_last_frame(boxes), 90);
    throng_tracks_free(boxes);
}

static float waiting_behind_a_sign(int person, double time_s, ThrongPoint *middle) {
    (void)person;
    *middle = (ThrongPoint){320 - 45 * MAX(fabs(time_s - 10) - 6, 0), 120};
    return fabs(time_s - 10) > 6 ? 0.9F : 0;
}

static void someone_hidden_for_long_stays_where_they_vanished(void **state) {
    (void)state;
    check_followed((Play){.script = waiting_behind_a_sign, .people = 1, .duration_s = 20, .painted = true},
                   0.25 * BODY_PX);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(people_who_cross_keep_their_ids_by_motion_alone),
        cmocka_unit_test(clothes_tell_that_two_people_met_unseen_and_turned_back),
        cmocka_unit_test(a_person_hidden_for_four_seconds_keeps_their_id),
        cmocka_unit_test(a_person_who_waits_behind_a_pillar_and_turns_back_keeps_their_id),
        cmocka_unit_test(someone_else_who_comes_out_of_the_same_door_gets_a_new_id),
        cmocka_unit_test(a_track_that_breaks_in_mid_floor_goes_on_wherever_in_a_window_the_break_falls),
        cmocka_unit_test(glimpses_inside_another_box_are_not_strung_into_a_person),
        cmocka_unit_test(a_weak_box_with_its_own_head_behind_a_sure_one_is_a_person_even_in_two_seconds),
        cmocka_unit_test(the_metric_learns_that_light_changes_and_clothes_do_not),
        cmocka_unit_test(a_longer_absence_gives_two_tracks_with_loose_ends),
        cmocka_unit_test(a_time_in_which_the_view_was_lost_leaves_no_loose_ends),
        cmocka_unit_test(someone_who_stands_is_kept_and_a_doubtful_thing_that_never_moves_is_not),
        cmocka_unit_test(what_appears_without_walking_in_must_stay_to_count),
        cmocka_unit_test(stray_detections_are_not_joined_into_a_person),
        cmocka_unit_test(a_person_found_twice_has_one_track),
        cmocka_unit_test(a_doubtful_box_that_goes_along_inside_a_sure_one_is_no_second_person),
        cmocka_unit_test(one_wrong_box_hardly_bends_the_track),
        cmocka_unit_test(someone_hidden_for_long_stays_where_they_vanished),
        cmocka_unit_test(a_track_holds_only_the_time_in_which_most_of_the_person_shows),
        cmocka_unit_test(the_assignment_gains_as_much_as_trying_every_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
