"""compare, on simulated evacuations of a small hall whose layout or alarm is changed."""

import csv
import json

import pytest
import shapely
from pages import printed


def box(left, bottom, right, top):
    return [[left, bottom], [right, bottom], [right, top], [left, top]]


def hall(*events, alarm_s=12, duration_s=90):
    return {
        "walkable": "POLYGON ((0 0, 8 0, 8 2.5, 10 2.5, 10 3.5, 8 3.5, 8 6, 0 6, 0 3.5, -2 3.5, -2 2.5, 0 2.5, 0 0))",
        "exits": [
            {"name": "=west", "polygon": box(-2, 2.5, -1.4, 3.5)},
            {"name": "east", "polygon": box(9.4, 2.5, 10, 3.5)},
        ],
        "doors": [{"name": "east door", "from": [8, 2.5], "to": [8, 3.5]}],
        "lines": [{"name": "west line", "from": [-0.5, 3.5], "to": [-0.5, 2.5]}],
        "crowds": [{"polygon": box(1, 1, 7, 5), "count": 24}],
        "events": [*events, {"type": "casualty", "at": [4, 5], "time_s": 1}, {"type": "alarm", "time_s": alarm_s}],
        "duration_s": duration_s,
    }


CLOSED = {"type": "close", "door": "east door", "time_s": 0}


@pytest.fixture(scope="module")
def simulate(throng, tmp_path_factory):
    def run(scenario, runs=4):
        folder = tmp_path_factory.mktemp("hall")
        (folder / "scenario.json").write_text(json.dumps(scenario))
        throng("simulate", folder / "scenario.json", "--runs", runs, "--only", "flows", "-o", folder / "run")
        return folder / "run"

    return run


@pytest.fixture(scope="module")
def both_open(simulate):
    return simulate(hall(), runs=8)


@pytest.fixture(scope="module")
def closed_and_earlier(simulate):
    return simulate(hall(CLOSED, alarm_s=2))


@pytest.fixture
def compare(throng, tmp_path):
    def run(before, after):
        findings = json.loads(throng("compare", before, after, "-o", tmp_path / "change", "--force", "--json").stdout)
        return findings, {(check["key"], check["place"]): check for check in findings["checks"]}

    return run


def seeds_of(run):
    return json.loads((run / "run.json").read_text())["simulation"]["seeds"]


def test_it_leads_with_the_evacuation_time_and_counts_from_each_sides_alarm(compare, both_open, closed_and_earlier):
    findings, checks = compare(both_open, closed_and_earlier)
    evacuation, travel = checks["last_out", None], checks["travel_time", None]
    for side, run in ("reference", both_open), ("other", closed_and_earlier):
        assert evacuation[side]["mean"][0] == pytest.approx(seeds_of(run)["evacuation_s"]["mean"], abs=0.02)
        assert 0.4 < travel[side]["mean"][0] / evacuation[side]["mean"][0] < 0.8
    assert evacuation["beyond_chance"] and evacuation["error"] > 0.4 and travel["beyond_chance"]
    assert findings["answer"].startswith("Evacuation time went from") and " s).\n" in findings["answer"]
    shares = checks["exit_shares", None]
    assert shares["labels"] == ["=west", "east", "elsewhere"] and shares["other"]["mean"] == [1, 0, 0]
    assert checks["exit_use", "=west"]["other"]["mean"] == [23]


def test_runs_that_ran_out_of_time_give_a_lower_bound_and_how_many_stayed_inside(compare, simulate, both_open):
    cut_short = simulate(hall(CLOSED, duration_s=24))
    findings, checks = compare(both_open, cut_short)
    inside = sorted(run["people"]["inside"] - 1 for run in seeds_of(cut_short)["runs"])
    assert "to at least 12.0 s" in findings["answer"].split("\n")[0]
    assert (
        f"4 of 4 runs ended before the place had emptied, with {inside[0]} to {inside[-1]} people" in findings["answer"]
    )
    assert checks["travel_time", None]["other"]["at_least"] and checks["travel_time", None]["error"] > 0.2
    assert "so the change is unknown" in compare(cut_short, simulate(hall(CLOSED)))[0]["answer"].split("\n")[0]


