"""Says why no overload takes a call's arguments."""

from collections.abc import Sequence

from polyshade.glsl import builtins, keywords
from polyshade.glsl.check import names, overloads
from polyshade.glsl.check.context import Context, Syntax
from polyshade.glsl.check.conversions import conversion_fix
from polyshade.glsl.check.lvalues import root_variable
from polyshade.glsl.extensions import EXTENSIONS
from polyshade.glsl.findings import Evidence
from polyshade.glsl.nodes import Invalid, Typed
from polyshade.glsl.symbols import Function
from polyshade.glsl.types import ERROR, Type
from polyshade.source.wording import counted, listed

_CANDIDATES_SHOWN = 4


def may_be_several(argument: Typed) -> bool:
    """Whether the argument may be an unseen macro, which can stand for any number of them."""
    return isinstance(argument, Invalid) and names.may_be_macro(argument.text.partition("(")[0])


def _spelled(shapes: Sequence[Type]) -> str:
    return ", ".join("?" if shape is ERROR else str(shape) for shape in shapes)


def report_ambiguity(c: Context, callee: Syntax, matches: Sequence[Function]) -> None:
    name, choices = c.text_of(callee), listed([function.signature for function in matches[:_CANDIDATES_SHOWN]])
    message = f"the call of '{name}' is ambiguous: it could mean {choices}"
    c.error(callee, "no-matching-overload", message, evidence=Evidence(name, "overload"), excusable=True)


def report_no_match(c: Context, callee: Syntax, own: Sequence[Function], arguments: Sequence[Typed]) -> None:
    name = c.text_of(callee)
    shapes = tuple([argument.type.bare for argument in arguments])
    candidates = overloads.nearest([*own, *names.builtin_functions(name, c.dialect)], shapes, c.dialect)
    elsewhere = [f for f in builtins.functions(name) if overloads.viable(f, shapes, c.dialect) and c.lacks(f.gate)]
    if not candidates:
        _report_missing(c, callee, elsewhere, shapes)
        return
    c.references.append((callee.start_byte, callee.end_byte, candidates[0]))
    if names.is_unreadable(c, name, callee.start_byte):
        return
    # In `f(PRECISION int x)`, an unseen macro makes two parameters of one.
    if any(one.type is ERROR and not one.name for function in own for one in function.parameters):
        return
    if ERROR in shapes and (elsewhere or c.dropped or any(map(may_be_several, arguments))):
        return
    if exact := [function.gate for function in elsewhere if function.shapes == shapes]:
        c.require(callee, f"'{name}({_spelled(shapes)})'", names.best_gate(c, exact), name if own else "", "overload")
    else:
        # Unseen text may overload the user's functions; that it overloads a built-in one is too rare to stay silent.
        # Without #version every extension's functions are offered, but their names, such as `average`, are free.
        is_core = any(c.dialect._replace(any_version=False).has(function.gate) for function in candidates)
        excusable = bool(own or not is_core or c.dialect.extensions - EXTENSIONS.keys())
        report_misfit(c, callee, candidates, arguments, excusable)


def _report_missing(c: Context, callee: Syntax, viable: Sequence[Function], shapes: tuple[Type, ...]) -> None:
    name = c.text_of(callee)
    if known := [function for function in viable if function.shapes == shapes] or viable or builtins.functions(name):
        names.report_unavailable(c, callee, "function", [function.gate for function in known])
    elif keywords.builtin_type(name):
        names.resolve_type(c, callee)
    else:
        names.report_unknown(c, callee, "function")


def report_misfit(
    c: Context, callee: Syntax, candidates: Sequence[Function], arguments: Sequence[Typed], excusable: bool = False
) -> None:
    """The first of the candidates is the nearest."""
    function, shapes = candidates[0], [argument.type.bare for argument in arguments]
    where: Syntax | Typed = callee
    fix = None
    message = f"{function.signature} takes {counted(len(function.parameters), 'argument')}, not {len(arguments)}"
    if len(function.shapes) == len(shapes) > 0:
        index = overloads.first_misfit(function, shapes, c.dialect)
        where, wanted = arguments[index], function.shapes[index]
        message = f"argument {index + 1} of {function.signature} must be {wanted}, not {shapes[index]}"
        if function.parameters[index].qualifiers.storage == "in":
            fix = conversion_fix(c, arguments[index], wanted)
    if len(candidates) > 1:
        shown = "; ".join(candidate.signature for candidate in candidates[:_CANDIDATES_SHOWN])
        more = f"; and {len(candidates) - _CANDIDATES_SHOWN} more" if len(candidates) > _CANDIDATES_SHOWN else ""
        message = f"no overload of '{function.name}' takes ({_spelled(shapes)}); the candidates are {shown}{more}"
        where, fix = callee, fix and fix._replace(safe=False)
    resource = root_variable(arguments[0]) if function.is_builtin and shapes and shapes[0].is_opaque else None
    evidence = Evidence(resource.name, "resource") if resource else Evidence(function.name, "overload")
    c.error(where, "no-matching-overload", message, function, fix, evidence=evidence, excusable=excusable)
