"""Calls of functions. Constructors, casts and `.length()` start here too."""

from collections.abc import Sequence
from functools import lru_cache, reduce

from polyshade.glsl import builtins
from polyshade.glsl.check import access, generic_types, names, overloads
from polyshade.glsl.check.builtin_arguments import check_arguments
from polyshade.glsl.check.constructors import construct
from polyshade.glsl.check.context import EXPRESSIONS, Context, Syntax, expression_handler, kind
from polyshade.glsl.check.conversions import with_basic
from polyshade.glsl.check.float_lists import plain_floats, plain_matrix
from polyshade.glsl.check.folding_calls import fold, is_foldable
from polyshade.glsl.check.lvalues import check_readable, check_writable, memory_words
from polyshade.glsl.check.mismatched_calls import report_ambiguity, report_misfit, report_no_match
from polyshade.glsl.check.promotion import higher
from polyshade.glsl.check.type_specifiers import read_type, type_in_expression
from polyshade.glsl.dialect import Dialect
from polyshade.glsl.nodes import Aggregate, Typed
from polyshade.glsl.symbols import Function, Struct, Variable
from polyshade.glsl.types import ERROR, Precision, Type
from polyshade.source.wording import listed

_IDENTIFIER, _FIELD = kind("identifier"), kind("field_expression")
_LONG_LIST = 4
_MEMORY_WORDS = ("readonly", "writeonly", "coherent", "volatile")


@expression_handler("call_expression")
def _call(c: Context, syntax: Syntax) -> Typed:
    callee, listing = syntax.children
    count = listing.named_child_count
    if count >= _LONG_LIST and (keyword := names.KEYWORD_TYPES.get(c.text_of(callee))) and keyword.is_matrix:
        if matrix := plain_matrix(c, syntax, keyword, listing):
            return matrix
    arguments = _arguments(c, listing, count)
    if callee.kind_id == _IDENTIFIER:
        return _call_by_name(c, syntax, callee, arguments)
    if callee.kind_id == _FIELD:
        operand, _, method = callee.children
        base = c.operand(operand)
        if c.text_of(method) == "length" and not arguments:
            return access.length(c, syntax, base)
        if c.text_of(method) == "length64" and c.is_only("GL_EXT_shader_64bit_indexing"):
            return with_basic(access.length(c, syntax, base), "int64_t") if base.type.element else c.invalid(syntax)
        if c.text_of(method) and base.type is not ERROR:
            c.error(method, "unknown-member", "the only method in GLSL is .length(), which takes no arguments")
        return c.invalid(syntax, base, *arguments)
    if type := type_in_expression(c, callee):
        return construct(c, syntax, type, arguments)
    return _call_through(c, syntax, c.operand(callee), arguments)


def _arguments(c: Context, listing: Syntax, count: int) -> list[Typed]:
    if count >= _LONG_LIST and (floats := plain_floats(c, listing)):
        return floats
    parts = listing.named_children
    if count == 1:
        return [] if c.text_of(parts[0]) == "void" else [EXPRESSIONS[parts[0].kind_id](c, parts[0])]
    if count >= _LONG_LIST:
        return c.each(parts, Context.expression, "arguments")
    return [EXPRESSIONS[part.kind_id](c, part) for part in parts]


@expression_handler("cast_expression")
def _cast(c: Context, syntax: Syntax) -> Typed:
    """The parser makes one only under `GL_NV_explicit_typecast`."""
    specifier, operand = syntax.named_children
    type, value = read_type(c, specifier), c.operand(operand)
    if not (type.family or type is ERROR or (type.basic == "reference" and not type.element)):
        c.error(specifier, "invalid-constructor", f"a cast gives a scalar, vector, matrix or reference, not {type}")
        return c.invalid(syntax, value)
    return construct(c, syntax, type, [value])


