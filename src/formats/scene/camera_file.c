#include "formats/scene/camera_file.h"

#include "core/limits.h"
#include "formats/scene/camera_opencv.h"
#include "formats/scene/camera_tsai.h"
#include "formats/table/table.h"
#include "formats/table/text.h"

static bool read_homography(const char *path, ThrongCameraFile *file, ThrongError *error) {
    g_autoptr(ThrongTable) table = throng_table_open(path, error);
    if (!table)
        return false;
    int count = 0, width = throng_table_width(table);
    for (; (width == 3 || width == 9) && throng_table_next(table); count += width)
        for (int column = 0; column < width && count < 9; column++)
            if (!throng_table_number(table, column, "the entry", &file->homography[count + column], error))
                return false;
    file->kind = THRONG_CAMERA_HOMOGRAPHY;
    return throng_table_finish(table, error) &&
           (count == 9 || throng_fail(error,
                                      "%s: is no camera file; give Tsai XML, OpenCV YAML, or a homography as three "
                                      "rows of three numbers (ground points go with --scene)",
                                      path));
}

/* OpenCV recurses into every entry, and these signs are all that can open one. */
static bool check_entries(const char *path, const char *content, ThrongError *error) {
    int entries = 0;
    for (const char *at = content; *at; at++)
        entries += strchr("[{<:", *at) || (*at == '-' && !g_ascii_isdigit(at[1]));
    return entries <= THRONG_MOST_CAMERA_ENTRIES ||
           throng_fail(error, "%s: has about %d keys, lists and tags, and the limit is %d; keep only the camera's",
                       path, entries, THRONG_MOST_CAMERA_ENTRIES);
}

bool throng_camera_read(const char *path, ThrongCameraFile *file, ThrongError *error) {
    *file = (ThrongCameraFile){.camera = {.source = THRONG_SCALE_CAMERA, .uncertainty = NAN, .residual_m = NAN}};
    g_autofree char *content = throng_text_read(path, THRONG_MOST_CAMERA_MB, error);
    if (!content || !check_entries(path, content, error))
        return false;
    g_strchug(content);
    if (*content == '<' && !strstr(content, "<opencv_storage"))
        return throng_tsai_parse(path, content, file, error);
    if (strchr("<{", *content) ||
        g_regex_match_simple("^%YAML|^\\s*\\w+\\s*:\\s*(\\[|!!|$)", content, G_REGEX_MULTILINE | G_REGEX_RAW, 0))
        return throng_opencv_parse(path, content, file, error);
    return read_homography(path, file, error);
}
