"""The simulator: ORCA's step beside RVO2's, an evacuation beside JuPedSim's, and 100,000 people against real time."""

import json
import time
from pathlib import Path

import jupedsim
import numpy as np
import pyrvo
import rimea
import shapely
from shapely import box
from simulated import MODELS
from timing import Cost, cost_of

STEP_S = 0.1
RADIUS_M = 0.21
NEIGHBOURS = 10
# At one person/m², this holds the ten nearest and not many more.
NEIGHBOURS_WITHIN_M = 2.5
HORIZON_S = 0.5
SPEED_M_S = 1.34
SAME_SPEED = {"mean": SPEED_M_S, "sd": 0}
ONLY_TRACKS = ("--only", "tracks")


def simulate(throng: Path, scratch: Path, scenario: dict, *options: object) -> tuple[Cost, dict]:
    """What the whole command cost, and its run.json. The run is left in `scratch`."""
    file, folder = scratch / "scenario.json", scratch / "run"
    file.write_text(json.dumps(scenario))
    cost = cost_of(throng, "simulate", file, "-o", folder, "--force", *options)
    return cost, json.loads((folder / "run.json").read_text())


def first_and_last_places(scratch: Path) -> tuple[np.ndarray, np.ndarray]:
    rows = np.loadtxt(scratch / "run" / "trajectories.txt")
    firsts = np.unique(rows[:, 0], return_index=True)[1]
    return rows[firsts, 2:4], rows[np.append(firsts[1:], len(rows)) - 1, 2:4]


def rvo2_steps_per_s(places: np.ndarray, ways: np.ndarray, steps: int) -> float:
    simulator = pyrvo.RVOSimulator()
    simulator.set_time_step(STEP_S)
    for place, way in zip(places.tolist(), ways.tolist(), strict=True):
        agent = simulator.add_agent(place, NEIGHBOURS_WITHIN_M, NEIGHBOURS, HORIZON_S, HORIZON_S, RADIUS_M, SPEED_M_S)
        simulator.set_agent_pref_velocity(agent, (way * SPEED_M_S, 0))
    started_s = time.process_time()
    for _ in range(steps):
        simulator.do_step()
    return steps * len(places) / (time.process_time() - started_s)


def beside_rvo2(throng: Path, scratch: Path, name: str, exits: list[str]) -> list[tuple[str, str]]:
    """10,000 people at one a square metre, from the same places in both. Only the models' steps are timed."""
    duration_s = 20
    scenario = rimea.plan(
        [box(-50, 0, 150, 100)],
        [box(150, 0, 151, 100), box(-51, 0, -50, 100)],
        crowds=[rimea.crowd(box(0, 0, 100, 100), 10_000, routes=[{"exit": each, "share": 1} for each in exits])],
        speed_m_s=SAME_SPEED,
        duration_s=duration_s,
    )
    outcome = simulate(throng, scratch, scenario, "--threads", 1, *ONLY_TRACKS)[1]["simulation"]
    first, last = first_and_last_places(scratch)
    ours = outcome["agent_steps"] / outcome["step_cpu_s"]
    theirs = rvo2_steps_per_s(first, np.sign(last - first)[:, 0], round(duration_s / STEP_S))
    name = f"ORCA step, 10,000 people {name}"
    return [
        (f"{name}: agent-steps a CPU second", f"{ours / 1e6:.2f} million; RVO2 {theirs / 1e6:.2f} million"),
        (f"{name}: times as fast as RVO2", f"{ours / theirs:.1f}"),
    ]


def jupedsim_cpu_s(scenario: dict, places: np.ndarray, duration_s: float) -> tuple[float, float]:
    """The CPU seconds of its default model and time step, writing nothing, and the time that it simulated."""
    simulation = jupedsim.Simulation(model=jupedsim.CollisionFreeSpeedModel(), geometry=scenario["walkable"])
    exits = [shapely.Polygon(each["polygon"]) for each in scenario["exits"]]
    stages = [simulation.add_exit_stage(each) for each in exits]
    journeys = [simulation.add_journey(jupedsim.JourneyDescription([stage])) for stage in stages]
    for place in places.tolist():
        nearest = int(shapely.distance(shapely.Point(place), exits).argmin())
        simulation.add_agent(
            jupedsim.CollisionFreeSpeedModelAgentParameters(
                journey_id=journeys[nearest], stage_id=stages[nearest], position=place, desired_speed=SPEED_M_S
            )
        )
    started_s = time.process_time()
    while simulation.agent_count() and simulation.elapsed_time() < duration_s:
        simulation.iterate(10)
    return time.process_time() - started_s, simulation.elapsed_time()


def beside_jupedsim(throng: Path, scratch: Path) -> list[tuple[str, str]]:
    """1,000 people leave a hall by four doors. Throng's whole command is timed, and JuPedSim's iterations alone."""
    scenario = rimea.hall([(7, 0), (22, 0), (7, 20), (22, 20)], box(1, 1, 29, 19))
    places = np.array([(x, y) for x in np.linspace(1, 29, 40) for y in np.linspace(1, 19, 25)])
    scenario |= {"crowds": [], "people": [{"at": place} for place in places.tolist()], "speed_m_s": SAME_SPEED}
    emptied_s = simulate(throng, scratch, scenario, *ONLY_TRACKS)[1]["simulation"]["end_s"]
    theirs_s, scenario["duration_s"] = jupedsim_cpu_s(scenario, places, emptied_s)
    rows = [(f"Evacuation of 1,000 people, {scenario['duration_s']:.0f} s: JuPedSim's CPU", f"{theirs_s:.1f} s")]
    for model in MODELS:
        for name, options in (("trajectories only", ONLY_TRACKS), ("with measures and report", ())):
            ours_s = simulate(throng, scratch, scenario, "--model", model, "--threads", 1, *options)[0].cpu_s
            rows.append((f"The same, {model}, {name}", f"{ours_s:.2f} s: {theirs_s / ours_s:.0f} times as fast"))
    return rows


def against_real_time(throng: Path, scratch: Path, model: str, *options: str) -> list[tuple[str, str]]:
    """A square at one person/m² empties by four gates of 40 m. The whole command is timed, on two threads."""
    side_m, duration_s = 316, 60
    gates = [box(138, -2, 178, 0), box(138, 316, 178, 318), box(-2, 138, 0, 178), box(316, 138, 318, 178)]
    square = box(0, 0, side_m, side_m)
    scenario = rimea.plan([square], gates, crowds=[rimea.crowd(square, 100_000)], duration_s=duration_s)
    cost = simulate(throng, scratch, scenario, "--model", model, "--threads", 2, *options)[0]
    extent = "trajectories only" if options else "with measures and report"
    figures = f"{duration_s / cost.wall_s:.1f} times real time; {cost.cpu_s:.0f} s of CPU; {cost.peak_mb:.0f} MB"
    return [(f"100,000 people for {duration_s} s, {model}, {extent}", figures)]


def run(throng: Path, scratch: Path) -> list[tuple[str, str]]:
    return [
        *beside_rvo2(throng, scratch, "going one way", ["1"]),
        *beside_rvo2(throng, scratch, "in counterflow", ["1", "2"]),
        *beside_jupedsim(throng, scratch),
        *(row for model in MODELS for row in against_real_time(throng, scratch, model, *ONLY_TRACKS)),
        *against_real_time(throng, scratch, "orca"),
    ]
