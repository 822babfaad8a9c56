"""Indexes, members, swizzles and `.length()`."""

from functools import lru_cache

from polyshade.glsl import gates
from polyshade.glsl.check import generic_types, io_arrays, names, specialization
from polyshade.glsl.check.context import Context, Syntax, expression_handler
from polyshade.glsl.check.conversions import CONSTANTS
from polyshade.glsl.check.lvalues import check_readable
from polyshade.glsl.check.promotion import joint_qualifier
from polyshade.glsl.findings import Evidence
from polyshade.glsl.nodes import Binary, Field, Swizzle, Symbol, Typed, Unary
from polyshade.glsl.symbols import Struct
from polyshade.glsl.types import ERROR, INT, SCALARS, UNKNOWN_SIZE, UNSIZED, Type, numeric
from polyshade.source.spelling import closest
from polyshade.source.wording import counted

_LETTER_SETS = ("xyzw", "rgba", "stpq")
# A bit for each sample: desktop devices have up to 64 samples, others up to 32.
_SAMPLE_MASK_WORDS = {False: 2, True: 1}
BUILT_IN_ARRAY_LIMITS = {
    "gl_TexCoord": "gl_MaxTextureCoords",
    "gl_ClipDistance": "gl_MaxClipDistances",
    "gl_CullDistance": "gl_MaxCullDistances",
}


@expression_handler("subscript_expression")
def _subscript(c: Context, syntax: Syntax) -> Typed:
    parts = syntax.children
    base = c.operand(parts[0])
    if len(parts) == 3:
        if base.type is not ERROR:
            c.error(syntax, "invalid-index", "expected an index between '[' and ']'")
        return c.invalid(syntax, base)
    index = c.expression(parts[2])
    node = Binary(syntax.start_byte, syntax.end_byte, ERROR, None, "index", base, index)
    type = base.type
    if type is ERROR:
        return node
    element, size, unit = _elements(c, base)
    if element is None:
        c.error(syntax, "invalid-index", f"cannot index {c.quote(base)}: {type} is no array, vector or matrix")
        return node
    qualifier = type.qualifier
    if qualifier in CONSTANTS:
        qualifier = joint_qualifier(qualifier, index.type.qualifier)
    node.type = element.qualified(qualifier, type.precision)
    if index.type is ERROR:
        return node
    if index.type.qualifier == "buffer":
        check_readable(c, index)
    if not (index.type.is_scalar and index.type.is_integer):
        c.error(index, "invalid-index", f"an index must be an integer, but {c.quote(index)} is {index.type}")
    elif index.value:
        position = int(index.value[0])
        if position < 0 or 0 < size <= position:
            has = f"has {counted(size, unit)}" if size > 0 else "starts at 0"
            c.error(index, "invalid-index", f"the index {position} is out of range: {c.quote(base)} {has}")
        elif base.value:
            width = element.components
            node.value = base.value[position * width : (position + 1) * width] or None
        elif size == UNKNOWN_SIZE:
            if 0 < (default := specialization.default_length(base) or 0) <= position:
                message = (
                    f"the index {position} is out of range: by default {c.quote(base)} has {counted(default, unit)}"
                )
                c.error(index, "invalid-index", message)
        elif size == UNSIZED:
            _note_implicit_size(c, base, index, position)
    elif not index.type.is_const:
        if SCALARS[index.type.basic].bits == 64:
            c.require(index, "a 64-bit index", "GL_EXT_shader_64bit_indexing")
        if type.element and index.type.qualifier != "specialization const":
            _check_dynamic_index(c, node)
        if type.element or type.family:
            node.needs_clamp = True
            c.dynamic_indexes.append(node)
    return node


def _elements(c: Context, base: Typed) -> tuple[Type | None, int, str]:
    type = base.type
    if type.element:
        return type.element, type.array_sizes[0], "element"
    if type.is_matrix:
        return numeric(type.basic, type.size), type.columns, "column"
    if type.is_vector:
        return numeric(type.basic), type.size, "component"
    if type.basic == "generic":
        return generic_types.component(type), generic_types.length(type), "component"
    if type.basic == "reference":
        c.require(base, "indexing a buffer reference", "GL_EXT_buffer_reference2")
        return type.bare, UNKNOWN_SIZE, ""
    return None, 0, ""


def _array_name(node: Typed) -> str:
    return node.variable.name if isinstance(node, Symbol) else node.member.name if isinstance(node, Field) else ""


