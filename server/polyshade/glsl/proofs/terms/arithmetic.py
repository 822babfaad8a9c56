"""GLSL's scalar operations on known numbers. Booleans are 0 and 1, and `None` is a result that is undefined."""

import math
import operator
import struct
from collections.abc import Callable
from functools import cache
from typing import Any

from polyshade.glsl.types import SCALARS

Operation = Callable[..., Any]

COMPARISONS: dict[str, Operation] = {
    "<": lambda a, b: int(a < b),
    "<=": lambda a, b: int(a <= b),
    ">": lambda a, b: int(a > b),
    ">=": lambda a, b: int(a >= b),
    "==": lambda a, b: int(a == b),
    "!=": lambda a, b: int(a != b),
}
_LOGIC: dict[str, Operation] = {
    "&&": operator.and_,
    "||": operator.or_,
    "^^": operator.xor,
    "!": lambda a: 1 - a,
    "convert": lambda a: int(a != 0),
}
_SHARED: dict[str, Operation] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "negate": operator.neg,
    "min": min,
    "max": max,
    "abs": abs,
}
_REAL: dict[str, Operation] = {
    **_SHARED,
    "/": lambda a, b: a / b if b else None,
    "floor": math.floor,
    "ceil": math.ceil,
    "convert": float,
}


def quotient(a: int, b: int) -> int | None:
    """Rounds towards zero."""
    return None if b == 0 else a // b if (a < 0) == (b < 0) else -(-a // b)


def remainder(a: int, b: int) -> int | None:
    return a % b if a >= 0 and b > 0 else None


@cache
def limits(basic: str) -> tuple[int, int]:
    family, bits, _ = SCALARS[basic]
    if family == "bool":
        return 0, 1
    return (0, (1 << bits) - 1) if family == "uint" else (-(1 << bits - 1), (1 << bits - 1) - 1)


def single(value: float) -> float | None:
    """The nearest 32-bit float."""
    return float(struct.unpack("f", struct.pack("f", value))[0]) if abs(value) < 3e38 else None


def _real(op: str, basic: str) -> Operation | None:
    exact = _REAL.get(op)
    if exact is None or basic not in ("float", "double"):
        return None

    def rounded(*operands: float) -> float | None:
        result = exact(*operands)
        if result is None or not abs(result) < 1e300:
            return None
        return single(result) if basic == "float" else float(result)

    return rounded


def _integer(op: str, basic: str) -> Operation | None:
    low, high = limits(basic)
    bits, span = SCALARS[basic].bits, high - low + 1
    operations: dict[str, Operation] = {
        **_SHARED,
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
    exact = operations.get(op)
    if exact is None:
        return None

    def wrapped(*operands: int) -> int | None:
        result = exact(*operands)
        return None if result is None else (result - low) % span + low

    return wrapped


@cache
def operation(op: str, basic: str) -> Operation | None:
    """`basic` is the type of the result."""
    family = SCALARS[basic].family
    if family == "bool":
        return COMPARISONS.get(op) or _LOGIC.get(op)
    return _real(op, basic) if family == "float" else _integer(op, basic)
