"""Exports to other tools: run in the real client where PyPI has one, and read back."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import jupedsim
import jupedsim_scenarios
import numpy as np
import pedpy
import peers
import pytest
import shapely
from runs import run_json, tracks_of, warnings_of
from scipy.sparse import coo_array, csgraph
from scipy.spatial.distance import pdist

QUICK = "--only", "tracks"
NAME = 'Tür "A" <b> & \'c\' \\ """'
# On a map grid, where single precision fails, and from a run's 30th second.
FAR, START_S = np.array([500_000, 5_600_000]), 30
HALL = shapely.Polygon([(0, 0), (12, 0), (12, 3), (6, 3), (6, 8), (0, 8)], [[(2, 5), (3, 5), (3, 6), (2, 6)]])


def far(shape):
    return shapely.transform(shape, lambda places: places + FAR)


def corners(*box):
    return (np.array(shapely.box(*box).exterior.coords[:-1]) + FAR).tolist()


def person(number, x, y, **more):
    return {"id": number, "at": [FAR[0] + float(x), FAR[1] + float(y)], "speed_m_s": 1.2, **more}


PEOPLE = [
    person(1, 1, 1, exit=NAME),
    person(2, 1.05, 1, exit=NAME),
    person(3, 1, 2, start_s=3, exit=NAME, via=[{"at": person(0, 4, 2)["at"], "wait_s": 4}]),
    person(4, 5, 7, start_s=5, via=[{"at": person(0, 5, 4)["at"]}]),
]


@pytest.fixture(scope="module")
def scenario(tmp_path_factory):
    """Two people who touch, one who waits on the way, one who vanishes at a waypoint, and an exit 5 cm deep."""
    path = tmp_path_factory.mktemp("hall") / "hall.json"
    exits = [{"name": NAME, "polygon": corners(11.95, 0, 12, 3)}]
    observed = {"start_s": START_S, "end_s": START_S + 20}
    path.write_text(
        json.dumps(
            {"walkable": far(HALL).wkt, "exits": exits, "people": PEOPLE, "duration_s": 40, "observed": observed}
        )
    )
    return path


@pytest.fixture
def export(throng, tmp_path):
    def run(source, kind, *options, name="export"):
        run.said = throng("export", source, "--to", kind, "-o", tmp_path / name, *options).stdout
        return tmp_path / name

    return run


@pytest.fixture(scope="module")
def observed(analyze, tmp_path_factory):
    """A run of twelve people who walk down a corridor from its 20th second on."""
    folder = tmp_path_factory.mktemp("corridor")
    rows = [
        f"{i + 1},{200 + 20 * i + k},{0.3 + 0.13 * k:.2f},{0.6 + 0.9 * (i % 3):.1f}"
        for i in range(12)
        for k in range(89)
    ]
    (folder / "tracks.csv").write_text("\n".join(["id,frame,x_m,y_m", *rows]))
    lines = [{"name": NAME, "from": [6, 0], "to": [6, 3]}]
    (folder / "scene.json").write_text(json.dumps({"walkable": shapely.box(0, 0, 12, 3).wkt, "lines": lines}))
    return analyze(folder / "tracks.csv", "--fps", 10, "--scene", folder / "scene.json")


