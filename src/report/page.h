/* What all self-contained pages share: the head with its policy, text that stays text, and the data for the script. */
#pragma once

#include "core/files/output.h"
#include "core/json.h"

#define THRONG_PAGE_FILE "report.html"

typedef struct {
    const char *script, *styles;
    const char *kind; /* such as "crowd report" */
    const char *name; /* of what it is about */
} ThrongPage;

/* Everything up to the heading. `main` is left open. */
GString *throng_page_begin(const ThrongPage *page);
/* `text` is escaped; `before` and `after` are markup. */
void throng_page_text(GString *html, const char *before, const char *text, const char *after);
/* Closes `main`, adds the data and the script, and writes THRONG_PAGE_FILE. */
bool throng_page_finish(const ThrongPage *page, GString *html, const json_t *data, const ThrongOutput *output,
                        ThrongError *error);
