/* A user's own detector, which finds people in a tile of a picture. One network may serve several threads at once. */
#pragma once

#include "core/error.h"
#include "core/image.h"
#include "detect/model/tiles.h"

/* How a network wants its pixels. The names are the choices of the setting. */
typedef enum {
    THRONG_INPUT_AUTO,
    THRONG_INPUT_BGR_255,
    THRONG_INPUT_RGB_1,
    THRONG_INPUT_RGB_IMAGENET,
    THRONG_INPUT_COUNT,
} ThrongNetworkInput;
#define THRONG_INPUT_NAMES "auto|bgr-255|rgb-1|rgb-imagenet"

typedef struct ThrongNetwork ThrongNetwork;

/* Opens an ONNX file. Tries the network on a blank picture, so that one which cannot be used fails here. */
ThrongNetwork *throng_network_open(const char *path, int person_class, ThrongError *error);
/* The only size of input that it takes, or zeros if any multiple of THRONG_INPUT_STEP_PX will do. */
ThrongInputSize throng_network_fixed_size(const ThrongNetwork *network);
/* Such a network takes plain RGB and scales it by itself, so ThrongNetworkInput does not matter to it. */
bool throng_network_takes_bytes(const ThrongNetwork *network);
/* Appends the candidates that lie whole in the tile, in the picture's pixels, to an array of ThrongDetection. */
bool throng_network_detect(ThrongNetwork *network, const ThrongPicture *picture, const ThrongTile *tile,
                           ThrongNetworkInput input, GArray *candidates, ThrongError *error);
/* Whether it was opened with these. */
bool throng_network_is(const ThrongNetwork *network, const char *path, int person_class);
void throng_network_free(ThrongNetwork *network);
