#include "support/check.h"

#include "flow/optical/drift.h"
#include "flow/optical/optical.h"
#include "flow/optical/rewind.h"
#include "support/grain.h"
#include "support/reference_flow.h"

enum {
    WIDTH = 201,
    HEIGHT = 139
};

static const double STEP_S = 0.1;
static const ThrongPerspective PERSPECTIVE = {.at_origin = 40, .least = 10, .aspect = 0.4};

/* A patterned rectangle on a still floor. It moves by `step` pixels from picture to picture. */
typedef struct {
    ThrongBox box;
    ThrongPoint step;
} Mover;

typedef struct {
    ThrongImagePlane pictures[2]; /* the last two */
    ThrongMotion motion;
    bool known;
} Film;

static bool covers(const Mover *mover, int picture, ThrongPoint at, double margin) {
    at = throng_subtract(at, throng_scale(mover->step, picture));
    return at.x >= mover->box.left + margin && at.x < mover->box.left + mover->box.width - margin &&
           at.y >= mover->box.top + margin && at.y < mover->box.top + mover->box.height - margin;
}

static void draw(ThrongImagePlane *plane, const Mover *movers, int count, int picture) {
    g_autoptr(GRand) noise = g_rand_new_with_seed(picture);
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            ThrongPoint at = {x + 0.5, y + 0.5};
            double grey = grain_at(0, at);
            for (int i = 0; i < count; i++)
                if (covers(&movers[i], picture, at, 0))
                    grey = grain_at(i + 1, throng_subtract(at, throng_scale(movers[i].step, picture)));
            throng_row(plane, y)[x] = (uint8_t)(grey + g_rand_double_range(noise, -2, 2));
        }
    }
}

/* Pictures 0 to `last`. */
static Film shoot(const Mover *movers, int count, int last, double step_s) {
    Film film = {.pictures = {throng_plane_new(WIDTH, HEIGHT), throng_plane_new(WIDTH, HEIGHT)}};
    ThrongOptical *optical = throng_optical_new(WIDTH, HEIGHT, &PERSPECTIVE, throng_optical_defaults());
    for (int picture = 0; picture <= last; picture++) {
        throng_plane_copy(&film.pictures[0], &film.pictures[1]);
        draw(&film.pictures[1], movers, count, picture);
        film.known = throng_optical_push(optical, &film.pictures[1], picture ? step_s : 0, &film.motion);
    }
    throng_optical_free(optical);
    return film;
}

static void clear_film(Film *film) {
    throng_plane_clear(&film->pictures[0]);
    throng_plane_clear(&film->pictures[1]);
    throng_map_clear(&film->motion.u);
    throng_map_clear(&film->motion.v);
}

static ThrongPoint step_at(const ThrongMotion *motion, double x, double y) {
    return throng_scale(throng_motion_sample(motion, (ThrongPoint){x, y}), STEP_S);
}

static void slow_and_fast_motion_is_measured_without_bias(void **state) {
    (void)state;
    static const double steps[] = {0.2, 0.4, 0.7, 1.3, 2.25, 4.6, 11.4};
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        Mover all = {{-100, -100, 400, 400}, {steps[i], -steps[i] / 3}};
        Film film = shoot(&all, 1, 5, STEP_S);
        ThrongPoint mean = {0, 0};
        for (int k = 0; k < 400; k++)
            mean = throng_between(mean, step_at(&film.motion, 30 + k % 20 * 7, 20 + k * 0.25), 1.0 / (k + 1));
        assert_near(throng_distance(mean, all.step), 0, 0.01 + 0.01 * steps[i]);
        clear_film(&film);
    }
}

static void walkers_are_followed_at_least_as_well_as_by_opencv(void **state) {
    (void)state;
    const Mover movers[] = {
        {{20, 10, 16, 40}, {3.2, 0.4}},  {{60, 12, 16, 40}, {-2.7, 0}}, {{130, 20, 16, 40}, {0.5, 2.1}},
        {{150, 85, 16, 40}, {-7.5, -1}}, {{20, 80, 16, 40}, {5.4, 1}},  {{75, 70, 16, 40}, {-1.2, -1.2}},
    };
    const int last = 3;
    Film film = shoot(movers, G_N_ELEMENTS(movers), last, STEP_S);
    g_autofree float *back = g_new(float, 2 * WIDTH * HEIGHT);
    assert_true(
        reference_flow(film.pictures[1].pixels, film.pictures[0].pixels, WIDTH, HEIGHT, film.pictures[0].stride, back));
    double ours = 0, theirs = 0, pixels = 0;
    for (const Mover *mover = movers; mover < movers + G_N_ELEMENTS(movers); mover++) {
        for (int y = 0, i = 0; y < HEIGHT; y++) {
            for (int x = 0; x < WIDTH; x++, i += 2) {
                if (!covers(mover, last, (ThrongPoint){x + 0.5, y + 0.5}, 3))
                    continue;
                ours += throng_distance(step_at(&film.motion, x + 0.5, y + 0.5), mover->step);
                theirs += throng_distance((ThrongPoint){-back[i], -back[i + 1]}, mover->step);
                pixels++;
            }
        }
    }
    assert_near(ours / pixels, 0, 0.5);
    assert_near(ours / pixels, 0, theirs / pixels);
    clear_film(&film);
}

