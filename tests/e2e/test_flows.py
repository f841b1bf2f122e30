"""Optical flow, steadying, segments and dominant flows, on a rendered counterflow with a burnt-in clock."""

import json
import subprocess

import numpy as np
import pytest
import scenes

DURATION_S = 9.6
FPS = 15
EAST_M_S, WEST_M_S = 1.0, 1.4


def burn_in_clock(picture, time_s):
    """Eight digits of 3 by 5 blocks; the last ones change in every frame."""
    for place in range(8):
        tick = int(time_s * FPS / 3 ** (7 - place))
        glyph = np.random.default_rng([place, tick]).random((5, 3)) > 0.5
        left = 20 + 14 * place
        picture[330:350, left : left + 12] = np.kron(glyph, np.ones((4, 4)))[..., None] * 255


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    band = {"width_m": 2.5, "duration_s": DURATION_S, "speed_sd": 0.02}
    east = scenes.stream((-12, 11), (12, 11), people_per_s=2.5, speed_m_s=EAST_M_S, **band)
    west = scenes.stream((12, 13.7), (-12, 13.7), people_per_s=2.5, speed_m_s=WEST_M_S, seed=1, **band)
    clip = scenes.render(
        tmp_path_factory.mktemp("counterflow"), east + west, DURATION_S, fps=FPS, retouch=burn_in_clock
    )
    clip.eastward_share = np.mean(clip.ground[:, 0] <= len(east))
    return clip


@pytest.fixture(scope="module")
def run(analyze, clip):
    return analyze(clip.video, "--scene", clip.scene, "--set", "flows.particles=true")


def refilm(clip, folder, filters, *options):
    video = folder / "video.mp4"
    codec = ["-preset", "ultrafast", "-crf", "18"]
    subprocess.run(["ffmpeg", "-v", "error", "-i", clip.video, "-vf", filters, *options, *codec, video], check=True)
    return video


def moved(x, y):
    """Filters that move the picture by expressions of the frame number n, each within 150 pixels."""
    return (
        f"pad=iw+300:ih+300:150:150,fillborders=150:150:150:150:mirror,crop=iw-300:ih-300:'150+{x}':'150+{y}':exact=1"
    )


def read(run, name):
    if name.endswith(".json"):
        return json.loads((run / name).read_text())
    return np.genfromtxt(run / name, delimiter=",", names=True)


def east_and_west(run):
    flows = sorted(read(run, "flows.json")["flows"], key=lambda flow: flow["path_m"][0][0])
    assert [flow["path_m"][-1][0] > flow["path_m"][0][0] for flow in flows] == [True, False]
    return flows


def read_flo(path):
    assert path.read_bytes()[:4] == b"PIEH"
    width, height = np.fromfile(path, "<i4", 3)[1:]
    return np.fromfile(path, "<f4", offset=12).reshape(height, width, 2)


def test_a_counterflow_is_two_flows_in_one_conflict(run, clip):
    east, west = east_and_west(run)
    # From this low camera the legs of a thin crowd show too, which makes it seem slower.
    assert east["speed_m_s"] == pytest.approx(EAST_M_S, rel=0.08)
    assert west["speed_m_s"] == pytest.approx(WEST_M_S, rel=0.08)
    assert east["share"] == pytest.approx(clip.eastward_share, abs=0.1)
    assert np.median(east["path_m"], axis=0)[1] == pytest.approx(11, abs=0.7)
    assert east["path_px"] == pytest.approx(clip.camera.project(east["path_m"]), abs=1)
    assert (east["start_s"], east["end_s"]) == pytest.approx((0, DURATION_S), abs=0.1)
    (conflict,) = read(run, "flows.json")["conflicts"]
    assert conflict["flows"] == [1, 2]
    assert conflict["at_m"][1] == pytest.approx(12.3, abs=1)


def test_no_one_is_found_at_the_clock(run):
    field = np.load(run / "field.npz")
    parcels = field["parcels"]
    near = field["origin_m"][1] + parcels["row"] * field["cell_m"] < 7
    assert parcels["people"][near].sum() / len(field["people"]) < 0.2


def test_the_flows_share_the_count_of_every_frame(run, clip):
    total, parts = read(run, "counts.csv"), read(run, "flow_counts.csv").reshape(-1, 2)
    assert len(parts) == len(clip.counts)
    assert (total["frame"] == parts["frame"].T).all()
    assert ((parts["low"] <= parts["count"]) & (parts["count"] <= parts["high"])).all()
    assert parts["count"].sum(1) == pytest.approx(total["count"], rel=0.1)
    assert parts["count"].mean(0) == pytest.approx([f["people"] for f in read(run, "flows.json")["flows"]], rel=0.03)


def test_each_stream_is_one_segment_from_first_to_last(run):
    rows = read(run, "segments.csv")
    for speed in (EAST_M_S, -WEST_M_S):
        stream = rows[rows["vx_m_s"] * speed > 0.5]
        assert stream["vx_m_s"].mean() == pytest.approx(speed, rel=0.12)
        assert len(set(stream["segment"])) == 1
        assert set(stream["frame"]) == set(rows["frame"])
    assert rows["count"][abs(rows["vx_m_s"]) < 0.8].sum() < 0.03 * rows["count"].sum()


