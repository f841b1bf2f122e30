#include <glib.h>

#include "support/check.h"
#include "support/files.h"
#include "video/reader.h"

static void run(const char *line) {
    int status = -1;
    assert_true(g_spawn_command_line_sync(line, NULL, NULL, &status, NULL));
    assert_int_equal(status, 0);
}

/* Each of its 200 frames is one level brighter than the one before. They are reordered, with a key frame every two
 * seconds. `times` is an expression for the frames' times. */
static const char *ramp(const char *name, const char *times, const char *coding) {
    const char *path = scratch_path(name);
    g_autofree char *line =
        g_strdup_printf("ffmpeg -v error -y -f lavfi -i "
                        "\"color=s=64x64:r=10:d=20,geq=lum=20+N:cb=128,setpts='round((%s)/TB)'\" -vsync passthrough "
                        "-x264-params keyint=20:scenecut=0:bframes=3:b-adapt=0:qp=4:%s '%s'",
                        times, coding, path);
    run(line);
    return path;
}

/* Returns how many frames it took to see four. */
static int check_skips(const char *path, double fps) {
    ThrongError error;
    ThrongReader *reader = throng_reader_open(path, (ThrongReaderSettings){.fps = fps}, &error);
    int decoded = 0;
    for (int wanted = 39; wanted < 200; wanted += 53) {
        ThrongDecoded frame = {0};
        do {
            throng_reader_skip(reader, wanted / 10.0 - 0.01);
            assert_true(throng_reader_next(reader, &frame));
            decoded++;
        } while (frame.time_s < wanted / 10.0 - 0.01);
        assert_near(frame.time_s, wanted / 10.0, 1e-6);
        assert_near(frame.picture.y.pixels[0], 20 + wanted, 0.6);
    }
    assert_null(throng_reader_trouble(reader));
    throng_reader_close(reader);
    return decoded;
}

static void after_a_skip_a_frame_is_the_one_of_its_time(void **state) {
    (void)state;
    assert_in_range(check_skips(ramp("ramp.mp4", "N/10", ""), 0), 4, 60);
}

static void a_skip_saves_decoding_also_without_an_index_or_timestamps(void **state) {
    (void)state;
    assert_in_range(check_skips(ramp("ramp.ts", "N/10", ""), 0), 4, 60);
    assert_in_range(check_skips(ramp("ramp.h264", "N/10", "bframes=0"), 0), 4, 90);
    assert_in_range(check_skips(ramp("slow.mkv", "N/5", ""), 10), 4, 90);
}

static void a_skip_loses_no_count_of_frames_that_lean_on_a_later_key_frame(void **state) {
    (void)state;
    check_skips(ramp("open.ts", "N/10", "open-gop=1 -c:v libx264"), 0);
    check_skips(ramp("open.ts", "N/10", "open-gop=1 -c:v libx264"), 10);
    check_skips(ramp("open.h264", "N/10", "open-gop=1"), 0);
}

static void a_gap_keeps_its_length_and_leaves_the_rate_as_it_is(void **state) {
    (void)state;
    ThrongError error;
    ThrongReader *reader =
        throng_reader_open(ramp("gap.mp4", "N/10+600*gte(N,100)", ""), (ThrongReaderSettings){0}, &error);
    assert_near(throng_reader_info(reader).fps, 10, 1e-9);
    ThrongDecoded frame = {0};
    while (throng_reader_next(reader, &frame))
        assert_near(frame.time_s, (frame.number - 1) / 10.0 + (frame.number > 100 ? 600 : 0), 1e-6);
    assert_in_range(frame.number, 199, 200);
    assert_true(throng_reader_met_leap(reader));
    throng_reader_close(reader);
}

/* Returns how many frames came. */
static int check_thinning(const char *path, double fps) {
    ThrongError error;
    ThrongReader *all = throng_reader_open(path, (ThrongReaderSettings){.fps = fps}, &error);
    ThrongReader *thinned = throng_reader_open(path, (ThrongReaderSettings){.fps = fps}, &error);
    throng_reader_thin(thinned, 3);
    int count = 0;
    ThrongDecoded expected;
    for (ThrongDecoded frame; throng_reader_next(thinned, &frame); count++) {
        do
            assert_true(throng_reader_next(all, &expected));
        while (expected.number < frame.number && expected.number % 3 != 1);
        assert_int_equal(frame.number, expected.number);
        assert_near(frame.time_s, expected.time_s, 0);
        assert_memory_equal(frame.picture.y.pixels, expected.picture.y.pixels, 64);
    }
    assert_false(throng_reader_next(all, &expected));
    assert_null(throng_reader_trouble(thinned));
    throng_reader_close(all);
    throng_reader_close(thinned);
    return count;
}

