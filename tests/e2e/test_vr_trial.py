"""A VR trial, through its protocol: the crowd, the walls, the script and the recording."""

import contextlib
import io
import json
import re
import resource
import signal
import time
import wave
from pathlib import Path

import numpy as np
import pytest
import shapely
from PIL import Image
from served import PATIENCE_S
from vr_client import STATES, Tab, events, paths, rows
from websockets.exceptions import ConnectionClosed

ROOT = Path(__file__).resolve().parents[2]
SCENARIOS = ROOT / "data" / "scenarios"
# A thin wall at x = 5 has a door from y = 4 to 6. The exit is at the far end.
ROOMS = {
    "walkable": "POLYGON ((0 0, 4.95 0, 4.95 4, 5.05 4, 5.05 0, 10 0, 10 6, 0 6, 0 0))",
    "exits": [{"name": "street", "polygon": [[9, 0], [10, 0], [10, 6], [9, 6]]}],
    "doors": [{"name": "inner", "from": [5, 4], "to": [5, 6]}],
    "crowds": [{"polygon": [[0.5, 3], [3, 3], [3, 5.5], [0.5, 5.5]], "count": 8}],
    "events": [{"time_s": 300, "type": "alarm"}],
    "staging": {"start": {"at": [4, 1]}},
    "duration_s": 400,
}


@pytest.fixture
def enter(serve, tmp_path):
    """Starts a study of one trial in ROOMS, with changes, and begins it. Returns the server, the tab and its folder."""

    def start(*options, study="study", process=None, first_place=None, **changes):
        (tmp_path / "rooms.json").write_text(json.dumps(ROOMS | changes))
        arguments = [tmp_path / "rooms.json", "-o", tmp_path / study, "--trials", "trial", *options]
        server = serve("vr", *arguments, **process or {})
        tab = Tab(server)
        tab.begin(first_place=first_place)
        return server, tab, tmp_path / study / "P01" / "01-trial"

    return start


def test_a_walk_is_recorded_on_one_clock_and_is_a_run_like_any_other(enter, analyze):
    before = time.time()
    server, tab, trial = enter()
    heading = json.loads((trial / "trial.json").read_text())
    assert before < heading["origin_unix_s"] < time.time() + 1
    tab.pose(0, [4, 1])
    tab.send("note", name="marker", text='=1+1, "sync"\n2,end,exit,')
    tab.walk([4, 5], [9.5, 5], speed=5, step_s=0.02)
    assert tab.expect("end") == {
        "type": "end",
        "time_s": pytest.approx(1.81, abs=0.02),
        "reason": "exit",
        "exit": "street",
        "may_repeat": True,
    }
    tab.send("note", name="motion sickness")
    tab.settle()

    assert events(trial, "door", "exit", "end", "onset", "crowd_start") == [
        (pytest.approx(1, abs=0.001), "door", "inner"),
        (pytest.approx(1.81, abs=0.02), "exit", "street"),
        (pytest.approx(1.81, abs=0.02), "end", "exit"),
        (300, "onset", ""),
        (300, "crowd_start", ""),
    ]
    notes = [(row["name"], row["detail"]) for row in rows(trial / "events.csv") if row["type"] == "note"]
    assert notes == [("marker", '\'=1+1, "sync" 2,end,exit,'), ("motion sickness", "")]
    gaze = [(float(row["yaw_deg"]), float(row["pitch_deg"]), row["source"]) for row in rows(trial / "gaze.csv")]
    assert gaze[:2] == 2 * [(10, -5, "head")]
    assert len(gaze) == len(rows(trial / "pose.csv"))
    assert paths(trial)[1][[0, 4, 8, 13], 1:] == pytest.approx(
        np.array([[0, 4, 1], [4, 4, 3], [8, 4, 5], [13, 6.5, 5]])
    )
    assert "left by street after 1.8 s" in server.stop()

    folder = analyze(trial / "trajectories.txt", "--scene", trial.parents[1] / "scene.json", "--only", "measures")
    run = np.loadtxt(folder / "trajectories.txt")
    assert len(set(run[:, 0])) == 9
    assert run[run[:, 0] == heading["participant_id"], 1:4] == pytest.approx(paths(trial)[1][:, 1:], abs=1e-3)