static void opposing_streams_keep_their_own_motion_up_to_their_border(void **state) {
    (void)state;
    const Mover movers[] = {{{-100, 0, 400, 70}, {3, 0}}, {{-100, 70, 400, 70}, {-4, 0}}};
    Film film = shoot(movers, 2, 2, STEP_S);
    for (int x = 30; x < 170; x += 20) {
        assert_near(step_at(&film.motion, x, 62).x, 3, 0.3);
        assert_near(step_at(&film.motion, x, 78).x, -4, 0.3);
    }
    clear_film(&film);
}

static void a_noisy_still_floor_has_exactly_no_flow(void **state) {
    (void)state;
    Film film = shoot(&(Mover){{20, 20, 16, 40}, {3, 0}}, 1, 2, STEP_S);
    assert_near(step_at(&film.motion, 34, 40).x, 3, 0.3);
    for (int y = 0; y < HEIGHT; y += 2)
        for (int x = 60; x < WIDTH; x += 2)
            assert_true(throng_length(step_at(&film.motion, x, y)) == 0);
    clear_film(&film);
}

static void motion_is_unknown_in_the_first_picture_and_after_a_long_step(void **state) {
    (void)state;
    const Mover mover = {{20, 20, 16, 40}, {3, 0}};
    Film first = shoot(&mover, 1, 0, STEP_S), slow = shoot(&mover, 1, 1, 0.5), usual = shoot(&mover, 1, 1, STEP_S);
    assert_true(!first.known && !slow.known && usual.known);
    clear_film(&first);
    clear_film(&slow);
    clear_film(&usual);
}

static void rewinding_puts_the_flow_where_the_walker_was(void **state) {
    (void)state;
    Film film = shoot(&(Mover){{40, 40, 16, 40}, {8, 0}}, 1, 3, STEP_S);
    ThrongMotion earlier = {0};
    throng_motion_rewind(&film.motion, 3 * STEP_S, &earlier);
    assert_near(step_at(&film.motion, 44, 60).x, 0, 0);
    assert_near(step_at(&earlier, 44, 60).x, 8, 2);
    throng_map_clear(&earlier.u);
    throng_map_clear(&earlier.v);
    clear_film(&film);
}

/* The left half sways about a slow walk; in the right half a walker gives way to one who goes the other way. */
static void drift_cancels_sway_and_keeps_people_apart(void **state) {
    (void)state;
    ThrongMotion motion = {throng_map_new(160, 4, 4), throng_map_new(160, 4, 4)};
    ThrongDrift drift = {0};
    for (int step = 0; step < 20; step++) {
        for (int cell = 0; cell < 20; cell++) {
            motion.u.values[cell] = step % 2 ? 15 : -5;
            motion.u.values[20 + cell] = step < 19 ? 25 : -30;
        }
        throng_drift_push(&drift, &motion, &PERSPECTIVE, STEP_S);
    }
    assert_near(drift.motion.u.values[10], 5, 1.5);
    assert_near(drift.motion.u.values[30], -30, 0);
    throng_drift_clear(&drift);
    throng_map_clear(&motion.u);
    throng_map_clear(&motion.v);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slow_and_fast_motion_is_measured_without_bias),
        cmocka_unit_test(walkers_are_followed_at_least_as_well_as_by_opencv),
        cmocka_unit_test(opposing_streams_keep_their_own_motion_up_to_their_border),
        cmocka_unit_test(a_noisy_still_floor_has_exactly_no_flow),
        cmocka_unit_test(motion_is_unknown_in_the_first_picture_and_after_a_long_step),
        cmocka_unit_test(rewinding_puts_the_flow_where_the_walker_was),
        cmocka_unit_test(drift_cancels_sway_and_keeps_people_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
