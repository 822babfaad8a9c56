"""Keeps the interfaces of files until something that they were made from changes. Any thread may ask."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING

from polyshade.source.cache import Cache
from polyshade.source.records import NamedTuple
from polyshade.workspace.record import Analysis
from polyshade.workspace.store import Work
from polyshade.workspace.tree import Tree

if TYPE_CHECKING:
    from polyshade.workspace.programs.shaders import FileShaders

_KEPT_FILES = 2000
_KEPT_CHARACTERS = 400_000
_LEAST_WEIGHT = _KEPT_CHARACTERS // 8


class _Known(NamedTuple):
    shaders: FileShaders
    reads: frozenset[str]


class _Recent(NamedTuple):
    analysis: Analysis | None
    """`None` once it is out of date."""
    work: Work
    reads: frozenset[str]
    size: int


class Interfaces:
    def __init__(self, tree: Tree, analyse: Callable[[str, set[str]], Analysis]) -> None:
        self._tree = tree
        self._analyse = analyse
        self._known: Cache[str, _Known] = Cache(_KEPT_FILES)
        # A shader is analysed for its partner's sake and for its own, and the second time should be cheap.
        self._recent: Cache[str, _Recent] = Cache(_KEPT_CHARACTERS, lambda _, one: max(one.size, _LEAST_WEIGHT))
        self.changes = 0
        """What was begun before a change is not kept, since it may have read the old text."""

    def outdate(self, changed: Collection[str] | None) -> None:
        """`None` stands for everything."""
        self.changes += 1
        for file, known in self._known.items():
            if changed is None or not known.reads.isdisjoint(changed):
                self._known.discard(file)
        for file, recent in self._recent.items():
            if changed is None or not recent.reads.isdisjoint(changed):
                self._recent.put(file, recent._replace(analysis=None))

    def earlier(self, file: str) -> Work:
        recent = self._recent.get(file)
        return recent.work if recent else Work()

    def note(self, analysis: Analysis, work: Work, reads: set[str], changes: int) -> None:
        """`changes` is as it was when the analysis began."""
        units = [*analysis.units, *[unit for _, inner in analysis.regions for unit in inner.units]]
        size = sum(len(unit.expansion.text) for unit in units)
        with self._tree.lock:
            if units and changes == self.changes:
                self._recent.put(analysis.file, _Recent(analysis, work, frozenset(reads), size))

    def release(self, file: str) -> None:
        """Frees its trees; its interface stays."""
        self._recent.discard(file)

    def of(self, file: str, reads: set[str]) -> FileShaders:
        """Adds all that they were made from to `reads`."""
        from polyshade.workspace.programs.extraction import shaders_of

        while True:
            changes = self.changes
            known = self._known.get(file)
            if known is None:
                recent = self._recent.get(file)
                own = set(recent.reads) if recent and recent.analysis else {file}
                analysis = recent.analysis if recent and recent.analysis else self._analyse(file, own)
                known = _Known(shaders_of(analysis), frozenset(own))
            with self._tree.lock:
                # After a change in between, whoever asks would not be told that this is out of date.
                if changes == self.changes:
                    reads.update(known.reads)
                    return self._known.put(file, known).shaders


def listing_read(folder: str) -> str:
    """Among the files that a check read, this stands for the names in a folder."""
    return f"<names>{folder}"
