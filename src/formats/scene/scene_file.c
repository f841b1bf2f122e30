#include "formats/scene/scene_file.h"

#include <cairo.h>

#include "core/limits.h"
#include "formats/json.h"
#include "formats/scene/calibration.h"
#include "formats/scene/scene_marks.h"
#include "formats/scene/scene_shapes.h"
#include "formats/version.h"

const ThrongSetting throng_camera_settings[] = {
    THRONG_CHOICE(ThrongCameraSettings, homography_axes, "unstated|x-y|row-column",
                  "the order in which a homography file takes a pixel; unstated is refused unless the matrix shows it"),
    {0},
};

ThrongCameraSettings throng_camera_defaults(void) {
    ThrongCameraSettings settings;
    throng_settings_reset(throng_camera_settings, &settings);
    return settings;
}

struct ThrongScene {
    ThrongCalibration given;
    json_t *root; /* NULL without a scene file */
    bool has_pixels;
    GArray *ignored, *counted;
    int unfinished; /* counts */
};

bool throng_image_size_from_json(ThrongNode root, int *width, int *height) {
    ThrongNode node = throng_node_key(root, "image_size");
    ThrongPoint size;
    *width = *height = 0;
    if (!node.value)
        return true;
    if (!throng_node_point(node, &size) || MIN(size.x, size.y) < 1 ||
        MAX(size.x, size.y) > THRONG_MOST_STATED_SIDE_PX || size.x != floor(size.x) || size.y != floor(size.y))
        return throng_node_expect(node, "whole pixels, as [width, height]");
    *width = (int)size.x;
    *height = (int)size.y;
    return true;
}

static bool read_marks(ThrongNode root, ThrongCalibration *given) {
    GArray *marks = throng_marks_from_json(throng_node_key(root, "camera"), &(ThrongPlacing){0});
    if (!marks)
        return false;
    given->mark_count = (int)marks->len;
    given->marks = (ThrongMark *)(void *)g_array_free(marks, FALSE);
    return true;
}

static bool read_scene(ThrongScene *scene, ThrongError *error) {
    ThrongNode root = throng_node_root(scene->root, scene->given.scene_path, error);
    ThrongPlacing placing = {.checks_only = true};
    ThrongSite site = {0};
    bool sound =
        !scene->root ||
        (throng_node_version(root, THRONG_SCENE_VERSION) &&
         throng_node_object(root, "image_size, camera, walkable, floor, obstacles, walls, exits, lines, zones, "
                                  "ignore, counts, learnt, name, format_version") &&
         throng_image_size_from_json(root, &scene->given.width, &scene->given.height) &&
         read_marks(root, &scene->given) && throng_scene_shapes_from_json(root, &placing, &site) &&
         throng_ignored_from_json(root, scene->ignored));
    throng_site_clear(&site);
    scene->has_pixels = placing.saw_pixels;
    scene->counted = sound ? throng_counted_from_json(root, &scene->unfinished) : NULL;
    return scene->counted;
}

ThrongScene *throng_scene_of(json_t *content, const char *scene_path, const char *camera_path,
                             ThrongCameraSettings settings, ThrongError *error) {
    g_autoptr(ThrongScene) scene = g_new0(ThrongScene, 1);
    scene->given = (ThrongCalibration){
        .scene_path = g_strdup(scene_path), .camera_path = g_strdup(camera_path), .settings = settings};
    scene->root = json_incref(content);
    scene->ignored = throng_rings_new();
    if (!read_scene(scene, error) || (camera_path && !throng_camera_read(camera_path, &scene->given.file, error)))
        return NULL;
    return g_steal_pointer(&scene);
}

ThrongScene *throng_scene_read(const char *scene_path, const char *camera_path, ThrongCameraSettings settings,
                               ThrongError *error) {
    g_autoptr(json_t) content = scene_path ? throng_json_load(scene_path, THRONG_MOST_SCENE_MB, error) : NULL;
    return content || !scene_path ? throng_scene_of(content, scene_path, camera_path, settings, error) : NULL;
}

bool throng_scene_camera(const ThrongScene *scene, int width, int height, ThrongCamera *camera, GPtrArray *warnings,
                         ThrongError *error) {
    bool flipped = false, is_of_picture = scene->has_pixels || scene->ignored->len || scene->counted->len;
    if (scene->unfinished)
        g_ptr_array_add(warnings, g_strdup_printf("Counting was begun but not finished in %d of the scene's frames, "
                                                  "which are not used; finish them with `throng scene`.",
                                                  scene->unfinished));
    return (!is_of_picture || throng_calibration_fits(&scene->given, width, height, error)) &&
           throng_calibration_camera(&scene->given, width, height, camera, &flipped, warnings, error);
}

