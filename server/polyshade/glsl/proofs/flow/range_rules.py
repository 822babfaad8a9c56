"""The interval of each operator and built-in function, from those of its operands. Proofs and value rules share it."""

import math
from collections.abc import Callable
from typing import Any

from polyshade.glsl.nodes import Aggregate, Binary, Node, Unary
from polyshade.glsl.proofs import intervals
from polyshade.glsl.proofs.intervals import Interval

Bounds = Interval[float]
Rules = dict[str, Callable[..., Any]]
"""Each gives an interval, or `None` if it can say nothing."""

ANY: Bounds = (-math.inf, math.inf)
NOT_NEGATIVE: Bounds = (0, math.inf)
UNIT: Bounds = (0, 1)
SIGNED_UNIT: Bounds = (-1, 1)


def operation_of(node: Node) -> str:
    """The key of a node's rule."""
    if isinstance(node, Aggregate) and node.function:
        return node.function.name if node.function.is_builtin else ""
    if isinstance(node, Unary) and node.op in ("+", "-"):
        return "negate" if node.op == "-" else "convert"
    return node.op if isinstance(node, (Aggregate, Binary, Unary)) else ""


def square(a: Bounds) -> Bounds:
    size = intervals.absolute(a)
    return intervals.multiply(size, size)


def _rising(compute: Callable[[float], float], domain: Bounds = ANY) -> Callable[[Bounds], Bounds]:
    def at(end: float) -> float:
        try:
            return compute(min(max(end, domain[0]), domain[1]))
        except (OverflowError, ValueError):
            return math.inf if end > 0 else -math.inf

    return lambda a: (at(a[0]), at(a[1]))


def _reciprocal(a: Bounds) -> Bounds:
    if a[0] < 0 < a[1]:
        return ANY
    return 1 / a[1] if a[1] else -math.inf, 1 / a[0] if a[0] else math.inf


def _mix(a: Bounds, b: Bounds, weight: Bounds) -> Bounds:
    if intervals.is_within(weight, UNIT):
        return intervals.hull(a, b)
    return intervals.add(a, intervals.multiply(intervals.subtract(b, a), weight))


_EITHER: Rules = {
    "+": intervals.add,
    "-": intervals.subtract,
    "*": intervals.multiply,
    "min": intervals.minimum,
    "max": intervals.maximum,
    "abs": intervals.absolute,
    "negate": intervals.negate,
    "convert": lambda a: a,
    "construct": lambda a, *_: a,
    "clamp": lambda _, low, high: intervals.hull(low, high),
}

FOR_INTEGERS: Rules = _EITHER | {
    "/": intervals.integer_quotient,
    "%": intervals.integer_remainder,
    "&": intervals.masked,
}

FOR_FLOATS: Rules = _EITHER | {
    "/": lambda a, b: intervals.multiply(a, _reciprocal(b)),
    "mix": _mix,
    "fma": lambda a, b, c: intervals.add(intervals.multiply(a, b), c),
    "mod": lambda _, divisor: intervals.hull(divisor, (0, 0)),
    "pow": lambda a, power: UNIT if intervals.is_within(a, SIGNED_UNIT) and power[0] >= 0 else NOT_NEGATIVE,
    "sqrt": _rising(math.sqrt, NOT_NEGATIVE),
    "inversesqrt": lambda _: NOT_NEGATIVE,
    "exp": _rising(math.exp),
    "exp2": _rising(math.exp2),
    "log": _rising(math.log),
    "log2": _rising(math.log2),
    "floor": _rising(math.floor),
    "ceil": _rising(math.ceil),
    "trunc": _rising(math.trunc),
    "radians": _rising(math.radians),
    "degrees": _rising(math.degrees),
    "tanh": _rising(math.tanh),
    "asin": _rising(math.asin, SIGNED_UNIT),
    "acos": lambda _: (0, math.pi),
    "atan": lambda *operands: (-math.pi, math.pi) if operands[1:] else _rising(math.atan)(operands[0]),
    **dict.fromkeys(("round", "roundEven"), _rising(round)),
    **dict.fromkeys(("sin", "cos", "sign", "dFdx", "dFdy"), lambda _: SIGNED_UNIT),
    **dict.fromkeys(("fract", "step", "smoothstep", "fwidth"), lambda *_: UNIT),
}
