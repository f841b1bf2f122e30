"""validate and compare, on made-up crowds that differ in one known way."""

import json

import numpy as np
import pytest
from pages import off_screen, printed
from scenes import Walk, stream, walk

DURATION_S = 60
SCENE = {
    "lines": [{"name": "<b>gate</b>", "from": [8, -3], "to": [8, 3]}],
    "zones": [{"name": "middle", "polygon": [[6, -2], [10, -2], [10, 2], [6, 2]]}],
}


def crowd(seed, *, start=(0, 0), end=(16, 0), people_per_s=2, speed_m_s=1.2):
    return stream(
        start, end, width_m=3, people_per_s=people_per_s, duration_s=DURATION_S, speed_m_s=speed_m_s, seed=seed
    )


def halted(walker, time_s):
    """Stands still from then on."""
    if not walker.times_s[0] < time_s < walker.times_s[-1]:
        return walker
    place = walker.at(time_s)
    return Walk(np.array([walker.times_s[0], time_s, DURATION_S]), np.array([walker.points[0], place, place]))


def verdicts(findings, verdict):
    return {check["key"] for check in findings["checks"] if check["verdict"] == verdict}


def check_of(findings, key, place=None):
    return next(check for check in findings["checks"] if (check["key"], check["place"]) == (key, place))


@pytest.fixture(scope="module")
def observed(observe):
    return observe(crowd(0), DURATION_S, SCENE)


@pytest.fixture(scope="module")
def alike(observe):
    return [observe(crowd(seed), DURATION_S) for seed in (1, 2, 3)]


@pytest.fixture(scope="module")
def slower(observe):
    return observe(crowd(1, speed_m_s=0.9), DURATION_S)


@pytest.fixture
def validate(throng, tmp_path):
    def run(*arguments, status):
        throng("validate", *arguments, "-o", tmp_path / "verdict", "--force", status=status)
        return json.loads((tmp_path / "verdict" / "validation.json").read_text())

    return run


def test_a_like_crowd_passes_every_check_with_the_true_figures(validate, observed, alike):
    findings = validate(observed, *alike, status=0)
    assert findings["verdict"] == "pass"
    assert verdicts(findings, "pass") == {
        *("people", "local_density", "speed", "flow", "n_t", "density", "density_map", "speed_map", "direction_field"),
        *("fundamental_diagram", "speed_distribution", "travel_time", "travel_time_distribution", "exit_shares"),
        *("origin_destination_shares", "dominant_flows"),
    }
    flow = check_of(findings, "flow", "<b>gate</b>, forward")
    assert flow["tolerance"] == 0.06 and flow["reference"]["mean"][0] == pytest.approx(2, rel=0.02)
    density = check_of(findings, "density", "middle")
    assert density["tolerance"] == 0.1 and density["other"]["mean"][0] == pytest.approx(2 / 1.2 / 4, rel=0.03)
    speed = check_of(findings, "speed")["other"]
    assert 1.17 < speed["least"][0] < speed["mean"][0] < speed["most"][0] < 1.23


def test_a_reversed_flow_fails(validate, observe, observed):
    findings = validate(observed, observe(crowd(1, start=(16, 0), end=(0, 0)), DURATION_S), status=3)
    assert verdicts(findings, "fail") >= {"flow", "n_t", "direction_field", "dominant_flows", "exit_shares"}
    assert verdicts(findings, "pass") >= {"people", "speed", "density"}
    assert check_of(findings, "direction_field")["error"] == pytest.approx(180, abs=2)


def test_a_crowd_that_is_a_quarter_slower_fails(validate, observed, slower):
    findings = validate(observed, slower, status=3)
    assert verdicts(findings, "fail") >= {
        "speed",
        "speed_map",
        "speed_distribution",
        "travel_time",
        "fundamental_diagram",
    }
    assert "flow" in verdicts(findings, "pass")
    assert "Likely cause: simulated people move too slowly" in findings["answer"]
    assert check_of(findings, "speed")["error"] == pytest.approx(-0.25, abs=0.01)


def test_half_the_people_fail(validate, observe, observed):
    findings = validate(observed, observe(crowd(1, people_per_s=1), DURATION_S), status=3)
    assert verdicts(findings, "fail") >= {"people", "flow", "n_t", "density", "density_map"}
    assert check_of(findings, "people")["error"] == pytest.approx(-0.5, abs=0.02)
    assert "Likely cause: too few people come" in findings["answer"]


