"""What is marked in a scene takes effect, in this file and in the camera's others."""

import json
import subprocess
import time

import numpy as np
import pytest
import shapely
from runs import run_json, tracks_of, warnings_of
from scenes import Camera, render, stream, walk
from served import Served

CAMERA = Camera(480, 270, 480)
COUNTED = (15, 35, 55, 70)


def px(*ground):
    return CAMERA.project(ground).round(1).tolist()


def ffmpeg(*arguments):
    subprocess.run(["ffmpeg", "-v", "error", *map(str, arguments)], check=True)


def show(server, number):
    while not (frame := server.get(f"/frames/{number}"))["has_arrived"]:
        pass
    return frame


def write(path, content):
    path.write_text(json.dumps(content))
    return path


def counts_of(run):
    return np.loadtxt(run / "counts.csv", delimiter=",", skiprows=1, usecols=2)


@pytest.fixture(scope="module")
def quickly(optimised, tmp_path_factory):
    def run(video, scene, *options):
        folder = tmp_path_factory.mktemp("analysis")
        command = [optimised, "analyze", video, "--scene", write(folder / "scene.json", scene), "-o", folder / "run"]
        subprocess.run([*command, *options], check=True, capture_output=True)
        return folder / "run"

    return run


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    """Two recordings of two lanes, and of four people who never move."""

    def record(seed):
        lanes = [((-7, 8.5), (7, 8.5)), ((10, 18), (-10, 18))]
        walks = [w for lane in lanes for w in stream(*lane, width_m=1, people_per_s=0.4, duration_s=12, seed=seed)]
        standing = [walk((x, 12), (x + 0.001, 12), start_s=-1, speed_m_s=1e-5) for x in (-4, -2, 2, 4)]
        return render(tmp_path_factory.mktemp("clip"), walks + standing, 12, fps=7, camera=CAMERA, seed=seed)

    return record(1), record(2)


@pytest.fixture(scope="module")
def taught(binary, clips, tmp_path_factory):
    """A scene with counted frames of the first clip, as the editor leaves it."""
    clip, path = clips[0], tmp_path_factory.mktemp("taught") / "scene.json"
    with Served(binary, "scene", clip.video, "-o", path) as server:
        counts = [{key: show(server, n)[key] for key in ("frame", "time_s", "picture")} for n in COUNTED]
        for count in counts:
            boxes = clip.boxes[clip.boxes[:, 0] == count["frame"]]
            count["heads_px"] = (boxes[:, 2:4] + boxes[:, 4:6] * (0.5, 0.07)).round(1).tolist()
        scene = CAMERA.scene() | {"counts": counts}
        revision = server.post("/scene", server.get("/scene") | {"scene": scene})["revision"]
        while (learning := server.get("/learning"))["is_busy"]:
            time.sleep(0.1)
        assert (len(learning["learnt"]), learning["fault"]) == (len(COUNTED), None)
        server.post("/scene", {"scene": scene | {"name": "hall"}, "revision": revision})
        server.stop()
    return json.loads(path.read_text())


def test_counted_frames_get_their_counts_however_the_file_is_named_or_numbered(quickly, clips, taught, tmp_path):
    ffmpeg("-i", clips[0].video, "-c", "copy", tmp_path / "renamed.mkv")
    run = quickly(tmp_path / "renamed.mkv", taught | {"learnt": []}, "--only", "counts", "--fps", "8")
    frames = np.array(COUNTED) - 1
    assert counts_of(run)[frames].tolist() == clips[0].counts[frames].tolist()
    assert "calibrated by the counted frames" in json.dumps(run_json(run))


def test_what_they_taught_serves_another_file_at_another_resolution(quickly, clips, taught, tmp_path):
    other = tmp_path / "video.mp4"
    ffmpeg("-i", clips[1].video, "-vf", "scale=640:360", "-preset", "ultrafast", other)
    misleading = [count | {"frame": 1, "time_s": 0} for count in taught["counts"]]
    run = quickly(other, taught | {"counts": misleading}, "--only", "counts")
    assert "in other footage of the camera" in json.dumps(run_json(run))
    assert abs(counts_of(run) - clips[1].counts).mean() < 1.3

    # Had the analysis seen only two thirds of those who were counted, it would raise its counts by nearly half.
    biased = taught | {"learnt": [entry | {"shown": entry["shown"] / 1.5} for entry in taught["learnt"]]}
    assert 1.35 < counts_of(quickly(other, biased, "--only", "counts")).mean() / clips[1].counts.mean() < 1.55

    moved = quickly(other, biased | {"ignore": [{"polygon_px": [[0, 0], [9, 0], [9, 9]]}]}, "--only", "counts")
    assert "4 of the scene's counted frames were not used" in warnings_of(moved)
    assert abs(counts_of(moved) - clips[1].counts).mean() < 1.3


def test_learning_needs_no_page(optimised, clips, taught, tmp_path):
    path = write(tmp_path / "scene.json", taught | {"learnt": []})
    done = subprocess.run([optimised, "scene", clips[0].video, "-o", path, "--learn"], capture_output=True, text=True)
    assert "Learnt from 4 counted frames" in done.stdout
    assert json.loads(path.read_text()) == taught


