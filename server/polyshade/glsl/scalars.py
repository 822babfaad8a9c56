"""GLSL's arithmetic on known scalars, as a compiler folds it and as a device runs it.

Both wrap integers around. A compiler computes with doubles and rounds once, when it stores a constant; a device rounds
after every step. So `int(0.6 / 0.2)` folds to 2, and is 3 when the operands are variables.
"""

import math
import operator
import struct
from array import array
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from polyshade.glsl.types import SCALARS

Operation = Callable[..., Any]

_PACKINGS = {"float": struct.Struct("=f"), "float16_t": struct.Struct("=e")}


class _Rounded(float):
    """A constant as it is stored, which remembers the double that a compiler goes on folding with."""

    __slots__ = ("unrounded",)
    unrounded: float


def unrounded(number: float) -> float:
    return number.unrounded if type(number) is _Rounded else number


def nearest(number: float, basic: str) -> float:
    """The nearest value of a floating-point type."""
    packing = _PACKINGS.get(basic)
    try:
        return packing.unpack(packing.pack(float(number)))[0] if packing else float(number)
    except OverflowError:
        return math.copysign(math.inf, number)


@lru_cache(maxsize=len(SCALARS))
def limits(basic: str) -> tuple[int, int]:
    """The least and the greatest value of `bool` or an integer type."""
    family, bits, _ = SCALARS[basic]
    if family == "bool":
        return 0, 1
    return (0, (1 << bits) - 1) if family == "uint" else (-(1 << bits - 1), (1 << bits - 1) - 1)


def wrapped(number: int, basic: str) -> int:
    low, high = limits(basic)
    return (number - low) % (high - low + 1) + low


def constant(number: float, basic: str) -> float:
    """The constant of this type that a compiler makes of a number, or of a constant of another type."""
    number = unrounded(number)
    family = SCALARS[basic].family
    if family == "bool":
        return bool(number)
    if family != "float":
        return wrapped(int(number), basic) if math.isfinite(number) else 0
    return _stored(nearest(number, basic), float(number))


def float_constants(numbers: Sequence[float]) -> Sequence[float]:
    """`constant(number, "float")` for each of many doubles, at a fraction of the cost."""
    stored = list(map(_Rounded, array("f", numbers)))
    for number, exact in zip(stored, numbers, strict=True):
        number.unrounded = exact
    return stored


def negated(number: float) -> float:
    """Of a floating-point constant."""
    return _stored(-number, -unrounded(number))


def _stored(number: float, exact: float) -> float:
    if number == exact:
        return number
    rounded = _Rounded(number)
    rounded.unrounded = exact
    return rounded


def quotient(a: int, b: int) -> int | None:
    """Rounds towards zero."""
    return None if b == 0 else a // b if (a < 0) == (b < 0) else -(-a // b)


def remainder(a: int, b: int) -> int | None:
    """GLSL does not define it for a negative operand."""
    return a % b if a >= 0 and b > 0 else None


COMPARISONS: dict[str, Operation] = {
    "<": lambda a, b: int(a < b),
    "<=": lambda a, b: int(a <= b),
    ">": lambda a, b: int(a > b),
    ">=": lambda a, b: int(a >= b),
    "==": lambda a, b: int(a == b),
    "!=": lambda a, b: int(a != b),
}
_BOOLEAN: dict[str, Operation] = {
    **COMPARISONS,
    "&&": operator.and_,
    "||": operator.or_,
    "^^": operator.xor,
    "!": lambda a: 1 - a,
    "convert": lambda a: int(a != 0),
}
_NUMERIC: dict[str, Operation] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "negate": operator.neg,
    "min": min,
    "max": max,
    "abs": abs,
}
_REAL: dict[str, Operation] = {
    **_NUMERIC,
    "/": lambda a, b: a / b if b else None,
    "floor": math.floor,
    "ceil": math.ceil,
    "convert": float,
}


def _integer_operations(basic: str) -> dict[str, Operation]:
    (low, high), bits = limits(basic), SCALARS[basic].bits
    return {
        **_NUMERIC,
        "/": quotient,
        "%": remainder,
        "&": operator.and_,
        "|": operator.or_,
        "^": operator.xor,
        "~": operator.invert,
        "<<": lambda a, b: a << b if 0 <= b < bits else None,
        ">>": lambda a, b: a >> b if 0 <= b < bits else None,
        "convert": lambda a: a if isinstance(a, int) else int(a) if low <= a <= high else None,
    }


def _exact(op: str, basic: str) -> Operation | None:
    """Before the result is rounded or wrapped."""
    family = SCALARS[basic].family
    return (_BOOLEAN if family == "bool" else _REAL if family == "float" else _integer_operations(basic)).get(op)


@lru_cache(maxsize=1024)
def operation(op: str, basic: str) -> Operation | None:
    """What a device computes, with `basic` the type of the result; `None` if that is not known exactly.

    `op` is an operator, `negate`, `convert`, `min`, `max`, `abs`, `floor` or `ceil`. Booleans are 0 and 1. The
    operation gives `None` for a result that is undefined or not finite.
    """
    exact, family = _exact(op, basic), SCALARS[basic].family
    if exact is None or family == "bool":
        return exact
    if family == "float":
        return _rounding(exact, basic) if basic in ("float", "double") else None
    low, high = limits(basic)
    span = high - low + 1

    def wrapping(*operands: int) -> int | None:
        result = exact(*operands)
        return None if result is None else (result - low) % span + low

    return wrapping


def _rounding(exact: Operation, basic: str) -> Operation:
    def rounding(*operands: float) -> float | None:
        result = exact(*operands) if all(map(math.isfinite, operands)) else None
        if result is None:
            return None
        result = nearest(result, basic)
        return result if math.isfinite(result) else None

    return rounding


def _where_undefined(op: str, basic: str) -> Operation | None:
    """What compilers agree on although GLSL leaves it open: they follow C and IEEE 754."""
    family, bits, _ = SCALARS[basic]
    if family == "float":
        return (lambda a, b: a * math.inf) if op == "/" else None
    if op == "%":
        return lambda a, b: abs(a) % abs(b) * (-1 if a < 0 else 1) if b else None
    if op in ("<<", ">>"):
        shift = operator.lshift if op == "<<" else operator.rshift
        return lambda a, b: shift(a, b % max(bits, 32))
    return None


@lru_cache(maxsize=1024)
def folding(op: str, basic: str) -> Operation:
    """What a compiler makes of an operator or `negate` on constants; that is `None` where compilers disagree."""
    exact, fallback = _exact(op, basic), _where_undefined(op, basic)
    if exact is None:
        raise ValueError(f"no operator '{op}' gives {basic}")

    def fold(*operands: float) -> float | None:
        numbers = [*map(unrounded, operands)]
        result = exact(*numbers)
        if result is None and fallback:
            result = fallback(*numbers)
        return None if result is None else constant(result, basic)

    return fold
