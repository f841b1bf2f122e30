"""Batches and sweeps on a real Slurm give what they give here."""

import json
import subprocess
from pathlib import Path

import cluster
import pytest
import recorders
import scenes

AWKWARD = """it's "a" $(touch pwned) `touch pwned` 100%j *"""
BOTTLENECK = {
    "walkable": "POLYGON ((0 0, 8 0, 8 4, 0 4, 0 0))",
    "exits": [{"name": "east", "polygon": [[7.5, 1.5], [8, 1.5], [8, 2.5], [7.5, 2.5]]}],
    "crowds": [{"polygon": [[0.5, 0.5], [3, 0.5], [3, 3.5], [0.5, 3.5]], "count": 8}],
    "duration_s": 60,
}


@pytest.fixture(scope="module")
def slurm():
    with cluster.running() as running:
        assert running.listening() == ["0100007F"] * 2
        yield running


def queue(program, slurm, folder, *arguments):
    command = [program, *map(str, arguments), "--slurm", "--json"]
    done = subprocess.run(command, env=slurm.environment, cwd=folder, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_a_batch_equals_the_local_one_and_is_summed_up_even_if_a_task_is_lost(optimised, slurm, tmp_path):
    walks = [scenes.walk((-9 * way, y), (9 * way, y), start_s=at_s - 7) for way, y, at_s in [(1, 9, 5), (-1, 12, 10)]]
    video = recorders.film(tmp_path / "film", walks, 20)
    site = tmp_path / AWKWARD
    for camera in (AWKWARD, "-b"):
        recorders.write_scene(site / camera / "scene.json")
        for from_s, to_s in [(0, 7), (7, 20)]:
            recorders.cut(video, site / camera / f"{AWKWARD} 20260501_0800{from_s:02}.mp4", from_s, to_s)
    command = ["batch", AWKWARD, "--time-zone", "Europe/Berlin", "--piece", "10s", "--keep", "counts", "-o"]
    subprocess.run([optimised, *command, "local"], cwd=tmp_path, check=True, capture_output=True)
    out = tmp_path / f"out {AWKWARD}"

    jobs = queue(optimised, slurm, tmp_path, *command, out.name, "--sbatch=--hold", "--sbatch=--partition=second")
    assert jobs["tasks"] == cluster.MOST_TASKS
    assert slurm.ask("squeue", "--noheader", "--format=%P").split() == ["second"] * 2
    second = subprocess.run([optimised, *command, out], env=slurm.environment, cwd=tmp_path, capture_output=True)
    assert b"is still to write there" in second.stderr
    slurm.ask("scancel", f"{jobs['array_job']}_1")
    slurm.ask("scontrol", "release", f"{jobs['array_job']},{jobs['summary_job']}")
    slurm.wait_for_jobs()
    assert recorders.summary(out)["observed_share"] == 0.75
    # The lost piece is a camera's first, which spans both of its files, and whose survey the next piece starts from.
    assert ["did not finish" in problem["reason"] for problem in recorders.summary(out)["problems"]] == [True, True]

    before = recorders.finished(out)
    assert queue(optimised, slurm, tmp_path, *command, out.name, "--sbatch=--cpus-per-task=2")["tasks"] == 1
    slurm.wait_for_jobs()
    assert before.items() < recorders.finished(out).items()
    for name in ("flows.csv", "peaks.csv", "crossings.csv", "files.csv", "summary.json", "index.html"):
        assert (out / name).read_bytes() == (tmp_path / "local" / name).read_bytes(), name
    assert [row["camera"] for row in recorders.table(out, "crossings.csv")] == ["'-b", "'-b", AWKWARD, AWKWARD]
    assert any("peak hour" in log.read_text() for log in (out / "work" / "logs").iterdir())
    assert not list(tmp_path.rglob("pwned"))


def content(path):
    """Without the times that the work took."""
    if path.name != "run.json":
        return path.read_bytes()
    return json.loads(path.read_text(), object_hook=lambda node: {k: v for k, v in node.items() if "cpu_s" not in k})


def test_a_sweep_equals_the_local_one_even_if_a_task_is_lost(throng, binary, slurm, tmp_path):
    (tmp_path / f"{AWKWARD}.json").write_text(json.dumps(BOTTLENECK))
    command = [
        "simulate",
        f"{AWKWARD}.json",
        "--runs",
        6,
        "--seed",
        4,
        "--set",
        "demand.scale=1.5",
        "--only",
        "measures",
    ]
    throng(*command, "-o", "local", cwd=tmp_path)
    jobs = queue(binary, slurm, tmp_path, *command, "-o", AWKWARD, "--sbatch=--hold")
    slurm.ask("scancel", f"{jobs['array_job']}_2")
    slurm.ask("scontrol", "release", str(jobs["array_job"]))
    slurm.wait_until(lambda: len(slurm.ask("squeue", "--noheader", "--format=%i").split()) == 1)
    ahead = {run.parent.name: run.stat().st_mtime_ns for run in (tmp_path / f"{AWKWARD}.slurm").glob("*/*/run.json")}
    assert sorted(ahead) == ["seed-5", "seed-6", "seed-8", "seed-9"]
    slurm.ask("scontrol", "release", str(jobs["summary_job"]))
    slurm.wait_for_jobs()

    def files(folder):
        return {path.relative_to(folder): content(path) for path in folder.rglob("*") if path.is_file()}

    assert Path("seed-7/run.json") in files(tmp_path / AWKWARD)
    assert files(tmp_path / AWKWARD) == files(tmp_path / "local")
    assert ahead == {name: (tmp_path / AWKWARD / name / "run.json").stat().st_mtime_ns for name in ahead}
    assert not list(tmp_path.rglob("pwned"))


def test_what_slurm_refuses_is_passed_on_and_nothing_stays_queued(throng, slurm, tmp_path):
    recorders.blank(tmp_path / "site" / "clip.mp4", 20)
    command = ["batch", tmp_path / "site", "-o", tmp_path / "out", "--slurm"]
    assert "partition" in throng(*command, "--sbatch=--partition=none", status=1, env=slurm.environment).stderr
    assert "from which jobs are submitted" in throng(*command, status=1, env=slurm.environment | {"PATH": ""}).stderr
    assert slurm.ask("squeue", "--noheader") == ""
