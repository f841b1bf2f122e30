"""The report, as Chromium shows it."""

import json
import re

import numpy as np
import pytest
from pages import off_screen, printed
from PIL import Image
from playwright.sync_api import expect

HOSTILE = "</script><img src=x onerror=alert(1)>&amp;\"'"
ROOM = "POLYGON ((-1 -4, 21 -4, 21 4, -1 4, -1 -4), (9 -0.3, 11 -0.3, 11 0.3, 9 0.3, 9 -0.3))"
FPS = 5


def write_tracks(path, walks, fps=FPS):
    """Each walk is its first frame and its positions."""
    rows = [
        f"{person} {first + step} {x:.3f} {y:.3f} 0\n"
        for person, (first, places) in enumerate(walks, 1)
        for step, (x, y) in enumerate(places)
    ]
    path.write_text(f"# framerate: {fps} fps\n# id frame x/m y/m z/m\n{''.join(rows)}")
    return path


def straight(start, end, speed_m_s, fps=FPS):
    return np.linspace(start, end, round(np.hypot(*np.subtract(end, start)) / speed_m_s * fps) + 1)


def summary_of(run):
    return json.loads((run / "run.json").read_text())["summary"]


def cells(page, table):
    return [row.locator("td").all_inner_texts() for row in page.locator(f"{table} tbody tr:visible").all()]


@pytest.fixture(scope="module")
def corridor(analyze, tmp_path_factory):
    """Ten pairs walk east and ten people west, all at 1.25 m/s. Everything that has a name has a hostile one."""
    folder = tmp_path_factory.mktemp("corridor")
    east = [(30 * i, straight((0, y), (20, y), 1.25)) for i in range(10) for y in (1.3, 2)]
    west = [(30 * i + 10, straight((20, -2), (0, -2), 1.25)) for i in range(10)]
    scene = {
        "walkable": ROOM,
        "lines": [{"name": f"line {HOSTILE}", "from": [5, -4], "to": [5, 4]}],
        "zones": [{"name": f"zone {HOSTILE}", "polygon": [[12, -4], [17, -4], [17, 4], [12, 4]]}],
    }
    (folder / "scene.json").write_text(json.dumps(scene))
    return analyze(write_tracks(folder / "<b>hall & co.txt", east + west), "--scene", folder / "scene.json")


@pytest.fixture(scope="module")
def crush(analyze, tmp_path_factory):
    """144 people stand on a grid of 0.4 m for 20 s: 6.25 people/m². That is too short for a standstill here."""
    walks = [(0, np.tile((0.4 * x, 0.4 * y), (20 * FPS, 1))) for x in range(12) for y in range(12)]
    path = write_tracks(tmp_path_factory.mktemp("crush") / "crush.txt", walks)
    return analyze(path, "--start-time", "2026-05-01T17:30:00+02:00", "--set", "alerts.standstill_s=60")


@pytest.fixture(scope="module")
def square(analyze, tmp_path_factory):
    """Three equal streams of pairs, and two people on ways of their own. One is in view for a single frame."""
    ways = [((0, 0), (20, 0)), ((20, 8), (0, 8)), ((26, -6), (26, 14))]
    walks = [
        (25 * i, straight(np.add(start, side), np.add(end, side), 1.25))
        for start, end in ways
        for i in range(6)
        for side in ((0, 0), (0.5, 0.5))
    ]
    walks += [(0, straight((2, 22), (9, 15), 0.5)), (77, np.array([[12.0, 20.0]]))]
    return analyze(write_tracks(tmp_path_factory.mktemp("square") / "square.txt", walks))


def test_the_page_opens_with_the_answer_even_without_scripts(show, corridor):
    answer = summary_of(corridor)["answer"]
    assert "67 % went from the left to the right and 33 % from the right to the left" in answer
    assert "1.25 m/s" in answer
    assert "Of the 30 people in all, 67 % were in company, in 10 pairs" in answer
    for scripts in (True, False):
        paragraphs = show(corridor, java_script_enabled=scripts).locator("#answer p")
        assert [line.replace("\u00a0", " ") for line in paragraphs.all_inner_texts()] == answer.split("\n")
        expect(paragraphs.last).to_be_in_viewport()