def test_drawn_shapes_reach_the_run_and_its_scenario(quickly, throng, clips, taught, tmp_path):
    larger = tmp_path / "video.mp4"
    ffmpeg("-i", clips[0].video, "-vf", "scale=640:360", "-preset", "ultrafast", larger)
    scene = CAMERA.scene() | {
        "floor": [{"polygon": [[-6, 7], [30, 7], [30, 20], [-6, 20]]}],
        "obstacles": [{"polygon_px": px((-1, 11), (1, 11), (1, 13), (-1, 13))}],
        "walls": [{"path_px": px((-3, 14), (3, 14))}],
        "exits": [{"name": "east", "from": [29, 7], "to": [29, 11]}],
        "lines": [{"name": "middle", "from_px": px((0, 7.2))[0], "to_px": px((0, 20))[0]}],
        "ignore": [{"polygon_px": [[0, 0], [480, 0], [480, 92], [0, 92]]}],
    }
    run = quickly(larger, scene)
    assert max(track[:, 2].mean() for track in tracks_of(run).values()) < 13
    assert "east" in [exit["name"] for exit in json.loads((run / "scene.json").read_text())["exits"]]
    throng("export", run, "--to", "scenario", "-o", tmp_path / "scenario.json")
    scenario = json.loads((tmp_path / "scenario.json").read_text())
    floor = shapely.from_wkt(scenario["walkable"])
    assert floor.area == pytest.approx(36 * 13 - 4 - 6 * 0.02, abs=0.1)
    assert not floor.covers(shapely.LineString([(0, 13.5), (0, 14.5)]))
    assert [exit["name"] for exit in scenario["exits"]] == ["east"]
    assert scenario["lines"][0]["to"] == pytest.approx([0, 20], abs=0.05)
    throng("simulate", tmp_path / "scenario.json", "--check")


def test_heads_in_an_ignored_area_are_left_out(quickly, clips, taught):
    run = quickly(
        clips[0].video,
        taught | {"ignore": [{"polygon_px": [[0, 0], [480, 0], [480, 85], [0, 85]]}]},
        "--only",
        "counts",
    )
    near = clips[0].ground[clips[0].ground[:, 3] < 15]
    assert [counts_of(run)[frame - 1] for frame in COUNTED] == [(near[:, 1] == frame).sum() for frame in COUNTED]


@pytest.mark.parametrize("demand", ["tracks", "flows"])
def test_marked_exits_are_named_and_others_are_told_apart(observe, throng, tmp_path, demand):
    ways = [((0, 0), (20, 0)), ((20, 8), (0, 8))]
    walks = [w for way in ways for w in stream(*way, width_m=1.5, people_per_s=0.6, duration_s=40)]
    run = observe(walks, 40, {"exits": [{"name": "unmarked exit 1", "from": [20, -1], "to": [20, 1]}]})
    assert {sink["exit"] for sink in json.loads((run / "flows.json").read_text())["sinks"]} == {"unmarked exit 1", None}
    throng("export", run, "--to", "scenario", "-o", tmp_path / "s.json", "--set", f"scenario.demand={demand}")
    scenario = json.loads((tmp_path / "s.json").read_text())
    assert [exit["name"] for exit in scenario["exits"]] == ["unmarked exit 1", "unmarked exit 2"]
    for source in scenario["sources"]:
        is_west = np.mean(source["polygon"], 0)[0] < 10
        assert max(source["routes"], key=lambda route: route["share"])["exit"] == f"unmarked exit {2 - is_west}"


@pytest.mark.parametrize("key", ["camera", "ignore", "counts"])
def test_another_shape_of_picture_is_refused(throng, vtest, tmp_path, key):
    marked = CAMERA.scene() | {
        "ignore": [{"polygon_px": [[0, 0], [9, 0], [9, 9]]}],
        "counts": [{"picture": "0" * 16, "count": 3}],
    }
    path = write(tmp_path / "scene.json", {"image_size": [480, 270], key: marked[key]})
    assert (
        "not that picture scaled" in throng("analyze", vtest, "--scene", path, "-o", tmp_path / "run", status=1).stderr
    )
    assert "not that picture scaled" in throng("scene", vtest, "-o", path, status=1).stderr


@pytest.mark.parametrize(
    ("content", "message"),
    [("frame,count\n", "is not JSON"), ('{"zones": {}}', "zones is {}"), ('{"format_version": 2}', "version")],
)
def test_a_file_that_an_edit_could_damage_is_left_alone(throng, vtest, tmp_path, content, message):
    path = tmp_path / "scene.json"
    path.write_text(content)
    assert message in throng("scene", vtest, "-o", path, "--force", status=1).stderr
    assert path.read_text() == content


@pytest.mark.parametrize("name", ["indexed.mp4", "unindexed.ts"])
def test_a_frame_is_the_same_however_it_is_reached(serve, clips, tmp_path, name):
    ffmpeg("-i", clips[0].video, "-vf", "scale=160:90", "-c:v", "libx264", "-g", 12, "-bf", 3, tmp_path / name)
    server = serve("scene", tmp_path / name, "-o", tmp_path / "scene.json")
    in_order = [show(server, number) for number in range(1, 85)]
    assert [frame["frame"] for frame in in_order] == list(range(1, 85))
    for number in np.random.default_rng(1).integers(1, 85, 20):
        assert show(server, number)["picture"] == in_order[number - 1]["picture"]
    assert show(server, 1000) == in_order[-1] | {"is_last": True}
    server.get("/frames/0", status=400)
