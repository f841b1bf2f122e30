/* Cutting a line of a table into its cells. */
#pragma once

#include <csv.h>
#include <glib.h>
#include <stdbool.h>

/* Start from throng_cells_init. */
typedef struct {
    char separator; /* a blank stands for any run of blanks and tabs, up to a `#` */
    int count;
    int filled; /* the count, less the empty cells at the end */
    bool open;  /* a quoted cell goes on in the next line */
    GString *text;
    int *starts, capacity;
    struct csv_parser parser;
} ThrongCells;

void throng_cells_init(ThrongCells *cells, char separator);
/* Replaces the cells with those of `line`, or adds to them while they are open. */
void throng_cells_cut(ThrongCells *cells, const char *line);
void throng_cells_clear(ThrongCells *cells);

/* Writes a name and a comma. A spreadsheet would run one that begins like a formula, so that is guarded. */
void throng_cell_write(FILE *file, const char *name);

/* Without quotes and the blanks round it; "" past the last. */
static inline const char *throng_cells_get(const ThrongCells *cells, int index) {
    return index >= 0 && index < cells->count ? cells->text->str + cells->starts[index] : "";
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ThrongCells, throng_cells_clear)
