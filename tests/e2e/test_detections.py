"""--detections: another detector's boxes become tracks."""

import json
import re

import numpy as np
import pytest
from mot import evaluate
from runs import run_json, warnings_of
from scenes import Camera, render, walk

PILLAR = slice(140, 190)  # columns of the picture


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    """At 20 frames a second, of which half are passed over. Two people meet behind a pillar, and a third goes by."""

    def raise_pillar(picture, _time_s):
        picture[:, PILLAR] = 90

    walks = [
        walk((-4, 10), (5, 10), shirt=(200, 40, 40)),
        walk((4, 10.3), (-5, 10.3), shirt=(40, 170, 60)),
        walk((-6, 14), (3, 13), shirt=(40, 40, 200)),
    ]
    camera = Camera(width=320, height=180, focal_px=320)
    return render(tmp_path_factory.mktemp("pillar"), walks, 6, fps=20, camera=camera, retouch=raise_pillar)


@pytest.fixture(scope="module")
def rows(clip):
    """A detector's output: shaky boxes, none behind the pillar, and weak ones where there is no one."""
    rng = np.random.default_rng(1)
    middles = clip.boxes[:, 2] + clip.boxes[:, 4] / 2
    seen = clip.boxes[(middles < PILLAR.start) | (middles > PILLAR.stop)]
    seen[:, 2:] += rng.normal(0, 0.04, (len(seen), 4)) * seen[:, 5:]
    strays = np.c_[rng.integers(1, 121, (60, 2)), rng.uniform(1, 140, (60, 2)) * (2, 1), np.tile((12, 34), (60, 1))]
    rows = np.r_[np.c_[seen, rng.uniform(0.7, 0.95, len(seen))], np.c_[strays, rng.uniform(0.1, 0.5, 60)]].round(2)
    rows[:, 1] = -1
    return rows[np.argsort(rows[:, 0], kind="stable")]


@pytest.fixture(scope="module")
def track(analyze, clip, tmp_path_factory):
    def run(rows, *options, **style):
        path = tmp_path_factory.mktemp("detections") / "boxes.txt"
        np.savetxt(path, rows, **{"fmt": "%g", "delimiter": ",", "comments": "", **style})
        return analyze(clip.video, "--scene", clip.scene, "--detections", path, "--only", "tracks", *options)

    return run


@pytest.fixture(scope="module")
def run(track, rows):
    return track(rows)


def boxes(run):
    return np.loadtxt(run / "tracks.mot.txt", delimiter=",")


def test_trackeval_finds_that_people_keep_their_ids_behind_a_pillar(run, clip):
    figures = evaluate(run, clip)
    assert figures["switches"] == 0
    assert figures["idf1"] > 0.9
    assert set(boxes(run)[:, 1]) == {1, 2, 3}


def test_a_shorter_occlusion_setting_breaks_the_tracks_and_the_run_says_so(track, rows, run):
    short = track(rows, "--set", "tracking.occlusion_s=0.3", "--only", "tracks,report")
    assert len(set(boxes(short)[:, 1])) >= 5
    assert [run_json(each)["settings"]["tracking.occlusion_s"] for each in (run, short)] == [20, 0.3]
    loose = re.search(r"(\d+)\s%\sof the tracks' ends lie in mid-floor", (short / "report.html").read_text())
    assert int(loose[1]) >= 20


def test_smoothed_boxes_fit_better_than_the_detectors(run, clip):
    assert evaluate(run, clip)["overlap"] > 0.8  # the detector's own overlap by 0.7


def test_a_hidden_person_has_boxes_with_no_confidence(run):
    found = boxes(run)
    from_pillar = abs(found[:, 2] + found[:, 4] / 2 - (PILLAR.start + PILLAR.stop) / 2)
    assert set(found[from_pillar < 15, 6]) == {0}
    assert found[from_pillar > 35, 6].mean() > 0.7


@pytest.mark.parametrize("rescale", [lambda p: 100 * p, lambda p: np.log(p / (1 - p))], ids=["percent", "logit"])
def test_the_scale_of_the_scores_does_not_matter(track, rows, run, rescale):
    rescaled = track(np.c_[rows[:, :6], rescale(rows[:, 6])])
    np.testing.assert_allclose(boxes(rescaled), boxes(run), atol=0.02)