def test_the_server_keeps_the_participant_out_of_walls_whatever_the_page_says(enter):
    _, tab, trial = enter()
    assert [4.8, 0.15, 4.8] in [pytest.approx(wall[:3], abs=1e-3) for wall in tab.trial["floor"]["pieces"][0]["bounds"]]
    tab.walk([9.5, 1])
    correction = tab.expect("correction")
    assert (correction["serial"], correction["at"]) == (1, pytest.approx([4.8, 1], abs=0.01))
    assert not tab.waiting
    tab.correction = 1
    tab.pose(1, [-1e7, 1e7])
    assert tab.expect("correction")["serial"] == 2
    tab.stop()
    places = np.array([[float(row[key]) for key in ("x_m", "y_m", "head_x_m")] for row in rows(trial / "pose.csv")])
    assert places.min() > 0.14 and places[:, [0, 2]].max() < 4.81 and places[:, 1].max() < 5.86
    assert [kind for _, kind, _ in events(trial, "wall", "door", "exit")] == ["wall", "wall"]


def test_a_shut_door_and_an_obstacle_stop_the_participant_too(enter):
    block = [[3.8, 0.5], [4.5, 0.5], [4.5, 1.5], [3.8, 1.5]]
    script = [{"time_s": 0.3, "type": "close", "door": "inner"}, {"time_s": 0.3, "type": "obstacle", "polygon": block}]
    _, tab, trial = enter(events=script + ROOMS["events"])
    floor = tab.expect("floor")
    assert (floor["shut_doors"], floor["pieces"][0]["obstacles"]) == (["inner"], [block])
    tab.at, tab.correction = np.array(tab.expect("correction")["at"]), 1
    assert tab.at == pytest.approx([3.65, 1], abs=0.01)
    tab.walk([3.5, 5], [9.5, 5])
    assert tab.expect("correction")["at"][0] < 5
    tab.watch(0.8)
    tab.stop()
    assert events(trial, "close", "door") == [(0.3, "close", "inner")]


@pytest.mark.parametrize("model", ["orca", "floor-field"])
def test_the_crowd_goes_round_the_participant_where_they_have_gone(enter, model):
    people = [{"at": [5.8, 3], "speed_m_s": 1.5, "start_s": 1}]
    exits = [{"name": "street", "polygon": [[9.6, 2.8], [10, 2.8], [10, 3.2], [9.6, 3.2]]}]
    hall = {"walkable": "POLYGON ((0 0, 10 0, 10 6, 0 6, 0 0))", "doors": [], "crowds": [], "events": []}
    _, tab, trial = enter("--model", model, people=people, exits=exits, first_place=[7.4, 3], **hall)
    tab.watch(4)
    tab.stop()
    walker = paths(trial)[0][:, 2:]
    assert walker[-1, 0] > 8
    assert np.linalg.norm(walker - [7.4, 3], axis=1).min() > 0.25
    assert json.loads((trial / "trial.json").read_text())["crowd"] == model


def hurried_hall():
    hall = json.loads((SCENARIOS / "lecture-hall.json").read_text())
    times = {0: 0, 18: 0.3, 18.2: 0.4, 18.5: 0.5, 21: 0.6, 22: 0.7, 23: 0.8, 27: 1.5}
    for event in hall["trials"][1]["events"]:
        event["time_s"] = times[event["time_s"]]
    return hall | {"duration_s": 4.5}


