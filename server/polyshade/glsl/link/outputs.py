"""Locations and transform feedback buffers that the shaders of one stage fill together."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from polyshade.glsl.interface.records import Declared, Interface, Shape
from polyshade.glsl.link import shared_globals, stage_layouts
from polyshade.glsl.link.program import Fault, Place, Side, sides
from polyshade.glsl.link.slots import collisions, element_count, slots_of
from polyshade.glsl.types import SCALARS


def overlaps(shaders: Sequence[Interface]) -> Iterator[Fault]:
    """The checker has looked within each shader. OpenGL lets vertex inputs share a location."""
    claims: dict[tuple[object, ...], Side] = {}
    for side in sides(shaders, lambda shader: (*shader.outputs, *(() if shader.stage == "vert" else shader.inputs))):
        declared = side.declared
        space = declared.storage, "patch" in declared.words, declared.layout.get("index") or 0
        for cell in [cell for slot in slots_of(declared) for cell in slot.cells]:
            other = claims.setdefault((space, cell), side)
            if other.shader is not side.shader and other.declared.name != declared.name:
                message = f"location {cell[0]} is already used by '{other.declared.name}' in another shader"
                yield Fault("overlapping-layout", message, side.place, other.place, "it is declared here")
                break


def _captured(shape: Shape, known: dict[int, tuple[int, int]]) -> tuple[int, int]:
    """The bytes that transform feedback writes, and their alignment."""
    if not shape.members:
        width = SCALARS[shape.basic].bits // 8 if shape.basic in SCALARS else 4
        return width * shape.size * (shape.columns or 1) * element_count(shape), width
    if id(shape.members) not in known:
        size, alignment = 0, 1
        for inner_size, inner_alignment in [_captured(member.type, known) for member in shape.members]:
            size += -size % inner_alignment + inner_size
            alignment = max(alignment, inner_alignment)
        known[id(shape.members)] = size + -size % alignment, alignment
    size, alignment = known[id(shape.members)]
    return size * element_count(shape), alignment


def _captures(declared: Declared) -> Iterator[tuple[Declared, range, int]]:
    """Each variable or member that is captured, with its bytes and their alignment."""
    following = declared.layout.get("xfb_offset")
    for part in declared.type.members if declared.is_block else (declared,):
        size, alignment = _captured(part.type_per_vertex, {})
        offset = part.layout.get("xfb_offset", None if following is None else following + -following % alignment)
        if offset is not None:
            yield part, range(offset, offset + size), alignment
            following = None if following is None else offset + size


def feedback(shaders: Sequence[Interface]) -> Iterator[Fault]:
    stated = stage_layouts.merged(shaders)
    claims: list[tuple[str, range, Side]] = []
    for side in shared_globals.merged(sides(shaders, lambda shader: shader.outputs)):
        buffer = side.declared.layout.get("xfb_buffer") or 0
        stride = stated.get(f"xfb_stride {buffer}")
        for part, taken, alignment in _captures(side.declared):
            place = Place(side.shader, part.span)
            if isinstance(stride, int) and taken.stop > stride:
                message = f"'{part.name}' ends at byte {taken.stop}, past its buffer's xfb_stride of {stride}"
                yield Fault("invalid-layout", message, place)
            elif isinstance(stride, int) and stride % alignment:
                message = f"'{part.name}' needs an xfb_stride that is a multiple of {alignment}, and it is {stride}"
                yield Fault("invalid-layout", message, place)
            claims.append((f"in buffer {buffer}, offset", taken, side._replace(declared=part)))
    for space, start, side, other in collisions(claims):
        message = f"{space} {start} is already used by '{other.declared.name}' in another shader"
        yield Fault("overlapping-layout", message, side.place, other.place, "it is declared here")
