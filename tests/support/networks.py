"""Builds tiny ONNX networks, in the layouts that --model reads, that really find the figures of scenes.py.

They see only shirts of the colour SHIRT, and only if their pixels come in the convention that they were built for. The
shirt's centre and area give the box, so they work at any scale. People must keep about a body height apart.
"""

import numpy as np
import onnx
from onnx import helper, numpy_helper

SHIRT = (30, 30, 220)
SHIRT_AREA = 0.098  # in square body heights
SHIRT_ABOVE_MIDDLE = 0.155
ASPECT = 0.36
BINS = 16
REACH = 11  # of the window over which a shirt is summed, in cells of 4 pixels
MEAN, DEVIATION = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])
# The matrix and the offset that take each convention's planes back to levels of red, green and blue.
CONVENTIONS = {
    "bgr-255": (np.eye(3)[::-1], np.zeros(3)),
    "rgb-1": (255 * np.eye(3), np.zeros(3)),
    "rgb-imagenet": (np.diag(255 * DEVIATION), 255 * MEAN),
}


class Graph:
    def __init__(self):
        self.nodes, self.constants = [], []

    def constant(self, values, dtype=np.float32):
        self.constants.append(numpy_helper.from_array(np.array(values, dtype), f"constant{len(self.constants)}"))
        return self.constants[-1].name

    def add(self, operator, *inputs, **attributes):
        name = f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [name], name, **attributes))
        return name

    def convolve(self, planes, kernels, bias, **attributes):
        weights = self.constant(kernels), self.constant(bias)
        return self.add("Conv", planes, *weights, kernel_shape=np.shape(kernels)[2:], **attributes)

    def mix(self, planes, matrix, bias):
        return self.convolve(planes, np.array(matrix)[..., None, None], bias)

    def pool(self, planes, side):
        return self.add("AveragePool", planes, kernel_shape=[side, side], strides=[side, side])

    def reshape(self, values, *shape):
        return self.add("Reshape", values, self.constant(shape, np.int64))

    def save(self, path, input_shape, outputs=None, other_inputs=()):
        picture = helper.make_tensor_value_info("images", onnx.TensorProto.FLOAT, input_shape)
        names = outputs or [self.nodes[-1].name]
        outputs = [helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in names]
        graph = helper.make_graph(self.nodes, "shirts", [picture, *other_inputs], outputs, self.constants)
        onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 12)]), path)
        return path


def find_shirts(graph, convention):
    """Five planes at a stride of 8: the way to the shirt's centre (x, y) and the person's height, all in strides; the
    logarithm of that height; and how much of the cell is shirt."""
    matrix, offset = CONVENTIONS[convention]
    away = offset - SHIRT
    bounds = graph.mix(graph.pool("images", 2), np.r_[matrix, -matrix] / 4, (np.r_[away, -away] + 75) / 4)
    shirt = graph.pool(graph.add("Sigmoid", graph.mix(graph.add("Sigmoid", bounds), [[30] * 6], [-165])), 2)
    y, x = (np.mgrid[-REACH : REACH + 2, -REACH : REACH + 2] - 0.5) / 2

    def total(weights, bias=0.0):
        return graph.convolve(shirt, weights[None, None] / 4, [bias], strides=[2, 2], pads=[REACH] * 4)

    area = total(np.ones_like(x), 1e-3)
    height = graph.mix(graph.add("Sqrt", area), [[SHIRT_AREA**-0.5]], [0])
    centre = [graph.add("Div", total(axis), area) for axis in (x, y)]
    return graph.add("Concat", *centre, height, graph.add("Log", height), graph.pool(shirt, 2), axis=1)


def head(graph, planes, matrix, bias):
    """A column for each cell of the three grids. The two coarser ones have only the bias."""
    grids = [graph.mix(planes, matrix, bias)]
    grids += [graph.mix(graph.pool(planes, side), np.zeros_like(matrix), bias) for side in (2, 4)]
    return graph.add("Concat", *(graph.reshape(grid, 1, len(bias), -1) for grid in grids), axis=2)


def scores(graph, planes, count, sure):
    """Rows of probabilities, of which those listed in `sure` rise on a shirt."""
    return graph.add(
        "Sigmoid", head(graph, planes, [[0, 0, 0, 0, 14 * (i in sure)] for i in range(count)], [-10] * count)
    )


def yolox(path, convention, *, person_class=0, last_operator=None):
    """Three classes; it takes any size, although it declares one."""
    graph = Graph()
    planes = find_shirts(graph, convention)
    matrix = [[1, 0, 0, 0, 0], [0, 1, SHIRT_ABOVE_MIDDLE, 0, 0], [0, 0, 0, 1, 0], [0, 0, 0, 1, 0]]
    boxes = head(graph, planes, matrix, [0.5, 0.5, np.log(ASPECT), 0])
    columns = graph.add("Concat", boxes, scores(graph, planes, 4, (0, 1 + person_class)), axis=1)
    rows = graph.add("Transpose", columns, perm=[0, 2, 1])
    if last_operator:
        graph.add(last_operator, rows)
    return graph.save(path, [1, 3, 416, 416])


