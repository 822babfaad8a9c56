"""The uniforms, the data and the workgroup with which a trace is played."""

from __future__ import annotations

from collections.abc import Hashable
from random import Random
from typing import Any

from polyshade.glsl.proofs.interpret.machine import is_integral
from polyshade.glsl.proofs.kernels.trace import Run, Unknown
from polyshade.glsl.scalars import limits, nearest
from polyshade.glsl.types import SCALARS
from polyshade.source.records import NamedTuple

Pins = dict[Unknown, dict[int, int]]
"""The values that certain reads must give, by lane."""


class Recipe(NamedTuple):
    uniforms: tuple[int, ...]
    """Each integer uniform gets one of these."""
    data: int
    """Integers in buffers and images are below this."""
    group: int = 0
    pins: Pins = {}  # noqa: RUF012
    trips: int = 24
    """A loop whose length is not known is cut after so many."""
    is_wide: bool = False
    """Floats in buffers and images are of all magnitudes."""


def usual_recipes(run: Run) -> list[Recipe]:
    """A problem larger than the workgroup, a tiny one, and some of mixed sizes, one in a later workgroup."""
    count = run.invocations
    return [
        Recipe((2 * count + 3,), 1 << 32, trips=4),
        Recipe((2,), 4),
        Recipe((1, 2, 3, count // 2 + 1, count, 2 * count), 256, group=1),
        Recipe((count // 2 + 1, count, 4 * count), 1 << 16, is_wide=True),
    ]


class World:
    """Draws each value when it is first read, the same in every play."""

    def __init__(self, recipe: Recipe, seed: int) -> None:
        self.recipe = recipe
        self.values: dict[Hashable, Any] = {}
        self._random = Random(seed)

    def value(self, place: Hashable, basic: str, is_uniform: bool) -> Any:
        if place not in self.values:
            self.values[place] = self._drawn(basic, is_uniform)
        return self.values[place]

    def fraction(self, key: Hashable) -> Any:
        return self.values.setdefault(key, nearest(self._random.random(), "float"))

    def _drawn(self, basic: str, is_uniform: bool) -> Any:
        random, recipe = self._random, self.recipe
        if basic == "bool":
            return random.getrandbits(1)
        if is_integral(basic):
            if is_uniform:
                return min(random.choice(recipe.uniforms), limits(basic)[1])
            return int(random.random() * min(recipe.data, limits(basic)[1] + 1))
        if basic not in SCALARS:
            return len(self.values)
        if recipe.data < 256 and not is_uniform:
            return float(random.randrange(-1, recipe.data))
        scale = 2.0 ** random.randrange(-16, 17) if recipe.is_wide and not is_uniform else 1
        return nearest(scale * random.uniform(0.1 if is_uniform else -1, 2), "float")
