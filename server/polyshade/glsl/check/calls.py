"""Calls of functions. Constructors and `.length()` look like calls and start here too."""

from collections.abc import Sequence
from functools import lru_cache

from polyshade.glsl import builtins, keywords
from polyshade.glsl.check import access, generic_types, names, overloads
from polyshade.glsl.check.builtin_arguments import check_arguments
from polyshade.glsl.check.constructors import construct
from polyshade.glsl.check.context import EXPRESSIONS, Context, Syntax, expression_handler, kind
from polyshade.glsl.check.conversions import conversion_fix, with_basic
from polyshade.glsl.check.folding_calls import fold, is_foldable
from polyshade.glsl.check.lvalues import check_readable, check_writable, memory_words
from polyshade.glsl.check.promotion import higher
from polyshade.glsl.check.type_specifiers import type_in_expression
from polyshade.glsl.dialect import Dialect
from polyshade.glsl.nodes import Aggregate, Typed
from polyshade.glsl.symbols import Function, Struct, Variable
from polyshade.glsl.types import ERROR, Precision, Type
from polyshade.source.wording import counted, listed

_IDENTIFIER, _FIELD = kind("identifier"), kind("field_expression")
_CANDIDATES_SHOWN = 4
_MEMORY_WORDS = ("readonly", "writeonly", "coherent", "volatile")


@expression_handler("call_expression")
def _call(c: Context, syntax: Syntax) -> Typed:
    callee, listing = syntax.children
    parts = listing.named_children
    if len(parts) == 1 and c.text_of(parts[0]) == "void":
        parts = []
    arguments = [EXPRESSIONS[part.kind_id](c, part) for part in parts]
    for argument in arguments:
        if argument.type.qualifier == "buffer" and callee.kind_id != _IDENTIFIER:
            check_readable(c, argument)
    if callee.kind_id == _IDENTIFIER:
        return _call_by_name(c, syntax, callee, arguments)
    if callee.kind_id == _FIELD:
        operand, _, method = callee.children
        base = c.expression(operand)
        if c.text_of(method) == "length" and not arguments:
            return access.length(c, syntax, base)
        if c.text_of(method) == "length64" and c.is_only("GL_EXT_shader_64bit_indexing"):
            return with_basic(access.length(c, syntax, base), "int64_t") if base.type.element else c.invalid(syntax)
        if c.text_of(method) and base.type is not ERROR:
            c.error(method, "unknown-member", "the only method in GLSL is .length(), which takes no arguments")
        return c.invalid(syntax, base, *arguments)
    if type := type_in_expression(c, callee):
        return construct(c, syntax, type, arguments)
    return _call_through(c, syntax, c.expression(callee), arguments)


def _call_by_name(c: Context, syntax: Syntax, callee: Syntax, arguments: list[Typed]) -> Typed:
    name = c.text[callee.start_byte : callee.end_byte]
    found = c.find(name)
    if found is None:
        # Where no version is stated, `texture2D` is both Vulkan's type and OpenGL's function.
        if (type := names.builtin_type(name, c.dialect)) and not (c.dialect.any_version and name.startswith("texture")):
            return construct(c, syntax, type, arguments)
    elif isinstance(found, Struct):
        c.references.append((callee.start_byte, callee.end_byte, found))
        return construct(c, syntax, found.type, arguments)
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
    if ERROR in shapes:
        candidates = [function for function in own if len(function.shapes) == len(shapes)]
        if candidates:
            c.references.append((callee.start_byte, callee.end_byte, (matches or candidates)[0]))
            c.item.callees.extend(candidates if len(candidates) == 1 else ())
        elif built_in := names.builtin_functions(name, c.dialect):
            c.references.append((callee.start_byte, callee.end_byte, overloads.nearest(built_in, shapes, c.dialect)[0]))
        elif not own:
            _report_no_match(c, syntax, callee, own, arguments)
        return c.invalid(syntax, *arguments)
    if len(matches) == 1:
        c.references.append((callee.start_byte, callee.end_byte, matches[0]))
        return _apply(c, syntax, matches[0], arguments)
    if not matches:
        _report_no_match(c, syntax, callee, own, arguments)
    elif not c.dialect.open_world:
        choices = listed([function.signature for function in matches[:_CANDIDATES_SHOWN]])
        c.error(callee, "no-matching-overload", f"the call of '{name}' is ambiguous: it could mean {choices}")
    return c.invalid(syntax, *arguments)


def _shortened(name: str, shapes: tuple[Type, ...]) -> tuple[Type, ...]:
    """A built-in function takes long vectors where it takes ordinary ones; a subgroup's ballot stays a uvec4."""
    count = 1 if name.startswith("subgroup") else len(shapes)
    if not any(generic_types.kind_of(shape) == "vector" for shape in shapes):
        return shapes
    return (generic_types.stand_ins(shapes[:count]) or shapes[:count]) + shapes[count:]


@lru_cache(maxsize=8192)
def _best_builtin(name: str, shapes: tuple[Type, ...], dialect: Dialect) -> list[Function]:
    return overloads.best(names.builtin_functions(name, dialect), shapes, dialect)


