"""How many lines of a file were checked, and why the others were not."""

from __future__ import annotations

import re
from collections.abc import Sequence

from polyshade.glsl.lexing import without_comments
from polyshade.source.limits import LimitExceeded
from polyshade.source.lines import LineIndex
from polyshade.source.records import NamedTuple
from polyshade.source.span import Span
from polyshade.workspace import embedded
from polyshade.workspace.builds.build import Hole
from polyshade.workspace.files.languages import Language, suffix_of
from polyshade.workspace.files.sources import Source


class Gap(NamedTuple):
    """Lines count from 1, and the last is included."""

    line: int
    end_line: int
    reason: str
    remedy: str


class Coverage(NamedTuple):
    lines: int
    """Of code: neither blank nor only a comment."""
    checked: int
    holes: Sequence[Gap]

    def as_json(self) -> dict[str, object]:
        return {**self._asdict(), "holes": [gap._asdict() for gap in self.holes]}


def coverage_of(source: Source, language: Language, holes: Sequence[Hole]) -> Coverage:
    lines, code = source.lines, _code_lines(source, language)
    gaps = dict.fromkeys(Gap(*_lines_of(lines, span), reason, remedy) for span, reason, remedy in holes)
    unchecked = {line for gap in gaps for line in range(gap.line, gap.end_line + 1)}
    return Coverage(len(code), len(code - unchecked), list(gaps))


def of_file_left_out(source: Source) -> Coverage:
    suffix = suffix_of(source.file)
    remedy = f'add suffixes = {{ "{suffix}" = "glsl" }} to the settings' if suffix else "name the file"
    hole = Hole(Span(source.file, 0, len(source.text)), "it looks like a shader, but a walk does not take it", remedy)
    return coverage_of(source, "glsl", [hole])


def _lines_of(lines: LineIndex, span: Span) -> tuple[int, int]:
    return lines.line_of(span.start) + 1, lines.line_of(max(span.start, span.end - 1)) + 1


def _code_lines(source: Source, language: Language) -> set[int]:
    if source.problem:
        # Nothing is known of it, and it must not count as fully checked.
        return {1}
    if language != "host":
        return {source.lines.line_of(start) + 1 for start in _code_starts(source.text, language)}
    try:
        regions = embedded.regions(source.file, source.text)
    except LimitExceeded:
        return {1}
    return {
        source.lines.line_of(region.to_host(start, start + 1).start) + 1
        for region in regions
        for start in _code_starts(region.text, region.language)
    }


def _code_starts(text: str, language: Language) -> list[int]:
    if language == "glsl":
        return [line.start() for line in re.finditer(r"\S[^\r\n]*", without_comments(text))]
    return [line.start() for line in re.finditer(r"\S[^\r\n]*", text) if not line[0].startswith("#")]
