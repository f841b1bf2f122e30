/* OpenVINO's C API. Its libraries are large, so they are opened only when a network is first needed. */
#pragma once

#include <openvino/c/openvino.h>

#include "core/error.h"

#define THRONG_OPENVINO_CALLS(CALL)                                                                                    \
    CALL(compiled_model_create_infer_request)                                                                          \
    CALL(compiled_model_free)                                                                                          \
    CALL(compiled_model_input_by_index)                                                                                \
    CALL(compiled_model_inputs_size)                                                                                   \
    CALL(compiled_model_output_by_index)                                                                               \
    CALL(compiled_model_outputs_size)                                                                                  \
    CALL(core_compile_model_from_file_props)                                                                           \
    CALL(core_compile_model_props)                                                                                     \
    CALL(core_create)                                                                                                  \
    CALL(core_read_model)                                                                                              \
    CALL(free)                                                                                                         \
    CALL(get_last_err_msg)                                                                                             \
    CALL(infer_request_free)                                                                                           \
    CALL(infer_request_get_output_tensor_by_index)                                                                     \
    CALL(infer_request_infer)                                                                                          \
    CALL(infer_request_set_input_tensor_by_index)                                                                      \
    CALL(model_free)                                                                                                   \
    CALL(model_reshape_single_input)                                                                                   \
    CALL(output_const_port_free)                                                                                       \
    CALL(partial_shape_free)                                                                                           \
    CALL(port_get_any_name)                                                                                            \
    CALL(port_get_element_type)                                                                                        \
    CALL(port_get_partial_shape)                                                                                       \
    CALL(shape_free)                                                                                                   \
    CALL(tensor_create)                                                                                                \
    CALL(tensor_create_from_host_ptr)                                                                                  \
    CALL(tensor_data)                                                                                                  \
    CALL(tensor_free)                                                                                                  \
    CALL(tensor_get_element_type)                                                                                      \
    CALL(tensor_get_shape)

/* Each call is a member, without its prefix "ov_". */
typedef struct {
    ov_core_t *core;
#define THRONG_OPENVINO_MEMBER(name) __typeof__(ov_##name) *(name);
    THRONG_OPENVINO_CALLS(THRONG_OPENVINO_MEMBER)
} ThrongOpenVino;

/* The one instance of the process. */
const ThrongOpenVino *throng_openvino(ThrongError *error);
/* Why the last call failed, as one line. The caller frees it. */
char *throng_openvino_reason(const ThrongOpenVino *ov);
