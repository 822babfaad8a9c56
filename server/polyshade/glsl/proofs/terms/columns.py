"""Evaluates terms at many points at once: for all invocations of a workgroup, or for all points of a small box."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from itertools import repeat
from typing import Any

from polyshade.glsl.proofs.terms.operators import OPERATORS
from polyshade.glsl.proofs.terms.terms import Term

Token = tuple[int]
"""Stands for a value that is not known. Equal tokens come from the same operations on the same values."""
Column = Any
"""A list with a number or a token for each point, or one of them for all."""


class Mixed(list[Any]):
    """A column that may hold tokens. A plain list holds none."""


def token(*parts: Hashable) -> Token:
    return (hash(parts),)


def is_token(value: object) -> bool:
    return type(value) is tuple


def has_tokens(column: Column) -> bool:
    return type(column) in (tuple, Mixed)


def column_of(values: list[Any]) -> Column:
    if values.count(values[0]) == len(values):
        return values[0]
    return Mixed(values) if tuple in map(type, values) else values


def each(column: Column, count: int) -> Iterable[Any]:
    return column if isinstance(column, list) else repeat(column, count)


def at(column: Column, point: int) -> Any:
    return column[point] if isinstance(column, list) else column


def _rows(columns: Sequence[Column]) -> list[Iterable[Any]]:
    count = max([len(column) for column in columns if isinstance(column, list)], default=1)
    return [each(column, count) for column in columns]


def mapped(compute: Callable[..., Any] | None, name: Hashable, columns: Sequence[Column]) -> Column:
    """Gives a token where an operand is one, and where `compute` is or gives `None`."""
    if compute and not any(map(has_tokens, columns)):
        values = list(map(compute, *_rows(columns)))
        if None not in values:
            return values[0] if values.count(values[0]) == len(values) else values

    def careful(*row: Any) -> Any:
        value = compute(*row) if compute and tuple not in map(type, row) else None
        return token(name, *row) if value is None else value

    return column_of(list(map(careful, *_rows(columns)))) if columns else token(name)


def selected(condition: Column, a: Column, b: Column) -> Column:
    if not isinstance(condition, (list, tuple)):
        return a if condition else b
    rows = zip(*_rows((condition, a, b)), strict=True)
    if has_tokens(condition):
        return column_of([token(c, x, y) if is_token(c) and x != y else x if c else y for c, x, y in rows])
    return column_of([x if c else y for c, x, y in rows])


def joined(decisive: int, a: Column, b: Column) -> Column:
    """`or` if `decisive` is 1, `and` if it is 0."""
    if decisive in (a, b):
        return decisive
    if 1 - decisive in (a, b):
        return b if a == 1 - decisive else a
    if not (has_tokens(a) or has_tokens(b)):
        return mapped(int.__or__ if decisive else int.__and__, "", (a, b))
    rows = zip(*_rows((a, b)), strict=True)
    neutral = 1 - decisive
    return column_of(
        [decisive if decisive in row else neutral if row == (neutral,) * 2 else token(row) for row in rows]
    )


def _sum(weights: Sequence[int], columns: Sequence[Column]) -> Column:
    total: list[int] | None = None
    constant = weights[-1] + sum([w * c for w, c in zip(weights, columns, strict=False) if type(c) is not list])
    for weight, column in zip(weights, columns, strict=False):
        if type(column) is list and total:
            total = [x + weight * y for x, y in zip(total, column, strict=True)]
        elif type(column) is list:
            total = [constant + weight * y for y in column]
    return total or constant


def evaluated(term: Term, operand: Callable[[Any], Column]) -> Column:
    """One operation, given a way to its operands."""
    op, data = term.op, term.data
    if op in ("and", "or"):
        decisive = int(op == "or")
        result = 1 - decisive
        for part in term.args:
            if (result := joined(decisive, result, operand(part))) == decisive:
                break
        return result
    if op == "select":
        condition = operand(term.args[0])
        if isinstance(condition, int):
            return operand(term.args[1 if condition else 2])
        return selected(condition, operand(term.args[1]), operand(term.args[2]))
    columns = [operand(arg) for arg in term.args]
    if op == "sum" and not any(map(has_tokens, columns)):
        return _sum(data, columns)
    if type(first := columns[0]) is list:
        if op == ">=0":
            return 1 if min(first) >= 0 else 0 if max(first) < 0 else [0 if x < 0 else 1 for x in first]
        if op == "wrap" and data[0] <= min(first) and max(first) <= data[1]:
            return first
        if op in ("floor", "mod"):
            return mapped(int.__floordiv__ if op == "floor" else int.__mod__, op, (first, data[0]))
    return mapped(partial(OPERATORS[op].compute, data), (op, data), columns)
