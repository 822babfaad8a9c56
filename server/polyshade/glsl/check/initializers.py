"""Initial values, written as expressions or as lists in braces."""

from functools import partial

from polyshade.glsl import gates
from polyshade.glsl.check.constructors import fill_composite, joined_value
from polyshade.glsl.check.context import Context, Syntax, kind
from polyshade.glsl.check.conversions import convert, report_mismatch
from polyshade.glsl.check.mismatched_calls import may_be_several
from polyshade.glsl.check.promotion import joint_qualifier
from polyshade.glsl.nodes import Aggregate, Typed
from polyshade.glsl.types import ERROR, UNSIZED, Type, numeric
from polyshade.source.wording import counted

_LIST = kind("initializer_list")


def initial_value(c: Context, syntax: Syntax, type: Type) -> Typed:
    if syntax.kind_id != _LIST:
        return c.expression(syntax)
    c.require(syntax, "an initializer list in braces", gates.PACK_420)
    return _list(c, syntax, type.bare)


def _part_type(type: Type, index: int) -> Type:
    if type.is_matrix or type.is_vector:
        return numeric(type.basic, type.size if type.is_matrix else 1)
    members = type.struct.members if type.struct else ()
    return members[index].type.bare if index < len(members) else ERROR


def _part(c: Context, syntax: Syntax, type: Type) -> Typed:
    return _list(c, syntax, type) if syntax.kind_id == _LIST else c.expression(syntax)


def _list(c: Context, syntax: Syntax, type: Type) -> Typed:
    if type.element:
        parts = c.each(syntax.named_children, partial(_part, type=type.element), type.element)
    else:
        parts = [_part(c, part, _part_type(type, index)) for index, part in enumerate(syntax.named_children)]
    node = Aggregate(syntax.start_byte, syntax.end_byte, type, None, "list", parts)
    if not parts:
        if UNSIZED in type.array_sizes:
            c.error(syntax, "invalid-array", "an empty list gives the array no size")
        elif syntax.parent and syntax.parent.kind_id == _LIST:
            c.error(syntax, "invalid-constructor", "an empty list initializes only a whole variable")
        c.require(syntax, "an empty initializer list", "GL_EXT_null_initializer")
        node.type = type.qualified("const")
        return node
    if type is ERROR or type.basic == "generic":
        fits = False
    elif type.element or type.basic == "struct":
        fits = fill_composite(c, node, parts)
    else:
        fits = _fill_numeric(c, node, parts)
    if not fits or any(part.type is ERROR for part in parts):
        return c.invalid(syntax, *parts)
    qualifier = "const"
    for part in parts:
        qualifier = joint_qualifier(qualifier, part.type.qualifier)
    node.type = node.type.qualified(qualifier)
    node.value = joined_value(node.type, parts)
    return node


def _fill_numeric(c: Context, node: Aggregate, parts: list[Typed]) -> bool:
    type = node.type
    if not (type.is_vector or type.is_matrix):
        c.error(node, "invalid-constructor", f"a list in braces cannot initialize {type}")
        return False
    count, unit = (type.columns, "column") if type.is_matrix else (type.size, "component")
    if len(parts) != count:
        message = f"{type} has {counted(count, unit)}, but {len(parts)} are given"
        c.error(node, "invalid-constructor", message, excusable=any(map(may_be_several, parts)))
        return False
    target = _part_type(type, 0)
    for index, part in enumerate(parts):
        converted = convert(c, part, target)
        if converted is None:
            report_mismatch(c, part, target, f"a {unit} of {type} must be {target}, not {part.type}")
            return False
        parts[index] = converted
    return True
