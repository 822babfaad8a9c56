"""The part of the interface record that is about functions."""

from __future__ import annotations

from collections.abc import Container

from polyshade.glsl.checked import Checked
from polyshade.glsl.interface.records import Routine
from polyshade.glsl.symbols import Function
from polyshade.glsl.types import VOID
from polyshade.glsl.unit import Unit
from polyshade.source.span import Span
from polyshade.source.spelling import closest


def _signature(function: Function) -> str:
    return f"{function.name}({', '.join(map(str, function.shapes))})"


def _routine(function: Function, span: Span, callees: list[Function]) -> Routine:
    directions = ", ".join(parameter.qualifiers.storage for parameter in function.parameters)
    calls = tuple(dict.fromkeys(map(_signature, callees)))
    return Routine(function.name, _signature(function), f"{function.returns}({directions})", span, calls)


def _definition(unit: Unit, item: Checked) -> Routine | None:
    function = item.body.function if item.body else None
    return _routine(function, unit.span(*function.place), item.callees) if function and function.place else None


def defined(unit: Unit) -> tuple[Routine, ...]:
    return tuple(routine for item in unit.bodies() if (routine := _definition(unit, item)))


def _defined_as(unit: Unit, name: str) -> Routine | None:
    item = next((item for item in unit.bodies() if item.body and item.body.function.name == name), None)
    return _definition(unit, item) if item else None


def main_of(unit: Unit) -> Span | None:
    main = _defined_as(unit, "main")
    return main.span if main else None


def near_main(unit: Unit) -> Routine | None:
    called = {callee.name for _, item in unit.items for callee in item.callees}
    functions = [item.body.function for item in unit.bodies() if item.body]
    names = {one.name for one in functions if one.returns is VOID and not one.parameters} - called
    # With another letter it is a word such as `rain`, or an entry point that a build names, such as `vmain`.
    # In capitals it is a macro, or a word that the engine replaces.
    name = closest("main", [name for name in names if set(name.lower()) <= set("main") and not name.isupper()])
    return _defined_as(unit, name) if name else None


def undefined(unit: Unit, reached: Container[Checked]) -> tuple[Routine, ...]:
    found: dict[Function, Routine] = {}
    for _, item in unit.items if "#has prototypes" in unit.globals else ():
        for callee in item.callees if item in reached or not item.body else ():
            is_missing = callee not in found and not unit.body_of(callee)
            if is_missing and callee.qualifiers.words.isdisjoint(("spirv", "subroutine")):
                uses = ((start, end) for start, end, used in item.references if used.name == callee.name)
                found[callee] = _routine(callee, unit.span(item.origin, *next(uses, (0, 0))), [])
    return tuple(found.values())


def stream_call(unit: Unit) -> Span | None:
    for item in unit.bodies() if unit.config.stage == "geom" else ():
        for call in item.body.calls if item.body else ():
            if call.function and call.function.name in ("EmitStreamVertex", "EndStreamPrimitive"):
                if any(argument.value and argument.value[0] for argument in call.arguments):
                    return unit.span(item.origin, call.start, call.end)
    return None
