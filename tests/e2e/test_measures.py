"""Measures, groups and alerts as files, and their agreement with PedPy."""

import json

import numpy as np
import pandas as pd
import pedpy
import pytest
import reference

FPS = 10
# A room with a pillar and a thin wall, which opens through a door into another.
SCENE = {
    "walkable": "POLYGON ((-9 -3, -0.2 -3, -0.2 -0.9, 0.2 -0.9, 0.2 -3, 7 -3, 7 3, 0.2 3, 0.2 0.9, -0.2 0.9, -0.2 3, "
    "-9 3, -9 -3), (-2 2, -1.5 2, -1.5 2.5, -2 2.5, -2 2), (-6 -2.3, -1 -2.3, -1 -2.2, -6 -2.2, -6 -2.3))",
    "lines": [{"name": "door", "from": [0, -0.9], "to": [0, 0.9]}],
    "zones": [{"name": "queue", "polygon": [[-3, -1.5], [-0.5, -1], [-0.5, 1], [-3, 1.5]]}],
}


def write_tracks(path, tracks):
    """Each track is its first frame and its positions."""
    rows = [(i, first + k, *at, 0) for i, (first, way) in enumerate(tracks, 1) for k, at in enumerate(way)]
    np.savetxt(path, rows, "%d %d %.4f %.4f %d", header=f"framerate: {FPS} fps\nid frame x/m y/m z/m")
    return path


def through_the_door(random):
    """Someone who slows down towards the door, swaying."""
    x, pace = [-8.5], random.uniform(1, 1.5)
    while x[-1] < 6.5:
        x.append(x[-1] + pace * (0.3 + 0.7 * min(abs(x[-1] + 1) / 4, 1)) / FPS)
    x = np.array(x)
    sway = 0.04 * np.sin(0.6 * np.arange(len(x)) + random.uniform(0, 6))
    return np.c_[x, random.uniform(-1, 1) * np.minimum(0.7 + 0.3 * abs(x), 1.9) + sway]


def analyze_tracks(analyze, folder, tracks, scene, *options):
    (folder / "scene.json").write_text(json.dumps(scene))
    return analyze(write_tracks(folder / "tracks.txt", tracks), "--scene", folder / "scene.json", *options)


@pytest.fixture(scope="module")
def door_run(analyze, tmp_path_factory):
    random = np.random.default_rng(3)
    tracks = [(4 * i, through_the_door(random)) for i in range(50)]
    return analyze_tracks(analyze, tmp_path_factory.mktemp("door"), tracks, SCENE)


def test_density_and_speed_equal_pedpys_in_every_frame(door_run):
    tracks, scene = reference.load(door_run)
    theirs = reference.voronoi(tracks, scene).join(reference.classic(tracks, scene))
    ours = reference.zone_series(door_run, "queue")
    assert list(ours.index) == list(theirs.index)
    occupied = ours["people"] > 0
    assert occupied.sum() > 200
    for column in theirs:
        # In an empty zone PedPy's speed is 0, and ours is unknown.
        frames = occupied if "speed" in column else slice(None)
        np.testing.assert_allclose(ours[column][frames], theirs[column][frames], rtol=0.01, atol=1e-4, err_msg=column)
    assert ours["speed_m_s"][~occupied].isna().all()


def test_cut_off_voronoi_density_equals_pedpys(analyze, door_run):
    options = "--scene", door_run / "scene.json", "--end", 12, "--set", "measures.voronoi_radius_m=0.8"
    run = analyze(door_run / "trajectories.txt", *options)
    column = "voronoi_density_per_m2"
    theirs = reference.voronoi(*reference.load(run), pedpy.Cutoff(radius=0.8, quad_segments=3))[column]
    assert theirs.max() > 1
    np.testing.assert_allclose(reference.zone_series(run, "queue")[column], theirs, rtol=0.01, atol=1e-4)


