"""A function for each of the commands that a notebook needs."""

import os
from collections.abc import Collection, Iterable, Iterator

from numpy.typing import ArrayLike

from throng._counts import Counts
from throng._findings import Calibration, Export, Findings
from throng._frames import Colours, survey
from throng._library import CTexts, Place, Settings, UsageError, Value, c_text, call, ffi, lib, new_options, text
from throng._progress import Progress, following, reporting
from throng._run import Run
from throng._stored import Home


def _several(places: Place | Iterable[Place]) -> list[Place]:
    return [places] if isinstance(places, str | os.PathLike) else list(places)


def load(folder: Place) -> Run:
    """Opens a run folder."""
    return Run(Home(folder))


def analyze(
    source: Place | Collection[ArrayLike],
    out: Place | None = None,
    *,
    fps: float | None = None,
    force: bool = False,
    colours: Colours = "rgb",
    progress: Progress = None,
    settings: Settings = None,
    **options: Value,
) -> Run:
    """Analyses a video, a folder of frames or a trajectory file; or frames that are arrays, which need `fps`."""
    if isinstance(source, str | os.PathLike):
        home, chosen = Home(out, "run"), new_options({**options, "fps": fps, "force": force}, settings)
        with following(progress) as follower:
            lib.throng_run_free(call(lib.throng_analyze, c_text(source), c_text(home.path), chosen, follower))
        return Run(home)
    if fps is None:
        raise UsageError("arrays do not state their frame rate; add fps=25 (or whatever it is)")
    if isinstance(source, Iterator):
        raise UsageError("the frames are read twice; give a list or an array, or use throng.survey and its stream")
    with reporting(progress) as report:
        report("surveying", 0)
        with survey(source, fps, colours=colours, settings=settings, **options).stream() as stream:
            for index, frame in enumerate(source):
                report("analysing", index / len(source))
                stream.push(frame)
            return stream.finish(out, force=force)


def count(
    photos: Place | Iterable[Place],
    out: Place | None = None,
    *,
    progress: Progress = None,
    settings: Settings = None,
    **options: Value,
) -> Counts:
    """Counts the people in photographs, and in folders of them."""
    home, counts, inputs = Home(out, "counts"), ffi.new("ThrongCounts *"), CTexts(_several(photos))
    with following(progress) as follower:
        call(lib.throng_count, inputs.pointer, c_text(home.path), new_options(options, settings), follower, counts)
    return Counts(home, counts)


def simulate(
    scenario: Place,
    out: Place | None = None,
    *,
    runs: int = 1,
    model: str | None = None,
    seed: int | None = None,
    trial: str | None = None,
    plan: Place | None = None,
    layers: str | None = None,
    progress: Progress = None,
    settings: Settings = None,
    **options: Value,
) -> Run:
    """Runs a scenario file, a calibration or an export. Returns the first seed's run, whose `seeds` lists them all."""
    if runs < 1:
        raise UsageError(f"runs is {runs}; give 1 or more")
    home = Home(out, "run")
    chosen = new_options(options, {"simulation.model": model, "simulation.seed": seed, **(settings or {})})
    request = {"runs": runs, "trial": c_text(trial), "plan": c_text(plan), "layers": c_text(layers)}
    with following(progress) as follower:
        lib.throng_run_free(call(lib.throng_simulate, c_text(scenario), c_text(home.path), request, chosen, follower))
    return Run(home)


def export(source: Place, to: str, out: Place | None = None, *, settings: Settings = None, **options: Value) -> Export:
    """Turns a run or a scenario into a "scenario", or into input for "jupedsim", "vadere" and the others."""
    home, chosen = Home(out, to), new_options(options, settings)
    with ffi.gc(call(lib.throng_export, c_text(source), c_text(to), c_text(home.path), chosen), lib.free) as summary:
        return Export(home, text(summary))


def calibrate(
    observed: Place | Iterable[Place],
    out: Place | None = None,
    *,
    scenario: Place | Iterable[Place] = (),
    hold_out: Place | Iterable[Place] = (),
    model: str | None = None,
    progress: Progress = None,
    settings: Settings = None,
    **options: Value,
) -> Calibration:
    """Fits the model's parameters to observed runs. Scenarios go with the runs in order; a run without one gets its
    own export. The result can be given to `simulate`."""
    home, runs = Home(out, "fitted.json"), _several(observed)
    chosen = new_options(options, {"simulation.model": model, **(settings or {})})
    scenarios = _several(scenario) or [export(run, "scenario", settings=settings) for run in runs[:1]]
    lists = {"scenarios": CTexts(scenarios), "observed": CTexts(runs), "held_out": CTexts(_several(hold_out))}
    request = {name: texts.pointer for name, texts in lists.items()}
    findings = ffi.new("ThrongFindings *")
    with following(progress) as follower:
        call(lib.throng_calibrate, request, c_text(home.path), chosen, follower, findings)
    return Calibration(home, findings)


def validate(
    observed: Place,
    simulated: Place | Iterable[Place],
    out: Place | None = None,
    *,
    settings: Settings = None,
    **options: Value,
) -> Findings:
    """Judges whether simulated runs, with all their seeds, match an observed one. The result is true if they pass."""
    home, findings, kept = Home(out, "validation"), ffi.new("ThrongFindings *"), _several(simulated)
    runs, chosen = CTexts(kept), new_options(options, settings)
    call(lib.throng_validate, c_text(observed), runs.pointer, c_text(home.path), chosen, findings)
    return Findings(home, findings)


def compare(
    before: Place, after: Place, out: Place | None = None, *, settings: Settings = None, **options: Value
) -> Findings:
    """Shows what changed between two runs, or two sets of seeds."""
    home, findings = Home(out, "comparison"), ffi.new("ThrongFindings *")
    call(lib.throng_compare, c_text(before), c_text(after), c_text(home.path), new_options(options, settings), findings)
    return Findings(home, findings)


def fetch_models(*, progress: Progress = None) -> None:
    """Gets the pretrained weights ahead of the first analysis of video."""
    with following(progress) as follower:
        call(lib.throng_models_fetch, follower)