def _resolve(c: Context, name: str, own: Sequence[Function], shapes: tuple[Type, ...]) -> list[Function]:
    if not own:
        return _best_builtin(name, shapes, c.dialect)
    matches = overloads.best(own, shapes, c.dialect)
    if len(matches) == 1 and matches[0].shapes == shapes:
        return matches
    built_in = _best_builtin(name, shapes, c.dialect)
    return built_in if built_in and (not matches or built_in[0].shapes == shapes) else matches


def _report_no_match(
    c: Context, syntax: Syntax, callee: Syntax, own: Sequence[Function], arguments: Sequence[Typed]
) -> None:
    name = c.text_of(callee)
    shapes = tuple([argument.type.bare for argument in arguments])
    candidates = overloads.nearest([*own, *names.builtin_functions(name, c.dialect)], shapes, c.dialect)
    if candidates:
        c.references.append((callee.start_byte, callee.end_byte, candidates[0]))
    # Unseen text may overload the user's functions; that it overloads a built-in one is too rare to stay silent.
    # Without #version every extension's functions are offered, but their names, such as `average`, are free.
    is_core = any(c.dialect._replace(any_version=False).has(function.gate) for function in candidates)
    if names.is_excused(c, name, callee.start_byte) and (own or not is_core or c.dialect.extensions):
        return
    elsewhere = [f for f in builtins.functions(name) if overloads.viable(f, shapes, c.dialect) and c.lacks(f.gate)]
    exact = [function for function in elsewhere if function.shapes == shapes]
    if exact or (not candidates and builtins.functions(name)):
        gate = names.best_gate(c, [function.gate for function in exact or elsewhere or builtins.functions(name)])
        c.require(callee, f"'{name}({', '.join(map(str, shapes))})'" if candidates else f"'{name}'", gate)
    elif not candidates:
        if keywords.builtin_type(name):
            names.resolve_type(c, callee)
        else:
            names.report_unknown(c, callee, "function")
    elif len(candidates) == 1:
        _report_misfit(c, syntax, candidates[0], arguments)
    else:
        shown = "; ".join(function.signature for function in candidates[:_CANDIDATES_SHOWN])
        more = f"; and {len(candidates) - _CANDIDATES_SHOWN} more" if len(candidates) > _CANDIDATES_SHOWN else ""
        message = f"no overload of '{name}' takes ({', '.join(map(str, shapes))}); the candidates are {shown}{more}"
        fix = None
        if len(candidates[0].shapes) == len(shapes) > 0:
            index = overloads.first_misfit(candidates[0], shapes, c.dialect)
            fix = conversion_fix(c, arguments[index], candidates[0].shapes[index])
        c.error(callee, "no-matching-overload", message, candidates[0], fix and fix._replace(safe=False))


def _report_misfit(c: Context, syntax: Syntax, function: Function, arguments: Sequence[Typed]) -> None:
    if len(arguments) != len(function.parameters) or not arguments:
        message = f"{function.signature} takes {counted(len(function.parameters), 'argument')}, not {len(arguments)}"
        c.error(syntax.children[0], "no-matching-overload", message, function)
        return
    index = overloads.first_misfit(function, [argument.type.bare for argument in arguments], c.dialect)
    argument, wanted = arguments[index], function.shapes[index]
    message = f"argument {index + 1} of {function.signature} must be {wanted}, not {argument.type}"
    is_input = function.parameters[index].qualifiers.storage == "in"
    c.error(
        argument, "no-matching-overload", message, function, conversion_fix(c, argument, wanted) if is_input else None
    )


def _call_through(c: Context, syntax: Syntax, callee: Typed, arguments: list[Typed]) -> Typed:
    """A call of something that is not a function's name, which only a subroutine uniform may be."""
    function = c.find_global(f"#subroutine {callee.type.name}") if not callee.type.element else None
    shapes = [argument.type.bare for argument in arguments]
    if isinstance(function, Function):
        if not overloads.viable(function, shapes, c.dialect):
            _report_misfit(c, syntax, function, arguments)
        # Which function runs is not known, so the body is not one to reason about.
        node = c.invalid(syntax, callee, *arguments)
        node.type = function.returns.bare
        return node
    if callee.type is not ERROR:
        c.error(callee, "no-matching-overload", f"cannot call {c.quote(callee)}: it is {callee.type}, not a function")
    return c.invalid(syntax, callee, *arguments)


def _apply(c: Context, syntax: Syntax, function: Function, arguments: list[Typed]) -> Typed:
    built_in = function.place is None
    precision: Precision = ""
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
                _check_memory_words(c, function, parameter, argument)
        if type.precision and not (index and arguments[0].type.is_opaque):
            precision = higher(precision, type.precision)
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
    precision = returns.precision or (precision if returns.family != "bool" else "")
    node.type = returns.qualified("const" if constant else "", precision)
    if constant and returns.family and all(argument.value for argument in arguments):
        node.value = fold(function, [argument.value for argument in arguments if argument.value])
    check_arguments(c, node, function)
    if function.name.startswith(("barrier", "beginInvocationInterlock", "endInvocationInterlock")):
        _check_place_in_main(c, node, function.name)
    return node


def _check_memory_words(c: Context, function: Function, parameter: Variable, argument: Typed) -> None:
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
