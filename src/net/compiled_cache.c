#include "net/compiled_cache.h"

#include <glib/gstdio.h>
#include <time.h>
#include <utime.h>

#include "core/files/digest.h"

#define PREFIX ".compiled-"

enum {
    DIGEST_CHARACTERS = 16,
    KEPT_UNUSED_S = 14 * 24 * 3600,
};

/* Machines of several kinds may share a home folder, and what is compiled for one may not run on another. */
static char *cpu_features(void) {
    g_autofree char *text = NULL;
    g_file_get_contents("/proc/cpuinfo", &text, NULL, NULL);
    g_autoptr(GRegex) line = g_regex_new("^(flags|Features)\\s*:.*", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(line, text ? text : "", 0, &match) ? g_match_info_fetch(match, 0) : g_strdup("");
}

/* OpenVINO itself goes by the path and the time of the graph, and writes anew if either has changed. */
static char *place_for(const char *graph_path, const char *parent) {
    GStatBuf status = {0};
    g_stat(graph_path, &status);
    g_autofree char *whole_path = g_canonicalize_filename(graph_path, NULL);
    g_autofree char *content = throng_files_digest(&graph_path, 1), *features = cpu_features();
    g_autofree char *key = g_strdup_printf("%s %ld %s %s %s", whole_path, (long)status.st_mtime, content, features,
                                           THRONG_OPENVINO_LIBRARY);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, key, -1);
    return g_strdup_printf("%s/" PREFIX "%.*s", parent, DIGEST_CHARACTERS, digest);
}

ThrongCompiledCache throng_compiled_cache_open(const char *graph_path) {
    g_autofree char *parent = g_path_get_dirname(graph_path);
    ThrongCompiledCache cache = {.place = place_for(graph_path, parent)};
    if (g_file_test(cache.place, G_FILE_TEST_IS_DIR))
        cache.folder = g_strdup(g_utime(cache.place, NULL) ? "" : cache.place);
    else if (throng_scratch_make(&cache.scratch, parent))
        cache.folder = g_build_filename(cache.scratch.path, "new", NULL);
    else
        cache.folder = g_strdup("");
    return cache;
}

/* What is moved into the scratch folder goes with it. */
static void discard_unused(const ThrongCompiledCache *cache) {
    g_autofree char *parent = g_path_get_dirname(cache->place);
    g_autoptr(GDir) entries = g_dir_open(parent, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(parent, name, NULL);
        g_autofree char *discarded = g_build_filename(cache->scratch.path, name, NULL);
        GStatBuf status;
        if (g_str_has_prefix(name, PREFIX) && !g_stat(path, &status) && status.st_mtime < time(NULL) - KEPT_UNUSED_S)
            g_rename(path, discarded);
    }
}

void throng_compiled_cache_close(ThrongCompiledCache *cache, bool compiled) {
    if (cache->scratch.path && compiled && !g_rename(cache->folder, cache->place))
        discard_unused(cache);
    throng_scratch_clear(&cache->scratch);
    g_free(cache->folder);
    g_free(cache->place);
}
