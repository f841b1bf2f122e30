#include "throng/stored.h"

#include "core/limits.h"
#include "formats/json.h"
#include "formats/json_read.h"
#include "formats/run/run_read.h"
#include "formats/run/run_write.h"
#include "formats/stored/table_readers.h"

struct ThrongStoredRun {
    char *folder;
    ThrongRun *run;
    json_t *record; /* run.json */
    char *record_text;
};

typedef enum {
    CSV,
    TRAJECTORIES,
    BOXES,
    JSON_LINES,
    JSON_LIST, /* under the key that is the table's name */
    SEEDS,
} Form;

typedef struct {
    const char *name, *file;
    Form form;
    ThrongStage stage;   /* that writes the file; THRONG_STAGE_COUNT for the simulator */
    const char *columns; /* of a table from JSON: those that it has even when it is empty */
} Source;

static const Source SOURCES[] = {
    {"counts", "counts.csv", CSV, THRONG_STAGE_COUNTS, ""},
    {"trajectories", "trajectories.txt", TRAJECTORIES, THRONG_STAGE_TRACKS, ""},
    {"boxes", "tracks.mot.txt", BOXES, THRONG_STAGE_TRACKS, ""},
    {"groups", "groups.json", JSON_LIST, THRONG_STAGE_GROUPS, "id,members,size,start_s,end_s,speed_m_s"},
    {"flows", "flows.json", JSON_LIST, THRONG_STAGE_FLOWS, "id,people,share,speed_m_s,width_m,people_per_s"},
    {"flow_counts", "flow_counts.csv", CSV, THRONG_STAGE_FLOWS, ""},
    {"trips", "trips.csv", CSV, THRONG_STAGE_FLOWS, ""},
    {"segments", "segments.csv", CSV, THRONG_STAGE_SEGMENTS, ""},
    {"measures", "measures.csv", CSV, THRONG_STAGE_MEASURES, ""},
    {"zones", "measures.json", JSON_LIST, THRONG_STAGE_MEASURES, "name,area_m2,people_mean,density_peak_per_m2"},
    {"lines", "measures.json", JSON_LIST, THRONG_STAGE_MEASURES, "name,length_m,forward,backward,flow_per_s"},
    {"crossings", "crossings.csv", CSV, THRONG_STAGE_MEASURES, ""},
    {"line_flows", "line_flows.csv", CSV, THRONG_STAGE_MEASURES, ""},
    {"visits", "visits.csv", CSV, THRONG_STAGE_MEASURES, ""},
    {"fundamental_diagram", "fundamental_diagram.csv", CSV, THRONG_STAGE_MEASURES, ""},
    {"maps", "maps.csv", CSV, THRONG_STAGE_MEASURES, ""},
    {"alerts", "alerts.jsonl", JSON_LINES, THRONG_STAGE_MEASURES,
     "kind,start_s,end_s,place_x_m,place_y_m,value,threshold,unit,zones"},
    {"people", "people.csv", CSV, THRONG_STAGE_COUNT, ""},
    {"seeds", THRONG_RUN_FILE, SEEDS, THRONG_STAGE_COUNT, "seed"},
};

ThrongStoredRun *throng_stored_open(const char *folder, ThrongError *error) {
    ThrongStoredRun *stored = g_new0(ThrongStoredRun, 1);
    stored->folder = g_strdup(folder);
    stored->run = throng_run_read(folder, error);
    g_autofree char *path = g_build_filename(folder, THRONG_RUN_FILE, NULL);
    stored->record = stored->run ? throng_json_load(path, THRONG_MOST_SCENARIO_MB, error) : NULL;
    if (stored->record) {
        stored->record_text = throng_json_format(stored->record);
        return stored;
    }
    throng_stored_close(stored);
    return NULL;
}

void throng_stored_close(ThrongStoredRun *stored) {
    if (!stored)
        return;
    throng_run_free(stored->run);
    json_decref(stored->record);
    g_free(stored->record_text);
    g_free(stored->folder);
    g_free(stored);
}

const char *throng_stored_answer(const ThrongStoredRun *stored) {
    const char *answer = json_string_value(json_object_get(json_object_get(stored->record, "summary"), "answer"));
    return answer ? answer : "";
}

const char *throng_stored_json(const ThrongStoredRun *stored) {
    return stored->record_text;
}

const char *throng_stored_table_name(int index) {
    return index >= 0 && index < (int)G_N_ELEMENTS(SOURCES) ? SOURCES[index].name : NULL;
}

static bool explain_lack(const ThrongStoredRun *stored, const char *name, const char *file, ThrongStage stage,
                         bool needs_video, ThrongError *error) {
    const char *skipped = stage < THRONG_STAGE_COUNT ? stored->run->stages[stage].skipped : NULL;
    if (!skipped && needs_video && !stored->run->input.is_video)
        skipped = "It was not made from video.";
    if (stage == THRONG_STAGE_COUNT && !json_object_get(stored->record, "simulation"))
        skipped = "It is not a simulation.";
    return skipped ? throng_fail(error, "%s: the run has no %s. %s", stored->folder, name, skipped)
                   : throng_fail(error, "%s: the run has no %s, as there is no %s in it", stored->folder, name, file);
}

