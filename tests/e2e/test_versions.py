"""What an earlier Throng wrote still opens whole, and what a later one wrote is refused.

The samples are never written anew: a new version of a format gets a new sample beside them."""

import csv
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import refilm

SAMPLES = Path(__file__).resolve().parents[2] / "data" / "samples"


def load(path):
    return json.loads(path.read_text())


def holds(whole, part):
    """Whether all of `part` is in `whole`, which may have more keys."""
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return refilm.ffmpeg("-f", "lavfi", "-i", "testsrc=s=384x216:r=7:d=1", tmp_path_factory.mktemp("video") / "a.mp4")


def test_a_run(throng, tmp_path):
    run = SAMPLES / "run-v1"
    throng("export", run, "--to", "scenario", "-o", tmp_path / "scenario.json")
    scenario = load(tmp_path / "scenario.json")
    assert {person["id"] for person in scenario["people"]} == set(np.loadtxt(run / "trajectories.txt")[:, 0])
    assert len(scenario["flows"]) == len(load(run / "flows.json")["flows"])


def test_a_scenario(throng, tmp_path):
    sample = SAMPLES / "scenario-v1.json"
    throng("export", sample, "--to", "scenario", "-o", tmp_path / "again.json")
    assert holds(load(tmp_path / "again.json"), load(sample))
    simulation = json.loads(throng("simulate", sample, "--only", "tracks", "-o", tmp_path / "run", "--json").stdout)
    assert simulation["simulation"]["people"]["left"] == 6


def test_a_scene(analyze, serve, video, tmp_path):
    sample = load(SAMPLES / "scene-v1.json")
    server = serve("scene", video, "-o", shutil.copy(SAMPLES / "scene-v1.json", tmp_path))
    assert holds(server.get("/scene")["scene"], {key: sample[key] for key in sample.keys() - {"learnt"}})
    # What that release's detector saw in a counted frame says nothing of today's, so it must be learnt again.
    warnings = load(analyze(video, "--scene", SAMPLES / "scene-v1.json", "--only", "counts") / "run.json")["warnings"]
    assert any("1 of the scene's counted frames" in warning and "scene --learn" in warning for warning in warnings)
    used = load(
        analyze(SAMPLES / "corridor.csv", "--scene", SAMPLES / "scene-v1.json", "--only", "tracks") / "scene.json"
    )
    assert [used[kind][0]["name"] for kind in ("lines", "zones", "exits")] == ["gate", "middle", "east"]


def test_a_study(throng, tmp_path):
    throng("study", SAMPLES / "study-v1", "-o", tmp_path)
    (trial,) = csv.DictReader((tmp_path / "trials.csv").read_text().splitlines())
    assert (trial["status"], trial["door"], trial["exit"]) == ("finished", "inner", "street")
    assert float(trial["walking_speed_m_s"]) == pytest.approx(2, rel=0.1)


@pytest.mark.parametrize(
    ("file", "words"),
    [
        ("run-v1/run.json", "export run-v1 --to geojson -o out"),
        ("scenario-v1.json", "simulate scenario-v1.json -o out"),
        ("scene-v1.json", "analyze corridor.csv --scene scene-v1.json -o out"),
        ("scene-v1.json", "scene VIDEO -o scene-v1.json --port 0"),
        ("study-v1/P01/01-trial/trial.json", "study study-v1 -o out"),
        ("study-v1/study.json", "vr scenario-v1.json -o study-v1 --port 0"),
    ],
)
def test_a_newer_version_is_refused_as_that(throng, video, tmp_path, file, words):
    shutil.copytree(SAMPLES, tmp_path, dirs_exist_ok=True)
    (tmp_path / file).write_text(json.dumps(load(tmp_path / file) | {"format_version": 2, "novelty": 1}))
    complaint = throng(*(video if word == "VIDEO" else word for word in words.split()), status=1, cwd=tmp_path).stderr
    assert f"{file}: has format version 2, and this Throng reads up to 1" in complaint
