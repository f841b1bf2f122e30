"""The Python package, laid out as pip installs it, over the optimised library. test_install.py tries pip itself."""

import ast
import gc
import importlib
import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd
import pedpy
import pytest
import refilm
import scenes
from program import build_shared, quickly

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ROOT / "data" / "samples"
matplotlib.use("agg")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    shutil.copytree(ROOT / "python" / "throng", folder / "throng")
    install = "cmake", "--install", build_shared(), "--component", "runtime", "--prefix", folder / "throng" / "_native"
    subprocess.run(install, check=True, capture_output=True)
    return folder


@pytest.fixture(scope="module")
def package(site):
    sys.path.insert(0, str(site))
    yield importlib.import_module("throng")
    sys.path.remove(str(site))


@pytest.fixture(scope="module")
def run(package):
    return package.analyze(SAMPLES / "corridor.csv", scene=SAMPLES / "corridor.scene.json")


def test_the_tables_are_those_of_the_command_line(run, tmp_path):
    quickly("analyze", SAMPLES / "corridor.csv", "--scene", SAMPLES / "corridor.scene.json", "-o", tmp_path)
    for name in "counts", "crossings", "measures":
        theirs = pd.read_csv(tmp_path / f"{name}.csv")
        assert len(theirs) > 10
        assert list(run.table(name)) == list(theirs)
        for column in theirs.select_dtypes("number"):
            np.testing.assert_allclose(getattr(run, name)[column].astype(float), theirs[column])
    assert list(run.crossings.direction) == list(pd.read_csv(tmp_path / "crossings.csv").direction)
    assert (run.alerts.empty, "start_s" in run.alerts, run.groups.members[0].count(",")) == (True, True, 1)


def test_trajectories_are_the_inputs_and_pedpy_gets_them(run):
    given = pd.read_csv(SAMPLES / "corridor.csv")
    ours = run.trajectories.merge(given, on=["id", "time_s"])
    assert len(ours) == len(given)
    np.testing.assert_allclose(ours.x_m_x, ours.x_m_y, atol=1e-4)
    speeds = pedpy.compute_individual_speed(traj_data=run.to_pedpy(), frame_step=1).speed
    assert speeds.median() == pytest.approx(run.info["summary"]["speed_median_m_s"], abs=0.05)


def test_the_field_lies_where_the_people_are(run):
    middle = len(run.grid.time_s) // 3
    people = np.nan_to_num(run.field["density_per_m2"][middle]) * run.grid.cell_m**2
    there = run.trajectories[abs(run.trajectories.time_s - run.grid.time_s[middle]) <= 0.3]
    assert people.sum() == pytest.approx(there.id.nunique(), abs=0.5)
    assert np.average(run.grid.x_m, weights=people.sum(0)) == pytest.approx(there.x_m.mean(), abs=0.7)
    assert np.average(run.grid.y_m, weights=people.sum(1)) == pytest.approx(there.y_m.mean(), abs=0.3)


def test_what_a_run_lacks_is_an_error_and_the_plot_says_so(package):
    run = package.analyze(SAMPLES / "corridor.csv", only=["counts", "tracks"])
    with pytest.raises(package.Error, match=r"has no alerts\. It was left out by --only"):
        len(run.alerts)
    with pytest.raises(package.UsageError, match="give one of counts, trajectories"):
        run.table("count")
    assert run.plot().axes[1].lines[0].get_ydata().max() == 7


def test_a_run_of_the_released_format_opens(package):
    run = package.load(SAMPLES / "run-v1")
    assert run.trajectories.id.nunique() == run.info["summary"]["people_tracked"]


def test_errors_are_the_commands_lines(package, tmp_path):
    with pytest.raises(package.Error) as caught:
        package.analyze(tmp_path / "absent.mp4")
    assert f"throng: {caught.value}\n" == quickly("analyze", tmp_path / "absent.mp4", "-o", tmp_path, status=1).stderr
    with pytest.raises(ValueError, match="scen"):
        package.analyze(SAMPLES / "corridor.csv", scen="scene.json")


def test_output_is_kept_only_where_asked_and_is_not_overwritten(package, tmp_path):
    passing = package.analyze(SAMPLES / "corridor.csv")
    passing.save(tmp_path / "kept")
    path = passing.path
    del passing
    gc.collect()
    assert not path.parent.exists()
    with pytest.raises(package.Error, match="force"):
        package.analyze(SAMPLES / "corridor.csv", tmp_path / "kept")
    assert package.analyze(SAMPLES / "corridor.csv", tmp_path / "kept", force=True, end=10).counts.time_s.max() <= 10


def test_names_stay_text_in_a_notebook(package, tmp_path):
    shutil.copytree(SAMPLES / "run-v1", tmp_path / "run")
    record = json.loads((tmp_path / "run" / "run.json").read_text())
    (tmp_path / "run" / "run.json").write_text(json.dumps({**record, "warnings": ["<script>"]}))
    assert "<li>&lt;script&gt;</li>" in package.load(tmp_path / "run")._repr_html_()


