"""`throng simulate`, and the scenarios that come with it."""

import csv
import json
from pathlib import Path

import jsonschema
import numpy as np
import pytest

DATA = Path(__file__).resolve().parents[2] / "data"
HALL = DATA / "scenarios" / "lecture-hall.json"
DOOR = DATA / "scenarios" / "bottleneck.json"


def outcome(run):
    return json.loads((run / "run.json").read_text())["simulation"]


@pytest.fixture(scope="module")
def emergency(throng, tmp_path_factory):
    run = tmp_path_factory.mktemp("hall") / "run"
    return run, throng("simulate", HALL, "--trial", "emergency", "--seed", 7, "--runs", 3, "-o", run).stdout


@pytest.mark.parametrize("file", sorted((DATA / "scenarios").glob("*.json")), ids=lambda file: file.stem)
def test_each_scenario_follows_the_schema_and_passes_the_checker(throng, file):
    jsonschema.validate(json.loads(file.read_text()), json.loads((DATA / "schemas/scenario.schema.json").read_text()))
    done = throng("simulate", file, "--check")
    assert "can be simulated" in done.stdout and not done.stderr


def test_a_likely_slip_is_pointed_out_by_the_checker_and_by_the_run(throng, tmp_path):
    (tmp_path / "late.json").write_text(
        json.dumps(json.loads(DOOR.read_text()) | {"events": [{"time_s": 9000, "type": "cue"}]})
    )
    words = "simulate", tmp_path / "late.json", "--set", "demand.scale=0.02", "--set", "floor_field.cell_m=0.5"
    for done in throng(*words, "--check"), throng(*words, "--only", "tracks", "-o", tmp_path / "run"):
        assert "warning: The cue event at 9000 s never happens" in done.stderr
        assert "floor_field.cell_m=0.5 has no effect without --model floor-field" in done.stderr


def test_a_simulated_run_has_the_files_of_any_other_and_accounts_for_everyone(emergency):
    run, answer = emergency
    assert {"counts.csv", "flows.json", "groups.txt", "measures.csv", "report.html"} <= {f.name for f in run.iterdir()}
    result = outcome(run)
    assert [result["people"][key] for key in ("due", "left", "inside", "waiting", "fallen")] == [100, 97, 3, 0, 3]
    people = list(csv.DictReader((run / "people.csv").read_text().splitlines()))
    for each in result["exits"]:
        assert each["people"] == sum(person["exit"] == each["name"] for person in people) > 10
    gone = [person for person in people if person["left_s"]]
    assert min(float(person["started_s"]) for person in gone) >= 27
    assert result["evacuation_s"] == pytest.approx(max(float(person["left_s"]) for person in gone) - 27)
    assert f"97 people left, the last {result['evacuation_s']:.1f} s after the alarm" in answer


def test_further_seeds_are_runs_of_their_own_and_give_the_spread(throng, emergency, tmp_path):
    run = emergency[0]
    times = [outcome(folder)["evacuation_s"] for folder in (run, run / "seed-8", run / "seed-9")]
    spread = outcome(run)["seeds"]["evacuation_s"]
    expected = [np.mean(times), np.std(times, ddof=1), np.median(times), max(times)]
    assert [spread[key] for key in ("mean", "sd", "median", "max")] == pytest.approx(expected, abs=0.01)
    throng("simulate", HALL, "--trial", "emergency", "--seed", 8, "--threads", 1, "--only", "tracks", "-o", tmp_path)
    assert (tmp_path / "trajectories.txt").read_bytes() == (run / "seed-8/trajectories.txt").read_bytes()


def test_the_baseline_is_the_first_trial_and_slower_than_the_emergency(throng, emergency, tmp_path):
    throng("simulate", HALL, "--only", "tracks", "-o", tmp_path)
    result = outcome(tmp_path)
    assert (result["trial"], result["alarm_s"], result["people"]["left"]) == ("baseline", 33, 100)
    assert result["evacuation_s"] > 1.2 * outcome(emergency[0])["evacuation_s"]


def test_the_report_shows_the_exits_and_the_seeds(show, emergency):
    section = show(emergency[0]).locator("#simulation")
    assert "Over 3 seeds" in section.inner_text()
    for each in outcome(emergency[0])["exits"]:
        assert section.locator("tr", has_text=each["name"]).last.locator("td").nth(1).inner_text() == str(
            each["people"]
        )


def test_the_users_settings_overrule_the_scenarios(throng, tmp_path):
    file = tmp_path / "door.json"
    file.write_text(json.dumps(json.loads(DOOR.read_text()) | {"settings": {"demand.scale": 0.1, "orca.sway": 0.1}}))
    options = "--set", "demand.scale=0.2", "--only", "tracks", "--json"
    record = json.loads(throng("simulate", file, *options, "-o", tmp_path / "run").stdout)
    assert (record["simulation"]["people"]["due"], record["settings"]["orca.sway"]) == (30, 0.1)


def test_a_stall_is_reported_with_its_place_and_gives_no_evacuation_time(throng, show, tmp_path):
    script = {"events": [{"time_s": 8, "type": "close", "exit": "out"}]}
    (tmp_path / "shut.json").write_text(json.dumps(json.loads(DOOR.read_text()) | script))
    run = tmp_path / "run"
    done = throng("simulate", tmp_path / "shut.json", "--set", "demand.scale=0.1", "--runs", 2, "-o", run)
    assert "The crowd stalled" in done.stdout
    assert "had no way out near (" in done.stderr
    result = outcome(run)
    assert (result["outcome"], result["evacuation_s"], result["seeds"]["stalled"]) == ("stalled", None, 2)
    assert set(result["seeds"]["evacuation_s"].values()) == {None}
    assert sum(stall["people"] for stall in result["stalls"]) == result["people"]["inside"]
    assert "no way out" in show(run).locator("#simulation").inner_text()


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        (("--trial", "fire"), 2, "give one of baseline, emergency"),
        (("--model", "social-force"), 2, "give one of orca|floor-field"),
        (("--runs", 0), 2, "--runs cannot be 0"),
        (("--set", "demand.scale=20"), 1, "lecture-hall.json: crowds[0] does not fit"),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_nothing_behind(throng, tmp_path, options, status, message):
    complaint = throng("simulate", HALL, *options, "-o", tmp_path / "run", status=status).stderr
    assert message in complaint
    assert complaint.count("\n") == 1
    assert not list(tmp_path.iterdir())


def test_pilgrims_go_round_seven_times_and_leave(throng, tmp_path):
    throng("simulate", DATA / "scenarios/tawaf.json", "--set", "demand.scale=0.01", "--only", "tracks", "-o", tmp_path)
    rows = np.loadtxt(tmp_path / "trajectories.txt")
    assert outcome(tmp_path)["people"]["left"] == 100
    for person in np.unique(rows[:, 0]):
        x, y = rows[rows[:, 0] == person, 2:4].T
        assert np.ptp(np.unwrap(np.arctan2(y, x))) / (2 * np.pi) == pytest.approx(7.05, abs=0.15)
