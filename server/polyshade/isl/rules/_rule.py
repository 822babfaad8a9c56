"""The kinds of rule. A rule's module sets `RULE` to one; its file name is its code and its docstring its doc."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from polyshade.isl.document import Document
from polyshade.isl.nodes import Object
from polyshade.isl.rules._pieces import Constrained
from polyshade.polyhedra import Answer
from polyshade.source.diagnostic import Diagnostic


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


Rule = LintRule | ObjectRule | PieceRule | DocumentRule
