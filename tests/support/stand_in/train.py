"""Trains crowd.onnx and boxes.onnx, tiny stand-ins for the two built-in networks.

The built-in networks take seconds a picture, which the tests cannot afford on their many rendered clips, so the tests
name this folder in THRONG_MODELS. The stand-ins have the same inputs and outputs and take milliseconds. They know only
the figures of scenes.py, and say nothing about accuracy on real footage.

Rebuild them when those figures or the networks' inputs and outputs change. It takes about seven minutes on one core,
and needs FFmpeg and the Python packages torch, onnx and opencv-python:

    PYTHONPATH=tests/support python tests/support/stand_in/train.py

Both graphs hold the same network. Lengths here are in the network's own pixels, of which a cell has six.
"""

import io
import subprocess
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import onnx
import scenes
import torch
from torch import nn
from torch.nn import functional

TILE, STRIDE = 392, 7  # of the crowd network's picture and of its outputs, in the product's pixels
CELL = 6
HEAD_BELOW_TOP = 0.07  # of a person's height
USUAL_HEIGHT = 70
SAMPLE_ROWS, SAMPLE_COLUMNS = 288, 192
BATCH = 5
# The planes of the network's output. ANCHOR is like HEAD, but lies on the picture's edge if the head is outside it.
DENSITY, HEAD, ANCHOR, TO_HEAD_X, TO_HEAD_Y, LOG_HEIGHT, BOX_WEIGHT = range(7)  # the last is in the targets only


@dataclass
class Stage:
    seed: int
    samples: int
    steps: int
    rate: float  # scales the learning rates
    disorder: float  # how far people may stray from a grid, in spacings; the further, the more of them are hidden
    height_weight: float


# The first stage learns to find people, and the second refines their heights and the count of the hidden.
STAGES = [Stage(0, 4000, 6500, 1, 0.5, 5), Stage(1, 2600, 3400, 0.4, 1.2, 20)]


def log_uniform(rng, low, high):
    return np.exp(rng.uniform(np.log(low), np.log(high)))


def ffmpeg_patterns():
    patterns = []
    for name in ("testsrc", "testsrc", "testsrc2", "smptebars", "rgbtestsrc"):
        source = ["-f", "lavfi", "-i", f"{name}=s=384x216:r=1:d=10"]
        pixels = subprocess.check_output(["ffmpeg", "-v", "error", *source, "-f", "rawvideo", "-pix_fmt", "rgb24", "-"])
        patterns += list(np.frombuffer(pixels, np.uint8).reshape(-1, 216, 384, 3))
    return patterns


def random_camera(rng, zoom):
    """A camera whose picture, enlarged by `zoom`, is a sample, and the distance of the ground that it looks at."""
    height = log_uniform(rng, 36, 115) if rng.random() < 0.7 else log_uniform(rng, 13, 260)
    zoom = min(zoom, max(height / 13, 1))
    if rng.random() < 0.12:
        distance, height_m, tilt_deg = rng.uniform(5, 14), rng.uniform(1.1, 2.5), rng.uniform(0, 6)
    else:
        distance, tilt_deg = rng.uniform(8, 28), rng.uniform(12, 56)
        height_m = distance * np.tan(np.radians(tilt_deg)) + 0.85
    focal_px = height / zoom * distance / 1.7 / np.cos(np.radians(tilt_deg)) ** 2
    return scenes.Camera(
        round(SAMPLE_COLUMNS / zoom), round(SAMPLE_ROWS / zoom), focal_px, height_m, tilt_deg
    ), distance


