"""Blocks as a host language would declare them: every byte is a field or explicit padding."""

from __future__ import annotations

from collections.abc import Container
from math import prod

from polyshade.cli.reflection.facts import blocks_of, kind_of, packing_of
from polyshade.glsl.interface.records import Declared, Interface, Placement, Shape
from polyshade.glsl.types import SCALARS, UNSIZED
from polyshade.source.records import NamedTuple


class Number(NamedTuple):
    family: str
    """`int`, `uint` or `float`. What hosts have no type for, such as `bool` and 16-bit floats, is a `uint`."""
    size: int


class Field(NamedTuple):
    name: str
    offset: int
    element: Number | HostStruct
    counts: tuple[int, ...]
    """The host's array sizes. Where the stride is more than an element needs, the last one is widened to fill it."""
    member: Declared | None = None
    """`None` for padding."""
    is_raw: bool = False
    """It is given as bytes, since the next member lies in what the host would make its padding."""

    @property
    def size(self) -> int:
        return self.element.size * prod(self.counts)

    @property
    def note(self) -> str:
        """The GLSL type, and how it lies."""
        if not (self.member and self.member.placement):
            return ""
        place = self.member.placement
        facts = [f"array stride {place.array_stride}"] if place.array_stride else []
        facts += [f"by {'rows' if place.is_row_major else 'columns'}"] if place.matrix_stride else []
        return ", ".join([str(self.member.type), *facts])


class HostStruct(NamedTuple):
    name: str
    size: int
    alignment: int
    """The host's own: that of its widest number."""
    fields: tuple[Field, ...]
    note: str = ""


class Tail(NamedTuple):
    """The open-ended array of a buffer, which no host struct can hold."""

    name: str
    offset: int
    element: HostStruct
    """Its size is the stride."""


_BYTE = Number("uint", 1)
_ADDRESS = Number("uint", 8)


class HostStructs:
    def __init__(self, interface: Interface, not_types: Container[str], not_fields: Container[str]) -> None:
        """The two are the words that the host language does not take as such names."""
        self.structs: list[HostStruct] = []
        """Each after those that it holds."""
        self.tails: dict[str, Tail] = {}
        self.left_out: dict[str, str] = {}
        """A sentence for each block whose layout is not known."""
        self._not_types, self._not_fields = not_types, not_fields
        self._made: dict[tuple[int, int], HostStruct] = {}
        for block in blocks_of(interface):
            self._add_block(block)

    def _add_block(self, block: Declared) -> None:
        members, end, packing = block.type.members, block.type.end, packing_of(block)
        is_open_ended = bool(members) and members[-1].type.array_sizes[:1] == (UNSIZED,)
        last = members[-1].placement if is_open_ended else None
        if end is None or (is_open_ended and not (last and last.array_stride)):
            is_drivers = packing in ("shared", "packed")
            why = (
                "the driver chooses its offsets; give it layout(std140)" if is_drivers else "a size in it is not known"
            )
            self.left_out[block.name] = f"{block.name} is left out: {why}."
            return
        fixed = members[:-1] if last else members
        if fixed:
            self._struct(block.name, fixed, end, f"{kind_of(block)} {block.name}, {packing}")
        if last and last.array_stride:
            name = f"{block.name}_{members[-1].name}"
            note = f"one element of {block.name}.{members[-1].name}"
            element = self._struct(name, (_one_element(members[-1], last),), last.array_stride, note)
            self.tails[element.name] = Tail(element.name, last.offset, element)

    def _struct(self, name: str, members: tuple[Declared, ...], size: int, note: str = "") -> HostStruct:
        placed = sorted([(one.placement, one) for one in members if one.placement], key=lambda pair: pair[0].offset)
        names = {member.name for member in members}
        fields: list[Field] = []
        free = 0
        for index, (place, member) in enumerate(placed):
            field = self._field(member, place, _free_name(member.name, self._not_fields, names - {member.name}))
            if index + 1 < len(placed) and place.offset + field.size > placed[index + 1][0].offset:
                field = field._replace(element=_BYTE, counts=(place.size or 0,), is_raw=True)
            fields += [*_padding(free, place.offset, names), field]
            free = place.offset + field.size
        alignment = max(
            one.element.size if isinstance(one.element, Number) else one.element.alignment for one in fields
        )
        size = max(size, free) + -max(size, free) % alignment
        return self._named(HostStruct(name, size, alignment, (*fields, *_padding(free, size, names)), note))

    def _named(self, struct: HostStruct) -> HostStruct:
        """A GLSL struct that lies differently in two blocks is two host structs."""
        taken = {one.name: one for one in self.structs}
        name, number = _free_name(struct.name, self._not_types), 1
        while name in taken and _outline(taken[name]) != _outline(struct):
            number += 1
            name = f"{struct.name}_{number}"
        if name not in taken:
            self.structs.append(struct._replace(name=name))
        return struct._replace(name=name)

    def _field(self, member: Declared, place: Placement, name: str) -> Field:
        shape = member.type
        stride = place.array_stride // prod(shape.array_sizes[1:]) if place.array_stride else None
        if shape.members:
            key = id(shape.members), stride or place.size or 0
            if key not in self._made:
                is_unnamed = shape.name == "struct"
                self._made[key] = self._struct(member.name if is_unnamed else shape.name, shape.members, key[1])
            return Field(name, place.offset, self._made[key], shape.array_sizes, member)
        number = _number(shape)
        if place.matrix_stride:
            inner = [shape.size if place.is_row_major else shape.columns, place.matrix_stride // number.size]
        else:
            inner = [count] if (count := stride // number.size if stride else shape.size) > 1 else []
        return Field(name, place.offset, number, (*shape.array_sizes, *inner), member)


def _free_name(name: str, *taken: Container[str]) -> str:
    while any(name in names for names in taken):
        name += "_"
    return name


def _padding(start: int, end: int, names: set[str]) -> list[Field]:
    return [Field(_free_name(f"_pad{start}", names), start, _BYTE, (end - start,))] if start < end else []


def _outline(struct: HostStruct) -> list[object]:
    return [(one.name, one.offset, one.element[:2], one.counts, one.note) for one in struct.fields]


def _number(shape: Shape) -> Number:
    if shape.basic not in SCALARS:
        return _ADDRESS
    family, bits, _ = SCALARS[shape.basic]
    return Number("uint" if family == "bool" or (family == "float" and bits < 32) else family, bits // 8)


def _one_element(member: Declared, place: Placement) -> Declared:
    shape, stride = member.type.element, place.array_stride or 0
    inner_stride = stride // shape.array_sizes[0] if shape.array_sizes else None
    placement = place._replace(offset=0, size=stride, array_stride=inner_stride)
    return member._replace(name="value", type=shape, placement=placement)