def test_the_tables_hold_what_happened(show, corridor):
    page = show(corridor)
    assert [(row[1], row[6]) for row in cells(page, "#flow-table")] == [
        ("from the left to the right", "1.25"),
        ("from the right to the left", "1.25"),
    ]
    trips = sorted(cell for row in cells(page, "#trips")[:-1] for cell in row[1:-1] if cell != "·")
    assert trips == ["10", "20"]
    assert cells(page, "#lines")[0][1:3] == ["20", "10"]
    assert cells(page, "#zones")[0][1] == "40.0"
    assert {(row[1], row[5]) for row in cells(page, "#groups")} == {("2", "0.70")}
    expect(page.locator("#diagram canvas")).to_have_count(2)
    expect(page.locator(".estimate")).to_have_count(0)


def test_the_shares_add_up_and_every_flow_has_its_ends_and_one_colour(show, square):
    page = show(square)
    rows = cells(page, "#flow-table")
    assert [row[0] for row in rows] == ["1", "2", "3", "Other"]
    assert sum(int(row[3].split()[0]) for row in rows) == 100
    assert all(re.fullmatch(r"In \d → Out \d", row[2]) for row in rows[:3])
    assert sum(map(int, re.findall(r"(\d+) %", summary_of(square)["answer"].split("\n")[1]))) == 100
    assert cells(page, "#trips")[-1][-1] == "38"
    colour = "swatch => swatch.style.color"
    for flow in range(3):
        keys = page.locator(".keys li", has_text=f"flow {flow + 1}").locator(".swatch").all()
        assert len(keys) == 3
        in_table = page.locator("#flow-table .swatch").nth(flow).evaluate(colour)
        assert {key.evaluate(colour) for key in keys} == {in_table}


def test_the_plan_at_rest_shows_everyone_of_the_peak(show, square):
    assert summary_of(square)["people_peak"] == 26
    expect(show(square).locator("#playback .present")).to_have_text("26 people.")


@pytest.mark.firefox
def test_folded_rows_open_and_are_printed(show, square):
    page = show(square)
    assert len(cells(page, "#groups")) == 10
    assert "35, 36" in printed(page)
    page.get_by_text("8 more").click()
    assert len(cells(page, "#groups")) == 18


def test_the_alarm_of_a_simulation_is_marked(show, throng, tmp_path):
    scenario = {
        "walkable": "POLYGON ((0 0, 6 0, 6 4, 0 4, 0 0))",
        "exits": [{"name": "out", "polygon": [[5, 0], [6, 0], [6, 4], [5, 4]]}],
        "crowds": [{"polygon": [[0, 0], [3, 0], [3, 4], [0, 4]], "count": 5}],
        "events": [{"time_s": 4, "type": "alarm"}],
    }
    (tmp_path / "room.json").write_text(json.dumps(scenario))
    throng("simulate", tmp_path / "room.json", "-o", tmp_path / "run")
    page = show(tmp_path / "run")
    expect(page.locator("#timeline .keys")).to_contain_text("alarm, at 0:04")
    expect(page.locator(".tiles > div").first).to_contain_text(re.compile(r"Evacuation time\d s"))


def test_maps_have_colour_bars_with_units(show, corridor):
    page = show(corridor)
    for name, unit in (("density", "people/m²"), ("peak-density", "people/m²"), ("speed", "m/s")):
        expect(page.locator(f"#{name}-picture .ramp")).to_contain_text(unit)
        expect(page.locator(f"#{name}-picture .ticks span")).to_have_count(5)


def test_names_stay_text(show, corridor):
    page = show(corridor)
    expect(page.locator("h1")).to_have_text(re.compile(r"^corridor\d+/<b>hall & co.txt$"))
    assert cells(page, "#lines")[0][0] == f"line {HOSTILE}"
    assert cells(page, "#zones")[0][0] == f"zone {HOSTILE}"
    expect(page.locator("b, img[onerror]")).to_have_count(0)


def test_the_plan_plays_and_seeks_by_keyboard(show, corridor):
    page = show(corridor)
    clock, canvas = page.locator("#playback output"), page.locator("#playback canvas")
    page.get_by_role("slider", name="Time").press("Home")
    expect(clock).to_have_text("0:00")
    at_start = canvas.evaluate("canvas => canvas.toDataURL()")
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    expect(clock).not_to_have_text("0:00")
    page.keyboard.press("Space")
    expect(page.get_by_role("button", name="Play")).to_be_focused()
    assert canvas.evaluate("canvas => canvas.toDataURL()") != at_start
    page.keyboard.press("Tab")
    page.keyboard.press("End")
    expect(clock).to_have_text(re.compile("1:1[12]"))


