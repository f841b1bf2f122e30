"""Finding and counting people, on rendered scenes with known truth."""

import json
import subprocess

import mot
import numpy as np
import pytest
import scenes
from PIL import Image

DURATION_S = 20
STANDER_M = (2.5, 9)
CAR_FROM_S, CAR_TO_S = 6, 12


def drive_car(picture, time_s):
    """A red car with windows and wheels crosses the foreground, where no one walks."""
    left = int(np.interp(time_s, [CAR_FROM_S, CAR_TO_S], [-240, 640]))
    for x0, x1, y0, y1, colour in [
        (0, 240, 290, 340, (170, 30, 30)),
        (40, 190, 255, 290, (160, 28, 28)),
        (50, 110, 262, 288, (30, 40, 50)),
        (120, 180, 262, 288, (30, 40, 50)),
        (30, 65, 325, 355, (15, 15, 15)),
        (175, 210, 325, 355, (15, 15, 15)),
    ]:
        picture[y0:y1, max(left + x0, 0) : max(left + x1, 0)] = colour


@pytest.fixture(scope="module")
def square(tmp_path_factory):
    """Lone walkers, a couple side by side, and someone who comes in and then stands for twelve seconds."""
    stander = scenes.Walk(np.array([0, 5, 17, 22]), np.array([(9, 9), STANDER_M, STANDER_M, (9, 9.5)]))
    couple = [scenes.walk((x, 24), (x, 9.5), (x - 9, 9.5), start_s=1) for x in (-1.0, -0.35)]
    lone = [
        scenes.walk((-12 * side, y), (12 * side, y + side), start_s=start_s)
        for side, y, start_s in [(1, 11, -6), (-1, 14, -3), (1, 17, 0), (-1, 12, 3), (1, 13, 7), (-1, 19, 8)]
    ]
    return scenes.render(tmp_path_factory.mktemp("square"), [stander, *couple, *lone], DURATION_S, retouch=drive_car)


@pytest.fixture(scope="module")
def run(analyze, square):
    return analyze(square.video, "--save-masks", "--threads", 3)


def counts_of(run):
    return np.genfromtxt(run / "counts.csv", delimiter=",", names=True)


def facts_of(run):
    return json.loads((run / "run.json").read_text())


def test_people_are_found_and_followed_with_no_option(run, square):
    scores = mot.evaluate(run, square)
    assert scores["hota"] > 0.6
    assert scores["idf1"] > 0.85


def test_someone_who_stands_does_not_fade(run, square):
    boxes = np.loadtxt(run / "tracks.mot.txt", delimiter=",")
    feet = boxes[:, 2:4] + boxes[:, 4:6] * [0.5, 1]
    there = np.linalg.norm(feet - square.camera.project(np.array(STANDER_M)), axis=1) < 15
    assert set(range(55, 170)) <= set(boxes[there, 0])


def test_a_car_is_not_counted(run, square):
    passing = slice(CAR_FROM_S * square.fps, CAR_TO_S * square.fps)
    assert np.abs(counts_of(run)["count"] - square.counts)[passing].mean() < 0.6


def test_the_interval_holds_the_true_count(run, square):
    counts = counts_of(run)
    assert list(counts["frame"]) == list(range(1, len(square.counts) + 1))
    assert np.mean((counts["low"] <= square.counts) & (square.counts <= counts["high"])) > 0.85
    assert np.mean(counts["high"] - counts["low"]) < 4


def test_the_scale_is_estimated_from_heights(run):
    facts = facts_of(run)
    assert facts["scale"]["source"] == "heights"
    assert facts["summary"]["speed_median_m_s"] == pytest.approx(1.3, rel=0.12)


def test_saved_masks_cover_the_people_and_not_the_floor(run, square):
    mask = np.array(Image.open(run / "masks" / "000020.png")) > 0
    inside = np.zeros_like(mask)
    for left, top, width, height in square.boxes[square.boxes[:, 0] == 20, 2:]:
        body = np.s_[max(int(top), 0) : int(top + height), max(int(left), 0) : int(left + width)]
        assert mask[body].mean() > 0.25
        inside[body] = True
    assert mask[~inside].mean() < 0.01


def test_one_thread_writes_the_same_bytes_as_three(analyze, square, run):
    alone = analyze(square.video, "--save-masks", "--threads", 1)
    names = sorted(path.relative_to(run) for path in run.rglob("*.*"))
    assert names == sorted(path.relative_to(alone) for path in alone.rglob("*.*"))
    for name in names:
        assert name.name == "run.json" or (run / name).read_bytes() == (alone / name).read_bytes(), name
    assert facts_of(run)["summary"] == facts_of(alone)["summary"]


