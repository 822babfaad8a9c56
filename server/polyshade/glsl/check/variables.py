"""Declarations of variables, and those that only qualify or set a default."""

from polyshade.glsl import gates
from polyshade.glsl.check import (
    interface,
    io_arrays,
    layouts,
    locations,
    names,
    precision,
    redeclarations,
    specialization,
)
from polyshade.glsl.check.constructors import sized_like
from polyshade.glsl.check.context import Context, Syntax, statement_handler
from polyshade.glsl.check.conversions import CONSTANTS, convert, report_mismatch
from polyshade.glsl.check.folding_calls import is_foldable
from polyshade.glsl.check.initializers import initial_value
from polyshade.glsl.check.lvalues import check_readable
from polyshade.glsl.check.qualifiers import forbid, read_qualifiers
from polyshade.glsl.check.requalifying import requalify
from polyshade.glsl.check.type_specifiers import defines_struct, read_type, split_qualifiers, with_sizes
from polyshade.glsl.findings import Place
from polyshade.glsl.nodes import Aggregate, Binary, Node, Operator, Symbol, Typed
from polyshade.glsl.symbols import NO_QUALIFIERS, Qualifiers, Struct, Variable
from polyshade.glsl.traversal import walk
from polyshade.glsl.types import ERROR, UNSIZED, VOID, Type

_PLAIN = frozenset({"float", "int", "uint", "bool", "double"})
_LOCAL_OPAQUE = ("rayQuery", "hitObject", "yuvCsc", "tensorLayout", "tensorView")


def declaration(c: Context, syntax: Syntax, items: list[Node], text_end: int | None = None) -> Aggregate:
    start, end = syntax.start_byte, syntax.end_byte
    text = c.text[start : text_end or end].rstrip(";")
    return Aggregate(start, end, VOID, None, "declaration", items, None, text)


@statement_handler("declaration")
def _declaration(c: Context, syntax: Syntax) -> Node:
    qualifiers, (specifier, *declarators) = split_qualifiers(c, syntax.named_children)
    base = _read_base(c, specifier, qualifiers)
    return declaration(c, syntax, [_declare(c, part, base, qualifiers) for part in declarators], specifier.end_byte)


def declare_condition(c: Context, syntax: Syntax) -> Typed:
    """`bool more = next()` as the condition of a loop."""
    qualifiers, (specifier, declarator) = split_qualifiers(c, syntax.named_children)
    node = _declare(c, declarator, _read_base(c, specifier, qualifiers), qualifiers)
    if isinstance(node, Symbol):
        c.error(syntax, "invalid-declaration", "a variable declared as a condition needs an initializer")
    return node


def _read_base(c: Context, specifier: Syntax, qualifiers: Qualifiers) -> Type:
    if "subroutine" in qualifiers.words and c.find_global(f"#subroutine {c.text_of(specifier.children[0])}"):
        return with_sizes(c, Struct(c.text_of(specifier.children[0]), ()).type, specifier.children[1:])
    type = read_type(c, specifier)
    if not (c.es or qualifiers.precision):
        return type
    return type.qualified("", precision.precision_of(c, specifier, type, qualifiers))


def _declare(c: Context, syntax: Syntax, base: Type, qualifiers: Qualifiers) -> Typed:
    identifier, *rest = syntax.children or (syntax,)
    start, end = identifier.start_byte, identifier.end_byte
    name = c.text[start:end]
    initializer = rest.pop() if len(rest) > 1 and rest[-2].type == "=" else None
    sizes = rest[:-1] if initializer else rest
    type = with_sizes(c, base, sizes) if sizes else base.bare
    value = initial_value(c, initializer, type) if initializer else None
    if value and type.element:
        type = (
            sized_like(type, value.type)
            if value.type.element or UNSIZED not in type.array_sizes
            else _unknown(c, value, type)
        )
    variable = redeclarations.redeclares_builtin(c, identifier, type, qualifiers) if name.startswith("gl_") else None
    if variable is None:
        variable = Variable(name, type, "local" if c.scopes else "global", qualifiers, Place(c.item.origin, start, end))
        if type.element:
            specialization.note_sizes(c, syntax, variable)
        if qualifiers is not NO_QUALIFIERS or type.basic not in _PLAIN or type.element:
            _check_variable(c, identifier, variable, value is not None)
        qualifier = qualifiers.storage
        # Most locals get a value of their own type, about which there is nothing to check.
        if value and (qualifier or not c.scopes or not _is_plain(value.type, type)):
            value = _initialize(c, identifier, variable, value)
            qualifier = _constness(c, variable, value) if qualifier == "const" else qualifier
        variable.type = ERROR if type.basic == "void" else type.qualified(qualifier, base.precision)
        if not (type.element and redeclarations.gives_size(c, identifier, variable)):
            names.declare(c, identifier, variable)
        if c.scopes:
            c.locals.append(variable)
    symbol = Symbol(start, end, variable)
    if value is None:
        return symbol
    return Binary(symbol.start, syntax.end_byte, type.qualified("", base.precision), None, "initialize", symbol, value)


