"""DETR with a ResNet-50 backbone (Carion et al., 2020) as a graph that scores people."""

import numpy as np
from graph import Graph
from onnx import TensorProto

WEIGHTS = "detr-resnet-50.safetensors"
PICTURE_SHAPE: list[int | str] = [1, "height", "width", 3]

BACKBONE = "model.backbone.conv_encoder.model"
STEM = f"{BACKBONE}.conv1"
BLOCKS_IN_STAGE = (3, 4, 6, 3)
WIDTH = 256
HEADS = 8
LAYERS = 6
QUERIES = 100
PERSON_CLASS = 1
EPSILON = 1e-5


def convolution(g: Graph, x: str, name: str, norm: str, stride: int = 1) -> str:
    pad = g.table[f"{name}.weight"]["shape"][-1] // 2
    kernels = g.rounded_weights(g.external(f"{name}.weight"), keeps_sums=name == STEM)
    x = g.op("Conv", x, kernels, strides=[stride] * 2, pads=[pad] * 4)
    statistics = (g.external(f"{norm}.{part}") for part in ("weight", "bias", "running_mean", "running_var"))
    return g.op("BatchNormalization", x, *statistics, epsilon=EPSILON)


def bottleneck(g: Graph, x: str, name: str, stride: int) -> str:
    x = g.activation(x, f"{name}.conv1")
    y = g.op("Relu", convolution(g, x, f"{name}.conv1", f"{name}.bn1"))
    y = g.op("Relu", convolution(g, g.activation(y, f"{name}.conv2"), f"{name}.conv2", f"{name}.bn2", stride))
    y = convolution(g, g.activation(y, f"{name}.conv3"), f"{name}.conv3", f"{name}.bn3")
    if f"{name}.downsample.0.weight" in g.table:
        x = convolution(g, x, f"{name}.downsample.0", f"{name}.downsample.1", stride)
    return g.op("Relu", g.op("Add", y, x))


def resnet(g: Graph) -> str:
    x = g.activation(g.normalised_picture(), STEM)
    x = g.op("Relu", convolution(g, x, STEM, f"{BACKBONE}.bn1", 2))
    # Rounding before the pooling gives the same bytes as after it, and spares a large array of floats.
    x = g.op(
        "MaxPool", g.activation(x, f"{BACKBONE}.layer1.0.conv1"), kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4
    )
    for stage, blocks in enumerate(BLOCKS_IN_STAGE, 1):
        for block in range(blocks):
            x = bottleneck(g, x, f"{BACKBONE}.layer{stage}.{block}", 2 if stage > 1 and block == 0 else 1)
    return x


def sine_encoding(g: Graph, features: str, axis: int) -> str:
    """The encoding of each row (axis 2) or column (axis 3) of `features`, of shape (rows or columns, WIDTH / 2)."""
    size = g.op("Cast", g.op("Gather", g.op("Shape", features), g.constant(axis, np.int64)), to=TensorProto.FLOAT)
    places = g.op("Range", g.constant(1), g.op("Add", size, g.constant(0.5)), g.constant(1))
    channel = np.arange(WIDTH // 2)
    frequency = 2 * np.pi / 10000 ** (channel // 2 * 4 / WIDTH)
    angles = g.op("Mul", g.reshape(g.op("Div", places, size), -1, 1), g.constant(frequency))
    return g.op("Sin", g.op("Add", angles, g.constant(channel % 2 * np.pi / 2)))


def positions(g: Graph, features: str) -> str:
    padding = WIDTH // 2
    rows = g.op("Pad", sine_encoding(g, features, 2), g.integers(0, 0, 0, padding))
    columns = g.op("Pad", sine_encoding(g, features, 3), g.integers(0, padding, 0, 0))
    return g.reshape(g.op("Add", g.reshape(rows, -1, 1, WIDTH), g.reshape(columns, 1, -1, WIDTH)), 1, -1, WIDTH)


def attend(g: Graph, x: str, query: str, key: str, value: str, name: str) -> str:
    query, key, value = (g.linear(y, f"{name}.{part}_proj") for y, part in ((query, "q"), (key, "k"), (value, "v")))
    mixed = g.linear(g.attention(query, key, value, HEADS, WIDTH), f"{name}.out_proj")
    return g.layer_norm(g.op("Add", x, mixed), f"{name}_layer_norm", EPSILON)


def feed_forward(g: Graph, x: str, name: str) -> str:
    """This stays in floats: in int8 it moves every box up by a hundredth of its height."""
    y = g.linear(g.op("Relu", g.linear(x, f"{name}.fc1")), f"{name}.fc2")
    return g.layer_norm(g.op("Add", x, y), f"{name}.final_layer_norm", EPSILON)


def build(g: Graph) -> dict[str, str]:
    """Adds the network to `g`, and returns its outputs by name."""
    features = resnet(g)
    places = positions(g, features)
    memory = g.op("Conv", features, *(g.external(f"model.input_projection.{part}") for part in ("weight", "bias")))
    memory = g.op("Transpose", g.reshape(memory, 1, WIDTH, -1), perm=[0, 2, 1])
    for layer in range(LAYERS):
        name = f"model.encoder.layers.{layer}"
        placed = g.op("Add", memory, places)
        memory = feed_forward(g, attend(g, memory, placed, placed, memory, f"{name}.self_attn"), name)

    keys = g.op("Add", memory, places)
    queries = g.reshape(g.external("model.query_position_embeddings.weight"), 1, QUERIES, WIDTH)
    x = g.op("Expand", g.constant(0), g.integers(1, QUERIES, WIDTH))
    for layer in range(LAYERS):
        name = f"model.decoder.layers.{layer}"
        placed = g.op("Add", x, queries)
        x = attend(g, x, placed, placed, x, f"{name}.self_attn")
        x = feed_forward(g, attend(g, x, g.op("Add", x, queries), keys, memory, f"{name}.encoder_attn"), name)
    x = g.layer_norm(x, "model.decoder.layernorm", EPSILON)

    classes = g.op("Softmax", g.linear(x, "class_labels_classifier"), axis=-1)
    for layer in range(2):
        x = g.op("Relu", g.linear(x, f"bbox_predictor.layers.{layer}"))
    return {
        "scores": g.op("Gather", classes, g.constant(PERSON_CLASS, np.int64), axis=2),
        "boxes": g.op("Sigmoid", g.linear(x, "bbox_predictor.layers.2")),
    }
