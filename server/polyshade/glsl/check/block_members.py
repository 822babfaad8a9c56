"""Where the members of a block lie: their offsets, locations and places in transform feedback."""

from polyshade.glsl import gates
from polyshade.glsl.check import (
    layouts,
    locations,
)
from polyshade.glsl.check.context import Context, Syntax
from polyshade.glsl.layout import Packing, measure
from polyshade.glsl.symbols import Qualifiers, Struct, Variable
from polyshade.glsl.types import UNKNOWN_SIZE, Type

Members = list[tuple[Variable, Syntax]]
_PACKINGS: dict[str | None, Packing] = {"std140": "std140", "std430": "std430", "scalar": "scalar"}


def as_global(member: Variable, block: Struct) -> Variable:
    outer, own = block.qualifiers, member.qualifiers
    qualifiers = Qualifiers(outer.storage, own.precision, outer.words | own.words, {**outer.layout, **own.layout})
    type = member.type.qualified(outer.storage, member.type.precision)
    variable = Variable(member.name, type, "global", qualifiers, member.place)
    variable.block, variable.first, variable.size_nodes = block, member, member.size_nodes
    return variable


def check_offsets(c: Context, block: Struct, members: Members) -> None:
    layout = block.qualifiers.layout
    packing = _PACKINGS.get(layouts.in_group(layout, "packing"))
    placed = [pair for pair in members if pair[0].qualifiers.layout.keys() & {"offset", "align"}]
    if placed and not c.dialect.spirv:
        c.require(placed[0][1], "'offset' or 'align' on a member", gates.ENHANCED_LAYOUTS)
    if packing is None:
        if (placed or "align" in layout) and members and block.qualifiers.storage in ("uniform", "buffer"):
            c.error((placed or members)[0][1], "invalid-layout", "'offset' and 'align' need std140, std430 or scalar")
        return
    position = 0
    for member, where in members if placed else ():
        own = member.qualifiers.layout
        if member.type.leaves & {"error", "generic"} or UNKNOWN_SIZE in member.type.array_sizes:
            return
        row_major = layouts.in_group(own, "matrices") or layouts.in_group(layout, "matrices")
        size, alignment = measure(member.type, packing, row_major == "row_major")
        offset = own.get("offset")
        if offset is not None:
            # Vulkan's default packing aligns a vector only as its components, and SPIR-V takes members in any order.
            is_relaxed = block.ignores_align and member.type.is_vector
            needed = measure(member.type, "scalar", False).alignment if is_relaxed else alignment
            if offset % needed:
                c.error(where, "invalid-layout", f"the offset of '{member.name}' must be a multiple of {needed}")
            elif offset < position and not c.dialect.spirv:
                message = f"offset {offset} lies in an earlier member; the next is {position}"
                c.error(where, "overlapping-layout", message)
            position = offset
        alignment = max(alignment, own.get("align") or layout.get("align") or 1)
        position = -(-position // alignment) * alignment + size


def claim_locations(c: Context, where: Syntax, variable: Variable, one: Type, members: Members) -> None:
    storage, layout = variable.qualifiers.storage, variable.qualifiers.layout
    located = ["location" in member.qualifiers.layout for member, _ in members]
    if "location" in layout:
        locations.check_location_gate(c, where, storage)
    elif any(located) and not all(located):
        c.error(where, "invalid-layout", "give the block a location, or give one to each of its members")
        return
    elif not any(located):
        exempt = any(each.qualifiers.words & {"taskNV", "spirv"} for each in (variable, *(pair[0] for pair in members)))
        if members and not exempt:
            locations.report_missing(c, where, f"the block '{one.name}'")
        return
    position = layout.get("location")
    if one.element:
        if any(located):
            c.error(where, "invalid-layout", "the members of an array of blocks cannot have locations of their own")
        elif position is not None:
            locations.claim_location(c, where, variable, one, storage, position)
        return
    for member, declarator in members:
        position = member.qualifiers.layout.get("location", position)
        if position is not None:
            per_view = "perviewNV" in member.qualifiers.words | variable.qualifiers.words
            type = member.type.element if per_view and member.type.element else member.type
            locations.claim_location(c, declarator, member, type, storage, position)
            position += locations.location_count(type, storage, c.stage)


def claim_feedback(c: Context, where: Syntax, qualifiers: Qualifiers, members: Members) -> None:
    shared = {name: value for name, value in qualifiers.layout.items() if name in ("xfb_buffer", "xfb_stride")}
    locations.check_feedback(c, where, shared, None)
    position = qualifiers.layout.get("xfb_offset")
    needed = max([locations.captured_size(member.type)[1] for member, _ in members], default=1)
    if position and position % needed:
        c.error(where, "invalid-layout", f"this block's xfb_offset must be a multiple of {needed}")
    for member, declarator in members:
        size, alignment = locations.captured_size(member.type)
        own = dict(member.qualifiers.layout)
        if position is not None:
            position = own.setdefault("xfb_offset", -(-position // alignment) * alignment) or 0
            position += size
        if own:
            locations.check_feedback(c, declarator, own, member, shared.get("xfb_buffer"))
