/* OpenVINO runs a network on the caller's own thread only if it was compiled for one caller. So a network is a pool of
 * compiled copies, which grows only when calls do overlap. */
#include "net/net.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "core/limits.h"
#include "net/compiled_cache.h"
#include "net/ports.h"

enum {
    /* Further calls wait their turn. A copy that has run holds some hundreds of megabytes. */
    MOST_COPIES = 4,
};

static int most_copies = MOST_COPIES;

void throng_net_allow_copies(bool allows) {
    g_atomic_int_set(&most_copies, allows ? MOST_COPIES : 1);
}

struct ThrongNet {
    const ThrongOpenVino *ov;
    char *path;
    ThrongNetOpening opening;
    ThrongPorts ports;
    GAsyncQueue *idle; /* of ov_compiled_model_t */
    int copies;
};

static bool explain(const ThrongNet *net, const char *fault, const char *remedy, ThrongError *error) {
    g_autofree char *reason = throng_openvino_reason(net->ov);
    return throng_fail(error, "%s: %s (OpenVINO says: %.300s); %s", net->path, fault, reason, remedy);
}

/* Left to itself, OpenVINO would use every core. With no streams it works on the caller's thread. With one stream it
 * does too, but then version 2026.4 reports no failure of a run. */
static bool compile_with(const ThrongNet *net, const ov_model_t *model, const char *cache,
                         ov_compiled_model_t **compiled) {
    /* Each size of picture leaves some megabytes of kernels. Those of a user's network are worth keeping for a few
     * sizes, since it goes back and forth between them. */
    const char *kernels = net->opening == THRONG_NET_ANY_SIZE ? "400" : "64";
    const ov_property_t properties[] = {
        {"NUM_STREAMS", "0"}, {"INFERENCE_NUM_THREADS", "1"},          {"ENABLE_CPU_PINNING", "NO"},
        {"CACHE_DIR", cache}, {"CPU_RUNTIME_CACHE_CAPACITY", kernels}, {"INFERENCE_PRECISION_HINT", "f32"},
    };
    const ThrongOpenVino *ov = net->ov;
    /* Without the last, it takes 16-bit floats where the CPU has them. */
    size_t count = G_N_ELEMENTS(properties) - (net->opening == THRONG_NET_ANY_SIZE);
    return (model ? ov->core_compile_model_props(ov->core, model, "CPU", count, properties, compiled)
                  : ov->core_compile_model_from_file_props(ov->core, net->path, "CPU", count, properties, compiled)) ==
           OK;
}

static bool compile_for_any_size(const ThrongNet *net, ov_compiled_model_t **compiled) {
    const ThrongOpenVino *ov = net->ov;
    ov_dimension_t axes[] = {{1, 1}, {3, 3}, {-1, -1}, {-1, -1}};
    ov_partial_shape_t shape = {{G_N_ELEMENTS(axes), G_N_ELEMENTS(axes)}, axes};
    ov_model_t *model = NULL;
    bool done = ov->core_read_model(ov->core, net->path, NULL, &model) == OK &&
                ov->model_reshape_single_input(model, shape) == OK && compile_with(net, model, "", compiled);
    ov->model_free(model);
    return done;
}

static bool compile_through_cache(const ThrongNet *net, ov_compiled_model_t **compiled) {
    ThrongCompiledCache cache = throng_compiled_cache_open(net->path);
    bool done = compile_with(net, NULL, cache.folder, compiled);
    throng_compiled_cache_close(&cache, done);
    return done;
}

static ov_compiled_model_t *compile(const ThrongNet *net, ThrongError *error) {
    ov_compiled_model_t *compiled = NULL;
    bool done = net->opening == THRONG_NET_CACHED     ? compile_through_cache(net, &compiled)
                : net->opening == THRONG_NET_ANY_SIZE ? compile_for_any_size(net, &compiled)
                                                      : compile_with(net, NULL, "", &compiled);
    if (!done)
        explain(net, "it is not an ONNX file, is cut short, or has an operator that is not standard",
                "export the model as ONNX", error);
    return done ? compiled : NULL;
}

static bool is_readable(const char *path, ThrongError *error) {
    GStatBuf status;
    if (g_stat(path, &status) || g_access(path, R_OK))
        return throng_fail(error, "%s: cannot read it (%s)", path, g_strerror(errno));
    return (S_ISREG(status.st_mode) && status.st_size <= THRONG_MOST_NETWORK_MB * INT64_C(1000000)) ||
           throng_fail(error, "%s: a model is a .onnx file of at most %d MB", path, THRONG_MOST_NETWORK_MB);
}

ThrongNet *throng_net_open(const char *path, ThrongNetOpening opening, ThrongError *error) {
    const ThrongOpenVino *ov = is_readable(path, error) ? throng_openvino(error) : NULL;
    if (!ov)
        return NULL;
    g_autoptr(ThrongNet) net = g_new(ThrongNet, 1);
    *net = (ThrongNet){.ov = ov, .path = g_strdup(path), .opening = opening, .idle = g_async_queue_new(), .copies = 1};
    ov_compiled_model_t *compiled = compile(net, error);
    if (!compiled)
        return NULL;
    g_async_queue_push(net->idle, compiled);
    return throng_ports_describe(ov, compiled, path, &net->ports, error) ? g_steal_pointer(&net) : NULL;
}

void throng_net_free(ThrongNet *net) {
    if (!net)
        return;
    for (ov_compiled_model_t *compiled; (compiled = g_async_queue_try_pop(net->idle));)
        net->ov->compiled_model_free(compiled);
    g_async_queue_unref(net->idle);
    g_clear_pointer(&net->ports.output_names, g_ptr_array_unref);
    g_free(net->path);
    g_free(net);
}

ThrongNetInput throng_net_input(const ThrongNet *net) {
    return net->ports.input;
}

/* If another copy cannot be compiled, the call waits for one of those that there are. */
static ov_compiled_model_t *take_copy(ThrongNet *net) {
    ov_compiled_model_t *compiled = g_async_queue_try_pop(net->idle);
    int most = MIN((int)g_get_num_processors(), g_atomic_int_get(&most_copies));
    ThrongError unheard;
    if (!compiled && g_atomic_int_get(&net->copies) < most && g_atomic_int_add(&net->copies, 1) < most)
        compiled = compile(net, &unheard);
    return compiled ? compiled : g_async_queue_pop(net->idle);
}

ThrongNetResult *throng_net_run(ThrongNet *net, const void *pixels, int width, int height, ThrongError *error) {
    const ThrongOpenVino *ov = net->ov;
    ov_compiled_model_t *compiled = take_copy(net);
    ov_infer_request_t *request = NULL;
    bool ran = (ov->compiled_model_create_infer_request(compiled, &request) == OK &&
                throng_ports_feed(ov, &net->ports, request, pixels, width, height) &&
                ov->infer_request_infer(request) == OK) ||
               explain(net, "it cannot be run", "export it with a fixed size of input", error);
    ThrongNetResult *result = ran ? throng_ports_collect(ov, &net->ports, request, net->path, error) : NULL;
    ov->infer_request_free(request);
    g_async_queue_push(net->idle, compiled);
    return result;
}
