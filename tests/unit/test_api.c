/* The public API, as a program with frames of its own uses it. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/check.h"
#include "support/files.h"
#include "throng/throng.h"

enum {
    WIDTH = 256,
    HEIGHT = 144,
    FRAMES = 80,
    FPS = 10,
    TALL = 34,
    WALKERS = 3,
    STEP_PX = 3
};

static const ThrongFootage FOOTAGE = {"lobby", WIDTH, HEIGHT, FPS, 0};

/* The level of a figure like those that the tests' networks know, at `u` across from its middle and `v` down from its
 * top, in body heights; or 0 outside it. */
static uint8_t figure_at(double u, double v, double stride, uint8_t shirt) {
    if (hypot(u / 0.06, (v - 0.075) / 0.075) < 1)
        return v < 0.055 ? 45 : 120;
    if (pow(u / 0.13, 4) + pow((v - 0.36) / 0.22, 4) < 1)
        return shirt;
    return v > 0.5 && v < 1 && fabs(fabs(u) - 0.045 - stride * (v - 0.5)) < 0.065 - 0.05 * (v - 0.5) ? 50 : 0;
}

/* Three people of head, trunk and legs walk to the right, each on a row of their own. */
static const ThrongFrame *frame_at(int number) {
    static uint8_t luma[HEIGHT][WIDTH], grey[HEIGHT / 2][WIDTH / 2];
    static ThrongFrame frame;
    memset(grey, 128, sizeof grey);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            luma[y][x] = (uint8_t)(145 + (x / 16 + y / 16) % 2 * 10);
    for (int i = 0; i < WALKERS; i++) {
        int left = 2 + STEP_PX * (number - 1), top = 8 + 46 * i;
        for (int y = 0; y < TALL; y++) {
            for (int x = 0; x < TALL / 2; x++) {
                uint8_t level =
                    figure_at((x + 0.5) / TALL - 0.25, (y + 0.5) / TALL, 0.07 * (number % 3), (uint8_t)(60 + 15 * i));
                luma[top + y][left + x] = level ? level : luma[top + y][left + x];
            }
        }
    }
    frame = (ThrongFrame){{luma[0], grey[0], grey[0]}, {WIDTH, WIDTH / 2, WIDTH / 2}, number, (number - 1.0) / FPS};
    return &frame;
}

typedef struct {
    ThrongOptions *options;
    ThrongModel *model;
} Surveyed;

static int survey_lobby(void **state) {
    static Surveyed surveyed;
    ThrongError error;
    surveyed.options = throng_options_new();
    const char *scene =
        scratch_text("scene.json", "{\"camera\": {\"points\": ["
                                   "{\"px\": [0, 144], \"m\": [0, 0]}, {\"px\": [250, 144], \"m\": [10, 0]},"
                                   "{\"px\": [0, 0], \"m\": [0, 9]}, {\"px\": [250, 0], \"m\": [10, 9]}]}}");
    assert_true(throng_options_set(surveyed.options, "scene", scene, &error));
    ThrongSurvey *survey = throng_survey_open(FOOTAGE, surveyed.options, &error);
    for (int number = 1; number <= FRAMES; number++)
        if (frame_at(number)->time_s >= throng_survey_wants(survey))
            assert_true(throng_survey_push(survey, frame_at(number), &error));
    surveyed.model = throng_survey_finish(survey, &error);
    throng_survey_close(survey);
    *state = &surveyed;
    return !surveyed.model;
}

static int forget_lobby(void **state) {
    Surveyed *surveyed = *state;
    throng_model_free(surveyed->model);
    throng_options_free(surveyed->options);
    return 0;
}

static void pushed_frames_give_counts_paths_and_a_run_folder(void **state) {
    Surveyed *surveyed = *state;
    ThrongError error;
    ThrongStream *stream = throng_stream_open(surveyed->model, surveyed->options, &error);
    for (int number = 1; number <= FRAMES; number++)
        assert_true(throng_stream_push(stream, frame_at(number), &error));
    ThrongRun *run = throng_stream_finish(stream, &error);
    throng_stream_close(stream);

    ThrongCountResult count;
    assert_true(throng_run_count(run, FRAMES / 2, &count));
    assert_int_equal(count.frame, FRAMES / 2 + 1);
    assert_near(count.count, WALKERS, 0);
    assert_false(throng_run_count(run, FRAMES, &count));
    ThrongPersonResult person;
    assert_false(throng_run_person(run, WALKERS, &person));
    assert_true(throng_run_person(run, WALKERS - 1, &person));
    double path_m[2 * FRAMES];
    assert_true(throng_run_path(run, WALKERS - 1, path_m));
    double speed_m_s = (path_m[2L * (person.frames - 1)] - path_m[0]) / (person.frames - 1) * FPS;
    assert_near(speed_m_s, STEP_PX * FPS / 25.0, 0.05);
    char *answer = throng_run_answer(run);
    assert_contains(answer, "3 people");
    free(answer);
    assert_true(throng_run_save(run, scratch_path("run"), false, &error));
    assert_false(throng_run_save(run, scratch_path("run"), false, &error));
    throng_run_free(run);
}

