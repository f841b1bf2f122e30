"""Each behaviour of the floor-field automaton, shown by what happens without it."""

import json

import numpy as np
import pytest
import shapely
from floorplans import corners
from program import runner
from rimea import crowd, plan
from runs import run_json
from shapely import affinity, box
from simulated import run, simulator


@pytest.fixture
def simulate(optimised):
    return simulator(optimised, "floor-field")


@pytest.fixture
def small(binary):
    """For runs that are quick enough under the sanitizers."""
    return simulator(binary, "floor-field")


def setting(name, value):
    return "--set", f"floor_field.{name}={value}"


def turned(shape, degrees):
    return affinity.rotate(shape, degrees, origin=(0, 0))


def lone_walk(simulate, degrees, speed_m_s, *options):
    floor, exit_ = turned(box(-5, -5, 25, 5), degrees), turned(box(25, -5, 26, 5), degrees)
    scenario = plan([floor.buffer(0.01, join_style="mitre")], [exit_], people=[{"at": [0, 0], "speed_m_s": speed_m_s}])
    return simulate(scenario, *options)


@pytest.mark.parametrize(("degrees", "speed_m_s"), [(0, 1.33), (10, 0.5), (22.5, 1.33), (45, 1.33), (120, 3.5)])
def test_a_walker_keeps_their_own_speed_and_line_in_any_direction(small, degrees, speed_m_s):
    walk = lone_walk(small, degrees, speed_m_s)
    path = walk.at[:, 0]
    assert np.linalg.norm(path[-1] - path[0]) / walk.emptied_s == pytest.approx(speed_m_s, rel=0.03)
    angle = np.radians(degrees)
    assert np.abs(path @ (-np.sin(angle), np.cos(angle))).max() < 1.2


def test_a_weak_static_field_lets_people_wander(simulate):
    weak, usual = (lone_walk(simulate, 0, 1.33, *options) for options in (setting("static_weight", 2), ()))
    assert weak.emptied_s > 1.1 * usual.emptied_s
    assert np.ptp(weak.at[:, 0, 1]) > 1.5 * np.ptp(usual.at[:, 0, 1])


def door_flow(simulate, width_m, shift_m, depth_m, degrees, *options):
    """People a second for each metre of the door."""
    parts = [box(0, 0, 8, 8), box(7, 3 + shift_m, 9 + depth_m, 3 + shift_m + width_m), box(8 + depth_m, 0, 13, 8)]
    scenario = plan(
        [turned(part, degrees) for part in parts],
        [turned(box(12, 0.1, 12.9, 7.9), degrees)],
        crowds=[crowd(turned(parts[0], degrees), 100)],
    )
    simulation = simulate(scenario, *options)
    left_s = np.sort(simulation.present.sum(0)) / simulation.fps
    return 80 / (left_s[90] - left_s[10]) / width_m


@pytest.mark.parametrize("depth_m", [0.05, 2])
def test_a_door_carries_people_by_its_true_width_however_it_falls_on_the_grid(simulate, depth_m):
    doors = [(0.6, 0, 0), (0.6, 0.1, 0), (0.75, 0.22, 0), (1, 0, 0), (1, 0.15, 0), (1, 0, 10), (1, 0, 45), (1.5, 0, 0)]
    flows = [door_flow(simulate, width, shift, depth_m, degrees) for width, shift, degrees in doors]
    assert flows == pytest.approx([1.68] * len(doors), rel=0.08)


def test_without_true_widths_the_same_door_carries_more_or_fewer(simulate):
    flows = [door_flow(simulate, 0.7, shift, 2, 0, *setting("true_widths", "false")) for shift in (0.05, 0.35)]
    assert max(flows) > 1.4 * min(flows)


@pytest.mark.parametrize("options", [setting("flow_per_m_s", 1.1), setting("cell_m", 0.5), setting("cell_m", 0.3)])
def test_a_door_carries_the_flow_that_is_set_with_cells_of_any_size(simulate, options):
    expected = 1.1 if "flow" in options[1] else 1.7
    assert door_flow(simulate, 1, 0, 0.2, 0, *options) == pytest.approx(expected, rel=0.08)