def _is_plain(given: Type, wanted: Type) -> bool:
    return given.bare is wanted and bool(wanted.family) and given.qualifier != "buffer"


def _unknown(c: Context, value: Typed, type: Type) -> Type:
    if value.type is not ERROR:
        report_mismatch(c, value, type, f"cannot initialize the array {type} with {value.type}")
    return ERROR


def _check_variable(c: Context, where: Syntax, variable: Variable, initialized: bool) -> None:
    name, type, qualifiers = variable.name, variable.type, variable.qualifiers
    storage = qualifiers.storage
    if type.basic == "void":
        c.error(where, "invalid-declaration", f"the variable '{name}' cannot be void")
    elif type.contains_opaque and storage not in ("uniform", "tileImageEXT") and c.lacks(gates.BINDLESS):
        if not type.name.startswith(_LOCAL_OPAQUE) and "spirv" not in qualifiers.words:
            c.error(
                where, "invalid-declaration", f"'{name}' must be a uniform, since {type} is or holds an opaque type"
            )
    elif storage == "const" and type.basic == "reference":
        c.error(where, "invalid-qualifier", "a buffer reference cannot be const")
    elif storage == "const" and not initialized:
        c.error(where, "invalid-declaration", f"the constant '{name}' needs a value")
    if type.basic == "struct" and "atomic_uint" in type.leaves:
        c.error(where, "invalid-declaration", "an atomic counter cannot be a member of a struct")
    if type.element:
        _check_array(c, where, variable, initialized)
    interface.check_storage_only_types(c, where, type, interface.direction(c, storage))
    if not c.scopes:
        interface.check_global(c, where, variable, type)
    elif storage not in ("", "const"):
        c.error(where, "invalid-qualifier", f"'{storage}' is for globals; it cannot be used inside a function")
    elif qualifiers.words:
        forbid(c, where, qualifiers, "a local variable", "interpolation", "auxiliary", "invariant", "layout")
        interface.check_memory_words(c, where, type, qualifiers, storage)


def _check_array(c: Context, where: Syntax, variable: Variable, initialized: bool) -> None:
    sizes = variable.type.array_sizes
    if initialized:
        c.require(where, "an initializer for an array", gates.ARRAY_VALUES)
    elif UNSIZED in sizes[1:] and "perviewNV" not in variable.qualifiers.words:
        c.error(where, "invalid-array", "only the first size of an array of arrays may be left out")
    elif sizes[0] == UNSIZED and c.es and c.stage and not io_arrays.is_per_vertex(c, variable.qualifiers):
        if not (variable.type.is_opaque and c.dialect.has("GL_EXT_nonuniform_qualifier")):
            c.error(where, "invalid-array", f"in GLSL ES the array '{variable.name}' needs a size")


def _initialize(c: Context, where: Syntax, variable: Variable, value: Typed) -> Typed:
    name, type, storage = variable.name, variable.type, variable.qualifiers.storage
    is_null = isinstance(value, Aggregate) and value.op == "list" and not value.items
    if storage == "uniform" and not (c.is_vulkan or type.contains_opaque):
        c.require(value, "an initializer for a uniform", "120")
    elif storage not in ("", "const") and not (storage == "shared" and is_null):
        c.error(where, "invalid-declaration", f"'{name}' is declared '{storage}', so it cannot have an initializer")
        return value
    if value.type.qualifier == "buffer":
        check_readable(c, value)
    if type.name.startswith("rayQuery") or (UNSIZED in value.type.array_sizes and not is_null):
        c.error(value, "invalid-declaration", f"a value of the type {value.type} cannot be copied")
        return c.invalid(value, value)
    if not type.family:
        specialization.check_whole_use(c, value, "copy")
        if c.es and type.basic == "struct" and not type.element and type.holds_array:
            c.require(value, "an initializer for a struct that holds an array", gates.ARRAY_VALUES)
    converted = convert(c, value, type)
    if converted is None:
        report_mismatch(c, value, type, f"cannot initialize '{name}', which is {type}, with {value.type}")
        return c.invalid(value, value)
    if value.type.qualifier in CONSTANTS or value.type is ERROR:
        return converted
    if storage == "uniform" or (storage == "const" and not (c.scopes and c.dialect.has(gates.PACK_420))):
        c.error(value, "not-constant", f"the value of the {storage} '{name}' must be a constant expression")
        return c.invalid(value, value)
    if not c.scopes and c.es and c.lacks("GL_EXT_shader_non_constant_global_initializers"):
        if c.dialect.target != "webgl1" or any(map(_is_barred_in_webgl_global, walk(value))):
            c.error(value, "not-constant", f"in GLSL ES the value of the global '{name}' must be a constant expression")
    return converted


