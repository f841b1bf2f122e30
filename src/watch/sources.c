#include "watch/sources.h"

#include "core/limits.h"
#include "formats/table/table.h"

#define ADDRESS_NAMES "source|address|url|rtsp|stream|video|file|input"

static const char UNCLEAR_HOST[] = "camera";

char *throng_address_label(const char *address) {
    const char *scheme = g_uri_peek_scheme(address);
    if (!scheme || !g_str_has_prefix(address + strlen(scheme), "://"))
        return NULL;
    const char *host = address + strlen(scheme) + strlen("://"), *end = host + strcspn(host, "/?#");
    const char *at = strrchr(host, '@');
    host = at && at < end ? at + 1 : host;
    g_autofree char *place = g_strndup(host, end - host);
    bool is_plain = g_regex_match_simple("^([\\w.-]+|\\[[[:xdigit:]:.]+\\])(:\\d{1,5})?$", place,
                                         G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0);
    if (at > end)
        return is_plain ? g_strconcat(scheme, "://", UNCLEAR_HOST, NULL) : NULL;
    return is_plain ? g_strconcat(scheme, "://", place, NULL) : NULL;
}

static void free_source(void *opaque) {
    ThrongLiveSource *source = opaque;
    char *texts[] = {source->address,       source->label,          source->name,
                     source->options.scene, source->options.camera, source->options.roi};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_free(source);
}

/* Whether it may be an address, however mistyped, and so must not be repeated. */
static bool may_hold_password(const char *text) {
    return strpbrk(text, ":@=?") && !g_file_test(text, G_FILE_TEST_EXISTS);
}

/* `place` says where the source was given. */
static bool set_address(ThrongLiveSource *source, const char *address, const char *place, ThrongError *error) {
    source->is_file = !may_hold_password(address);
    if (source->is_file) {
        source->address = g_strdup(address);
        source->label = g_strdup(address);
        return g_file_test(address, G_FILE_TEST_EXISTS) ||
               throng_fail(error,
                           "%s: there is no file \"%s\"; give a video file or an address that begins with rtsp://",
                           place, address);
    }
    if (g_ascii_strncasecmp(address, "rtsp://", strlen("rtsp://")))
        return throng_fail(error,
                           "%s: is neither a file nor an address that begins with rtsp:// (it is not repeated here, as "
                           "it may hold a password)",
                           place);
    source->address = g_strconcat("rtsp", address + strlen("rtsp"), NULL);
    source->label = throng_address_label(source->address);
    return source->label || throng_fail(error,
                                        "%s: the address has no clear host and port; write it as "
                                        "rtsp://user:password@host:554/path, with / ? and # in the password as %%2F "
                                        "%%3F and %%23",
                                        place);
}

static bool is_taken(const GPtrArray *sources, const char *name) {
    for (guint i = 0; i < sources->len; i++) {
        const char *other = ((const ThrongLiveSource *)sources->pdata[i])->name;
        if (other && !g_ascii_strcasecmp(other, name))
            return true;
    }
    return false;
}

/* The folder also holds files of these kinds. */
static bool suits_folder(const char *name) {
    return g_utf8_validate(name, -1, NULL) && strlen(name) <= THRONG_LONGEST_CAMERA_NAME &&
           g_regex_match_simple("^(?![.\\s=+@-])[^/\\\\:\\p{Cc}]+(?<!\\.jsonl|\\.csv)$", name,
                                G_REGEX_CASELESS | G_REGEX_DOLLAR_ENDONLY, 0);
}

static char *default_name(const GPtrArray *sources, const ThrongLiveSource *source) {
    g_autofree char *stem =
        source->is_file ? g_filename_display_basename(source->label) : g_strdup(source->label + strlen("rtsp://"));
    char *dot = strrchr(stem, '.');
    if (source->is_file && dot)
        *dot = '\0';
    g_strdelimit(stem, ":", '-');
    const char *base = suits_folder(stem) ? stem : UNCLEAR_HOST;
    char *name = g_strdup(base);
    for (int number = 2; is_taken(sources, name); number++) {
        g_free(name);
        name = g_strdup_printf("%s-%d", base, number);
    }
    return name;
}

static bool set_name(const GPtrArray *sources, ThrongLiveSource *source, const char *name, const char *place,
                     ThrongError *error) {
    if (!name || !*name)
        return true;
    if (!suits_folder(name))
        return throng_fail(error,
                           "%s: the name is also a folder's; give one of up to %d bytes, without / \\ or :, that "
                           "begins with a letter or a digit",
                           place, THRONG_LONGEST_CAMERA_NAME);
    if (is_taken(sources, name))
        return throng_fail(error, "%s: another source is called \"%s\"; give each a name of its own", place, name);
    source->name = g_strdup(name);
    return true;
}

