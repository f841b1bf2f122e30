"""Crowd analysis from fixed-camera footage: a thin layer over libthrong.

    run = throng.analyze("station.mp4", scene="scene.json")
    run.counts, run.trajectories, run.field
    throng.validate(run, throng.simulate(throng.calibrate(run), runs=10))

Further keyword arguments are the command line's options, with `_` for `-`, and `settings` holds those of `--set`.
Results go to the folder `out`, or else to a temporary one that lasts as long as the object that is returned.
"""

from throng._counts import Counts
from throng._findings import Calibration, Export, Findings
from throng._frames import Stream, Survey, survey
from throng._jobs import analyze, calibrate, compare, count, export, fetch_models, load, simulate, validate
from throng._library import DATA, Error, UsageError
from throng._run import Grid, Run

__all__ = [
    "DATA",
    "Calibration",
    "Counts",
    "Error",
    "Export",
    "Findings",
    "Grid",
    "Run",
    "Stream",
    "Survey",
    "UsageError",
    "analyze",
    "calibrate",
    "compare",
    "count",
    "export",
    "fetch_models",
    "load",
    "simulate",
    "survey",
    "validate",
]