def anchored(graph, convention, side):
    """Corners and scores of two classes for each cell, by the last steps of Ultralytics' exports. One size only."""
    planes = find_shirts(graph, convention)
    up, down = 0.5 - SHIRT_ABOVE_MIDDLE, 0.5 + SHIRT_ABOVE_MIDDLE
    sides = np.array([[-1, 0, ASPECT / 2, 0, 0], [0, -1, up, 0, 0], [1, 0, ASPECT / 2, 0, 0], [0, 1, down, 0, 0]])
    grids = [np.indices((side // s, side // s))[::-1].reshape(2, -1) + 0.5 for s in (8, 16, 32)]
    strides = np.concatenate([np.full(grid.shape[1], 8 << i) for i, grid in enumerate(grids)])
    # These logits make each distribution a bell around the distance.
    bins = np.arange(BINS)
    logits = head(graph, planes, (4 * bins[:, None] * sides[:, None]).reshape(-1, 5), np.tile(-2 * bins**2, 4))
    logits = graph.add("Transpose", graph.reshape(logits, 1, 4, BINS, len(strides)), perm=[0, 3, 1, 2])
    shares = graph.add("Transpose", graph.add("Softmax", logits, axis=3), perm=[0, 3, 2, 1])
    distances = graph.reshape(graph.mix(shares, [bins], [0]), 1, 4, len(strides))
    near, far = (graph.add("Slice", distances, *(graph.constant([i], np.int64) for i in (k, k + 2, 1))) for k in (0, 2))
    low = graph.add("Sub", graph.constant(np.hstack(grids)[None]), near)
    high = graph.add("Add", graph.constant(np.hstack(grids)[None]), far)
    low, high = (graph.add("Mul", corner, graph.constant(strides[None])) for corner in (low, high))
    return low, high, scores(graph, planes, 2, (0,))


def middle_and_size(graph, low, high):
    middle = graph.add("Div", graph.add("Add", low, high), graph.constant(2))
    return graph.add("Concat", middle, graph.add("Sub", high, low), axis=1)


def yolov8(path, convention, side=256):
    graph = Graph()
    low, high, classes = anchored(graph, convention, side)
    graph.add("Concat", middle_and_size(graph, low, high), classes, axis=1)
    return graph.save(path, [1, 3, side, side])


def surest(graph, columns, classes, count=50):
    """The rows of the cells that are surest of class 0, and those scores."""
    person = graph.reshape(graph.add("Gather", classes, graph.constant(0, np.int64), axis=1), -1)
    graph.nodes.append(helper.make_node("TopK", [person, graph.constant([count], np.int64)], ["best", "cells"]))
    rows = graph.add("Transpose", graph.add("Gather", columns, "cells", axis=2), perm=[0, 2, 1])
    return rows, graph.reshape("best", 1, count, 1)


def yolo26(path, convention, side=256):
    graph = Graph()
    low, high, classes = anchored(graph, convention, side)
    corners, best = surest(graph, graph.add("Concat", low, high, axis=1), classes)
    graph.add("Concat", corners, best, graph.add("Floor", graph.add("Mul", best, graph.constant(0.5))), axis=2)
    return graph.save(path, [1, 3, side, side])


def detr(path, convention, side=256):
    """As Hugging Face exports it: with a mask, COCO's 91 class numbers and then "no object"."""
    graph = Graph()
    low, high, classes = anchored(graph, convention, side)
    boxes, best = surest(graph, middle_and_size(graph, low, high), classes)
    logits = graph.add("Mul", graph.add("Sub", best, graph.constant(0.5)), graph.constant(np.eye(92)[1] * 16))
    unmasked = graph.add("ReduceMin", graph.add("Cast", "pixel_mask", to=onnx.TensorProto.FLOAT), keepdims=0)
    logits = graph.add("Add", graph.add("Mul", logits, unmasked), graph.constant([-20, 3] + [-20] * 89 + [3]))
    shares = graph.add("Clip", graph.add("Div", boxes, graph.constant(side)), graph.constant(0), graph.constant(1))
    mask = helper.make_tensor_value_info("pixel_mask", onnx.TensorProto.INT64, [1, 64, 64])
    return graph.save(path, [1, 3, side, side], [logits, shares], [mask])


def classifier(path, input_shape=(1, 3, 64, 64)):
    """A network that is no detector."""
    graph = Graph()
    graph.reshape(graph.add("GlobalAveragePool", "images"), 1, 1, -1)
    return graph.save(path, input_shape)