def random_people(rng, camera, distance, disorder):
    """Rows of x and y of the feet and height, in the camera's pixels, from far to near."""
    corners = camera.locate([(0, 0), (0, camera.height)])
    near, far = max(corners[1, 1] - 2.5, 0.55 * distance), min(corners[0, 1] + 0.5, 2 * distance)
    half_width = np.hypot(far, camera.height_m) * camera.width / 2 / camera.focal_px + 0.5
    area = 2 * half_width * (far - near)
    per_m2 = min(log_uniform(rng, 0.3, 4.5), 800 / area) if rng.random() < 0.5 else log_uniform(rng, 2, 25) / area
    spacing = per_m2**-0.5
    ground = np.mgrid[-half_width - spacing : half_width : spacing, near - spacing : far : spacing].reshape(2, -1).T
    ground += spacing * (rng.random(2) + rng.normal(0, rng.uniform(0.12, disorder), ground.shape))
    ground = ground[ground[:, 1] > near]
    if rng.random() < 0.35:  # the edge of a crowd
        ground = ground[(ground - (0, distance)) @ rng.normal(size=2) < rng.uniform(0, 2)]
    feet = camera.project(ground)
    heights = feet[:, 1] - camera.project(ground, rng.normal(1.7, 0.05, len(ground)))[:, 1]
    size = np.array([camera.width, camera.height])
    seen = (abs(feet - np.outer(heights, (0, 0.5)) - size / 2) < size / 2 + np.outer(heights, (0.4, 0.55))).all(1)
    return np.c_[feet, heights][seen][np.argsort(feet[seen, 1])]


