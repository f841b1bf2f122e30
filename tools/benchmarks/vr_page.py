"""The VR page's script, with 1,000 people on the move, on a monitor and in an emulated headset."""

import json
from pathlib import Path

import rimea
from page_code import UNFILLED, emulated_headset
from playwright.sync_api import Page, sync_playwright
from served import Served
from shapely import box

PEOPLE = 1000
WARM_UP_FRAMES, TIMED_FRAMES = 200, 300


def script_s(page: Page, meter, after_frames: int) -> tuple[float, int]:
    """The CPU time of the page's script and its count of frames, once it has drawn so many more."""
    frames = page.evaluate("() => seen().frames") + after_frames
    page.wait_for_function(f"() => seen().frames > {frames}", polling=500)
    metrics = {metric["name"]: metric["value"] for metric in meter.send("Performance.getMetrics")["metrics"]}
    return metrics["ScriptDuration"], page.evaluate("() => seen().frames")


def timed(page: Page, url: str, in_headset: bool) -> str:
    """Everything that the page runs is counted, between frames too; in a headset, so is the emulator."""
    page.set_default_timeout(120_000)
    page.add_init_script(UNFILLED + (emulated_headset() if in_headset else ""))
    page.goto(url)
    if in_headset:
        page.click("#enter")
        page.wait_for_function("() => seen().device == 'headset'")
    page.wait_for_function("() => seen().phase == 'waiting'")
    page.keyboard.press("Enter")
    meter = page.context.new_cdp_session(page)
    meter.send("Performance.enable", {"timeDomain": "threadTicks"})
    before_s, before = script_s(page, meter, WARM_UP_FRAMES)
    after_s, after = script_s(page, meter, TIMED_FRAMES)
    state = page.evaluate("() => seen()")
    assert (state["phase"], state["people"]) == ("running", PEOPLE), state
    each_ms = 1000 * (after_s - before_s) / (after - before)
    return f"{each_ms:.2f} ms of script a frame; {state['draw_calls']} draw calls; {state['triangles']:,} triangles"


def run(throng: Path, scratch: Path) -> list[tuple[str, str]]:
    """They walk away down a long street, so that all of them stay in sight."""
    crowd = rimea.crowd(box(12, 2, 72, 18), PEOPLE)
    scenario = rimea.plan([box(0, 0, 900, 20)], [box(899, 0, 900, 20)], crowds=[crowd], duration_s=600)
    scenario["staging"] = {"start": {"at": [2, 10], "facing": [50, 10]}}
    (scratch / "street.json").write_text(json.dumps(scenario))
    figures = []
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path="/usr/bin/chromium") as browser:
        for device in ("monitor", "headset"):
            with (
                Served(throng, "vr", scratch / "street.json", "-o", scratch / device, "--trials", "trial") as server,
                browser.new_page(viewport={"width": 320, "height": 400}) as page,
            ):
                figures.append((f"{PEOPLE:,} people, {device}", timed(page, server.url, device == "headset")))
    return figures