static bool check_files(const ThrongOptions *options, const char *place, ThrongError *error) {
    const char *paths[] = {options->scene, options->camera, options->roi};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
        if (paths[i] && may_hold_password(paths[i]))
            return throng_fail(error, "%s: its scene, camera or roi is no file; put its address under \"source\"",
                               place);
    if (options->roi && !g_file_test(options->roi, G_FILE_TEST_IS_REGULAR))
        return throng_fail(error, "%s: there is no mask \"%s\"; check the name", place, options->roi);
    g_autoptr(ThrongScene) scene = throng_scene_read(options->scene, options->camera, options->settings.camera, error);
    return scene;
}

static char *own_or(const char *own, const char *usual) {
    return g_strdup(own && *own ? own : usual);
}

static bool add_source(GPtrArray *sources, const ThrongWatchSource *given, const ThrongOptions *options,
                       const char *place, ThrongError *error) {
    if (sources->len == THRONG_MOST_CAMERAS)
        return throng_fail(error, "%s: one watch takes %d sources; start another for the rest", place,
                           THRONG_MOST_CAMERAS);
    if (!given->address || !*given->address)
        return throng_fail(error, "%s: has no address; give a video file or one that begins with rtsp://", place);
    ThrongLiveSource *source = g_new(ThrongLiveSource, 1);
    *source = (ThrongLiveSource){.options = *options};
    source->options.threads = 1;
    source->options.scene = own_or(given->scene, options->scene);
    source->options.camera = own_or(given->camera, options->camera);
    source->options.roi = own_or(given->roi, options->roi);
    g_ptr_array_add(sources, source);
    return set_address(source, given->address, place, error) && set_name(sources, source, given->name, place, error) &&
           check_files(&source->options, place, error);
}

/* Paths in a list start from its folder. */
static char *path_in(const ThrongTable *table, int column, const char *folder) {
    const char *text = column < 0 ? "" : throng_table_text(table, column);
    if (!*text || g_path_is_absolute(text))
        return g_strdup(text);
    g_autofree char *path = g_build_filename(folder, text, NULL);
    return may_hold_password(path) ? g_strdup(text) : g_steal_pointer(&path);
}

static bool add_list(GPtrArray *sources, const char *path, const ThrongOptions *options, ThrongError *error) {
    if (may_hold_password(path))
        return throng_fail(error, "the list is no file; give a CSV file with a column \"source\"");
    g_autoptr(ThrongTable) table = throng_table_open_list(path, ADDRESS_NAMES, error);
    if (!table)
        return false;
    g_autofree char *folder = g_path_get_dirname(path);
    int address = MAX(throng_table_column(table, ADDRESS_NAMES), 0), name = throng_table_column(table, "name");
    int scene = throng_table_column(table, "scene|scene_file"), roi = throng_table_column(table, "roi|mask");
    /* A column "camera" holds names, unless another does. */
    int camera = throng_table_column(table, name < 0 ? "camera_file|calibration" : "camera_file|calibration|camera");
    name = name < 0 ? throng_table_column(table, "camera") : name;
    guint before = sources->len;
    while (throng_table_next(table)) {
        g_autofree char *place = g_strdup_printf("%s:%d", path, throng_table_line(table));
        g_autofree char *address_path = path_in(table, address, folder), *scene_path = path_in(table, scene, folder);
        g_autofree char *camera_path = path_in(table, camera, folder), *roi_path = path_in(table, roi, folder);
        ThrongWatchSource given = {address_path, name < 0 ? NULL : throng_table_text(table, name), scene_path,
                                   camera_path, roi_path};
        if (!add_source(sources, &given, options, place, error))
            return false;
    }
    return throng_table_finish(table, error) &&
           (sources->len > before || throng_fail(error, "%s: lists no source; give a row for each camera", path));
}

GPtrArray *throng_sources_gather(const ThrongWatchJob *job, const ThrongOptions *options, ThrongError *error) {
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func(free_source);
    for (int i = 0; i < job->source_count; i++) {
        g_autofree char *place = g_strdup_printf("source %d", i + 1);
        if (!add_source(sources, &job->sources[i], options, place, error))
            return NULL;
    }
    if (job->list && !add_list(sources, job->list, options, error))
        return NULL;
    if (!sources->len) {
        throng_misuse(error, "there is nothing to watch; give a source or a list");
        return NULL;
    }
    for (guint i = 0; i < sources->len; i++) {
        ThrongLiveSource *source = sources->pdata[i];
        source->name = source->name ? source->name : default_name(sources, source);
    }
    return g_steal_pointer(&sources);
}
