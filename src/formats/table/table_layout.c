#include "formats/table/table_layout.h"

#include "formats/table/cells.h"
#include "formats/table/number.h"
#include "formats/times/iso_time.h"

/* Of those that find equally many numbers, the first is taken. */
static const char SEPARATORS[] = ";,| \t";
/* Words may hold blanks. The first is in no text, and leaves a line whole. */
static const char LIST_SEPARATORS[] = "\x1F;,\t|";
/* Units that may stand after a name without brackets. */
static const char *const UNITS[] = {"m", "cm", "mm", "ft", "km", "px", "s", "ms", "us", "μs", "ns", "min", NULL};

enum {
    ROW_WEIGHT = 20
};

typedef struct {
    int numbers, filled, count;
    bool leads_with_number;
} Shape;

static const char *skip_blanks(const char *line) {
    while (*line == ' ' || *line == '\t')
        line++;
    return line;
}

/* A spreadsheet's error values begin as comments do, but stand in a row. */
static bool is_comment(const char *line) {
    static const char *const errors[] = {"#N/A", "#VALUE!", "#REF!", "#DIV/0!", "#NAME?", "#NUM!"};
    line = skip_blanks(line);
    line += *line == '"';
    for (size_t i = 0; *line == '#' && i < G_N_ELEMENTS(errors); i++)
        if (g_str_has_prefix(line, errors[i]))
            return false;
    return *line == '#';
}

static const char *uncommented(const char *line) {
    return is_comment(line) ? line + strspn(line, " #") : line;
}

bool throng_line_is_idle(const char *line) {
    line = skip_blanks(line);
    return !g_ascii_isdigit(*line) && (is_comment(line) || !line[strspn(line, " \t,;|\"-=_+:\u00A0")]);
}

/* A time counts, after a date in any spelling. */
static bool is_numeric(const char *cell) {
    double value = 0;
    char mark = 0;
    const char *time = strchr(cell, ':');
    if (!time)
        return throng_number_parse(cell, &value, &mark);
    while (time > cell && time[-1] != ' ')
        time--;
    bool is_dated = time == cell || (strcspn(cell, "0123456789") < (size_t)(time - cell) && !strpbrk(cell, ";|\t"));
    return throng_iso_time_parse(cell, &value) || (is_dated && throng_time_of_day_parse(time, &value));
}

static Shape shape_of(const char *line, char separator) {
    g_auto(ThrongCells) cells = {0};
    throng_cells_init(&cells, separator);
    throng_cells_cut(&cells, throng_line_is_idle(line) ? "" : line);
    Shape shape = {.filled = cells.filled, .count = cells.count};
    for (int i = 0; i < cells.count; i++) {
        shape.numbers += is_numeric(throng_cells_get(&cells, i));
        shape.leads_with_number |= !i && shape.numbers;
    }
    return shape;
}

static char find_separator(const GPtrArray *lines) {
    char best = ',';
    int most = 0;
    for (const char *separator = SEPARATORS; *separator; separator++) {
        int numbers = 0;
        bool in_header = false;
        for (guint i = 0; i < lines->len; i++) {
            Shape shape = shape_of(lines->pdata[i], *separator);
            /* Between blanks, any sentence may hold numbers. */
            if (shape.count > 1)
                numbers += shape.numbers * (*separator == ' ' && !shape.leads_with_number ? 1 : ROW_WEIGHT);
            in_header |= shape.filled > 1 && !shape.numbers && *(const char *)lines->pdata[i] != *separator;
        }
        /* Tabs that part the names too part the cells; others may only line the numbers up. */
        if (numbers > most || (*separator == '\t' && best == ' ' && in_header && 10 * numbers >= 9 * most)) {
            best = *separator;
            most = numbers;
        }
    }
    return best;
}

/* The fullest row is the model. From the first line like it, rows go on upwards, so that a spoilt first row is
 * reported and not taken for a title. */
static int find_first_row(const GPtrArray *lines, char separator) {
    int count = (int)lines->len, first = 0;
    g_autofree Shape *shapes = g_new0(Shape, count + 1);
    Shape model = {0};
    for (int i = 0; i < count; i++) {
        shapes[i] = shape_of(lines->pdata[i], separator);
        if (shapes[i].numbers >= model.numbers)
            model = shapes[i];
    }
    while (first < count && !(2 * shapes[first].numbers > model.numbers &&
                              (shapes[first].leads_with_number || shapes[first].count == model.count)))
        first++;
    for (int i = first - 1; first < count && i >= 0; i--) {
        if (!shapes[i].filled)
            continue;
        bool wide = separator == ' ' ? shapes[i].leads_with_number : 2 * shapes[i].filled > model.filled;
        if (!shapes[i].numbers || !(wide || shapes[i].numbers == shapes[i].filled))
            break;
        first = i;
    }
    return first;
}

static char *tidy(char *text) {
    return g_strdelimit(g_strstrip(g_strdelimit(text, "()[]#:", ' ')), " -", '_');
}

/* Ends the name before its unit, and returns that. */
static const char *cut_unit(char *name) {
    char *cut = strpbrk(name, "([/");
    for (char *at = name; !cut && *at; at++)
        if (strchr("_ ", *at) && g_strv_contains(UNITS, at + 1))
            cut = at;
    if (cut)
        *cut = 0;
    return cut ? cut + 1 : "";
}

/* In lower case, with the plain forms of the brackets and blanks that other keyboards give. */
static char *plain_copy(const char *cell) {
    g_autofree char *plain = g_utf8_normalize(cell, -1, G_NORMALIZE_NFKC);
    return g_ascii_strdown(plain ? plain : cell, -1);
}

char *throng_column_name(const char *cell) {
    char *name = plain_copy(cell);
    cut_unit(name);
    return tidy(name);
}

