"""Seeded random floor plans with people in them: rooms, doors, pillars and furniture, at any angle to the axes."""

import numpy as np
import shapely
from shapely import affinity

SMALLEST_ROOM_M = 3.0
NARROWEST_WAY_M = 0.7
PORCH_M = 1.5


def corners(polygon: shapely.Polygon) -> list[list[float]]:
    return np.round(polygon.exterior.coords[:-1], 4).tolist()


def divide(room: shapely.Polygon, random: np.random.Generator) -> tuple[list, list, list]:
    """Splits a room again and again. Returns the rooms, the walls, and one or two doorways through each wall."""
    low, high = np.reshape(room.bounds, (2, 2))
    axis = int(np.argmax(high - low))
    if high[axis] - low[axis] < 2 * SMALLEST_ROOM_M or (room.area < 80 and random.random() < 0.4):
        return [room], [], []

    def block(across, along):
        x, y = (along, across) if axis else (across, along)
        return shapely.box(x[0], y[0], x[1], y[1])

    cut = random.uniform(low[axis] + SMALLEST_ROOM_M, high[axis] - SMALLEST_ROOM_M)
    half, span = random.choice([0.025, 0.06, 0.12, 0.25]), (low[1 - axis], high[1 - axis])
    rooms, walls, doors = [], [block((cut - half, cut + half), span)], []
    for _ in range(random.integers(1, 3)):
        width = random.uniform(NARROWEST_WAY_M, 1.8)
        start = random.uniform(span[0], span[1] - width)
        doors.append(block((cut - half - 0.01, cut + half + 0.01), (start, start + width)))
    for side in ((low[axis], cut), (cut, high[axis])):
        for whole, part in zip((rooms, walls, doors), divide(block(side, span), random), strict=True):
            whole += part
    return rooms, walls, doors


def porch(size: np.ndarray, random: np.random.Generator) -> tuple[shapely.Polygon, shapely.Polygon]:
    """A passage out through one of the four outer walls, and the exit at its end."""
    axis, far, width = random.integers(2), random.integers(2), random.uniform(0.8, 1.8)
    start = random.uniform(0.3, size[1 - axis] - width - 0.3)

    def stretch(near_m):
        depths = size[axis] + np.array([near_m, PORCH_M]) if far else -np.array([PORCH_M, near_m])
        x, y = ((start, start + width), depths) if axis else (depths, (start, start + width))
        return shapely.box(x[0], y[0], x[1], y[1])

    return stretch(0), stretch(PORCH_M - 0.6)


def obstacle(size: np.ndarray, random: np.random.Generator) -> shapely.Polygon:
    at = shapely.Point(random.uniform(0, size))
    if random.random() < 0.5:
        return at.buffer(random.uniform(0.15, 0.6), quad_segs=random.integers(1, 5))
    table = shapely.box(at.x, at.y, at.x + random.uniform(0.5, 3), at.y + random.uniform(0.3, 1))
    return affinity.rotate(table, random.uniform(0, 180))


def building(random: np.random.Generator) -> tuple[shapely.Polygon, list, list]:
    """The floor, its rooms and its exits. Narrow gaps occur, but no one depends on one."""
    while True:
        size = random.uniform(8, 24, 2)
        outline = shapely.box(0, 0, *size)
        rooms, walls, doors = divide(outline, random)
        porches, exits = zip(*(porch(size, random) for _ in range(random.integers(1, 4))), strict=True)
        solid = shapely.union_all(walls).difference(shapely.union_all(doors))
        solid = shapely.union_all([solid, *(obstacle(size, random) for _ in range(random.integers(0, 9)))])
        floor = shapely.union_all([outline.difference(solid), *porches])
        roomy = floor.buffer(0.01 - NARROWEST_WAY_M / 2)
        apart = shapely.union_all(porches).area > sum(each.area for each in porches) - 1e-6
        if apart and floor.geom_type == roomy.geom_type == "Polygon":
            return floor, rooms, list(exits)


