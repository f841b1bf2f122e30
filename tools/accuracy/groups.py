"""Checks the thresholds of the group finder against labelled scenes, and fits them with each scene left out in turn.

  python3 tools/accuracy/groups.py DATA eth=15 zara01=25

Each scene is a folder of DATA with obsmat.txt and groups.txt, and is named with its frame rate.
"""

import argparse
import functools
import itertools
import json
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from scenes import Settings, analysis, frame_rate, print_table

THRESHOLDS = ("spacing_m", "following_m", "ends_m", "divergence")
# A fit tries each threshold in turn at these multiples of its default.
FACTORS = (0.7, 0.85, 1.2, 1.4)


@dataclass(frozen=True)
class Score:
    precision: float
    recall: float
    f1: float
    true_share: float
    share: tuple[float, float, float]
    settings: dict[str, float]


def read_pairs(path: Path) -> set[tuple[int, int]]:
    """Lines that share an id are one group."""
    groups: list[set[int]] = []
    for line in path.read_text().splitlines():
        group = {int(float(word)) for word in line.split()}
        group = group.union(*(other for other in groups if other & group))
        groups = [other for other in groups if not other & group] + [group]
    return {pair for group in groups for pair in itertools.combinations(sorted(group), 2)}


def score(scene: Path, fps: float, settings: Settings) -> Score:
    with analysis(scene / "obsmat.txt", ["--format", "eth", "--fps", fps, "--only", "groups"], settings) as run:
        found, record = read_pairs(run / "groups.txt"), json.loads((run / "run.json").read_text())
    truth, summary = read_pairs(scene / "groups.txt"), record["summary"]
    right = len(found & truth)
    return Score(
        precision=100 * right / max(len(found), 1),
        recall=100 * right / max(len(truth), 1),
        f1=200 * right / max(len(found) + len(truth), 1),
        true_share=len({person for pair in truth for person in pair}) / summary["people_tracked"],
        share=(summary["grouped_share"], summary["grouped_share_low"], summary["grouped_share_high"]),
        settings=record["settings"],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("scenes", type=frame_rate, nargs="+", metavar="SCENE=FPS")
    arguments = parser.parse_args()
    rates = dict(arguments.scenes)
    shipped = {name: score(arguments.data / name, fps, {}) for name, fps in rates.items()}
    defaults = tuple(next(iter(shipped.values())).settings[f"groups.{threshold}"] for threshold in THRESHOLDS)

    @functools.cache
    def f1(name: str, values: tuple[float, ...]) -> float:
        settings = {f"groups.{threshold}": value for threshold, value in zip(THRESHOLDS, values, strict=True)}
        return score(arguments.data / name, rates[name], settings).f1

    def fit(names: list[str]) -> tuple[float, ...]:
        best = defaults
        for index, default in enumerate(defaults):
            trials = [best, *((*best[:index], round(default * factor, 2), *best[index + 1 :]) for factor in FACTORS)]
            best = max(trials, key=lambda values: mean(f1(name, values) for name in names))
        return best

    rows = []
    for name, result in shipped.items():
        share, low, high = (100 * value for value in result.share)
        figures = (f"{value:.1f}" for value in (result.precision, result.recall, result.f1))
        rows.append([name, *figures, f"{share:.0f} ({low:.0f} to {high:.0f})", f"{100 * result.true_share:.0f}"])
    print_table(["With the defaults", "Precision", "Recall", "Pair F1", "In company, %", "Labelled, %"], rows)

    rows = []
    for name in rates if len(rates) > 1 else ():
        values = fit([other for other in rates if other != name])
        rows.append([f"all but {name}", *(f"{value:g}" for value in values), f"{f1(name, values):.1f} on {name}"])
    values = fit(list(rates))
    rows.append(["all", *(f"{value:g}" for value in values), f"{mean(f1(name, values) for name in rates):.1f}, mean"])
    print_table(["Fitted to", *THRESHOLDS, "Pair F1"], rows)


if __name__ == "__main__":
    main()
