#include "editor/preview.h"

#include "editor/fit.h"
#include "editor/outlines.h"
#include "formats/scene/scene_shapes.h"
#include "scene/ground.h"

/* The lists of shapes: those of scene_shapes.h, in their order, and then these. */
enum {
    LINES = THRONG_SHAPE_KINDS,
    ZONES,
    IGNORE,
    LISTS
};

enum {
    MASK_PX = 256
};

typedef struct {
    ThrongNode root;
    ThrongCamera camera;
    ThrongShape *view;       /* NULL without a camera */
    GPtrArray *areas[LISTS]; /* the sound shapes that have a place on the ground */
} Draft;

static const char *key_of(int list) {
    static const char *const others[] = {"lines", "zones", "ignore"};
    return list < LINES ? throng_shape_kinds[list].key : others[list - LINES];
}

/* The page names the file, and the shape, in its own way. */
static json_t *without_prefix(const ThrongError *error, ThrongNode node) {
    const char *text = error->message;
    if (g_str_has_prefix(text, node.path) && g_str_has_prefix(text + strlen(node.path), ": "))
        text += strlen(node.path) + 2;
    if (*node.place && g_str_has_prefix(text, node.place) && strchr(text, ' '))
        text = strchr(text, ' ') + 1;
    return throng_json_text(error->status ? text : NULL);
}

static ThrongShape *read_shape(ThrongNode node, int list, ThrongPlacing *placing) {
    g_auto(ThrongPoints) polygon = {0};
    ThrongPoint ends[2];
    if (list < LINES)
        return throng_area_from_json(node, list, placing);
    if (list == LINES)
        return throng_ends_from_json(node, placing, &ends[0], &ends[1]) ? throng_shape_path((ThrongPoints){ends, 2})
                                                                        : NULL;
    return throng_polygon_from_json(node, placing, &polygon) ? throng_shape_polygon(polygon) : NULL;
}

static json_t *outlines(const Draft *draft, const ThrongShape *shape) {
    return json_pack("{so so}", "m", throng_outlines_on_plan(shape), "px",
                     throng_outlines_in_picture(shape, &draft->camera, draft->view));
}

/* Of a line, a wall or a doorway; else NaN. */
static double length_of(ThrongNode node, ThrongPlacing placing) {
    g_auto(ThrongPoints) path = {0};
    ThrongPoint from, to;
    node.error = &(ThrongError){0};
    if (throng_ends_from_json(node, &placing, &from, &to))
        return throng_distance(from, to);
    return throng_path_from_json(node, &placing, &path) ? throng_path_length(path) : NAN;
}

static json_t *appraise_shape(Draft *draft, ThrongNode node, int list) {
    ThrongError fault = {0};
    node.error = &fault;
    ThrongPlacing placing = {
        .camera = &draft->camera, .checks_only = list == IGNORE || !draft->camera.source, .is_draft = true};
    ThrongShape *shape = read_shape(node, list, &placing);
    if (placing.checks_only && placing.saw_pixels)
        g_clear_pointer(&shape, throng_shape_free);
    if (shape)
        g_ptr_array_add(draft->areas[list], shape);
    double length_m = shape ? length_of(node, placing) : NAN;
    json_t *seen = outlines(draft, shape);
    json_object_update_new(seen,
                           json_pack("{so so so}", "fault", without_prefix(&fault, node), "length_m",
                                     throng_json_number(length_m, 2), "area_m2",
                                     throng_json_number(shape && isnan(length_m) ? throng_shape_area(shape) : NAN, 1)));
    return seen;
}

static json_t *appraise_shapes(Draft *draft) {
    json_t *lists = json_object();
    for (int list = 0; list < LISTS; list++) {
        ThrongNode shapes = throng_node_key(draft->root, key_of(list));
        json_t *seen = json_array();
        for (int i = 0; i < (int)MIN(json_array_size(shapes.value), THRONG_MOST_SHAPES); i++)
            json_array_append_new(seen, appraise_shape(draft, throng_node_item(shapes, i), list));
        json_object_set_new(lists, key_of(list), seen);
    }
    return lists;
}

static json_t *appraise_floor(Draft *draft) {
    ThrongNode text = throng_node_key(draft->root, "walkable");
    ThrongShape *given = text.value ? throng_wkt_from_json(text, &(ThrongPlacing){0}) : NULL;
    if (given)
        g_ptr_array_add(draft->areas[THRONG_SHAPE_FLOOR], given);
    g_autoptr(ThrongShape) floor = throng_walkable_of(draft->areas, draft->camera.source ? &draft->camera : NULL);
    return floor ? outlines(draft, floor) : json_null();
}

/* Goes through what the analysis does with a scene. */
static bool synthesise(json_t *draft, const ThrongCalibration *given, GPtrArray *warnings, ThrongError *error) {
    g_autoptr(ThrongScene) scene =
        throng_scene_of(draft, given->scene_path, given->camera_path, given->settings, error);
    ThrongCamera camera;
    ThrongSite site = {0};
    ThrongImagePlane region = throng_plane_new(MASK_PX, MAX(MASK_PX * given->height / given->width, 1));
    throng_plane_fill(&region, 255);
    bool is_sound = scene && throng_scene_camera(scene, given->width, given->height, &camera, warnings, error) &&
                    throng_scene_ignore(scene, given->width, &region, error) &&
                    (!camera.source || throng_scene_site(scene, &camera, &site, warnings, error));
    throng_plane_clear(&region);
    throng_site_clear(&site);
    return is_sound;
}

static void add_verdict(json_t *appraisal, ThrongNode root, const ThrongCalibration *given) {
    ThrongError fault = {0};
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    synthesise(root.value, given, warnings, &fault);
    json_t *sentences = json_array();
    for (guint i = 0; i < warnings->len; i++)
        json_array_append_new(sentences, throng_json_text(warnings->pdata[i]));
    json_object_update_new(appraisal,
                           json_pack("{so so}", "fault", without_prefix(&fault, root), "warnings", sentences));
}

json_t *throng_appraise(json_t *content, const ThrongCalibration *given, ThrongPoint figure_px) {
    ThrongError fault = {0};
    Draft draft = {.root = throng_node_root(content, given->scene_path, &fault)};
    ThrongCalibration marked = *given;
    if (!throng_image_size_from_json(draft.root, &marked.width, &marked.height) || !marked.width)
        marked = *given;
    json_t *ground = throng_draft_fit(draft.root, marked, figure_px, &draft.camera);
    json_object_set_new(ground, "fault", without_prefix(draft.camera.source ? &(ThrongError){0} : &fault, draft.root));
    g_autoptr(ThrongShape) view = draft.camera.source ? throng_ground_area(&draft.camera) : NULL;
    draft.view = view;
    for (int list = 0; list < LISTS; list++)
        draft.areas[list] = g_ptr_array_new_with_free_func((GDestroyNotify)throng_shape_free);
    json_t *appraisal = json_pack("{so so so}", "ground", ground, "view_m", throng_outlines_on_plan(view), "shapes",
                                  appraise_shapes(&draft));
    json_object_set_new(appraisal, "walkable", appraise_floor(&draft));
    for (int list = 0; list < LISTS; list++)
        g_ptr_array_unref(draft.areas[list]);
    add_verdict(appraisal, draft.root, given);
    return appraisal;
}