def _note_implicit_size(c: Context, base: Typed, index: Typed, position: int) -> None:
    name = _array_name(base)
    limit = names.builtin_limit(c, BUILT_IN_ARRAY_LIMITS[name]) if name in BUILT_IN_ARRAY_LIMITS else None
    if name.startswith("gl_SampleMask"):
        limit = _SAMPLE_MASK_WORDS[c.es]
    if limit and position >= limit:
        c.error(index, "invalid-index", f"the index {position} is out of range: '{name}' has at most {limit} elements")
    elif isinstance(base, Symbol) and base.type.qualifier != "buffer":
        c.bind_global(f"#largest index {name}", max(position, c.number(f"#largest index {name}") or 0))
        io_arrays.note_index(c, base, position)


def _is_run_time_sized(c: Context, base: Typed) -> bool:
    """Whether it is the last member of a buffer block."""
    if base.type.qualifier != "buffer":
        return False
    if isinstance(base, Symbol):
        return base.variable.block is not None and base.variable.first is base.variable.block.members[-1]
    struct = base.operand.type.struct if isinstance(base, Field) else None
    return isinstance(base, Field) and struct is not None and (not struct.members or base.member is struct.members[-1])


def _may_be_sized_elsewhere(array: Typed) -> bool:
    """A layout sizes inputs and outputs, and a redeclaration other storage."""
    return bool(array.type.qualifier)


def _check_dynamic_index(c: Context, node: Binary) -> None:
    base, index = node.left, node.right
    type = base.type
    name = _array_name(base)
    if type.array_sizes[0] == UNSIZED and not _is_run_time_sized(c, base):
        if type.qualifier in ("uniform", "buffer") and (type.basic == "block" or type.is_opaque):
            if c.lacks(f"{gates.BINDLESS} GL_EXT_descriptor_heap"):
                c.require(node, "a variable index into an array without a size", "GL_EXT_nonuniform_qualifier")
        elif not (name.startswith("gl_Sample") or c.stage == "mesh"):
            per_vertex = isinstance(base, Symbol) and io_arrays.is_per_vertex(c, base.variable.qualifiers)
            how = "a layout" if per_vertex else "a declaration"
            message = f"{c.quote(base)} needs {how} with its size before a variable indexes it"
            c.error(node, "invalid-index", message, excusable=_may_be_sized_elsewhere(base))
    if type.basic == "block" and type.qualifier == "buffer":
        c.require(index, "a variable index into an array of buffer blocks", "110 GL_EXT_nonuniform_qualifier")
    elif type.basic == "block" and type.qualifier == "uniform":
        c.require(index, "a variable index into an array of uniform blocks", gates.GPU_SHADER_5)
    elif c.stage == "frag" and type.qualifier == "out" and not name.startswith("gl_"):
        c.require(index, "a variable index into an array of fragment outputs", "110")
    elif type.is_opaque and type.basic != "atomic_uint":
        gate = f"110-120 es100-100 {gates.GPU_SHADER_5} {gates.BINDLESS}"
        if "image" in type.basic:
            gate += " GL_ARB_shader_image_load_store"
        c.require(index, f"a variable index into an array of {type.name}", gate)


@expression_handler("field_expression")
def _field(c: Context, syntax: Syntax) -> Typed:
    first, _, field = syntax.children
    base = c.operand(first)
    name = c.text[field.start_byte : field.end_byte]
    type = base.type
    if type is ERROR or not name:
        pass
    elif name == "length" and not (type.struct and not type.element):
        c.error(field, "unknown-member", "'length' is a method: write .length()")
    elif type.element:
        c.error(field, "unknown-member", f"{c.quote(base)} is an array; index it before you select '{name}'")
    elif type.family and not type.is_matrix:
        return _swizzle(c, syntax, base, field, name)
    elif type.struct:
        return _member(c, syntax, base, field, _completed(c, type.struct))
    elif generic_types.kind_of(type) == "vector":
        base = Unary(base.start, base.end, numeric(generic_types.component(type).basic, 4), None, "convert", base)
        return c.invalid(syntax, _swizzle(c, syntax, base, field, name))
    else:
        c.error(field, "unknown-member", f"cannot select '{name}': {type} has no members or components")
    return c.invalid(syntax, base)


def _completed(c: Context, struct: Struct) -> Struct:
    """A buffer reference may have been named before its members were declared."""
    if struct.members or struct.type.basic != "reference":
        return struct
    later = c.find_global(struct.name)
    return later if isinstance(later, Struct) else struct


