#include "support/check.h"
#include "support/files.h"

#include "formats/run/counts_file.h"
#include "formats/table/number.h"
#include "formats/table/table.h"

static void assert_two_counts(const char *path) {
    ThrongError error = {0};
    g_autoptr(GArray) rows = throng_counts_read(path, &error);
    assert_string_equal(error.message, "");
    const ThrongCountedFrame *row = (const ThrongCountedFrame *)rows->data;
    assert_int_equal(rows->len, 2);
    assert_true(row[0].frame == 81 && row[0].count == 16.5 && row[1].frame == 241 && row[1].count == 26);
}

static void counts_read_the_same_however_they_were_saved(void **state) {
    (void)state;
    static const char *const texts[] = {
        "frame,count\n81,16.5\n241,26\n",
        "81 16.5\n241 26",
        "frame;count\r\n81;16,5\r\n241;26\r\n;\r\n",
        "\xEF\xBB\xBF\"Frame\",\"Count\"\r\"241\",\"26\"\r\"81\",\"16.5\"\r",
        "Hall B, 2 May 2026\n\nCounted by,Gate staff\nCount\tNote\tFrame No\n16.5\t\t81\n\n26\tby the door\t241\n",
        "# five frames\nframe | people\n------|-------\n81 | 16.5\n# later\n241 | 26\n",
        ",frame,count,note\n0,81.0,16.5,\"two\nlines, one \"\"cell\"\"\"\n1,2.41e2,26,\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        assert_two_counts(scratch_text("counts.csv", texts[i]));
        gsize size = 0;
        g_autofree char *wide = g_convert(texts[i] + (i == 3 ? 3 : 0), -1, "UTF-16", "UTF-8", NULL, &size, NULL);
        assert_two_counts(scratch_bytes("counts.csv", wide, size));
    }
}

static void bad_counts_are_refused_with_their_line_and_value(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"frame,count\n81,many\n241,26\n", ":2: the count (column 2) is \"many\""},
        {"frame,count\n#N/A,3\n241,26\n", ":2: the frame (column 1) is \"#N/A\""},
        {"frame,count\n81,16\n241,26,5\n", ":3: the row has 3 cells"},
        {"frame,count\n81,16,5\n241,26,5\n", "no column is named \"frame\""},
        {"frame;count\n81;1.088\n", "thousands"},
        {"frame;count\n1.000;12\n2.000;14\n", "thousands"},
        {"frame;count\n81;16,5\n241;26.5\n", "line 2 has \",\" for its decimal mark"},
        {"frame,count\n81,16\n81,17\n", ":3: frame 81 is counted on line 2 too"},
        {"frame,count\n0,16\n", "frames count from 1"},
        {"frame,count\n8.5,16\n", "whole number"},
        {"frame,count\n81,-2\n", "the count is -2"},
        {"time,count\n81,16\n", "no column is named \"frame\""},
        {"frame,count,note\n81,16,\"open\n241,26,\n", ":2: a quotation mark is never closed"},
        {"frame,count\n", "has no rows"},
        {"frame,count (in),count (out)\n81,16,3\n", "columns 2 and 3 are both named \"count\""},
        {"\xFF\xFE", "has no rows"},
        {"\xFF\xFE"
         "8",
         "cut-off UTF-16"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        ThrongError error = {0};
        assert_null(throng_counts_read(scratch_text("counts.csv", cases[i][0]), &error));
        assert_contains(error.message, cases[i][1]);
    }
}

/* The last row's cell under that name, as a time in that unit; NaN if the table is refused. */
static double last_value(const char *text, const char *name, double unit, ThrongError *error) {
    g_autoptr(ThrongTable) table = throng_table_open(scratch_text("values.csv", text), error);
    int column = throng_table_column(table, name);
    double value = NAN;
    while (throng_table_next(table))
        if (!throng_table_time(table, column, name, unit, &value, error))
            return NAN;
    return throng_table_finish(table, error) ? value : NAN;
}

static void a_mark_is_read_as_decimal_unless_it_may_part_thousands(G_GNUC_UNUSED void **state) {
    static const struct {
        const char *text;
        double value;
    } cases[] = {
        {"n;x\n1;950\n2;1\u00A0500,5\n", 1500.5}, {"n,x\n1,950\n2,-1'234'500\n", -1234500},
        {"n,x\n1,1.250\n2,1.500\n", 1.5},         {"n,x\n1,950\n2,0.25\n3,1.500\n", 1.5},
        {"n,x\n1,950\n2,1950\n3,1.125\n", 1.125}, {"n,x_px,x_m\n1,950,2.5\n", 2.5},
        {"n,x\n1,950\n2,\"1,500\"\n", NAN},       {"n;x\n1;950\n2;1.500\n", NAN},
        {"n;x (mm)\n1;1.250\n2;−1.500\n", NAN},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        ThrongError error = {0};
        double value = last_value(cases[i].text, "x", 1, &error);
        if (isnan(cases[i].value))
            assert_contains(error.message, "thousands or for decimals");
        else
            assert_near(value, cases[i].value, 0);
    }
}

