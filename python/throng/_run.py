"""A run, as tables and arrays."""

import base64
import json
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from throng._findings import words_as_html
from throng._library import c_text, call, ffi, lib, text
from throng._stored import Home, Stored

if TYPE_CHECKING:
    import pedpy
    from matplotlib.figure import Figure

CELL = np.dtype([(name, np.float32) for name, _ in ffi.typeof("ThrongFieldCell").fields])
PICTURES = "tracks.png", "flows.png", "density.png"  # a notebook shows the first of these that the run has


@dataclass(frozen=True)
class Grid:
    """The axes of `Run.field`: the middle of each slice, row and column."""

    time_s: NDArray[np.float64]
    y_m: NDArray[np.float64]
    x_m: NDArray[np.float64]
    cell_m: float


def _series(column: Any) -> pd.Series:
    if column.kind == lib.THRONG_COLUMN_TEXT:
        return pd.Series(
            [text(cell) if cell else None for cell in column.texts[0 : column.rows]] if column.rows else [],
            dtype="string",
        )
    numbers = pd.Series(np.frombuffer(ffi.buffer(column.numbers, 8 * column.rows)).copy())
    if column.kind == lib.THRONG_COLUMN_WHOLE:
        return numbers.astype("Int64" if numbers.hasnans else "int64")
    if column.kind == lib.THRONG_COLUMN_TRUTH:
        return numbers.astype("boolean" if numbers.hasnans else "bool")
    return numbers


class Run(Stored):
    """What was found in footage or in tracks, or simulated. `path` is its folder, with report.html in it.

    An unknown value is NaN. A table that the run lacks raises `Error`, which says why."""

    answer: str
    """The findings in a few sentences."""
    info: dict[str, Any]
    """The content of run.json."""

    def __init__(self, home: Home) -> None:
        super().__init__(home)
        self._stored = ffi.gc(call(lib.throng_stored_open, c_text(home.path)), lib.throng_stored_close)
        self.answer = text(lib.throng_stored_answer(self._stored))
        self.info = json.loads(text(lib.throng_stored_json(self._stored)))

    @property
    def warnings(self) -> list[str]:
        """Read these before the figures."""
        return list(self.info["warnings"])

    def table(self, name: str) -> pd.DataFrame:
        """Any of the run's tables, such as "visits" or "fundamental_diagram". A wrong name lists them all."""
        column, columns = ffi.new("ThrongResultColumn *"), dict[str, pd.Series]()
        with ffi.gc(call(lib.throng_stored_table, self._stored, c_text(name)), lib.throng_result_table_free) as table:
            while lib.throng_result_column(table, len(columns), column):
                columns[text(column.name)] = _series(column)
        return pd.DataFrame(columns)

    @cached_property
    def counts(self) -> pd.DataFrame:
        """The people in view in each frame, with a 90 % interval."""
        return self.table("counts")

    @cached_property
    def trajectories(self) -> pd.DataFrame:
        """Each person's place on the ground in each frame."""
        return self.table("trajectories")

    @cached_property
    def boxes(self) -> pd.DataFrame:
        """Each person's box in each frame of the video. Pixels count from 0."""
        return self.table("boxes")

    @cached_property
    def flows(self) -> pd.DataFrame:
        return self.table("flows")

    @cached_property
    def groups(self) -> pd.DataFrame:
        return self.table("groups")

    @cached_property
    def measures(self) -> pd.DataFrame:
        """Density, speed and pressure, for each zone and moment."""
        return self.table("measures")

    @cached_property
    def crossings(self) -> pd.DataFrame:
        """Each passage over a line."""
        return self.table("crossings")

    @cached_property
    def alerts(self) -> pd.DataFrame:
        """Empty if the crowd was assessed and raised none."""
        return self.table("alerts")

    @cached_property
    def seeds(self) -> pd.DataFrame:
        """Of a simulation: a row for each seed, with its evacuation time and the use of each exit."""
        return self.table("seeds")

    @cached_property
    def grid(self) -> Grid:
        grid = ffi.new("ThrongFieldGrid *")
        call(lib.throng_stored_field, self._stored, grid)
        return Grid(
            time_s=grid.start_s + (np.arange(grid.slices) + 0.5) * grid.slice_s,
            y_m=grid.origin_y_m + (np.arange(grid.rows) + 0.5) * grid.cell_m,
            x_m=grid.origin_x_m + (np.arange(grid.columns) + 0.5) * grid.cell_m,
            cell_m=grid.cell_m,
        )

    @cached_property
    def field(self) -> NDArray[np.void]:
        """Slices by rows by columns, on `grid`, with the fields density_per_m2, vx_m_s, vy_m_s and speed_m_s."""
        field = np.empty((len(self.grid.time_s), len(self.grid.y_m), len(self.grid.x_m)), CELL)
        for index, cells in enumerate(field):
            lib.throng_stored_slice(self._stored, index, ffi.from_buffer("ThrongFieldCell[]", cells))
        return field

    def to_pedpy(self) -> "pedpy.TrajectoryData":
        import pedpy

        self.trajectories  # noqa: B018 - raises the reason if there are none
        return pedpy.load_trajectory_from_txt(trajectory_file=self.path / "trajectories.txt")

    def plot(self) -> "Figure":
        """Draws the mean density with the tracks over it, and the count over time."""
        from throng._plot import plot

        return plot(self)

    def __repr__(self) -> str:
        return "\n".join([self.answer, *(f"warning: {warning}" for warning in self.warnings)])

    def _repr_html_(self) -> str:
        page = words_as_html(self.answer, self.warnings)
        for name in PICTURES:
            if (self.path / name).exists():
                picture = base64.b64encode((self.path / name).read_bytes()).decode()
                return f"{page}<img alt='{name}' width='720' src='data:image/png;base64,{picture}'>"
        return page
