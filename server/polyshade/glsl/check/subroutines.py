"""Subroutine types, and the functions that implement them."""

from polyshade.glsl.check.context import Context, Syntax, kind
from polyshade.glsl.symbols import Function

_SUBROUTINE = kind("subroutine")


def implemented_types(qualifiers: Syntax) -> list[Syntax]:
    """The names in `subroutine(A, B)`."""
    return [name for part in qualifiers.children if part.kind_id == _SUBROUTINE for name in part.named_children]


def check_implementation(c: Context, types: list[Syntax], function: Function, defines: bool) -> None:
    for name in types:
        declared = c.find_global(f"#subroutine {c.text_of(name)}")
        if not defines:
            c.error(name, "invalid-function", "a function that implements a subroutine cannot have a prototype")
        elif isinstance(declared, Function) and _shape(declared) != _shape(function):
            message = f"'{function.name}' must have the result and parameters of {declared.signature}"
            c.error(name, "invalid-function", message, declared)
    if types and (index := function.qualifiers.layout.get("index")) is not None:
        other = c.find_global(f"#subroutine index {index}")
        if isinstance(other, Function):
            c.error(types[0], "overlapping-layout", f"index {index} is already used by '{other.name}'", other)
        c.bind_global(f"#subroutine index {index}", function)
    if "location" in function.qualifiers.layout and types:
        c.error(types[0], "invalid-layout", "a subroutine function has an index, not a location")


def _shape(function: Function) -> tuple[object, ...]:
    return function.returns.bare, function.shapes, [each.qualifiers.storage for each in function.parameters]
