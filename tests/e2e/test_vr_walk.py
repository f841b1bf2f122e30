"""From the page to the analysis: a scripted participant walks out of the hall, and `throng study` finds what they did.

The script notes by the wall clock when it really pressed, so a slow machine changes its delays but not the outcome.
"""

import json
import time
from collections import namedtuple
from pathlib import Path

import numpy as np
import pytest
from page_code import UNFILLED, emulated_headset
from vr_client import events, rows

ROOT = Path(__file__).resolve().parents[2]
WINDOW = {"viewport": {"width": 320, "height": 200}}
WALK_M_S, RUN_M_S = 1.6, 2.4
CROWD_START_S = 4
Script = namedtuple("Script", "trial door delay_s runs")
# The participant faces the stage, with one door straight behind them and another straight to their left.
SCRIPTS = [Script("baseline", "back left", 1.5, False), Script("emergency", "side left", -1, True)]
ROOM_TO_OVERSHOOT = {
    "back left": [[3, -2.5], [4.2, -2.5], [4.2, -0.3], [3, -0.3]],
    "side left": [[-2.5, 7.4], [-0.3, 7.4], [-0.3, 8.6], [-2.5, 8.6]],
}


def short_hall():
    """Both scripts in a few seconds, with few listeners, who keep out of the participant's way and set off at once."""
    hall = json.loads((ROOT / "data" / "scenarios" / "lecture-hall.json").read_text())
    for trial in hall["trials"]:
        for event in trial["events"]:
            event["time_s"] = CROWD_START_S if event["type"] == "alarm" else event["time_s"] / 20
    hall["crowds"][0] |= {"polygon": [[9, 3], [13.5, 3], [13.5, 10], [9, 10]], "count": 12, "delay_s": 0}
    hall["settings"] = {}
    hall["staging"]["start"] = {"at": [3.6, 8], "facing": [3.6, 12]}
    for exit_ in hall["exits"]:
        exit_["polygon"] = ROOM_TO_OVERSHOOT.get(exit_["name"], exit_["polygon"])
    return hall


def await_phase(page, phase):
    page.wait_for_selector(f"body[data-phase={phase}]", state="attached")


class Keyboard:
    device = "desktop"

    def __init__(self, visit, server):
        self.page = visit(
            server, init_script="addEventListener('keydown', () => window.pressed = Date.now())", **WINDOW
        )
        self.keys = []

    def proceed(self):
        self.page.keyboard.press("Enter")

    def set_off(self, script):
        self.keys = ["Shift"] * script.runs + ["KeyS" if script.door == "back left" else "KeyA"]
        for key in self.keys:
            self.page.keyboard.down(key)

    def let_go(self):
        for key in self.keys:
            self.page.keyboard.up(key)


class Headset:
    """It turns its head to the door, and pushes the stick forward."""

    device = "headset"

    def __init__(self, visit, server):
        self.page = visit(server, init_script=UNFILLED + emulated_headset(), **WINDOW)
        await_phase(self.page, "waiting")
        self.page.click("#enter")
        self.page.wait_for_function("() => seen().device === 'headset'")

    def hold(self, change):
        """Long enough for the page to see it."""
        frames = self.page.evaluate(f"() => {{ {change}; return seen().frames }}")
        self.page.wait_for_function("frames => seen().frames > frames + 1", arg=frames, polling=20)

    def proceed(self):
        self.hold("headset.controllers.right.updateButtonValue('trigger', 0)")
        self.hold("headset.controllers.right.updateButtonValue('trigger', 1)")

    def set_off(self, script):
        self.page.evaluate(
            """([yaw, runs]) => {
                headset.quaternion.set(0, Math.sin(yaw / 2), 0, Math.cos(yaw / 2));
                headset.controllers.left.updateButtonValue('squeeze', Number(runs));
                headset.controllers.left.updateAxes('thumbstick', 0, -1);
                window.pressed = Date.now();
            }""",
            [np.pi if script.door == "back left" else np.pi / 2, script.runs],
        )

    def let_go(self):
        self.hold("headset.controllers.left.updateAxes('thumbstick', 0, 0); headset.quaternion.set(0, 0, 0, 1)")


def walk(participant, script, folder):
    """Returns the delay that the script really had."""
    await_phase(participant.page, "waiting")
    participant.proceed()
    await_phase(participant.page, "running")
    crowd_start = json.loads((folder / "trial.json").read_text())["origin_unix_s"] + CROWD_START_S
    time.sleep(max(crowd_start + script.delay_s - time.time(), 0))
    participant.set_off(script)
    await_phase(participant.page, "ended")
    pressed = participant.page.evaluate("() => window.pressed") / 1000
    participant.let_go()
    participant.proceed()
    return pressed - crowd_start


@pytest.mark.parametrize("controls", [Keyboard, Headset])
def test_the_study_finds_the_door_delay_and_speed_of_a_scripted_walk(serve, visit, throng, tmp_path, controls):
    plan = {"trials": [script.trial for script in SCRIPTS], "walk_m_s": WALK_M_S, "run_m_s": RUN_M_S}
    (tmp_path / "plan.json").write_text(json.dumps(plan))
    (tmp_path / "hall.json").write_text(json.dumps(short_hall()))
    server = serve("vr", tmp_path / "hall.json", "-o", tmp_path / "study", "--study", tmp_path / "plan.json")
    participant = controls(visit, server)
    folders = [tmp_path / "study" / "P01" / f"0{n}-{script.trial}" for n, script in enumerate(SCRIPTS, 1)]
    delays_s = [walk(participant, script, folder) for script, folder in zip(SCRIPTS, folders, strict=True)]
    await_phase(participant.page, "done")
    participant.page.close()
    server.stop()

    throng("study", tmp_path / "study", "-o", tmp_path / "results")
    found = rows(tmp_path / "results" / "trials.csv")
    for script, delay_s, folder, row in zip(SCRIPTS, delays_s, folders, found, strict=True):
        poses = rows(folder / "pose.csv")
        times_s = np.array([float(pose["time_s"]) for pose in poses])
        pressed_s = CROWD_START_S + delay_s
        # The page knows of a press only to within a frame, and a very long last frame runs into the far wall.
        frame_s = np.diff(times_s)[(times_s[1:] > pressed_s - 0.05) & (times_s[:-1] < pressed_s + 0.05)].max()
        lost = max(np.diff(times_s).max() - 0.7, 0) / (times_s[-1] - pressed_s)
        assert (row["trial"], row["status"], row["door"]) == (script.trial, "finished", script.door)
        assert float(row["delay_s"]) == pytest.approx(delay_s, abs=0.15 + frame_s)
        speed_m_s = RUN_M_S if script.runs else WALK_M_S
        assert float(row["walking_speed_m_s"]) == pytest.approx(speed_m_s, rel=0.03 + lost)
        assert json.loads((folder / "trial.json").read_text())["device"] == controls.device
        assert not events(folder, "wall")
        looks = {"desktop": 90, "headset": -90 if script.door == "back left" else 180}[controls.device]
        assert np.cos(np.radians(float(poses[-1]["head_yaw_deg"]) - looks)) > 0.999
