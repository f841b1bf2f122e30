"""What a kill, a power cut and a full disk cost a watch, and the wall through an alert, a lost camera and a restart."""

import json
import os
import random
import resource
import shutil
import signal
import socket
import time
from datetime import datetime

import numpy as np
import pytest
import scenes
from cameras import RtspCameras, lengthen
from runs import run_json, warnings_of
from served import wait_for
from watching import (
    CAMERA,
    cameras_of,
    counts_of,
    far_from_midnight,
    lines_of,
    render,
    strollers,
    wait_for_state,
)

pytestmark = pytest.mark.real_time
MOST_LOST_S = 10
# With this threshold, any stroller raises an alert.
ALERTING = ["--set", "alerts.density_per_m2=0.3", "--set", "watch.roll_s=86400"]
STATE = ".throng-watch"


@pytest.fixture(scope="module")
def calm(tmp_path_factory):
    return render(tmp_path_factory.mktemp("calm"), strollers(10), 10)


@pytest.fixture
def watch(serve, calm, tmp_path):
    """Starts a watch of the calm clip in a loop, as the camera "hall"."""

    def start(out=tmp_path / "out", environment=(), **options):
        environment = os.environ | {"TZ": far_from_midnight()} | dict(environment)
        arguments = [calm.video, "--scene", calm.scene, "--name", "hall", "--loop", "-o", out, *ALERTING]
        return serve("watch", *arguments, env=environment, **options)

    return start


def follow(server, seconds):
    """The camera's status over that long, from when it has an alert, each with the time of its figures."""
    wait_for(lambda: cameras_of(server)["hall"]["alerts"])
    seen, until = [], time.time() + seconds
    while not seen or time.time() < until:
        status = server.get("/status")
        (camera,) = status["cameras"]
        if camera["state"] == "live":
            seen.append((datetime.fromisoformat(status["time"]).timestamp() - camera["lag_s"], camera))
        time.sleep(0.2)
    return seen


def wait_until_logged(server):
    """The first flush that ends may have begun earlier; the second holds everything up to now."""
    before = cameras_of(server)["hall"]["run_log"]["delivered"]
    wait_for(lambda: cameras_of(server)["hall"]["run_log"]["delivered"] >= before + 2)


def period_of(run):
    start = datetime.fromisoformat(run_json(run)["input"]["start_time"]).timestamp()
    return start, start + run_json(run)["summary"]["duration_s"]


def runs_in(out):
    return sorted((out / "hall").glob("2*"))


def assert_kept(out, seen):
    """The runs hold what the wall showed up to ten seconds before its last figures."""
    runs = [run for run in runs_in(out) if period_of(run)[0] < seen[-1][0] and period_of(run)[1] > seen[0][0] - 3]
    sure = [camera for time_s, camera in seen if time_s < seen[-1][0] - MOST_LOST_S]
    if not sure:
        return
    assert period_of(runs[-1])[1] > seen[-1][0] - MOST_LOST_S
    forward = sum(json.loads((run / "measures.json").read_text())["lines"][0]["forward"] or 0 for run in runs)
    assert 1 <= sure[-1]["lines"][0]["forward"] <= forward <= seen[-1][1]["lines"][0]["forward"] + 2
    counts = np.concatenate([counts_of(run)["count"] for run in runs])
    assert np.nanmedian(counts) == pytest.approx(np.median([camera["count"] for _, camera in seen]), abs=1)
    assert all((run / "report.html").exists() for run in runs)


def assert_every_alert_ended_once(out):
    events = lines_of(out / "alerts.jsonl")
    raised, ended = ([e["id"] for e in events if e["event"] == kind] for kind in ("alert_raised", "alert_ended"))
    assert raised
    assert set(raised) <= set(ended)
    assert len(ended) == len(set(ended))
    return {event["id"]: event for event in events if event["event"] == "alert_ended"}


