"""What polyshade has to say about a place in a text."""

from typing import Literal

from polyshade.source.records import NamedTuple
from polyshade.source.span import Edit, Span

Severity = Literal["error", "warning", "hint"]


class Related(NamedTuple):
    span: Span
    message: str


class Fix(NamedTuple):
    title: str
    edits: tuple[Edit, ...]
    safe: bool = False
    """Whether `--fix` may apply it unseen: there is no other reasonable reading of the text."""


class Diagnostic(NamedTuple):
    code: str
    severity: Severity
    message: str
    span: Span
    related: tuple[Related, ...] = ()
    fixes: tuple[Fix, ...] = ()
    faded: bool = False
    """The text has no effect, and editors dim it."""
