#include "net/net.h"

#include "net/openvino.h"

enum {
    PICTURE_AXES = 4,
    /* Calls beyond this many at once wait their turn. Each one that runs holds some hundreds of megabytes. */
    MOST_CALLS_AT_ONCE = 4,
};

struct ThrongNet {
    const ThrongOpenVino *ov;
    char *name;
    ThrongNetInput input;
    GPtrArray *output_names;
    ov_compiled_model_t *compiled;
};

static bool explain(const ThrongNet *net, const char *verb, ThrongError *error) {
    g_autofree char *reason = throng_openvino_reason(net->ov);
    return throng_fail(error, "%s: OpenVINO cannot %s it (%.300s); give a whole ONNX file with standard operators",
                       net->name, verb, reason);
}

static int fixed_side(ov_dimension_t side) {
    return side.min == side.max && side.min <= G_MAXUINT16 ? (int)side.min : 0;
}

static bool allows(ov_dimension_t side, int size) {
    return !fixed_side(side) || fixed_side(side) == size;
}

static bool describe_input(ThrongNet *net, const ov_model_t *model, ThrongError *error) {
    const ThrongOpenVino *ov = net->ov;
    size_t inputs = 0;
    ov_output_const_port_t *port = NULL;
    if (ov->model_inputs_size(model, &inputs) != OK || inputs != 1 ||
        ov->model_const_input_by_index(model, 0, &port) != OK)
        return throng_fail(error, "%s: it has %zu inputs; export it to take the picture alone", net->name, inputs);
    ov_element_type_e type = DYNAMIC;
    ov_partial_shape_t shape = {0};
    ov->port_get_element_type(port, &type);
    ov->port_get_partial_shape(port, &shape);
    bool takes_bytes = type == U8;
    bool is_picture = (takes_bytes || type == F32) && fixed_side(shape.rank) == PICTURE_AXES &&
                      allows(shape.dims[0], 1) && allows(shape.dims[takes_bytes ? 3 : 1], 3);
    if (is_picture)
        net->input = (ThrongNetInput){takes_bytes, fixed_side(shape.dims[takes_bytes ? 2 : 3]),
                                      fixed_side(shape.dims[takes_bytes ? 1 : 2])};
    ov->partial_shape_free(&shape);
    ov->output_const_port_free(port);
    return is_picture ||
           throng_fail(error, "%s: its input is not one colour picture; export it to take 1x3xHxW 32-bit floats",
                       net->name);
}

static void name_outputs(ThrongNet *net, const ov_model_t *model) {
    const ThrongOpenVino *ov = net->ov;
    size_t count = 0;
    ov->model_outputs_size(model, &count);
    for (size_t i = 0; i < count; i++) {
        ov_output_const_port_t *port = NULL;
        char *name = NULL;
        if (ov->model_const_output_by_index(model, i, &port) == OK)
            ov->port_get_any_name(port, &name);
        g_ptr_array_add(net->output_names, g_strdup(name ? name : ""));
        ov->free(name);
        ov->output_const_port_free(port);
    }
}

/* A "stream" of one thread serves each caller. Left to itself, OpenVINO would use 16-bit floats where the CPU has
 * them, and tie the callers' threads to cores. */
static bool compile(ThrongNet *net, const ov_model_t *model, ThrongError *error) {
    g_autofree char *streams = g_strdup_printf("%u", MIN(g_get_num_processors(), MOST_CALLS_AT_ONCE));
    return net->ov->core_compile_model(net->ov->core, model, "CPU", 8, &net->compiled, "NUM_STREAMS", streams,
                                       "INFERENCE_NUM_THREADS", streams, "INFERENCE_PRECISION_HINT", "f32",
                                       "ENABLE_CPU_PINNING", "NO") == OK ||
           explain(net, "compile", error);
}

ThrongNet *throng_net_open(const char *path, const char *name, ThrongError *error) {
    const ThrongOpenVino *ov = throng_openvino(error);
    if (!ov)
        return NULL;
    g_autoptr(ThrongNet) net = g_new(ThrongNet, 1);
    *net = (ThrongNet){.ov = ov, .name = g_strdup(name), .output_names = g_ptr_array_new_with_free_func(g_free)};
    ov_model_t *model = NULL;
    if (ov->core_read_model(ov->core, path, NULL, &model) != OK) {
        explain(net, "read", error);
        return NULL;
    }
    name_outputs(net, model);
    bool ready = describe_input(net, model, error) && compile(net, model, error);
    ov->model_free(model);
    return ready ? g_steal_pointer(&net) : NULL;
}

void throng_net_free(ThrongNet *net) {
    if (!net)
        return;
    net->ov->compiled_model_free(net->compiled);
    g_ptr_array_unref(net->output_names);
    g_free(net->name);
    g_free(net);
}

ThrongNetInput throng_net_input(const ThrongNet *net) {
    return net->input;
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

static bool copy_output(const ThrongNet *net, ov_infer_request_t *request, int index, ThrongNetOutput *output,
                        ThrongError *error) {
    const ThrongOpenVino *ov = net->ov;
    ov_tensor_t *tensor = NULL;
    if (ov->infer_request_get_output_tensor_by_index(request, index, &tensor) != OK)
        return explain(net, "run", error);
    ov_shape_t shape = {0};
    ov_element_type_e type = DYNAMIC;
    void *values = NULL;
    ov->tensor_get_shape(tensor, &shape);
    ov->tensor_get_element_type(tensor, &type);
    bool copied = shape.rank <= THRONG_NET_MOST_AXES && ov->tensor_data(tensor, &values) == OK;
    *output = (ThrongNetOutput){.name = net->output_names->pdata[index], .count = 1};
    for (; copied && output->axes < shape.rank; output->axes++) {
        output->size[output->axes] = (int)shape.dims[output->axes];
        output->count *= shape.dims[output->axes];
    }
    copied = copied && copy_values(output, type, values);
    ov->shape_free(&shape);
    ov->tensor_free(tensor);
    return copied || throng_fail(error, "%s: its output \"%s\" is not a table of 32-bit floats; export it as that",
                                 net->name, output->name);
}

ThrongNetResult *throng_net_run(ThrongNet *net, const void *pixels, int width, int height, ThrongError *error) {
    const ThrongOpenVino *ov = net->ov;
    bool bytes = net->input.takes_bytes;
    int64_t rows[] = {1, height, width, 3}, planes[] = {1, 3, height, width};
    ov_shape_t shape = {PICTURE_AXES, bytes ? rows : planes};
    ov_tensor_t *input = NULL;
    ov_infer_request_t *request = NULL;
    bool ran = (ov->tensor_create_from_host_ptr(bytes ? U8 : F32, shape, (void *)pixels, &input) == OK &&
                ov->compiled_model_create_infer_request(net->compiled, &request) == OK &&
                ov->infer_request_set_input_tensor_by_index(request, 0, input) == OK &&
                ov->infer_request_infer(request) == OK) ||
               explain(net, "run", error);
    int count = (int)net->output_names->len;
    g_autoptr(ThrongNetResult) result = g_malloc0(sizeof *result + count * sizeof(ThrongNetOutput));
    result->count = count;
    for (int i = 0; ran && i < count; i++)
        ran = copy_output(net, request, i, &result->outputs[i], error);
    ov->infer_request_free(request);
    ov->tensor_free(input);
    return ran ? g_steal_pointer(&result) : NULL;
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
