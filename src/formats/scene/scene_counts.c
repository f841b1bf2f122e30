#include "formats/scene/scene_counts.h"

#include "core/limits.h"

#include <zlib.h>

enum {
    ROW_STEP = 4 /* no one can be counted who is lower than this */
};

static const double MOST_PEOPLE = 1e6;

ThrongDigest throng_picture_digest(const ThrongPicture *picture) {
    uLong sums[2] = {0, 1};
    for (int y = 0; y < picture->y.height; y += ROW_STEP) {
        sums[0] = crc32(sums[0], throng_row(&picture->y, y), (uInt)picture->y.width);
        sums[1] = adler32(sums[1], throng_row(&picture->y, y), (uInt)picture->y.width);
    }
    ThrongDigest digest;
    g_snprintf(digest.digits, sizeof digest.digits, "%08lx%08lx", sums[0], sums[1]);
    return digest;
}

ThrongDigest throng_text_digest(const char *text) {
    g_autofree char *whole = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    ThrongDigest digest;
    g_strlcpy(digest.digits, whole, sizeof digest.digits);
    return digest;
}

static bool read_digest(ThrongNode node, ThrongDigest *digest) {
    const char *text = json_string_value(node.value);
    return (text && g_strlcpy(digest->digits, text, sizeof digest->digits) == sizeof digest->digits - 1) ||
           throng_node_expect(node, "the 16 digits that `throng scene` wrote; counts of your own go in --counts");
}

static bool read_people(ThrongNode node, double *people) {
    return (throng_node_number(node, people) && *people >= 0 && *people <= MOST_PEOPLE) ||
           throng_node_expect(node, "a number of people, from 0 to a million");
}

/* Its index in the list, or -1. */
static int find_picture(const json_t *list, const char *picture) {
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!g_strcmp0(json_string_value(json_object_get(json_array_get(list, i), "picture")), picture))
            return (int)i;
    return -1;
}

static bool read_learnt(ThrongNode list, ThrongCountedPicture *counted) {
    int index = find_picture(list.value, counted->picture.digits);
    if (index < 0)
        return true;
    ThrongNode node = throng_node_item(list, index);
    return throng_node_object(node, "picture, basis, shown, size") &&
           read_digest(throng_node_key(node, "basis"), &counted->learnt.basis) &&
           read_people(throng_node_key(node, "shown"), &counted->learnt.shown);
}

static bool read_counted(ThrongNode node, ThrongCountedPicture *counted) {
    ThrongNode count = throng_node_key(node, "count"), heads = throng_node_key(node, "heads_px");
    ThrongNode time = throng_node_key(node, "time_s");
    return read_digest(throng_node_key(node, "picture"), &counted->picture) &&
           (!time.value || throng_node_number(time, &counted->time_s)) &&
           (count.value ? read_people(count, &counted->count) : throng_node_points(heads, 0, &counted->heads));
}

static void clear_counted(void *counted) {
    throng_points_clear(&((ThrongCountedPicture *)counted)->heads);
}

GArray *throng_counted_from_json(ThrongNode root, int *unfinished) {
    ThrongNode list = throng_node_key(root, "counts"), learnt = throng_node_key(root, "learnt");
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(ThrongCountedPicture));
    g_array_set_clear_func(all, clear_counted);
    int count = 0;
    *unfinished = 0;
    if (!throng_node_list(learnt, THRONG_MOST_SCENE_COUNTS, &count) ||
        !throng_node_list(list, THRONG_MOST_SCENE_COUNTS, &count))
        return NULL;
    for (int i = 0; i < count; i++) {
        ThrongNode node = throng_node_item(list, i);
        if (!throng_node_object(node, "video, frame, time_s, picture, heads_px, count, unfinished"))
            return NULL;
        if (json_is_true(throng_node_key(node, "unfinished").value)) {
            ++*unfinished;
            continue;
        }
        g_array_append_val(all, ((ThrongCountedPicture){.time_s = NAN, .count = NAN}));
        ThrongCountedPicture *counted = &g_array_index(all, ThrongCountedPicture, all->len - 1);
        if (!read_counted(node, counted) || !read_learnt(learnt, counted))
            return NULL;
        if (find_picture(list.value, counted->picture.digits) < i) {
            throng_node_fail(node, "counts the same picture as an earlier one; keep one of them");
            return NULL;
        }
    }
    return g_steal_pointer(&all);
}

void throng_learnt_set(json_t *scene, ThrongDigest picture, const ThrongLearnt *learnt) {
    if (!json_is_array(json_object_get(scene, "learnt")))
        json_object_set_new(scene, "learnt", json_array());
    json_t *list = json_object_get(scene, "learnt");
    int index = find_picture(list, picture.digits);
    if (index >= 0)
        json_array_remove(list, (size_t)index);
    json_array_append_new(list, json_pack("{ss ss so}", "picture", picture.digits, "basis", learnt->basis.digits,
                                          "shown", throng_json_number(learnt->shown, 2)));
}

void throng_learnt_prune(json_t *scene) {
    json_t *list = json_object_get(scene, "learnt");
    for (size_t i = json_array_size(list); i-- > 0;)
        if (find_picture(json_object_get(scene, "counts"),
                         json_string_value(json_object_get(json_array_get(list, i), "picture"))) < 0)
            json_array_remove(list, i);
    if (json_is_array(list) && !json_array_size(list))
        json_object_del(scene, "learnt");
}
