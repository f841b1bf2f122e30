"""Runs the verification of both crowd models, and writes its results into docs/verification.md.

.venv/bin/python tools/verify.py [rimea] [diagram] [sweep]

Scenarios that fail in the sweep are saved in build/verification, and the exit status is then 1.
"""

import argparse
import json
import re
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "tests" / "support"))

import floorplans  # noqa: E402
import rimea  # noqa: E402
from simulated import MODELS, Simulate, run, simulator  # noqa: E402

THRONG = ROOT / "build" / "throng"
PAGE = ROOT / "docs" / "verification.md"
FAILURES = ROOT / "build" / "verification"
DENSITIES = (0.5, 1, 1.5, 2, 3, 4, 5, 6)
PLANS, STOREYS, HALL_SEEDS = 200, 100, 100
NAMES = {"": "random floor plans", "storeys": "random storeys with gates"}
Table = list[list[str]]


def rimea_results(simulate: Simulate) -> Iterator[tuple[str, str, str]]:
    yield "1", "40 m at 1.33 m/s take 26 to 34 s", f"{rimea.corridor(simulate):.1f} s"
    for test, goes_up, words in (("2", True, "0.61 m/s up"), ("3", False, "0.69 m/s down")):
        yield test, f"{words} a stair", f"{rimea.stair(simulate, goes_up):.2f} m/s"
    yield "5", "ten people set off at their own times", f"within {rimea.reaction_times(simulate):.1f} s"
    yield "6", "twenty round a corner, none through it", f"all out in {rimea.corner(simulate).emptied_s:.0f} s"
    for kind, speeds in rimea.walking_speeds(simulate).items():
        low, high = rimea.SPEED_RANGES_M_S[kind]
        yield "7", f"{kind}: {low:.2f} to {high:.2f} m/s", f"{speeds.min():.2f} to {speeds.max():.2f}"
    yield "8", "quicker people leave sooner", "{:.0f}, {:.0f}, {:.0f} s".format(*rimea.varied_speeds(simulate))
    four_s, two_s = rimea.public_space(simulate)
    yield "9", "two doors take about twice as long as four", f"{two_s:.0f} and {four_s:.0f} s: {two_s / four_s:.2f}"
    yield "10", "23 people take the exits given to them", f"{rimea.allocated_routes(simulate)} do"
    yield "11", "most take the nearer exit, and some the further", "{} and {}".format(*rimea.choice_of_route(simulate))
    yield "12", "a queue at the first door, none at the second", "{} and {} people".format(*rimea.bottlenecks(simulate))
    yield (
        "13",
        "a queue at a stair, which carries 0.85 /m/s",
        "{} people; {:.2f}".format(*rimea.queue_at_stair(simulate)),
    )
    yield "14", "the route is stated", f"{rimea.short_or_level_route(simulate)} of 40 by the stairs"
    times = "{:.0f}, **{:.0f}**, {:.0f} s".format(*rimea.large_corner(simulate))
    yield "15", "the corner lies between the short and the long straight", times
    speeds = ", ".join(f"{rimea.single_file(simulate, per_m):.2f}" for per_m in (0.5, 1, 1.5, 2))
    yield "16", "a single file slows at 0.5, 1, 1.5 and 2 people/m", f"{speeds} m/s"
    yield "counterflow", "lanes form", "{:.2f} m/s; {:.0%} in lane".format(*rimea.counterflow(simulate))
    yield "crossing", "both streams keep moving", f"{rimea.crossing(simulate):.2f} m/s"
    yield "opposed", "two crowds get through one door", f"{rimea.opposed_crowds(simulate):.0f} s"


def rimea_table() -> Table:
    orca, floor_field = (list(rimea_results(simulator(THRONG, model))) for model in MODELS)
    return [["Test", "Expected", "ORCA", "Floor field"]] + [[*a, b[2]] for a, b in zip(orca, floor_field, strict=True)]


