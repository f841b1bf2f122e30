"""analyze on other tools' trajectories: one walk, written in each format, comes back the same."""

import json
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from peers import scb
from runs import run_json, tracks_of, warnings_of

TIMES_S = np.arange(31) / 10
WALK = np.c_[1 + 1.2 * TIMES_S, 2 + 0.3 * TIMES_S]
QUICK = "--only", "tracks"


def assert_is_the_walk(folder, start_s=0):
    (track,) = tracks_of(folder).values()
    assert track == pytest.approx(np.c_[TIMES_S + start_s, WALK], abs=2e-3)


def write(path, header, rows, separator=","):
    path.parent.mkdir(exist_ok=True)
    path.write_text(header + "".join(separator.join(map(str, row)) + "\n" for row in rows))
    return path


def jupedsim_file(path, version=2, places=WALK):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE metadata (key, value)")
        database.executemany("INSERT INTO metadata VALUES (?, ?)", [("version", str(version)), ("fps", "10.0")])
        database.execute("CREATE TABLE trajectory_data (frame, id, pos_x, pos_y)")
        database.executemany(
            "INSERT INTO trajectory_data VALUES (?, 7, ?, ?)", [(k, *at) for k, at in enumerate(places)]
        )
    return path


@pytest.mark.parametrize("version", [1, 3])
def test_a_jupedsim_file_of_any_version_is_read_and_left_as_it_is(analyze, tmp_path, version):
    path = jupedsim_file(tmp_path / "result.db", version)
    before = path.read_bytes()
    assert_is_the_walk(analyze(path, *QUICK))
    assert path.read_bytes() == before


def test_a_jupedsim_file_that_was_not_closed_or_is_cut_off_is_flagged(throng, analyze, tmp_path):
    path = jupedsim_file(tmp_path / "open.sqlite", places=[(0.12 * k, 0) for k in range(1000)])
    assert "writer is not closed" in warnings_of(analyze(path, *QUICK))
    path.write_bytes(path.read_bytes()[:-6000])
    assert "cut off" in throng("analyze", path, "-o", tmp_path / "run", status=1).stderr


def test_vadere_footsteps_become_frames_with_the_last_step_and_the_pauses(analyze, tmp_path):
    header = "#IDXCOL=2\npedestrianId simTime endTime-PID8 startX-PID8 startY-PID8 endX-PID8 endY-PID8 targetId-PID9\n"
    rows = [(7, TIMES_S[k], TIMES_S[k + 5], *WALK[k], *WALK[k + 5], 1) for k in range(0, 30, 5)]
    assert_is_the_walk(analyze(write(tmp_path / "postvis.traj", header, rows, " "), *QUICK))
    rows.append((7, 13, 13.5, *WALK[-1], *WALK[-1] + (0.6, 0), 1))
    (track,) = tracks_of(analyze(write(tmp_path / "postvis.traj", header, rows, " "), *QUICK)).values()
    assert track[130] == pytest.approx([13, *WALK[-1]]) and track[-1, 0] == 13.5


def test_vaderes_older_file_has_time_steps(analyze, tmp_path):
    rows = [(k, 7, *WALK[k], 1) for k in range(31)]
    path = write(tmp_path / "postvis.trajectories", "timeStep pedestrianId x-PID1 y-PID1 targetId-PID2\n", rows, " ")
    assert_is_the_walk(analyze(path, "--format", "vadere", "--fps", 10, *QUICK))


def test_umans_files_that_are_cut_off_or_hold_two_runs_are_flagged(throng, analyze, tmp_path):
    path = write(tmp_path / "umans/output_0.csv", "", np.c_[TIMES_S, WALK, np.ones((31, 2))])
    assert_is_the_walk(analyze(path.parent, *QUICK))
    whole = path.read_text()
    path.write_text(whole[:-3])
    assert "cut off" in warnings_of(analyze(path.parent, *QUICK))
    path.write_text(2 * whole)
    assert (
        "output_0.csv:32: the time goes back" in throng("analyze", path.parent, "-o", tmp_path / "run", status=1).stderr
    )


@pytest.mark.parametrize("version", ["1.0", "2.0", "2.1", "2.2", "2.3", "2.4"])
def test_every_scb_version_is_read_without_its_parked_stints(analyze, tmp_path, version):
    parked = [np.array([90, 90])] * 5
    (tmp_path / "out.scb").write_bytes(scb([[*parked, *WALK, *parked]], version))
    rate = ("--fps", 10) if version == "1.0" else ()
    assert_is_the_walk(analyze(tmp_path / "out.scb", *rate, *QUICK), start_s=0.5)


def test_a_simulation_that_ends_with_people_inside_says_so(analyze, tmp_path):
    (tmp_path / "out.scb").write_bytes(scb([list(WALK + np.array((0, lane))) for lane in range(3)]))
    assert "ends with 3 people still there" in warnings_of(analyze(tmp_path / "out.scb", *QUICK))


