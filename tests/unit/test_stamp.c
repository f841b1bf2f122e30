#include "support/check.h"

#include <math.h>

#include "formats/times/stamp.h"

/* On Berlin's clock; "" if it is none, and both if it is two. */
static char *instants_of(ThrongStamp stamp, ThrongDateOrder order) {
    g_autoptr(GTimeZone) zone = throng_zone_named("Europe/Berlin");
    double instants_s[2] = {NAN, NAN};
    if (throng_stamp_order(&stamp, order ? order : stamp.hint))
        throng_stamp_instants(&stamp, zone, instants_s);
    return g_strchomp(g_strconcat(throng_clock_text(zone, instants_s[0]).text, " ",
                                  throng_clock_text(zone, instants_s[1]).text, NULL));
}

static void assert_reads(const char *text, ThrongDateOrder order, const char *expected) {
    ThrongStamp stamp;
    const char *cause = throng_stamp_read(text, &stamp);
    if (cause)
        fail_msg("%s: %s", text, cause);
    g_autofree char *instants = instants_of(stamp, order);
    assert_string_equal(instants, expected);
}

static void a_time_reads_the_same_however_it_is_spelt(void **state) {
    (void)state;
    static const char *const texts[] = {
        "2026-05-13 17:30:00",
        "2026-05-13T17:30",
        "2026/5/13 17:30",
        "13.05.2026 17:30",
        "13/05/2026 17:30:00",
        "5/13/2026 5:30 PM",
        "5/13/2026, 5:30:00\u202fp.m.",
        "13 May 2026 17:30",
        "May 13th, 2026 at 5:30pm",
        "Wed, 13 May 2026 15:30:00 GMT",
        "13-May-26 17:30",
        "20260513173000",
        "20260513T153000Z",
        "1778686200",
        "1778686200000",
        "2026-05-13T11:30:00-04:00",
        "2026-05-13 21:00:00 +0530",
        "2026-05-13 18:30 UTC+3",
        "2026-05-13 17:30:00.000",
        "13. 5. 2026 17.30",
        "'2026-05-13 17h30",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        assert_reads(texts[i], THRONG_ORDER_UNKNOWN, "2026-05-13T17:30:00+02:00");
    assert_reads("2026-01-02 12:05:00,25 am", THRONG_ORDER_UNKNOWN, "2026-01-02T00:05:00.250+01:00");
}

static void day_and_month_are_never_guessed(void **state) {
    (void)state;
    assert_reads("01/05/2026 08:00", THRONG_ORDER_UNKNOWN, "");
    assert_reads("01/05/2026 08:00", THRONG_DAY_FIRST, "2026-05-01T08:00:00+02:00");
    assert_reads("01/05/2026 08:00", THRONG_MONTH_FIRST, "2026-01-05T08:00:00+01:00");
    assert_reads("05/05/2026 08:00", THRONG_ORDER_UNKNOWN, "2026-05-05T08:00:00+02:00");
    assert_reads("13/05/2026 08:00", THRONG_MONTH_FIRST, "");
}

static void what_is_no_time_is_refused_with_the_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"46155.729", "spreadsheet"},
        {"01/05/26 08:00", "two digits"},
        {"17:30:00", "no date"},
        {"2026-05-13", "no time of day"},
        {"2026-05-13 17:30 IST", "offset"},
        {"2026-02-30 10:00", "no date and time"},
        {"2026-05-13 25:00", "no date and time"},
        {"2026-05-13 17:30+25:00", "no date and time"},
        {"", "no date and time"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *cause = throng_stamp_read(cases[i][0], &(ThrongStamp){0});
        assert_contains(cause ? cause : cases[i][0], cases[i][1]);
    }
}

static void the_skipped_hour_is_no_instant_and_the_repeated_one_is_two(void **state) {
    (void)state;
    assert_reads("2026-03-29 01:59:59", THRONG_ORDER_UNKNOWN, "2026-03-29T01:59:59+01:00");
    assert_reads("2026-03-29 02:00:00", THRONG_ORDER_UNKNOWN, "");
    assert_reads("2026-03-29 03:00:00", THRONG_ORDER_UNKNOWN, "2026-03-29T03:00:00+02:00");
    assert_reads("2026-10-25 02:00:00", THRONG_ORDER_UNKNOWN, "2026-10-25T02:00:00+02:00 2026-10-25T02:00:00+01:00");
    assert_reads("2026-10-25 03:00:00", THRONG_ORDER_UNKNOWN, "2026-10-25T03:00:00+01:00");
}

static void recorders_names_give_their_start(void **state) {
    (void)state;
    static const char *const names[] = {
        "ch01_20260513173000",
        "NVR_ch1_main_20260513173000_20260513174500",
        "RecM01_20260513_173000_174500_6D28808",
        "Cam1.20260513_173000",
        "20260513_173000_A1B2",
        "gate-2026-05-13-17-30-00",
        "gate_2026-05-13_17-30_01",
        "20260513-1730-1745",
        "20260513T173000-1745",
        "20260513_173000-0500",
        "20260513T173000+0200",
        "20260513T103000-0500",
        "2026-05-13T15-30-00Z",
        "Door 5-13-2026, 5.30.00pm",
        "Door 5-13-2026, 18.30.00 GMT+3",
        "192.168.1.64_01_20260513173000000",
        "cam_01_13_05_2026_17_30_00",
        "13052026_173000",
        "2026-05-13_17h30m00s",
        "door-1778686200",
        "20260513_173000_zone",
        "2026-05-13_17.30.00-17.45.00[R][0@0][0]",
        "2026/05/13/17/30.00",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        ThrongStamp stamp;
        g_autofree char *start = throng_stamp_find(names[i], &stamp) ? instants_of(stamp, THRONG_ORDER_UNKNOWN) : NULL;
        if (g_strcmp0(start, "2026-05-13T17:30:00+02:00"))
            fail_msg("%s gives %s", names[i], start ? start : "nothing");
    }
    static const char *const timeless[] = {"00010000123000000", "clip_0001", "2026-05-13", "2026051317",
                                           "1920x1080_2500"};
    for (size_t i = 0; i < G_N_ELEMENTS(timeless); i++)
        assert_false(throng_stamp_find(timeless[i], &(ThrongStamp){0}));
}

static void an_offset_is_ahead_of_utc_as_people_mean_it(void **state) {
    (void)state;
    g_autoptr(GTimeZone) ahead = throng_zone_named("UTC+2"), behind = throng_zone_named("-03:30");
    assert_int_equal(throng_zone_offset_s(ahead, 0), 7200);
    assert_int_equal(throng_zone_offset_s(behind, 0), -12600);
    assert_null(throng_zone_named("Europe/Atlantis"));
    assert_null(throng_zone_named("CEST"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_time_reads_the_same_however_it_is_spelt),
        cmocka_unit_test(day_and_month_are_never_guessed),
        cmocka_unit_test(what_is_no_time_is_refused_with_the_cause),
        cmocka_unit_test(the_skipped_hour_is_no_instant_and_the_repeated_one_is_two),
        cmocka_unit_test(recorders_names_give_their_start),
        cmocka_unit_test(an_offset_is_ahead_of_utc_as_people_mean_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
