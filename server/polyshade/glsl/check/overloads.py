"""Chooses among the overloads of a function."""

from collections.abc import Sequence

from polyshade.glsl import gates
from polyshade.glsl.check.conversions import converts, same_type
from polyshade.glsl.dialect import Dialect
from polyshade.glsl.symbols import Function, Variable
from polyshade.glsl.types import SCALARS, UNSIZED, Type

_MISFIT = 5


def _accepts(parameter: Variable, argument: Type, dialect: Dialect) -> bool:
    formal, direction = parameter.type, parameter.qualifiers.storage
    if formal.bare is argument:
        return True
    if formal.element and argument.element and formal.array_sizes[0] == UNSIZED:
        return same_type(formal.element, argument.element)
    return (direction == "out" or converts(argument, formal, dialect)) and (
        direction == "in" or converts(formal, argument, dialect)
    )


def viable(function: Function, arguments: Sequence[Type], dialect: Dialect) -> bool:
    extra = len(arguments) - len(function.parameters)
    if extra and not (function.variadic and extra > 0):
        return False
    return all(_accepts(*pair, dialect) for pair in zip(function.parameters, arguments, strict=False))


def _cost(source: Type, target: Type, dialect: Dialect) -> int:
    """Lower is better, by section 6.1 of the specification and the explicit arithmetic types."""
    if source is target:
        return 0
    if not (source.family and target.family):
        return 2
    small_to_int = target.basic == "int" and SCALARS[source.basic].bits < 32
    if (source.basic, target.basic) == ("float", "double") or (small_to_int and dialect.has(gates.EXPLICIT_TYPES)):
        return 1
    if source.family != target.family and dialect.has("GL_NV_gpu_shader5"):
        return 4 if target.basic == "double" else 3
    return 3 if target.basic == "double" else 2


def best(candidates: Sequence[Function], arguments: tuple[Type, ...], dialect: Dialect) -> list[Function]:
    """The one that the call means; several if it is ambiguous; none if none fits. `arguments` are bare types."""
    for function in candidates:
        if function.shapes == arguments:
            return [function]
    fitting = [function for function in candidates if viable(function, arguments, dialect)]
    if len(fitting) < 2:
        return fitting
    costs = [[_cost(*pair, dialect) for pair in zip(arguments, function.shapes, strict=False)] for function in fitting]
    if fitting[0].is_builtin:
        # Compilers differ in which built-in overloads they have, so a tie among ours proves nothing.
        widths = [sum(SCALARS[shape.basic].bits for shape in function.shapes if shape.family) for function in fitting]
        return [fitting[min(range(len(fitting)), key=lambda index: (sum(costs[index]), widths[index]))]]
    if dialect.has(gates.RANKED_OVERLOADS):
        for function, own in zip(fitting, costs, strict=True):
            others = [other for other in costs if other is not own]
            if all(own != other and all(a <= b for a, b in zip(own, other, strict=False)) for other in others):
                return [function]
    return fitting


def nearest(candidates: Sequence[Function], arguments: Sequence[Type], dialect: Dialect) -> list[Function]:
    """The candidates, with those that the call was most likely meant for first."""

    def distance(function: Function) -> tuple[int, int]:
        pairs = zip(function.parameters, arguments, strict=False)
        misses = [_cost(a, p.type.bare, dialect) if _accepts(p, a, dialect) else _MISFIT for p, a in pairs]
        # The first argument mostly decides the type that the others follow.
        return abs(len(function.parameters) - len(arguments)), sum(misses) + sum(misses[:1])

    if arguments and arguments[0].is_opaque:
        candidates = [function for function in candidates if function.shapes[:1] == (arguments[0],)] or candidates
    return sorted(candidates, key=distance)


def first_misfit(function: Function, arguments: Sequence[Type], dialect: Dialect) -> int:
    pairs = enumerate(zip(function.parameters, arguments, strict=False))
    return next((index for index, pair in pairs if not _accepts(*pair, dialect)), 0)
