"""Diagnostics in the offsets of one top-level item, so that they stay true while the text around it changes."""

from typing import Literal

from polyshade.source.diagnostic import Severity
from polyshade.source.records import NamedTuple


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


Role = Literal["", "variable", "function", "type", "member", "layout", "overload", "resource"]
Lack = Literal["", "stage", "target", "version", "extension"]


class Evidence(NamedTuple):
    """What a finding is about, for code that must not read its message."""

    name: str = ""
    role: Role = ""
    """What the name is used as. An `overload` is a known function without one that fits the call; a `resource` is the
    sampler or image that no overload of a built-in function takes with the other arguments."""
    gate: str = ""
    """The gate that refused."""
    lacks: Lack = ""
    """What would have to be different. For `version`, an extension may do as well."""


NO_EVIDENCE = Evidence()
OTHER_TARGET = Evidence(lacks="target")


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
    evidence: Evidence = NO_EVIDENCE
