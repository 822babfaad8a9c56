"""Settles a shader's stages, from its name, its pragma, the macros that it tests or the words that it uses."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from functools import lru_cache

from polyshade.glsl.dialect import STAGE_NAMES, Stage
from polyshade.source.records import NamedTuple
from polyshade.source.wording import listed
from polyshade.workspace.builds.signs import Signs
from polyshade.workspace.builds.telling_words import STAGE_WORDS
from polyshade.workspace.files.stage_names import stage_called, stage_in_name
from polyshade.workspace.settings import Settings

_MACRO = r"_*(?:(?:COMPILING|COMPILE|BUILD|IS|IN|GL)_)?(?:SHADER_)?(?:STAGE_|TYPE_)?(\w+?)_?(?:SHADER|STAGE|PROGRAM)?_*"
_FEATURE = r"(?:USE|HAS|HAVE|WITH|NO|ABLE|CUSTOM|USER)_"
_WORDS = [(frozenset(words.split()), stages) for words, stages in STAGE_WORDS]


class Stages(NamedTuple):
    each: list[Stage | None]
    reason: str
    is_stated: bool = False


def stages_of(file: str, signs: Signs, settings: Settings, is_shader: bool) -> Stages:
    if settings.stage:
        return Stages([settings.stage], settings.origin("stage"), True)
    if stage := stage_called(signs.pragma_stage or ""):
        return Stages([stage], "from '#pragma shader_stage'", True)
    named, is_sure = stage_in_name(file)
    if named and is_sure:
        return Stages([named], "from the file's name", True)
    macros = stage_macros(signs.switches)
    possible, word = _stages_allowing(signs.words)
    tested = f"because the file tests {listed([name for names in macros.values() for name in names] or [''], 'and')}"
    splits_in_two = bool(macros.keys() & {"vert", "frag"})
    if len(macros) > 1:
        return Stages(list(macros), tested)
    if splits_in_two and (not possible or signs.mains > 1):
        return Stages(["vert", "frag"], tested)
    if not is_shader:
        return Stages([None], "because no shader includes this file")
    if named in possible and (named in ("vert", "frag") or (word and named == possible[0])):
        return Stages([named], "from the file's name")
    if word and possible and (len(possible) == 1 or possible[0] in ("vert", "comp", "rgen")):
        return Stages([possible[0]], f"because it uses {word}")
    if splits_in_two and next(iter(macros)) in possible:
        return Stages(["vert", "frag"], tested)
    return Stages([None], "because nothing in the name or the text tells")


def stage_macros(names: Collection[str]) -> dict[Stage, list[str]]:
    """Those that stand for a stage, such as `VERTEX` or `FRAGMENT_SHADER`."""
    found = sorted({*[(name, stage) for name in names if (stage := stage_of_macro(name))], *_prefixed(names)})
    stages = {stage for _, stage in found}
    return {stage: [name for name, its in found if its == stage] for stage in STAGE_NAMES if stage in stages}


def _prefixed(names: Collection[str]) -> Iterator[tuple[str, Stage]]:
    """Alone, `XY_VERTEX_SHADER` may be a feature's switch; beside `XY_FRAGMENT_SHADER` it stands for the stage."""
    for name in names:
        prefix = name.removesuffix("VERTEX_SHADER")
        if prefix != name and f"{prefix}FRAGMENT_SHADER" in names and not re.search(_FEATURE, prefix):
            yield from ((name, "vert"), (f"{prefix}FRAGMENT_SHADER", "frag"))


@lru_cache(maxsize=4096)
def stage_of_macro(name: str) -> Stage | None:
    match = re.fullmatch(_MACRO, name) if name.isupper() else None
    stage = stage_called(match[1]) if match else None
    # A bare MESH or MISS is more often a feature's switch.
    is_plain = stage in ("vert", "frag", "geom", "tesc", "tese", "comp")
    return stage if match and (is_plain or match[1] != name) else None


def _stages_allowing(words: frozenset[str]) -> tuple[list[Stage], str]:
    """The stages that have all these words, likeliest first, and the word that says most; all if none says anything."""
    stages: list[Stage] = list(STAGE_NAMES)
    telling = ""
    for signs, allowed in _WORDS:
        if used := words & signs:
            stages = [stage for stage in stages if stage in allowed] if telling else list(allowed)
            telling = telling or min(used)
    return stages, telling