static void thinning_saves_decoding_and_changes_no_frame_that_is_wanted(void **state) {
    (void)state;
    assert_in_range(check_thinning(ramp("ramp.mp4", "N/10", ""), 0), 67, 155);
    assert_in_range(check_thinning(ramp("open.ts", "N/10", "open-gop=1 -c:v libx264"), 30), 67, 155);
    assert_in_range(check_thinning(ramp("ramp.avi", "N/10", " -c:v mjpeg"), 0), 68, 85);
    assert_int_equal(check_thinning(ramp("ramp.h264", "N/10", ""), 0), 200);
    g_mkdir_with_parents(scratch_path("frames"), 0777);
    ramp("frames/%03d.jpg", "N/10", "");
    assert_int_equal(check_thinning(scratch_path("frames"), 10), 68);
}

/* Of every frame's number, time and pixels, and of the trouble that is told. */
static char *digest_of(const char *path, int threads, int stride) {
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_MD5);
    ThrongReader *reader = throng_reader_open(path, (ThrongReaderSettings){.threads = threads}, &(ThrongError){0});
    if (!reader)
        return g_strdup("unreadable");
    throng_reader_thin(reader, stride);
    for (ThrongDecoded frame; throng_reader_next(reader, &frame);) {
        g_checksum_update(sum, (const guchar *)(double[]){frame.number, frame.time_s}, 2 * sizeof(double));
        for (int y = 0; y < frame.picture.y.height; y++)
            g_checksum_update(sum, throng_row(&frame.picture.y, y), frame.picture.y.width);
    }
    g_autofree char *trouble = throng_reader_trouble(reader);
    throng_reader_close(reader);
    return g_strconcat(g_checksum_get_string(sum), trouble, NULL);
}

static void a_damaged_file_gives_the_same_frames_for_any_threads(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"whole.mkv", "-c:v libx264 -threads 1"},
        {"whole.ts", "-c:v libx264 -threads 1 -slices 3"},
        {"whole.avi", "-c:v mpeg4 -bf 2"},
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int told = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *whole = g_strdup(scratch_path(cases[i][0]));
        g_autofree char *line = g_strdup_printf(
            "ffmpeg -v error -y -f lavfi -i testsrc2=s=160x96:r=10:d=6 -g 20 %s '%s'", cases[i][1], whole);
        run(line);
        for (int trial = 0; trial < 20; trial++) {
            g_autofree char *bytes = NULL;
            gsize size = 0;
            assert_true(g_file_get_contents(whole, &bytes, &size, NULL));
            memset(bytes + g_rand_int_range(random, (int)size / 8, (int)size - 600), 0x55, trial % 3 ? 1 : 500);
            const char *path = scratch_path("damaged");
            assert_true(g_file_set_contents(path, bytes, (gssize)size, NULL));
            g_autofree char *one = digest_of(path, 1, 1 + trial % 2), *three = digest_of(path, 3, 1 + trial % 2);
            assert_string_equal(one, three);
            told += strstr(one, "damaged") != NULL;
        }
    }
    assert_true(told > 10);
}

static void a_file_that_starts_late_has_its_true_length_and_is_not_cut_short(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"fragments.mp4", "-movflags frag_keyframe+empty_moov+frag_discont -avoid_negative_ts disabled"},
        {"delayed.mp4", "-movflags frag_keyframe+delay_moov"},
        {"plain.mp4", ""},
        {"plain.mkv", ""},
    };
    g_autofree char *whole = g_strdup(ramp("ramp.mp4", "N/10", ""));
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *path = scratch_path(cases[i][0]);
        g_autofree char *line = g_strdup_printf("ffmpeg -v error -y -i '%s' -c copy -output_ts_offset 5000 %s '%s'",
                                                whole, cases[i][1], path);
        run(line);
        ThrongReader *reader = throng_reader_open(path, (ThrongReaderSettings){0}, &(ThrongError){0});
        assert_near(throng_reader_info(reader).duration_s, 20, 0.5);
        ThrongDecoded frame = {0};
        while (throng_reader_next(reader, &frame))
            continue;
        assert_near(frame.time_s, 19.9, 0.11);
        assert_null(throng_reader_trouble(reader));
        throng_reader_close(reader);
    }
}