def test_the_lecture_hall_plays_its_script(serve, tmp_path):
    hall = hurried_hall()
    hall["staging"]["talk"] = "talk.wav"
    (tmp_path / "hall.json").write_text(json.dumps(hall))
    with wave.open(str(tmp_path / "talk.wav"), "wb") as talk:
        talk.setparams((1, 2, 8000, 0, "NONE", ""))
        talk.writeframes(bytes(16000))
    server = serve("vr", tmp_path / "hall.json", "-o", tmp_path / "study", "--trials", "emergency")
    tab = Tab(server)
    trial = tab.begin("headset")
    room, cues = trial["room"], {cue["name"]: cue for cue in trial["cues"]}
    assert (len(room["storeys"][0]["exits"]), len(room["exit_signs"]), room["robot"]["heading_deg"]) == (4, 4, -90)
    assert server.get(f"/{room['talk_url']}") == (tmp_path / "talk.wav").read_bytes()
    assert (cues["talk"]["until_s"], cues["lights fail"]["lights"], cues["siren"]["at"]) == (0.3, "off", [8, -25, 1.5])
    assert tab.expect("end") == {"type": "end", "time_s": 4.5, "reason": "time", "exit": None, "may_repeat": False}

    protocol = re.search(r"STATES = (\[.*?\])", (ROOT / "web" / "vr" / "protocol.ts").read_text())
    assert json.loads(protocol[1]) == STATES
    frames = {round(frame.time_s, 1): frame for frame in tab.frames}
    tally = {t: dict(zip(STATES, np.bincount(frames[t].people["state"], minlength=8), strict=True)) for t in frames}
    assert tally[0.1]["idle"] == 100
    assert tally[0.8]["fallen"] == 3 and tally[0.8]["startled"] > 90
    assert tally[4.5]["run"] and tally[4.5]["walk"] and any(counts["turn"] for counts in tally.values())
    towards = np.array([8, 12.5]) - frames[0.1].at
    headings = frames[0.1].people["heading"] * 2 * np.pi / 65536
    assert np.cos(headings - np.arctan2(towards[:, 1], towards[:, 0])).min() > 0.95
    assert np.linalg.norm(frames[0.1].at - trial["start"]["at"], axis=1).min() > 0.7

    folder = tmp_path / "study" / "P01" / "01-emergency"
    assert events(folder, "onset") == [(0.3, "onset", "explosion")]
    crowd = paths(folder)[0]
    assert crowd[crowd[:, 1] == 30, 2:] == pytest.approx(frames[3].at, abs=1e-3)
    assert 1.5 <= events(folder, "crowd_start")[0][0] < 2.5


def test_the_hall_has_no_wall_before_its_stage_and_opens_at_the_end_of_each_passage(serve, tmp_path):
    hall = hurried_hall()
    hall["exits"].append({"name": "hatch", "polygon": [[1, 4], [2, 4], [2, 5], [1, 5]]})
    (tmp_path / "hall.json").write_text(json.dumps(hall))
    server = serve("vr", tmp_path / "hall.json", "-o", tmp_path / "study", "--trials", "emergency")
    (storey,) = Tab(server).expect("trial")["room"]["storeys"]

    def middles(name):
        return sorted(np.mean([edge["from"], edge["to"]], axis=0).round(2).tolist() for edge in storey[name])

    assert middles("risers") == [[4, 12.5], [8, 11], [12, 12.5]] and middles("backdrops") == [[8, 14]]
    assert [8, 11] not in middles("walls")
    assert middles("openings") == [[-2.5, 8], [3.6, -2.5], [12.4, -2.5], [18.5, 8]]
    assert [exit_["name"] for exit_ in storey["exits"] if not exit_["has_opening"]] == ["hatch"]


def test_a_run_is_replayed_between_its_frames_and_its_scenario_can_be_walked(serve, throng, analyze, tmp_path):
    lines = [f"{i} {frame} {500000 + frame * 0.5} {4000000 + i}" for i in range(3) for frame in range(100 + i, 130)]
    (tmp_path / "walks.txt").write_text("\n".join(["# framerate: 2 fps", "# id frame x/m y/m", *lines]))
    run = analyze(tmp_path / "walks.txt", "--only", "flows,groups")
    throng("export", run, "--to", "scenario", "-o", tmp_path / "street.json")
    tab = Tab(serve("vr", tmp_path / "street.json", "-o", tmp_path / "study", "--trials", "trial", "--replay", run))
    assert tab.begin()["people"] == 3
    tab.watch(1.2)
    tab.stop()
    frames = {round(frame.time_s, 1): frame for frame in tab.frames}
    assert frames[0.2].at == pytest.approx(np.array([[500050.2, 4000000]]), abs=1e-3, rel=0)
    assert frames[1.2].at == pytest.approx(np.array([[500051.2, 4000000 + i] for i in range(3)]), abs=1e-3, rel=0)
    assert {(STATES[p["state"]], p["heading"], round(p["speed"], -1)) for p in frames[1.2].people} == {
        ("walk", 0, 1000)
    }
    assert set(paths(tmp_path / "study" / "P01" / "01-trial")[0][:, 0]) == {0, 1, 2}


