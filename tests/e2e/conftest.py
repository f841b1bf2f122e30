"""Fixtures for tests that go through the command line."""

import contextlib
import fcntl
import functools
import json
import os
import sys
from pathlib import Path

import numpy as np
import program
import pytest
from playwright.sync_api import expect, sync_playwright
from served import PATIENCE_S, Served

ROOT = Path(__file__).resolve().parents[2]
# The real networks take seconds a look. Tests of rendered footage use tiny ones that know only the rendered figures.
os.environ["THRONG_MODELS"] = str(ROOT / "tests" / "support" / "stand_in")
expect.set_options(timeout=1000 * PATIENCE_S)


def pytest_collection_modifyitems(items):
    """Tests in real time come first, because a process cannot take back the priority that it has given up."""
    items.sort(key=lambda item: not item.get_closest_marker("real_time"))


@functools.cache
def give_way():
    os.nice(8)


def pytest_runtest_setup(item):
    """A watch drops the frames that it has no time for, so all other tests, and what they start, yield to its tests."""
    if not item.get_closest_marker("real_time"):
        give_way()


@pytest.fixture(scope="session")
def binary():
    """The program under test: the one that THRONG names, or build/throng."""
    return Path(os.environ.get("THRONG", program.OPTIMISED)).resolve()


@pytest.fixture(scope="session")
def optimised():
    """The program as users build it, for heavy numerical tests whose code smaller tests cover under the sanitizers."""
    return program.OPTIMISED


@pytest.fixture(scope="session")
def throng(binary):
    return program.runner(binary)


@pytest.fixture(scope="session")
def analyze(throng, tmp_path_factory):
    """Analyses an input into a new run folder, and returns that folder."""

    def run(source, *options):
        folder = tmp_path_factory.mktemp("analysis") / "run"
        throng("analyze", source, "-o", folder, *options)
        return folder

    return run


@pytest.fixture(scope="session")
def vtest():
    """Real footage: 795 frames of 768x576, filmed at 7 frames a second although its header says 10."""
    clip = ROOT / "build" / "vtest.avi"
    assert clip.exists(), "the sample clip is missing; run tools/setup vtest"
    return clip


@pytest.fixture(scope="session")
def vtest_run(throng, vtest, tmp_path_factory):
    """The run folder of the whole sample clip, shared between tests and their processes: read it, never change it."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "vtest"
    with folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            throng("analyze", vtest, "--fps", 7, "-o", folder, env=program.with_real_networks())
    return folder


def pytest_generate_tests(metafunc):
    """A page test that is marked `firefox` runs in both browsers."""
    if metafunc.definition.get_closest_marker("firefox"):
        metafunc.parametrize("browser", ["chromium", "firefox"], indirect=True)


@pytest.fixture(scope="module")
def browsers():
    """Gives a browser by name, which is started when it is first asked for."""
    with sync_playwright() as playwright, contextlib.ExitStack() as stack:

        @functools.cache
        def start(name):
            if name == "chromium":
                return stack.enter_context(playwright.chromium.launch(executable_path="/usr/bin/chromium"))
            script = ROOT / "tests" / "support" / "firefox.py"
            path = {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
            return stack.enter_context(
                playwright.firefox.launch(channel="moz-firefox", executable_path=script, env=os.environ | path)
            )

        yield start


@pytest.fixture
def browser(browsers, request):
    """Chromium, or for every page test the one that THRONG_BROWSER names."""
    return browsers(getattr(request, "param", os.environ.get("THRONG_BROWSER", "chromium")))


@pytest.fixture
def show(browser):
    """Opens a run's report, offline. The test fails if the page logs an error, opens a dialog or fetches anything."""
    faults, contexts = [], []

    def open_report(run, name="report.html", **options):
        contexts.append(browser.new_context(offline=True, **options))
        page, address = contexts[-1].new_page(), (run / name).as_uri()
        page.set_default_timeout(1000 * PATIENCE_S)
        page.on("pageerror", faults.append)
        page.on("console", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.url.startswith((address, "data:")) or faults.append(request.url))
        page.goto(address)
        return page

    yield open_report
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def serve(binary):
    """Starts a command that serves a page. If it still runs when the test ends, it must stop cleanly."""
    with contextlib.ExitStack() as stack:
        servers = []

        def start(*arguments, **options):
            servers.append(stack.enter_context(Served(binary, *arguments, **options)))
            return servers[-1]

        yield start
        for server in servers:
            if server.process.returncode is None:
                server.stop()


@pytest.fixture
def visit(browser):
    """Opens a served page. The test fails if its script throws, breaks its policy or fetches from elsewhere."""
    faults, contexts = [], []

    def open_page(server, path="", init_script=None, **options):
        contexts.append(browser.new_context(ignore_https_errors=True, **options))
        page, own = contexts[-1].new_page(), (f"{server.origin}/", "data:", "blob:")
        page.set_default_timeout(1000 * PATIENCE_S)
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
        if init_script:
            page.add_init_script(init_script)
        if server.token or not path:
            page.goto(server.url)
        if path:
            page.goto(f"{server.origin}/{path.lstrip('/')}")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture(scope="session")
def observe(analyze, tmp_path_factory):
    """Analyses walks as a trajectory file."""

    def run(walks, duration_s, scene=None, fps=4):
        folder = tmp_path_factory.mktemp("walks")
        frames = np.arange(duration_s * fps)
        rows = np.vstack([np.c_[np.full(len(frames), i + 1), frames, w.at(frames / fps)] for i, w in enumerate(walks)])
        header = f"framerate: {fps} fps\nid frame x/m y/m"
        np.savetxt(folder / "walks.txt", rows[~np.isnan(rows[:, 2])], "%d %d %.3f %.3f", header=header)
        (folder / "scene.json").write_text(json.dumps(scene or {}))
        return analyze(folder / "walks.txt", "--scene", folder / "scene.json", "--only", "flows,groups")

    return run
