"""The training photographs, with a head point and an estimated whole-body box for each person."""

import csv
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial import KDTree

# The columns of a table of people, in pixels: the head, the step from it to the centre of the box, the size of the
# box, and how much the box is to be trusted.
X, Y, STEP_X, STEP_Y, HEIGHT, WIDTH, TRUST = range(7)

TRUST_DETECTED = 1.0
TRUST_FITTED = 0.3
TRUST_SPACING = 0.08

HEAD_DEPTH = 0.09  # of the head point below the top of the box, in heights
USUAL_WIDTH = 0.38  # in heights
HEIGHT_IN_SPACINGS = 6.0  # in a packed crowd, the nearest heads are a little over one head apart
LEAST_BOXES_FOR_FIT = 5
HELD_OUT_EVERY = 14


@dataclass
class Photograph:
    path: Path
    people: np.ndarray


def is_held_out(name: str) -> bool:
    return int(name[1:4]) % HELD_OUT_EVERY == 0


def read_rgb(path: Path) -> np.ndarray:
    picture = cv2.imread(str(path), cv2.IMREAD_COLOR_RGB)
    if picture is None:
        raise SystemExit(f"{path}: cannot be read as a picture")
    return picture


def read_heads(photos: Path) -> dict[str, np.ndarray]:
    points = defaultdict(list)
    with (photos / "train-heads.csv").open() as file:
        for row in csv.DictReader(file):
            points[row["file"]].append((float(row["x"]), float(row["y"])))
    return {name: np.array(rows, np.float32) for name, rows in sorted(points.items())}


def fit_against_row(rows: np.ndarray, sizes: np.ndarray, quantile: float, wanted_rows: np.ndarray) -> np.ndarray:
    """Quantile regression of size on row, by reweighted least squares. Size never falls towards the camera."""
    weights = 1 / sizes
    for _ in range(30):
        line = np.polyfit(rows, sizes, 1, w=np.sqrt(weights))
        residuals = sizes - np.polyval(line, rows)
        weights = np.where(residuals > 0, quantile, 1 - quantile) / np.maximum(np.abs(residuals), 0.02 * sizes) / sizes
    if line[0] < 0:
        return np.full(len(wanted_rows), np.quantile(sizes, quantile))
    return np.maximum(np.polyval(line, wanted_rows), 0.25 * np.quantile(sizes, 0.2))


def match_boxes(heads: np.ndarray, boxes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pairs heads with upright boxes (x, y, width, height) that have the head near their top. Returns the indices."""
    x, y, width, height = boxes[:, :4].T
    across = (heads[:, :1] - x) / (0.4 * width)
    down = ((heads[:, 1:] - y) / height + 0.5 - HEAD_DEPTH) / 0.1
    cost = np.where(height > 1.9 * width, np.minimum(np.hypot(across, down), 1), 1)
    head, box = linear_sum_assignment(cost)
    close = cost[head, box] < 1
    return head[close], box[close]


def estimate_people(heads: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """DETR's box where it shows a whole person, else the height of people on that row, else the spacing of heads."""
    head, box = match_boxes(heads, boxes)
    if len(head) >= LEAST_BOXES_FOR_FIT:
        # The quantile is above the median because a half-hidden person's box is too short.
        heights, trust = fit_against_row(heads[head, 1], boxes[box, 3], 0.6, heads[:, 1]), TRUST_FITTED
    else:
        spacing = np.maximum(KDTree(heads).query(heads, k=2)[0][:, 1], 1)
        heights, trust = HEIGHT_IN_SPACINGS * fit_against_row(heads[:, 1], spacing, 0.3, heads[:, 1]), TRUST_SPACING
        head, box = head[:0], box[:0]
    zeros = np.zeros(len(heads))
    people = np.c_[heads, zeros, (0.5 - HEAD_DEPTH) * heights, heights, USUAL_WIDTH * heights, zeros + trust]
    whole = np.abs(boxes[box, 3] / heights[head] - 1.05) < 0.25
    head, box = head[whole], box[whole]
    people[head, STEP_X : STEP_Y + 1] = boxes[box, :2] - heads[head]
    people[head, HEIGHT], people[head, WIDTH], people[head, TRUST] = boxes[box, 3], boxes[box, 2], TRUST_DETECTED
    return people.astype(np.float32)


def read_photographs(photos: Path, boxes: dict[str, np.ndarray]) -> list[Photograph]:
    return [
        Photograph(photos / "train" / name, estimate_people(heads, boxes.get(name, np.zeros((0, 5)))))
        for name, heads in read_heads(photos).items()
    ]
