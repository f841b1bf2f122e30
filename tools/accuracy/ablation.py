"""Shows what each step of the methods contributes, by scoring labelled scenes with that step turned off.

  .venv/bin/python tools/accuracy/ablation.py DATA --fps eth=15 zara01=25

scenes.py describes the data folder. Tracks are scored by TrackEval, which tools/setup installs for the tests.
"""

import argparse
import json
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from types import SimpleNamespace

from scenes import Settings, analysis, frame_rate, print_table, scenes_with

import groups

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests" / "support"))

TRACK_STEPS: Mapping[str, Settings] = {
    "first level: cliques of detections": {"tracking.window_s": 0},
    "second level: links searched again": {"tracking.look_ahead_s": 0},
    "hypothetical nodes of the second level": {"tracking.occlusion_s": 0},
    "appearance": {"tracking.appearance_weight": 0},
}
GROUP_STEPS: Mapping[str, Settings] = {
    "pruning by divergence": {"groups.divergence": 10},
    "sources and sinks": {"groups.ends_m": 1000},
    "following in a lane": {"groups.following_m": 1000},
}
FLOW_STEPS: Mapping[str, Settings] = {
    "segmentation: one segment": {"segments.apart_degrees": 180},
    "blob absorption": {"segments.least_bodies": 0},
    "joining of tracklets": {"flows.join": "false"},
    "the threshold of LCS": {"flows.least_likeness": 0},
}
# Smaller flows are not compared with the truth.
LEAST_SHARE = 0.05


def track_figures(scene: Path, settings: Settings) -> str:
    import mot

    rows = [line.split(",") for line in (scene / "truth.txt").read_text().split()]
    # From MOT16 on, the truth has nine columns, with a class.
    benchmark = "MOT17" if len(rows[0]) == 9 else "MOT15"
    options = ["--detections", scene / "detections.txt", "--only", "tracks"]
    with analysis(next(scene.glob("video.*")), options, settings) as run:
        frames = json.loads((run / "run.json").read_text())["input"]["last_frame"]
        scores = mot.evaluate(run, SimpleNamespace(truth=scene / "truth.txt", counts=range(frames)), benchmark)
    return f"{100 * scores['hota']:.1f}, {100 * scores['idf1']:.1f}"


def direction(flow: dict) -> str:
    """As truth.json names it."""
    path = flow["path_m"]
    if not flow["closed"]:
        return "+x" if path[-1][0] > path[0][0] else "-x"
    area = sum(x0 * y1 - x1 * y0 for (x0, y0), (x1, y1) in zip(path, path[1:] + path[:1], strict=True))
    return "anticlockwise" if area > 0 else "clockwise"


def flow_figures(scene: Path, settings: Settings) -> str:
    """A flow's share is compared, because its count also has the error of the whole count."""
    options = ["--scene", scene / "scene.json", "--only", "flows"]
    with analysis(next(scene.glob("video.*")), options, {"flows.particles": "true", **settings}) as run:
        found = json.loads((run / "flows.json").read_text())
    truth = {flow["direction"]: flow for flow in json.loads((scene / "truth.json").read_text())["flows"]}
    flows = [flow for flow in found["flows"] if flow["share"] >= LEAST_SHARE]
    counts = f"{len(flows)}, {len(found['conflicts'])}"
    if sorted(map(direction, flows)) != sorted(truth):
        return f"{counts}, not the true flows"
    everyone = sum(flow["people"] for flow in truth.values())
    error = max(abs(flow["share"] * everyone / truth[direction(flow)]["people"] - 1) for flow in flows)
    return f"{counts}, {100 * error:.1f} %"


def tabulate(
    title: str, steps: Mapping[str, Settings], scenes: Sequence[Path], figures: Callable[[Path, Settings], str]
) -> None:
    if scenes:
        variants = {"every step": {}, **{f"without {step}": settings for step, settings in steps.items()}}
        rows = [[name, *(figures(scene, settings) for scene in scenes)] for name, settings in variants.items()]
        print_table([title, *(scene.name for scene in scenes)], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--fps", type=frame_rate, nargs="+", default=[], metavar="SCENE=FPS", help="scenes with groups")
    parser.add_argument("--only", choices=("tracks", "groups", "flows"))
    arguments = parser.parse_args()
    data, rates = arguments.data, dict(arguments.fps)

    def group_figures(scene: Path, settings: Settings) -> str:
        return f"{groups.score(scene, rates[scene.name], settings).f1:.1f}"

    if arguments.only in (None, "tracks"):
        tabulate("HOTA, IDF1", TRACK_STEPS, scenes_with(data, "video.*", "truth.txt", "detections.txt"), track_figures)
    if arguments.only in (None, "groups"):
        tabulate("Pair F1", GROUP_STEPS, [data / name for name in rates], group_figures)
    if arguments.only in (None, "flows"):
        scenes = scenes_with(data, "video.*", "scene.json", "truth.json")
        tabulate("Flows, conflicts, error of a share", FLOW_STEPS, scenes, flow_figures)


if __name__ == "__main__":
    main()
