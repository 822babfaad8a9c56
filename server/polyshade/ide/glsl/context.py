"""What GLSL features need to know beyond one unit."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from polyshade.glsl.proofs.pipeline import Pipeline
from polyshade.source.records import NamedTuple

if TYPE_CHECKING:
    from polyshade.glsl.interface.records import Declared
    from polyshade.glsl.unit import Unit


class Context(NamedTuple):
    """`Context(file)` serves a text that stands alone."""

    file: str
    """The file being asked about: the unit's own, or a header that it includes."""
    units_seeing: Callable[[str], Iterable[Unit]] = lambda file: ()
    """Every unit that a file is part of: its own stages and variants, and those of its includers."""
    include_entries: Callable[[str, bool], Iterable[tuple[str, bool]]] = lambda folder, angled: ()
    """The name of each entry, and whether it is a folder, in a folder as written in an `#include` of `file`."""
    reasons: Callable[[], dict[str, str]] = dict
    """Where the `stage`, `target` and `version` came from."""
    outputs_before: Callable[[Unit], Iterable[Declared]] = lambda unit: ()
    """Those of the stage that comes before a unit in its programs."""
    pipelines: Callable[[Unit], tuple[Pipeline, ...]] = lambda unit: (Pipeline(),)
    """What the settings say that the host does with a kernel."""
    text: str | None = None
    """The file as it is written. A unit's own copy has blanks for an engine's lines and for other sections."""
    branch_units: Callable[[], Iterable[Unit]] = tuple
    """Those that take the file's other `#if` branches."""
