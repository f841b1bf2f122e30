"""The RiMEA guideline's verification tests. Each runs its scenarios and returns figures from the trajectories."""

import json
from pathlib import Path

import numpy as np
import shapely
from floorplans import corners
from shapely import box
from simulated import Simulate, Simulation

OFFICE = Path(__file__).resolve().parents[2] / "data" / "scenarios" / "office.json"
ADULTS = {"mean": 1.34, "sd": 0.26}
# Walking speeds on the level, slowest and fastest, by age, and for people with impaired mobility.
SPEED_RANGES_M_S = {
    "20 to 30": (1.54, 1.62),
    "30 to 50": (1.41, 1.54),
    "50 to 70": (1.07, 1.41),
    "impaired": (0.46, 0.76),
}


def weidmann(density: float) -> float:
    return max(1.34 * (1 - np.exp(-1.913 * (1 / density - 1 / 5.4))), 0)


def plan(parts: list, exits: list, **more: object) -> dict:
    """A scenario on the union of the parts and exits. The exits are named by their places in the list, from 1."""
    return {
        "walkable": shapely.union_all([*parts, *exits]).wkt,
        "exits": [{"name": str(i + 1), "polygon": corners(each)} for i, each in enumerate(exits)],
        "speed_m_s": ADULTS,
        "duration_s": 1500,
        **more,
    }


def crowd(area: shapely.Polygon, count: int, **more: object) -> dict:
    return {"polygon": corners(area), "count": count, **more}


def corridor(simulate: Simulate) -> float:
    """Test 1: the seconds in which someone walks 40 m at 1.33 m/s."""
    run = simulate(plan([box(-2, 0, 42, 2)], [box(42, 0, 43, 2)], people=[{"at": [-1, 1], "speed_m_s": 1.33}]))
    return float(run.passing_s(40)[0] - run.passing_s(0)[0])


def fundamental_diagram(simulate: Simulate, density: float, width_m: float, measured_s: float) -> tuple[float, float]:
    """Test 4: the density and speed in 10 m of a filled corridor, too far from both ends to feel them."""
    settling_s = 10
    total_s = settling_s + measured_s
    start_m = max(1.6 * weidmann(density), 0.3) * total_s + 5
    length_m = round(start_m + 10 + 0.8 * total_s)
    floor = box(0, 0, length_m, width_m)
    crowds = [crowd(box(x, 0, x + 2, width_m), round(2 * density * width_m)) for x in range(0, length_m - 1, 2)]
    run = simulate(plan([floor], [box(length_m, 0, length_m + 1, width_m)], crowds=crowds, duration_s=total_s))
    x = run.at[round(settling_s * run.fps) :, :, 0]
    within = (x[:-1] >= start_m) & (x[:-1] < start_m + 10)
    return within.sum(1).mean() / (10 * width_m), np.diff(x, axis=0)[within].mean() * run.fps


def reaction_times(simulate: Simulate) -> float:
    """Test 5: the most by which any of ten people misses their own time of 10 to 100 s."""
    delays = np.random.default_rng(5).permutation(np.linspace(10, 100, 10))
    places = [(x, y) for y in (1, 4) for x in np.linspace(1.5, 7, 5)]
    crowds = [
        crowd(box(x - 0.1, y - 0.1, x + 0.1, y + 0.1), 1, delay_s={"min": delay, "max": delay})
        for (x, y), delay in zip(places, delays, strict=True)
    ]
    run = simulate(plan([box(0, 0, 8, 5), box(-1, 2, 0, 3)], [box(-2, 2, -1, 3)], crowds=crowds))
    started_s = np.argmax(np.linalg.norm(run.at - run.at[0], axis=2) > 0.02, axis=0) / run.fps
    own = np.linalg.norm(run.at[0][:, None] - places, axis=2).argmin(1)
    return float(np.abs(started_s - delays[own]).max())


def corner(simulate: Simulate) -> Simulation:
    """Test 6: twenty people turn left in a corridor of 2 m."""
    floor = [box(0, 0, 12, 2), box(10, 0, 12, 12)]
    return simulate(plan(floor, [box(10, 12, 12, 13)], crowds=[crowd(box(0, 0, 6, 2), 20)]))


