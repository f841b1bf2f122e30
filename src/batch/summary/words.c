#include "batch/summary/words.h"

#include "batch/store.h"
#include "batch/summary/tables.h"
#include "formats/json.h"
#include "formats/times/stamp.h"
#include "measure/coverage.h"
#include "run/wording.h"

enum {
    MOST_LINES_TOLD = 6,
    MOST_WARNINGS = 20,
};

static void count_under(json_t *counts, const char *key) {
    json_object_set_new(counts, key, json_integer(json_integer_value(json_object_get(counts, key)) + 1));
}

static void note(json_t *site, const char *format, ...) G_GNUC_PRINTF(2, 3);
static void note(json_t *site, const char *format, ...) {
    va_list values;
    va_start(values, format);
    json_array_append_new(json_object_get(site, "notes"), json_vsprintf(format, values));
    va_end(values);
}

/* "Fri 1 May 2026", of a clock text. */
static ThrongWords date_of(const char *clock) {
    static const char days[] = "MonTueWedThuFriSatSun", months[] = "JanFebMarAprMayJunJulAugSepOctNovDec";
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(clock, NULL);
    return time ? throng_words("%.3s %d %.3s %d", days + 3L * (g_date_time_get_day_of_week(time) - 1),
                               g_date_time_get_day_of_month(time), months + 3L * (g_date_time_get_month(time) - 1),
                               g_date_time_get_year(time))
                : throng_words("an unknown day");
}

/* "08:15", with the seconds if it has any. */
static ThrongWords time_of(const char *clock) {
    const char *time = strchr(clock, 'T');
    return time ? throng_words("%.*s", strncmp(time + 6, ":00", 3) ? 8 : 5, time + 1) : throng_words("?");
}

/* Across a change of the clocks, the offsets tell which hours are meant. */
static ThrongWords period_of(const json_t *period) {
    const char *start = throng_text_at(period, "start"), *end = throng_text_at(period, "end");
    const char *offsets[] = {start + MAX(strlen(start), 6) - 6, end + MAX(strlen(end), 6) - 6};
    bool changes = strcmp(offsets[0], offsets[1]) != 0;
    if (strncmp(start, end, strlen("2026-05-01")) != 0)
        return throng_words("%s, %s to %s, %s", date_of(start).text, time_of(start).text, date_of(end).text,
                            time_of(end).text);
    return throng_words("%s, %s%s to %s%s", date_of(start).text, time_of(start).text, changes ? offsets[0] : "",
                        time_of(end).text, changes ? offsets[1] : "");
}

/* Never rounded up to all. */
static ThrongWords share_of(double share) {
    if (share >= 0.995 && share < 0.9999)
        return throng_words("%s %%", throng_words_number(floor(1000 * share) / 10, 1).text);
    return share > 0 && share < 0.005 ? throng_words("under 1 %%") : throng_words_share(share);
}

json_t *throng_batch_overview(const json_t *outline, const ThrongCalendar *calendar) {
    const json_t *files = json_object_get(outline, "files");
    json_t *statuses = json_object(), *sources = json_object(), *problems = json_array();
    int untimed = 0;
    for (size_t i = 0; i < json_array_size(files); i++) {
        const json_t *file = json_array_get(files, i);
        const char *source = throng_text_at(file, "time_source"), *status = throng_file_status(file);
        count_under(statuses, status);
        count_under(sources, *source ? source : "none");
        untimed += !*source && g_str_has_suffix(status, "counted");
        if (*throng_file_trouble(file))
            json_array_append_new(problems, json_pack("{ss ss ss ss}", "video", throng_text_at(file, "video"), "camera",
                                                      throng_text_at(file, "camera"), "status", status, "reason",
                                                      throng_file_trouble(file)));
    }
    const ThrongPeriod *periods = (const ThrongPeriod *)calendar->periods->data;
    guint count = calendar->periods->len;
    json_t *site =
        json_pack("{si ss ss ss so ss si so so si so so so}", "format_version", THRONG_BATCH_VERSION, "throng_version",
                  THRONG_VERSION, "name", throng_text_at(outline, "name"), "answer", "", "notes",
                  json_copy(json_object_get(outline, "notes")), "time_zone", throng_text_at(outline, "time_zone"),
                  "bin_s", calendar->bin_s, "start", throng_calendar_json(calendar, count ? periods[0].start_s : NAN),
                  "end", throng_calendar_json(calendar, count ? periods[count - 1].end_s : NAN), "file_count",
                  (int)json_array_size(files), "files", statuses, "time_sources", sources, "problems", problems);
    if (untimed)
        note(site,
             "%s no clock time in the list, the name or the container, so %s in no bin and no peak hour. A list "
             "with a column named start gives it.",
             throng_words_counted(untimed, "file has", "files have").text,
             untimed == 1 ? "its counts are" : "their counts are");
    if (count > 1)
        note(site,
             "No camera has a file from %s to %s. That time is left out of the table and the coverage; check "
             "the recorders' clocks.",
             date_of(throng_clock_text(calendar->zone, periods[0].end_s).text).text,
             date_of(throng_clock_text(calendar->zone, periods[1].start_s).text).text);
    return site;
}

