"""The regions that conditionals switch off."""

import re

from polyshade.glsl.preprocess.blocks import Placed, Visit
from polyshade.source.span import Span

_LINE_END = re.compile(r"\r\n?|\n|\Z")

Ranges = list[tuple[int, int]]


def inactive_spans(blocks: list[Placed], sources: dict[str, str]) -> list[Span]:
    """A guarded header is all inactive when read again, so only what is off in every reading counts."""
    visits: dict[Visit, list[Placed]] = {}
    for placed in blocks:
        visits.setdefault(placed.visit, []).append(placed)
    by_file: dict[str, Ranges] = {}
    for visit, own in visits.items():
        ranges = _ranges(own, sources[visit.file])
        by_file[visit.file] = _common(by_file[visit.file], ranges) if visit.file in by_file else ranges
    return [Span(file, start, end) for file, ranges in by_file.items() for start, end in ranges if start < end]


def _ranges(blocks: list[Placed], text: str) -> Ranges:
    ranges = []
    start: int | None = None
    nested = 0
    for placed in blocks:
        for branch in placed.block.branches:
            if start is not None:
                if branch.word.startswith("if") or nested:
                    nested += branch.word.startswith("if") - (branch.word == "endif")
                    continue
                sign = placed.start + branch.start
                ranges.append((start, start + len(text[start:sign].rstrip(" \t"))))
            line_end = _LINE_END.search(text, placed.start + branch.end)
            start = None if branch.active or line_end is None else line_end.end()
    return ranges if start is None else [*ranges, (start, len(text))]


def _common(first: Ranges, second: Ranges) -> Ranges:
    return [(max(a, c), min(b, d)) for a, b in first for c, d in second if a < d and c < b]
