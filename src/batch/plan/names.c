#include "batch/plan/names.h"

#include <math.h>

static const char SEPARATORS[] = "-_. ,@([";

static char *without_extension(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && !strchr(dot, '/') ? g_strndup(path, dot - path) : g_strdup(path);
}

static char *stem_of(const ThrongRecording *recording) {
    g_autofree char *name = g_path_get_basename(recording->shown);
    return without_extension(name);
}

/* Some recorders make a folder for each day, and name the files by the time alone. */
static bool find_in_path(const ThrongRecording *recording, const char *stem, ThrongStamp *stamp) {
    g_autofree char *path = without_extension(recording->shown);
    int name_at = (int)(strlen(path) - strlen(stem));
    if (throng_stamp_find(path, stamp) && stamp->after > name_at)
        return true;
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    for (int i = (int)g_strv_length(parts) - 2; i >= 0; i--) {
        g_autofree char *joined = g_strconcat(parts[i], "_", stem, NULL);
        if (throng_stamp_find(joined, stamp) && stamp->after > (int)strlen(parts[i]) + 1)
            return true;
    }
    return false;
}

void throng_names_stamp(GPtrArray *recordings) {
    for (guint i = 0; i < recordings->len; i++) {
        ThrongRecording *recording = recordings->pdata[i];
        g_autofree char *stem = stem_of(recording);
        if (!recording->time_source &&
            (throng_stamp_find(stem, &recording->stamp) || find_in_path(recording, stem, &recording->stamp)))
            recording->time_source = "file name";
    }
}

typedef struct {
    GRegex *date, *serial, *after;
} Patterns;

/* The folders that lead to the file, less those that are dates, and the months, days and hours below those. */
static char *place_of(const Patterns *patterns, const char *path) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_auto(GStrv) parts = g_strsplit(folder, "/", -1);
    GString *place = g_string_new(NULL);
    bool in_date = false;
    for (char **part = parts; *part; part++) {
        bool is_number = strlen(*part) <= 2 && !(*part)[strspn(*part, "0123456789")];
        /* Right below a whole date, a number may as well be a channel. */
        in_date = g_regex_match(patterns->date, *part, 0, NULL) ||
                  (in_date && is_number && (place->len || part[1] || strlen(part[-1]) <= 4));
        if (!in_date && (*part)[strspn(*part, ".")])
            g_string_append_printf(place, "%s%s", place->len ? "/" : "", *part);
    }
    return g_string_free(place, FALSE);
}

/* What stands before the stamp, without a serial number; or else a word that follows it. */
static char *label_of(const Patterns *patterns, const ThrongRecording *recording) {
    g_autofree char *stem = stem_of(recording);
    ThrongStamp stamp;
    if (!throng_stamp_find(stem, &stamp))
        return g_strdup("");
    int length = stamp.first;
    while (length && strchr(SEPARATORS, stem[length - 1]))
        length--;
    g_autofree char *before = g_regex_replace_literal(patterns->serial, stem, length, 0, "", 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!*before && g_regex_match(patterns->after, stem + stamp.after, 0, &match))
        return g_match_info_fetch(match, 1);
    return g_steal_pointer(&before);
}

/* The period over which one label was in use in one place. */
typedef struct {
    char *label;
    double first_s, last_s;
} Use;

static void clear_use(void *use) {
    g_free(((Use *)use)->label);
}

static void note_use(GHashTable *places, const char *place, const char *label, const ThrongStamp *stamp) {
    GArray *uses = g_hash_table_lookup(places, place);
    if (!uses) {
        uses = g_array_new(FALSE, FALSE, sizeof(Use));
        g_array_set_clear_func(uses, clear_use);
        g_hash_table_insert(places, g_strdup(place), uses);
    }
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    double at_s[2];
    throng_stamp_instants(stamp, utc, at_s);
    int i = (int)uses->len - 1;
    while (i >= 0 && strcmp(g_array_index(uses, Use, i).label, label) != 0)
        i--;
    if (i < 0) {
        i = (int)uses->len;
        g_array_append_vals(uses, &(Use){g_strdup(label), at_s[0], at_s[0]}, 1);
    }
    Use *use = &g_array_index(uses, Use, i);
    use->first_s = fmin(use->first_s, at_s[0]);
    use->last_s = fmax(use->last_s, at_s[0]);
}

static int by_first_use(const void *a, const void *b) {
    return (((const Use *)a)->first_s > ((const Use *)b)->first_s) -
           (((const Use *)a)->first_s < ((const Use *)b)->first_s);
}

/* A folder is one camera, unless files under different labels were recorded side by side. */
static gboolean is_one_camera(G_GNUC_UNUSED void *place, void *value, G_GNUC_UNUSED void *nothing) {
    GArray *uses = value;
    g_array_sort(uses, by_first_use);
    for (guint i = 1; i < uses->len; i++)
        if (g_array_index(uses, Use, i).first_s <= g_array_index(uses, Use, i - 1).last_s + 2 * THRONG_JOIN_S)
            return false;
    return true;
}

/* In a list, the scene tells cameras apart where the names do not. */
static char *label_by_scene(const ThrongRecording *recording) {
    const char *scene = recording->setup_files[THRONG_SETUP_SCENE];
    g_autofree char *name = g_path_get_basename(scene), *beside = g_path_get_dirname(scene);
    return strcmp(name, "scene.json") ? without_extension(name) : g_path_get_basename(beside);
}

