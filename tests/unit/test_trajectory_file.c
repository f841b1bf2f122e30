#include "support/check.h"
#include "support/files.h"

#include "formats/tracks/trajectory_file.h"
#include "scene/pace.h"

typedef struct {
    ThrongRun *run;
    ThrongError error;
} Reading;

static int begin(void **state) {
    *state = g_new0(Reading, 1);
    return 0;
}

static int end(void **state) {
    throng_run_free(((Reading *)*state)->run);
    g_free(*state);
    return 0;
}

static bool read_text(Reading *reading, const char *text, ThrongImport import) {
    throng_run_free(reading->run);
    *reading = (Reading){.run = throng_run_new()};
    import.settings = throng_import_defaults();
    return throng_trajectories_read(scratch_text("tracks.txt", text), &import, reading->run, &reading->error);
}

static ThrongPoint place_of(const Reading *reading, int id, int frame) {
    int index = throng_tracks_find(reading->run->trajectories, id);
    assert_true(index >= 0);
    ThrongTrack track = throng_tracks_load(reading->run->trajectories, index);
    assert_in_range(frame, track.first_frame, throng_track_last_frame(&track));
    ThrongPoint at = track.at[frame - track.first_frame];
    throng_track_clear(&track);
    return at;
}

static const char *warning_of(const Reading *reading, guint index) {
    return index < reading->run->warnings->len ? reading->run->warnings->pdata[index] : "";
}

static void every_dialect_gives_the_same_walk(void **state) {
    static const struct {
        const char *text;
        ThrongImport import;
    } cases[] = {
        {"# framerate: 10 fps\n# id frame x/m y/m z/m\n7 10 1 2 1.8\n7 20 2.2 2.5 1.8\n", {0}},
        {"#framerate:10\n# id frame x/mm y/mm\n\n# filmed in main hall\n7\t20\t2200\t2500\n7\t10\t1000\t2000\n", {0}},
        {"#framerate: 10.00\n#X,Y,Z: the agents coordinates (in cm)\n7 10 100 200 180\n7 20 220 250 180\n", {0}},
        {"7 10 100 200 180\r\n7 20 220 250 180\r\n", {"juelich", "cm", .fps = 10}},
        {" 1.0e+01 7.0e+00 1.0e+00 0.0e+00 2.0e+00 0 0 0\n 2.0e+01 7.0e+00 2.2e+00 0 2.5e+00 0 0 0\n",
         {"eth", .fps = 10}},
        {"10.0\t7.0\t1\t2\n20.0\t7.0\t2.2\t2.5\n", {"ETH", .fps = 10}},
        {"Y (m);X (m);Frame;Track ID\n2;1;10;7\n2,5;2,2;20;7\n", {.fps = 10}},
        {"id,frame,time_s,x_cm,y_cm\n7,10,1.0,100,200\n7,20,2.0,220,250\n", {0}},
        {"id,frame,x_px,y_px,x_m,y_m\n7,10,310,95,1,2\n7,20,380,99,2.2,2.5\n", {.fps = 10}},
        {"id,frame,x,y,world_x_m,world_y_m\n7,10,310,95,1,2\n7,20,380,99,2.2,2.5\n", {.fps = 10}},
        {"id;Time;x_mm;y_mm\n7;0:00:01;1'000;2'000\n7;0:00:02;2'200;2'500\n", {.fps = 10}},
        {"id,t,x,y\n,ms,m,m\n7,1000,1,2\n7,2000,2.2,2.5\n", {.fps = 10}},
    };
    Reading *reading = *state;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        read_text(reading, cases[i].text, cases[i].import);
        assert_string_equal(reading->error.message, "");
        assert_string_equal(warning_of(reading, 0), "");
        assert_near(reading->run->input.fps, 10, 0);
        assert_near(reading->run->input.end_s, 2, 0);
        assert_near(throng_distance(place_of(reading, 7, 15), (ThrongPoint){1.6, 2.25}), 0, 1e-9);
    }
}

