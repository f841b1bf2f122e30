#include "formats/simulators/shift.h"

#include "formats/table/text.h"

#define GROUP "throng export"

enum {
    FOLDERS_SEARCHED = 3 /* Vadere's results are in output/NAME_DATE/ */
};

static const struct {
    const char *key;
    size_t offset;
} NUMBERS[] = {
    {"origin_x_m", offsetof(ThrongShift, origin.x)}, {"origin_y_m", offsetof(ThrongShift, origin.y)},
    {"start_s", offsetof(ThrongShift, start_s)},     {"low_x_m", offsetof(ThrongShift, low.x)},
    {"low_y_m", offsetof(ThrongShift, low.y)},       {"high_x_m", offsetof(ThrongShift, high.x)},
    {"high_y_m", offsetof(ThrongShift, high.y)},
};

ThrongShift throng_shift_none(void) {
    return (ThrongShift){.has_walls = true};
}

char *throng_shift_record(const ThrongShift *shift, const char *kind) {
    g_autoptr(GKeyFile) record = g_key_file_new();
    g_key_file_set_string(record, GROUP, "kind", kind);
    for (size_t i = 0; i < G_N_ELEMENTS(NUMBERS); i++) {
        char text[G_ASCII_DTOSTR_BUF_SIZE];
        g_ascii_formatd(text, sizeof text, "%.12g", G_STRUCT_MEMBER(double, shift, NUMBERS[i].offset));
        g_key_file_set_value(record, GROUP, NUMBERS[i].key, text);
    }
    g_key_file_set_boolean(record, GROUP, "walls", shift->has_walls);
    g_key_file_set_integer(record, GROUP, "people", shift->people);
    g_key_file_set_comment(record, NULL, NULL, " `throng analyze` reads this to put results back in place and time.",
                           NULL);
    return g_key_file_to_data(record, NULL, NULL);
}

bool throng_shift_parse(const char *text, const char *kind, const char *path, ThrongShift *shift, ThrongError *error) {
    if (!text || !strstr(text, "[" GROUP "]"))
        return true;
    g_autoptr(GKeyFile) record = g_key_file_new();
    g_autoptr(GError) failure = NULL;
    g_key_file_load_from_data(record, text, (gsize)-1, G_KEY_FILE_NONE, &failure);
    g_autofree char *own_kind = failure ? NULL : g_key_file_get_string(record, GROUP, "kind", &failure);
    if (own_kind && !g_str_equal(own_kind, kind))
        return true;
    bool finite = true;
    for (size_t i = 0; !failure && i < G_N_ELEMENTS(NUMBERS); i++) {
        double value = g_key_file_get_double(record, GROUP, NUMBERS[i].key, &failure);
        G_STRUCT_MEMBER(double, shift, NUMBERS[i].offset) = value;
        finite &= isfinite(value) != 0;
    }
    if (failure || !finite)
        return throng_fail(error, "%s: the record of the export is damaged (%s); export again", path,
                           failure ? failure->message : "a number is not finite");
    shift->has_walls = g_key_file_get_boolean(record, GROUP, "walls", NULL);
    shift->people = g_key_file_get_integer(record, GROUP, "people", NULL);
    shift->known = true;
    return true;
}

bool throng_shift_find(const char *result, const char *kind, ThrongShift *shift, ThrongError *error) {
    g_autofree char *folder = g_canonicalize_filename(result, NULL);
    for (int up = 0; up <= FOLDERS_SEARCHED; up++) {
        g_autofree char *path = g_build_filename(folder, THRONG_SHIFT_FILE, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
            g_autofree char *text = throng_text_read(path, 1, error);
            return text && throng_shift_parse(text, kind, path, shift, error);
        }
        g_autofree char *below = folder;
        folder = g_path_get_dirname(below);
    }
    return true;
}
