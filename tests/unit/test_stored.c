/* Reading a run folder through the public API, and converting other libraries' pictures. */
#include <glib.h>
#include <math.h>

#include "support/check.h"
#include "support/files.h"
#include "throng/throng.h"

enum {
    FRAMES = 41
};

/* Two people walk 10 m at 1 m/s, through a zone whose name looks like a number and over a line whose name looks like a
 * formula. */
static int analyse_walks(void **state) {
    g_autoptr(GString) rows = g_string_new("# framerate: 4 fps\n# id frame x/cm y/cm\n");
    for (int person = 1; person <= 2; person++)
        for (int frame = 0; frame < FRAMES; frame++)
            g_string_append_printf(rows, "%d %d %d %d\n", person, frame, 25 * frame, 300 * person);
    const char *scene =
        scratch_text("scene.json", "{\"lines\": [{\"name\": \"=gate, north\", \"from\": [5.1, 0], \"to\": [5.1, 9]}],"
                                   "\"zones\": [{\"name\": \"007\", \"polygon\": [[2, 0], [8, 0], [8, 9], [2, 9]]}]}");
    ThrongError error;
    ThrongOptions *options = throng_options_new();
    assert_true(throng_options_set(options, "scene", scene, &error));
    throng_run_free(throng_analyze(scratch_text("walks.txt", rows->str), scratch_path("run"), options,
                                   (ThrongProgress){0}, &error));
    throng_options_free(options);
    *state = throng_stored_open(scratch_path("run"), &error);
    return !*state;
}

static int close_run(void **state) {
    throng_stored_close(*state);
    return 0;
}

static ThrongResultTable *table_of(void **state, const char *name) {
    ThrongError error;
    ThrongResultTable *table = throng_stored_table(*state, name, &error);
    if (!table)
        fail_msg("%s", error.message);
    return table;
}

static ThrongResultColumn column_of(const ThrongResultTable *table, const char *name, ThrongColumnKind kind) {
    ThrongResultColumn column;
    assert_true(throng_result_column_named(table, name, &column));
    assert_int_equal(column.kind, kind);
    return column;
}

static void trajectories_come_in_metres_with_their_times(void **state) {
    assert_contains(throng_stored_answer(*state), "2 people");
    ThrongResultTable *table = table_of(state, "trajectories");
    assert_int_equal(column_of(table, "id", THRONG_COLUMN_WHOLE).rows, 2 * FRAMES);
    assert_near(column_of(table, "time_s", THRONG_COLUMN_NUMBER).numbers[FRAMES + 6], 1.5, 1e-9);
    assert_near(column_of(table, "x_m", THRONG_COLUMN_NUMBER).numbers[FRAMES + 6], 1.5, 1e-9);
    assert_near(column_of(table, "y_m", THRONG_COLUMN_NUMBER).numbers[FRAMES + 6], 6, 1e-9);
    throng_result_table_free(table);
}

static void names_come_back_as_they_were_given(void **state) {
    ThrongResultTable *crossings = table_of(state, "crossings"), *visits = table_of(state, "visits");
    assert_string_equal(column_of(crossings, "line", THRONG_COLUMN_TEXT).texts[1], "=gate, north");
    assert_near(column_of(crossings, "time_s", THRONG_COLUMN_NUMBER).numbers[1], 5.25, 1e-9);
    assert_string_equal(column_of(visits, "zone", THRONG_COLUMN_TEXT).texts[0], "007");
    assert_near(column_of(visits, "whole", THRONG_COLUMN_TRUTH).numbers[1], 1, 0);
    throng_result_table_free(crossings);
    throng_result_table_free(visits);
}

static void every_table_opens_or_says_why_the_run_lacks_it(void **state) {
    g_autoptr(GString) lacking = g_string_new(NULL);
    for (int i = 0; throng_stored_table_name(i); i++) {
        ThrongError error;
        ThrongResultColumn first;
        ThrongResultTable *table = throng_stored_table(*state, throng_stored_table_name(i), &error);
        if (table)
            assert_true(throng_result_column(table, 0, &first));
        else
            g_string_append_printf(lacking, "%s;", error.message);
        throng_result_table_free(table);
    }
    assert_contains(lacking->str, "no boxes. It was not made from video.");
    assert_contains(lacking->str, "no seeds. It is not a simulation.");
    assert_null(strstr(lacking->str, "alerts"));
}

