"""Prototypes, the headers of function definitions, and their bodies."""

import sys

from polyshade.glsl import gates
from polyshade.glsl.check import appendix_a, interface, names, specialization, subroutines
from polyshade.glsl.check.attributes import attribute_names
from polyshade.glsl.check.context import At, Context, Syntax, kind, statement_handler
from polyshade.glsl.check.precision import precision_of
from polyshade.glsl.check.qualifiers import forbid
from polyshade.glsl.check.statements import sequence
from polyshade.glsl.check.type_specifiers import ARRAY_SIZE, defines_struct, read_type, split_qualifiers, with_sizes
from polyshade.glsl.checked import Body
from polyshade.glsl.findings import Place
from polyshade.glsl.nodes import Aggregate, Node, Symbol
from polyshade.glsl.symbols import Function, Qualifiers, Variable
from polyshade.glsl.types import ERROR, UNSIZED, VOID, Type

_HEADER, _ATTRIBUTES = kind("function_header"), kind("attributes")
_BY_VALUE = Qualifiers("in")


def _parameter(c: Context, syntax: Syntax) -> Variable:
    variable = _plain_parameter(c, syntax) or _any_parameter(c, syntax)
    # The header outlives edits of the body, so the scope ends wherever the item does.
    variable.visible_until = sys.maxsize
    return variable


def _plain_parameter(c: Context, syntax: Syntax) -> Variable | None:
    """Most are a basic type and a name, about which only the name is to be checked."""
    start, end = syntax.start_byte, syntax.end_byte
    word, _, name = c.text[start:end].partition(" ")
    if c.es or word not in names.KEYWORD_TYPES or not name.isidentifier() or not c.is_sound:
        return None
    place = Place(c.item.origin, end - len(name), end)
    names.check_new_name(c, place, name)
    return Variable(name, names.KEYWORD_TYPES[word], "parameter", _BY_VALUE, place)


def _any_parameter(c: Context, syntax: Syntax) -> Variable:
    qualifiers, (specifier, *declarators) = split_qualifiers(c, syntax.named_children, parameter=True)
    if defines_struct(specifier) and c.es:
        c.error(specifier, "invalid-function", "a struct cannot be defined in a parameter list")
    type = read_type(c, specifier)
    where = declarators[0].children[0] if declarators else specifier
    name = c.text_of(where) if declarators else ""
    if declarators:
        type = with_sizes(c, type, [part for part in declarators[0].children if part.kind_id == ARRAY_SIZE])
        names.check_new_name(c, where, name)
        if declarators[0].child_by_field_name("value"):
            c.error(declarators[0], "invalid-function", "a parameter cannot have a default value")
    storage = qualifiers.storage or "in"
    if qualifiers.words:
        _check_parameter_qualifiers(c, where, type, qualifiers)
    if UNSIZED in type.array_sizes:
        c.error(where, "invalid-array", "an array parameter needs a size")
        type = ERROR
    interface.check_storage_only_types(c, where, type, "")
    type = type.qualified(
        "readonly" if "const" in qualifiers.words else "", precision_of(c, specifier, type, qualifiers)
    )
    direction = storage if storage in ("out", "inout") else "in"
    variable = Variable(name, type, "parameter", qualifiers._replace(storage=direction), c.place(where))
    if declarators:
        specialization.note_sizes(c, declarators[0], variable)
    return variable


def _check_parameter_qualifiers(c: Context, where: Syntax, type: Type, qualifiers: Qualifiers) -> None:
    storage = qualifiers.storage
    if storage not in ("", "in", "out", "inout", "tileImageEXT"):
        c.error(where, "invalid-qualifier", f"a parameter cannot be '{storage}'")
    elif storage in ("out", "inout") and type.contains_opaque and c.lacks(gates.BINDLESS):
        if not type.name.startswith(("rayQuery", "hitObject")):
            c.error(where, "invalid-qualifier", f"{type} is opaque, so it cannot be an '{storage}' parameter")
    forbid(c, where, qualifiers, "a parameter", "interpolation", "auxiliary", "invariant")
    if not ("image" in type.basic and c.dialect.has(gates.BINDLESS)):
        forbid(c, where, qualifiers, "a parameter", "layout")
    interface.check_memory_words(c, where, type, qualifiers, "")