def _is_barred_in_webgl_global(node: Node) -> bool:
    """WebGL 1 lets a global's value use uniforms and other globals, since so many pages rely on it."""
    if isinstance(node, Symbol):
        is_input = node.variable.kind == "builtin" or node.type.qualifier in ("attribute", "varying")
        return is_input and node.type.qualifier not in ("const", "uniform")
    if isinstance(node, Aggregate) and node.op == "call":
        return not (node.function and node.function.is_builtin and is_foldable(node.function))
    return isinstance(node, Operator) and node.modifies_state


def _constness(c: Context, variable: Variable, value: Typed) -> str:
    """The type qualifier of a variable declared `const`; also sets its value."""
    if "constant_id" in variable.qualifiers.layout:
        specialization.declare_constant(c, variable, value)
        return "specialization const"
    if value.type is ERROR or value.type.is_const:
        variable.value = value.value
        return "const"
    return value.type.qualifier if value.type.qualifier in CONSTANTS else "readonly"


@statement_handler("type_declaration")
def _type_alone(c: Context, syntax: Syntax) -> Node:
    return declare_after_type(c, syntax, syntax.named_children, NO_QUALIFIERS)


def declare_after_type(c: Context, syntax: Syntax, parts: list[Syntax], qualifiers: Qualifiers) -> Node:
    """`float;`, or `float, a;`: the first name of a list may be left out."""
    specifier, *declarators = parts
    if not declarators:
        _check_alone(c, specifier, qualifiers)
        return declaration(c, syntax, [])
    base = _read_base(c, specifier, qualifiers) if specifier.children else names.resolve_type(c, specifier)
    return declaration(c, syntax, [_declare(c, part, base, qualifiers) for part in declarators], specifier.end_byte)


def _check_alone(c: Context, specifier: Syntax, qualifiers: Qualifiers) -> None:
    type = read_type(c, specifier)
    if not c.scopes and qualifiers.words and interface.check_stage_has(c, specifier, qualifiers):
        interface.check_words(c, specifier, qualifiers, qualifiers.storage)
    if type.basic == "atomic_uint" and qualifiers.layout:
        locations.claim_counter(c, specifier, None, qualifiers.layout)
    elif any(name.startswith("blend_support") for name in qualifiers.layout):
        layouts.check_placement(c, specifier, qualifiers, "variable", qualifiers.storage)
    elif UNSIZED in type.array_sizes and c.es:
        c.error(specifier, "invalid-array", "in GLSL ES an array needs a size")
    elif type is not ERROR and (qualifiers.precision or not defines_struct(specifier)):
        precision.precision_of(c, specifier, type, qualifiers)


@statement_handler("qualifier_declaration")
def _qualifier_declaration(c: Context, syntax: Syntax) -> Node:
    first, *rest = syntax.named_children
    qualifiers = read_qualifiers(c, first, False)
    if not rest:
        if c.scopes:
            c.error(syntax, "invalid-layout", "a default layout must be set outside functions")
        groups = ("interpolation", "auxiliary", "memory", "precision", "invariant")
        forbid(c, syntax, qualifiers, "a declaration without a type", *groups)
        if qualifiers.storage in ("in", "out") and not qualifiers.layout:
            interface.check_stage_has(c, syntax, qualifiers)
        layouts.declare_defaults(c, syntax, qualifiers)
        locations.check_feedback(c, syntax, qualifiers.layout, None)
    elif "buffer_reference" in qualifiers.layout:
        name = c.text_of(rest[0])
        if c.find_global(name) is None:
            names.declare(c, rest[0], Struct(name, (), "reference", qualifiers, c.place(rest[0])))
    elif _spells_type(c, rest[0]):
        return declare_after_type(c, syntax, rest, qualifiers)
    else:
        for name_syntax in rest:
            requalify(c, name_syntax, qualifiers)
    return declaration(c, syntax, [])


def _spells_type(c: Context, specifier: Syntax) -> bool:
    name = c.text_of(specifier)
    return not name.isidentifier() or isinstance(c.find(name), Struct) or bool(names.builtin_type(name, c.dialect))


@statement_handler("precision_declaration")
def _precision(c: Context, syntax: Syntax) -> Node:
    word, specifier = syntax.named_children
    precision.set_default(c, syntax, c.text_of(word), read_type(c, specifier))
    return declaration(c, syntax, [])
