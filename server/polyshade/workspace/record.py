"""What the workspace knows about one file."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from polyshade.source.diagnostic import Diagnostic, Related
from polyshade.source.records import NamedTuple
from polyshade.source.span import Span
from polyshade.source.wording import counted
from polyshade.workspace.builds.build import Aspect, Hole, Outcome, Tried
from polyshade.workspace.files.languages import Language
from polyshade.workspace.files.sources import Source
from polyshade.workspace.settings import Settings

if TYPE_CHECKING:
    from polyshade.glsl.unit import Unit
    from polyshade.isl.document import Document
    from polyshade.workspace.embedded.region import Region

Cancelled = Callable[[], bool]

_MOST_RELATED = 5


class Cell(NamedTuple):
    """What surrounds one cell of a notebook."""

    earlier: tuple[str, ...]
    later: tuple[str, ...]
    language: str


class Embedded(NamedTuple):
    """The analysis is that of the region's own text, in its offsets."""

    region: Region
    analysis: Analysis


class Report(NamedTuple):
    """All that checking a file gave, without the trees."""

    diagnostics: list[Diagnostic]
    includers: tuple[str, ...]
    """The shaders through which a header was checked."""
    sources: frozenset[str]
    """The files whose text was part of it."""
    silenced: frozenset[tuple[str, int, str]]
    """The file, offset and code of each suppression that had work to do."""
    holes: Sequence[Hole] = ()
    """What was not checked in the file itself, in order."""
    tried: Tried = Tried()
    """A shader's builds, from which those for the branches of its headers start."""


class Analysis:
    """Stays as it is when files change, so another thread may use it while the workspace moves on."""

    def __init__(self, source: Source, language: Language, settings: Settings) -> None:
        self.file = source.file
        self.source = source
        self.language = language
        self.settings = settings
        self.units: list[Unit] = []
        """GLSL: one for each first build; for a header, those of some includers. None after a failure."""
        self.tried = Tried()
        self.document: Document | None = None
        self.regions: list[Embedded] = []
        self.includers: tuple[str, ...] = ()
        """The shaders that gave a header its units."""
        self.aspects: list[Aspect] = []
        self.diagnostics: list[Diagnostic] = []
        """The quick ones, in order. A shader's may lie in its headers, and `invalid-settings` in the settings file."""
        self.holes: Sequence[Hole] = ()
        """What was not checked in the file itself. Those of branches are known only after `prove`."""
        self.silenced: set[tuple[str, int, str]] = set()
        self.prover: Callable[[Cancelled], Outcome] | None = None
        self.proved: list[Diagnostic] | None = None
        """What `prove` gave, once it ran to its end."""
        self.branch_finder: Callable[[], Sequence[Unit]] | None = None
        self._branch_units: Sequence[Unit] | None = None

    @property
    def sources(self) -> frozenset[str]:
        return frozenset([self.file, *[file for unit in self.units for file in unit.expansion.sources]])

    def variant_of(self, unit: Unit) -> str | None:
        firsts = zip(self.units, self.tried.firsts, strict=False)
        return next((first.build.variant for own, first in firsts if own is unit), None)

    def reasons(self) -> dict[str, str]:
        return {aspect.name: aspect.reason for aspect in self.aspects}

    def prove(self, cancelled: Cancelled = lambda: False) -> list[Diagnostic]:
        """All diagnostics: with other branches, proofs and unused suppressions. Incomplete once `cancelled` is true."""
        if self.proved is not None:
            return self.proved
        outcome = self.prover(cancelled) if self.prover else Outcome(self.diagnostics, self.holes)
        if not cancelled():
            self.proved, self.holes, self._branch_units = outcome
        return outcome.diagnostics

    def branch_units(self) -> Sequence[Unit]:
        """Those that take the branches which `units` leave out. Before `prove` has made them, this does."""
        if self._branch_units is None:
            self._branch_units = self.branch_finder() if self.branch_finder else ()
        return self._branch_units

    def outside(self, unit: Unit) -> list[Span]:
        """The lines of the file that belong to other sections than a unit's."""
        own = unit.expansion.sources.get(self.file, "")
        if not any(first.build.section.label for first in self.tried.firsts):
            return []
        blanks = re.finditer(r"(?m)^ \s*$", own.replace("\r", "\n"))
        return [Span(self.file, *run.span()) for run in blanks if self.source.text[run.start() : run.end()].strip()]

    def include_marks(self) -> list[Diagnostic]:
        """For an editor, which shows one file at a time: an error on each `#include` line that leads to errors."""
        errors = [one for one in self.diagnostics if one.severity == "error" and one.span.file != self.file]
        includes = {one.span: one for unit in self.units for one in unit.expansion.includes} if errors else {}
        marks = []
        for span, include in includes.items():
            behind = [one for one in errors if span.file == self.file and any(span == at for at, _ in one.related)]
            if behind:
                more = f" (and {counted(len(behind) - 1, 'more error')})" if behind[1:] else ""
                message = f"in '{include.name}': {behind[0].message}{more}"
                related = tuple(Related(one.span, one.message) for one in behind[:_MOST_RELATED])
                marks.append(Diagnostic(behind[0].code, "error", message, span, related))
        return marks

    def report(self) -> Report:
        diagnostics = self.prove()
        return Report(diagnostics, self.includers, self.sources, frozenset(self.silenced), self.holes, self.tried)