static ThrongWords crossings(double count) {
    return throng_words_counted((int)count, "crossing", "crossings");
}

static bool is_complete(const json_t *period) {
    return throng_number_at(period, "observed_share") >= THRONG_COMPLETE_SHARE;
}

static void tell_peak(const json_t *site, int lines, GString *text) {
    const json_t *peak = json_object_get(site, "peak_hour"), *rival = json_object_get(peak, "rival");
    g_string_append_printf(text, "The %s was %s, with %s%s of %s",
                           is_complete(site) && is_complete(peak) ? "peak hour" : "peak hour of the time observed",
                           period_of(peak).text, is_complete(peak) ? "" : "at least ",
                           crossings(throng_number_at(peak, "people")).text,
                           lines == 1 ? "the line" : throng_words("the %d lines", lines).text);
    if (!is_complete(peak))
        g_string_append_printf(text, ": only %s of that hour was observed",
                               share_of(throng_number_at(peak, "observed_share")).text);
    g_string_append(text, ".\n");
    if (json_is_object(rival))
        g_string_append_printf(text, "%s may have been busier: it had %.0f in the %s of it that was observed.\n",
                               period_of(rival).text, throng_number_at(rival, "people"),
                               share_of(throng_number_at(rival, "observed_share")).text);
}

typedef struct {
    const char *camera;
    const json_t *line, *peak;
} Told;

static int busiest_first(const void *a, const void *b) {
    double one = fmax(throng_number_at(((const Told *)a)->peak, "people"), 0);
    double other = fmax(throng_number_at(((const Told *)b)->peak, "people"), 0);
    return (one < other) - (one > other);
}

static void tell_lines(GArray *lines, GString *text) {
    g_array_sort(lines, busiest_first);
    for (guint i = 0; i < MIN(lines->len, MOST_LINES_TOLD); i++) {
        Told told = g_array_index(lines, Told, i);
        g_string_append_printf(text, "At %s, %s", told.camera, throng_text_at(told.line, "name"));
        if (json_is_object(told.peak))
            g_string_append_printf(
                text, ", the peak was %s%s (%.0f forward, %.0f backward) on %s.\n",
                is_complete(told.peak) ? "" : "at least ",
                throng_words_counted((int)throng_number_at(told.peak, "people"), "person", "people").text,
                throng_number_at(told.peak, "forward"), throng_number_at(told.peak, "backward"),
                period_of(told.peak).text);
        else
            g_string_append(text, isnan(throng_number_at(told.line, "people")) ? ", nothing was observed.\n"
                                                                               : ", no one was seen to cross.\n");
    }
    if (lines->len > MOST_LINES_TOLD)
        g_string_append_printf(
            text, "peaks.csv also has the %s.\n",
            throng_words_counted((int)lines->len - MOST_LINES_TOLD, "quieter line", "quieter lines").text);
}

static void tell_files(const json_t *site, GString *text) {
    const char *status = NULL, *comma = "";
    json_t *count = NULL;
    g_string_append_printf(
        text, "Of %s:", throng_words_counted((int)throng_number_at(site, "file_count"), "file", "files").text);
    json_object_foreach(json_object_get(site, "files"), status, count) {
        g_string_append_printf(text, "%s %.0f %s", comma, json_number_value(count), status);
        comma = ",";
    }
    g_string_append(text, ".");
}