def test_a_filmed_place_has_its_own_floor_no_made_up_walls_and_a_start_with_a_view(serve, throng, vtest_run, tmp_path):
    throng("export", vtest_run, "--to", "scenario", "--start", 110, "-o", tmp_path / "last.json")
    throng("export", vtest_run, "--to", "scenario", "-o", tmp_path / "place.json")
    server = serve("vr", tmp_path / "place.json", "-o", tmp_path / "whole", "--trials", "trial", "--replay", vtest_run)
    trial = Tab(server).expect("trial")
    (outline,) = trial["room"]["storeys"][0]["walkable"]
    ground, start = shapely.Polygon(outline), np.array(trial["start"]["at"])
    assert trial["room"]["is_unwalled"] and ground.area == pytest.approx(ground.convex_hull.area)
    assert ground.exterior.distance(shapely.Point(start)) > 1.5
    people = np.loadtxt(vtest_run / "trajectories.txt")[:, 2:4]
    bearings = np.arctan2(*(people - start).T[::-1]) - np.radians(trial["start"]["heading_deg"])
    assert np.mean(np.cos(bearings) > np.cos(np.radians(45))) > 0.5

    # The clip has a grey road across its middle, and a lawn in its bottom left corner.
    picture = trial["room"]["floor_picture"]
    pixels = np.array(Image.open(io.BytesIO(server.get(f"/{picture['url']}"))), float)[::-1]
    projection = np.array(json.loads((vtest_run / "run.json").read_text())["camera"]["projection"])[:, [0, 1, 3]]

    def greenness(*pixel):
        *at, depth = np.linalg.solve(projection, [*pixel, 1])
        share = (np.divide(at, depth) - picture["from"]) / np.subtract(picture["to"], picture["from"])
        _, green, blue = pixels[int(share[1] * pixels.shape[0]), int(share[0] * pixels.shape[1])]
        return green - blue

    assert greenness(150, 480) > 30 > 15 > greenness(550, 260)

    tab = Tab(serve("vr", tmp_path / "last.json", "-o", tmp_path / "end", "--trials", "trial", "--replay", vtest_run))
    tab.begin()
    assert tab.expect("end")["time_s"] < 3.7 and len(tab.frames[-2].people) > 2


def test_a_simulated_emergency_is_replayed_with_its_casualties_and_in_no_other_trial(serve, throng, tmp_path):
    (tmp_path / "hall.json").write_text(json.dumps(hurried_hall()))
    throng("simulate", tmp_path / "hall.json", "--trial", "emergency", "--only", "tracks", "-o", tmp_path / "run")
    command = ["vr", tmp_path / "hall.json", "-o", tmp_path / "study", "--replay", tmp_path / "run", "--port", 0]
    assert 'add --trials "training,emergency"' in throng(*command, status=1).stderr
    tab = Tab(serve(*command, "--trials", "emergency"))
    tab.begin()
    tab.watch(2.5)
    tab.stop()
    run = np.loadtxt(tmp_path / "run" / "trajectories.txt")
    shown = next(frame for frame in tab.frames if frame.time_s == 2.5)
    assert shown.at[np.argsort(shown.people["id"])] == pytest.approx(run[run[:, 1] == 25, 2:4], abs=2e-3)
    assert (shown.people["state"] == STATES.index("fallen")).sum() == 3


@pytest.mark.parametrize("name", ["bottleneck", "counterflow", "tawaf"])
def test_a_scenario_without_staging_has_a_training_scene_and_a_start(serve, tmp_path, name):
    tab = Tab(serve("vr", SCENARIOS / f"{name}.json", "-o", tmp_path / "study", "--set", "demand.scale=0.1"))
    training = tab.begin()
    tab.walk(*training["targets"], speed=20)
    assert tab.expect("end")["reason"] == "targets"
    assert not any(len(frame.people) for frame in tab.frames)
    tab.send("next")
    trial = tab.begin()
    tab.walk(np.add(trial["start"]["at"], 0.05))
    tab.watch(0.3)
    assert (trial["number"], trial["count"], tab.stop()["reason"]) == (2, 2, "stopped")
    assert not events(tmp_path / "study" / "P01" / "02-trial", "wall")