def test_named_columns_with_corners_and_frames_from_zero_give_the_same_tracks(track, rows, run):
    other = np.c_[rows[:, 6], rows[:, 0] - 1, rows[:, 2:4], rows[:, 2:4] + rows[:, 4:6]]
    folder = track(other[np.argsort(-other[:, 1], kind="stable")], delimiter=";", header="Score;Frame;x1;y1;x2;y2")
    np.testing.assert_allclose(boxes(folder), boxes(run), atol=0.02)
    assert any("frame 0" in warning for warning in json.loads((folder / "run.json").read_text())["warnings"])


def with_cars(rows, person, car):
    """The rows with a class, and among them those of a car that drives along the bottom of the picture."""
    frames = np.arange(1, 121)
    cars = np.c_[frames, -np.ones(120), 20 + 2 * frames, np.tile((140, 50, 36, 0.9), (120, 1))]
    return np.array([[*row, person] for row in rows] + [[*row, car] for row in cars], object)


def test_other_classes_are_left_out_by_their_word_or_by_the_users_number(track, rows, run):
    header = "frame,id,left,top,width,height,conf,label"
    named = track(with_cars(rows, "Person", "car"), fmt="%s", header=header)
    numbered = track(with_cars(rows, 1, 3), "--classes", "1,7")
    for folder, word in (named, "car"), (numbered, 3):
        np.testing.assert_array_equal(boxes(folder), boxes(run))
        assert f"as not people: 120 boxes (120 of class {word})" in warnings_of(folder)


def test_a_detector_that_ran_on_every_fifth_frame_is_enough(track, rows, clip):
    assert evaluate(track(rows[rows[:, 0] % 5 == 0]), clip)["idf1"] > 0.85


def test_a_file_that_ends_early_is_pointed_out(track, rows):
    warnings = json.loads((track(rows[rows[:, 0] <= 40]) / "run.json").read_text())["warnings"]
    assert any("frames 1 to 40 only" in warning for warning in warnings)


def test_a_file_of_other_frames_is_refused_and_leaves_no_run(throng, clip, tmp_path):
    path = tmp_path / "boxes.txt"
    path.write_text("5000,-1,10,10,20,50,0.9\n")
    done = throng("analyze", clip.video, "-o", tmp_path / "run", "--detections", path, "--frames", 10, status=1)
    assert "frames 5000 to 5000" in done.stderr
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "there are no boxes"),
        ("1,10,10,20,50\n", "rows have 5 cells"),
        ("1,-1,10,10,20,50,0.9\n2,-1,10,ten,20,50,0.9\n", "boxes.txt:2:"),
        ("1,-1,10,10,-20,50,0.9\n", "the width is -20"),
        ("1,-1,10,10,20,1e30,0.9\n", "too large"),
        ("1,-1,10,10,20,50,0.9,0,-1\n1,-1,90,10,60,30,0.9,2,-1\n", "1 of class 0, 1 of class 2 (column 8); say which"),
        ("1,-1,0.5,0.5,0.05,0.2,0.9\n", "give pixels"),
        ("1,-1,100,60,115,100,0.9\n" * 30, "the right and the bottom"),
        ("1,-1,1500,700,60,150,0.9\n", "outside the video's 320x180"),
        ("1,-1,100,60,15,40,0.9\n" * 10001, "more than 10000 boxes"),
    ],
    ids=lambda value: value[:24],
)
def test_a_file_that_would_be_misread_is_refused_with_the_cause(throng, clip, tmp_path, text, words):
    path = tmp_path / "boxes.txt"
    path.write_text(text)
    done = throng("analyze", clip.video, "-o", tmp_path / "run", "--detections", path, "--frames", 2, status=1)
    assert words in done.stderr


def test_boxes_follow_the_picture_when_the_camera_shakes(analyze, tmp_path):
    jolts = np.random.default_rng(2).integers(-4, 5, 40)

    def shake(picture, time_s):
        picture[:] = np.roll(picture, jolts[round(10 * time_s)], axis=1)

    clip = render(tmp_path, [walk((-3, 10), (3, 10))], 4, retouch=shake)
    filmed = clip.boxes + np.outer(jolts, (0, 0, 1, 0, 0, 0))
    np.savetxt(tmp_path / "boxes.txt", filmed, "%g", ",")
    run = analyze(clip.video, "--scene", clip.scene, "--detections", tmp_path / "boxes.txt", "--only", "tracks")
    found = boxes(run)
    assert np.std(found[:, 2] - filmed[:, 2]) < 1 < np.std(jolts)
