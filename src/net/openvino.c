#define _GNU_SOURCE /* NOLINT: for dladdr1 */
#include "net/openvino.h"

#include <dlfcn.h>
#include <link.h>

#define NAME_AND_PLACE(name) {"ov_" #name, offsetof(ThrongOpenVino, name)},
static const struct {
    const char *name;
    size_t offset;
} CALLS[] = {THRONG_OPENVINO_CALLS(NAME_AND_PLACE)};

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
/* OpenVINO's thread library opens its own parts with RTLD_DEEPBIND, at which the sanitizers abort. */
void *__interceptor_dlopen(const char *path, int flags);
void *dlopen(const char *path, int flags) {
    return __interceptor_dlopen(path, flags & ~RTLD_DEEPBIND);
}
#endif

/* An installed tree can be moved, so OpenVINO is looked for from the file that holds this code: libthrong, or the
 * program. One that is not installed uses the copy that its build unpacked. */
static char *find_library(void) {
    Dl_info info;
    struct link_map *holder = NULL;
    bool is_shared = dladdr1(CALLS, &info, (void **)&holder, RTLD_DL_LINKMAP) && *holder->l_name;
    g_autofree char *file = realpath(is_shared ? holder->l_name : "/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(file ? file : "/");
    g_autofree char *installed = g_build_filename(folder, is_shared ? "." : THRONG_LIBRARIES_FROM_PROGRAM,
                                                  "throng-openvino", THRONG_OPENVINO_LIBRARY, NULL);
    return g_file_test(installed, G_FILE_TEST_EXISTS)
               ? g_steal_pointer(&installed)
               : g_build_filename(THRONG_OPENVINO_UNPACKED, THRONG_OPENVINO_LIBRARY, NULL);
}

static bool load(ThrongOpenVino *ov, ThrongError *error) {
    g_autofree char *path = find_library();
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    for (size_t i = 0; i < G_N_ELEMENTS(CALLS); i++) {
        void *call = library ? dlsym(library, CALLS[i].name) : NULL;
        if (!call)
            return throng_fail(error, "OpenVINO cannot be opened (%s); build or install Throng again", dlerror());
        memcpy((char *)ov + CALLS[i].offset, (void *)&call, sizeof call);
    }
    if (ov->core_create(&ov->core) == OK)
        return true;
    g_autofree char *reason = throng_openvino_reason(ov);
    return throng_fail(error, "%s: OpenVINO cannot start (%s); build or install Throng again", path, reason);
}

const ThrongOpenVino *throng_openvino(ThrongError *error) {
    static GMutex mutex;
    static ThrongOpenVino ov;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
    return ov.core || load(&ov, error) ? &ov : NULL;
}

/* Its messages nest: a line for each place in its own source that passed the fault on, and then the cause. */
char *throng_openvino_reason(const ThrongOpenVino *ov) {
    const char *message = ov->get_last_err_msg();
    g_autofree char *text = g_utf8_make_valid(message ? message : "no reason given", -1);
    ov->free(message);
    g_autoptr(GRegex) places = g_regex_new("^(Exception from|Check '.*' failed at) \\S+$", G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *cause = g_regex_replace_literal(places, text, -1, 0, "", 0, NULL);
    g_auto(GStrv) words = g_regex_split_simple("\\s+", g_strstrip(cause), 0, 0);
    return g_strjoinv(" ", words);
}
