"""The one interval type, for integers and for floats, and its arithmetic.

An interval is its least and its greatest value, both included. It is empty where the first is the greater. Floats may
have infinite ends. It is a plain pair because proofs make millions of them.
"""

from collections.abc import Callable
from typing import TypeVar

from polyshade.glsl.scalars import quotient

Number = TypeVar("Number", int, float)
Interval = tuple[Number, Number]
Range = Interval[int]

EMPTY = (1, 0)


def is_empty(a: Interval[Number]) -> bool:
    return a[0] > a[1]


def is_within(inner: Interval[Number], outer: Interval[Number]) -> bool:
    return is_empty(inner) or (outer[0] <= inner[0] and inner[1] <= outer[1])


def hull(a: Interval[Number], b: Interval[Number]) -> Interval[Number]:
    return b if is_empty(a) else a if is_empty(b) else (min(a[0], b[0]), max(a[1], b[1]))


def intersection(a: Interval[Number], b: Interval[Number]) -> Interval[Number]:
    return max(a[0], b[0]), min(a[1], b[1])


def corners(compute: Callable[[Number, Number], Number], a: Interval[Number], b: Interval[Number]) -> Interval[Number]:
    """For an operation that is monotonic in each operand."""
    values = [compute(x, y) for x in a for y in b]
    return min(values), max(values)


def negate(a: Interval[Number]) -> Interval[Number]:
    return -a[1], -a[0]


def add(a: Interval[Number], b: Interval[Number]) -> Interval[Number]:
    return a[0] + b[0], a[1] + b[1]


def subtract(a: Interval[Number], b: Interval[Number]) -> Interval[Number]:
    return a[0] - b[1], a[1] - b[0]


def multiply(a: Interval[Number], b: Interval[Number]) -> Interval[Number]:
    # An infinite end is never reached, so 0 times it is 0.
    return corners(lambda x, y: x and y and x * y, a, b)


def minimum(a: Interval[Number], b: Interval[Number]) -> Interval[Number]:
    return min(a[0], b[0]), min(a[1], b[1])


def maximum(a: Interval[Number], b: Interval[Number]) -> Interval[Number]:
    return max(a[0], b[0]), max(a[1], b[1])


def absolute(a: Interval[Number]) -> Interval[Number]:
    return max(a[0], -a[1], 0), max(-a[0], a[1])


def integer_quotient(a: Range, b: Range) -> Range | None:
    """`None` unless the divisor is positive."""
    return corners(lambda x, y: quotient(x, y) or 0, a, b) if b[0] > 0 else None


def integer_remainder(a: Range, b: Range) -> Range | None:
    """`None` unless the divisor is positive. For a negative operand compilers give one of the two remainders."""
    if b[0] <= 0:
        return None
    return (0, min(a[1], b[1] - 1)) if a[0] >= 0 else (1 - b[1], b[1] - 1)


def bitwise(a: Range, b: Range) -> Range:
    """Holds the result of `&`, `|` and `^`."""
    size = 1 << max(abs(end).bit_length() for end in (*a, *b))
    return 0 if min(a[0], b[0]) >= 0 else -size, size - 1


def masked(a: Range, b: Range) -> Range:
    """For `&`."""
    highs = [high for low, high in (a, b) if low >= 0]
    return (0, min(highs)) if highs else bitwise(a, b)
