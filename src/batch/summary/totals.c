#include "batch/summary/totals.h"

#include "batch/plan/recording.h"
#include "batch/plan/settings.h"
#include "batch/seam.h"
#include "formats/table/cells.h"
#include "measure/coverage.h"

/* How far from a seam the count may change hands: a share of the lead, so that both pieces have settled there. */
static const double REACH_SHARE = 1.0 / 6;

typedef struct {
    const json_t *piece;
    json_t *record; /* NULL if it was not finished */
    double from_s, to_s;
} Entry;

typedef struct {
    ThrongCameraTotals *totals;
    ThrongCameraTally *tally;
    Entry before, own, after;
} Counter;

static Entry load(const ThrongCameraTotals *totals, int index, int after) {
    const json_t *piece = index < after ? json_array_get(json_object_get(totals->outline, "pieces"), index) : NULL;
    return (Entry){piece, piece ? throng_batch_store_record(totals->store, piece) : NULL,
                   throng_number_at(piece, "from_s"), throng_number_at(piece, "to_s")};
}

static bool is(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

static ThrongLineRecord line_of(const Entry *entry, size_t index) {
    return (ThrongLineRecord){json_array_get(json_object_get(entry->record, "lines"), index), entry->from_s};
}

/* Pieces that follow each other have the same scene, and so the same lines. */
static double handover(const Counter *counter, const Entry *before, const Entry *after, size_t line, ThrongWay way) {
    if (!is(after->piece, "follows"))
        return NAN;
    double shortest_s = MIN(before->to_s - before->from_s, after->to_s - after->from_s);
    double reach_s = MIN(REACH_SHARE * throng_number_at(counter->totals->outline, "lead_s"), shortest_s / 2);
    return throng_seam_handover(line_of(before, line), line_of(after, line), throng_way_name(way), reach_s);
}

/* The part of a record's nth period that lies in the piece's own; it may be less than empty. */
static ThrongPeriod own_period(const Entry *entry, const json_t *periods, size_t index) {
    ThrongPeriod period = {entry->from_s + json_number_value(json_array_get(periods, 2 * index)),
                           entry->from_s + json_number_value(json_array_get(periods, 2 * index + 1))};
    return (ThrongPeriod){MAX(period.start_s, entry->from_s), MIN(period.end_s, entry->to_s)};
}

/* Returns how long they last. `cells` may be NULL. */
static double add_observed(const Counter *counter, const json_t *periods, ThrongTallyCell *cells) {
    const ThrongCalendar *calendar = &counter->totals->calendar;
    double total_s = 0;
    for (size_t i = 0; i < json_array_size(periods) / 2; i++) {
        ThrongPeriod period = own_period(&counter->own, periods, i);
        total_s += MAX(period.end_s - period.start_s, 0);
        for (int cell = throng_calendar_cell(calendar, period.start_s);
             cells && cell <= throng_calendar_cell(calendar, period.end_s); cell++) {
            double start_s = throng_calendar_start(calendar, cell);
            double shared_s = MIN(period.end_s, start_s + calendar->cell_s) - MAX(period.start_s, start_s);
            cells[cell].observed_s += shared_s > 0.002 ? shared_s : 0;
        }
    }
    return total_s;
}

static void write_crossing(const Counter *counter, const char *line, ThrongWay way, double instant_s) {
    FILE *file = counter->totals->crossings;
    throng_cell_write(file, throng_text_at(counter->own.piece, "camera"));
    throng_cell_write(file, line);
    fprintf(file, "%s,%s\n", throng_way_name(way), throng_clock_text(counter->totals->calendar.zone, instant_s).text);
}

/* Where there is no handover, the piece has what happened in its own period. */
static int add_crossings(const Counter *counter, size_t index, ThrongWay way, ThrongTallyCell *cells) {
    const Entry *own = &counter->own;
    const json_t *line = line_of(own, index).line, *times = json_object_get(line, throng_way_name(way));
    double begin_s = handover(counter, &counter->before, own, index, way);
    double end_s = handover(counter, own, &counter->after, index, way);
    int people = 0;
    for (size_t i = 0; i + 1 < json_array_size(times); i += 2) {
        double time_s = own->from_s + json_number_value(json_array_get(times, i));
        double cleared_s = own->from_s + json_number_value(json_array_get(times, i + 1));
        bool is_early = isnan(begin_s) ? time_s < own->from_s && is(own->piece, "follows") : cleared_s < begin_s;
        bool is_late = isnan(end_s) ? time_s >= own->to_s && is(counter->after.piece, "follows") : cleared_s >= end_s;
        if (is_early || is_late)
            continue;
        people++;
        if (cells)
            cells[throng_calendar_cell(&counter->totals->calendar, time_s)].people[way]++;
        write_crossing(counter, throng_text_at(line, "name"), way, cells ? time_s : NAN);
    }
    return people;
}

static ThrongTallyCell *cells_of(const Counter *counter, const char *name) {
    GArray *lines = counter->tally->lines;
    for (guint i = 0; i < lines->len; i++)
        if (!strcmp(g_array_index(lines, ThrongLineTally, i).name, name))
            return g_array_index(lines, ThrongLineTally, i).cells;
    ThrongLineTally line = {g_strdup(name), g_new0(ThrongTallyCell, counter->totals->calendar.starts_s->len)};
    g_array_append_val(lines, line);
    return line.cells;
}

static json_t *file_of(const Counter *counter, const char *list, size_t index) {
    const json_t *number = json_array_get(json_object_get(counter->own.piece, list), index);
    return number ? json_array_get(json_object_get(counter->totals->outline, "files"), json_integer_value(number))
                  : NULL;
}

static void increase(json_t *object, const char *key, double by) {
    json_object_set_new(object, key, json_real(json_number_value(json_object_get(object, key)) + by));
}

/* The pieces of one file add to the same rows, which are the last. */
static void add_untimed(const Counter *counter, size_t index, ThrongTallyCell sum) {
    json_t *rows = counter->totals->untimed, *video = json_object_get(file_of(counter, "own_files", 0), "video");
    json_t *row = json_array_get(rows, json_array_size(rows) -
                                           json_array_size(json_object_get(counter->own.record, "lines")) + index);
    const char *line = throng_text_at(line_of(&counter->own, index).line, "name");
    if (json_object_get(row, "video") != video || strcmp(throng_text_at(row, "line"), line) != 0) {
        row = json_pack("{sO sO ss sO}", "camera", json_object_get(counter->own.piece, "camera"), "video", video,
                        "line", line, "duration_s", json_object_get(file_of(counter, "own_files", 0), "duration_s"));
        json_array_append_new(rows, row);
    }
    increase(row, "forward", sum.people[THRONG_FORWARD]);
    increase(row, "backward", sum.people[THRONG_BACKWARD]);
    increase(row, "observed_s", sum.observed_s);
}

/* Returns the people over all lines; NaN if none was observed. */
static double add_lines(const Counter *counter) {
    ThrongTallyCell all = {0};
    for (size_t i = 0; line_of(&counter->own, i).line; i++) {
        const json_t *line = line_of(&counter->own, i).line;
        ThrongTallyCell *cells =
            is(counter->own.piece, "is_timed") ? cells_of(counter, throng_text_at(line, "name")) : NULL;
        ThrongTallyCell sums[2] = {all,
                                   {.observed_s = add_observed(counter, json_object_get(line, "observed"), cells)}};
        sums[1].people[THRONG_FORWARD] = add_crossings(counter, i, THRONG_FORWARD, cells);
        sums[1].people[THRONG_BACKWARD] = add_crossings(counter, i, THRONG_BACKWARD, cells);
        if (!cells)
            add_untimed(counter, i, sums[1]);
        all = throng_series_sum(sums, 0, 2);
    }
    return throng_series_people(all, THRONG_BOTH_WAYS);
}

static void add_seen(const Counter *counter) {
    const json_t *seen = json_object_get(counter->own.record, "seen");
    GArray *periods = counter->tally->periods;
    add_observed(counter, seen, counter->tally->seen);
    for (size_t i = 0; i < json_array_size(seen) / 2; i++) {
        ThrongPeriod period = own_period(&counter->own, seen, i);
        ThrongPeriod *last = periods->len ? &g_array_index(periods, ThrongPeriod, periods->len - 1) : NULL;
        if (period.end_s <= period.start_s)
            continue;
        if (last && period.start_s - last->end_s < THRONG_JOIN_S)
            last->end_s = period.end_s;
        else
            g_array_append_val(periods, period);
    }
}

/* Warnings that differ only in their figures, or in the file that they name at the end, are one. */
static void add_warnings(const Counter *counter) {
    const json_t *warnings = json_object_get(counter->own.record, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        const char *text = json_string_value(json_array_get(warnings, i));
        g_autoptr(GString) kind = g_string_new(NULL);
        bool is_quoted = false;
        for (const char *at = text; at && *at && !g_str_has_prefix(at, ". ("); at++) {
            is_quoted ^= *at == '"';
            if (is_quoted || !strchr("0123456789.", *at))
                g_string_append_c(kind, *at);
        }
        if (!json_object_get(counter->tally->warnings, kind->str))
            json_object_set_new(counter->tally->warnings, kind->str, json_pack("{ss?}", "text", text));
        increase(json_object_get(counter->tally->warnings, kind->str), "runs", 1);
    }
}

static void mark_files(const Counter *counter, const char *failure) {
    json_t *file = NULL;
    for (size_t i = 0; (file = file_of(counter, "files", i)); i++) {
        json_t *loss = json_array_get(json_object_get(counter->own.record, "losses"), i);
        if (json_is_string(loss))
            json_object_set(file, "loss", loss);
    }
    for (size_t i = 0; (file = file_of(counter, "own_files", i)); i++) {
        if (failure && !json_object_get(file, "loss"))
            json_object_set_new(file, "loss", throng_json_text(failure));
        if (!failure && !json_object_get(file, "run"))
            json_object_set(file, "run", json_object_get(counter->own.piece, "run"));
    }
}

static void add_piece(const Counter *counter) {
    const Entry *own = &counter->own;
    const ThrongCalendar *calendar = &counter->totals->calendar;
    bool is_timed = is(own->piece, "is_timed");
    g_autofree char *failure = own->record ? NULL : throng_batch_store_failure(counter->totals->store, own->piece);
    if (!own->record && !failure)
        failure = g_strdup("its analysis did not finish; run the batch again");
    mark_files(counter, failure);
    add_warnings(counter);
    if (is_timed)
        add_seen(counter);

    counter->tally->has_timed_results |= own->record && is_timed;
    counter->tally->alerts += (int)json_integer_value(json_object_get(own->record, "alerts"));
    json_array_append_new(
        counter->tally->runs,
        json_pack("{sO? sb so so so sO? so}", "folder", own->record ? json_object_get(own->piece, "run") : NULL,
                  "has_report", throng_number_at(own->record, "keep") >= THRONG_KEEP_REPORT, "start",
                  throng_calendar_json(calendar, is_timed ? own->from_s : NAN), "duration_s",
                  throng_json_number(own->to_s - own->from_s, 1), "people", throng_json_number(add_lines(counter), 0),
                  "alerts", json_object_get(own->record, "alerts"), "failure", throng_json_text(failure)));
}

ThrongCameraTally throng_tally_camera(ThrongCameraTotals *totals, int first, int after) {
    ThrongCameraTally tally = {.lines = g_array_new(FALSE, FALSE, sizeof(ThrongLineTally)),
                               .seen = g_new0(ThrongTallyCell, totals->calendar.starts_s->len),
                               .periods = g_array_new(FALSE, FALSE, sizeof(ThrongPeriod)),
                               .runs = json_array(),
                               .warnings = json_object()};
    Counter counter = {totals, &tally, .after = load(totals, first, after)};
    for (int i = first; i < after; i++) {
        json_decref(counter.before.record);
        counter.before = counter.own;
        counter.own = counter.after;
        counter.after = load(totals, i + 1, after);
        for (size_t line = 0; is(counter.after.piece, "follows") && line_of(&counter.own, line).line; line++)
            throng_seam_join_waits(line_of(&counter.own, line), line_of(&counter.after, line));
        add_piece(&counter);
    }
    json_decref(counter.before.record);
    json_decref(counter.own.record);
    return tally;
}

void throng_camera_tally_clear(ThrongCameraTally *tally) {
    for (guint i = 0; i < tally->lines->len; i++) {
        g_free(g_array_index(tally->lines, ThrongLineTally, i).name);
        g_free(g_array_index(tally->lines, ThrongLineTally, i).cells);
    }
    g_array_unref(tally->lines);
    g_array_unref(tally->periods);
    g_free(tally->seen);
    json_decref(tally->runs);
    json_decref(tally->warnings);
}
