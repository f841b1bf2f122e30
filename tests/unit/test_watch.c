/* The parts of a watch that need no camera: clocks, addresses, outboxes, and mending a background. */
#include "foreground/masks.h"
#include "foreground/mend.h"
#include "support/check.h"
#include "support/files.h"
#include "watch/clock.h"
#include "watch/clock_sync.h"
#include "watch/outbox.h"
#include "watch/sources.h"

static void jitter_and_drift_of_arrival_change_no_speed(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int slow = -1; slow <= 1; slow += 2) {
        ThrongClockSync sync = throng_clock_sync_new(7, false);
        ThrongTiming last = throng_clock_sync_take(&sync, 0, 1000.1);
        for (int frame = 1; frame < 7 * 86400; frame++) {
            double arrived_s = 1000 + frame / 7.0 * (1 + slow * 3e-4) + g_rand_double_range(random, 0, 0.3);
            ThrongTiming timing = throng_clock_sync_take(&sync, frame / 7.0, arrived_s);
            assert_false(timing.resumes || timing.is_late);
            assert_near(timing.time_s - last.time_s, 1 / 7.0, 0.001);
            assert_near(timing.time_s, arrived_s, 0.3);
            last = timing;
        }
    }
}

static void a_camera_is_timed_at_its_true_rate_and_given_up_when_ever_later(G_GNUC_UNUSED void **state) {
    ThrongClockSync sync = throng_clock_sync_new(25, false);
    ThrongTiming timing = {0};
    for (int frame = 0; frame <= 50; frame++)
        timing = throng_clock_sync_take(&sync, frame / 10.0, frame / 10.0);
    assert_near(timing.fps, 10, 0);
    timing = throng_clock_sync_take(&sync, 5.1, 8);
    assert_true(timing.is_late && !timing.is_hopeless);
    assert_true(throng_clock_sync_take(&sync, 5.2, 14).is_hopeless);
    assert_true(throng_clock_sync_take(&sync, 20, 14.1).resumes);
}

static void runs_roll_on_the_local_hour(G_GNUC_UNUSED void **state) {
    g_setenv("TZ", "IST-5:30", TRUE);
    double now_s = throng_now_s(), roll_s = throng_next_multiple_s(now_s, 3600);
    ThrongClockText clock = throng_wall_text(roll_s + 0.5);
    assert_contains(clock.text, ":00:00.");
    assert_contains(clock.text, "+05:30");
    g_autofree char *name = throng_clock_file_name(clock);
    assert_contains(name, "0000+0530");
    assert_in_range(roll_s - now_s, 0, 3601);
    assert_near(throng_next_multiple_s(roll_s, 3600), roll_s + 3600, 0.5);
}