def test_one_seed_is_as_much_a_matter_of_chance_as_any_other(compare, both_open):
    findings, checks = compare(both_open / "seed-2", both_open)
    deviation_s = seeds_of(both_open)["evacuation_s"]["sd"]
    assert checks["last_out", None]["margin"] == pytest.approx(2.365 * deviation_s * (1 + 1 / 8) ** 0.5, abs=0.03)
    assert sum(bool(check["beyond_chance"]) for check in findings["checks"]) <= 1
    findings, checks = compare(both_open / "seed-2", both_open / "seed-3")
    assert "that may be chance" in findings["answer"] and "interval" not in findings["answer"]


def test_a_stall_fails_a_validation_only_if_it_begins_within_the_judged_period(throng, simulate, both_open, tmp_path):
    trapped = simulate(hall({"type": "close", "exit": "=west", "time_s": 17}, CLOSED | {"time_s": 17}), runs=1)

    def judged(*period, status):
        done = throng(
            "validate",
            both_open,
            trapped,
            *period,
            "-o",
            tmp_path / "verdict",
            "--force",
            "--json",
            status=status,
        )
        return json.loads(done.stdout)

    assert "Likely cause: simulated people get stuck" in judged(status=3)["answer"]
    early = judged("--end", 11, status=0)
    assert "stalled" not in early["answer"] and any(
        "stalled after the judged period" in note for note in early["notes"]
    )


@pytest.mark.firefox
def test_the_page_marks_what_changed_and_names_exits_lines_and_closures(
    compare, show, both_open, closed_and_earlier, tmp_path
):
    findings, _ = compare(both_open, closed_and_earlier)
    page = show(tmp_path / "change")
    first = page.locator("#checks tbody tr").first.inner_text()
    assert first.startswith("Evacuation time") and "changed" in first and first.endswith("\N{NO-BREAK SPACE}s")
    assert page.locator("#checks .changed").count() == sum(bool(check["beyond_chance"]) for check in findings["checks"])
    before, after = (page.locator("#maps canvas").nth(index).get_attribute("aria-label") for index in (0, 1))
    assert before == "Before; west line; =west; east" and "east door: closed" in after
    assert "there at the start → =west" in printed(page)


def two_storeys(stair_m=1.2, ground_m=8):
    def edge(level, x):
        return {"level": level, "from": [x, 5 - stair_m / 2], "to": [x, 5 + stair_m / 2]}

    return {
        "levels": [
            {"name": "ground", "z_m": 0, "walkable": shapely.box(12, 2, 20, ground_m).wkt},
            {"name": "first", "z_m": 3, "walkable": shapely.box(0, 2, 7, 8).wkt},
        ],
        "stairs": [{"name": "main", "top": edge("first", 7), "bottom": edge("ground", 12)}],
        "exits": [{"name": "out", "level": "ground", "polygon": box(19, 4, 20, 6)}],
        "crowds": [{"level": "first", "polygon": box(1, 3, 6, 7), "count": 12}],
        "duration_s": 90,
    }


def test_people_are_followed_from_level_to_level_and_only_like_places_are_compared(compare, simulate):
    before = simulate(two_storeys(), runs=1)
    findings, checks = compare(before, simulate(two_storeys(stair_m=2), runs=1))
    left_s = [float(row["left_s"]) for row in csv.DictReader((before / "people.csv").read_text().splitlines())]
    assert checks["travel_time", None]["reference"]["mean"][0] == pytest.approx(sum(left_s) / 12, abs=0.2)
    assert checks["exit_use", "out"]["other"]["mean"] == [12] and ("density_map", None) in checks
    assert [level["name"] for level in findings["other"]["levels"]] == ["ground", "first", "main"]

    findings, checks = compare(before, simulate(two_storeys(ground_m=40), runs=1))
    assert ("density_map", None) not in checks and ("last_out", None) in checks
    assert any("levels differ in size" in note for note in findings["notes"])
