"""The first layers of DINOv2-small (Oquab et al., 2023) as a graph that describes each patch of a tile."""

import cv2
import numpy as np
from graph import Graph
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
    pixels = g.reshape(g.op("Cast", "picture", to=TensorProto.FLOAT), GRID, PATCH, GRID, PATCH * 3)
    corners = g.reshape(g.slice(g.slice(pixels, 1, 0, 1), 3, 0, 3), -1, 3)
    apart = g.op("ReduceL1", g.op("Sub", corners, g.constant(LEFT_OUT)), g.integers(1), keepdims=0)
    return g.reshape(g.op("NonZero", apart), -1, 1)


def embed(g: Graph, shown: str) -> str:
    projection = (g.external(f"embeddings.patch_embeddings.projection.{part}") for part in ("weight", "bias"))
    patches = g.op("Conv", g.normalised_picture(), *projection, strides=[PATCH] * 2)
    table = g.external("embeddings.position_embeddings")
    # Bicubic resampling, as two products: OpenVINO takes seconds to fold a Resize of a constant.
    resampling = g.constant(cv2.resize(np.eye(TRAINED_GRID), (TRAINED_GRID, GRID), interpolation=cv2.INTER_CUBIC))
    places = g.op("MatMul", resampling, g.reshape(g.slice(table, 1, 1, 1 + TRAINED_GRID**2), TRAINED_GRID, -1))
    places = g.op("MatMul", resampling, g.reshape(places, GRID, TRAINED_GRID, WIDTH))
    patches = g.op("Transpose", g.reshape(patches, 1, WIDTH, -1), perm=[0, 2, 1])
    tokens = g.op("Add", patches, g.reshape(places, 1, -1, WIDTH))
    tokens = g.op("Gather", tokens, g.reshape(shown, -1), axis=1)
    summary = g.op("Add", g.external("embeddings.cls_token"), g.slice(table, 1, 0, 1))
    return g.op("Concat", summary, tokens, axis=1)


def block(g: Graph, x: str, name: str) -> str:
    projections = [f"{name}.attention.attention.{part}" for part in ("query", "key", "value")]
    normal = g.to_planes(g.layer_norm(x, f"{name}.norm1", EPSILON), WIDTH)
    query, key, value = (g.to_tokens(y, WIDTH) for y in g.heavy_linears(normal, projections))
    mixed = g.to_planes(g.attention(query, key, value, HEADS, WIDTH), WIDTH)
    (y,) = g.heavy_linears(mixed, [f"{name}.attention.output.dense"])
    x = g.op("Add", x, g.op("Mul", g.to_tokens(y, WIDTH), g.external(f"{name}.layer_scale1.lambda1")))
    (y,) = g.heavy_linears(g.to_planes(g.layer_norm(x, f"{name}.norm2", EPSILON), WIDTH), [f"{name}.mlp.fc1"])
    (y,) = g.heavy_linears(g.gelu(y), [f"{name}.mlp.fc2"])
    return g.op("Add", x, g.op("Mul", g.to_tokens(y, WIDTH), g.external(f"{name}.layer_scale2.lambda1")))


def build(g: Graph, usual: np.ndarray | None = None) -> dict[str, str]:
    """Adds the network to `g`. Its output `features` has the shape (1, GRID, GRID, FEATURES).

    A patch that is marked LEFT_OUT skips the transformer, so that it costs nothing. It gets the `usual` features.
    """
    shown = shown_patches(g)
    x = embed(g, shown)
    taps = []
    for layer in range(max(TAPPED_LAYERS)):
        x = block(g, x, f"encoder.layer.{layer}")
        if layer + 1 in TAPPED_LAYERS:
            taps.append(g.layer_norm(x, f"encoder.layer.{layer + 1}.norm1", EPSILON))
    patches = g.reshape(g.slice(g.op("Concat", *taps, axis=2), 1, 1, 1 + GRID**2), -1, FEATURES)
    unseen = g.op("Expand", g.constant(0 if usual is None else usual), g.integers(GRID**2, FEATURES))
    return {"features": g.reshape(g.op("ScatterND", unseen, shown, patches), 1, GRID, GRID, FEATURES)}
