"""Signature help, for functions, constructors and macros."""

from collections.abc import Sequence

from polyshade.glsl import keywords
from polyshade.glsl.lexing import without_comments
from polyshade.glsl.symbols import Function, Struct, Variable
from polyshade.glsl.types import ERROR, SCALARS, Type, numeric
from polyshade.ide.glsl.documentation import documentation, macro_documentation
from polyshade.ide.glsl.navigation import defining
from polyshade.ide.glsl.scope import look_up
from polyshade.ide.glsl.text import code_before, in_comment, open_bracket, split_arguments, word_at
from polyshade.ide.glsl.view import View
from polyshade.ide.records import Signature, SignatureHelp

_LOOK_AHEAD = 600
_MOST_SIGNATURES = 40
_FAMILIES = ("int", "uint", "float")


def signature_help(view: View, offset: int) -> SignatureHelp | None:
    if in_comment(view.text, offset):
        return None
    code = code_before(view.text, offset)
    shift = offset - len(code)
    end = len(code)
    # Parentheses that only group, and indexes, belong to the argument of a call further out.
    while (opening := open_bracket(code, end)) >= 0 and code[opening] != "{" and ";" not in code[opening:]:
        name_start, name_end = word_at(code, len(code[:opening].rstrip()))
        if code[opening] == "(" and name_start < name_end:
            position = len(split_arguments(code[opening + 1 : end])) - 1
            return _help(view, code[name_start:name_end], shift + name_start, shift + opening, position)
        end = opening
    return None


def _signature(head: str, labels: Sequence[str], markdown: str = "") -> Signature:
    places = []
    start = len(head) + 1
    for label in labels:
        places.append((start, start + len(label)))
        start += len(label) + len(", ")
    return Signature(f"{head}({', '.join(labels)})", tuple(places), markdown)


def _help(view: View, name: str, name_start: int, opening: int, position: int) -> SignatureHelp | None:
    macro = view.expansion.macros.visible(view.file, name_start).get(name)
    if macro and macro.parameters is not None:
        return SignatureHelp((_signature(name, macro.parameters, macro_documentation(view, macro)),), 0, position)
    if macro:
        name = macro.body.strip()
    found = look_up(view, name, view.expanded_before(name_start))
    functions = [one for one in found if isinstance(one, Function)]
    if found and isinstance(found[0], Struct):
        labels = [f"{member.type} {member.name}" for member in found[0].members]
        return SignatureHelp((_signature(name, labels, documentation(view, found[0])),), 0, position)
    if not functions and (builtin := keywords.builtin_type(name)):
        functions = _constructors(builtin[0])
    if not functions or _is_declared_here(view, name_start):
        return None
    arguments = _argument_types(view, opening, position)
    resolved = [one.declaration for one in view.names_at(name_start)]
    best = max(functions, key=lambda one: (one in resolved and position < len(one.parameters), _fit(one, arguments)))
    if len(functions) > _MOST_SIGNATURES:
        fitting = set(sorted(functions, key=lambda one: _fit(one, arguments), reverse=True)[:_MOST_SIGNATURES])
        functions = [one for one in functions if one in fitting or one is best]
    signatures = [_function_signature(view, function) for function in functions]
    active = min(position, len(best.parameters)) if best.variadic else position
    return SignatureHelp(tuple(signatures), functions.index(best), active)


def _is_declared_here(view: View, name_start: int) -> bool:
    return any(name.declares for name in view.names_at(name_start))


def _function_signature(view: View, function: Function) -> Signature:
    if function.name == str(function.returns):
        return _signature(function.name, function.parameter_labels)
    shown = defining(view, function)
    assert isinstance(shown, Function)
    return _signature(f"{shown.returns} {shown.name}", shown.parameter_labels, documentation(view, function))


def _argument_types(view: View, opening: int, position: int) -> list[Type]:
    """At least up to the cursor's; the error type stands for one that is unfinished."""
    expansion = view.expansion
    went = expansion.offsets_of(view.file, opening)
    text, start = (expansion.text, went[0] + 1) if went else (view.text, opening + 1)
    arguments = split_arguments(without_comments(text[start : start + _LOOK_AHEAD]))
    arguments += [""] * (position + 1 - len(arguments))
    return [view.unit.type_of(one, view.file, opening) if one.strip() else ERROR for one in arguments[:16]]


def _closeness(argument: Type, parameter: Type) -> int:
    if argument is ERROR or parameter is ERROR or argument.bare is parameter.bare:
        return 0
    same_shape = (argument.size, argument.columns) == (parameter.size, parameter.columns)
    if not (same_shape and argument.family in _FAMILIES and parameter.family in _FAMILIES):
        return -100
    widens = _FAMILIES.index(argument.family) <= _FAMILIES.index(parameter.family)
    return -1 - (SCALARS[parameter.basic].bits != SCALARS[argument.basic].bits) if widens else -20


def _fit(function: Function, arguments: list[Type]) -> tuple[bool, int, int]:
    """Higher is better: room for all arguments, then their types, then few parameters left over."""
    parameters = function.parameters
    closeness = sum(_closeness(argument, one.type) for argument, one in zip(arguments, parameters, strict=False))
    return len(arguments) <= len(parameters) or function.variadic, closeness, -len(parameters)


def _constructors(type: Type) -> list[Function]:
    """The usual ways to make a vector or a matrix; any list with enough components would do."""

    def constructor(*parameters: tuple[str, Type]) -> Function:
        return Function(str(type), type, [Variable(name, given, "parameter") for name, given in parameters])

    scalar = numeric(type.basic) if type.family else ERROR
    if type.is_matrix:
        columns = [(f"column{index}", numeric(type.basic, type.size)) for index in range(type.columns)]
        cells = [(f"m{column}{row}", scalar) for column in range(type.columns) for row in range(type.size)]
        return [constructor(("diagonal", scalar)), constructor(("m", type)), constructor(*columns), constructor(*cells)]
    if not type.is_vector:
        return []
    splits = [[(part, numeric(type.basic, len(part))) for part in split] for split in _splits("xyzw"[: type.size])]
    return [*[constructor(*split) for split in splits], constructor(("all", scalar))]


def _splits(letters: str) -> list[list[str]]:
    if not letters:
        return [[]]
    return [[letters[:cut], *rest] for cut in range(1, len(letters) + 1) for rest in _splits(letters[cut:])]
