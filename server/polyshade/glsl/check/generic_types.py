"""Types with arguments: cooperative matrices and vectors, tensors and long vectors."""

import re
from collections.abc import Sequence

from polyshade.glsl.check.context import Context, Where
from polyshade.glsl.nodes import Typed
from polyshade.glsl.types import ERROR, SCALARS, UNKNOWN_SIZE, Type, generic, named, numeric

# What the arguments must be (T a scalar type, n a number), and how a message spells that.
_FORMS = {
    "coopmat": ("Tnnnn", "<type, scope, rows, columns, use>"),
    **dict.fromkeys(("fcoopmatNV", "icoopmatNV", "ucoopmatNV"), ("nnnn", "<bits, scope, rows, columns>")),
    **dict.fromkeys(("coopvecNV", "vector"), ("Tn", "<type, components>")),
    "tensorARM": ("Tn", "<type, rank>"),
    "tensorLayoutNV": ("nn?", "<dimensions, clamp mode>"),
    "tensorViewNV": ("n+", "<dimensions, ...>"),
}
_TENSOR_EXTENSIONS = {"bfloat16_t": "bfloat16", "floate5m2_t": "float_e5m2", "floate4m3_t": "float_e4m3"}
_STAND_IN_SIZE = 3


def kind_of(type: Type) -> str:
    """`coopmat` for `coopmat<...>`; empty for an array or a type without arguments."""
    return type.name.partition("<")[0] if type.basic == "generic" and not type.element else ""


def is_cooperative(type: Type) -> bool:
    return type.basic == "generic" and "coop" in type.name


def specify(c: Context, where: Where, base: Type, arguments: Sequence[Type | Typed]) -> Type:
    """The type `base<arguments>`."""
    values: list[Type | int | None] = []
    letters = ""
    for argument in arguments:
        type = argument if isinstance(argument, Type) else argument.type
        if type is ERROR:
            return ERROR
        if isinstance(argument, Type):
            values.append(argument)
            letters += "T" if argument.is_scalar else "?"
        elif not type.qualifier.endswith("const"):
            c.error(argument, "not-constant", f"an argument of the type {base} must be a constant expression")
            return ERROR
        else:
            letters += "n" if type.is_scalar and type.family != "float" else "?"
            values.append(int(argument.value[0]) if argument.value and letters[-1] == "n" else None)
    form, spelled = _FORMS.get(base.name, (".*", ""))
    type = generic(base.name, tuple(values))
    if not re.fullmatch(form, letters) or (base.name.endswith("matNV") and values[0] and component(type) is ERROR):
        # Without arguments, a name such as `vector` may be a type of the host's.
        c.error(where, "invalid-declaration", f"this type is written {base}{spelled}", excusable=not arguments)
        return ERROR
    least = 1 if base.name in ("tensorARM", "vector", "coopvecNV") else 0
    if any(isinstance(value, int) and value < least for value in values):
        c.error(where, "invalid-declaration", f"the numbers in {type} must be at least {least}")
        return ERROR
    if base.name == "tensorARM" and (suffix := _TENSOR_EXTENSIONS.get(component(type).basic)):
        c.require(where, f"a tensor of {component(type)}", f"GL_ARM_tensors_{suffix}")
    return with_component(type, component(type).basic) if base.name == "vector" else type


def with_component(vector: Type, basic: str) -> Type:
    """A long vector of 2 to 4 components is the ordinary one."""
    size = vector.arguments[1]
    return numeric(basic, size) if isinstance(size, int) and 2 <= size <= 4 else generic("vector", (named(basic), size))


def component(type: Type) -> Type:
    """What indexing gives."""
    first = type.arguments[0] if type.arguments else None
    if isinstance(first, Type):
        return first
    family = {"f": "float", "i": "int", "u": "uint"}.get(type.name[0])
    scalar = named(f"{family}{first}_t") if family and first in (8, 16, 32, 64) else ERROR
    return scalar if scalar.basic in SCALARS else ERROR


def length(type: Type) -> int:
    size = type.arguments[1] if kind_of(type) in ("vector", "coopvecNV") and type.arguments else None
    return size if isinstance(size, int) and size > 0 else UNKNOWN_SIZE


