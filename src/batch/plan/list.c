/* A batch's list as a table. */
#include "batch/plan/list.h"

#include "formats/table/table.h"

#define VIDEO_NAMES                                                                                                    \
    "video|videos|file|files|path|input|filename|file_name|video_file|video_path|file_path|recording|clip"

static const char *const SETUP_NAMES[THRONG_SETUP_COUNT] = {
    "scene|scenes|scene_file|scene_path",
    "calibration|camera_file|calibration_file",
    "roi|mask",
};

typedef struct {
    ThrongTable *table;
    char *base;
    int video, camera, start, date, zone, fps, setup_files[THRONG_SETUP_COUNT];
} List;

static void find_columns(List *list) {
    ThrongTable *table = list->table;
    list->video = MAX(throng_table_column(table, VIDEO_NAMES), 0);
    list->camera = throng_table_column(table, "camera|cam|camera_name|camera_id|channel");
    list->start = throng_table_column(table, "start|start_time|starttime|started|start_datetime|datetime|date_time|"
                                             "timestamp|clock|begin|time");
    list->date = throng_table_column(table, "date|start_date|day");
    list->zone = throng_table_column(table, "time_zone|timezone|tz|zone");
    list->fps = throng_table_column(table, "fps|frame_rate|framerate");
    for (int kind = 0; kind < THRONG_SETUP_COUNT; kind++)
        list->setup_files[kind] = throng_table_column(table, SETUP_NAMES[kind]);
}

static const char *cell(const List *list, int column) {
    return column < 0 || throng_table_is_missing(list->table, column) ? NULL : throng_table_text(list->table, column);
}

static bool exists(const List *list, const char *name) {
    g_autofree char *path = name ? g_canonicalize_filename(name, list->base) : NULL;
    return path && g_file_test(path, G_FILE_TEST_EXISTS);
}

/* A list from Windows has backslashes between its folders, and one from macOS may spell accents apart. */
static char *name_of(const List *list, const char *text) {
    if (exists(list, text))
        return g_strdup(text);
    g_autofree char *name = g_strdelimit(g_strdup(text), "\\", '/');
    for (int is_composed = 0; is_composed < 2; is_composed++) {
        g_autofree char *other = g_utf8_normalize(name, -1, is_composed ? G_NORMALIZE_NFC : G_NORMALIZE_NFD);
        if (exists(list, other))
            return g_steal_pointer(&other);
    }
    return g_steal_pointer(&name);
}

static bool read_start(const List *list, ThrongRecording *recording, ThrongError *error) {
    const char *date = cell(list, list->date), *time = cell(list, list->start), *zone = cell(list, list->zone);
    if (zone && !(recording->zone = throng_zone_named(zone)))
        return throng_table_fail(list->table, error, "the time zone is \"%.40s\"; write it as Europe/Berlin or +01:00",
                                 zone);
    /* A column of days beside names that hold the time states nothing more. */
    if (!time && (!date || throng_stamp_read(date, &recording->stamp)))
        return true;
    recording->time_source = "list";
    if (!time || !throng_stamp_read(time, &recording->stamp))
        return true;
    g_autofree char *text = date ? g_strconcat(date, " ", time, NULL) : g_strdup(time);
    const char *cause = throng_stamp_read(text, &recording->stamp);
    return !cause || throng_table_fail(list->table, error, "the start is \"%.60s\": %s", text, cause);
}

static bool read_fps(const List *list, ThrongRecording *recording, ThrongError *error) {
    return !cell(list, list->fps) ||
           (throng_table_number(list->table, list->fps, "the frame rate", &recording->fps, error) &&
            ((recording->fps >= 0.001 && recording->fps <= 10000) ||
             throng_table_fail(list->table, error, "the frame rate is %s; give frames a second, or leave it empty",
                               cell(list, list->fps))));
}

static bool read_row(const List *list, GPtrArray *recordings, ThrongError *error) {
    const char *video = cell(list, list->video), *camera = cell(list, list->camera);
    if (!video)
        return throng_table_fail(list->table, error, "the row names no video; fill it in or remove the row");
    if (!throng_table_has_header(list->table) && g_regex_match_simple("[,;\t].*\\.json", video, G_REGEX_RAW, 0))
        return throng_table_fail(list->table, error, "the list has no header; put one such as video,scene above it");
    if (camera && g_regex_match_simple("\\.(xml|ya?ml)$", camera, G_REGEX_CASELESS | G_REGEX_RAW, 0))
        return throng_table_fail(list->table, error,
                                 "the camera is \"%.60s\", but that column holds names; call it calibration", camera);
    g_autofree char *name = name_of(list, video);
    ThrongRecording *recording = throng_recordings_add(recordings, list->base, name, error);
    if (!recording)
        return false;
    recording->line = throng_table_line(list->table);
    recording->camera = g_strdup(camera);
    for (int kind = 0; kind < THRONG_SETUP_COUNT; kind++) {
        g_autofree char *file =
            cell(list, list->setup_files[kind]) ? name_of(list, cell(list, list->setup_files[kind])) : NULL;
        recording->setup_files[kind] = file ? g_canonicalize_filename(file, list->base) : NULL;
    }
    return read_start(list, recording, error) && read_fps(list, recording, error);
}

bool throng_batch_list_read(const char *path, GPtrArray *recordings, ThrongError *error) {
    g_autoptr(ThrongTable) table = throng_table_open_list(path, VIDEO_NAMES, error);
    if (!table)
        return false;
    g_autofree char *whole = g_canonicalize_filename(path, NULL), *base = g_path_get_dirname(whole);
    List list = {.table = table, .base = base};
    find_columns(&list);
    while (throng_table_next(table))
        if (!read_row(&list, recordings, error))
            return false;
    return throng_table_finish(table, error) &&
           (recordings->len ||
            throng_fail(error, "%s: lists no video; write the header video,scene and a row for each file", path));
}
