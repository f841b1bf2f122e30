#include "detect/size_fit.h"
#include "foreground/masks.h"
#include "foreground/mixture.h"
#include "support/check.h"
#include "support/grain.h"

enum {
    WIDTH = 150,
    HEIGHT = 90,
    SAMPLES = 40
};

static const ThrongBox SPOT = {60, 30, 20, 40};

static ThrongPicture floor_picture(double light) {
    ThrongPicture picture = throng_picture_new(WIDTH, HEIGHT);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            throng_row(&picture.y, y)[x] = (uint8_t)(16 + light * (110 + grain_at(0, (ThrongPoint){x, y}) / 16));
    throng_plane_fill(&picture.cb, 128);
    throng_plane_fill(&picture.cr, 128);
    return picture;
}

static ThrongSample empty_sample(void) {
    ThrongSample sample = {.picture = floor_picture(1), .later = throng_plane_new(WIDTH, HEIGHT)};
    throng_plane_copy(&sample.later, &sample.picture.y);
    return sample;
}

/* Of samples in which `cover` has changed the spot. Frees them. */
static ThrongBackground learn(void (*cover)(ThrongSample *sample, int index)) {
    ThrongSample samples[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        samples[i] = empty_sample();
        if (cover)
            cover(&samples[i], i);
    }
    ThrongBackground background = throng_background_learn(samples, SAMPLES, 2);
    for (int i = 0; i < SAMPLES; i++) {
        throng_picture_clear(&samples[i].picture);
        throng_plane_clear(&samples[i].later);
    }
    return background;
}

static void assert_floor_is_learnt(void (*cover)(ThrongSample *sample, int index)) {
    ThrongBackground background = learn(cover);
    ThrongPicture truth = floor_picture(1);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            assert_near(throng_row(&background.picture.y, y)[x], throng_row(&truth.y, y)[x], 1);
    throng_picture_clear(&truth);
    throng_background_clear(&background);
}

static void dark_crowd(ThrongSample *sample, int index) {
    if (index % 4 == 0)
        return;
    throng_mask_paint(&sample->picture.y, SPOT, (uint8_t)(20 + index * 7 % 60));
    throng_mask_paint(&sample->later, SPOT, (uint8_t)(20 + (index * 7 + 30) % 60));
}

static void the_floor_is_learnt_under_a_crowd_that_covers_it_three_quarters_of_the_time(void **state) {
    (void)state;
    assert_floor_is_learnt(dark_crowd);
}

static void waiter(ThrongSample *sample, int index) {
    if (index >= SAMPLES * 3 / 4)
        return;
    throng_mask_paint(&sample->picture.y, SPOT, 40);
    throng_mask_paint(&sample->later, SPOT, 40);
}

static void someone_who_waits_for_most_of_the_survey_is_not_the_floor(void **state) {
    (void)state;
    assert_floor_is_learnt(waiter);
}

typedef struct {
    double solid, shade; /* in the spot, 0 to 1 */
    double elsewhere;
} Verdict;

/* Shows the picture for that long, and then asks. */
static Verdict watch(const ThrongPicture *picture, double seconds, bool is_held) {
    ThrongBackground background = learn(NULL);
    ThrongMixture *mixture = throng_mixture_new(&background, throng_foreground_defaults());
    ThrongEvidence evidence = throng_evidence_new(WIDTH, HEIGHT);
    ThrongImagePlane held = throng_plane_new(WIDTH, HEIGHT);
    throng_mask_paint(&held, SPOT, is_held ? 255 : 0);
    float gain = throng_exposure_gain(&picture->y, &background.picture.y, 1);
    for (int step = 0; step < seconds * 10; step++)
        throng_mixture_learn(mixture, picture, gain, &held, 0.1);
    throng_mixture_classify(mixture, picture, gain, &evidence);
    ThrongPoint middle = throng_box_middle(SPOT);
    Verdict verdict = {throng_mask_at(&evidence.solid, middle) / 255.0, throng_mask_at(&evidence.shade, middle) / 255.0,
                       0};
    throng_mask_paint(&evidence.solid, SPOT, 0);
    verdict.elsewhere = throng_mask_share(&evidence.solid);
    throng_plane_clear(&held);
    throng_evidence_clear(&evidence);
    throng_mixture_free(mixture);
    throng_background_clear(&background);
    return verdict;
}

static void a_thing_that_stays_becomes_background_but_a_person_does_not(void **state) {
    (void)state;
    ThrongPicture picture = floor_picture(1);
    throng_mask_paint(&picture.y, SPOT, 40);
    assert_near(watch(&picture, 1, false).solid, 1, 0);
    assert_near(watch(&picture, 20, false).solid, 0, 0);
    assert_near(watch(&picture, 60, true).solid, 1, 0);
    throng_picture_clear(&picture);
}

static void a_shadow_is_told_from_a_person_whatever_the_exposure(void **state) {
    (void)state;
    ThrongPicture picture = floor_picture(1.5);
    throng_mask_paint(&picture.y, SPOT, 16 + 130);
    Verdict verdict = watch(&picture, 0, false);
    assert_near(verdict.solid, 0, 0.05);
    assert_near(verdict.shade, 1, 0.05);
    assert_near(verdict.elsewhere, 0, 0);
    throng_picture_clear(&picture);
}

static void heights_are_fitted_through_scraps_and_couples_from_any_height_of_camera(void **state) {
    (void)state;
    static const ThrongPerspective truths[] = {{40, 0, 0.02, 0, 0}, {10, 0, 0.24, 0, 0}, {-350, 0, 1.45, 0, 0}};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t i = 0; i < G_N_ELEMENTS(truths); i++) {
        g_autoptr(GArray) boxes = g_array_new(FALSE, FALSE, sizeof(ThrongDetection));
        for (int k = 0; k < 150; k++) {
            float x = (float)g_rand_double_range(random, 20, 600), y = (float)g_rand_double_range(random, 300, 470);
            double share = k % 5 < 3     ? g_rand_double_range(random, 0.93, 1.07)
                           : k % 10 == 3 ? g_rand_double_range(random, 1.2, 1.7)
                                         : g_rand_double_range(random, 0.2, 0.7);
            float height = (float)(share * throng_height_at_foot(&truths[i], (ThrongPoint){x, y}));
            g_array_append_val(boxes, ((ThrongDetection){{x, y - height, 0.36F * height, height}, 1, {0, 0}}));
        }
        ThrongSizeFit fit = throng_size_fit(boxes, 900, 600);
        assert_in_range(fit.agreeing, 85, 95);
        for (int y = 320; y < 480; y += 140)
            assert_near(throng_height_at_foot(&fit.perspective, (ThrongPoint){300, y}) /
                            throng_height_at_foot(&truths[i], (ThrongPoint){300, y}),
                        1, 0.03);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_floor_is_learnt_under_a_crowd_that_covers_it_three_quarters_of_the_time),
        cmocka_unit_test(someone_who_waits_for_most_of_the_survey_is_not_the_floor),
        cmocka_unit_test(a_thing_that_stays_becomes_background_but_a_person_does_not),
        cmocka_unit_test(a_shadow_is_told_from_a_person_whatever_the_exposure),
        cmocka_unit_test(heights_are_fitted_through_scraps_and_couples_from_any_height_of_camera),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
