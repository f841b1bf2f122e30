"""Asking a running `throng watch`, and footage for it."""

import json
import time

import numpy as np
import scenes
from prometheus_client.parser import text_string_to_metric_families
from served import wait_for

CAMERA = scenes.Camera(width=384, height=216, focal_px=384)


def cameras_of(server):
    return {camera["name"]: camera for camera in server.get("/status")["cameras"]}


def wait_for_state(server, name, state):
    return wait_for(lambda: (camera := cameras_of(server)[name])["state"] == state and camera)


def metrics_of(server, camera):
    """A camera's samples, by their name and other labels."""
    families = text_string_to_metric_families(server.get("/metrics").decode())
    return {
        (sample.name, *(value for label, value in sample.labels.items() if label != "camera")): sample.value
        for family in families
        for sample in family.samples
        if sample.labels.get("camera") == camera
    }


def lines_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def counts_of(run):
    return np.genfromtxt(run / "counts.csv", delimiter=",", names=True)


def files_of(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def strollers(duration_s):
    return scenes.stream((-9, 9), (9, 10), width_m=2, people_per_s=0.5, duration_s=duration_s)


def render(folder, walks, duration_s, **options):
    clip = scenes.render(folder, walks, duration_s, fps=7, camera=CAMERA, **options)
    line, zone = {"from": [0, 7], "to": [0, 12]}, {"polygon": [[-3, 8], [3, 8], [3, 12], [-3, 12]]}
    site = {"lines": [{"name": 'gate "A"', **line}], "zones": [{"name": "<b>hall</b>", **zone}]}
    clip.scene.write_text(json.dumps(CAMERA.scene() | site))
    return clip


def far_from_midnight():
    """A time zone in which the day's roll is twelve hours away."""
    return f"X{time.gmtime().tm_hour - 12:+d}"
