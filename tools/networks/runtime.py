"""Runs a graph through OpenVINO, and measures the ranges of its activations for int8."""

import tempfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np
import openvino
from graph import Graph, Ranges

Network = Callable[[np.ndarray], dict[str, np.ndarray]]


def load(path: Path) -> Network:
    """A function from an RGB picture to the graph's outputs, less their batch axis. It uses one thread."""
    settings = {"INFERENCE_NUM_THREADS": 1, "INFERENCE_PRECISION_HINT": "f32", "ENABLE_CPU_PINNING": False}
    model = openvino.Core().compile_model(path, "CPU", settings)

    def run(picture: np.ndarray) -> dict[str, np.ndarray]:
        outputs = model(np.ascontiguousarray(picture[None]))
        return {name: value[0] for port, value in outputs.items() for name in port.get_names()}

    return run


def compile_graph(g: Graph, picture_shape: Sequence[int | str], outputs: dict[str, str]) -> Network:
    with tempfile.NamedTemporaryFile(dir=g.weights.parent, suffix=".onnx") as file:
        g.save(Path(file.name), picture_shape, outputs)
        return load(Path(file.name))


def measure_ranges(g: Graph, picture_shape: Sequence[int | str], pictures: Iterable[np.ndarray]) -> Ranges:
    """Each channel's extremes in one picture, averaged over the pictures, so that rare outliers are clipped."""
    network = compile_graph(g, picture_shape, g.probes)
    extremes: dict[str, list[np.ndarray]] = {name: [] for name in g.probes}
    for picture in pictures:
        outputs = network(picture)
        for name in g.probes:
            extremes[name].append(np.stack([outputs[name].min(axis=(1, 2)), outputs[name].max(axis=(1, 2))]))
    return {name: np.mean(values, axis=0) for name, values in extremes.items()}
