#include "batch/summary/summary.h"

#include <errno.h>
#include <glib/gstdio.h>

#include "batch/plan/recording.h"
#include "batch/summary/tables.h"
#include "batch/summary/totals.h"
#include "batch/summary/words.h"
#include "formats/json.h"
#include "measure/coverage.h"
#include "report/batch_page.h"
#include "report/page.h"

#define SUMMARY_FILE "summary.json"

enum {
    MOST_CHART_BARS = 1500,
    MOST_CHARTS = 60,
    MOST_GAPS = 200, /* listed for a camera */
    DAY_S = 86400,
};

typedef struct {
    ThrongCameraTotals totals;
    ThrongOutput *output;
    FILE *tables[THRONG_BATCH_TABLES];
    int cell_count;
    ThrongTallyCell *site; /* the sum of all lines */
    int site_lines;
    GArray *bars; /* the first cell of each of the charts' bars, and at last the number of cells */
    json_t *cameras, *charts, *warnings;
} Summary;

static void clear_summary(Summary *summary) {
    for (int i = 0; i < THRONG_BATCH_TABLES; i++)
        if (summary->tables[i])
            fclose(summary->tables[i]);
    throng_output_free(summary->output);
    throng_calendar_clear(&summary->totals.calendar);
    g_free(summary->site);
    g_array_unref(summary->bars);
    json_t *values[] = {summary->totals.untimed, summary->cameras, summary->charts, summary->warnings};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        json_decref(values[i]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Summary, clear_summary)

/* A bar is a bin, or as many as it takes for the bars to fit. */
static int choose_bars(Summary *summary) {
    const ThrongCalendar *calendar = &summary->totals.calendar;
    int bar_s = calendar->bin_s;
    while (bar_s < DAY_S && (DAY_S % bar_s || (double)summary->cell_count * calendar->cell_s / bar_s > MOST_CHART_BARS))
        bar_s += calendar->bin_s;
    for (int cell = 0; cell < summary->cell_count; cell++) {
        double start_s = throng_calendar_start(calendar, cell);
        if (!cell || throng_calendar_strikes(calendar, start_s, bar_s) ||
            start_s > throng_calendar_start(calendar, cell - 1) + calendar->cell_s)
            g_array_append_val(summary->bars, cell);
    }
    g_array_append_val(summary->bars, summary->cell_count);
    return bar_s;
}

static void add_chart(const Summary *summary, const char *camera, const char *line, const ThrongTallyCell *cells) {
    json_t *forward = json_array(), *backward = json_array(), *observed = json_array();
    for (guint bar = 0; bar + 1 < summary->bars->len; bar++) {
        int first = g_array_index(summary->bars, int, bar), after = g_array_index(summary->bars, int, bar + 1);
        ThrongTallyCell sum = throng_series_sum(cells, first, after);
        json_array_append_new(forward, throng_json_number(throng_series_people(sum, THRONG_FORWARD), 0));
        json_array_append_new(backward, throng_json_number(throng_series_people(sum, THRONG_BACKWARD), 0));
        double length_s = (double)(after - first) * summary->totals.calendar.cell_s;
        json_array_append_new(observed, throng_json_number(throng_series_share(sum, length_s), 4));
    }
    json_array_append_new(summary->charts, json_pack("{ss? ss? so so so}", "camera", camera, "line", line, "forward",
                                                     forward, "backward", backward, "observed", observed));
}

static json_t *share_of(ThrongTallyCell sum, double length_s) {
    return throng_json_number(throng_series_share(sum, length_s), 4);
}

static void add_cells(const Summary *summary, ThrongTallyCell *sums, const ThrongTallyCell *cells) {
    for (int i = 0; i < summary->cell_count; i++)
        sums[i] = throng_series_sum((ThrongTallyCell[]){sums[i], cells[i]}, 0, 2);
}

/* The totals and peak hours of a line; of a camera, whose line is ""; or of the site, whose camera is "" too. */
static json_t *describe_series(const Summary *summary, const char *camera, const char *line,
                               const ThrongTallyCell *cells) {
    static const char *const keys[] = {"peak_hour_backward", "peak_hour_forward", "peak_hour"};
    const ThrongCalendar *calendar = &summary->totals.calendar;
    ThrongTallyCell sum = throng_series_sum(cells, 0, summary->cell_count);
    json_t *object = json_pack("{so so}", "people", throng_json_number(throng_series_people(sum, THRONG_BOTH_WAYS), 0),
                               "observed_share", share_of(sum, calendar->length_s));
    /* Forward at one line has nothing to do with forward at another. */
    for (int way = THRONG_BOTH_WAYS; way >= (*line ? THRONG_BACKWARD : THRONG_BOTH_WAYS); way--) {
        json_t *peak = throng_series_peak(calendar, cells, way, 0, summary->cell_count);
        throng_peak_row(summary->tables[THRONG_TABLE_PEAKS], camera, line, way, peak);
        json_object_set_new(object, keys[way], peak);
        if (way != THRONG_BOTH_WAYS)
            json_object_set_new(object, throng_way_name(way), throng_json_number(throng_series_people(sum, way), 0));
    }
    return object;
}

static json_t *add_line(Summary *summary, const char *camera, const ThrongLineTally *line) {
    throng_flows_rows(summary->tables[THRONG_TABLE_FLOWS], &summary->totals.calendar, camera, line->name, line->cells);
    if (json_array_size(summary->charts) < MOST_CHARTS)
        add_chart(summary, camera, line->name, line->cells);
    add_cells(summary, summary->site, line->cells);
    summary->site_lines++;
    json_t *object = json_pack("{ss}", "name", line->name);
    json_object_update_new(object, describe_series(summary, camera, line->name, line->cells));
    return object;
}

/* A camera's lines together; null unless it has several. */
static json_t *sum_lines(const Summary *summary, const char *camera, const GArray *lines) {
    if (lines->len < 2)
        return json_null();
    g_autofree ThrongTallyCell *sums = g_new0(ThrongTallyCell, summary->cell_count + 1);
    for (guint i = 0; i < lines->len; i++)
        add_cells(summary, sums, g_array_index(lines, ThrongLineTally, i).cells);
    for (int i = 0; i < summary->cell_count; i++)
        sums[i].observed_s /= lines->len;
    return describe_series(summary, camera, "", sums);
}

/* What the camera's periods leave of the site's. */
static json_t *describe_gaps(const ThrongCalendar *calendar, const GArray *seen, int *count) {
    json_t *gaps = json_array();
    for (guint i = 0, next = 0; i < calendar->periods->len; i++) {
        ThrongPeriod whole = g_array_index(calendar->periods, ThrongPeriod, i);
        for (double from_s = whole.start_s; from_s < whole.end_s;) {
            bool has_more = next < seen->len && g_array_index(seen, ThrongPeriod, next).start_s < whole.end_s;
            ThrongPeriod period =
                has_more ? g_array_index(seen, ThrongPeriod, next++) : (ThrongPeriod){whole.end_s, INFINITY};
            if (period.start_s - from_s > THRONG_JOIN_S && ++*count <= MOST_GAPS)
                json_array_append_new(gaps, json_pack("{so so so}", "start", throng_calendar_json(calendar, from_s),
                                                      "end", throng_calendar_json(calendar, period.start_s),
                                                      "duration_s", throng_json_number(period.start_s - from_s, 1)));
            from_s = period.end_s;
        }
    }
    return gaps;
}

/* `is_timed`: whether it has a file with a clock time. */
static void add_camera(Summary *summary, const char *name, bool is_timed, int first, int after) {
    const ThrongCalendar *calendar = &summary->totals.calendar;
    g_auto(ThrongCameraTally) tally = throng_tally_camera(&summary->totals, first, after);
    json_t *lines = json_array();
    for (guint i = 0; i < tally.lines->len; i++)
        json_array_append_new(lines, add_line(summary, name, &g_array_index(tally.lines, ThrongLineTally, i)));
    /* A camera of which nothing could be read is a line of the site that was never observed. */
    summary->site_lines += is_timed && !tally.has_timed_results;
    int gap_count = 0;
    json_t *gaps = is_timed ? describe_gaps(calendar, tally.periods, &gap_count) : json_array();
    ThrongTallyCell seen = throng_series_sum(tally.seen, 0, summary->cell_count);
    json_array_append_new(summary->cameras,
                          json_pack("{ss so si so so si so sO}", "name", name, "observed_share",
                                    share_of(seen, is_timed ? calendar->length_s : 0), "alerts", tally.alerts, "lines",
                                    lines, "all_lines", sum_lines(summary, name, tally.lines), "gap_count", gap_count,
                                    "gaps", gaps, "runs", tally.runs));
    json_object_set(summary->warnings, name, tally.warnings);
}

static int by_name(const void *a, const void *b) {
    return strcmp(a, b);
}

static void add_cameras(Summary *summary) {
    const json_t *files = json_object_get(summary->totals.outline, "files"),
                 *pieces = json_object_get(summary->totals.outline, "pieces");
    g_autoptr(GTree) cameras = g_tree_new(by_name);
    for (size_t i = 0; i < json_array_size(files); i++) {
        char *name = (char *)throng_text_at(json_array_get(files, i), "camera");
        if (!g_tree_lookup(cameras, name))
            g_tree_insert(cameras, name, isnan(throng_number_at(json_array_get(files, i), "start_s")) ? NULL : name);
    }
    int after = 0;
    for (GTreeNode *node = g_tree_node_first(cameras); node; node = g_tree_node_next(node)) {
        int first = after;
        while (after < (int)json_array_size(pieces) &&
               !strcmp(throng_text_at(json_array_get(pieces, after), "camera"), g_tree_node_key(node)))
            after++;
        add_camera(summary, g_tree_node_key(node), g_tree_node_value(node) != NULL, first, after);
    }
    for (int i = 0; i < summary->cell_count; i++)
        summary->site[i].observed_s /= MAX(summary->site_lines, 1);
}

static json_t *describe_days(const Summary *summary) {
    const ThrongCalendar *calendar = &summary->totals.calendar;
    json_t *days = json_array();
    for (int first = 0, after = 1; first < summary->cell_count; first = after++) {
        ThrongClockText date = throng_clock_text(calendar->zone, throng_calendar_start(calendar, first));
        date.text[strlen("2026-05-01")] = 0;
        while (
            after < summary->cell_count &&
            g_str_has_prefix(throng_clock_text(calendar->zone, throng_calendar_start(calendar, after)).text, date.text))
            after++;
        ThrongTallyCell sum = throng_series_sum(summary->site, first, after);
        json_array_append_new(days,
                              json_pack("{ss so so so}", "date", date.text, "people",
                                        throng_json_number(throng_series_people(sum, THRONG_BOTH_WAYS), 0),
                                        "observed_s", throng_json_number(sum.observed_s, 0), "peak_hour",
                                        throng_series_peak(calendar, summary->site, THRONG_BOTH_WAYS, first, after)));
    }
    return days;
}

static json_t *describe_site(Summary *summary) {
    const ThrongCalendar *calendar = &summary->totals.calendar;
    const json_t *outline = summary->totals.outline, *files = json_object_get(outline, "files");
    add_cameras(summary);
    add_chart(summary, NULL, NULL, summary->site);
    throng_untimed_rows(summary->tables[THRONG_TABLE_FLOWS], summary->totals.untimed);
    for (size_t i = 0; i < json_array_size(files); i++)
        throng_file_row(summary->tables[THRONG_TABLE_FILES], calendar, json_array_get(files, i));
    json_t *site = throng_batch_overview(outline, calendar);
    json_object_update_new(site, describe_series(summary, "", "", summary->site));
    json_object_update_new(site, json_pack("{so sO sO}", "days", describe_days(summary), "untimed",
                                           summary->totals.untimed, "cameras", summary->cameras));
    throng_batch_tell(site, summary->warnings);
    return site;
}

static bool write_page(const Summary *summary, json_t *site, int bar_s, ThrongError *error) {
    json_t *starts = json_array();
    for (guint bar = 0; bar + 1 < summary->bars->len; bar++)
        json_array_append_new(starts,
                              throng_calendar_json(&summary->totals.calendar,
                                                   throng_calendar_start(&summary->totals.calendar,
                                                                         g_array_index(summary->bars, int, bar))));
    g_autoptr(json_t) data = json_pack("{si so sO}", "bar_s", bar_s, "bars", starts, "charts", summary->charts);
    json_object_update(data, site);
    return throng_batch_page_write(data, summary->output, error);
}

static bool open_tables(Summary *summary, ThrongError *error) {
    for (int i = 0; i < THRONG_BATCH_TABLES; i++) {
        if (!(summary->tables[i] = throng_output_open(summary->output, throng_batch_tables[i].name, error)))
            return false;
        fprintf(summary->tables[i], "%s\n", throng_batch_tables[i].header);
    }
    summary->totals.crossings = summary->tables[THRONG_TABLE_CROSSINGS];
    return true;
}

static bool move_into_place(const Summary *summary, const char *name, const char *final_name, ThrongError *error) {
    g_autofree char *from = throng_output_path(summary->output, name),
                    *to = throng_batch_store_path(summary->totals.store, final_name);
    return !g_rename(from, to) ||
           throng_fail(error, "%s: cannot be replaced (%s); move it away", to, g_strerror(errno));
}

/* The output is only a scratch folder: once all its files are whole, they join the runs. */
static bool publish(Summary *summary, ThrongError *error) {
    for (int i = 0; i < THRONG_BATCH_TABLES; i++)
        if (!throng_output_close(summary->output, throng_batch_tables[i].name, g_steal_pointer(&summary->tables[i]),
                                 error))
            return false;
    for (int i = 0; i < THRONG_BATCH_TABLES; i++)
        if (!move_into_place(summary, throng_batch_tables[i].name, throng_batch_tables[i].name, error))
            return false;
    return move_into_place(summary, SUMMARY_FILE, SUMMARY_FILE, error) &&
           move_into_place(summary, THRONG_PAGE_FILE, "index.html", error);
}

bool throng_summary_write(const ThrongBatchStore *store, json_t *outline, ThrongBatchResult *result,
                          ThrongError *error) {
    g_auto(Summary) summary = {.totals = {.store = store, .outline = outline, .untimed = json_array()},
                               .bars = g_array_new(FALSE, FALSE, sizeof(int)),
                               .cameras = json_array(),
                               .charts = json_array(),
                               .warnings = json_object()};
    g_autofree char *scratch = throng_batch_store_path(store, "work/summary");
    if (!throng_calendar_make(outline, &summary.totals.calendar, error) ||
        !(summary.output = throng_output_folder(scratch, SUMMARY_FILE, true, error)) || !open_tables(&summary, error))
        return false;
    summary.cell_count = (int)summary.totals.calendar.starts_s->len;
    summary.site = g_new0(ThrongTallyCell, summary.cell_count + 1);
    int bar_s = choose_bars(&summary);
    g_autoptr(json_t) site = describe_site(&summary);
    if (!throng_json_write(summary.output, SUMMARY_FILE, json_incref(site), error) ||
        !write_page(&summary, site, bar_s, error) || !publish(&summary, error))
        return false;
    throng_batch_store_drop_surveys(store);
    *result = throng_batch_result_of(site);
    return true;
}