def _parameters(c: Context, syntax: Syntax) -> list[Variable]:
    parts = syntax.named_children
    parameters = [_parameter(c, part) for part in parts]
    if len(parts) == 1 and c.text_of(parts[0]) == "void":
        return []
    seen: dict[str, Variable] = {}
    for part, parameter in zip(parts, parameters, strict=True):
        if parameter.type.basic == "void":
            c.error(part, "invalid-function", "a parameter cannot be void")
            parameter.type = ERROR
        if parameter.name and seen.setdefault(parameter.name, parameter) is not parameter:
            c.error(part, "redeclaration", f"there is already a parameter '{parameter.name}'", seen[parameter.name])
    return parameters


def _header(c: Context, syntax: Syntax, defines: bool) -> Function:
    for part in syntax.children:
        if part.kind_id == _ATTRIBUTES:
            attribute_names(c, part)
        elif part.kind_id == _HEADER:
            header = part
    qualifiers, (specifier, identifier, listing) = split_qualifiers(c, header.named_children)
    name = c.text_of(identifier)
    returns = read_type(c, specifier)
    if extra := sorted(qualifiers.words - {qualifiers.precision, "precise", "subroutine", "spirv", "nonuniformEXT"}):
        if not (extra == ["layout"] and "subroutine" in qualifiers.words):
            c.error(header.children[0], "invalid-qualifier", f"a function's result cannot be '{extra[0]}'")
    if UNSIZED in returns.array_sizes:
        c.error(specifier, "invalid-array", "an array that a function returns needs a size")
        returns = ERROR
    elif returns.contains_opaque and c.lacks(gates.BINDLESS) and not returns.name.startswith("yuvCsc"):
        c.error(specifier, "invalid-function", f"a function cannot return {returns}, which is or holds an opaque type")
    elif returns.basic == "struct" and returns.holds_array and c.es:
        c.require(specifier, "returning a struct that holds an array", gates.ARRAY_VALUES)
    elif defines_struct(specifier) and c.is_only("es300"):
        c.error(specifier, "invalid-function", "a struct cannot be defined as a function's result")
    interface.check_storage_only_types(c, specifier, returns, "")
    returns = returns.qualified("", precision_of(c, specifier, returns, qualifiers))
    variadic = "..." in c.text_of(listing) and any(part.type == "..." for part in listing.children)
    if variadic:
        c.require(listing, "'...'", "GL_EXT_spirv_intrinsics")
    parameters = _parameters(c, listing)
    function = Function(name, returns, parameters, c.place(identifier), "", variadic, qualifiers)
    c.item.declarations += [function, *parameters]
    types = subroutines.implemented_types(header.children[0]) if "subroutine" in qualifiers.words else None
    if types == [] and not defines:
        c.bind_global(f"#subroutine {name}", function)
    elif name:
        subroutines.check_implementation(c, types or [], function, defines)
        _declare(c, identifier, function, defines)
    return function


def _declare(c: Context, where: Syntax, function: Function, defines: bool) -> None:
    name = function.name
    names.check_new_name(c, where, name)
    if name == "main" and (function.parameters or function.returns.bare not in (VOID, ERROR)):
        c.error(where, "invalid-function", "main must be declared as 'void main()'")
    if c.es and "spirv" not in function.qualifiers.words:
        built_in = names.builtin_functions(name, c.dialect)
        if built_in and (c.dialect.version >= 300 or any(each.shapes == function.shapes for each in built_in)):
            c.error(where, "redeclaration", f"'{name}' is a built-in function, which GLSL ES does not let you redefine")
    own_name_space = c.is_only("110-110")
    found = c.find_global(f"#function {name}" if own_name_space else name)
    if not isinstance(found, tuple) and (other := found or c.find_global(f"#block {name}")):
        names.report_redeclaration(c, where, name, other)
        return
    overloads: tuple[Function, ...] = found if isinstance(found, tuple) else ()
    first = next((each for each in overloads if each.shapes == function.shapes and ERROR not in each.shapes), None)
    if first:
        function.first = first
        _check_agreement(c, where, first, function, defines)
    else:
        if own_name_space:
            c.bind_global(f"#function {name}", (*overloads, function))
        if not own_name_space or not isinstance(c.find_global(name), Variable):
            c.bind_global(name, (*overloads, function))
    if c.scopes:
        c.bind(name, c.find_global(name))
    key = f"#{'defined' if defines else 'declared'} {name}({', '.join(map(str, function.shapes))})"
    earlier = c.find_global(key)
    if isinstance(earlier, Function) and first and (defines or c.is_only("es100-100")):
        c.error(where, "redeclaration", f"{function.signature} is already {key[1:].split()[0]}", earlier)
    c.bind_global(key, function)