static void what_a_file_leaves_open_is_asked_for(void **state) {
    static const struct {
        const char *text;
        ThrongImport import;
        const char *message;
    } cases[] = {
        {"1 1 0 0\n1 2 0.1 0\n", {.fps = 10}, "add --format juelich"},
        {"1 1 0 0\n1 2 0.1 0\n", {.format = "juelich"}, ":1: the file does not state its frame rate; add --fps"},
        {"1 1 0 0\n1 2 13 0\n", {"juelich", .fps = 10}, "(--unit cm)"},
        {"id,frame,x_px,y_px\n1,1,0,0\n1,2,3,0\n", {.fps = 10}, "x is in \"px\""},
        {"id,frame,x\n1,1,0\n1,2,3\n", {.fps = 10}, "no column is named y"},
        {"1,1,5,5,20,50,1,-1,-1,-1\n", {.fps = 10}, "--detections"},
        {"1 1 0 0\n1 2 0.1 0\n1 2 5 5\n", {"juelich", "m", .fps = 10}, ":3: person 1 is somewhere else"},
        {"1 1 0 0 0\n1 2 0.1 0\n", {"juelich", "m", .fps = 10}, ":2: the row has 4 cells"},
        {"1 1 0 0\n1 2 1e9 0\n", {"juelich", "m", .fps = 10}, ":2: person 1 is at (1e+09, 0)"},
        {"1 1 0 0\n1 11 0.5 0\n", {"juelich", "m", .fps = 2.5}, "4.0 s after"},
        {"1 1 0 0\n1 2 0.1 0\n2 900000000 0 0\n", {"juelich", "m", .fps = 10}, "look for a stray row"},
        {"1 1 0 0\n1 2 0.1 0\n", {"juelich", "m", .fps = 10, .start_s = 5}, "no one is there in the period"},
        {"1 1 0 0\n1 2 0.1 0\n", {"julich", "m", .fps = 10}, "--format cannot be \"julich\""},
        {"Dear all,\nplease find the video attached.\n", {0}, "is not a video"},
    };
    Reading *reading = *state;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_false(read_text(reading, cases[i].text, cases[i].import));
        assert_contains(reading->error.message, cases[i].message);
    }
}

static void a_long_gap_begins_a_new_person_and_says_so(void **state) {
    Reading *reading = *state;
    assert_true(read_text(reading, "4 0 0 0\n4 1 1 0\n4 2 2 0\n4 30 9 0\n4 31 10 0\n",
                          (ThrongImport){"juelich", "m", .fps = 1}));
    assert_int_equal(reading->run->input.last_frame, 31);
    assert_int_equal(throng_tracks_peek(reading->run->trajectories, 0).count, 3);
    assert_near(place_of(reading, 5, 31).x, 10, 0);
    assert_contains(warning_of(reading, 0), "before line 4 (person 4)");
}

static void a_stray_row_long_after_the_rest_is_pointed_out(void **state) {
    const char *text = "id,timestamp,x_m,y_m\n1,2026-05-01T17:30:00Z,0,0\n1,2026-05-01T17:30:01Z,1,0\n"
                       "2,2026-05-01 21:30:01+02:00,0,0\n";
    assert_true(read_text(*state, text, (ThrongImport){0}));
    assert_near(place_of(*state, 1, 1).x, 1, 0);
    assert_contains(warning_of(*state, 1), "between person 1 in frame 1 and person 2 in frame 7201, which lowers");
}

static void unconfirmed_and_unplaced_rows_are_left_out_and_named(void **state) {
    Reading *reading = *state;
    const char *text = "id,frame,x_m,y_m\n-1,1,9,9\n-1,1,5,5\n3,1,0,0\n3,2,NaN,\n3,3,2,0\n";
    assert_true(read_text(reading, text, (ThrongImport){.fps = 1}));
    assert_int_equal(throng_tracks_count(reading->run->trajectories), 1);
    assert_near(place_of(reading, 3, 2).x, 1, 0);
    assert_contains(warning_of(reading, 0), "1 row with no position, the first on line 5");
    assert_contains(warning_of(reading, 1), "2 rows with the id -1");
}

static void rounded_times_of_day_give_their_rate_and_an_even_walk(void **state) {
    Reading *reading = *state;
    g_autoptr(GString) text = g_string_new("timestamp,id,x_m,y_m\n");
    for (int frame = 0; frame <= 300; frame++)
        g_string_append_printf(text, "%.3f,1,%.4f,0\n", 1.8e9 + frame / 29.97, 1.2 * frame / 29.97);
    assert_true(read_text(reading, text->str, (ThrongImport){0}));
    assert_near(reading->run->input.fps, 29.97, 0.002);
    assert_near(place_of(reading, 1, 250).x, 1.2 * 250 / 29.97, 0.002);
}

