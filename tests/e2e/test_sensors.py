"""Sensors' files, as devices save them, set against a study's trials."""

import json
from datetime import datetime

import numpy as np
import pandas as pd
import pytest
from studies import ZONE, Trial, beat_times, ecg, list_sensors, ppg, response, save, write_study

# A session's file starts this long before the first trial. Its heart quickens from 70 to 90 at the explosion.
LEAD_S = 12
TRIALS = [Trial(rate_hz=30), Trial("emergency", delay_s=6, rate_hz=30, head_deg=30)]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return write_study(tmp_path_factory.mktemp("vr") / "hall", {"P1": TRIALS})


class Session:
    def __init__(self):
        self.unix_s = TRIALS[0].origin_s - LEAD_S
        self.starts_s = np.array([trial.origin_s for trial in TRIALS]) - self.unix_s
        self.explosion_s = self.starts_s[1] + 18
        self.end_s = self.starts_s[1] + TRIALS[1].end_s + 5
        self.beats = beat_times(self.pulse, 0, self.end_s)

    def clock(self, rate_hz):
        return np.arange(0, self.end_s, 1 / rate_hz)

    def pulse(self, t):
        return 70 + 20 * (t > self.explosion_s)

    def conductance(self, t):
        return 5 + 2 * response(t - self.explosion_s)

    def stamps(self, t, spelling):
        return [datetime.fromtimestamp(self.unix_s + s, ZONE).strftime(spelling) for s in t]


@pytest.fixture(scope="module")
def session(study):
    return Session()


@pytest.fixture
def analyse(throng, study, tmp_path):
    """Returns trials.csv, or the complaint, for tmp_path/sensor.csv with that entry."""

    def run(status=0, **entry):
        list_sensors(tmp_path, {"file": "sensor.csv", "participant": "P1"} | entry)
        options = ("--sensors", tmp_path / "sensors.json", "-o", tmp_path / "found", "--force")
        done = throng("study", study, *options, status=status)
        run.said = done.stdout
        return done.stderr if status else pd.read_csv(tmp_path / "found" / "trials.csv")

    return run


def check_pulse(trials):
    assert trials.pulse_before_bpm.tolist() == pytest.approx([70, 70], abs=0.5)
    assert trials.pulse_change_bpm.tolist() == pytest.approx([0, 19.2], abs=1)


def check_conductance(trials, folder):
    t = np.arange(0, 10, 0.001)
    slope = np.gradient(2 * response(t), t)
    assert trials.conductance_before_us.tolist() == pytest.approx([5, 5], abs=0.02)
    assert trials.conductance_change_us.tolist() == pytest.approx([0, 2 * response(t).mean()], abs=0.03)
    assert trials.conductance_steepest_us_s[1] == pytest.approx(slope.max(), rel=0.15)
    curves = pd.read_csv(folder / "found" / "curves.csv").query("number == 2").set_index("time_s")
    assert curves.conductance_slope_us_s.idxmax() == pytest.approx(18 + t[slope.argmax()], abs=0.21)


def test_a_session_is_aligned_by_its_markers_though_one_is_stray(analyse, session, tmp_path, show):
    t = session.clock(100)
    light = 5.0 - 5 * sum((t >= at) & (t < at + 0.5) for at in [3, *session.starts_s])
    save(tmp_path / "sensor.csv", ECG=-ecg(t, session.beats), EDA=session.conductance(t), Photosensor=light)
    trials = analyse(rate_hz=100, marker={"column": "photosensor", "event": "start"})
    check_pulse(trials)
    check_conductance(trials, tmp_path)
    used = pd.read_csv(tmp_path / "found" / "sensors.csv")
    assert used.offset_s.tolist() == pytest.approx(-session.starts_s, abs=0.011)
    beats = pd.read_csv(tmp_path / "found" / "beats.csv").query("number == 1").time_s + LEAD_S
    assert np.abs(beats.to_numpy()[:, None] - session.beats).min(axis=1).max() < 0.015
    assert show(tmp_path / "found").locator("#body canvas").count() == 9

    assert "3 markers (at 3.0, 12.0" in analyse(1, rate_hz=100, marker={"column": 3, "event": "explosion"})
    check_pulse(analyse(rate_hz=100, marker={"column": 3, "event": "start", "number": 2}))


def test_a_spreadsheets_file_with_a_typed_marker_and_resistance(analyse, session, tmp_path):
    t = session.clock(10)
    table = pd.DataFrame({"Time (ms)": (1000 * t).round().astype(int), "GSR [kOhm]": 1000 / session.conductance(t)})
    table["Comment"] = ""
    table.loc[[40, round(10 * session.explosion_s)], "Comment"] = ["sits down", "Bang"]
    text = "Participant 1\r\n\r\n" + table.to_csv(sep=";", decimal=",", index=False, lineterminator="\r\n")
    (tmp_path / "sensor.csv").write_text(text, encoding="utf-16")
    check_conductance(analyse(marker={"column": "Comment", "value": "bang", "event": "explosion"}), tmp_path)