static void add_seed(ThrongResultTable *table, json_t *outcome) {
    g_autoptr(json_t) row = json_copy(outcome);
    json_t *exits = json_object_get(outcome, "exits");
    for (size_t i = 0; i < json_array_size(exits); i++) {
        json_t *exit = json_array_get(exits, i);
        g_autofree char *key = g_strconcat("left_by_", json_string_value(json_object_get(exit, "name")), NULL);
        json_object_set(row, key, json_object_get(exit, "people"));
    }
    /* A single seed's outcome stands among these, which are about the whole run. */
    static const char *const others[] = {"model",  "trial",       "observed_start_s", "observed_end_s",
                                         "layout", "agent_steps", "step_cpu_s",       "seeds"};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        json_object_del(row, others[i]);
    throng_result_add_object(table, row);
}

static void read_seeds(ThrongResultTable *table, json_t *simulation) {
    json_t *runs = json_object_get(json_object_get(simulation, "seeds"), "runs");
    if (!runs)
        add_seed(table, simulation);
    for (size_t i = 0; i < json_array_size(runs); i++)
        add_seed(table, json_array_get(runs, i));
}

static bool read_list(ThrongResultTable *table, const char *path, const char *key, ThrongError *error) {
    g_autoptr(json_t) content = throng_json_load(path, THRONG_MOST_SCENARIO_MB, error);
    json_t *list = json_object_get(content, key);
    for (size_t i = 0; i < json_array_size(list); i++)
        throng_result_add_object(table, json_array_get(list, i));
    return content &&
           (json_is_array(list) || throng_fail(error, "%s: has no list \"%s\"; analyse the input again", path, key));
}

static bool read_source(const ThrongStoredRun *stored, const Source *source, ThrongResultTable *table,
                        ThrongError *error) {
    g_autofree char *path = g_build_filename(stored->folder, source->file, NULL);
    json_t *simulation = json_object_get(stored->record, "simulation");
    if (!g_file_test(path, G_FILE_TEST_EXISTS) || (source->form == SEEDS && !json_is_object(simulation)))
        return explain_lack(stored, source->name, source->file, source->stage, source->form == BOXES, error);
    const ThrongRun *run = stored->run;
    ThrongClock clock =
        run->trajectories ? throng_tracks_clock(run->trajectories) : (ThrongClock){run->input.fps, run->input.is_video};
    switch (source->form) {
    case CSV:
        return throng_result_read_csv(table, path, error);
    case TRAJECTORIES:
        return throng_result_read_trajectories(table, path, clock, error);
    case BOXES:
        return throng_result_read_boxes(table, path, error);
    case JSON_LINES:
        return throng_result_read_lines(table, path, error);
    case JSON_LIST:
        return read_list(table, path, source->name, error);
    default:
        read_seeds(table, simulation);
        return true;
    }
}

ThrongResultTable *throng_stored_table(const ThrongStoredRun *stored, const char *name, ThrongError *error) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (const Source *source = SOURCES; source < SOURCES + G_N_ELEMENTS(SOURCES); source++) {
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", source->name);
        if (!g_str_equal(source->name, name))
            continue;
        g_autoptr(ThrongResultTable) table = throng_result_table_new();
        g_auto(GStrv) columns = g_strsplit(source->columns, ",", -1);
        for (char **column = columns; *column; column++)
            throng_result_table_column(table, *column);
        return read_source(stored, source, table, error) ? g_steal_pointer(&table) : NULL;
    }
    throng_misuse(error, "there is no table \"%s\"; give one of %s", name, names->str);
    return NULL;
}

bool throng_stored_field(const ThrongStoredRun *stored, ThrongFieldGrid *grid, ThrongError *error) {
    const ThrongField *field = stored->run->field;
    if (!field)
        return explain_lack(stored, "field", "field.npz", THRONG_STAGE_FLOWS, false, error);
    *grid = (ThrongFieldGrid){.slices = throng_field_slices(field),
                              .rows = field->grid.rows,
                              .columns = field->grid.columns,
                              .start_s = field->start_s,
                              .slice_s = field->slice_s,
                              .origin_x_m = field->grid.origin.x,
                              .origin_y_m = field->grid.origin.y,
                              .cell_m = field->grid.cell_m};
    return true;
}

bool throng_stored_slice(const ThrongStoredRun *stored, int slice, ThrongFieldCell *cells) {
    const ThrongField *field = stored->run->field;
    if (!field || slice < 0 || slice >= throng_field_slices(field))
        return false;
    g_autofree ThrongCell *own = g_new(ThrongCell, throng_grid_size(&field->grid));
    throng_field_cells(field, slice, own);
    for (int i = 0; i < throng_grid_size(&field->grid); i++)
        cells[i] = (ThrongFieldCell){own[i].density, own[i].vx, own[i].vy, own[i].speed};
    return true;
}
