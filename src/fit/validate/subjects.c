#include "fit/validate/subjects.h"

#include "core/limits.h"
#include "fit/validate/endpoints.h"
#include "formats/json_read.h"
#include "formats/run/field_file.h"
#include "formats/run/run_read.h"
#include "formats/run/run_write.h"
#include "formats/table/table.h"

static void clear_subject(void *element) {
    ThrongSubject *subject = element;
    throng_run_free((ThrongRun *)subject->run);
    g_free((char *)subject->name);
    json_decref(subject->exits);
    json_decref(subject->layout);
    g_clear_pointer(&subject->departures, g_hash_table_unref);
}

GArray *throng_subjects_new(void) {
    GArray *subjects = g_array_new(FALSE, FALSE, sizeof(ThrongSubject));
    g_array_set_clear_func(subjects, clear_subject);
    return subjects;
}

static double number_at(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

/* The exit's own name, for the one in people.csv, which puts an apostrophe before what looks like a formula. */
static const char *exit_called(const ThrongSubject *subject, const char *cell) {
    for (size_t i = 0; i < json_array_size(subject->exits); i++) {
        const char *name = throng_exit_name(json_array_get(subject->exits, i));
        if (g_str_equal(cell, name) || (*cell == '\'' && g_str_equal(cell + 1, name)))
            return name;
    }
    return "";
}

static bool read_departures(ThrongSubject *subject, ThrongError *error) {
    g_autofree char *path = g_build_filename(subject->name, "people.csv", NULL);
    g_autoptr(ThrongTable) table = throng_table_open_list(path, "exit", error);
    if (!table)
        return false;
    int id_column = throng_table_column(table, "id"), exit_column = throng_table_column(table, "exit");
    int left_column = throng_table_column(table, "left"), id = 0;
    subject->departures = g_hash_table_new_full(g_int_hash, g_int_equal, g_free, NULL);
    while (throng_table_next(table)) {
        if (!throng_table_whole(table, id_column, "id", &id, error))
            return false;
        if (!throng_table_is_missing(table, left_column))
            g_hash_table_insert(subject->departures, g_memdup2(&id, sizeof id),
                                (void *)exit_called(subject, throng_table_text(table, exit_column)));
    }
    return throng_table_finish(table, error);
}

static void read_first_stall(ThrongSubject *subject, const json_t *stalls) {
    bool found = false;
    for (size_t i = 0; i < json_array_size(stalls); i++) {
        const json_t *stall = json_array_get(stalls, i), *at = json_object_get(stall, "at_m");
        if (json_is_number(json_object_get(stall, "end_s")) ||
            (found && number_at(stall, "start_s") >= subject->stall_s))
            continue;
        found = true;
        subject->stall_s = number_at(stall, "start_s");
        subject->stall_at =
            (ThrongPoint){json_number_value(json_array_get(at, 0)), json_number_value(json_array_get(at, 1))};
    }
}

static void read_outcome(ThrongSubject *subject, const json_t *simulation) {
    const char *outcome = json_string_value(json_object_get(simulation, "outcome"));
    const json_t *people = json_object_get(simulation, "people");
    subject->emptied = !g_strcmp0(outcome, throng_end_name(THRONG_END_EMPTIED));
    subject->stalled = !g_strcmp0(outcome, throng_end_name(THRONG_END_STALLED));
    subject->alarm_s = number_at(simulation, "alarm_s");
    subject->evacuation_s =
        subject->emptied ? number_at(simulation, "evacuation_s") : number_at(simulation, "end_s") - subject->alarm_s;
    double staying = number_at(people, "fallen") + number_at(people, "staying");
    subject->staying = (int)CLAMP(staying, 0, INT_MAX);
    subject->stranded = (int)CLAMP(number_at(people, "inside") + number_at(people, "waiting") - staying, 0, INT_MAX);
    read_first_stall(subject, json_object_get(simulation, "stalls"));
}

static bool read_simulation(ThrongSubject *subject, ThrongError *error) {
    g_autofree char *path = g_build_filename(subject->name, THRONG_RUN_FILE, NULL);
    g_autoptr(json_t) content = throng_json_load(path, THRONG_MOST_SCENARIO_MB, error);
    const json_t *simulation = json_object_get(content, "simulation");
    const json_t *end = json_object_get(simulation, "observed_end_s");
    subject->shift_s = number_at(simulation, "observed_start_s");
    subject->demand_end_s = json_is_number(end) ? json_number_value(end) : INFINITY;
    subject->seed = (int)json_integer_value(json_object_get(simulation, "seed"));
    subject->exits = json_incref(json_object_get(simulation, "exits"));
    subject->layout = json_incref(json_object_get(simulation, "layout"));
    read_outcome(subject, simulation);
    return content && (!subject->exits || read_departures(subject, error));
}

void throng_subjects_align_alarms(GArray *subjects) {
    ThrongSubject *all = (ThrongSubject *)subjects->data;
    for (guint i = 1; i < subjects->len; i++) {
        if (all->alarm_s > 0 || all[i].alarm_s > 0) {
            double shift_s = all->shift_s + all->alarm_s - all[i].alarm_s;
            all[i].demand_end_s += shift_s - all[i].shift_s;
            all[i].shift_s = shift_s;
        }
    }
}

bool throng_subjects_read_one(GArray *subjects, const char *folder, ThrongError *error) {
    if (subjects->len >= THRONG_MOST_COMPARED)
        return throng_fail(error, "%s: is one run too many; give at most %d in all", folder, THRONG_MOST_COMPARED);
    ThrongRun *run = throng_run_read(folder, error);
    if (!run)
        return false;
    ThrongSubject subject = {.run = run, .name = g_strdup(folder)};
    bool read = read_simulation(&subject, error);
    g_array_append_val(subjects, subject);
    return read;
}

static bool is_run(const char *folder) {
    g_autofree char *path = g_build_filename(folder, THRONG_RUN_FILE, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* Shorter names first, so that seed 2 comes before seed 10. */
static int by_name(const void *a, const void *b) {
    const char *one = *(const char *const *)a, *other = *(const char *const *)b;
    return strlen(one) != strlen(other) ? (int)strlen(one) - (int)strlen(other) : strcmp(one, other);
}

bool throng_subjects_read(GArray *subjects, const char *folder, ThrongError *error) {
    g_autoptr(GPtrArray) inner = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (*name != '.' && is_run(path))
            g_ptr_array_add(inner, g_steal_pointer(&path));
    }
    if ((!inner->len || is_run(folder)) && !throng_subjects_read_one(subjects, folder, error))
        return false;
    g_ptr_array_sort(inner, by_name);
    for (guint i = 0; i < inner->len; i++)
        if (!throng_subjects_read_one(subjects, inner->pdata[i], error))
            return false;
    return true;
}

/* The field follows from everything that happened in a run. NULL if there is none. */
static char *fingerprint(const ThrongSubject *subject) {
    g_autofree char *path = g_build_filename(subject->name, THRONG_FIELD_FILE, NULL);
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    g_autoptr(GBytes) bytes = file ? g_mapped_file_get_bytes(file) : NULL;
    g_autofree char *sum = bytes ? g_compute_checksum_for_bytes(G_CHECKSUM_MD5, bytes) : NULL;
    return sum ? g_strdup_printf("%d %s", subject->seed, sum) : NULL;
}

bool throng_subjects_differ(const GArray *subjects, int first, int first_new, int end, ThrongError *error) {
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int i = first; i < end; i++) {
        const ThrongSubject *subject = &g_array_index(subjects, ThrongSubject, i);
        g_autofree char *print = fingerprint(subject);
        const char *twin = print ? g_hash_table_lookup(names, print) : NULL;
        if (twin && i >= first_new)
            return throng_fail(error, "%s: is the same run as %s, and so adds no evidence; %s", subject->name, twin,
                               subject->exits ? "give each simulation once, and each its own --seed"
                                              : "give each run once");
        if (print)
            g_hash_table_insert(names, g_steal_pointer(&print), (void *)subject->name);
    }
    return true;
}
