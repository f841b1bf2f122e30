"""The `throng` command of the Python package. It stands apart from the package, which is slow to import."""

import os
import signal
import sys
from pathlib import Path

NATIVE = Path(__file__).resolve().parents[1] / "throng" / "_native"


def main() -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and the program would inherit that
    os.execv(NATIVE / "bin" / "throng", ["throng", *sys.argv[1:]])
