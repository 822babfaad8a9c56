"""Outputs that no statement writes. Old desktop GLSL refuses to link them; elsewhere their values are undefined."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from polyshade.glsl.interface.records import Declared, Interface
from polyshade.glsl.link import shared_globals
from polyshade.glsl.link.program import Fault, Place, Program, Side, Weight, called, sides
from polyshade.glsl.link.varyings import Boundary

_BEFORE_RASTERISER = ("vert", "tese", "geom")


def _would_show(shaders: Sequence[Interface], name: str) -> bool:
    """Whether we would see a write of the name, in whichever build."""
    is_whole = len(shaders) > 1 or not shaders[0].undefined
    passes_through = any(one.endswith("shader_passthrough") for shader in shaders for one in shader.extensions)
    is_seen = all(one.has_all_code and name not in one.inactive_words for one in shaders)
    return is_whole and is_seen and not passes_through and any(shader.main for shader in shaders)


def position(program: Program, shaders: Sequence[Interface]) -> Iterator[Fault]:
    owner = next((shader for shader in shaders if shader.main), None)
    if owner is None or owner.main is None or owner.stage not in _BEFORE_RASTERISER:
        return
    uses = [shader.built_ins["gl_Position"].use for shader in shaders if "gl_Position" in shader.built_ins]
    if any(use.is_written for use in uses) or not _would_show(shaders, "gl_Position"):
        return
    place = Place(owner, owner.main)
    if owner.stage == "vert" and program.is_complete and program.is_before(140, 0):
        yield Fault("position-never-written", "before GLSL 1.40 a vertex shader must write gl_Position to link", place)
    elif _means_to_draw(program, owner, shaders):
        message = f"{called(owner)} never writes gl_Position, so nothing is drawn"
        yield Fault("position-never-written", message, place, weight="suspect")


def _means_to_draw(program: Program, owner: Interface, shaders: Sequence[Interface]) -> bool:
    last = next(stage for stage in ("geom", "tese", "tesc", "vert") if stage in program.stages)
    declared = [one for shader in shaders for one in (*shader.declared, *shader.per_vertex_blocks.values())]
    parts = [part for one in declared for part in (one, *(one.type.members if one.is_block else ()))]
    is_captured = any(name.startswith("xfb_") for part in parts for name in part.layout)
    stores = any(one.use.is_written for one in declared if one.storage == "buffer")
    if "frag" in program.stages:
        is_at_work = any(one.use.is_reached for one in declared)
    else:
        is_at_work = not program.is_complete and any(one.use.is_written for one in owner.outputs)
    return last == owner.stage and is_at_work and not is_captured and not stores


def read_outputs(program: Program, boundary: Boundary, earlier: Sequence[Interface]) -> Iterator[Fault]:
    """Those that the next stage reads."""
    is_refused = program.is_complete and program.is_before(130, 0)
    weight: Weight = "fatal" if is_refused else "suspect"
    for side, outputs in boundary.matches:
        for output in outputs:
            for read, fed in _parts(side.declared, output.declared):
                is_read = read.use.is_named if is_refused else read.use.is_reached
                if is_read and not fed.use.is_written and _would_show(earlier, fed.name):
                    message = f"the output '{fed.name}' is never written, and {called(side.shader)} reads it"
                    places = Place(output.shader, fed.span), Place(side.shader, read.span)
                    yield Fault("output-never-written", message, *places, "it is read through this input", weight)


def _parts(input: Declared, output: Declared) -> list[tuple[Declared, Declared]]:
    if not (input.is_block and output.is_block):
        return [(input, output)]
    members = {member.name: member for member in output.type.members}
    return [(member, members[member.name]) for member in input.type.members if member.name in members]


def last_outputs(shaders: Sequence[Interface]) -> Iterator[Fault]:
    """Those of the last stage that is known. A header may declare outputs for all its includers."""
    for side in shared_globals.merged(sides(shaders, lambda shader: shader.outputs)):
        if _is_own_and_idle(side) and _would_show(shaders, side.declared.name):
            message = f"the output '{side.declared.name}' is never written, so its value is undefined"
            yield Fault("output-never-written", message, side.place, weight="suspect")


def _is_own_and_idle(side: Side) -> bool:
    declared = side.declared
    is_own = declared.span.file == side.shader.file and declared.storage == "out"
    return is_own and not declared.use.is_written and not declared.is_block and declared.type.is_known
