"""Inputs, outputs and plain globals that several shaders of one stage declare."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from polyshade.glsl.interface.records import Declared, Interface
from polyshade.glsl.interface.uses import joined
from polyshade.glsl.link import differences
from polyshade.glsl.link.differences import Difference, Types, in_layout, in_value, in_words
from polyshade.glsl.link.program import Fault, Place, Side, by_name, sides
from polyshade.glsl.types import UNSIZED


def _in_storage(here: Declared, there: Declared) -> Difference | None:
    this, that = (f"'{one.storage}'" if one.storage else "a plain global" for one in (here, there))
    return Difference(here, there, f"is {this}", that) if this != that else None


def _in_initializers(here: Declared, there: Declared) -> Difference | None:
    if here.is_initialized and there.is_initialized and None in (here.value, there.value):
        return Difference(here, there, "has an initializer", "also one, and not both are constant,")
    return None


_QUALIFIERS = (
    in_words("flat", "noperspective", default="smooth"),
    in_words("centroid", "sample", "patch", "invariant"),
    *[in_layout(name, may_be_left_out=True) for name in ("location", "component", "index", "xfb_offset")],
)


def _globals(shader: Interface) -> tuple[Declared, ...]:
    return *shader.inputs, *shader.outputs, *shader.uniforms, *(shader.internals.variables if shader.internals else ())


def check(shaders: Sequence[Interface]) -> Iterator[Fault]:
    types = Types(*_QUALIFIERS)
    for group in by_name(sides(shaders, _globals)).values():
        for index, side in enumerate(group):
            for other in group[:index]:
                here, there = side.declared, other.declared
                if here.storage == there.storage == "uniform":
                    continue  # they are compared across the whole program
                comparisons = (types.difference, _in_storage, *_QUALIFIERS, in_value, _in_initializers)
                if difference := differences.first(here, there, comparisons):
                    yield differences.mismatch(
                        "global-mismatch", "block" if here.is_block else "global", side, other, difference
                    )
                    break


def unsized_members(shaders: Sequence[Interface]) -> Iterator[Fault]:
    """The host sizes only the last member of a buffer; any other needs a size, or constant indexes that give one."""
    for shader, block in merged(sides(shaders, lambda shader: shader.blocks)):
        for member in block.type.members[:-1] if block.storage == "buffer" and not shader.is_es else ():
            if member.type.array_sizes[:1] == (UNSIZED,) and member.use.largest_index < 0:
                message = f"'{member.name}' is not the last member of its buffer, so it needs a size"
                yield Fault("invalid-array", message, Place(shader, member.span), weight="presumed")


def merged(all_sides: list[Side]) -> list[Side]:
    """One for each name, with the size, the layout and the uses that all its declarations give together."""
    return [group[0] if len(group) == 1 else _one_of(group) for group in by_name(all_sides).values()]


def _one_of(group: list[Side]) -> Side:
    side = max(group, key=lambda one: (UNSIZED not in one.declared.type_per_vertex.array_sizes, one.declared.use))
    layout = {name: value for one in group for name, value in one.declared.layout.items()}
    return side._replace(declared=_with_uses(side.declared, [one.declared for one in group])._replace(layout=layout))


def _with_uses(declared: Declared, all_declared: list[Declared]) -> Declared:
    declared = declared._replace(use=joined(one.use for one in all_declared))
    if not declared.is_block:
        return declared
    others = [member for one in all_declared for member in one.type.members]
    members = []
    for member in declared.type.members:
        same = [other for other in others if other.name == member.name]
        members.append(_with_uses(max(same, key=lambda one: one.type.array_sizes), same))
    return declared._replace(type=declared.type._replace(members=tuple(members)))
