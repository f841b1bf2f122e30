/* A YOLO network that finds people in a tile of a picture. */
#pragma once

#include "core/error.h"
#include "core/image.h"
#include "detect/model/tiles.h"

typedef struct {
    const char *name; /* for errors; it outlives the network */
    char *bytes;      /* ONNX */
    size_t size;
    int width, height;    /* of the picture that it takes; 0 where the file leaves that open */
    bool gives_distances; /* a YOLOv8 that stops short of turning them into pixels */
} ThrongNetworkFile;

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

/* Tries the network on a blank picture, so that one which cannot be used fails here. */
ThrongNetwork *throng_network_open(const ThrongNetworkFile *file, int person_class, ThrongError *error);
/* The only size of input that it takes, or zeros if any multiple of THRONG_INPUT_STEP_PX will do. */
ThrongInputSize throng_network_fixed_size(const ThrongNetwork *network);
/* Appends the candidates that lie whole in the tile, in the picture's pixels, to an array of ThrongDetection. */
bool throng_network_detect(ThrongNetwork *network, const ThrongPicture *picture, const ThrongTile *tile,
                           ThrongNetworkInput input, GArray *candidates, ThrongError *error);
void throng_network_free(ThrongNetwork *network);
