"""The first layers of DINOv2-small (Oquab et al., 2023) as a graph that describes each patch of a tile."""

import cv2
import numpy as np
from graph import Graph

WEIGHTS = "dinov2-small.safetensors"
TILE = 392
PATCH = 14
GRID = TILE // PATCH
PICTURE_SHAPE: list[int | str] = [1, TILE, TILE, 3]

WIDTH = 384
HEADS = 6
TRAINED_GRID = 37
EPSILON = 1e-6
TAPPED_LAYERS = (3, 6, 9)
FEATURES = WIDTH * len(TAPPED_LAYERS)


def embed(g: Graph) -> str:
    projection = (g.external(f"embeddings.patch_embeddings.projection.{part}") for part in ("weight", "bias"))
    patches = g.op("Conv", g.normalised_picture(), *projection, strides=[PATCH] * 2)
    table = g.external("embeddings.position_embeddings")
    # Bicubic resampling, as two products: OpenVINO takes seconds to fold a Resize of a constant.
    resampling = g.constant(cv2.resize(np.eye(TRAINED_GRID), (TRAINED_GRID, GRID), interpolation=cv2.INTER_CUBIC))
    places = g.op("MatMul", resampling, g.reshape(g.slice(table, 1, 1, 1 + TRAINED_GRID**2), TRAINED_GRID, -1))
    places = g.op("MatMul", resampling, g.reshape(places, GRID, TRAINED_GRID, WIDTH))
    patches = g.op("Transpose", g.reshape(patches, 1, WIDTH, -1), perm=[0, 2, 1])
    tokens = g.op("Add", patches, g.reshape(places, 1, -1, WIDTH))
    summary = g.op("Add", g.external("embeddings.cls_token"), g.slice(table, 1, 0, 1))
    return g.op("Concat", summary, tokens, axis=1)


def block(g: Graph, x: str, name: str) -> str:
    projections = [f"{name}.attention.attention.{part}" for part in ("query", "key", "value")]
    query, key, value = g.heavy_linears(g.layer_norm(x, f"{name}.norm1", EPSILON), projections)
    (y,) = g.heavy_linears(g.attention(query, key, value, HEADS, WIDTH), [f"{name}.attention.output.dense"])
    x = g.op("Add", x, g.op("Mul", y, g.external(f"{name}.layer_scale1.lambda1")))
    (y,) = g.heavy_linears(g.layer_norm(x, f"{name}.norm2", EPSILON), [f"{name}.mlp.fc1"])
    (y,) = g.heavy_linears(g.gelu(y), [f"{name}.mlp.fc2"])
    return g.op("Add", x, g.op("Mul", y, g.external(f"{name}.layer_scale2.lambda1")))


def build(g: Graph) -> dict[str, str]:
    """Adds the network to `g`. Its output `features` has the shape (1, GRID, GRID, FEATURES)."""
    x = embed(g)
    taps = []
    for layer in range(max(TAPPED_LAYERS)):
        x = block(g, x, f"encoder.layer.{layer}")
        if layer + 1 in TAPPED_LAYERS:
            taps.append(g.layer_norm(x, f"encoder.layer.{layer + 1}.norm1", EPSILON))
    patches = g.slice(g.op("Concat", *taps, axis=2), 1, 1, 1 + GRID**2)
    return {"features": g.reshape(patches, 1, GRID, GRID, FEATURES)}
