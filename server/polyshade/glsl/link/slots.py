"""The locations and components that inputs and outputs take."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from math import prod
from typing import NamedTuple

from polyshade.glsl.interface.records import Declared, Shape
from polyshade.glsl.types import SCALARS

_MOST_SLOTS = 256
"""No device has as many locations."""


class Slot(NamedTuple):
    """A scalar, a vector or a matrix's column."""

    location: int
    component: int
    basic: str
    size: int
    owner: Declared
    """The variable, or the member of a block."""

    @property
    def cells(self) -> list[tuple[int, int]]:
        """Location and component; a 64-bit number takes two components."""
        count = self.size * (2 if self.basic in SCALARS and SCALARS[self.basic].bits == 64 else 1)
        return [divmod(4 * self.location + self.component + step, 4) for step in range(count)]


def slots_of(declared: Declared) -> list[Slot]:
    """Empty unless it has a location."""
    shape = declared.type_per_vertex
    if "perviewNV" in declared.words:
        shape = shape.element
    location = declared.layout.get("location")
    parts = [(declared, shape)]
    if declared.is_block:
        count = min(element_count(shape), _MOST_SLOTS)
        parts = [(member, member.type) for member in shape.members] * count
    found: list[Slot] = []
    for owner, type in parts:
        location = location if owner is declared else owner.layout.get("location", location)
        for vector in islice(_vectors(type), max(_MOST_SLOTS - len(found), 0)):
            if location is None or not type.is_known:
                return found
            found.append(Slot(location, owner.layout.get("component") or 0, vector.basic, vector.size, owner))
            location = found[-1].cells[-1][0] + 1
    return found


def element_count(shape: Shape) -> int:
    """An array whose size is not known counts as one element."""
    return prod(max(size, 1) for size in shape.array_sizes)


def _vectors(shape: Shape) -> Iterator[Shape]:
    for _ in range(min(element_count(shape) * (shape.columns or 1), _MOST_SLOTS)):
        if shape.members:
            for member in shape.members:
                yield from _vectors(member.type)
        else:
            yield shape
