/* What a compiled network takes and gives, and the tensors that pass through those ports. */
#pragma once

#include "net/net.h"
#include "net/openvino.h"

typedef struct {
    ThrongNetInput input;
    /* Hugging Face's DETR also takes a mask of the pixels that are not padding. Its sides are 0 where they are open. */
    bool takes_mask;
    int mask_width, mask_height;
    GPtrArray *output_names;
} ThrongPorts;

/* Fails unless the network takes one colour picture. Errors call it `name`. The caller frees `output_names`. */
bool throng_ports_describe(const ThrongOpenVino *ov, const ov_compiled_model_t *compiled, const char *name,
                           ThrongPorts *ports, ThrongError *error);
/* The request refers to the pixels, and does not copy them. On failure, ask throng_openvino_reason. */
bool throng_ports_feed(const ThrongOpenVino *ov, const ThrongPorts *ports, ov_infer_request_t *request,
                       const void *pixels, int width, int height);
/* Copies the outputs of a request that has run. */
ThrongNetResult *throng_ports_collect(const ThrongOpenVino *ov, const ThrongPorts *ports, ov_infer_request_t *request,
                                      const char *name, ThrongError *error);
