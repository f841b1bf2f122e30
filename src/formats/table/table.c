#include "formats/table/table.h"

#include <math.h>

#include "core/limits.h"
#include "formats/table/cells.h"
#include "formats/table/number.h"
#include "formats/table/table_layout.h"
#include "formats/table/text.h"
#include "formats/times/iso_time.h"

enum {
    HEAD_LINES = 200,       /* that are not idle: the layout is judged from these */
    LONGEST_HEAD = 1 << 20, /* bytes */
    WATCHED_COLUMNS = 64
};

/* Times of day that fall by this much from one row to the next have passed midnight. */
static const double MIDNIGHT_FALL_S = 20 * 3600;

/* What a column's numbers show of the mark in one such as 1,500. */
typedef struct {
    int line; /* of the first that reads as well as thousands */
    char text[12];
    bool plain_hundreds, plain_thousands; /* whether 950 has been seen, and 1500 */
} Grouping;

struct ThrongTable {
    char *path;
    ThrongText *text;
    GPtrArray *head; /* the first lines */
    ThrongTableLayout layout;
    char *preamble;
    const ThrongHeader *header; /* the one in which a column was found */
    int width, most_cells;

    ThrongCells cells;
    int lines_read, line;
    char mark; /* the decimal mark, once one has been seen */
    int mark_line;
    bool plain_wholes, padded_wholes; /* whether 950 has been seen, and 1.000 */
    bool shows_decimals;              /* a mark has been seen that cannot part thousands */
    Grouping groupings[WATCHED_COLUMNS];
    double last_time_of_day_s;
    ThrongError fault;
};

static void read_head(ThrongTable *table) {
    size_t size = 0;
    const char *line = NULL;
    for (int busy = 0; busy < HEAD_LINES && size < LONGEST_HEAD && (line = throng_text_line(table->text));) {
        g_ptr_array_add(table->head, g_strdup(line));
        busy += !throng_line_is_idle(line);
        size += strlen(line) + 1;
    }
}

static ThrongTable *open_table(const char *path, const char *names, ThrongError *error) {
    g_autoptr(ThrongTable) table = g_new0(ThrongTable, 1);
    table->path = g_strdup(path);
    table->head = g_ptr_array_new_with_free_func(g_free);
    table->text = throng_text_open(path, error);
    if (!table->text)
        return NULL;
    read_head(table);
    if (!throng_text_finish(table->text, error))
        return NULL;
    table->layout = names ? throng_layout_find_named(table->head, names) : throng_layout_find(table->head);
    GString *preamble = g_string_new(NULL);
    for (; table->lines_read < table->layout.first_row; table->lines_read++)
        g_string_append_printf(preamble, "%s\n", (char *)table->head->pdata[table->lines_read]);
    table->preamble = g_string_free(g_string_ascii_down(preamble), FALSE);
    throng_cells_init(&table->cells, table->layout.separator);
    if (table->lines_read < (int)table->head->len) {
        g_auto(ThrongCells) first = {0};
        throng_cells_init(&first, table->layout.separator);
        throng_cells_cut(&first, table->head->pdata[table->lines_read]);
        table->width = first.filled;
        table->most_cells = first.count + first.open;
    }
    table->line = table->lines_read + 1;
    return g_steal_pointer(&table);
}

ThrongTable *throng_table_open(const char *path, ThrongError *error) {
    return open_table(path, NULL, error);
}

ThrongTable *throng_table_open_list(const char *path, const char *names, ThrongError *error) {
    ThrongTable *table = open_table(path, names, error);
    if (table)
        throng_table_column(table, names);
    return table;
}

void throng_table_close(ThrongTable *table) {
    if (!table)
        return;
    throng_text_close(table->text);
    g_ptr_array_unref(table->head);
    throng_layout_clear(&table->layout);
    throng_cells_clear(&table->cells);
    g_free(table->preamble);
    g_free(table->path);
    g_free(table);
}

const char *throng_table_preamble(const ThrongTable *table) {
    return table->preamble;
}

int throng_table_width(const ThrongTable *table) {
    return table->width;
}

int throng_table_columns(const ThrongTable *table) {
    return table->most_cells;
}

bool throng_table_has_header(const ThrongTable *table) {
    return table->layout.headers->len > 0;
}

/* One quantity may stand twice in two units, of which pixels are the less useful. Other namesakes are ambiguous. */
static int among_namesakes(ThrongTable *table, int first) {
    const GPtrArray *names = table->header->names, *units = table->header->units;
    int chosen = first;
    for (int other = first + 1; other < (int)names->len; other++) {
        const char *unit = units->pdata[chosen], *other_unit = units->pdata[other];
        if (!g_str_equal(names->pdata[first], names->pdata[other]))
            continue;
        if (g_str_equal(unit, other_unit) || (*unit && !throng_is_unit(unit)) ||
            (*other_unit && !throng_is_unit(other_unit)))
            throng_fail(&table->fault, "%s: columns %d and %d are both named \"%.40s\"; rename or remove one",
                        table->path, chosen + 1, other + 1, (const char *)names->pdata[first]);
        else if (g_str_equal(unit, "px") || (!*unit && !g_str_equal(other_unit, "px")))
            chosen = other;
    }
    return chosen;
}

