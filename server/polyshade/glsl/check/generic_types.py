"""Types with arguments: cooperative matrices and vectors, tensors and long vectors."""

from collections.abc import Sequence

from polyshade.glsl.check.context import Context, Where
from polyshade.glsl.nodes import Typed
from polyshade.glsl.symbols import Function
from polyshade.glsl.types import ERROR, Type, generic, named, numeric


def specify(c: Context, where: Where, base: Type, arguments: Sequence[Type | Typed]) -> Type:
    """The type `base<arguments>`."""
    values: list[Type | int | None] = []
    for argument in arguments:
        if isinstance(argument, Type):
            values.append(argument)
            continue
        if argument.type is not ERROR and argument.type.qualifier not in ("const", "specialization const"):
            c.error(argument, "not-constant", f"an argument of the type {base} must be a constant expression")
        values.append(int(argument.value[0]) if argument.value and argument.type.family != "float" else None)
    if base.name == "vector" and len(values) == 2 and isinstance(values[0], Type) and values[0].is_scalar:
        if isinstance(values[1], int) and 2 <= values[1] <= 4:
            return numeric(values[0].basic, values[1])
    return generic(base.name, tuple(values))


def may_match(a: Type, b: Type) -> bool:
    """Whether a value of one type may stand for the other, one of them being generic."""
    names = a.name.partition("<")[0], b.name.partition("<")[0]
    return names[0] == names[1] or "vector" in names


def component(type: Type) -> Type:
    """What indexing gives."""
    first = type.arguments[0] if type.arguments else None
    if isinstance(first, Type):
        return first
    family = {"f": "float", "i": "int", "u": "uint"}.get(type.name[0])
    if family and first in (8, 16, 32, 64):
        return named(f"{family}{first}_t")
    return ERROR


def operate(c: Context, where: Where, op: str, operands: Sequence[Typed]) -> Type:
    """The result of an operator, or of a swizzle (`op` is then `.`), on operands of which one is generic."""
    if op in (".", "==", "!="):
        return ERROR
    types = [operand.type.bare for operand in operands if operand.type.basic == "generic"]
    return types[0] if op != "*" or len(types) == 1 else ERROR


def check_constructor(c: Context, where: Where, type: Type, arguments: Sequence[Typed]) -> None:
    if "coopmat" in type.name and len(arguments) != 1:
        c.error(where, "invalid-constructor", f"{type} is constructed from one argument")


def result_of(function: Function, arguments: Sequence[Typed]) -> Type:
    """Of a built-in function whose row leaves it open."""
    alike = [argument.type.bare for argument in arguments if may_match(argument.type, function.returns)]
    return alike[-1] if alike else function.returns
