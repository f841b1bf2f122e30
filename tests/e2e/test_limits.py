"""Input past a limit is refused in one line, within a cap on memory and on CPU time.

The sanitizers cannot live under a cap on address space, so these run the optimised program.
"""

import json
import resource
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
import shapely

SAMPLES = Path(__file__).resolve().parents[2] / "data" / "samples"
CORRIDOR = SAMPLES / "corridor.csv"
# The program's libraries alone map about half of that memory.
CAPS = {resource.RLIMIT_AS: 1 << 30, resource.RLIMIT_CPU: 20, resource.RLIMIT_FSIZE: 50 << 20}


def box(*corners):
    return list(shapely.box(*corners).exterior.coords[:-1])


def circle(points):
    angles = np.linspace(0, 2 * np.pi, points, endpoint=False)
    return shapely.Polygon(200 * np.c_[np.cos(angles), np.sin(angles)])


ROOM = {
    "walkable": shapely.box(0, 0, 10, 4).wkt,
    "exits": [{"polygon": box(9, 0, 10, 4)}],
    "crowds": [{"polygon": box(0, 0, 3, 4), "count": 5}],
}


@pytest.fixture
def refusal(optimised, tmp_path):
    """Runs a command that must be refused and leave nothing, and returns its message."""

    def cap():
        for kind, most in CAPS.items():
            resource.setrlimit(kind, (most, most))

    def run(*arguments, status=1):
        before = set(tmp_path.iterdir())
        command = [optimised, *map(str, arguments), "--threads", "1", "-o", "out"]
        done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, preexec_fn=cap, timeout=300)
        assert done.returncode == status, done.stderr
        assert done.stderr.startswith("throng: ") and done.stderr.count("\n") == 1
        assert set(tmp_path.iterdir()) == before
        return done.stderr

    return run


@pytest.fixture
def write(tmp_path):
    def run(name, content):
        (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content))
        return name

    return run


def walks(*starts, x=0, step=1):
    rows = [f"{person},{start + k * step},{x + 0.6 * k:.1f},1" for person, start in enumerate(starts) for k in range(3)]
    return "\n".join(["id,frame,x_m,y_m", *rows, ""])


TRACKS = {
    "line": (lambda: walks(0) + "1," * 600_000, 2, "tracks.csv:5: the line is longer than the limit of 1 MB"),
    "frame number": (lambda: walks(0, 2 * 10**9), 2, 'the frame (column 2) is "2000000000"'),
    "frames": (lambda: walks(0, 30_000_000), 2, "from 0 to 30000002"),
    "duration": (lambda: walks(0, 100_000), 0.001, "a year; check --fps"),
    "stray row": (lambda: walks(0, 19_000_000), 2, "between person 0 in frame 2 and person 1 in frame 19000000"),
    "coordinate": (lambda: walks(0, x=3e8), 2, "tracks.csv:2: person 0 is at (3e+08, 1), past the limit"),
    "positions": (lambda: walks(*[0] * 6000, step=19_000), 10_000, "228000000 positions, and the limit is"),
    "heap": (lambda: walks(*[0] * 20_000), 2, "more than the limit of 2000 people begin in frame 0"),
}


@pytest.mark.parametrize(("make", "fps", "words"), TRACKS.values(), ids=TRACKS)
def test_trajectories(refusal, write, make, fps, words):
    assert words in refusal("analyze", write("tracks.csv", make()), "--fps", fps)


SCENES = {
    "nesting": (lambda: '{"zones": ' + "[" * 100_000, "the limit is 2048 brackets"),
    "values": (lambda: '{"zones": [' + "{}," * 5_000_000 + "{}]}", "values, and the limit is 10000000"),
    "WKT nesting": (lambda: {"walkable": "GEOMETRYCOLLECTION (" * 100_000}, "the limit of 16 brackets"),
    "WKT points": (lambda: {"walkable": circle(100_004).wkt}, "the limit of 100000 points"),
    "WKT coordinate": (lambda: {"walkable": shapely.box(0, 0, 1e300, 4).wkt}, "the limit of 100,000 km"),
    "coordinate": (lambda: {"lines": [{"from": [0, 0], "to": [3e8, 0]}]}, "lines[0].to is [300000000.0, 0]"),
    "points": (
        lambda: {"zones": [{"polygon": list(circle(20_000).exterior.coords)}]},
        "zones[0].polygon has 20001 items, and the limit is 10000",
    ),
    "zones": (lambda: {"zones": [{"polygon": box(0, 0, 1, 1)}] * 1001}, "zones has 1001 items, and the limit is 1000"),
    "name": (lambda: {"zones": [{"name": "x" * 201, "polygon": box(0, 0, 1, 1)}]}, "the limit of 200 letters"),
}


@pytest.mark.parametrize(("make", "words"), SCENES.values(), ids=SCENES)
def test_scenes(refusal, write, make, words):
    message = refusal("analyze", CORRIDOR, "--scene", write("scene.json", make()))
    assert message.startswith("throng: scene.json") and words in message


