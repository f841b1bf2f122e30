#include "formats/scenario/study_folder.h"

#include <errno.h>

#include "core/limits.h"
#include "formats/json_read.h"
#include "formats/scenario/trial_log.h"
#include "formats/table/cells.h"
#include "formats/table/number.h"
#include "formats/version.h"
#include "run/wording.h"

enum {
    FORMAT_VERSION = 1,
    MOST_COLUMNS = 7
};

/* A log, and how to keep its rows. The columns start with the time, and those that hold numbers come first. */
typedef struct {
    const char *file;
    const char *columns[MOST_COLUMNS + 1];
    int numbers;
    bool in_order;
    void (*keep)(GArray *rows, const double *numbers, const char *const *texts);
} Log;

static bool find_columns(const Log *log, const ThrongCells *header, int *columns, const char *path,
                         ThrongError *error) {
    for (int i = 0; log->columns[i]; i++) {
        for (columns[i] = 0; !g_str_equal(throng_cells_get(header, columns[i]), log->columns[i]);)
            if (++columns[i] >= header->count)
                return throng_fail(error, "%s:1: has no column \"%s\"; put back the file as `throng vr` wrote it", path,
                                   log->columns[i]);
    }
    return true;
}

/* Returns the column that is at fault, or -1. */
static int take_row(const Log *log, const ThrongCells *cells, const int *columns, double *last_s, GArray *rows) {
    double numbers[MOST_COLUMNS] = {0};
    const char *texts[MOST_COLUMNS] = {0};
    char mark = 0;
    for (int i = 0; log->columns[i]; i++) {
        texts[i] = throng_cells_get(cells, columns[i]);
        if (i < log->numbers && !(throng_number_parse(texts[i], &numbers[i], &mark) && fabs(numbers[i]) < 1e10))
            return i;
    }
    if (fabs(numbers[0]) > 3600 * THRONG_MOST_TRIAL_HOURS || (log->in_order && numbers[0] < *last_s))
        return 0;
    if (!log->in_order || numbers[0] > *last_s)
        log->keep(rows, numbers, texts);
    *last_s = numbers[0];
    return -1;
}

static bool read_lines(const Log *log, FILE *file, const char *path, GArray *rows, ThrongError *error) {
    g_auto(ThrongCells) cells = {0};
    throng_cells_init(&cells, ',');
    g_autofree char *text = NULL;
    size_t room = 0;
    int columns[MOST_COLUMNS] = {0};
    double last_s = -INFINITY;
    ssize_t length = 0;
    for (int line = 1; (length = getline(&text, &room, file)) > 0 && text[length - 1] == '\n'; line++) {
        throng_cells_cut(&cells, g_strchomp(text));
        if (line == 1 && !find_columns(log, &cells, columns, path, error))
            return false;
        int fault = line > 1 && !cells.open && cells.filled ? take_row(log, &cells, columns, &last_s, rows) : -1;
        if (fault >= 0)
            return throng_fail(error, "%s:%d: %s is \"%.40s\", and should be %s; remove the row", path, line,
                               log->columns[fault], throng_cells_get(&cells, columns[fault]),
                               fault ? "a number"
                                     : throng_words("in order and within %d hours", THRONG_MOST_TRIAL_HOURS).text);
    }
    return !ferror(file) || throng_fail(error, "%s: cannot be read (%s)", path, g_strerror(errno));
}

/* A server that was killed as the trial began may have left no such file. */
static bool read_log(const Log *log, const char *folder, GArray *rows, ThrongError *error) {
    g_autofree char *path = g_build_filename(folder, log->file, NULL);
    FILE *file = fopen(path, "re");
    if (!file)
        return errno == ENOENT || throng_fail(error, "%s: cannot be read (%s)", path, g_strerror(errno));
    bool done = read_lines(log, file, path, rows, error);
    fclose(file);
    return done;
}