def test_kills_at_random_moments_cost_ten_seconds_at_most(watch, calm, tmp_path):
    out, rng, lives = tmp_path / "out", random.Random(15), []
    for shortest_s in (14, 0):
        server = watch()
        lives.append(follow(server, shortest_s + rng.uniform(0, 4)))
        server.stop(signal.SIGKILL)
        # This one dies while it finishes the run of the one before.
        server = watch()
        time.sleep(rng.uniform(0, 0.6))
        server.stop(signal.SIGKILL)
    server = watch()
    wait_for(lambda: not [output for output in server.get("/status")["outputs"] if output["waiting"]])
    server.stop()
    ended = assert_every_alert_ended_once(out)
    for seen in lives:
        assert_kept(out, seen)
        (alert, *_) = seen[-1][1]["alerts"]
        assert ended[alert["id"]]["cut_short"]
        assert datetime.fromisoformat(ended[alert["id"]]["end_time"]).timestamp() > seen[-1][0] - MOST_LOST_S
    first = runs_in(out)[0]
    assert "The watch was interrupted" in warnings_of(first)
    assert lines_of(first / "alerts.jsonl")[-1]["cut_short"]
    assert json.loads((first / "flows.json").read_text())["flows"]
    tracks = np.loadtxt(first / "trajectories.txt")
    assert np.median(np.bincount(tracks[:, 1].astype(int))) == pytest.approx(np.median(calm.counts), abs=1.5)
    assert np.percentile(tracks[:, 3], [5, 95]) == pytest.approx([9.5, 9.5], abs=1.8)
    starts = [period_of(run)[0] for run in runs_in(out)]
    assert len(starts) == len(set(starts))
    assert not list((out / STATE).glob("*.runlog"))


def restart_briefly(serve, out):
    """With another camera, which never answers, so that only the recovery is at work."""
    with socket.create_server(("127.0.0.1", 0)) as silent:
        serve("watch", f"rtsp://127.0.0.1:{silent.getsockname()[1]}/", "-o", out).stop()


def test_a_power_cut_may_tear_any_file_that_was_being_written(watch, serve, tmp_path):
    server = watch()
    follow(server, 4)
    wait_until_logged(server)
    server.stop(signal.SIGKILL)
    rng, lengths = random.Random(15), []
    for kept in (1, rng.uniform(0.5, 1), rng.uniform(0, 0.001)):
        out = shutil.copytree(tmp_path / "out", tmp_path / f"cut-{kept}")
        for log in (out / STATE).glob("*.runlog"):
            log.write_bytes(log.read_bytes()[: int(kept * log.stat().st_size)] + bytes(4096))
        # The folder of an earlier version has no saved history either.
        (out / STATE / "alerts.json").unlink()
        with (out / "figures.csv").open("a") as figures:
            figures.write("2026-05-01T1")
        restart_briefly(serve, out)
        assert all(event["cut_short"] for event in assert_every_alert_ended_once(out).values())
        assert not list((out / STATE).glob("*.runlog"))
        lengths.append(sum(run_json(run)["summary"]["duration_s"] for run in runs_in(out)))
    assert lengths[0] > 3
    assert lengths[0] >= lengths[1] >= lengths[2] == 0


def test_a_restart_starts_from_the_last_survey_unless_the_view_has_changed(watch, calm, serve, tmp_path):
    def learnt(server):
        wait_for_state(server, "hall", "live")
        server.stop()
        last = runs_in(tmp_path / "out")[-1]
        assert "--survey" not in warnings_of(last)
        return np.load(last / "survey.npz")["y"].tobytes()

    first = learnt(watch())
    # Learnt as a camera is, this one would not be live for an hour.
    slowly = ["--set", "watch.look_ahead=false", "--set", "watch.first_survey_s=3600", "--set", "survey.window_s=3600"]
    options = ["--scene", calm.scene, "--name", "hall", "--loop", "-o", tmp_path / "out"]
    assert learnt(serve("watch", calm.video, *options, *slowly)) == first
    other = render(tmp_path / "other", strollers(4), 4, retouch=lambda picture, _: np.subtract(255, picture, picture))
    assert learnt(serve("watch", other.video, *options)) != first


