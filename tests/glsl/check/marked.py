"""Reads the marked sources of `cases/`.

A case starts with `==== title | stage [target] [partial]`. Each marked line holds one whole mistake, so the source
without those lines is the valid neighbour. `(glslang accepts)` after a mark, or `(glslang refuses)` after a title,
says that we knowingly differ from glslang; `python -m tests.oracle.marked` compares all the rest with it.
"""

import re
from pathlib import Path
from typing import NamedTuple

from tests.marks import MARK

FOLDER = Path(__file__).parent / "cases"


class Case(NamedTuple):
    title: str
    stage: str | None
    target: str
    partial: bool
    source: str

    @property
    def mistakes(self):
        return [line for line in self.source.splitlines() if MARK.search(line)]

    def with_only(self, *kept):
        """The source without its other mistakes."""
        return "".join(f"{line}\n" for line in self.source.splitlines() if line in kept or not MARK.search(line))


def cases():
    for path in sorted(FOLDER.glob("*.txt")):
        _, *parts = re.split(r"^==== (.*) \| (.*)\n", path.read_text("utf-8"), flags=re.MULTILINE)
        for title, settings, source in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
            stage, *words = settings.split()
            target = next((word for word in words if word != "partial"), "opengl")
            yield Case(f"{path.stem}: {title}", None if stage == "any" else stage, target, "partial" in words, source)
