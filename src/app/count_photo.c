#include "app/count_photo.h"

#include "foreground/masks.h"
#include "formats/scene/roi_file.h"
#include "video/reader.h"

/* The error of a count has two parts. Each person may be missed or doubled by chance, which gives a variance in
 * proportion to the count. And a whole picture may be misjudged, which gives a deviation in proportion to it. That
 * share doubles in packed crowds, whose heads merge. The figures were chosen on held-out training photographs. */
static const double VARIANCE_A_PERSON = 0.2, OPEN_DEVIATION = 0.1, PACKED_DEVIATION = 0.22, HALF_PACKED_PEOPLE = 220;
/* In those photographs, the reference saw ever more people too many once there were more than this: hands pass for
 * heads in a packed crowd. The true count rose with this power of the reference's. */
static const double UNBIASED_PEOPLE = 144, PACKED_POWER = 0.943;
static const double NINE_IN_TEN = 1.645; /* deviations */
/* A file that lasts longer than so many frames is a video. */
static const double MOST_FRAMES = 2.5;

/* FFmpeg fills in the missing part of a JPEG file that was cut short, and says nothing. A whole file has an end marker
 * after the start of its scan. The segments before the scan are stepped over, because one may hold a thumbnail. */
static bool is_cut_jpeg(const char *path) {
    enum {
        MARKER = 0xff,
        START = 0xd8,
        END = 0xd9,
        SCAN = 0xda
    };
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    size_t size = file ? g_mapped_file_get_length(file) : 0, at = 2;
    const uint8_t *bytes = file ? (const uint8_t *)g_mapped_file_get_contents(file) : NULL;
    if (size < 2 || bytes[0] != MARKER || bytes[1] != START)
        return false;
    while (at + 4 <= size && bytes[at] == MARKER && bytes[at + 1] != SCAN)
        at += bytes[at + 1] == MARKER ? 1 : 2 + (bytes[at + 2] << 8 | bytes[at + 3]);
    while (at + 2 <= size && !(bytes[at] == MARKER && bytes[at + 1] == END))
        at++;
    return at + 2 > size;
}

static bool read_picture(const char *path, ThrongPicture *picture, ThrongError *error) {
    /* A picture states no frame rate, and the reader needs one. */
    ThrongReader *reader = throng_reader_open(path, (ThrongReaderSettings){.fps = 25}, error);
    if (!reader)
        return false;
    ThrongVideoInfo info = throng_reader_info(reader);
    ThrongDecoded frame;
    bool is_video = info.duration_s * info.fps > MOST_FRAMES;
    bool is_read =
        !is_video && !is_cut_jpeg(path) && throng_reader_next(reader, &frame) && !throng_reader_met_damage(reader);
    if (is_read)
        *picture = throng_picture_clone(&frame.picture);
    throng_reader_close(reader);
    if (is_video)
        return throng_fail(error, "%s: is a video; count it with `throng analyze`", path);
    return is_read || throng_fail(error, "%s: the picture is damaged; check that it was copied whole", path);
}

bool throng_photo_read(const char *path, const char *roi, const ThrongScene *scene, ThrongPhoto *photo,
                       GPtrArray *warnings, ThrongError *error) {
    *photo = (ThrongPhoto){0};
    if (!read_picture(path, &photo->picture, error))
        return false;
    int width = photo->picture.y.width, height = photo->picture.y.height;
    photo->region = throng_plane_new(width, height);
    throng_plane_fill(&photo->region, 255);
    return (!roi || throng_roi_read(roi, width, height, &photo->region, error)) &&
           throng_scene_camera(scene, width, height, &photo->camera, warnings, error) &&
           throng_scene_ignore(scene, width, &photo->region, error);
}