def walking_speeds(simulate: Simulate) -> dict[str, np.ndarray]:
    """Test 7: the speeds of fifty people of each kind, over 20 m of a wide field."""
    kinds = [
        {"name": name, "speed_m_s": {"mean": (low + high) / 2, "sd": (high - low) / 4, "min": low, "max": high}}
        for name, (low, high) in SPEED_RANGES_M_S.items()
    ]
    people = [{"at": [1, 1.5 + 3 * i], "kind": kinds[i // 50]["name"]} for i in range(200)]
    run = simulate(plan([box(0, 0, 26, 600)], [box(26, 0, 27, 600)], kinds=kinds, people=people))
    speeds = 20 / (run.passing_s(24) - run.passing_s(4))
    return dict(zip(SPEED_RANGES_M_S, speeds[np.argsort(run.at[0, :, 1])].reshape(4, 50), strict=True))


def hall(doors: list[tuple[float, float]], area: shapely.Polygon) -> dict:
    """1,000 people in 30 by 20 m. Each door is 1 m wide; it is given by its west jamb, at a y of 0 or 20."""
    porches = [box(x, y, x + 1, y + (1 if y else -1)) for x, y in doors]
    exits = [box(x, 21, x + 1, 22) if y else box(x, -2, x + 1, -1) for x, y in doors]
    return plan([box(0, 0, 30, 20), *porches], exits, crowds=[crowd(area, 1000)])


def public_space(simulate: Simulate) -> tuple[float, float]:
    """Test 9: the seconds in which the hall empties by four doors, and by two."""
    doors = [(7, 0), (22, 0), (7, 20), (22, 20)]
    four, two = (simulate(hall(doors[:count], box(1, 1, 29, 19))).emptied_s for count in (4, 2))
    return four, two


def allocated_routes(simulate: Simulate) -> int:
    """Test 10: of 23 people in twelve cabins, how many take the exit they were given. For some it is the further."""
    parts, crowds = [box(0, 0, 19, 1.2), box(7.8, 1.2, 9, 15)], []
    for cabin in range(12):
        north, column = cabin < 6, cabin % 6
        is_narrow = north and column == 2
        west, south = 3 * column, 1.3 if north else -5.1
        room = box(west, south, west + (1.7 if is_narrow else 2.9), south + 5)
        parts += [room, box(west + 0.4, 1.2 if north else -0.2, west + 1.3, 1.4 if north else 0)]
        crowds.append(crowd(room, 1 if is_narrow else 2, routes=[{"exit": "1" if column < 4 else "2", "share": 1}]))
    run = simulate(plan(parts, [box(7.8, 15, 9, 16), box(19, 0, 20, 1.2)], crowds=crowds))
    return int((run.exits_taken() == (run.at[0, :, 0] > 11.95)).sum())


def choice_of_route(simulate: Simulate) -> tuple[int, int]:
    """Test 11: how many of a crowd in the west of the hall take the nearer door, and the further."""
    taken = simulate(hall([(21, 20), (27, 20)], box(0, 0, 15, 20))).exits_taken()
    return int((taken == 0).sum()), int((taken == 1).sum())


def bottlenecks(simulate: Simulate) -> tuple[int, int]:
    """Test 12: the most people within 3 m before the first door of 1 m, and before the second, a room further on."""
    parts = [box(0, 0, 10, 10), box(10, 4.5, 15, 5.5), box(15, 0, 25, 10), box(25, 4.5, 26, 5.5)]
    run = simulate(plan(parts, [box(26, 4.5, 27, 5.5)], crowds=[crowd(box(0, 0, 5, 10), 150)]))
    first, second = (
        int(((np.linalg.norm(run.at - (x, 5), axis=2) < 3) & (run.at[:, :, 0] < x)).sum(1).max()) for x in (10, 25)
    )
    return first, second


def large_corner(simulate: Simulate) -> tuple[float, float, float]:
    """Test 15: the seconds for 500 people on 44 m straight, round a corner, and on 75.4 m straight, all 20 m wide."""
    people = {"crowds": [crowd(box(0, -6, 20, 0), 500)], "speed_m_s": {"mean": 1.34, "sd": 0}}
    short, long = (plan([box(0, -6, 20, y)], [box(0, y, 20, y + 1)], **people) for y in (44, 75.4))
    bent = plan([box(0, -6, 20, 34), box(20, 14, 50, 34)], [box(50, 14, 51, 34)], **people)
    return simulate(short).emptied_s, simulate(bent).emptied_s, simulate(long).emptied_s


def level(name: str, z_m: float, *parts: shapely.Polygon) -> dict:
    return {"name": name, "z_m": z_m, "walkable": shapely.union_all(parts).wkt}


def flight(bottom_x: float, top_x: float) -> dict:
    """A stair 2 m wide along the x axis, from the level "low" to the level "high"."""
    ends = (("bottom", "low", bottom_x), ("top", "high", top_x))
    return {key: {"level": name, "from": [x, 0], "to": [x, 2]} for key, name, x in ends}


def stair(simulate: Simulate, goes_up: bool) -> float:
    """Tests 2 and 3: the horizontal speed of a walker of 1.34 m/s on a stair that is 10 m long on its slope."""
    start, end = ("low", -2), ("high", 11)
    (start, start_x), (end, end_x) = (start, end) if goes_up else (end, start)
    run = simulate(
        {
            "levels": [level("low", 0, box(-3, 0, 0, 2)), level("high", 5, box(8.66, 0, 12, 2))],
            "stairs": [flight(0, 8.66)],
            "exits": [{"level": end, "polygon": corners(box(end_x - 0.5, 0, end_x + 0.5, 2))}],
            "people": [{"level": start, "at": [start_x, 1], "speed_m_s": 1.34}],
        }
    )
    return float(8.66 * run.fps / ((run.z > 0) & (run.z < 5)).sum())


def varied_speeds(simulate: Simulate) -> list[float]:
    """Test 8: the seconds in which the three-storey office empties at 0.75, 1 and 1.25 times the usual speeds."""
    office = json.loads(OFFICE.read_text()) | {"delay_s": 0}
    return [simulate(office, "--set", f"demand.speed_factor={factor}").emptied_s for factor in (0.75, 1, 1.25)]


def queue_at_stair(simulate: Simulate) -> tuple[int, float]:
    """Test 13: 150 people take a corridor to a stair up. The most within 4 m of its foot, and its flow a metre."""
    run = simulate(
        {
            "levels": [level("low", 0, box(-17, -3, -12, 5), box(-12, 0, 0, 2)), level("high", 1.7, box(3, 0, 7, 2))],
            "stairs": [flight(0, 3)],
            "exits": [{"level": "high", "polygon": corners(box(6, 0, 7, 2))}],
            "crowds": [crowd(box(-17, -3, -12, 5), 150, level="low")],
        }
    )
    return int((abs(run.at[:, :, 0] + 2) < 2).sum(1).max()), run.outcome["passages"][0]["people_per_s"] / 2


def short_or_level_route(simulate: Simulate) -> int:
    """Test 14: how many of 40 take 22 m over two stairs, rather than 80 m round on the level."""
    round_way = [box(-6, 0, 0, 2), box(-6, 0, -4, 30), box(-6, 28, 22, 30), box(20, 0, 22, 30), box(16, 0, 26, 2)]
    run = simulate(
        {
            "levels": [level("low", 0, *round_way), level("high", 2.5, box(5, 0, 11, 2))],
            "stairs": [flight(0, 5), flight(16, 11)],
            "exits": [{"level": "low", "polygon": corners(box(25, 0, 26, 2))}],
            "crowds": [crowd(box(-6, 0, 0, 6), 40, level="low")],
        }
    )
    return int((np.nanmax(run.z, axis=0) > 2).sum())


def single_file(simulate: Simulate, per_m: float) -> float:
    """Test 16: the speed in a file of that many people a metre, in a passage of 0.5 m."""
    people = [{"at": [x, 0.25]} for x in np.arange(0.5, 80, 1 / per_m)]
    run = simulate(plan([box(0, 0, 80, 0.5)], [box(80, 0, 81, 0.5)], people=people, duration_s=15))
    x = run.at[round(5 * run.fps) :, :, 0]
    return float(np.diff(x, axis=0)[(x[:-1] > 10) & (x[:-1] < 35)].mean() * run.fps)


def streams(simulate: Simulate, parts: list, ends: list, people_per_s: float) -> Simulation:
    """For a minute, people come in at each of the ends, and leave at the one after it; the ends are in pairs."""
    sources = [
        {
            "polygon": corners(end),
            "arrivals": [{"end_s": 60, "count": round(60 * people_per_s)}],
            "routes": [{"exit": str((i ^ 1) + 1)}],
        }
        for i, end in enumerate(ends)
        if len(ends) == 2 or i % 2 == 0
    ]
    return simulate(plan(parts, ends, sources=sources))


def counterflow(simulate: Simulate) -> tuple[float, float]:
    """1.5 people a second each way in a corridor of 4 m. Their speed, and the share who follow one of their own way."""
    run = streams(simulate, [box(0, 0, 24, 4)], [box(0, 0, 2, 4), box(22, 0, 24, 4)], 1.5)
    at = run.at[round(25 * run.fps) : round(60 * run.fps) : round(run.fps)]
    steps, follows = np.diff(at[:, :, 0], axis=0), []
    ways = np.sign(run.last_places()[:, 0] - 12)
    for places in at:
        for person in np.flatnonzero(abs(places[:, 0] - 12) < 6):
            ahead, aside = ((places - places[person]) * ways[person]).T
            ahead[~((ahead > 0) & (abs(aside) < 0.3))] = np.inf
            follows += [ways[ahead.argmin()] == ways[person]] * bool(ahead.min() < 4)
    return float(np.nanmean((steps * ways)[abs(at[:-1, :, 0] - 12) < 6])), float(np.mean(follows))


def crossing(simulate: Simulate) -> float:
    """Two streams of 1.5 people a second cross in corridors of 4 m. Their mean speed in the crossing."""
    ends = [box(-10, -2, -8, 2), box(8, -2, 10, 2), box(-2, -10, 2, -8), box(-2, 8, 2, 10)]
    run = streams(simulate, [box(-10, -2, 10, 2), box(-2, -10, 2, 10)], ends, 1.5)
    at = run.at[:: round(run.fps)]
    return float(np.nanmean(np.linalg.norm(np.diff(at, axis=0), axis=2)[(abs(at[:-1]) < 2).all(2)]))


def opposed_crowds(simulate: Simulate) -> float:
    """The seconds in which two crowds of fifty change rooms through one door of 0.8 m."""
    rooms, ends = [box(-9, -4, -0.1, 4), box(0.1, -4, 9, 4)], [box(9, -4, 10, 4), box(-10, -4, -9, 4)]
    crowds = [crowd(room, 50, routes=[{"exit": str(i + 1)}]) for i, room in enumerate(rooms)]
    return simulate(plan([*rooms, box(-1, -0.4, 1, 0.4)], ends, crowds=crowds)).emptied_s
