/* Neural networks that take one picture, run on the CPU by OpenVINO. A call uses only the caller's thread, so
 * its results do not depend on the number of threads. Any number of threads may run one network. */
#pragma once

#include "core/error.h"
#include "throng/analyze.h"

typedef struct ThrongNet ThrongNet;

typedef enum {
    THRONG_NET_BOXES,
    THRONG_NET_CROWD,
    THRONG_NET_COUNT,
} ThrongBuiltinNet;

/* One of the networks of data/networks, or the graph of that name in the folder $THRONG_MODELS. The first call fetches
 * the weights if need be, which `progress` follows, and compiles it. It lasts as long as the process: do not free it.
 * On failure, `*unavailable` tells whether the cause is only that there are no weights and no way to fetch them. */
ThrongNet *throng_net_builtin(ThrongBuiltinNet which, ThrongProgress progress, bool *unavailable, ThrongError *error);
/* Only fetches what they all need, and fails in the same way. */
bool throng_net_fetch(ThrongProgress progress, bool *unavailable, ThrongError *error);

typedef enum {
    THRONG_NET_AS_GIVEN,
    /* Whatever size of input the file declares; many networks then work, and the others fail. It alone runs in 16-bit
     * floats, where the CPU has them. */
    THRONG_NET_ANY_SIZE,
    THRONG_NET_CACHED, /* as given, and what is compiled is kept in a hidden folder beside the file */
} ThrongNetOpening;

/* An ONNX file. */
ThrongNet *throng_net_open(const char *path, ThrongNetOpening opening, ThrongError *error);
/* For the whole process. Without further copies of a network, calls that overlap take turns, which saves memory. */
void throng_net_allow_copies(bool allows);
void throng_net_free(ThrongNet *net);

typedef struct {
    bool takes_bytes;  /* rows of RGB bytes, 1xHxWx3; otherwise three planes of floats, 1x3xHxW */
    int width, height; /* 0 where the file leaves that open */
} ThrongNetInput;

ThrongNetInput throng_net_input(const ThrongNet *net);

enum {
    THRONG_NET_MOST_AXES = 6
};

typedef struct {
    const char *name; /* it lasts as long as the network */
    int axes, size[THRONG_NET_MOST_AXES];
    size_t count; /* the product of the sizes */
    float *values;
} ThrongNetOutput;

/* In the order of the file. */
typedef struct {
    int count;
    ThrongNetOutput outputs[];
} ThrongNetResult;

/* `pixels` are laid out as throng_net_input says, with no gaps between rows. */
ThrongNetResult *throng_net_run(ThrongNet *net, const void *pixels, int width, int height, ThrongError *error);
/* NULL if there is no output of that name. */
const ThrongNetOutput *throng_net_output(const ThrongNetResult *result, const char *name);
void throng_net_result_free(ThrongNetResult *result);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongNet, throng_net_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongNetResult, throng_net_result_free)