/* A file with no place and no label goes by its folder, or by its own name if it has no time. */
static char *fallback_name(const ThrongRecording *recording) {
    g_autofree char *folder = g_path_get_dirname(recording->path);
    return recording->time_source ? g_path_get_basename(folder) : stem_of(recording);
}

/* The length of the folder that holds all of a list's videos, which names no camera. */
static size_t shared_length(const GPtrArray *recordings) {
    const char *first = ((const ThrongRecording *)recordings->pdata[0])->path;
    size_t length = strlen(first);
    for (guint i = 0; i < recordings->len; i++)
        while (first[length - 1] != '/' ||
               strncmp(first, ((const ThrongRecording *)recordings->pdata[i])->path, length) != 0)
            length--;
    return length;
}

/* North and north are one camera, under the first spelling. */
static void unify_spelling(GPtrArray *recordings) {
    g_autoptr(GHashTable) spellings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (guint i = 0; i < recordings->len; i++) {
        ThrongRecording *recording = recordings->pdata[i];
        g_autofree char *given = recording->camera, *valid = g_utf8_make_valid(given, -1);
        g_autofree char *folded = g_utf8_casefold(valid, -1), *key = g_utf8_normalize(folded, -1, G_NORMALIZE_NFKC);
        if (!g_hash_table_contains(spellings, key))
            g_hash_table_insert(spellings, g_strdup(key), g_strdup(valid));
        recording->camera = g_strdup(g_hash_table_lookup(spellings, key));
    }
}

void throng_names_cameras(GPtrArray *recordings) {
    GRegexCompileFlags flags = G_REGEX_CASELESS | G_REGEX_RAW;
    g_autoptr(GRegex) date =
        g_regex_new("^((19|20)\\d\\d([-_.]?\\d\\d){0,3}|\\d\\d?[-_.]\\d\\d?[-_.](19|20)\\d\\d)$", flags, 0, NULL);
    g_autoptr(GRegex) serial = g_regex_new("^\\d{4,}([-_ ]+|$)", flags, 0, NULL);
    g_autoptr(GRegex) after =
        g_regex_new("^[-_. \\d]*?[-_. ](?!copy)((?:ch|cam)[a-z]*[-_ ]?\\d+|[a-z]{3,}[-_ a-z]*\\d?$)", flags, 0, NULL);
    Patterns patterns = {date, serial, after};
    size_t common = shared_length(recordings);
    g_autoptr(GHashTable) shared =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    g_autoptr(GPtrArray) places = g_ptr_array_new_with_free_func(g_free),
                         labels = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < recordings->len; i++) {
        const ThrongRecording *recording = recordings->pdata[i];
        char *place = place_of(&patterns, recording->line ? recording->path + common : recording->shown);
        char *label = label_of(&patterns, recording);
        if (!*label && recording->setup_files[THRONG_SETUP_SCENE] && recording->time_source) {
            g_free(label);
            label = label_by_scene(recording);
        }
        if (!recording->camera && *place && *label && recording->time_source)
            note_use(shared, place, label, &recording->stamp);
        g_ptr_array_add(places, place);
        g_ptr_array_add(labels, label);
    }
    g_hash_table_foreach_remove(shared, is_one_camera, NULL);
    for (guint i = 0; i < recordings->len; i++) {
        ThrongRecording *recording = recordings->pdata[i];
        const char *place = places->pdata[i], *label = labels->pdata[i];
        if (recording->camera)
            continue;
        if (*place)
            recording->camera = g_build_filename(place, g_hash_table_contains(shared, place) ? label : NULL, NULL);
        else
            recording->camera = *label ? g_strdup(label) : fallback_name(recording);
    }
    unify_spelling(recordings);
}

static char *find_setup_file(const ThrongRecording *recording, ThrongSetupFile kind, const char *top) {
    static const struct {
        const char *endings[4], *plain[4];
    } NAMES[THRONG_SETUP_COUNT] = {
        {{".scene.json", ".json"}, {"scene.json"}},
        {{".camera.xml", ".camera.yml", ".camera.yaml"}, {"camera.xml", "camera.yml", "camera.yaml"}},
        {{".roi.png"}, {"roi.png"}},
    };
    g_autofree char *stem = stem_of(recording), *camera = g_path_get_basename(recording->camera);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(names, g_strconcat(stem, NAMES[kind].endings[0], NULL));
    for (const char *const *ending = NAMES[kind].endings; *ending; ending++)
        g_ptr_array_add(names, g_strconcat(camera, *ending, NULL));
    for (const char *const *name = NAMES[kind].plain; *name; name++)
        g_ptr_array_add(names, g_strdup(*name));
    g_autofree char *folder = g_strdup(recording->path);
    do {
        *strrchr(folder, '/') = 0;
        for (guint i = 0; i < names->len; i++) {
            g_autofree char *path = g_strconcat(folder, "/", names->pdata[i], NULL);
            if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
                return g_steal_pointer(&path);
        }
    } while (g_str_has_prefix(folder, top) && strlen(folder) > strlen(top));
    return NULL;
}

void throng_names_setup_files(GPtrArray *recordings, const char *top) {
    for (guint i = 0; i < recordings->len; i++) {
        ThrongRecording *recording = recordings->pdata[i];
        for (int kind = 0; kind < THRONG_SETUP_COUNT; kind++)
            if (!recording->setup_files[kind])
                recording->setup_files[kind] = find_setup_file(recording, kind, top);
    }
}
