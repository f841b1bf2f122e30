#include "batch/summary/tables.h"

#include "batch/store.h"
#include "formats/table/cells.h"
#include "formats/table/number.h"
#include "formats/times/stamp.h"

const ThrongTableKind throng_batch_tables[THRONG_BATCH_TABLES] = {
    {"flows.csv", "camera,line,direction,start,end,people,observed_s,observed_share"},
    {"peaks.csv", "camera,line,direction,start,end,people,observed_share"},
    {"crossings.csv", "camera,line,direction,time"},
    {"files.csv", "video,camera,scene,status,reason,time_source,run,start,duration_s,overlap_s"},
};

static void begin_row(FILE *file, const char *camera, const char *line, ThrongWay way, const char *start,
                      const char *end) {
    throng_cell_write(file, camera);
    throng_cell_write(file, line);
    fprintf(file, "%s,%s,%s,", throng_way_name(way), start, end);
}

static void write_flow(FILE *file, const char *camera, const char *line, const char *start, const char *end,
                       ThrongTallyCell sum, double length_s) {
    for (int way = THRONG_FORWARD; way >= THRONG_BACKWARD; way--) {
        begin_row(file, camera, line, way, start, end);
        throng_number_write(file, throng_series_people(sum, way), 0, ',');
        throng_number_write(file, sum.observed_s, 1, ',');
        throng_number_write(file, MIN(sum.observed_s / length_s, 1), 4, '\n');
    }
}

void throng_flows_rows(FILE *file, const ThrongCalendar *calendar, const char *camera, const char *line,
                       const ThrongTallyCell *cells) {
    for (guint bin = 0; bin + 1 < calendar->bins->len; bin++) {
        int first = g_array_index(calendar->bins, int, bin), after = g_array_index(calendar->bins, int, bin + 1);
        double start_s = throng_calendar_start(calendar, first), length_s = (double)(after - first) * calendar->cell_s;
        write_flow(file, camera, line, throng_clock_text(calendar->zone, start_s).text,
                   throng_clock_text(calendar->zone, start_s + length_s).text, throng_series_sum(cells, first, after),
                   length_s);
    }
}

void throng_untimed_rows(FILE *file, const json_t *untimed) {
    for (size_t i = 0; i < json_array_size(untimed); i++) {
        const json_t *row = json_array_get(untimed, i);
        ThrongTallyCell sum = {{(int)throng_number_at(row, "backward"), (int)throng_number_at(row, "forward")},
                               throng_number_at(row, "observed_s")};
        write_flow(file, throng_text_at(row, "camera"), throng_text_at(row, "line"), "", "", sum,
                   throng_number_at(row, "duration_s"));
    }
}

void throng_peak_row(FILE *file, const char *camera, const char *line, ThrongWay way, const json_t *peak) {
    begin_row(file, camera, line, way, throng_text_at(peak, "start"), throng_text_at(peak, "end"));
    throng_number_write(file, throng_number_at(peak, "people"), 0, ',');
    throng_number_write(file, throng_number_at(peak, "observed_share"), 4, '\n');
}

const char *throng_file_trouble(const json_t *video) {
    return throng_text_at(video, *throng_text_at(video, "problem") ? "problem" : "loss");
}

const char *throng_file_status(const json_t *video) {
    if (*throng_file_trouble(video))
        return *throng_text_at(video, "run") ? "partly counted" : "failed";
    return *throng_text_at(video, "repeats") ? "duplicate" : "counted";
}

void throng_file_row(FILE *file, const ThrongCalendar *calendar, const json_t *video) {
    const char *repeats = throng_text_at(video, "repeats"), *source = throng_text_at(video, "time_source");
    g_autofree char *reason =
        *repeats ? g_strconcat("its footage is in ", repeats, NULL) : g_strdup(throng_file_trouble(video));
    const char *texts[] = {
        throng_text_at(video, "video"),
        throng_text_at(video, "camera"),
        throng_text_at(video, "scene"),
        throng_file_status(video),
        reason,
        *source ? source : "none",
        throng_text_at(video, "run"),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        throng_cell_write(file, texts[i]);
    fprintf(file, "%s,", throng_clock_text(calendar->zone, throng_number_at(video, "start_s")).text);
    throng_number_write(file, throng_number_at(video, "duration_s"), 3, ',');
    throng_number_write(file, throng_number_at(video, "overlap_s"), 3, '\n');
}
