"""`throng watch`, on files in real time and on a real RTSP server. Tests wait for states, and time nothing."""

import csv
import json
import os
import signal
import socket
import time
from datetime import datetime
from pathlib import Path

import numpy as np
import pytest
import scenes
from cameras import USER, RtspCameras, Webhook, lengthen
from runs import run_json, warnings_of
from served import PATIENCE_S, Served, wait_for
from watching import (
    CAMERA,
    cameras_of,
    counts_of,
    far_from_midnight,
    files_of,
    lines_of,
    metrics_of,
    render,
    strollers,
    wait_for_state,
)

pytestmark = pytest.mark.real_time
RUNNING_S, DIMMED_S = 6, 19
SECRETS = ("s3cr", "hunter2", "wrongpw", "hooktoken")


@pytest.fixture(scope="module")
def calm(tmp_path_factory):
    return render(tmp_path_factory.mktemp("calm"), strollers(10), 10)


@pytest.fixture(scope="module")
def incident(binary, tmp_path_factory):
    """A file played to its end: people stroll, eight come running, and later the lights change."""

    def change_light(picture, time_s):
        if time_s >= DIMMED_S:
            picture[:] = 255 - picture.mean(2, keepdims=True) * np.linspace(0.6, 1.4, CAMERA.width)[:, None]

    folder = tmp_path_factory.mktemp("incident")
    runners = [
        scenes.walk((x := -7 + 1.2 * (i % 2), y := 13 + i // 2 * 1.7), (x + 13, y), start_s=RUNNING_S, speed_m_s=3.4)
        for i in range(8)
    ]
    clip = render(folder, strollers(23) + runners, 23, retouch=change_light)
    with Webhook(500, 503) as hook:
        address = f"http://{USER}:hunter2@127.0.0.1:{hook.port}/hooktoken?key=hooktoken"
        options = ["--scene", clip.scene, "--name", "hall", "--set", "watch.roll_s=86400", "-o", folder / "out"]
        environment = os.environ | {"THRONG_WEBHOOK": address, "TZ": far_from_midnight()}
        with Served(binary, "watch", clip.video, *options, env=environment) as server:
            seen = []
            while server.process.poll() is None:
                try:
                    seen.append(cameras_of(server)["hall"])
                except (OSError, AssertionError):
                    break
                time.sleep(0.2)
            assert server.process.wait(PATIENCE_S) == 0, server.output()
            (run,) = (folder / "out" / "hall").iterdir()
            return {
                "clip": clip,
                "out": folder / "out",
                "run": run,
                "seen": seen,
                "hook": hook,
                "said": server.output(),
            }


def test_an_alert_is_raised_within_three_seconds_of_footage_and_ends_as_in_the_run(incident):
    raised, ended = lines_of(incident["out"] / "alerts.jsonl")
    assert (raised["event"], raised["kind"], raised["camera"]) == ("alert_raised", "sudden_running", "hall")
    assert RUNNING_S < raised["time_s"] <= RUNNING_S + 3
    assert raised["end_time"] is None
    assert (ended["event"], ended["id"], ended["cut_short"]) == ("alert_ended", raised["id"], False)
    (in_run,) = lines_of(incident["run"] / "alerts.jsonl")
    assert in_run["kind"] == "sudden_running"
    assert (ended["start_s"], ended["end_s"]) == pytest.approx((in_run["start_s"], in_run["end_s"]), abs=1.2)
    assert ended["run"] == incident["run"].name
    assert json.dumps(raised, ensure_ascii=False) in incident["said"]


def test_the_webhook_gets_every_event_in_order_though_it_fails_at_first(incident):
    taken = [event for _, event in incident["hook"].taken]
    assert [event for event in taken if "alert" in event["event"]] == lines_of(incident["out"] / "alerts.jsonl")
    assert [event for event in taken if "alert" not in event["event"]] == lines_of(incident["out"] / "events.jsonl")
    assert {"output_failed", "output_resumed", "run"} <= {event["event"] for event in taken}
    assert incident["hook"].headers[0]["Authorization"] == "Basic Z3VhcmQ6aHVudGVyMg=="
    told = incident["said"] + (incident["out"] / "events.jsonl").read_text()
    assert "status 500" in told
    assert not any(secret in told for secret in SECRETS)


def test_live_figures_agree_with_the_run_and_the_truth(incident):
    live = [camera for camera in incident["seen"] if camera["state"] == "live"]
    truth = incident["clip"].counts[: 7 * DIMMED_S]
    assert np.median([camera["count"] for camera in live]) == pytest.approx(np.median(truth), abs=1.2)
    assert np.nanmedian(counts_of(incident["run"])["count"]) == pytest.approx(np.median(truth), abs=1.2)
    (line,) = json.loads((incident["run"] / "measures.json").read_text())["lines"]
    assert line["forward"] >= 7
    assert live[-1]["lines"][0]["forward"] == pytest.approx(line["forward"], abs=2)
    assert live[-1]["lines"][0]["backward"] == 0
    assert np.median([flow["velocity_m_s"][0] for flow in live[-1]["flows"]]) == pytest.approx(1.3, abs=0.3)


def test_a_change_of_light_is_unobserved_and_raises_no_alert(incident):
    blind = [camera for camera in incident["seen"] if camera["state"] == "blind" and "in time" not in camera["reason"]]
    assert blind
    assert all(camera["count"] is None and not camera["alerts"] for camera in blind)
    assert run_json(incident["run"])["gaps"][-1]["start_s"] == pytest.approx(DIMMED_S, abs=0.5)


def test_a_camera_that_drops_out_is_a_gap_and_comes_back_beside_bad_ones(calm, serve, visit, throng, tmp_path):
    out = tmp_path / "out"
    with (
        RtspCameras(lengthen(calm.video, tmp_path / "long.mp4", 60)) as rtsp,
        socket.create_server(("127.0.0.1", 0)) as silent,
        Webhook() as hook,
    ):
        (tmp_path / "cameras.csv").write_text(
            f"Name;Source;Scene\n<i>hall;{rtsp.address()};{calm.scene}\n"
            f"silent;rtsp://127.0.0.1:{silent.getsockname()[1]}/live?password=hunter2;\n"
        )
        settings = ["--set", "watch.first_survey_s=4", "--set", "watch.roll_s=6", "--set", "survey.window_s=600"]
        options = ["--list", tmp_path / "cameras.csv", "--webhook", f"http://127.0.0.1:{hook.port}/", "-o", out]
        server = serve("watch", rtsp.address(password="wrongpw"), "--name", "locked", *options, *settings)
        assert "wrongpw" not in Path(f"/proc/{server.process.pid}/cmdline").read_text()
        page, hall = visit(server), "<i>hall"
        wait_for(lambda: (cameras_of(server)[hall]["count"] or 0) > 2)
        assert "refused the user name or the password" in wait_for_state(server, "locked", "down")["reason"]
        wait_for_state(server, "silent", "down")
        page.wait_for_selector("article.live:last-child >> text=<b>hall</b>")
        assert page.locator("article.down .cover b").first.inner_text().startswith("No signal since")
        page.wait_for_function("() => document.querySelector('article:last-child canvas').width === 384")
        metrics = wait_for(
            lambda: ("throng_line_crossings_total", 'gate "A"', "forward") in (m := metrics_of(server, hall)) and m
        )
        assert metrics["throng_people_low",] < metrics["throng_people",] < metrics["throng_people_high",]
        assert metrics["throng_alerts_open", "high_density"] == 0
        assert "another watch" in throng("watch", calm.video, "-o", out, "--port", 0, status=1).stderr

        rtsp.stop()
        assert wait_for_state(server, hall, "down")["count"] is None
        down_from = time.time()
        metrics = metrics_of(server, hall)
        assert metrics["throng_camera_state", "down"] == 1
        assert not {"throng_people", "throng_alerts_open", "throng_zone_people"} & {name for name, *_ in metrics}
        page.wait_for_selector("text=0 of 3 cameras measured")
        assert page.locator("article .count b").all_inner_texts() == ["–"] * 3
        wait_for(lambda: cameras_of(server)[hall]["connection_failures"] >= 4)
        down_until = time.time()
        rtsp.start()
        wait_for_state(server, hall, "live")
        back_at, written = time.time(), cameras_of(server)[hall]["runs"]["delivered"]
        wait_for(lambda: cameras_of(server)[hall]["runs"]["delivered"] > written and time.time() > back_at + 3)
        shown = [page.content(), server.get("/metrics").decode(), json.dumps(server.get("/status"))]
        shown += [server.stop(signal.SIGINT), json.dumps(hook.taken)]
        page.wait_for_selector("text=Nothing here is current")

    runs = sorted((out / hall).iterdir())
    starts = [datetime.fromisoformat(run_json(run)["input"]["start_time"]).timestamp() for run in runs]
    ends = [start + run_json(run)["summary"]["duration_s"] for run, start in zip(runs, starts, strict=True)]
    assert all(-0.3 < start - end < 2 for end, start in zip(ends, starts[1:], strict=False))
    times = np.concatenate([start + counts_of(run)["time_s"] for run, start in zip(runs, starts, strict=True)])
    counts = np.concatenate([counts_of(run)["count"] for run in runs])
    in_gap = (times > down_from + 1) & (times < down_until)
    assert in_gap.sum() > 7
    assert np.isnan(counts[in_gap]).all()
    assert np.nanmedian(counts[times > down_until]) == pytest.approx(np.median(calm.counts), abs=1.5)
    assert (out / "alerts.jsonl").read_text() == ""
    rows = list(csv.DictReader((out / "figures.csv").open()))
    assert all((row["state"] == "live") == bool(row["count"]) for row in rows)

    before = files_of(out)
    everything = "".join(shown).encode() + b"".join(before.values()) + b"".join(map(bytes, before))
    assert not [secret for secret in SECRETS if secret.encode() in everything]
    serve("watch", "--list", tmp_path / "cameras.csv", "-o", out, "--force").stop()
    after = files_of(out)
    assert all(after[path].startswith(content) for path, content in before.items())


def test_a_camera_that_began_on_an_empty_place_counts_once_it_has_seen_people(optimised, tmp_path):
    walks = scenes.stream((-11, 11), (11, 13), width_m=4, people_per_s=0.7, duration_s=40)
    later = [scenes.Walk(walk.times_s + 8, walk.points) for walk in walks if walk.times_s[0] >= 0]
    clip = scenes.render(tmp_path, later, 45, fps=7, camera=CAMERA)
    settings = ["--set", "watch.look_ahead=false", "--set", "watch.first_survey_s=5", "--set", "survey.window_s=8"]
    with Served(optimised, "watch", clip.video, "--loop", "-o", tmp_path / "out", *settings) as server:

        def counts_well():
            camera = cameras_of(server)["video"]
            truth = clip.counts[camera["frames"] % len(clip.counts)]
            if camera["state"] == "live" and "seen no one" in (camera["caveat"] or ""):
                assert camera["count"] < 1
            return truth > 5 and camera["state"] == "live" and not camera["caveat"] and abs(camera["count"] - truth) < 1

        wait_for(counts_well)
        server.stop(signal.SIGHUP)
    first, *_, last = sorted((tmp_path / "out" / "video").iterdir())
    assert "seen no one" in warnings_of(first)
    assert not (counts_of(first)["count"] > 1).any()
    assert run_json(last)["scale"]["source"] == "heights"


def test_overload_and_failed_writes_are_told_and_a_lost_run_fails_the_watch(calm, serve, visit, tmp_path):
    (tmp_path / "video").write_text("in the way of the camera's folder")
    server = serve("watch", calm.video, "--scene", calm.scene, "--loop", "-o", tmp_path, "--set", "watch.roll_s=8")
    wait_for_state(server, "video", "live")
    server.process.send_signal(signal.SIGSTOP)
    time.sleep(3.5)
    server.process.send_signal(signal.SIGCONT)
    wait_for(lambda: metrics_of(server, "video")["throng_frames_dropped_total",] > 0)
    wait_for(lambda: metrics_of(server, "video")["throng_output_failing", "runs"] == 1)
    visit(server).wait_for_selector(".banner >> text=waiting")
    (tmp_path / "video").unlink()
    wait_for(lambda: any("frames were dropped" in warnings_of(run) for run in tmp_path.glob("video/2*")))
    wait_for(lambda: cameras_of(server)["video"]["runs"]["waiting"] == 0)
    assert cameras_of(server)["video"]["runs"]["lost"] == 0
    wait_for(lambda: "output_resumed" in (tmp_path / "events.jsonl").read_text())
    (tmp_path / "events.jsonl").rename(tmp_path / "events.old")
    (tmp_path / "events.jsonl").mkdir()
    assert "events.jsonl: cannot be written" in server.stop(status=1)
    told = {event["event"] for event in lines_of(tmp_path / "events.old")}
    assert {"overload_began", "output_failed", "output_resumed"} <= told


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ([], 2, "give a source"),
        (["missing.mp4"], 1, 'no file "missing.mp4"'),
        (["notes.txt"], 1, "holds no video"),
        (["rtsp:/guard:hunter2@127.0.0.1/1"], 1, "source 1: is neither a file nor"),
        (["rtsp://guard:pass/hunter2@127.0.0.1/1"], 1, "%2F"),
        (["notes.txt"] * 3 + ["--scene", "a", "--scene", "b"], 2, "2 of --scene for 3 sources"),
        (["notes.txt", "--scene", "notes.txt"], 1, "notes.txt:1"),
        (["notes.txt", "--name", "../up"], 1, "also a folder's"),
        (["notes.txt", "notes.txt", "--name", "a"], 1, 'another source is called "a"'),
        (["notes.txt", "--webhook", "guard:hunter2@127.0.0.1"], 2, "webhook is no http"),
        (["--list", "swapped.csv"], 1, "swapped.csv:2: its scene"),
    ],
)
def test_bad_sources_are_refused_without_repeating_a_password(throng, tmp_path, arguments, status, words):
    (tmp_path / "notes.txt").write_text("no video\n")
    (tmp_path / "swapped.csv").write_text("source,scene\nnotes.txt,rtsp://guard:hunter2@127.0.0.1/1\n")
    said = throng("watch", *arguments, "-o", "out", "--port", 0, status=status, cwd=tmp_path).stderr
    assert words in said
    assert "hunter2" not in said
