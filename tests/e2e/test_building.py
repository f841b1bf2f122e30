"""What a run of a building gives: heights, the client's tables, the video, the exports, and plans as input."""

import csv
import itertools
import json
import re
import subprocess

import glb
import numpy as np
import pytest
import shapely
from conftest import ROOT
from runs import run_json
from test_plan import dxf

OFFICE = ROOT / "data" / "scenarios" / "office.json"
FEW = "--set", "demand.scale=0.3"


@pytest.fixture(scope="module")
def office(throng, tmp_path_factory):
    folder = tmp_path_factory.mktemp("office")
    (folder / "office.json").write_text(json.dumps(json.loads(OFFICE.read_text()) | {"delay_s": 0}))
    words = *FEW, "--set", "simulation.fps=2", "--runs", 3, "--overlay", "-o", folder / "run"
    done = throng("simulate", folder / "office.json", *words)
    assert "libx264" not in done.stderr
    return folder / "run", done.stdout


def test_each_person_has_one_track_with_the_height_of_their_floor(office):
    rows = np.loadtxt(office[0] / "trajectories.txt")
    assert len(set(rows[:, 0])) == run_json(office[0])["summary"]["people_tracked"] == 81
    assert set(rows[rows[:, 1] == 0, 4]) == {0, 3.4, 6.8}
    assert np.ptp(rows[:, 3]) < 16 and len(set(rows[:, 4])) > 50


def test_the_interval_is_labelled_and_is_that_of_the_table_of_seeds(office):
    times = [float(row["evacuation_s"]) for row in csv.DictReader((office[0] / "seeds.csv").open())]
    spread = run_json(office[0])["simulation"]["seeds"]["evacuation_s"]
    assert len(times) == 3 and "95 % confidence interval" in office[1]
    assert spread["high"] == pytest.approx(np.mean(times) + 4.303 * np.std(times, ddof=1) / 3**0.5, abs=0.05)


def test_the_video_lasts_as_long_as_the_run(office):
    probe = "ffprobe", "-v", "error", "-show_entries", "format=duration", "-of", "csv=p=0", office[0] / "overlay.mp4"
    assert float(subprocess.check_output(probe)) == pytest.approx(run_json(office[0])["simulation"]["end_s"], abs=1.5)


def test_a_building_is_exported_as_gltf_and_refused_by_flat_simulators(throng, office, tmp_path):
    throng("export", office[0], "--to", "gltf", "-o", tmp_path / "office.glb")
    assert not glb.complaints(tmp_path / "office.glb")
    assert b'"second"' in (tmp_path / "office.glb").read_bytes()
    assert "has levels" in throng("export", OFFICE, "--to", "jupedsim", "-o", tmp_path / "flat", status=1).stderr


def test_congestion_is_found_at_the_door_and_counted_for_each_person(throng, tmp_path):
    words = "--set", "demand.scale=0.4", "--runs", 2, "--only", "tracks", "-o", tmp_path
    throng("simulate", OFFICE.with_name("bottleneck.json"), *words)
    (place,) = run_json(tmp_path)["simulation"]["congestion"]
    assert np.hypot(*place["at_m"]) < 2.5 and place["seeds"] == 2 and 15 < place["mean_s"] < 40
    queued = [float(row["queued_s"]) for row in csv.DictReader((tmp_path / "people.csv").open())]
    assert min(queued) < 2 and max(queued) > 15


def test_the_picture_of_congestion_holds_the_walls_once_and_not_for_each_square(throng, tmp_path):
    pillars = shapely.union_all([shapely.Point(x, y).buffer(0.2, 4) for x in range(2, 20, 2) for y in range(2, 20, 2)])
    scenario = {
        "walkable": shapely.box(0, 0, 20, 20).difference(pillars).wkt,
        "exits": [{"polygon": [[0, 9], [0.5, 9], [0.5, 10], [0, 10]]}],
        "crowds": [{"polygon": [[0, 0], [20, 0], [20, 20], [0, 20]], "count": 500}],
        "duration_s": 12,
    }
    (tmp_path / "hall.json").write_text(json.dumps(scenario))
    throng("simulate", tmp_path / "hall.json", "-o", tmp_path / "run")
    data = re.search(r'<script id="data"[^>]*>(.*?)</script>', (tmp_path / "run" / "report.html").read_text())
    pictures = json.loads(data[1])["pictures"]
    assert len(pictures["congestion"]["drawing"]) < 3 * len(pictures["plan"]["drawing"])


