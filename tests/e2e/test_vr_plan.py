"""Who does which VR trial next: study files, defaults, and going on with a study."""

import json
from pathlib import Path

import jsonschema
import pytest
from vr_client import Tab

DATA = Path(__file__).resolve().parents[2] / "data"
HALL = DATA / "scenarios" / "lecture-hall.json"
SCHEMA = json.loads((DATA / "schemas" / "study.schema.json").read_text())
PLAN = {
    "participants": [
        "A\N{COMBINING RING ABOVE}sa",
        {"id": 7, "trials": ["Emergency ", {"name": "baseline", "seed": 5}]},
    ],
    "trials": ["training", "emergency"],
    "seed": 40,
    "walk_m_s": 1.1,
}


def save(path, content):
    path.write_text(json.dumps(content))
    return path


def sit(server, most=99):
    """Opens a tab, and stops each trial that it is given. Returns their participants, names and seeds."""
    tab, done = Tab(server), []
    while len(done) < most and (offer := tab.expect("trial", "done"))["type"] == "trial":
        tab.waiting.append(offer)
        tab.begin()
        tab.stop()
        done.append((offer["participant"], offer["name"], offer["seed"]))
    tab.close()
    return done


def test_without_a_file_each_newcomer_has_training_three_baselines_and_an_emergency(serve, tmp_path):
    order = list(zip(["training", "baseline", "baseline", "baseline", "emergency"], range(1, 6), strict=True))
    server = serve("vr", HALL, "-o", tmp_path / "study")
    assert sit(server, 2) == [("P01", *trial) for trial in order[:2]]
    server.stop()
    server = serve("vr", tmp_path / "study" / "scenario.json", "-o", tmp_path / "study")
    assert sit(server) == [("P01", *trial) for trial in order[2:]]
    assert sit(server, 1) == [("P02", "training", 1)]
    server.stop()

    # The second has dropped out, and the next is misspelt at first.
    serve("vr", HALL, "-o", tmp_path / "study", "--participant", "kin").stop()
    server = serve("vr", HALL, "-o", tmp_path / "study", "--participant", "kim", "--trials", "emergency", "--seed", 9)
    assert (sit(server), sit(server)) == ([("kim", "emergency", 9)], [])
    plan = json.loads((tmp_path / "study" / "study.json").read_text())
    jsonschema.validate(plan, SCHEMA)
    assert [(one["id"], len(one["trials"])) for one in plan["participants"]] == [("P01", 5), ("P02", 5), ("kim", 1)]


def test_a_study_file_sets_participants_orders_and_seeds_and_is_remembered(serve, tmp_path):
    jsonschema.validate(PLAN, SCHEMA)
    server = serve("vr", HALL, "-o", tmp_path / "study", "--study", save(tmp_path / "plan.json", PLAN))
    assert sit(server) == [("Åsa", "training", 40), ("Åsa", "emergency", 41)]
    server.stop()
    server = serve("vr", HALL, "-o", tmp_path / "study")
    assert sit(server) == [("7", "emergency", 40), ("7", "baseline", 5)]
    assert sit(server) == []
    server.stop()
    save(tmp_path / "plan.json", PLAN | {"participants": [*PLAN["participants"], "late"]})
    trial = Tab(serve("vr", HALL, "-o", tmp_path / "study", "--study", tmp_path / "plan.json")).expect("trial")
    assert (trial["participant"], trial["walk_m_s"]) == ("late", 1.1)


def test_a_study_goes_on_only_as_it_began_and_in_one_program(serve, throng, tmp_path):
    def refusal(*options, scenario=HALL):
        return throng("vr", scenario, "-o", tmp_path / "study", "--port", 0, "--force", *options, status=1).stderr

    server = serve("vr", HALL, "-o", tmp_path / "study", "--study", save(tmp_path / "plan.json", PLAN))
    sit(server, 1)
    assert "another `throng vr` is recording there" in refusal()
    server.stop()
    kept = {path: path.read_bytes() for path in (tmp_path / "study").rglob("*") if path.is_file()}
    assert 'differs in "settings"' in refusal("--model", "floor-field")
    assert "differs in" in refusal(scenario=DATA / "scenarios" / "bottleneck.json")
    for change, cause in [
        ({"seed": 1}, "Åsa has begun"),
        ({"trials": ["emergency"]}, "Åsa has begun"),
        ({"participants": 3}, "Åsa has begun"),
        ({"walk_m_s": 2}, 'another "walk_m_s"'),
    ]:
        assert cause in refusal("--study", save(tmp_path / "other.json", PLAN | change))
    assert kept == {path: path.read_bytes() for path in (tmp_path / "study").rglob("*") if path.is_file()}


def test_a_setting_without_effect_is_pointed_out(serve, tmp_path):
    output = serve("vr", HALL, "-o", tmp_path / "study", "--set", "floor_field.cell_m=0.5").stop()
    assert "floor_field.cell_m" in output.partition("Open")[0]


def test_a_folder_of_the_users_own_files_is_never_taken(throng, tmp_path):
    plan, hall = save(tmp_path / "study.json", PLAN), save(tmp_path / "scenario.json", json.loads(HALL.read_text()))
    done = throng("vr", hall, "-o", tmp_path, "--study", plan, "--port", 0, "--force", status=1)
    assert "holds something other than a study" in done.stderr
    assert json.loads(plan.read_text()) == PLAN


@pytest.mark.parametrize(
    ("plan", "staging", "cause"),
    [
        ({"trials": ["fire"]}, {}, 'trials[0] is "fire"; give one of training, baseline, emergency'),
        ({"participants": ["../up"]}, {}, 'participants[0] is "../up"; give up to 40 letters'),
        ({"participants": ["p1", "P1"]}, {}, "an id that no one else has"),
        ({"participants": 10**6}, {}, "participants is 1000000"),
        ({"format_version": 2}, {}, "version 2"),
        ({"talk": "plan.json"}, {}, "plan.json: is no recording that a browser plays"),
        ({"replay": "nowhere"}, {}, "nowhere"),
        ({}, {"start": {"at": [8, 13]}}, "start, (8, 13), is off the floor"),
        ({}, {"start": {"at": [3.6, -2.2]}}, "would start in an exit"),
        ({}, {"floor_picture": {"file": "plan.json", "from": [0, 0], "to": [9, 9]}}, "plan.json: is no JPEG"),
        ({}, {"floor_picture": {"file": "floor.jpg", "from": [0, 9], "to": [9, 0]}}, "top right corner"),
        ({}, {"cues": [{"name": "bang"}]}, 'staging.cues[0].name is "bang"'),
        ({}, {"cues": [{"name": "talk", "lights": "red"}]}, "one of house, talk, off, flicker"),
        ({}, {"training": {"walkable": "POLYGON ((0 0, 4 0, 4 4, 0 0))", "targets": [[9, 9]]}}, "target (9, 9)"),
    ],
)
def test_a_mistake_is_named_before_anything_is_written(throng, tmp_path, plan, staging, cause):
    hall = json.loads(HALL.read_text())
    hall["staging"] |= staging
    files = [save(tmp_path / "hall.json", hall), "--study", save(tmp_path / "plan.json", plan)]
    assert cause in throng("vr", *files, "-o", tmp_path / "study", "--port", 0, status=1).stderr
    assert not (tmp_path / "study").exists()
