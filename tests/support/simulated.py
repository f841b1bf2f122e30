"""Runs a scenario, and checks from the trajectories alone what must hold of every simulation."""

import json
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import shapely

MODELS = ("orca", "floor-field")
FASTEST_M_S = 6
EXIT_REACH_M = 0.7
STEP_M = 0.4
# Positions are written to a tenth of a millimetre.
ROUNDING_M = 0.001


@dataclass
class Simulation:
    scenario: dict
    outcome: dict
    fps: float
    at: np.ndarray  # by frame, person and axis; NaN while they are not there
    z: np.ndarray  # the height of the floor, by frame and person

    @property
    def emptied_s(self) -> float:
        assert self.outcome["outcome"] == "emptied", self.outcome
        return (len(self.at) - 1) / self.fps

    @property
    def present(self) -> np.ndarray:
        return np.isfinite(self.at[:, :, 0])

    def last_places(self) -> np.ndarray:
        return self.at[len(self.at) - 1 - self.present[::-1].argmax(0), np.arange(self.at.shape[1])]

    def exit_distances(self) -> np.ndarray:
        exits = np.array([shapely.Polygon(each["polygon"]) for each in self.scenario["exits"]])
        return shapely.distance(shapely.points(self.last_places())[:, None], exits)

    def exits_taken(self) -> np.ndarray:
        return self.exit_distances().argmin(1)

    def passing_s(self, x: float) -> np.ndarray:
        """When each person first passes x, going east."""
        after, people = (self.at[:, :, 0] >= x).argmax(0), np.arange(self.at.shape[1])
        east, west = self.at[after, people, 0], self.at[after - 1, people, 0]
        return (after - (east - x) / (east - west)) / self.fps

    def floors(self) -> list[tuple[shapely.Polygon, float, float]]:
        """Each level and stair, with its least and most height. Each reaches a step onto whatever joins it."""
        if "levels" not in self.scenario:
            return [(shapely.from_wkt(self.scenario["walkable"]), 0, 0)]
        heights = {level["name"]: level["z_m"] for level in self.scenario["levels"]}
        floors = {level["name"]: shapely.from_wkt(level["walkable"]) for level in self.scenario["levels"]}
        flights = []
        for stair in self.scenario["stairs"]:
            ends = {stair[key]["level"]: [stair[key]["from"], stair[key]["to"]] for key in ("bottom", "top")}
            thresholds = {name: shapely.LineString(end).buffer(STEP_M, cap_style="flat") for name, end in ends.items()}
            floors |= {name: floors[name].union(threshold) for name, threshold in thresholds.items()}
            footprint = shapely.MultiPoint(np.concatenate(list(ends.values()))).convex_hull
            flights.append((shapely.union_all([footprint, *thresholds.values()]), *(heights[name] for name in ends)))
        return [(floor, heights[name], heights[name]) for name, floor in floors.items()] + flights

    def wall_faults(self) -> list[str]:
        """Every step between two frames must lie on a floor of its height. Only those near a wall need a close look."""
        walked = self.present[:-1] & self.present[1:]
        astray = np.stack([self.at[:-1], self.at[1:]], axis=2)[walked]
        heights = np.stack([self.z[:-1], self.z[1:]], axis=2)[walked]
        longest_m = np.linalg.norm(astray[:, 1] - astray[:, 0], axis=1).max(initial=0)
        jump_m = max(longest_m, np.ptp(heights, axis=1).max(initial=0))
        for area, low_m, high_m in self.floors():
            floor = area.buffer(ROUNDING_M, join_style="mitre")
            shapely.prepare(floor)
            is_level = (heights.min(1) > low_m - 0.01) & (heights.max(1) < high_m + 0.01)
            is_on = is_level & shapely.contains_xy(floor.buffer(-1.1 * longest_m), *astray[:, 0].T)
            near = is_level & ~is_on
            is_on[near] = shapely.covers(floor, shapely.linestrings(astray[near]))
            astray, heights = astray[~is_on], heights[~is_on]
        faults = [f"someone passes through a wall at {astray[0, 0]}"] if len(astray) else []
        return faults + [f"someone jumps {jump_m:.2f} m"] * bool(jump_m * self.fps > FASTEST_M_S)

    def accounting_faults(self) -> list[str]:
        people, present = self.outcome["people"], self.present
        gone = present.any(0) & ~present[-1]
        appearances = present[0] + (present[1:] & ~present[:-1]).sum(0)
        planned = self.scenario.get("crowds", []) + [
            each for source in self.scenario.get("sources", []) for each in source["arrivals"]
        ]
        everyone = sum(each["count"] for each in planned) + len(self.scenario.get("people", []))
        checks = {
            "due is not left + inside + waiting": people["due"]
            == people["left"] + people["inside"] + people["waiting"],
            "the people due are not those of the scenario": people["due"] + people["not_yet_due"] == everyone,
            "the tracks are not those who entered": present.shape[1] == people["left"] + people["inside"],
            "someone inside has no position": present[-1].sum() >= people["inside"],
            "a track has a gap": (appearances == 1).all(),
            "someone vanishes away from the exits": not gone.any()
            or self.exit_distances()[gone].min(1).max() <= EXIT_REACH_M,
        }
        return [fault for fault, holds in checks.items() if not holds]

    def stall_faults(self) -> list[str]:
        return [f"stall: {stall}" for stall in self.outcome["stalls"]]

    def faults(self) -> list[str]:
        return self.wall_faults() + self.accounting_faults() + self.stall_faults()


Simulate = Callable[..., Simulation]


def run(binary: Path, model: str, scenario: dict, *options: object) -> Simulation:
    with tempfile.TemporaryDirectory() as scratch:
        file, folder = Path(scratch, "scenario.json"), Path(scratch, "run")
        file.write_text(json.dumps(scenario))
        command = [binary, "simulate", file, "-o", folder, "--model", model, "--only", "tracks", "--threads", 1]
        done = subprocess.run(list(map(str, [*command, *options])), capture_output=True, text=True, timeout=600)
        assert done.returncode == 0, done.stderr
        record = json.loads((folder / "run.json").read_text())
        rows = np.loadtxt(folder / "trajectories.txt", ndmin=2)
    frames, people = rows[:, 1].astype(int), np.unique(rows[:, 0], return_inverse=True)[1]
    at = np.full((frames.max() + 1, people.max() + 1, 3), np.nan)
    at[frames, people] = rows[:, 2:5]
    return Simulation(scenario, record["simulation"], record["input"]["fps"], at[:, :, :2], at[:, :, 2])


def simulator(binary: Path, model: str, *always: object) -> Simulate:
    """A function that simulates a scenario, and fails on any fault."""

    def simulate(scenario: dict, *options: object) -> Simulation:
        simulation = run(binary, model, scenario, *always, *options)
        faults = simulation.faults()
        assert not faults, faults
        return simulation

    return simulate
