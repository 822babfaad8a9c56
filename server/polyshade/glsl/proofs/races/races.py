"""Finds two accesses to one scalar of shared memory, between two barriers, that conflict."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from polyshade.glsl.checked import Checked
from polyshade.glsl.nodes import Field, Swizzle, Typed
from polyshade.glsl.proofs.interpret.machine import Access, Path
from polyshade.glsl.proofs.races.lanes import Spread, by_lane, lane_value
from polyshade.glsl.symbols import Variable
from polyshade.glsl.types import Type

_UNKNOWN_LENGTH = 1 << 16
_WIDEST = 64


class Touch(NamedTuple):
    variable: Variable
    path: Path[Spread]
    access: Access
    reach: Spread
    stored: tuple[object, ...] | None
    """Two invocations for which these are equal store the same value."""
    item: Checked
    assumed: frozenset[str]

    @property
    def node(self) -> Typed:
        return self.path.steps[-1][0] if self.path.steps else self.path.root

    @property
    def writes(self) -> bool:
        return self.access in ("write", "atomic")

    def element(self, lane: int) -> str:
        """`tile[63].x`."""
        text = self.variable.name
        for step, index in self.path.steps:
            if isinstance(step, (Field, Swizzle)):
                text += f".{step.member.name if isinstance(step, Field) else step.letters}"
            else:
                text += f"[{lane_value(index, lane)}]"
        return text


Side = tuple[Touch, int]
"""With the index of the invocation."""


class Race(NamedTuple):
    earlier: Side
    later: Side


def _scalars(type: Type) -> int:
    if type.element:
        return _length(type) * _scalars(type.element)
    if type.struct and type.basic != "reference":
        return sum(_scalars(member.type) for member in type.struct.members)
    return type.size * (type.columns or 1)


def _length(type: Type) -> int:
    if type.element:
        return type.array_sizes[0] if type.array_sizes[0] > 0 else _UNKNOWN_LENGTH
    return type.columns or type.size


def _cells(touch: Touch, count: int) -> list[tuple[int, int]]:
    """The scalars that each invocation surely touches, as invocation and offset."""
    offsets: list[int | None] = [0 if runs == 1 else None for runs in by_lane(touch.reach, count)]
    type = touch.path.root.type
    components: Sequence[int] | None = None
    for step, index in touch.path.steps:
        if isinstance(step, Swizzle):
            components = [components[at] for at in step.components] if components else step.components
        elif components or type.basic == "reference":
            return []
        elif isinstance(step, Field) and type.struct:
            names = [member.name for member in type.struct.members]
            skipped = sum(_scalars(member.type) for member in type.struct.members[: names.index(step.member.name)])
            offsets = [None if offset is None else offset + skipped for offset in offsets]
        else:
            stride, length = _scalars(step.type), _length(type)
            offsets = [
                None if offset is None or at is None or not 0 <= at < length else offset + at * stride
                for offset, at in zip(offsets, by_lane(index, count), strict=True)
            ]
        type = step.type
    parts = set(components) if components else range(min(_scalars(type), _WIDEST))
    return [(lane, offset + part) for lane, offset in enumerate(offsets) if offset is not None for part in parts]


def _stored(touch: Touch, lane: int) -> tuple[object, ...] | None:
    if touch.stored is None:
        return None
    values = tuple([lane_value(part, lane) for part in touch.stored])  # type: ignore[arg-type]
    return None if None in values else values


class _History:
    """The accesses to one scalar since the last barrier. Two invocations of each kind are enough to find a conflict."""

    __slots__ = ("sides", "wrote")

    def __init__(self) -> None:
        self.sides: list[Side] = []
        self.wrote: dict[int, tuple[object, ...] | None] = {}

    def conflict(self, touch: Touch, lane: int) -> Side | None:
        own = _stored(touch, lane) if touch.access == "write" else None if touch.writes else self.wrote.get(lane)
        alike = 0
        for side in self.sides:
            other, other_lane = side
            alike += other.access == touch.access and (other_lane != lane or 2)
            if other_lane == lane or not (touch.writes or other.writes):
                continue
            if other.access.startswith("atomic") and touch.access.startswith("atomic"):
                continue
            # Storing a value that is there already disturbs nobody.
            theirs = self.wrote.get(other_lane) if other.access != "atomic" else None
            if own is None or own != theirs:
                return side
        if touch.access == "write":
            self.wrote[lane] = own
        if alike < 2:
            self.sides.append((touch, lane))
        return None


def races(touches: list[Touch], count: int) -> Iterator[Race]:
    """After a race it goes on as if a barrier stood before the later access, so one missing barrier is one race."""
    written = {touch.variable for touch in touches if touch.writes}
    histories: dict[tuple[Variable, int], _History] = {}
    for touch in touches:
        if touch.variable not in written:
            continue
        for lane, cell in _cells(touch, count):
            history = histories.get((touch.variable, cell))
            if history is None:
                history = histories[touch.variable, cell] = _History()
            if earlier := history.conflict(touch, lane):
                yield Race(earlier, (touch, lane))
                histories.clear()
                break