def test_people_who_get_out_after_the_observed_period_count_with_their_whole_time(validate, observe):
    def leaving(gap_s, duration_s):
        starts = [(-0.3 * (i // 5) - 2, 0.5 * (i % 5) - 1) for i in range(30)]
        walks = [
            Walk(np.array([0, 2 + i * gap_s, 5 + i * gap_s]), np.array([at, at, (2, 0)])) for i, at in enumerate(starts)
        ]
        return observe(walks, duration_s)

    time = check_of(validate(leaving(1, 34), leaving(1.6, 60), status=3), "travel_time")
    # The last two are not seen to leave, so both sides give their first 28.
    assert time["reference"]["mean"][0] == pytest.approx(5 + 13.5, abs=0.3)
    assert time["other"]["mean"][0] == pytest.approx(5 + 13.5 * 1.6, abs=0.3) and time["verdict"] == "fail"


def test_an_error_of_a_crowd_that_hardly_moves_is_given_as_a_plain_difference(validate, observe):
    def creeping(speed_m_s):
        return observe([walk((0, y), (4, y), speed_m_s=speed_m_s) for y in range(6)], 30)

    findings = validate(creeping(0.1), creeping(0.06), status=3)
    assert (
        "Speed is off by -0.040 m/s (0.060 simulated, 0.100 m/s observed); the tolerance is 0.020 m/s"
        in findings["answer"]
    )
    assert check_of(findings, "speed")["floor"] == 0.2 and check_of(findings, "people")["floor"] is None


def test_a_crowd_that_comes_to_a_halt_fails(validate, observe, observed):
    walks = [halted(walker, 40) for walker in crowd(1) if walker.times_s[0] < 40]
    assert verdicts(validate(observed, observe(walks, DURATION_S), status=3), "fail") >= {"n_t", "speed"}


def test_a_thin_observation_leaves_a_check_undecided_and_its_tolerance_as_it_was(validate, observe):
    def trickle(starts_s):
        ends = [walk((0, 5), (16, 5), start_s=start_s) for start_s in (0, DURATION_S - 13)]
        return observe(ends + [walk((0, 0), (16, 0), start_s=start_s) for start_s in starts_s], DURATION_S, SCENE)

    findings = validate(trickle([2, 4, 15, 29, 31, 44]), trickle([2, 4, 15, 29, 44]), status=0)
    flow = check_of(findings, "flow", "<b>gate</b>, forward")
    assert flow["verdict"] == "undecided" and flow["tolerance"] == 0.06 < -flow["error"] < flow["uncertainty"]
    opening, confirmed, untold, *details = findings["answer"].split("\n")
    assert findings["in_part"] and opening.startswith("Confirmed in part") and "Pass" not in findings["answer"]
    assert "speed" in confirmed and "N(t)" not in confirmed and "cannot tell: people present, flow, N(t)." in untold
    assert details[1].startswith("Undecided: Flow")


def test_a_widened_tolerance_is_noted(validate, observed, alike):
    findings = validate(observed, alike[0], "--set", "validation.speed=0.5", status=0)
    assert check_of(findings, "speed")["tolerance"] == 0.5
    assert any("wider than the defaults" in note for note in findings["notes"])


def test_only_the_shared_area_and_period_are_compared(validate, observe, observed):
    part = observe(crowd(1, start=(6, 0)), 45, {"walkable": "POLYGON ((6.5 -2, 16 -2, 16 2, 6.5 2, 6.5 -2))"})
    findings = validate(observed, part, "--start", 5, status=0)
    shared = findings["shared"]
    assert (shared["start_s"], shared["end_s"]) == (5, 45) and shared["people_share"] == pytest.approx(
        10 / 16, abs=0.02
    )
    assert check_of(findings, "people")["reference"]["mean"][0] == pytest.approx(2 * 10 / 1.2, rel=0.05)


@pytest.mark.parametrize("choice", ["arrivals=observed", "arrivals=resampled", "demand=flows"])
def test_a_scenario_of_a_part_is_simulated_unedited_and_judged_on_that_part(
    throng, validate, observe, choice, tmp_path
):
    late = [walker for walker in crowd(0, people_per_s=1) if walker.times_s[0] > 12]
    run, scenario, simulated = observe(late, DURATION_S, SCENE), tmp_path / "scenario.json", tmp_path / "simulated"
    throng("export", run, "--to", "scenario", "--start", 20, "--end", 55, "--set", f"scenario.{choice}", "-o", scenario)
    throng("simulate", scenario, "--runs", 3, "--only", "flows", "-o", simulated)
    # Drawn arrivals bunch, as the evenly spaced made-up ones never do, which raises the density round each person.
    findings = validate(run, simulated, "--set", "validation.density=0.4", status=0)
    assert abs(check_of(findings, "people")["error"]) < 0.1
    assert (findings["shared"]["start_s"], findings["shared"]["end_s"]) == (20, 55)


def test_poor_overlap_is_refused_and_nothing_is_written(throng, observe, observed, tmp_path):
    elsewhere = observe(crowd(1, start=(13, 0), end=(40, 0)), DURATION_S)
    assert "--align" in throng("validate", observed, elsewhere, "-o", tmp_path / "out", status=1).stderr
    brief = observe(crowd(1), 20)
    assert "--time-offset" in throng("validate", observed, brief, "-o", tmp_path / "out", status=1).stderr
    assert not list(tmp_path.iterdir())


def test_wrong_usage_is_named(throng, observed, tmp_path):
    assert "simulated" in throng("validate", observed, "-o", tmp_path / "out", status=2).stderr
    assert "two runs" in throng("compare", observed, observed, observed, "-o", tmp_path / "out", status=2).stderr
    assert "not a run folder" in throng("validate", observed, tmp_path, "-o", tmp_path / "out", status=1).stderr


def test_a_run_is_no_evidence_for_itself_and_a_seed_counts_once(throng, observed, tmp_path):
    out = "-o", tmp_path / "out"
    assert "is the same run as" in throng("validate", observed, observed, *out, status=1).stderr
    throng("export", observed, "--to", "scenario", "--end", 8, "-o", tmp_path / "scenario.json")
    for name in "first", "again":
        throng("simulate", tmp_path / "scenario.json", "--only", "tracks", "-o", tmp_path / name)
    done = throng("validate", observed, tmp_path / "first", tmp_path / "again", *out, status=1)
    assert "again: is the same run as" in done.stderr and "its own --seed" in done.stderr


def test_findings_do_not_depend_on_the_threads(validate, observed, alike):
    assert validate(observed, *alike, "--threads", 1, status=0) == validate(observed, *alike, "--threads", 3, status=0)


@pytest.mark.firefox
def test_the_report_shows_both_sides_and_their_difference(validate, show, observed, slower, tmp_path):
    findings = validate(observed, slower, status=3)
    page = show(tmp_path / "verdict")
    assert page.locator("#answer .danger").inner_text().startswith("Fail")
    failed = sum(check["verdict"] == "fail" for check in findings["checks"])
    assert page.locator("#checks .badge.fail").count() == failed
    assert "<b>gate</b>" in page.locator("#checks").inner_text()
    captions = page.locator("#maps figcaption").all_inner_texts()
    assert captions == 2 * ["Observed", "Simulated", "Simulated less observed"]
    middle = "c => [...c.getContext('2d').getImageData(c.width / 4, c.height / 2, 1, 1).data]"
    denser, slower_there = (page.locator("#maps canvas").nth(index).evaluate(middle) for index in (2, 5))
    assert denser[0] > denser[2] and slower_there[2] > slower_there[0], "more is red, and less is blue"
    assert "<b>gate</b>; middle" in page.locator("#maps canvas").first.get_attribute("aria-label")
    assert printed(page).count("fail") >= failed
    page.set_viewport_size({"width": 360, "height": 700})
    assert not off_screen(page, "#checks td")


def test_compare_gives_the_change_with_an_interval_and_no_verdict(throng, show, alike, slower, tmp_path):
    (tmp_path / "before").mkdir()
    for seed, run in enumerate(alike):
        (tmp_path / "before" / str(seed)).symlink_to(run)
    findings = json.loads(throng("compare", tmp_path / "before", slower, "-o", tmp_path / "change", "--json").stdout)
    assert findings["verdict"] is None and len(findings["reference"]["runs"]) == 3
    time = check_of(findings, "travel_time")
    assert time["error"] == pytest.approx(1 / 3, abs=0.06) and 0 < time["margin"] < 0.5
    assert "Travel time went from" in findings["answer"] and "Flow" not in findings["answer"]
    assert show(tmp_path / "change").locator(".pass, .fail").count() == 0