static GArray *rows_of(const Log *log, const char *folder, guint row_size, ThrongError *error) {
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, row_size);
    return read_log(log, folder, rows, error) ? g_steal_pointer(&rows) : NULL;
}

static void keep_pose(GArray *rows, const double *numbers, const char *const *texts) {
    (void)texts;
    ThrongRecordedPose pose = {numbers[0], {numbers[1], numbers[2]}, numbers[3], numbers[4], numbers[5], numbers[6]};
    g_array_append_val(rows, pose);
}

GArray *throng_record_poses(const ThrongRecord *record, ThrongError *error) {
    static const Log POSES = {
        "pose.csv", {"time_s", "x_m", "y_m", "heading_deg", "head_yaw_deg", "head_pitch_deg", "head_roll_deg"}, 7, true,
        keep_pose,
    };
    return rows_of(&POSES, record->folder, sizeof(ThrongRecordedPose), error);
}

static void keep_look(GArray *rows, const double *numbers, const char *const *texts) {
    ThrongGaze look = {numbers[0], numbers[1], numbers[2]};
    if (g_str_equal(texts[3], "eye"))
        g_array_append_val(rows, look);
}

GArray *throng_record_eyes(const ThrongRecord *record, ThrongError *error) {
    static const Log LOOKS = {"gaze.csv", {"time_s", "yaw_deg", "pitch_deg", "source"}, 3, true, keep_look};
    return rows_of(&LOOKS, record->folder, sizeof(ThrongGaze), error);
}

/* Without the mark that kept a spreadsheet from running it. */
static char *unguarded(const char *text) {
    return g_utf8_make_valid(text + (text[0] == '\'' && text[1] && strchr("=+-@", text[1])), -1);
}

static void keep_event(GArray *rows, const double *numbers, const char *const *texts) {
    ThrongLogged event = {numbers[0], unguarded(texts[1]), unguarded(texts[2]), unguarded(texts[3])};
    g_array_append_val(rows, event);
}

static void clear_event(void *data) {
    ThrongLogged *event = data;
    g_free(event->type);
    g_free(event->name);
    g_free(event->detail);
}

static int by_time(const void *a, const void *b) {
    double first = ((const ThrongLogged *)a)->time_s, second = ((const ThrongLogged *)b)->time_s;
    return (first > second) - (first < second);
}

const ThrongLogged *throng_record_find(const ThrongRecord *record, const char *word) {
    const ThrongLogged *named = NULL;
    for (guint i = 0; i < record->events->len; i++) {
        const ThrongLogged *event = &g_array_index(record->events, ThrongLogged, i);
        if (g_str_equal(event->type, word))
            return event;
        named = named || g_ascii_strcasecmp(event->name, word) ? named : event;
    }
    return named;
}

static void free_record(void *data) {
    ThrongRecord *record = data;
    g_free(record->folder);
    g_free(record->participant);
    g_free(record->name);
    g_free(record->device);
    g_array_unref(record->events);
    g_free(record);
}

static bool read_word(ThrongNode node, char **word) {
    *word = g_strdup(json_string_value(node.value));
    return *word || throng_node_expect(node, "a text, in quotes");
}

static bool read_count(ThrongNode node, int *count) {
    json_int_t value = json_integer_value(node.value);
    *count = (int)value;
    return (value >= 1 && value <= INT_MAX) || throng_node_expect(node, "a whole number from 1");
}

/* A note that was being typed when the server stopped follows the trial's last event. */
static void add_draft(ThrongRecord *record) {
    g_autofree char *path = g_build_filename(record->folder, THRONG_DRAFT_FILE, NULL), *text = NULL;
    if (!record->events->len || !g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
        !g_file_get_contents(path, &text, NULL, NULL))
        return;
    ThrongLogged note = {g_array_index(record->events, ThrongLogged, record->events->len - 1).time_s, g_strdup("note"),
                         g_strdup("note"), g_utf8_make_valid(text, -1)};
    g_array_append_val(record->events, note);
}