def _agree(a: Sequence[Type | int | None], b: Sequence[Type | int | None]) -> bool:
    return all(x is None or y is None or x == y for x, y in zip(a, b, strict=False))


def may_match(a: Type, b: Type) -> bool:
    """Whether two types, of which one is generic, are the same for some values of specialization constants."""
    if kind_of(a) == kind_of(b):
        return kind_of(a).endswith("ViewNV") or _agree(a.arguments, b.arguments)
    long, other = (a, b) if kind_of(a) == "vector" else (b, a)
    return kind_of(long) == "vector" and other.is_vector and _agree(long.arguments, (named(other.basic), other.size))


def stand_ins(types: Sequence[Type]) -> tuple[Type, ...] | None:
    """The types with an ordinary vector for each long one, which obeys the same rules; `None` if lengths differ."""
    sizes = {length(type) if kind_of(type) else type.size for type in types if kind_of(type) or type.is_vector}
    sizes.discard(UNKNOWN_SIZE)
    if len(sizes) > 1:
        return None
    size = next((type.size for type in types if type.is_vector), _STAND_IN_SIZE)
    return tuple(numeric(component(type).basic, size) if kind_of(type) == "vector" else type for type in types)


def lengthened(result: Type, operands: Sequence[Type]) -> Type:
    """The result that stand-ins gave, as long as the operands."""
    long = [type for type in operands if kind_of(type) == "vector"]
    if not (long and result.is_vector and result.size == _STAND_IN_SIZE):
        return result
    return with_component(max(long, key=length), result.basic).qualified(result.qualifier)


def cooperative_result(op: str, left: Type, right: Type) -> Type | None:
    """Of an operator on a cooperative matrix or vector; `None` if there is no such operator."""
    own, other = (left, right) if left.basic == "generic" else (right, left)
    if not is_cooperative(own) or own.element:
        return None
    if other.basic != "generic":
        scales = component(own) in (other.bare, ERROR) or (other.is_scalar and kind_of(own) == "coopvecNV")
        return own.bare if op == "*" and scales else None
    operators = "+ - * / & | ^ << >>" if kind_of(own) == "coopvecNV" else "+ - * /" if "NV" not in own.name else "+ - /"
    return own.bare if op in operators.split() and may_match(own, other) else None


def constructor_problem(c: Context, type: Type, sources: Sequence[Type]) -> str | None:
    if not type.arguments:
        return f"this type is written {type}{_FORMS[type.name][1]}"
    if "coopmat" in type.name:
        if len(sources) != 1 or not (sources[0].is_scalar or "coopmat" in kind_of(sources[0])):
            return f"{type} is constructed from one scalar or one cooperative matrix"
        compared = 4 if c.dialect.has("GL_NV_cooperative_matrix2") else 5
        if not _agree(type.arguments[1:compared], sources[0].arguments[1:]):
            return f"cannot build {type} from {sources[0]}: only the type of the components may differ"
    elif kind_of(type) in ("vector", "coopvecNV") and length(type) > 0:
        counts = [length(source) if kind_of(source) else source.components for source in sources]
        if UNKNOWN_SIZE not in counts and 1 != sum(counts) < length(type):
            return f"{type} needs {length(type)} components, but the arguments give {sum(counts)}"
    return None


def result_of(returns: Type, arguments: Sequence[Typed]) -> Type:
    """Of a built-in function whose row leaves it open."""
    alike = [argument.type.bare for argument in arguments if kind_of(argument.type) == returns.name]
    return alike[-1] if alike else returns


def product_problem(a: Type, b: Type, sum: Type) -> str | None:
    """Why `a * b + sum` is no product of cooperative matrices."""
    if all(len(type.arguments) == 5 for type in (a, b, sum)):
        (rows, inner, use_a), (depth, columns, use_b) = a.arguments[2:], b.arguments[2:]
        if not _agree((inner, rows, columns, use_a, use_b, 2), (depth, *sum.arguments[2:4], 0, 1, sum.arguments[4])):
            return "an M by K matrix A, a K by N matrix B and an M by N accumulator"
    return None
