#include "formats/simulators/xml.h"

struct ThrongXml {
    GString *text;
    GPtrArray *open; /* of the elements' names */
};

ThrongXml *throng_xml_new(void) {
    ThrongXml *xml = g_new(ThrongXml, 1);
    *xml = (ThrongXml){g_string_new("<?xml version=\"1.0\" encoding=\"utf-8\"?>\n"),
                       g_ptr_array_new_with_free_func(g_free)};
    return xml;
}

static void add_line(ThrongXml *xml, const char *before, const char *middle, const char *after) {
    g_string_append_printf(xml->text, "%*s%s%s%s\n", 2 * (int)xml->open->len, "", before, middle, after);
}

G_GNUC_PRINTF(3, 0) static void add_tag(ThrongXml *xml, const char *end, const char *format, va_list values) {
    g_autofree char *tag = g_markup_vprintf_escaped(format, values);
    add_line(xml, "<", g_strdelimit(tag, "'", '"'), end);
}

void throng_xml_open(ThrongXml *xml, const char *format, ...) {
    va_list values;
    va_start(values, format);
    add_tag(xml, ">", format, values);
    va_end(values);
    g_ptr_array_add(xml->open, g_strndup(format, strcspn(format, " ")));
}

void throng_xml_empty(ThrongXml *xml, const char *format, ...) {
    va_list values;
    va_start(values, format);
    add_tag(xml, "/>", format, values);
    va_end(values);
}

void throng_xml_text(ThrongXml *xml, const char *element, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *whole = g_markup_printf_escaped("%s>%s</%s", element, valid, element);
    add_line(xml, "<", whole, ">");
}

void throng_xml_close(ThrongXml *xml, int levels) {
    for (int i = 0; i < levels; i++) {
        g_autofree char *name = g_ptr_array_steal_index(xml->open, xml->open->len - 1);
        add_line(xml, "</", name, ">");
    }
}

bool throng_xml_write(ThrongXml *xml, const ThrongOutput *output, const char *name, ThrongError *error) {
    throng_xml_close(xml, (int)xml->open->len);
    bool written = throng_output_bytes(output, name, xml->text->str, xml->text->len, error);
    g_string_free(xml->text, TRUE);
    g_ptr_array_unref(xml->open);
    g_free(xml);
    return written;
}
