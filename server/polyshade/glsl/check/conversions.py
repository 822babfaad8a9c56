"""Implicit conversions."""

from functools import lru_cache

from polyshade.glsl import gates
from polyshade.glsl.check import generic_types
from polyshade.glsl.check.context import Context
from polyshade.glsl.check.folding import cast_all
from polyshade.glsl.dialect import Dialect
from polyshade.glsl.findings import Replacement
from polyshade.glsl.nodes import Constant, Typed, Unary
from polyshade.glsl.types import ERROR, SCALARS, UNKNOWN_SIZE, Type, numeric

CONSTANTS = ("const", "specialization const")


@lru_cache(maxsize=4096)
def scalar_converts(source: str, target: str, dialect: Dialect) -> bool:
    if source == target:
        return True
    if not (dialect.has(gates.IMPLICIT_CONVERSIONS) or dialect.has(gates.EXPLICIT_TYPES)):
        return False
    if not all(dialect.has(gates.SMALL_ARITHMETIC.get(basic, "")) for basic in (source, target)):
        return source in gates.SMALL_ARITHMETIC and dialect.has(gates.EXPLICIT_TYPES) and _widens(source, target)
    if (source, target) == ("int", "uint"):
        return dialect.has(gates.INT_TO_UINT) or dialect.has(gates.EXPLICIT_TYPES)
    return _widens(source, target)


def _widens(source: str, target: str) -> bool:
    old, new = SCALARS[source], SCALARS[target]
    if "bool" in (old.family, new.family):
        return False
    if old.family == "float":
        return new.family == "float" and new.bits > old.bits
    if new.family == "float":
        return target in ("float16_t", "float", "double") and new.bits >= old.bits
    return new.bits > old.bits or (new.bits == old.bits and new.family == "uint")


def same_type(a: Type, b: Type) -> bool:
    """Whether the types are equal, or may be since a part of one is not known."""
    if a.bare is b.bare or a is ERROR or b is ERROR:
        return True
    if a.element and b.element:
        sizes = a.array_sizes[0], b.array_sizes[0]
        return (sizes[0] == sizes[1] or UNKNOWN_SIZE in sizes) and same_type(a.element, b.element)
    if a.element or b.element:
        return False
    if a.basic == b.basic == "reference":
        return a.name == b.name
    return "generic" in (a.basic, b.basic) and generic_types.may_match(a, b)


def converts(source: Type, target: Type, dialect: Dialect) -> bool:
    if source.family and target.family:
        same_shape = source.size == target.size and source.columns == target.columns
        return same_shape and scalar_converts(source.basic, target.basic, dialect)
    if "vector" in (generic_types.kind_of(source), generic_types.kind_of(target)):
        short = generic_types.stand_ins((source, target))
        if short and short[0].is_vector and short[1].is_vector:
            return converts(short[0], short[1], dialect)
    return same_type(source, target)


def with_basic(node: Typed, basic: str) -> Typed:
    """The node, under a conversion if its components are not of this basic type."""
    type = node.type
    if type.basic == basic:
        return node
    qualifier = type.qualifier if type.qualifier in CONSTANTS else ""
    result = numeric(basic, type.size, type.columns).qualified(qualifier, type.precision)
    return Unary(node.start, node.end, result, node.value and cast_all(node.value, basic), "convert", node)


def convert(c: Context, node: Typed, target: Type) -> Typed | None:
    """The node as a value of the target type, or `None` if no implicit conversion leads there."""
    if node.type.bare is target.bare:
        return node
    if not converts(node.type, target, c.dialect):
        return None
    return with_basic(node, target.basic) if node.type.family and target.family else node


def conversion_fix(c: Context, node: Typed, target: Type) -> Replacement | None:
    source = node.type
    if not (source.family and target.family) or (source.components < target.components and not source.is_scalar):
        return None
    text = c.text[node.start : node.end]
    if isinstance(node, Constant) and target.name == "float" and text.isdigit() and (text == "0" or text[0] != "0"):
        return Replacement(f"Write '{text}.0'", node.start, node.end, f"{text}.0", safe=True)
    return Replacement(f"Convert to {target}", node.start, node.end, f"{target}({text})")


def report_mismatch(c: Context, node: Typed, target: Type, message: str) -> None:
    source = node.type
    if source.family and target.family:
        if (source.size, source.columns) != (target.size, target.columns):
            if not (source.is_matrix or target.is_matrix):
                message += f": {source.size} and {target.size} components"
        elif c.lacks(gates.IMPLICIT_CONVERSIONS):
            message += f"; {c.dialect.name} has no implicit conversions"
        else:
            message += f"; convert it with {target}(...)"
    c.error(node, "type-mismatch", message, fix=conversion_fix(c, node, target))