@pytest.mark.parametrize("how", ["kill", "interrupt", "close"])
def test_an_interrupted_trial_keeps_what_happened_and_is_repeated_beside_it(enter, how):
    server, tab, trial = enter()
    tab.walk([4, 3], speed=2)
    # A frame that is made after the last pose shows that the pose has been written.
    tab.watch(max(tab.settle() - tab.origin_s + 0.4, 1.5))
    tab.settle()
    if how == "close":
        tab.close()
        again = Tab(server)
        again.begin()
    else:
        server.stop(signal.SIGKILL if how == "kill" else signal.SIGINT)
    kept = {path: path.read_bytes() for path in trial.iterdir()}
    assert all(content.endswith(b"\n") for content in kept.values())
    assert float(rows(trial / "pose.csv")[-1]["time_s"]) >= 0.95
    assert paths(trial)[0][:, 1].max() >= 13
    assert [name for _, _, name in events(trial, "end")] == ([] if how == "kill" else ["interrupted"])

    if how != "close":
        again = enter("--force")[1]
    again.stop()
    assert kept == {path: path.read_bytes() for path in trial.iterdir()}
    second = trial.with_name("01-trial.2")
    assert json.loads((second / "trial.json").read_text())["attempt"] == 2
    assert paths(second)[0][:8].tolist() == paths(trial)[0][:8].tolist()


def test_a_second_tab_is_turned_away_and_changes_nothing(enter):
    server, tab, trial = enter()
    tab.settle()
    other = Tab(server)
    with contextlib.suppress(ConnectionClosed):
        other.pose(0.1, [9.5, 1])
        other.send("stop")
    assert "another tab" in other.expect("busy")["message"]
    tab.send("begin", device="desktop")
    tab.send("next")
    tab.walk([4, 2])
    assert not tab.waiting and not other.frames
    tab.stop()
    assert [path.name for path in trial.parent.iterdir()] == ["01-trial"]
    assert {row["x_m"] for row in rows(trial / "pose.csv")} == {"4.0000"}


def test_a_tab_that_has_said_goodbye_gives_way_before_its_connection_has_ended(enter):
    server, tab, _ = enter()
    for _ in range(30):
        tab.close()
        tab = Tab(server)
        tab.expect("trial")


def test_a_malformed_message_is_named_and_costs_only_that_attempt(enter):
    pose = {"time_s": 0.1, "at": [4, 1], "heading_deg": 0, "head": [4, 1, 1.6, 0, 0, 0]}
    mistakes = [
        ({"type": "fly"}, 'type is "fly"'),
        ([1], "type is missing"),
        ({"type": "poses", "poses": 3}, "poses is 3"),
        ({"type": "poses", "poses": [pose | {"at": [None, 1]}]}, "poses[0].at"),
        ({"type": "poses", "poses": [pose | {"head": [1]}]}, "poses[0].head"),
        ({"type": "poses", "poses": [pose | {"head": [1e300, 0, 0, 0, 0, 0]}]}, "poses[0].head[0]"),
        ({"type": "poses", "poses": [pose | {"time_s": 1e6}]}, "yet to come"),
        ({"type": "note", "name": "note", "text": "x" * 1001}, "over 1000 characters"),
        ({"type": "begin", "device": "toaster"}, "headset, desktop"),
        ({"type": "ping"}, "page_ms is missing"),
    ]
    server, tab, trial = enter()
    for message, cause in mistakes:
        tab.socket.send(json.dumps(message))
        assert cause in tab.expect("fault")["message"]
        tab = Tab(server)
        tab.begin()
    for time_s in (-1, 0.2, 0.2, 0.1, 0.3):
        tab.pose(time_s, [4, 1])
    tab.stop()
    assert [row["time_s"] for row in rows(trial.with_name("01-trial.11") / "pose.csv")] == ["0.2000", "0.3000"]
    assert not rows(trial / "pose.csv")


def test_a_failed_write_stops_the_study_and_leaves_whole_lines(enter):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))

    server, tab, trial = enter(process={"preexec_fn": limit})
    assert "trajectories.txt: cannot be written" in tab.expect("fault")["message"]
    assert server.process.wait(PATIENCE_S) == 1
    assert "start again" in server.output()
    assert (trial / "trajectories.txt").read_text().endswith(" 0\n")
    # How many frames fitted depends on how many the server wrote at once. Each has all eight people.
    assert set(np.bincount(paths(trial)[0][:, 1].astype(int))) == {8}
