"""Diagnostics in the offsets of one top-level item, so that they stay true while the text around it changes."""

from typing import NamedTuple

from polyshade.source.diagnostic import Severity


class Origin:
    """Stands for one checked item; `Unit.span` knows where that item is now."""

    __slots__ = ()


class Place(NamedTuple):
    origin: Origin
    start: int
    end: int


class Replacement(NamedTuple):
    """A fix within the item. It is offered only where the user wrote the replaced text as it stands."""

    title: str
    start: int
    end: int
    text: str
    safe: bool = False


class Finding(NamedTuple):
    code: str
    message: str
    start: int
    end: int
    severity: Severity = "error"
    related: tuple[tuple[Place, str], ...] = ()
    fixes: tuple[Replacement, ...] = ()
    missing_line: str | None = None
    """An `#extension` or `precision` line whose addition near the top of the file is a fix."""
    faded: bool = False