def test_an_scb_file_is_read_up_to_where_it_is_cut_off(throng, analyze, tmp_path):
    whole, path = scb([[*WALK, WALK[-1]]]), tmp_path / "out.scb"
    path.write_bytes(whole[:-3])
    run = analyze(path, *QUICK)
    assert_is_the_walk(run)
    assert "up to 51 s are missing" in warnings_of(run)
    path.write_bytes(scb([[*WALK, *[np.array([90, 90])] * 5]])[:-3])
    assert "missing" not in warnings_of(analyze(path, *QUICK))
    for size in (0, 6, 14):
        path.write_bytes(whole[:size])
        assert "out.scb: is " in throng("analyze", path, "-o", tmp_path / "run", status=1).stderr


def test_ucy_splines_run_from_the_pictures_centre_with_y_up(throng, analyze, tmp_path):
    corners = [{"px": [x, y], "m": [x / 50, (576 - y) / 50]} for x in (0, 720) for y in (0, 576)]
    (tmp_path / "scene.json").write_text(json.dumps({"image_size": [720, 576], "camera": {"points": corners}}))
    lines = ["1 - the number of splines", "2 - Num of control points"]
    lines += [
        f"{50 * x - 360} {50 * y - 288} {frame} -90 - (2D point, m_id)"
        for frame, (x, y) in ((0, WALK[0]), (30, WALK[-1]))
    ]
    path = tmp_path / "zara.vsp"
    path.write_text("\r\n".join([*lines, "1 - number of line obstacles", "0 0 5 5 1 - left, right, type"]))
    assert_is_the_walk(analyze(path, "--scene", tmp_path / "scene.json", "--fps", 10, *QUICK))
    assert "in pixels; add --camera" in throng("analyze", path, "-o", tmp_path / "run", status=1).stderr
    path.write_text("\r\n".join(lines[:-1]))
    assert (
        "cut off"
        in throng("analyze", path, "--scene", tmp_path / "scene.json", "-o", tmp_path / "run", status=1).stderr
    )


@pytest.mark.parametrize(
    ("header", "columns"),
    [
        ("", "time,-,y,x,id"),
        ("", "id=5,time=1,x=4,y=3"),
        ("Zeit (s),frame,Nord,Ost,Wer\n", "id=wer, time=Zeit (s), x=OST, y=Nord"),
        ("t,z,x,y,id\n", "x=y,y=x"),
    ],
)
def test_columns_are_chosen_by_place_number_or_name(analyze, tmp_path, header, columns):
    path = write(tmp_path / "a.csv", header, [(t, 0, y, x, 7) for t, (x, y) in zip(TIMES_S, WALK, strict=True)])
    assert_is_the_walk(analyze(path, "--columns", columns, *QUICK))


@pytest.mark.parametrize(
    ("columns", "status", "complaint"),
    [
        ("id,when,x,y", 2, '"when"'),
        ("id,frame,x,x", 2, '"x"'),
        ("id=1,frame=2,x=3,y=9", 1, "y=9"),
        ("id,-,x,y", 1, "frame or time"),
    ],
)
def test_wrong_columns_are_named(throng, tmp_path, columns, status, complaint):
    path = write(tmp_path / "a.csv", "", [(7, k, *at) for k, at in enumerate(WALK)])
    assert complaint in throng("analyze", path, "--columns", columns, "-o", tmp_path / "run", status=status).stderr


PLACES = np.array([(0, 0), (8, 0), (8, 5), (0, 5)], float)


def foreign(tmp_path, matrix, unit, places=PLACES):
    """The walk and the places, as a tool with other axes and a clock 100 s ahead has them."""
    rows = [(7, t + 100, *at @ matrix + (40, -9)) for t, at in zip(TIMES_S, WALK, strict=True)]
    points = write(tmp_path / "points.csv", "from_x,from_y,to_x,to_y\n", np.c_[PLACES @ matrix + (40, -9), places])
    return write(tmp_path / "a.csv", f"id,t,x{unit},y{unit}\n", rows), "--align", points, "--time-offset", -100, *QUICK


@pytest.mark.parametrize(
    ("matrix", "unit", "says"),
    [
        ([[0.6, 0.8], [-0.8, 0.6]], "_m", "turned by -53.1°"),
        ([[100, 0], [0, -100]], "_cm", "mirrored"),
        ([[37, 0], [0, 37]], "", "scaled by 0.0270"),
    ],
)
def test_foreign_axes_and_clocks_are_brought_onto_ours(analyze, tmp_path, matrix, unit, says):
    run = analyze(*foreign(tmp_path, np.array(matrix), unit))
    assert_is_the_walk(run)
    assert says in warnings_of(run)


def test_the_residual_is_reported_and_a_wrong_place_or_unit_is_refused(throng, analyze, tmp_path):
    shear = [(0.1, 0), (-0.1, 0), (0.1, 0), (-0.1, 0)]
    assert run_json(analyze(*foreign(tmp_path, np.eye(2), "_m", PLACES + shear)))["scale"]["residual_m"] == 0.1
    typo = foreign(tmp_path, np.eye(2), "_m", PLACES + np.outer([0, 0, 1, 0], (0, 3)))
    assert "points.csv:4: this place is" in throng("analyze", *typo, "-o", tmp_path / "run", status=1).stderr
    feet = foreign(tmp_path, np.eye(2) / 0.3048, "_m")
    assert "0.305 times" in throng("analyze", *feet, "-o", tmp_path / "run", status=1).stderr
