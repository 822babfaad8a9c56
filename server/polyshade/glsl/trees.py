"""What the statements of a body give, and ways to ask about it that spare a long body the making of its nodes."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import TypeVar

from polyshade.glsl.nodes import Aggregate, Binary, Branch, Loop, Node
from polyshade.glsl.symbols import Declaration, Variable
from polyshade.source.records import NamedTuple

Entry = TypeVar("Entry")
Reference = tuple[int, int, Declaration]
"""Where a name is used, and what it means there."""


class Trees(NamedTuple):
    """Statements or elements in a row, with what `Body` and `Checked` list of them."""

    nodes: Sequence[Node]
    loops: Sequence[Loop]
    dynamic_indexes: Sequence[Binary]
    calls: Sequence[Aggregate]
    divisions: Sequence[Binary]
    jumps: Sequence[Branch]
    written: Sequence[tuple[Variable, Node]]
    references: Sequence[Reference]


class OnDemand(Sequence[Entry]):
    """A list of a long body. Reading an entry makes the nodes of the statements near it."""

    @abstractmethod
    def matching(self, test: Callable[[Entry], object]) -> list[Entry]: ...

    @abstractmethod
    def meanings(self) -> set[Declaration]: ...

    @abstractmethod
    def global_variables(self) -> set[Variable]: ...


def matching(entries: Sequence[Entry], test: Callable[[Entry], object]) -> list[Entry]:
    """`test` must be the same object each time, and look neither at offsets nor at the identity of locals."""
    return entries.matching(test) if isinstance(entries, OnDemand) else [*filter(test, entries)]


def global_variables(references: Sequence[Reference]) -> set[Variable]:
    if isinstance(references, OnDemand):
        return references.global_variables()
    return {used for used in meanings(references) if isinstance(used, Variable) and used.kind == "global"}


def meanings(references: Sequence[Reference]) -> set[Declaration]:
    return references.meanings() if isinstance(references, OnDemand) else set(map(itemgetter(2), references))