static void a_period_cuts_tracks_between_their_rows(void **state) {
    Reading *reading = *state;
    ThrongImport import = {"juelich", "m", .fps = 10, .start_s = 0.5, .end_s = INFINITY, .frames = 11};
    assert_true(read_text(reading, "1 0 0 0\n1 10 1 0\n1 20 2 0\n2 18 0 0\n2 19 0 0\n", import));
    assert_int_equal(throng_tracks_count(reading->run->trajectories), 1);
    assert_true(reading->run->input.first_frame == 5 && reading->run->input.last_frame == 15);
    assert_near(place_of(reading, 1, 15).x, 1.5, 1e-9);
}

/* Five people who cover `metres` in 60 frames, then 1.3 m in the 10 frames after. */
static char *doubt_of(Reading *reading, double metres, ThrongImport import) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (int id = 1; id <= 5; id++)
        for (int frame = 0; frame <= 70; frame++)
            g_string_append_printf(text, "%d %d %.3f 0\n", id, frame,
                                   metres * MIN(frame, 60) / 60 + 0.13 * MAX(frame - 60, 0));
    assert_true(read_text(reading, text->str, import));
    char *doubt = throng_pace_doubt(reading->run->trajectories, THRONG_SCALE_TRACKS);
    return doubt ? doubt : g_strdup("none");
}

static void an_implausible_pace_is_named_with_its_cause_but_a_jam_is_not(void **state) {
    static const struct {
        double metres, fps;
        const char *unit, *doubt;
    } cases[] = {
        {8, 10, "m", "none"},
        {0.5, 10, "m", "none"},
        {8.8, 16.7, "m", "2.4 m/s, but walking is about 1.3 m/s: unless they run, the frame rate is probably too high"},
        {8, 4, "m", "too low"},
        {800, 10, "m", "--unit cm"},
        {8000, 10, "m", "--unit mm"},
        {8, 10, "cm", "larger unit"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *doubt =
            doubt_of(*state, cases[i].metres, (ThrongImport){"juelich", cases[i].unit, .fps = cases[i].fps});
        assert_contains(doubt, cases[i].doubt);
    }
}

static void a_jump_starts_a_new_person_but_a_stray_position_or_a_runner_does_not(void **state) {
    g_autoptr(GString) text = g_string_new("# framerate: 10 fps\n# id frame x/m y/m\n");
    for (int frame = 0; frame < 200; frame++) {
        if (frame % 110 < 93)
            g_string_append_printf(text, "1 %d %d.%02d 2\n", frame, frame % 110 * 13 / 100, frame % 110 * 13 % 100);
        g_string_append_printf(text, "2 %d %d 5\n", frame, frame == 50 ? 40 : 3);
        if (frame < 50 || frame > 65)
            g_string_append_printf(text, "3 %d %d.%d 9\n", frame, frame * 7 / 10, frame * 7 % 10);
    }
    assert_true(read_text(*state, text->str, (ThrongImport){0}));
    assert_int_equal(throng_tracks_count(((Reading *)*state)->run->trajectories), 4);
    assert_near(place_of(*state, 4, 110).x, 0, 0);
    assert_near(place_of(*state, 2, 50).x, 3, 0);
    assert_near(place_of(*state, 3, 60).x, 42, 1e-6);
    assert_contains(warning_of(*state, 0), "1 position lies far off");
    assert_contains(warning_of(*state, 1), "cut at 1 jump");
}

int main(void) {
#define READING(test) cmocka_unit_test_setup_teardown(test, begin, end)
    const struct CMUnitTest tests[] = {
        READING(every_dialect_gives_the_same_walk),
        READING(a_jump_starts_a_new_person_but_a_stray_position_or_a_runner_does_not),
        READING(what_a_file_leaves_open_is_asked_for),
        READING(a_long_gap_begins_a_new_person_and_says_so),
        READING(a_stray_row_long_after_the_rest_is_pointed_out),
        READING(unconfirmed_and_unplaced_rows_are_left_out_and_named),
        READING(rounded_times_of_day_give_their_rate_and_an_even_walk),
        READING(a_period_cuts_tracks_between_their_rows),
        READING(an_implausible_pace_is_named_with_its_cause_but_a_jam_is_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
