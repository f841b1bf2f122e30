"""Runs DETR on the training photographs that are not packed, and saves the people it is sure of."""

import argparse
from pathlib import Path

import cv2
import numpy as np
import runtime
from photographs import read_heads, read_rgb

MOST_HEADS_IN_PART_A = 260
PIXELS = 896 * 672
LEAST_SCORE = 0.7


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, help="the folder that holds train/ and train-heads.csv")
    parser.add_argument("graph", type=Path, help="boxes.onnx, beside its weights")
    parser.add_argument("output", type=Path, help="an .npz file: rows of x, y, width, height, score for each picture")
    arguments = parser.parse_args()

    network = runtime.load(arguments.graph)
    found = {}
    for name, heads in read_heads(arguments.photos).items():
        if name.startswith("a") and len(heads) > MOST_HEADS_IN_PART_A:
            continue
        picture = read_rgb(arguments.photos / "train" / name)
        height, width = picture.shape[:2]
        scale = (PIXELS / (width * height)) ** 0.5
        outputs = network(cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC))
        rows = np.c_[outputs["boxes"] * [width, height, width, height], outputs["scores"]]
        found[name] = rows[outputs["scores"] > LEAST_SCORE]
    np.savez(arguments.output, **found)


if __name__ == "__main__":
    main()