def test_a_huge_file_is_refused_unread(refusal, tmp_path):
    with (tmp_path / "huge.json").open("wb") as file:
        file.write(b"{" + b" " * 100_000)
        file.truncate(1 << 32)
    assert "huge.json: is larger than the limit of 256 MB" in refusal("simulate", "huge.json")


@pytest.mark.parametrize(
    ("start", "level"),
    [("a: ", "["), ("a: [1]\nb: ", "- "), ("a: [1]\nb: ", "c: "), ("<opencv_storage>", "<a>"), ("", '{"a":')],
)
def test_a_camera_file_nests_neither_past_the_limit_nor_past_the_stack(refusal, write, start, level):
    deep = write("camera.txt", start + level * 500_000)
    assert "and the limit is 5000" in refusal("analyze", CORRIDOR, "--camera", deep)
    within = write("camera.txt", start + level * (4990 // (1 + (level[0] == "{"))))
    assert "limit" not in refusal("analyze", CORRIDOR, "--camera", within)


FLOOR_FIELD = "--model", "floor-field"
SCENARIOS = {
    "agents": ({"crowds": [{"polygon": box(0, 0, 3, 4), "count": 2_000_000}] * 3000}, (), "more than 2000000 people"),
    "scaled agents": (
        {"sources": [{"polygon": box(0, 0, 1, 1), "arrivals": [{"end_s": 9, "count": 10**6}]}]},
        ("--set", "demand.scale=100"),
        "people are due, and the limit is 2000000",
    ),
    "duration": ({"duration_s": 1e9}, (), "duration_s is 1000000000.0; give a number from 0.1 to 604800"),
    "floor in mm": (
        {"walkable": shapely.box(0, 0, 42_000, 4000).wkt},
        (),
        "walkable is 42000 by 4000 m, and the limit",
    ),
    "corners": ({"walkable": circle(20_000).wkt}, (), "20001 corners, and the limit is 10000"),
    "cells": ({"walkable": shapely.box(0, 0, 9000, 9000).wkt}, FLOOR_FIELD, "8 million cells"),
    "cells of exits": (
        {
            "walkable": shapely.box(0, 0, 1000, 1000).wkt,
            "exits": [{"polygon": box(x, 9, x + 1, 10)} for x in range(99)],
        },
        FLOOR_FIELD,
        "99 exits, stair ends and sides of gates on",
    ),
}


@pytest.mark.parametrize(("change", "options", "words"), SCENARIOS.values(), ids=SCENARIOS)
def test_scenarios(refusal, write, change, options, words):
    message = refusal("simulate", write("room.json", ROOM | change), *options)
    assert message.startswith("throng: room.json") and words in message


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (("--runs", 10**6), "--runs cannot be 1000000; give at most 10000"),
        (("--seed", 10**10), "from 0 to 2000000000"),
        (("--set", "floor_field.cell_m=0.001"), "from 0.3 to 0.6"),
        (("--set", "simulation.step_s=1e-9"), "from 0.01 to 0.2"),
    ],
)
def test_options(refusal, write, options, words):
    assert words in refusal("simulate", write("room.json", ROOM), *options, status=2)


def test_a_hatched_plan(refusal, write):
    lines = [line for at in np.arange(5000) / 10 for line in ([(at, 0), (at, 500)], [(0, at), (500, at)])]
    plan = write("plan.wkt", shapely.MultiLineString(lines).wkt)
    assert "leave out hatching" in refusal("simulate", write("room.json", ROOM), "--plan", plan)


def test_a_database_that_computes_for_ever(refusal, tmp_path):
    with closing(sqlite3.connect(tmp_path / "endless.sqlite")) as database:
        database.execute(
            "CREATE VIEW trajectory_data AS WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c) "
            "SELECT 1 id, n frame, 0 pos_x, 0 pos_y FROM c WHERE n < 0"
        )
    assert "cannot be read as JuPedSim's" in refusal("analyze", "endless.sqlite")


def test_a_field_that_inflates(refusal, tmp_path):
    path = shutil.copytree(SAMPLES / "run-v1", tmp_path / "run") / "field.npz"
    np.savez_compressed(path, **dict(np.load(path)) | {"people": np.zeros(20_000_000, np.float32)})
    assert "field.npz: is damaged" in refusal("compare", "run", "run")


@pytest.mark.parametrize(
    ("change", "words"), [({"end_s": 9e9}, "input.end_s is 9"), ({"fps": 1e-9}, "input.fps is 1e-")]
)
def test_a_run_that_claims_centuries(refusal, write, tmp_path, change, words):
    content = json.loads((shutil.copytree(SAMPLES / "run-v1", tmp_path / "run") / "run.json").read_text())
    write("run/run.json", content | {"input": content["input"] | change})
    assert words in refusal("compare", "run", "run")