static ThrongRun *finish(ThrongStream *stream) {
    ThrongRun *run = throng_stream_finish(stream, &(ThrongError){0});
    throng_stream_close(stream);
    assert_non_null(run);
    return run;
}

static double count_at(const ThrongRun *run, int frame) {
    ThrongCountResult count;
    assert_true(throng_run_count(run, frame - 1, &count));
    return count.count;
}

static void a_gap_is_unobserved_and_no_one_is_followed_across_it(void **state) {
    Surveyed *surveyed = *state;
    ThrongError error;
    ThrongStream *stream = throng_stream_open(surveyed->model, surveyed->options, &error);
    for (int number = 1; number <= FRAMES; number++)
        assert_true((number > 30 && number < 52) || throng_stream_push(stream, frame_at(number), &error));
    ThrongRun *run = finish(stream);
    for (int frame = 1; frame <= FRAMES; frame++)
        assert_true(frame > 30 && frame <= 52 ? isnan(count_at(run, frame)) : count_at(run, frame) == WALKERS);
    int people = 0;
    for (ThrongPersonResult person; throng_run_person(run, people, &person); people++)
        assert_true(person.first_frame > 52 || person.first_frame + person.frames <= 31);
    assert_int_equal(people, 2 * WALKERS);
    char *json = throng_run_json(run);
    assert_contains(json, "\"observed_share\": 0.725");
    assert_contains(json, "\"end_s\": 5.2");
    assert_contains(json, "Frames are missing for 2 s in all, first at 3 s");
    free(json);
    throng_run_free(run);
}

static void a_run_may_begin_and_end_with_a_gap_or_be_one(void **state) {
    Surveyed *surveyed = *state;
    ThrongError error;
    for (int last = 0; last <= 60; last += 60) {
        ThrongStream *stream = throng_stream_open(surveyed->model, surveyed->options, &error);
        assert_true(throng_stream_miss(stream, 1, 0, &error));
        for (int number = 11; number <= last; number++)
            assert_true(throng_stream_push(stream, frame_at(number), &error));
        assert_true(throng_stream_miss(stream, FRAMES, (FRAMES - 1.0) / FPS, &error));
        ThrongRun *run = finish(stream);
        for (int frame = 1; frame <= FRAMES; frame++)
            assert_int_equal(!isnan(count_at(run, frame)), frame >= 11 && frame <= last);
        assert_true(throng_run_save(run, scratch_path("gaps"), true, &error));
        throng_run_free(run);
    }
}

static void frames_out_of_order_or_without_planes_are_refused(void **state) {
    Surveyed *surveyed = *state;
    ThrongError error;
    ThrongStream *stream = throng_stream_open(surveyed->model, surveyed->options, &error);
    assert_true(throng_stream_push(stream, frame_at(5), &error));
    assert_false(throng_stream_push(stream, frame_at(4), &error));
    assert_contains(error.message, "in order");
    assert_false(throng_stream_push(stream, &(ThrongFrame){.number = 6, .time_s = 1}, &error));
    assert_int_equal(error.status, THRONG_MISUSED);
    assert_null(throng_stream_finish(stream, &error));
    assert_contains(error.message, "fewer than two frames");
    throng_stream_close(stream);
}

static void a_survey_of_nothing_says_so(void **state) {
    Surveyed *surveyed = *state;
    ThrongError error;
    ThrongSurvey *survey = throng_survey_open(FOOTAGE, surveyed->options, &error);
    assert_null(throng_survey_finish(survey, &error));
    assert_contains(error.message, "lobby: is too short");
    throng_survey_close(survey);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pushed_frames_give_counts_paths_and_a_run_folder),
        cmocka_unit_test(a_gap_is_unobserved_and_no_one_is_followed_across_it),
        cmocka_unit_test(a_run_may_begin_and_end_with_a_gap_or_be_one),
        cmocka_unit_test(frames_out_of_order_or_without_planes_are_refused),
        cmocka_unit_test(a_survey_of_nothing_says_so),
    };
    return cmocka_run_group_tests(tests, survey_lobby, forget_lobby);
}
