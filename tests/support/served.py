"""A command that serves a page, running in the background."""

import http.client
import json
import re
import signal
import ssl
import subprocess
import tempfile
import time
from collections import namedtuple
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

PATIENCE_S = 180
Reply = namedtuple("Reply", "status headers body")


def wait_for(condition):
    """Returns what the condition gives, once that is true."""
    until = time.monotonic() + PATIENCE_S
    while not (found := condition()):
        assert time.monotonic() < until
        time.sleep(0.05)
    return found


class Served:
    """Starts the command on a free port and waits for its address. As a context it kills what is still running."""

    def __init__(self, binary, *arguments, **options):
        self._folder = tempfile.TemporaryDirectory()
        self._log = Path(self._folder.name) / "log"
        words = [str(word) for word in arguments]
        words += [] if "--port" in words else ["--port", "0"]
        with self._log.open("w") as log:
            self.process = subprocess.Popen([binary, *words], stdout=log, stderr=log, **options)
        until = time.monotonic() + PATIENCE_S
        while not (found := re.search(r"^Open (\S+)\n", self.output(), re.MULTILINE)):
            if self.process.poll() is not None or time.monotonic() > until:
                self.process.kill()
                raise AssertionError(f"the server did not start: {self.output()}")
            time.sleep(0.02)
        self.url = found[1]
        parts = urlsplit(self.url)
        self.origin, self.host, self.port = f"{parts.scheme}://{parts.netloc}", parts.hostname, parts.port
        self.token = parse_qs(parts.query).get("token", [None])[0]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self._folder.cleanup()

    def output(self):
        """What it has printed so far, on both streams."""
        return self._log.read_text()

    def request(self, method, path, body=None, headers=None):
        """Gives no token unless the headers or the path do."""
        if self.origin.startswith("https"):
            connection = http.client.HTTPSConnection(
                self.host, self.port, timeout=PATIENCE_S, context=ssl._create_unverified_context()
            )
        else:
            connection = http.client.HTTPConnection(self.host, self.port, timeout=PATIENCE_S)
        try:
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())
        finally:
            connection.close()

    def _ask(self, method, path, body, status):
        reply = self.request(method, path, body, {"Authorization": f"Bearer {self.token}"} if self.token else {})
        assert reply.status == status, reply.body
        return json.loads(reply.body) if reply.headers["Content-Type"] == "application/json" else reply.body

    def get(self, path, status=200):
        """The answer, parsed if it is JSON and else as bytes."""
        return self._ask("GET", path, None, status)

    def post(self, path, value, status=200):
        return self._ask("POST", path, json.dumps(value), status)

    def stop(self, how=signal.SIGTERM, status=0):
        """Signals it, checks how it ends, and returns its output."""
        self.process.send_signal(how)
        expected = -signal.SIGKILL if how == signal.SIGKILL else status
        assert self.process.wait(PATIENCE_S) == expected, self.output()
        return self.output()
