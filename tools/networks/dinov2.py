"""The first layers of DINOv2-small (Oquab et al., 2023) as a graph that describes each patch of a tile."""

import cv2
import numpy as np
from graph import IMAGENET_DEVIATION, IMAGENET_MEAN, Graph
from onnx import TensorProto

WEIGHTS = "dinov2-small.safetensors"
TILE = 392
PATCH = 14
GRID = TILE // PATCH
PICTURE_SHAPE: list[int | str] = [1, TILE, TILE, 3]
LEFT_OUT = (255, 0, 255)

WIDTH = 384
HEADS = 6
TRAINED_GRID = 37
EPSILON = 1e-6
TAPPED_LAYERS = (3, 6, 9)
FEATURES = WIDTH * len(TAPPED_LAYERS)


def shown_patches(g: Graph) -> str:
    """The indices of the patches whose first pixel is not LEFT_OUT, of shape (patches, 1)."""
    pixels = g.reshape("picture", GRID, PATCH, GRID, PATCH * 3)
    corners = g.op("Cast", g.reshape(g.slice(g.slice(pixels, 1, 0, 1), 3, 0, 3), -1, 3), to=TensorProto.FLOAT)
    apart = g.op("ReduceL1", g.op("Sub", corners, g.constant(LEFT_OUT)), g.integers(1), keepdims=0)
    return g.reshape(g.op("NonZero", apart), -1, 1)


def embed(g: Graph, shown: str) -> str:
    kernels, bias = (g.external(f"embeddings.patch_embeddings.projection.{part}") for part in ("weight", "bias"))
    patches = g.op("Transpose", g.reshape("picture", GRID, PATCH, GRID, PATCH * 3), perm=[0, 2, 1, 3])
    patches = g.op("Gather", g.reshape(patches, 1, GRID**2, -1), g.reshape(shown, -1), axis=1)
    mean, deviation = (np.tile(values, PATCH**2) for values in (IMAGENET_MEAN, IMAGENET_DEVIATION))
    patches = g.op("Sub", g.op("Cast", patches, to=TensorProto.FLOAT), g.constant(mean))
    kernels = g.reshape(g.op("Transpose", kernels, perm=[2, 3, 1, 0]), -1, WIDTH)
    patches = g.op("MatMul", g.op("Mul", patches, g.constant(1 / deviation)), kernels)
    table = g.external("embeddings.position_embeddings")
    # Bicubic resampling, as two products: OpenVINO takes seconds to fold a Resize of a constant.
    resampling = g.constant(cv2.resize(np.eye(TRAINED_GRID), (TRAINED_GRID, GRID), interpolation=cv2.INTER_CUBIC))
    places = g.op("MatMul", resampling, g.reshape(g.slice(table, 1, 1, 1 + TRAINED_GRID**2), TRAINED_GRID, -1))
    places = g.op("MatMul", resampling, g.reshape(places, GRID, TRAINED_GRID, WIDTH))
    places = g.op("Gather", g.op("Add", g.reshape(places, 1, -1, WIDTH), bias), g.reshape(shown, -1), axis=1)
    summary = g.op("Add", g.external("embeddings.cls_token"), g.slice(table, 1, 0, 1))
    return g.op("Concat", summary, g.op("Add", patches, places), axis=1)


def block(g: Graph, x: str, name: str) -> str:
    """Takes and gives planes."""

    def scaled(y: str, scale: str) -> str:
        return g.op("Mul", y, g.per_plane(f"{name}.{scale}.lambda1"))

    projections = [f"{name}.attention.attention.{part}" for part in ("query", "key", "value")]
    normal = g.plane_norm(x, f"{name}.norm1", EPSILON)
    query, key, value = (g.to_tokens(y, WIDTH) for y in g.heavy_linears(normal, projections))
    mixed = g.to_planes(g.attention(query, key, value, HEADS, WIDTH), WIDTH)
    (y,) = g.heavy_linears(mixed, [f"{name}.attention.output.dense"])
    x = g.op("Add", x, scaled(y, "layer_scale1"))
    (y,) = g.heavy_linears(g.plane_norm(x, f"{name}.norm2", EPSILON), [f"{name}.mlp.fc1"])
    (y,) = g.heavy_linears(g.gelu(y), [f"{name}.mlp.fc2"])
    return g.op("Add", x, scaled(y, "layer_scale2"))


def describe(g: Graph, shown: str) -> str:
    """The features of the shown patches, of shape (patches, FEATURES). The others cost nothing."""
    x = g.to_planes(embed(g, shown), WIDTH)
    taps = []
    for layer in range(max(TAPPED_LAYERS)):
        x = block(g, x, f"encoder.layer.{layer}")
        if layer + 1 in TAPPED_LAYERS:
            taps.append(g.layer_norm(g.to_tokens(x, WIDTH), f"encoder.layer.{layer + 1}.norm1", EPSILON))
    return g.reshape(g.slice(g.op("Concat", *taps, axis=2), 1, 1, 1 + GRID**2), -1, FEATURES)


def on_grid(g: Graph, values: str, shown: str, width: int) -> str:
    """From a row for each shown patch to the shape (1, GRID, GRID, width), with zeros for the others."""
    zeros = g.op("Expand", g.constant(0), g.integers(GRID**2, width))
    return g.reshape(g.op("ScatterND", zeros, shown, values), 1, GRID, GRID, width)


def build(g: Graph) -> dict[str, str]:
    """Adds the network to `g`. Its output `features` has the shape (1, GRID, GRID, FEATURES)."""
    shown = shown_patches(g)
    return {"features": on_grid(g, describe(g, shown), shown, FEATURES)}