def test_a_change_of_light_or_a_dark_picture_is_unobserved_not_empty(analyze, tmp_path):
    def light(picture, time_s):
        if 3 <= time_s < 4:
            picture[:] = 3
        elif 6 <= time_s < 9:
            picture *= 0.6  # exposure, which loses nothing
        elif time_s >= 16:
            picture[:] = picture.mean(axis=2, keepdims=True) * np.linspace(0.3, 1.5, 320)[:, None] + (0, 40, 0)

    walks = scenes.stream((-12, 12), (12, 14), width_m=6, people_per_s=0.5, duration_s=28)
    camera = scenes.Camera(width=320, height=180, focal_px=320)
    clip = scenes.render(tmp_path, walks, 28, camera=camera, retouch=light)
    run = analyze(clip.video, "--scene", clip.scene)
    error = counts_of(run)["count"] - clip.counts
    assert np.isnan(error[31:40]).all()
    assert np.isnan(error[161:200]).all()
    assert np.abs(error[60:150]).mean() < 1
    assert np.abs(error[250:]).mean() < 1.5
    assert any("light changed" in warning for warning in facts_of(run)["warnings"])
    assert (run / "alerts.jsonl").read_text() == ""


@pytest.fixture(scope="module")
def crowd(tmp_path_factory):
    """About 1.5 people/m², so that the floor under them hardly shows."""
    camera = scenes.Camera(width=480, height=270, focal_px=420, height_m=14, tilt_deg=42)
    walks = scenes.stream((-16, 16), (16, 16), width_m=9, people_per_s=11, duration_s=6, speed_m_s=0.8, speed_sd=0.1)
    return scenes.render(tmp_path_factory.mktemp("crowd"), walks, 6, camera=camera)


def test_a_dense_crowd_is_counted(analyze, crowd):
    counts = counts_of(analyze(crowd.video, "--scene", crowd.scene))
    assert counts["count"].mean() == pytest.approx(crowd.counts.mean(), rel=0.15)
    assert np.mean((counts["low"] <= crowd.counts) & (crowd.counts <= counts["high"])) > 0.85


def test_counted_frames_calibrate_the_count_inside_a_region(analyze, crowd, tmp_path):
    left_half = np.zeros((270, 480), np.uint8)
    left_half[:, :240] = 255
    Image.fromarray(left_half).save(tmp_path / "roi.png")
    frames = crowd.boxes[crowd.boxes[:, 2] + crowd.boxes[:, 4] / 2 < 240, 0].astype(int)
    truth = np.bincount(frames - 1)
    (tmp_path / "counts.csv").write_text(f"frame,count\n5,{truth[4]}\n30,{truth[29]}\n55,{truth[54]}\n900,7\n")
    run = analyze(crowd.video, "--roi", tmp_path / "roi.png", "--counts", tmp_path / "counts.csv")
    counts = counts_of(run)["count"]
    assert counts[29] == truth[29]
    assert np.abs(counts / truth - 1).mean() < 0.05
    assert any("1 of the 4 counted frames" in warning for warning in facts_of(run)["warnings"])


def test_a_crowd_that_gathers_after_the_survey_is_counted(analyze, tmp_path):
    camera = scenes.Camera(width=400, height=224, focal_px=440, height_m=11, tilt_deg=38)
    places = np.mgrid[-5:3:0.6, 11:16:0.6].reshape(2, -1).T
    places += np.random.default_rng(0).uniform(-0.15, 0.15, places.shape)
    crowd = [scenes.Walk(np.array([8, 12]), np.array([at, np.add(at, (2, 0))])) for at in places]
    few = scenes.stream((-12, 12), (12, 14), width_m=5, people_per_s=0.5, duration_s=12)
    clip = scenes.render(tmp_path, few + crowd, 12, fps=6, camera=camera)
    run = analyze(clip.video, "--scene", clip.scene, "--set", "survey.window_s=7")
    counts = counts_of(run)["count"]
    assert counts[12] == pytest.approx(clip.counts[12], abs=1)
    assert counts[-1] == pytest.approx(clip.counts[-1], rel=0.15)


def test_from_eye_level_people_are_counted_in_ordinary_memory(optimised, tmp_path):
    camera = scenes.Camera(width=480, height=360, focal_px=480, height_m=1.2, tilt_deg=0)
    walks = scenes.stream((-6, 6.5), (6, 6.5), width_m=5, people_per_s=0.7, duration_s=8)
    clip = scenes.render(tmp_path, walks, 8, camera=camera)
    command = ["/usr/bin/time", "--format=%M", optimised, "analyze", clip.video, "-o", tmp_path / "run"]
    peak_kb = int(subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()[-1])
    assert peak_kb < 300_000
    assert np.abs(counts_of(tmp_path / "run")["count"] - clip.counts).mean() < 1


def test_a_low_frame_rate_is_counted_but_not_tracked(analyze, square):
    run = analyze(square.video, "--fps", 2)
    assert "frame rate is too low" in facts_of(run)["stages"]["tracks"]["skipped"]
    assert np.abs(counts_of(run)["count"] - square.counts).mean() < 1


def test_the_sample_clip_has_about_six_people_at_a_walk(vtest_run):
    summary = facts_of(vtest_run)["summary"]
    assert 5 < summary["people_mean"] < 7
    assert 15 < summary["people_tracked"] < 35
    assert 0.9 < summary["speed_median_m_s"] < 1.3
