"""Shaders that are linked together, and the record of what is wrong with them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import Literal

from polyshade.glsl.dialect import STAGE_NAMES, Stage
from polyshade.glsl.interface.records import Declared, Interface
from polyshade.source.records import NamedTuple
from polyshade.source.span import Span

PIPELINE: tuple[Stage, ...] = ("task", "mesh", "vert", "tesc", "tese", "geom", "frag")
"""The stages that draw, in the order in which data flows."""

Weight = Literal["fatal", "tolerated", "presumed", "conditional", "unseen", "suspect", "hint"]
"""
`fatal` fails everywhere. `tolerated` is against the specification, and some drivers let it pass. `presumed` is a fault
only if the program is just as given, with no further shader and for this very target. `conditional` may be mended by
an `#if` branch that is off, and `unseen` by text that we do not have. `suspect` links, but looks like a slip.
"""


class Place(NamedTuple):
    shader: Interface
    span: Span


class Side(NamedTuple):
    """One of the declarations that must agree."""

    shader: Interface
    declared: Declared

    @property
    def place(self) -> Place:
        return Place(self.shader, self.declared.span)


class Fault(NamedTuple):
    code: str
    message: str
    place: Place
    other: Place | None = None
    note: str = ""
    """What to say at the other place."""
    weight: Weight = "fatal"
    missing_line: str = ""
    """A declaration whose addition to the other shader mends it."""

    @property
    def is_between_shaders(self) -> bool:
        return self.other is not None and self.other.shader is not self.place.shader


def fatal_if(is_certain: bool) -> Weight:
    return "fatal" if is_certain else "tolerated"


def called(shader: Interface) -> str:
    return f"the {STAGE_NAMES[shader.stage]} shader" if shader.stage else "the shader"


def called_beside(other: Interface, shader: Interface) -> str:
    """How a message about `shader` speaks of `other`."""
    is_alike = other.stage == shader.stage and other is not shader
    return called(other).replace("the", "another", 1) if is_alike else called(other)


class Program:
    def __init__(self, shaders: Sequence[Interface], is_complete: bool = False) -> None:
        self.is_complete = is_complete
        """It is stated to have no other shader."""
        order = {stage: index for index, stage in enumerate(PIPELINE)}
        self.shaders = sorted(shaders, key=lambda shader: order.get(shader.stage or "comp", len(order)))
        self.stages: dict[Stage, list[Interface]] = {}
        for shader in self.shaders:
            if shader.stage:
                self.stages.setdefault(shader.stage, []).append(shader)
        # One stage may use nothing that tells it from OpenGL.
        self.is_vulkan = any(shader.target == "vulkan" for shader in shaders)
        self.is_spirv = self.is_vulkan or any(shader.target == "opengl-spirv" for shader in shaders)
        """Then locations and bindings match, and names do not."""
        self.is_webgl = any(shader.target in ("webgl1", "webgl2") for shader in shaders)
        self.is_es = not self.is_vulkan and any(shader.is_es for shader in shaders)
        self._version = max([shader.version.number for shader in shaders if shader.version], default=None)

    def is_before(self, desktop: int, es: int) -> bool:
        """Whether it is known to be for OpenGL, in a version below that of its kind. Its newest shader counts."""
        return not self.is_spirv and self._version is not None and self._version < (es if self.is_es else desktop)

    def boundaries(self) -> list[tuple[list[Interface], list[Interface]]]:
        """The shaders on both sides of each step along the pipeline."""
        present = [self.stages[stage] for stage in PIPELINE if stage in self.stages]
        return list(pairwise(present))


def sides(shaders: Iterable[Interface], part: Callable[[Interface], Iterable[Declared]]) -> list[Side]:
    return [Side(shader, declared) for shader in shaders for declared in part(shader)]


def by_name(all_sides: Iterable[Side]) -> dict[tuple[str, str], list[Side]]:
    """Blocks of each storage, and variables, have names of their own."""
    groups: dict[tuple[str, str], list[Side]] = {}
    for side in all_sides:
        declared = side.declared
        groups.setdefault((declared.storage if declared.is_block else "", declared.name), []).append(side)
    return groups
