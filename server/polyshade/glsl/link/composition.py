"""Which stages and versions may be in one program."""

from __future__ import annotations

from collections.abc import Iterator

from polyshade.glsl.dialect import STAGE_NAMES, Stage
from polyshade.glsl.link.program import Fault, Place, Program, called, called_beside

_PIPELINES = (
    ("vert", "tesc", "tese", "geom", "frag"),
    ("task", "mesh", "frag"),
    ("rgen", "rint", "rahit", "rchit", "rmiss", "rcall"),
)
_NEEDS: dict[Stage, tuple[Stage, ...]] = {
    "task": ("mesh",),
    "tesc": ("vert", "tese"),
    "tese": ("vert",),
    "geom": ("vert",),
}


def versions(program: Program) -> Iterator[Fault]:
    stated = [shader for shader in program.shaders if shader.version]
    for shader in stated[1:] if program.is_es else ():
        if shader.version != stated[0].version and (shader.is_es or stated[0].is_es):
            other = called_beside(stated[0], shader)
            message = f"{shader.version} does not link with the {stated[0].version} of {other}"
            places = Place(shader, shader.start), Place(stated[0], stated[0].start)
            yield Fault("mixed-versions", message, *places, f"{other} is {stated[0].version}")


def stages(program: Program) -> Iterator[Fault]:
    """For a program that is stated to be complete."""
    first = program.shaders[0]
    for stage, shaders in program.stages.items():
        shader = shaders[0]
        place = Place(shader, shader.start)
        if first.stage and not _go_together(stage, first.stage):
            yield _apart(place, Place(first, first.start))
        elif lacking := _lacking(program, stage):
            message = f"{called(shader)} needs a {STAGE_NAMES[lacking]} shader in its program"
            yield Fault("invalid-program", message, place)
        if program.is_es and len(shaders) > 1:
            message = "GLSL ES takes only one shader for each stage"
            yield Fault("invalid-program", message, Place(shaders[1], shaders[1].start), place, "this is the first")


def _go_together(stage: Stage, other: Stage) -> bool:
    return stage == other or any(stage in pipeline and other in pipeline for pipeline in _PIPELINES)


def _apart(place: Place, other: Place) -> Fault:
    message = f"{called(place.shader)} cannot be in one program with {called(other.shader)}"
    return Fault("invalid-program", message, place, other, f"this is {called(other.shader)}")


def _lacking(program: Program, stage: Stage) -> Stage | None:
    if any(shader.stage is None for shader in program.shaders):
        return None
    needs = _NEEDS.get(stage, ())
    if stage == "tese" and (program.is_es or program.is_vulkan):
        needs += ("tesc",)
    is_separable = any("GL_EXT_separate_shader_objects" in shader.extensions for shader in program.shaders)
    if program.is_before(0, 310) and not is_separable:
        needs += ("vert", "frag")
    return next((other for other in needs if other not in program.stages), None)
