"""`throng count`, on the first frame of the sample clip, which shows three people."""

import csv
import functools
import json
import shutil
import subprocess

import numpy as np
import program
import pytest
from PIL import Image

# The feet of the three; the first two are in the left two thirds of the picture.
FEET = [(274, 307), (514, 233), (654, 323)]
RIGHT = [[580, 100], [768, 100], [768, 576], [580, 576]]
AWKWARD_NAME = '=<img src=x onerror="alert(1)">, é.png'


def rows(path):
    with path.open() as file:
        return list(csv.DictReader(file))


def dots(path):
    """The pixels that have the marks' yellow, in those of the 768x576 frame."""
    picture = np.asarray(Image.open(path)).astype(int)
    y, x = np.nonzero(np.abs(picture - [255, 230, 0]).max(axis=2) < 25)
    return np.c_[x, y] * 768 / picture.shape[1]


def is_marked(path, foot):
    return (np.abs(dots(path) - foot + [0, 72]) < [15, 20]).all(axis=1).any()


@pytest.fixture(scope="module")
def throng(throng):
    return functools.partial(throng, env=program.with_real_networks())


@pytest.fixture(scope="module")
def photo(vtest, tmp_path_factory):
    path = tmp_path_factory.mktemp("photo") / "campus.png"
    subprocess.run(["ffmpeg", "-v", "error", "-i", vtest, "-frames:v", "1", path], check=True)
    return path


@pytest.fixture(scope="module")
def album(throng, photo, tmp_path_factory):
    """Counts a folder of three pictures and a broken one, and a photograph that has the name of one of them."""
    folder = tmp_path_factory.mktemp("album")
    pictures = folder / "pictures"
    pictures.mkdir()
    Image.open(photo).crop((0, 360, 768, 576)).save(pictures / "campus.jpg")
    Image.new("RGB", (301, 101)).save(pictures / AWKWARD_NAME)
    (pictures / "broken.jpg").write_text("no picture")
    (pictures / "notes.txt").write_text("no picture either")
    return throng("count", photo, ".", "-o", folder / "out", cwd=pictures, status=1), folder / "out"


def test_people_are_counted_and_lawn_and_darkness_are_not(album, photo):
    counts = {row["file"]: row for row in rows(album[1] / "counts.csv")}
    assert list(counts[str(photo)]) == ["file", "count", "low", "high"]
    low, count, high = (int(counts[str(photo)][key]) for key in ("low", "count", "high"))
    assert count == 3 and 1 <= low <= count <= high <= 6
    assert counts["./campus.jpg"]["count"] == counts[f"./{AWKWARD_NAME}"]["count"] == "0"


def test_a_broken_picture_is_unknown_and_the_rest_are_counted(album):
    done, out = album
    counts = rows(out / "counts.csv")
    assert len(counts) == 4
    assert {"file": "./broken.jpg", "count": "", "low": "", "high": ""} in counts
    assert done.stderr.startswith("throng: ./broken.jpg: ") and done.stderr.count("\n") == 1


def test_each_person_is_marked_and_pictures_of_one_name_stay_apart(album):
    marked = album[1] / "marked"
    assert all(is_marked(marked / "campus.jpg", foot) for foot in FEET)
    assert not len(dots(marked / "campus-2.jpg"))


def test_the_report_shows_every_picture_and_keeps_names_as_text(album, show):
    page = show(album[1])
    assert "3 people" in page.inner_text("#answer")
    assert "broken.jpg" in page.inner_text("#caveats")
    assert AWKWARD_NAME in page.inner_text(".photos")
    assert page.evaluate("[...document.images].map(image => image.naturalWidth)") == [900] * 3


def test_a_region_leaves_people_out_and_a_zone_counts_its_own(throng, photo, tmp_path):
    mask = np.full((576, 768), 255, np.uint8)
    mask[:, :400] = 0
    Image.fromarray(mask).save(tmp_path / "roi.png")
    (tmp_path / "scene.json").write_text(json.dumps({"zones": [{"name": "right", "polygon_px": RIGHT}]}))
    throng("count", photo, "--roi", tmp_path / "roi.png", "--scene", tmp_path / "scene.json", "-o", tmp_path / "out")
    assert rows(tmp_path / "out/counts.csv")[0]["count"] == "2"
    assert [is_marked(tmp_path / "out/marked/campus.jpg", foot) for foot in FEET] == [False, True, True]
    (zone,) = rows(tmp_path / "out/zones.csv")
    assert (zone["zone"], zone["count"], zone["area_m2"], zone["density_per_m2"]) == ("right", "1", "", "")


def test_ground_points_give_a_zone_its_density_and_ignored_areas_are_left_out(throng, photo, tmp_path):
    scene = {
        "camera": {"rectangle": {"corners_px": [[150, 400], [750, 400], [650, 200], [250, 200]], "size_m": [10, 8]}},
        "zones": [{"name": "road", "polygon_px": [[150, 400], [750, 400], [650, 200], [250, 200]]}],
        "ignore": [{"polygon_px": RIGHT}],
    }
    (tmp_path / "scene.json").write_text(json.dumps(scene))
    throng("count", photo, "--scene", tmp_path / "scene.json", "-o", tmp_path / "out")
    (zone,) = rows(tmp_path / "out/zones.csv")
    assert (zone["count"], zone["area_m2"], zone["density_per_m2"]) == ("2", "80.00", "0.025")


def test_input_that_cannot_be_counted_gets_one_error_and_no_output(throng, photo, vtest, tmp_path):
    (tmp_path / "empty").mkdir()
    Image.new("L", (100, 300), 255).save(tmp_path / "tall.png")
    Image.open(photo).save(tmp_path / "cut.jpg")
    (tmp_path / "cut.jpg").write_bytes((tmp_path / "cut.jpg").read_bytes()[:20000])
    for arguments, words in [
        ([tmp_path / "missing.jpg"], "no such file"),
        ([tmp_path / "empty"], "holds no"),
        ([vtest], "throng analyze"),
        ([tmp_path / "cut.jpg"], "damaged"),
        ([photo, "--roi", tmp_path / "tall.png"], "tall.png"),
    ]:
        error = throng("count", *arguments, "-o", tmp_path / "out", status=1).stderr
        assert words in error and error.count("\n") == 1
        assert not (tmp_path / "out").exists()
    throng("count", photo, status=2)
    throng("count", "-o", tmp_path / "out", status=2)


def test_earlier_output_is_kept_without_force_and_inputs_even_with_it(throng, album, photo, tmp_path):
    out = shutil.copytree(album[1], tmp_path / "out")
    assert "--force" in throng("count", photo, "-o", out, status=1).stderr
    throng("count", out / "marked", "-o", out, "--force", status=1)
    assert (out / "counts.csv").read_bytes() == (album[1] / "counts.csv").read_bytes()