def _call_by_name(c: Context, syntax: Syntax, callee: Syntax, arguments: list[Typed]) -> Typed:
    name = c.text[callee.start_byte : callee.end_byte]
    if name in names.KEYWORD_TYPES:
        return construct(c, syntax, names.KEYWORD_TYPES[name], arguments)
    found = c.find(name)
    if found is None:
        if plain := _plain_call(name, tuple([argument.type for argument in arguments]), c.dialect):
            function, returns = plain
            c.references.append((callee.start_byte, callee.end_byte, function))
            node = Aggregate(syntax.start_byte, syntax.end_byte, returns, None, "call", arguments, function)
            c.calls.append(node)
            return node
        # Where no version is stated, `texture2D` is both Vulkan's type and OpenGL's function.
        if (type := names.builtin_type(name, c.dialect)) and not (c.dialect.any_version and name.startswith("texture")):
            return construct(c, syntax, type, arguments)
    elif isinstance(found, Struct):
        c.references.append((callee.start_byte, callee.end_byte, found))
        return construct(c, syntax, found.type, arguments)
    elif name == "nonuniformEXT" and "GL_EXT_nonuniform_qualifier" in c.dialect.extensions:
        found = None  # a keyword by now, whatever had this name before the extension
    elif isinstance(found, Variable):
        if not c.is_only("110-110"):
            return _call_through(c, syntax, c.expression(callee), arguments)
        found = c.find_global(f"#function {name}")
    if name == "nonuniformEXT" and found is None and len(arguments) == 1:
        c.require(callee, "'nonuniformEXT'", "GL_EXT_nonuniform_qualifier")
        return Aggregate(syntax.start_byte, syntax.end_byte, arguments[0].type, None, "call", arguments, text=name)
    own: tuple[Function, ...] = found if isinstance(found, tuple) else ()
    shapes = tuple([argument.type.bare for argument in arguments])
    is_long = not own and "GL_EXT_long_vector" in c.dialect.extensions
    matches = _resolve(c, name, own, _shortened(name, shapes) if is_long else shapes)
    if not matches:
        report_no_match(c, callee, own, arguments)
    elif ERROR in shapes:
        c.references.append((callee.start_byte, callee.end_byte, matches[0]))
        if len(matches) == 1 and not matches[0].is_builtin:
            c.item.callees.append(matches[0])
    elif len(matches) == 1:
        c.references.append((callee.start_byte, callee.end_byte, matches[0]))
        return _apply(c, syntax, matches[0], arguments)
    else:
        report_ambiguity(c, callee, matches)
    return c.invalid(syntax, *arguments, may_act=not (matches and is_foldable(matches[0]) and matches[0].is_builtin))


def _shortened(name: str, shapes: tuple[Type, ...]) -> tuple[Type, ...]:
    """A built-in function takes long vectors where it takes ordinary ones; a subgroup's ballot stays a uvec4."""
    count = 1 if name.startswith("subgroup") else len(shapes)
    if not any(generic_types.kind_of(shape) == "vector" for shape in shapes):
        return shapes
    return (generic_types.stand_ins(shapes[:count]) or shapes[:count]) + shapes[count:]


@lru_cache(maxsize=8192)
def _best_builtin(name: str, shapes: tuple[Type, ...], dialect: Dialect) -> list[Function]:
    return overloads.best(builtins.functions_in(name, dialect, shapes[0] if shapes else None), shapes, dialect)


@lru_cache(maxsize=8192)
def _plain_call(name: str, types: tuple[Type, ...], dialect: Dialect) -> tuple[Function, Type] | None:
    """The overload and result of a built-in call with nothing to convert, fold or check, as most are."""
    shapes = tuple([type.bare for type in types])
    if all(type.is_const for type in types) or any(type.qualifier == "buffer" for type in types):
        return None
    for function in _best_builtin(name, shapes, dialect):
        is_plain = function.returns.family and not any(parameter.qualifiers.words for parameter in function.parameters)
        if is_plain and function.shapes == shapes:
            return function, function.returns.qualified("", _precision(function.returns, types))
    return None


def _precision(returns: Type, arguments: Sequence[Type]) -> Precision:
    """Of a built-in function's result. A lookup has that of its sampler."""
    deciding = arguments[:1] if arguments and arguments[0].is_opaque else arguments
    given: Precision = reduce(higher, [type.precision for type in deciding], "")
    return returns.precision or (given if returns.family != "bool" else "")


def _resolve(c: Context, name: str, own: Sequence[Function], shapes: tuple[Type, ...]) -> list[Function]:
    if not own:
        return _best_builtin(name, shapes, c.dialect)
    matches = overloads.best(own, shapes, c.dialect)
    if len(matches) == 1 and matches[0].shapes == shapes:
        return matches
    built_in = _best_builtin(name, shapes, c.dialect)
    return built_in if built_in and (not matches or built_in[0].shapes == shapes) else matches


