"""The VR page as a whole, served by `throng vr`: its budget, its picture, the headset's controls and its notices."""

import io
import json
import signal
import wave
from pathlib import Path

import numpy as np
import pytest
from page_code import SPY, UNFILLED, emulated_headset
from PIL import Image
from vr_client import events, rows

HALL = Path(__file__).resolve().parents[2] / "data" / "scenarios" / "lecture-hall.json"
WINDOW = {"viewport": {"width": 480, "height": 420}}


@pytest.fixture
def hall(serve, tmp_path):
    """Serves the hall's emergency, ten times as fast, with any changes to its staging."""

    def start(*options, **staging):
        scenario = json.loads(HALL.read_text())
        for event in scenario["trials"][1]["events"]:
            event["time_s"] = 100 if event["type"] == "alarm" else event["time_s"] / 10
        scenario["staging"] |= staging
        (tmp_path / "hall.json").write_text(json.dumps(scenario))
        return serve("vr", tmp_path / "hall.json", "-o", tmp_path / "study", "--trials", "emergency", *options)

    return start


def until(page, condition):
    """Returns the page's state, once a condition on its names holds."""
    names = "{phase, time_s, at, device, frames, people, panel}"
    check = f"() => {{ const state = seen(), {names} = state; return ({condition}) && state }}"
    return page.wait_for_function(check, polling=20).json_value()


def after(page, change):
    """The state once the page has seen a change to the emulated headset."""
    frames = page.evaluate(f"() => {{ {change}; return seen().frames }}")
    time_s = until(page, f"frames > {frames + 1}")["time_s"]
    return until(page, f"frames > {frames + 2} && (phase != 'running' || time_s > {time_s or -1} + 0.1)")


def press(page, button):
    after(page, f"headset.controllers.right.updateButtonValue('{button}', 1)")
    after(page, f"headset.controllers.right.updateButtonValue('{button}', 0)")


def in_headset(visit, server):
    page = visit(server, init_script=UNFILLED + emulated_headset(), **WINDOW)
    page.click("#enter")
    until(page, "device == 'headset'")
    after(page, "")
    return page


def test_both_eyes_draw_a_hundred_people_within_the_budget(hall, visit):
    """From the back of the hall everyone is in sight, with the whole stage."""
    page = in_headset(visit, hall(start={"at": [8, 1.5], "facing": [8, 12]}, instructions="Listen."))
    waiting = until(page, "people == 100")
    assert waiting["panel"].startswith("Trial 1 of 1\nListen.")
    press(page, "trigger")
    until(page, "phase == 'running'")
    page.evaluate("() => headset.controllers.left.updateAxes('thumbstick', 0, -0.3)")
    # The smoke comes at 1.8 s, and the beacons at 2.1 s.
    states = [waiting, until(page, "time_s > 1.9"), until(page, "time_s > 2.6")]
    assert [state["people"] for state in states] == [100] * 3
    assert all(25 < state["draw_calls"] < 50 and 200_000 < state["triangles"] < 300_000 for state in states), states


def test_a_headset_turns_by_jumps_counts_real_steps_and_records_the_head_as_the_head(hall, visit, tmp_path):
    server = hall(start={"at": [1, 1], "facing": [1, 5]})
    page = in_headset(visit, server)
    press(page, "trigger")
    until(page, "time_s > 0.3")
    assert after(page, "headset.position.z -= 0.5")["at"] == pytest.approx([1, 1.5], abs=0.001)
    turned = after(page, "headset.controllers.right.updateAxes('thumbstick', 1, 0)")
    assert (turned["heading_deg"], *turned["at"]) == pytest.approx((60, 1, 1.5), abs=0.001)
    assert 0 < after(page, "headset.position.x -= 3")["at"][0] < 0.5, "a real step must not lead through the wall"
    after(page, "headset.quaternion.set(0, Math.sin(Math.PI / 18), 0, Math.cos(Math.PI / 18))")
    page.evaluate("() => headset.controllers.right.updateButtonValue('b-button', 1)")
    assert "is over" in until(page, "phase == 'ended'")["panel"]
    server.stop()

    folder = tmp_path / "study" / "P01" / "01-emergency"
    first, *_, last = rows(folder / "gaze.csv")
    assert (first["source"], float(first["yaw_deg"])) == ("head", pytest.approx(90, abs=0.01))
    assert (last["source"], float(last["yaw_deg"])) == ("head", pytest.approx(80, abs=0.01))
    assert [event[1:] for event in events(folder, "note", "wall", "end")] == [
        ("note", "motion sickness"),
        ("end", "stopped"),
    ]


def test_the_picture_shows_people_before_a_lit_stage(hall, visit):
    page = visit(
        hall(start={"at": [8, 1.5], "facing": [8, 12]}), init_script=SPY, viewport={"width": 160, "height": 100}
    )
    until(page, "phase == 'waiting' && people == 100 && frames > 0")
    picture = Image.open(io.BytesIO(page.screenshot(style="main { display: none }"))).convert("RGB")
    pixels = np.array(picture, float)
    assert pixels[35:48, 72:88].mean() > 1.3 * pixels[25:40, :30].mean(), "the stage is brighter than the walls"
    assert np.abs(np.diff(pixels[54:70], axis=1)).mean() > 5, "the floor alone would be smooth"


