"""libthrong, and the passing of texts, options and errors to and from it."""

import os
from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from pathlib import Path
from typing import Any, TypeAlias

import cffi
import numpy as np

NATIVE = Path(__file__).parent / "_native"
DATA = NATIVE / "share" / "throng"
"""The folder of the sample files, the scenarios and the schemas."""

Place: TypeAlias = str | os.PathLike[str]
Value: TypeAlias = Place | float | bool | datetime | Iterable[str | float] | None
Settings: TypeAlias = Mapping[str, Value] | None


class Error(Exception):
    """Bad input or a failed write. The message is one line, with the remedy."""


class UsageError(Error, ValueError):
    """An option or argument that makes no sense."""


def _open_library() -> Any:
    try:
        return ffi.dlopen(str(NATIVE / "lib" / "libthrong.so"))
    except OSError as failure:
        rows = (DATA / "debian-packages.txt").read_text().splitlines()
        packages = " ".join(row.split()[0] for row in rows if row.startswith(("lib", "zlib")))
        raise ImportError(
            f"{failure}\nOn Debian or Ubuntu, run: sudo apt install {packages}\n"
            "If the system has been upgraded since throng was built, install throng again."
        ) from None


ffi = cffi.FFI()
ffi.cdef((DATA / "declarations.h").read_text() + "void free(void *);")
lib = _open_library()


def text(pointer: Any) -> str:
    return str(ffi.string(pointer).decode(errors="replace"))


def c_text(value: Place | None) -> Any:
    if value is None:
        return ffi.NULL
    if b"\0" in os.fsencode(value):
        raise UsageError(f"{os.fspath(value)!r} holds a null character")
    return ffi.new("char[]", os.fsencode(value))


class CTexts:
    """A list that ends with NULL, as `pointer`, which lasts as long as this object."""

    def __init__(self, values: Iterable[Place]) -> None:
        self._items = [c_text(value) for value in values]
        self.pointer = ffi.new("char *[]", [*self._items, ffi.NULL])


def call(function: Callable[..., Any], *arguments: Any) -> Any:
    """Calls a function whose last parameter is a ThrongError, and raises that if it fails."""
    error = ffi.new("ThrongError *")
    result = function(*arguments, error)
    if not result:
        raise (UsageError if error.status == lib.THRONG_MISUSED else Error)(text(error.message))
    return result


def _spell(value: Value) -> str:
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, str | os.PathLike):
        return os.fspath(value)
    if isinstance(value, datetime):
        return value.isoformat()
    return ",".join(map(_spell, value)) if isinstance(value, Iterable) else str(value)


def new_options(options: Mapping[str, Value], settings: Settings) -> Any:
    """A ThrongOptions. A value of None leaves the default."""
    handle = ffi.gc(lib.throng_options_new(), lib.throng_options_free)
    named = {name.replace("_", "-"): value for name, value in options.items()}
    for name, value in {**named, **(settings or {})}.items():
        if value is not None:
            call(lib.throng_options_set, handle, c_text(name), c_text(_spell(value)))
    return handle
