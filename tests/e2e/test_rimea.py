"""Both models against the RiMEA guideline. Every run is also checked for walls, lost people and stalls."""

import numpy as np
import pytest
import rimea
from simulated import MODELS, simulator


@pytest.fixture(params=MODELS)
def simulate(request, optimised):
    return simulator(optimised, request.param)


def test_1_a_walker_keeps_their_speed_in_a_corridor(simulate):
    assert rimea.corridor(simulate) == pytest.approx(40 / 1.33, abs=0.5)


def test_4_speed_falls_with_density_as_weidmann_found(simulate):
    points = [rimea.fundamental_diagram(simulate, density, 4, 10) for density in (0.5, 1, 2, 3, 4, 5, 6)]
    densities, speeds = np.transpose(points)
    assert (np.diff(speeds) < 0).all()
    assert speeds == pytest.approx([rimea.weidmann(density) for density in densities], abs=0.2)


def test_5_each_sets_off_after_their_own_reaction_time(simulate):
    assert rimea.reaction_times(simulate) < 0.35


def test_6_people_round_a_corner_without_cutting_it(simulate):
    assert rimea.corner(simulate).emptied_s < 40


def test_7_each_kind_of_people_walks_at_its_own_speeds(simulate):
    for kind, speeds in rimea.walking_speeds(simulate).items():
        low, high = rimea.SPEED_RANGES_M_S[kind]
        assert low - 0.02 < speeds.min() < speeds.max() < high + 0.02
        assert speeds.mean() == pytest.approx((low + high) / 2, abs=(high - low) / 8)
        assert speeds.std() == pytest.approx((high - low) / 4.5, rel=0.3)


def test_9_half_the_doors_take_twice_as_long(simulate):
    four_s, two_s = rimea.public_space(simulate)
    assert two_s / four_s == pytest.approx(2, abs=0.2)
    assert 1.15 < 250 / four_s < 1.95


def test_10_people_take_the_exit_that_they_were_given(simulate):
    assert rimea.allocated_routes(simulate) == 23


def test_11_most_take_the_nearer_exit_and_some_avoid_its_queue(simulate):
    nearer, further = rimea.choice_of_route(simulate)
    assert nearer > further > 100


def test_12_a_jam_forms_at_the_first_of_two_bottlenecks_only(simulate):
    first, second = rimea.bottlenecks(simulate)
    assert first > 40
    assert second < first / 3


def test_15_a_corner_costs_a_crowd_no_more_than_its_outer_edge_would(simulate):
    short_s, corner_s, long_s = rimea.large_corner(simulate)
    assert short_s < corner_s < 1.05 * long_s


def test_2_and_3_a_walker_keeps_the_stairs_speed_up_and_down(simulate):
    assert [rimea.stair(simulate, goes_up) for goes_up in (True, False)] == pytest.approx([0.61, 0.69], abs=0.03)


def test_8_quicker_people_empty_a_building_sooner(simulate):
    slow_s, usual_s, quick_s = rimea.varied_speeds(simulate)
    assert slow_s > usual_s > 0.95 * quick_s


def test_13_a_queue_forms_at_the_foot_of_a_stair(simulate):
    queued, flow_per_m_s = rimea.queue_at_stair(simulate)
    assert queued > 16
    assert 0.68 < flow_per_m_s < 0.87


def test_14_most_take_the_short_way_over_the_stairs(simulate):
    assert rimea.short_or_level_route(simulate) > 30


def test_16_a_single_file_slows_as_it_closes_up(simulate):
    speeds = [rimea.single_file(simulate, per_m) for per_m in (0.5, 1.25, 2)]
    assert speeds[0] > 0.8 and speeds[0] > speeds[1] > speeds[2] and speeds[2] < 0.3


def test_opposed_streams_form_lanes_and_crossing_ones_keep_moving(simulate):
    speed_m_s, following = rimea.counterflow(simulate)
    assert speed_m_s > 0.75 and following > 0.8
    assert rimea.crossing(simulate) > 0.6


def test_opposed_crowds_get_through_a_narrow_door(simulate):
    assert rimea.opposed_crowds(simulate) < 130
