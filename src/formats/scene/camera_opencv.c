#include "formats/scene/camera_opencv.h"
#include "core/limits.h"
#include "cv/storage.h"

enum {
    WIDTH,
    HEIGHT,
    SIZE,
    MATRIX,
    DISTORTION,
    ROTATION,
    TRANSLATION,
    HOMOGRAPHY,
    FISHEYE,
    MODEL,
    ENTRIES
};

enum {
    MOST_NUMBERS = 14,
};

/* Without case or underscores. */
static const char *const NAMES[ENTRIES] = {
    [WIDTH] = "|imagewidth|width|",
    [HEIGHT] = "|imageheight|height|",
    [SIZE] = "|imagesize|resolution|cameraresolution|",
    [MATRIX] = "|cameramatrix|intrinsicmatrix|intrinsic|intrinsics|k|mtx|",
    [DISTORTION] = "|distortioncoefficients|distortioncoeffs|distcoeffs|distcoeff|distcoefs|distortion|dist|d|",
    [ROTATION] = "|rvec|rotationvector|rotationmatrix|rotation|r|",
    [TRANSLATION] = "|tvec|translationvector|translation|t|",
    [HOMOGRAPHY] = "|homography|homographymatrix|h|",
    [FISHEYE] = "|fisheyemodel|fisheye|",
    [MODEL] = "|distortionmodel|",
};

typedef struct {
    char name[64]; /* as written; empty if the file lacks it */
    char text[64];
    double numbers[MOST_NUMBERS];
    int count;
} Entry;

static void take_entry(const char *name, const char *text, const double *numbers, int count, void *user) {
    g_autoptr(GString) key = g_string_new(name);
    g_string_replace(g_string_ascii_down(key), "_", "", 0);
    g_string_prepend_c(g_string_append_c(key, '|'), '|');
    for (int i = 0; i < ENTRIES; i++) {
        if (!strstr(NAMES[i], key->str))
            continue;
        Entry *entry = (Entry *)user + i;
        *entry = (Entry){.count = count};
        g_strlcpy(entry->name, name, sizeof entry->name);
        g_strlcpy(entry->text, text, sizeof entry->text);
        for (int k = 0; k < MIN(count, MOST_NUMBERS); k++)
            entry->numbers[k] = numbers[k];
    }
}

static bool read_entries(const char *path, const char *content, Entry *entries, ThrongError *error) {
    /* OpenCV wants YAML to begin with its directive, and may never end if text follows the first document. So the
     * file's own start becomes a comment, and under a first key of ours the document runs to its end marker. */
    bool is_yaml = !strchr("<{", *content);
    g_autoptr(GString) text = g_string_new(content);
    if (is_yaml) {
        g_string_prepend_c(text, '\n');
        g_string_replace(text, "\n%YAML", "\n#YAML", 1);
        g_string_replace(text, "\n---", "\n#--", 1);
        const char *end = strstr(text->str, "\n...");
        g_string_truncate(text, end ? (gsize)(end + 1 - text->str) : text->len);
        g_string_prepend(text, "%YAML:1.0\nthrong: 0");
    }
    char complaint[200];
    int line = 0;
    return throng_cv_storage(text->str, take_entry, entries, &line, complaint, sizeof complaint) ||
           throng_fail(error, "%s:%d: OpenCV cannot read this (%s)", path, MAX(line - 2 * is_yaml, 1), complaint);
}

static bool check_entries(const char *path, const Entry *entries, ThrongError *error) {
    static const int counts[FISHEYE][5] = {{1}, {1}, {2}, {9}, {4, 5, 8, 12, 14}, {3, 9}, {3}, {9}};
    for (int i = 0; i < FISHEYE; i++) {
        const Entry *entry = &entries[i];
        bool fits = !*entry->name;
        for (size_t k = 0; k < G_N_ELEMENTS(counts[i]); k++)
            fits |= entry->count && entry->count == counts[i][k];
        for (int k = 0; fits && k < entry->count; k++)
            fits = isfinite(entry->numbers[k]) &&
                   (i > SIZE || (entry->numbers[k] >= 1 && entry->numbers[k] <= THRONG_MOST_STATED_SIDE_PX));
        if (!fits)
            return throng_fail(error, "%s: %s is not what it should be: give %s", path, entry->name,
                               i <= SIZE         ? "the picture's size in pixels"
                               : i == DISTORTION ? "4, 5, 8, 12 or 14 numbers"
                               : *counts[i] == 9 ? "a matrix of 3×3 numbers"
                                                 : "3 numbers");
    }
    return true;
}

