"""What is left of a shader's name without its stage: `water` in `water.vert`, `water_fs.glsl` and `waterFragment`."""

import re
from functools import lru_cache

from polyshade.workspace.files.stage_names import stage_called

Stem = tuple[str, ...]

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^\x00-\x7f]+")
_GENERAL_WORDS = frozenset({"glsl", "shader", "source", "src", "code", "text", "str"})
_INITIALS = ("v", "f", "g", "vp", "fp")


def stem_of(name: str) -> Stem | None:
    """`None` if no word in it is a stage."""
    words = [word.lower().removesuffix("shader") for word in _WORD.findall(name)]
    words = [word for word in words if word and word not in _GENERAL_WORDS]
    stages = [index for index, word in enumerate(words) if stage_called(word) or word in _INITIALS]
    return (*words[: stages[-1]], *words[stages[-1] + 1 :]) if stages else None


@lru_cache(maxsize=64)
def by_stem(names: frozenset[str]) -> dict[Stem, list[str]]:
    groups: dict[Stem, list[str]] = {}
    for name in sorted(names):
        if (stem := stem_of(name)) is not None:
            groups.setdefault(stem, []).append(name)
    return groups
