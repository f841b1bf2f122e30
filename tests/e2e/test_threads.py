"""Every command that uses threads, on small inputs. tools/test runs this file under ThreadSanitizer."""

import json
import shutil
import time
from pathlib import Path

import pytest
import refilm
import scenes
from cameras import Webhook
from program import quickly
from served import PATIENCE_S, Served

SAMPLES = Path(__file__).resolve().parents[2] / "data" / "samples"
THREADS = ("--threads", 3)


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    walks = scenes.stream((-6, 9), (6, 10), width_m=3, people_per_s=0.8, duration_s=4)
    camera = scenes.Camera(width=256, height=144, focal_px=256)
    return scenes.render(tmp_path_factory.mktemp("clip"), walks, 4, fps=5, camera=camera)


@pytest.fixture(scope="module")
def surveyed(clip, tmp_path_factory):
    """A survey takes a minute under ThreadSanitizer, so only the test of the survey makes its own."""
    run = tmp_path_factory.mktemp("surveyed") / "run"
    quickly("analyze", clip.video, "--scene", clip.scene, "--only", "counts", "-o", run)
    return "--survey", run


def test_the_survey_and_the_stream(throng, clip, tmp_path):
    done = throng("analyze", clip.video, "--scene", clip.scene, "--save-masks", "-o", tmp_path, "--json", *THREADS)
    assert json.loads(done.stdout)["summary"]["people_peak"] > 0


@pytest.mark.parametrize("model", ["orca", "floor-field"])
def test_seeds_and_their_comparison(throng, tmp_path, model):
    words = ["--model", model, "--runs", 3, "--only", "flows", "-o", tmp_path / "seeds"]
    throng("simulate", SAMPLES / "scenario-v1.json", *words, *THREADS)
    throng("compare", tmp_path / "seeds", tmp_path / "seeds", "-o", tmp_path / "change", *THREADS)


def test_one_large_crowd(throng, tmp_path):
    scenario = {
        "walkable": "POLYGON ((0 0, 50 0, 50 40, 0 40, 0 0))",
        "exits": [{"polygon": [[49, 0], [50, 0], [50, 40], [49, 40]]}],
        "crowds": [{"polygon": [[1, 1], [45, 1], [45, 39], [1, 39]], "count": 2500}],
        "duration_s": 0.5,
    }
    (tmp_path / "hall.json").write_text(json.dumps(scenario))
    throng("simulate", tmp_path / "hall.json", "--only", "tracks", "-o", tmp_path / "run", *THREADS)


def test_a_study(throng, tmp_path):
    throng("study", SAMPLES / "study-v1", "-o", tmp_path, *THREADS)


def test_a_batch(throng, clip, surveyed, tmp_path):
    for camera in "east", "west":
        (tmp_path / "site" / camera).mkdir(parents=True)
        shutil.copy(clip.video, tmp_path / "site" / camera / "20260501_080000.mp4")
        shutil.copy(clip.scene, tmp_path / "site" / camera / "scene.json")
    throng("batch", tmp_path / "site", "-o", tmp_path / "out", *surveyed, *THREADS)


def test_a_watch_with_its_page_and_webhook(binary, clip, tmp_path):
    video = refilm.ffmpeg("-stream_loop", 100, "-i", clip.video, "-c", "copy", tmp_path / "long.mp4")
    with Webhook() as hook:
        words = [video, "--scene", clip.scene, "--webhook", f"http://127.0.0.1:{hook.port}/", "-o", tmp_path / "out"]
        with Served(binary, "watch", *words, *THREADS) as server:
            until = time.monotonic() + PATIENCE_S
            while server.get("/status")["cameras"][0]["count"] is None:
                assert server.get("/metrics")
                assert time.monotonic() < until
                time.sleep(0.2)
            server.stop()
    assert list((tmp_path / "out").glob("*/*/run.json"))