static bool choose_model(const char *path, const Entry *entries, ThrongLensModel *model, ThrongError *error) {
    static const char *const fisheyes[] = {"fisheye", "equidistant", NULL};
    static const char *const ordinary[] = {"", "plumb_bob", "rational_polynomial", "radtan", NULL};
    g_autofree char *named = g_ascii_strdown(entries[MODEL].text, -1);
    const Entry *distortion = &entries[DISTORTION], *flag = &entries[FISHEYE];
    bool fisheye = g_strv_contains(fisheyes, named) || flag->numbers[0] == 1 || !g_ascii_strcasecmp(flag->text, "true");
    *model = fisheye ? THRONG_LENS_FISHEYE : THRONG_LENS_OPENCV;
    if (!fisheye && !g_strv_contains(ordinary, named))
        return throng_fail(error,
                           "%s: the distortion_model \"%s\" is not supported; use plumb_bob, "
                           "rational_polynomial or fisheye",
                           path, named);
    if (distortion->numbers[12] || distortion->numbers[13])
        return throng_fail(error, "%s: a tilted sensor (coefficients 13 and 14) is not supported; calibrate without it",
                           path);
    if (fisheye && distortion->count != 4)
        return throng_fail(error, "%s: a fisheye lens needs 4 distortion coefficients, not %d", path,
                           distortion->count);
    bool bends = distortion->numbers[0] || distortion->numbers[1] || distortion->numbers[2] || distortion->numbers[3];
    if (distortion->count == 4 && bends && !*named && !*flag->name)
        return throng_fail(error,
                           "%s: 4 distortion coefficients may be an ordinary lens or a fisheye; add the line "
                           "\"distortion_model: plumb_bob\" or \"distortion_model: fisheye\"",
                           path);
    return true;
}

static bool read_lens(const char *path, const Entry *entries, ThrongLens *lens, ThrongError *error) {
    const double *k = entries[MATRIX].numbers;
    if (!*entries[MATRIX].name)
        return throng_fail(error, "%s: has no camera_matrix and no homography (ground points go with --scene)", path);
    if (!(k[0] > 0 && k[4] > 0) || fabs(k[1]) > 0.01 * k[0] || k[3] || k[6] || k[7] || k[8] != 1)
        return throng_fail(error, "%s: %s is not of the form fx 0 cx, 0 fy cy, 0 0 1; is it transposed?", path,
                           entries[MATRIX].name);
    /* Under a name that is not known here, the distortion would be lost without a word. */
    if (!*entries[DISTORTION].name)
        return throng_fail(error,
                           "%s: has no distortion_coefficients; for a lens without distortion, add the line "
                           "\"distortion_coefficients: [0, 0, 0, 0, 0]\"",
                           path);
    ThrongLensModel model = THRONG_LENS_NONE;
    if (!choose_model(path, entries, &model, error))
        return false;
    /* Its whole numbers are the centres of pixels. */
    *lens = throng_lens_new(model, (ThrongPoint){k[2] + 0.5, k[5] + 0.5}, (ThrongPoint){k[0], k[4]},
                            entries[DISTORTION].numbers, THRONG_LENS_COEFFICIENTS);
    return true;
}

/* Rodrigues' formula. */
static void rotation_of(const double vector[3], double rotation[9]) {
    double angle = fmax(hypot(hypot(vector[0], vector[1]), vector[2]), 1e-300);
    const double axis[3] = {vector[0] / angle, vector[1] / angle, vector[2] / angle};
    const double cross[9] = {0, -axis[2], axis[1], axis[2], 0, -axis[0], -axis[1], axis[0], 0};
    for (int i = 0; i < 9; i++)
        rotation[i] = (i % 4 ? 0 : cos(angle)) + (1 - cos(angle)) * axis[i / 3] * axis[i % 3] + sin(angle) * cross[i];
}

bool throng_opencv_parse(const char *path, const char *content, ThrongCameraFile *file, ThrongError *error) {
    Entry entries[ENTRIES] = {0};
    if (!read_entries(path, content, entries, error) || !check_entries(path, entries, error))
        return false;
    ThrongCamera *camera = &file->camera;
    camera->width = (int)MAX(entries[WIDTH].numbers[0], entries[SIZE].numbers[0]);
    camera->height = (int)MAX(entries[HEIGHT].numbers[0], entries[SIZE].numbers[1]);
    if (!camera->width != !camera->height)
        return throng_fail(error, "%s: has only one of image_width and image_height; give both", path);
    if (*entries[HOMOGRAPHY].name && !*entries[MATRIX].name) {
        file->kind = THRONG_CAMERA_HOMOGRAPHY;
        memcpy(file->homography, entries[HOMOGRAPHY].numbers, sizeof file->homography);
        return true;
    }
    if (!read_lens(path, entries, &camera->lens, error))
        return false;
    if (!*entries[ROTATION].name || !*entries[TRANSLATION].name) {
        file->kind = THRONG_CAMERA_LENS_ONLY;
        return true;
    }
    double rotation[9];
    memcpy(rotation, entries[ROTATION].numbers, sizeof rotation);
    if (entries[ROTATION].count == 3)
        rotation_of(entries[ROTATION].numbers, rotation);
    throng_camera_compose(camera, rotation, entries[TRANSLATION].numbers);
    return true;
}
