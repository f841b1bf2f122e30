#include "detect/model/network.h"

#include "core/kernel.h"
#include "detect/model/yolo.h"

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

/* The grey with which both families were padded in training. */
static const float PADDING_LEVEL = 114;
static const ThrongInputSize TRIAL_SIZE = {192, 128};
/* A box this many body heights from where a tile cuts the picture may hold only part of a person. */
static const double CUT_MARGIN = 0.02;

struct ThrongNetwork {
    ThrongNetworkFile file; /* without its bytes */
    ThrongDnn *dnn;
    ThrongYoloLayout layout;
    ThrongInputSize fixed_size;
    int person_class;
    GArray *planes, *scaled;
    char message[THRONG_DNN_MESSAGE_SIZE];
};

/* OpenCV's messages nest, and run over several lines. */
static bool explain_failure(const ThrongNetwork *network, ThrongError *error) {
    static const char *const patterns[] = {"Can't create layer .* of type \"([^\"]+)\"", "Node \\[(\\w+)"};
    static const char *const faults[] = {"which OpenCV's DNN module lacks", "in a form that OpenCV's DNN module lacks"};
    static const char remedy[] = "export the model with opset 12, a fixed input size and no NMS";
    g_autofree char *message = g_utf8_make_valid(network->message, -1);
    g_strdelimit(message, "\n\r", ' ');
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++) {
        g_auto(GStrv) parts = g_regex_split_simple(patterns[i], message, 0, 0);
        if (g_strv_length(parts) > 1)
            return throng_fail(error, "%s: it uses the operator %s, %s; %s", network->file.name, parts[1], faults[i],
                               remedy);
    }
    return throng_fail(error, "%s: OpenCV's DNN module cannot run it (%.100s); %s", network->file.name, message,
                       remedy);
}

static float *planes_for(ThrongNetwork *network, ThrongInputSize size) {
    return (float *)g_array_set_size(network->planes, 3 * size.width * size.height)->data;
}

static bool try_size(ThrongNetwork *network, ThrongInputSize size, ThrongError *error) {
    ThrongTensor output;
    if (!throng_dnn_run(network->dnn, planes_for(network, size), size.width, size.height, &output, network->message))
        return explain_failure(network, error);
    network->layout = throng_yolo_layout(&output, size.width, size.height, network->file.gives_distances);
    if (network->layout == THRONG_YOLO_UNKNOWN) {
        g_autoptr(GString) shape = g_string_new(NULL);
        for (int i = 0; i < output.axes; i++)
            g_string_append_printf(shape, "%s%d", i ? "x" : "", output.size[i]);
        return throng_fail(error,
                           "%s: its output of %s is neither YOLOX's (1xCELLSx85) nor YOLOv8's (1x84xCELLS); export a "
                           "detector of either kind, without NMS",
                           network->file.name, shape->str);
    }
    int classes = throng_yolo_classes(&output, network->layout);
    return network->person_class < classes ||
           throng_fail(error, "%s: it has no class %d; set model.person_class from 0 to %d", network->file.name,
                       network->person_class, classes - 1);
}

static bool load(ThrongNetwork *network, const ThrongNetworkFile *file, ThrongError *error) {
    throng_dnn_close(network->dnn);
    network->dnn = throng_dnn_open(file->bytes, file->size, network->message);
    return network->dnn || explain_failure(network, error);
}

/* Many networks take any size, whatever their files declare. One that has refused a size must be loaded anew. */
static bool find_size(ThrongNetwork *network, const ThrongNetworkFile *file, ThrongError *error) {
    ThrongError refusal;
    if (!file->width || !file->height)
        return try_size(network, TRIAL_SIZE, error);
    if ((file->width != TRIAL_SIZE.width || file->height != TRIAL_SIZE.height) &&
        try_size(network, TRIAL_SIZE, &refusal))
        return true;
    network->fixed_size = (ThrongInputSize){file->width, file->height};
    return load(network, file, error) && try_size(network, network->fixed_size, error);
}

ThrongNetwork *throng_network_open(const ThrongNetworkFile *file, int person_class, ThrongError *error) {
    ThrongNetwork *network = g_new(ThrongNetwork, 1);
    *network = (ThrongNetwork){
        .file = *file,
        .person_class = person_class,
        .planes = g_array_new(FALSE, TRUE, sizeof(float)),
        .scaled = g_array_new(FALSE, FALSE, sizeof(uint8_t)),
    };
    network->file.bytes = NULL;
    if (load(network, file, error) && find_size(network, file, error))
        return network;
    throng_network_free(network);
    return NULL;
}

ThrongInputSize throng_network_fixed_size(const ThrongNetwork *network) {
    return network->fixed_size;
}

/* One row of one colour, from BT.601 of limited range. */
THRONG_KERNEL static void convert_row(float *restrict to, const uint8_t *y, const uint8_t *cb, const uint8_t *cr,
                                      int count, const float *from_chroma, float gain, float offset) {
    for (int x = 0; x < count; x++) {
        float level = 1.164F * (y[x] - 16) + from_chroma[0] * (cb[x] - 128) + from_chroma[1] * (cr[x] - 128);
        to[x] = CLAMP(level, 0, 255) * gain + offset;
    }
}

/* The tile goes to the top left of the input, as `width` by `height` pixels. */
static bool fill_input(ThrongNetwork *network, const ThrongPicture *picture, const ThrongTile *tile, int width,
                       int height, const Convention *convention) {
    static const float from_chroma[3][2] = {{0, 1.596F}, {-0.392F, -0.813F}, {2.017F, 0}};
    const ThrongImagePlane *sources[] = {&picture->y, &picture->cb, &picture->cr};
    size_t area = (size_t)width * height;
    uint8_t *scaled = (uint8_t *)g_array_set_size(network->scaled, 3 * area)->data;
    for (int i = 0; i < 3; i++) {
        int step = i == 0 ? 1 : 2;
        if (!throng_dnn_resize(throng_row(sources[i], tile->top / step) + tile->left / step, tile->width / step,
                               tile->height / step, sources[i]->stride, scaled + i * area, width, height,
                               network->message))
            return false;
    }
    float *to = planes_for(network, tile->input);
    for (int plane = 0; plane < 3; plane++) {
        int colour = convention->blue_first ? 2 - plane : plane;
        float gain = convention->gain[colour], offset = convention->offset[colour];
        for (int row = 0; row < tile->input.height; row++, to += tile->input.width) {
            if (row < height) {
                const uint8_t *y = scaled + (size_t)row * width;
                convert_row(to, y, y + area, y + 2 * area, width, from_chroma[colour], gain, offset);
            }
            for (int x = row < height ? width : 0; x < tile->input.width; x++)
                to[x] = PADDING_LEVEL * gain + offset;
        }
    }
    return true;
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
    ThrongTensor output;
    if (!fill_input(network, picture, tile, width, height, &CONVENTIONS[input]) ||
        !throng_dnn_run(network->dnn, (const float *)network->planes->data, size.width, size.height, &output,
                        network->message))
        return explain_failure(network, error);
    if (throng_yolo_layout(&output, size.width, size.height, network->file.gives_distances) == THRONG_YOLO_UNKNOWN ||
        throng_yolo_classes(&output, network->layout) <= network->person_class)
        return throng_fail(error, "%s: its output does not follow the size of its input; export it with a fixed size",
                           network->file.name);
    guint kept = candidates->len;
    throng_yolo_decode(&output, network->layout, size.width, size.height, network->person_class, candidates);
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
    throng_dnn_close(network->dnn);
    g_array_unref(network->planes);
    g_array_unref(network->scaled);
    g_free(network);
}