static void tell_totals(const json_t *site, GString *text) {
    const json_t *untimed = json_object_get(site, "untimed");
    double people = 0, observed_s = 0;
    for (size_t i = 0; i < json_array_size(untimed); i++) {
        people += throng_number_at(json_array_get(untimed, i), "forward") +
                  throng_number_at(json_array_get(untimed, i), "backward");
        observed_s += throng_number_at(json_array_get(untimed, i), "observed_s");
    }
    if (!isnan(throng_number_at(site, "people")))
        g_string_append_printf(
            text, "From %s (%s) there %s %s, with %s of the time observed%s.\n", period_of(site).text,
            throng_text_at(site, "time_zone"), throng_number_at(site, "people") == 1 ? "was" : "were",
            crossings(throng_number_at(site, "people")).text, share_of(throng_number_at(site, "observed_share")).text,
            is_complete(site) ? "" : "; a busier hour may lie in the rest");
    if (observed_s > 0)
        g_string_append_printf(text, "The files with no clock time have %s.\n", crossings(people).text);
}

/* Returns every line, and notes the cameras that have none. */
static GArray *list_lines(json_t *site) {
    const json_t *cameras = json_object_get(site, "cameras");
    GArray *all = g_array_new(FALSE, FALSE, sizeof(Told));
    int without = 0;
    const char *example = NULL;
    for (size_t i = 0; i < json_array_size(cameras); i++) {
        const json_t *camera = json_array_get(cameras, i), *lines = json_object_get(camera, "lines");
        for (size_t k = 0; k < json_array_size(lines); k++) {
            const json_t *line = json_array_get(lines, k);
            g_array_append_vals(all, &(Told){throng_text_at(camera, "name"), line, json_object_get(line, "peak_hour")},
                                1);
        }
        if (!json_array_size(lines) && throng_number_at(camera, "observed_share") > 0 && !without++)
            example = throng_text_at(camera, "name");
    }
    if (without)
        note(site,
             "%s no line to count at, such as %s. Draw lines with `throng scene`, and save them as scene.json "
             "in the camera's folder or name the file in the list.",
             throng_words_counted(without, "camera has", "cameras have").text, example);
    return all;
}

static void note_warnings(json_t *site, json_t *warnings) {
    const char *camera = NULL, *kind = NULL;
    json_t *own = NULL, *warning = NULL;
    int count = 0;
    json_object_foreach(warnings, camera, own) {
        json_object_foreach(own, kind, warning) {
            if (++count <= MOST_WARNINGS)
                note(site, "%s, in %s: %s", camera,
                     throng_words_counted((int)throng_number_at(warning, "runs"), "run", "runs").text,
                     throng_text_at(warning, "text"));
        }
    }
    if (count > MOST_WARNINGS)
        note(site, "The runs have %d more kinds of warning.", count - MOST_WARNINGS);
}

void throng_batch_tell(json_t *site, json_t *warnings) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GArray) lines = list_lines(site);
    bool has_peak = json_is_object(json_object_get(site, "peak_hour"));
    if (has_peak)
        tell_peak(site, (int)lines->len, text);
    else
        g_string_append_printf(text, "There is no peak hour, as %s.\n",
                               !isnan(throng_number_at(site, "people")) ? "no one was seen to cross a line"
                               : *throng_text_at(site, "start")         ? "no line was observed"
                                                                        : "no file has a clock time");
    if (has_peak)
        tell_lines(lines, text);
    tell_totals(site, text);
    int alerts = 0;
    for (size_t i = 0; i < json_array_size(json_object_get(site, "cameras")); i++)
        alerts += (int)throng_number_at(json_array_get(json_object_get(site, "cameras"), i), "alerts");
    if (alerts)
        g_string_append_printf(text, "The runs raised %s.\n", throng_words_counted(alerts, "alert", "alerts").text);
    tell_files(site, text);
    json_object_set_new(site, "answer", throng_json_text(text->str));
    note_warnings(site, warnings);
}