def _call_through(c: Context, syntax: Syntax, callee: Typed, arguments: list[Typed]) -> Typed:
    """A call of something that is not a function's name, which only a subroutine uniform may be."""
    function = c.find_global(f"#subroutine {callee.type.name}") if not callee.type.element else None
    shapes = [argument.type.bare for argument in arguments]
    if isinstance(function, Function):
        if not overloads.viable(function, shapes, c.dialect):
            report_misfit(c, syntax.children[0], [function], arguments)
        # Which function runs is not known, so the body is not one to reason about.
        node = c.invalid(syntax, callee, *arguments, may_act=True)
        node.type = function.returns.bare
        return node
    if callee.type is not ERROR:
        c.error(callee, "no-matching-overload", f"cannot call {c.quote(callee)}: it is {callee.type}, not a function")
    return c.invalid(syntax, callee, *arguments, may_act=True)


def _apply(c: Context, syntax: Syntax, function: Function, arguments: list[Typed]) -> Typed:
    built_in = function.place is None
    constant = built_in
    for index, parameter in enumerate(function.parameters):
        argument, direction = arguments[index], parameter.qualifiers.storage
        type = argument.type
        if direction != "in":
            check_writable(c, argument, f"pass as the '{direction}' argument of '{function.name}'")
        elif type.basic != parameter.type.basic and type.family and parameter.type.family:
            arguments[index] = with_basic(argument, parameter.type.basic)
        if type.qualifier != "const":
            constant = False
            if type.qualifier == "buffer" and direction != "out" and not (built_in and direction == "inout"):
                check_readable(c, argument)
            if not built_in and type.is_opaque:
                _check_opaque_argument(c, function, parameter, argument)
    returns = function.returns
    node = Aggregate(syntax.start_byte, syntax.end_byte, returns, None, "call", arguments, function)
    c.calls.append(node)
    if not built_in:
        c.item.callees.append(function)
        c.is_sound &= returns is not ERROR
        return node
    if returns is ERROR or returns.basic == "generic":
        returns = generic_types.result_of(returns, arguments)
        c.is_sound &= returns is not ERROR
    elif returns.is_vector and "GL_EXT_long_vector" in c.dialect.extensions:
        returns = generic_types.lengthened(returns, [argument.type for argument in arguments])
    constant = constant and is_foldable(function)
    precision = _precision(returns, [argument.type for argument in arguments])
    node.type = returns.qualified("const" if constant else "", precision)
    if constant and returns.family and all(argument.value for argument in arguments):
        node.value = fold(function, [argument.value for argument in arguments if argument.value])
    check_arguments(c, node, function)
    if function.name.startswith(("barrier", "beginInvocationInterlock", "endInvocationInterlock")):
        _check_place_in_main(c, node, function.name)
    return node


def _check_opaque_argument(c: Context, function: Function, parameter: Variable, argument: Typed) -> None:
    if isinstance(argument, Aggregate) and argument.is_constructor and len(argument.items) == 2:
        message = f"only a built-in function takes {argument.type}(...); pass the texture and the sampler apart"
        c.error(argument, "invalid-constructor", message)
    words = memory_words(argument)
    if lost := [word for word in _MEMORY_WORDS if word in words and word not in parameter.qualifiers.words]:
        message = f"{c.quote(argument)} is {listed(lost, 'and')}, so the parameter of '{function.name}' must be too"
        c.error(argument, "invalid-qualifier", message, parameter)


def _check_place_in_main(c: Context, call: Aggregate, name: str) -> None:
    if c.function is None or (name == "barrier" and c.stage != "tesc"):
        return
    if c.function.name != "main" or c.enclosing or c.has_returned:
        message = f"here {name}() must be called in main(), outside control flow and before any return"
        c.error(call, "misplaced-statement", message)
    elif name != "barrier":
        begun = c.find("#interlock")
        if begun != (None if name.startswith("begin") else "begun"):
            message = "an interlock is begun once and then ended once"
            c.error(call, "misplaced-statement", message)
        c.scopes[0]["#interlock"] = "begun" if name.startswith("begin") else "ended"
