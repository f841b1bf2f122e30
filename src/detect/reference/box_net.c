#include "detect/reference/box_net.h"

#include "video/resample.h"

enum {
    LEAST_SIDE_PX = 32
};

/* The network was trained on pictures of about this size, and does worse on much smaller ones. */
static const double INPUT_PIXELS = 800 * 600;
static const float LEAST_SCORE = 0.2F;

bool throng_box_net_run(ThrongNet *net, const ThrongPicture *picture, ThrongReferenceLook *look, ThrongError *error) {
    ThrongCrop whole = {0, 0, picture->y.width, picture->y.height};
    double scale = sqrt(INPUT_PIXELS / whole.width / whole.height);
    int width = MAX((int)lround(scale * whole.width), LEAST_SIDE_PX);
    int height = MAX((int)lround(scale * whole.height), LEAST_SIDE_PX);
    g_autofree uint8_t *pixels = throng_resample_rgb(picture, whole, width, height, width, height);
    g_autoptr(ThrongNetResult) result = throng_net_run(net, pixels, width, height, error);
    if (!result)
        return false;
    const ThrongNetOutput *scores = throng_net_output(result, "scores"), *boxes = throng_net_output(result, "boxes");
    if (!scores || !boxes || boxes->count != 4 * scores->count)
        return throng_fail(error, "boxes.onnx: lacks the outputs scores and boxes; remove it from the folder that "
                                  "THRONG_MODELS names");
    for (size_t i = 0; i < scores->count; i++) {
        const float *shares = &boxes->values[4 * i];
        ThrongDetection person = {{(shares[0] - shares[2] / 2) * (float)whole.width,
                                   (shares[1] - shares[3] / 2) * (float)whole.height, shares[2] * (float)whole.width,
                                   shares[3] * (float)whole.height},
                                  scores->values[i],
                                  {NAN, NAN}};
        if (person.confidence > LEAST_SCORE && person.box.width > 0 && person.box.height > 0)
            g_array_append_val(look->boxes, person);
    }
    return true;
}
