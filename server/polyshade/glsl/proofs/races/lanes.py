"""Scalars with a value for each invocation of a workgroup. `None` is a value that is not known."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import repeat
from typing import Any

from polyshade.glsl.scalars import Operation

NO_GUESSES: frozenset[str] = frozenset()


class Lanes:
    """With one entry, all invocations have that value, but it tells of this workgroup or these guesses only."""

    __slots__ = ("each", "guesses")

    def __init__(self, each: list[Any], guesses: frozenset[str] = NO_GUESSES) -> None:
        self.each = each
        self.guesses = guesses
        """The uniforms on whose made-up values it rests."""


Spread = Lanes | float | None


def guesses_of(*operands: Spread) -> frozenset[str]:
    return NO_GUESSES.union(*[operand.guesses for operand in operands if isinstance(operand, Lanes)])


def width(*operands: Spread) -> int:
    return max(len(operand.each) if isinstance(operand, Lanes) else 1 for operand in operands)


def by_lane(operand: Spread, count: int) -> Iterable[Any]:
    if not isinstance(operand, Lanes):
        return repeat(operand, count)
    return operand.each if len(operand.each) == count else repeat(operand.each[0], count)


def lane_value(operand: Spread, lane: int) -> Any:
    return operand.each[lane % len(operand.each)] if isinstance(operand, Lanes) else operand


def mapped(compute: Operation, operands: Sequence[Spread]) -> list[Any]:
    count = width(*operands)
    columns = [by_lane(operand, count) for operand in operands]
    if any(operand is None or (isinstance(operand, Lanes) and None in operand.each) for operand in operands):
        return [None if None in row else compute(*row) for row in zip(*columns, strict=True)]
    return list(map(compute, *columns))


def truth(each: list[Any]) -> Spread:
    """A condition, as one value if all agree."""
    return each[0] if each.count(each[0]) == len(each) else Lanes(each)


def joined(decisive: int, a: Spread, b: Spread) -> Spread:
    """`||` if `decisive` is 1, `&&` if it is 0."""
    if decisive in (a, b):
        return decisive
    if a == 1 - decisive or b == 1 - decisive or a is b:
        return b if a == 1 - decisive else a
    count = width(a, b)
    pairs = zip(by_lane(a, count), by_lane(b, count), strict=True)
    return truth([decisive if decisive in pair else None if None in pair else 1 - decisive for pair in pairs])


def picked(condition: Spread, a: Spread, b: Spread) -> list[Any]:
    count = width(condition, a, b)
    rows = zip(by_lane(condition, count), by_lane(a, count), by_lane(b, count), strict=True)
    return [x if test or x == y else None if test is None else y for test, x, y in rows]


def some_surely(reach: Spread) -> bool:
    return 1 in reach.each if isinstance(reach, Lanes) else reach == 1