def test_friction_clogs_a_door(simulate):
    smooth, clogged = (door_flow(simulate, 1, 0, 2, 0, *setting("friction", chance)) for chance in (0, 0.95))
    assert clogged < 0.85 * smooth


def test_a_wall_thinner_than_a_cell_is_walked_round(small):
    floor = box(0, 0, 6, 6).difference(box(3, 0, 3.02, 5))
    walk = small(plan([floor], [box(6, 0, 7, 1)], people=[{"at": [2.5, 0.5]}]))
    assert walk.at[:, 0, 1].max() > 5


@pytest.mark.parametrize("shift_m", [0, 0.1, 0.22, 0.3])
def test_a_passage_narrower_than_a_cell_stays_open(small, shift_m):
    parts = [box(0, 0, 3, 4), box(3, 2 + shift_m, 6, 2.36 + shift_m), box(6, 0, 8, 4)]
    assert small(plan(parts, [box(8, 0, 9, 4)], crowds=[crowd(parts[0], 5)])).emptied_s < 30


def test_no_one_slips_through_a_gap_too_narrow_for_a_body(small):
    floor = box(0, 0, 6, 6).difference(box(3, 0, 3.1, 0.5)).difference(box(3, 0.7, 3.1, 5))
    walk = small(plan([floor], [box(6, 0, 7, 1)], people=[{"at": [2.5, 0.6]}]))
    assert walk.at[:, 0, 1].max() > 5


def test_the_wall_field_keeps_people_off_walls(simulate):
    scenario = plan(
        [box(0, 0, 30, 4)], [box(30, 0, 31, 4)], people=[{"at": [1, 0.2], "start_s": 5 * i} for i in range(9)]
    )
    without, pushed = (
        np.nanmean(simulate(scenario, *options).at[:, :, 1] < 0.4)
        for options in (setting("wall_weight", 0), setting("wall_weight", 7))
    )
    assert pushed < 0.7 * without


def counterflow(width_m, count):
    sources = [
        {
            "polygon": corners(box(x, 0, x + 2, width_m)),
            "arrivals": [{"start_s": 0, "end_s": 80, "count": count}],
            "routes": [{"exit": exit_, "share": 1}],
        }
        for x, exit_ in ((0, "1"), (28, "2"))
    ]
    return plan([box(-2, 0, 32, width_m)], [box(32, 0, 33, width_m), box(-3, 0, -2, width_m)], sources=sources)


def lane_order(simulation):
    """1 if all who walk in line with each other go the same way; about 0.15 if they are mixed at random."""
    way, orders = np.where(simulation.exits_taken() == 0, 1, -1), []
    for places in simulation.at[300:800:10]:
        middle = (places[:, 0] > 8) & (places[:, 0] < 22)
        in_line = np.abs(places[middle, 1][:, None] - places[middle, 1]) < 0.3
        orders.append(np.mean((in_line @ way[middle] / in_line.sum(1)) ** 2))
    return np.mean(orders)


def test_the_trace_sorts_counterflow_into_lanes(simulate):
    without, fleeting, usual = (
        np.mean([lane_order(simulate(counterflow(4, 140), "--seed", seed, *options)) for seed in (1, 2, 3)])
        for options in (setting("dynamic_weight", 0), setting("trace_life_s", 0.5), ())
    )
    assert without < 0.3
    assert fleeting < 0.45
    assert usual > 0.55


def test_people_who_meet_in_a_narrow_passage_squeeze_past(binary, small):
    people = [{"at": [1 + i, 0.25], "exit": "1"} for i in range(3)] + [{"at": [9, 0.25], "exit": "2"}]
    scenario = plan([box(0, 0, 10, 0.5)], [box(10, 0, 11, 0.5), box(-1, 0, 0, 0.5)], people=people)
    assert small(scenario).emptied_s < 30
    assert run(binary, "floor-field", scenario, *setting("patience_s", 3600)).outcome["outcome"] == "stalled"


