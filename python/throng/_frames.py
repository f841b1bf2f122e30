"""Analysing frames that are NumPy arrays: first a survey of the scene, then a stream of every frame."""

import math
from collections.abc import Iterable, Sized
from typing import Any, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from throng._library import Place, Settings, UsageError, Value, c_text, call, ffi, lib, new_options
from throng._run import Run
from throng._stored import Home

Colours: TypeAlias = Literal["rgb", "bgr"]


class _Converter:
    """Makes a ThrongFrame of each array. They must all have the shape of the first."""

    def __init__(self, shape: tuple[int, ...], colours: Colours) -> None:
        if len(shape) < 2 or shape[2:] not in [(), (3,)]:
            raise UsageError(f"a frame has the shape {shape}; give (height, width, 3), or (height, width) for grey")
        orders = {"rgb": lib.THRONG_PIXELS_RGB, "bgr": lib.THRONG_PIXELS_BGR}
        if colours not in orders:
            raise UsageError(f'colours is "{colours}"; give "rgb" or "bgr"')
        self.shape, self.colours = shape, colours
        order = orders[colours] if shape[2:] else lib.THRONG_PIXELS_GREY
        self._handle = ffi.gc(call(lib.throng_converter_new, shape[1], shape[0], order), lib.throng_converter_free)

    def frame(self, picture: ArrayLike, number: int, time_s: float) -> Any:
        pixels = np.ascontiguousarray(picture)
        if pixels.shape != self.shape or pixels.dtype != np.uint8:
            raise UsageError(
                f"frame {number} is {pixels.dtype} of shape {pixels.shape}; give uint8 of shape {self.shape}"
            )
        start = ffi.from_buffer("uint8_t[]", pixels)
        return ffi.new("ThrongFrame *", lib.throng_converter_frame(self._handle, start, pixels[0].size, number, time_s))


class Survey:
    """What was learnt of a camera's view. It serves any number of streams of that camera's frames."""

    def __init__(self, model: Any, options: Any, converter: _Converter, fps: float) -> None:
        self._model, self._options, self._converter, self._fps = model, options, converter, fps

    def stream(self) -> "Stream":
        return Stream(self)


def survey(
    frames: Iterable[ArrayLike],
    fps: float,
    *,
    colours: Colours = "rgb",
    settings: Settings = None,
    **options: Value,
) -> Survey:
    """Learns the scene from the first of `frames`, and takes no more of them than it needs: about a minute.

    A frame is uint8, of shape (height, width, 3) or (height, width). OpenCV's frames need `colours="bgr"`."""
    if not fps > 0:
        raise UsageError(f"fps is {fps}; give the frames a second")
    chosen, name = new_options(options, settings), c_text("frames")
    duration_s = len(frames) / fps if isinstance(frames, Sized) else 0
    converter = surveying = None
    for index, picture in enumerate(frames):
        if converter is None:
            converter = _Converter(np.shape(picture), colours)
            height, width = converter.shape[:2]
            footage = {"name": name, "width": width, "height": height, "fps": fps, "duration_s": duration_s}
            surveying = ffi.gc(call(lib.throng_survey_open, footage, chosen), lib.throng_survey_close)
        if index / fps >= lib.throng_survey_wants(surveying):
            call(lib.throng_survey_push, surveying, converter.frame(picture, index + 1, index / fps))
        if math.isinf(lib.throng_survey_wants(surveying)):
            break
    if converter is None or surveying is None:
        raise UsageError("there are no frames; give a few seconds of them at least")
    with surveying:
        return Survey(ffi.gc(call(lib.throng_survey_finish, surveying), lib.throng_model_free), chosen, converter, fps)


class Stream:
    """Takes frames in order, and gives a run. Leaving a `with` block without `finish` abandons it."""

    def __init__(self, survey: Survey) -> None:
        self._fps, self._number, self._time_s = survey._fps, 0, 0.0
        self._converter = _Converter(survey._converter.shape, survey._converter.colours)

        def close(handle: Any, _outlived_by: Survey = survey) -> None:
            lib.throng_stream_close(handle)

        self._handle = ffi.gc(call(lib.throng_stream_open, survey._model, survey._options), close)
        self._run = None

    def push(self, frame: ArrayLike, time_s: float | None = None) -> None:
        """`time_s` counts from the first frame, and is by default one frame after the last. A leap is a gap."""
        if time_s is None:
            time_s = self._time_s + 1 / self._fps if self._number else 0
        converted = self._converter.frame(frame, self._number + 1, time_s)
        self._call(lib.throng_stream_push, converted)
        self._number, self._time_s = self._number + 1, time_s

    def finish(self, out: Place | None = None, *, force: bool = False) -> Run:
        """If the run cannot be written to `out`, it is kept, and this can be called again."""
        if self._run is None:
            self._run = ffi.gc(self._call(lib.throng_stream_finish), lib.throng_run_free)
            self.close()
        home = Home(out, "run")
        call(lib.throng_run_save, self._run, c_text(home.path), force)
        return Run(home)

    def close(self) -> None:
        if self._handle is not None:
            ffi.release(self._handle)
            self._handle = None

    def _call(self, function: Any, *arguments: Any) -> Any:
        if self._handle is None:
            raise UsageError("the stream has ended; open another from the survey")
        try:
            return call(function, self._handle, *arguments)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()