def replay(folder):
    done = subprocess.run([sys.executable, folder / "run.py"], capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    replay.said = done.stdout
    return folder / "trajectories.sqlite"


def test_jupedsim_runs_an_observed_crowd_to_the_end_and_its_result_validates(
    throng, analyze, export, observed, tmp_path
):
    moved = shutil.move(replay(export(observed, "jupedsim")), tmp_path / "elsewhere.sqlite")
    assert "12 people have left" in replay.said and "time is up" not in replay.said
    result = analyze(moved)
    assert sorted(track[0, 0] for track in tracks_of(result).values()) == pytest.approx(range(20, 44, 2), abs=0.11)
    assert shapely.from_wkt(json.loads((result / "scene.json").read_text())["walkable"]).area == 36
    throng("validate", observed, result, "-o", tmp_path / "verdict")


def test_jupedsims_scenario_runner_takes_the_folder(export, observed):
    result = jupedsim_scenarios.run_scenario(jupedsim_scenarios.load_scenario(str(export(observed, "jupedsim"))))
    assert result.success and result.agents_evacuated == 12
    result.cleanup()


def test_people_who_touch_are_moved_apart_and_that_is_reported(export, scenario):
    folder = export(scenario, "jupedsim")
    assert "2 people touched" in export.said and "was made a body deep" in export.said
    people = [json.loads(line) for line in (folder / "people.jsonl").read_text().splitlines()]
    assert 0.3 < pdist([one["at"] for one in people[:2]])[0] < 0.35
    assert [gate["name"] for gate in json.loads((folder / "scenario.json").read_text())["exits"].values()] == [NAME]


def test_an_exit_of_5_cm_is_exported_a_body_deep_and_jupedsims_people_get_out_by_it(export, scenario):
    replay(export(scenario, "jupedsim"))
    assert "4 people have left" in replay.said and "time is up" not in replay.said
    targets = peers.vadere_topography(export(scenario, "vadere", name="vadere"))["targets"]
    gate = max((peers.vadere_shape(target["shape"]) for target in targets), key=lambda shape: shape.bounds[2])
    assert (gate & peers.vadere_floor(export(scenario, "vadere", name="again"))).area / 3 >= 0.3


def test_the_way_that_a_scenarios_rings_wind_changes_no_export(export, scenario, tmp_path):
    content = json.loads(scenario.read_text())
    exits = [gate | {"polygon": gate["polygon"][::-1]} for gate in content["exits"]]
    for index, floor in enumerate([shapely.orient_polygons(HALL), shapely.orient_polygons(HALL).reverse()]):
        (tmp_path / "wound.json").write_text(json.dumps(content | {"walkable": far(floor).wkt, "exits": exits}))
        wall, pillar = peers.menge_rings(export(tmp_path / "wound.json", "menge", name=f"menge{index}"))
        assert not wall.is_ccw and pillar.is_ccw
        assert shapely.Polygon(wall, [pillar]).area == pytest.approx(HALL.area)


def test_a_newcomer_steps_aside_for_someone_who_stands_in_their_place(export, scenario, tmp_path):
    people = [person(1, 1, 1, stay=True), person(2, 1, 1, start_s=1, exit=NAME)]
    (tmp_path / "blocked.json").write_text(json.dumps(json.loads(scenario.read_text()) | {"people": people}))
    replay(export(tmp_path / "blocked.json", "jupedsim"))
    assert "1 would have touched someone" in replay.said and "time is up" not in replay.said


@pytest.mark.parametrize(
    ("kind", "simulate"),
    [("jupedsim", replay), ("vadere", peers.run_vadere), ("menge", peers.run_menge), ("umans", peers.run_umans)],
)
def test_a_result_comes_back_in_our_places_and_on_our_clock(analyze, export, scenario, kind, simulate):
    run = analyze(simulate(export(scenario, kind)), *QUICK)
    assert not re.search("still there|cut off|are missing", warnings_of(run))
    tracks = sorted(tracks_of(run).values(), key=lambda track: track[0, 0])
    assert len(tracks) == len(PEOPLE)
    for track, one in zip(tracks, PEOPLE, strict=True):
        assert track[0] == pytest.approx([START_S + one.get("start_s", 0), *one["at"]], abs=0.2, rel=0)
        assert (
            track[-1, 1] - FAR[0] > 11.5
            if "exit" in one
            else np.linalg.norm(track[-1, 1:] - one["via"][0]["at"]) < 0.75
        )
    waited_s = np.sum(np.linalg.norm(np.diff(tracks[2][:, 1:], axis=0), axis=1) < 0.01) / 10
    assert waited_s == pytest.approx(0 if kind == "umans" else 4, abs=0.2)
    assert ("waypoints and flows of 1 person are left out" in export.said) == (kind == "umans")


@pytest.fixture
def alarmed(scenario, tmp_path):
    """Six people, side by side, who set off at an alarm after 8 s."""
    people = [person(i + 1, 1 + 0.4 * (i // 3), 0.6 + 0.4 * (i % 3), exit=NAME) for i in range(6)]
    changes = {"people": people, "events": [{"type": "alarm", "time_s": 8}]}
    (tmp_path / "alarm.json").write_text(json.dumps(json.loads(scenario.read_text()) | changes))
    return tmp_path / "alarm.json"


@pytest.mark.parametrize("kind", ["vadere", "menge", "umans"])
def test_everyone_waits_for_the_alarm_and_then_leaves(analyze, export, alarmed, kind):
    tracks = tracks_of(analyze(getattr(peers, f"run_{kind}")(export(alarmed, kind)), *QUICK)).values()
    assert len(tracks) == 6
    for track in tracks:
        assert track[track[:, 1] - track[0, 1] > 0.3][0, 0] - START_S == pytest.approx(8.5, abs=0.6)
        assert track[-1, 1] - FAR[0] > 11.5 and track[-1, 0] - START_S < 20
    assert ("(6 people) appear only when they set off" in export.said) == (kind == "umans")
    assert "waypoints" not in export.said


@pytest.mark.parametrize(("right", "wrong"), [('Events": 1', 'Events": 0'), ('Distance": 0.3', 'Distance": 0.1')])
def test_a_stall_in_vadere_is_counted_though_the_last_steps_end_apart(analyze, export, alarmed, right, wrong):
    folder = export(alarmed, "vadere")
    path = folder / "scenarios/throng.scenario"
    path.write_text(json.dumps(json.loads(path.read_text())).replace(right, wrong))
    assert "ends with 6 people still there" in warnings_of(analyze(peers.run_vadere(folder), *QUICK))


def test_vaderes_output_folder_can_be_moved_and_the_users_offset_overrules(analyze, export, scenario, tmp_path):
    result = peers.run_vadere(export(scenario, "vadere"))
    moved = Path(shutil.move(result.parent, tmp_path / "moved")) / result.name
    assert tracks_of(analyze(moved, "--time-offset", 5, *QUICK))[3][0] == pytest.approx(
        [8, *PEOPLE[2]["at"]], rel=0, abs=0.01
    )


def test_a_result_that_lacks_some_of_the_people_or_its_record_says_so(analyze, export, scenario):
    result = peers.run_umans(export(scenario, "umans"))
    (result / "output_2.csv").unlink()
    assert "Only 3 of the 4 people" in warnings_of(analyze(result, *QUICK))
    (result.parent / "throng-export.ini").unlink()
    assert "taken as they stand" in warnings_of(analyze(result, *QUICK))


def test_vadere_and_umans_get_solids_that_leave_exactly_the_floor(export, scenario):
    floor = shapely.transform(peers.vadere_floor(export(scenario, "vadere")), lambda places: places - 0.5)
    assert (floor ^ HALL).area < 1e-6
    solids = peers.umans_solids(export(scenario, "umans", name="umans"))
    assert (shapely.transform(solids.envelope - solids, lambda places: places + np.array((6, 4))) ^ HALL).area < 1e-6


def test_pedpy_reads_the_vadere_floor_and_agrees_on_its_footsteps(analyze, export, observed):
    folder = export(observed, "vadere")
    assert pedpy.load_walkable_area_from_vadere_scenario(folder / "scenarios/throng.scenario").area == 36
    result = peers.run_vadere(folder)
    theirs = pedpy.load_trajectory_from_vadere(trajectory_file=result, frame_rate=10).data.query("id == 5")
    ours = tracks_of(analyze(result, *QUICK))[5]
    assert ours[: len(theirs), 1:] + 0.5 == pytest.approx(theirs[["x", "y"]].to_numpy(), abs=1e-3)


def test_menges_walls_wind_its_way_and_its_road_map_serves_the_whole_floor(export, scenario):
    folder = export(scenario, "menge")
    wall, pillar = peers.menge_rings(folder)
    assert not wall.is_ccw and pillar.is_ccw
    clear = shapely.Polygon(wall, [pillar]).buffer(-0.15)
    vertices, edges = peers.menge_road_map(folder)
    assert shapely.covers(clear, shapely.linestrings(vertices[edges])).all()
    graph = coo_array((np.ones(len(edges)), edges.T), (len(vertices),) * 2)
    assert csgraph.connected_components(graph, directed=False)[0] == 1
    for at in np.random.default_rng(1).uniform((-6, -4), (6, 4), (100, 2)):
        sees = shapely.covers(clear, shapely.linestrings([(at, vertex) for vertex in vertices])).any()
        assert sees or not clear.contains(shapely.Point(at))


def test_those_who_circle_get_their_lane_as_waypoints(export, tmp_path):
    turns = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    ring = {"name": "round", "closed": True, "width_m": 3, "path": (6 * np.c_[np.cos(turns), np.sin(turns)]).tolist()}
    crowd = {"polygon": [[5, -1], [7, -1], [7, 1], [5, 1]], "count": 3, "routes": [{"flow": "round"}]}
    content = {"walkable": shapely.box(-9, -9, 9, 9).wkt, "flows": [ring], "crowds": [crowd], "duration_s": 40}
    (tmp_path / "ring.json").write_text(json.dumps(content))
    for line in (export(tmp_path / "ring.json", "jupedsim") / "people.jsonl").read_text().splitlines():
        one = json.loads(line)
        way = np.array([complex(*stop["at"]) for stop in one["via"]])
        assert abs(way) == pytest.approx(np.hypot(*one["at"]), abs=0.6) and (np.angle(way[1:] / way[:-1]) > 0).all()
        assert abs(np.diff(way)).sum() > 0.9 * 40 * one["speed_m_s"]


def test_pedpy_and_jupedsim_load_our_trajectories(analyze, export, observed):
    path = export(observed, "sqlite")
    text = pedpy.load_trajectory(trajectory_file=observed / "trajectories.txt")
    database = pedpy.load_trajectory_from_jupedsim_sqlite(trajectory_file=path)
    rows = [
        source.data.sort_values(["id", "frame"])[["id", "frame", "x", "y"]].to_numpy() for source in (text, database)
    ]
    assert rows[0] == pytest.approx(rows[1] + (0, 200, 0, 0)) and text.frame_rate == database.frame_rate == 10
    assert pedpy.load_walkable_area_from_jupedsim_sqlite(trajectory_file=path).area == 36
    recording = jupedsim.Recording(str(path))
    assert recording.num_frames == 309 and recording.frame(0).agents[0].orientation == (1, 0)
    recording.db.close()
    back = analyze(path, *QUICK)
    assert (back / "trajectories.txt").read_text() == (observed / "trajectories.txt").read_text()
    assert run_json(back)["input"]["format"] == "jupedsim"


def test_a_period_of_the_tracks_can_be_chosen(throng, analyze, export, observed, tmp_path):
    times_s = np.concatenate(
        list(tracks_of(analyze(export(observed, "sqlite", "--start", 25, "--end", 30), *QUICK)).values())
    )[:, 0]
    assert (times_s.min(), times_s.max()) == (25, 30)
    assert (
        "no one in the period"
        in throng("export", observed, "--to", "sqlite", "--start", 99, "-o", tmp_path / "none", status=1).stderr
    )


def test_a_crowdmp_trial_replays_the_tracks_unmirrored_and_hides_those_not_there(export, observed):
    folder = export(observed, "crowdmp", name="R&D <1>")
    assert (
        folder.parent / ElementTree.parse(folder / "config.xml").findtext("experience/sourceFileExperiment")
    ).exists()
    agents = ElementTree.parse(folder / "trial.xml").findall("agents/agent/TrialRegularAgent")
    assert len(agents) == 12
    rows = np.loadtxt(folder.parent / agents[1].findtext("controlLaw/LawFileData/dataFile"), delimiter=",")
    assert rows[1:-1, [0, 1, 3]] == pytest.approx(tracks_of(observed)[2] - (20, 6, 2))
    assert (rows[1:-1, 2] == 0).all() and (rows[[0, -1], 2] < -10).all() and (np.diff(rows[:, 0]) > 0).all()
    assert peers.point(agents[1].find("Position")) == pytest.approx((-rows[0, 1], rows[0, 3]))


def test_a_scenario_is_simulated_where_tracks_are_wanted(export, scenario):
    assert pedpy.load_trajectory_from_jupedsim_sqlite(trajectory_file=export(scenario, "sqlite")).data.id.nunique() == 4
    assert "these were simulated" in export.said


def test_geojson_holds_the_floor_the_names_and_the_tracks(export, scenario, observed):
    def by_role(path):
        features = json.loads(path.read_text())["features"]
        return {
            one["properties"]["role"]: (one["properties"], shapely.geometry.shape(one["geometry"])) for one in features
        }

    planned, seen = by_role(export(scenario, "geojson")), by_role(export(observed, "geojson", name="seen"))
    assert planned["walkable"][1].equals(far(HALL)) and planned["walkable"][1].exterior.is_ccw
    assert planned["exit"][0]["name"] == seen["line"][0]["name"] == NAME
    assert seen["track"][1].length == pytest.approx(88 * 0.13) and seen["track"][0]["start_s"] == 42


def test_an_export_that_fails_leaves_nothing_and_one_that_is_there_stays(throng, export, scenario, tmp_path):
    apart = shapely.union(far(HALL), far(shapely.box(20, 0, 22, 2)))
    (tmp_path / "apart.json").write_text(json.dumps(json.loads(scenario.read_text()) | {"walkable": apart.wkt}))
    assert (
        "2 pieces"
        in throng("export", tmp_path / "apart.json", "--to", "jupedsim", "-o", tmp_path / "out", status=1).stderr
    )
    assert [path.name for path in tmp_path.iterdir()] == ["apart.json"]
    assert "--force" in throng("export", scenario, "--to", "menge", "-o", export(scenario, "umans"), status=1).stderr