def test_saved_flow_carries_people_through_every_frame(analyze, clip):
    run = analyze(clip.video, "--scene", clip.scene, "--frames", 12, "--save-flow", "--only", "flow")
    files = sorted((run / "flow").iterdir())
    assert [file.name for file in files] == [f"{frame:06}.flo" for frame in range(1, 12)]
    first, last = (clip.ground[clip.ground[:, 1] == frame] for frame in (1, 12))
    _, staying, stayed = np.intersect1d(first[:, 0], last[:, 0], return_indices=True)
    at = clip.camera.project(first[staying, 2:], 1.4)
    for flow in map(read_flo, files):
        assert flow.shape == (clip.camera.height, clip.camera.width, 2)
        x, y = at.astype(int).clip(0, (clip.camera.width - 1, clip.camera.height - 1)).T
        at += flow[y, x]
    # People walk about 35 pixels, and many pass behind others.
    assert np.median(np.hypot(*(at - clip.camera.project(last[stayed, 2:], 1.4)).T)) < 5


def test_a_shaking_camera_gives_the_same_flows(analyze, clip, run, tmp_path):
    video = refilm(clip, tmp_path, moved("4*sin(n*1.1)", "3*sin(n*0.7)"))
    shaken = analyze(video, "--scene", clip.scene, "--set", "flows.particles=true")
    for found, steady in zip(east_and_west(shaken), east_and_west(run), strict=True):
        assert found["speed_m_s"] == pytest.approx(steady["speed_m_s"], rel=0.03)
        assert found["people"] == pytest.approx(steady["people"], rel=0.15)
    assert any("shook" in warning for warning in read(shaken, "run.json")["warnings"])


def test_nothing_is_measured_after_the_camera_turns_away(analyze, clip, tmp_path):
    turned = analyze(refilm(clip, tmp_path, moved("clip((n-110)*15,0,150)", "0")), "--scene", clip.scene)
    assert any("camera moved away" in warning for warning in read(turned, "run.json")["warnings"])
    for rows in (read(turned, "counts.csv"), read(turned, "flow_counts.csv")):
        assert np.isfinite(rows["count"][rows["frame"] < 105]).all()
        assert np.isnan(rows["count"][rows["frame"] > 125]).all()


def test_motion_is_unknown_at_two_frames_a_second(analyze, clip, tmp_path):
    slow = analyze(refilm(clip, tmp_path, "fps=2"), "--scene", clip.scene, "--save-flow")
    assert "too far apart" in read(slow, "run.json")["stages"]["flows"]["skipped"]
    assert not (slow / "flows.json").exists()
    assert (read_flo(slow / "flow" / "000003.flo") > 1e9).all()
    assert np.isnan(np.load(slow / "field.npz")["parcels"]["vx_m_s"]).all()
    assert np.isfinite(read(slow, "counts.csv")["count"]).all()


def test_from_eye_level_the_field_and_the_flow_come_from_the_tracks(analyze, tmp_path):
    walks = [scenes.walk((-7, y), (7, y), start_s=1.5 * k - 3) for k, y in enumerate([9, 10, 9.5, 10.5, 9])]
    low = scenes.render(tmp_path, walks, 8, camera=scenes.Camera(height_m=1.3, tilt_deg=3))
    run = analyze(low.video, "--scene", low.scene)
    (flow,) = read(run, "flows.json")["flows"]
    assert flow["speed_m_s"] == pytest.approx(1.3, rel=0.2)
    assert np.load(run / "field.npz")["people"].mean() == pytest.approx(low.counts.mean(), rel=0.2)
    assert "too low" in read(run, "run.json")["stages"]["segments"]["skipped"]


def test_imported_trajectories_give_the_trips_with_u_turns_and_unknowns(analyze, tmp_path):
    ways = [[(0, 0), (20, 0)]] * 12 + [[(20, 1), (0, 1)]] * 8 + [[(0, 0), (10, 0), (0, 1)], [(10, 0), (20, 0)]]
    rows = ["# framerate: 5 fps", "# id frame x/m y/m z/m"]
    for person, way in enumerate(ways, 1):
        ground = scenes.walk(*way, start_s=3 * person).at(np.arange(500) / 5)
        rows += [f"{person} {frame} {x:.3f} {y:.3f} 0" for frame, (x, y) in enumerate(ground) if np.isfinite(x)]
    (tmp_path / "tracks.txt").write_text("\n".join(rows))
    run = analyze(tmp_path / "tracks.txt")
    east, west = east_and_west(run)
    assert east["path_px"] is None
    assert {(trip["source"], trip["sink"]): trip["people"] for trip in read(run, "flows.json")["trips"]} == {
        (east["source"], east["sink"]): 12,
        (west["source"], west["sink"]): 8,
        (east["source"], west["sink"]): 1,
        (None, east["sink"]): 1,
    }
    assert read(run, "trips.csv")["people"].sum() == len(ways)
