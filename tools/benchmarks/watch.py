"""Sixteen RTSP cameras in one watch on one core, with their surveys and rolls: CPU, dropped frames, lag and memory."""

import json
import os
import statistics
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

import scenes
from cameras import RtspCameras, Webhook, lengthen
from served import Served

from video import SAMPLE, ffmpeg

CAMERAS = 16
ROLL_S = 120
SAMPLE_S = 795 / 7
RUNNING_S = 15


def resident_mb(process: subprocess.Popen) -> float:
    return int(Path(f"/proc/{process.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 2**20


@contextmanager
def served_on_one_core(throng: Path, *words: object) -> Iterator[Served]:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    with Served(throng, *words) as server:
        os.sched_setaffinity(0, cores)
        yield server


def render_incident(folder: Path) -> scenes.Clip:
    """People stroll, and eight come running."""
    walks = scenes.stream((-9, 9), (9, 10), width_m=2, people_per_s=0.5, duration_s=30)
    for i in range(8):
        x, y = -7 + 1.2 * (i % 2), 13 + i // 2 * 1.7
        walks.append(scenes.walk((x, y), (x + 13, y), start_s=RUNNING_S, speed_m_s=3.4))
    return scenes.render(folder, walks, 30, fps=7, camera=scenes.Camera(width=768, height=576, focal_px=768))


def alert_delays_s(hook: Webhook, folder: Path) -> list[float]:
    """From the first frame that shows the runners, in each pass of the file, to the webhook's receipt."""
    runs = [json.loads(path.read_text()) for path in sorted(folder.glob("*/run.json"))]
    start_s = datetime.fromisoformat(runs[0]["input"]["start_time"]).timestamp()
    raised_s = [at for at, event in hook.taken if event["event"] == "alert_raised" and event["camera"] == "incident"]
    return [(at - start_s - RUNNING_S) % 30 for at in raised_s]


def watch(throng: Path, scratch: Path, minutes: int, count: int = CAMERAS) -> list[tuple[str, str]]:
    ffmpeg("-r", 7, "-i", SAMPLE, "-c:v", "libx264", "-g", 14, "-bf", 0, "-pix_fmt", "yuv420p", scratch / "once.mp4")
    video = lengthen(scratch / "once.mp4", scratch / "camera.mp4", int(60 * minutes / SAMPLE_S) + 2)
    incident = render_incident(scratch / "incident")
    incidents = lengthen(incident.video, scratch / "incidents.mp4", 2 * minutes + 2)
    with RtspCameras(video) as rtsp, Webhook() as hook:
        rows = [f"camera-{i + 1},{rtsp.address()}," for i in range(count)]
        rows.append(f"incident,{incidents},{incident.scene}")
        (scratch / "cameras.csv").write_text("\n".join(["name,source,scene", *rows]))
        options = [
            "--list",
            scratch / "cameras.csv",
            "-o",
            scratch / "out",
            "--set",
            f"watch.roll_s={ROLL_S}",
        ]
        with served_on_one_core(throng, "watch", *options, "--webhook", f"http://127.0.0.1:{hook.port}/") as server:
            started_s, memory, lags_s = time.monotonic(), [[] for _ in range(60 * minutes // ROLL_S)], []
            first_s, blanks = {}, []
            while (elapsed_s := time.monotonic() - started_s) < ROLL_S * len(memory):
                memory[int(elapsed_s / ROLL_S)].append(resident_mb(server.process))
                cameras = server.get("/status")["cameras"]
                lags_s += [camera["lag_s"] for camera in cameras if camera["lag_s"] is not None]
                first_s = {each["name"]: elapsed_s for each in cameras if each["count"] is not None} | first_s
                blanks += [each["count"] is None for each in cameras if each["name"] in first_s]
                time.sleep(1)
            server.process.terminate()
            usage = os.wait4(server.process.pid, 0)[2]
    frames, dropped = (sum(camera[key] for camera in cameras) for key in ("frames", "frames_dropped"))
    cpu_s, delays_s = usage.ru_utime + usage.ru_stime, alert_delays_s(hook, scratch / "out" / "incident")
    others = sum(event["event"] == "alert_raised" for _, event in hook.taken) - len(delays_s)
    runs = len(list(scratch.glob("out/*/*/run.json")))
    return [
        (
            f"**{count} cameras and a file**, 768x576 at 7 fps, one core",
            f"{minutes} min, {runs} runs of up to {ROLL_S} s",
        ),
        ("CPU, with surveys and runs", f"{cpu_s / elapsed_s:.2f} cores; {1000 * cpu_s / frames:.1f} ms a frame"),
        ("first counts", f"{len(first_s)} sources, after {min(first_s.values()):.0f} to {max(first_s.values()):.0f} s"),
        ("time without a count after that", f"{statistics.mean(blanks):.1%}"),
        ("frames dropped", f"{dropped} of {frames}"),
        ("age of the figures", f"median {statistics.median(lags_s):.2f} s, at most {max(lags_s):.2f} s"),
        ("from running to the webhook", f"{len(delays_s)} alerts, after {min(delays_s):.2f} to {max(delays_s):.2f} s"),
        ("alerts on ordinary walking", str(others)),
        (f"least MB in each {ROLL_S} s", ", ".join(f"{min(period):.0f}" for period in memory)),
        (f"most MB in each {ROLL_S} s", ", ".join(f"{max(period):.0f}" for period in memory)),
    ]


def run(throng: Path, scratch: Path) -> list[tuple[str, str]]:
    return watch(throng, scratch, 4)
