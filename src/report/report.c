#include "report/report.h"

#include "report/data/data.h"
#include "report/draw/plan.h"
#include "report/floor_picture.h"
#include "report/page.h"
#include "report/pictures.h"

/* web/report, bundled at build time. */
extern const char throng_report_js[], throng_report_css[];

/* The answer and the warnings are in the HTML itself, for readers and previews that run no script. */
static void append_answer(GString *html, const ThrongRun *run, const ThrongSummary *summary) {
    g_string_append(html, "<div id=\"answer\">\n");
    g_autofree char *answer = throng_summary_answer(run, summary);
    g_autofree char *unbroken = throng_words_unbroken(answer);
    g_auto(GStrv) lines = g_strsplit(unbroken, "\n", -1);
    for (char **line = lines; *line; line++)
        throng_page_text(html, strstr(*line, " raised, ") ? "<p class=\"danger\">" : "<p>", *line, "</p>\n");
    g_string_append(html, "</div>\n<noscript>\n");
    for (guint i = 0; i < run->warnings->len; i++)
        throng_page_text(html, "<p class=\"danger\">", run->warnings->pdata[i], "</p>\n");
    g_string_append(html, "<p>The pictures, charts and tables need JavaScript.</p>\n</noscript>\n");
}

/* Cameras give their files the same names, so the title also has the file's folder, and its time if it has one. */
static char *title_of(const ThrongInput *input) {
    g_autofree char *name = g_path_get_basename(input->path ? input->path : "Frames");
    GString *title = g_string_new(name);
    if (input->path && g_file_test(input->path, G_FILE_TEST_IS_REGULAR)) {
        g_autofree char *whole = g_canonicalize_filename(input->path, NULL), *parent = g_path_get_dirname(whole);
        g_autofree char *folder = g_path_get_basename(parent);
        g_string_printf(title, "%s/%s", g_str_equal(folder, "/") ? "" : folder, name);
    }
    if (input->start_time)
        g_string_append_printf(title, ", %.10s %.5s", input->start_time, input->start_time + strlen("2026-05-01T"));
    return g_string_free(title, FALSE);
}

static bool write_page(const ThrongRun *run, const ThrongSummary *summary, const json_t *data,
                       const ThrongOutput *output, ThrongError *error) {
    g_autofree char *name = title_of(&run->input);
    ThrongPage page = {throng_report_js, throng_report_css, "crowd report", name};
    g_autoptr(GString) html = throng_page_begin(&page);
    append_answer(html, run, summary);
    return throng_page_finish(&page, html, data, output, error);
}

bool throng_report_write(const ThrongRun *run, const ThrongOutput *output, ThrongError *error) {
    ThrongSummary summary = throng_summarize(run);
    ThrongLayout layout;
    const ThrongLayout *plan = throng_plan_layout(run, &layout) ? &layout : NULL;
    g_autoptr(json_t) data = throng_data_overview(run, &summary);
    json_object_update_new(data, throng_data_movement(run));
    json_object_update_new(data, throng_data_measures(run));
    json_object_set_new(data, "simulation", throng_data_simulation(run));
    json_object_set_new(data, "timeline", throng_data_timeline(run));
    json_object_set_new(data, "playback", throng_data_playback(run, &summary, plan));
    return throng_pictures_write(run, &summary, plan, output, data, error) &&
           throng_floor_picture_write(run, output, error) && write_page(run, &summary, data, output, error);
}
