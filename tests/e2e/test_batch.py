"""`throng batch` on rendered footage: seams, gaps, bad files, resuming, and the page."""

import os
import resource
import shutil
import signal
import subprocess

import numpy as np
import pytest
import recorders
import scenes
from program import quickly
from recorders import crossings, cut, finished, summary, table
from served import wait_for

START = "2026-05-01T08:00:00+02:00"
DURATION_S = 60
BERLIN = ("--time-zone", "Europe/Berlin")
# Files and pieces are cut at 20 s, when a walker is on the line, and at 40 s, when someone has stood on it for 4 s.
PASSAGES = [(1, 10, 6), (-1, 12, 12), (1, 9, 20), (-1, 11, 28), (1, 12, 50), (-1, 10, 55)]
STANDER = scenes.Walk(np.array([30, 36, 44, 50]), np.array([(-8, 14), (0, 14), (0, 14), (8, 14)]))
BYSTANDER = scenes.walk((4, 27), (3, 6), start_s=30)  # or the picture would seem frozen meanwhile
TRUTH = ["forward", "backward", "forward", "backward", "forward", "forward", "backward"]

CRASHING_DECODER = """
#define _GNU_SOURCE
#include <dlfcn.h>
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <signal.h>

static int is_fatal;

int av_read_frame(AVFormatContext *format, AVPacket *packet) {
    int status = ((typeof(&av_read_frame))dlsym(RTLD_NEXT, "av_read_frame"))(format, packet);
    double time_s = status ? 0 : packet->pts * av_q2d(format->streams[0]->time_base);
    is_fatal = strstr(format->url, "_at_once") || (strstr(format->url, "_midway") && time_s > 12);
    return status;
}

int avcodec_send_packet(AVCodecContext *decoder, const AVPacket *packet) {
    if (is_fatal)
        raise(SIGSEGV);
    return ((typeof(&avcodec_send_packet))dlsym(RTLD_NEXT, "avcodec_send_packet"))(decoder, packet);
}
"""


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    walks = [scenes.walk((-9 * way, y), (9 * way, y), start_s=at_s - 9 / 1.3) for way, y, at_s in PASSAGES]
    return recorders.film(tmp_path_factory.mktemp("film"), [*walks, STANDER, BYSTANDER], DURATION_S)


def record(video, site, periods, suffix=".mp4"):
    """A camera's folder with a file for each period, named to the second as a recorder would."""
    recorders.write_scene(site / "door" / "scene.json")
    return [cut(video, site / "door" / f"ch01_20260501_0800{a:02}{suffix}", a, b) for a, b in periods]


@pytest.fixture(scope="module")
def whole(video):
    """The crossings that `throng analyze` finds in the uncut clip."""
    recorders.write_scene(video.parent / "gate.json")
    quickly("analyze", video, "--scene", video.parent / "gate.json", "--only", "measures", "-o", video.parent / "run")
    found = [(row["direction"], float(row["time_s"])) for row in table(video.parent / "run", "crossings.csv")]
    assert [direction for direction, _ in found] == TRUTH
    assert abs(found[2][1] - 20) < 0.5
    return found


def assert_same(found, expected, tolerance_s):
    assert [direction for direction, _ in found] == [direction for direction, _ in expected]
    assert [at_s for _, at_s in found] == pytest.approx([at_s for _, at_s in expected], abs=tolerance_s)


def test_cut_overlapping_and_copied_files_give_the_crossings_of_the_whole_clip(throng, video, whole, tmp_path, show):
    site, out = tmp_path / "site", tmp_path / "out"
    first, *_ = record(video, site, [(0, 20), (20, 40), (40, 52), (45, 60), (53, 58)])
    shutil.copy(first, first.with_stem(first.stem + " (copy)"))
    recorders.write_scene(site / "door" / "scene.json", [recorders.GATE | {"name": "=1+1<b>"}])
    done = throng("batch", site, "-o", out, *BERLIN, "--bin", "30s")
    assert_same(crossings(out, START), whole, 0.002)
    files = table(out, "files.csv")
    assert [row["status"] for row in files] == ["duplicate", *["counted"] * 4, "duplicate"]
    assert (files[4]["overlap_s"], files[4]["time_source"]) == ("7.000", "file name")
    flows = table(out, "flows.csv")
    assert {(row["camera"], row["line"], row["observed_share"]) for row in flows} == {("door", "'=1+1<b>", "1.0000")}
    assert sum(int(row["people"]) for row in flows) == len(TRUTH)
    assert "at least 7 crossings" in done.stdout
    assert "counted once" in done.stderr

    page = show(out, "index.html")
    assert page.locator("#answer p").first.inner_text().startswith("The peak hour of the time observed was Fri 1 May")
    assert "=1+1<b>" in page.locator("#peaks").inner_text()
    assert page.locator("#flows canvas").count() == 1
    links = [a.get_attribute("href") for a in page.locator("section a").all()]
    assert "runs/door/2026-05-01T080000+0200/report.html" in links
    assert all((out / link).is_file() for link in links)


