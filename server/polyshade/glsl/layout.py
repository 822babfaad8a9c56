"""Where the members of a uniform or buffer block lie in memory."""

from bisect import bisect_right
from collections.abc import Mapping
from functools import lru_cache
from typing import Literal

from polyshade.glsl.nodes import Symbol
from polyshade.glsl.symbols import Struct, Variable
from polyshade.glsl.types import SCALARS, UNKNOWN_SIZE, UNSIZED, Type, numeric
from polyshade.source.records import NamedTuple

Packing = Literal["std140", "std430", "scalar"]
_PACKINGS: tuple[Packing, ...] = ("std140", "std430", "scalar")

_VEC4_BYTES = 16
_ADDRESS_BYTES = 8


class Measure(NamedTuple):
    size: int
    alignment: int


class MemberLayout(NamedTuple):
    member: Variable
    offset: int
    size: int
    alignment: int
    padding: int
    """Unused bytes between this member and the one that follows it in memory, or the end of its struct."""


def fixed_packing(layout: Mapping[str, int | None]) -> Packing | None:
    """`None` for `shared` and `packed`, whose offsets the driver chooses."""
    return next((packing for packing in _PACKINGS if packing in layout), None)


def type_in_memory(member: Variable) -> Type:
    """SPIR-V lays out an array that a specialization constant sizes by that constant's default."""
    if not member.size_nodes:
        return member.type
    type = member.type.innermost
    for size, node in reversed(list(zip(member.type.array_sizes, member.size_nodes, strict=True))):
        default = node.variable.default if isinstance(node, Symbol) else None
        type = type.array(int(default[0]) if default else size)
    return type


@lru_cache(maxsize=256)
def is_measurable(type: Type) -> bool:
    """No size in it rests on a specialization constant, on an error or on text that we cannot see."""
    if UNKNOWN_SIZE in type.array_sizes or type.basic == "error":
        return False
    if type.struct is None or type.basic == "reference":
        return True
    return not type.struct.incomplete and all(is_measurable(type_in_memory(member)) for member in type.struct.members)


def _rounded_up(number: int, alignment: int) -> int:
    return -(-number // alignment) * alignment


def _aggregate_alignment(alignment: int, packing: Packing) -> int:
    return max(alignment, _VEC4_BYTES) if packing == "std140" else alignment


def _repeated(element: Measure, count: int, packing: Packing) -> Measure:
    alignment = _aggregate_alignment(element.alignment, packing)
    step = _rounded_up(element.size, alignment)
    last = element.size if packing == "scalar" else step
    return Measure(step * (count - 1) + last if count else 0, alignment)


def _matrix_vector(type: Type, row_major: bool) -> Type:
    return numeric(type.basic, type.columns if row_major else type.size)


def measure(type: Type, packing: Packing, row_major: bool = False) -> Measure:
    """An array declared with `[]` takes no room, and one whose size we cannot see counts as one element."""
    if type.element:
        count = type.array_sizes[0]
        return _repeated(measure(type.element, packing, row_major), 0 if count == UNSIZED else max(count, 1), packing)
    if type.struct and type.basic != "reference":
        return _struct_measure(type.struct, packing, row_major)
    if type.basic not in SCALARS:
        return Measure(_ADDRESS_BYTES, _ADDRESS_BYTES)  # a buffer reference or a bindless handle
    if type.is_matrix:
        vector = measure(_matrix_vector(type, row_major), packing)
        return _repeated(vector, type.size if row_major else type.columns, packing)
    width = SCALARS[type.basic].bits // 8
    slots = 1 if packing == "scalar" else 4 if type.size == 3 else type.size
    return Measure(width * type.size, width * slots)


def stride(type: Type, packing: Packing, row_major: bool = False) -> int:
    """The bytes from one element of an array, or one vector of a matrix, to the next."""
    element = measure(type.element or _matrix_vector(type, row_major), packing, row_major)
    return _rounded_up(element.size, _aggregate_alignment(element.alignment, packing))


def is_row_major(layout: Mapping[str, int | None], inherited: bool) -> bool:
    """The last of `row_major` and `column_major` wins."""
    orders = [name for name in layout if name in ("row_major", "column_major")]
    return orders[-1] == "row_major" if orders else inherited


def _placed(struct: Struct, packing: Packing, row_major: bool) -> list[MemberLayout]:
    shared = struct.qualifiers.layout
    row_major = is_row_major(shared, row_major)
    placed = []
    free = 0
    for member in struct.members:
        own = member.qualifiers.layout
        size, alignment = measure(type_in_memory(member), packing, is_row_major(own, row_major))
        asked = 1 if struct.ignores_align else own.get("align") or shared.get("align") or 1
        alignment = max(alignment, asked)
        stated = own.get("offset")
        offset = _rounded_up(free, alignment) if stated is None else _rounded_up(stated, asked)
        placed.append(MemberLayout(member, offset, size, alignment, 0))
        free = offset + size
    return placed


@lru_cache(maxsize=256)
def _struct_measure(struct: Struct, packing: Packing, row_major: bool) -> Measure:
    """Remembered, since a struct that holds two of the one before doubles the work at each level."""
    return _measure_struct(_placed(struct, packing, row_major), packing)


def _measure_struct(placed: list[MemberLayout], packing: Packing) -> Measure:
    alignment = _aggregate_alignment(max([one.alignment for one in placed], default=1), packing)
    end = max([one.offset + one.size for one in placed], default=0)
    return Measure(end if packing == "scalar" else _rounded_up(end, alignment), alignment)


def member_layouts(struct: Struct, packing: Packing, row_major: bool = False) -> list[MemberLayout]:
    """In the order of declaration. `offset`, `align` and the matrix order, of members and of the block, count."""
    placed = _placed(struct, packing, row_major)
    offsets = sorted([one.offset for one in placed])
    # Nothing follows a block, so only a struct is padded at its end.
    struct_end = _measure_struct(placed, packing).size if struct.type.basic == "struct" else 0
    padded = []
    for one in placed:
        following = bisect_right(offsets, one.offset)
        limit = offsets[following] if following < len(offsets) else struct_end
        padded.append(one._replace(padding=max(limit - one.offset - one.size, 0)))
    return padded
