"""The interfaces of a file's builds, with where each comes from."""

from __future__ import annotations

from typing import TYPE_CHECKING

from polyshade.glsl.dialect import Stage
from polyshade.glsl.interface.records import Interface
from polyshade.source.cache import Memo
from polyshade.source.records import NamedTuple
from polyshade.source.span import Span
from polyshade.workspace.engines.model import Engine
from polyshade.workspace.settings import Defines

if TYPE_CHECKING:
    from polyshade.workspace.embedded.region import Region


class Shader(NamedTuple):
    """One build. The spans in the interface of a host's string count in the string's own text."""

    interface: Interface
    file: str
    label: str
    """The name of its section or string."""
    variant: str | None
    engine: Engine
    texts: frozenset[str]
    """The user's files that are part of it, which an engine's preludes are not."""
    has_errors: bool
    defines: Defines
    tested: frozenset[str]
    """The macros that its `#if` lines depend on."""
    region: Region | None
    memo: Memo

    @property
    def stage(self) -> Stage | None:
        return self.interface.stage

    @property
    def is_runnable(self) -> bool:
        """It may be a stage of an inferred program, which a library may not. Half a line can hide `main`."""
        return (
            self.stage is not None
            and bool(self.interface.main or not self.interface.is_parsed)
            and not self.engine.never_links
        )

    @property
    def identity(self) -> tuple[str, int, str, Stage | None]:
        """The same for all its variants."""
        return self.file, self.region.span.start if self.region else 0, self.label, self.stage

    def placed(self, span: Span) -> Span:
        """In the file as the user has it."""
        return self.region.span_to_host(span) if self.region else span


class FileShaders(NamedTuple):
    shaders: tuple[Shader, ...] = ()
    regions: tuple[Region, ...] = ()
    """Of a host."""
