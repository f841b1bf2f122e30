"""export --to scenario, on crowds whose wishes are known."""

import json
import shutil
from pathlib import Path

import jsonschema
import numpy as np
import pytest
import shapely
from scenes import Camera, Walk, stream, walk

DATA = Path(__file__).resolve().parents[2] / "data"
FPS = 4


def schema(name):
    content = json.loads((DATA / "schemas" / f"{name}.schema.json").read_text())
    jsonschema.Draft202012Validator.check_schema(content)
    return jsonschema.Draft202012Validator(content)


def assert_can_be_simulated(scenario):
    schema("scenario").validate(scenario)
    floor = shapely.from_wkt(scenario["walkable"])
    assert floor.is_valid and floor.geom_type == "Polygon"
    exits, sources, people = (scenario.get(key, []) for key in ("exits", "sources", "people"))
    for gate in exits + sources:
        area = shapely.Polygon(gate["polygon"])
        assert area.area == pytest.approx(area.convex_hull.area) and floor.contains(area.centroid)
        assert area.buffer(-0.2).area > 0, "a gate is at least a body deep"
    names = {None} | {item["name"] for item in exits + sources + scenario.get("flows", [])}
    for owner in sources + scenario.get("crowds", []):
        routes = owner.get("routes", [{"share": 1}])
        assert sum(route["share"] for route in routes) == pytest.approx(1, abs=1e-4)
        assert all({route.get("exit"), route.get("flow")} <= names for route in routes)
    for person in people:
        assert {person.get("exit"), person.get("source")} <= names and ("exit" in person or "via" in person)
        assert all(floor.contains(shapely.Point(stop["at"]).buffer(0.15)) for stop in [person, *person.get("via", [])])
    assert sum(scenario.get("group_sizes", [1])) == pytest.approx(1, abs=1e-4)


def arrivals(source):
    return sum(interval["count"] for interval in source.get("arrivals", []))


def everyone(scenario):
    alone = sum("source" not in person for person in scenario.get("people", []))
    return alone + sum(map(arrivals, scenario.get("sources", []))) + sum(c["count"] for c in scenario.get("crowds", []))


def nearest(gates, place):
    return min(gates, key=lambda gate: shapely.Polygon(gate["polygon"]).distance(shapely.Point(place)))


@pytest.fixture
def export(throng, tmp_path):
    def run(folder, *options):
        throng("export", folder, "--to", "scenario", "-o", tmp_path / "scenario.json", "--force", *options)
        scenario = json.loads((tmp_path / "scenario.json").read_text())
        assert_can_be_simulated(scenario)
        return scenario

    return run


@pytest.fixture(scope="module")
def junction(observe):
    """From the west, 30 people go east and 10 north. Eight pairs come the other way, and one person waits."""
    walks = []
    for i in range(40):
        y = 0.4 + 1.2 * (i * 0.618 % 1)
        way = [(0, y), (20, y)] if i % 4 else [(0, y), (9 + y, y), (9 + y, 12)]
        walks.append(walk(*way, start_s=3 + 3 * i, speed_m_s=1.2 + 0.05 * (i % 5)))
    walks += [walk((20, y), (0, y), start_s=5 + 14 * i, speed_m_s=1.3) for i in range(8) for y in (-2.6, -2)]
    return observe([*walks, Walk([0, 6, 36, 45], [(3, -0.6), (10, -0.6), (10, -0.6), (20, -0.6)])], 145)


