"""A VR trial in a building: levels, stairs and gates, through the protocol and in the page."""

import json
from pathlib import Path

import numpy as np
import pytest
from page_code import UNFILLED, in_node
from vr_client import Tab, events, rows

STATION = Path(__file__).resolve().parents[2] / "data" / "scenarios" / "station.json"
# Two rooms, 3 m apart in height, with a stair from x = 4 down to x = 8. A gate stands before the exit.
BUILDING = {
    "levels": [
        {"name": "ground", "z_m": 0, "walkable": "POLYGON ((8 0, 11 0, 11 1, 15 1, 15 2, 11 2, 11 6, 8 6, 8 0))"},
        {"name": "first", "z_m": 3, "walkable": "POLYGON ((0 0, 4 0, 4 6, 0 6, 0 0))"},
    ],
    "stairs": [
        {
            "name": "main",
            "top": {"level": "first", "from": [4, 0.5], "to": [4, 2.5]},
            "bottom": {"level": "ground", "from": [8, 0.5], "to": [8, 2.5]},
        }
    ],
    "gates": [{"name": "stile", "level": "ground", "from": [12, 1], "to": [12, 2], "service_s": 1}],
    "exits": [{"name": "street", "level": "ground", "polygon": [[13, 1], [15, 1], [15, 2], [13, 2]]}],
    "people": [{"level": "first", "at": [1, 5]}, {"level": "ground", "at": [9, 5]}],
    "events": [{"time_s": 300, "type": "alarm"}],
    "staging": {
        "start": {"level": "first", "at": [3, 1.5], "facing": [9, 1.5]},
        "exit_signs": [{"level": "first", "at": [3.9, 3, 2.2], "facing": [0, 3]}],
    },
    "duration_s": 400,
}


@pytest.fixture
def start(serve, tmp_path):
    def start(**changes):
        (tmp_path / "building.json").write_text(json.dumps(BUILDING | changes))
        server = serve("vr", tmp_path / "building.json", "-o", tmp_path / "study", "--trials", "trial")
        return server, tmp_path / "study" / "P01" / "01-trial"

    return start


def test_a_participant_takes_the_stair_waits_at_the_gate_and_is_analysed(start, throng, tmp_path):
    server, trial = start()
    tab = Tab(server)
    offer = tab.begin()
    assert (offer["start"]["at"], offer["start"]["piece"]) == ([3, 1.5], 1)
    assert offer["room"]["exit_signs"][0]["at"] == [3.9, 3, 5.2]
    assert [len(storey["wells"]) for storey in offer["room"]["storeys"]] == [1, 1]
    tab.walk([12.5, 1.5])
    stopped = tab.expect("correction")
    assert (stopped["at"], stopped["piece"]) == (pytest.approx([11.8, 1.5], abs=0.011), 0)
    tab.at, tab.correction = np.array(stopped["at"]), 1
    tab.pose(tab.time_s + 1, tab.at)
    assert tab.expect("floor")["open_gate"] == "stile"
    tab.walk([13.5, 1.5])
    assert tab.expect("end")["exit"] == "street"

    assert sorted(zip(*tab.frames[0].at.T, tab.frames[0].people["z"], strict=True)) == [(1, 5, 3), (9, 5, 0)]
    passed = [event[1:] for event in events(trial, "level", "gate", "exit")]
    assert passed == [("level", "main"), ("level", "ground"), ("gate", "stile"), ("exit", "street")]
    table = np.loadtxt(trial / "trajectories.txt")
    _, _, x, _, z = table[table[:, 0] == json.loads((trial / "trial.json").read_text())["participant_id"]].T
    assert z == pytest.approx(np.interp(x, [4, 8], [3, 0]), abs=0.002) and (np.diff(x) >= 0).all()
    server.stop()
    throng("study", tmp_path / "study", "-o", tmp_path / "results")
    assert rows(tmp_path / "results" / "trials.csv")[0]["door"] == "street"
    Tab(start()[0]).expect("trial")


def test_a_closed_stair_is_barred_to_the_participant(start):
    server, trial = start(events=[{"time_s": 0.1, "type": "close", "stair": "main"}, *BUILDING["events"]])
    tab = Tab(server)
    tab.begin()
    assert len(tab.expect("floor")["pieces"][1]["barred"]) == 1
    tab.watch(0.5)
    tab.walk([6, 1.5])
    assert tab.expect("correction")["at"] == pytest.approx([4, 1.5], abs=0.011)
    tab.stop()
    assert [event[1:] for event in events(trial, "close", "level")] == [("close", "main")]


def test_the_page_walks_down_the_stair_more_slowly_and_stops_at_the_gate(start):
    offer = Tab(start()[0]).expect("trial")
    x, z, speed = np.transpose(
        in_node(
            {"./walker": "Walker"},
            """const walker = Object.assign(new Walker(), given.start, {room: given.room, pieces: given.floor.pieces});
               return Array.from({length: 300}, () => {
                 walker.walk({ahead: 1, left: 0}, 1.34, 0.05, [{x: 9, y: 1.5, z: 3, state: "idle"}]);
                 return [walker.at[0], walker.z_m, walker.speed_m_s];
               });""",
            offer,
        )
    )
    assert z == pytest.approx(np.interp(x, [4, 8], [3, 0]))
    assert x[-1] == pytest.approx(11.8, abs=0.005)
    assert speed[(x > 4.1) & (x < 8)].max() < 0.9 and speed[(x > 8.1) & (x < 11.7)] == pytest.approx(1.34)


def test_the_page_and_the_server_agree_all_the_way_out(start, visit):
    server, trial = start()
    page = visit(server, init_script=UNFILLED, viewport={"width": 320, "height": 400})
    page.get_by_role("button", name="Begin").click()
    page.keyboard.down("Shift")
    page.keyboard.down("KeyW")
    page.wait_for_selector("body[data-phase=ended]", state="attached")
    server.stop()
    assert [kind for _, kind, _ in events(trial, "level", "gate", "wall", "exit")] == ["level", "level", "gate", "exit"]
    heads = np.array([[float(row["x_m"]), float(row["head_z_m"])] for row in rows(trial / "pose.csv")])
    assert heads[:, 1] == pytest.approx(np.interp(heads[:, 0], [4, 8], [4.65, 1.65]), abs=0.01)


def test_the_stations_gates_have_cabinets_and_its_escalator_has_a_wrong_end(serve, tmp_path):
    offer = Tab(serve("vr", STATION, "-o", tmp_path / "study", "--trials", "trial")).expect("trial")
    platform, concourse = offer["room"]["storeys"]
    assert (len(concourse["gates"]), len(concourse["cabinets"]), len(platform["wells"])) == (8, 5, 2)
    assert [len(piece["no_entry"]) for piece in offer["floor"]["pieces"]] == [0, 7, 0, 0]


@pytest.mark.parametrize(
    ("staging", "cause"),
    [({"start": {"at": [1, 1]}}, "the level that it is on"), ({"robot": {"at": [1, 1]}}, "without levels")],
)
def test_staging_that_does_not_suit_a_building_is_named(throng, tmp_path, staging, cause):
    (tmp_path / "building.json").write_text(json.dumps(BUILDING | {"staging": staging}))
    assert cause in throng("vr", tmp_path / "building.json", "-o", tmp_path / "study", "--port", 0, status=1).stderr