def test_an_overlap_that_the_names_hide_or_misstate_is_found_in_the_pictures(video, whole, tmp_path):
    """The second file repeats a second, but is named as if it did not; the third repeats three, and says two."""
    site = tmp_path / "site"
    record(video, site, [(0, 21)], ".mkv")
    cut(video, site / "door" / "ch01_20260501_080021.mkv", 20, 42)
    cut(video, site / "door" / "ch01_20260501_080041.mkv", 39, 60)
    quickly("batch", site, "-o", tmp_path / "out", *BERLIN, "--keep", "all")
    assert_same(crossings(tmp_path / "out", START), whole, 2.01)
    (run,) = (tmp_path / "out" / "runs" / "door").iterdir()
    assert len(table(run, "counts.csv")) == 5 * DURATION_S


def test_no_one_is_lost_or_doubled_where_the_work_is_cut(video, whole, tmp_path):
    record(video, tmp_path / "site", [(0, 25), (25, 60)])
    quickly("batch", tmp_path / "site", "-o", tmp_path / "out", *BERLIN, "--piece", "20s", "--keep", "counts")
    found = crossings(tmp_path / "out", START)
    assert len(finished(tmp_path / "out")) == 3
    assert_same(found[:4] + found[5:], whole[:4] + whole[5:], 0.5)
    assert_same(found[4:5], [("forward", 40)], 4.5)
    assert summary(tmp_path / "out")["observed_share"] == 1


def test_later_pieces_start_from_the_first_ones_survey_whoever_is_finished_first(tmp_path):
    walks = scenes.stream((-9, 9), (9, 11), width_m=3, people_per_s=0.6, duration_s=8)
    video, camera = recorders.film(tmp_path / "film", walks, 8), tmp_path / "site" / "door"
    recorders.write_scene(camera / "scene.json")
    for clock, from_s in ("080000", 0), ("081000", 1), ("140000", 2):
        cut(video, camera / f"20260501_{clock}.mp4", from_s, 8)
    recorders.ffmpeg("-i", video, "-vf", "vflip", camera / "20260501_141000.mp4")

    def batch(threads):
        out = tmp_path / f"out-{threads}"
        done = quickly("batch", camera.parent, "-o", out, *BERLIN, "--keep", "all", "--threads", threads)
        assert "--survey" not in done.stderr and not (out / "work" / "surveys").exists()
        return sorted((out / "runs" / "door").iterdir())

    one_by_one, at_once = batch(1), batch(4)
    first, *later, turned = (run / "survey.npz" for run in one_by_one)
    assert all((np.load(survey)["layer_1"] == np.load(first)["layer_1"]).all() for survey in later)
    assert not turned.exists() or (np.load(turned)["y"] != np.load(first)["y"]).any()
    for name in "counts.csv", "crossings.csv":
        assert [(run / name).read_bytes() for run in one_by_one] == [(run / name).read_bytes() for run in at_once]


def test_bad_files_are_listed_and_their_time_is_unobserved(video, whole, tmp_path):
    site, out = tmp_path / "site", tmp_path / "out"
    _, midway, last = record(video, site, [(0, 10), (10, 30), (52, 60)])
    midway.rename(midway.with_stem(midway.stem + "_midway"))
    shutil.copy(last, site / "door" / "ch01_20260501_080030_at_once.mp4")
    (site / "door" / "ch01_20260501_080040.mp4").write_bytes(b"no video" * 100)
    os.mkfifo(site / "door" / "ch01_20260501_080045.mp4")
    (tmp_path / "crash.c").write_text(CRASHING_DECODER)
    subprocess.run(["cc", "-shared", "-fPIC", "-o", "crash.so", "crash.c"], cwd=tmp_path, check=True)
    crashing = os.environ | {"LD_PRELOAD": str(tmp_path / "crash.so")}
    done = quickly("batch", site, "-o", out, *BERLIN, "--bin", "10s", status=1, env=crashing, cwd=tmp_path)
    files = table(out, "files.csv")
    assert [row["status"] for row in files] == ["counted", "partly counted", "failed", "failed", "failed", "counted"]
    causes = ["decoder crashed", "decoder crashed", "holds no video", "no ordinary file"]
    for row, cause in zip(files[1:5], causes, strict=True):
        assert cause in row["reason"]
        assert f"{row['video']}: {row['reason']}" in done.stderr
    assert_same(crossings(out, START), [whole[0], whole[1], whole[-1]], 0.5)
    backward = [row["people"] for row in table(out, "flows.csv") if row["direction"] == "backward"]
    assert backward == ["0", "1", "", "", "", "1"]
    assert summary(out)["cameras"][0]["gaps"][0]["end"] == "2026-05-01T08:00:52+02:00"