def test_an_alert_is_in_the_answer_the_table_and_the_timeline(show, crush):
    page = show(crush)
    expect(page.locator("#answer")).to_contain_text(re.compile(r"1 alert was raised, at 17:30:0\d: high density"))
    assert cells(page, "#alerts")[0][1] == "High density"
    assert re.fullmatch(r"17:30:\d\d", cells(page, "#alerts")[0][5])
    expect(page.locator("h1")).to_contain_text("crush.txt, 2026-05-01 17:30")
    expect(page.locator("#timeline .block:has(.lanes) .chart")).to_be_visible()
    expect(page.locator("#timeline .lanes")).to_have_text("High density")
    lane, bar = page.locator(".lane").bounding_box(), page.locator(".lane span").bounding_box()
    assert bar["width"] > 0.8 * lane["width"]
    expect(page.locator("#alerts-picture")).to_be_visible()


@pytest.mark.parametrize("run", ["corridor", "vtest_run"])
def test_nothing_sticks_out_on_a_phone(show, request, run):
    page = show(request.getfixturevalue(run), viewport={"width": 360, "height": 740})
    page.evaluate("new Promise(drawn => requestAnimationFrame(() => requestAnimationFrame(drawn)))")
    page.wait_for_function("() => document.documentElement.scrollWidth === 360")
    assert off_screen(page, "section :not(#trips) > .scroll td") == []


def test_it_prints_on_a_few_pages_with_every_chart_inside_them(show, corridor):
    page = show(corridor)
    assert 3 <= len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) <= 7
    page.emulate_media(media="print")
    expect(page.get_by_role("button", name="Play")).to_be_hidden()
    for chart in page.locator(".chart").all():
        assert chart.locator("canvas").bounding_box()["width"] <= chart.bounding_box()["width"] + 1


def test_footage_gets_its_pictures_and_an_estimated_scale_is_marked(show, vtest_run):
    page = show(vtest_run)
    for name in ("segments", "tracks", "flows", "groups", "scale", "density", "peak-density", "speed"):
        with Image.open(vtest_run / f"{name}.png") as picture:
            assert picture.width == 800
            assert np.asarray(picture).std() > 15
        expect(page.locator(f"#{name}-picture")).to_be_visible()
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    in_metres = page.locator("th, h3, .tiles > div, .ramp").filter(has_text=re.compile(r"m/s|m²|, m\b"))
    assert in_metres.count() > 10
    for text in in_metres.all_text_contents():
        assert re.search(r"est\. ±\d+|estimated", text)


def test_a_skipped_stage_is_named_with_its_reason_and_its_figures_are_unknown(show, analyze, vtest):
    run = analyze(vtest, "--fps", 7, "--frames", 30, "--only", "flows,counts,measures,report")
    reason = json.loads((run / "run.json").read_text())["stages"]["groups"]["skipped"]
    page = show(run)
    expect(page.locator("#caveats li", has_text="groups")).to_contain_text(reason)
    expect(page.locator(".tiles > div", has_text="Groups")).to_contain_text("not measured")
    expect(page.locator("#playback canvas")).to_be_visible()


def test_a_huge_crowd_makes_a_small_page(show, analyze, tmp_path):
    walks = [(0, straight((x, y), (x + 4, y), 1.3, fps=1)) for x in range(0, 160, 2) for y in range(0, 160, 2)]
    run = analyze(write_tracks(tmp_path / "square.txt", walks, fps=1))
    assert (run / "report.html").stat().st_size < 1_500_000
    page = show(run)
    expect(page.locator("#playback")).to_contain_text("6,400 people. The crowd, seen from above")
    expect(page.locator("#groups")).to_contain_text("Too many people to draw")


def test_a_day_makes_a_small_page(show, analyze, tmp_path):
    rng = np.random.default_rng(1)
    walks = [(first, straight((0, y), (20, y), 1.3, fps=1)) for first in range(0, 86400, 12) for y in rng.random(1) * 4]
    run = analyze(write_tracks(tmp_path / "day.txt", walks, fps=1), "--start-time", "2026-05-01T06:00:00")
    assert (run / "report.html").stat().st_size < 1_500_000
    page = show(run)
    expect(page.locator("#answer")).to_contain_text("Over 24 h")
    assert re.fullmatch(r"06:00:0\d–0[56]:\d\d:\d\d \(day 2\)", cells(page, "#flow-table")[0][-1])
    expect(page.locator("#playback")).to_contain_text("around its peak")
    assert page.locator("*").count() < 5000
