"""The Tawaf as a worked example: footage, flows, calibration and validation, then more pilgrims and a barrier.

.venv/bin/python tools/tawaf.py FOLDER

It renders its own footage, and prints each command before it runs it. docs/tawaf.md explains the results.
"""

import argparse
import json
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import shapely

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "tests" / "support"))

import scenes  # noqa: E402

THRONG = ROOT / "build" / "throng"
CAMERA = scenes.Camera(width=960, height=540, focal_px=2400, height_m=50, tilt_deg=50)
CENTRE = np.array([0, 42])
COURT = shapely.Point(CENTRE).buffer(7.1).difference(shapely.Point(CENTRE).buffer(2.4))
BARRIER = shapely.box(CENTRE[0] + 4.6, CENTRE[1] - 0.2, CENTRE[0] + 8, CENTRE[1] + 0.2)
RADII_M, SPACING_M, SPEED_M_S = np.arange(3, 6.6, 0.7), 0.8, 0.9
FOOTAGE_S, STUDY_S, LAPS, SEEDS = 12, 900, 7, 3


def throng(*words: object) -> None:
    print("\n$ throng", shlex.join(map(str, words)), flush=True)
    subprocess.run([THRONG, *map(str, words)], check=True)


def film(folder: Path) -> scenes.Clip:
    """Pilgrims walk anticlockwise. As a user would, it marks the court's walls and counts five frames."""
    random, times_s, walks = np.random.default_rng(1), np.arange(0, FOOTAGE_S + 1, 0.5), []
    for ring_m in RADII_M:
        for start in np.linspace(0, 2 * np.pi, int(2 * np.pi * ring_m / SPACING_M), endpoint=False):
            radius_m = ring_m + random.uniform(-0.2, 0.2)
            angles = start + random.normal(SPEED_M_S, 0.02) * times_s / radius_m
            walks.append(scenes.Walk(times_s, CENTRE + radius_m * np.c_[np.cos(angles), np.sin(angles)]))
    clip = scenes.render(folder, walks, FOOTAGE_S, camera=CAMERA)
    clip.scene.write_text(json.dumps(CAMERA.scene() | {"walkable": shapely.to_wkt(COURT, rounding_precision=3)}))
    frames = np.linspace(10, len(clip.counts) - 10, 5, dtype=int)
    (folder / "counts.csv").write_text("frame,count\n" + "".join(f"{i},{clip.counts[i - 1]}\n" for i in frames))
    return clip


def seven_laps_s(run: Path) -> np.ndarray:
    """For each pilgrim, when they had gone round seven times; infinite if they had not by the end."""
    rows, fps = np.loadtxt(run / "trajectories.txt"), json.loads((run / "run.json").read_text())["input"]["fps"]
    tracks = np.split(rows[:, 2:4] - CENTRE, np.flatnonzero(np.diff(rows[:, 0])) + 1)
    angles = (np.unwrap(np.arctan2(track[:, 1], track[:, 0])) for track in tracks)
    finished = (angle - angle[0] >= LAPS * 2 * np.pi for angle in angles)
    return np.array([done.argmax() / fps if done.any() else np.inf for done in finished])


def table_row(design: Path) -> str:
    """Everyone keeps circling, as if each who finishes made room for another, so that the court stays full."""
    runs = [design, *sorted(design.glob("seed-*"))]
    times_s = np.array([seven_laps_s(run) for run in runs])
    median_s, slow_s = np.quantile(times_s, [0.5, 0.95], method="higher") / 60
    per_hour = (3600 / times_s).sum(1).mean()
    kinds = {json.loads(line)["kind"] for run in runs for line in (run / "alerts.jsonl").read_text().splitlines()}
    alerts = ", ".join(sorted(kinds)).replace("_", " ") or "none"
    figures = f"{times_s.shape[1]} | {median_s:.1f} | {slow_s:.1f} | {round(per_hour, -1):,.0f}"
    return f"| {design.name} | {figures} | {alerts} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="a new folder for the footage and the runs")
    folder = parser.parse_args().folder
    if folder.exists():
        parser.error(f"{folder} exists; name a new folder")
    clip = film(folder / "footage")
    seen, scenario, fitted, study = (folder / name for name in ("seen", "scenario.json", "fitted.json", "study.json"))
    throng("analyze", clip.video, "--scene", clip.scene, "--counts", folder / "footage" / "counts.csv", "-o", seen)
    throng("export", seen, "--to", "scenario", "-o", scenario)
    throng("calibrate", scenario, "--observed", seen, "--model", "floor-field", "-o", fitted)
    throng("simulate", fitted, "--runs", 5, "-o", folder / "simulated")
    throng("validate", seen, folder / "simulated", "-o", folder / "verdict")

    study.write_text(json.dumps(json.loads(fitted.read_text()) | {"duration_s": STUDY_S}))
    (folder / "barrier.wkt").write_text(shapely.to_wkt(COURT.difference(BARRIER), rounding_precision=3))
    more, barrier = ("--set", "demand.scale=1.5"), ("--plan", folder / "barrier.wkt")
    designs = {"as-filmed": (), "more": more, "barrier": barrier, "more-and-barrier": (*more, *barrier)}
    for name, options in designs.items():
        throng("simulate", study, *options, "--runs", SEEDS, "--set", "simulation.fps=2", "-o", folder / name)
    print("\n| Run | Pilgrims | Seven laps, minutes | The slowest 5 % | Pilgrims an hour | Alerts |")
    print("|---|---|---|---|---|---|", *(table_row(folder / name) for name in designs), sep="\n")


if __name__ == "__main__":
    main()
