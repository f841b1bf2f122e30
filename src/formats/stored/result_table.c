#include "formats/stored/result_table.h"

#include <math.h>

/* These hold names, even if a user has called a zone "1" or the table is empty. */
static const char *const TEXT_COLUMNS[] = {"zone",
                                           "zones",
                                           "line",
                                           "name",
                                           "exit",
                                           "kind",
                                           "level",
                                           "gate",
                                           "unit",
                                           "direction",
                                           "start_time",
                                           "end_time",
                                           "level_of_service",
                                           NULL};
static const char *const WHOLE_COLUMNS[] = {"id", "frame", "group", "flow", "segment", "seed", "source", "sink", NULL};

typedef struct {
    char *name;
    ThrongColumnKind kind;
    GArray *cells; /* of double, or of const char * for text */
} Column;

struct ThrongResultTable {
    GArray *columns;
    int rows;
    GStringChunk *texts;
};

static void clear_column(void *opaque) {
    Column *column = opaque;
    g_free(column->name);
    g_array_unref(column->cells);
}

ThrongResultTable *throng_result_table_new(void) {
    ThrongResultTable *table = g_new(ThrongResultTable, 1);
    *table =
        (ThrongResultTable){.columns = g_array_new(FALSE, FALSE, sizeof(Column)), .texts = g_string_chunk_new(1024)};
    g_array_set_clear_func(table->columns, clear_column);
    return table;
}

void throng_result_table_free(ThrongResultTable *table) {
    if (!table)
        return;
    g_array_unref(table->columns);
    g_string_chunk_free(table->texts);
    g_free(table);
}

static Column *column_at(const ThrongResultTable *table, int index) {
    return &g_array_index(table->columns, Column, index);
}

static GArray *new_cells(ThrongColumnKind kind) {
    return g_array_new(FALSE, FALSE, kind == THRONG_COLUMN_TEXT ? sizeof(const char *) : sizeof(double));
}

static void append_unknown(Column *column) {
    if (column->kind == THRONG_COLUMN_TEXT)
        g_array_append_vals(column->cells, &(const char *){NULL}, 1);
    else
        g_array_append_vals(column->cells, &(double){NAN}, 1);
}

static int find(const ThrongResultTable *table, const char *name) {
    int index = (int)table->columns->len - 1;
    while (index >= 0 && !g_str_equal(column_at(table, index)->name, name))
        index--;
    return index;
}

int throng_result_table_column(ThrongResultTable *table, const char *name) {
    int index = find(table, name);
    if (index >= 0)
        return index;
    ThrongColumnKind kind = g_strv_contains(TEXT_COLUMNS, name)    ? THRONG_COLUMN_TEXT
                            : g_strv_contains(WHOLE_COLUMNS, name) ? THRONG_COLUMN_WHOLE
                                                                   : THRONG_COLUMN_NUMBER;
    Column column = {g_strdup(name), kind, new_cells(kind)};
    for (int row = 0; row < table->rows; row++)
        append_unknown(&column);
    return (int)g_array_append_val(table->columns, column)->len - 1;
}

void throng_result_table_add_row(ThrongResultTable *table) {
    table->rows++;
    for (guint i = 0; i < table->columns->len; i++)
        append_unknown(column_at(table, (int)i));
}

static const char *text_of_number(ThrongResultTable *table, double value) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return isnan(value) ? NULL
                        : g_string_chunk_insert_const(table->texts, g_ascii_formatd(text, sizeof text, "%.15g", value));
}

void throng_result_table_set_number(ThrongResultTable *table, int index, double value) {
    Column *column = column_at(table, index);
    if (column->kind == THRONG_COLUMN_TEXT) {
        g_array_index(column->cells, const char *, table->rows - 1) = text_of_number(table, value);
        return;
    }
    if (!isnan(value) && (value != round(value) || fabs(value) > G_MAXINT || column->kind == THRONG_COLUMN_TRUTH))
        column->kind = THRONG_COLUMN_NUMBER;
    g_array_index(column->cells, double, table->rows - 1) = value;
}

void throng_result_table_set_truth(ThrongResultTable *table, int index, bool value) {
    throng_result_table_set_number(table, index, value);
    Column *column = column_at(table, index);
    if (column->kind != THRONG_COLUMN_TEXT)
        column->kind = THRONG_COLUMN_TRUTH;
}

void throng_result_table_set_text(ThrongResultTable *table, int index, const char *text) {
    Column *column = column_at(table, index);
    if (column->kind != THRONG_COLUMN_TEXT) {
        g_autoptr(GArray) numbers = column->cells;
        column->kind = THRONG_COLUMN_TEXT;
        column->cells = g_array_set_size(new_cells(column->kind), table->rows);
        for (int row = 0; row < table->rows; row++)
            g_array_index(column->cells, const char *, row) =
                text_of_number(table, g_array_index(numbers, double, row));
    }
    g_array_index(column->cells, const char *, table->rows - 1) = g_string_chunk_insert_const(table->texts, text);
}

void throng_result_table_set_cell(ThrongResultTable *table, int index, const char *cell) {
    if (!*cell)
        return;
    char *end = NULL;
    double value = g_ascii_strtod(cell, &end);
    bool is_name = column_at(table, index)->kind == THRONG_COLUMN_TEXT;
    if (!is_name && !*end)
        throng_result_table_set_number(table, index, value);
    else if (!is_name && (g_str_equal(cell, "true") || g_str_equal(cell, "false")))
        throng_result_table_set_truth(table, index, *cell == 't');
    else /* without the apostrophe that keeps a spreadsheet from taking a name for a formula */
        throng_result_table_set_text(table, index, cell + (cell[0] == '\'' && cell[1] && strchr("=+-@\t\r", cell[1])));
}

bool throng_result_column(const ThrongResultTable *table, int index, ThrongResultColumn *result) {
    if (index < 0 || index >= (int)table->columns->len)
        return false;
    const Column *column = column_at(table, index);
    const void *cells = column->cells->data;
    bool is_text = column->kind == THRONG_COLUMN_TEXT;
    *result =
        (ThrongResultColumn){column->name, column->kind, table->rows, is_text ? NULL : cells, is_text ? cells : NULL};
    return true;
}

bool throng_result_column_named(const ThrongResultTable *table, const char *name, ThrongResultColumn *column) {
    return throng_result_column(table, find(table, name), column);
}