static void times_may_be_numbers_times_of_day_or_dates(G_GNUC_UNUSED void **state) {
    static const struct {
        const char *cell;
        double seconds;
    } cases[] = {
        {"1500", 1.5},
        {"17:30:05,25", 63005.25},
        {"5:30:05 PM", 63005},
        {"12:00:05 am", 5},
        {"2026-05-01T17:30:05.25+02:00", 1777649405.25},
        {"2026/05/01 15:30:05", 1777649405},
    };
    ThrongError error;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strdup_printf("id;time;x\n1;%s;2\n", cases[i].cell);
        assert_near(last_value(text, "time", 0.001, &error), cases[i].seconds, 1e-6);
    }
    static const char *const refused[][2] = {
        {"id;time;x\n1;01/05/2026 17:30:05;2\n", ":2: time (column 2) is \"01/05/2026 17:30:05\"; write it"},
        {"id;time;x\n1;30:05.2;2\n", "write it in seconds"},
        {"id;time;x\n1;23:59:59;2\n1;00:00:00;3\n", ":3: time (column 2) passes midnight"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++) {
        assert_true(isnan(last_value(refused[i][0], "time", 1, &error)));
        assert_contains(error.message, refused[i][1]);
    }
}

static void a_spoilt_row_of_a_time_and_one_number_is_not_taken_for_a_title(G_GNUC_UNUSED void **state) {
    ThrongError error;
    assert_true(isnan(last_value("time,hr\n2026-05-03 17:30:00,ca. 70\n2026-05-03 17:30:01,71\n", "hr", 1, &error)));
    assert_contains(error.message, ":2: hr (column 2) is \"ca. 70\"");
    assert_true(isnan(last_value("time,hr\n03.05.2026 17:30:00,70\n03.05.2026 17:30:01,71\n", "time", 1, &error)));
    assert_contains(error.message, "with the year first");
    assert_near(last_value("Start\t17:29:00\ntime\tHR\u00A0（bpm）\n17:30:00\t70,5\n", "hr", 1, &error), 70.5, 0);
}

static void a_list_of_words_is_found_by_its_header(G_GNUC_UNUSED void **state) {
    static const char *const texts[] = {
        "north 1.mp4\n\n# later\nsouth, 2.mp4\n",
        "File\r\nnorth 1.mp4\r\n\"south, 2.mp4\"\r\n",
        "Cameras of 2 May\nFile:,list.xlsx\n,,\nfps,Video,note\n7,north 1.mp4\n,\"south, 2.mp4\",dark\n,,\n",
        "sep=;\nscene;file;\na.json;north 1.mp4;\n;south, 2.mp4;\n",
        "# file\tscene\nnorth 1.mp4\ta.json\nsouth, 2.mp4\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        ThrongError error;
        g_autoptr(ThrongTable) table = throng_table_open_list(scratch_text("list.csv", texts[i]), "file|video", &error);
        int column = throng_table_has_header(table) ? throng_table_column(table, "file|video") : 0;
        g_autoptr(GString) files = g_string_new(NULL);
        while (throng_table_next(table))
            g_string_append_printf(files, "<%s>", throng_table_text(table, column));
        assert_true(throng_table_finish(table, &error));
        assert_string_equal(files->str, "<north 1.mp4><south, 2.mp4>");
    }
}

static void lines_keep_their_numbers_across_the_readers_chunks(void **state) {
    (void)state;
    enum {
        ROWS = 30000
    };
    g_autoptr(GString) text = g_string_new("n,twice\r\n");
    for (int n = 2; n <= ROWS; n++)
        g_string_append_printf(text, "%d,%d\r\n", n, 2 * n);
    ThrongError error;
    g_autoptr(ThrongTable) table = throng_table_open(scratch_text("long.csv", text->str), &error);
    int twice = 0;
    while (throng_table_next(table)) {
        assert_true(throng_table_whole(table, 1, "twice", &twice, &error));
        assert_int_equal(twice, 2 * throng_table_line(table));
    }
    assert_true(throng_table_finish(table, &error));
    assert_int_equal(twice, 2 * ROWS);
}

static void numbers_are_read_as_the_c_library_reads_them_and_written_back(void **state) {
    (void)state;
    static const char *const formats[] = {"%.3f", "%.7e", "%.17g", "%.0f"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 4000; i++) {
        double value = g_rand_double_range(random, -1, 1) * pow(10, g_rand_int_range(random, -6, 9)), read = 0;
        char text[G_ASCII_DTOSTR_BUF_SIZE], mark = 0;
        assert_true(throng_number_parse(g_ascii_formatd(text, sizeof text, formats[i % 4], value), &read, &mark));
        assert_true(read == g_ascii_strtod(text, NULL));
        throng_number_put(text, value, 4, 0);
        assert_near(g_ascii_strtod(text, NULL), value, 0.51e-4);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_read_the_same_however_they_were_saved),
        cmocka_unit_test(bad_counts_are_refused_with_their_line_and_value),
        cmocka_unit_test(a_mark_is_read_as_decimal_unless_it_may_part_thousands),
        cmocka_unit_test(times_may_be_numbers_times_of_day_or_dates),
        cmocka_unit_test(a_spoilt_row_of_a_time_and_one_number_is_not_taken_for_a_title),
        cmocka_unit_test(a_list_of_words_is_found_by_its_header),
        cmocka_unit_test(lines_keep_their_numbers_across_the_readers_chunks),
        cmocka_unit_test(numbers_are_read_as_the_c_library_reads_them_and_written_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
