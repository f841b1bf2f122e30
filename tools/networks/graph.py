"""Builds ONNX graphs whose pretrained weights are byte ranges of a safetensors file that lies beside the graph."""

import json
import struct
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

# For each quantised activation, the least and the greatest value of each channel: an array of shape (2, channels).
Ranges = dict[str, np.ndarray]

IMAGENET_MEAN = np.array([0.485, 0.456, 0.406]) * 255
IMAGENET_DEVIATION = np.array([0.229, 0.224, 0.225]) * 255

# Weights take 7 bits. AVX2 adds two products of bytes in 16 bits, which 8-bit weights would overflow.
WEIGHT_LIMIT = 63


class Graph:
    """A graph under construction. Values are named by strings. With `ranges`, the heavy products run in int8."""

    def __init__(self, weights: Path, ranges: Ranges | None = None) -> None:
        with weights.open("rb") as file:
            (length,) = struct.unpack("<Q", file.read(8))
            self.table = json.loads(file.read(length))
        self.data_start = 8 + length
        self.weights = weights
        self.ranges = ranges
        self.nodes: list[onnx.NodeProto] = []
        self.tensors: list[TensorProto] = []
        self.known: dict[object, str] = {}
        # The activations that int8 needs ranges for: their values by name. All have their channels first.
        self.probes: dict[str, str] = {}

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        output = f"v{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def constant(self, value: Any, dtype: type = np.float32) -> str:
        array: np.ndarray = np.asarray(value, dtype)
        key = (array.dtype.str, array.shape, array.tobytes())
        if key not in self.known:
            self.known[key] = f"c{len(self.tensors)}"
            self.tensors.append(numpy_helper.from_array(array, self.known[key]))
        return self.known[key]

    def integers(self, *values: int) -> str:
        return self.constant(values, np.int64)

    def half(self, value: np.ndarray) -> str:
        """A constant that is stored in f16 and used in f32."""
        return self.op("Cast", self.constant(value, np.float16), to=TensorProto.FLOAT)

    def external(self, name: str) -> str:
        if name not in self.known:
            entry = self.table[name]
            start, end = entry["data_offsets"]
            self.known[name] = f"w{len(self.tensors)}"
            tensor = TensorProto(name=self.known[name], data_type=TensorProto.FLOAT, dims=entry["shape"])
            tensor.data_location = TensorProto.EXTERNAL
            place = {"location": self.weights.name, "offset": self.data_start + start, "length": end - start}
            for key, value in place.items():
                tensor.external_data.add(key=key, value=str(value))
            self.tensors.append(tensor)
        return self.known[name]

    def read(self, name: str) -> np.ndarray:
        entry = self.table[name]
        start, end = entry["data_offsets"]
        values = np.fromfile(self.weights, np.float32, (end - start) // 4, offset=self.data_start + start)
        return values.reshape(entry["shape"])

    def reshape(self, x: str, *shape: int) -> str:
        return self.op("Reshape", x, self.integers(*shape))

    def slice(self, x: str, axis: int, start: int, end: int) -> str:
        return self.op("Slice", x, self.integers(start), self.integers(end), self.integers(axis))

    def normalised_picture(self) -> str:
        """The input `picture` (bytes, channels last) as floats with ImageNet's statistics, channels first."""
        x = self.op("Transpose", self.op("Cast", "picture", to=TensorProto.FLOAT), perm=[0, 3, 1, 2])
        x = self.op("Sub", x, self.constant(IMAGENET_MEAN.reshape(1, 3, 1, 1)))
        return self.op("Mul", x, self.constant(1 / IMAGENET_DEVIATION.reshape(1, 3, 1, 1)))

    def layer_norm(self, x: str, name: str, epsilon: float) -> str:
        scale, bias = self.external(f"{name}.weight"), self.external(f"{name}.bias")
        return self.op("LayerNormalization", x, scale, bias, axis=-1, epsilon=epsilon)

    def per_plane(self, name: str) -> str:
        return self.reshape(self.external(name), 1, -1, 1, 1)

    def plane_norm(self, x: str, name: str, epsilon: float) -> str:
        """Layer normalisation of planes, which spares two transpositions."""
        x = self.op("Sub", x, self.op("ReduceMean", x, self.integers(1)))
        variance = self.op("ReduceMean", self.op("Mul", x, x), self.integers(1))
        x = self.op("Div", x, self.op("Sqrt", self.op("Add", variance, self.constant(epsilon))))
        return self.op("Add", self.op("Mul", x, self.per_plane(f"{name}.weight")), self.per_plane(f"{name}.bias"))

    def gelu(self, x: str) -> str:
        return self.op("Gelu", x)

    def attention(self, query: str, key: str, value: str, heads: int, width: int) -> str:
        """Multi-head attention over values of shape (1, tokens, width)."""
        query, key, value = (
            self.op("Transpose", self.reshape(x, 1, -1, heads, width // heads), perm=[0, 2, 1, 3])
            for x in (query, key, value)
        )
        query = self.op("Mul", query, self.constant((width // heads) ** -0.5))
        scores = self.op("MatMul", query, self.op("Transpose", key, perm=[0, 1, 3, 2]))
        mixed = self.op("MatMul", self.op("Softmax", scores, axis=-1), value)
        return self.reshape(self.op("Transpose", mixed, perm=[0, 2, 1, 3]), 1, -1, width)

    def to_bytes(self, x: str, least: float, greatest: float) -> str:
        """Rounds `x` to 256 levels that span the range and include zero."""
        least, greatest = min(least, 0), max(greatest, 0)
        step = (greatest - least) / 255
        scale, zero = self.constant(step), self.constant(round(-least / step), np.uint8)
        return self.op("DequantizeLinear", self.op("QuantizeLinear", x, scale, zero), scale, zero)

    def activation(self, x: str, name: str) -> str:
        """A convolution's input, in bytes if the graph is int8."""
        self.probes[name] = x
        if self.ranges is None:
            return x
        return self.to_bytes(x, float(self.ranges[name][0].min()), float(self.ranges[name][1].max()))

    def rounded_keeping_sums(self, kernels: str) -> str:
        """Each weight takes over the rounding error of the one before it in its kernel."""
        sums = self.op("CumSum", self.reshape(kernels, 0, 0, -1), self.constant(2, np.int64))
        sums = self.op("Pad", self.op("Round", sums), self.integers(0, 0, 1, 0, 0, 0))
        weights = self.op("Sub", self.slice(sums, 2, 1, 2**31), self.slice(sums, 2, 0, -1))
        return self.op("Reshape", weights, self.op("Shape", kernels))

    def rounded_weights(self, weights: str, keeps_sums: bool = False) -> str:
        """Rounds each output channel of a convolution to 7 bits. The runtime does this once, as it compiles the graph.

        A kernel that finds edges in the picture sums to zero. Unless it keeps that sum, it also answers to brightness.
        """
        if self.ranges is None:
            return weights
        greatest = self.op("ReduceMax", self.op("Abs", weights), self.integers(1, 2, 3))
        step = self.op("Max", self.op("Div", greatest, self.constant(WEIGHT_LIMIT)), self.constant(1e-12))
        steps = self.op("Div", weights, step)
        whole = self.rounded_keeping_sums(steps) if keeps_sums else self.op("Round", steps)
        whole = self.op("Cast", whole, to=TensorProto.INT8)
        return self.op("Mul", self.op("Cast", whole, to=TensorProto.FLOAT), step)

    def linear(self, x: str, name: str) -> str:
        product = self.op("MatMul", x, self.op("Transpose", self.external(f"{name}.weight")))
        return self.op("Add", product, self.external(f"{name}.bias"))

    def to_planes(self, x: str, width: int) -> str:
        """From the shape (1, tokens, width) to (1, width, 1, tokens)."""
        return self.op("Transpose", self.reshape(x, 1, 1, -1, width), perm=[0, 3, 1, 2])

    def to_tokens(self, x: str, width: int) -> str:
        return self.reshape(self.op("Transpose", x, perm=[0, 2, 3, 1]), 1, -1, width)

    def heavy_linears(self, x: str, names: Sequence[str]) -> list[str]:
        """Linear layers that share an input, in int8 if the graph is. They take and give planes, because on AVX2
        OpenVINO's int8 convolutions are faster than its int8 matrix products.

        A transformer's activations have a few very large channels. Each channel is divided by a factor that its
        weights are multiplied by, so that the two share the difficulty (SmoothQuant; Xiao et al., 2023).
        """
        self.probes[names[0]] = x
        weights = [self.external(f"{name}.weight") for name in names]
        if self.ranges is not None:
            least, greatest = self.ranges[names[0]].astype(np.float32)
            weight_size = np.abs(np.concatenate([self.read(f"{name}.weight") for name in names])).max(axis=0)
            factor = np.sqrt(np.maximum(np.maximum(greatest, -least), 1e-2) / np.maximum(weight_size, 1e-3))
            factor = factor.astype(np.float16).astype(np.float32)
            stored = self.half(factor)
            x = self.op("Mul", x, self.op("Reciprocal", self.reshape(stored, 1, -1, 1, 1)))
            x = self.to_bytes(x, float((least / factor).min()), float((greatest / factor).max()))
            weights = [self.op("Mul", matrix, stored) for matrix in weights]
        kernels = [self.rounded_weights(self.reshape(matrix, 0, -1, 1, 1)) for matrix in weights]
        return [self.op("Conv", x, k, self.external(f"{name}.bias")) for name, k in zip(names, kernels, strict=True)]

    def save(self, path: Path, picture_shape: Sequence[int | str], outputs: dict[str, str]) -> None:
        """Writes the graph. It loads only from a folder that also holds the weights."""
        nodes = self.nodes + [helper.make_node("Identity", [value], [name]) for name, value in outputs.items()]
        graph = helper.make_graph(
            nodes,
            path.stem,
            [helper.make_tensor_value_info("picture", TensorProto.UINT8, picture_shape)],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
            self.tensors,
        )
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)
        path.write_bytes(model.SerializeToString())
