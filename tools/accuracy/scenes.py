"""Finds the labelled scenes of a data folder, and runs Throng on them.

A scene is a folder that holds any of these:

  video.*, truth.txt, detections.txt   footage, its true boxes and a detector's boxes, as MOTChallenge text
  obsmat.txt, groups.txt               tracks in ETH's format, and the true groups, one a line
  video.*, scene.json, truth.json      footage with ground points, and its true flows:
                                       {"flows": [{"direction": "+x", "people": 310, "speed_m_s": 1.1}]}
"""

import os
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

THRONG = Path(os.environ.get("THRONG", Path(__file__).resolve().parents[2] / "build" / "throng"))

Settings = Mapping[str, float | str]


def scenes_with(data: Path, *patterns: str) -> list[Path]:
    return [scene for scene in sorted(data.iterdir()) if all(any(scene.glob(pattern)) for pattern in patterns)]


def frame_rate(argument: str) -> tuple[str, float]:
    """Reads SCENE=FPS from the command line: obsmat.txt does not state its frame rate."""
    name, _, fps = argument.partition("=")
    return name, float(fps)


@contextmanager
def analysis(source: Path, options: Sequence[object], settings: Settings) -> Iterator[Path]:
    """The run folder, which is deleted afterwards."""
    with tempfile.TemporaryDirectory(prefix="throng-accuracy-") as scratch:
        run = Path(scratch) / "run"
        changes = [f"--set={name}={value}" for name, value in settings.items()]
        words = [str(word) for word in (THRONG, "analyze", source, *options, *changes, "-o", run)]
        done = subprocess.run(words, capture_output=True, text=True, stdin=subprocess.DEVNULL)
        if done.returncode:
            raise SystemExit(done.stderr.strip())
        yield run


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    print()
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(row)} |", flush=True)
