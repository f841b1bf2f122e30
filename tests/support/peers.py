"""Stand-ins for Vadere, Menge and UMANS, which no package registry has.

Each reads an export as that simulator's source code does, asserts what it would refuse, lets people walk straight from
goal to goal without avoiding each other, and writes the result in the simulator's own format. They also have the habits
that showed when the exports were run in the real programs.
"""

import json
import shutil
import struct
from xml.etree import ElementTree

import numpy as np
import shapely


def point(element, x="x", y="y"):
    return np.array([float(element.get(x)), float(element.get(y))])


def steps(at, goal, stride_m):
    """The places after each stride, of which the last is the goal."""
    count = max(int(np.ceil(np.linalg.norm(goal - at) / stride_m)), 1)
    return list(np.linspace(at, goal, count + 1)[1:])


def vadere_shape(shape):
    if shape["type"] == "POLYGON":
        return shapely.Polygon([(corner["x"], corner["y"]) for corner in shape["points"]])
    return shapely.box(shape["x"], shape["y"], shape["x"] + shape["width"], shape["y"] + shape["height"])


def vadere_topography(folder):
    return json.loads((folder / "scenarios/throng.scenario").read_text())["scenario"]["topography"]


def vadere_floor(folder):
    topography = vadere_topography(folder)
    bounds = topography["attributes"]["bounds"]
    assert (bounds["x"], bounds["y"]) == (0, 0)
    inside = vadere_shape(bounds | {"type": "RECTANGLE"}).buffer(-topography["attributes"]["boundingBoxWidth"])
    return inside - shapely.union_all([vadere_shape(obstacle["shape"]) for obstacle in topography["obstacles"]])


def vadere_falls_short(target, floor):
    """Its people keep half a metre from the wall behind an exit."""
    corners = np.array((vadere_shape(target["shape"]) & floor).minimum_rotated_rectangle.exterior.coords)
    depth_m = np.linalg.norm(np.diff(corners, axis=0), axis=1).min()
    return target["absorber"]["enabled"] and 0.5 - depth_m > target["absorber"]["deletionDistance"]


def run_vadere(folder):
    topography, floor = vadere_topography(folder), vadere_floor(folder)
    scenario = json.loads((folder / "scenarios/throng.scenario").read_text())["scenario"]
    ids = [element["id"] for kind in ("obstacles", "targets", "sources") for element in topography[kind]]
    assert len(set(ids)) == len(ids)
    targets, waited_at = {target["id"]: target for target in topography["targets"]}, set()
    rows = ["pedestrianId simTime endTime-PID1 startX-PID1 startY-PID1 endX-PID1 endY-PID1 targetId-PID2"]
    for person, source in enumerate(topography["sources"], 1):
        at = np.array(vadere_shape(source["shape"]).centroid.coords[0])
        time_s, step_s = source["spawner"]["constraintsTimeStart"], 0.5
        for target in map(targets.get, source["targetIds"]):
            way = steps(at, np.array(vadere_shape(target["shape"]).centroid.coords[0]), 0.6)
            waits = target["waiter"]["enabled"]
            if waits:
                assert target["id"] not in waited_at, "people who share a waiting target wait for each other"
                waited_at.add(target["id"])
            is_stuck = (waits and target["parallelEvents"] == 0) or vadere_falls_short(target, floor)
            if is_stuck:
                step_s += person % 30 / 100
                way += [way[-1]] * (int((scenario["attributesSimulation"]["finishTime"] - time_s) / step_s) - len(way))
            for to in way:
                rows.append(f"{person} {time_s} {time_s + step_s} {at[0]} {at[1]} {to[0]} {to[1]} {target['id']}")
                at, time_s = to, time_s + step_s
            time_s += target["waiter"]["distribution"]["updateFrequency"] if waits else 0
            if is_stuck or target["absorber"]["enabled"]:
                break
    output = folder / "output/throng_2026-05-01"
    output.mkdir(parents=True)
    shutil.copy(folder / "scenarios/throng.scenario", output)
    (output / "postvis.traj").write_text("\n".join(rows) + "\n")
    return output / "postvis.traj"


