"""What the preprocessor takes from its callers and hands to them."""

from collections.abc import Callable

from polyshade.source.diagnostic import Related
from polyshade.source.records import NamedTuple
from polyshade.source.span import Span


class Included(NamedTuple):
    file: str
    text: str
    once: bool = False
    """As if it had `#pragma once`."""


class IncludeError(Exception):
    """The header exists but cannot be used; the message says why."""


class IncludeTooLarge(IncludeError):
    """The header is past the limit on a file's size."""


Resolver = Callable[[str, str, bool], Included | None]
"""Finds a header from its name as written, the including file, and whether the name is in angle brackets."""


class Include(NamedTuple):
    span: Span
    """The name, without its quotes or brackets."""
    name: str
    angled: bool
    including_file: str
    file: str | None


class Pragma(NamedTuple):
    offset: int
    """Where it would stand in the expanded text."""
    text: str
    """What follows `#pragma`."""
    span: Span


class Located(NamedTuple):
    span: Span
    related: tuple[Related, ...]
    verbatim: bool
    """The user wrote this very text at `span`, perhaps as a macro's argument."""
    broken: bool = False
    """The text is a guess at a macro use that has its own error, so a finding here would be a follow-on."""


class MacroDefinition(NamedTuple):
    name: str
    parameters: tuple[str, ...] | None
    """`None` for a macro without parentheses."""
    body: str
    span: Span | None
    """The name in the `#define`; `None` for a predefined macro or one from the settings."""
    extent: Span | None = None
    """The whole directive."""


class MacroUse(NamedTuple):
    span: Span
    """The name."""
    definition: MacroDefinition
    expansion: str | None
    """`None` where the name is not expanded: after `#ifdef`, `defined` or `#undef`, or in another macro's body."""
    extent: Span
    """The name with its arguments."""
