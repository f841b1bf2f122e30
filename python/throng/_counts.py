"""The people in photographs."""

import os
from typing import Any

import pandas as pd

from throng._findings import words_as_html
from throng._library import ffi, lib, text
from throng._stored import Home, Stored

INTERVAL = ["count", "low", "high"]


def _interval(people: Any) -> list[float]:
    return [people.count, people.low, people.high]


class Counts(Stored):
    """`path` is the folder with the marked pictures and report.html. An interval holds nine times in ten."""

    photos: pd.DataFrame
    """A row for each picture. One that could not be counted has a `problem`, and NaN for its count."""
    zones: pd.DataFrame
    """A row for each picture and each zone of the scene."""
    notes: list[str]

    def __init__(self, home: Home, counts: Any) -> None:
        super().__init__(home)
        photos, zones = [], []
        for photo in counts.photos[0 : counts.photo_count]:
            file = os.fsdecode(ffi.string(photo.file))
            photos.append([file, *_interval(photo.people), text(photo.problem) if photo.problem else None])
            for zone in photo.zones[0 : photo.zone_count] if photo.zone_count else []:
                zones.append([file, text(zone.name), *_interval(zone.people), zone.area_m2])
        self.photos = pd.DataFrame(photos, columns=["file", *INTERVAL, "problem"])
        self.zones = pd.DataFrame(zones, columns=["file", "zone", *INTERVAL, "area_m2"])
        self.notes = text(counts.notes).splitlines()
        lib.throng_counts_clear(counts)

    def __repr__(self) -> str:
        return "\n".join([repr(self.photos), *(f"Note: {note}" for note in self.notes)])

    def _repr_html_(self) -> str:
        return str(self.photos.to_html(index=False)) + words_as_html("", self.notes)
