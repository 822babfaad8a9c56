"""Types as they are written: names, array sizes, structs and the members of structs and blocks."""

from collections.abc import Iterator, Sequence

from polyshade.glsl import gates
from polyshade.glsl.check import generic_types, names, specialization
from polyshade.glsl.check.context import Context, Syntax, Where, bounds, expression_handler, kind
from polyshade.glsl.check.layouts import HEAPS
from polyshade.glsl.check.precision import precision_of
from polyshade.glsl.check.qualifiers import read_qualifiers
from polyshade.glsl.nodes import Typed
from polyshade.glsl.parse import TooDeep
from polyshade.glsl.symbols import NO_QUALIFIERS, Qualifiers, Struct, Variable
from polyshade.glsl.types import ERROR, UNKNOWN_SIZE, UNSIZED, Type
from polyshade.source.limits import NESTING

_TYPE_NAME, _IDENTIFIER, _STRUCT = kind("type_identifier"), kind("identifier"), kind("struct")
_GENERIC, _SUBSCRIPT, _QUALIFIERS = kind("generic_type"), kind("subscript_expression"), kind("qualifiers")
_SPIRV_TYPE, _COMMA = kind("spirv_type"), kind("comma_expression")
_INLINE_BLOCK = kind("inline_block")
ARRAY_SIZE = kind("array_size")
_WEBGL_STRUCT_DEPTH = 4


def split_qualifiers(
    c: Context, parts: Sequence[Syntax], parameter: bool = False
) -> tuple[Qualifiers, Sequence[Syntax]]:
    """The qualifiers at the start of a declaration's parts, and the other parts."""
    if parts[0].kind_id == _QUALIFIERS:
        return read_qualifiers(c, parts[0], parameter), parts[1:]
    return NO_QUALIFIERS, parts


def defines_struct(syntax: Syntax) -> bool:
    return syntax.children[0].kind_id == _STRUCT


def read_type(c: Context, syntax: Syntax) -> Type:
    if type := names.KEYWORD_TYPES.get(c.text[syntax.start_byte : syntax.end_byte]):
        return type
    first, *sizes = syntax.children
    which = first.kind_id
    if which == _TYPE_NAME:
        type = names.resolve_type(c, first)
        if type.basic == "generic":
            type = generic_types.specify(c, first, type, ())
    elif which == _STRUCT:
        type = _struct(c, first)
    elif which == _GENERIC:
        type = _generic(c, first)
    else:
        c.require(first, "'spirv_type'", "GL_EXT_spirv_intrinsics")
        type = ERROR
    if sizes:
        c.require(syntax, "an array size after the type", gates.ARRAY_VALUES)
        return with_sizes(c, type, sizes)
    return type


def with_sizes(c: Context, type: Type, sizes: Sequence[Syntax]) -> Type:
    """`sizes` are `[n]` nodes, outermost first."""
    for syntax in reversed(sizes):
        inner = syntax.named_children
        type = _array_of(c, syntax, type, inner[0] if inner else None)
    return type


def _array_of(c: Context, where: Where, element: Type, size: Syntax | None) -> Type:
    if element.element:
        if len(element.array_sizes) >= NESTING:
            raise TooDeep(bounds(where)[0])
        c.require(where, "an array of arrays", gates.ARRAYS_OF_ARRAYS)
    if size and size.kind_id == _COMMA:
        c.error(size, "invalid-array", "an array has one size in each pair of brackets: write [2][3]")
        return element.array(UNKNOWN_SIZE)
    if size is None:
        return element.array(UNSIZED)
    node = c.expression(size)
    if node.type.qualifier == "specialization const":
        c.specialized_sizes[bounds(where).start] = node
    return element.array(_array_size(c, node))


def _array_size(c: Context, node: Typed) -> int:
    type = node.type
    if type is ERROR:
        return UNKNOWN_SIZE
    if not (type.is_integer and type.is_scalar):
        c.error(node, "invalid-array", f"an array size must be an integer, but {c.quote(node)} is {type}")
    elif not type.qualifier.endswith("const"):
        c.error(node, "not-constant", f"an array size must be a constant expression, and {c.quote(node)} is not")
    elif node.value:
        size = int(node.value[0])
        if 0 < size < 1 << 31:
            return size
        c.error(node, "invalid-array", f"an array size must be from 1 to 2147483647, but this is {size}")
    return UNKNOWN_SIZE


def type_in_expression(c: Context, syntax: Syntax) -> Type | None:
    """The type that an expression such as `vec2[3]` spells, if it spells one."""
    sizes = []
    while syntax.kind_id == _SUBSCRIPT:
        sizes.append(syntax)
        syntax = syntax.children[0]
    if syntax.kind_id == _GENERIC:
        type: Type | None = _generic(c, syntax)
    elif syntax.kind_id == _IDENTIFIER:
        type = names.find_type(c, syntax)
        if type is None and sizes and c.find(c.text_of(syntax)) is None:
            return names.resolve_type(c, syntax)
    else:
        return None
    for size in sizes:
        type = type and _array_of(c, size, type, size.child_by_field_name("index"))
    return type