def random_background(rng, camera, patterns):
    size, kind = (camera.width, camera.height), rng.random()
    if kind < 0.07:
        pattern, rows = patterns[rng.integers(len(patterns))], int(log_uniform(rng, 70, 217))
        top, left = rng.integers(217 - rows), rng.integers(385 - rows * 2 // 3)
        return cv2.resize(pattern[top : top + rows, left : left + rows * 2 // 3], size).astype(np.float32)
    if kind < 0.12:
        return np.full((camera.height, camera.width, 3), rng.choice([0, 128, rng.uniform(0, 255)]), np.float32)
    picture = scenes.paint_floor(camera, rng)
    if kind < 0.2:  # leaves
        blobs = rng.normal(size=(*rng.integers(8, 70) * np.array([3, 2]), 1)) + rng.normal(0, 0.1, 3)
        leaves = rng.uniform(30, 130, 3) * (1 + rng.uniform(0.2, 0.7) * blobs)
        rows = rng.integers(camera.height // 3, 2 * camera.height)
        picture[:rows] = cv2.resize(leaves, size, interpolation=int(rng.integers(3)))[:rows]
    for _ in range(rng.integers(1, 9) if rng.random() < 0.35 else 0):  # cars, signs and digits
        rows, columns = (int(log_uniform(rng, 0.03, 0.5) * camera.height) for _ in range(2))
        block = picture[rng.integers(camera.height) :, rng.integers(camera.width) :][:rows, :columns]
        block[:] = rng.uniform(0, rng.choice([60, 255]), 3)
        if rng.random() < 0.3:
            squares = 255.0 * rng.integers(2, size=rng.integers(3, 14, 2))
            block[:] = cv2.resize(squares, block.shape[1::-1], interpolation=cv2.INTER_NEAREST)[..., None]
    return picture


def degrade(rng, picture):
    """Changes of light, noise and compression."""
    if rng.random() < 0.15:
        picture[:] = picture.mean(2, keepdims=True)
        if rng.random() < 0.4:
            picture *= np.linspace(*rng.uniform(0.3, 1.5, 2), picture.shape[1])[:, None]
            picture[:] = 255 - picture if rng.random() < 0.5 else picture + rng.uniform(0, 40, 3)
    picture *= log_uniform(rng, 0.25, 1.3) if rng.random() < 0.25 else 1
    picture += rng.standard_normal(picture.shape, np.float32) * np.float32(rng.exponential(2))
    picture = picture.clip(0, 255).astype(np.uint8)
    if rng.random() < 0.85:
        _, jpeg = cv2.imencode(".jpg", picture[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, int(96 - 65 * rng.random() ** 2)])
        picture = cv2.imdecode(jpeg, cv2.IMREAD_COLOR_RGB)
    return picture


def targets(people, covered):
    """The planes that the network should give. `covered` marks the pixels where a pillar or padding hides the scene."""
    planes = np.zeros((7, SAMPLE_ROWS // CELL, SAMPLE_COLUMNS // CELL), np.float32)
    size = np.array([SAMPLE_COLUMNS, SAMPLE_ROWS])

    def shown(points):
        columns, rows = points.clip(0, size - 1).astype(int).T
        return ((points >= 0) & (points < size)).all(1) & ~covered[rows, columns]

    heads, middles = (people[:, :2] - np.outer(people[:, 2], (0, up)) for up in (1 - HEAD_BELOW_TOP, 0.5))
    kept = shown(heads) | shown(middles)
    if not kept.any():
        return planes
    heads, heights = heads[kept], people[kept, 2]
    anchors = heads.clip(0, size)
    centres = [(np.arange(length // CELL) + 0.5) * CELL for length in size]

    def bells(sigmas):
        """A Gaussian for each person, which is 1 at the nearest cell."""
        across, down = (np.exp(-0.5 * ((centres[i] - anchors[:, i, None]) / sigmas[:, None]) ** 2) for i in (0, 1))
        across, down = (np.float32(bell * (bell > 1e-6) / bell.max(1, keepdims=True)) for bell in (across, down))
        return down[:, :, None] * across[:, None]

    narrow, wide = bells(np.hypot(0.5 * CELL, 0.035 * heights)), bells(np.hypot(0.8 * CELL, 0.04 * heights))
    counted = shown(heads)
    planes[DENSITY] = (wide / wide.sum((1, 2), keepdims=True))[counted].sum(0)
    planes[HEAD], planes[ANCHOR] = narrow[counted].max(0, initial=0), narrow.max(0)
    owner = wide.argmax(0)
    planes[TO_HEAD_X] = (heads[owner, 0] - centres[0]) / CELL
    planes[TO_HEAD_Y] = (heads[owner, 1] - centres[1][:, None]) / CELL
    planes[LOG_HEIGHT] = np.log(heights[owner] / USUAL_HEIGHT)
    planes[BOX_WEIGHT] = (wide / wide.sum((1, 2), keepdims=True)).max(0)
    return planes


def sample(rng, figures, patterns, disorder):
    camera, distance = random_camera(rng, zoom=max(log_uniform(rng, 0.7, 4), 1))
    people = random_people(rng, camera, distance, disorder)
    shade = np.zeros((camera.height, 1, camera.width), np.float32)
    for person in people:
        scenes.draw_shadow(shade, *person)
    picture = random_background(rng, camera, patterns).transpose(0, 2, 1) * (1 - shade)
    if rng.random() < 0.1:  # shadows that no one casts
        people = people[:0]
    picture = np.ascontiguousarray(picture)
    for person in people:
        figure = figures[rng.integers(len(figures))]
        scenes.draw_figure(picture, figure.sprite(rng.integers(scenes.GAIT_POSES)), *person)
    picture = degrade(rng, picture.transpose(0, 2, 1).copy())
    picture = cv2.resize(picture, (SAMPLE_COLUMNS, SAMPLE_ROWS), interpolation=int(rng.integers(1, 3)))
    covered = np.zeros(picture.shape[:2], bool)
    row, column = rng.integers(20, SAMPLE_ROWS // 2), rng.integers(20, SAMPLE_COLUMNS // 2)
    for part in np.s_[-row:], np.s_[:row], np.s_[:, -column:], np.s_[:, :column], np.s_[:, column : column + row // 2]:
        if rng.random() < 0.05:
            picture[part], covered[part] = rng.integers(85, 135), True
    across, down = SAMPLE_COLUMNS / camera.width, SAMPLE_ROWS / camera.height
    return picture, targets(people * (across, down, down), covered)


def samples(stage):
    rng = np.random.default_rng(stage.seed)
    figures, patterns = [scenes.Figure(rng, None) for _ in range(1200)], ffmpeg_patterns()
    pictures, planes = zip(*(sample(rng, figures, patterns, stage.disorder) for _ in range(stage.samples)), strict=True)
    return torch.from_numpy(np.stack(pictures)), torch.from_numpy(np.stack(planes))


class Network(nn.Module):
    """A U-Net over cells of 6, 12 and 24 pixels. The picture's sides are multiples of 24."""

    def __init__(self):
        super().__init__()

        def layer(inputs, outputs, size=3, stride=1, dilation=1):
            padding = dilation if size > 1 else 0
            convolution = nn.Conv2d(inputs, outputs, size, stride, padding, dilation)
            nn.init.kaiming_normal_(convolution.weight, a=1)
            nn.init.zeros_(convolution.bias)
            return nn.Sequential(convolution, nn.ReLU(inplace=True))

        self.fine = nn.Sequential(layer(3, 16, 5, 3), layer(16, 24, 4, 2), layer(24, 24))
        self.to_middle, self.middle = layer(24, 32, stride=2), layer(32, 32)
        self.to_coarse, self.coarse = layer(32, 32, stride=2), layer(32, 32, dilation=2)
        self.middle_again, self.from_middle = layer(32, 32, dilation=2), nn.Conv2d(32, 24, 1)
        self.fine_again = nn.Sequential(layer(24, 24), layer(24, 32, 1))
        self.output = nn.Conv2d(32, 6, 1)
        self.output.bias.data = torch.tensor([-4.0, -3, -3, 0, 0, 0])

    def forward(self, levels):
        fine = self.fine(2 * torch.log((levels + 16) / 128))  # the logarithm turns exposure into an offset
        middle = self.to_middle(fine)
        middle = middle + self.middle(middle)
        coarse = self.to_coarse(middle)
        middle = middle + functional.interpolate(coarse + self.coarse(coarse), scale_factor=2.0)
        middle = middle + self.middle_again(middle)
        return self.output(self.fine_again(fine + functional.interpolate(self.from_middle(middle), scale_factor=2.0)))


def losses(output, target, height_weight):
    """Of density, counts, peaks, head points and heights. A crowd weighs by the root of its size."""
    weight = (target[:, DENSITY].sum((1, 2), keepdim=True) + 4) ** -0.5
    density, true_density = functional.softplus(output[:, DENSITY]) + 1e-9, target[:, DENSITY]
    poisson = density - true_density + torch.xlogy(true_density, (true_density + 1e-9) / density)
    miscount = 64 * functional.avg_pool2d(density - true_density, 8)
    peaks, true_peaks = output[:, HEAD : ANCHOR + 1], target[:, HEAD : ANCHOR + 1]
    entropy = functional.binary_cross_entropy_with_logits(peaks, true_peaks, reduction="none").mean(1)
    box = (output[:, TO_HEAD_X:] - target[:, TO_HEAD_X:BOX_WEIGHT]).abs() * target[:, BOX_WEIGHT, None]
    terms = poisson, 0.3 * miscount.abs(), 0.4 * entropy, 0.4 * (box[:, 0] + box[:, 1]), height_weight * box[:, 2]
    return torch.stack([(weight * term).sum() for term in terms]) / len(output)


def orthogonalised(update):
    """The Newton-Schulz iteration of the Muon optimiser, which trains this network in fewer steps than Adam needs."""
    matrix = update.flatten(1) / (update.norm() + 1e-9)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * gram @ gram - 4.775 * gram) @ matrix
    return matrix.view(update.shape)


def train(network, stage):
    pictures, planes = samples(stage)
    network.to(memory_format=torch.channels_last)
    kernels = [p for p in network.parameters() if p.dim() == 4 and p is not network.output.weight]
    momenta = [torch.zeros_like(kernel) for kernel in kernels]
    adam = torch.optim.Adam([p for p in network.parameters() if p.dim() == 1 or p is network.output.weight])
    order = torch.cat([torch.randperm(len(pictures)) for _ in range(stage.steps * BATCH // len(pictures) + 1)])
    recent = 0
    for step, batch in enumerate(order.split(BATCH)[: stage.steps]):
        rate = stage.rate * min((step + 1) / 30, 1 - step / stage.steps)
        terms = losses(network(pictures[batch].permute(0, 3, 1, 2).float()), planes[batch], stage.height_weight)
        network.zero_grad()
        terms.sum().backward()
        nn.utils.clip_grad_norm_(network.parameters(), 10)
        adam.param_groups[0]["lr"] = 0.005 * rate
        adam.step()
        for kernel, momentum in zip(kernels, momenta, strict=True):
            momentum.lerp_(kernel.grad, 0.08)
            kernel.data.mul_(1 - 4e-4 * rate).sub_(orthogonalised(kernel.grad.lerp(momentum, 0.92)), alpha=0.02 * rate)
        recent += terms.detach() / 100
        if step % 100 == 99:
            print(step + 1, recent.numpy().round(2), flush=True)
            recent = 0
    network.to(memory_format=torch.contiguous_format)


class Crowd(nn.Module):
    def __init__(self, network):
        super().__init__()
        self.network = network

    def forward(self, picture):
        side = TILE // STRIDE * CELL
        planes = self.network(resized(picture, (side, side))).split(1, 1)
        density = functional.softplus(planes[DENSITY])
        log_height = planes[LOG_HEIGHT] + np.log(USUAL_HEIGHT * STRIDE / CELL)
        down = STRIDE * planes[TO_HEAD_Y] + (0.5 - HEAD_BELOW_TOP) * log_height.exp()
        box = torch.cat([STRIDE * planes[TO_HEAD_X], down, log_height, log_height + np.log(scenes.BOX_ASPECT)], 1)
        return density * (density > 5e-4), planes[HEAD].sigmoid(), box


class Boxes(nn.Module):
    """Looks at every picture with a longer side of 576 pixels, however much the product has enlarged it."""

    def __init__(self, network):
        super().__init__()
        self.network = network

    def forward(self, picture):
        sides = torch._shape_as_tensor(picture)[1:3].float()
        cells = 4 * (24 * sides / sides.max()).round().clamp(min=1)
        size = (CELL * cells).long()
        output = self.network(resized(picture, (size[0], size[1])))
        anchor = output[:, ANCHOR : ANCHOR + 1]
        # A head between two cells peaks well below 1, so the score is steeper than the probability.
        peaks = (3 * anchor + 1.5).sigmoid() * (anchor >= functional.max_pool2d(anchor, 3, 1, 1))
        scores, at = peaks.flatten().topk(100)
        to_x, to_y, log_height = output[0, TO_HEAD_X:].flatten(1).index_select(1, at)
        row = ((at.float() + 0.5) / cells[1]).floor()
        height = log_height.exp() * (USUAL_HEIGHT / CELL)
        x = (at.float() - row * cells[1] + 0.5 + to_x) / cells[1]
        y = (row + 0.5 + to_y + (0.5 - HEAD_BELOW_TOP) * height) / cells[0]
        height = height / cells[0]
        boxes = torch.stack([x, y, scenes.BOX_ASPECT * height * sides[0] / sides[1], height], 1)
        return scores.view(1, 100), boxes.view(1, 100, 4)


def resized(picture, size):
    return functional.interpolate(picture.permute(0, 3, 1, 2).float(), size, mode="bilinear")


def export(module, path, outputs, dynamic_axes=None):
    """Writes the graph with its weights in half precision and without the exporter's long names."""
    file, picture = io.BytesIO(), torch.zeros(1, TILE, TILE, 3, dtype=torch.uint8)
    names = {"input_names": ["picture"], "output_names": outputs, "dynamic_axes": dynamic_axes}
    torch.onnx.export(module.eval(), picture, file, opset_version=17, dynamo=False, **names)
    model = onnx.load_from_string(file.getvalue())
    graph, short = model.graph, {name: name for name in ("", "picture", *outputs)}
    for weights in graph.initializer:
        half = onnx.numpy_helper.from_array(onnx.numpy_helper.to_array(weights).astype(np.float16), f"h{len(short)}")
        short[half.name] = half.name
        graph.node.insert(0, onnx.helper.make_node("Cast", [half.name], [weights.name], to=onnx.TensorProto.FLOAT))
        weights.CopyFrom(half)
    for node in graph.node:
        node.ClearField("name")
        for values in node.input, node.output:
            values[:] = [short.setdefault(name, f"v{len(short)}") for name in values]
    for output, example in zip(graph.output, module(picture), strict=True):
        output.CopyFrom(onnx.helper.make_tensor_value_info(output.name, onnx.TensorProto.FLOAT, example.shape))
    onnx.checker.check_model(model)
    onnx.save(model, path)


def export_both(network):
    folder = Path(__file__).parent
    export(Crowd(network), folder / "crowd.onnx", ["density", "heads", "box"])
    export(Boxes(network), folder / "boxes.onnx", ["scores", "boxes"], {"picture": {1: "height", 2: "width"}})


if __name__ == "__main__":
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    network = None
    for stage in STAGES:
        torch.manual_seed(stage.seed)
        network = network or Network()
        train(network, stage)
    export_both(network)
