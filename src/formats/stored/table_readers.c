#include "formats/stored/table_readers.h"

#include "formats/table/cells.h"
#include "formats/table/text.h"

typedef struct {
    ThrongResultTable *table;
    const char *path;
    int line, columns;
    ThrongClock clock;
} Reading;

/* False if the cells are not a row of that file. */
typedef bool RowReader(Reading *reading, const ThrongCells *cells);

static bool complain(const Reading *reading, ThrongError *error) {
    return throng_fail(error, "%s:%d: is damaged or cut short; copy the run again, or analyse the input again",
                       reading->path, reading->line);
}

static bool read_rows(Reading reading, char separator, RowReader *read_row, ThrongError *error) {
    g_autoptr(ThrongText) text = throng_text_open(reading.path, error);
    g_auto(ThrongCells) cells = {0};
    throng_cells_init(&cells, separator);
    for (const char *line; text && (line = throng_text_line(text));) {
        reading.line++;
        throng_cells_cut(&cells, line);
        if (!cells.open && cells.filled && !read_row(&reading, &cells))
            return complain(&reading, error);
    }
    return text && throng_text_finish(text, error) && (!cells.open || complain(&reading, error));
}

static bool read_csv_row(Reading *reading, const ThrongCells *cells) {
    if (!reading->columns) {
        for (; reading->columns < cells->count; reading->columns++)
            if (throng_result_table_column(reading->table, throng_cells_get(cells, reading->columns)) !=
                reading->columns)
                return false;
        return true;
    }
    throng_result_table_add_row(reading->table);
    for (int i = 0; i < reading->columns; i++)
        throng_result_table_set_cell(reading->table, i, throng_cells_get(cells, i));
    return cells->count == reading->columns;
}

bool throng_result_read_csv(ThrongResultTable *table, const char *path, ThrongError *error) {
    return read_rows((Reading){.table = table, .path = path}, ',', read_csv_row, error);
}

static bool parse_numbers(const ThrongCells *cells, double *numbers, int count) {
    for (int i = 0; i < count; i++) {
        char *end = NULL;
        numbers[i] = g_ascii_strtod(throng_cells_get(cells, i), &end);
        if (*end || i >= cells->filled)
            return false;
    }
    return true;
}

static bool add_numbers(const Reading *reading, const double *numbers) {
    throng_result_table_add_row(reading->table);
    for (int i = 0; i < reading->columns; i++)
        throng_result_table_set_number(reading->table, i, numbers[i]);
    return true;
}

static Reading reading_of(ThrongResultTable *table, const char *path, ThrongClock clock, const char *names) {
    Reading reading = {.table = table, .path = path, .clock = clock};
    g_auto(GStrv) list = g_strsplit(names, ",", -1);
    for (; list[reading.columns]; reading.columns++)
        throng_result_table_column(table, list[reading.columns]);
    return reading;
}

static bool read_position(Reading *reading, const ThrongCells *cells) {
    double v[5];
    return parse_numbers(cells, v, G_N_ELEMENTS(v)) &&
           add_numbers(reading, (double[]){v[0], v[1], throng_clock_time(reading->clock, v[1]), v[2], v[3], v[4]});
}

bool throng_result_read_trajectories(ThrongResultTable *table, const char *path, ThrongClock clock,
                                     ThrongError *error) {
    return read_rows(reading_of(table, path, clock, "id,frame,time_s,x_m,y_m,z_m"), ' ', read_position, error);
}

/* MOTChallenge counts pixels from 1. */
static bool read_box(Reading *reading, const ThrongCells *cells) {
    double v[7];
    return parse_numbers(cells, v, G_N_ELEMENTS(v)) &&
           add_numbers(reading, (double[]){v[1], v[0], v[2] - 1, v[3] - 1, v[4], v[5], v[6]});
}

bool throng_result_read_boxes(ThrongResultTable *table, const char *path, ThrongError *error) {
    return read_rows(reading_of(table, path, (ThrongClock){0}, "id,frame,left_px,top_px,width_px,height_px,confidence"),
                     ',', read_box, error);
}

bool throng_result_read_lines(ThrongResultTable *table, const char *path, ThrongError *error) {
    g_autoptr(ThrongText) text = throng_text_open(path, error);
    Reading reading = {.path = path};
    for (const char *line; text && (line = throng_text_line(text));) {
        reading.line++;
        g_autoptr(json_t) object = json_loads(line, 0, NULL);
        if (json_is_object(object))
            throng_result_add_object(table, object);
        else if (*line)
            return complain(&reading, error);
    }
    return text && throng_text_finish(text, error);
}

static void set_point(ThrongResultTable *table, const char *name, const char *unit, const json_t *point) {
    for (int axis = 0; axis < 2; axis++) {
        g_autofree char *column = g_strdup_printf("%.*s_%c%s", (int)(unit - name), name, "xy"[axis], unit);
        if (json_is_number(json_array_get(point, axis)))
            throng_result_table_set_number(table, throng_result_table_column(table, column),
                                           json_number_value(json_array_get(point, axis)));
    }
}

static void set_list(ThrongResultTable *table, const char *name, const json_t *list) {
    const char *unit = strrchr(name, '_');
    if (unit && (g_str_equal(unit, "_m") || g_str_equal(unit, "_px"))) {
        set_point(table, name, unit, list);
        return;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        g_string_append(text, i ? ", " : "");
        if (json_is_integer(item))
            g_string_append_printf(text, "%" JSON_INTEGER_FORMAT, json_integer_value(item));
        else if (json_is_string(item))
            g_string_append(text, json_string_value(item));
        else
            return;
    }
    if (text->len)
        throng_result_table_set_text(table, throng_result_table_column(table, name), text->str);
}

static void set_members(ThrongResultTable *table, const char *prefix, json_t *object) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(object, key, value) {
        g_autofree char *name = g_strconcat(prefix, *prefix ? "_" : "", key, NULL);
        if (json_is_object(value) && !g_str_equal(key, "scale"))
            set_members(table, name, value);
        else if (json_is_array(value))
            set_list(table, name, value);
        else if (json_is_string(value))
            throng_result_table_set_text(table, throng_result_table_column(table, name), json_string_value(value));
        else if (json_is_boolean(value))
            throng_result_table_set_truth(table, throng_result_table_column(table, name), json_is_true(value));
        else if (json_is_number(value))
            throng_result_table_set_number(table, throng_result_table_column(table, name), json_number_value(value));
        else if (json_is_null(value))
            throng_result_table_column(table, name);
    }
}

void throng_result_add_object(ThrongResultTable *table, json_t *object) {
    throng_result_table_add_row(table);
    set_members(table, "", object);
}
