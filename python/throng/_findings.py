"""The results that are not runs."""

import html
import json
from collections.abc import Iterable
from typing import Any

from throng._library import lib, text
from throng._stored import Home, Stored


def words_as_html(answer: str, notes: Iterable[str]) -> str:
    items = "".join(f"<li>{html.escape(note)}</li>" for note in notes)
    return f"<p style='white-space: pre-line'>{html.escape(answer)}</p>" + (f"<ul>{items}</ul>" if items else "")


class Findings(Stored):
    """Of a validation or a comparison. `path` is the folder with its report."""

    passed: bool
    """The verdict. A comparison has none, and gives False."""
    answer: str
    notes: list[str]
    info: dict[str, Any]
    """Every figure, as `--json` prints it."""

    def __init__(self, home: Home, findings: Any) -> None:
        super().__init__(home)
        self.passed = findings.passed
        self.answer = text(findings.answer)
        self.notes = text(findings.notes).splitlines()
        self.info = json.loads(text(findings.json))
        lib.throng_findings_clear(findings)

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return "\n".join([self.answer, *(f"Note: {note}" for note in self.notes)])

    def _repr_html_(self) -> str:
        return words_as_html(self.answer, self.notes)


class Calibration(Findings):
    """`path` is the fitted scenario, and `passed` says that the fit holds on the held-out data."""


class Export(Stored):
    """A scenario, or another tool's input."""

    def __init__(self, home: Home, summary: str) -> None:
        super().__init__(home)
        self.summary = summary

    def __repr__(self) -> str:
        return self.summary