def test_sources_exits_and_shares_are_those_of_the_walks(export, junction):
    scenario = export(junction)
    west, east = (nearest(scenario["sources"], place) for place in [(0, 1), (20, -2)])
    assert (len(scenario["sources"]), len(scenario["exits"]), everyone(scenario)) == (2, 3, 57)
    assert (arrivals(west), arrivals(east)) == (40, 16)
    assert west["arrivals"][:2] == [{"start_s": 0, "end_s": 10, "count": 3}, {"start_s": 10, "end_s": 20, "count": 3}]
    exits = [nearest(scenario["exits"], place)["name"] for place in [(20, 1), (10, 12)]]
    assert [(route["exit"], route["share"]) for route in west["routes"]] == list(zip(exits, [0.75, 0.25], strict=True))
    assert scenario["speed_m_s"]["mean"] == pytest.approx(1.3, abs=0.02)
    assert scenario["speed_m_s"]["sd"] == pytest.approx(0.06, abs=0.02)
    assert scenario["group_sizes"] == pytest.approx([41 / 49, 8 / 49], abs=0.03)
    assert len(scenario["flows"]) >= 2


def test_the_floor_is_where_people_walked_and_only_a_chosen_wait_is_kept(export, junction):
    scenario = export(junction)
    floor = shapely.from_wkt(scenario["walkable"])
    assert floor.contains(shapely.multipoints(np.loadtxt(junction / "trajectories.txt")[:, 2:4]))
    assert not floor.intersects(shapely.multipoints([(3, 8), (17, 8), (10, -4)]))
    [waiter] = [person for person in scenario["people"] if "via" in person]
    assert (waiter["id"], waiter["at"], waiter["start_s"]) == (57, [3, -0.6], 0)
    assert waiter["via"] == [{"at": [10, -0.6], "wait_s": pytest.approx(30, abs=1)}]


def test_a_period_starts_people_where_they_were_and_sends_them_on(export, junction):
    scenario = export(junction, "--start", 20, "--end", 32)
    people = {person["id"]: person for person in scenario["people"]}
    assert (scenario["observed"]["start_s"], scenario["observed"]["end_s"]) == (20, 32)
    assert people[6]["at"][0] == pytest.approx(2 * 1.2) and people[6]["start_s"] == 0
    assert people[8]["start_s"] == 4 and people[8]["exit"] == nearest(scenario["exits"], (20, 1))["name"]
    assert people[57]["stay"]


def test_resampling_keeps_the_demand_and_drops_the_single_arrivals(export, junction):
    scenario = export(junction, "--set", "scenario.arrivals=resampled")
    assert everyone(scenario) == 57 and [person["id"] for person in scenario["people"]] == [57]


def test_a_track_that_breaks_off_in_mid_floor_makes_no_exit(observe, export):
    walks = [Walk([2 + i, 18 + i], [(0, y), (20, y)]) for i, y in enumerate(np.linspace(-5, 5, 20))]
    broken = [Walk([5, 13], [(0, 0.1), (10, 0.1)]), Walk([14, 21], [(11.2, 0.1), (20, 0.1)])]
    scenario = export(observe(walks + broken, 45))
    assert all(shapely.Polygon(each["polygon"]).centroid.x > 18 for each in scenario["exits"])
    assert next(person for person in scenario["people"] if person["id"] == 21)["via"] == [{"at": [10, 0.1]}]


def test_a_queue_gives_neither_its_crawl_nor_its_waits_and_its_door_stays_narrow(observe, export):
    rng = np.random.default_rng(1)
    starts = [(x, y) for y in np.arange(1, 5, 0.5) for x in np.arange(-2, 2.1, 0.5)]
    walks = [
        Walk([0, 2 + 0.8 * i, 4 + 0.8 * i], [start, (lane, 0.2), (lane, -1.2)])
        for i, (start, lane) in enumerate(zip(starts, rng.uniform(-0.1, 0.1, len(starts)), strict=True))
    ]
    scenario = export(observe(walks, 62))
    assert scenario["observed"]["speed"] == "assumed" and scenario["speed_m_s"]["mean"] == 1.34
    assert not any("via" in person for person in scenario["people"])
    assert shapely.from_wkt(scenario["walkable"]).intersection(shapely.LineString([(-5, -0.5), (5, -0.5)])).length < 0.9


