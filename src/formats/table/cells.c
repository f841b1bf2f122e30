#include "formats/table/cells.h"

static bool is_blank(char letter) {
    return letter == ' ' || letter == '\t';
}

static bool is_hard_blank(const char *at) {
    return at[0] == "\u00A0"[0] && at[1] == "\u00A0"[1];
}

/* The cell lies in `text` already, and is ended in place. */
static void mark_cell(ThrongCells *cells, char *start, char *end) {
    while (start < end && (is_blank(*start) || is_hard_blank(start)))
        start += is_blank(*start) ? 1 : 2;
    while (start < end && (is_blank(end[-1]) || (end - start > 1 && is_hard_blank(end - 2))))
        end -= is_blank(end[-1]) ? 1 : 2;
    *end = 0;
    if (cells->count == cells->capacity) {
        cells->capacity = 2 * cells->capacity + 16;
        cells->starts = g_renew(int, cells->starts, cells->capacity);
    }
    cells->starts[cells->count++] = (int)(start - cells->text->str);
    if (*start)
        cells->filled = cells->count;
}

static void take_cell(void *bytes, size_t size, void *user) {
    ThrongCells *cells = user;
    size_t start = cells->text->len;
    g_string_append_len(cells->text, bytes, (gssize)size + 1);
    mark_cell(cells, cells->text->str + start, cells->text->str + start + size);
}

static void end_row(int terminator, void *user) {
    (void)terminator;
    ((ThrongCells *)user)->open = false;
}

static void cut_at_blanks(ThrongCells *cells, const char *line) {
    char *at = g_string_append(cells->text, line)->str;
    for (;;) {
        while (is_blank(*at))
            at++;
        if (!*at || *at == '#')
            return;
        char *start = at, *quote = *at == '"' ? strchr(at + 1, '"') : NULL;
        for (at = quote ? quote : at; *at && !is_blank(*at);)
            at++;
        bool quoted = quote && quote == at - 1;
        char *end = at - quoted;
        at += *at != 0;
        mark_cell(cells, start + quoted, end);
    }
}

void throng_cells_init(ThrongCells *cells, char separator) {
    *cells = (ThrongCells){.separator = separator, .text = g_string_new(NULL)};
    csv_init(&cells->parser, CSV_APPEND_NULL | CSV_REPALL_NL);
    csv_set_delim(&cells->parser, (unsigned char)separator);
    csv_set_blk_size(&cells->parser, 1 << 12);
}

void throng_cells_cut(ThrongCells *cells, const char *line) {
    if (!cells->open) {
        cells->count = cells->filled = 0;
        g_string_truncate(cells->text, 0);
    }
    if (cells->separator == ' ') {
        cut_at_blanks(cells, line);
        return;
    }
    cells->open = true;
    csv_parse(&cells->parser, line, strlen(line), take_cell, end_row, cells);
    csv_parse(&cells->parser, "\n", 1, take_cell, end_row, cells);
}

void throng_cells_clear(ThrongCells *cells) {
    if (cells->text)
        g_string_free(cells->text, TRUE);
    g_free(cells->starts);
    csv_free(&cells->parser);
    *cells = (ThrongCells){0};
}

void throng_cell_write(FILE *file, const char *name) {
    g_autofree char *guarded = *name && strchr("=+-@\t\r", *name) ? g_strconcat("'", name, NULL) : NULL;
    const char *text = guarded ? guarded : name;
    if (strpbrk(text, ",;\"\t\r\n"))
        csv_fwrite(file, text, strlen(text));
    else
        fputs(text, file);
    fputc(',', file);
}
