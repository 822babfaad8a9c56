"""Uniforms and blocks that several shaders declare, where OpenGL matches them by name."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from polyshade.glsl.check.layout_names import LAYOUTS
from polyshade.glsl.interface.records import Declared, Shape
from polyshade.glsl.link import differences
from polyshade.glsl.link.differences import Comparison, Difference, Types, in_choice, in_layout, in_precision, in_words
from polyshade.glsl.link.program import Fault, Place, Program, Side, Weight, by_name, called_beside, fatal_if, sides
from polyshade.glsl.link.slots import collisions, element_count

_MEMORY = in_words("readonly", "writeonly", "coherent", "volatile", "restrict")
_PLACES = [in_layout(name, may_be_left_out=True) for name in ("location", "binding", "offset")]


@lru_cache(maxsize=2)
def _in_group(group: str) -> Comparison:
    return in_choice(name for name, row in LAYOUTS.items() if row.group == group)


def check(program: Program) -> Iterator[Fault]:
    loose = sides(program.shaders, lambda shader: [one for one in shader.uniforms if "subroutine" not in one.words])
    blocks = sides(program.shaders, lambda shader: shader.blocks)
    for group in by_name([*loose, *blocks]).values():
        for index, side in enumerate(group):
            compare = _blocks if side.declared.is_block else _uniforms
            faults = (compare(program, side, other) for other in group[:index])
            if fault := next(filter(None, faults), None):
                yield fault
    yield from _global_names(loose, blocks)
    yield from _overlaps(loose)


def _uniforms(program: Program, side: Side, other: Side) -> Fault | None:
    here, there = side.declared, other.declared
    are_used = here.use.is_named and there.use.is_named
    comparisons = [Types().difference, *_PLACES, _in_group("format"), differences.in_value]
    if difference := differences.first(here, there, comparisons):
        return differences.mismatch("uniform-mismatch", "uniform", side, other, difference, fatal_if(are_used))
    # GLSL ES 1.00 and browsers compare precisions only where both stages use the uniform.
    if program.is_es and (are_used or not (program.is_webgl or program.is_before(0, 300))):
        if difference := differences.first(here, there, [in_precision, Types(in_precision).difference]):
            weight: Weight = "fatal" if are_used else "presumed"
            return differences.mismatch("uniform-mismatch", "uniform", side, other, difference, weight)
    return None


def in_placement(here: Declared, there: Declared) -> Difference | None:
    mine, theirs = here.placement, there.placement
    if mine and theirs and mine.offset != theirs.offset:
        return Difference(here, there, f"is at offset {mine.offset}", f"at {theirs.offset}")
    if mine and theirs and mine.is_row_major != theirs.is_row_major:
        this, that = ("row_major" if one.is_row_major else "column_major" for one in (mine, theirs))
        return Difference(here, there, f"is {this}", that)
    return None


def _in_matrix_order(here: Declared, there: Declared) -> Difference | None:
    """For a block whose offsets the driver chooses."""
    for pair in zip(here.type.members, there.type.members, strict=False):
        orders = [_order(member, block) for member, block in zip(pair, (here, there), strict=True)]
        if pair[0].type.columns and orders[0] != orders[1]:
            return Difference(*pair, f"is {orders[0]}", orders[1])
    return None


def _order(member: Declared, block: Declared) -> str:
    return next(name for name in (*member.layout, *block.layout, "column_major") if name.endswith("_major"))


def _in_instance(here: Declared, there: Declared) -> Difference | None:
    if bool(here.instance) == bool(there.instance):
        return None
    return Difference(
        here, there, *(("has an instance name", "none") if here.instance else ("has no instance name", "one"))
    )


def _with_block_words(block: Declared) -> Declared:
    members = tuple(member._replace(words=member.words | block.words) for member in block.type.members)
    return block._replace(type=block.type._replace(members=members))


def _blocks(program: Program, side: Side, other: Side) -> Fault | None:
    here, there = _with_block_words(side.declared), _with_block_words(other.declared)
    what = f"{here.storage} block"
    types = Types(in_placement, *([in_precision] if program.is_webgl else []))
    comparisons = [_in_group("packing"), types.difference, _in_matrix_order, in_layout("binding", may_be_left_out=True)]
    if difference := differences.first(here, there, comparisons):
        are_used = here.use.is_named and there.use.is_named
        return differences.mismatch("uniform-mismatch", what, side, other, difference, fatal_if(are_used))
    strictly = [_in_instance, Types(_MEMORY).difference, *([in_layout("binding", default=0)] if program.is_es else [])]
    if difference := differences.first(here, there, strictly):
        return differences.mismatch("uniform-mismatch", what, side, other, difference, "tolerated")
    return None


def _global_names(loose: list[Side], blocks: list[Side]) -> Iterator[Fault]:
    """The members of a block without an instance name are globals of the whole program."""
    owners = {side.declared.name: (side, "outside any block") for side in loose}
    for side in blocks:
        where = f"in the block '{side.declared.name}'"
        for member in () if side.declared.instance else side.declared.type.members:
            other, elsewhere = owners.setdefault(member.name, (side._replace(declared=member), where))
            if elsewhere != where and other.shader is not side.shader:
                name = called_beside(other.shader, side.shader)
                message = f"'{member.name}' is {where} here, but {elsewhere} in {name}"
                place = Place(side.shader, member.span)
                yield Fault("uniform-mismatch", message, place, other.place, f"{name} declares it here", "tolerated")


def _location_count(shape: Shape, known: dict[int, int]) -> int:
    if id(shape.members) not in known:
        known[id(shape.members)] = sum(_location_count(member.type, known) for member in shape.members) or 1
    return known[id(shape.members)] * element_count(shape)


def _overlaps(loose: list[Side]) -> Iterator[Fault]:
    """Of locations, and of the offsets of atomic counters. The checker has looked within each shader."""
    claims: list[tuple[str, range, Side]] = []
    for side in loose:
        shape, layout = side.declared.type, side.declared.layout
        if (location := layout.get("location")) is not None:
            claims.append(("location", range(location, location + _location_count(shape, {})), side))
        elif shape.basic == "atomic_uint" and (offset := layout.get("offset")) is not None:
            claims.append(
                (f"in binding {layout.get('binding')}, offset", range(offset, offset + 4 * element_count(shape)), side)
            )
    for space, start, side, other in collisions(claims):
        name = called_beside(other.shader, side.shader)
        message = f"{space} {start} is already used by '{other.declared.name}' in {name}"
        yield Fault("overlapping-layout", message, side.place, other.place, f"{name} declares it here")
