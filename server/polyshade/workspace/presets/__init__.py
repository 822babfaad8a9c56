"""The text that Shadertoy, three.js and other engines put around a shader."""

import os
import re
from collections.abc import Sequence
from functools import cache

from polyshade.glsl.dialect import Stage
from polyshade.workspace.clues import without_comments
from polyshade.workspace.settings import Preset

_FOLDER = os.path.dirname(os.path.abspath(__file__))
_INPUT = re.compile(r"^(?:uniform|in) .*?(\w+)(?:\[\d\])?;$", re.MULTILINE)


def is_preset(file: str) -> bool:
    return file.startswith(_FOLDER)


@cache
def _read(name: str) -> tuple[str, str]:
    file = os.path.join(_FOLDER, f"{name}.glsl")
    with open(file, encoding="utf-8") as stream:
        return file, stream.read()


def enclosing_function() -> tuple[str, str]:
    """The file and text of a shader whose only `#include` is in a function."""
    return _read("statements")


def preludes(
    preset: Preset, stage: Stage | None, texts: Sequence[str], cube_channels: frozenset[str]
) -> tuple[tuple[str, str], ...]:
    """Without the inputs that the shader's `texts` declare themselves, as they must for other players."""
    if preset == "shadertoy":
        file, text = _read("shadertoy")
        for channel in cube_channels:
            text = text.replace(f"sampler2D   {channel}", f"samplerCube {channel}")
        # Ports to Vulkan make the inputs members of a block.
        return ((file, _without_declared(text, texts, r"(?:uniform|const|float|int|vec[234])")),)
    # With no stage known, the text may be either.
    parts = ["three", *(["three_vertex"] if stage != "frag" else []), *(["three_fragment"] if stage != "vert" else [])]
    return tuple(
        (file, _without_declared(text, texts, r"(?:uniform|attribute|varying|(?m:^)in|out|(?m:^)const)"))
        for file, text in map(_read, parts)
    )


def _without_declared(prelude: str, texts: Sequence[str], opener: str) -> str:
    names = "|".join(_INPUT.findall(prelude))
    pattern = rf"\b{opener}\s+(?:\w+\s+){{0,2}}(?:\w+\s*,\s*)*({names})\s*[;,=[]"
    declared = {name for text in texts for name in re.findall(pattern, without_comments(text))}
    # Blanks keep the offsets of the other lines true.
    return _INPUT.sub(lambda match: " " * len(match[0]) if match[1] in declared else match[0], prelude)
