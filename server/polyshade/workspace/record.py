"""What the engine knows about one file."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from polyshade.source.diagnostic import Diagnostic
from polyshade.workspace.files.languages import Language
from polyshade.workspace.files.sources import Source
from polyshade.workspace.settings import Settings

if TYPE_CHECKING:
    from polyshade.glsl.unit import Unit
    from polyshade.isl.document import Document
    from polyshade.workspace.embedded.region import Region

Cancelled = Callable[[], bool]


class Aspect(NamedTuple):
    """How a shader's `stage`, `target`, `version` or `variant` was settled."""

    name: str
    value: str | None
    reason: str
    """Follows the value: "from the file's name"."""
    choices: tuple[str, ...] = ()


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


class Analysis:
    """Stays as it is when files change, so another thread may use it while the workspace moves on."""

    def __init__(self, source: Source, language: Language, settings: Settings) -> None:
        self.file = source.file
        self.source = source
        self.language = language
        self.settings = settings
        self.units: list[Unit] = []
        """GLSL: one for each stage and variant; for a header, those of its includers. None after a failure."""
        self.document: Document | None = None
        self.regions: list[Embedded] = []
        self.includers: tuple[str, ...] = ()
        """The shaders through which a header was checked."""
        self.aspects: list[Aspect] = []
        self.diagnostics: list[Diagnostic] = []
        """The quick ones, in order. A shader's may lie in its headers, and `invalid-settings` in the settings file."""
        self.silenced: set[tuple[str, int, str]] = set()
        self.prover: Callable[[Cancelled], list[Diagnostic]] | None = None
        self.proved: list[Diagnostic] | None = None
        """What `prove` gave, once it ran to its end."""

    @property
    def sources(self) -> frozenset[str]:
        return frozenset([self.file, *[file for unit in self.units for file in unit.expansion.sources]])

    def reasons(self) -> dict[str, str]:
        return {aspect.name: aspect.reason for aspect in self.aspects}

    def prove(self, cancelled: Cancelled = lambda: False) -> list[Diagnostic]:
        """All diagnostics: the quick ones, proofs and unused suppressions. Incomplete once `cancelled` is true."""
        if self.proved is not None:
            return self.proved
        found = self.prover(cancelled) if self.prover else self.diagnostics
        if not cancelled():
            self.proved = found
        return found
