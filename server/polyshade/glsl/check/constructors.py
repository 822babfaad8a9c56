"""Constructors of scalars, vectors, matrices, arrays, structs and the types of extensions."""

from collections.abc import Sequence

from polyshade.glsl import gates
from polyshade.glsl.check import generic_types
from polyshade.glsl.check.context import Context, Syntax
from polyshade.glsl.check.conversions import convert, report_mismatch
from polyshade.glsl.check.folding import cast_all
from polyshade.glsl.check.lvalues import check_readable
from polyshade.glsl.check.mismatched_calls import may_be_several
from polyshade.glsl.check.promotion import higher, joint_qualifier
from polyshade.glsl.nodes import Aggregate, Typed
from polyshade.glsl.symbols import Value
from polyshade.glsl.types import ERROR, UNKNOWN_SIZE, UNSIZED, Precision, Type
from polyshade.source.wording import counted

# Constants built from constants can double with each line; past this many scalars the value is not kept.
_LARGEST_VALUE = 1 << 16


def construct(c: Context, syntax: Syntax, type: Type, arguments: list[Typed]) -> Typed:
    if type is ERROR:
        return c.invalid(syntax, *arguments)
    node = Aggregate(syntax.start_byte, syntax.end_byte, type, None, "construct", arguments)
    qualifier = "const"
    precision: Precision = ""
    is_known = True
    for argument in arguments:
        given = argument.type
        if given is ERROR:
            is_known = False
        elif given.qualifier != "const":
            qualifier = joint_qualifier(qualifier, given.qualifier) if qualifier else ""
            if given.qualifier == "buffer":
                check_readable(c, argument)
        if given.precision:
            precision = higher(precision, given.precision)
    if not arguments and type.basic != "generic":
        c.error(syntax, "invalid-constructor", f"the constructor of {type} needs arguments")
        fits = False
    elif type.family:
        fits = _check_numeric(c, node, arguments) if is_known else _check_room(c, node, arguments)
    elif type.element or type.basic == "struct":
        fits = fill_composite(c, node, arguments) and is_known
    else:
        fits = is_known and _check_special(c, node, arguments)
    if not fits:
        # Calling it constant spares a second error where a constant is needed.
        node.type = node.type.qualified("const" if not node.type.contains_opaque else "")
        c.is_sound = False
        return node
    type = node.type
    if type.basic == "reference" or type.is_opaque:
        qualifier = ""
    node.type = type.qualified(qualifier, precision if type.family != "bool" and not type.struct else "")
    if qualifier == "const":
        node.value = _numeric_value(type, arguments) if type.family else joined_value(type, arguments)
    return node


def _check_numeric(c: Context, node: Aggregate, arguments: Sequence[Typed]) -> bool:
    type = node.type
    needed = type.size * (type.columns or 1)
    given = 0
    for argument in arguments:
        source = argument.type
        if not source.family:
            return _check_unusual_source(c, node, argument)
        if given >= needed:
            _report_surplus(c, type, argument)
            return False
        given += source.size * (source.columns or 1)
        if source.is_matrix and type.is_matrix:
            if len(arguments) > 1:
                c.error(argument, "invalid-constructor", "a matrix that builds a matrix must be the only argument")
                return False
            return c.require(node, "building a matrix from a matrix", "120 es100")
    first = arguments[0].type
    if "bool" in (type.basic, first.basic) and {type.basic, first.basic} & gates.NO_ARITHMETIC:
        c.error(node, "invalid-constructor", f"cannot build {type} from {first}; convert to float first")
        return False
    if type.basic in gates.SMALL_ARITHMETIC or first.basic in gates.SMALL_ARITHMETIC:
        _check_storage_conversion(c, node, arguments)
    if given < needed and given != 1:
        c.error(node, "invalid-constructor", f"{type} needs {needed} components, but the arguments give {given}")
        return False
    return True


def _check_room(c: Context, node: Aggregate, arguments: Sequence[Typed]) -> bool:
    """An argument whose type is not known gives at least one component."""
    given = sum(argument.type.components for argument in arguments[:-1] if not may_be_several(argument))
    if given >= node.type.components and not c.dropped:
        _report_surplus(c, node.type, arguments[-1])
    return False


def _report_surplus(c: Context, type: Type, argument: Typed) -> None:
    message = f"{type} has {counted(type.components, 'component')}, and the arguments before this one give them all"
    c.error(argument, "invalid-constructor", message)


def _check_storage_conversion(c: Context, node: Aggregate, arguments: Sequence[Typed]) -> None:
    """With only a storage extension, a small type converts to and from the wider types of its own family."""
    types = (node.type, arguments[0].type)
    for small, other in (types, types[::-1]):
        gate = gates.SMALL_ARITHMETIC.get(small.basic, "")
        if c.lacks(gate) and small is node.type and (len(arguments) > 1 or small.size != other.size):
            c.require(node, f"building {node.type} from parts", gate)
            return


