#include "editor/store.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "formats/json.h"
#include "formats/version.h"

static const char *const LISTS[] = {"floor", "obstacles", "walls",  "exits", "lines",
                                    "zones", "ignore",    "counts", "learnt"};

static bool holds_objects(ThrongNode list) {
    int count = 0;
    if (!throng_node_list(list, G_MAXINT, &count))
        return false;
    for (int i = 0; i < count; i++)
        if (!json_is_object(json_array_get(list.value, (size_t)i)))
            return throng_node_expect(throng_node_item(list, i), "an object, in { }");
    return true;
}

bool throng_store_accepts(json_t *edited, const char *path, ThrongError *error) {
    ThrongNode root = throng_node_root(edited, path, error), camera = throng_node_key(root, "camera");
    int width = 0, height = 0;
    if (!json_is_object(edited))
        return throng_node_expect(root, "an object, in { }");
    if (!throng_node_version(root, THRONG_SCENE_VERSION) || !throng_image_size_from_json(root, &width, &height))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(LISTS); i++)
        if (!holds_objects(throng_node_key(root, LISTS[i])))
            return false;
    return (!camera.value || json_is_object(camera.value) || throng_node_expect(camera, "an object with points")) &&
           holds_objects(throng_node_key(camera, "points"));
}

json_t *throng_store_read(const char *path, ThrongError *error) {
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return json_object();
    g_autoptr(json_t) scene = throng_json_load(path, THRONG_MOST_SCENE_MB, error);
    return scene && throng_store_accepts(scene, path, error) ? g_steal_pointer(&scene) : NULL;
}

ThrongDigest throng_store_revision(const json_t *scene) {
    g_autoptr(json_t) written = json_copy((json_t *)scene);
    json_object_del(written, "learnt");
    g_autofree char *text = json_dumps(written, JSON_COMPACT);
    return throng_text_digest(text);
}

static json_t *restored(json_t *stored, json_t *edited) {
    if (json_is_number(stored) && json_is_number(edited) && json_number_value(stored) == json_number_value(edited))
        return json_incref(stored);
    json_t *copy = json_copy(edited), *value = NULL;
    const char *key = NULL;
    json_object_foreach(edited, key, value) {
        json_object_set_new(copy, key, restored(json_object_get(stored, key), value));
    }
    for (size_t i = 0; i < json_array_size(edited); i++)
        json_array_set_new(copy, i, restored(json_array_get(stored, i), json_array_get(edited, i)));
    return copy;
}

json_t *throng_store_merge(json_t *stored, json_t *edited) {
    json_t *merged = json_pack("{si}", "format_version", THRONG_SCENE_VERSION);
    json_object_update_new(merged, restored(stored, edited));
    json_object_del(merged, "learnt");
    json_object_set_new(merged, "learnt", json_deep_copy(json_object_get(stored, "learnt")));
    throng_learnt_prune(merged);
    return merged;
}

static char *target_of(const char *path) {
    char *resolved = realpath(path, NULL);
    return resolved ? resolved : g_strdup(path);
}

bool throng_store_is_writable(const char *path, ThrongError *error) {
    g_autofree char *target = target_of(path), *folder = g_path_get_dirname(target);
    return (!g_mkdir_with_parents(folder, 0777) && !g_access(folder, W_OK) &&
            (!g_access(target, W_OK) || errno == ENOENT)) ||
           throng_fail(error, "%s: cannot write there (%s); choose a file that you may write", path, g_strerror(errno));
}

bool throng_store_write(const char *path, const json_t *scene, ThrongError *error) {
    g_autofree char *target = target_of(path), *text = throng_json_format(scene);
    GStatBuf before;
    bool existed = !g_stat(target, &before);
    g_autoptr(GError) failure = NULL;
    if (!throng_store_is_writable(path, error))
        return false;
    if (strlen(text) > (size_t)THRONG_MOST_SCENE_MB * 1000000)
        return throng_fail(error, "%s: would be over the limit of %d MB", path, THRONG_MOST_SCENE_MB);
    if (!g_file_set_contents_full(target, text, -1, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                  existed ? (int)(before.st_mode & 0777) : 0666, &failure))
        return throng_fail(error, "%s: was not saved, and is as it was (%s)", path, failure->message);
    if (existed)
        g_chmod(target, before.st_mode & 0777); /* the umask has had its say */
    return true;
}
