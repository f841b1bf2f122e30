#include "detect/model/network.h"

#include "core/kernel.h"
#include "detect/model/decode.h"
#include "video/resample.h"

/* A plane is gain x level + offset, for levels of 0 to 255. */
typedef struct {
    bool blue_first;
    float gain[3], offset[3]; /* of red, green and blue */
} Convention;

static const Convention CONVENTIONS[THRONG_INPUT_COUNT] = {
    [THRONG_INPUT_BGR_255] = {true, {1, 1, 1}, {0, 0, 0}},
    [THRONG_INPUT_RGB_1] = {false, {1 / 255.0F, 1 / 255.0F, 1 / 255.0F}, {0, 0, 0}},
    [THRONG_INPUT_RGB_IMAGENET] = {false,
                                   {1 / (255 * 0.229F), 1 / (255 * 0.224F), 1 / (255 * 0.225F)},
                                   {-0.485F / 0.229F, -0.456F / 0.224F, -0.406F / 0.225F}},
};

/* The grey with which the YOLO families were padded in training. */
static const ThrongInputSize TRIAL_SIZE = {192, 128};
/* Networks that list a fixed number of candidates were trained at about this size, and fail on small tiles. */
static const ThrongInputSize LISTING_SIZE = {640, 640};
/* A box this many body heights from where a tile cuts the picture may hold only part of a person. */
static const double CUT_MARGIN = 0.02;

struct ThrongNetwork {
    char *path;
    ThrongNet *net;
    ThrongOutputLayout layout;
    ThrongInputSize fixed_size;
    int person_class;
};

static ThrongNetResult *run_on_blank(ThrongNet *net, ThrongInputSize size, ThrongError *error) {
    g_autofree float *blank = g_new0(float, (size_t)3 * size.width * size.height);
    return throng_net_run(net, blank, size.width, size.height, error);
}

static bool refuse_outputs(const ThrongNetwork *network, const ThrongNetResult *result, ThrongError *error) {
    g_autoptr(GString) shapes = g_string_new(NULL);
    for (int i = 0; i < result->count; i++)
        for (int axis = 0; axis < result->outputs[i].axes; axis++)
            g_string_append_printf(shapes, "%s%d", axis ? "x" : i ? " and " : "", result->outputs[i].size[axis]);
    return throng_fail(
        error,
        "%s: its output of %.200s is not that of a YOLOX, YOLOv8, YOLO11, YOLO26 or DETR-style detector; "
        "export one of those",
        network->path, shapes->str);
}

/* Leaves the layout unknown if the outputs are not a detector's. */
static ThrongNetResult *try_opening(ThrongNetwork *network, ThrongNetOpening opening, ThrongError *error) {
    throng_net_free(network->net);
    network->layout = THRONG_LAYOUT_UNKNOWN;
    network->net = throng_net_open(network->path, opening, error);
    if (!network->net)
        return NULL;
    ThrongNetInput input = throng_net_input(network->net);
    ThrongInputSize size = TRIAL_SIZE;
    if (opening == THRONG_NET_AS_GIVEN)
        size = network->fixed_size = (ThrongInputSize){input.width ? input.width : LISTING_SIZE.width,
                                                       input.height ? input.height : LISTING_SIZE.height};
    ThrongNetResult *result = run_on_blank(network->net, size, error);
    if (result)
        network->layout = throng_layout_of(result, size);
    return result;
}

/* Many networks with grids take any size, whatever their files declare, and tiles that fit the people cost less. */
static bool load(ThrongNetwork *network, ThrongError *error) {
    ThrongError refusal;
    g_autoptr(ThrongNetResult) result = try_opening(network, THRONG_NET_ANY_SIZE, &refusal);
    if (!throng_layout_has_grid(network->layout)) {
        throng_net_result_free(result);
        result = try_opening(network, THRONG_NET_AS_GIVEN, error);
    }
    if (!result)
        return false;
    if (network->layout == THRONG_LAYOUT_UNKNOWN)
        return refuse_outputs(network, result, error);
    int classes = throng_layout_classes(network->layout, result);
    return network->person_class < classes ||
           throng_fail(error, "%s: it has no class %d; set model.person_class from 0 to %d", network->path,
                       network->person_class, classes - 1);
}

