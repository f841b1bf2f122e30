"""A first look at a run, as a figure that can be drawn on further."""

from typing import TYPE_CHECKING

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from throng._library import Error

if TYPE_CHECKING:
    from throng._run import Run


def _draw_floor(run: "Run", axes: Axes) -> None:
    density = np.ma.masked_invalid(run.field["density_per_m2"]).mean(axis=0)
    mesh = axes.pcolormesh(run.grid.x_m, run.grid.y_m, density, cmap="YlOrRd", vmin=0)
    axes.figure.colorbar(mesh, ax=axes, label="mean density (people/m²)", shrink=0.8)
    unit = "estimated m" if run.info["scale"]["estimated"] else "m"
    axes.set(aspect="equal", xlabel=f"x ({unit})", ylabel=f"y ({unit})")
    if not run.info["stages"]["tracks"]["skipped"]:
        paths = [rows[["x_m", "y_m"]].to_numpy() for _, rows in run.trajectories.groupby("id")]
        axes.add_collection(LineCollection(paths, colors="black", linewidths=0.5, alpha=0.5), autolim=False)


def _draw_counts(run: "Run", axes: Axes) -> None:
    counts = run.counts
    axes.plot(counts["time_s"], counts["count"], label="count")
    if (counts["high"] > counts["low"]).any():
        axes.fill_between(counts["time_s"], counts["low"], counts["high"], alpha=0.25, label="90 % interval")
        axes.legend()
    axes.set(xlabel="time (s)", ylabel="people in view", ylim=(0, None))


def plot(run: "Run") -> Figure:
    figure, both = plt.subplots(1, 2, figsize=(11, 4), layout="constrained")
    for draw, axes in zip((_draw_floor, _draw_counts), both, strict=True):
        try:
            draw(run, axes)
        except Error as lack:
            axes.set_axis_off()
            axes.text(0.5, 0.5, str(lack).removeprefix(f"{run.path}: "), ha="center", wrap=True, parse_math=False)
    if "inline" in plt.get_backend():
        plt.close(figure)  # a notebook shows what is returned, and would show an open figure a second time
    return figure
