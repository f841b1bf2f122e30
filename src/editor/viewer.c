#include "editor/viewer.h"

#include "formats/scene/scene_counts.h"
#include "video/writer.h"

enum {
    PATIENCE_US = 300000,
    PLACES = 4,
    RUN_UP_FRAMES = 4, /* a skip can drop a frame too many where frames are stored out of order */
    ROW_PX = 16,       /* the scaler writes whole vectors */
    PREVIEW_PX = 640   /* the width of a frame that is only passed */
};

/* A reader, and a copy of the frame that it has come to. */
typedef struct {
    ThrongReader *reader;
    ThrongPicture picture;
    double time_s;
    double asked_s; /* this frame is the answer for any time from here to its own */
    bool has_ended;
    int64_t used_us;
} Place;

/* A reader cannot go back, and many cannot skip. So a few are kept where they were, to go on from. */
struct ThrongViewer {
    const char *path;
    ThrongReaderSettings settings;
    ThrongVideoInfo info;
    Place places[PLACES];
};

static void advance(Place *place) {
    ThrongDecoded decoded;
    place->has_ended = !throng_reader_next(place->reader, &decoded);
    if (place->has_ended)
        return;
    if (!place->picture.y.pixels)
        place->picture = throng_picture_new(decoded.picture.y.width, decoded.picture.y.height);
    throng_picture_shrink(&place->picture, &decoded.picture, 1);
    place->time_s = decoded.time_s;
}

static void leave(Place *place) {
    throng_reader_close(place->reader);
    throng_picture_clear(&place->picture);
    *place = (Place){0};
}

static Place *place_before(ThrongViewer *viewer, double time_s, ThrongError *error) {
    Place *nearest = NULL, *oldest = viewer->places;
    for (Place *place = viewer->places; place < viewer->places + PLACES; place++) {
        if (place->reader && place->asked_s <= time_s && (!nearest || place->time_s > nearest->time_s))
            nearest = place;
        oldest = place->used_us < oldest->used_us ? place : oldest;
    }
    if (nearest)
        return nearest;
    leave(oldest);
    *oldest = (Place){.reader = throng_reader_open(viewer->path, viewer->settings, error), .asked_s = -INFINITY};
    if (!oldest->reader)
        return NULL;
    advance(oldest);
    return oldest;
}

ThrongViewer *throng_viewer_open(const char *path, ThrongReaderSettings settings, ThrongError *error) {
    g_autoptr(ThrongViewer) viewer = g_new(ThrongViewer, 1);
    *viewer = (ThrongViewer){.path = path, .settings = settings};
    const Place *first = place_before(viewer, 0, error);
    if (!first)
        return NULL;
    viewer->info = throng_reader_info(first->reader);
    return g_steal_pointer(&viewer);
}

ThrongVideoInfo throng_viewer_info(const ThrongViewer *viewer) {
    return viewer->info;
}

static json_t *describe(const ThrongViewer *viewer, const Place *place, bool has_arrived, ThrongError *error) {
    const ThrongVideoInfo *info = &viewer->info;
    int width = has_arrived ? info->width : MIN(info->width, PREVIEW_PX);
    int height = MAX(info->height * width / info->width, 2), stride = (width + ROW_PX - 1) / ROW_PX * ROW_PX * 4;
    g_autofree uint8_t *pixels = g_malloc((size_t)stride * (height + 1));
    ThrongRaster raster = {pixels, width, height, stride};
    throng_raster_fill(raster, &place->picture);
    g_autoptr(GBytes) jpeg = throng_jpeg_encode(raster, error);
    if (!jpeg)
        return NULL;
    g_autofree char *text = g_base64_encode(g_bytes_get_data(jpeg, NULL), g_bytes_get_size(jpeg));
    return json_pack("{so so ss sb sb ss}", "frame", throng_json_number(1 + place->time_s * info->fps, 0), "time_s",
                     throng_json_number(place->time_s, 3), "picture", throng_picture_digest(&place->picture).digits,
                     "has_arrived", has_arrived, "is_last", place->has_ended, "jpeg", text);
}

static const Place *wind_to(ThrongViewer *viewer, int frame, bool *has_arrived, ThrongError *error) {
    double wanted_s = (frame - 1.5) / viewer->info.fps;
    Place *place = place_before(viewer, wanted_s, error);
    if (!place)
        return NULL;
    place->used_us = g_get_monotonic_time();
    while (place->time_s < wanted_s && !place->has_ended && g_get_monotonic_time() < place->used_us + PATIENCE_US) {
        throng_reader_skip(place->reader, MAX(wanted_s - RUN_UP_FRAMES / viewer->info.fps, 0));
        advance(place);
        place->asked_s = MIN(wanted_s, place->time_s);
    }
    *has_arrived = place->time_s >= wanted_s || place->has_ended;
    return place;
}

json_t *throng_viewer_show(ThrongViewer *viewer, int frame, ThrongError *error) {
    bool has_arrived = false;
    const Place *place = wind_to(viewer, frame, &has_arrived, error);
    return place ? describe(viewer, place, has_arrived, error) : NULL;
}

const ThrongPicture *throng_viewer_picture(ThrongViewer *viewer, int frame, bool *has_arrived, ThrongError *error) {
    const Place *place = wind_to(viewer, frame, has_arrived, error);
    return place ? &place->picture : NULL;
}

void throng_viewer_close(ThrongViewer *viewer) {
    for (int i = 0; i < PLACES; i++)
        leave(&viewer->places[i]);
    g_free(viewer);
}
