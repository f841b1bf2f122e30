"""Following a long call, and stopping it with Ctrl-C."""

import math
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

from tqdm import tqdm

from throng._library import Error, ffi, text

Report: TypeAlias = Callable[[str, float], object]
Progress: TypeAlias = bool | Report | None
"""Whether to show a bar; None shows one in a terminal or a notebook. A function is called in its place, with the
activity and the share that is done (NaN if that is unknown), and stops the job by raising an exception."""


@contextmanager
def reporting(progress: Progress) -> Iterator[Report]:
    if callable(progress):
        yield progress
        return
    is_watched = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
    shown = is_watched if progress is None else progress
    layout = "{desc:10} {bar} {percentage:3.0f} %  {remaining} left"
    with tqdm(total=1, disable=not shown, leave=False, bar_format=layout, miniters=0) as bar:

        def report(activity: str, done: float) -> None:
            bar.set_description_str(activity, refresh=False)
            if not math.isnan(done):
                bar.n = min(done, 1)
            bar.update(0)

        yield report


@contextmanager
def following(progress: Progress) -> Iterator[Any]:
    """Gives a ThrongProgress. Python handles a signal only while it runs, so Ctrl-C is raised inside the callback. Any
    exception there abandons the job, and is raised again once the library has returned."""
    raised: list[BaseException] = []
    with reporting(progress) as report:

        def hear(activity: Any, done: float, _user: Any) -> bool:
            if not raised:
                report(text(activity), done)
            return not raised

        def keep(kind: type[BaseException], exception: BaseException | None, _traceback: object) -> None:
            raised.append(exception if isinstance(exception, BaseException) else kind())

        callback = ffi.callback("bool(const char *, double, void *)", hear, error=False, onerror=keep)
        try:
            yield {"report": callback}
        except Error:
            if not raised:
                raise
        if raised:
            raise raised[0]
