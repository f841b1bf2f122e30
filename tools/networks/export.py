"""Writes boxes.onnx or crowd.onnx."""

import argparse
from pathlib import Path

import detr
import dinov2
import numpy as np
import torch
from graph import Graph
from head import Head


def export_boxes(weights: Path, work: Path, output: Path, int8: bool) -> None:
    g = Graph(weights / detr.WEIGHTS, dict(np.load(work / "detr-ranges.npz")) if int8 else None)
    g.save(output, detr.PICTURE_SHAPE, detr.build(g))


def export_crowd(weights: Path, work: Path, output: Path, int8: bool) -> None:
    g = Graph(weights / dinov2.WEIGHTS, dict(np.load(work / "dinov2-ranges.npz")) if int8 else None)
    head = Head()
    head.load_state_dict(torch.load(work / "head.pt"))
    g.save(output, dinov2.PICTURE_SHAPE, head.add_to(g, np.load(work / "feature-statistics.npy")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("network", choices=["boxes", "crowd"])
    parser.add_argument("weights", type=Path, help="the folder of pretrained weights")
    parser.add_argument("work", type=Path, help="the folder that holds the ranges and head.pt")
    parser.add_argument("output", type=Path)
    parser.add_argument("--int8", action="store_true", help="run the pretrained layers in int8")
    arguments = parser.parse_args()
    export = export_boxes if arguments.network == "boxes" else export_crowd
    export(arguments.weights, arguments.work, arguments.output, arguments.int8)


if __name__ == "__main__":
    main()
