#include "formats/table/text.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#include "core/limits.h"

enum {
    MEGABYTE = 1 << 20,
    CHUNK = 1 << 16,
    SNIFFED = 4096
};

struct ThrongText {
    char *path;
    FILE *file;
    const char *wide; /* the name of its encoding; NULL for bytes that are taken as they come */
    GString *raw;     /* read and not yet decoded */
    GString *buffer;
    size_t next; /* where in the buffer the next line begins */
    int lines;   /* so far */
    int most_line_megabytes;
    bool drained;
    ThrongError fault;
};

ThrongText *throng_text_open(const char *path, ThrongError *error) {
    FILE *file = fopen(path, "rbe");
    if (!file) {
        throng_fail(error, "%s: cannot be read (%s); check the name", path, g_strerror(errno));
        return NULL;
    }
    char start[4] = "";
    size_t size = fread(start, 1, 3, file);
    const char *wide = g_str_has_prefix(start, "\xFF\xFE")   ? "UTF-16LE"
                       : g_str_has_prefix(start, "\xFE\xFF") ? "UTF-16BE"
                                                             : NULL;
    size_t mark = wide ? 2 : g_str_equal(start, "\xEF\xBB\xBF") ? 3 : 0;
    ThrongText *text = g_new(ThrongText, 1);
    *text = (ThrongText){.path = g_strdup(path),
                         .file = file,
                         .wide = wide,
                         .raw = g_string_new_len(start + mark, (gssize)(size - mark)),
                         .buffer = g_string_new(NULL),
                         .most_line_megabytes = THRONG_MOST_LINE_MB};
    return text;
}

static bool read_more(ThrongText *text, size_t wanted) {
    GString *raw = text->raw;
    size_t kept = raw->len, added = fread(g_string_set_size(raw, kept + wanted)->str + kept, 1, wanted, text->file);
    if (ferror(text->file))
        return throng_fail(&text->fault, "%s: cannot be read (%s); check the name", text->path, g_strerror(errno));
    text->drained = added < wanted;
    size_t used = g_string_truncate(raw, kept + added)->len, size = used;
    g_autofree char *decoded =
        text->wide ? g_convert(raw->str, (gssize)raw->len, "UTF-8", text->wide, &used, &size, NULL) : NULL;
    if (text->wide && (!decoded || (text->drained && used < raw->len)))
        return throng_fail(&text->fault, "%s: is damaged or cut-off UTF-16; save it again, as UTF-8", text->path);
    g_string_append_len(text->buffer, decoded ? decoded : raw->str, (gssize)size);
    g_string_erase(raw, 0, (gssize)used);
    return true;
}

static bool refill(ThrongText *text) {
    GString *buffer = g_string_erase(text->buffer, 0, (gssize)text->next);
    size_t kept = buffer->len;
    text->next = 0;
    if (text->lines > THRONG_MOST_LINES)
        return throng_fail(&text->fault, "%s: has more than the limit of %d lines; split the file", text->path,
                           THRONG_MOST_LINES);
    if (!read_more(text, MAX(kept, CHUNK)))
        return false;
    return !memchr(buffer->str + kept, 0, buffer->len - kept) ||
           throng_fail(&text->fault, "%s: is not text (it holds zero bytes); save it as plain text or CSV, in UTF-8",
                       text->path);
}

char *throng_text_line(ThrongText *text) {
    while (!text->fault.status) {
        char *line = text->buffer->str + text->next, *end = line + strcspn(line, "\r\n");
        if ((size_t)(end - line) > (size_t)text->most_line_megabytes * MEGABYTE) {
            throng_fail(&text->fault, "%s:%d: the line is longer than the limit of %d MB; is it the right file?",
                        text->path, text->lines + 1, text->most_line_megabytes);
            break;
        }
        /* A carriage return at the buffer's end may yet be followed by its line feed. */
        if (!text->drained && !(end[0] && end[1])) {
            refill(text);
            continue;
        }
        if (!*line)
            return NULL;
        text->next += (size_t)(end - line) + (end[0] != 0) + (end[0] == '\r' && end[1] == '\n');
        text->lines++;
        *end = 0;
        return line;
    }
    return NULL;
}

bool throng_text_finish(const ThrongText *text, ThrongError *error) {
    if (text->fault.status)
        *error = text->fault;
    return !text->fault.status;
}

void throng_text_close(ThrongText *text) {
    if (!text)
        return;
    fclose(text->file);
    g_string_free(text->raw, TRUE);
    g_string_free(text->buffer, TRUE);
    g_free(text->path);
    g_free(text);
}

char *throng_text_read(const char *path, int most_megabytes, ThrongError *error) {
    g_autoptr(ThrongText) text = throng_text_open(path, error);
    if (!text)
        return NULL;
    g_autoptr(GString) whole = g_string_new(NULL);
    size_t limit = (size_t)most_megabytes * MEGABYTE;
    struct stat status;
    bool is_huge = !fstat(fileno(text->file), &status) && (size_t)status.st_size > limit;
    text->most_line_megabytes = most_megabytes;
    for (const char *line = NULL; !is_huge && whole->len <= limit && (line = throng_text_line(text));)
        g_string_append_c(g_string_append(whole, line), '\n');
    if (!throng_text_finish(text, error))
        return NULL;
    if (is_huge || whole->len > limit)
        throng_fail(error, "%s: is larger than the limit of %d MB for such a file; is it the right one?", path,
                    most_megabytes);
    else if (strspn(whole->str, " \t\n") == whole->len)
        throng_fail(error, "%s: is empty", path);
    else
        return g_string_free(g_steal_pointer(&whole), FALSE);
    return NULL;
}

bool throng_is_text(const char *path) {
    ThrongError ignored;
    g_autoptr(ThrongText) text = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? throng_text_open(path, &ignored) : NULL;
    if (!text || !refill(text))
        return false;
    for (size_t i = 0; i < MIN(text->buffer->len, SNIFFED); i++)
        if (g_ascii_iscntrl(text->buffer->str[i]) && !strchr("\t\r\n\f\x1B", text->buffer->str[i]))
            return false;
    return text->buffer->len > 0;
}
