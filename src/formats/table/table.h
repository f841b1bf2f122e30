/* The reader of users' tables of numbers, a row at a time.
 *
 * Cells are separated by commas, semicolons, tabs, bars or blanks, as the first rows show. Decimal commas, quotes, a
 * byte order mark, UTF-16, any line ending, empty rows, `#` comments and a title above the header are all accepted.
 *
 *     while (throng_table_next(table))
 *         if (!throng_table_whole(table, 0, "frame", &frame, error)) ...
 *     return throng_table_finish(table, error); */
#pragma once

#include "core/error.h"
#include "core/geometry.h"

/* What a column of frame numbers may be called. */
#define THRONG_FRAME_NAMES "frame|frame_id|frameid|frame_number|frame_no|frame_nr|frame_index|frames"

typedef struct ThrongTable ThrongTable;

/* A file with no rows opens too, and has no columns. */
ThrongTable *throng_table_open(const char *path, ThrongError *error);
/* The same for a table of words, such as files. Its header is the line that has one of the `names`, which are as for
 * throng_table_column. Without a header, each row is one cell. */
ThrongTable *throng_table_open_list(const char *path, const char *names, ThrongError *error);
void throng_table_close(ThrongTable *table);

/* Every line above the first row, comments included, in lower case. */
const char *throng_table_preamble(const ThrongTable *table);
/* The cells of the first row, up to the last that holds something. */
int throng_table_width(const ThrongTable *table);
/* The same with the empty ones, or as many as the header names. */
int throng_table_columns(const ThrongTable *table);
/* Whether a line above the first row has a name for each of its cells. */
bool throng_table_has_header(const ThrongTable *table);
/* The column under the first of `names` (lower case, as in "frame|frame_id") that the header has, or -1. Letter case
 * and a unit, as in "X (m)", "x/m" or "x_m", do not matter; a blank or a hyphen in a name reads as "_", and "*" stands
 * for anything. A name that stands twice is a fault of the table, unless the units differ. */
int throng_table_column(ThrongTable *table, const char *names);
/* Settles on the line that has one of the `names` as the header, unless one is settled. Tells whether that has one. */
bool throng_table_choose_header(ThrongTable *table, const char *names);
/* As throng_table_column compares it, or "" until a header is settled. */
const char *throng_table_name(const ThrongTable *table, int column);
/* For a column of the settled header. */
void throng_table_rename(ThrongTable *table, int column, const char *name, const char *unit);
/* The unit in the column's name, or "". */
const char *throng_table_unit(const ThrongTable *table, int column);

/* Moves to the next row. False at the end and at a fault, which throng_table_finish then reports. */
bool throng_table_next(ThrongTable *table);
bool throng_table_finish(const ThrongTable *table, ThrongError *error);

int throng_table_line(const ThrongTable *table);
/* "" for a cell that the row lacks. */
const char *throng_table_text(const ThrongTable *table, int column);
/* Whether the cell is empty or says, as with NA or NaN, that there is no value. */
bool throng_table_is_missing(const ThrongTable *table, int column);
/* A finite number. `name` says in the error what the cell should hold. */
bool throng_table_number(ThrongTable *table, int column, const char *name, double *value, ThrongError *error);
/* A number of `unit_s` seconds, a time of day, or a date and time, which gives the seconds since 1970. */
bool throng_table_time(ThrongTable *table, int column, const char *name, double unit_s, double *seconds,
                       ThrongError *error);
bool throng_table_point(ThrongTable *table, int x_column, int y_column, ThrongPoint *at, ThrongError *error);
/* A number that may run into thousands: 1,234 and 1.234 are refused as ambiguous. */
bool throng_table_amount(ThrongTable *table, int column, const char *name, double *value, ThrongError *error);
/* A whole number, also if written as 7.8e+02, of at most 1,000 million either way. */
bool throng_table_whole(ThrongTable *table, int column, const char *name, int *value, ThrongError *error);
/* Fails with the file and the row's line before the message. */
bool throng_table_fail(const ThrongTable *table, ThrongError *error, const char *format, ...) G_GNUC_PRINTF(3, 4);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongTable, throng_table_close)