static void a_label_keeps_nothing_that_may_be_a_password(G_GNUC_UNUSED void **state) {
    static const char *const cases[][2] = {
        {"rtsp://admin:secret@10.0.0.1:554/a", "rtsp://10.0.0.1:554"},
        {"rtsp://admin:sec@ret@[::1]/a", "rtsp://[::1]"},
        {"rtsp://cam/user=admin_password=secret_channel=1", "rtsp://cam"},
        {"https://cam?token=secret#secret", "https://cam"},
        {"rtsp://cam/live?password=sec@ret", "rtsp://camera"},
        {"rtsp://admin:1234/secret@cam/a", "rtsp://camera"},
        {"rtsp://admin:secret/@cam/a", NULL},
        {"rtsp://admin:secret", NULL},
        {"admin:secret@cam", NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *label = throng_address_label(cases[i][0]);
        assert_string_equal(label ? label : "none", cases[i][1] ? cases[i][1] : "none");
    }
}

static void sources_without_names_get_distinct_ones(G_GNUC_UNUSED void **state) {
    ThrongOptions *options = throng_options_new();
    ThrongWatchJob job = {.list = scratch_text("list.csv", "URL,Name\nrtsp://a:b@cam:554/1,\nRTSP://cam:554/2,\n\n"
                                                           "rtsp://other/,cam-554\n")};
    GPtrArray *sources = throng_sources_gather(&job, options, &(ThrongError){0});
    static const char *const names[] = {"cam-554-2", "cam-554-3", "cam-554"};
    assert_int_equal(sources->len, 3);
    for (guint i = 0; i < G_N_ELEMENTS(names); i++)
        assert_string_equal(((ThrongLiveSource *)sources->pdata[i])->name, names[i]);
    g_ptr_array_unref(sources);
    throng_options_free(options);
}

typedef struct {
    GAsyncQueue *asked, *answers;
} Receiver;

static ThrongDelivery ask(void *item, void *user, ThrongError *error) {
    Receiver *receiver = user;
    g_async_queue_push(receiver->asked, item);
    throng_fail(error, "no");
    return GPOINTER_TO_INT(g_async_queue_pop(receiver->answers)) - 1;
}

static void keep(G_GNUC_UNUSED void *item) {
}

static void a_stuck_outbox_keeps_the_newest_and_counts_the_lost(G_GNUC_UNUSED void **state) {
    static char items[10];
    Receiver receiver = {g_async_queue_new(), g_async_queue_new()};
    ThrongOutbox *outbox = throng_outbox_new((ThrongDestination){ask, keep, &receiver, 2, NULL, NULL});
    throng_outbox_post(outbox, items);
    assert_ptr_equal(g_async_queue_pop(receiver.asked), items);
    for (int i = 1; i < 10; i++)
        throng_outbox_post(outbox, &items[i]);
    static const ThrongDelivery answers[] = {THRONG_TRY_AGAIN, THRONG_DELIVERED, THRONG_UNDELIVERABLE,
                                             THRONG_DELIVERED};
    for (int i = 0; i < 4; i++)
        g_async_queue_push(receiver.answers, GINT_TO_POINTER(answers[i] + 1));
    assert_ptr_equal(g_async_queue_pop(receiver.asked), &items[0]);
    assert_ptr_equal(g_async_queue_pop(receiver.asked), &items[8]);
    assert_ptr_equal(g_async_queue_pop(receiver.asked), &items[9]);
    throng_outbox_close(outbox);
    ThrongOutboxState end = throng_outbox_state(outbox);
    assert_true(end.delivered == 2 && end.lost == 8 && !end.waiting && !end.is_failing);
    throng_outbox_free(outbox);
    g_async_queue_unref(receiver.asked);
    g_async_queue_unref(receiver.answers);
}

/* Paving at `zoom` times 160x120, with someone standing at `left`. */
static ThrongBackground paving(int zoom, double light, float left) {
    ThrongPicture picture = throng_picture_new(160 * zoom, 120 * zoom);
    ThrongBackground floor = {picture, .seen = throng_plane_new(picture.cb.width, picture.cb.height)};
    for (int y = 0; y < picture.y.height; y++)
        for (int x = 0; x < picture.y.width; x++)
            throng_row(&picture.y, y)[x] = (uint8_t)(16 + light * (130 + (x / zoom / 8 + y / zoom / 8) % 2 * 20));
    throng_mask_paint(&picture.y, throng_box_scaled((ThrongBox){left, 40, 12, 36}, (float)zoom), 40);
    throng_plane_fill(&floor.picture.cb, 128);
    throng_plane_fill(&floor.picture.cr, 128);
    throng_plane_fill(&floor.seen, 255);
    return floor;
}

static void mending_takes_people_out_of_a_background_and_puts_none_in(G_GNUC_UNUSED void **state) {
    for (int zoom = 1; zoom <= 2; zoom++) {
        ThrongBackground own = paving(1, 1, 30), other = paving(zoom, 0.8, 100), empty = paving(1, 1, -50);
        throng_plane_fill(&other.seen, 0);
        assert_false(throng_background_mend(&own, &other, true));
        throng_plane_fill(&other.seen, 255);
        assert_true(throng_background_mend(&own, &other, false));
        for (int y = 0; y < 120; y++)
            for (int x = 0; x < 160; x++)
                assert_near(throng_row(&own.picture.y, y)[x], throng_row(&empty.picture.y, y)[x], 3);
        throng_background_clear(&own);
        throng_background_clear(&other);
        throng_background_clear(&empty);
    }
}

static void a_new_background_takes_the_floor_under_those_who_stood_through_its_survey(G_GNUC_UNUSED void **state) {
    ThrongBackground surveyed = paving(2, 1, 30), running = paving(1, 1, -50), empty = paving(2, 1, -50);
    throng_background_follow(&surveyed, &running);
    for (int y = 0; y < 240; y++)
        assert_memory_equal(throng_row(&surveyed.picture.y, y), throng_row(&empty.picture.y, y), 320);
    throng_background_clear(&surveyed);
    throng_background_clear(&running);
    throng_background_clear(&empty);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jitter_and_drift_of_arrival_change_no_speed),
        cmocka_unit_test(a_camera_is_timed_at_its_true_rate_and_given_up_when_ever_later),
        cmocka_unit_test(runs_roll_on_the_local_hour),
        cmocka_unit_test(a_label_keeps_nothing_that_may_be_a_password),
        cmocka_unit_test(sources_without_names_get_distinct_ones),
        cmocka_unit_test(a_stuck_outbox_keeps_the_newest_and_counts_the_lost),
        cmocka_unit_test(mending_takes_people_out_of_a_background_and_puts_none_in),
        cmocka_unit_test(a_new_background_takes_the_floor_under_those_who_stood_through_its_survey),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