def test_no_daylight_marks_an_exit_in_a_blackout(hall, visit):
    server = hall(start={"at": [3.6, -0.5], "facing": [3.6, -3]}, cues=[{"name": "talk", "lights": "off"}])
    page = visit(server, init_script=SPY, viewport={"width": 80, "height": 60})
    until(page, "phase == 'waiting' && frames > 0")
    picture = Image.open(io.BytesIO(page.screenshot(style="main { display: none }"))).convert("L")
    assert np.array(picture)[22:40, 32:48].max() < 60


def test_notes_are_kept_and_instructions_stay_text(hall, visit, tmp_path):
    words = "<img src=x onerror=alert(1)> & go"
    server = hall(instructions=words)
    page = visit(server, init_script=UNFILLED, **WINDOW)
    page.get_by_text(words).wait_for()
    assert "emergency" not in page.inner_text("body").lower()
    page.get_by_role("button", name="Begin").click()
    until(page, "time_s > 0")
    page.keyboard.press("m")
    page.evaluate("() => document.exitPointerLock()")
    page.get_by_role("button", name="Stop this trial").click()
    page.get_by_label("Notes on this trial").fill("dizzy, mildly")
    page.get_by_role("button", name="I felt motion sick").click()
    page.get_by_role("button", name="Continue").click()
    page.get_by_text("Thank you").wait_for()
    server.stop()
    written = (tmp_path / "study" / "P01" / "01-emergency" / "events.csv").read_text()
    assert [written.count(word) for word in ("marker", "dizzy, mildly", "motion sickness")] == [1, 1, 1]


def test_no_slip_begins_a_trial_loses_a_note_or_hands_out_the_next_id(hall, visit, throng, tmp_path):
    def button(name):
        return page.get_by_role("button", name=name)

    def run_and_stop():
        button("Begin").click()
        until(page, "time_s > 0")
        page.evaluate("() => document.exitPointerLock()")
        button("Stop this trial").click()
        until(page, "phase == 'ended'")

    server = hall()
    page = visit(server, init_script=UNFILLED, **WINDOW)
    run_and_stop()
    page.reload()
    button("Repeat this trial").dblclick()
    until(page, "phase == 'waiting'")
    assert [path.name for path in (tmp_path / "study" / "P01").iterdir()] == ["01-emergency"]
    run_and_stop()
    page.get_by_label("Notes on this trial").press_sequentially("half a thou")
    draft = tmp_path / "study" / "P01" / "01-emergency.2" / "note.txt"
    while not (draft.exists() and draft.read_text() == "half a thou"):
        page.wait_for_timeout(20)
    server.stop(signal.SIGKILL)
    found = json.loads(throng("study", tmp_path / "study", "-o", tmp_path / "found", "--json").stdout)
    assert [note["text"] for note in found["trials"][1]["notes"] if note["kind"] == "note"] == ["half a thou"]

    hall("--port", server.port)
    button("Next participant").wait_for()
    page.reload()
    page.get_by_text("Participant P01").wait_for()
    page.keyboard.press("Enter")
    button("Next participant").click()
    button("Begin").wait_for()
    assert "P02" in page.inner_text(".card") and page.evaluate("() => 'throng' in window") is False


def test_a_lost_connection_is_shown_and_the_page_carries_on_when_the_server_is_back(hall, visit):
    server = hall()
    page = visit(server, init_script=UNFILLED, **WINDOW)
    page.get_by_role("button", name="Begin").click()
    until(page, "time_s > 0")
    server.stop(signal.SIGKILL)
    page.get_by_text("The connection is lost").wait_for()
    hall("--port", server.port)
    page.get_by_role("button", name="Begin").click()
    assert until(page, "phase == 'running' && time_s > 0")["people"] == 100


@pytest.mark.parametrize("is_whole", [True, False])
def test_a_recording_of_the_talk_is_played_or_the_trial_does_not_begin(hall, visit, tmp_path, is_whole):
    with wave.open(str(tmp_path / "talk.wav"), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes((9000 * np.sin(np.arange(12_000) / 3)).astype("<i2").tobytes())
    if not is_whole:
        (tmp_path / "talk.wav").write_bytes((tmp_path / "talk.wav").read_bytes()[:12] + bytes(999))
    spy = """window.lengths = [];
             const start = AudioBufferSourceNode.prototype.start;
             AudioBufferSourceNode.prototype.start = function (...when) {
               lengths.push(this.buffer.duration);
               start.apply(this, when);
             };"""
    page = visit(hall("--talk", tmp_path / "talk.wav"), init_script=UNFILLED + spy, **WINDOW)
    if is_whole:
        page.get_by_role("button", name="Begin").click()
        until(page, "time_s > 0")
        assert 1.5 in page.evaluate("() => lengths")
    else:
        page.get_by_text("cannot play the recording").wait_for()
        assert page.get_by_role("button").count() == 0
