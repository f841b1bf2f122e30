"""`throng models`, and fetching the weights from a stand-in for the hub on this machine."""

import filecmp
import os
import re
import signal
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from program import with_real_networks


def places(listing):
    """The place of each file of weights, by the path that it has on the hub."""
    return {path: Path(place) for place, path in re.findall(r"place: (.*)\n +from: +\w+://[^/]+(/.*)", listing)}


@pytest.fixture(scope="module")
def real(throng):
    found = places(throng("models", env=with_real_networks()).stdout)
    assert all(place.exists() for place in found.values()), "the weights are missing; run throng models --fetch"
    return found


@pytest.fixture
def hub(real):
    """Redirects, as the hub does. `fault` is how the transfer goes wrong."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if not self.path.startswith("/store"):
                self.send_response(404 if server.fault == "absent" else 302)
                self.send_header("Location", "/store" + self.path)
                return self.end_headers()
            server.sent.append(self.path)
            content = real[self.path.removeprefix("/store")].read_bytes()
            self.send_response(200)
            self.send_header("Content-Length", len(content))
            self.end_headers()
            self.wfile.write(b"?" * 1000 if server.fault == "altered" else content[:1000])
            server.begun.set()
            server.may_go_on.wait()
            if server.fault != "cut":
                self.wfile.write(content[1000:])

        def log_message(self, *words):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.fault, server.sent, server.begun, server.may_go_on = None, [], threading.Event(), threading.Event()
        server.handle_error = lambda *request: None
        server.may_go_on.set()
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.may_go_on.set()
        server.shutdown()


@pytest.fixture
def environment(hub, tmp_path):
    kept = {name: value for name, value in os.environ.items() if not re.match(r"(?i)THRONG_MODELS|.*_proxy", name)}
    return {**kept, "XDG_CACHE_HOME": str(tmp_path), "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}"}


def large_files(folder):
    return [path for path in folder.rglob("*") if path.is_file() and path.stat().st_size > 500]


def test_the_list_gives_place_size_and_licence_and_fetches_nothing(throng, environment, hub, tmp_path):
    listing = throng("models", env=environment).stdout
    assert "facebook/detr-resnet-50: 167 MB, Apache-2.0, missing" in listing
    assert {place.parent for place in places(listing).values()} == {tmp_path / "throng" / "models"}
    assert (hub.sent, list(tmp_path.iterdir())) == ([], [])


def test_two_processes_fetch_each_file_once_and_a_damaged_one_is_fetched_again(binary, throng, environment, hub, real):
    both = [subprocess.Popen([binary, "models", "--fetch"], env=environment, stdout=subprocess.PIPE) for _ in range(2)]
    listings = [process.communicate()[0].decode() for process in both]
    assert [listing.count("present") for listing in listings] == [2, 2]
    assert len(hub.sent) == 2
    fetched = places(listings[0])
    with list(fetched.values())[1].open("r+b") as file:
        file.write(b"damage")
    assert throng("models", env=environment).stdout.count("present") == 1
    throng("models", "--fetch", env=environment)
    assert len(hub.sent) == 3
    for path, place in fetched.items():
        assert filecmp.cmp(place, real[path], shallow=False)
        place.unlink()


@pytest.mark.parametrize(
    ("fault", "words"), [("absent", "status 404"), ("cut", "cannot be fetched"), ("altered", "wrong SHA-256")]
)
def test_a_failed_transfer_leaves_nothing(throng, environment, hub, tmp_path, fault, words):
    hub.fault = fault
    complaint = throng("models", "--fetch", env=environment, status=1).stderr
    assert words in complaint
    assert complaint.count("\n") == 1
    assert large_files(tmp_path) == []


def test_with_no_connection_the_error_says_how_to_bring_the_weights(throng, environment, hub):
    hub.shutdown()
    hub.server_close()
    assert "where there is a connection" in throng("models", "--fetch", env=environment, status=1).stderr


def test_an_analysis_that_cannot_fetch_tries_once_says_so_and_finishes(throng, environment, hub, vtest, tmp_path):
    hub.fault = "cut"
    done = throng("analyze", vtest, "--frames", 20, "--only", "counts", "-o", tmp_path / "run", env=environment)
    assert "throng models --fetch" in done.stdout + done.stderr
    assert len(hub.sent) == 1


@pytest.mark.parametrize("analyses", [False, True])
def test_ctrl_c_leaves_nothing(binary, environment, hub, vtest, tmp_path, analyses):
    hub.may_go_on.clear()
    words = ["analyze", vtest, "-o", tmp_path / "run"] if analyses else ["models", "--fetch"]
    process = subprocess.Popen([binary, *words], env=environment, stderr=subprocess.PIPE)
    assert hub.begun.wait(120)
    process.send_signal(signal.SIGINT)
    hub.may_go_on.set()
    assert b"interrupted" in process.communicate()[1]
    assert large_files(tmp_path) == []


def test_a_folder_of_ones_own_gets_only_what_it_lacks(throng, environment, hub, real, tmp_path):
    own, (larger, smaller) = tmp_path / "own", real.values()
    own.mkdir()
    (own / larger.name).symlink_to(larger)
    throng("models", "--fetch", env={**environment, "THRONG_MODELS": str(own)})
    assert len(hub.sent) == 1
    assert not (tmp_path / "throng").exists()
    (own / smaller.name).unlink()
