"""What must hold of every simulation, on a few seeds. tools/verify.py runs many more."""

import json
from dataclasses import replace

import floorplans
import numpy as np
import pytest
import rimea
from conftest import ROOT
from simulated import MODELS, run, simulator

# Plans with crevices, pockets, and places from which two ways are equally good.
HARD_SEEDS = (51, 55, 79, 83, 102, 110, 150, 159, 178, 182, 197)
# A wall or a table stands right before a gate, or people come to its file from the front.
HARD_STOREYS = (24, 38, 90)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("seed", [0, 1, 2, 3, *HARD_SEEDS])
def test_a_random_building_empties_without_a_fault(binary, optimised, model, seed):
    simulation = run(binary if seed < 2 else optimised, model, floorplans.scenario(seed), "--seed", seed)
    assert simulation.faults() == []
    assert simulation.outcome["outcome"] == "emptied"


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("seed", [*range(5), *HARD_STOREYS])
def test_random_storeys_with_gates_empty_without_a_fault(binary, optimised, model, seed):
    simulation = run(binary if seed < 1 else optimised, model, floorplans.storeys(seed), "--seed", seed)
    assert simulation.faults() == []
    assert simulation.outcome["outcome"] == "emptied"


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("trial", ["baseline", "emergency"])
def test_the_lecture_hall_empties_without_a_fault(optimised, model, trial):
    hall = json.loads((ROOT / "data" / "scenarios" / "lecture-hall.json").read_text())
    for seed in range(1, 4):
        simulation = run(optimised, model, hall, "--trial", trial, "--seed", seed)
        assert simulation.faults() == []
        assert simulation.outcome["outcome"] == "emptied"


def test_the_checks_notice_a_cut_corner_and_a_lost_person(optimised):
    good = rimea.corner(simulator(optimised, "orca"))
    cut, lost = good.at.copy(), good.at.copy()
    cut[:, 0] = np.nan
    cut[:2, 0] = [(9.8, 1.95), (10.05, 2.2)]
    lost[20:, 0] = np.nan
    assert "through a wall" in replace(good, at=cut).wall_faults()[0]
    assert replace(good, at=lost).accounting_faults() == ["someone vanishes away from the exits"]
