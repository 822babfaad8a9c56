"""Keeps analyses and reports until something that they read changes, in bounded memory."""

from __future__ import annotations

from collections.abc import Callable, Collection, Container, Iterable
from typing import TYPE_CHECKING

from polyshade.source.records import NamedTuple
from polyshade.workspace.record import Analysis, Report

if TYPE_CHECKING:
    from polyshade.glsl.unit import Unit
    from polyshade.isl.document import Document

# For files that are not open. Trees take some hundred bytes for each character.
_KEPT_ANALYSES = 24
_KEPT_CHARACTERS = 500_000


class Work(NamedTuple):
    """What the next analysis of a text can reuse."""

    units: tuple[Unit, ...] = ()
    document: Document | None = None
    regions: tuple[Work, ...] = ()


class _Entry(NamedTuple):
    analysis: Analysis | None
    """`None` once it is out of date."""
    work: Work | None
    size: int
    includers: tuple[str, ...]


class Store:
    def __init__(self, open_files: Container[str], on_change: Callable[[Collection[str] | None], None]) -> None:
        """`on_change` is told all that is outdated, with `None` for everything."""
        self._on_change = on_change
        self._open = open_files
        self._entries: dict[str, _Entry] = {}
        self._reports: dict[str, Report] = {}
        self._reads: dict[str, set[str]] = {}
        self._readers: dict[str, set[str]] = {}
        self._still_reading: dict[str, set[str]] = {}
        """The sets of the analyses that are kept, to which proving adds."""

    def analysis(self, file: str) -> Analysis | None:
        entry = self._entries.pop(file, None)
        if entry is None:
            return None
        self._entries[file] = entry
        return entry.analysis

    def earlier(self, file: str) -> Work:
        entry = self._entries.get(file)
        return entry.work if entry and entry.work else Work()

    def report(self, file: str) -> Report | None:
        return self._reports.get(file)

    def keep(self, analysis: Analysis, work: Work | None, reads: set[str]) -> None:
        size = len(analysis.source.text) + sum(len(unit.expansion.text) for unit in analysis.units)
        self._entries.pop(analysis.file, None)
        self._entries[analysis.file] = _Entry(analysis, work, size, analysis.includers)
        self._note(analysis.file, reads)
        self._still_reading[analysis.file] = reads
        # Typing in a header checks its includers again, so their work is worth as much as an open file's.
        wanted = {shader for file, entry in self._entries.items() if file in self._open for shader in entry.includers}
        closed = [file for file in self._entries if file not in self._open and file not in wanted]
        total = sum(self._entries[file].size for file in closed)
        for count, file in enumerate(closed[:-1]):
            if len(closed) - count <= _KEPT_ANALYSES and total <= _KEPT_CHARACTERS:
                break
            total -= self._entries.pop(file).size

    def keep_report(self, file: str, report: Report, reads: set[str]) -> None:
        self._reports[file] = report
        self._note(file, reads)

    def reads_of(self, file: str) -> set[str]:
        return self._reads.get(file, set())

    def has(self, file: str) -> bool:
        return file in self._entries

    def release(self, file: str) -> None:
        self._entries.pop(file, None)

    def _note(self, file: str, reads: set[str]) -> None:
        self._reads.setdefault(file, set()).update(reads)
        for read in reads:
            self._readers.setdefault(read, set()).add(file)

    def outdate(self, changed: Iterable[str]) -> set[str]:
        """Drops what read these, and what read that in turn; gives the files concerned."""
        self._note_late_reads()
        stale: set[str] = set()
        pending = list(changed)
        self._on_change(pending)
        while pending:
            for file in self._readers.pop(pending.pop(), ()):
                if file not in stale:
                    stale.add(file)
                    pending.append(analysis_of(file))
        for file in stale:
            self._drop(file)
        return stale

    def _note_late_reads(self) -> None:
        for file, reads in list(self._still_reading.items()):
            self._note(file, reads - self._reads.get(file, set()))
            if file not in self._entries:
                del self._still_reading[file]

    def adopt_work(self, other: Store) -> None:
        for file, entry in other._entries.items():
            if entry.work and file not in self._entries:
                self._entries[file] = entry._replace(analysis=None)

    def outdate_all(self) -> set[str]:
        self._on_change(None)
        return self.outdate(list(self._readers))

    def _drop(self, file: str) -> None:
        self._reports.pop(file, None)
        self._still_reading.pop(file, None)
        if entry := self._entries.get(file):
            self._entries[file] = entry._replace(analysis=None)
        for read in self._reads.pop(file, ()):
            readers = self._readers.get(read, set())
            readers.discard(file)
            if not readers:
                self._readers.pop(read, None)


def analysis_of(file: str) -> str:
    """Among the files that an analysis read, this stands for another file's analysis."""
    return f"<analysis>{file}"