def test_a_full_disk_costs_no_count_once_there_is_room_again(watch, tmp_path):
    """No file may grow past a few kilobytes for a while, which stops the log and the stream's working data alike."""
    server = watch(preexec_fn=lambda: signal.signal(signal.SIGXFSZ, signal.SIG_IGN))
    wait_for_state(server, "hall", "live")
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (20_000, resource.RLIM_INFINITY))
    seen = follow(server, 14)
    assert "cannot be written" in wait_for(lambda: cameras_of(server)["hall"]["run_log"]["fault"])
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    wait_for(lambda: not cameras_of(server)["hall"]["run_log"]["fault"])
    seen += follow(server, 0)
    server.stop(signal.SIGKILL)
    watch().stop()
    assert_kept(tmp_path / "out", seen)


COUNT_TONES = """
    window.tones = 0;
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function () { window.tones++; start.call(this); };
"""


def test_the_wall_through_an_alert_a_lost_camera_and_a_restart(calm, serve, visit, tmp_path):
    out, token = tmp_path / "out", tmp_path / "token"
    slow = scenes.render(tmp_path / "slow", strollers(20), 20, fps=2, camera=CAMERA)
    with RtspCameras(lengthen(calm.video, tmp_path / "long.mp4", 60)) as rtsp:
        cameras = [rtsp.address(), slow.video, "--name", "hall", "--name", "slow", "--scene", calm.scene, "--loop"]
        settings = [*ALERTING, "--set", "watch.first_survey_s=4", "--set", "survey.window_s=600", "-o", out]
        token.write_text("first-token-0123456789")
        server = serve("watch", *cameras, *settings, "--token-file", token)
        page = visit(server, init_script=COUNT_TONES, viewport={"width": 1400, "height": 800})
        hall, entries = page.locator("article[data-name=hall]"), page.locator(".history li", has_text="hall: High")

        alarm = hall.locator(".alarm", has_text="High density since").first
        assert "(alert from 0.3 people/m²)" in alarm.inner_text()
        assert alarm.locator(".place").inner_text()
        picture = hall.locator("canvas").bounding_box()
        assert alarm.bounding_box()["x"] >= picture["x"] + picture["width"]
        assert "(level " in hall.locator(".service").inner_text()
        assert "turbulence" in page.locator("article[data-name=slow] >> text=Motion is unknown").inner_text()
        entries.first.locator("canvas").wait_for()
        assert page.evaluate("tones") == 0
        page.get_by_role("button", name="Sound off").click()
        page.wait_for_function("() => tones >= 2")
        hall.locator(".curve path").wait_for()
        page.screenshot(path=tmp_path / "alert.png")

        rtsp.process.send_signal(signal.SIGSTOP)
        hall.get_by_text("Signal lost during an alert").wait_for()
        lost = wait_for_state(server, "hall", "down")
        assert "check the camera" in lost["reason"]
        entries.first.get_by_text("Signal lost during the alert").wait_for()
        page.screenshot(path=tmp_path / "lost.png")
        rtsp.process.send_signal(signal.SIGCONT)
        back = wait_for_state(server, "hall", "live")
        assert {alert["id"] for alert in back["alerts"]} >= {alert["id"] for alert in lost["alerts"]} != set()
        entries.first.get_by_role("button", name="Acknowledge").click()
        entries.get_by_text("Acknowledged at").wait_for()
        wait_for(lambda: '"acknowledged"' in (out / STATE / "alerts.json").read_text())

        server.stop(signal.SIGKILL)
        page.get_by_text("The watch does not answer").wait_for()
        token.write_text("second-token-0123456789")
        server = serve("watch", *cameras, *settings, "--token-file", token, "--port", server.port)
        page.get_by_text("with a new token").wait_for()
        page.goto(server.url)
        kept = entries.filter(has_text="Acknowledged at")
        assert "Cut short" in kept.inner_text()
        assert "Signal lost" in kept.inner_text()
        kept.locator("canvas").wait_for()
        hall.locator(".curve path").wait_for()
        hall.get_by_text("Reports").click()
        page.screenshot(path=tmp_path / "restart.png")
        with page.expect_popup() as opened:
            hall.locator(".links a").last.click()
        opened.value.locator("#caveats", has_text="The watch was interrupted").wait_for()
        server.get("/report?camera=hall&run=..", status=404)
        server.post("/acknowledge", {"id": "none"}, status=404)
        server.stop()
    assert {"signal_lost", "acknowledged"} <= {event["event"] for event in lines_of(out / "events.jsonl")}
