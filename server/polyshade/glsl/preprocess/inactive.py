"""The regions that conditionals switch off."""

from polyshade.glsl.preprocess.blocks import Placed, Visit
from polyshade.glsl.preprocess.branches import Branch
from polyshade.source.span import Span

Ranges = list[tuple[int, int]]


def inactive_spans(blocks: list[Placed], branches: list[Branch]) -> list[Span]:
    """A guarded header is all inactive when read again, so only what is off in every reading counts."""
    visits: dict[Visit, Ranges] = {placed.visit: [] for placed in blocks}
    for branch in branches:
        if branch.reached and not branch.taken:
            visits[branch.visit].append((branch.body.start, branch.body.end))
    by_file: dict[str, Ranges] = {}
    for visit, ranges in visits.items():
        by_file[visit.file] = _common(by_file[visit.file], ranges) if visit.file in by_file else ranges
    return [Span(file, start, end) for file, ranges in by_file.items() for start, end in ranges if start < end]


def _common(first: Ranges, second: Ranges) -> Ranges:
    return [(max(a, c), min(b, d)) for a, b in first for c, d in second if a < d and c < b]