def _check_agreement(c: Context, where: Syntax, first: Function, function: Function, defines: bool) -> None:
    if first.returns.bare is not function.returns.bare and ERROR not in (first.returns, function.returns):
        message = f"'{function.name}' was declared to return {first.returns}; overloads must differ in their parameters"
        c.error(where, "redeclaration", message, first)
        return
    if c.es and first.returns.precision != function.returns.precision:
        c.error(
            where, "redeclaration", f"'{function.name}' was declared with a {first.returns.precision} result", first
        )
    for number, (old, new) in enumerate(zip(first.parameters, function.parameters, strict=True), 1):
        differs = old.qualifiers.storage != new.qualifiers.storage or old.type.qualifier != new.type.qualifier
        if differs or (c.es and old.type.precision != new.type.precision):
            message = f"parameter {number} of '{function.name}' has other qualifiers than in the earlier declaration"
            c.error(where, "redeclaration", message, first)
            return


def _parameter_nodes(function: Function) -> list[Node]:
    return [Symbol(each.place.start, each.place.end, each) for each in function.parameters if each.place]


@statement_handler("function_prototype")
def _prototype(c: Context, syntax: Syntax) -> Node:
    if c.scopes and c.es:
        c.error(syntax, "invalid-function", "GLSL ES does not let a function be declared inside another")
    function = _header(c, syntax, False)
    if not c.scopes:
        c.bind_global("#has prototypes", True)
    items = _parameter_nodes(function)
    return Aggregate(syntax.start_byte, syntax.end_byte, function.returns, None, "prototype", items, function)


def check_header(c: Context, definition: Syntax) -> None:
    c.bind_global("#defining", _header(c, definition, True))


def check_body(c: Context, definition: Syntax) -> None:
    """Follows `check_header`, as an item of its own: editing a body then leaves the function's declaration as it is."""
    function = c.find_global("#defining")
    assert isinstance(function, Function)
    c.function = function
    c.scopes.append({parameter.name: parameter for parameter in function.parameters})
    if c.is_only("es100-100") and not c.dialect.webgl:
        c.open_scope()
    block = definition.children[-1]
    trees = c.body(block.named_children)
    # Locals outlive edits of a long body too. One that a second declaration replaced is in no scope any more.
    while c.scopes:
        c.close_scope(sys.maxsize)
    for local in c.locals:
        local.visible_until = local.visible_until or sys.maxsize
    if function.returns.bare not in (VOID, ERROR) and not c.returns_value and not c.dropped and function.place:
        message = f"'{function.name}' returns {function.returns}, but has no 'return'"
        # An unseen macro may return, or switch on the lines that do.
        c.error(At(function.place.start, function.place.end), "invalid-return", message, excusable=True)
    if c.dialect.target == "webgl1":
        appendix_a.check_indexes(c, trees)
    items = [*_parameter_nodes(function), sequence(block, trees.nodes)]
    node = Aggregate(definition.start_byte, definition.end_byte, function.returns, None, "function", items, function)
    c.item.nodes.append(node)
    is_sound = c.is_sound and ERROR not in function.shapes and function.returns is not ERROR
    gathered = trees.loops, trees.dynamic_indexes, trees.calls, trees.divisions, trees.jumps, c.locals, trees.written
    c.item.references = trees.references
    c.item.body = Body(function, node, *gathered, is_sound)