def test_photographs_are_counted_as_on_the_command_line(package, tmp_path):
    walks = [scenes.walk((x, 9), (x, 12)) for x in (-3, 0, 3)]
    clip = scenes.render(tmp_path, walks, 0.4, fps=5, camera=scenes.Camera(width=384, height=216, focal_px=384))
    photo, broken = refilm.ffmpeg("-i", clip.video, "-frames:v", 1, tmp_path / "three.png"), tmp_path / "broken.png"
    broken.write_text("no picture")
    (tmp_path / "zone.json").write_text(
        json.dumps({"zones": [{"name": "left", "polygon_px": [[0, 0], [140, 0], [140, 216], [0, 216]]}]})
    )
    counted = package.count([photo, broken], scene=tmp_path / "zone.json")
    quickly("count", photo, "-o", tmp_path / "counts")
    theirs, ours = pd.read_csv(tmp_path / "counts" / "counts.csv"), counted.photos
    assert ours.loc[0, ["count", "low", "high"]].tolist() == pytest.approx(theirs.iloc[0, 1:4].tolist(), abs=0.51)
    assert ours["count"][0] == pytest.approx(3, abs=1) and np.isnan(ours["count"][1]) and "broken" in ours.problem[1]
    assert (list(counted.zones.zone), counted.zones["count"][0]) == (["left"], pytest.approx(1, abs=0.6))
    assert (counted.path / "report.html").exists() and "three.png" in counted._repr_html_()
    with pytest.raises(package.Error, match="broken"):
        package.count(broken)


def test_seeds_come_as_one_table_and_progress_is_shown(package, capsys):
    simulated = package.simulate(SAMPLES / "scenario-v1.json", runs=3, seed=5, only="tracks", progress=True)
    assert list(simulated.seeds.seed) == [5, 6, 7]
    assert (simulated.seeds.filter(like="left_by_").sum(axis=1) == simulated.seeds.people_left).all()
    assert " %" in capsys.readouterr().err


def test_ctrl_c_stops_a_job_and_leaves_nothing(package, tmp_path):
    def interrupt(activity, done):
        signal.raise_signal(signal.SIGINT)

    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background jobs start with it ignored
    with pytest.raises(KeyboardInterrupt):
        package.simulate(package.DATA / "scenarios" / "tawaf.json", tmp_path / "run", progress=interrupt)
    assert list(tmp_path.iterdir()) == []


def test_frames_can_be_pushed_as_arrays(package, tmp_path):
    import cv2

    walks = [scenes.walk((-3.5, 8), (2, 8)), scenes.walk((-1, 13), (-6, 12))]
    clip = scenes.render(tmp_path, walks, 4, fps=5, camera=scenes.Camera(width=384, height=216, focal_px=384))
    video = cv2.VideoCapture(str(clip.video))
    frames = [video.read()[1] for _ in range(20)]
    with package.survey(iter(frames), 5, colours="bgr", scene=clip.scene).stream() as stream:
        for frame in frames:
            stream.push(frame)
        with pytest.raises(package.UsageError, match="frame 21 is float64"):
            stream.push(frames[0] / 255)
        run = stream.finish()
    assert len(run.counts) == 20
    assert run.counts["count"].median() == pytest.approx(2, abs=0.3)
    assert run.boxes.id.nunique() == run.trajectories.id.nunique() == 2
    with pytest.raises(package.UsageError, match="has ended"):
        stream.push(frames[0])
    with pytest.raises(package.UsageError, match="add fps"):
        package.analyze(np.stack(frames))


def test_a_missing_library_gets_the_line_for_apt(site, tmp_path):
    (tmp_path / "libjansson.so.4").write_text("")
    environment = {"PYTHONPATH": site, "LD_LIBRARY_PATH": tmp_path}
    done = subprocess.run([sys.executable, "-c", "import throng"], env=environment, capture_output=True, text=True)
    assert "libjansson.so.4" in done.stderr
    assert "sudo apt install libarchive-dev" in done.stderr


def test_the_example_notebook_runs(package):
    """Each cell's last expression is what a notebook shows."""
    names, shown = {}, []
    for cell in json.loads((ROOT / "examples" / "corridor.ipynb").read_text())["cells"]:
        if cell["cell_type"] == "code":
            *statements, last = ast.parse("".join(cell["source"])).body
            exec(compile(ast.Module(statements, []), "cell", "exec"), names)
            shown.append(eval(compile(ast.Expression(last.value), "cell", "eval"), names))
    assert "4.3 people were present" in shown[0]._repr_html_()
    assert "data:image/png" in shown[0]._repr_html_()
    validation, seeds, comparison = shown[-3:]
    assert (validation.path / "report.html").exists()
    assert bool(validation) == (validation.info["verdict"] == "pass")
    assert len(seeds) == 10
    assert comparison.answer in repr(comparison)
