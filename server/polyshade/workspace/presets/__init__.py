"""What Shadertoy and three.js put in front of a shader."""

import os
import re
from collections.abc import Sequence
from functools import cache

from polyshade.glsl.dialect import Stage
from polyshade.workspace.settings import Preset

_FOLDER = os.path.dirname(os.path.abspath(__file__))
_DECLARED = r"\b(?:uniform|attribute|in|const|define)\s+(?:\w+\s+){0,2}(?:\w+\s*,\s*)*(%s)\b"


def is_preset(file: str) -> bool:
    return file.startswith(_FOLDER)


@cache
def _read(name: str) -> tuple[str, str]:
    file = os.path.join(_FOLDER, f"{name}.glsl")
    with open(file, encoding="utf-8") as stream:
        return file, stream.read()


def preludes(preset: Preset, stage: Stage | None, texts: Sequence[str]) -> tuple[tuple[str, str], ...]:
    """Without the inputs that the shader's `texts` declare themselves, as they must for other players."""
    names = (
        ["shadertoy"] if preset == "shadertoy" else ["three", f"three_{'vertex' if stage == 'vert' else 'fragment'}"]
    )
    return tuple((file, _without_declared(text, texts)) for file, text in map(_read, names))


def _without_declared(prelude: str, texts: Sequence[str]) -> str:
    line = re.compile(r"^(?:uniform|in) .*?(\w+)(?:\[\d\])?;$", re.MULTILINE)
    pattern = _DECLARED % "|".join(line.findall(prelude))
    declared = {name for text in texts for name in re.findall(r"(?m)^[ \t]*(?:layout.*\))?[ \t#]*" + pattern, text)}
    # Blanks keep the offsets of the other lines true.
    return line.sub(lambda match: " " * len(match[0]) if match[1] in declared else match[0], prelude)