static void add_name(ThrongHeader *header, const char *cell) {
    g_autofree char *name = plain_copy(cell);
    g_ptr_array_add(header->units, tidy(g_strdup(cut_unit(name))));
    g_ptr_array_add(header->names, throng_column_name(cell));
}

static ThrongHeader cut_header(const char *line, char separator) {
    ThrongHeader header = {g_ptr_array_new_with_free_func(g_free), g_ptr_array_new_with_free_func(g_free)};
    g_auto(ThrongCells) cells = {0};
    throng_cells_init(&cells, separator);
    throng_cells_cut(&cells, uncommented(line));
    for (int i = 0; i < cells.filled; i++) {
        const char *name = throng_cells_get(&cells, i), *next = throng_cells_get(&cells, i + 1);
        bool unit_follows = separator == ' ' && !strpbrk(name, "([") && (*next == '(' || *next == '[');
        g_autofree char *whole = g_strconcat(name, unit_follows ? next : "", NULL);
        add_name(&header, whole);
        i += unit_follows;
    }
    return header;
}

static void clear_header(void *header) {
    g_ptr_array_unref(((ThrongHeader *)header)->names);
    g_ptr_array_unref(((ThrongHeader *)header)->units);
}

/* A row of units may stand below the names. */
static void borrow_units(ThrongHeader *header, const ThrongHeader *below) {
    static const char *const of_sensors[] = {"ohm", "ohms", "kohm", "kohms", "v", "mv", "deg", "rad", NULL};
    for (guint i = 0; i < MIN(header->names->len, below->names->len); i++) {
        const char *unit = *(char *)below->names->pdata[i] ? below->names->pdata[i] : below->units->pdata[i];
        if (!*(char *)header->units->pdata[i] && (throng_is_unit(unit) || g_strv_contains(of_sensors, unit))) {
            g_free(header->units->pdata[i]);
            header->units->pdata[i] = g_strdup(unit);
        }
    }
}

static void find_headers(const GPtrArray *lines, ThrongTableLayout *layout) {
    int width = 0;
    if (layout->first_row < (int)lines->len)
        width = shape_of(lines->pdata[layout->first_row], layout->separator).filled;
    for (int i = layout->first_row - 1; width && i >= 0; i--) {
        const char *line = lines->pdata[i];
        if (throng_line_is_idle(line) && !is_comment(line))
            continue;
        /* A comment is often set with blanks above cells that are not. */
        ThrongHeader header = cut_header(line, layout->separator);
        if (is_comment(line) && (int)header.names->len != width) {
            clear_header(&header);
            header = cut_header(line, ' ');
        }
        int names = (int)header.names->len;
        if (names < width || (is_comment(line) && names > width)) {
            clear_header(&header);
            continue;
        }
        if (layout->headers->len)
            borrow_units(&header, &g_array_index(layout->headers, ThrongHeader, layout->headers->len - 1));
        g_array_append_val(layout->headers, header);
    }
}

static ThrongTableLayout new_layout(char separator) {
    ThrongTableLayout layout = {separator, 0, g_array_new(FALSE, FALSE, sizeof(ThrongHeader))};
    g_array_set_clear_func(layout.headers, clear_header);
    return layout;
}

ThrongTableLayout throng_layout_find(const GPtrArray *lines) {
    ThrongTableLayout layout = new_layout(find_separator(lines));
    layout.first_row = find_first_row(lines, layout.separator);
    find_headers(lines, &layout);
    return layout;
}

static gboolean fits_pattern(const void *name, const void *pattern) {
    return g_pattern_match_simple(pattern, name);
}

int throng_header_find(const ThrongHeader *header, const char *names) {
    g_auto(GStrv) wanted = g_strsplit(names, "|", -1);
    guint column = 0;
    for (char **name = wanted; *name; name++)
        if (g_ptr_array_find_with_equal_func(header->names, *name, fits_pattern, &column))
            return (int)column;
    return -1;
}

bool throng_is_unit(const char *text) {
    return g_strv_contains(UNITS, text);
}

/* Of the separators under which the line has one of the names, that which gives it the most cells; 0 if none. */
static char separator_of_names(const char *line, const char *names) {
    char best = 0;
    int most = 0;
    for (const char *separator = LIST_SEPARATORS; *separator; separator++) {
        ThrongHeader header = cut_header(line, *separator);
        int count = shape_of(uncommented(line), *separator).count;
        /* A cell that holds a path, as file/a.mp4, would read as a name with its unit. */
        int column = throng_header_find(&header, names);
        if (count > most && column >= 0 && !strpbrk(header.units->pdata[column], "./")) {
            best = *separator;
            most = count;
        }
        clear_header(&header);
    }
    return best;
}

ThrongTableLayout throng_layout_find_named(const GPtrArray *lines, const char *names) {
    ThrongTableLayout layout = new_layout(*LIST_SEPARATORS);
    int header = -1, most = 0;
    /* A remark above the table may hold one of the names too, but it is narrower. */
    for (int i = 0; i < (int)lines->len; i++) {
        char separator = separator_of_names(lines->pdata[i], names);
        int filled = separator ? shape_of(uncommented(lines->pdata[i]), separator).filled : 0;
        if (filled > most) {
            header = i;
            most = filled;
            layout.separator = separator;
        }
    }
    if (header >= 0) {
        ThrongHeader found = cut_header(lines->pdata[header], layout.separator);
        g_array_append_val(layout.headers, found);
    }
    layout.first_row = header + 1;
    while (layout.first_row < (int)lines->len && throng_line_is_idle(lines->pdata[layout.first_row]))
        layout.first_row++;
    return layout;
}

void throng_layout_clear(ThrongTableLayout *layout) {
    g_clear_pointer(&layout->headers, g_array_unref);
}