def test_an_export_keeps_the_door_of_an_exit_that_is_drawn_against_a_wall(throng, tmp_path):
    scenario = {
        "walkable": shapely.box(0, 0, 6, 6).wkt,
        "exits": [{"polygon": [[0, 2], [0.5, 2], [0.5, 3], [0, 3]]}],
        "people": [{"at": [4, 4]}],
    }
    (tmp_path / "room.json").write_text(json.dumps(scenario))
    assert "short passage" in throng("export", tmp_path / "room.json", "--to", "jupedsim", "-o", tmp_path / "j").stdout
    passage = shapely.from_wkt((tmp_path / "j" / "geometry.wkt").read_text()).difference(shapely.box(0, 0, 6, 6))
    assert passage.bounds == pytest.approx((-1.6, 2, 0, 3), abs=0.01)


@pytest.fixture
def two_storeys(tmp_path):
    """Two rooms side by side in one drawing. The stair of the right one has a wall behind its east end."""
    left = [(10, 1), (10, 0), (0, 0), (0, 8), (10, 8), (10, 2)]
    walls = [*itertools.pairwise(left), [(20, 0), (30, 0), (30, 8), (20, 8)]]
    treads = [[(x, 5), (x, 6.2)] for x in np.arange(22, 27.01, 0.25)]
    layers = {"WALLS": [*walls, [(27.1, 4.9), (27.1, 6.3)]], "STAIRS": treads, "EXITS": [[(10, 1), (10, 2)]]}
    (tmp_path / "house.dxf").write_text(dxf(layers))

    def write(**scenario):
        (tmp_path / "house.json").write_text(json.dumps(scenario))
        return tmp_path / "house.json"

    return write


def test_a_drawing_gives_storeys_stairs_and_exits(throng, two_storeys, tmp_path):
    plan = {"file": "house.dxf", "layers": "WALLS"}
    ground = plan | {"region": [[-1, -1], [15, 9]], "exit_layers": "EXITS"}
    first = plan | {"region": [[15, -1], [31, 9]], "origin": [20, 0], "stair_layers": "STAIRS"}
    scenario = two_storeys(
        levels=[{"name": "ground", "z_m": 0, "plan": ground}, {"name": "first", "z_m": 3, "plan": first}],
        crowds=[{"level": "first", "polygon": [[0, 0], [10, 0], [10, 4], [0, 4]], "count": 10}],
    )
    throng("simulate", scenario, "--only", "tracks", "-o", tmp_path / "run")
    outcome = run_json(tmp_path / "run")["simulation"]
    assert outcome["passages"][0]["people"] == outcome["exits"][0]["people"] == 10
    (stair,) = json.loads((tmp_path / "run" / "levels.json").read_text())["stairs"]
    assert (stair["top"]["from"][0], stair["bottom"]["from"][0]) == pytest.approx((2, 7), abs=0.05)


def test_a_plan_needs_no_walkable_and_people_without_a_floor_are_an_error(throng, two_storeys, tmp_path):
    exits = [{"polygon": [[9.8, 1], [10.3, 1], [10.3, 2], [9.8, 2]]}]
    crowds = [{"polygon": [[x, 0], [x + 10, 0], [x + 10, 8], [x, 8]], "count": 5} for x in (0, 20)]
    plan = "--plan", tmp_path / "house.dxf", "--layers", "WALLS"
    throng("export", two_storeys(exits=exits, crowds=crowds[:1]), *plan, "--to", "scenario", "-o", tmp_path / "s.json")
    assert shapely.from_wkt(json.loads((tmp_path / "s.json").read_text())["walkable"]).contains(shapely.Point(5, 4))
    refused = throng("simulate", two_storeys(exits=exits, crowds=crowds), *plan, "--check", status=1)
    assert "crowds[1]" in refused.stderr and "levels" in refused.stderr


def test_each_run_repeats_that_the_fit_failed(throng, tmp_path):
    scenario = json.loads(OFFICE.with_name("bottleneck.json").read_text())
    (tmp_path / "s.json").write_text(json.dumps(scenario | {"observed": {"failed_fit": "The flow is 20 % low."}}))
    done = throng(
        "simulate", tmp_path / "s.json", "--set", "demand.scale=0.02", "--only", "tracks", "-o", tmp_path / "r"
    )
    assert "failed its calibration" in done.stderr and "20 % low" in done.stderr
