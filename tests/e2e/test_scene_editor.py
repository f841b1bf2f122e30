"""The scene editor, as an analyst uses it in a browser."""

import json
import subprocess
import time
from pathlib import Path

import jsonschema
import numpy as np
import pytest
import shapely
from playwright.sync_api import expect
from scenes import Camera, render, walk

CAMERA = Camera()
SCHEMA = json.loads((Path(__file__).parents[2] / "data/schemas/scene.schema.json").read_text())
HOSTILE = "</script><img src=x onerror=alert(1)>"


class Analyst:
    def __init__(self, page, path):
        self.page, self.path = page, path
        expect(page.get_by_text("Frame 1 ·")).to_be_visible()

    def screen(self, at, space="px"):
        self.page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        canvas = self.page.locator(f".pane.{space} canvas")
        view, box = np.reshape(json.loads(canvas.get_attribute("data-view")), (2, 2)), canvas.bounding_box()
        return (view[0] + view[1] * at + (box["x"], box["y"])).tolist()

    def click(self, *points, space="px", **options):
        for at in points:
            self.page.mouse.click(*self.screen(at, space), **options)

    def click_ground(self, *points):
        self.click(*CAMERA.project(points))

    def drag(self, start, end):
        start, end = self.screen(start), self.screen(end)
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=3)
        self.page.mouse.up()

    def enter(self, first, second):
        self.page.keyboard.type(first)
        self.page.keyboard.press("Tab")
        self.page.keyboard.type(second)

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def step(self, title):
        self.page.locator("button.heading", has_text=title).click()

    def sees(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()

    def save(self):
        self.page.keyboard.press("Control+s")
        expect(self.page.get_by_role("status")).not_to_contain_text("unsaved")
        return json.loads(self.path.read_text())


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return render(tmp_path_factory.mktemp("clip"), [walk((-3, 10), (3, 10))], 2)


@pytest.fixture
def edit(serve, visit, clip, tmp_path):
    def start(scene=None, *options, video=clip.video):
        path = tmp_path / "scene.json"
        if scene is not None:
            path.write_text(scene if isinstance(scene, str) else json.dumps(scene))
        server = serve("scene", video, "-o", path, *options)
        return Analyst(visit(server, viewport={"width": 1200, "height": 640}), path), server

    return start


def appraisal_of(server, scene):
    return server.post("/appraisal", {"scene": scene})


@pytest.mark.firefox
def test_a_whole_scene_is_marked_without_typing_a_coordinate(edit):
    analyst, server = edit()
    page = analyst.page
    analyst.click_ground((-3, 8), (-3, 16), (3, 16), (3, 8))
    analyst.sees("Give the lengths")
    analyst.enter("8.00 m", "600cm")
    analyst.sees("The grid has 1 m squares")
    analyst.sees("The camera would be 7.0 m up")
    analyst.press("Measured point")
    analyst.click_ground((0, 12))
    analyst.enter("5,0", "5")
    analyst.sees("Residual 0 cm")
    page.get_by_label("Point 5 to 2").fill("50")
    analyst.sees("The distances of point 5 cannot both be right")
    page.get_by_label("Point 5 to 2").fill("five")
    analyst.sees("“five” was not taken")
    page.get_by_label("Point 5 to 2").fill("5")

    analyst.step("Floor and walls")
    analyst.click_ground((-4, 8), (4, 8), (4, 18), (-4, 18), (-4, 8))
    analyst.press("Obstacle")
    analyst.click_ground((1, 9), (3, 9), (3, 11), (1, 11))
    page.keyboard.press("Enter")
    analyst.press("Wall")
    analyst.click_ground((-4, 14))
    page.mouse.dblclick(*analyst.screen(CAMERA.project((-1, 14))))
    analyst.step("Exits")
    analyst.click_ground((-1, 18), (1, 18))
    page.get_by_label("Name of exit 1").fill(HOSTILE)
    analyst.step("Lines and zones")
    analyst.click_ground((0, 9), (0, 13))
    analyst.press("Zone")
    analyst.click_ground((-3, 9), (-1, 12), (-1, 9), (-3, 12), (-3, 9))
    analyst.sees("Correct or remove “zone 1”")
    analyst.press("Remove zone 1")
    analyst.click_ground((-3, 9), (-1, 9), (-1, 12), (-3, 12), (-3, 9))
    analyst.sees("6.0 m²")
    analyst.step("Areas to ignore")
    analyst.click((5, 5), (100, 5), (100, 40))
    scene = analyst.save()

    jsonschema.validate(scene, SCHEMA)
    seen = appraisal_of(server, scene)
    assert (scene["format_version"], seen["fault"], seen["ground"]["is_left_handed"]) == (1, None, False)
    lengths = [seen["shapes"][key][0]["length_m"] for key in ("walls", "exits", "lines")]
    assert lengths == pytest.approx([3, 2, 4], abs=0.03)
    rings = seen["walkable"]["m"]
    assert shapely.Polygon(rings[0], rings[1:]).area == pytest.approx(80 - 4, abs=0.4)
    assert (scene["exits"][0]["name"], len(scene["ignore"][0]["polygon_px"])) == (HOSTILE, 3)


def test_points_are_dragged_at_any_zoom_and_every_change_can_be_undone(edit, clip, tmp_path):
    half = tmp_path / "half.mp4"
    subprocess.run(["ffmpeg", "-v", "error", "-i", clip.video, "-vf", "scale=320:180", half], check=True)
    square = [[200, 150], [400, 150], [400, 250], [200, 250]]
    analyst, _ = edit(CAMERA.scene() | {"zones": [{"polygon_px": square}]}, video=half)
    page = analyst.page
    analyst.step("Lines and zones")
    held, before = analyst.screen((300, 200)), analyst.screen(square[0])
    page.mouse.move(*held)
    page.mouse.wheel(0, -250)
    analyst.drag((300, 200), (310, 205))
    assert analyst.screen(square[0])[0] < before[0] - 20
    analyst.drag(square[0], (220, 170))
    analyst.click((300, 200))
    analyst.drag((400, 200), (430, 200))
    analyst.click(square[3], button="right")
    scene = analyst.save()
    changed = [[220, 170], [400, 150], [430, 200], [400, 250]]
    assert scene["image_size"] == [640, 360]
    assert np.array(scene["zones"][0]["polygon_px"]) == pytest.approx(np.array(changed), abs=0.2)
    for _ in range(3):
        page.keyboard.press("Control+z")
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()
    assert analyst.save()["zones"][0]["polygon_px"] == square
    for _ in range(3):
        analyst.press("Redo")
    assert analyst.save() == scene


def test_a_save_keeps_every_key_and_never_overwrites_anothers_change(edit):
    scene = CAMERA.scene() | {"comment": "north hall", "asset": {"serial": 2**60 + 1, "gain": 2.0, "tags": [None, "é"]}}
    scene |= {
        "walkable": "POLYGON ((-4 8, 4 8, 4 18, -4 18, -4 8))",
        "lines": [{"from": [0, 9], "to": [0, 12], "by": 7}],
    }
    analyst, _ = edit(scene)
    analyst.path.chmod(0o664)
    analyst.sees("Residual 0 cm")
    analyst.sees('the unknown key "asset"')
    analyst.step("Exits")
    analyst.click_ground((-1, 18), (1, 18))
    saved = analyst.save()
    assert json.dumps({key: saved[key] for key in scene}) == json.dumps(scene)
    assert analyst.path.stat().st_mode & 0o777 == 0o664

    theirs = json.dumps(scene | {"comment": "south hall"})
    analyst.path.write_text(theirs)
    analyst.click_ground((-1, 8), (1, 8))
    analyst.press("Save")
    analyst.sees("has changed on disk")
    with analyst.page.expect_download() as download:
        analyst.press("Download my version")
    assert len(json.loads(download.value.path().read_text())["exits"]) == 2
    assert analyst.path.read_text() == theirs
    analyst.press("Load that file")
    expect(analyst.page.get_by_label("Name of exit 1")).to_be_hidden()
    analyst.press("Undo")
    analyst.press("Save")
    analyst.sees("Saving it erases those")
    assert analyst.path.read_text() == theirs
    analyst.press("Erase them and save")
    expect(analyst.page.get_by_role("status")).not_to_contain_text("unsaved")
    assert len(json.loads(analyst.path.read_text())["exits"]) == 2
    assert [file.name for file in analyst.path.parent.iterdir()] == ["scene.json"]


def test_a_plan_is_paired_with_the_footage_and_its_walls_reach_beyond_it(edit, tmp_path):
    def on_plan(ground):
        return np.array(ground) @ [[0, 1], [-1, 0]] + (500, 300)

    def feature(role, corners, **more):
        geometry = shapely.Polygon(on_plan(corners)).__geo_interface__
        return {"type": "Feature", "properties": {"role": role, **more}, "geometry": geometry}

    hall = [(-6, -5), (6, -5), (6, 20), (-6, 20)]
    kiosk = [(-3, 8), (3, 8), (3, 11), (-3, 11)]
    door = [(-1, -5), (1, -5), (1, -4), (-1, -4)]
    plan = tmp_path / "plan.geojson"
    features = [feature("walkable", hall), feature("obstacle", kiosk), feature("exit", door, name="street")]
    plan.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    analyst, server = edit(None, "--plan", plan)
    for corner in kiosk:
        analyst.click_ground(corner)
        analyst.sees("Now click the same spot on the plan")
        analyst.click(on_plan(corner) + 0.1, space="m")
    for corner in hall[2:]:
        analyst.click(on_plan(corner) - 0.1, space="m")
        analyst.click_ground(corner)
    analyst.sees("Residual 0 cm")
    analyst.step("Lines and zones")
    analyst.click(*on_plan([(-4, 0), (4, 0)]), space="m")
    scene = analyst.save()

    jsonschema.validate(scene, SCHEMA)
    assert [point["m"] for point in scene["camera"]["points"]] == on_plan(kiosk + hall[2:]).tolist()
    assert scene["lines"][0]["from"] == pytest.approx(on_plan((-4, 0)), abs=0.01)
    assert shapely.from_wkt(scene["floor"][0]["wkt"]).area == pytest.approx(300 - 18)
    assert scene["exits"][0]["name"] == "street"
    drawn = np.vstack(appraisal_of(server, scene)["walkable"]["px"])
    assert np.linalg.norm(drawn - CAMERA.project(hall[2]), axis=1).min() < 0.5


def test_heads_are_counted_frame_by_frame_and_a_stray_click_is_no_count(edit):
    analyst, server = edit({"ignore": [{"polygon_px": [[0, 0], [640, 0], [640, 360], [0, 360]]}]})
    analyst.sees("leave nothing to analyse")
    analyst.step("Head counts")
    analyst.click((50, 50))
    analyst.page.get_by_role("slider").fill("12")
    analyst.sees("Frame 12 ·")
    expect(analyst.page.get_by_label("People in this frame")).to_have_value("0")
    analyst.click((100, 100), (200, 100), (300, 100))
    analyst.click((200, 100), button="right")
    analyst.press("That is everyone")
    scene = analyst.save()
    jsonschema.validate(scene, SCHEMA)
    stray, counted = scene["counts"]
    assert (stray["frame"], stray["unfinished"]) == (1, True)
    assert counted["heads_px"] == [[100, 100], [300, 100]]
    assert (counted["picture"], "unfinished" in counted) == (server.get("/frames/12")["picture"], False)
    while (learning := server.get("/learning"))["is_busy"]:
        time.sleep(0.05)
    assert "leave nothing to analyse" in learning["fault"]


@pytest.mark.firefox
def test_a_typed_count_is_read_as_meant_or_refused_and_a_finished_one_is_safe_from_clicks(edit):
    analyst, _ = edit({"ignore": [{"polygon_px": [[0, 0], [640, 0], [640, 360], [0, 360]]}]})
    analyst.step("Head counts")
    box, page = analyst.page.get_by_label("People in this frame"), analyst.page
    for text, people in ("35", 35), ("1,088", 1088), ("1 200", 1200), ("2.500", 2500):
        box.click()
        page.keyboard.type(text)
        expect(page.locator("#counts b")).to_have_text(str(people))
    for text in "about 40", "12.5", "1,08", "-3":
        box.fill(text)
        analyst.sees(f"“{text}” was not taken")
        expect(page.get_by_role("button", name="No one is here")).to_be_disabled()
    box.fill("1,088")
    analyst.click((50, 50))
    analyst.press("That is everyone")
    analyst.click((90, 50))
    (count,) = analyst.save()["counts"]
    assert (count["count"], count["heads_px"], "unfinished" in count) == (1088, [], False)
    analyst.press("Change this count")
    assert analyst.save()["counts"][0]["unfinished"]


def test_no_slip_of_the_hand_loses_work(edit):
    zones = [{"name": name, "polygon_px": [[x, 200], [x + 50, 200], [x, 250]]} for name, x in (("a", 100), ("b", 200))]
    analyst, _ = edit(CAMERA.scene() | {"zones": zones})
    analyst.step("Lines and zones")
    analyst.page.get_by_role("button", name="Remove a").dblclick()
    analyst.press("Zone")
    analyst.click((300, 200), (350, 200), (350, 250))
    analyst.page.keyboard.press("Escape")
    analyst.step("Exits")
    analyst.press("Undo")
    analyst.click((300, 250))
    assert [len(zone["polygon_px"]) for zone in analyst.save()["zones"]] == [3, 4]
    analyst.page.get_by_label("Name of zone 2").fill("b")
    analyst.sees('The name of zone 2 is "b", as is another')


def test_the_other_points_keep_their_places_when_one_that_they_were_measured_from_is_removed(edit):
    ground = np.array([(-3, 8), (3, 8), (3, 16), (-3, 16), (0, 11), (2, 13)])
    points = [
        {"px": px.tolist(), "distances_m": np.linalg.norm(ground[: min(index, 2)] - ground[index], axis=1).tolist()}
        for index, px in enumerate(CAMERA.project(ground))
    ]
    analyst, _ = edit({"image_size": [640, 360], "camera": {"points": points}})
    analyst.sees("Residual 0 cm")
    analyst.press("Remove point 1")
    expect(analyst.page.get_by_label("Point 3 to 1")).to_have_value("10")
    assert analyst.save()["camera"]["points"][3]["distances_m"] == pytest.approx([18**0.5, 34**0.5], abs=0.002)
    analyst.sees("Residual 0 cm")
    analyst.page.get_by_label("Plan", exact=True).check()
    across_px = np.subtract(analyst.screen((8, 0), "m"), analyst.screen((0, 0), "m"))[0]
    assert across_px > 0.4 * analyst.page.locator(".pane.m canvas").bounding_box()["width"], "the plan fits the points"


def test_a_frame_starts_with_the_references_marks_which_count_only_once_they_are_confirmed(edit, tmp_path):
    places = [(-3, 10), (0, 12), (3, 10)]
    clip = render(tmp_path, [walk((x, y), (x + 1, y)) for x, y in places], 0.5)
    # The scene is of a picture twice as large, and ignores the person on the right.
    right = [[2 * CAMERA.project((2, 10))[0], 0], [1280, 0], [1280, 720], [2 * CAMERA.project((2, 10))[0], 720]]
    analyst, _ = edit({"image_size": [1280, 720], "ignore": [{"polygon_px": right}]}, video=clip.video)
    analyst.step("Head counts")
    analyst.sees("A network made these marks")
    expect(analyst.page.get_by_label("People in this frame")).to_have_value("2")
    expect(analyst.page.get_by_role("status")).not_to_contain_text("unsaved")
    analyst.click((100, 100))
    analyst.press("That is everyone")
    *found, added = analyst.save()["counts"][0]["heads_px"]
    heads = np.c_[CAMERA.project(places[:2])[:, 0], CAMERA.project(places[:2], 1.6)[:, 1]]
    assert np.array(sorted(found)) == pytest.approx(2 * heads, abs=16)
    assert added == pytest.approx([100, 100], abs=1)
