/* Writing XML: nested elements, with every value escaped and every number free of the locale. */
#pragma once

#include "core/files/output.h"
#include "run/wording.h"

typedef struct ThrongXml ThrongXml;

/* A number as an attribute's value, to a thousandth. It lasts until the end of the call in which it stands. */
#define THRONG_XML_NUMBER(value) throng_words_number(value, 3).text

ThrongXml *throng_xml_new(void);
/* The format is what stands in the tag, as in "Point x='%s'". Its single quotes become double ones. */
void throng_xml_open(ThrongXml *xml, const char *format, ...) G_GNUC_PRINTF(2, 3);
void throng_xml_empty(ThrongXml *xml, const char *format, ...) G_GNUC_PRINTF(2, 3);
void throng_xml_text(ThrongXml *xml, const char *element, const char *text);
/* Closes the innermost open elements. */
void throng_xml_close(ThrongXml *xml, int levels);
/* Closes the rest, writes the file and frees `xml`. */
bool throng_xml_write(ThrongXml *xml, const ThrongOutput *output, const char *name, ThrongError *error);
