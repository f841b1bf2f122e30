"""calibrate, on crowds that the simulator made with known parameters, and the loop as the tutorial walks it."""

import json
import os
import pty
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from program import OPTIMISED, quickly, with_real_networks

ROOT = Path(__file__).resolve().parents[2]
BRIEF = ("--set", "calibration.rounds=2", "--set", "calibration.tries=8", "--set", "calibration.seeds=2")


def room(people=60, door_m=1.0, **more):
    """People come over 15 s, faster than the door in the middle lets them through."""
    low, high = 2 - door_m / 2, 2 + door_m / 2
    south = f"0 0, 8 0, 8 {low}, 8.5 {low}, 8.5 0, 12 0"
    north = f"12 4, 8.5 4, 8.5 {high}, 8 {high}, 8 4, 0 4"
    source = {"name": "west", "polygon": [[0.3, 0.3], [1.3, 0.3], [1.3, 3.7], [0.3, 3.7]]}
    return {
        "walkable": f"POLYGON (({south}, {north}, 0 0))",
        "lines": [{"name": "door", "from": [8.25, 0], "to": [8.25, 4]}],
        "zones": [{"name": "queue", "polygon": [[5, 0.5], [8, 0.5], [8, 3.5], [5, 3.5]]}],
        "sources": [source | {"arrivals": [{"start_s": 0, "end_s": 15, "count": people}]}],
        "exits": [{"name": "east", "polygon": [[11, 0], [12, 0], [12, 4], [11, 4]]}],
        "speed_m_s": {"mean": 1.3, "sd": 0.1},
        "duration_s": 150,
    } | more


def saved(path, scenario):
    path.write_text(json.dumps(scenario))
    return path


def observed(folder, scenario, *settings):
    """The scenario's file, and a run of it with settings that the file does not tell."""
    path = saved(folder.with_suffix(".json"), scenario)
    quickly("simulate", path, "-o", folder, "--seed", 77, "--only", "flows", *(f"--set={each}" for each in settings))
    return path, folder


@pytest.fixture(scope="module")
def few(tmp_path_factory):
    return observed(tmp_path_factory.mktemp("few") / "run", room(people=4), "demand.speed_factor=0.75")


@pytest.mark.parametrize("model", ["orca", "floor-field"])
def test_a_fit_turns_a_failing_simulation_into_one_that_passes_and_foretells_another_run(model, tmp_path):
    truth = (f"simulation.model={model}", "demand.speed_factor=0.7")
    scenario, run = observed(tmp_path / "run", room(people=40), *truth)
    wider, other = observed(tmp_path / "other", room(people=24, door_m=3), *truth)
    quickly("simulate", scenario, "--model", model, "--runs", 4, "--only", "flows", "-o", tmp_path / "before")
    quickly("validate", run, tmp_path / "before", "-o", tmp_path / "first", status=3)

    fitted = tmp_path / "fitted.json"
    runs = ("--observed", run, "--hold-out", other)
    findings = json.loads(quickly("calibrate", scenario, wider, *runs, "--model", model, "-o", fitted, "--json").stdout)
    assert findings["misfit"] < 1 < findings["misfit_before"]
    foretold = {error["key"]: error["held_out"] for error in findings["runs"][1]["errors"] if not error["place"]}
    assert max(abs(foretold[key]) for key in ("people", "speed", "travel_time")) < 0.15
    settings = json.loads(fitted.read_text())["settings"]
    assert settings["simulation.model"] == model
    assert all(settings[each["name"]] == each["value"] for each in findings["parameters"])
    quickly("simulate", fitted, "--runs", 8, "--only", "flows", "-o", tmp_path / "after")
    quickly("validate", run, tmp_path / "after", "-o", tmp_path / "second")


def test_lone_walkers_tell_their_speed_and_nothing_of_how_they_queue(few, tmp_path):
    scenario, run = few
    findings = json.loads(
        quickly("calibrate", scenario, "--observed", run, "-o", tmp_path / "fitted.json", "--json").stdout
    )
    parameters = {each["name"]: each for each in findings["parameters"]}
    assert parameters["demand.speed_factor"]["pinned"] and not parameters["orca.time_gap_s"]["pinned"]
    assert parameters["demand.speed_factor"]["value"] == pytest.approx(0.75, abs=0.06)
    speed = next(error for error in findings["runs"][0]["errors"] if error["key"] == "speed")
    assert abs(speed["held_out"]) < 0.1 < speed["before"]
    fitted = json.loads((tmp_path / "fitted.json").read_text())
    assert fitted["sources"][0]["arrivals"] == room(people=4)["sources"][0]["arrivals"] and "people" not in fitted


