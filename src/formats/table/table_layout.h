/* How a table is laid out, judged from its first lines: the separator, the first row, and the lines that name columns.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* A line above the first row, cut into a name and a unit for each column: "X (m)" is "x" and "m". */
typedef struct {
    GPtrArray *names, *units;
} ThrongHeader;

typedef struct {
    char separator;
    int first_row;   /* an index into the lines; their number if there is no row */
    GArray *headers; /* of ThrongHeader, the nearest to the first row first */
} ThrongTableLayout;

ThrongTableLayout throng_layout_find(const GPtrArray *lines);
/* For a table that need not hold numbers. The header is the line with one of the `names`; without one, no line is cut.
 */
ThrongTableLayout throng_layout_find_named(const GPtrArray *lines, const char *names);
void throng_layout_clear(ThrongTableLayout *layout);

/* The first column under the first of `names` that the header has, or -1. They are as for throng_table_column. */
int throng_header_find(const ThrongHeader *header, const char *names);
/* Whether the text is a unit of length or time, or "px". */
bool throng_is_unit(const char *text);
/* The name under which a header keeps the cell. The caller frees it. */
char *throng_column_name(const char *cell);
/* Whether a line is empty, a comment or a rule, such as ",,," or "-----". */
bool throng_line_is_idle(const char *line);
