"""One text that a compiler would really get, and what checking it gave."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from polyshade.glsl.dialect import Config, Version
from polyshade.glsl.findings import NO_EVIDENCE, Evidence
from polyshade.source.diagnostic import Diagnostic
from polyshade.source.records import NamedTuple
from polyshade.source.span import Span

if TYPE_CHECKING:
    from polyshade.glsl.unit import Unit
    from polyshade.workspace.builds.includes import Includes
    from polyshade.workspace.engines.sections import Section

Choice = tuple[tuple[str, str | None], ...]
"""Open macros, each with its body or with `None` for undefined."""

World = Literal["closed", "self-contained", "completed", "open"]
"""
How much text we may not see. A host adds at most macros to a `closed` shader. The next two lack only `#version`, and
a `self-contained` one states what an engine would. An `open` text is known to be part of something else.
"""


class Aspect(NamedTuple):
    """How a shader's `engine`, `stage`, `target`, `version` or `variant` was settled."""

    name: str
    value: str | None
    reason: str
    """Follows the value: "from the file's name"."""
    choices: tuple[str, ...] = ()


class Hole(NamedTuple):
    """Text that was not checked."""

    span: Span
    reason: str
    remedy: str
    """What would close it, usually a setting."""


class Build(NamedTuple):
    section: Section
    includes: Includes
    config: Config
    """Without the choice."""
    world: World
    reasons: tuple[tuple[str, str], ...]
    """For the `stage`, the `target` and the `version`."""
    variant: str | None = None
    choice: Choice = ()
    """Empty where all open macros are as the project leaves them."""
    fixed_macros: frozenset[str] = frozenset()
    """The settings say what these are, so no choice changes them."""
    is_stated: bool = False
    """The user said how it is compiled."""
    target_is_guessed: bool = False
    is_statements: bool = False
    """The text is part of a function's body."""
    is_given_up: bool = False
    """The text is too far from GLSL to be checked."""
    version: Version | None = None
    """The one in force, once it was checked."""

    @property
    def file(self) -> str:
        return self.section.prepared.file

    def changed(self, config: Config, **reasons: str) -> Build:
        return self._replace(config=config, reasons=tuple((dict(self.reasons) | reasons).items()))


class Fault(NamedTuple):
    diagnostic: Diagnostic
    evidence: Evidence = NO_EVIDENCE


Place = tuple[str, int]
"""A branch: its file and the offset of its directive, or `WHOLE_FILE`."""
WHOLE_FILE = -1


class Trial(NamedTuple):
    """A build after checking, without its trees."""

    build: Build
    faults: list[Fault]
    """What a compiler would say."""
    holes: list[Hole]
    unresolved: list[tuple[str, Span]]
    """The names that nothing in the build declares, whether they are faults or holes."""
    taken: frozenset[Place]


class Tried(NamedTuple):
    """The builds of a shader, or of all that include a header, before its branches are checked."""

    firsts: tuple[Trial, ...] = ()
    """One for each section, variant and stage."""
    others: tuple[Trial, ...] = ()
    """Those that were made to explain their errors."""


class Outcome(NamedTuple):
    """What the slower part of a check gave."""

    diagnostics: list[Diagnostic]
    holes: Sequence[Hole] = ()
    units: Sequence[Unit] = ()
    """Of the builds that take the other branches."""