def _generic(c: Context, syntax: Syntax) -> Type:
    name, *parts = syntax.named_children
    base = names.resolve_type(c, name)
    if any(part.kind_id == _SPIRV_TYPE for part in parts):
        return ERROR
    arguments = [(part.kind_id == _IDENTIFIER and names.find_type(c, part)) or c.expression(part) for part in parts]
    return base if base is ERROR else generic_types.specify(c, syntax, base, arguments)


@expression_handler("generic_type")
def _generic_as_value(c: Context, syntax: Syntax) -> Typed:
    if _generic(c, syntax) is not ERROR:
        c.error(syntax, "unknown-name", f"{c.quote(syntax)} is a type, not a value")
    return c.invalid(syntax)


def read_members(
    c: Context, syntax: Syntax, owner: str, storage: str | None = None
) -> Iterator[tuple[Variable, Syntax]]:
    """Each member of a struct, or of a block with this `storage`, and its declarator. `owner` is for messages."""
    seen: dict[str, Variable] = {}
    if not syntax.named_children and not c.dropped:
        c.error(syntax, "invalid-declaration", f"{owner} needs at least one member")
    for declaration in syntax.named_children:
        qualifiers, (specifier, *declarators) = split_qualifiers(c, declaration.named_children)
        if declaration.kind_id == _INLINE_BLOCK:
            base, qualifiers = _inline_reference(c, specifier, qualifiers, storage), NO_QUALIFIERS
        else:
            if defines_struct(specifier) and (storage is not None or c.is_only("120 es100")):
                c.error(specifier.children[0], "invalid-declaration", f"a struct cannot be defined inside {owner}")
            base = read_type(c, specifier)
        if not declarators:
            c.error(declaration, "invalid-declaration", "a member needs a name")
        for declarator in declarators:
            identifier, *rest = declarator.children
            name = c.text_of(identifier)
            type = with_sizes(c, base, [part for part in rest if part.kind_id == ARRAY_SIZE])
            if declarator.child_by_field_name("value"):
                c.error(declarator, "invalid-declaration", f"the member '{name}' cannot have an initializer")
            if type.basic == "void":
                c.error(identifier, "invalid-declaration", f"the member '{name}' cannot be void")
            type = type.qualified("", precision_of(c, specifier, type, qualifiers))
            member = Variable(name, type, "member", qualifiers, c.place(identifier))
            specialization.note_sizes(c, declarator, member)
            c.item.declarations.append(member)
            if name in seen:
                c.error(identifier, "redeclaration", f"{owner} already has a member '{name}'", seen[name])
            elif name:
                seen[name] = member
                yield member, declarator


def _inline_reference(c: Context, body: Syntax, qualifiers: Qualifiers, storage: str | None) -> Type:
    if storage not in HEAPS or qualifiers.storage != "buffer" or "buffer_reference" not in qualifiers.layout:
        c.error(body.children[0], "invalid-block", "only a heap block may hold a block, which is a buffer reference")
        return ERROR
    members = [member for member, _ in read_members(c, body, "a buffer reference", "buffer")]
    return Struct("buffer", members, "reference", qualifiers, c.place(body.children[0])).type


def is_incomplete(c: Context, syntax: Syntax) -> bool:
    return any(start < syntax.end_byte and syntax.start_byte < end for start, end in c.dropped)


def _struct(c: Context, syntax: Syntax) -> Type:
    identifier = syntax.child_by_field_name("name")
    name = c.text_of(identifier) if identifier else ""
    members = []
    for member, where in read_members(c, syntax.children[-1], f"the struct '{name}'" if name else "a struct"):
        members.append(member)
        names.check_new_name(c, where.children[0], member.name)
        qualifiers = member.qualifiers
        is_bindless_image = "image" in member.type.basic and c.dialect.has(gates.BINDLESS)
        if not is_bindless_image and (extra := sorted(qualifiers.words - {qualifiers.precision, "precise"})):
            c.error(where, "invalid-qualifier", f"a member of a struct cannot have the qualifier '{extra[0]}'")
        if UNSIZED in member.type.array_sizes:
            c.error(where, "invalid-array", f"'{member.name}' is a member of a struct, so it needs a size")
    struct = Struct(name, members, place=c.place(identifier or syntax.children[0]))
    struct.incomplete = is_incomplete(c, syntax)
    # Filled now, while the members' own are at hand: a long chain of structs would else recurse deeply later.
    _ = struct.leaves, struct.components, struct.registers, struct.holds_array, struct.holds_specialized_array
    if struct.depth > NESTING:
        raise TooDeep(syntax.start_byte)
    if c.dialect.webgl and struct.depth > _WEBGL_STRUCT_DEPTH:
        c.error(identifier or syntax, "webgl-limit", f"WebGL lets structs nest {_WEBGL_STRUCT_DEPTH} deep at most")
    names.declare(c, identifier or syntax, struct)
    return struct.type
