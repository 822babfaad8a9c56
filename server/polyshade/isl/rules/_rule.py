"""The kinds of rule. A rule's module sets `RULE` to one; its file name is its code and its docstring its doc."""

from collections.abc import Callable, Iterable
from typing import Any

from polyshade.isl.document import Document
from polyshade.isl.nodes import Object
from polyshade.isl.rules._pieces import Constrained
from polyshade.isl.study.records import Study
from polyshade.polyhedra import Answer
from polyshade.source.diagnostic import Diagnostic
from polyshade.source.records import NamedTuple
from polyshade.source.span import Span


class LintRule(NamedTuple):
    """Runs on every keystroke, without isl."""

    check: Callable[[Document], Iterable[Diagnostic]]
    default: bool = True


class ObjectRule(NamedTuple):
    """Asks isl about one valid object, given the reader that took it or isl's refusal."""

    check: Callable[[Document, Object, Answer[str]], Iterable[Diagnostic]]
    default: bool = True


class PieceRule(NamedTuple):
    """Asks isl about the constraints of one piece of an object that it has read."""

    check: Callable[[Document, Constrained], Iterable[Diagnostic]]
    default: bool = True


class DocumentRule(NamedTuple):
    """Asks isl about a document without errors, all of whose objects isl has read."""

    check: Callable[[Document], Iterable[Diagnostic]]
    default: bool = True


class StudyRule(NamedTuple):
    """Judges schedules, dependences and the statements of a script."""

    check: Callable[[Document, Study], Iterable[Diagnostic]]
    default: bool = True


class Skipped(NamedTuple):
    """Checks that got no answer from isl."""

    span: Span
    codes: tuple[str, ...]
    """Empty where nothing was checked."""
    answer: Answer[Any]
    onwards: bool = False
    """The text's budget is spent, so all after the span was skipped too."""


class SkipRule(NamedTuple):
    """Tells of what the other rules had to leave out."""

    check: Callable[[Document, Skipped], Iterable[Diagnostic]]
    default: bool = True


Rule = LintRule | ObjectRule | PieceRule | DocumentRule | StudyRule | SkipRule
