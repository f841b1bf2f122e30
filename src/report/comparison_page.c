#include "report/comparison_page.h"

#include "run/wording.h"

/* web/comparison, bundled at build time. */
extern const char throng_comparison_js[], throng_comparison_css[];

bool throng_comparison_page_write(const json_t *findings, const char *name, const ThrongOutput *output,
                                  ThrongError *error) {
    const char *verdict = json_string_value(json_object_get(findings, "verdict"));
    ThrongPage page = {throng_comparison_js, throng_comparison_css, verdict ? "validation" : "comparison", name};
    g_autoptr(GString) html = throng_page_begin(&page);
    g_autofree char *answer = throng_words_unbroken(json_string_value(json_object_get(findings, "answer")));
    g_auto(GStrv) lines = g_strsplit(answer, "\n", -1);
    const char *passing =
        json_is_true(json_object_get(findings, "in_part")) ? "<p class=\"undecided\">" : "<p class=\"pass\">";
    const char *first = !verdict ? "<p>" : g_str_equal(verdict, "pass") ? passing : "<p class=\"danger\">";
    g_string_append(html, "<div id=\"answer\">\n");
    for (char **line = lines; *line; line++)
        throng_page_text(html, line == lines ? first : "<p>", *line, "</p>\n");
    g_string_append(html, "</div>\n<noscript><p>The maps, charts and tables need JavaScript.</p></noscript>\n");
    return throng_page_finish(&page, html, findings, output, error);
}
