"""Speaks web/vr/protocol.ts to `throng vr` in place of the page, and reads what was recorded."""

import csv
import json
import struct
import time
from collections import namedtuple

import numpy as np
from served import PATIENCE_S
from websockets.sync.client import connect

STATES = ["idle", "applaud", "startled", "shuffle", "walk", "run", "turn", "fallen"]
RECORD = np.dtype(
    [
        ("id", "<i4"),
        ("at", "<f4", 2),
        ("z", "<f4"),
        ("heading", "<u2"),
        ("speed", "<u2"),
        ("slot", "<u2"),
        ("state", "u1"),
        ("", "u1"),
    ]
)
Frame = namedtuple("Frame", "time_s at people")


def parse_frame(data):
    time_s, x, y, count = struct.unpack_from("<dddI", data)
    people = np.frombuffer(data, RECORD, offset=32)
    assert len(people) == count
    return Frame(time_s, people["at"] + np.array([x, y]), people)


class Tab:
    """One connection. Frames are collected in `frames`, and other messages wait to be asked for."""

    def __init__(self, server):
        address = f"ws://{server.host}:{server.port}/socket"
        self.socket = connect(address, origin=server.origin, proxy=None, max_queue=None, max_size=None).__enter__()
        self.frames, self.waiting, self.correction = [], [], 0

    def send(self, kind, **fields):
        self.socket.send(json.dumps({"type": kind, **fields}))

    def _receive(self):
        data = self.socket.recv(PATIENCE_S)
        if isinstance(data, bytes):
            self.frames.append(parse_frame(data))
        else:
            self.waiting.append(json.loads(data))

    def expect(self, *kinds):
        """The first message of one of these kinds."""
        while not (found := [message for message in self.waiting if message["type"] in kinds]):
            assert not any(message["type"] in ("fault", "busy") for message in self.waiting), self.waiting
            self._receive()
        self.waiting.remove(found[0])
        return found[0]

    def settle(self):
        """Returns the server's clock, once it has handled all that was sent."""
        self.send("ping", page_ms=0)
        return self.expect("pong")["server_s"]

    def begin(self, device="desktop", first_place=None):
        """A first place is sent at once, so that the crowd has hardly moved by then, however slow the answer is."""
        self.trial = self.expect("trial")
        self.at, self.time_s = np.array(self.trial["start"]["at"], float), 0
        self.frames, self.correction = [], 0
        self.send("begin", device=device)
        if first_place:
            self.pose(0, first_place)
        self.origin_s = self.expect("start")["origin_s"]
        return self.trial

    def pose(self, time_s, at, **more):
        pose = {"time_s": time_s, "at": list(at), "heading_deg": 0, "head": [*at, 1.6, 10, -5, 0], **more}
        self.send("poses", correction=self.correction, poses=[pose])
        self.at, self.time_s = np.array(at, float), time_s

    def watch(self, until_s):
        """Waits for the crowd's frame of that time."""
        while not self.frames or self.frames[-1].time_s < until_s - 1e-6:
            self._receive()

    def walk(self, *points, speed=8, step_s=0.05):
        """Goes from point to point. It keeps just ahead of the server's clock, however slow the machine is."""
        for point in points:
            start, steps = self.at, max(round(np.linalg.norm(point - self.at) / speed / step_s), 1)
            for step in range(1, steps + 1):
                time.sleep(max(self.time_s - (self.settle() - self.origin_s) - 3, 0))
                self.pose(self.time_s + step_s, start + (point - start) * step / steps)
        self.settle()

    def stop(self):
        """Ends the trial, and asks for the next."""
        self.send("stop")
        end = self.expect("end")
        self.send("next")
        return end

    def close(self):
        self.socket.close()


def rows(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def events(trial, *types):
    """(time, type, name) for each of those types."""
    return [(float(e["time_s"]), e["type"], e["name"]) for e in rows(trial / "events.csv") if e["type"] in types]


def paths(trial):
    """The rows of trajectories.txt as id, frame, x and y: the crowd's, and the participant's."""
    table = np.loadtxt(trial / "trajectories.txt", ndmin=2)[:, :4]
    own = table[:, 0] == json.loads((trial / "trial.json").read_text())["participant_id"]
    return table[~own], table[own]
