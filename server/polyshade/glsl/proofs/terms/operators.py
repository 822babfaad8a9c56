"""The operations that terms are made of: what each computes, and the interval of its result."""

from collections.abc import Callable

from polyshade.glsl.proofs import intervals
from polyshade.glsl.proofs.intervals import Range
from polyshade.glsl.scalars import quotient, remainder
from polyshade.source.records import NamedTuple

Data = tuple[int, ...]

NEVER = 1 << 70
"""The number of the trip at which something happens that never does."""
_ANY = (-NEVER, NEVER)


class Operator(NamedTuple):
    compute: Callable[..., int | None]
    span: Callable[..., Range]


def _sum(data: Data, *spans: Range) -> Range:
    low = high = data[-1]
    for weight, (least, most) in zip(data, spans, strict=False):
        low += weight * (least if weight > 0 else most)
        high += weight * (most if weight > 0 else least)
    return low, high


def _cycle(span: Range, low: int, size: int) -> Range:
    if (span[0] - low) // size != (span[1] - low) // size:
        return low, low + size - 1
    return (span[0] - low) % size + low, (span[1] - low) % size + low


def _by_zero(a: Range, b: Range) -> Range:
    """A division by 0 gives any value of its type, which is congruent to one of these."""
    return (0, (1 << 32 if a[1] < 1 << 32 else 1 << 64) - 1) if min(a[0], b[0]) >= 0 else _ANY


def _shift(compute: Callable[[int, int], int]) -> Operator:
    """`data` holds the least amount that is undefined."""
    return Operator(
        lambda data, a, b: compute(a, b) if 0 <= b < data[0] else None,
        lambda data, a, b: intervals.corners(compute, a, b) if 0 <= b[0] <= b[1] < data[0] else _ANY,
    )


def _table(data: Data, index: Range) -> Range:
    """Past its ends a table repeats the nearest entry."""
    first, last = (max(0, min(end, len(data) - 1)) for end in index)
    values = data[first : last + 1] or data
    return min(values), max(values)


def _select(_: Data, condition: Range, a: Range, b: Range) -> Range:
    return a if condition[0] else b if not condition[1] else intervals.hull(a, b)


OPERATORS = {
    "sum": Operator(lambda data, *args: sum(map(int.__mul__, data, args)) + data[-1], _sum),
    "*": Operator(lambda _, a, b: a * b, lambda _, a, b: intervals.multiply(a, b)),
    "floor": Operator(lambda data, a: a // data[0], lambda data, a: (a[0] // data[0], a[1] // data[0])),
    "mod": Operator(lambda data, a: a % data[0], lambda data, a: _cycle(a, 0, data[0])),
    "wrap": Operator(
        lambda data, a: (a - data[0]) % (data[1] - data[0] + 1) + data[0],
        lambda data, a: _cycle(a, data[0], data[1] - data[0] + 1),
    ),
    "/": Operator(lambda _, a, b: quotient(a, b), lambda _, a, b: intervals.integer_quotient(a, b) or _by_zero(a, b)),
    "%": Operator(lambda _, a, b: remainder(a, b), lambda _, a, b: intervals.integer_remainder(a, b) or _by_zero(a, b)),
    "&": Operator(lambda _, a, b: a & b, lambda _, a, b: intervals.masked(a, b)),
    "|": Operator(lambda _, a, b: a | b, lambda _, a, b: intervals.bitwise(a, b)),
    "^": Operator(lambda _, a, b: a ^ b, lambda _, a, b: intervals.bitwise(a, b)),
    "<<": _shift(int.__lshift__),
    ">>": _shift(int.__rshift__),
    "min": Operator(lambda _, a, b: min(a, b), lambda _, a, b: intervals.minimum(a, b)),
    "max": Operator(lambda _, a, b: max(a, b), lambda _, a, b: intervals.maximum(a, b)),
    "select": Operator(lambda _, condition, a, b: a if condition else b, _select),
    "table": Operator(lambda data, index: data[max(0, min(index, len(data) - 1))], _table),
    ">=0": Operator(lambda _, a: int(a >= 0), lambda _, a: (int(a[0] >= 0), int(a[1] >= 0))),
    "and": Operator(lambda _, *args: min(args), lambda _, *spans: (min(spans)[0], min(s[1] for s in spans))),
    "or": Operator(lambda _, *args: max(args), lambda _, *spans: (max(spans)[0], max(s[1] for s in spans))),
    # The first value of a counter at which a formula holds. `data` is its greatest value and where to stop looking.
    "first": Operator(lambda *_: None, lambda data, *_: (0, data[0])),
}
