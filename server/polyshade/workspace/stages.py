"""A shader's stage, from its name, its pragma, the macros that it tests or the words that it uses."""

import os
import re

from polyshade.glsl.dialect import STAGE_NAMES, Stage
from polyshade.workspace.telltales import STAGE_WORDS, word_set

_ALIASES: dict[Stage, str] = {
    "vert": "vertex vs vsh glslv",
    "frag": "fragment fs fsh glslf pixel",
    "geom": "geometry gs gsh",
    "tesc": "tcs tesscontrol tess_control tessellation_control",
    "tese": "tes tesseval tess_eval tess_evaluation tessellation_evaluation",
    "comp": "compute cs",
    "rgen": "raygen",
    "rint": "intersect intersection",
    "rahit": "anyhit any_hit",
    "rchit": "closest closesthit closest_hit",
    "rmiss": "miss",
    "rcall": "callable",
}
_BY_WORD = {word: stage for stage in STAGE_NAMES for word in (stage, *_ALIASES.get(stage, "").split())}
# At the end of a name these are seldom ordinary words, unlike `mesh`, `comp` or `geometry`.
_PLAIN_IN_NAMES = word_set("vert frag vs fs vsh fsh tesc tese tcs tes rgen rint rahit rchit rmiss rcall")
_MACRO = r"_*(?:(?:COMPILING|COMPILE|BUILD|IS|IN|GL)_)?(?:SHADER_)?(?:STAGE_|TYPE_)?(\w+?)_?(?:SHADER|STAGE|PROGRAM)?_*"
_SIGNS = [(frozenset(words.split()), stages) for words, stages in STAGE_WORDS]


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
    return stage_called(last), last in _PLAIN_IN_NAMES


def stage_macros(tested: frozenset[str]) -> dict[Stage, list[str]]:
    """Of the macros that a file tests, those that stand for a stage, such as `VERTEX` or `FRAGMENT_SHADER`."""
    found: dict[Stage, list[str]] = {stage: [] for stage in STAGE_NAMES}
    for name in sorted(tested):
        match = re.fullmatch(_MACRO, name) if name.isupper() else None
        if match and (stage := stage_called(match[1])):
            # A bare MESH or MISS is more often a feature's switch.
            if stage in ("vert", "frag", "geom", "tesc", "tese", "comp") or match[1] != name:
                found[stage].append(name)
    return {stage: names for stage, names in found.items() if names}


def stages_allowing(words: frozenset[str]) -> tuple[list[Stage], str]:
    """The stages that have all these words, likeliest first, and the word that says most; all if none says anything."""
    stages: list[Stage] = list(STAGE_NAMES)
    telling = ""
    for signs, allowed in _SIGNS:
        if used := words & signs:
            stages = [stage for stage in stages if stage in allowed] if telling else list(allowed)
            telling = telling or min(used)
    return stages, telling