def test_a_wristbands_single_column_goes_by_the_wall_clock(analyse, session, tmp_path):
    np.savetxt(tmp_path / "sensor.csv", [session.unix_s, 64, *ppg(session.clock(64), session.beats)], "%.6f")
    check_pulse(analyse(columns={"ppg": 1}, clock="wall"))


@pytest.mark.parametrize("spelling", ["%Y-%m-%dT%H:%M:%S.%f+02:00", "%Y-%m-%d %H:%M:%S.%f", "%H:%M:%S.%f"])
def test_a_chest_straps_intervals_go_by_dates_or_times_of_day(analyse, session, tmp_path, spelling):
    intervals = (1000 * np.diff(session.beats)).round().astype(int)
    table = {"Phone timestamp": session.stamps(session.beats[1:], spelling), "RR-interval [ms]": intervals}
    pd.DataFrame(table).to_csv(tmp_path / "sensor.csv", sep=";", index=False)
    check_pulse(analyse(clock="wall"))


def test_channels_at_different_rates_and_rows_stamped_by_the_packet(analyse, session, tmp_path):
    t = session.clock(130)
    table = pd.DataFrame({"timestamp [ns]": np.repeat(t[::13], 13)[: len(t)] * 1e9, "ecg [uV]": ecg(t, session.beats)})
    table.loc[::26, "Skin Conductance (uS)"] = session.conductance(t[::26])
    table.to_csv(tmp_path / "sensor.csv", index=False)
    trials = analyse(offset_s=-LEAD_S)
    check_pulse(trials)
    check_conductance(trials, tmp_path)


def test_samples_that_are_lost_at_the_start_still_take_their_time(analyse, session, tmp_path):
    t = session.clock(10)
    save(tmp_path / "sensor.csv", EDA=np.where(t < 5, np.nan, session.conductance(t)))
    check_conductance(analyse(rate_hz=10, offset_s=-LEAD_S), tmp_path)


def test_a_loose_electrode_and_a_lost_pulse_are_unknown(analyse, session, tmp_path):
    t = session.clock(4)
    off = abs(t - session.explosion_s - 5) < 5
    save(tmp_path / "sensor.csv", time=t, HR=session.pulse(t) * ~off, EDA=session.conductance(t) * ~off)
    trials = analyse(offset_s=-LEAD_S)
    assert trials.pulse_before_bpm.tolist() == pytest.approx([70, 70], abs=0.1)
    assert trials.loc[1, ["pulse_change_bpm", "conductance_change_us", "conductance_steepest_us_s"]].isna().all()
    assert "pulse is unknown" in trials.remarks[1]


@pytest.mark.parametrize("form", ["pixels", "angles", "vector"])
def test_a_trackers_gaze_is_turned_with_the_head(analyse, tmp_path, form):
    """The eyes are 10° to the right of a head that is 30° to the left of the body, and 5° up."""
    t = np.arange(0, TRIALS[1].end_s, 1 / 120)
    seen = 1.0 * (t % 2 < 1.8)
    right, up = np.tan(np.radians(10)), np.tan(np.radians(5)) / np.cos(np.radians(10))
    columns, entry = {
        "pixels": (
            {"x_px": seen * (800 + 1600 * right), "y_px": seen * (450 - 1600 * up)},
            {"screen": {"pixels": [1600, 900], "size_m": [0.64, 0.36], "distance_m": 0.64}},
        ),
        "angles": ({"azimuth [deg]": 10 * seen, "elevation [deg]": 5 * seen, "worn": seen}, {}),
        "vector": (
            {"gaze_direction_x": -right * seen, "gaze_direction_y": up * seen, "gaze_direction_z": seen},
            {"gaze_flip": "x"},
        ),
    }[form]
    save(tmp_path / "sensor.csv", t_us=(t + 6780) * 1e6, **columns)
    trials = analyse(trial=2, offset_s=-6780, **entry)
    assert np.isnan(trials.eye_to_heading_deg[0])
    assert trials.eye_to_heading_deg[1] == pytest.approx(20, abs=0.7)
    assert standing_fixations(tmp_path) == pytest.approx(np.array([[110, 5]] * 7), abs=0.02)


def write_lines(path, above, table, **options):
    path.write_text(above + pd.DataFrame(table).to_csv(index=False, header=False, **options))


