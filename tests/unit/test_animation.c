/* The figures' state machine. */
#include "sim/animation.h"
#include "support/check.h"

static const double STEP_S = 0.1;
static const ThrongStimulus CALM = {0};

static ThrongLocomotion going(double speed_m_s, double facing) {
    ThrongPoint ahead = {cos(facing), sin(facing)};
    return (ThrongLocomotion){.velocity = throng_scale(ahead, speed_m_s), .facing = ahead, .under_way = speed_m_s > 0};
}

static ThrongAnimation keep_up(ThrongAnimated *figure, ThrongLocomotion motion, int steps) {
    for (int i = 0; i < steps; i++)
        throng_figure_animate(figure, &motion, CALM, 0, STEP_S);
    return figure->state;
}

static ThrongAnimated standing(int id) {
    ThrongLocomotion motion = going(0, 0);
    motion.id = id;
    return throng_figure_new(&motion, 1);
}

static void speed_chooses_the_gait_and_a_wavering_one_keeps_it(void **state) {
    (void)state;
    ThrongAnimated figure = standing(1);
    assert_int_equal(keep_up(&figure, going(0, 0), 20), THRONG_ANIMATION_IDLE);
    assert_int_equal(keep_up(&figure, going(0.25, 0), 20), THRONG_ANIMATION_SHUFFLE);
    assert_int_equal(keep_up(&figure, going(1.9, 0), 20), THRONG_ANIMATION_WALK);
    assert_int_equal(keep_up(&figure, going(2.1, 0), 20), THRONG_ANIMATION_RUN);
    assert_int_equal(keep_up(&figure, going(1.9, 0), 20), THRONG_ANIMATION_RUN);
    assert_int_equal(keep_up(&figure, going(1.3, 0), 20), THRONG_ANIMATION_WALK);
}

static void a_jump_of_over_45_degrees_at_rest_is_a_gradual_turn(void **state) {
    (void)state;
    ThrongAnimated figure = standing(1);
    assert_int_equal(keep_up(&figure, going(0, 0.7), 1), THRONG_ANIMATION_IDLE);
    figure = standing(1);
    assert_int_equal(keep_up(&figure, going(0, -3), 1), THRONG_ANIMATION_TURN);
    assert_near(figure.heading, -0.25, 0.1);
    assert_int_equal(keep_up(&figure, going(0, -3), 9), THRONG_ANIMATION_TURN);
    assert_int_equal(keep_up(&figure, going(0, -3), 6), THRONG_ANIMATION_IDLE);
    assert_near(figure.heading, -3, 0.01);
    /* The short way round. */
    keep_up(&figure, going(0, 3), 1);
    assert_true(fabs(figure.heading) > 3);
}

/* When a listener is first and last seen in the state. */
static ThrongPoint time_in(int id, ThrongStimulus stimulus, ThrongAnimation wanted) {
    ThrongAnimated figure = standing(id);
    ThrongLocomotion motion = going(0, 0);
    ThrongPoint seen_s = {NAN, NAN};
    for (int step = 0; step < 300; step++) {
        throng_figure_animate(&figure, &motion, stimulus, step * STEP_S, STEP_S);
        if (figure.state == wanted)
            seen_s = (ThrongPoint){fmin(seen_s.x, step * STEP_S), step * STEP_S};
    }
    return seen_s;
}

static void each_listener_follows_a_cue_after_a_delay_of_their_own(void **state) {
    (void)state;
    double soonest_s = INFINITY, latest_s = 0;
    for (int id = 0; id < 50; id++) {
        ThrongPoint clap = time_in(id, (ThrongStimulus){THRONG_REACTION_APPLAUD, 10, 7}, THRONG_ANIMATION_APPLAUD);
        ThrongPoint start = time_in(id, (ThrongStimulus){THRONG_REACTION_STARTLE, 10, NAN}, THRONG_ANIMATION_STARTLED);
        assert_near(clap.y - clap.x, 5.6, 1.5);
        assert_near(start.x, 10.25, 0.2);
        assert_near(start.y, 12.6, 0.9);
        soonest_s = fmin(soonest_s, clap.x);
        latest_s = fmax(latest_s, clap.x);
    }
    assert_near(soonest_s, 10.2, 0.11);
    assert_near(latest_s, 11.25, 0.11);
}

static void no_one_claps_on_their_way_and_the_fallen_lie_as_the_obstacle_does(void **state) {
    (void)state;
    ThrongAnimated figure = standing(1);
    ThrongLocomotion motion = going(0.3, 0);
    for (int step = 0; step < 30; step++)
        throng_figure_animate(&figure, &motion, (ThrongStimulus){THRONG_REACTION_APPLAUD, 0, 9}, step * STEP_S, STEP_S);
    assert_int_equal(figure.state, THRONG_ANIMATION_SHUFFLE);
    motion = going(0, 2);
    motion.fallen = true;
    assert_int_equal(keep_up(&figure, motion, 1), THRONG_ANIMATION_FALLEN);
    assert_near(figure.heading, 2, 1e-9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(speed_chooses_the_gait_and_a_wavering_one_keeps_it),
        cmocka_unit_test(a_jump_of_over_45_degrees_at_rest_is_a_gradual_turn),
        cmocka_unit_test(each_listener_follows_a_cue_after_a_delay_of_their_own),
        cmocka_unit_test(no_one_claps_on_their_way_and_the_fallen_lie_as_the_obstacle_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
