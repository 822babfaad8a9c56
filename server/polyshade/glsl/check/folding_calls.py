"""The values of calls of built-in functions on constants."""

import math
import operator
import struct
from collections.abc import Callable, Sequence
from typing import Any

from polyshade.glsl.check.folding import cast_all, spread
from polyshade.glsl.scalars import nearest, unrounded
from polyshade.glsl.symbols import Function, Value


def _clamp(x: float, low: float, high: float) -> float:
    return min(max(x, low), high)


def _smoothstep(low: float, high: float, x: float) -> float:
    t = _clamp((x - low) / (high - low), 0, 1)
    return t * t * (3 - 2 * t)


def _reinterpret(source: str, target: str) -> Callable[[float], Any]:
    return lambda x: struct.unpack(target, struct.pack(source, nearest(x, "float") if source == "f" else x))[0]


def _ldexp(x: float, exponent: int) -> float:
    result = math.ldexp(x, exponent)
    if 0 < abs(result) < 2.0**-126:
        raise ArithmeticError("compilers may flush this to zero")
    return result


def _dot(a: Value, b: Value) -> float:
    return sum(x * y for x, y in zip(a, b, strict=True))


_SAME_IN_MATH = "radians degrees sin cos tan asin acos sinh cosh tanh asinh acosh atanh exp log log2 sqrt floor ceil"
_EACH_COMPONENT: dict[str, Callable[..., float]] = {
    **{name: getattr(math, name) for name in (*_SAME_IN_MATH.split(), "trunc", "pow", "isnan", "isinf")},
    "ldexp": _ldexp,
    "atan": math.atan2,
    "exp2": lambda x: math.pow(2, x),
    "inversesqrt": lambda x: 1 / math.sqrt(x),
    "abs": abs,
    "sign": lambda x: (x > 0) - (x < 0),
    "round": lambda x: math.floor(x + 0.5),
    "roundEven": round,
    "fract": lambda x: x - math.floor(x),
    "mod": lambda x, y: x - y * math.floor(x / y),
    "min": min,
    "max": max,
    "clamp": _clamp,
    "mix": lambda x, y, a: (y if a else x) if isinstance(a, bool) else x * (1 - a) + y * a,
    "step": lambda edge, x: x >= edge,
    "smoothstep": _smoothstep,
    "fma": lambda a, b, c: a * b + c,
    "matrixCompMult": operator.mul,
    "lessThan": operator.lt,
    "lessThanEqual": operator.le,
    "greaterThan": operator.gt,
    "greaterThanEqual": operator.ge,
    "equal": operator.eq,
    "notEqual": operator.ne,
    "not": operator.not_,
    "floatBitsToInt": _reinterpret("f", "i"),
    "floatBitsToUint": _reinterpret("f", "I"),
    "intBitsToFloat": _reinterpret("i", "f"),
    "uintBitsToFloat": _reinterpret("I", "f"),
    "findLSB": lambda x: (x & -x).bit_length() - 1,
    "findMSB": lambda x: (x if x >= 0 else ~x).bit_length() - 1,
}
_WHOLE: dict[str, Callable[..., Sequence[float]]] = {
    "dot": lambda a, b: [_dot(a, b)],
    "length": lambda a: [math.hypot(*a)],
    "distance": lambda a, b: [math.dist(a, b)],
    "normalize": lambda a: [x / math.hypot(*a) for x in a],
    "cross": lambda a, b: [a[i - 2] * b[i - 1] - a[i - 1] * b[i - 2] for i in range(3)],
    "faceforward": lambda n, i, reference: n if _dot(reference, i) < 0 else [-x for x in n],
    "reflect": lambda i, n: [x - 2 * _dot(n, i) * y for x, y in zip(i, n, strict=True)],
    "outerProduct": lambda column, row: [x * y for y in row for x in column],
    "any": lambda a: [any(a)],
    "all": lambda a: [all(a)],
}
# Constant expressions too, but the checker does without their values.
_OTHER_PURE = (
    "pack", "unpack", "bit", "refract", "transpose", "inverse", "determinant", "min3", "max3", "mid3", "dFd", "fwidth",
)  # fmt: skip


def is_foldable(function: Function) -> bool:
    """Whether a call with constant arguments is a constant expression."""
    name = function.name
    return name in _EACH_COMPONENT or name in _WHOLE or name.startswith(_OTHER_PURE) or "BitsTo" in name


def fold(function: Function, values: list[Value]) -> Value | None:
    """`None` where the result is undefined or is not worked out."""
    name = function.name
    values = [tuple(map(unrounded, value)) for value in values]
    if name == "atan" and len(values) == 1:
        values = [*values, (1.0,)]
    try:
        if name in _WHOLE:
            return cast_all(tuple(_WHOLE[name](*values)), function.returns.basic)
        if name in _EACH_COMPONENT:
            return cast_all(tuple(map(_EACH_COMPONENT[name], *spread(*values))), function.returns.basic)
    except (ArithmeticError, ValueError):
        pass
    return None
