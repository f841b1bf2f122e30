#include "watch/wall/snapshot.h"

#include "report/blur.h"
#include "video/writer.h"

enum {
    WIDEST_PX = 768
};

GBytes *throng_snapshot(const ThrongLiveSource *source, const ThrongPicture *picture,
                        const ThrongPerspective *perspective) {
    bool blurs = source->options.settings.overlay.blur;
    if (blurs && !perspective)
        return NULL;
    int width = picture->y.width, height = picture->y.height, shown = MIN(width, WIDEST_PX);
    g_autoptr(cairo_surface_t) surface =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, shown, MAX(height * shown / width, 2));
    if (blurs)
        throng_blur_whole(surface, picture,
                          &(ThrongRun){.input = {.width = width, .height = height}, .perspective = *perspective});
    else
        throng_surface_fill(surface, picture);
    return throng_jpeg_encode(throng_surface_raster(surface), &(ThrongError){0});
}