def draw_diagram(points: dict[str, np.ndarray]) -> None:
    import matplotlib.pyplot as plt

    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "throng"})
    figure, axes = plt.subplots(1, 2, figsize=(9, 3.4), layout="constrained")
    curve = np.array([(density, rimea.weidmann(density)) for density in np.linspace(0.05, 5.4, 60)])
    for power, (axis, label) in enumerate(zip(axes, ("speed, m/s", "flow, people/m/s"), strict=True)):
        axis.plot(curve[:, 0], curve[:, 1] * curve[:, 0] ** power, color="0.4", label="Weidmann")
        for (model, measured), marker in zip(points.items(), "os", strict=True):
            axis.plot(measured[:, 0], measured[:, 1] * measured[:, 0] ** power, marker, label=model)
        axis.set(xlabel="density, people/m²", ylabel=label)
    axes[0].legend()
    figure.savefig(PAGE.with_name("fundamental-diagram.svg"), metadata={"Date": None, "Creator": None})


def diagram_table() -> Table:
    points = {
        model: np.array(
            [
                rimea.fundamental_diagram(simulator(THRONG, model, "--set", "simulation.fps=2"), density, 10, 60)
                for density in DENSITIES
            ]
        )
        for model in MODELS
    }
    draw_diagram(points)
    rows = [["People/m²", "Weidmann, m/s", "ORCA", "Floor field"]]
    for i, density in enumerate(DENSITIES):
        measured = [f"{points[model][i, 1]:.2f} at {points[model][i, 0]:.2f}" for model in MODELS]
        rows.append([f"{density:g}", f"{rimea.weidmann(density):.2f}", *measured])
    return rows


def try_case(case: tuple[str, str, int]) -> tuple[int, bool]:
    """The number of people, and whether anything went wrong."""
    model, trial, seed = case
    if trial == "storeys":
        scenario, trial = floorplans.storeys(seed), ""
    elif trial:
        scenario = json.loads((ROOT / "data" / "scenarios" / "lecture-hall.json").read_text())
    else:
        scenario = floorplans.scenario(seed)
    simulation = run(THRONG, model, scenario, "--seed", seed, *(("--trial", trial) if trial else ()))
    faults = simulation.faults() + ["it never emptied"] * (simulation.outcome["outcome"] != "emptied")
    if faults:
        FAILURES.mkdir(exist_ok=True)
        file = FAILURES / f"{model}-{case[1] or 'plan'}-{seed}.json"
        file.write_text(json.dumps(scenario))
        print(f"{file}, --seed {seed}: {'; '.join(faults)}", file=sys.stderr)
    return simulation.outcome["people"]["due"], bool(faults)


def sweep_table() -> Table:
    rows = [["Scenarios", "Model", "Runs", "People", "Runs with a fault"]]
    with ProcessPoolExecutor() as pool:
        for trial, count in (("", PLANS), ("storeys", STOREYS), ("baseline", HALL_SEEDS), ("emergency", HALL_SEEDS)):
            for model in MODELS:
                people, failed = np.sum(list(pool.map(try_case, [(model, trial, i + 1) for i in range(count)])), 0)
                name = NAMES.get(trial, f"lecture hall, {trial}")
                rows.append([name, model, str(count), f"{people:,}", str(failed)])
    return rows


def publish(name: str, table: Table) -> None:
    rows = [table[0], ["---"] * len(table[0]), *table[1:]]
    text = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    print(text)
    PAGE.write_text(re.sub(rf"(<!-- {name} -->\n)(\|.*\n)*", lambda found: found[1] + text, PAGE.read_text()))


def main() -> int:
    parts = {"rimea": rimea_table, "diagram": diagram_table, "sweep": sweep_table}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", help="all of them by default")
    names = parser.parse_args().parts or list(parts)
    if not set(names) <= set(parts):
        parser.error(f"the parts are {', '.join(parts)}")
    failed = False
    for name in names:
        table = parts[name]()
        publish(name, table)
        failed |= name == "sweep" and any(row[-1] != "0" for row in table[1:])
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