/* The interval is symmetric in log(count + 1), because an error of scale multiplies the count. */
static ThrongCountInterval with_interval(double count, double in_picture) {
    double packed = pow(in_picture / hypot(in_picture, HALF_PACKED_PEOPLE), 2);
    double shared = OPEN_DEVIATION + packed * (PACKED_DEVIATION - OPEN_DEVIATION);
    double deviation = hypot(sqrt(VARIANCE_A_PERSON / (count + 1)), shared);
    double factor = exp(NINE_IN_TEN * deviation);
    return (ThrongCountInterval){round(count), round(MAX((count + 1) / factor - 1, 0)),
                                 round((count + 1) * factor - 1)};
}

/* People belong to the zone that they stand in. */
static double people_in(const ThrongReferenceLook *look, const ThrongCamera *camera, ThrongPoints polygon) {
    double people = 0;
    for (guint i = 0; i < look->masses->len; i++) {
        ThrongMass mass = g_array_index(look->masses, ThrongMass, i);
        ThrongPoint foot = {mass.at.x, mass.at.y + THRONG_CHEST_SHARE * mass.height}, ground;
        if (throng_camera_locate(camera, foot, 0, &ground) && throng_polygon_contains(polygon, ground))
            people += mass.people;
    }
    return people;
}

/* Zones in pixels need some camera to lie on the ground. Which one does not change who stands in them, so this one
 * looks steeply down, and has no horizon in view. */
static ThrongCamera stand_in_camera(int width, int height) {
    ThrongCamera camera = throng_camera_looking(width, height, MAX(width, height), 20, G_PI / 3, 0);
    camera.source = THRONG_SCALE_HEIGHTS;
    return camera;
}

static bool count_zones(const ThrongPhoto *photo, const ThrongScene *scene, ThrongPhotoCount *result,
                        GPtrArray *warnings, ThrongError *error) {
    bool has_scale = photo->camera.source != THRONG_SCALE_NONE;
    ThrongCamera camera = has_scale ? photo->camera : stand_in_camera(photo->region.width, photo->region.height);
    g_autoptr(GPtrArray) doubts = g_ptr_array_new_with_free_func(g_free);
    ThrongSite site;
    if (!throng_scene_site(scene, &camera, &site, has_scale ? warnings : doubts, error))
        return false;
    /* The only doubt about a site is that shapes in metres lie on a made-up plan. */
    if (doubts->len && site.zone_count)
        g_ptr_array_add(warnings, g_strdup("The zones were not counted, because the scene has shapes in metres but no "
                                           "ground points; add some, or draw every shape in pixels."));
    result->zone_count = site.zone_count;
    result->zones = g_new0(ThrongZoneCount, site.zone_count);
    for (int i = 0; i < site.zone_count; i++) {
        ThrongPoints polygon = site.zones[i].polygon;
        ThrongCountInterval people = with_interval(people_in(&photo->look, &camera, polygon), result->people.count);
        result->zones[i] =
            (ThrongZoneCount){g_strdup(site.zones[i].name), doubts->len ? (ThrongCountInterval){NAN, NAN, NAN} : people,
                              has_scale ? fabs(throng_polygon_area(polygon)) : NAN};
    }
    throng_site_clear(&site);
    return true;
}

bool throng_photo_count(ThrongPhoto *photo, const ThrongReference *reference, const ThrongScene *scene, int threads,
                        ThrongPhotoCount *result, GPtrArray *warnings, ThrongError *error) {
    if (!throng_reference_look(reference, &photo->picture, NULL, NULL, threads, &photo->look, error))
        return false;
    double factor = pow(MAX(throng_look_count(&photo->look) / UNBIASED_PEOPLE, 1), PACKED_POWER - 1);
    for (guint i = 0; i < photo->look.masses->len; i++)
        g_array_index(photo->look.masses, ThrongMass, i).people *= (float)factor;
    throng_look_keep(&photo->look, &photo->region);
    double count = throng_look_count(&photo->look);
    result->people = with_interval(count, count);
    return count_zones(photo, scene, result, warnings, error);
}

void throng_photo_clear(ThrongPhoto *photo) {
    throng_picture_clear(&photo->picture);
    throng_plane_clear(&photo->region);
    throng_look_clear(&photo->look);
}