def test_starts_in_a_wall_or_in_each_other_are_moved_and_named(observe, export, throng, tmp_path):
    walks = [walk((1, y), (9, 1)) for y in (-0.4, 1, 1.02, 2)]
    scenario = export(observe(walks, 8, {"walkable": "POLYGON ((0 0, 10 0, 10 3, 0 3, 0 0))"}))
    assert np.diff([person["at"][1] for person in scenario["people"]]).min() >= 0.3
    assert any(
        "3 starts were moved" in note and "person 1 at 0.0 s, by 0.60 m" in note
        for note in scenario["observed"]["notes"]
    )
    elsewhere = observe(walks, 8, {"walkable": "POLYGON ((0 20, 10 20, 10 23, 0 20))"})
    done = throng("export", elsewhere, "--to", "scenario", "-o", tmp_path / "none.json", status=1)
    assert "outside the walkable area" in done.stderr


def test_flows_and_counts_alone_give_the_same_demand(observe, export):
    east = stream((0, 2), (24, 2), width_m=3, people_per_s=2, duration_s=40)
    west = stream((24, -2), (0, -2), width_m=3, people_per_s=1, duration_s=20, speed_m_s=1)
    scenario = export(observe(east + west, 40), "--set", "scenario.demand=flows")
    sources = [nearest(scenario["sources"], place) for place in [(0, 2), (24, -2)]]
    assert "people" not in scenario and "group_sizes" not in scenario
    assert sum(crowd["count"] for crowd in scenario["crowds"]) == pytest.approx(2 * 24 / 1.3 + 24, rel=0.1)
    assert arrivals(sources[0]) == pytest.approx(80, rel=0.15)
    assert everyone(scenario) == pytest.approx(len(east + west), rel=0.12)
    assert sum(interval["count"] for interval in sources[1]["arrivals"] if interval["start_s"] >= 30) == 0
    assert sources[0]["routes"][0]["exit"] == nearest(scenario["exits"], (24, 2))["name"]
    assert min(np.ptp(gate["polygon"], axis=0)[1] for gate in scenario["exits"]) > 2.5


def test_a_surge_arrives_in_full_and_a_crowd_that_does_not_slow_wants_its_own_speed(observe, export):
    thin = stream((0, 0), (30, 0), width_m=4, people_per_s=2, duration_s=15, speed_m_s=0.8, speed_sd=0)
    surge = stream((0, 0), (30, 0), width_m=4, people_per_s=5, duration_s=15, speed_m_s=0.8, speed_sd=0, seed=1)
    walks = thin + [walker for walker in surge if walker.times_s[0] > -10]
    scenario = export(observe(walks, 15), "--set", "scenario.demand=flows")
    assert arrivals(scenario["sources"][0]) == pytest.approx(7 * 15, rel=0.1)
    assert scenario["speed_m_s"]["mean"] == pytest.approx(0.8, rel=0.1)


def test_a_circling_crowd_follows_its_closed_flow_round_an_obstacle(observe, export):
    times_s = np.arange(0, 21, 0.25)
    walks = []
    for i in range(120):
        radius = 4 + 3 * (i * 0.618 % 1)
        angles = i + times_s / radius
        walks.append(Walk(times_s, radius * np.c_[np.cos(angles), np.sin(angles)]))
    scenario = export(observe(walks, 20))
    [flow] = scenario["flows"]
    assert flow["closed"] and "exits" not in scenario and everyone(scenario) == 120
    assert all(crowd["routes"] == [{"flow": flow["name"], "share": 1}] for crowd in scenario["crowds"])
    assert flow["speed_m_s"]["mean"] > 1.1 * flow["observed_speed_m_s"]
    assert not shapely.from_wkt(scenario["walkable"]).intersects(shapely.Point(0, 0).buffer(3))


def test_real_footage_gives_a_scenario_that_is_marked_as_estimated(export, vtest_run):
    scenario = export(vtest_run)
    assert scenario["observed"]["scale"]["estimated"] and 0.8 < scenario["speed_m_s"]["mean"] < 1.5
    assert everyone(scenario) == json.loads((vtest_run / "run.json").read_text())["summary"]["people_tracked"]