def test_a_crowd_uses_the_width_of_a_bend(simulate):
    scenario = plan([box(0, 0, 8, 20), box(8, 12, 14, 20)], [box(14, 12, 15, 20)], crowds=[crowd(box(0, 0, 8, 8), 150)])
    in_file = simulate(scenario, *setting("crowding_weight", 0), "--set", "ways.corner_m=0")
    assert simulate(scenario).emptied_s < 0.7 * in_file.emptied_s


def test_no_one_turns_back_from_a_queue_for_a_long_way_round(simulate):
    walls = shapely.union_all([box(1, 0, 3.7, 0.2), box(4.3, 0, 7, 0.2), box(1, 0, 1.2, 7), box(6.8, 0, 7, 7)])
    scenario = plan([box(0, -2, 8, 8).difference(walls)], [box(3, -3, 5, -2)], crowds=[crowd(box(2, 0, 6, 5), 60)])
    assert np.nanmax(simulate(scenario).at[:, :, 1]) < 7


def circling(count, **route):
    """A square court round a block, with a flow 7 m from its middle."""
    path = [[7 * np.cos(angle), 7 * np.sin(angle)] for angle in np.linspace(0, 2 * np.pi, 32, endpoint=False)]
    return plan(
        [box(-12, -12, 12, 12).difference(box(-2, -2, 2, 2))],
        [box(12, -2, 13, 2)],
        flows=[{"name": "ring", "path": path, "closed": True, "width_m": 7, "spiral": 1 if route else 0}],
        crowds=[crowd(shapely.Point(0, 0).buffer(10, quad_segs=4), count, routes=[{"flow": "ring", **route}])],
    )


def polar(simulation):
    """Everyone's radius and laps so far, by frame."""
    places = simulation.at @ (1, 1j)
    turns = np.nan_to_num(np.angle(places[1:] * places[:-1].conj()))
    return np.abs(places[1:]), turns.cumsum(0) / (2 * np.pi)


def test_a_crowd_circles_with_its_flow_and_stands_without_it(small):
    scenario = circling(40) | {"duration_s": 60}
    radii, laps = polar(small(scenario))
    assert laps[-1].min() > 0.6
    assert np.abs(radii[-1] - radii[0]).mean() < 0.7
    assert np.ptp(small(scenario, "--set", "ways.guidance=false").at, axis=0).max() == 0


def test_pilgrims_spiral_in_and_out_over_seven_laps_and_leave(simulate):
    simulation = simulate(circling(150, laps=7))
    radii, laps = polar(simulation)
    assert simulation.outcome["outcome"] == "emptied"
    assert laps.max(0).min() > 6.95
    assert laps.max() < 7.6
    first, middle, last = (radii[(laps > lap).argmax(0), range(150)].mean() for lap in (0, 3.5, 6.9))
    assert middle < min(first, last) - 1


def measure(binary, scenario, folder):
    """The kinds of alert, and the highest local density."""
    (folder / "scenario.json").write_text(json.dumps(scenario))
    words = "simulate", folder / "scenario.json", "--model", "floor-field", "--only", "tracks,measures"
    runner(binary)(*words, "-o", folder / "run")
    kinds = {json.loads(line)["kind"] for line in (folder / "run" / "alerts.jsonl").read_text().splitlines()}
    return kinds, run_json(folder / "run")["summary"]["density_peak_per_m2"]


def test_steps_along_the_grid_raise_no_alert_in_an_even_flow(optimised, tmp_path):
    scenario = plan([box(0, 0, 40, 4)], [box(40, 0, 41, 4)], crowds=[crowd(box(0, 0, 20, 4), 160)])
    assert measure(optimised, scenario, tmp_path)[0] <= {"high_density"}


def barred(scenario):
    floor = shapely.from_wkt(scenario["walkable"]).difference(box(5, -0.2, 14, 0.2))
    return scenario | {"walkable": floor.wkt, "exits": [], "duration_s": 40}


