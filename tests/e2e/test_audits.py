"""What the reference's audits are for: a camera's bad days, wrong files, and evidence that a reader can check."""

import json
import os

import numpy as np
import pytest
import scenes
from PIL import Image

CAMERA = scenes.Camera(width=320, height=180, focal_px=320)


def counts_of(run):
    return np.genfromtxt(run / "counts.csv", delimiter=",", names=True)


def facts_of(run):
    return json.loads((run / "run.json").read_text())


def walkers(duration_s, start_s=0):
    walks = scenes.stream((-12, 12), (12, 14), width_m=5, people_per_s=0.6, duration_s=duration_s)
    return [scenes.Walk(walk.times_s + start_s, walk.points) for walk in walks]


@pytest.fixture(scope="module")
def street(tmp_path_factory):
    return scenes.render(tmp_path_factory.mktemp("street"), walkers(12), 12, fps=5, camera=CAMERA)


@pytest.fixture(scope="module")
def run(analyze, street):
    return analyze(street.video)


@pytest.fixture(scope="module")
def no_weights(tmp_path_factory):
    return {**os.environ, "THRONG_MODELS": str(tmp_path_factory.mktemp("empty"))}


def test_a_crowd_that_halts_and_sinks_into_the_background_keeps_its_count(analyze, tmp_path):
    places = np.mgrid[-4:2:0.8, 11:16:0.8].reshape(2, -1).T
    places += np.random.default_rng(0).uniform(-0.2, 0.2, places.shape)
    times_s = np.r_[0, 3:21]
    sway = np.random.default_rng(1).normal(0, 0.025, (len(places), len(times_s), 2))
    crowd = [
        scenes.Walk(times_s, at + np.outer(times_s > 0, (2.5, 0)) + own) for at, own in zip(places, sway, strict=True)
    ]
    clip = scenes.render(tmp_path, crowd, 20, fps=4, camera=CAMERA)
    counts = counts_of(analyze(clip.video, "--scene", clip.scene))["count"]
    assert np.abs(counts / clip.counts - 1).max() < 0.25
    assert counts[40:].mean() == pytest.approx(clip.counts[-1], rel=0.12)


def test_people_who_never_move_are_counted_and_measured(analyze, tmp_path):
    standing = [scenes.Walk(np.array([0, 4]), np.array([at, at])) for at in [(-3, 10), (0, 12), (3, 11), (1.5, 15)]]
    clip = scenes.render(tmp_path, standing, 3, fps=5, camera=CAMERA)
    run = analyze(clip.video)
    assert set(counts_of(run)["count"]) == {4}
    assert facts_of(run)["scale"]["source"] == "heights"
    assert facts_of(run)["summary"]["people_tracked"] == 4


def test_leaves_in_the_wind_are_no_one(analyze, tmp_path):
    leaves = np.array(Image.fromarray(np.random.default_rng(1).random((8, 10), np.float32)).resize((80, 60)))
    leaves = leaves[..., None] * (70, 150, 80)

    def sway(picture, time_s):
        shift = round(8 + 6 * np.sin(4 * time_s))
        picture[60:120, 100:160] = leaves[:, shift : shift + 60]

    run = analyze(scenes.render(tmp_path, [], 8, fps=5, camera=CAMERA, retouch=sway).video)
    assert set(counts_of(run)["count"]) == {0}
    assert facts_of(run)["summary"]["speed_median_m_s"] is None
    assert not json.loads((run / "flows.json").read_text())["flows"]


def test_people_who_come_only_between_the_surveys_windows_are_measured(analyze, tmp_path):
    walks = [scenes.walk((-7, y), (7, y), start_s=21, speed_m_s=1.5) for y in (10, 12, 14)]
    clip = scenes.render(tmp_path, walks, 36, fps=4, camera=CAMERA)
    run = analyze(clip.video, "--set", "survey.window_s=2")
    assert np.abs(counts_of(run)["count"] - clip.counts).mean() < 0.3
    assert facts_of(run)["scale"]["source"] == "heights"


