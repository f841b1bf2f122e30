/* Building a ThrongResultTable, a cell at a time. A column holds numbers until it is given a text. */
#pragma once

#include <glib.h>

#include "throng/stored.h"

ThrongResultTable *throng_result_table_new(void);
/* The index of the column of that name. A new one is unknown in the rows so far. */
int throng_result_table_column(ThrongResultTable *table, const char *name);

/* Begins a row, in which every cell is unknown until it is set. */
void throng_result_table_add_row(ThrongResultTable *table);
void throng_result_table_set_number(ThrongResultTable *table, int index, double value);
void throng_result_table_set_truth(ThrongResultTable *table, int index, bool value);
void throng_result_table_set_text(ThrongResultTable *table, int index, const char *text);
/* A cell as a run's CSV files write it. */
void throng_result_table_set_cell(ThrongResultTable *table, int index, const char *cell);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongResultTable, throng_result_table_free)
