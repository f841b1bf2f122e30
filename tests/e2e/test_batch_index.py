"""The summary and the index page of a batch, from records of runs that the test writes itself."""

import json
import os
import shutil

import pytest
import recorders
from pages import off_screen, printed
from recorders import blank, summary, table

# The camera, the start of each half hour, and the people at its lines in it. A lone file makes the batch a week long.
HALF_HOURS = [
    ("hall", "20260501_233000", {"east": 40, "west": 30}),
    ("hall", "20260502_000000", {"east": 70, "west": 8}),
    *(("hall", f"20260503_{hour:02}0000", {"east": 2, "west": 50 * (hour == 9)}) for hour in range(12)),
    ("yard", "20260508_120000", {"gate": 1}),
]


@pytest.fixture(scope="module")
def batch(throng, tmp_path_factory):
    """A submission that finds no Slurm leaves just the plan."""
    folder = tmp_path_factory.mktemp("index")
    site, out, clip = folder / "site", folder / "out", blank(folder / "clip.mp4", 1800)
    site.mkdir()
    for camera, start, _ in HALF_HOURS:
        shutil.copy(clip, site / f"{camera}_{start}.mp4")
        with (site / f"{camera}_{start}.mp4").open("ab") as file:
            file.write(start.encode())
    recorders.write_scene(site / "scene.json")
    command = ["batch", site, "-o", out, "--time-zone", "UTC", "--piece", "30min", "--keep", "counts"]
    throng(*command, "--slurm", status=1, env=os.environ | {"PATH": ""})
    pieces = json.loads((out / "work" / "plan.json").read_text())["pieces"]
    for piece, (_, _, counts) in zip(pieces, HALF_HOURS, strict=True):
        lines = [
            {
                "name": name,
                "observed": [0, 1800],
                "backward": [],
                "forward": [60 + i for i in range(count) for _ in "ab"],
            }
            for name, count in counts.items()
        ]
        (out / piece["run"]).mkdir(parents=True)
        record = {"key": piece["key"], "keep": 0, "lines": lines, "seen": [0, 1800]}
        (out / piece["run"] / "piece.json").write_text(json.dumps(record))
    throng(*command)
    return out


def test_a_camera_with_two_lines_has_a_peak_hour_of_its_own(batch):
    peaks = {(row["camera"], row["line"]): row for row in table(batch, "peaks.csv") if row["direction"] == "both"}
    assert (peaks["hall", ""]["people"], peaks["hall", ""]["start"][:16]) == ("148", "2026-05-01T23:30")
    assert (peaks["hall", "west"]["people"], peaks["hall", ""]["observed_share"]) == ("50", "1.0000")
    assert ("yard", "") not in peaks and "at least 1 person (" in summary(batch)["answer"]


def test_a_days_peak_hour_lies_within_that_day(batch):
    first, second, *_ = summary(batch)["days"]
    assert (first["people"], first["peak_hour"]["people"], first["peak_hour"]["start"][11:16]) == (70, 70, "23:00")
    assert (second["people"], second["peak_hour"]["people"]) == (78, 78)


@pytest.mark.firefox
def test_the_index_fits_a_phone_prints_its_folded_rows_and_rounds_no_footage_away(show, batch):
    page = show(batch, "index.html", viewport={"width": 360, "height": 700})
    assert not off_screen(page, "#peaks td, #days td")
    assert "hall, all its lines" in page.inner_text("#peaks")
    assert "under\N{NO-BREAK SPACE}1" in page.locator("#peaks tr", has_text="yard").inner_text()
    assert page.locator("#cameras table").count() == 0
    assert "Sun 3 May, 11:00 30 min 2" in printed(page)