bool throng_table_choose_header(ThrongTable *table, const char *names) {
    for (guint i = 0; i < table->layout.headers->len; i++) {
        const ThrongHeader *header = &g_array_index(table->layout.headers, ThrongHeader, i);
        if ((!table->header || header == table->header) && throng_header_find(header, names) >= 0) {
            table->header = header;
            table->most_cells = (int)header->names->len;
            return true;
        }
    }
    return false;
}

int throng_table_column(ThrongTable *table, const char *names) {
    return throng_table_choose_header(table, names) ? among_namesakes(table, throng_header_find(table->header, names))
                                                    : -1;
}

const char *throng_table_name(const ThrongTable *table, int column) {
    bool named = table->header && column >= 0 && column < (int)table->header->names->len;
    return named ? table->header->names->pdata[column] : "";
}

void throng_table_rename(ThrongTable *table, int column, const char *name, const char *unit) {
    g_free(table->header->names->pdata[column]);
    g_free(table->header->units->pdata[column]);
    table->header->names->pdata[column] = g_strdup(name);
    table->header->units->pdata[column] = g_strdup(unit);
}

const char *throng_table_unit(const ThrongTable *table, int column) {
    bool named = table->header && column >= 0 && column < (int)table->header->units->len;
    return named ? table->header->units->pdata[column] : "";
}

static const char *next_line(ThrongTable *table) {
    bool in_head = table->lines_read < (int)table->head->len;
    const char *line = in_head ? table->head->pdata[table->lines_read] : throng_text_line(table->text);
    table->lines_read += line != NULL;
    return line;
}

/* A cell too many shifts the rest, and between blanks so does one too few. */
static bool check_width(ThrongTable *table) {
    int filled = table->cells.filled, usual = MIN(table->width, table->most_cells);
    if (filled > table->most_cells)
        return throng_table_fail(
            table, &table->fault, "the row has %d cells but the table has %d columns; look for a stray separator%s",
            filled, table->most_cells, table->layout.separator == ',' ? ", or a comma inside a number" : "");
    if (table->layout.separator == ' ' && filled < usual)
        return throng_table_fail(table, &table->fault,
                                 "the row has %d cells but the first has %d; complete or remove it", filled, usual);
    return true;
}

bool throng_table_next(ThrongTable *table) {
    const char *line = NULL;
    do
        line = table->fault.status ? NULL : next_line(table);
    while (line && throng_line_is_idle(line));
    if (!line)
        return false;
    table->line = table->lines_read;
    throng_cells_cut(&table->cells, line);
    while (table->cells.open) {
        line = table->lines_read - table->line < THRONG_MOST_LINES_IN_ROW ? next_line(table) : NULL;
        if (!line)
            return throng_table_fail(table, &table->fault, "a quotation mark is never closed; close or remove it");
        throng_cells_cut(&table->cells, line);
    }
    return check_width(table);
}

/* With three digits after every mark, 1,500 may be thousands. It most likely is beside 950, or in a tiny unit. */
static bool check_grouping(const ThrongTable *table, ThrongError *error) {
    static const char *const tiny_units[] = {"mm", "ms", "us", "μs", "ns", NULL};
    for (int column = 0; !table->shows_decimals && column < WATCHED_COLUMNS; column++) {
        const Grouping *seen = &table->groupings[column];
        if (seen->line && !seen->plain_thousands &&
            (seen->plain_hundreds || g_strv_contains(tiny_units, throng_table_unit(table, column))))
            return throng_fail(error,
                               "%s:%d: column %d has \"%s\", and nothing shows whether its mark stands for thousands "
                               "or for decimals; save the numbers without marks between thousands, or with 4 decimals",
                               table->path, seen->line, column + 1, seen->text);
    }
    return true;
}

bool throng_table_finish(const ThrongTable *table, ThrongError *error) {
    if (table->fault.status)
        *error = table->fault;
    return throng_text_finish(table->text, error) && !table->fault.status && check_grouping(table, error);
}

int throng_table_line(const ThrongTable *table) {
    return table->line;
}

const char *throng_table_text(const ThrongTable *table, int column) {
    return throng_cells_get(&table->cells, column);
}

bool throng_table_is_missing(const ThrongTable *table, int column) {
    static const char *const words[] = {"", "na", "n/a", "#n/a", "nan", "null"};
    const char *text = throng_table_text(table, column);
    for (size_t i = 0; !g_ascii_isdigit(text[*text == '-']) && i < G_N_ELEMENTS(words); i++)
        if (!g_ascii_strcasecmp(text, words[i]))
            return true;
    return false;
}