def _member(c: Context, syntax: Syntax, base: Typed, field: Syntax, struct: Struct) -> Typed:
    name = c.text_of(field)
    member = struct.by_name.get(name)
    if member is None:
        if not struct.incomplete:
            message, guess = f"{struct.type.name} has no member '{name}'", closest(name, struct.by_name)
            excusable = name.startswith("gl_") or names.may_be_macro(name)
            names.report_with_guess(c, field, "unknown-member", message, guess, Evidence(name, "member"), excusable)
        return c.invalid(syntax, base)
    if member.gate:
        c.require(field, f"'{name}'", member.gate)
    c.references.append((field.start_byte, field.end_byte, member))
    value = None
    if base.value:
        offset = sum(earlier.type.components for earlier in struct.members[: struct.members.index(member)])
        value = base.value[offset : offset + member.type.components] or None
    qualifier = "buffer" if base.type.basic == "reference" else base.type.qualifier
    type = member.type.qualified(qualifier, member.type.precision)
    c.is_sound &= type is not ERROR
    node = Field(syntax.start_byte, syntax.end_byte, type, value, "field", base)
    node.member = member
    return node


def _swizzle(c: Context, syntax: Syntax, base: Typed, field: Syntax, letters: str) -> Typed:
    type = base.type
    if type.is_scalar and not c.require(field, "a swizzle of a scalar", gates.PACK_420):
        return c.invalid(syntax, base)
    components, result = _selected(type, letters)
    if result is None:
        message, evidence = _swizzle_problem(type, letters, components), Evidence(letters, "member")
        c.error(field, "invalid-swizzle", message, evidence=evidence, excusable=names.may_be_macro(letters))
        return c.invalid(syntax, base)
    if len(components) > 1 and type.basic in gates.SMALL_ARITHMETIC:
        c.require(field, f"a swizzle of {type}", gates.SMALL_ARITHMETIC[type.basic])
    value = base.value
    value = value and tuple([value[component] for component in components])
    node = Swizzle(syntax.start_byte, syntax.end_byte, result, value, "swizzle", base)
    node.components, node.letters = components, letters
    return node


@lru_cache(maxsize=4096)
def _selected(type: Type, letters: str) -> tuple[tuple[int, ...], Type | None]:
    chosen = next((letter_set for letter_set in _LETTER_SETS if letters[0] in letter_set), "")
    components = tuple([chosen.find(letter) for letter in letters])
    if min(components) < 0 or max(components) >= type.size or len(components) > 4:
        return components, None
    return components, numeric(type.basic, len(components)).qualified(type.qualifier, type.precision)


def _swizzle_problem(type: Type, letters: str, components: tuple[int, ...]) -> str:
    if not set(letters) <= set("".join(_LETTER_SETS)):
        return f"{type} has no member '{letters}'; its components are {', '.join('xyzw'[: type.size])}"
    if min(components) < 0:
        return f"the swizzle '{letters}' mixes letters from more than one of xyzw, rgba and stpq"
    if len(components) > 4:
        return f"the swizzle '{letters}' has more than 4 components"
    letter = letters[components.index(max(components))]
    return f"{type} has no component '{letter}': it has {counted(type.size, 'component')}"


def length(c: Context, syntax: Syntax, base: Typed) -> Typed:
    """`base.length()`."""
    type = base.type
    if type.element:
        c.require(syntax, ".length()", gates.ARRAY_VALUES)
        size = type.array_sizes[0]
    elif type.is_vector or type.is_matrix:
        c.require(syntax, ".length() of a vector or matrix", f"{gates.PACK_420} es310")
        size = type.columns or type.size
    elif type.basic == "generic":
        size = generic_types.length(type)
    else:
        if type is not ERROR:
            c.error(syntax, "unknown-member", f".length() works on arrays, vectors and matrices, not on {type}")
        return c.invalid(syntax, base)
    if size == UNSIZED and not _is_run_time_sized(c, base):
        if not _array_name(base).startswith("gl_Sample"):
            message = f"{c.quote(base)} has no size yet, so it has no .length()"
            c.error(syntax, "invalid-array", message, excusable=_may_be_sized_elsewhere(base))
        return c.invalid(syntax, base)
    qualifier = "const" if size > 0 else "specialization const" if size == UNKNOWN_SIZE else ""
    value = (size,) if size > 0 else None
    return Unary(syntax.start_byte, syntax.end_byte, INT.qualified(qualifier), value, "length", base)