def test_everyone_crosses_in_the_frame_that_pedpy_gives(door_run):
    theirs = reference.crossing_frames(*reference.load(door_run))
    ours = pd.read_csv(door_run / "crossings.csv")
    assert dict(zip(ours["id"], ours["frame"], strict=True)) == theirs
    assert list(ours["forward_so_far"]) == list(range(1, 51))
    line = json.loads((door_run / "measures.json").read_text())["lines"][0]
    assert line["flow_in_use_per_s"] == pytest.approx(49 * FPS / np.ptp(list(theirs.values())), rel=1e-3)


def test_the_files_agree_with_each_other(door_run):
    summary = json.loads((door_run / "measures.json").read_text())
    zone, series = summary["zones"][0], reference.zone_series(door_run, "queue")
    visits = pd.read_csv(door_run / "visits.csv")
    assert pd.read_csv(door_run / "line_flows.csv")["forward"].sum() == summary["lines"][0]["forward"] == 50
    assert zone["visits"] == len(visits) == 50
    assert visits["dwell_s"].sum() == pytest.approx(series["people"].sum() / FPS, rel=0.01)
    assert zone["density_mean_per_m2"] == pytest.approx(series["density_per_m2"].mean(), rel=1e-3)
    assert zone["level_of_service_shares"]["E"] == pytest.approx((series["level_of_service"] == "E").mean(), abs=1e-3)
    diagram = pd.read_csv(door_run / "fundamental_diagram.csv").query("zone == 'whole view'")
    assert diagram["speed_m_s"].iloc[0] > diagram["speed_m_s"].iloc[-1] + 0.3
    densest = pd.read_csv(door_run / "maps.csv").sort_values("density_per_m2").iloc[-1]
    assert -2.5 < densest["x_m"] < 0.5 and abs(densest["y_m"]) < 1


def test_an_alert_has_its_period_place_value_threshold_zone_and_time_of_day(analyze, tmp_path):
    knot = [(50, np.tile([0.4 * (i % 8), 0.4 * (i // 8)], (100, 1))) for i in range(64)]
    name = '=front, "left"'
    scene = {"zones": [{"name": name, "polygon": [[-0.2, -0.2], [3, -0.2], [3, 3], [-0.2, 3]]}]}
    run = analyze_tracks(analyze, tmp_path, knot, scene, "--start-time", "2026-05-01T17:30:00+02:00")
    alert, standstill = map(json.loads, (run / "alerts.jsonl").read_text().splitlines())
    assert (standstill["kind"], standstill["threshold"], standstill["cut_short"]) == ("dense_standstill", 3, True)
    assert (alert["kind"], alert["start_s"], alert["end_s"], alert["threshold"]) == ("high_density", 5, 15, 4)
    assert alert["value"] == pytest.approx(6.25, rel=0.02)
    assert alert["place_m"] == pytest.approx([1.4, 1.4], abs=0.5)
    assert alert["zones"] == [name]
    assert alert["start_time"].startswith("2026-05-01T17:30:05+02")
    assert set(reference.zone_series(run, "'" + name)["level_of_service"]) == {"F"}


def test_groups_are_listed_and_described_with_the_distribution_of_sizes(analyze, tmp_path):
    tracks = [(0, np.c_[np.arange(120) * 0.12, np.full(120, y)]) for y in (0, 0.7, 6, 12, 12.7, 13.4)]
    run = analyze(write_tracks(tmp_path / "tracks.txt", tracks))
    assert (run / "groups.txt").read_text() == "1 2\n4 5 6\n"
    found = json.loads((run / "groups.json").read_text())
    assert [(size["size"], size["parties"]) for size in found["sizes"]] == [(1, 1), (2, 1), (3, 1)]
    trio = found["groups"][1]
    assert (trio["members"], trio["speed_m_s"], trio["spacing_m"], trio["formation"]) == (
        [4, 5, 6],
        1.2,
        0.7,
        "abreast",
    )
    assert trio["path_m"][0] == [0, 12.7]


def test_ordinary_walking_in_real_footage_has_room_and_raises_no_alert(vtest_run):
    assert (vtest_run / "alerts.jsonl").read_text() == ""
    view = json.loads((vtest_run / "measures.json").read_text())["whole_view"]
    assert view["level_of_service_shares"]["A"] > 0.9
    assert 0.6 < view["speed_mean_m_s"] < 1.5
