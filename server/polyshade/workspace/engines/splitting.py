"""Shares out the text of a file, and of the files that it includes, among the sections that its markers start."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from polyshade.glsl.dialect import Stage
from polyshade.glsl.lexing import blank, code_of
from polyshade.source.limits import INCLUDE_DEPTH
from polyshade.source.records import NamedTuple
from polyshade.workspace.engines.matching import Subject, compiled, trimmed
from polyshade.workspace.engines.model import Engine, Marker
from polyshade.workspace.engines.rewriting import Gap, Prepared
from polyshade.workspace.files.stage_names import stage_called

INCLUDE_LINE = r'^[ \t]*#[ \t]*include[ \t]*(?:"([^"\n]+)"|<([^>\n]+)>|([\w./-]+\.\w+))'
_MOST_FILES = 2000

Ranges = dict[str, list[tuple[int, int]]]
"""By file."""


class Share(NamedTuple):
    """What belongs to one section."""

    marker: Marker
    name: str
    stage: Stage | None
    ranges: Ranges
    heading: tuple[str, int, int]
    """The file, start and end of its first marker."""


class Splitter:
    def __init__(self, engine: Engine, find: Callable[[str, str], Prepared | None]) -> None:
        self._engine = engine
        self._find = find
        self._head: Ranges = {}
        self._shares: dict[object, Share] = {}
        self._current = self._head
        self._files_read = 0
        self.marked: dict[str, Prepared] = {}
        """The files that hold markers, or include one that does."""

    def split(self, whole: Prepared) -> list[Share]:
        self._read(whole, ())
        shares = list(self._shares.values())
        for share in shares if self._engine.shared_head else ():
            for file, ranges in self._head.items():
                share.ranges.setdefault(file, []).extend(ranges)
        return shares

    def left_out(self, whole: Prepared) -> list[Gap]:
        """Code before the first marker, if that goes to no section."""
        code = "" if self._engine.shared_head else code_of(only(whole, self._head).text)
        if not code.strip():
            return []
        return [Gap(len(code) - len(code.lstrip()), len(code.rstrip()), "this text belongs to no section")]

    def _read(self, prepared: Prepared, way: tuple[tuple[str, int, int], ...]) -> None:
        """`way` holds the `#include` lines that lead here, which every section that starts here needs."""
        file, done = prepared.file, 0
        self._files_read += 1
        for start, end, match, marker in sorted(self._events(Subject(prepared.text)), key=lambda event: event[0]):
            if start < done:
                continue
            self._current.setdefault(file, []).append((done, start if marker else end))
            done = end
            if marker:
                self.marked[file] = prepared
                self._current = self._share(marker, match, (file, start, end)).ranges
                for outer, first, last in way:
                    self._current.setdefault(outer, []).append((first, last))
            elif len(way) < INCLUDE_DEPTH and self._files_read < _MOST_FILES:
                header = self._find(match[1] or match[2] or match[3], file)
                if header and header.file != file and all(header.file != outer for outer, _, _ in way):
                    self._read(header, (*way, (file, start, end)))
                    if header.file in self.marked:
                        self.marked[file] = prepared
        self._current.setdefault(file, []).append((done, len(prepared.text)))

    def _events(self, subject: Subject) -> Iterator[tuple[int, int, re.Match[str], Marker | None]]:
        for marker in self._engine.sections:
            for match in subject.matches(marker.pattern) if marker.pattern else ():
                yield *trimmed(match), match, marker
        if self._engine.sections_span_includes and "include" in subject.text:
            for match in compiled(INCLUDE_LINE).finditer(subject.code):
                yield *trimmed(match), match, None

    def _share(self, marker: Marker, match: re.Match[str], heading: tuple[str, int, int]) -> Share:
        groups = match.groupdict()
        stage = marker.stage or stage_called(groups.get("stage") or "")
        key = (marker.kind, stage) if self._engine.joins_sections else heading
        return self._shares.setdefault(key, Share(marker, (groups.get("name") or "").strip(), stage, {}, heading))


def only(prepared: Prepared, ranges: Ranges, blanked: str = "") -> Prepared:
    """With blanks for all between and before the ranges. It ends where they do, since files have up to a hundred.

    `blanked` is the whole text as blanks, if that is at hand.
    """
    kept = sorted(ranges.get(prepared.file, ()))
    pieces: list[str] = []
    text, done = prepared.text, 0
    for start, end in kept:
        if end > done:
            pieces += blanked[done:start] or blank(text[done:start]), text[max(start, done) : end]
            done = end
    gaps = tuple(gap for gap in prepared.gaps if any(start <= gap.start < end for start, end in kept))
    return prepared._replace(text="".join(pieces), gaps=gaps)
