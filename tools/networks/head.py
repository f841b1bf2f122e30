"""The trained head: from the backbone's features and the pixels to density, heads and boxes."""

import numpy as np
import torch
from cache_features import FEATURE_STEP
from dinov2 import FEATURES, describe, on_grid, shown_patches
from graph import IMAGENET_DEVIATION, IMAGENET_MEAN, Graph
from photographs import HEAD_DEPTH, USUAL_WIDTH
from targets import STRIDE
from torch import Tensor, nn
from torch.nn import functional

WIDTH = 128
FINE_WIDTH = 32
PIXEL_WIDTH = 16
DILATIONS = (1, 2, 1)
FEATURE_DROPOUT = 0.1


class Head(nn.Module):
    """Its six outputs: density before softplus, heads before sigmoid, the step in heights, log height, log width."""

    def __init__(self) -> None:
        super().__init__()
        self.project = nn.Conv2d(FEATURES, WIDTH, 1)
        self.gather = nn.ModuleList(nn.Conv2d(WIDTH, WIDTH // 2, 3, padding=d, dilation=d) for d in DILATIONS)
        self.spread = nn.ModuleList(nn.Conv2d(WIDTH // 2, WIDTH, 1) for _ in DILATIONS)
        self.enlarge = nn.Conv2d(WIDTH, 4 * FINE_WIDTH, 1)
        self.pixels = nn.Conv2d(3, PIXEL_WIDTH, STRIDE, stride=STRIDE)
        self.merge = nn.Conv2d(FINE_WIDTH + PIXEL_WIDTH, FINE_WIDTH, 3, padding=1)
        self.refine = nn.Conv2d(FINE_WIDTH, FINE_WIDTH, 3, padding=1)
        self.output = nn.Conv2d(FINE_WIDTH, 6, 1)
        assert self.output.bias is not None
        self.output.bias.data = torch.tensor(
            [-4, -3, 0, 0.5 - HEAD_DEPTH, np.log(70), np.log(70 * USUAL_WIDTH)]
        ).float()

    def forward(self, tiles: Tensor, features: Tensor) -> Tensor:
        """Takes the cache's bytes, channels last."""
        picture = (tiles.float() - torch.tensor(IMAGENET_MEAN).float()) / torch.tensor(IMAGENET_DEVIATION).float()
        keep = functional.dropout(
            torch.full((len(tiles), 1, 1, FEATURES), FEATURE_STEP), FEATURE_DROPOUT, self.training
        )
        x = self.project(features.float().mul_(keep).permute(0, 3, 1, 2))
        for gather, spread in zip(self.gather, self.spread, strict=True):
            x = x + spread(gather(x.relu()).relu())
        x = functional.pixel_shuffle(self.enlarge(x.relu()), 2)
        x = self.merge(torch.cat([x, self.pixels(picture.permute(0, 3, 1, 2))], dim=1).relu())
        return self.output(x + self.refine(x.relu()).relu())

    def add_to(self, g: Graph, statistics: np.ndarray) -> dict[str, str]:
        """Adds the backbone and this head to `g`, and returns the outputs of crowd.onnx by name.

        A patch that is left out has the mean features.
        """

        def apply(layer: nn.Module, x: str) -> str:
            weights = (g.half(parameter.detach().numpy()) for parameter in layer.parameters())
            assert isinstance(layer, nn.Conv2d)
            return g.op("Conv", x, *weights, strides=layer.stride, pads=layer.padding * 2, dilations=layer.dilation)

        def relu(x: str) -> str:
            return g.op("Relu", x)

        shown = shown_patches(g)
        x = g.op("Mul", g.op("Sub", describe(g, shown), g.constant(statistics[0])), g.constant(1 / statistics[1]))
        x = g.op("Clip", x, g.constant(-127 * FEATURE_STEP), g.constant(127 * FEATURE_STEP))
        kernels, bias = (parameter.detach().numpy().squeeze() for parameter in self.project.parameters())
        x = g.op("Add", on_grid(g, g.op("MatMul", x, g.half(kernels.T)), shown, WIDTH), g.half(bias))
        x = g.op("Transpose", x, perm=[0, 3, 1, 2])
        for gather, spread in zip(self.gather, self.spread, strict=True):
            x = g.op("Add", x, apply(spread, relu(apply(gather, relu(x)))))
        x = g.op("DepthToSpace", apply(self.enlarge, relu(x)), blocksize=2, mode="CRD")
        x = apply(self.merge, relu(g.op("Concat", x, apply(self.pixels, g.normalised_picture()), axis=1)))
        x = apply(self.output, g.op("Add", x, relu(apply(self.refine, relu(x)))))
        step = g.op("Mul", g.slice(x, 1, 2, 4), g.op("Exp", g.slice(x, 1, 4, 5)))
        return {
            "density": g.op("Softplus", g.slice(x, 1, 0, 1)),
            "heads": g.op("Sigmoid", g.slice(x, 1, 1, 2)),
            "box": g.op("Concat", step, g.slice(x, 1, 4, 6), axis=1),
        }