static bool read_record(ThrongRecord *record, const char *path, ThrongError *error) {
    static const Log EVENTS = {"events.csv", {"time_s", "type", "name", "detail"}, 1, false, keep_event};
    g_autoptr(json_t) json = throng_json_load(path, 1, error);
    ThrongNode root = throng_node_root(json, path, error);
    if (!json || !throng_node_version(root, FORMAT_VERSION) ||
        !read_word(throng_node_key(root, "participant"), &record->participant) ||
        !read_word(throng_node_key(root, "name"), &record->name) ||
        !read_word(throng_node_key(root, "device"), &record->device) ||
        !read_count(throng_node_key(root, "number"), &record->number) ||
        !read_count(throng_node_key(root, "attempt"), &record->attempt) ||
        !throng_node_number(throng_node_key(root, "origin_unix_s"), &record->origin_unix_s) ||
        !read_log(&EVENTS, record->folder, record->events, error))
        return false;
    record->training = json_is_true(json_object_get(json, "training"));
    const char *origin = json_string_value(json_object_get(json, "origin"));
    g_autoptr(GDateTime) moment = origin ? g_date_time_new_from_iso8601(origin, NULL) : NULL;
    record->utc_offset_s = moment ? (double)g_date_time_get_utc_offset(moment) / G_USEC_PER_SEC : 0;
    g_array_sort(record->events, by_time);
    add_draft(record);
    return true;
}

/* Trials lie two folders down. */
static bool gather(const char *folder, int depth, GPtrArray *records, ThrongError *error) {
    g_autofree char *path = g_build_filename(folder, "trial.json", NULL);
    if (depth == 2) {
        if (!g_file_test(path, G_FILE_TEST_EXISTS))
            return true;
        ThrongRecord *record = g_new0(ThrongRecord, 1);
        record->folder = g_strdup(folder);
        record->events = g_array_new(FALSE, FALSE, sizeof(ThrongLogged));
        g_array_set_clear_func(record->events, clear_event);
        g_ptr_array_add(records, record);
        return read_record(record, path, error);
    }
    g_autoptr(GError) failure = NULL;
    g_autoptr(GDir) listing = g_dir_open(folder, 0, &failure);
    if (!listing)
        return throng_fail(error, "%s; give the folder that `throng vr` wrote", failure->message);
    for (const char *name = NULL; (name = g_dir_read_name(listing));) {
        g_autofree char *inner = g_build_filename(folder, name, NULL);
        if (*name != '.' && g_file_test(inner, G_FILE_TEST_IS_DIR) && !gather(inner, depth + 1, records, error))
            return false;
    }
    return true;
}

/* The shorter id comes first, so that P2 precedes P10. */
static int by_place(const void *a, const void *b) {
    const ThrongRecord *one = *(ThrongRecord *const *)a, *other = *(ThrongRecord *const *)b;
    int order = (int)strlen(one->participant) - (int)strlen(other->participant);
    order = order ? order : strcmp(one->participant, other->participant);
    order = order ? order : one->number - other->number;
    return order ? order : one->attempt - other->attempt;
}

GPtrArray *throng_records_read(const char *study, ThrongError *error) {
    g_autoptr(GPtrArray) records = g_ptr_array_new_with_free_func(free_record);
    if (!gather(study, 0, records, error))
        return NULL;
    if (!records->len) {
        throng_fail(error, "%s: holds no trials; give the folder that `throng vr` wrote, once a trial has been run",
                    study);
        return NULL;
    }
    g_ptr_array_sort(records, by_place);
    for (guint i = 1; i < records->len; i++) {
        const ThrongRecord *one = records->pdata[i - 1], *other = records->pdata[i];
        if (by_place(&one, &other))
            continue;
        throng_fail(error, "%s and %s are the same trial of %s; move the copy out of the study", one->folder,
                    other->folder, one->participant);
        return NULL;
    }
    return g_steal_pointer(&records);
}
