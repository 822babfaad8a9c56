"""The values of operators on constants, with the wrap-around and rounding of their types."""

import math
import operator
import struct
from collections.abc import Callable
from typing import Any

from polyshade.glsl.symbols import Value
from polyshade.glsl.types import SCALARS, Type

_PACKINGS = {32: struct.Struct("f"), 16: struct.Struct("e")}


def cast(number: float, basic: str) -> float:
    family, bits, _ = SCALARS[basic]
    if family == "bool":
        return bool(number)
    if family == "float":
        packing = _PACKINGS.get(bits) if basic != "bfloat16_t" else None
        try:
            return packing.unpack(packing.pack(number))[0] if packing else float(number)
        except OverflowError:
            return math.copysign(math.inf, number)
    wrapped = int(number) & ((1 << bits) - 1) if math.isfinite(number) else 0
    return wrapped - (1 << bits) if family == "int" and wrapped >> (bits - 1) else wrapped


def cast_all(value: Value, basic: str) -> Value:
    return tuple([cast(number, basic) for number in value])


def _divide(left: float, right: float) -> float:
    if isinstance(left, float):
        return left / right if right else left * math.copysign(math.inf, right)
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


_COMPONENT_WISE: dict[str, Callable[[Any, Any], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "%": lambda left, right: left - right * _divide(left, right),
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<<": lambda left, right: left << (right & 63),
    ">>": lambda left, right: left >> (right & 63),
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
    "&&": operator.and_,
    "||": operator.or_,
    "^^": operator.xor,
}
_UNARY: dict[str, Callable[[Any], float]] = {
    "+": operator.pos,
    "-": operator.neg,
    "~": operator.invert,
    "!": operator.not_,
}


def fold_unary(op: str, value: Value, result: Type) -> Value:
    return tuple([cast(_UNARY[op](number), result.basic) for number in value])


def fold_binary(op: str, left: Value, right: Value, result: Type) -> Value | None:
    """`None` where the result is undefined, as for an integer divided by zero."""
    if op in ("==", "!="):
        return (all(a == b for a, b in zip(left, right, strict=False)) == (op == "=="),)
    size = max(len(left), len(right))
    pairs = zip(left * (size // len(left)), right * (size // len(right)), strict=True)
    try:
        return tuple([cast(_COMPONENT_WISE[op](a, b), result.basic) for a, b in pairs])
    except ZeroDivisionError:
        return None


def fold_product(left: Value, right: Value, inner: int, result: Type) -> Value:
    """The linear-algebra product; `inner` is the left operand's columns and the right one's rows."""
    rows, columns = len(left) // inner, len(right) // inner
    return tuple(
        cast(sum(left[k * rows + row] * right[column * inner + k] for k in range(inner)), result.basic)
        for column in range(columns)
        for row in range(rows)
    )
