"""Running the program."""

import fcntl
import os
import subprocess
from pathlib import Path

OPTIMISED = Path(__file__).resolve().parents[2] / "build" / "throng"


def runner(binary):
    """A function that runs it, checks its exit status, and returns the finished process with its output as text."""

    def run(*arguments, status=0, **options):
        done = subprocess.run([binary, *map(str, arguments)], capture_output=True, text=True, timeout=600, **options)
        assert done.returncode == status, done.stderr or done.stdout
        return done

    return run


def build_shared():
    """Builds what an installation holds besides the program, one test process at a time. Returns the build folder."""
    targets = "libthrong_shared", "man_page", "declarations"
    with (OPTIMISED.parent / "tests.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        subprocess.run(["cmake", "--build", OPTIMISED.parent, "--target", *targets], check=True)
    return OPTIMISED.parent


def with_real_networks():
    """The environment in which the program uses its own networks, and not the tests' stand-ins."""
    return {name: value for name, value in os.environ.items() if name != "THRONG_MODELS"}


# For work that takes too long under the sanitizers, and whose code smaller tests cover there.
quickly = runner(OPTIMISED)