def test_a_file_that_is_cut_short_leaves_a_gap_within_the_stream(video, whole, tmp_path):
    _, middle, _ = record(video, tmp_path / "site", [(0, 10), (10, 44), (44, 60)])
    recorders.ffmpeg("-i", middle, "-c", "copy", "-movflags", "faststart", tmp_path / "fast.mp4")
    middle.write_bytes((tmp_path / "fast.mp4").read_bytes()[: middle.stat().st_size // 5])
    done = quickly("batch", tmp_path / "site", "-o", tmp_path / "out", *BERLIN, "--keep", "counts", status=1)
    assert "is cut short" in done.stderr
    assert_same(crossings(tmp_path / "out", START), whole[:2] + whole[-2:], 0.5)
    (gap,) = summary(tmp_path / "out")["cameras"][0]["gaps"]
    assert 25 < gap["duration_s"] < 30


def test_a_killed_batch_goes_on_and_redoes_only_what_is_outdated(optimised, video, tmp_path):
    site, out = tmp_path / "site", tmp_path / "out"
    files = record(video, site, [(0, 10), (15, 25), (36, 46)])
    command = ["batch", site, "-o", out, *BERLIN, "--keep", "counts"]
    with subprocess.Popen([optimised, *command, "--threads", "1"]) as first:
        wait_for(lambda: finished(out))
        first.send_signal(signal.SIGSTOP)
        refusal = subprocess.run([optimised, *command], capture_output=True, text=True)
        first.kill()
    assert (refusal.returncode, "another batch is at work" in refusal.stderr) == (1, True)
    before = finished(out)
    assert len(before) < 3

    def redone(*options):
        nonlocal before
        quickly(*command, *options)
        earlier, before = before, finished(out)
        return sorted(name[-11:-5] for name in before if before[name] != earlier.get(name))

    assert "080000" not in redone()
    assert redone("--bin", "1h") == []
    cut(video, files[1], 15, 24)
    assert redone() == ["080015"]
    recorders.write_scene(files[2].with_suffix(".scene.json"), [recorders.GATE | {"name": "moved"}])
    assert redone() == ["080036"]
    for file in files[1:]:
        file.unlink()
    command += ["--set", "measures.dead_band_m=0.3"]
    assert redone("--threads", 1) == ["080000"]
    results = [(out / name).read_bytes() for name in ("flows.csv", "crossings.csv", "summary.json")]
    assert redone("--force", "--threads", 3) == ["080000"]
    assert results == [(out / name).read_bytes() for name in ("flows.csv", "crossings.csv", "summary.json")]


def test_a_folder_that_holds_something_else_is_left_alone(throng, tmp_path):
    for seed, name in enumerate(["one", "other"]):
        recorders.blank(tmp_path / name / "clip.mp4", 20, seed=seed)
    assert "not a batch's folder" in throng("batch", tmp_path / "one", "-o", tmp_path / "other", status=1).stderr
    assert [path.name for path in (tmp_path / "other").iterdir()] == ["clip.mp4"]
    assert "no file has a clock time" in throng("batch", tmp_path / "one", "-o", tmp_path / "out").stdout
    assert "none of these videos" in throng("batch", tmp_path / "other", "-o", tmp_path / "out", status=1).stderr


def test_a_failed_write_stops_the_batch_and_leaves_no_half_run(throng, tmp_path):
    recorders.blank(tmp_path / "site" / "clip.mp4", 20)

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    done = throng("batch", tmp_path / "site", "-o", tmp_path / "out", status=1, preexec_fn=limit_files)
    assert "cannot write there" in done.stderr
    assert not list((tmp_path / "out" / "runs").glob("*/*"))


def test_someone_who_stands_on_the_line_for_longer_than_the_lead_over_a_seam_is_counted(throng, tmp_path):
    stander = scenes.Walk(np.array([2, 8, 32, 38]), np.array([(-8, 11), (0.13, 11), (0.13, 11), (8, 11)]))
    passers = [scenes.walk((4, 27), (3, 6), start_s=start_s) for start_s in (0, 12, 24)]
    record(recorders.film(tmp_path / "film", [stander, *passers], 40), tmp_path / "site", [(0, 40)])
    throng(
        "batch",
        tmp_path / "site",
        "-o",
        tmp_path / "out",
        *BERLIN,
        "--piece",
        "20s",
        "--lead",
        "6s",
        "--keep",
        "counts",
    )
    assert len(finished(tmp_path / "out")) == 2
    assert [direction for direction, _ in crossings(tmp_path / "out", START)] == ["forward"]
