"""A whole analysis of video beside OpenCV's background and flow alone; threads, memory and length."""

import json
import subprocess
import time
from pathlib import Path

import cv2
import scenes
from timing import Cost, cost_of

SAMPLE = Path(__file__).resolve().parents[2] / "build" / "vtest.avi"
PEER_FRAMES = 50


def ffmpeg(*words: object) -> None:
    subprocess.run(["ffmpeg", "-v", "error", *map(str, words)], check=True)


def peer_ms(video: Path) -> float:
    """CPU a frame, on one thread, to decode and to run MOG2 and dense inverse search at its medium preset."""
    cv2.setNumThreads(1)
    source, mixture = cv2.VideoCapture(str(video)), cv2.createBackgroundSubtractorMOG2()
    search = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
    greys, started_s = [], time.process_time()
    for _ in range(PEER_FRAMES):
        found, picture = source.read()
        if not found:
            break
        mixture.apply(picture)
        greys.append(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY))
        if len(greys) > 1:
            search.calc(greys[-2], greys[-1], None)
    return 1000 * (time.process_time() - started_s) / len(greys)


def analyze(throng: Path, video: Path, scratch: Path, threads: int) -> Cost:
    return cost_of(throng, "analyze", video, "-o", scratch / "run", "--force", "--threads", threads)


def time_clip(throng: Path, name: str, video: Path, scratch: Path) -> list[tuple[str, str]]:
    two, one = analyze(throng, video, scratch, 2), analyze(throng, video, scratch, 1)
    stages = json.loads((scratch / "run" / "run.json").read_text())["stages"]
    frames = len((scratch / "run" / "counts.csv").read_text().splitlines()) - 1
    ours_ms, theirs_ms = 1000 * one.cpu_s / frames, peer_ms(video)
    shares = ", ".join(
        f"{stage} {1000 * s['cpu_s'] / frames:.2f}" for stage, s in stages.items() if s["cpu_s"] > 5e-5 * frames
    )
    return [
        (f"**{name}**, {frames} frames", f"{ours_ms:.1f} ms of CPU a frame, {theirs_ms / ours_ms:.1f} times less"),
        ("stages, ms a frame", shares),
        ("two threads", f"{two.wall_s / one.wall_s:.2f} of one thread's {one.wall_s:.1f} s; {two.peak_mb:.0f} MB"),
    ]


def first_look_and_hour(throng: Path, scratch: Path) -> list[tuple[str, str]]:
    """The sample clip is played once and ten times, at its true 7 frames a second; the difference gives the hour."""
    seconds, frames_an_hour = 795 / 7, 7 * 3600
    once, tenfold = (
        cost_of(throng, "analyze", video, "--fps", 7, "-o", scratch / "run", "--force", "--threads", 1).cpu_s
        for video in (SAMPLE, scratch / f"long-{SAMPLE.name}")
    )
    further_s = (tenfold - once) / (9 * seconds)
    ffmpeg("-i", SAMPLE, "-frames:v", 8, scratch / "%d.png")
    look_s = cost_of(throng, "count", *scratch.glob("*.png"), "-o", scratch / "looks", "--threads", 1).cpu_s / 8
    return [
        ("the first look at a camera", f"{once - seconds * further_s:.0f} s of CPU"),
        ("each further hour", f"{3600 * further_s:.0f} s"),
        ("an hour of the peer", f"{frames_an_hour * peer_ms(SAMPLE) / 1000:.0f} s"),
        ("an hour of the reference on every frame", f"{frames_an_hour * look_s:.0f} s"),
    ]


def render_crowd(folder: Path) -> Path:
    """Some 500 people in two opposing streams, for 12 s at 1080p and 25 frames a second."""
    band = {"width_m": 7, "people_per_s": 7, "duration_s": 12, "speed_m_s": 0.9}
    walks = scenes.stream((-22, 17), (22, 17), **band) + scenes.stream((22, 24.5), (-22, 24.5), seed=1, **band)
    camera = scenes.Camera(width=960, height=540, focal_px=840, height_m=18, tilt_deg=42)
    small = scenes.render(folder, walks, 12, fps=25, camera=camera).video
    ffmpeg("-i", small, "-vf", "scale=1920:1080", "-preset", "veryfast", folder / "large.mp4")
    return folder / "large.mp4"


def run(throng: Path, scratch: Path, clips: list[Path]) -> list[tuple[str, str]]:
    videos = {"sample clip, 768x576": SAMPLE, "dense crowd, 1080p": render_crowd(scratch / "crowd")}
    for name, video in list(videos.items()):
        longer = videos[f"{name}, ten times over"] = scratch / f"long-{video.name}"
        ffmpeg("-stream_loop", 9, "-i", video, "-c", "copy", longer)
    videos |= {str(clip): clip for clip in clips}
    rows = [("peer", f"OpenCV {cv2.__version__}: decoding, MOG2 and DIS at medium")]
    rows += [row for name, video in videos.items() for row in time_clip(throng, name, video, scratch)]
    rows += first_look_and_hour(throng, scratch)
    return [*rows, ("`throng --help`", f"{min(cost_of(throng, '--help').wall_s for _ in range(5)):.2f} s")]
