"""A stretch of GLSL or isl inside a file of another language, and the way between its offsets and the host's."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Literal

from polyshade.glsl.dialect import Config, Stage
from polyshade.isl.document import IslOptions
from polyshade.source.diagnostic import Diagnostic, Fix
from polyshade.source.records import NamedTuple
from polyshade.source.span import Edit, Span

Quoting = Mapping[str, str | None]
"""How a literal spells the characters that it cannot hold as they are; None where it has no way."""


class Run(NamedTuple):
    """The region's text from `start` to `end` comes from the host's text from `host_start` to `host_end`."""

    start: int
    end: int
    host_start: int
    host_end: int
    kind: Literal["verbatim", "escape", "hole", "added"]
    """`added` text is in no host: it completes a fragment."""
    quoting: Quoting


class Region(NamedTuple):
    """
    Analyse `text` under the host's file name, with `isl_options` or `glsl_config(...)`. Every span that comes out is
    then in the region's offsets; `diagnostics`, `span_to_host` and `edit_to_host` move them to the host's.
    """

    file: str
    language: Literal["glsl", "isl"]
    text: str
    runs: tuple[Run, ...]
    """In order, without gaps in `text`; never empty."""
    name: str = ""
    """The variable or property that the string is given to, if any."""
    reader: str | None = None
    implicit_parameters: bool = False
    stage: Stage | None = None
    partial: bool = False
    """An engine or a hole may add GLSL that we do not see."""
    unsure: tuple[tuple[int, int], ...] = ()
    """Ranges of `text` whose reading rests on a guess about a hole, so nothing is reported there."""
    doubted: frozenset[str] = frozenset()
    """Codes that unseen text could make wrong anywhere."""

    @property
    def span(self) -> Span:
        """In the host."""
        return Span(self.file, self.runs[0].host_start, self.runs[-1].host_end)

    @property
    def holes(self) -> tuple[tuple[int, int], ...]:
        """Ranges of `text` that stand for interpolated text."""
        return tuple((run.start, run.end) for run in self.runs if run.kind == "hole")

    @property
    def isl_options(self) -> IslOptions:
        return IslOptions(self.reader, self.implicit_parameters, self.holes)

    def glsl_config(self, config: Config) -> Config:
        """`config`, which settings give for the host file, with what the host says about this string."""
        return config._replace(stage=self.stage or config.stage, partial=self.partial or config.partial)

    def from_host(self, offset: int) -> int | None:
        """None for a cursor that is outside the region, between two of its literals, or within a hole."""
        after = bisect_right(self.runs, offset, key=lambda run: run.host_start)
        for run in reversed(self.runs[max(after - 2, 0) : after]):
            if run.kind == "added" or offset > run.host_end:
                continue
            if run.kind == "verbatim" or offset == run.host_start:
                return run.start + offset - run.host_start
            if offset == run.host_end:
                return run.end
            return run.start if run.kind == "escape" else None
        return None

    def to_host(self, start: int, end: int) -> Span:
        first = self._run_from(start)
        host_start = _within(first, start) if first.kind == "verbatim" or start >= first.end else first.host_start
        if end <= start:
            return Span(self.file, host_start, host_start)
        return Span(self.file, host_start, max(host_start, _within(self._run_up_to(end), end)))

    def span_to_host(self, span: Span) -> Span:
        """A span of another file, such as a header, stays as it is."""
        return self.to_host(span.start, span.end) if span.file == self.file else span

    def is_written(self, span: Span) -> bool:
        """Whether the user wrote some of this span as GLSL or isl: it is not all hole or added text."""
        if span.file != self.file:
            return True
        return any(run.kind in ("verbatim", "escape") for run in self.runs_of(span))

    def edit_to_host(self, edit: Edit) -> Edit | None:
        """None if the edit would break the host: it crosses a quote or a hole, or the literal cannot spell it."""
        if edit.span.file != self.file:
            return edit
        runs = self.runs_of(edit.span)
        if edit.span.start < edit.span.end and any(run.kind in ("hole", "added") for run in runs):
            return None
        if any(left.host_end != right.host_start for left, right in pairwise(runs)):
            return None
        parts = [runs[0].quoting.get(character, character) for character in edit.text]
        if None in parts or runs[0].kind == "added":
            return None
        return Edit(self.span_to_host(edit.span), "".join(filter(None, parts)))

    def diagnostics(self, found: Iterable[Diagnostic]) -> list[Diagnostic]:
        """Those that hold whatever the holes contain, in the host's offsets."""
        return [self._moved(diagnostic) for diagnostic in found if self._is_sure(diagnostic)]

    def runs_of(self, span: Span) -> tuple[Run, ...]:
        first = max(bisect_right(self.runs, span.start, key=_start) - 1, 0)
        return self.runs[first : max(bisect_left(self.runs, span.end, key=_start), first + 1)]

    def _is_sure(self, diagnostic: Diagnostic) -> bool:
        if diagnostic.code in ("limit-exceeded", "internal-error"):
            return True
        if diagnostic.code in self.doubted:
            return False
        spans = [diagnostic.span, *(related.span for related in diagnostic.related)]
        own = [span for span in spans if span.file == self.file]
        return not any(start <= span.end and span.start <= end for span in own for start, end in self.unsure)

    def _moved(self, diagnostic: Diagnostic) -> Diagnostic:
        fixes = []
        for fix in diagnostic.fixes:
            edits = tuple(filter(None, map(self.edit_to_host, fix.edits)))
            if len(edits) == len(fix.edits):
                fixes.append(Fix(fix.title, edits, fix.safe))
        related = tuple(note._replace(span=self.span_to_host(note.span)) for note in diagnostic.related)
        return diagnostic._replace(span=self.span_to_host(diagnostic.span), related=related, fixes=tuple(fixes))

    def _run_from(self, offset: int) -> Run:
        return self.runs[max(bisect_right(self.runs, offset, key=_start) - 1, 0)]

    def _run_up_to(self, offset: int) -> Run:
        return self.runs[max(bisect_left(self.runs, offset, key=_start) - 1, 0)]


def _start(run: Run) -> int:
    return run.start


def _within(run: Run, offset: int) -> int:
    return min(run.host_start + offset - run.start, run.host_end) if run.kind == "verbatim" else run.host_end