def test_a_circling_crowd_makes_for_the_end_of_a_barrier_from_afar(small):
    simulation = small(barred(circling(40)))
    x, y = simulation.at[100:].T
    assert polar(simulation)[1][-1].min() > 0.3
    assert not ((x > 7.5) & (y < 0) & (y > -1.5)).any()


def test_a_jam_is_never_reported_denser_than_its_cells(optimised, tmp_path):
    kinds, densest = measure(optimised, barred(circling(800)), tmp_path)
    assert "high_density" in kinds and 5 < densest <= 6.25


def two_ways(**script):
    """A room with a near door and a far one, which lead to one exit."""
    parts = [box(0, 0, 8, 10), box(8, 1, 8.2, 2), box(8, 8, 8.2, 9), box(8.2, 0, 12, 10)]
    doors = [{"name": "near", "from": [8.1, 1], "to": [8.1, 2]}]
    return plan(parts, [box(12, 0, 13, 2)], doors=doors, crowds=[crowd(box(0, 0, 5, 4), 12)], **script)


def by_near_door(simulation):
    through = (simulation.at[:, :, 0] > 8.1).argmax(0)
    return simulation.at[through, range(len(through)), 1] < 5


def test_people_turn_to_another_door_when_theirs_shuts(small):
    assert by_near_door(small(two_ways())).all()
    simulation = small(two_ways(events=[{"time_s": 5, "type": "close", "door": "near"}]))
    near = by_near_door(simulation)
    assert 0 < near.sum() < 8
    assert simulation.passing_s(8.1)[near].max() < 6.5
    assert simulation.outcome["outcome"] == "emptied"


def test_a_kind_keeps_out_of_a_door_that_is_barred_to_it(small):
    scenario = two_ways(kinds=[{"name": "guests", "share": 0.5, "avoids_doors": ["near"]}])
    assert by_near_door(small(scenario)).sum() in (5, 6, 7)


def test_people_step_out_from_under_an_obstacle_and_walk_round_it(small):
    block = box(2, 0, 6, 3)
    simulation = small(two_ways(events=[{"time_s": 0.5, "type": "obstacle", "polygon": corners(block)}]))
    under = shapely.contains_xy(block, simulation.at[:, :, 0], simulation.at[:, :, 1]).sum(1)
    assert under[5] > 2
    assert not under[70:].any()
    assert simulation.outcome["outcome"] == "emptied"


def test_a_casualty_lies_where_they_fell_and_no_one_treads_on_them(small):
    simulation = small(two_ways(events=[{"time_s": 2, "type": "casualty", "at": [7, 2]}]))
    fallen = np.nanstd(simulation.at[25:], axis=0).sum(1).argmin()
    apart_m = np.linalg.norm(np.delete(simulation.at[35:], fallen, 1) - simulation.at[25, fallen], axis=2)
    assert simulation.outcome["people"]["fallen"] == 1
    assert simulation.outcome["people"]["left"] == 11
    assert np.nanmin(apart_m) > 0.2


def test_arrivals_wait_for_a_free_cell(small):
    source = {"polygon": corners(box(0, 0, 1, 1)), "arrivals": [{"start_s": 0, "end_s": 1, "count": 60}]}
    people = small(plan([box(0, 0, 6, 1)], [box(6, 0, 7, 1)], sources=[source], duration_s=10)).outcome["people"]
    assert people["waiting"] > 20
    assert people["left"] > 5


def test_a_seed_gives_the_same_run_on_any_number_of_threads(simulate):
    scenario = plan([box(0, 0, 60, 50)], [box(60, 0, 61, 50)], crowds=[crowd(box(0, 0, 50, 50), 4500)], duration_s=3)
    one, three, other = (simulate(scenario, *options).at for options in ((), ("--threads", 3), ("--seed", 2)))
    assert np.array_equal(one, three)
    assert not np.array_equal(one, other)


def test_a_floor_of_too_many_cells_is_refused(small):
    with pytest.raises(AssertionError, match="use --model orca"):
        small(plan([box(0, 0, 3000, 3000)], [box(3000, 0, 3001, 2)], people=[{"at": [1, 1]}]))
