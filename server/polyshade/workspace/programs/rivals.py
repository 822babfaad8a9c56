"""Asks whether the shaders of an inferred program may really be used with others."""

from __future__ import annotations

import os
import re
from collections.abc import Container, Iterable, Iterator
from itertools import chain

from polyshade.glsl.dialect import Stage
from polyshade.glsl.link.linker import link
from polyshade.glsl.link.program import Program
from polyshade.glsl.link.varyings import Boundary
from polyshade.source.span import Span
from polyshade.workspace.builds.terms import kind_of
from polyshade.workspace.files.languages import has_glsl_suffix, is_host
from polyshade.workspace.files.stage_names import stage_in_name
from polyshade.workspace.programs.shaders import Shader
from polyshade.workspace.programs.survey import Survey

_FEEDERS: dict[Stage | None, tuple[Stage, ...]] = {
    "frag": ("vert", "geom", "tese", "mesh"),
    "geom": ("vert", "tese"),
    "tese": ("tesc", "vert"),
    "tesc": ("vert",),
    "mesh": ("task",),
}
MISFITS = (
    "missing-output",
    "varying-mismatch",
    "uniform-mismatch",
    "mixed-versions",
    "shared-binding",
    "overlapping-layout",
)
"""The faults that another partner could mend."""
_SURE = ("fatal", "tolerated", "suspect")
_CAPTURES = re.compile(
    r"[Tt]ransformFeedback|RASTERIZER_DISCARD|rasterizerDiscardEnable = (?:VK_TRUE|true)|\bvaryings\s*[=:]"
)
_MOST_RIVALS = 400
"""With more to try, one of them is taken to fit."""


def boundary(earlier: Shader, later: Shader) -> Boundary:
    return Boundary(Program([earlier.interface, later.interface]), [earlier.interface], [later.interface])


def fits(earlier: Shader, later: Shader) -> bool:
    """It is seen to feed all that the later one reads, and nothing else is wrong between them."""
    if not earlier.is_runnable or earlier.stage not in _FEEDERS.get(later.stage, ()):
        return False
    may_have = earlier.interface.inactive_names | earlier.interface.unknown_names
    for side, outputs in boundary(earlier, later).matches:
        if side.declared.use.is_reached and not outputs and side.declared.name not in may_have:
            return False
    faults = link([earlier.interface, later.interface])
    return not any(fault.is_between_shaders and fault.code in MISFITS and fault.weight in _SURE for fault in faults)


def has_other_feeder(survey: Survey, later: Shader, stages: Container[Stage | None]) -> bool:
    """Whether some shader of the project, of one of these stages, fits before this one."""
    needed = [one.name for one in later.interface.inputs if one.use.is_reached and "location" not in one.layout]
    for count, file in enumerate(
        _candidates(survey, [one for one in _FEEDERS.get(later.stage, ()) if one in stages], needed)
    ):
        shaders = survey.shaders_in(file).shaders
        if count == _MOST_RIVALS or any(shader.stage in stages and fits(shader, later) for shader in shaders):
            return True
        if "vert" in stages and is_host(file) and not any(shader.stage == "vert" for shader in shaders):
            return True  # it has a vertex shader with those names, in a string that we do not read
    return False


def _candidates(survey: Survey, stages: Container[Stage | None], needed: list[str]) -> Iterator[str]:
    """Only the files that could be one are built."""
    for file in survey.project_files():
        if has_glsl_suffix(file):
            stage, is_sure = stage_in_name(file)
            if not is_sure or stage in stages:
                if survey.has_words(file, ["include"]) or survey.has_words(file, ["main", *needed]):
                    yield file
        elif is_host(file) and survey.has_words(file, ["gl_Position", *needed]):
            yield file


def may_not_draw(survey: Survey, shader: Shader, program: Iterable[Shader], is_inferred: bool) -> bool:
    """Whether a further stage of the project may follow it, or the host may only capture its outputs."""
    files = survey.project_files()
    further = (file for file in files if has_glsl_suffix(file) and stage_in_name(file)[0] in ("tesc", "tese", "geom"))
    near = chain(survey.shaders_in(shader.file).shaders, _runnable(survey, further))
    if is_inferred and any(later.stage != "frag" and fits(shader, later) for later in near):
        return True
    # WebGL wants a fragment shader even for transform feedback, but that one reads nothing.
    if any(one.use.is_reached for other in program if other.stage == "frag" for one in other.interface.inputs):
        return False
    return any(
        _CAPTURES.search(survey.reader.source(file).text) for file in files if kind_of(file) in ("code", "header")
    )


def _files_beside(survey: Survey, file: str, stages: Container[Stage | None]) -> Iterator[str]:
    folder = os.path.dirname(file)
    for name in sorted(survey.names_in(folder)) if os.path.isabs(file) else ():
        if stage_in_name(name)[0] in stages and has_glsl_suffix(name):
            yield os.path.join(folder, name)


def _runnable(survey: Survey, files: Iterable[str]) -> Iterator[Shader]:
    return (shader for file in files for shader in survey.shaders_in(file).shaders if shader.is_runnable)


def vertex_shaders_beside(survey: Survey, file: str) -> Iterator[Shader]:
    return _runnable(survey, _files_beside(survey, file, ("vert",)))


def strays(survey: Survey, file: str) -> Iterator[Shader]:
    """The shaders of later stages beside a file that have no partner of their own stem."""
    later = _files_beside(survey, file, ("tesc", "tese", "geom", "frag"))
    return _runnable(survey, (other for other in later if not survey.siblings(other)))


def neighbours(survey: Survey, shader: Shader) -> Iterator[Shader]:
    """Those that may follow it though nothing says so."""
    own = survey.shaders_in(shader.file)
    yield from own.shaders
    yield from () if own.regions else strays(survey, shader.file)


def outputs_read(survey: Survey, earlier: Shader, readers: Iterable[Shader]) -> set[Span]:
    """The outputs that one of these shaders, or transform feedback, may take."""
    if earlier.region and _CAPTURES.search(survey.reader.source(earlier.file).text):
        return {output.span for output in earlier.interface.outputs}
    matches = [match for later in readers if fits(earlier, later) for match in boundary(earlier, later).matches]
    return {output.declared.span for side, outputs in matches if side.declared.use.is_named for output in outputs}