static bool parse(ThrongTable *table, int column, const char *name, double *value, char *mark, ThrongError *error) {
    const char *text = throng_table_text(table, column);
    if (!*text)
        return throng_table_fail(table, error, "%s (column %d) is empty; fill it in or remove the row", name,
                                 column + 1);
    if (!throng_number_parse(text, value, mark))
        return throng_table_fail(table, error, "%s (column %d) is \"%.40s\"; write a plain number or remove the row",
                                 name, column + 1, text);
    if (*mark && !table->mark) {
        table->mark = *mark;
        table->mark_line = table->line;
    }
    return !*mark || *mark == table->mark ||
           throng_table_fail(table, error,
                             "%s (column %d) is \"%s\", but line %d has \"%c\" for its decimal mark; use one mark, "
                             "and none between thousands",
                             name, column + 1, text, table->mark_line, table->mark);
}

/* Whether a number with a mark reads as well as thousands. */
static bool may_be_thousands(const char *text) {
    text += *text == '-' ? 1 : g_str_has_prefix(text, "−") ? strlen("−") : 0;
    size_t before = strspn(text, "0123456789");
    return *text != '0' && before >= 1 && before <= 3 && strlen(text) == before + 4 &&
           strspn(text + before + 1, "0123456789") == 3;
}

static void watch_grouping(ThrongTable *table, int column, double value, char mark) {
    Grouping *seen = &table->groupings[column];
    const char *text = throng_table_text(table, column);
    if (!mark) {
        seen->plain_hundreds |= fabs(value) >= 100;
        seen->plain_thousands |= fabs(value) >= 1000;
    } else if (!may_be_thousands(text)) {
        table->shows_decimals = true;
    } else if (!seen->line) {
        seen->line = table->line;
        g_strlcpy(seen->text, text, sizeof seen->text);
    }
}

bool throng_table_number(ThrongTable *table, int column, const char *name, double *value, ThrongError *error) {
    char mark = 0;
    if (!parse(table, column, name, value, &mark, error))
        return false;
    if (!table->shows_decimals && column < WATCHED_COLUMNS)
        watch_grouping(table, column, *value, mark);
    return true;
}

bool throng_table_time(ThrongTable *table, int column, const char *name, double unit_s, double *seconds,
                       ThrongError *error) {
    const char *text = throng_table_text(table, column);
    if (!strchr(text, ':')) {
        double number = 0;
        bool read = throng_table_number(table, column, name, &number, error);
        *seconds = number * unit_s;
        return read;
    }
    if (throng_iso_time_parse(text, seconds))
        return true;
    if (!throng_time_of_day_parse(text, seconds))
        return throng_table_fail(table, error,
                                 "%s (column %d) is \"%.40s\"; write it in seconds, as 17:30:05.2, or with the year "
                                 "first, as 2026-05-01 17:30:05.2",
                                 name, column + 1, text);
    double fall_s = table->last_time_of_day_s - *seconds;
    table->last_time_of_day_s = *seconds;
    return fall_s < MIDNIGHT_FALL_S ||
           throng_table_fail(table, error, "%s (column %d) passes midnight at \"%s\"; put the date before each time",
                             name, column + 1, text);
}

bool throng_table_point(ThrongTable *table, int x_column, int y_column, ThrongPoint *at, ThrongError *error) {
    return throng_table_number(table, x_column, "x", &at->x, error) &&
           throng_table_number(table, y_column, "y", &at->y, error);
}

static bool refuse_thousands(const ThrongTable *table, int column, const char *name, ThrongError *error) {
    return throng_table_fail(table, error,
                             "%s (column %d) is \"%s\", and a mark may stand for thousands or for decimals here; write "
                             "whole numbers without one",
                             name, column + 1, throng_table_text(table, column));
}

bool throng_table_amount(ThrongTable *table, int column, const char *name, double *value, ThrongError *error) {
    char mark = 0;
    if (!parse(table, column, name, value, &mark, error))
        return false;
    return !mark || !may_be_thousands(throng_table_text(table, column)) || refuse_thousands(table, column, name, error);
}

bool throng_table_whole(ThrongTable *table, int column, const char *name, int *value, ThrongError *error) {
    double number = 0;
    char mark = 0;
    if (!parse(table, column, name, &number, &mark, error))
        return false;
    /* 1.000 is one only where every whole number is written so. */
    const char *text = throng_table_text(table, column);
    table->plain_wholes |= !mark;
    table->padded_wholes |= mark && may_be_thousands(text);
    if (table->padded_wholes && (table->plain_wholes || table->mark == ','))
        return refuse_thousands(table, column, name, error);
    if (number != floor(number) || fabs(number) > THRONG_LARGEST_WHOLE)
        return throng_table_fail(table, error,
                                 "%s (column %d) is \"%.40s\"; it must be a whole number of at most 1000 million", name,
                                 column + 1, text);
    *value = (int)number;
    return true;
}

bool throng_table_fail(const ThrongTable *table, ThrongError *error, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *message = throng_vformat(format, values);
    va_end(values);
    /* Thousands that were read as decimals may well be the cause. */
    return check_grouping(table, error) && throng_fail(error, "%s:%d: %s", table->path, table->line, message);
}
