"""The words and file names that stand for a stage."""

import os

from polyshade.glsl.dialect import STAGE_NAMES, Stage

_ALIASES: dict[Stage, str] = {
    "vert": "vertex vs vp vsh glslv vshader vrx",
    "frag": "fragment fs fp fsh glslf pixel fshader frg ps psh",
    "geom": "geometry gs gsh glslg gshader geo",
    "tesc": "tcs tesscontrol tess_control tessellation_control",
    "tese": "tes tesseval tess_eval tess_evaluation tessellation_evaluation",
    "comp": "compute cs csh glslc",
    "rgen": "raygen",
    "rint": "intersect intersection",
    "rahit": "anyhit any_hit",
    "rchit": "closest closesthit closest_hit",
    "rmiss": "miss",
    "rcall": "callable",
}
_BY_WORD = {word: stage for stage in STAGE_NAMES for word in (stage, *_ALIASES.get(stage, "").split())}
# At the end of a name these are seldom ordinary words, unlike `mesh`, `comp` or `geometry`.
_PLAIN_IN_NAMES = "vert frag vs fs vsh fsh tesc tese tcs tes rgen rint rahit rchit rmiss rcall"


def stage_called(word: str) -> Stage | None:
    return _BY_WORD.get(word.lower())


def stage_in_name(file: str) -> tuple[Stage | None, bool]:
    """The stage, and whether the name is beyond doubt: `sky.mesh` is, and `sky_mesh.glsl` is not."""
    stem, suffix = os.path.splitext(os.path.basename(file).lower())
    if stage := stage_called(suffix[1:]):
        return stage, True
    inner = os.path.splitext(stem)[1][1:]
    if stage := stage_called(inner):
        return stage, True
    last = stem.removesuffix("shader").replace("-", "_").replace(".", "_").rstrip("_").rpartition("_")[2]
    return stage_called(last), last in _PLAIN_IN_NAMES.split()