def test_shimmers_export_is_read_whole_and_what_is_left_out_is_named(analyse, session, tmp_path):
    t = session.clock(64)
    columns = {
        "TimestampSync_Unix": ("ms", 1000 * (session.unix_s + t)),
        "GSR_Range": ("no_units", 0.0),
        "GSR_Skin_Conductance": ("uS", session.conductance(t)),
        "GSR_Skin_Resistance": ("kOhms", 1000 / session.conductance(t)),
        "PPG_A13": ("mV", 1500 + 100 * ppg(t, session.beats)),
        "PPGtoHR_PPG_A13": ("BPM", np.where(t < 10, -1, session.pulse(t))),
    }
    names = "".join(f"Shimmer_FCF4_{name}_CAL\t" for name in columns)
    units = "".join(f"{unit}\t" for unit, _ in columns.values())
    table = {name: values for name, (_, values) in columns.items()} | {"": ""}
    write_lines(tmp_path / "sensor.csv", f'"sep=\t"\n{names}\n{units}\n', table, sep="\t")
    trials = analyse(clock="wall")
    check_pulse(trials)
    check_conductance(trials, tmp_path)
    assert pd.read_csv(tmp_path / "found" / "sensors.csv").signals[0] == "ppg heart_rate conductance"
    check_pulse(analyse(clock="wall", columns={"ppg": "Shimmer_FCF4_PPG_A13_CAL"}))
    assert "are not used: shimmer_fcf4_gsr_skin_conductance_cal, " in analyse.said
    check_conductance(analyse(clock="wall", columns={"conductance": 4}), tmp_path)


def test_empaticas_intervals_go_by_their_first_line_and_may_have_gaps(analyse, session, tmp_path):
    kept = np.arange(1, len(session.beats)) % 20 != 0
    table = {"time": session.beats[1:][kept], "interval": np.diff(session.beats)[kept]}
    write_lines(tmp_path / "sensor.csv", f"{session.unix_s:.6f}, IBI\n", table, float_format="%.6f")
    check_pulse(analyse(clock="wall"))
    assert "not used" not in analyse.said


def test_polars_ecg_goes_by_the_phones_clock_if_the_wall_clock_is_asked_for(analyse, session, tmp_path):
    t = session.clock(130)
    table = {
        "Phone timestamp": [stamp[:-3] for stamp in session.stamps(t, "%Y-%m-%dT%H:%M:%S.%f")],
        "sensor timestamp [ns]": (599616050941733632 + 1e9 * t).astype(int),
        "timestamp [ms]": (1000 * t).round(6),
        "ecg [uV]": (1000 * ecg(t, session.beats)).astype(int),
    }
    pd.DataFrame(table).to_csv(tmp_path / "sensor.csv", sep=";", index=False)
    check_pulse(analyse(clock="wall"))
    check_pulse(analyse(offset_s=-LEAD_S))


@pytest.mark.parametrize(
    ("time", "count", "separator"), [("min", "{}", "\t"), ("", "{}", "\t"), ("sec", "{} samples", ",")]
)
def test_biopacs_text_gives_its_labels_its_rate_and_a_row_of_counts(analyse, session, tmp_path, time, count, separator):
    t = session.clock(200)
    above = "P1.acq\n5 msec/sample\n3 channels\nECG100C\nmV\nEDA - EDA100C\nmicrosiemens\nRespiration\nVolts\n"
    for first, cells in (time, ["CH1", "CH2", "CH16"]), ("", [count.format(len(t))] * 3):
        above += separator.join([first] * bool(time) + cells) + separator + "\n"
    table = {"t": t / (60 if time == "min" else 1)} if time else {}
    table |= {"ecg": ecg(t, session.beats), "eda": session.conductance(t), "breath": np.sin(t), "": ""}
    write_lines(tmp_path / "sensor.csv", above, table, sep=separator, float_format="%.6g")
    trials = analyse(offset_s=-LEAD_S)
    check_pulse(trials)
    check_conductance(trials, tmp_path)
    beats = pd.read_csv(tmp_path / "found" / "beats.csv").query("number == 1").time_s + LEAD_S
    assert abs(np.median([beat - session.beats[abs(session.beats - beat).argmin()] for beat in beats])) < 0.003
    assert "are not used: respiration." in analyse.said
    check_pulse(analyse(offset_s=-LEAD_S, columns={"ecg": "CH1"}))


def standing_fixations(folder):
    found = pd.read_csv(folder / "found" / "fixations.csv").query("source == 'eye' and end_s < 32")
    return found[["yaw_deg", "pitch_deg"]].to_numpy()


