"""Tries all points of a small box."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import prod

from polyshade.glsl.proofs.terms import columns, terms
from polyshade.glsl.proofs.terms.columns import Column
from polyshade.glsl.proofs.terms.ranges import Known, range_of
from polyshade.glsl.proofs.terms.rewriting import approximated
from polyshade.glsl.proofs.terms.terms import Expr, Term


def volume(variables: Iterable[Term], known: Known) -> int:
    return prod([max(high - low + 1, 0) for low, high in (range_of(variable, known) for variable in variables)])


def restricted(conditions: Iterable[Expr], variables: frozenset[Term]) -> tuple[Expr, ...]:
    """What the conditions say of these variables alone."""
    kept = [
        each if each.variables <= variables else approximated(each, lambda atom: atom.variables <= variables, True)
        for each in conditions
        if isinstance(each, Term) and not each.variables.isdisjoint(variables)
    ]
    return tuple(dict.fromkeys(each for each in kept if each != 1))


class Box:
    def __init__(self, variables: Iterable[Term], known: Known) -> None:
        self.variables = sorted(variables, key=terms.serial_of)
        self.count = volume(self.variables, known)
        self.work = 0
        self._columns: dict[Term, Column] = {}
        run = 1
        for variable in self.variables if self.count else ():
            low, high = range_of(variable, known)
            cycle = [value for value in range(low, high + 1) for _ in range(run)]
            self._columns[variable], run = cycle * (self.count // len(cycle)), len(cycle)

    def column(self, term: Expr) -> Column:
        if isinstance(term, int):
            return term
        if term not in self._columns:
            self.work += self.count
            self._columns[term] = columns.evaluated(term, self.column)
        return self._columns[term]

    def rows(self, wanted: Sequence[Expr], conditions: Iterable[Expr]) -> list[tuple[int, ...]] | None:
        """The values of some terms wherever the conditions may hold; `None` if one is undefined there."""
        holds: Column = int(self.count > 0)
        for condition in conditions:
            holds = holds and columns.joined(0, holds, self.column(condition))
        if holds == 0:
            return []
        found = [self.column(term) for term in wanted]
        rows = zip(*[columns.each(column, self.count) for column in found], strict=True)
        kept = [row for row, is_in in zip(rows, columns.each(holds, self.count), strict=False) if is_in]
        self.work += 3 * self.count
        is_undefined = any(map(columns.has_tokens, found)) and any(tuple in map(type, row) for row in kept)
        return None if is_undefined else kept
