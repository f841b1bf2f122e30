/* The built-in networks, with the real weights from the user's cache: `throng models --fetch` puts them there. */
#include <glib/gstdio.h>
#include <unistd.h>

#include "core/threads.h"
#include "net/net.h"
#include "support/check.h"
#include "support/files.h"

#define WEIGHTS "dinov2-small.safetensors"

enum {
    CALLS = 3
};

static char *real_weights;

static int use_a_cache_of_our_own(void **state) {
    (void)state;
    const char *cache = g_getenv("XDG_CACHE_HOME");
    real_weights =
        g_build_filename(cache ? cache : g_get_home_dir(), cache ? "" : ".cache", "throng/models", WEIGHTS, NULL);
    g_setenv("XDG_CACHE_HOME", scratch_path("cache"), TRUE);
    g_setenv("THRONG_MODELS", scratch_path("own"), TRUE);
    return g_mkdir(scratch_path("own"), 0700);
}

static void missing_weights_are_told_apart_from_a_broken_network(void **state) {
    (void)state;
    ThrongError error;
    bool unavailable = false;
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

/* The second thread's copy of the network is read back from the cache, and the first was compiled afresh. */
static void linked_weights_load_and_threads_get_the_same_bits(void **state) {
    (void)state;
    g_unlink(scratch_path("own/" WEIGHTS));
    assert_int_equal(symlink(real_weights, scratch_path("own/" WEIGHTS)), 0);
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
        cmocka_unit_test(linked_weights_load_and_threads_get_the_same_bits),
    };
    return cmocka_run_group_tests(tests, use_a_cache_of_our_own, NULL);
}
