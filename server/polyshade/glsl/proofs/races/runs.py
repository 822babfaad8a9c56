"""Chooses the specialization constants, the local sizes and the subgroup sizes with which a kernel is examined."""

from __future__ import annotations

from math import prod
from typing import TYPE_CHECKING

from polyshade.glsl import scalars
from polyshade.glsl.proofs.kernels.trace import SIZE_NAMES, Run, Size
from polyshade.glsl.proofs.pipeline import SUBGROUP_SIZES, Pipeline
from polyshade.glsl.symbols import Variable
from polyshade.source.records import NamedTuple

if TYPE_CHECKING:
    from polyshade.glsl.unit import Unit

LARGEST_GROUP = 4096

_USUAL: dict[int, list[tuple[int, ...]]] = {
    1: [(64,), (32,), (128,), (256,)],
    2: [(8, 8), (64, 1), (16, 16), (32, 1), (128, 1), (256, 1)],
    3: [(8, 8, 1), (64, 1, 1), (16, 16, 1), (4, 4, 4), (32, 1, 1), (128, 1, 1), (256, 1, 1)],
}
_RARE: dict[int, list[tuple[int, ...]]] = {
    1: [(16,), (8,), (4,), (2,), (512,), (1024,)],
    2: [(4, 4), (32, 8), (32, 32), (16, 1), (8, 1), (4, 1)],
    3: [(4, 4, 1), (32, 8, 1), (32, 32, 1), (8, 8, 8), (16, 1, 1), (8, 1, 1), (4, 1, 1)],
}


class Axis(NamedTuple):
    length: int | None
    """As written."""
    constant_id: int | None
    is_open: bool


class Declared(NamedTuple):
    """What the shader leaves to the host."""

    axes: tuple[Axis, ...]
    constants: tuple[tuple[int, Variable], ...]


def declared_in(unit: Unit) -> Declared:
    def number(key: str) -> int | None:
        found = unit.globals.get(f"#layout local_size_{key}")
        return found if isinstance(found, int) else None

    fixed = unit.local_size or (None, None, None)
    axes = [Axis(number(name), number(f"{name}_id"), size is None) for name, size in zip("xyz", fixed, strict=True)]
    constants = [
        (int(key.removeprefix("#constant ")), variable)
        for key, variable in unit.globals.items()
        if key.startswith("#constant ") and isinstance(variable, Variable)
    ]
    return Declared(tuple(axes), tuple(constants))


class Choices:
    def __init__(self, declared: Declared, pipeline: Pipeline) -> None:
        self._declared, self._pipeline = declared, pipeline
        given = dict(pipeline.constants)
        self.stated = {int(key): value for key, value in given.items() if key.isdecimal()}
        """By `constant_id`."""
        self.stated |= {number: given[each.name] for number, each in declared.constants if each.name in given}
        self.defaults = {number: each.default[0] for number, each in declared.constants if each.default}
        self._lengths = [self._length(at, axis) for at, axis in enumerate(declared.axes)]
        self.is_guessed = None in self._lengths
        self.is_settled = all(number in self.stated for number, _ in declared.constants)
        sizing = {axis.constant_id for axis in declared.axes}
        self.sizing = {*SIZE_NAMES, *(each.name for number, each in declared.constants if number in sizing)}
        """The names of what gives the local size."""

    def unstated(self) -> dict[str, float]:
        """By name, the value that is taken for each constant and each axis that the settings leave open."""
        size, axes = self.sizes()[0], self._declared.axes
        given = {*self.stated, *(axis.constant_id for axis in axes if self._pipeline.local_size)}
        open_ones = {each for number, each in self._declared.constants if number not in given}
        found = {
            each.name: bool(value) if each.type.basic == "bool" else value
            for each, value in self.run(size, 0).constants
            if each in open_ones
        }
        lengths = zip(SIZE_NAMES, axes, size, strict=True)
        return found | {name: n for name, axis, n in lengths if axis.is_open and axis.constant_id not in given}

    def _length(self, at: int, axis: Axis) -> int | None:
        if not axis.is_open:
            return axis.length or 1
        if axis.constant_id in self.stated:
            return max(int(self.stated[axis.constant_id]), 1)
        if self._pipeline.local_size:
            return (*self._pipeline.local_size, 1, 1)[at]
        # A default of 0 or 1 only holds the place.
        default = int(self.defaults.get(axis.constant_id, 0) if axis.constant_id is not None else 0)
        return default if default > 1 else axis.length if axis.length and (axis.length > 1 or at) else None

    def sizes(self, rare: bool = False) -> list[Size]:
        if not self.is_guessed:
            return [] if rare else [self._filled(())]
        guesses = map(self._filled, (_RARE if rare else _USUAL)[self._lengths.count(None)])
        return [size for size in guesses if prod(size) <= 1024] or ([] if rare else [self._filled((1, 1, 1))])

    def _filled(self, guess: tuple[int, ...]) -> Size:
        rest = iter(guess)
        x, y, z = [length or next(rest) for length in self._lengths]
        return x, y, z

    def run(self, size: Size, subgroup_size: int) -> Run:
        values = self.defaults | self.stated
        values |= {
            axis.constant_id: size[at] for at, axis in enumerate(self._declared.axes) if axis.constant_id is not None
        }
        constants = [
            (variable, scalars.constant(values[number], variable.type.basic))
            for number, variable in self._declared.constants
            if number in values and variable.type.is_scalar
        ]
        return Run(size, subgroup_size, tuple(constants))

    def subgroup_sizes(self) -> list[int]:
        """Faults count at the first, and at the others too unless `is_fitted`."""
        sizes = list(self._pipeline.subgroup_sizes or SUBGROUP_SIZES)
        return sorted(sizes, key=lambda size: size not in self._fitting())

    @property
    def is_fitted(self) -> bool:
        """A constant whose default is a subgroup size may be how the host tells the shader the real one."""
        return bool(self._fitting())

    def _fitting(self) -> set[float]:
        if self._pipeline.subgroup_sizes:
            return set()
        values = self.defaults | self.stated
        return {
            values[number] for number, each in self._declared.constants if number in values and each.type.is_integer
        } & {8, 16, 32, 64}
