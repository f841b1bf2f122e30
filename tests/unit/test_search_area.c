#include "detect/reference/search_area.h"
#include "foreground/masks.h"
#include "support/check.h"

static const ThrongPerspective SIZES = {60, 0, 0, 30, 0.4};
static const ThrongBox SITTER = {100, 100, 20, 60}, WALKER = {400, 300, 20, 60}, FLOOR = {230, 20, 100, 400};

/* Stripes, so that it has contrast. */
static ThrongPicture scene_in(double light) {
    ThrongPicture picture = throng_picture_new(640, 480);
    for (int y = 0; y < 480; y++)
        memset(throng_row(&picture.y, y), 16 + (int)(light * (y / 40 % 2 ? 150 : 80)), 640);
    throng_plane_fill(&picture.cb, 128);
    throng_plane_fill(&picture.cr, 128);
    throng_mask_paint(&picture.y, SITTER, 30);
    return picture;
}

/* After one look, which found the sitter. */
static int look_once(void **state) {
    ThrongVacancy vacancy = throng_vacancy_new(640, 480);
    ThrongPicture picture = scene_in(1);
    g_auto(ThrongSearchArea) area = throng_search_area(&picture, &SIZES, &vacancy);
    g_autoptr(GArray) suspects = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(ThrongBox)), &SITTER, 1);
    assert_near(throng_mask_share(&area.mask), 1, 0);
    throng_search_area_vacate(&area, suspects, &vacancy);
    throng_picture_clear(&picture);
    *state = g_memdup2(&vacancy, sizeof vacancy);
    return 0;
}

static int forget(void **state) {
    throng_vacancy_clear(*state);
    g_free(*state);
    return 0;
}

static void only_newcomers_and_those_who_were_there_are_searched_whatever_the_exposure(void **state) {
    const double lights[] = {1, 0.8, 1.25};
    for (size_t i = 0; i < G_N_ELEMENTS(lights); i++) {
        ThrongPicture picture = scene_in(lights[i]);
        throng_mask_paint(&picture.y, WALKER, 40);
        g_auto(ThrongSearchArea) area = throng_search_area(&picture, &SIZES, *state);
        assert_true(throng_search_area_touches(&area, SITTER) && throng_search_area_touches(&area, WALKER));
        assert_false(throng_search_area_touches(&area, FLOOR));
        assert_true(throng_mask_share(&area.mask) < 0.05);
        throng_picture_clear(&picture);
    }
}

static void a_head_over_a_wall_is_searched_and_a_speck_is_not(void **state) {
    const ThrongBox head = {400, 300, 8, 9}, speck = {260, 220, 2, 2};
    ThrongPicture picture = scene_in(1);
    throng_mask_paint(&picture.y, head, 40);
    throng_mask_paint(&picture.y, speck, 40);
    g_auto(ThrongSearchArea) area = throng_search_area(&picture, &SIZES, *state);
    assert_true(throng_search_area_touches(&area, head));
    assert_false(throng_search_area_touches(&area, speck));
    throng_picture_clear(&picture);
}

static void another_light_is_searched_all_over(void **state) {
    ThrongPicture picture = scene_in(0.4);
    g_auto(ThrongSearchArea) area = throng_search_area(&picture, &SIZES, *state);
    assert_near(throng_mask_share(&area.mask), 1, 0);
    throng_picture_clear(&picture);
}

static void someone_who_was_missed_at_first_is_searched_ever_after_being_found(G_GNUC_UNUSED void **state) {
    ThrongVacancy vacancy = throng_vacancy_new(640, 480);
    ThrongPicture picture = scene_in(1);
    g_autoptr(GArray) suspects = g_array_new(FALSE, FALSE, sizeof(ThrongBox));
    for (int look = 0; look < 4; look++) {
        g_auto(ThrongSearchArea) area = throng_search_area(&picture, look < 2 ? NULL : &SIZES, &vacancy);
        assert_true(throng_search_area_touches(&area, SITTER));
        if (look)
            throng_search_area_recall(&area, SITTER, &vacancy);
        throng_search_area_vacate(&area, look ? g_array_append_vals(suspects, &SITTER, 1) : suspects, &vacancy);
    }
    throng_picture_clear(&picture);
    throng_vacancy_clear(&vacancy);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_newcomers_and_those_who_were_there_are_searched_whatever_the_exposure),
        cmocka_unit_test(a_head_over_a_wall_is_searched_and_a_speck_is_not),
        cmocka_unit_test(someone_who_was_missed_at_first_is_searched_ever_after_being_found),
        cmocka_unit_test(another_light_is_searched_all_over),
    };
    return cmocka_run_group_tests(tests, look_once, forget);
}
