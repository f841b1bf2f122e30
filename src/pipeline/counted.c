#include "pipeline/counted.h"

#include "foreground/masks.h"
#include "pipeline/model.h"

/* The detector goes by where a person's chest is, this share of their height below the head. */
static const double HEAD_TO_CHEST = 0.3;

static void add_file(GString *text, const char *path) {
    g_autoptr(GMappedFile) file = path ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    g_autoptr(GBytes) bytes = file ? g_mapped_file_get_bytes(file) : NULL;
    g_autofree char *checksum = bytes ? g_compute_checksum_for_bytes(G_CHECKSUM_MD5, bytes) : NULL;
    g_string_append_printf(text, " %s", checksum ? checksum : "-");
}

ThrongDigest throng_counted_basis(const ThrongScene *scene, const ThrongOptions *options) {
    g_autoptr(GString) text = g_string_new(throng_scene_digest(scene).digits);
    add_file(text, options->camera);
    add_file(text, options->roi);
    add_file(text, options->model);
    g_string_append(text, options->detections ? " detections" : "");
    g_string_append(text, " audited");
    return throng_text_digest(text->str);
}

static bool is_spotted(const GArray *spotted, guint index) {
    for (guint i = 0; spotted && i < spotted->len; i++)
        if (g_array_index(spotted, ThrongSpotted, i).index == (int)index)
            return true;
    return false;
}

void throng_counted_spot(const ThrongScene *scene, const ThrongPicture *picture, int frame, ThrongRun *run) {
    const GArray *counted = throng_scene_counted(scene);
    if (run->spotted->len == counted->len)
        return;
    ThrongDigest digest = throng_picture_digest(picture);
    for (guint i = 0; i < counted->len; i++)
        if (g_str_equal(g_array_index(counted, ThrongCountedPicture, i).picture.digits, digest.digits) &&
            !is_spotted(run->spotted, i))
            g_array_append_val(run->spotted, ((ThrongSpotted){(int)i, frame, NAN}));
}

double throng_counted_people(const ThrongContext *context, int index) {
    const ThrongScene *scene = context->model->scene;
    const ThrongCountedPicture *counted = &g_array_index(throng_scene_counted(scene), ThrongCountedPicture, index);
    double factor = (double)context->width / throng_scene_width(scene, context->video_width), people = 0;
    for (int i = 0; i < counted->heads.count; i++) {
        ThrongPoint at = throng_scale(counted->heads.points[i], factor);
        at.y += HEAD_TO_CHEST * throng_height_at_middle(&context->perspective, at);
        at = (ThrongPoint){CLAMP(at.x, 0, context->width - 1), CLAMP(at.y, 0, context->height - 1)};
        people += throng_mask_at(&context->region, at) != 0;
    }
    return isnan(counted->count) ? people : counted->count;
}

GArray *throng_counted_elsewhere(const ThrongContext *context, const GArray *spotted, int *unlearnt) {
    const GArray *all = throng_scene_counted(context->model->scene);
    ThrongDigest basis = all->len ? throng_counted_basis(context->model->scene, context->options) : (ThrongDigest){""};
    GArray *elsewhere = g_array_new(FALSE, FALSE, sizeof(ThrongUserCount));
    *unlearnt = 0;
    for (guint i = 0; i < all->len; i++) {
        const ThrongCountedPicture *counted = &g_array_index(all, ThrongCountedPicture, i);
        if (is_spotted(spotted, i))
            continue;
        if (g_str_equal(counted->learnt.basis.digits, basis.digits))
            g_array_append_val(elsewhere,
                               ((ThrongUserCount){throng_counted_people(context, (int)i), counted->learnt.shown, 0}));
        else
            ++*unlearnt;
    }
    return elsewhere;
}
