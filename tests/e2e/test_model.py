"""--model: a network finds the people."""

import json

import networks
import numpy as np
import pytest
from mot import evaluate
from scenes import Camera, Walk, render, walk


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    """Two people walk. The third never moves, and so is part of the background."""
    walks = [walk((-3.5, 8), (2, 8)), walk((-1, 15), (-7, 14)), Walk(np.array([0, 9]), np.array([[4.5, 12]] * 2))]
    for person in walks:
        person.shirt = networks.SHIRT
    return render(tmp_path_factory.mktemp("shirts"), walks, 3, camera=Camera(width=480, height=270, focal_px=480))


@pytest.fixture(scope="module")
def track(analyze, clip):
    return lambda model, *options: analyze(
        clip.video, "--scene", clip.scene, "--model", model, "--only", "tracks", *options
    )


def convention_of(run):
    return json.loads((run / "run.json").read_text())["settings"]["model.input"]


@pytest.mark.parametrize(
    ("build", "convention"),
    [
        (networks.yolox, "bgr-255"),
        (networks.yolov8, "rgb-1"),
        (networks.yolo26, "rgb-1"),
        (networks.detr, "rgb-imagenet"),
    ],
)
def test_the_layout_and_the_convention_are_found_and_so_is_someone_who_never_moves(
    track, clip, tmp_path, build, convention
):
    run = track(build(tmp_path / "model.onnx", convention))
    assert convention_of(run) == convention
    figures = evaluate(run, clip)
    assert figures["idf1"] > 0.9
    assert figures["overlap"] > 0.75


def test_the_flow_carries_people_between_key_frames_whatever_the_threads(track, clip, tmp_path):
    model = networks.yolox(tmp_path / "model.onnx", "rgb-1", person_class=2)
    options = "--set", "model.megapixels_per_s=0.01", "--set", "model.person_class=2", "--set", "model.input=rgb-1"
    one, two = (track(model, *options, "--threads", threads) for threads in (1, 2))
    assert evaluate(one, clip)["idf1"] > 0.9
    assert (one / "tracks.mot.txt").read_bytes() == (two / "tracks.mot.txt").read_bytes()


def test_a_convention_that_is_set_is_used_even_if_it_is_wrong(track, tmp_path):
    run = track(networks.yolox(tmp_path / "model.onnx", "rgb-1"), "--set", "model.input=bgr-255")
    assert convention_of(run) == "bgr-255"
    assert any("model.input" in warning for warning in json.loads((run / "run.json").read_text())["warnings"])


def cut_short(path):
    path.write_bytes(networks.yolox(path, "rgb-1").read_bytes()[:900])


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda path: None, "No such file"),
        (lambda path: path.write_text("version https://git-lfs\n"), "not an ONNX file"),
        (cut_short, "cut short"),
        (lambda path: networks.yolox(path, "rgb-1", last_operator="HomeMade"), "HomeMade"),
        (networks.classifier, "output of 1x1x3 is not that of a YOLOX, YOLOv8, YOLO11, YOLO26 or DETR"),
        (lambda path: networks.classifier(path, (1, 64, 64, 3)), "1x3xHEIGHTxWIDTH"),
    ],
)
def test_a_file_that_cannot_be_used_gets_one_line_that_says_why(throng, clip, tmp_path, make, words):
    model = tmp_path / "model.onnx"
    make(model)
    done = throng("analyze", clip.video, "-o", tmp_path / "run", "--model", model, "--frames", 3, status=1)
    assert words in done.stderr
    assert done.stderr.count("\n") == 1
    assert not (tmp_path / "run").exists()