static void an_alert_is_a_row_and_a_damaged_one_is_refused(void **state) {
    scratch_text("run/alerts.jsonl",
                 "{\"kind\": \"running\", \"place_m\": [1.5, 2], \"zones\": [\"a\", \"b\"], \"end_s\": null}\n");
    ThrongResultTable *table = table_of(state, "alerts");
    assert_near(column_of(table, "place_y_m", THRONG_COLUMN_NUMBER).numbers[0], 2, 0);
    assert_string_equal(column_of(table, "zones", THRONG_COLUMN_TEXT).texts[0], "a, b");
    assert_true(isnan(column_of(table, "end_s", THRONG_COLUMN_NUMBER).numbers[0]));
    throng_result_table_free(table);
    ThrongError error;
    scratch_text("run/alerts.jsonl", "{}\n{\"kind\": \"runn");
    assert_null(throng_stored_table(*state, "alerts", &error));
    assert_contains(error.message, "alerts.jsonl:2: is damaged");
    scratch_text("run/counts.csv", "frame,time_s,count,low,high\n1,0,2,2,2\n2,0.25");
    assert_null(throng_stored_table(*state, "counts", &error));
    assert_contains(error.message, "counts.csv:3: is damaged");
}

static void a_slice_of_the_field_holds_both_people_and_their_velocity(void **state) {
    ThrongError error;
    ThrongFieldGrid grid;
    assert_true(throng_stored_field(*state, &grid, &error));
    g_autofree ThrongFieldCell *cells = g_new(ThrongFieldCell, grid.rows * grid.columns);
    assert_false(throng_stored_slice(*state, grid.slices, cells));
    assert_true(throng_stored_slice(*state, grid.slices / 2, cells));
    double people = 0, flux = 0;
    for (int i = 0; i < grid.rows * grid.columns; i++) {
        if (cells[i].density_per_m2 > 0) {
            people += cells[i].density_per_m2 * grid.cell_m * grid.cell_m;
            flux += cells[i].density_per_m2 * grid.cell_m * grid.cell_m * cells[i].vx_m_s;
        }
    }
    assert_near(people, 2, 0.01);
    assert_near(flux, 2, 0.02);
}

static void pictures_of_each_order_become_video_levels(void **state) {
    (void)state;
    enum {
        WIDTH = 17,
        HEIGHT = 9
    };
    const struct {
        ThrongPixelOrder order;
        int bytes;
        uint8_t pixel[3], levels[3];
    } cases[] = {{THRONG_PIXELS_RGB, 3, {255, 0, 0}, {81, 90, 240}},
                 {THRONG_PIXELS_BGR, 3, {0, 0, 255}, {81, 90, 240}},
                 {THRONG_PIXELS_GREY, 1, {255}, {235, 128, 128}}};
    ThrongError error;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree uint8_t *pixels = g_malloc(WIDTH * HEIGHT * cases[i].bytes);
        for (int k = 0; k < WIDTH * HEIGHT * cases[i].bytes; k++)
            pixels[k] = cases[i].pixel[k % cases[i].bytes];
        ThrongConverter *converter = throng_converter_new(WIDTH, HEIGHT, cases[i].order, &error);
        ThrongFrame frame = throng_converter_frame(converter, pixels, WIDTH * cases[i].bytes, 1, 0);
        for (int plane = 0; plane < 3; plane++)
            assert_near(frame.planes[plane][4 * frame.strides[plane] + 8], cases[i].levels[plane], 1);
        throng_converter_free(converter);
    }
    assert_null(throng_converter_new(0, HEIGHT, THRONG_PIXELS_RGB, &error));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(trajectories_come_in_metres_with_their_times),
        cmocka_unit_test(names_come_back_as_they_were_given),
        cmocka_unit_test(every_table_opens_or_says_why_the_run_lacks_it),
        cmocka_unit_test(an_alert_is_a_row_and_a_damaged_one_is_refused),
        cmocka_unit_test(a_slice_of_the_field_holds_both_people_and_their_velocity),
        cmocka_unit_test(pictures_of_each_order_become_video_levels),
    };
    return cmocka_run_group_tests(tests, analyse_walks, close_run);
}
