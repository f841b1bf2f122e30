#include "net/ports.h"

#include "core/limits.h"

enum {
    PICTURE_AXES = 4,
    MASK_AXES = 3,
};

typedef struct {
    ov_element_type_e type;
    int axes;
    int64_t size[PICTURE_AXES]; /* 0 where it is open */
} Input;

static int64_t fixed_size(ov_dimension_t axis) {
    return axis.min == axis.max ? MAX(axis.min, 0) : 0;
}

static Input input_of(const ThrongOpenVino *ov, const ov_compiled_model_t *compiled, size_t index) {
    Input input = {0};
    ov_output_const_port_t *port = NULL;
    ov_partial_shape_t shape = {0};
    if (ov->compiled_model_input_by_index(compiled, index, &port) == OK &&
        ov->port_get_element_type(port, &input.type) == OK && ov->port_get_partial_shape(port, &shape) == OK &&
        shape.dims) {
        const ov_dimension_t *axes = shape.dims;
        input.axes = (int)fixed_size(shape.rank);
        for (int i = 0; i < MIN(input.axes, PICTURE_AXES); i++)
            input.size[i] = fixed_size(axes[i]);
    }
    ov->partial_shape_free(&shape);
    ov->output_const_port_free(port);
    return input;
}

static GPtrArray *output_names(const ThrongOpenVino *ov, const ov_compiled_model_t *compiled) {
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    size_t count = 0;
    ov->compiled_model_outputs_size(compiled, &count);
    for (size_t i = 0; i < count; i++) {
        ov_output_const_port_t *port = NULL;
        char *name = NULL;
        if (ov->compiled_model_output_by_index(compiled, i, &port) == OK)
            ov->port_get_any_name(port, &name);
        g_ptr_array_add(names, g_strdup(name ? name : ""));
        ov->free(name);
        ov->output_const_port_free(port);
    }
    return names;
}

bool throng_ports_describe(const ThrongOpenVino *ov, const ov_compiled_model_t *compiled, const char *name,
                           ThrongPorts *ports, ThrongError *error) {
    size_t inputs = 0;
    ov->compiled_model_inputs_size(compiled, &inputs);
    Input picture = input_of(ov, compiled, 0), mask = inputs == 2 ? input_of(ov, compiled, 1) : (Input){0};
    bool takes_mask = mask.type == I64 && mask.axes == MASK_AXES && mask.size[0] <= 1 &&
                      MAX(mask.size[1], mask.size[2]) <= THRONG_MOST_NETWORK_SIDE_PX;
    if (inputs != 1 && !takes_mask)
        return throng_fail(error, "%s: it has %zu inputs; export it to take the picture alone", name, inputs);
    bool takes_bytes = picture.type == U8;
    int64_t colours = picture.size[takes_bytes ? 3 : 1];
    const int64_t *sides = &picture.size[takes_bytes ? 1 : 2];
    if ((!takes_bytes && picture.type != F32) || picture.axes != PICTURE_AXES || picture.size[0] > 1 ||
        (colours != 0 && colours != 3) || MAX(sides[0], sides[1]) > THRONG_MOST_NETWORK_SIDE_PX)
        return throng_fail(error,
                           "%s: its input is not one picture; export it with an input of 1x3xHEIGHTxWIDTH 32-bit "
                           "floats, at most %d pixels a side",
                           name, THRONG_MOST_NETWORK_SIDE_PX);
    *ports = (ThrongPorts){
        .input = {takes_bytes, (int)sides[1], (int)sides[0]},
        .takes_mask = takes_mask,
        .mask_width = (int)mask.size[2],
        .mask_height = (int)mask.size[1],
        .output_names = output_names(ov, compiled),
    };
    return true;
}