/* Trajectories are in the user's own axes, so their camera is not flipped. */
static bool camera_for_tracks(const ThrongCalibration *given, ThrongCamera *camera, GPtrArray *warnings,
                              ThrongError *error) {
    if (!given->width)
        return throng_fail(error, "%s: has shapes in pixels but no image_size; add it", given->scene_path);
    bool flipped = false;
    g_autoptr(GPtrArray) doubts = g_ptr_array_new_with_free_func(g_free);
    if (!throng_calibration_camera(given, given->width, given->height, camera, &flipped, doubts, error))
        return false;
    if (flipped) {
        throng_camera_flip(camera);
        g_ptr_array_remove_index(doubts, doubts->len - 1);
    }
    g_ptr_array_extend_and_steal(warnings, g_steal_pointer(&doubts));
    return true;
}

static bool was_flipped(const ThrongCalibration *given, const ThrongCamera *camera) {
    g_autoptr(GPtrArray) given_already = g_ptr_array_new_with_free_func(g_free);
    ThrongCamera again;
    ThrongError ignored;
    bool flipped = false;
    throng_calibration_camera(given, camera->width, camera->height, &again, &flipped, given_already, &ignored);
    return flipped;
}

bool throng_scene_site(const ThrongScene *scene, const ThrongCamera *camera, ThrongSite *site, GPtrArray *warnings,
                       ThrongError *error) {
    const ThrongCalibration *given = &scene->given;
    *site = (ThrongSite){0};
    if (!scene->root)
        return true;
    ThrongCamera own = *camera;
    bool is_video = camera->source >= THRONG_SCALE_POINTS;
    if (is_video && given->width)
        own = throng_camera_scaled(camera, (double)given->width / camera->width, given->width, given->height);
    if (!is_video && scene->has_pixels && !camera_for_tracks(given, &own, warnings, error))
        return false;
    ThrongPlacing placing = {.camera = own.source >= THRONG_SCALE_POINTS ? &own : NULL,
                             .flips = is_video && was_flipped(given, camera)};
    if (!throng_scene_shapes_from_json(throng_node_root(scene->root, given->scene_path, error), &placing, site)) {
        throng_site_clear(site);
        return false;
    }
    if (placing.saw_metres && throng_camera_is_estimated(camera))
        g_ptr_array_add(warnings, g_strdup("The scene has shapes in metres but no ground points, so they lie on the "
                                           "estimated plan, whose origin is below the camera and may differ from run "
                                           "to run; draw them in pixels, or add ground points."));
    return true;
}

int throng_scene_width(const ThrongScene *scene, int width) {
    return scene->given.width ? scene->given.width : width;
}

bool throng_scene_ignore(const ThrongScene *scene, int width, ThrongImagePlane *region, ThrongError *error) {
    if (!scene->ignored->len)
        return true;
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_A8, region->width, region->height);
    cairo_t *cairo = cairo_create(surface);
    double factor = (double)region->width / throng_scene_width(scene, width);
    for (guint i = 0; i < scene->ignored->len; i++) {
        const ThrongPoints *polygon = &g_array_index(scene->ignored, ThrongPoints, i);
        for (const ThrongPoint *px = polygon->points; px < polygon->points + polygon->count; px++)
            cairo_line_to(cairo, factor * px->x, factor * px->y);
        cairo_fill(cairo);
    }
    cairo_destroy(cairo);
    ThrongImagePlane cover = {cairo_image_surface_get_data(surface), region->width, region->height,
                              cairo_image_surface_get_stride(surface)};
    bool is_any_left = false;
    for (int y = 0; y < region->height; y++)
        for (int x = 0; x < region->width; x++)
            is_any_left |= throng_row(region, y)[x] &= throng_row(&cover, y)[x] > 127 ? 0 : 255;
    cairo_surface_destroy(surface);
    return is_any_left || throng_fail(error, "%s: the areas to ignore leave nothing to analyse; make them smaller",
                                      scene->given.scene_path);
}

const GArray *throng_scene_counted(const ThrongScene *scene) {
    return scene->counted;
}

ThrongDigest throng_scene_digest(const ThrongScene *scene) {
    g_autoptr(json_t) parts = json_array();
    for (int i = 0; i < scene->given.mark_count; i++)
        json_array_append_new(parts, json_pack("[oo]", throng_json_point(scene->given.marks[i].px),
                                               throng_json_point(scene->given.marks[i].m)));
    for (guint i = 0; i < scene->ignored->len; i++)
        json_array_append_new(parts, throng_json_points(g_array_index(scene->ignored, ThrongPoints, i)));
    g_autofree char *text = json_dumps(parts, JSON_COMPACT | JSON_REAL_PRECISION(12));
    return throng_text_digest(text);
}

void throng_scene_free(ThrongScene *scene) {
    if (!scene)
        return;
    g_free(scene->given.scene_path);
    g_free(scene->given.camera_path);
    g_free(scene->given.marks);
    json_decref(scene->root);
    g_array_unref(scene->ignored);
    g_clear_pointer(&scene->counted, g_array_unref);
    g_free(scene);
}

bool throng_scene_write(const ThrongRun *run, const ThrongOutput *output, ThrongError *error) {
    json_t *root = json_object();
    if (throng_camera_is_estimated(&run->camera))
        json_object_set_new(root, "comment", json_string("The metres are estimated; see scale in run.json."));
    throng_scene_shapes_to_json(&run->site, root);
    return throng_json_write(output, THRONG_SCENE_FILE, root, error);
}
