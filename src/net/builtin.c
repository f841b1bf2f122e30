/* The built-in networks. Each is a small ONNX graph whose weights are byte ranges of the hub's files. OpenVINO reads
 * those only from the graph's own folder, and follows no link out of it, so the graph is written beside them. */
#include "net/net.h"

#include "net/graphs.h"
#include "net/weights.h"

enum {
    DIGEST_CHARACTERS = 12,
    RETRY_AFTER_S = 120,
};

static const char *const NAMES[THRONG_NET_COUNT] = {[THRONG_NET_BOXES] = "boxes", [THRONG_NET_CROWD] = "crowd"};

static bool uses(ThrongGraph graph, const ThrongWeights *weights) {
    size_t length = strlen(weights->file);
    for (size_t at = 0; at + length <= graph.size; at++)
        if (graph.bytes[at] == weights->file[0] && !memcmp(graph.bytes + at, weights->file, length))
            return true;
    return false;
}

/* Behind a firewall each attempt waits for its time-out, and one analysis asks for a network several times. */
static bool fetch_unless_just_failed(const ThrongWeights *weights, const char *folder, ThrongProgress progress,
                                     bool *abandoned, ThrongError *error) {
    static GMutex mutex;
    static ThrongError failure;
    static gint64 retry_us;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
    if (g_get_monotonic_time() >= retry_us) {
        if (throng_weights_fetch(weights, folder, progress, abandoned, &failure))
            return true;
        retry_us = *abandoned ? 0 : g_get_monotonic_time() + RETRY_AFTER_S * G_USEC_PER_SEC;
    }
    *error = failure;
    return false;
}

static bool get_weights(ThrongGraph graph, ThrongProgress progress, bool *unavailable, ThrongError *error) {
    const char *own = throng_own_models_folder();
    g_autofree char *folder = throng_models_folder();
    for (const ThrongWeights *weights = throng_weights; weights < throng_weights + THRONG_WEIGHTS_COUNT; weights++) {
        if (!uses(graph, weights) || throng_weights_present(weights, folder))
            continue;
        bool abandoned = false;
        if (own)
            throng_fail(error, "THRONG_MODELS names %s, which has no whole %s; run `throng models --fetch`", own,
                        weights->file);
        else if (fetch_unless_just_failed(weights, folder, progress, &abandoned, error))
            continue;
        *unavailable = !abandoned;
        return false;
    }
    return true;
}

/* Its name follows its content, so that several versions of Throng can share a folder. */
static char *write_graph(ThrongGraph graph, const char *folder) {
    g_autofree char *digest = g_compute_checksum_for_data(G_CHECKSUM_SHA1, (const guchar *)graph.bytes, graph.size);
    g_autofree char *path = g_strdup_printf("%s/.%s-%.*s.onnx", folder, graph.name, DIGEST_CHARACTERS, digest);
    g_autofree char *there = NULL;
    gsize size = 0;
    bool written =
        (g_file_get_contents(path, &there, &size, NULL) && size == graph.size && !memcmp(there, graph.bytes, size)) ||
        g_file_set_contents(path, graph.bytes, (gssize)graph.size, NULL);
    return written ? g_steal_pointer(&path) : NULL;
}

static bool has_links(ThrongGraph graph, const char *folder) {
    for (int i = 0; i < THRONG_WEIGHTS_COUNT; i++) {
        g_autofree char *path = g_build_filename(folder, throng_weights[i].file, NULL);
        if (uses(graph, &throng_weights[i]) && g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            return true;
    }
    return false;
}

/* A folder that is read-only, or holds links, cannot be used as it is: then the weights are copied to the cache. */
static char *place_graph(ThrongGraph graph, ThrongError *error) {
    g_autofree char *folder = throng_models_folder(), *cache = throng_models_cache();
    char *path = has_links(graph, folder) ? NULL : write_graph(graph, folder);
    if (path)
        return path;
    for (int i = 0; i < THRONG_WEIGHTS_COUNT; i++)
        if (uses(graph, &throng_weights[i]) && !throng_weights_copy(&throng_weights[i], folder, cache, error))
            return NULL;
    path = write_graph(graph, cache);
    if (!path)
        throng_fail(error,
                    "%s: the network %s cannot be written there; set THRONG_MODELS to a folder that you can write",
                    cache, graph.name);
    return path;
}

/* The graph that is compiled in, or the user's own in its place. */
typedef struct {
    ThrongGraph graph;
    char *own_path, *own_bytes;
} Source;

static void source_clear(Source *source) {
    g_free(source->own_path);
    g_free(source->own_bytes);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Source, source_clear)

static bool find_source(const char *name, Source *source, ThrongError *error) {
    const char *own = throng_own_models_folder();
    g_autofree char *replacement = own ? g_strdup_printf("%s/%s.onnx", own, name) : NULL;
    if (replacement && g_file_test(replacement, G_FILE_TEST_EXISTS)) {
        gsize size = 0;
        g_autoptr(GError) failure = NULL;
        source->own_path = g_steal_pointer(&replacement);
        if (!g_file_get_contents(source->own_path, &source->own_bytes, &size, &failure))
            return throng_fail(error, "%s", failure->message);
        source->graph = (ThrongGraph){source->own_path, source->own_bytes, size};
        return true;
    }
    const ThrongGraph *graph = throng_graphs;
    while (graph->name && !g_str_equal(graph->name, name))
        graph++;
    source->graph = *graph;
    return graph->name ||
           throng_fail(error, "this build lacks data/networks/%s.onnx; build Throng again from a whole checkout", name);
}

bool throng_net_fetch(ThrongProgress progress, bool *unavailable, ThrongError *error) {
    *unavailable = false;
    for (int which = 0; which < THRONG_NET_COUNT; which++) {
        g_auto(Source) source = {0};
        if (!find_source(NAMES[which], &source, error) || !get_weights(source.graph, progress, unavailable, error))
            return false;
    }
    return true;
}

static ThrongNet *open_builtin(const char *name, ThrongProgress progress, bool *unavailable, ThrongError *error) {
    g_auto(Source) source = {0};
    if (!find_source(name, &source, error) || !get_weights(source.graph, progress, unavailable, error))
        return NULL;
    g_autofree char *path = source.own_path ? g_strdup(source.own_path) : place_graph(source.graph, error);
    return path ? throng_net_open(path, THRONG_NET_CACHED, error) : NULL;
}

ThrongNet *throng_net_builtin(ThrongBuiltinNet which, ThrongProgress progress, bool *unavailable, ThrongError *error) {
    static GMutex mutex;
    static ThrongNet *nets[THRONG_NET_COUNT];
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
    *unavailable = false;
    if (!nets[which])
        nets[which] = open_builtin(NAMES[which], progress, unavailable, error);
    return nets[which];
}
