"""Measures, on training photographs, the ranges that int8 needs and the mean and deviation of each feature."""

import argparse
from pathlib import Path

import cv2
import detr
import dinov2
import numpy as np
import runtime
from graph import Graph
from photographs import read_photographs, read_rgb
from tiles import KINDS, draw_tile

TILES = 24


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, help="the folder that holds train/ and train-heads.csv")
    parser.add_argument("weights", type=Path, help="the folder of pretrained weights")
    parser.add_argument("work", type=Path, help="the folder that holds wallpapers/, and receives the results")
    arguments = parser.parse_args()

    photographs = read_photographs(arguments.photos, {})
    wallpapers = sorted((arguments.work / "wallpapers").iterdir())
    random = np.random.default_rng(0)
    tiles = [draw_tile(random, photographs, wallpapers, KINDS["packed"])[0] for _ in range(TILES)]
    g = Graph(arguments.weights / dinov2.WEIGHTS)
    backbone = runtime.compile_graph(g, dinov2.PICTURE_SHAPE, dinov2.build(g))
    features = np.reshape([backbone(tile)["features"] for tile in tiles], (-1, dinov2.FEATURES))
    np.save(arguments.work / "feature-statistics.npy", [features.mean(axis=0), features.std(axis=0)])
    ranges = runtime.measure_ranges(g, dinov2.PICTURE_SHAPE, tiles)
    np.savez(arguments.work / "dinov2-ranges.npz", allow_pickle=False, **ranges)

    pictures = (cv2.resize(read_rgb(p.path), (640, 480)) for p in photographs[280::50])
    g = Graph(arguments.weights / detr.WEIGHTS)
    detr.build(g)
    ranges = runtime.measure_ranges(g, detr.PICTURE_SHAPE, pictures)
    np.savez(arguments.work / "detr-ranges.npz", allow_pickle=False, **ranges)


if __name__ == "__main__":
    main()
