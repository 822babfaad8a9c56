"""Computes the built-in functions that their arguments decide."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from polyshade.glsl.check.folding_calls import fold
from polyshade.glsl.scalars import Operation, wrapped
from polyshade.glsl.symbols import Function
from polyshade.glsl.types import SCALARS


def _extracted(width: int, value: int, offset: int, bits: int) -> int | None:
    return value >> offset & (1 << bits) - 1 if offset >= 0 and 0 <= bits <= width - offset else None


def _inserted(width: int, base: int, insert: int, offset: int, bits: int) -> int | None:
    if offset < 0 or not 0 <= bits <= width - offset:
        return None
    mask = (1 << bits) - 1 << offset
    return base & ~mask | insert << offset & mask


_ON_BITS: dict[str, Callable[..., int | None]] = {
    "bitCount": lambda width, value: (value % (1 << width)).bit_count(),
    "bitfieldReverse": lambda width, value: int(f"{value % (1 << width):0{width}b}"[::-1], 2),
    "bitfieldExtract": _extracted,
    "bitfieldInsert": _inserted,
}


@lru_cache(maxsize=128)
def component_of(function: Function, widths: tuple[int, ...], at: int) -> Operation:
    """Gives one component of the result from the scalars of all arguments, of which each has so many."""

    @lru_cache(maxsize=256)
    def compute(*scalars: Any) -> float | None:
        rest = iter(scalars)
        values = [tuple([next(rest) for _ in range(width)]) for width in widths]
        if function.name not in _ON_BITS:
            result = fold(function, values)
            return None if result is None else +result[at]
        family, width, _ = SCALARS[function.parameters[0].type.basic]
        operands = [value[at % len(value)] for value in values]
        number = _ON_BITS[function.name](width, *operands)
        if number and function.name == "bitfieldExtract" and family == "int":
            number -= number >> operands[2] - 1 << operands[2]
        return None if number is None else wrapped(number, function.returns.basic)

    return compute