def umans_solids(folder):
    obstacles = ElementTree.parse(folder / "simulation.xml").findall("World/Obstacles/Obstacle")
    return shapely.union_all([shapely.Polygon([point(corner) for corner in obstacle]) for obstacle in obstacles])


def run_umans(folder):
    simulation = ElementTree.parse(folder / "simulation.xml").getroot()
    step_s, output = float(simulation.get("delta_time")), folder / "output"
    output.mkdir()
    for agent in simulation.findall("Agents/Agent"):
        assert agent.find("Policy").get("id") == simulation.find("Policies/Policy").get("id")
        at, start_s = point(agent.find("pos")), float(agent.get("start_time"))
        way = [at, *steps(at, point(agent.find("goal")), float(agent.get("pref_speed")) * step_s)]
        rows = (f"{start_s + k * step_s:.6g},{x:.6g},{y:.6g}\n" for k, (x, y) in enumerate(way))
        (output / f"output_{agent.get('id')}.csv").write_text("".join(rows))
    return output


def menge_rings(folder):
    obstacles = ElementTree.parse(folder / "scene.xml").findall("ObstacleSet/Obstacle[@closed='1']")
    return [shapely.LinearRing([point(corner, "p_x", "p_y") for corner in obstacle]) for obstacle in obstacles]


def menge_road_map(folder):
    """Its vertices, and its edges as pairs of indices."""
    numbers = np.array((folder / "roadmap.txt").read_text().split(), float)
    count = int(numbers[0])
    vertices, edges = numbers[1 : 1 + 3 * count].reshape(-1, 3), numbers[2 + 3 * count :].reshape(-1, 2).astype(int)
    assert len(edges) == numbers[1 + 3 * count]
    assert list(np.bincount(edges.ravel(), minlength=count)) == list(vertices[:, 0])
    return vertices[:, 1:], edges


def menge_way(behaviour, name, at, stride_m, step_s):
    """An agent's place in each frame, until it reaches a final state."""
    way = [at]
    while True:
        state = behaviour.find(f"State[@name='{name}']")
        action, selector = state.find("Action[@type='teleport']"), state.find("GoalSelector")
        if action is not None:
            way.append(point(action, "x_value", "y_value"))
        if state.get("final") == "1":
            return way
        (transition,) = behaviour.findall(f"Transition[@from='{name}']")
        if transition[0].get("type") == "timer":
            way += [way[-1]] * (round(float(transition[0].get("value")) / step_s) - 1)
        else:
            goal = behaviour.find(f"GoalSet[@id='{selector.get('goal_set')}']/Goal[@id='{selector.get('goal')}']")
            way += steps(way[-1], point(goal), stride_m)
        name = transition.get("to")


def scb(ways, version="2.1", step_s=0.1):
    """An SCB file of the agents' ways, each of which is drawn out to the length of the longest."""
    longest = max(map(len, ways))
    places = np.array([way + [way[-1]] * (longest - len(way)) for way in ways]).swapaxes(0, 1)
    frames = np.full((*places.shape[:2], {"1.0": 3, "2.0": 3, "2.2": 8}.get(version, 4)), 7, np.float32)
    frames[..., [0, 2 if version == "2.4" else 1]] = places
    header = b"" if version == "1.0" else struct.pack(f"f{len(ways)}I", step_s, *[1] * len(ways))
    return version.encode() + b"\0" + struct.pack("i", len(ways)) + header + frames.tobytes()


def run_menge(folder):
    project = ElementTree.parse(folder / "project.xml").getroot()
    scene, behaviour = (ElementTree.parse(folder / project.get(part)) for part in ("scene", "behavior"))
    step_s, ways = float(project.get("timeStep")), []
    for group in scene.findall("AgentGroup"):
        profile = scene.find(f"AgentProfile[@name='{group.find('ProfileSelector').get('name')}']/Common")
        at, stride_m = point(group.find("Generator/Agent"), "p_x", "p_y"), float(profile.get("pref_speed")) * step_s
        ways.append(menge_way(behaviour, group.find("StateSelector").get("name"), at, stride_m, step_s))
    whole = scb(
        [way[: int(float(project.get("duration")) / step_s)] for way in ways], project.get("scbVersion"), step_s
    )
    (folder / project.get("output")).write_bytes(whole[:-8191])  # it never flushes
    return folder / project.get("output")