def test_several_runs_give_one_fit_for_any_threads_and_a_given_parameter_stays(throng, few, tmp_path):
    scenario, run = few
    arguments = ("calibrate", scenario, "--observed", run, "--observed", run, *BRIEF, "--set", "orca.radius_m=0.22")
    said = [throng(*arguments, "--threads", count, "-o", tmp_path / f"{count}.json").stdout for count in (1, 3)]
    assert (tmp_path / "1.json").read_bytes() == (tmp_path / "3.json").read_bytes()
    assert said[0].count("Error on run") == 2 and "cannot pin down" in said[0] and "orca.radius_m" not in said[0]
    assert json.loads((tmp_path / "1.json").read_text())["settings"]["orca.radius_m"] == 0.22


def test_progress_shows_on_a_terminal(few, tmp_path):
    ours, theirs = pty.openpty()
    command = [OPTIMISED, "calibrate", few[0], "--observed", few[1], *BRIEF, "-o", tmp_path / "fitted.json"]
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=theirs, check=True, timeout=600)
    assert re.search(r"Fitting.*\d+ %", os.read(ours, 4096).decode())
    os.close(ours)
    os.close(theirs)


def test_a_stall_fails_a_validation_and_a_calibration(throng, few, tmp_path):
    shut = {"doors": [{"name": "door", "from": [8.25, 1], "to": [8.25, 3]}]}
    shut["events"] = [{"type": "close", "door": "door", "time_s": 14}]
    scenario, stalled = observed(tmp_path / "stalled", room(people=4, **shut), "demand.speed_factor=0.75")
    assert "1 run stalled" in throng("validate", few[1], stalled, "-o", tmp_path / "verdict", status=3).stdout
    done = throng("calibrate", scenario, "--observed", few[1], *BRIEF, "-o", tmp_path / "fitted.json", status=1)
    assert "stalls" in done.stderr and not (tmp_path / "fitted.json").exists()


def test_a_scenario_of_another_place_and_wrong_usage_are_refused(throng, few, tmp_path):
    scenario, run = few
    elsewhere = {
        "walkable": "POLYGON ((50 0, 60 0, 60 4, 50 4, 50 0))",
        "exits": [{"name": "east", "polygon": [[59, 0], [60, 0], [60, 4], [59, 4]]}],
        "crowds": [{"polygon": [[51, 1], [53, 1], [53, 3], [51, 3]], "count": 2}],
        "duration_s": 60,
    }
    out = ("-o", tmp_path / "fitted.json")
    done = throng("calibrate", saved(tmp_path / "far.json", elsewhere), "--observed", run, *out, status=1)
    assert "far.json: covers only 0 %" in done.stderr
    assert "--observed" in throng("calibrate", scenario, *out, status=2).stderr
    again = throng("calibrate", scenario, "--observed", run, "--hold-out", run, *out, status=1)
    assert "is the same run as" in again.stderr
    assert "more scenarios" in throng("calibrate", scenario, scenario, "--observed", run, *out, status=2).stderr


def test_compare_shows_what_a_narrower_door_does(tmp_path):
    for name, door_m in (("wide", 2), ("narrow", 0.8)):
        scenario = saved(tmp_path / f"{name}.json", room(door_m=door_m))
        quickly("simulate", scenario, "--runs", 4, "--only", "flows", "-o", tmp_path / name)
    findings = json.loads(
        quickly("compare", tmp_path / "wide", tmp_path / "narrow", "-o", tmp_path / "change", "--json").stdout
    )
    checks = {(check["key"], check["place"]): check for check in findings["checks"]}
    for key in (("travel_time", None), ("last_out", None), ("density", "queue")):
        assert checks[key]["other"]["mean"][0] - checks[key]["reference"]["mean"][0] > checks[key]["margin"] > 0
    assert checks["exit_use", "east"]["reference"]["mean"] == checks["exit_use", "east"]["other"]["mean"] == [60]


def test_the_tutorial_runs_as_written(vtest, tmp_path):
    (tmp_path / "build").mkdir()
    (tmp_path / "build" / "vtest.avi").symlink_to(vtest)
    lines = re.findall(r"^    build/throng (.*)", (ROOT / "docs" / "tutorial.md").read_text(), re.MULTILINE)
    assert [line.split()[0] for line in lines[:5]] == ["analyze", "export", "calibrate", "simulate", "validate"]
    said = [
        quickly(
            *shlex.split(line, comments=True),
            status=3 if "exits with 3" in line else 0,
            cwd=tmp_path,
            env=with_real_networks(),
        ).stdout
        for line in lines
    ]
    assert "cannot pin down orca.time_gap_s" in said[2] and said[4].startswith("Confirmed in part")
    assert "People present went from" in said[-1]
