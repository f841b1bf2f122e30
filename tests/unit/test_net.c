/* The built-in networks, with the real weights from the user's cache: `throng models --fetch` puts them there. */
#include <glib/gstdio.h>

#include "core/threads.h"
#include "net/net.h"
#include "support/check.h"
#include "support/files.h"

#define WEIGHTS "dinov2-small.safetensors"

enum {
    CALLS = 3
};

static void missing_weights_are_told_apart_from_a_broken_network(void **state) {
    (void)state;
    ThrongError error;
    bool unavailable = false;
    g_mkdir(scratch_path("own"), 0700);
    g_setenv("THRONG_MODELS", scratch_path("own"), TRUE);
    scratch_text("own/" WEIGHTS, "not the weights");
    assert_null(throng_net_builtin(THRONG_NET_CROWD, (ThrongProgress){0}, &unavailable, &error));
    assert_true(unavailable);
    assert_contains(error.message, "throng models --fetch");
    scratch_text("own/boxes.onnx", "not a network");
    assert_null(throng_net_builtin(THRONG_NET_BOXES, (ThrongProgress){0}, &unavailable, &error));
    assert_false(unavailable);
    assert_contains(error.message, "boxes.onnx: it is not an ONNX file");
}

typedef struct {
    ThrongNet *net;
    uint8_t *pixels;
    ThrongNetResult *results[CALLS];
} Calls;

static void call(void *shared, int index) {
    Calls *calls = shared;
    ThrongNetInput input = throng_net_input(calls->net);
    calls->results[index] = throng_net_run(calls->net, calls->pixels, input.width, input.height, &(ThrongError){0});
}

static void threads_get_the_same_bits_and_a_failed_run_is_reported(void **state) {
    (void)state;
    g_unsetenv("THRONG_MODELS");
    ThrongError error;
    Calls calls = {.net = throng_net_builtin(THRONG_NET_CROWD, (ThrongProgress){0}, &(bool){false}, &error)};
    if (!calls.net)
        fail_msg("%s", error.message);
    ThrongNetInput input = throng_net_input(calls.net);
    g_autofree uint8_t *pixels = calls.pixels = g_malloc((size_t)3 * input.width * input.height);
    for (int i = 0; i < 3 * input.width * input.height; i++)
        pixels[i] = (uint8_t)(i / 7 * 31);
    throng_for_each(2, CALLS, call, &calls);
    for (int i = CALLS - 1; i >= 0; i--) {
        assert_non_null(calls.results[i]);
        const ThrongNetOutput *first = &calls.results[0]->outputs[0];
        assert_true(first->count > 100);
        assert_memory_equal(calls.results[i]->outputs[0].values, first->values, first->count * sizeof(float));
        throng_net_result_free(calls.results[i]);
    }
    assert_null(throng_net_run(calls.net, pixels, input.width / 2, input.height, &error));
    assert_contains(error.message, "cannot be run");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(missing_weights_are_told_apart_from_a_broken_network),
        cmocka_unit_test(threads_get_the_same_bits_and_a_failed_run_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