def test_neons_blinks_are_not_gaze(analyse, tmp_path):
    """The eyes rest 5° up. In each blink they seem to rest far down, and the tracker is still worn."""
    t = np.arange(0, TRIALS[1].end_s, 1 / 200)
    blinks = t % 2 >= 1.8
    table = {
        "section id": "5b682999-acfa-4c83-a8b4-be1b57e0b1a4",
        "recording id": "e116e606-5f3f-4d34-8727-040b8762cef8",
        "timestamp [ns]": ((TRIALS[1].origin_s + t) * 1e9).astype(int),
        "gaze x [px]": 950.0,
        "gaze y [px]": np.where(blinks, 1000.0, 520.0),
        "worn": 1.0,
        "fixation id": pd.Series(t // 2 + 1, dtype="Int64").mask(blinks),
        "blink id": pd.Series(t // 2 + 1, dtype="Int64").where(blinks),
        "azimuth [deg]": 10.0,
        "elevation [deg]": np.where(blinks, -25.0, 5.0),
    }
    pd.DataFrame(table).to_csv(tmp_path / "sensor.csv", index=False)
    analyse(trial=2, clock="wall")
    assert standing_fixations(tmp_path) == pytest.approx(np.array([[110, 5]] * 7), abs=0.02)


def test_pupil_cores_gaze_runs_from_the_bottom_left(analyse, tmp_path):
    t = np.arange(0, TRIALS[1].end_s, 1 / 120)
    right, up = np.tan(np.radians(10)), np.tan(np.radians(5)) / np.cos(np.radians(10))
    table = {
        "gaze_timestamp": 6780 + t,
        "world_index": (30 * t).astype(int),
        "confidence": np.where(t % 2 < 1.8, 0.98, 0.1),
        "norm_pos_x": 0.5 + right / 2,
        "norm_pos_y": 0.5 + up / 2 * 1280 / 720,
        "base_data": [f"{6780 + s:.6f}-0 {6780 + s:.6f}-1" for s in t],
    }
    pd.DataFrame(table).to_csv(tmp_path / "sensor.csv", index=False)
    for flip in {}, {"gaze_flip": "y"}:
        analyse(trial=2, offset_s=-6780, screen={"pixels": [1280, 720], "view_deg": 90}, **flip)
        assert standing_fixations(tmp_path) == pytest.approx(np.array([[110, 5]] * 7), abs=0.02)


STEPS = "".join(f"{i / 10},5\n" for i in range(300))


@pytest.mark.parametrize(
    ("text", "entry", "words"),
    [
        ("time,eda\n" + STEPS, {"offset_s": None}, "does not say how the file's clock"),
        ("time,eda\n" + STEPS, {"offset_s": 5000}, "misses every trial"),
        ("time,eda\n" + STEPS, {"participant": "P01"}, "fits no recorded trial"),
        ("time,eda\n" + STEPS, {"conductance_unit": "S"}, "not within 0.01 to 100"),
        ("time,eda\n" + STEPS, {"columns": {"ecg": "Lead II"}}, 'no column is named "Lead II"'),
        ("time,eda (V)\n" + STEPS, {}, 'is in "v"'),
        ("time,pulse\n" + STEPS, {}, "say which is which"),
        ("sample,eda\n" + STEPS, {}, "rate_hz"),
        ("eda\n5\n5\n\n\n\n5\n", {"rate_hz": 4}, "3 empty rows"),
        ("time,eda\n0,5\n10,5\n20,5\n", {}, '"time_unit": "ms"'),
        ("time,eda\n0,5\n0.2,5\n0.1,5\n", {}, "sensor.csv:4: the time goes back"),
        ("time,eda\n0,5\n0.1,high\n0.2,5\n", {}, 'sensor.csv:3: conductance (column 2) is "high"'),
        ("time,gaze_x,gaze_y\n0,500,300\n0.1,500,300\n", {}, 'needs the "screen"'),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_what_could_be_misread_is_refused_with_a_remedy(analyse, tmp_path, text, entry, words):
    (tmp_path / "sensor.csv").write_text(text)
    assert words in analyse(1, **{"offset_s": 0} | entry)
    assert not (tmp_path / "found").exists()


def test_one_entry_serves_every_participant_and_trial_that_has_a_file(throng, tmp_path):
    study = write_study(tmp_path / "hall", {"A": [Trial(rate_hz=5)], "B": [Trial(rate_hz=5)]})
    (study / "B-1.csv").write_text("RR\n" + "800\n" * 60)
    list_sensors(study, {"file": "{participant}-{trial}.csv", "offset_s": 0})
    first, second = json.loads(throng("study", study, "-o", tmp_path / "found", "--json").stdout)["trials"]
    assert first["measures"]["pulse_bpm"] is None and "file is missing" in first["remarks"]
    assert second["measures"]["pulse_bpm"] == pytest.approx(75)