/* By camera: its files and footage, its scene, and where its times come from. */
static json_t *sum_cameras(const json_t *files, const ThrongCalendar *calendar) {
    json_t *cameras = json_object();
    for (size_t i = 0; i < json_array_size(files); i++) {
        const json_t *file = json_array_get(files, i);
        if (strcmp(throng_file_status(file), "counted") != 0)
            continue;
        json_t *camera = json_object_get(cameras, throng_text_at(file, "camera"));
        if (!camera)
            json_object_set_new(cameras, throng_text_at(file, "camera"),
                                camera =
                                    json_pack("{sf sO sO}", "footage_s", 0.0, "scene", json_object_get(file, "scene"),
                                              "time_source", json_object_get(file, "time_source")));
        double start_s = throng_number_at(file, "start_s"), length_s = throng_number_at(file, "duration_s");
        double first_s = fmin(start_s, throng_number_at(camera, "start_s")),
               last_s = fmax(start_s + length_s, throng_number_at(camera, "end_s"));
        count_under(camera, "files");
        json_object_update_new(
            camera,
            json_pack("{sf so so so so}", "footage_s",
                      throng_number_at(camera, "footage_s") + length_s - throng_number_at(file, "overlap_s"), "start_s",
                      throng_json_number(first_s, 3), "end_s", throng_json_number(last_s, 3), "start",
                      throng_calendar_json(calendar, first_s), "end", throng_calendar_json(calendar, last_s)));
    }
    return cameras;
}

void throng_batch_preview(json_t *overview, const json_t *outline, const ThrongCalendar *calendar,
                          const json_t *pending) {
    json_t *cameras = sum_cameras(json_object_get(outline, "files"), calendar), *camera = NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "The plan has %s and %s, in the time zone %s.",
                    throng_words_counted((int)json_object_size(cameras), "camera", "cameras").text,
                    throng_words_counted((int)json_array_size(json_object_get(outline, "pieces")), "run", "runs").text,
                    throng_text_at(outline, "time_zone"));
    size_t finished = pending ? json_array_size(json_object_get(outline, "pieces")) - json_array_size(pending) : 0;
    if (finished)
        g_string_append_printf(text, " %s finished already.",
                               throng_words_counted((int)finished, "run is", "runs are").text);
    const char *name = NULL;
    json_object_foreach(cameras, name, camera) {
        const char *scene = throng_text_at(camera, "scene"), *source = throng_text_at(camera, "time_source");
        g_string_append_printf(text, "\n%s: %s in %s", name,
                               throng_words_duration(throng_number_at(camera, "footage_s")).text,
                               throng_words_counted((int)throng_number_at(camera, "files"), "file", "files").text);
        if (*throng_text_at(camera, "start"))
            g_string_append_printf(text, ", from %s%s%s", period_of(camera).text, *source ? " by the " : "", source);
        g_string_append_printf(text, ", with %s%s.", *scene ? "the scene " : "no scene", scene);
    }
    json_object_set_new(overview, "answer", throng_json_text(text->str));
    json_object_set_new(overview, "cameras", cameras);
    json_object_set(overview, "videos", json_object_get(outline, "files"));
}

ThrongBatchResult throng_batch_result_of(const json_t *site) {
    const json_t *notes = json_object_get(site, "notes"), *problems = json_object_get(site, "problems");
    GString *said = g_string_new(NULL), *listed = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(notes); i++)
        g_string_append_printf(said, "%s%s", i ? "\n" : "", json_string_value(json_array_get(notes, i)));
    for (size_t i = 0; i < json_array_size(problems); i++) {
        g_autofree char *line = g_strconcat(throng_text_at(json_array_get(problems, i), "video"), ": ",
                                            throng_text_at(json_array_get(problems, i), "reason"), NULL);
        g_string_append_printf(listed, "%s%s", i ? "\n" : "", g_strdelimit(line, "\r\n", ' '));
    }
    return (ThrongBatchResult){g_strdup(throng_text_at(site, "answer")), g_string_free(said, FALSE),
                               g_string_free(listed, FALSE), throng_json_format(site), (int)json_array_size(problems)};
}
