"""The locations and components that inputs and outputs take."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from math import prod

from polyshade.glsl.interface.records import Declared, Shape
from polyshade.glsl.link.program import Side
from polyshade.glsl.types import SCALARS
from polyshade.source.records import NamedTuple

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


def collisions(claims: Sequence[tuple[str, range, Side]]) -> Iterator[tuple[str, int, Side, Side]]:
    """Ranges of one space that different names take in different shaders: where, the later claim, and the earlier."""
    open_claims: list[int] = []
    told = set()
    for index in sorted(range(len(claims)), key=lambda index: (claims[index][0], claims[index][1].start)):
        space, taken, _ = claims[index]
        open_claims = [other for other in open_claims if claims[other][0] == space and taken.start in claims[other][1]]
        for other in open_claims:
            earlier, later = sorted((other, index))
            one, first = claims[later][2], claims[earlier][2]
            if later not in told and one.shader is not first.shader and one.declared.name != first.declared.name:
                told.add(later)
                yield space, taken.start, one, first
        open_claims.append(index)
