"""Where a result lies on disk."""

import shutil
import tempfile
import weakref
from pathlib import Path

from throng._library import Place


class Home:
    """The path `out`, or else one called `name` in a temporary folder that lasts as long as this object."""

    def __init__(self, out: Place | None, name: str = "") -> None:
        if out is None:
            folder = tempfile.mkdtemp(prefix="throng-")
            weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
            out = Path(folder, name)
        self.path = Path(out).absolute()


class Stored:
    """A result on disk. It can be given wherever a path can."""

    def __init__(self, home: Home) -> None:
        self._home = home

    @property
    def path(self) -> Path:
        return self._home.path

    def __fspath__(self) -> str:
        return str(self.path)

    def save(self, path: Place) -> None:
        """Copies it to a path that does not exist yet."""
        if self.path.is_dir():
            shutil.copytree(self.path, path)
        else:
            with open(path, "xb") as file:
                file.write(self.path.read_bytes())
