"""The functions of one stage: `main`, bodies that are missing or there twice, and recursion across shaders."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from polyshade.glsl.interface.records import Interface, Routine
from polyshade.glsl.link.program import Fault, Place, Program, called

_Definitions = dict[str, tuple[Interface, Routine]]


def check(program: Program, shaders: Sequence[Interface]) -> Iterator[Fault]:
    is_whole = all(shader.is_whole for shader in shaders)
    has_slip = any(shader.near_main for shader in shaders)
    if (is_whole or has_slip) and not any(shader.main for shader in shaders):
        yield _missing_main(shaders)
    definitions: _Definitions = {}
    for shader in shaders:
        for routine in shader.internals.functions if shader.internals else ():
            owner, earlier = definitions.setdefault(routine.signature, (shader, routine))
            if owner is not shader:
                message = f"{routine.signature} is already defined in another shader of this stage"
                places = Place(shader, routine.span), Place(owner, earlier.span)
                yield Fault("redeclaration", message, *places, "the first definition is here")
    # In GLSL ES and for SPIR-V a shader is its whole stage, and the checker has said this.
    for shader in shaders if is_whole and not program.is_es and not program.is_spirv else ():
        for routine in shader.undefined:
            yield from _resolve(shader, routine, definitions)
    if len(shaders) > 1:
        yield from _recursion(definitions)


def _missing_main(shaders: Sequence[Interface]) -> Fault:
    shader = next((shader for shader in shaders if shader.near_main), shaders[0])
    if any("main" in one.inactive_names for one in shaders):
        return Fault(
            "missing-main", f"{called(shader)} has no 'main'", Place(shader, shader.start), weight="conditional"
        )
    if slip := shader.near_main:
        return Fault(
            "missing-main", f"{called(shader)} has no 'main'; is '{slip.name}' a slip?", Place(shader, slip.span)
        )
    # Without a sign of a slip, it may be a library that is linked with another shader of its stage.
    return Fault("missing-main", f"{called(shader)} has no 'main'", Place(shader, shader.start), weight="presumed")


def _resolve(shader: Interface, routine: Routine, definitions: _Definitions) -> Iterator[Fault]:
    place = Place(shader, routine.span)
    if routine.signature not in definitions:
        message = f"{routine.signature} is declared, but no shader of this stage defines it"
        yield Fault("undefined-function", message, place, weight="presumed")
        return
    owner, definition = definitions[routine.signature]
    if definition.contract != routine.contract:
        message = f"'{routine.name}' is declared as {routine.contract} here, but defined as {definition.contract}"
        yield Fault("redeclaration", message, place, Place(owner, definition.span), "it is defined here")


def _recursion(definitions: _Definitions) -> Iterator[Fault]:
    """The checker has reported the circles within one shader."""
    from graphlib import CycleError, TopologicalSorter

    try:
        TopologicalSorter({name: routine.calls for name, (_, routine) in definitions.items()}).prepare()
    except CycleError as error:
        circle = [definitions[name] for name in error.args[1]]
        shader, routine = circle[0]
        for owner, other in [pair for pair in circle if pair[0] is not shader][:1]:
            message = f"'{routine.name}' leads back to itself through '{other.name}'; GLSL has no recursion"
            places = Place(shader, routine.span), Place(owner, other.span)
            yield Fault("recursion", message, *places, f"'{other.name}' is defined here")