def test_after_a_knock_the_camera_goes_on_counting(analyze, tmp_path):
    def knock(picture, time_s):
        if time_s >= 8:
            picture[:] = np.roll(picture, (-10, 24), (0, 1))

    clip = scenes.render(tmp_path, walkers(16), 16, fps=5, camera=CAMERA, retouch=knock)
    run = analyze(clip.video, "--scene", clip.scene)
    assert np.abs(counts_of(run)["count"] - clip.counts)[45:].mean() < 1
    assert any("knocked aside" in warning for warning in facts_of(run)["warnings"])


def test_the_report_marks_each_person_of_an_audited_frame(run, street, show):
    marks = np.all(np.abs(np.array(Image.open(run / "audit-1.png").convert("RGB")) - (255, 212, 0)) < 12, axis=2)
    boxes = street.boxes[street.boxes[:, 0] == 1, 2:] * marks.shape[1] / CAMERA.width
    found = [marks[max(int(y - h / 8), 0) : int(y + h / 4), max(int(x), 0) : int(x + w)].any() for x, y, w, h in boxes]
    assert sum(found) >= len(boxes) - 1 > 0
    assert "Frame 1, at" in show(run).locator("#audit-1-picture").inner_text()


def test_a_count_with_a_digit_too_many_is_named_and_not_learnt(analyze, street, run, tmp_path):
    (tmp_path / "counts.csv").write_text(f"frame,count\n30,{10 * street.counts[29]}\n")
    slipped = analyze(street.video, "--counts", tmp_path / "counts.csv")
    assert list(counts_of(slipped)["count"]) == list(counts_of(run)["count"])
    assert any(warning.startswith("Frame 30 is") and "not used" in warning for warning in facts_of(slipped)["warnings"])


def test_boxes_in_a_networks_pixels_are_refused(throng, street, tmp_path):
    boxes = np.loadtxt(street.truth, delimiter=",")
    boxes[:, 2:6] *= 0.8
    np.savetxt(tmp_path / "boxes.txt", boxes, "%g", ",")
    done = throng("analyze", street.video, "--detections", tmp_path / "boxes.txt", "-o", tmp_path / "run", status=1)
    assert "pixels of another size of picture" in done.stderr
    assert not (tmp_path / "run").exists()


def test_without_weights_the_run_says_so_first_and_counts_are_unknown(throng, street, no_weights, tmp_path):
    throng("analyze", street.video, "-o", tmp_path / "run", env=no_weights)
    assert "weights" in facts_of(tmp_path / "run")["warnings"][0]
    assert np.isnan(counts_of(tmp_path / "run")["count"]).all()


@pytest.mark.parametrize("option", ["--counts", "--detections"])
def test_without_weights_the_users_files_vouch_for_the_counts(throng, street, no_weights, tmp_path, option):
    (tmp_path / "counts.csv").write_text("".join(f"{frame},{street.counts[frame - 1]}\n" for frame in (5, 30, 55)))
    given = street.truth if option == "--detections" else tmp_path / "counts.csv"
    throng("analyze", street.video, option, given, "-o", tmp_path / "run", env=no_weights)
    assert np.abs(counts_of(tmp_path / "run")["count"] - street.counts).mean() < 1


def test_an_earlier_runs_survey_serves_the_same_view_and_no_other(analyze, street, run, tmp_path):
    again = analyze(street.video, "--survey", run)
    assert not any("afresh" in warning for warning in facts_of(again)["warnings"])
    assert (again / "survey.npz").read_bytes() == (run / "survey.npz").read_bytes()
    assert np.abs(counts_of(again)["count"] - street.counts).mean() < 1

    def repaint(picture, _time_s):
        picture[:, :160] *= (0.5, 1, 1.3)

    other = scenes.render(tmp_path, walkers(4), 4, fps=5, camera=CAMERA, retouch=repaint)
    assert any("afresh" in warning for warning in facts_of(analyze(other.video, "--survey", run))["warnings"])


def test_a_damaged_survey_or_a_folder_that_is_no_run_is_refused(throng, street, run, tmp_path):
    arguments = "analyze", street.video, "--survey", tmp_path, "-o", tmp_path / "run"
    assert "is no run folder" in throng(*arguments, status=1).stderr
    (tmp_path / "run.json").write_text("{}")
    (tmp_path / "survey.npz").write_bytes((run / "survey.npz").read_bytes()[:5000])
    assert "survey.npz: is damaged" in throng(*arguments, status=1).stderr