/* Two frames, whose four quarters differ in brightness and colour. */
static const char *quarters(const char *name, const char *filters, const char *coding) {
    const char *path = scratch_path(name);
    g_autofree char *line = g_strdup_printf(
        "ffmpeg -v error -y -f lavfi -i \"color=s=96x64:r=10:d=0.2,geq=lum='40+100*gte(X,W/2)+50*gte(Y,H/2)':"
        "cb='120+16*gte(X,W/2)':cr='120+16*gte(Y,H/2)',format=yuv420p,%s\" %s '%s'",
        filters, coding, path);
    run(line);
    return path;
}

static void check_quarters(const char *path) {
    ThrongError error;
    ThrongReader *reader = throng_reader_open(path, (ThrongReaderSettings){0}, &error);
    ThrongDecoded frame;
    assert_non_null(reader);
    assert_true(throng_reader_next(reader, &frame));
    assert_int_equal(frame.picture.y.width, 96);
    assert_int_equal(frame.picture.y.height, 64);
    for (int right = 0; right < 2; right++) {
        for (int low = 0; low < 2; low++) {
            assert_near(throng_row(&frame.picture.y, 16 + 32 * low)[24 + 48 * right], 40 + 100 * right + 50 * low, 2.5);
            assert_near(throng_row(&frame.picture.cb, 8 + 16 * low)[12 + 24 * right], 120 + 16 * right, 2.5);
            assert_near(throng_row(&frame.picture.cr, 8 + 16 * low)[12 + 24 * right], 120 + 16 * low, 2.5);
        }
    }
    throng_reader_close(reader);
}

static void every_coding_gives_the_same_picture(void **state) {
    (void)state;
    check_quarters(quarters("ten.mp4", "format=yuv422p10le", ""));
    check_quarters(quarters("full.mp4", "format=yuvj420p", ""));
    check_quarters(quarters("full.mkv", "scale=out_range=full", "-color_range pc -c:v ffv1"));
    check_quarters(quarters("rgb.mkv", "format=rgb24", "-c:v libx264rgb"));
    check_quarters(quarters("h265.mp4", "null", "-c:v libx265 -x265-params log-level=error:qp=10"));
    check_quarters(quarters("mjpeg.avi", "null", "-c:v mjpeg -q:v 2"));
    check_quarters(quarters("tall.mkv", "scale=96:32,setsar=1/2", "-qp 4"));
    check_quarters(quarters("fields.mp4", "setfield=tff", "-flags +ilme+ildct -qp 4"));
}

static void every_turn_and_mirroring_is_undone(void **state) {
    (void)state;
    static const struct {
        const char *filters;
        int matrix[5];
    } TURNS[] = {
        {"transpose=cclock", {0, 1, 0, -1, 0}},      {"hflip,vflip", {-1, 0, 0, 0, -1}},
        {"transpose=clock", {0, -1, 0, 1, 0}},       {"hflip", {-1, 0, 0, 0, 1}},
        {"transpose=cclock_flip", {0, 1, 0, 1, 0}},  {"vflip", {1, 0, 0, 0, -1}},
        {"transpose=clock_flip", {0, -1, 0, -1, 0}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(TURNS); i++) {
        const char *path = quarters("turned.mp4", TURNS[i].filters, "");
        g_autofree char *content = NULL;
        gsize at = 0, size = 0;
        assert_true(g_file_get_contents(path, &content, &size, NULL));
        while (memcmp(content + at, "tkhd", 4) != 0)
            at++;
        for (size_t k = 0; k < 5; k++)
            memcpy(content + at + 44 + 4 * k, &(gint32){GINT32_TO_BE(TURNS[i].matrix[k] * 65536)}, 4);
        assert_true(g_file_set_contents(path, content, (gssize)size, NULL));
        check_quarters(path);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(after_a_skip_a_frame_is_the_one_of_its_time),
        cmocka_unit_test(a_skip_saves_decoding_also_without_an_index_or_timestamps),
        cmocka_unit_test(a_skip_loses_no_count_of_frames_that_lean_on_a_later_key_frame),
        cmocka_unit_test(thinning_saves_decoding_and_changes_no_frame_that_is_wanted),
        cmocka_unit_test(a_damaged_file_gives_the_same_frames_for_any_threads),
        cmocka_unit_test(a_file_that_starts_late_has_its_true_length_and_is_not_cut_short),
        cmocka_unit_test(every_coding_gives_the_same_picture),
        cmocka_unit_test(every_turn_and_mirroring_is_undone),
        cmocka_unit_test(a_gap_keeps_its_length_and_leaves_the_rate_as_it_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
