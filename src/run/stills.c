#include "run/stills.h"

#include "core/files/spill.h"

typedef struct {
    int frame, width, height;
    double time_s;
    int64_t offset;
} Entry;

struct ThrongStills {
    GArray *entries;
    ThrongSpill *pixels;
};

ThrongStills *throng_stills_new(void) {
    ThrongStills stills = {g_array_new(FALSE, FALSE, sizeof(Entry)), throng_spill_new()};
    return g_memdup2(&stills, sizeof stills);
}

static size_t plane_size(const ThrongImagePlane *plane) {
    return (size_t)plane->stride * plane->height;
}

/* Planes are stored with their padding, which is the same for every picture of a size. */
void throng_stills_add(ThrongStills *stills, const ThrongStill *still) {
    const ThrongPicture *picture = &still->picture;
    Entry entry = {still->frame, picture->y.width, picture->y.height, still->time_s, throng_spill_size(stills->pixels)};
    const ThrongImagePlane *planes[] = {&picture->y, &picture->cb, &picture->cr};
    for (size_t i = 0; i < G_N_ELEMENTS(planes); i++)
        throng_spill_append(stills->pixels, planes[i]->pixels, plane_size(planes[i]));
    g_array_append_val(stills->entries, entry);
}

void throng_stills_free(ThrongStills *stills) {
    if (!stills)
        return;
    g_array_unref(stills->entries);
    throng_spill_free(stills->pixels);
    g_free(stills);
}

int throng_stills_count(const ThrongStills *stills) {
    ThrongError ignored;
    return stills && throng_spill_check(stills->pixels, &ignored) ? (int)stills->entries->len : 0;
}

ThrongStill throng_stills_peek(const ThrongStills *stills, int index) {
    const Entry *entry = &g_array_index(stills->entries, Entry, index);
    return (ThrongStill){.frame = entry->frame, .time_s = entry->time_s};
}

ThrongStill throng_stills_load(const ThrongStills *stills, int index) {
    const Entry *entry = &g_array_index(stills->entries, Entry, index);
    ThrongStill still = {throng_picture_new(entry->width, entry->height), entry->frame, entry->time_s};
    const ThrongImagePlane *planes[] = {&still.picture.y, &still.picture.cb, &still.picture.cr};
    int64_t offset = entry->offset;
    for (size_t i = 0; i < G_N_ELEMENTS(planes); i++) {
        throng_spill_read(stills->pixels, offset, planes[i]->pixels, plane_size(planes[i]));
        offset += (int64_t)plane_size(planes[i]);
    }
    return still;
}
