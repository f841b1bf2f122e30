"""Draws training tiles and stores each with its people and the frozen backbone's features."""

import argparse
from pathlib import Path

import cv2
import dinov2
import numpy as np
import runtime
from graph import Graph
from photographs import TRUST, TRUST_SPACING, is_held_out, read_photographs
from tiles import KINDS, draw_tile

# Features are stored as signed bytes, in units of this share of each channel's deviation.
FEATURE_STEP = 1 / 24


def to_bytes(features: np.ndarray, statistics: np.ndarray) -> np.ndarray:
    mean, deviation = statistics
    return np.clip(np.rint((features - mean) / (deviation * FEATURE_STEP)), -127, 127).astype(np.int8)


def load_backbone(weights: Path, work: Path) -> runtime.Network:
    g = Graph(weights / dinov2.WEIGHTS, dict(np.load(work / "dinov2-ranges.npz")))
    return runtime.compile_graph(g, dinov2.PICTURE_SHAPE, dinov2.build(g))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, help="the folder that holds train/ and train-heads.csv")
    parser.add_argument("weights", type=Path, help="the folder of pretrained weights")
    parser.add_argument("work", type=Path, help="the folder of wallpapers/, the boxes, the ranges and the cache")
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("first", type=int, help="the number of the first tile, which is its seed")
    parser.add_argument("count", type=int)
    arguments = parser.parse_args()
    cv2.setNumThreads(1)

    work, kind = arguments.work, KINDS[arguments.kind]
    packed = kind.is_packed
    boxes = {} if packed else dict(np.load(work / "boxes.npz"))
    photographs = [
        photograph
        for photograph in read_photographs(arguments.photos, boxes)
        if not is_held_out(photograph.path.name)
        and (photograph.path.name.startswith("a") if packed else photograph.people[:, TRUST].max() > 2 * TRUST_SPACING)
    ]
    wallpapers = sorted((work / "wallpapers").iterdir())
    backbone = load_backbone(arguments.weights, work)
    statistics = np.load(work / "feature-statistics.npy")
    (work / "tiles").mkdir(exist_ok=True)
    for number in range(arguments.first, arguments.first + arguments.count):
        tile, people = draw_tile(np.random.default_rng([number, kind.seed]), photographs, wallpapers, kind)
        features = to_bytes(backbone(tile)["features"], statistics)
        np.savez(work / "tiles" / f"{arguments.kind}-{number:05}.npz", tile=tile, people=people, features=features)


if __name__ == "__main__":
    main()
