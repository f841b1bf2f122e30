"""Prints the tables of docs/accuracy.md for labelled footage: counts, their intervals, and tracks.

    .venv/bin/python tools/accuracy/footage.py DATA [--model FILE.onnx]

Each folder of DATA with a video.* and a truth.txt (MOTChallenge text) or a counts.csv (frame,count) is a clip. Its
roi.png, scene.json and five-counts.csv are used if they are there.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

import numpy as np
import trackeval
from numpy.typing import NDArray
from scenes import analysis, scenes_with

# An error is given as a share of the mean true count, or of so many people if that is more.
LEAST_BASE = 10
# In MOT16 and later: the classes that are people, and the visibility below which a person need not be counted.
PEOPLE_CLASSES, LEAST_VISIBLE = (1, 2, 7), 0.25


def true_counts(clip: Path) -> NDArray[np.float64]:
    """Rows of frame, least and most. Any count between those two is right."""
    if (clip / "counts.csv").exists():
        return np.loadtxt(clip / "counts.csv", delimiter=",", skiprows=1)[:, [0, 1, 1]]
    everyone = visible = np.loadtxt(clip / "truth.txt", delimiter=",")
    if everyone.shape[1] == 9:
        everyone = everyone[np.isin(everyone[:, 7], PEOPLE_CLASSES)]
        visible = everyone[everyone[:, 8] >= LEAST_VISIBLE]
    length = int(everyone[:, 0].max()) + 1
    columns = [np.bincount(rows[:, 0].astype(int), minlength=length) for rows in (visible, everyone)]
    return np.column_stack([np.arange(length), *columns])[1:].astype(float)


def count_cells(run: Path, truth: NDArray[np.float64]) -> list[str]:
    rows = np.genfromtxt(run / "counts.csv", delimiter=",", names=True)
    frames, least, most = truth.T
    count, low, high = (np.nan_to_num(np.interp(frames, rows["frame"], rows[key])) for key in ("count", "low", "high"))
    base = max(truth[:, 1:].mean(), LEAST_BASE)
    error = np.maximum(np.maximum(least - count, count - most), 0).mean()
    holds = np.mean((low <= most) & (least <= high))
    return [f"{100 * error / base:.1f} %", f"±{50 * np.mean(high - low) / base:.0f} %", f"{100 * holds:.0f} %"]


def hota(run: Path, clip: Path) -> str:
    if not (clip / "truth.txt").exists() or not (run / "tracks.mot.txt").exists():
        return ""
    truth = np.loadtxt(clip / "truth.txt", delimiter=",")
    length = len((run / "counts.csv").read_text().splitlines()) - 1
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "throng" / "data").mkdir(parents=True)
        shutil.copy(run / "tracks.mot.txt", Path(folder) / "throng" / "data" / "clip.txt")
        dataset = trackeval.datasets.MotChallenge2DBox(
            {
                "BENCHMARK": "MOT20" if truth.shape[1] == 9 else "MOT15",
                "GT_LOC_FORMAT": str(clip / "truth.txt"),
                "TRACKERS_FOLDER": folder,
                "SKIP_SPLIT_FOL": True,
                "SEQ_INFO": {"clip": max(length, int(truth[:, 0].max()))},
                "PRINT_CONFIG": False,
            }
        )
        boxes = dataset.get_preprocessed_seq_data(dataset.get_raw_seq_data("throng", "clip"), "pedestrian")
    return f"{100 * trackeval.metrics.HOTA().eval_sequence(boxes)['HOTA'].mean():.1f}"


def row_of(clip: Path, model: Path | None) -> list[str]:
    video, truth = next(clip.glob("video.*")), true_counts(clip)
    given = (("--roi", clip / "roi.png"), ("--scene", clip / "scene.json"))
    options = [word for option, path in given if path.exists() for word in (option, path)]
    with analysis(video, options, {}) as run:
        cells = [clip.name, f"{truth[:, 1:].mean():.0f}", *count_cells(run, truth), "", hota(run, clip), ""]
    if (clip / "five-counts.csv").exists():
        with analysis(video, [*options, "--counts", clip / "five-counts.csv"], {}) as run:
            cells[5] = count_cells(run, truth)[0]
    if model and (clip / "truth.txt").exists():
        with analysis(video, [*options, "--model", model], {}) as run:
            cells[7] = hota(run, clip)
    return cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", type=Path, help="also score the tracks with this network")
    arguments = parser.parse_args()
    print("| Clip | People | Error | Interval | It holds | With five counts | HOTA | With a model |")
    print("|---" * 8 + "|")
    labelled = {clip for name in ("truth.txt", "counts.csv") for clip in scenes_with(arguments.data, "video.*", name)}
    for clip in sorted(labelled):
        print(f"| {' | '.join(row_of(clip, arguments.model))} |", flush=True)


if __name__ == "__main__":
    main()