@pytest.mark.parametrize("demand", ["tracks", "flows"])
def test_a_run_of_format_version_1_still_opens(export, demand):
    scenario = export(DATA / "samples" / "run-v1", "--set", f"scenario.demand={demand}")
    assert everyone(scenario) == pytest.approx(12, abs=0 if demand == "tracks" else 2)
    assert (len(scenario["flows"]), scenario["lines"][0]["name"]) == (2, "middle")


@pytest.mark.parametrize(
    ("name", "spoil", "message"),
    [
        ("run.json", None, "is not a run folder"),
        ("run.json", lambda content: content.replace(b'"format_version": 1', b'"format_version": 2'), "use a newer"),
        ("groups.txt", None, "groups.txt: is missing from the run"),
        ("field.npz", lambda content: content[: len(content) // 2], "field.npz: is damaged"),
        ("trajectories.txt", lambda content: content[:-12], "trajectories.txt:"),
        ("trajectories.txt", lambda content: content[: content.index(b"\n9 ") + 1], "has 8 of the run's 12 people"),
    ],
)
def test_a_damaged_run_gets_one_line_and_no_scenario(throng, tmp_path, name, spoil, message):
    path = shutil.copytree(DATA / "samples" / "run-v1", tmp_path / "run") / name
    path.write_bytes(spoil(path.read_bytes())) if spoil else path.unlink()
    done = throng("export", path.parent, "--to", "scenario", "-o", tmp_path / "scenario.json", status=1)
    assert message in done.stderr and done.stderr.count("\n") == 1
    assert [entry.name for entry in tmp_path.iterdir()] == ["run"]


def test_an_edited_scenario_is_not_overwritten_and_an_unknown_kind_is_misuse(throng, tmp_path):
    (tmp_path / "mine.json").write_text("edited")
    words = "export", DATA / "samples" / "run-v1", "-o", tmp_path / "mine.json"
    assert "--force" in throng(*words, "--to", "scenario", status=1).stderr
    assert "give scenario" in throng(*words, "--to", "film", status=2).stderr
    assert (tmp_path / "mine.json").read_text() == "edited"


def test_the_schemas_take_the_smallest_files_and_refuse_a_misspelt_key():
    corridor = json.loads((DATA / "samples" / "corridor.scene.json").read_text())
    for scene in {}, corridor, Camera().scene(), {"zones": [{"polygon_px": [[0, 0], [9, 0], [9, 9]]}]}:
        schema("scene").validate(scene)
    square = [[0.5, 0.5], [1.5, 0.5], [1.5, 1.5], [0.5, 1.5]]
    crowd = {"polygon": square, "count": 1, "speed_m_s": {"mean": 1.33, "sd": 0}}
    smallest = {"walkable": corridor["walkable"], "exits": [{"name": "east", "polygon": square}], "crowds": [crowd]}
    schema("scenario").validate(smallest | {"duration_s": 60})
    assert not schema("scene").is_valid({"zone": []})
    assert not schema("scenario").is_valid(smallest | {"exit": []})


@pytest.mark.parametrize("seed", range(4))
def test_any_few_wanderers_give_a_scenario_that_accounts_for_them(observe, export, seed):
    """Of any size, with people who stand, and far from the origin as on a map grid."""
    rng = np.random.default_rng(seed)
    size_m, origin = 10 ** rng.uniform(0.3, 2), rng.choice([0, 5e6])
    walks = []
    for _ in range(rng.integers(1, 25)):
        steps = rng.normal(0, 5, (4, 2)) * (rng.random((4, 1)) < 0.7)
        walks.append(Walk(rng.uniform(0, 25) + 6 * np.arange(4), origin + rng.uniform(0, size_m, 2) + steps.cumsum(0)))
    assert everyone(export(observe(walks, 30))) == len(walks)
