#include "editor/head_finder.h"

#include "detect/reference/reference.h"
#include "formats/scene/roi_file.h"
#include "formats/scene/scene_counts.h"
#include "formats/scene/scene_file.h"
#include "pipeline/options.h"

struct ThrongHeadFinder {
    const ThrongOptions *options;
    ThrongDigest digest;      /* of the picture */
    int is_over, is_unwanted; /* atomic */

    /* While `thread` runs, it has the rest to itself. */
    GThread *thread;
    ThrongPicture picture;
    ThrongReferenceLook look;
    ThrongError error;
};

ThrongHeadFinder *throng_head_finder_new(const ThrongOptions *options) {
    return g_memdup2(&(ThrongHeadFinder){.options = options}, sizeof(ThrongHeadFinder));
}

static bool goes_on(G_GNUC_UNUSED const char *activity, G_GNUC_UNUSED double done, void *user) {
    return !g_atomic_int_get(&((ThrongHeadFinder *)user)->is_unwanted);
}

static void *look(void *user) {
    ThrongHeadFinder *finder = user;
    ThrongReference reference;
    if (throng_reference_open(&reference, (ThrongProgress){.report = goes_on, .user = finder}, &(bool){false},
                              &finder->error))
        throng_reference_look(&reference, &finder->picture, NULL, NULL, finder->options->threads, &finder->look,
                              &finder->error);
    g_atomic_int_set(&finder->is_over, true);
    return NULL;
}

static void begin(ThrongHeadFinder *finder, const ThrongPicture *picture, ThrongDigest digest) {
    throng_picture_clear(&finder->picture);
    throng_look_clear(&finder->look);
    *finder =
        (ThrongHeadFinder){.options = finder->options, .digest = digest, .picture = throng_picture_clone(picture)};
    finder->thread = g_thread_new("head finder", look, finder);
}

/* Only the draft's areas to ignore are read, since the rest of it may be unfinished. */
static bool fill_region(const ThrongOptions *options, const json_t *draft, ThrongImagePlane *region,
                        ThrongError *error) {
    g_autoptr(json_t) areas = json_pack("{sO* sO*}", "image_size", json_object_get(draft, "image_size"), "ignore",
                                        json_object_get(draft, "ignore"));
    g_autoptr(ThrongScene) scene = throng_scene_of(areas, "The scene", NULL, options->settings.camera, error);
    throng_plane_fill(region, 255);
    return scene && (!options->roi || throng_roi_read(options->roi, region->width, region->height, region, error)) &&
           throng_scene_ignore(scene, region->width, region, error);
}

/* NULL on failure. */
static json_t *heads_of(const ThrongHeadFinder *finder, const json_t *draft, ThrongError *error) {
    ThrongImagePlane region = throng_plane_new(finder->picture.y.width, finder->picture.y.height);
    json_t *list = NULL;
    if (fill_region(finder->options, draft, &region, error)) {
        g_auto(ThrongReferenceLook) kept = throng_look_copy(&finder->look);
        throng_look_keep(&kept, &region);
        g_autoptr(GArray) heads = throng_look_heads(&kept);
        list = json_array();
        for (guint i = 0; i < heads->len; i++)
            json_array_append_new(
                list, throng_json_point(throng_plane_nearest(&region, g_array_index(heads, ThrongPoint, i))));
    }
    throng_plane_clear(&region);
    return list;
}

json_t *throng_head_finder_ask(ThrongHeadFinder *finder, const ThrongPicture *picture, const json_t *draft) {
    if (finder->thread && g_atomic_int_get(&finder->is_over))
        g_thread_join(g_steal_pointer(&finder->thread));
    if (picture && !finder->thread) {
        ThrongDigest digest = throng_picture_digest(picture);
        if (!g_str_equal(digest.digits, finder->digest.digits))
            begin(finder, picture, digest);
    }
    if (!picture || finder->thread)
        return json_pack("{sb sn sn}", "is_busy", true, "heads_px", "fault");
    ThrongError error = finder->error;
    json_t *heads = error.status ? NULL : heads_of(finder, draft, &error);
    return json_pack("{sb so? so}", "is_busy", false, "heads_px", heads, "fault",
                     throng_json_text(heads ? NULL : error.message));
}

void throng_head_finder_free(ThrongHeadFinder *finder) {
    g_atomic_int_set(&finder->is_unwanted, true);
    if (finder->thread)
        g_thread_join(finder->thread);
    throng_picture_clear(&finder->picture);
    throng_look_clear(&finder->look);
    g_free(finder);
}