def _check_unusual_source(c: Context, node: Aggregate, argument: Typed) -> bool:
    source, type = argument.type, node.type
    is_address = type.name in ("uint64_t", "uvec2") and not source.element
    if source.basic == "generic" or (is_address and source.basic == "reference"):
        return False
    if source.is_opaque and not source.element and type.name in ("uint64_t", "uvec2", "ivec2"):
        if c.dialect.has(f"{gates.BINDLESS} GL_NV_bindless_texture"):
            return False
    c.error(argument, "invalid-constructor", f"cannot build {type} from {source}")
    return False


def _numeric_value(type: Type, arguments: Sequence[Typed]) -> Value | None:
    numbers: list[float] = []
    for argument in arguments:
        if argument.value is None:
            return None
        numbers += argument.value if argument.type.basic == type.basic else cast_all(argument.value, type.basic)
    source = arguments[0].type
    if type.is_matrix and (source.is_matrix or len(numbers) == 1):
        zero, one = cast_all((0, 1), type.basic)
        diagonal = one if source.is_matrix else numbers[0]
        numbers = [
            numbers[column * source.size + row]
            if column < source.columns and row < source.size
            else (diagonal if row == column else zero)
            for column in range(type.columns)
            for row in range(type.size)
        ]
    elif len(numbers) == 1:
        numbers *= type.size
    return tuple(numbers[: type.size * (type.columns or 1)])


def joined_value(type: Type, parts: Sequence[Typed]) -> Value | None:
    if type.components > _LARGEST_VALUE or not all(part.value for part in parts):
        return None
    return tuple([number for part in parts for number in part.value or ()])


def sized_like(declared: Type, actual: Type) -> Type:
    """The bare `declared`, with each array size that it leaves open taken from `actual`."""
    if not (declared.element and actual.element):
        return declared.bare
    return sized_like(declared.element, actual.element).array(declared.array_sizes[0] or actual.array_sizes[0])


def fill_composite(c: Context, node: Aggregate, parts: list[Typed]) -> bool:
    """Checks that the parts are the elements or members of the node's type, converts them, and sizes an array."""
    type = node.type
    if type.element:
        if node.op == "construct" and not c.require(node, "an array constructor", gates.ARRAY_VALUES):
            return False
        size = type.array_sizes[0]
        element = sized_like(type.element, parts[0].type) if parts else type.element
        listed_size = UNKNOWN_SIZE if any(map(may_be_several, parts)) else len(parts)
        node.type = element.array(listed_size if size == UNSIZED else size)
        wanted = [element] * (size if 0 < size <= len(parts) else len(parts) + (size > 0))
        count, unit = size, "element"
    else:
        members = type.struct.members if type.struct else ()
        if type.struct and type.struct.incomplete:
            return False
        wanted = [member.type for member in members]
        count, unit = len(members), "member"
    if len(wanted) != len(parts):
        message = f"{type} has {counted(count, unit)}, but {len(parts)} are given"
        c.error(node, "invalid-constructor", message, excusable=any(map(may_be_several, parts)))
        return False
    if type.contains_opaque and c.lacks(gates.BINDLESS):
        c.error(node, "invalid-constructor", f"cannot construct {type}, which holds an opaque type")
        return False
    for basic in sorted(type.leaves & gates.SMALL_ARITHMETIC.keys()):
        if not c.require(node, f"constructing {type}", gates.SMALL_ARITHMETIC[basic]):
            return False
    for index, (part, target) in enumerate(zip(parts, wanted, strict=True)):
        converted = convert(c, part, target)
        if converted is None:
            report_mismatch(c, part, target, f"{unit} {index + 1} of {type} must be {target}, not {part.type}")
            return False
        parts[index] = converted
    return True


def _check_special(c: Context, node: Aggregate, arguments: Sequence[Typed]) -> bool:
    type = node.type
    if type.basic == "generic":
        if problem := generic_types.constructor_problem(c, type, [argument.type for argument in arguments]):
            c.error(node, "invalid-constructor", problem)
        return not problem
    source = arguments[0].type
    is_address = len(arguments) == 1 and not source.element and source.name in ("uint64_t", "uvec2", "ivec2")
    if type.basic == "reference":
        fits = is_address or (len(arguments) == 1 and source.basic == "reference" and not source.element)
        how = "a uint64_t, a uvec2 or another reference"
    elif type.name.startswith("accelerationStructure"):
        fits, how = is_address, "a uint64_t or a uvec2"
    elif type.is_opaque and is_address and c.dialect.has(f"{gates.BINDLESS} GL_NV_bindless_texture"):
        return True
    elif "sampler" in type.name and type.name not in ("sampler", "samplerShadow") and c.dialect.has("vulkan"):
        texture = type.name.replace("sampler", "texture").removesuffix("Shadow")
        names = [str(argument.type) for argument in arguments]
        fits = names in ([texture, "sampler"], [texture, "samplerShadow"])
        how = f"a {texture} and a sampler"
    else:
        c.error(node, "invalid-constructor", f"{type} has no constructor")
        return False
    if not fits:
        c.error(node, "invalid-constructor", f"{type} is constructed from {how}")
    return fits
