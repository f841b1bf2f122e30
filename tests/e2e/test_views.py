"""Footage with several views: a camera's tour, and a recorder's split screen."""

import json
import subprocess

import numpy as np
import pytest
import scenes

FPS = 4
WIDE = scenes.Camera(width=320, height=180, focal_px=320)
NEAR = scenes.Camera(width=320, height=180, focal_px=480)


def counts_of(run):
    return np.genfromtxt(run / "counts.csv", delimiter=",", names=True)


def facts_of(run):
    return json.loads((run / "run.json").read_text())


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    """Two places, each filmed for 24 s, in which everyone walks at about the same pace."""
    walks = scenes.stream((-12, 12), (12, 14), width_m=4, people_per_s=0.6, duration_s=24)
    return [
        scenes.render(tmp_path_factory.mktemp("view"), walks, 24, fps=FPS, camera=camera, seed=seed)
        for seed, camera in enumerate((WIDE, NEAR))
    ]


def combined(clips, filters, video):
    inputs = [word for clip in clips for word in ("-i", clip.video)]
    subprocess.run(["ffmpeg", "-v", "error", *inputs, "-filter_complex", filters, "-crf", "15", video], check=True)
    return video


def test_each_view_of_a_tour_is_measured_by_itself(analyze, clips, tmp_path):
    tour = combined(clips, "[0][1]overlay=enable='between(t,6,11.9)+gte(t,18)'", tmp_path / "tour.mp4")
    run = analyze(tour, "--scene", clips[0].scene)
    assert [view.name for view in (run / "views").iterdir()] == ["2"]
    assert any("views/2" in warning for warning in facts_of(run)["warnings"])
    for turn, (view, clip) in enumerate(zip((run, run / "views" / "2"), clips, strict=True)):
        rows = counts_of(view)
        is_own = rows["time_s"] // 6 % 2 == turn
        assert np.isnan(rows["count"][~is_own]).all()
        assert np.isfinite(rows["count"][is_own]).mean() > 0.85
        assert np.nanmean(np.abs(rows["count"] - clip.counts[rows["frame"].astype(int) - 1])) < 1
        assert facts_of(view)["summary"]["speed_median_m_s"] == pytest.approx(1.3, rel=0.2)


def test_a_long_pan_is_no_view_and_the_place_where_it_ends_is_one(analyze, clips, tmp_path):
    pan = "[0][1]hstack,split[a][b];[a][b]hstack,crop=320:180:'clip((t-8)*160,0,960)':0"
    run = analyze(combined(clips, pan, tmp_path / "pan.mp4"))
    assert [view.name for view in (run / "views").iterdir()] == ["2"]
    rows = counts_of(run / "views" / "2")
    # On its way, the camera sweeps over that place once.
    assert np.isfinite(rows["count"][rows["time_s"] < 13.5]).sum() < FPS
    assert np.abs(rows["count"] - clips[1].counts[rows["frame"].astype(int) - 1])[rows["time_s"] > 16].mean() < 1


def test_each_pane_of_a_split_screen_has_its_own_scale_and_the_count_is_their_sum(analyze, clips, tmp_path):
    grid = "[0]split[a][b];[b]vflip,lutyuv=y=16:u=128:v=128,split[c][d];[a][c][d][1]xstack=grid=2x2,trim=0:10"
    run = analyze(combined(clips, grid, tmp_path / "split.mp4"))
    views = sorted((run / "views").iterdir())
    assert [view.name for view in views] == ["1", "4"]
    assert list(counts_of(run)["count"]) == list(sum(counts_of(view)["count"] for view in views))
    assert facts_of(run)["summary"]["speed_median_m_s"] is None
    for view, clip in zip(views, clips, strict=True):
        assert np.abs(counts_of(view)["count"] - clip.counts[: 10 * FPS]).mean() < 1
        assert facts_of(view)["summary"]["speed_median_m_s"] == pytest.approx(1.3, rel=0.2)