ThrongNetwork *throng_network_open(const char *path, int person_class, ThrongError *error) {
    ThrongNetwork *network = g_new(ThrongNetwork, 1);
    *network = (ThrongNetwork){.path = g_strdup(path), .person_class = person_class};
    if (load(network, error))
        return network;
    throng_network_free(network);
    return NULL;
}

bool throng_network_is(const ThrongNetwork *network, const char *path, int person_class) {
    return g_str_equal(network->path, path) && network->person_class == person_class;
}

ThrongInputSize throng_network_fixed_size(const ThrongNetwork *network) {
    return network->fixed_size;
}

bool throng_network_takes_bytes(const ThrongNetwork *network) {
    return throng_net_input(network->net).takes_bytes;
}

THRONG_KERNEL static void take_plane(float *restrict plane, const uint8_t *restrict rgb, size_t area, float gain,
                                     float offset) {
    for (size_t i = 0; i < area; i++)
        plane[i] = (float)rgb[3 * i] * gain + offset;
}

/* The tile goes to the top left of the input, as `width` by `height` pixels. */
static ThrongNetResult *run_on_tile(ThrongNetwork *network, const ThrongPicture *picture, const ThrongTile *tile,
                                    int width, int height, ThrongNetworkInput input, ThrongError *error) {
    ThrongInputSize size = tile->input;
    ThrongCrop crop = {tile->left, tile->top, tile->width, tile->height};
    g_autofree uint8_t *rgb = throng_resample_rgb(picture, crop, width, height, size.width, size.height);
    if (throng_network_takes_bytes(network))
        return throng_net_run(network->net, rgb, size.width, size.height, error);
    const Convention *convention = &CONVENTIONS[input];
    size_t area = (size_t)size.width * size.height;
    g_autofree float *planes = g_new(float, 3 * area);
    for (int plane = 0; plane < 3; plane++) {
        int colour = convention->blue_first ? 2 - plane : plane;
        take_plane(planes + plane * area, rgb + colour, area, convention->gain[colour], convention->offset[colour]);
    }
    return throng_net_run(network->net, planes, size.width, size.height, error);
}

static bool is_whole(ThrongBox box, const ThrongTile *tile, const ThrongImagePlane *picture) {
    double margin = CUT_MARGIN * box.height;
    int right = tile->left + tile->width, bottom = tile->top + tile->height;
    return (tile->left == 0 || box.left > tile->left + margin) && (tile->top == 0 || box.top > tile->top + margin) &&
           (right >= picture->width - 1 || box.left + box.width < right - margin) &&
           (bottom >= picture->height - 1 || box.top + box.height < bottom - margin);
}

bool throng_network_detect(ThrongNetwork *network, const ThrongPicture *picture, const ThrongTile *tile,
                           ThrongNetworkInput input, GArray *candidates, ThrongError *error) {
    ThrongInputSize size = tile->input;
    double scale = MIN((double)size.width / tile->width, (double)size.height / tile->height);
    int width = MAX((int)round(scale * tile->width), 1), height = MAX((int)round(scale * tile->height), 1);
    g_autoptr(ThrongNetResult) result = run_on_tile(network, picture, tile, width, height, input, error);
    if (!result)
        return false;
    if (!throng_layout_fits(network->layout, result, size) ||
        throng_layout_classes(network->layout, result) <= network->person_class)
        return throng_fail(error, "%s: its output does not follow the size of its input; export it with a fixed size",
                           network->path);
    guint kept = candidates->len;
    throng_decode_candidates(network->layout, result, size, network->person_class, candidates);
    float across = (float)tile->width / width, down = (float)tile->height / height;
    for (guint i = kept; i < candidates->len; i++) {
        ThrongDetection candidate = g_array_index(candidates, ThrongDetection, i);
        ThrongBox box = candidate.box;
        candidate.box = (ThrongBox){tile->left + box.left * across, tile->top + box.top * down, box.width * across,
                                    box.height * down};
        if (is_whole(candidate.box, tile, &picture->y))
            g_array_index(candidates, ThrongDetection, kept++) = candidate;
    }
    g_array_set_size(candidates, kept);
    return true;
}

void throng_network_free(ThrongNetwork *network) {
    if (!network)
        return;
    throng_net_free(network->net);
    g_free(network->path);
    g_free(network);
}
