#include "fit/validate/subjects.h"

#include "core/limits.h"
#include "formats/json_read.h"
#include "formats/run/field_file.h"
#include "formats/run/run_read.h"
#include "formats/run/run_write.h"

static void clear_subject(void *element) {
    ThrongSubject *subject = element;
    throng_run_free((ThrongRun *)subject->run);
    g_free((char *)subject->name);
    json_decref(subject->exits);
}

GArray *throng_subjects_new(void) {
    GArray *subjects = g_array_new(FALSE, FALSE, sizeof(ThrongSubject));
    g_array_set_clear_func(subjects, clear_subject);
    return subjects;
}

static bool read_simulation(ThrongSubject *subject, ThrongError *error) {
    g_autofree char *path = g_build_filename(subject->name, THRONG_RUN_FILE, NULL);
    g_autoptr(json_t) content = throng_json_load(path, THRONG_MOST_SCENARIO_MB, error);
    const json_t *simulation = json_object_get(content, "simulation");
    const json_t *end = json_object_get(simulation, "observed_end_s");
    const char *outcome = json_string_value(json_object_get(simulation, "outcome"));
    subject->shift_s = json_number_value(json_object_get(simulation, "observed_start_s"));
    subject->demand_end_s = json_is_number(end) ? json_number_value(end) : INFINITY;
    subject->emptied = !g_strcmp0(outcome, throng_end_name(THRONG_END_EMPTIED));
    subject->stalled = !g_strcmp0(outcome, throng_end_name(THRONG_END_STALLED));
    subject->seed = (int)json_integer_value(json_object_get(simulation, "seed"));
    subject->exits = json_incref(json_object_get(simulation, "exits"));
    return content;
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