def scenario(seed: int) -> dict:
    """Some people take the nearest exit and some are sent to one, so that streams meet in doorways."""
    random = np.random.default_rng(seed)
    floor, rooms, exits = building(random)
    angle, shift = random.choice([0, random.uniform(0, 90)]), random.uniform(-50, 50, 2)

    def placed(shape):
        return affinity.translate(affinity.rotate(shape, angle, origin=(0, 0)), *shift)

    roomy, crowds = floor.buffer(-NARROWEST_WAY_M / 2), []
    for index in random.permutation(len(rooms))[:5]:
        count = int(min(random.uniform(0.3, 2) * rooms[index].intersection(roomy).area, 60)) + 1
        crowds.append({"polygon": corners(placed(rooms[index])), "count": count})
        if random.random() < 0.5:
            crowds[-1]["routes"] = [{"exit": f"exit {random.integers(len(exits))}", "share": 1}]
    return {
        "walkable": shapely.to_wkt(placed(floor), rounding_precision=4),
        "exits": [{"name": f"exit {i}", "polygon": corners(placed(each))} for i, each in enumerate(exits)],
        "crowds": crowds,
        "speed_m_s": {"mean": 1.34, "sd": 0.26},
        "duration_s": 1200,
    }


def doorway(exit_area: shapely.Polygon, rooms: list, depth_m: float) -> tuple[np.ndarray, np.ndarray]:
    """The line across a porch, that far along it, and the way out."""
    middle, size = np.array(exit_area.centroid.coords[0]), shapely.union_all(rooms).bounds[2:]
    out = (middle > size) * 1.0 - (middle < 0)
    half = np.array([-out[1], out[0]]) * np.diff(np.reshape(exit_area.bounds, (2, 2)), axis=0)[0] / 2
    centre = middle + out * (depth_m - PORCH_M + 0.3)
    return np.array([centre - half, centre + half]), out


def storeys(seed: int) -> dict:
    """Two or three random buildings, each joined to the one below by a stair or a ramp from porch to porch.

    Some ways out have a gate, and a few people on the ground are sent to the top and back, against the stream.
    """
    random = np.random.default_rng([seed, 1])
    scenario = {"levels": [], "stairs": [], "exits": [], "gates": [], "crowds": [], "duration_s": 1800}
    foot = None
    for number in range(random.integers(2, 4)):
        porches = []
        while len(porches) < 2:
            floor, rooms, porches = building(random)
        name, (edge, out) = f"level {number}", doorway(porches[0], rooms, PORCH_M)
        turn, shift = np.eye(2), np.zeros(2)
        if foot:
            (cos, sin), run_m = (-foot[1] @ out, foot[1][0] * out[1] - foot[1][1] * out[0]), random.uniform(4, 7)
            turn = np.array([[cos, -sin], [sin, cos]])
            shift = foot[0].mean(0) + run_m * foot[1] - turn @ edge.mean(0)

        def placed(shape, turn=turn, shift=shift):
            return affinity.affine_transform(shape, [*turn.ravel(), *shift])

        def line(ends, level):
            return {"level": level, **dict(zip(("from", "to"), np.round(ends, 4).tolist(), strict=True))}

        walkable = shapely.to_wkt(placed(floor), rounding_precision=4)
        scenario["levels"].append({"name": name, "z_m": 3 * number, "walkable": walkable})
        if foot:
            ends = {"bottom": line(foot[0], f"level {number - 1}"), "top": line(edge @ turn.T + shift, name)}
            scenario["stairs"].append(ends | {"type": str(random.choice(["stair", "stair", "ramp"]))})
        for porch_area in [] if foot else porches[:1] + porches[2:]:
            scenario["exits"].append({"level": name, "polygon": corners(porch_area)})
            if random.random() < 0.6:
                service = {"service_s": {"min": 1, "max": 2.5}}
                scenario["gates"].append(line(doorway(porch_area, rooms, 0.08)[0], name) | service)
        edge, out = doorway(porches[1], rooms, PORCH_M)
        foot = edge @ turn.T + shift, turn @ out
        roomy = floor.buffer(-NARROWEST_WAY_M / 2)
        for index in random.permutation(len(rooms))[:2]:
            count = int(min(random.uniform(0.3, 1.5) * rooms[index].intersection(roomy).area, 30)) + 1
            scenario["crowds"].append({"level": name, "polygon": corners(placed(rooms[index])), "count": count})
    summit = {"level": name, "at": np.round(placed(roomy).representative_point().coords[0], 4).tolist()}
    scenario["crowds"].append(scenario["crowds"][0] | {"count": 4, "routes": [{"via": [summit]}]})
    return scenario