static bool feed_mask(const ThrongOpenVino *ov, ov_infer_request_t *request, int width, int height) {
    int64_t sizes[MASK_AXES] = {1, height, width};
    ov_tensor_t *tensor = NULL;
    void *values = NULL;
    bool fed = ov->tensor_create(I64, (ov_shape_t){MASK_AXES, sizes}, &tensor) == OK &&
               ov->tensor_data(tensor, &values) == OK &&
               ov->infer_request_set_input_tensor_by_index(request, 1, tensor) == OK;
    for (int i = 0; fed && i < width * height; i++)
        ((int64_t *)values)[i] = 1;
    ov->tensor_free(tensor);
    return fed;
}

bool throng_ports_feed(const ThrongOpenVino *ov, const ThrongPorts *ports, ov_infer_request_t *request,
                       const void *pixels, int width, int height) {
    bool bytes = ports->input.takes_bytes;
    int64_t rows[] = {1, height, width, 3}, planes[] = {1, 3, height, width};
    ov_shape_t shape = {PICTURE_AXES, bytes ? rows : planes};
    ov_tensor_t *tensor = NULL;
    bool fed = ov->tensor_create_from_host_ptr(bytes ? U8 : F32, shape, (void *)pixels, &tensor) == OK &&
               ov->infer_request_set_input_tensor_by_index(request, 0, tensor) == OK;
    ov->tensor_free(tensor);
    return fed && (!ports->takes_mask || feed_mask(ov, request, ports->mask_width ? ports->mask_width : width,
                                                   ports->mask_height ? ports->mask_height : height));
}

static bool copy_values(ThrongNetOutput *output, ov_element_type_e type, const void *values) {
    if (type != F32 && type != I32 && type != I64)
        return false;
    output->values = g_new(float, output->count);
    for (size_t i = 0; i < output->count; i++)
        output->values[i] = type == F32   ? ((const float *)values)[i]
                            : type == I32 ? (float)((const int32_t *)values)[i]
                                          : (float)((const int64_t *)values)[i];
    return true;
}

static bool copy_output(const ThrongOpenVino *ov, ov_infer_request_t *request, int index, ThrongNetOutput *output) {
    ov_tensor_t *tensor = NULL;
    ov_shape_t shape = {0};
    ov_element_type_e type = DYNAMIC;
    void *values = NULL;
    bool copied = ov->infer_request_get_output_tensor_by_index(request, index, &tensor) == OK &&
                  ov->tensor_get_shape(tensor, &shape) == OK && shape.rank <= THRONG_NET_MOST_AXES &&
                  ov->tensor_get_element_type(tensor, &type) == OK && ov->tensor_data(tensor, &values) == OK;
    for (output->count = 1; copied && output->axes < shape.rank; output->axes++) {
        output->size[output->axes] = (int)shape.dims[output->axes];
        output->count *= shape.dims[output->axes];
    }
    copied = copied && copy_values(output, type, values);
    ov->shape_free(&shape);
    ov->tensor_free(tensor);
    return copied;
}

ThrongNetResult *throng_ports_collect(const ThrongOpenVino *ov, const ThrongPorts *ports, ov_infer_request_t *request,
                                      const char *name, ThrongError *error) {
    int count = (int)ports->output_names->len;
    g_autoptr(ThrongNetResult) result = g_malloc0(sizeof *result + count * sizeof(ThrongNetOutput));
    result->count = count;
    for (int i = 0; i < count; i++) {
        result->outputs[i].name = ports->output_names->pdata[i];
        if (!copy_output(ov, request, i, &result->outputs[i])) {
            throng_fail(error, "%s: its output \"%s\" is not of 32-bit floats; export it at full precision", name,
                        result->outputs[i].name);
            return NULL;
        }
    }
    return g_steal_pointer(&result);
}

const ThrongNetOutput *throng_net_output(const ThrongNetResult *result, const char *name) {
    for (int i = 0; i < result->count; i++)
        if (g_str_equal(result->outputs[i].name, name))
            return &result->outputs[i];
    return NULL;
}

void throng_net_result_free(ThrongNetResult *result) {
    for (int i = 0; result && i < result->count; i++)
        g_free(result->outputs[i].values);
    g_free(result);
}
