"""The analysis of VR trials, on participants whose every move is known."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from studies import Trial, write_study

HOSTILE = '=HYPERLINK("x"), </script><img src=x onerror=alert(1)>'


def glances(t):
    """20° to either side in turn, for half a second each."""
    return np.where(t % 1 < 0.5, 20, -20)


PARTICIPANTS = {
    "P1": [
        Trial("training"),
        Trial(door="back left", delay_s=2, speed_m_s=1.0, head_deg=30),
        Trial(door="side left", delay_s=4, speed_m_s=1.2, eyes_deg=glances),
        Trial("emergency", "back left", -1.5, 2.0, eyes_deg=glances, notes=[(20, "motion sickness", HOSTILE)]),
    ],
    "P2": [
        Trial(cut_s=36, delay_s=0.5, speed_m_s=0.3),
        Trial(door="side right", delay_s=1, speed_m_s=0.9, rate_hz=3),
        Trial("emergency", "back right", 0.5, 1.6),
    ],
    "P3": [Trial(door=None), Trial(delay_s=3, speed_m_s=1.4), Trial("emergency", "back left", -8, 2.5)],
    "P10": [Trial(delay_s=5, speed_m_s=1.1)],
}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return write_study(tmp_path_factory.mktemp("vr") / "hall", PARTICIPANTS)


@pytest.fixture(scope="module")
def found(throng, study):
    throng("study", study, "-o", study.parent / "found", "--threads", 3)
    return study.parent / "found"


@pytest.fixture(scope="module")
def trials(found):
    return pd.read_csv(found / "trials.csv").set_index(["participant", "number", "attempt"])


@pytest.fixture(scope="module")
def analysis(found):
    return json.loads((found / "analysis.json").read_text())


def test_door_delay_and_speed_are_those_that_were_walked(trials):
    walked = [trial for own in PARTICIPANTS.values() for trial in own]
    assert len(trials) == len(walked)
    for trial, row in zip(walked, trials.itertuples(), strict=True):
        if trial.door and trial.script and not trial.cut_s:
            assert (row.status, row.door) == ("finished", trial.door)
            assert row.delay_s == pytest.approx(trial.delay_s, abs=0.06 + 1 / trial.rate_hz)
            assert row.walking_speed_m_s == pytest.approx(trial.speed_m_s, rel=0.01)
            assert row.path_m == pytest.approx(trial.lengths_m[-1], rel=0.02)
    first = PARTICIPANTS["P1"][1]
    assert trials.speed_m_s["P1", 2, 1] == pytest.approx(first.lengths_m[-1] / (first.end_s - 33.4), rel=0.01)


def test_a_door_is_known_from_the_participants_own_earlier_trials(trials, analysis):
    assert trials.door_used_before["P1"].tolist()[1:] == ["no", "no", "yes"]
    assert trials.door_used_before["P10"].tolist() == ["no"]
    familiar = analysis["conditions"][1]["door_used_before"]
    interval = stats.binomtest(2, 3).proportion_ci(method="wilson")
    assert familiar == pytest.approx(
        {"participants": 2, "n": 3, "low": interval.low, "high": interval.high, "by_chance": 1}, abs=1e-4
    )


def test_what_did_not_happen_is_unknown_and_said(trials, analysis):
    stood, early, cut = trials.loc["P3", 1, 1], trials.loc["P3", 3, 1], trials.loc["P2", 1, 1]
    assert (stood.door, stood.speed_m_s) == ("none", 0)
    assert stood[["delay_s", "walking_speed_m_s", "exit_time_s", "door_used_before"]].isna().all()
    assert np.isnan(early.speed_m_s) and early.exit_time_s < 0
    assert cut.status == "interrupted" and pd.isna(cut.door) and cut.end_s == 36
    assert trials.status["P1", 1, 1] == "training"
    assert trials[["pulse_bpm", "conductance_change_us"]].isna().all().all()
    notes = " ".join(analysis["notes"])
    for words in (
        "as interrupted: P2/1 (attempt 1)",
        "P3/1, the participant never",
        "P3/3, the participant was out",
        "Only 3",
    ):
        assert words in notes


def test_the_head_is_never_passed_off_as_the_eyes(found, trials):
    turned, glancing = trials.loc["P1", 2, 1], trials.loc["P1", 3, 1]
    assert turned.filter(like="eye_").isna().all()
    assert turned[["head_to_heading_deg", "head_to_walking_deg"]].tolist() == pytest.approx([30, 30], abs=0.5)
    assert glancing[["eye_to_heading_deg", "eye_to_walking_deg"]].tolist() == pytest.approx([20, 20], abs=0.5)
    assert glancing.head_to_heading_deg < 0.5
    assert glancing.eye_fixations_per_s == pytest.approx(2, abs=0.15)
    fixations = pd.read_csv(found / "fixations.csv").query("source == 'eye' and number == 3")
    assert fixations.start_s.min() == pytest.approx(25, abs=0.02)
    assert fixations.turn_deg[1:9].tolist() == pytest.approx([-40, 40] * 4)
    assert np.isnan(trials.head_rests_per_s["P2", 1, 2])
    angles = pd.read_csv(found / "angles.csv").query("measure == 'eye_to_heading_deg' and trial == 'emergency'")
    assert angles.query("share > 0.1").angle_deg.tolist() == [-20, 20]


def test_each_participant_counts_once_and_the_comparison_is_paired(found, trials):
    means = trials.query("status == 'finished'").groupby(["trial", "participant"]).delay_s.mean()
    pooled = pd.read_csv(found / "pooled.csv").set_index(["trial", "measure"]).loc["baseline", "delay_s"]
    assert pooled.participants == 4
    assert [pooled.low, pooled.high] == pytest.approx(
        stats.ttest_1samp(means["baseline"], 0).confidence_interval(), abs=0.002
    )
    paired = stats.ttest_rel(means["emergency"], means["baseline"].drop("P10"))
    row = pd.read_csv(found / "comparison.csv").set_index("measure").loc["delay_s"]
    assert (row.reference, row.trial, row.pairs) == ("baseline", "emergency", 3)
    assert [row.low, row.high, row.p] == pytest.approx([*paired.confidence_interval(), paired.pvalue], abs=0.002)
    assert row.reference_mean == pytest.approx(means["baseline"].drop("P10").mean(), abs=0.002)
    doors = pd.read_csv(found / "doors.csv").query("trial == 'baseline'").set_index("door").trials
    assert doors.to_dict() == {"back left": 3, "back right": 0, "side left": 1, "side right": 1, "none": 1}


def test_excluded_trials_are_listed_but_not_pooled(throng, study, tmp_path):
    result = json.loads(throng("study", study, "-o", tmp_path / "a", "--exclude", "P3, P1/2", "--json").stdout)
    assert [condition["trials"] for condition in result["conditions"]] == [3, 2]
    assert sum(trial["status"] == "excluded" for trial in result["trials"]) == 4
    assert '"P4"' in throng("study", study, "-o", tmp_path / "b", "--exclude", "P4", status=2).stderr


def test_the_result_does_not_depend_on_threads_and_replaces_only_itself(throng, study, found):
    before = {path.name: path.read_bytes() for path in found.iterdir()}
    throng("study", study, "-o", found, status=1)
    throng("study", study, "-o", study, "--force", status=1)
    throng("study", study, "-o", found, "--force", "--threads", 1)
    assert {path.name: path.read_bytes() for path in found.iterdir()} == before


def test_swaying_and_a_stroll_during_the_talk_are_not_the_start(throng, tmp_path):
    study = write_study(tmp_path / "one", {"A": [Trial(delay_s=3)]})
    path = next(study.glob("A/*/pose.csv"))
    poses = pd.read_csv(path)
    poses.x_m += np.interp(poses.time_s, [5, 7, 27, 27.5], [2.4, 0.4, 0.4, 0]) + 0.02 * np.sin(3 * poses.time_s)
    poses.to_csv(path, index=False)
    result = json.loads(throng("study", study, "-o", tmp_path / "found", "--json").stdout)
    assert result["conditions"][0]["pooled"]["delay_s"] == pytest.approx(
        {"n": 1, "mean": 3, "low": None, "high": None, "sd": None}, abs=0.06
    )


def shifted(folder, times_s, across_m, along_m):
    poses = pd.read_csv(folder / "pose.csv")
    poses.x_m += np.interp(poses.time_s, times_s, across_m)
    poses.y_m += np.interp(poses.time_s, times_s, along_m)
    poses.to_csv(folder / "pose.csv", index=False)


def test_a_step_back_or_aside_is_not_the_start_but_a_few_steps_into_a_queue_are(throng, tmp_path):
    study = write_study(tmp_path / "one", {"A": [Trial("emergency", "side left", 13) for _ in range(3)]})
    back, aside, queue = sorted(study.glob("A/*"))
    shifted(back, [18.5, 20], [1.5, 0], [0, 0])
    shifted(aside, [30, 31], [0, 0], [1.3, 0])
    shifted(queue, [30, 32], [2, 0], [0, 0])
    throng("study", study, "-o", tmp_path / "found")
    assert pd.read_csv(tmp_path / "found" / "trials.csv").delay_s.tolist() == pytest.approx([13, 13, 2.6], abs=0.1)


def test_only_a_trial_that_was_seen_through_from_its_onset_is_pooled(throng, tmp_path):
    delays_s = {"whole": 2, "early": -25, "early in an older folder": -25, "on the way": -11, "stopped": 2}
    study = write_study(
        tmp_path / "some", {name: [Trial("emergency", delay_s=delay)] for name, delay in delays_s.items()}
    )
    for name, old, new in ("early in an older folder", ",onset,", ",cue,"), ("stopped", ",end,exit", ",end,stopped"):
        path = study / name / "01-emergency" / "events.csv"
        path.write_text(path.read_text().replace(old, new))
    result = json.loads(throng("study", study, "-o", tmp_path / "found", "--json").stdout)
    found = {
        trial["participant"]: (trial["status"], trial["onset_s"], trial["measures"]["delay_s"])
        for trial in result["trials"]
    }
    assert found == {
        "whole": ("finished", 18, pytest.approx(2, abs=0.1)),
        "early": ("left before the onset", 18, None),
        "early in an older folder": ("left before the onset", None, None),
        "on the way": ("finished", 18, None),
        "stopped": ("stopped", 18, pytest.approx(2, abs=0.1)),
    }
    assert (result["conditions"][0]["trials"], result["conditions"][0]["pooled"]["delay_s"]["n"]) == (2, 1)


def test_a_gap_in_the_recording_is_neither_standing_nor_a_start(throng, tmp_path):
    study = write_study(tmp_path / "one", {"A": [Trial(rate_hz=20) for _ in range(3)]})
    for path, gap_s in zip(sorted(study.glob("A/*/pose.csv")), [(37, 39), (34, 37), (3, 99)], strict=True):
        poses = pd.read_csv(path)
        poses[~poses.time_s.between(*gap_s)].to_csv(path, index=False)
    throng("study", study, "-o", tmp_path / "found")
    trials = pd.read_csv(tmp_path / "found" / "trials.csv")
    assert trials.delay_s.tolist() == pytest.approx([2, np.nan, np.nan], abs=0.1, nan_ok=True)
    assert trials.path_m.tolist() == pytest.approx([Trial().lengths_m[-1], np.nan, np.nan], rel=0.02, nan_ok=True)
    assert trials.remarks.str.contains("has a gap").all() and not trials.remarks.str.contains("never").any()


def test_a_damaged_or_newer_folder_is_refused_with_its_place(throng, tmp_path):
    study = write_study(tmp_path / "one", {"A": [Trial(cut_s=1)]})

    def complaint():
        return throng("study", study, "-o", tmp_path / "found", status=1).stderr

    assert "No finished trial" in throng("study", study, "-o", tmp_path / "fine").stdout
    (folder,) = study.glob("A/*")
    with (folder / "pose.csv").open("a") as file:
        file.write(",oops\n")
    assert "pose.csv:" in complaint() and 'y_m is "oops"' in complaint()
    (folder / "trial.json").write_text('{"format_version": 2}')
    assert "trial.json" in complaint() and "version" in complaint()
    (folder / "trial.json").unlink()
    assert "holds no trials" in complaint()
    assert not (tmp_path / "found").exists()


@pytest.mark.firefox
def test_the_report_draws_it_all_and_a_note_stays_text(show, found):
    assert "'" + HOSTILE in pd.read_csv(found / "events.csv").detail.tolist()
    page = show(found, viewport={"width": 390, "height": 800})
    assert "4 participants finished 6 baseline and 3 emergency trials." in page.inner_text("#answer")
    assert HOSTILE in page.inner_text("#notes")
    assert "not the eyes" in page.inner_text("#head")
    assert page.locator("#body").count() == 0
    assert page.locator("#movement canvas").count() == 5
    assert page.locator("#doors .way").count() == 9
    assert page.locator("#doors svg").first.locator(".exit").count() == 4
    page.locator(".participant summary").nth(1).click()
    page.locator(".participant canvas").nth(2).wait_for()
    assert "interrupted" in page.locator(".participant table").inner_text()
    page.wait_for_function("() => document.documentElement.scrollWidth <= 390")
